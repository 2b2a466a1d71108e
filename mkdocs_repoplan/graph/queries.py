"""Questions that follow certain edges: who calls, what inherits, which tests reach, how a call gets there."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from mkdocs_repoplan.graph.edge_path import NO_EDGES, EdgePath
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Inventory, Role

MAX_LEVELS = 32
"""How far the wiki follows a hierarchy from each class. Following all would take the square of its depth."""
_CONSTRUCTORS = frozenset(
    {"__init__", "__new__", "__post_init__", "__construct", "constructor", "initialize"}
)
_TEST_NAME = re.compile(r"test|(Test|Benchmark|Example|Fuzz)(?![a-z])")
_TEST_MARK = re.compile(r"\W*([\w.:]+[.:])?(\w*Test|(rs)?test|test_case|TestCase|TestMethod|Fact|Theory)\b")
_FIXTURE_MARK = re.compile(r"@(\w+\.)*fixture\b")
_ANONYMOUS_TESTS = re.compile(r"\.[cm]?[jt]sx?$")
"""JavaScript's tests are callbacks without a name, so a function that has one is a helper."""
_WITH_ATTRIBUTES = (".rs", ".php", ".phtml")
"""The languages that write `#[...]`."""
_TEST_BUILD = re.compile(r"\bcfg\((all\()?test\b")


@dataclass(frozen=True, slots=True)
class Reached:
    """A symbol that a search found, and a shortest path to it.

    An edge keeps its own direction, whichever way it was followed.
    """

    id: str
    edges: EdgePath = NO_EDGES


def callers(graph: Graph, id: str, visited_bases: set[str] | None = None) -> list[Edge]:
    """Return the calls that can run a symbol: of itself, of what it overrides, of the class it constructs.

    See `unvisited_bases` for `visited_bases`.
    """
    symbol = graph.symbols[id]
    found = graph.incoming(id, Relation.CALLS)
    if symbol.parent and is_constructor(graph, symbol):
        for cls in classes_built_by(graph, symbol):
            found += graph.incoming(cls.id, Relation.CALLS)
    elif symbol.kind in CALLABLES:
        for base in unvisited_bases(graph, id, set() if visited_bases is None else visited_bases):
            found += virtual_calls(graph, base.id)
    return found


def virtual_calls(graph: Graph, method: str) -> list[Edge]:
    """Return the calls of a method that may run an override instead: all but those through `super`."""
    return [edge for edge in graph.incoming(method, Relation.CALLS) if not _is_super_call(graph, edge)]


def unvisited_bases(
    graph: Graph, method: str, visited: set[str], start: EdgePath = NO_EDGES
) -> list[Reached]:
    """Return the methods that a method overrides and that are not in `visited`, and add them to that.

    A search that reaches many overrides of one method passes the same set for each. It then looks at the
    callers of that method once, not once for each override.
    """
    if not graph.outgoing(method, Relation.OVERRIDES, Relation.INHERITS):
        return []  # As for most functions, which are spared the setting up of a search.

    def steps(reached: Reached) -> Iterator[tuple[str, Edge]]:
        return ((base, edge) for base, edge in _steps_up(graph, reached) if base not in visited)

    bases = list(_breadth_first([method], steps, start))[1:]
    visited.update(base.id for base in bases)
    return bases


def classes_built_by(graph: Graph, constructor: Symbol, start: EdgePath = NO_EDGES) -> list[Reached]:
    """Return a constructor's class and the subclasses that inherit it. `start` leads to that class."""

    def steps(reached: Reached) -> Iterator[tuple[str, Edge]]:
        return ((cls, edge) for cls, edge in _steps_down(graph, reached) if not _own_constructors(graph, cls))

    own_class, *subclasses = _breadth_first([constructor.parent or constructor.id], steps, start)
    built = {own_class.id: own_class}
    for reached in subclasses:
        bases = graph.outgoing(reached.id, Relation.INHERITS)
        if len(bases) == 1:
            inherits_it = bases[0].target in built
        else:
            inherits_it = constructor in constructors(graph, reached.id)
        if inherits_it:
            built[reached.id] = reached
    return list(built.values())


def callees(graph: Graph, id: str) -> list[Edge]:
    """Return the calls in a symbol's lines and in its members, by file and line."""
    calls = [edge for inner in with_members(graph, id) for edge in graph.outgoing(inner, Relation.CALLS)]
    return sorted(calls, key=lambda edge: (graph.symbols[edge.source].path, edge.line))


def ancestors(graph: Graph, id: str, start: EdgePath = NO_EDGES) -> list[Reached]:
    """Return a class's bases, or the methods that a method overrides, nearest first.

    The edges of each result continue `start`.
    """
    return list(_with_ancestors(graph, id, start))[1:]


