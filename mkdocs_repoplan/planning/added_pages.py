"""Keeps the reading order of pages that were added to a stored plan.

plan.json lists the pages of a new plan in reading order: the main list. If a later page were inserted
there, two branches would often insert at the same line and conflict. So it is stored below the main list,
at a line picked by its slug (see `repo/mergeable_json.py`), and its `after` says where it is read.

`after` names the nearest earlier page of the main list that has the same parent, or is null if there is
none. It never names another added page, so adding one changes no other. Pages with the same `after` are
read in the order of their slugs.
"""

from collections.abc import Container, Mapping, Sequence

from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.planning.validation import arrange


def find_predecessors(pages: Sequence[PlannedPage], main_list: Container[str]) -> dict[str, str | None]:
    """Return by slug the `after` of each page that is not in the main list. `pages` are in reading order."""
    predecessors = {}
    last_child_of: dict[str | None, str] = {}
    for page in pages:
        if page.slug in main_list:
            last_child_of[page.parent] = page.slug
        else:
            predecessors[page.slug] = last_child_of.get(page.parent)
    return predecessors


def in_reading_order(
    pages: Sequence[PlannedPage], predecessors: Mapping[str, str | None]
) -> list[PlannedPage]:
    """Move each added page to its place. One whose predecessor is gone, as after a merge, comes last."""
    if not predecessors:
        return list(pages)
    places = {page.slug: place for place, page in enumerate(pages) if page.slug not in predecessors}

    def sort_key(page: PlannedPage) -> tuple[int, int, str]:
        if page.slug in places:
            return places[page.slug], -1, ""
        predecessor = predecessors[page.slug]
        place = -1 if predecessor is None else places.get(predecessor, len(pages))
        return place, list(PageKind).index(page.kind), page.slug

    # Only the order is taken from `arrange`. What it would mend must still be reported later.
    by_slug = {page.slug: page for page in pages}
    return [by_slug[page.slug] for page in arrange(sorted(pages, key=sort_key)).pages]
