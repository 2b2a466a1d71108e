"""The planner that needs no model."""

from collections import Counter
from collections.abc import Sequence

from mkdocs_repoplan.planning.grouping import Part, divide
from mkdocs_repoplan.planning.model import STANDARD_SLUGS, PlannedPage
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import capitalized, phrase, slugify, unused_slug, vocabulary


def plan_pages(survey: Survey, claims: Sequence[PlannedPage] = ()) -> list[PlannedPage]:
    """Return the mandatory pages, and component pages for the source files that `claims` leave over."""
    claimed = {path for page in claims if page.is_component for path in page.files}
    parts = divide([path for path in survey.sources if path not in claimed], survey)
    components = _component_pages(parts, survey, {page.slug for page in claims if page.files})
    return [*opening_pages(survey), *components, *closing_pages(survey)]


def _component_pages(top: list[Part], survey: Survey, taken: set[str]) -> list[PlannedPage]:
    parts = [part for section in top for part in section.walk()]
    parents = {child.path: part for part in parts for child in part.parts}
    titles = _titles(parts, parents, survey)
    repeats = Counter(title.lower() for title in [*titles.values(), *STANDARD_SLUGS])
    slugs = {}
    for part in sorted(parts, key=lambda part: part.path):
        name = part.name if part.is_remainder and part.name else titles[part.path]
        slugs[part.path] = unused_slug(f"component-{slugify(name)}", taken)
        taken.add(slugs[part.path])
    return [
        PlannedPage(
            slug=slugs[part.path],
            title=titles[part.path] + (f" ({part.path})" if repeats[titles[part.path].lower()] > 1 else ""),
            purpose=_purpose(part),
            files=tuple(sorted(part.files)),
            parent=slugs[parents[part.path].path] if part.path in parents else None,
        )
        for part in parts
    ]


def _titles(parts: list[Part], parents: dict[str, Part], survey: Survey) -> dict[str, str]:
    """Title each part by its name, and put its sections' names in front while two titles are equal."""
    known = vocabulary(survey)
    titles = {part.path: phrase(part.name, known) for part in parts}
    above = dict(parents)
    while True:
        repeats = Counter([*titles.values(), *STANDARD_SLUGS])
        unclear = [path for path in above if repeats[titles[path]] > 1]
        if not unclear:
            break
        for path in unclear:
            section = above.pop(path)
            titles[path] = f"{phrase(section.name, known)} {titles[path]}"
            if section.path in parents:
                above[path] = parents[section.path]
    return {
        part.path: _remainder_title(part) if part.is_remainder else capitalized(titles[part.path])
        for part in parts
    }


def _remainder_title(part: Part) -> str:
    return f"Other modules in {part.name}" if part.name else "Other modules"


def _purpose(part: Part) -> str:
    if part.is_remainder:
        return f"The code{part.path and f' in {part.path}/'} that belongs to no larger part."
    if part.path not in part.files:
        return (
            f"The code in {part.path}/{', with its larger parts on pages of their own' * bool(part.parts)}."
        )
    alone = len(part.files) == 1
    return f"The code in {part.path}{'' if alone else ' and the files that go with it'}."