def near_ancestors(graph: Graph, id: str) -> list[str]:
    """Return the ids of a class's bases within `MAX_LEVELS`, nearest first."""
    near = takewhile(lambda reached: len(reached.edges) <= MAX_LEVELS, _with_ancestors(graph, id))
    return [reached.id for reached in near][1:]


def near_descendants(
    graph: Graph, id: str, relation: Relation, is_followed: Callable[[str], bool]
) -> Iterator[str]:
    """Yield the ids of the subclasses or overrides within `MAX_LEVELS`, nearest first."""
    found, level = {id}, [id]
    for _ in range(MAX_LEVELS):
        below = dict.fromkeys(edge.source for each in level for edge in graph.incoming(each, relation))
        level = [each for each in below if each not in found and is_followed(each)]
        if not level:
            break
        found.update(level)
        yield from level


def descendants(graph: Graph, id: str, start: EdgePath = NO_EDGES) -> list[Reached]:
    """Return a class's subclasses and implementations, or a method's overrides, nearest first.

    The edges of each result continue `start`.
    """
    return list(_breadth_first([id], partial(_steps_down, graph), start))[1:]


def _with_ancestors(graph: Graph, id: str, start: EdgePath = NO_EDGES) -> Iterator[Reached]:
    return _breadth_first([id], partial(_steps_up, graph), start)


def _steps_up(graph: Graph, reached: Reached) -> Iterator[tuple[str, Edge]]:
    """Yield the direct bases of a class, or what a method directly overrides, with the edge to each."""
    return ((edge.target, edge) for edge in graph.outgoing(reached.id, Relation.INHERITS, Relation.OVERRIDES))


def _steps_down(graph: Graph, reached: Reached) -> Iterator[tuple[str, Edge]]:
    """Yield the direct subclasses of a class, or overrides of a method, with the edge from each."""
    return ((edge.source, edge) for edge in graph.incoming(reached.id, Relation.INHERITS, Relation.OVERRIDES))


def reachable_from(graph: Graph, *entries: str) -> Iterator[Reached]:
    """Yield the entry points and all that they can run, nearest first.

    Besides calls, the search goes from a method to its overrides (an `overrides` edge), and from a class
    to its constructor or a function to those inside it (a `contains` edge).
    """

    def steps(reached: Reached) -> Iterator[tuple[str, Edge]]:
        symbol = graph.symbols[reached.id]
        yield from ((edge.target, edge) for edge in graph.outgoing(reached.id, Relation.CALLS))
        is_super_call = reached.edges and _is_super_call(graph, reached.edges.last)
        if not is_super_call and not is_constructor(graph, symbol):
            yield from ((edge.source, edge) for edge in graph.incoming(reached.id, Relation.OVERRIDES))
        if symbol.kind is not Kind.FILE:
            run = constructors(graph, reached.id) if symbol.kind in CLASSES else graph.members(reached.id)
            yield from ((s.id, edge) for s in run for edge in graph.incoming(s.id, Relation.CONTAINS))

    return _breadth_first(entries, steps)


def tests_reaching(
    graph: Graph, inventory: Inventory, *ids: str, max_steps: int | None = None
) -> Iterator[Reached]:
    """Yield the tests that can run or use these symbols or their members, nearest first.

    A class stands for its set-up methods, and a file for tests that have no name, as in JavaScript.
    """

    visited_bases: set[str] = set()

    def steps(reached: Reached) -> Iterator[tuple[str, Edge]]:
        if len(reached.edges) == max_steps:
            return iter(())
        symbol = graph.symbols[reached.id]
        edges = callers(graph, reached.id, visited_bases)
        edges += graph.incoming(reached.id, Relation.USES, Relation.INHERITS)
        edges = [edge for edge in edges if not marks_member(graph, edge)]
        # An inner function runs with the one around it, and a set-up method with the tests of its class.
        holder = graph.symbols.get(symbol.parent or "")
        if holder and (holder.kind in CALLABLES or (not edges and is_set_up(symbol, holder))):
            edges += graph.incoming(reached.id, Relation.CONTAINS)
        return ((edge.source, edge) for edge in edges)

    def is_set_up(symbol: Symbol, holder: Symbol) -> bool:
        """Say whether a symbol is a member of a test class that is no test, and that nothing calls."""
        is_helper = holder.kind in CLASSES and not is_test(symbol) and is_test(holder)
        return is_helper and not callers(graph, symbol.id)

    def is_test(symbol: Symbol) -> bool:
        if not is_test_code(graph, inventory, symbol):
            return False
        if symbol.kind is Kind.FILE:
            defined = graph.defined_in(symbol.path)
            return not symbol.name.startswith(("conftest.", "__init__.")) and not any(
                map(is_test_case, defined)
            )
        if symbol.kind in CLASSES:
            return any(map(is_test_case, graph.members(symbol.id)))
        return is_test_case(symbol)

    starts = [inner for id in ids for inner in with_members(graph, id)]
    return (reached for reached in _breadth_first(starts, steps) if is_test(graph.symbols[reached.id]))


