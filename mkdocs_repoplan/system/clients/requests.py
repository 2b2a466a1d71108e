"""Finds the calls that send requests, and follows each out to the code that states its path."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering.terms import MapTerm, ParameterTerm, SiteKind
from mkdocs_repoplan.system.clients.addresses import (
    RequestAddress,
    address_of,
    is_written_out,
    lacks_end,
    start_of,
    urls_of,
)
from mkdocs_repoplan.system.clients.route_table import RouteTable
from mkdocs_repoplan.system.clients.rules import ClientRule
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.contexts import CallBinding
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import InstanceValue, OutsideValue
from mkdocs_repoplan.system.model import UNKNOWN, Cited

_METHODS_BY_NAME = {name: name.upper() for name in ("get", "post", "put", "patch", "delete", "head")}
_METHODS_BY_NAME["del"] = "DELETE"


class ClientRequest(NamedTuple):
    """One call that states a path."""

    caller: Cited
    targets: list[tuple[str, RequestAddress]]
    """Each method and address that it may ask for."""
    base: str
    """The code that stands for its base URL, where that is not known."""
    asks_for_each: bool
    """Whether the caller itself chooses among the targets. Those of a URL builder may never come about."""


class _Reading(NamedTuple):
    """A call under the rule that fits it."""

    site: CallSite
    rule: ClientRule

    @property
    def url(self) -> Expression:
        return self.site.pick(self.rule.url)

    @property
    def options(self) -> Expression:
        """The argument after the URL, if it should say the method but is not known."""
        following = self.site.argument(1)
        is_unread = self.rule.method and self.rule.url.argument == 0 and not following.values
        return following if is_unread else following.part(None)

    @property
    def methods(self) -> list[str]:
        if self.rule.method is None:
            method = _METHODS_BY_NAME.get(self.site.name.lstrip("$").lower())
            return [method] if method else []
        if stated := self.site.pick(self.rule.method):
            return [text.upper() for text in stated.texts]
        return [self.rule.default_method] if self.rule.default_method and not self.options else []

    @property
    def base(self) -> Expression:
        """The base URL that this call states, or one that made its client."""
        links = [link for callee in self.site.callee.outside for link in callee.chain()]
        calls = [self.site, *(link.call for link in links if type(link) is OutsideValue and link.call)]
        return next(filter(None, (each.pick(self.rule.base) for each in calls)), self.url.part(None))

    @property
    def targets(self) -> list[tuple[str, RequestAddress]]:
        urls = [each for each in urls_of(self.url) if "/" in each or not self.rule.named]
        if self.rule.base or self.rule.named:
            bases = self.base.texts or [UNKNOWN]
            urls = [
                url if "://" in url else f"{base}/{url.lstrip('/' + UNKNOWN)}"
                for base in bases
                for url in urls
            ]
        addresses = dict.fromkeys(filter(None, map(address_of, urls)))
        return [(method, address) for method in self.methods for address in addresses]


class RequestFinder:
    """Finds the requests in the code of one family of languages."""

    def __init__(self, code: SourceCode, family: str, table: RouteTable) -> None:
        self._code, self._family, self._table = code, family, table
        self._taken: set[CallSite] = set()
        """The calls that a rule has fitted, and those that were followed to one."""

    def requests(self, rules: Sequence[ClientRule]) -> Iterator[ClientRequest]:
        """Yield the requests. A wrapper that led to a library's call is not read by its name too."""
        for rule in rules:
            for site in self._code.calls(self._family, rule.call):
                yield from self._stated(_Reading(site, rule))
        for rule in rules:
            for site in self._code.sites_named(self._family, patterns.expanded(rule.named)):
                if site not in self._taken and _may_send(site, rule):
                    yield from self._stated(_Reading(site, rule))

    def _stated(self, reading: _Reading) -> Iterator[ClientRequest]:
        """Yield a request for each caller or subclass that makes a call's path known."""
        if not reading.url:
            return
        if not self._fits(reading):
            for site, subclass in _in_subclasses(reading.site):
                yield from self._request(_Reading(site, reading.rule), Cited(subclass, site.place))
        for site in reading.site.contexts(lambda each: self._unsettled(_Reading(each, reading.rule))):
            outermost = [site, *site.callers][-1]
            yield from self._request(_Reading(site, reading.rule), Cited(outermost.owner_id, outermost.place))

    def _request(self, reading: _Reading, caller: Cited) -> Iterator[ClientRequest]:
        site = reading.site
        if targets := reading.targets:
            self._taken.update(each.written for each in (site, *site.callers))
            has_own_base = any(each.startswith(UNKNOWN) for each in reading.url.texts)
            base = start_of(reading.base or reading.url) if reading.base or has_own_base else ""
            yield ClientRequest(caller, targets, base or site.receiver.last_name, is_written_out(reading.url))

    def _fits(self, reading: _Reading) -> bool:
        return any(self._table.candidates(*each) for each in reading.targets)

    def _unsettled(self, reading: _Reading) -> list[Expression]:
        """Return what the callers must say. Once a route fits, what is left open are its parameters.

        Beyond the nearest callers, only the end of a path is followed, as an id comes from everywhere.
        """
        urls = urls_of(reading.url)
        is_elsewhere = urls and not any(map(address_of, urls))
        is_stated = reading.site.context and reading.methods and not all(map(lacks_end, urls))
        if is_elsewhere or _is_look_up(reading, urls) or is_stated or self._fits(reading):
            return []
        return [reading.url, reading.site.pick(reading.rule.method), reading.options]


def _is_look_up(reading: _Reading, urls: list[str]) -> bool:
    """True for `cache.get("key")` and `nodes.get(node.key)`, to which no caller can give a path."""
    if not reading.rule.named:
        return False
    if urls or reading.rule.method:
        return bool(urls) and not any("/" in each for each in urls)
    return not any(type(each.term) is ParameterTerm for each in reading.url.origins)


def _may_send(site: CallSite, rule: ClientRule) -> bool:
    """Tell a request from the declaration of a route, which has a handler, and from a look-up in a map."""
    if site.kind is not SiteKind.CALL or not site.fact.arguments:
        return False
    if rule.url.argument is None and not any(type(each) is MapTerm for each in site.fact.arguments):
        return False
    return not site.matches(rule.unless) and not any(each.functions for each in site.arguments)


def _in_subclasses(site: CallSite) -> Iterator[tuple[CallSite, str]]:
    """Yield a call as each subclass that inherits its method runs it, with that one's id.

    The subclasses of a service for any resource each state their own path.
    """
    method = site.owner
    if method is None or method.parent is None or site.context is not None:
        return
    for subclass in method.parent.subclasses:
        for function in method.functions() if subclass.member(method.name) is method else ():
            if function.body is not None:
                binding = CallBinding(site.file, function.body, None, InstanceValue(subclass), None)
                yield CallSite(site.file, site.index, binding), subclass.id
