"""The page on how the parts fit together: their layers, their boundaries and the main flows."""

from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.analysis.key_concepts import is_operation
from mkdocs_repoplan.pages import dependencies
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_symbol
from mkdocs_repoplan.pages.components.model import label
from mkdocs_repoplan.pages.components.opening import tagline
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.crossings import Crossing, Crossings
from mkdocs_repoplan.pages.flows.sections import flow_sections
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    Code,
    Folded,
    Line,
    PageLink,
    Prose,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, summarise
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage

MAX_SYMBOLS = 30
"""A page that names more definitions than this has stopped selecting."""
MAX_BOUNDARIES = 10
MAX_FOLDED = 60
MAX_CYCLES = 5


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the map, the layers, the main flows, the boundaries and the cycles."""
    parts = dependencies.parts(context)
    links = {part.slug: PageLink(part.slug, part.title) for part in parts}
    found = dependencies.crossings_among(parts, context)
    flows = flow_sections(page, context)

    named = {(cited.path, cited.symbol) for cited in citations_in(tuple(flows)) if cited.symbol}
    return [
        *filter(None, [dependencies.system_map(parts, found, context)]),
        *_layers(parts, found, MAX_SYMBOLS - len(named), context),
        *flows,
        *_boundaries(links, found, context.wording),
        *_cycles(links, found, context.wording),
    ]


def _layers(parts: Sequence[PlannedPage], found: Crossings, room: int, context: PageContext) -> list[Section]:
    wording = context.wording
    layers = dependencies.layers(parts, found)
    level = {part.slug: number for number, layer in enumerate(layers, 1) for part in layer}
    starts = {part.slug: _start(part, context, with_symbol=n < room) for n, part in enumerate(parts)}
    needs = dependencies.main_needs(found)
    titles = {part.slug: part.title for part in parts}
    rows: list[tuple[Line, ...]] = []
    for part in [*(part for layer in layers for part in layer), *(p for p in parts if p.slug not in level)]:
        rows.append(
            (
                (PageLink(part.slug, part.title),),
                (str(level[part.slug]),) if part.slug in level else (),
                _described(part, starts[part.slug], context),
                wording.listed(PageLink(slug, titles[slug]) for slug in needs[part.slug]),
            )
        )
    sources = tuple(Citation(c.path, c.start, c.end, c.symbol) for c in starts.values() if c)[:MAX_SOURCES]
    if not sources:
        return []
    blocks: list[Block] = [make_table(wording.columns("architecture.parts"), rows)]
    if layers:
        blocks.insert(0, wording.paragraph("architecture.parts.layered_lead"))
    heading = wording.heading(
        "architecture.parts.layered_heading" if layers else "architecture.parts.heading"
    )
    return [Section("parts", heading, tuple(blocks), sources)]


def _described(part: PlannedPage, start: Citation | None, context: PageContext) -> Line:
    """Return where to start, with the authors' word on the whole part or else on that definition."""
    if start is None:
        return ()
    said, joint = tagline(part, context), ""
    if not said or any(citations_in(said)):
        said = summarise(context.graph.symbols.get(f"{start.path}::{start.symbol}"), context)
        joint = ": "
    if not said:
        files = context.citable(dependencies.files_under(part, context))
        main = context.analysis.main_symbols(files, 4)
        if len(main) == 1:
            methods = (
                m for m in context.graph.members(main[0].id) if is_operation(m, main[0], context.analysis)
            )
            main += context.importance.ranked(methods)[:3]
        others = [Code(name) for name in dict.fromkeys(map(label, main)) if name != start.label]
        names = context.wording.listed(others)
        return (
            context.wording.line("architecture.parts.contents", symbol=start, names=names)
            if names
            else (start,)
        )
    match said:
        case (Prose(html, path),) if html.startswith(f"{start.label} "):
            return (start, " ", Prose(html.removeprefix(f"{start.label} "), path))
    if joint:
        return (start, joint, *said)
    return context.wording.line("architecture.parts.start", description=said, symbol=start)


def _start(part: PlannedPage, context: PageContext, *, with_symbol: bool) -> Citation | None:
    files = context.citable(dependencies.files_under(part, context))
    for symbol in context.analysis.main_symbols(files, 1):
        if with_symbol:
            return cite_symbol(symbol, label(symbol))
        files = [context.inventory.files[symbol.path]]
    return cite_file(files[0], files[0].path) if files else None


def _boundaries(links: dict[str, PageLink], found: Crossings, wording: Wording) -> list[Section]:
    ranked = sorted(found, key=lambda pair: (-found[pair].weight, pair))[: MAX_BOUNDARIES + MAX_FOLDED]
    if not ranked:
        return []
    titles = wording.columns("architecture.boundaries")
    rows = [
        ((links[user],), (links[used],), _crossing(found[user, used], 4, wording)) for user, used in ranked
    ]
    blocks: list[Block] = [
        wording.paragraph("architecture.boundaries.lead"),
        make_table(titles, rows[:MAX_BOUNDARIES]),
    ]
    if rest := rows[MAX_BOUNDARIES:]:
        sentence = "rest" if len(ranked) == len(found) else "next"
        title = wording.text(f"architecture.boundaries.{sentence}", count=len(rest))
        blocks.append(Folded(title, (make_table(titles, rest),)))
    sources = tuple(dict.fromkeys(found[pair].proof for pair in ranked))[:MAX_SOURCES]
    return [Section("boundaries", wording.heading("architecture.boundaries.heading"), tuple(blocks), sources)]


def _cycles(links: dict[str, PageLink], found: Crossings, wording: Wording) -> list[Section]:
    needs = dependencies.without_cycles(found)
    upward = sorted((p for p in found if p[1] not in needs[p[0]]), key=lambda p: (-found[p].weight, p))
    items: list[Line] = []
    for lower, upper in upward[:MAX_CYCLES]:
        down = found.get((upper, lower))
        line = wording.line(
            "architecture.cycles.direct" if down else "architecture.cycles.indirect",
            upper=links[upper],
            lower=links[lower],
            taken=_crossing(down, 2, wording) if down else (),
            taken_back=_crossing(found[lower, upper], 2, wording),
        )
        items.append(line)
    if not items:
        return []
    sentence = "lead_of_some" if len(upward) > len(items) else "lead"
    lead = wording.paragraph(f"architecture.cycles.{sentence}", count=len(items), total=len(upward))
    sources = tuple(dict.fromkeys(found[pair].proof for pair in upward))[:MAX_SOURCES]
    return [
        Section(
            "cycles", wording.heading("architecture.cycles.heading"), (lead, Bullets(tuple(items))), sources
        )
    ]


def _crossing(crossing: Crossing, limit: int, wording: Wording) -> Line:
    first, *rest = map(label, crossing.symbols[:limit])
    return wording.listed([replace(crossing.proof, label=first), *map(Code, rest)])