def marks_member(graph: Graph, edge: Edge) -> bool:
    """Say whether a class's body only names a method of its own, as in `save.alters_data = True`."""
    target = graph.symbols.get(edge.target) if edge.relation is Relation.USES else None
    return target is not None and target.kind is Kind.METHOD and target.parent == edge.source


def is_test_code(graph: Graph, inventory: Inventory, symbol: Symbol) -> bool:
    """Say whether a symbol is in a test file, or in a part of a source file that is built only for tests."""
    if inventory.files[symbol.path].role is Role.TEST:
        return True
    return symbol.path.endswith(_WITH_ATTRIBUTES) and _is_inline_test(graph, symbol)


def without_tests(graph: Graph, path: str) -> list[Symbol]:
    """Return a file's definitions, except those that are built only for tests."""
    symbols = graph.defined_in(path)
    if not path.endswith(_WITH_ATTRIBUTES):
        return list(symbols)
    return [symbol for symbol in symbols if not _is_inline_test(graph, symbol)]


def _is_inline_test(graph: Graph, symbol: Symbol) -> bool:
    """Say whether a symbol, or one around it, has a Rust attribute such as `#[cfg(test)]` or `#[test]`."""
    for mark in symbol.decorators:
        if mark.startswith("#") and (_TEST_BUILD.search(mark) or _TEST_MARK.match(mark)):
            return True
    if symbol.parent is None or symbol.parent == symbol.path:
        return False
    return _is_inline_test(graph, graph.symbols[symbol.parent])


def is_test_case(symbol: Symbol) -> bool:
    """Say whether a test runner would run a function, by its name or its decorators."""
    if symbol.kind not in CALLABLES or _ANONYMOUS_TESTS.search(symbol.path):
        return False
    if any(map(_FIXTURE_MARK.match, symbol.decorators)):
        return False
    if symbol.path.endswith(".go") and symbol.name.startswith("test"):
        return False  # Go runs only names that are exported.
    return bool(_TEST_NAME.match(symbol.name) or any(map(_TEST_MARK.match, symbol.decorators)))


def is_constructor(graph: Graph, symbol: Symbol) -> bool:
    """Say whether a symbol runs when its class is called."""
    holder = graph.symbols[symbol.parent or symbol.id]
    return holder.kind in CLASSES and (symbol.name in _CONSTRUCTORS or symbol.name == holder.name)


def constructors(graph: Graph, cls: str) -> list[Symbol]:
    """Return a class's own constructors, or else those of the nearest base that has any."""
    for reached in _with_ancestors(graph, cls):
        if found := _own_constructors(graph, reached.id):
            return found
    return []


def _own_constructors(graph: Graph, cls: str) -> list[Symbol]:
    return [member for member in graph.members(cls) if is_constructor(graph, member)]


def _is_super_call(graph: Graph, edge: Edge) -> bool:
    """Say whether a method calls one that it overrides. That runs the very one, and no other override."""
    return (
        edge.relation is Relation.CALLS
        and graph.symbols[edge.source].name == graph.symbols[edge.target].name
        and edge.source != edge.target
        and any(base.id == edge.target for base in _with_ancestors(graph, edge.source))
    )


def with_members(graph: Graph, id: str) -> Iterator[str]:
    """Yield an id and those of all that it holds, at every depth."""
    yield id
    for member in graph.members(id):
        yield from with_members(graph, member.id)


def _breadth_first(
    starts: Iterable[str], steps: Callable[[Reached], Iterable[tuple[str, Edge]]], before: EdgePath = NO_EDGES
) -> Iterator[Reached]:
    """Yield the starts and all that `steps` leads to, nearest first, and only as far as the caller reads.

    `steps` gives the neighbours of a symbol, each with its edge. Every path begins with `before`.
    """
    queue = deque(Reached(id, before) for id in dict.fromkeys(starts))
    seen = {reached.id for reached in queue}
    while queue:
        reached = queue.popleft()
        yield reached
        for id, edge in steps(reached):
            if id not in seen:
                seen.add(id)
                queue.append(Reached(id, reached.edges.then(edge)))
