"""Decides which route each request calls, and stores the request among that route's `callers`."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from mkdocs_repoplan.system.clients.addresses import RequestAddress
from mkdocs_repoplan.system.clients.requests import ClientRequest, RequestFinder
from mkdocs_repoplan.system.clients.route_table import RouteTable, Segments
from mkdocs_repoplan.system.clients.rules import ClientRule
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, Cited, EntryKind, EntryPoint, Place
from mkdocs_repoplan.system.rules import Framework


def join_clients(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Give each route the symbols that call it."""
    routes = [each for each in findings.entry_points if each.kind is EntryKind.ROUTE]
    if not routes:
        return
    table = RouteTable(
        each for each in dict.fromkeys(routes) if each.complete and each.place not in findings.pages
    )
    callers: dict[EntryPoint, set[Cited]] = defaultdict(set)
    for requests in _requests_by_client(code, frameworks, table, {each.place for each in routes}):
        base = _shared_base(requests, table)
        called = [_called(request, base, table) for request in requests]
        reached = {route for meant in called for route in meant}
        for request, meant in zip(requests, called, strict=True):
            if not _may_choose_route(request, base, table, reached):
                for route in meant:
                    callers[route].add(request.caller)
    for position, entry in enumerate(findings.entry_points):
        if entry in callers:
            found = sorted(callers[entry], key=lambda each: (each.place, each.name))
            findings.entry_points[position] = replace(entry, callers=(*entry.callers, *found))


def _requests_by_client(
    code: SourceCode, frameworks: Sequence[Framework], table: RouteTable, declarations: set[Place]
) -> list[list[ClientRequest]]:
    """Group the requests by project and base URL. The `declarations` of routes are no requests."""
    rules: dict[str, list[ClientRule]] = defaultdict(list)
    for framework in frameworks:
        rules[framework.language] += framework.clients
    folders = {posixpath.dirname(each.path) for each in code.inventory.manifests}
    projects = sorted(folders, key=len, reverse=True)
    by_client: dict[tuple[str, str], list[ClientRequest]] = defaultdict(list)
    for family, of_family in rules.items():
        for request in RequestFinder(code, family, table).requests(of_family):
            place = request.caller.place
            if place not in declarations:
                project = next((each for each in projects if place.path.startswith(f"{each}/")), "")
                by_client[project, request.base].append(request)
    return list(by_client.values())


def _shared_base(requests: list[ClientRequest], table: RouteTable) -> Segments | None:
    """Work out the base URL that the code leaves to the configuration: the one below which the requests fit.

    It must explain at least half of them, and more than any other. Else they may go to another service.
    """
    choices = {
        frozenset(each for each in request.targets if not each[1].is_rooted and _has_start(each[1]))
        for request in requests
    } - {frozenset()}
    votes: Counter[Segments] = Counter()
    for targets in choices:
        votes.update({base for each in targets for base in table.candidates(*each)})
    most = max(votes.values(), default=0)
    leading = [base for base, count in votes.items() if count == most]
    return leading[0] if len(leading) == 1 and most * 2 >= len(choices) else None


def _has_start(address: RequestAddress) -> bool:
    """False where the path itself is not known, so that it says nothing about the base."""
    return bool(address.segments) and UNKNOWN not in address.segments[0]


def _may_choose_route(
    request: ClientRequest, base: Segments | None, table: RouteTable, reached: set[EntryPoint]
) -> bool:
    """Say whether what a request fills in may be the name of a route, and not the value of a parameter.

    `/reports/${type}` fits `/reports/{id}`, but also `/reports/funnel` and `/reports/goal`. It is taken for
    an id only if there is at most one such sibling, or the client has `reached` half of them by name, or
    the request leaves it out at times, as a form does that both creates and updates.
    """
    if len({len(address.segments) for _, address in request.targets}) > 1:
        return False
    for method, address in request.targets:
        below = () if address.is_rooted else base
        siblings = table.written_siblings(method, address, below) if below is not None else []
        unreached = sum(each not in reached for each in siblings)
        if unreached > 1 and unreached * 2 > len(siblings):
            return True
    return False


def _called(request: ClientRequest, base: Segments | None, table: RouteTable) -> list[EntryPoint]:
    """Return the routes that a request calls, or none if that is ambiguous."""
    found: dict[EntryPoint, None] = {}
    for method, address in request.targets:
        below = () if address.is_rooted else base
        routes = table.candidates(method, address).get(below, []) if below is not None else []
        if len(routes) > 1:
            return []
        found.update(dict.fromkeys(routes))
    # With several methods and several paths, it is not known which goes with which.
    methods, addresses = map(set, zip(*request.targets, strict=True))
    is_each_meant = request.asks_for_each and (len(methods) == 1 or len(addresses) == 1)
    return list(found) if is_each_meant or len(found) == 1 else []
