"""Brings a stored heuristic plan up to date, and changes only the pages that have to change.

Planning afresh after every edit would let a change to one file reorder or regroup pages far away,
and two branches would then conflict in plan.json. So a page is planned again only when it gains or
loses a file, together with the pages that it trades files or symbols with.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from mkdocs_repoplan.planning import adjustments
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.validation import Validated


def amended_pages(
    stored: Validated,
    survey: Survey,
    claims: Sequence[PlannedPage],
    plan_afresh: Callable[[], list[PlannedPage]],
) -> list[PlannedPage]:
    """Return the stored pages with today's files. `plan_afresh` is called only if a page must change."""
    pages = [page for page in stored.pages if page.is_component]
    misplaced = _misplaced_files(pages, survey, claims)
    taken_slugs = {claim.slug for claim in claims if claim.files}
    outdated = {page.slug for page in pages if page.slug in stored.missing_files or page.slug in taken_slugs}
    # A page of symbols alone is left empty when they are all renamed.
    outdated |= {page.slug for page in pages if page.kind is PageKind.FEATURE and not page.has_members}
    if misplaced or outdated:
        fresh = [page for page in plan_afresh() if page.is_component]
        outdated |= {page.slug for page in (*pages, *fresh) if not misplaced.isdisjoint(page.files)}
        pages = _replaced(pages, fresh, _with_dependent_pages(outdated, pages, fresh))
        # Children come after their parents, so a section that has lost them all is met last.
        for page in pages[::-1]:
            pages = adjustments.without_empty(pages, [page.slug])
    return adjustments.with_standard_pages(pages, survey)


def _misplaced_files(pages: Sequence[PlannedPage], survey: Survey, claims: Sequence[PlannedPage]) -> set[str]:
    """Return the files that need a page and have none or several, and those that have one and need none."""
    wanted = set(adjustments.unassigned_files(claims, survey))
    homes = Counter(path for page in pages for path in page.files)
    return {path for path in wanted if homes[path] != 1} | (homes.keys() - wanted)


def _with_dependent_pages(
    outdated: set[str], stored: Sequence[PlannedPage], fresh: Sequence[PlannedPage]
) -> set[str]:
    """Add the slugs of all pages that must change too, so that no file and no parent goes missing."""
    stored_slugs, fresh_slugs = {page.slug for page in stored}, {page.slug for page in fresh}
    fresh_homes = {member: page.slug for page in fresh for member in page.members}
    dependents: dict[str, set[str]] = defaultdict(set)
    for page in stored:
        for member in fresh_homes.keys() & page.members:
            dependents[page.slug].add(fresh_homes[member])
            dependents[fresh_homes[member]].add(page.slug)
        if page.parent and page.parent not in fresh_slugs:
            dependents[page.parent].add(page.slug)
    for page in fresh:
        if page.parent and page.parent not in stored_slugs:
            dependents[page.slug].add(page.parent)
            dependents[page.parent].add(page.slug)
    found, waiting = set(outdated), list(outdated)
    while waiting:
        new = dependents[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _replaced(
    stored: Sequence[PlannedPage], fresh: Sequence[PlannedPage], slugs: set[str]
) -> list[PlannedPage]:
    """Take these slugs from the fresh plan. Pages keep their places, and a new one follows its neighbour."""
    by_slug = {page.slug: page for page in stored if page.slug not in slugs}
    by_slug |= {page.slug: page for page in fresh if page.slug in slugs}
    order = [page.slug for page in stored if page.slug in by_slug]
    place = 0
    for page in fresh:
        if page.slug in by_slug:
            if page.slug not in order:
                order.insert(place, page.slug)
            place = order.index(page.slug) + 1
    return [by_slug[slug] for slug in order]
