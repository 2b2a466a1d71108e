"""The planner that needs no model: it gives each part of the table of contents a title and a slug."""

import posixpath
from collections import Counter
from collections.abc import Container, Sequence

from mkdocs_repoplan.planning.contents import table_of_contents
from mkdocs_repoplan.planning.model import STANDARD_SLUGS, PageKind, PlannedPage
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
    parts = table_of_contents([path for path in survey.sources if path not in claimed], survey)
    opening = opening_pages(survey)
    closing = closing_pages(survey)
    taken_slugs = {page.slug for page in (*opening, *closing, *claims) if page.files}
    return [*opening, *_component_pages(parts, survey, taken_slugs), *closing]


def _component_pages(top_level: list[CodePart], survey: Survey, taken_slugs: set[str]) -> list[PlannedPage]:
    """Return a page for each part at every depth, in reading order."""
    parts = [part for section in top_level for part in section.walk()]
    parents = {child: part for part in parts for child in part.children}
    titles = _titles(parts, parents, survey)
    title_counts = Counter(title.lower() for title in titles.values())
    slugs = {}
    # By path, so that a change in the reading order swaps no two numbered slugs.
    for part in sorted(parts, key=lambda part: (part.path, part.name)):
        prefix = "feature" if part.kind is PageKind.FEATURE else "component"
        title_without_types = titles[part].partition(" (")[0]
        slugs[part] = unused_slug(f"{prefix}-{slugify(title_without_types)}", taken_slugs)
        taken_slugs.add(slugs[part])
    return [
        PlannedPage(
            slug=slugs[part],
            title=_unique_title(titles[part], part, title_counts, taken_slugs),
            purpose=_purpose(part, titles[part]),
            files=tuple(sorted(part.files)),
            symbols=tuple(sorted(part.symbols)),
            parent=slugs[parents[part]] if part in parents else None,
            kind=part.kind,
            # A list of packages tells the reader something.
            has_stock_purpose=len(part.packages) <= 1,
        )
        for part in parts
    ]


def _unique_title(title: str, part: CodePart, title_counts: Counter[str], slugs: Container[str]) -> str:
    """Set a title apart from that of another component, or of a standard page: "Security code"."""
    if title_counts[title.lower()] > 1 and not (part.is_topic and part.kind is PageKind.FEATURE):
        return f"{title} ({part.path or posixpath.commonpath(part.files) or '.'})"
    slug = title.lower().replace(" ", "-")
    return f"{title} code" if slug in STANDARD_SLUGS and slug in slugs else title


def _titles(parts: list[CodePart], parents: dict[CodePart, CodePart], survey: Survey) -> dict[CodePart, str]:
    """Return each part's title. One that is unclear alone gets a section's: "Auth: Models"."""
    spellings = vocabulary(survey)
    names = {}
    for part in parts:
        if part.is_topic or part.kind is PageKind.FEATURE:
            names[part] = title_for(part.name, [], spellings)
        elif part.kind is PageKind.REMAINDER:
            names[part] = _remainder_title(part, is_only_part=len(parts) == 1)
        else:
            title = title_for(part.name, _main_types(part, survey), spellings)
            # One class says too little of a folder.
            names[part] = title if part.is_module else title.partition(" (")[0]
    # The names of the sections above each part, the nearest first.
    sections: dict[CodePart, list[str]] = {}
    for part in parts:
        parent = parents.get(part)
        sections[part] = [names[parent], *sections[parent]] if parent else []
    return {part: _qualified_title(part, names, sections) for part in parts}


def _remainder_title(part: CodePart, *, is_only_part: bool) -> str:
    if not is_only_part and all(module_name(path) == "index" for path in part.files):
        return "Entry points"
    if part.path:
        return "Other modules"
    return "Code" if is_only_part else "Other code"


def _qualified_title(part: CodePart, names: dict[CodePart, str], sections: dict[CodePart, list[str]]) -> str:
    """Return a part's name, after the nearest section that tells it from others if it needs one."""
    name = names[part]
    above = sections[part]
    same_named = [other for other in names if names[other] == name and other is not part]
    is_vague = (part.is_module and " " not in name) or name.lower() in STANDARD_SLUGS
    if not above or not (same_named or is_vague):
        return name
    if all(sections[other][:1] != above[:1] for other in same_named):
        return name if name.startswith(f"{above[0]} ") else f"{above[0]}: {name}"
    shared = {section for other in same_named for section in sections[other]}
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


def _purpose(part: CodePart, title: str) -> str:
    """Return a sentence that says where a part's code is. What it does, this planner cannot know."""
    if part.is_topic:
        return f"The code for {title}."
    if part.kind is PageKind.REMAINDER:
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
