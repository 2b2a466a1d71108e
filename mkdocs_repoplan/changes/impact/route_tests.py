"""Corrects the choice of tests by what they request over HTTP.

The graph gets such tests wrong in both directions. One that only sends a request has no edge to the handler.
One that builds the router has a path to every handler, though it runs only those that it requests.
"""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.changes.impact.affected_tests import tests_for
from mkdocs_repoplan.changes.impact.entry_points import EntryReach
from mkdocs_repoplan.changes.impact.model import Change, Impacted, ReachedTest
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.graph.queries import tests_reaching
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, System

_CACHE_NAME = "test-requests"


def tests_with_requests(
    changes: Sequence[Change],
    impacted: Sequence[Impacted],
    before: Version,
    after: Version,
    system: System,
    reach: EntryReach,
) -> list[ReachedTest]:
    """Return the tests that call the changed code, or request a route that runs it."""
    labels = dict.fromkeys(each.entry.label for each in reach.entries if each.entry.kind is EntryKind.ROUTE)
    if not labels or not after.inventory.with_role(Role.TEST):
        return tests_for(changes, before, after, impacted)
    senders = _senders_by_route(system, after)
    requests = defaultdict(list)
    for label in labels:
        for id in senders.get(label, ()):
            requests[id].append(label)
    tests = tests_for(changes, before, after, impacted, requests)

    # A test that is tied to the change by the router alone is dropped, if all of its requests are known.
    known = {id for label, ids in senders.items() if label != UNKNOWN for id in ids}
    understood = _tests_of(sorted(known), after) - _tests_of(senders.get(UNKNOWN, ()), after)
    if not reach.set_up_edges or not any(test.id in understood and not test.routes for test in tests):
        return tests
    edges = [edge for edge in after.graph.edges if edge not in reach.set_up_edges]
    graph = Graph(after.graph.symbols, edges, after.graph.unparsed, after.graph.exports)
    nearer = tests_for(changes, before, Version(after.inventory, graph), requests=requests)
    listed = understood | {test.id for test in nearer}
    return nearer + [test for test in tests if test.id not in listed]


def _tests_of(ids: Sequence[str], version: Version) -> set[str]:
    return {reached.id for reached in tests_reaching(version.graph, version.inventory, *ids)}


def _senders_by_route(system: System, version: Version) -> dict[str, list[str]]:
    """Return what `requests_in_tests` gives, from the cache while the files and the routes are the same."""
    inventory, routes = version.inventory, system.of_kind(EntryKind.ROUTE)
    key = inventory.digest, [route.label for route in routes]
    senders = inventory.cache.load(_CACHE_NAME, dict[str, list[str]], key)
    if senders is None:
        from mkdocs_repoplan.changes.impact.http_tests import requests_in_tests

        senders = requests_in_tests(version, routes)
        inventory.cache.save(_CACHE_NAME, senders, key)
    return senders
