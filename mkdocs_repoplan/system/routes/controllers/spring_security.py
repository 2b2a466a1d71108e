"""Reads the rules of Spring Security's filter chains, such as `requestMatchers("/admin/**").hasRole(...)`.

The first chain whose `securityMatcher` fits a request handles it, and in that chain the first rule that fits.
Where it cannot be told which that is, a route gets no guard from here.
"""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from typing import NamedTuple

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Guard
from mkdocs_repoplan.system.routes.arguments import flattened, method_in_name
from mkdocs_repoplan.system.routes.controllers.applications import Applications
from mkdocs_repoplan.system.routes.controllers.guards import with_arguments
from mkdocs_repoplan.system.routes.paths import PathSyntax, plain_path

_OPEN = ("permitAll", "anonymous")
_DECISIONS = (*_OPEN, "authenticated", "fullyAuthenticated", "denyAll", "access", "has*Role", "has*Authority")
_EVERYTHING = ("anyRequest", "anyExchange")
_MATCHERS = (*_EVERYTHING, "requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", "regexMatchers")
_SCOPES = ("securityMatcher", "antMatcher", "mvcMatcher")
_PATTERN_WRAPPERS = ("antMatcher", "AntPathRequestMatcher", "pattern", "matcher", "pathMatchers")
_LIBRARY_PATHS = ("toH2Console", "atCommonLocations", "toAnyEndpoint", "to")
"""These match what Spring Boot itself serves, and so no controller."""


class _Matcher(NamedTuple):
    """The requests to which a rule or a chain applies."""

    patterns: tuple[str, ...]
    """`UNKNOWN` is one that could not be read."""
    methods: tuple[str, ...] = ()

    def fits(self, method: str, path: str) -> bool | None:
        """Say whether it holds for all requests of a route, or for none. None means that it is not known."""
        if self.methods and method not in (*self.methods, ANY_METHOD):
            return False
        if any(UNKNOWN not in each and _fits(each, path) for each in self.patterns):
            return None if self.methods and method == ANY_METHOD else True
        return None if any(UNKNOWN in each for each in self.patterns) else False


_ALL_REQUESTS = _Matcher(("/**",))


class SecurityChains:
    """The filter chains of a repository. Each is the method that has its rules."""

    def __init__(self, code: SourceCode, applications: Applications) -> None:
        self._applications = applications
        self._rules: dict[Declared, list[tuple[_Matcher, CallSite]]] = defaultdict(list)
        for decision in code.sites_named("jvm", _DECISIONS):
            matcher = decision.receiver.site
            if matcher and matcher.name in _MATCHERS and (chain := decision.owner):
                self._rules[chain].append((_matcher(matcher), decision))
        self._scopes = {chain: _scope(chain) for chain in self._rules}
        self._ignored = [
            (site, _matcher(site)) for site in code.sites_named("jvm", _MATCHERS) if _is_ignoring(site)
        ]

    def guards(self, controller: str, method: str, path: str) -> list[Guard]:
        """Return the decision that the chains make for a route in a file, unless it lets everybody in."""
        path = plain_path(path, PathSyntax.BRACES)
        for site, ignored in self._ignored:
            if (
                self._applications.reaches(site.file.path, controller)
                and ignored.fits(method, path) is not False
            ):
                return []
        chains = [each for each in self._rules if self._applications.reaches(each.file.path, controller)]
        fitting = {chain: self._scopes[chain].fits(method, path) for chain in chains}
        # A chain for all requests has to be the last, whatever the order of the others.
        scoped = [chain for chain, fits in fitting.items() if fits and self._scopes[chain] != _ALL_REQUESTS]
        chosen = scoped or [chain for chain, fits in fitting.items() if fits]
        if len(chosen) != 1 or None in fitting.values() or UNKNOWN in path:
            return []
        for matcher, decision in self._rules[chosen[0]]:
            fits = matcher.fits(method, path)
            if fits is None or (fits and (decision.name in _OPEN or decision.conditions)):
                break
            if fits:
                return [Guard(with_arguments(decision.name, decision.arguments), decision.place)]
        return []


def _is_ignoring(matcher: CallSite) -> bool:
    """True for the matchers after `web.ignoring()`, whose requests pass no chain at all."""
    link = matcher.receiver.site
    while link and link.name in _MATCHERS:
        link = link.receiver.site
    return link is not None and link.name == "ignoring"


def _scope(chain: Declared) -> _Matcher:
    """Return the requests that a chain handles."""
    for site in chain.sites:
        around = [each.name for each in site.enclosing]
        if site.name in _SCOPES and not set(around) & set(_MATCHERS):
            return _matcher(site)
        if site.name in ("securityMatchers", "requestMatcher"):
            return _Matcher((UNKNOWN,))
    return _ALL_REQUESTS


def _matcher(site: CallSite) -> _Matcher:
    if site.name in _EVERYTHING:
        return _ALL_REQUESTS
    patterns, methods = [], []
    for argument in _unwrapped(site.arguments):
        method = method_in_name(argument.text or argument.last_name)
        if method == (argument.text or argument.last_name):
            methods.append(method)
        else:
            patterns += [UNKNOWN] if site.name == "regexMatchers" else argument.texts or [UNKNOWN]
    return _Matcher(tuple(patterns or (["/**"] if methods else [])), tuple(methods))


def _unwrapped(arguments: list[Expression]) -> list[Expression]:
    """Return the patterns and HTTP methods among some arguments, also from inside `antMatcher(...)`."""
    found = []
    for argument in flattened(arguments):
        site = argument.site
        if site and site.name in _PATTERN_WRAPPERS:
            found += flattened(site.arguments)
        elif not (site and site.name in _LIBRARY_PATHS):
            found.append(argument)
    return found


def _fits(pattern: str, path: str) -> bool:
    """Say whether an Ant pattern covers a path. Only a wildcard covers a parameter."""
    wanted = plain_path(re.sub(r"\{\*\w+\}", "**", pattern), PathSyntax.BRACES).strip("/").split("/")
    segments = path.strip("/").split("/")

    @functools.cache
    def fits_from(ours: int, theirs: int) -> bool:
        if ours == len(wanted):
            return theirs == len(segments)
        if wanted[ours] == "**":
            return any(fits_from(ours + 1, each) for each in range(theirs, len(segments) + 1))
        part = re.sub(r"\{.*?\}", "*", wanted[ours])
        return (
            theirs < len(segments) and fnmatchcase(segments[theirs], part) and fits_from(ours + 1, theirs + 1)
        )

    return fits_from(0, 0)
