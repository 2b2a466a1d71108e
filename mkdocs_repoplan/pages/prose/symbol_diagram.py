"""Draws the symbols that a model has named. It chooses the boxes, and every arrow is an edge of the graph."""

from collections.abc import Sequence

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import callers, with_members
from mkdocs_repoplan.pages.citations import cite_edge, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, Stroke

MAX_BOXES = 12
_MIN_BOXES = 3
_MAX_LABEL = 24


def symbol_diagram(title: str, symbols: Sequence[Symbol], context: PageContext) -> Diagram | None:
    """Return a diagram of those symbols that are linked to another of them, unless they are too few."""
    graph = context.graph
    # A method that has a box of its own is no longer a part of its class's.
    box_of = {}
    for symbol in sorted(symbols, key=lambda symbol: len(symbol.id)):
        box_of.update(dict.fromkeys(with_members(graph, symbol.id), symbol.id))
    arrows: dict[tuple[str, str], Arrow] = {}
    for stroke, target, edge in _edges_by_strength(box_of, graph):
        pair = box_of.get(edge.source, ""), box_of[target]
        if pair[0] and pair[0] != pair[1] and pair not in arrows:
            arrows[pair] = Arrow(
                *pair, _label(stroke, pair[1], target, context), cite_edge(graph, edge), stroke
            )
    linked = {key for pair in arrows for key in pair}
    boxes = [_box(symbol, symbols, graph) for symbol in symbols if symbol.id in linked]
    return Diagram(title, tuple(boxes), tuple(arrows.values())) if len(boxes) >= _MIN_BOXES else None


def _box(symbol: Symbol, symbols: Sequence[Symbol], graph: Graph) -> Box:
    """Return a box with a symbol's full name. If that is long and its end will do, the rest goes below."""
    has_namesake = sum(other.name == symbol.name for other in symbols) > 1
    if has_namesake or len(symbol.qualname) <= _MAX_LABEL:
        return Box(symbol.id, symbol.qualname, cite_symbol(symbol), graph.symbols[symbol.path].name)
    return Box(symbol.id, symbol.name, cite_symbol(symbol), graph.symbols[symbol.parent or symbol.path].name)


def _edges_by_strength(ids: dict[str, str], graph: Graph) -> list[tuple[Stroke, str, Edge]]:
    """Return the edges that reach these symbols, each with the symbol: inheritance, calls, and mere uses."""
    found = []
    for id in ids:
        found += [(Stroke.INHERITS, id, edge) for edge in graph.incoming(id, Relation.INHERITS)]
        for edge in callers(graph, id):
            is_virtual = edge.target != id and graph.symbols[edge.target].name == graph.symbols[id].name
            found.append((Stroke.DISPATCHES if is_virtual else Stroke.CALLS, id, edge))
        found += [(Stroke.DEPENDS, id, edge) for edge in graph.incoming(id, Relation.USES)]
    order = [Stroke.INHERITS, Stroke.CALLS, Stroke.DISPATCHES, Stroke.DEPENDS]
    return sorted(found, key=lambda each: (order.index(each[0]), each[2].line))


def _label(stroke: Stroke, box: str, target: str, context: PageContext) -> str:
    if stroke is Stroke.CALLS and target != box:
        return context.wording.text("prose.arrows.calls_member", name=context.graph.symbols[target].name)
    names = {
        Stroke.INHERITS: "prose.arrows.inherits",
        Stroke.CALLS: "prose.arrows.calls",
        Stroke.DISPATCHES: "prose.arrows.dispatches",
        Stroke.DEPENDS: "prose.arrows.uses",
    }
    return context.wording.text(names[stroke])
