"""Chooses the tests to run after a change."""

from collections.abc import Mapping, Sequence

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, ReachedTest
from mkdocs_repoplan.changes.impact.propagation import impacted_by
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import descendants, marks_member, tests_reaching
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES


def tests_for(
    changes: Sequence[Change],
    before: Version,
    after: Version,
    impacted: Sequence[Impacted] | None = None,
    requests: Mapping[str, Sequence[str]] | None = None,
) -> list[ReachedTest]:
    """Return the tests that are changed or can run changed code, nearest first.

    Pass `impacted` if `impacted_by` has already been called for these changes. `requests` has the test code
    that requests a route which runs the changed code: the labels of those routes, by its id.
    """
    graph = after.graph
    if impacted is None:
        impacted = impacted_by(changes, before, after, depth=1)
    changed = [c.id for c in changes if c.id in graph.symbols and c.kind is not ChangeKind.IMPORT]
    affected = [block.id for block in impacted if block.via is None and _can_fail(block, graph)]
    requests = requests or {}
    tests = []
    for reached in tests_reaching(graph, after.inventory, *changed, *requests, *affected):
        test = graph.symbols[reached.id]
        # Neither a function inside a test nor a Python module without tests can be run.
        if graph.symbols[test.parent or test.id].kind not in CALLABLES and not test.id.endswith(".py"):
            routes = requests.get(next((edge.target for edge in reached.edges), test.id), ())
            tests.append(ReachedTest(test.id, test.path, test.start, _pytest_id(test, graph), tuple(routes)))
    return tests


def _can_fail(block: Impacted, graph: Graph) -> bool:
    """True if an affected block runs the changed code, so that its tests may notice the change.

    That leaves out a class that is only related to it, and a file that only imports a symbol that may change.
    """
    last = block.chain.last
    if block.id == block.path and block.change.kind is ChangeKind.ASSUMED and graph.members(block.id):
        return False
    if block.level is Level.POTENTIAL:
        return not last.certain or last.relation is Relation.IMPORTS
    return not marks_member(graph, last)


def _pytest_id(test: Symbol, graph: Graph) -> str | None:
    """Return the argument with which pytest runs a test, or None if pytest would not collect it."""
    if not test.path.endswith(".py"):
        return None
    cls = test if test.kind in CLASSES else graph.symbols[test.parent or test.id]
    if cls.kind in CLASSES and not _is_collected(cls):
        # A mixin's tests run under the name of a class that inherits them.
        subclasses = (graph.symbols[route.id] for route in descendants(graph, cls.id))
        subclass = next(filter(_is_collected, subclasses), None)
        return _pytest_node_id(subclass, test.id.removeprefix(cls.id)) if subclass else None
    return _pytest_node_id(test)


def _is_collected(cls: Symbol) -> bool:
    """True for a class that pytest collects: one named `Test...`, or one with a base such as `TestCase`."""
    return cls.name.startswith("Test") or "Test" in cls.signature.partition("(")[2]


def _pytest_node_id(symbol: Symbol, member: str = "") -> str:
    return f"{symbol.path}::{(symbol.qualname + member).replace('.', '::')}"
