"""The planner that needs no model."""

from collections import Counter
from collections.abc import Container, Sequence

from mkdocs_repoplan.planning.grouping import divide
from mkdocs_repoplan.planning.model import STANDARD_SLUGS, PageKind, PlannedPage
from mkdocs_repoplan.planning.parts import Part, module_name
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import slugify, subject, unused_slug, vocabulary


def plan_pages(survey: Survey, claims: Sequence[PlannedPage] = ()) -> list[PlannedPage]:
    """Return the mandatory pages, and component pages for the source files that `claims` leave over."""
    claimed = {path for page in claims if page.is_component for path in page.files}
    parts = divide([path for path in survey.sources if path not in claimed], survey)
    opening, closing = opening_pages(survey), closing_pages(survey)
    taken = {page.slug for page in (*opening, *closing, *claims) if page.files}
    return [*opening, *_component_pages(parts, survey, taken), *closing]


def _component_pages(top: list[Part], survey: Survey, taken: set[str]) -> list[PlannedPage]:
    parts = [part for section in top for part in section.walk()]
    parents = {child.path: part for part in parts for child in part.parts}
    titles = _titles(parts, parents, survey)
    repeats = Counter(title.lower() for title in titles.values())
    slugs = {}
    for part in sorted(parts, key=lambda part: part.path):
        slugs[part.path] = unused_slug(f"component-{slugify(titles[part.path].partition(' (')[0])}", taken)
        taken.add(slugs[part.path])
    return [
        PlannedPage(
            slug=slugs[part.path],
            title=_distinct(titles[part.path], part, repeats, taken),
            purpose=_purpose(part),
            files=tuple(sorted(part.files)),
            parent=slugs[parents[part.path].path] if part.path in parents else None,
            kind=PageKind.REMAINDER if part.is_remainder else PageKind.COMPONENT,
            has_stock_purpose=len(part.packages) <= 1,
        )
        for part in parts
    ]


def _distinct(title: str, part: Part, repeats: Counter[str], slugs: Container[str]) -> str:
    if repeats[title.lower()] > 1:
        return f"{title} ({part.path or '.'})"
    return f"{title} code" if title.lower() in STANDARD_SLUGS and title.lower() in slugs else title


def _titles(parts: list[Part], parents: dict[str, Part], survey: Survey) -> dict[str, str]:
    """Title each part by its name, after that of a section where it would not be clear alone."""
    known = vocabulary(survey)
    names = {part.path: subject(part.name, _main_types(part, survey), known) for part in parts}
    for part in parts:
        if part.is_remainder and parts[1:] and all(module_name(path) == "index" for path in part.files):
            names[part.path] = "Entry points"
        elif part.is_remainder:
            names[part.path] = "Other modules" if part.path else "Other code" if parts[1:] else "Code"
    sections: dict[str, list[str]] = {}
    for part in parts:
        parent = parents.get(part.path)
        sections[part.path] = [names[parent.path], *sections[parent.path]] if parent else []

    def title(part: Part) -> str:
        name, above = names[part.path], sections[part.path]
        rivals = [path for path in names if names[path] == name and path != part.path]
        is_vague = (part.is_module and " " not in name) or name.lower() in STANDARD_SLUGS
        if not above or not (rivals or is_vague):
            return name
        if all(sections[path][:1] != above[:1] for path in rivals):
            return name if name.startswith(f"{above[0]} ") else f"{above[0]}: {name}"
        shared = {section for path in rivals for section in sections[path]}
        return f"{next((section for section in above if section not in shared), above[-1])}: {name}"

    return {part.path: title(part) for part in parts}


def _main_types(part: Part, survey: Survey) -> list[str]:
    """Return the largest classes of a part that is small enough to be named after them."""
    if part.parts or len(part.files) > 4:
        return []
    sized = [entry for path in part.files for entry in survey.sources[path].main_types]
    least = max((size for size, _ in sized), default=0) // 10
    return list(dict.fromkeys(name for size, name in sorted(sized, key=lambda e: -e[0]) if size >= least))


def _purpose(part: Part) -> str:
    if part.is_remainder:
        where = f" in {part.path}/" if part.path else ""
        return f"The code{where} that belongs to no other page."
    if len(part.packages) > 1:
        return f"The packages {', '.join(part.packages[:-1])} and {part.packages[-1]}."
    if part.is_module:
        return f"The code in {part.path}{' and the files that go with it' if part.files[1:] else ''}."
    if not all(path.startswith(f"{part.path}/") for path in part.files):
        return f"The code in {part.path}/ and the files that go with it."
    return f"The code in {part.path}/{', with its larger parts on pages of their own' if part.parts else ''}."
