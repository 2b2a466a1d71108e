"""How the parts of the code depend on each other: which they are, what each builds on, and the map."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.crossings import Crossings, find_crossings
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, PageLink, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.planning.model import PageKind, PlannedPage

MAX_BOXES = 12
MAX_ARROWS = 16
MIN_PARTS = 4
_MAX_NEEDS = 3
_NEED_SPREAD = 3
"""A dependency is no main one if the part's heaviest weighs more than so many times as much."""


def crossings_among(pages: Sequence[PlannedPage], context: PageContext) -> Crossings:
    """Return what these pages use of each other, each with all that is nested under it.

    Left-over modules have nothing in common, and as one part they would seem to be the hub of all.
    """
    proper = [page for page in pages if page.kind is not PageKind.REMAINDER]
    # Where a page and one under it are both among these, the inner one keeps its files.
    pages = sorted(proper if proper[1:] else pages, key=lambda page: -len(files_under(page, context)))
    part_of = {inner.slug: page.slug for page in pages for inner in pages_under(page, context)}
    return find_crossings(part_of, context.homes, context.analysis)


def pages_under(page: PlannedPage, context: PageContext) -> list[PlannedPage]:
    """Return a page and all that are nested under it."""
    return [page, *(inner for child in context.children(page.slug) for inner in pages_under(child, context))]


def files_under(page: PlannedPage, context: PageContext) -> list[str]:
    """Return the files of a page and of those nested under it."""
    return [path for inner in pages_under(page, context) for path in inner.files]


def parts(context: PageContext) -> list[PlannedPage]:
    """Return the outermost parts, weightiest first. Where those are few, the largest is opened up."""
    components = {page.slug: page for page in context.plan.pages if page.is_component}
    found = [page for page in components.values() if page.parent not in components]
    opened: set[PlannedPage] = set()
    while len(found) < MIN_PARTS:
        nested = [page for page in found if page not in opened and context.children(page.slug)]
        if not nested:
            break
        largest = max(nested, key=lambda page: len(files_under(page, context)))
        opened.add(largest)
        found = [page for page in found if page is not largest or page.files] + context.children(largest.slug)
    return _by_weight(found, context)


def without_cycles(found: Crossings) -> dict[str, set[str]]:
    """Return what each part needs, leaving out the lightest dependency of every cycle."""
    needs: dict[str, set[str]] = defaultdict(set)
    for user, used in sorted(found, key=lambda pair: (-found[pair].weight, pair)):
        if user not in _reached(needs, used):
            needs[user].add(used)
    return needs


def main_needs(found: Crossings) -> dict[str, list[str]]:
    """Return the few parts that each builds on most, heaviest first and without cycles."""
    main: dict[str, list[str]] = defaultdict(list)
    for user, needs in without_cycles(found).items():
        ranked = sorted(needs, key=lambda used: (-found[user, used].weight, used))
        for used in ranked[:_MAX_NEEDS]:
            if _NEED_SPREAD * found[user, used].weight >= found[user, ranked[0]].weight:
                main[user].append(used)
    return main


def map_of(pages: Sequence[PlannedPage], every: Crossings, context: PageContext) -> Diagram | None:
    """Draw how these parts depend on each other, with only the arrows that give the picture its shape."""
    connected = {slug for pair in every for slug in pair}
    weightiest = [page for page in _by_weight(pages, context) if page.slug in connected]
    shown = {page.slug: page for page in weightiest[:MAX_BOXES]}
    found = {pair: crossing for pair, crossing in every.items() if shown.keys() >= set(pair)}
    needs = without_cycles(found)
    ranked = sorted(((a, b) for a in list(needs) for b in needs[a]), key=lambda p: (-found[p].weight, p))
    if not ranked:
        return None
    # Every box keeps its heaviest tie each way. Of the rest, those go that a longer way implies.
    ties = [next((p for p in ranked if p[end] == slug), None) for end in (1, 0) for slug in shown]
    direct = [(a, b) for a, b in ranked if not any(b in _reached(needs, via) for via in needs[a] - {b})]
    drawn = list(dict.fromkeys([*filter(None, ties), *direct]))[:MAX_ARROWS]
    boxes = [
        Box(s, page.title, PageLink(s, page.title)) for s, page in shown.items() if any(s in p for p in drawn)
    ]
    arrows = [Arrow(a, b, found[a, b].symbols[0].name, found[a, b].proof) for a, b in drawn]

    is_partial = len(boxes) < len(pages) or len(drawn) < len(found)
    note = context.wording.text("map.omitted") if is_partial else ""
    return Diagram(context.wording.text("map.title"), tuple(boxes), tuple(arrows), note)


def system_map(pages: Sequence[PlannedPage], found: Crossings, context: PageContext) -> Section | None:
    """Return the section that shows the whole repository at a glance."""
    diagram = map_of(pages, found, context)
    if diagram is None:
        return None
    sources = tuple(dict.fromkeys(arrow.proof for arrow in diagram.arrows))[:MAX_SOURCES]
    return Section("map", context.wording.heading("map.heading"), (diagram,), sources)


def _by_weight(pages: Sequence[PlannedPage], context: PageContext) -> list[PlannedPage]:
    """Sort parts by the importance of their files. The best few decide, so that size alone does not."""

    def weight(page: PlannedPage) -> float:
        scores = sorted(
            (context.importance.scores.get(p, 0) for p in files_under(page, context)), reverse=True
        )
        return sum(score / place**2 for place, score in enumerate(scores, 1))

    return sorted(pages, key=weight, reverse=True)


def _reached(needs: Mapping[str, set[str]], start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        new = needs.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found
