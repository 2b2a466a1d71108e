"""The pages that every plan has, wherever the repository holds the material for them."""

import posixpath

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.planning.survey import Survey, most_central
from mkdocs_repoplan.repo.model import DocumentKind


def opening_pages(survey: Survey) -> list[PlannedPage]:
    """Return the mandatory pages that come before the components."""
    readme, manifests, central = (
        _document(survey, DocumentKind.README),
        _top_manifests(survey),
        most_central(survey),
    )
    overview = (*readme, *manifests, *central[:5])
    return [
        PlannedPage("overview", "Overview", "What the project is for and where to start reading.", overview),
        *_page(
            "installation",
            "What the project needs and how to install it.",
            [*_document(survey, DocumentKind.INSTALLATION), *readme, *manifests],
        ),
        *_page(
            "architecture",
            "The main parts of the code and how they depend on each other.",
            central[:12] if len(central) > 1 else [],
        ),
    ]


def closing_pages(survey: Survey) -> list[PlannedPage]:
    """Return the mandatory pages that come after the components."""
    contributing = _document(survey, DocumentKind.CONTRIBUTING)
    development = [*contributing, *survey.automation, *_sample_tests(survey)]
    return [
        *_page("commands", "The commands and their options.", [*survey.commands]),
        *_page(
            "configuration", "The settings and environment variables that the code reads.", [*survey.settings]
        ),
        *_page("routes", "The HTTP routes and the code that answers each.", [*survey.routes]),
        *_page(
            "development",
            "How to work on the project and check a change.",
            development and [*development, *_top_manifests(survey)],
        ),
        *_page("contributing", "How to contribute to the project.", contributing),
        *_page("security", "The project's security policy.", _document(survey, DocumentKind.SECURITY)),
        *_page("changelog", "What changed in each release.", _document(survey, DocumentKind.CHANGELOG)),
    ]


def _page(slug: str, purpose: str, files: list[str]) -> list[PlannedPage]:
    return [PlannedPage(slug, slug.capitalize(), purpose, tuple(dict.fromkeys(files)))] if files else []


def _document(survey: Survey, topic: DocumentKind) -> list[str]:
    return [survey.documents[topic]] if topic in survey.documents else []


def _top_manifests(survey: Survey) -> list[str]:
    depth = min((path.count("/") for path in survey.manifests), default=0)
    return [path for path in survey.manifests if path.count("/") == depth]


def _sample_tests(survey: Survey) -> list[str]:
    """Return one test from each of the outermost folders that hold any."""
    samples: dict[str, str] = {}
    for path in sorted(survey.tests, key=lambda path: (path.count("/"), "__init__" in path)):
        samples.setdefault(posixpath.dirname(path).partition("/")[0], path)
    return list(samples.values())[:5]
