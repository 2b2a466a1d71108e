"""What each kind of change affects at first hand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Level
from mkdocs_repoplan.graph.edge_path import NO_EDGES, EdgePath
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import (
    Reached,
    ancestors,
    classes_built_by,
    constructors,
    descendants,
    is_constructor,
    unvisited_bases,
    virtual_calls,
    with_members,
)
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

DEPENDENCE = (Relation.CALLS, Relation.USES, Relation.INHERITS, Relation.IMPORTS)
_OPERATOR = re.compile(r"__\w+__$|operator\b|\W+$")


class Dependent(NamedTuple):
    """A way from a symbol to one that depends on it."""

    id: str
    edges: EdgePath
    level: Level


def affected(change: Change, symbol: Symbol, graph: Graph) -> Iterator[Dependent]:
    """Yield what a change affects, in the graph that holds its `symbol`."""
    kind, id = change.kind, symbol.id
    if kind is ChangeKind.UNPARSED or (symbol.kind is Kind.FILE and kind is ChangeKind.BODY):
        yield from users(graph, id, Level.POTENTIAL)
    elif kind is ChangeKind.BODY:
        yield from users(graph, id, Level.INDIRECT)
    elif kind is ChangeKind.ADDED:
        yield from _addition(graph, symbol)
    elif kind is not ChangeKind.IMPORT:
        yield from users(graph, id, Level.DIRECT)
        yield from _relatives(graph, symbol, ChangeKind.DELETED is kind)
        is_file = symbol.kind is Kind.FILE
        if kind in (ChangeKind.DELETED, ChangeKind.ASSUMED) or is_file:
            level = Level.DIRECT if is_file or kind is ChangeKind.DELETED else Level.INDIRECT
            inside = dict.fromkeys(with_members(graph, id))
            visited_bases: set[str] = set()
            for member in list(inside)[1:]:
                links = users(graph, member, level, _held(graph, member, id), visited_bases)
                yield from (link for link in links if link.id not in inside)


def users(
    graph: Graph, id: str, level: Level, start: EdgePath = NO_EDGES, visited_bases: set[str] | None = None
) -> Iterator[Dependent]:
    """Yield what calls, uses, extends or imports a symbol, also by way of a base method or its class.

    The edges of each link continue `start`. The users of the methods in `visited_bases` are left out, as an
    earlier call with that set has yielded them.
    """
    symbol = graph.symbols[id]
    for edge in graph.incoming(id, *DEPENDENCE):
        yield Dependent(edge.source, start.then(edge), level)
    for edge in graph.guessed(id):
        yield Dependent(edge.source, start.then(edge), Level.POTENTIAL)
    if symbol.kind not in CALLABLES or not symbol.parent:
        return
    if is_constructor(graph, symbol):
        for cls in classes_built_by(graph, symbol, _held(graph, id, symbol.parent, start)):
            yield from _links(cls.edges, graph.incoming(cls.id, Relation.CALLS), level)
        return
    bases = unvisited_bases(graph, id, set() if visited_bases is None else visited_bases, start)
    for base in bases:
        # Properties and special methods are run without a call.
        yield from _links(base.edges, graph.incoming(base.id, Relation.USES), level)
    for base in bases:
        yield from _links(base.edges, virtual_calls(graph, base.id), level)


def _relatives(graph: Graph, symbol: Symbol, is_deleted: bool) -> Iterator[Dependent]:
    """Yield what must agree with a declaration without using it."""
    parent = graph.symbols[symbol.parent or symbol.id]
    if not is_constructor(graph, symbol):
        yield from (Dependent(route.id, route.edges, Level.DIRECT) for route in descendants(graph, symbol.id))
        level = Level.POTENTIAL if is_deleted or symbol.kind in CLASSES else Level.DIRECT
        yield from (Dependent(route.id, route.edges, level) for route in ancestors(graph, symbol.id))
    if parent.kind not in CLASSES:
        return
    if symbol.kind is Kind.FIELD:
        yield from _builders(graph, symbol, parent)
    if symbol.kind is Kind.FIELD or is_constructor(graph, symbol):
        yield from _family(graph, symbol, parent, Level.POTENTIAL)
    elif _OPERATOR.match(symbol.name):
        # Syntax and built-in functions can call these wherever an instance goes.
        for cls in _classes(graph, symbol):
            yield from users(graph, cls.id, Level.POTENTIAL, cls.edges)


def _addition(graph: Graph, symbol: Symbol) -> Iterator[Dependent]:
    parent = graph.symbols[symbol.parent or symbol.id]
    if symbol.kind is not Kind.FILE:
        yield from users(graph, symbol.id, Level.DIRECT if is_constructor(graph, symbol) else Level.INDIRECT)
    if parent.kind in CLASSES:
        is_demand = parent.kind is Kind.INTERFACE or any(
            "abstract" in words for words in (*symbol.decorators, symbol.signature.partition(symbol.name)[0])
        )
        yield from _family(graph, symbol, parent, Level.DIRECT if is_demand else Level.POTENTIAL)
        if symbol.kind is Kind.FIELD:
            yield from _builders(graph, symbol, parent)
        if symbol.kind is Kind.FIELD and parent.kind is Kind.ENUM:
            # A match over the other variants may have to cover it.
            yield from users(graph, parent.id, Level.POTENTIAL, _held(graph, symbol.id, parent.id))


def _family(graph: Graph, member: Symbol, cls: Symbol, successors: Level) -> Iterator[Dependent]:
    """Yield the sub- and superclasses of a member's class. For a field, one of its name stands in."""
    held = _held(graph, member.id, cls.id)
    subclasses, bases = descendants(graph, cls.id, held), ancestors(graph, cls.id, held)
    for routes, level in ((subclasses, successors), (bases, Level.POTENTIAL)):
        for route in routes:
            twin = graph.symbols.get(f"{route.id}.{member.name}")
            if twin and member.kind is Kind.FIELD:
                yield Dependent(twin.id, _held(graph, twin.id, route.id, route.edges), Level.INDIRECT)
            elif not twin:
                yield Dependent(route.id, route.edges, level)


