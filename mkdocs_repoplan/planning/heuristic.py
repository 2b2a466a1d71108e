"""The planner that needs no model: it partitions the source files, and gives each part a title and a slug."""

from collections import Counter
from collections.abc import Container, Sequence

from mkdocs_repoplan.planning.model import STANDARD_SLUGS, PageKind, PlannedPage
from mkdocs_repoplan.planning.partition import partition
from mkdocs_repoplan.planning.parts import CodePart, module_name
from mkdocs_repoplan.planning.standard import closing_pages, opening_pages
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import slugify, title_for, unused_slug, vocabulary

_MAX_FILES_NAMED_AFTER_TYPES = 4
"""A larger part is about more than its main classes."""
_MINOR_TYPE_RATIO = 10
"""A class that is so many times smaller than the largest is left out of a title."""


def plan_pages(survey: Survey, claims: Sequence[PlannedPage] = ()) -> list[PlannedPage]:
    """Return the standard pages, and component pages for the source files that `claims` leave over."""
    claimed = {path for page in claims if page.is_component for path in page.files}
    parts = partition([path for path in survey.sources if path not in claimed], survey)
    opening = opening_pages(survey)
    closing = closing_pages(survey)
    taken_slugs = {page.slug for page in (*opening, *closing, *claims) if page.files}
    return [*opening, *_component_pages(parts, survey, taken_slugs), *closing]


def _component_pages(top_level: list[CodePart], survey: Survey, taken_slugs: set[str]) -> list[PlannedPage]:
    """Return a page for each part at every depth, in reading order."""
    parts = [part for section in top_level for part in section.walk()]
    parents = {child.path: part for part in parts for child in part.children}
    titles = _titles(parts, parents, survey)
    title_counts = Counter(title.lower() for title in titles.values())
    slugs = {}
    # By path, so that a change in the reading order swaps no two numbered slugs.
    for part in sorted(parts, key=lambda part: part.path):
        title_without_types = titles[part.path].partition(" (")[0]
        slugs[part.path] = unused_slug(f"component-{slugify(title_without_types)}", taken_slugs)
        taken_slugs.add(slugs[part.path])
    return [
        PlannedPage(
            slug=slugs[part.path],
            title=_unique_title(titles[part.path], part, title_counts, taken_slugs),
            purpose=_purpose(part),
            files=tuple(sorted(part.files)),
            parent=slugs[parents[part.path].path] if part.path in parents else None,
            kind=PageKind.REMAINDER if part.is_remainder else PageKind.COMPONENT,
            # A list of packages tells the reader something.
            has_stock_purpose=len(part.packages) <= 1,
        )
        for part in parts
    ]


def _unique_title(title: str, part: CodePart, title_counts: Counter[str], slugs: Container[str]) -> str:
    """Set a title apart from that of another component, or of a standard page: "Security code"."""
    if title_counts[title.lower()] > 1:
        return f"{title} ({part.path or '.'})"
    slug = title.lower().replace(" ", "-")
    return f"{title} code" if slug in STANDARD_SLUGS and slug in slugs else title


def _titles(parts: list[CodePart], parents: dict[str, CodePart], survey: Survey) -> dict[str, str]:
    """Return each part's title by its path. One that is unclear alone gets a section's: "Auth: Models"."""
    spellings = vocabulary(survey)
    names = {}
    for part in parts:
        if part.is_remainder:
            names[part.path] = _remainder_title(part, is_only_part=len(parts) == 1)
        else:
            names[part.path] = title_for(part.name, _main_types(part, survey), spellings)
    # The names of the sections above each part, the nearest first.
    sections: dict[str, list[str]] = {}
    for part in parts:
        parent = parents.get(part.path)
        sections[part.path] = [names[parent.path], *sections[parent.path]] if parent else []
    return {part.path: _qualified_title(part, names, sections) for part in parts}


def _remainder_title(part: CodePart, *, is_only_part: bool) -> str:
    if not is_only_part and all(module_name(path) == "index" for path in part.files):
        return "Entry points"
    if part.path:
        return "Other modules"
    return "Code" if is_only_part else "Other code"


def _qualified_title(part: CodePart, names: dict[str, str], sections: dict[str, list[str]]) -> str:
    """Return a part's name, after the nearest section that tells it from others if it needs one."""
    name = names[part.path]
    above = sections[part.path]
    same_named = [path for path in names if names[path] == name and path != part.path]
    is_vague = (part.is_module and " " not in name) or name.lower() in STANDARD_SLUGS
    if not above or not (same_named or is_vague):
        return name
    if all(sections[path][:1] != above[:1] for path in same_named):
        return name if name.startswith(f"{above[0]} ") else f"{above[0]}: {name}"
    shared = {section for path in same_named for section in sections[path]}
    distinctive = next((section for section in above if section not in shared), above[-1])
    return f"{distinctive}: {name}"


def _main_types(part: CodePart, survey: Survey) -> list[str]:
    """Return the largest classes of a part that is small enough to be named after them."""
    if part.children or len(part.files) > _MAX_FILES_NAMED_AFTER_TYPES:
        return []
    sized = [entry for path in part.files for entry in survey.sources[path].main_types]
    sized.sort(key=lambda entry: -entry[0])
    least = sized[0][0] // _MINOR_TYPE_RATIO if sized else 0
    return list(dict.fromkeys(name for size, name in sized if size >= least))


def _purpose(part: CodePart) -> str:
    """Return a sentence that says where a part's code is. What it does, this planner cannot know."""
    if part.is_remainder:
        where = f" in {part.path}/" if part.path else ""
        return f"The code{where} that belongs to no other page."
    if len(part.packages) > 1:
        return f"The packages {', '.join(part.packages[:-1])} and {part.packages[-1]}."
    if part.is_module:
        return f"The code in {part.path}{' and the files that go with it' if len(part.files) > 1 else ''}."
    if not all(path.startswith(f"{part.path}/") for path in part.files):
        return f"The code in {part.path}/ and the files that go with it."
    if part.children:
        return f"The code in {part.path}/, with its larger parts on pages of their own."
    return f"The code in {part.path}/."
