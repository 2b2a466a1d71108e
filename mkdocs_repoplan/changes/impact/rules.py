"""The first step of impact: which symbols each kind of change affects, and how surely.

| Change                         | Affects                                                                |
|--------------------------------|------------------------------------------------------------------------|
| Body                           | Its users, INDIRECT                                                    |
| Signature, field, declaration, | Its users, DIRECT. Overrides, subclasses and bases that must agree     |
| rename                         | with it. For a field, the code that constructs its class               |
| Deletion, assumed change       | The same, and the users of its members                                 |
| Addition                       | Whatever resolves to it, and related classes, which may have to add it |
| Unparsed file, top-level code  | The file's importers, POTENTIAL                                        |

A "user" calls, uses, extends or imports a symbol. Changed imports need the file's text, and are handled in
`propagation`.
"""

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
_HAS_BASE = re.compile(r"^class \w+\((?!\)|object\b|ABC\b|Protocol\b|Generic\b)| (extends|implements|<|:) ")


class Dependent(NamedTuple):
    """A symbol that depends on another, with the edges that show it."""

    id: str
    edges: EdgePath
    level: Level


def affected(change: Change, symbol: Symbol, graph: Graph) -> Iterator[Dependent]:
    """Yield what a change affects in one step. `graph` is the version that has the changed `symbol`."""
    kind = change.kind
    is_file = symbol.kind is Kind.FILE
    if kind is ChangeKind.UNPARSED or (is_file and kind is ChangeKind.BODY):
        yield from users(graph, symbol.id, Level.POTENTIAL)
    elif kind is ChangeKind.BODY:
        yield from users(graph, symbol.id, Level.INDIRECT)
    elif kind is ChangeKind.ADDED:
        yield from _affected_by_addition(graph, symbol)
    elif kind is not ChangeKind.IMPORT:
        yield from users(graph, symbol.id, Level.DIRECT)
        yield from _related_declarations(graph, symbol, is_deleted=kind is ChangeKind.DELETED)
        if is_file or kind is ChangeKind.DELETED:
            yield from _users_of_members(graph, symbol.id, Level.DIRECT)
        elif kind is ChangeKind.ASSUMED:
            yield from _users_of_members(graph, symbol.id, Level.INDIRECT)


def _users_of_members(graph: Graph, id: str, level: Level) -> Iterator[Dependent]:
    """Yield the code outside a class or file that uses something inside it."""
    inside = dict.fromkeys(with_members(graph, id))
    visited_bases: set[str] = set()
    for member in list(inside)[1:]:
        for user in users(graph, member, level, _containment(graph, member, id), visited_bases):
            if user.id not in inside:
                yield user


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
        for cls in classes_built_by(graph, symbol, _containment(graph, id, symbol.parent, start)):
            yield from _sources_of(cls.edges, graph.incoming(cls.id, Relation.CALLS), level)
        return
    bases = unvisited_bases(graph, id, set() if visited_bases is None else visited_bases, start)
    for base in bases:
        # Properties and special methods are run without a call.
        yield from _sources_of(base.edges, graph.incoming(base.id, Relation.USES), level)
    for base in bases:
        yield from _sources_of(base.edges, virtual_calls(graph, base.id), level)


def has_outside_base(graph: Graph, cls: Symbol) -> bool:
    """True if a class, or one of its bases, names a base that the repository does not define."""
    for id in (cls.id, *(each.id for each in ancestors(graph, cls.id))):
        if _HAS_BASE.search(graph.symbols[id].signature) and not graph.outgoing(id, Relation.INHERITS):
            return True
    return False


def _related_declarations(graph: Graph, symbol: Symbol, is_deleted: bool) -> Iterator[Dependent]:
    """Yield what must agree with a declaration without using it."""
    parent = graph.symbols[symbol.parent or symbol.id]
    if not is_constructor(graph, symbol):
        yield from (Dependent(route.id, route.edges, Level.DIRECT) for route in descendants(graph, symbol.id))
        level = Level.POTENTIAL if is_deleted or symbol.kind in CLASSES else Level.DIRECT
        yield from (Dependent(route.id, route.edges, level) for route in ancestors(graph, symbol.id))
    if parent.kind not in CLASSES:
        return
    if symbol.kind is Kind.FIELD:
        yield from _initializers(graph, symbol, parent)
    if symbol.kind is Kind.FIELD or is_constructor(graph, symbol):
        yield from _related_classes(graph, symbol, parent, Level.POTENTIAL)
    elif _OPERATOR.match(symbol.name):
        # Syntax and built-in functions can call these wherever an instance goes.
        for cls in _class_and_subclasses(graph, symbol):
            yield from users(graph, cls.id, Level.POTENTIAL, cls.edges)


