"""Shows chains of calls as sequence diagrams, with the authors' word on each step."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.analysis.call_steps import length
from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.analysis.tracer import MAX_STEPS, Flow, destination, origin
from mkdocs_repoplan.graph.edge_path import EdgePath
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_edge, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import (
    Arrow,
    Box,
    Bullets,
    CallSequence,
    Citation,
    Code,
    Line,
    PageLink,
    Paragraph,
    Section,
    Stroke,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, summarise

MAX_LANES = 5
MAX_ARROWS = 13
_MIN_LINES = 5


def flow_section(flow: Flow, context: PageContext) -> Section:
    """Return a main flow: its entry point, its diagram, and its steps."""
    graph, wording, entry = context.graph, context.wording, flow.entry
    chain = flow.edges
    stages = flow.stages[: MAX_ARROWS - len(chain)]
    drawn = list(_fitting(graph, chain))
    for stage in stages:
        if len(_lanes(graph, [*drawn, stage])) <= MAX_LANES and stage.source in _callers(drawn):
            drawn.append(stage)
    story = _in_order(chain, stages)
    opening = wording.line(f"flow.openings.{entry.kind}", symbol=_named(graph, entry.symbol), name=entry.name)
    title = wording.text("flow.diagram.title", name=short_name(graph, entry.symbol))
    diagram = _sequence(title, [edge for edge in story if edge in drawn], context)
    steps = _steps(story, chain, context)
    blocks = (Paragraph((*opening, " ", *summarise(entry.symbol, context))), diagram, steps)
    sources = (cite_symbol(entry.symbol), *(cite_edge(graph, edge) for edge in chain))
    heading = wording.heading(f"flow.headings.{entry.kind}", name=entry.name)
    return Section(f"flow:{entry.symbol.id}", heading, blocks, sources[:MAX_SOURCES])


def how_a_call_gets_to(symbols: Sequence[Symbol], context: PageContext) -> Section | None:
    """Return the way from an entry point on another page to one of these symbols, the first if possible."""
    graph, wording = context.graph, context.wording
    found = next(filter(None, (_way_to(symbol, context) for symbol in symbols[:6])), None)
    if not found:
        return None
    chain = _fitting(graph, found[::-1][:MAX_STEPS])[::-1]
    start, end = graph.symbols[origin(chain[0])], graph.symbols[destination(chain[-1])]
    first = graph.symbols[origin(found[0])]
    line = wording.line("flow.way_here.lead", start=_named(graph, start), end=_named(graph, end))
    if first != start:
        line += (" ", *wording.line("flow.way_here.begins_earlier", symbol=_named(graph, first)))
    title = wording.text("flow.way_here.title", start=short_name(graph, start), end=short_name(graph, end))
    diagram = _sequence(title, chain, context)
    blocks = (Paragraph(line), replace(diagram, omitted=wording.text("flow.way_here.omitted")))
    sources = tuple(dict.fromkeys(cite_edge(graph, edge) for edge in chain))[-MAX_SOURCES:]
    return Section("calls", wording.heading("flow.way_here.heading"), blocks, sources)


def _named(graph: Graph, symbol: Symbol) -> Citation:
    return cite_symbol(symbol, short_name(graph, symbol))


def _way_to(symbol: Symbol, context: PageContext) -> tuple[Edge, ...]:
    graph, homes = context.graph, context.homes.by_file
    members = context.importance.ranked(graph.members(symbol.id)) if symbol.kind in CLASSES else []
    goals = [
        *(member.id for member in members if member.kind is Kind.METHOD and member.name[0] != "_"),
        symbol.id,
    ]
    # The way to a getter says nothing of how the part works.
    goals = [
        id
        for id in goals
        if length(graph.symbols[id]) >= _MIN_LINES or graph.incoming(id, Relation.OVERRIDES)
    ]
    along_flows = (
        flow.edges[: step + 1]
        for flow in context.analysis.tracer.flows
        for step, edge in enumerate(flow.edges)
        if destination(edge) in goals
    )
    routes = context.analysis.tracer.routes
    from_entries = (_calls(routes[goal]) for goal in goals if goal in routes)
    for edges in itertools.chain(along_flows, from_entries):
        if len(edges) > 1 and homes.get(graph.symbols[origin(edges[0])].path) != homes.get(symbol.path):
            return edges
    return ()


def _calls(way: EdgePath) -> tuple[Edge, ...]:
    """The step from a class into its constructor is part of the call to the class."""
    return tuple(edge for edge in way if edge.relation is not Relation.CONTAINS)


def _lane(graph: Graph, id: str) -> Symbol:
    """A class has a lane, and so has a file for its functions."""
    owner = outermost(graph, id)
    return (
        owner if owner.kind in CLASSES or graph.symbols[id].kind is Kind.METHOD else graph.symbols[owner.path]
    )


def _lanes(graph: Graph, edges: Sequence[Edge]) -> list[Symbol]:
    return list(dict.fromkeys(_lane(graph, end(edge)) for edge in edges for end in (origin, destination)))


def _fitting(graph: Graph, edges: Sequence[Edge]) -> Sequence[Edge]:
    """Return as much of a chain as a diagram has room for."""
    while len(_lanes(graph, edges)) > MAX_LANES:
        edges = edges[:-1]
    return edges


def _callers(chain: Sequence[Edge]) -> list[str]:
    return [origin(chain[0]), *map(destination, chain)]


def _in_order(chain: Sequence[Edge], stages: Sequence[Edge]) -> list[Edge]:
    """Put the other calls of the functions on a chain before or after its steps, by their lines."""
    by_line, callers = sorted(stages, key=lambda edge: edge.line), _callers(chain)
    ordered = [edge for edge in by_line if edge.source == callers[-1]]
    for caller, step in reversed(list(zip(callers, chain, strict=False))):
        beside = [edge for edge in by_line if edge.source == caller]
        before = [edge for edge in beside if edge.line <= step.line]
        ordered = [*before, step, *ordered, *beside[len(before) :]]
    return ordered


def _sequence(title: str, edges: Sequence[Edge], context: PageContext) -> CallSequence:
    graph, wording = context.graph, context.wording
    boxes = [
        Box(
            lane.id,
            lane.name,
            cite_symbol(lane),
            home.title if (home := context.homes.by_file.get(lane.path)) and home.title != lane.name else "",
        )
        for lane in _lanes(graph, edges)
    ]
    arrows = []
    for edge in edges:
        called = graph.symbols[destination(edge)]
        label = (
            wording.text("flow.diagram.creates", name=called.name) if called.kind in CLASSES else called.name
        )
        label = (
            wording.text("flow.diagram.refers_to", name=label) if edge.relation is Relation.USES else label
        )
        stroke = Stroke.DISPATCHES if edge.relation is Relation.OVERRIDES else Stroke.CALLS
        arrows.append(
            Arrow(
                _lane(graph, origin(edge)).id,
                _lane(graph, called.id).id,
                label,
                cite_edge(graph, edge),
                stroke,
            )
        )
    return CallSequence(title, tuple(boxes), tuple(arrows), wording.text("flow.diagram.omitted"))


def _steps(story: Sequence[Edge], chain: Sequence[Edge], context: PageContext) -> Bullets:
    graph, wording = context.graph, context.wording
    reached = dict(zip(chain, _callers(chain), strict=False))
    namesakes = Counter(graph.symbols[id].name for id in set(map(origin, story)))
    items: list[Line] = []
    for edge in story:
        caller, called = graph.symbols[origin(edge)], graph.symbols[destination(edge)]
        name = Code(short_name(graph, caller) if namesakes[caller.name] > 1 else caller.name)
        cited = cite_edge(graph, edge, short_name(graph, called))
        if edge.relation is Relation.OVERRIDES:
            line = wording.line("flow.steps.override", callee=cited)
        elif (last := reached.get(edge, caller.id)) != caller.id:
            runner = Code(graph.symbols[last].name)
            line = wording.line("flow.steps.stores", caller=name, callee=cited, runner=runner)
        else:
            subject: Line = (name,)
            if inner := _inner_function(graph, caller, edge.line):
                subject = wording.line("flow.steps.inner_caller", inner=Code(inner.name), outer=name)
            if called.kind in CLASSES:
                verb = "creates"
            else:
                verb = "refers_to" if edge.relation is Relation.USES else "calls"
            line = wording.line(f"flow.steps.{verb}", caller=subject, callee=cited)
        home = context.homes.of_symbol(called.id)
        if home and home != context.homes.of_symbol(caller.id):
            line += (" (", PageLink(home.slug, home.title), ")")
        items.append((*line, ". ", *summarise(called, context)))
    return Bullets(tuple(items), numbered=True)


def _inner_function(graph: Graph, caller: Symbol, line: int) -> Symbol | None:
    """Return the function within a caller that holds a line. It may run long after the caller."""
    inner = graph.members(caller.id) if caller.kind in CALLABLES else ()
    return next((each for each in inner if each.kind in CALLABLES and each.start <= line <= each.end), None)
