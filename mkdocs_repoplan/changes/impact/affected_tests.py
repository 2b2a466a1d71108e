"""Chooses the tests to run after a change."""

from collections.abc import Sequence

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, ReachedTest
from mkdocs_repoplan.changes.impact.propagation import impacted_by
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import descendants, marks_member, tests_reaching
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES


def tests_for(
    changes: Sequence[Change], before: Version, after: Version, impacted: Sequence[Impacted] | None = None
) -> list[ReachedTest]:
    """Return the tests that are changed or can run what is, nearest first. `impacted` saves work."""
    graph = after.graph
    if impacted is None:
        impacted = impacted_by(changes, before, after, depth=1)
    changed = [c.id for c in changes if c.id in graph.symbols and c.kind is not ChangeKind.IMPORT]
    affected = [each.id for each in impacted if each.via is None and _can_fail(each, graph)]
    tests = (graph.symbols[route.id] for route in tests_reaching(graph, after.inventory, *changed, *affected))
    return [
        ReachedTest(test.id, test.path, test.start, _pytest_id(test, graph))
        for test in tests
        # Neither a function inside a test nor a Python module without tests can be run.
        if graph.symbols[test.parent or test.id].kind not in CALLABLES and not test.id.endswith(".py")
    ]


def _can_fail(each: Impacted, graph: Graph) -> bool:
    """Tell what runs a change from a mere relative, and from a file that only has its name."""
    last = each.chain.last
    if each.id == each.path and each.change.kind is ChangeKind.ASSUMED and graph.members(each.id):
        return False
    if each.level is Level.POTENTIAL:
        return not last.certain or last.relation is Relation.IMPORTS
    return not marks_member(graph, last)


def _pytest_id(test: Symbol, graph: Graph) -> str | None:
    if not test.path.endswith(".py"):
        return None
    cls = test if test.kind in CLASSES else graph.symbols[test.parent or test.id]
    if cls.kind in CLASSES and not _is_collected(cls):
        # A mixin's tests run under the name of a class that inherits them.
        successors = (graph.symbols[route.id] for route in descendants(graph, cls.id))
        successor = next(filter(_is_collected, successors), None)
        return _node(successor, test.id.removeprefix(cls.id)) if successor else None
    return _node(test)


def _is_collected(cls: Symbol) -> bool:
    return cls.name.startswith("Test") or "Test" in cls.signature.partition("(")[2]


def _node(symbol: Symbol, member: str = "") -> str:
    return f"{symbol.path}::{(symbol.qualname + member).replace('.', '::')}"
