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

from mkdocs_repoplan.changes.impact.route_names import RouteNames
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph import store
from mkdocs_repoplan.graph.build import bulk_work, current_facts, update_facts
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.clients.addresses import address_of, segments_of, urls_of
from mkdocs_repoplan.system.clients.route_table import RouteTable
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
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
_GETS_BY_DEFAULT = frozenset({"fetch", "visit", "goto", "open", "inject", "request"})


def requests_in_tests(version: Version, routes: Sequence[EntryPoint]) -> dict[str, list[str]]:
    """Return, by the label of each route that tests request, the ids of the test code that does."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    with bulk_work():
        finder = _TestRequestFinder(version, routes)
        for site in _sites_in_tests(version):
            for route, sender in finder.requested(site):
                found[route.label][sender] = None
    return {label: list(senders) for label, senders in found.items()}


def _sites_in_tests(version: Version) -> Iterator[CallSite]:
    """Yield the calls in the test files."""
    inventory, facts = version.inventory, current_facts(version.inventory.cache)
    tests = {
        file.path: replace(file, role=Role.SOURCE)
        for file in inventory.with_role(Role.TEST)
        if file.path in facts
    }
    as_source = replace(inventory, files={**inventory.files, **tests})
    known = inventory.cache.load(_FACTS_CACHE, store.Snapshot) or store.Snapshot()
    lowered = update_facts(as_source, list(tests.values()), known)
    if lowered != known:
        inventory.cache.save(_FACTS_CACHE, lowered)
    facts |= {path: lowered.facts[key] for path, key in lowered.keys.items()}
    code = SourceCode(as_source, version.graph, facts)
    for path in tests:
        if file := code.files.get(path):
            yield from (CallSite(file, index) for index in range(len(file.facts.sites)))


class _TestRequestFinder:
    """Says which routes a call requests."""

    def __init__(self, version: Version, routes: Sequence[EntryPoint]) -> None:
        complete = [route for route in routes if route.complete]
        self._table = RouteTable(complete)
        self._home = [route for route in complete if not segments_of(route.name)]
        self._names = RouteNames(routes, version.inventory)

    def requested(self, site: CallSite) -> Iterator[tuple[EntryPoint, str]]:
        """Yield each route, with the id of the outermost code that it took to know the request."""
        if site.kind not in (SiteKind.CALL, SiteKind.NEW) or not _parts(site):
            return
        if routes := self._routes(site):
            yield from ((route, site.owner_id) for route in routes)
            return
        for each in site.contexts(self._unsettled):
            if each.context is not None:
                yield from ((route, [each, *each.callers][-1].owner_id) for route in self._routes(each))

    def _unsettled(self, site: CallSite) -> list[Expression]:
        return [] if self._routes(site) else [part for part in _parts(site) if not isinstance(part, str)]

    def _routes(self, site: CallSite) -> list[EntryPoint]:
        stated, url = _parts(site)
        methods = [stated] if isinstance(stated, str) else _methods_of(stated)
        assert not isinstance(url, str)
        if not methods:
            return []
        named = self._names.routes_of(url)
        found = [route for route in named if route.method in (*methods, ANY_METHOD)]
        for text in () if named else urls_of(url):
            for method in methods:
                found += self._at(method, text, is_client=_is_client(site))
        return found

    def _at(self, method: str, url: str, *, is_client: bool) -> list[EntryPoint]:
        address = address_of(re.sub(r"^https?://[^/]+", "", url))
        # Without a slash, `get("users")` is far more often a look-up in a map.
        if address is None or not ("/" in url or is_client):
            return []
        if not address.segments:
            is_home = re.split("[?#]", url)[0] == "/"
            return [route for route in self._home if is_home and route.method in (method, ANY_METHOD)]
        if UNKNOWN in address.segments[0]:
            return []
        by_base = self._table.candidates(method, address)
        return by_base.get((), next(iter(by_base.values())) if len(by_base) == 1 else [])


def _parts(site: CallSite) -> tuple[str | Expression, Expression] | tuple[()]:
    """Return the method and the URL of a call that has the name of a request."""
    name = site.name
    if not (site.fact.arguments or site.fact.keywords):
        return ()
    if named := _NAMED_AFTER_METHOD.fullmatch(name):
        return named[1].upper(), site.argument(0, ("url", "path"))
    if _TAKES_METHOD.fullmatch(name) or name in _GETS_BY_DEFAULT:
        first = 1 if name.endswith("WithContext") else 0
        if method := site.keyword("method"):
            return method, site.argument(0, ("url", "path"))
        has_both = _TAKES_METHOD.fullmatch(name) and len(site.fact.arguments) > first + 1
        if has_both and "/" not in (site.argument(first).text or ""):
            return site.argument(first), site.argument(first + 1)
        if name in _GETS_BY_DEFAULT:
            return "GET", site.argument(0, "url")
    return ()


def _methods_of(expression: Expression) -> list[str]:
    """Return what `"post"`, `http.MethodPost` or `HttpMethod.Post` stands for."""
    names = expression.texts or [origin.last_name.removeprefix("Method") for origin in expression.origins]
    return [name.upper() for name in names if name.upper() in _METHODS]


def _is_client(site: CallSite) -> bool:
    return bool(re.search("client|request", f"{site.receiver.last_name} {site.name}", re.IGNORECASE))
