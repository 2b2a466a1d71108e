"""The standard pages, which every plan has wherever the repository holds the material for them."""

import posixpath

from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.planning.survey import Survey, most_central
from mkdocs_repoplan.repo.model import DocumentKind

_PURPOSES = {
    PageKind.OVERVIEW: "What the project is for and where to start reading.",
    PageKind.INSTALLATION: "What the project needs and how to install it.",
    PageKind.SYSTEM: "What runs, and what it talks to.",
    PageKind.ARCHITECTURE: "The main parts of the code and how they depend on each other.",
    PageKind.DATA_MODEL: "What the application stores, how that is related, and what writes it.",
    PageKind.COMMANDS: "The commands and their options.",
    PageKind.CONFIGURATION: "The settings and environment variables that the code reads.",
    PageKind.ROUTES: "The HTTP routes and the code that answers each.",
    PageKind.JOBS: "What runs in the background, and what starts it.",
    PageKind.DECISIONS: "Why the project is built as it is, in its authors' words.",
    PageKind.DEVELOPMENT: "How to work on the project and check a change.",
    PageKind.CONTRIBUTING: "How to contribute to the project.",
    PageKind.SECURITY: "The project's security policy.",
    PageKind.CHANGELOG: "What changed in each release.",
}
_OVERVIEW_SOURCES = 5
_ARCHITECTURE_SOURCES = 12
_SAMPLE_TESTS = 5


def opening_pages(survey: Survey) -> list[PlannedPage]:
    """Return the standard pages that come before the components. The overview is always the first."""
    readme = _document(survey, DocumentKind.README)
    manifests = _top_manifests(survey)
    central = most_central(survey)
    files_by_kind = {
        PageKind.OVERVIEW: [*readme, *manifests, *central[:_OVERVIEW_SOURCES]],
        PageKind.INSTALLATION: [*_document(survey, DocumentKind.INSTALLATION), *readme, *manifests],
        PageKind.SYSTEM: list(survey.system),
        PageKind.ARCHITECTURE: central[:_ARCHITECTURE_SOURCES] if len(central) > 1 else [],
        PageKind.DATA_MODEL: list(survey.entities),
    }
    return [_page(kind, files) for kind, files in files_by_kind.items() if files or kind is PageKind.OVERVIEW]


def closing_pages(survey: Survey) -> list[PlannedPage]:
    """Return the standard pages that come after the components."""
    contributing = _document(survey, DocumentKind.CONTRIBUTING)
    development = [*contributing, *survey.automation, *_sample_tests(survey)]
    if development:
        development += _top_manifests(survey)
    introduction = _document(survey, DocumentKind.README) or most_central(survey)[:1]
    files_by_kind = {
        PageKind.COMMANDS: list(survey.commands),
        PageKind.CONFIGURATION: list(survey.settings),
        PageKind.ROUTES: list(survey.routes),
        PageKind.JOBS: list(survey.jobs),
        PageKind.DECISIONS: introduction if survey.has_reasons else [],
        PageKind.DEVELOPMENT: development,
        PageKind.CONTRIBUTING: contributing,
        PageKind.SECURITY: _document(survey, DocumentKind.SECURITY),
        PageKind.CHANGELOG: _document(survey, DocumentKind.CHANGELOG),
    }
    return [_page(kind, files) for kind, files in files_by_kind.items() if files]


def _page(kind: PageKind, files: list[str]) -> PlannedPage:
    return PlannedPage(
        slug=kind.value,
        title=kind.value.replace("-", " ").capitalize(),
        purpose=_PURPOSES[kind],
        files=tuple(dict.fromkeys(files)),
        kind=kind,
        # These purposes tell a model what a page is for. To a reader, they only repeat the title.
        has_stock_purpose=True,
    )


def _document(survey: Survey, topic: DocumentKind) -> list[str]:
    """Return the document on a topic as a list, which is empty if the repository has none."""
    return [survey.documents[topic]] if topic in survey.documents else []


def _top_manifests(survey: Survey) -> list[str]:
    """Return the manifests that lie nearest to the root."""
    depth = min((path.count("/") for path in survey.manifests), default=0)
    return [path for path in survey.manifests if path.count("/") == depth]


def _sample_tests(survey: Survey) -> list[str]:
    """Return one test from each of the outermost folders that hold any."""
    samples: dict[str, str] = {}
    for path in sorted(survey.tests, key=lambda path: (path.count("/"), "__init__" in path)):
        samples.setdefault(posixpath.dirname(path).partition("/")[0], path)
    return list(samples.values())[:_SAMPLE_TESTS]