def _affected_by_addition(graph: Graph, symbol: Symbol) -> Iterator[Dependent]:
    """Yield what already resolves to a new symbol, and the classes that may have to add or fill it."""
    parent = graph.symbols[symbol.parent or symbol.id]
    if symbol.kind is not Kind.FILE:
        yield from users(graph, symbol.id, Level.DIRECT if is_constructor(graph, symbol) else Level.INDIRECT)
    if parent.kind in CLASSES:
        is_abstract = parent.kind is Kind.INTERFACE or any(
            "abstract" in words for words in (*symbol.decorators, symbol.signature.partition(symbol.name)[0])
        )
        yield from _related_classes(graph, symbol, parent, Level.DIRECT if is_abstract else Level.POTENTIAL)
        if symbol.kind is Kind.FIELD:
            yield from _initializers(graph, symbol, parent)
        if symbol.kind is Kind.FIELD and parent.kind is Kind.ENUM:
            # A match over the other variants may have to cover it.
            yield from users(graph, parent.id, Level.POTENTIAL, _containment(graph, symbol.id, parent.id))


def _related_classes(graph: Graph, member: Symbol, cls: Symbol, subclass_level: Level) -> Iterator[Dependent]:
    """Yield the subclasses and bases of a member's class that lack a member of that name.

    Where one has a field of that name, the field is yielded instead.
    """
    to_class = _containment(graph, member.id, cls.id)
    subclasses, bases = descendants(graph, cls.id, to_class), ancestors(graph, cls.id, to_class)
    for routes, level in ((subclasses, subclass_level), (bases, Level.POTENTIAL)):
        for route in routes:
            namesake = graph.symbols.get(f"{route.id}.{member.name}")
            if namesake and member.kind is Kind.FIELD:
                yield Dependent(
                    namesake.id, _containment(graph, namesake.id, route.id, route.edges), Level.INDIRECT
                )
            elif not namesake:
                yield Dependent(route.id, route.edges, level)


def _initializers(graph: Graph, field: Symbol, cls: Symbol) -> Iterator[Dependent]:
    """Yield what sets a field: its class's constructors or, if there is none, whoever calls the class."""
    to_class = _containment(graph, field.id, cls.id)
    own = [each for each in constructors(graph, cls.id) if each.name != "__post_init__"]
    for each in own:
        if each.parent == cls.id and not each.start <= field.start <= each.end:
            yield Dependent(each.id, _containment(graph, each.id, cls.id, to_class), Level.INDIRECT)
    for built in () if own else _class_and_subclasses(graph, field):
        yield from _sources_of(built.edges, graph.incoming(built.id, Relation.CALLS), Level.DIRECT)
    if cls.path.endswith(".go"):  # The graph does not tell `T{1, 2}` from other uses of `T`.
        yield from _sources_of(to_class, graph.incoming(cls.id, Relation.USES), Level.POTENTIAL)


def _class_and_subclasses(graph: Graph, member: Symbol) -> list[Reached]:
    """Return the way from a member to its class, and to each subclass."""
    cls = member.parent or member.id
    to_class = _containment(graph, member.id, cls)
    return [Reached(cls, to_class), *descendants(graph, cls, to_class)]


def _containment(graph: Graph, member: str, parent: str, start: EdgePath = NO_EDGES) -> EdgePath:
    """Continue a chain with the edge between a member and its parent."""
    return start.then(Edge(parent, member, Relation.CONTAINS, graph.symbols[member].start))


def _sources_of(start: EdgePath, edges: list[Edge], level: Level) -> Iterator[Dependent]:
    """Yield the source of each edge as a dependent. `start` is the chain that leads to their target."""
    return (Dependent(edge.source, start.then(edge), level) for edge in edges)
