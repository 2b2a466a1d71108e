"""Finds the tests that request a route, which no edge of the graph shows.

    client.post(f"{API}/orders/{order.id}")      POST /api/orders/{id}
    client.get(reverse("shop:order-list"))       the route of that name (`route_names.py`)

The system model does not read tests. Here they are lowered as if they were source, so that a URL is followed
through constants, templates and the tests' own helpers just as a front end's is. That costs about as much as
parsing them, so it is done only when a route is affected, and cached. A request that may mean several paths
is left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from mkdocs_repoplan.changes.impact.route_names import RouteNames, names_looked_up
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph import store
from mkdocs_repoplan.graph.build import build_graph, bulk_work, current_facts, update_facts
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.clients.addresses import address_of, segments_of, urls_of
from mkdocs_repoplan.system.clients.route_table import RouteTable
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, EntryPoint

_FACTS_CACHE = "test-facts"
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_NAMED_AFTER_METHOD = re.compile(
    rf"({'|'.join(_METHODS)})(?:_?json|form|(?:string|asjson|fromjson)?async)?", re.IGNORECASE
)
_TAKES_METHOD = re.compile(
    r"(?:new)?request(?:withcontext)?|HttpRequestMessage|call|json|generic", re.IGNORECASE
)
"""The calls that take the method as an argument before the URL, or else as an option."""
_CLIENT = re.compile("client|request", re.IGNORECASE)
_GETS_BY_DEFAULT = frozenset({"fetch", "visit", "goto", "open", "inject", "request"})


def requests_in_tests(version: Version, routes: Sequence[EntryPoint]) -> dict[str, list[str]]:
    """Return, by the label of each route that tests request, the ids of the test code that does.

    Under `UNKNOWN` is the code that sends a request whose route could not be told.
    """
    found: dict[str, dict[str, None]] = defaultdict(dict)
    with bulk_work():
        finder = _TestRequestFinder(version, routes)
        for site in _sites_in_tests(version):
            for label, sender in finder.requested(site):
                found[label][sender] = None
    return {label: list(senders) for label, senders in found.items()}


def _sites_in_tests(version: Version) -> Iterator[CallSite]:
    """Yield the calls in the test files."""
    inventory = version.inventory
    build_graph(inventory, inventory.cache)  # The version's graph may be the compact one, which has no facts.
    facts = current_facts(inventory.cache)
    tests = {
        file.path: structs.replace(file, role=Role.SOURCE)
        for file in inventory.with_role(Role.TEST)
        if file.path in facts
    }
    as_source = replace(inventory, files={**inventory.files, **tests})
    known = inventory.cache.load(_FACTS_CACHE, store.Snapshot) or store.Snapshot()
    lowered = update_facts(as_source, list(tests.values()), known)
    if lowered != known:
        inventory.cache.save(_FACTS_CACHE, lowered)
    facts |= {path: lowered.facts[key] for path, key in lowered.keys.items()}
    code = SourceCode(SharedCode(as_source, version.graph, facts))
    for path in tests:
        if file := code.files.get(path):
            yield from (CallSite(file, index) for index in range(len(file.facts.sites)))


class _WrittenRequest(NamedTuple):
    """The parts of a call that has the name of a request."""

    method: str | Expression
    url: Expression

    @property
    def methods(self) -> list[str]:
        """What `"post"`, `http.MethodPost` or `HttpMethod.Post` stands for."""
        if isinstance(self.method, str):
            return [self.method]
        names = self.method.texts or [each.last_name.removeprefix("Method") for each in self.method.origins]
        return [name.upper() for name in names if name.upper() in _METHODS]


class _TestRequestFinder:
    """Says which routes a call requests."""

    def __init__(self, version: Version, routes: Sequence[EntryPoint]) -> None:
        complete = [route for route in routes if route.complete]
        self._table = RouteTable(complete)
        self._home = [route for route in complete if not segments_of(route.name)]
        self._names = RouteNames(routes, version.inventory)

    def requested(self, site: CallSite) -> Iterator[tuple[str, str]]:
        """Yield each route's label, with the id of the outermost code that it took to know the request."""
        if site.kind in (SiteKind.CALL, SiteKind.NEW) and _as_request(site):
            for each in site.contexts(self._unsettled):
                labels = [route.label for route in self._routes(each)]
                if not labels and _is_surely_request(each):
                    labels = [UNKNOWN]
                yield from ((label, [each, *each.callers][-1].owner_id) for label in labels)

    def _unsettled(self, site: CallSite) -> list[Expression]:
        """Return what the callers of a helper must say. Once a route is known, nothing."""
        request = _as_request(site)
        if request is None or self._routes(site):
            return []
        method = [] if isinstance(request.method, str) else [request.method]
        return [request.url, *names_looked_up(request.url), *method]

    def _routes(self, site: CallSite) -> list[EntryPoint]:
        request = _as_request(site)
        if request is None or not (methods := request.methods):
            return []
        if named := self._names.routes_of(request.url):
            return [route for route in named if route.method in (*methods, ANY_METHOD)]
        found = []
        for url in urls_of(request.url):
            # Without a slash, `get("users")` is far more often a look-up in a map.
            if "/" in url or _is_of_client(site):
                found += [route for method in methods for route in self._at(method, url)]
        return found

    def _at(self, method: str, url: str) -> list[EntryPoint]:
        address = address_of(re.sub(r"^https?://[^/]+", "", url))
        if address is None:
            return []
        if not address.segments:
            is_home = re.split("[?#]", url)[0] == "/"
            return [route for route in self._home if is_home and route.method in (method, ANY_METHOD)]
        if UNKNOWN in address.segments[0]:
            return []
        by_base = self._table.candidates(method, address)
        return by_base.get((), next(iter(by_base.values())) if len(by_base) == 1 else [])


def _as_request(site: CallSite) -> _WrittenRequest | None:
    """Return the method and the URL of a call that has the name of a request."""
    name = site.name
    if not (site.fact.arguments or site.fact.keywords):
        return None
    if named := _NAMED_AFTER_METHOD.fullmatch(name):
        return _WrittenRequest(named[1].upper(), _first_or_url(site))
    takes_method = _TAKES_METHOD.fullmatch(name)
    first = 1 if name.endswith("WithContext") else 0
    if takes_method and len(site.fact.arguments) > first + 1:
        before_url = _WrittenRequest(site.argument(first), site.argument(first + 1))
        if before_url.methods or not site.argument(first).texts:
            return before_url
    if (takes_method or name in _GETS_BY_DEFAULT) and (method := site.keyword("method")):
        return _WrittenRequest(method, _first_or_url(site))
    return _WrittenRequest("GET", _first_or_url(site)) if name in _GETS_BY_DEFAULT else None


def _is_of_client(site: CallSite) -> bool:
    return bool(_CLIENT.search(f"{site.receiver.last_name} {site.name}"))


def _is_surely_request(site: CallSite) -> bool:
    """Tell a request from a call with the same name, such as a look-up in a map."""
    request = _as_request(site)
    if request is None:
        return False
    return _is_of_client(site) or bool(re.search("/|url|path", request.url.source, re.IGNORECASE))


def _first_or_url(site: CallSite) -> Expression:
    """Return the first argument, unless that holds the options. A `url` in a later one is data."""
    first = site.argument(0)
    return first if first and not first.pairs else site.keyword(("url", "path"))