def _builders(graph: Graph, field: Symbol, cls: Symbol) -> Iterator[Dependent]:
    """Yield what fills a field: the constructors or, in a record that has none, whoever makes one."""
    held = _held(graph, field.id, cls.id)
    own = [each for each in constructors(graph, cls.id) if each.name != "__post_init__"]
    for each in own:
        if each.parent == cls.id and not each.start <= field.start <= each.end:
            yield Dependent(each.id, _held(graph, each.id, cls.id, held), Level.INDIRECT)
    for record in () if own else _classes(graph, field):
        yield from _links(record.edges, graph.incoming(record.id, Relation.CALLS), Level.DIRECT)
    if cls.path.endswith(".go"):  # The graph does not tell `T{1, 2}` from other uses of `T`.
        yield from _links(held, graph.incoming(cls.id, Relation.USES), Level.POTENTIAL)


def _classes(graph: Graph, member: Symbol) -> list[Reached]:
    """Return the way from a member to its class, and to each subclass."""
    cls = member.parent or member.id
    held = _held(graph, member.id, cls)
    return [Reached(cls, held), *descendants(graph, cls, held)]


def _held(graph: Graph, member: str, parent: str, start: EdgePath = NO_EDGES) -> EdgePath:
    """Continue a chain with the step between a member and what holds it."""
    return start.then(Edge(parent, member, Relation.CONTAINS, graph.symbols[member].start))


def _links(start: EdgePath, edges: list[Edge], level: Level) -> Iterator[Dependent]:
    """Yield a link to the source of each edge. `start` leads to their target."""
    return (Dependent(edge.source, start.then(edge), level) for edge in edges)
