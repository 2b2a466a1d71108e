"""Applies the rules for routers that are made by calls, as in Flask, Express and gin.

Mounts and middleware are read first, into a `RouterTree`. Then each route is followed up that tree.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.lowering.terms import ResultTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, EntryKind, Gap, Guard
from mkdocs_repoplan.system.routes import arguments, views
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, handler_of
from mkdocs_repoplan.system.routes.mounts import AttachedMiddleware, Placement, RouterMount, RouterTree
from mkdocs_repoplan.system.routes.records import add_routes, all_of, paths_of
from mkdocs_repoplan.system.routes.routers import Router, RouterFinder
from mkdocs_repoplan.system.routes.rules import MiddlewareRule, MountRule, RouteRule

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_METHOD_AND_PATH = re.compile(r"([A-Z]+)\s+(\S*)")
"""A pattern of Go's, such as `GET /boats`."""


def find_registered_routes(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the routes of the frameworks that have `routers`."""
    by_language = defaultdict(list)
    for framework in frameworks:
        if framework.routers:
            by_language[framework.language].append(framework)
    for group in by_language.values():
        _RouteReader(RouterFinder(code, group), findings).read()


class _Registration(NamedTuple):
    """A call that adds a route to a router."""

    site: CallSite
    router: Router
    rule: RouteRule
    framework: Framework


class _RouteReader:
    """Reads the routes of one language."""

    def __init__(self, finder: RouterFinder, findings: Findings) -> None:
        self.finder, self.findings = finder, findings
        self.tree = RouterTree(finder)
        self._mounting: set[CallSite] = set()

    def read(self) -> None:
        frameworks = self.finder.frameworks.values()
        for framework in frameworks:
            for mount_rule in framework.mounts:
                self._read_mounts(framework, mount_rule)
            for middleware_rule in framework.middleware:
                self._read_middleware(framework, middleware_rule)
        by_line = defaultdict(list)
        for framework in frameworks:
            for rule in framework.routes:
                for registration in self._registrations(framework, rule):
                    self.tree.add_user(registration.router)
                    by_line[registration.site.written].append(registration)
        for registrations in by_line.values():
            self._add(registrations)

    def _calls(
        self,
        framework: Framework,
        names: patterns.Names,
        needed: Callable[[CallSite], Iterable[Expression]],
        has_shape: Callable[[CallSite], bool] = lambda site: True,
    ) -> Iterator[tuple[CallSite, Router]]:
        """Yield the calls on a framework's routers, in each context that settles the `needed` arguments."""
        for written in self.finder.code.sites_named(framework.language, patterns.expanded(names)):
            if written.kind is SiteKind.ITEM or not has_shape(written):
                continue
            for on_router in written.contexts(lambda site: [site.receiver]):
                if not any(each.framework == framework.name for each in self.finder.subjects(on_router)):
                    continue
                for site in on_router.contexts(needed):
                    yield from (
                        (site, each)
                        for each in self.finder.subjects(site)
                        if each.framework == framework.name
                    )

    # Mounts and middleware.

    def _read_mounts(self, framework: Framework, rule: MountRule) -> None:
        def others(site: CallSite) -> list[Expression]:
            given = arguments.selected(site, rule.child) if rule.child else [site.pick(rule.parent)]
            return arguments.flattened(given)

        for site, router in self._calls(framework, rule.call, lambda s: [s.pick(rule.prefix), *others(s)]):
            prefix = self._optional_path(site, rule.prefix, rule.child)
            guards = views.guards_of(arguments.selected(site, rule.guards), framework)
            found = [
                each for other in others(site) for each in self.finder.routers(other, wrapped=rule.wrapped)
            ]
            for other in found:
                parent, child = (router, other) if rule.child else (other, router)
                replaces = rule.replaces_prefix and bool(prefix.texts or not prefix.literals) and bool(prefix)
                for path in paths_of(prefix, framework.path_syntax):
                    self.tree.add_mount(
                        RouterMount(site, parent, child, path, replaces, (*guards, *child.wrappers))
                    )
            if found:
                self._mounting.add(site.written)
            elif self._only_mounts(framework, site) and any(not each.values for each in others(site)):
                reason = "What is mounted here could not be read."
                self.findings.gaps.append(Gap(reason, site.place, EntryKind.ROUTE))

    @staticmethod
    def _only_mounts(framework: Framework, site: CallSite) -> bool:
        """Say whether a call can do nothing but mount a router."""
        rules: list[RouteRule | MiddlewareRule] = [*framework.routes, *framework.middleware]
        return not any(patterns.matches([site.name], each.call) for each in rules)

    def _optional_path(self, site: CallSite, path: Selector | None, rest: Selector | None) -> Expression:
        """Return a path that may be left out, so that the `rest` starts at its position, as in `use`."""
        given = site.pick(path)
        if path is None or rest is None or path.argument is None or path.argument != rest.argument:
            return given
        if len(site.arguments) < 2 or self.finder.routers(given) or not arguments.may_be_path(given):
            return site.pick(None)
        return given

    def _read_middleware(self, framework: Framework, rule: MiddlewareRule) -> None:
        for site, router in self._calls(
            framework, rule.call, lambda s: [s.pick(rule.path), s.pick(rule.methods)]
        ):
            if not all(patterns.matches(site.argument(at).texts, texts) for at, texts in rule.when.items()):
                continue
            path = self._optional_path(site, rule.path, rule.guards)
            methods = arguments.methods_of(arguments.selected(site, rule.methods))
            if decorated := site.decorated:
                guards: tuple[Guard, ...] = (Guard(decorated.name, site.place, decorated.id),)
            elif rule.guards or rule.methods:
                given = [each for each in arguments.selected(site, rule.guards) if each != path]
                given = [each for each in arguments.flattened(given) if not self.finder.routers(each)]
                guards = views.guards_of(given[:1] if rule.only_first else given, framework)
            else:
                guards = (Guard(site.name, site.place),)
            paths = paths_of(path, framework.path_syntax)
            self.tree.add_middleware(
                AttachedMiddleware(site, router, rule, guards, tuple(methods), tuple(paths))
            )

    # Routes.

    def _registrations(self, framework: Framework, rule: RouteRule) -> Iterator[_Registration]:
        def needed(site: CallSite) -> list[Expression]:
            return [*site.pick(rule.path).items, site.pick(rule.methods), _handler_argument(site, rule)]

        def has_shape(site: CallSite) -> bool:
            return site.written not in self._mounting and bool(
                site.decorated
                if site.kind is SiteKind.DECORATOR and not rule.handler
                else _handler_argument(site, rule)
            )

        for site, router in self._calls(framework, rule.call, needed, has_shape):
            yield _Registration(site, router, rule, framework)

    def _add(self, registrations: list[_Registration]) -> None:
        """Add the routes of one call. Where several contexts lead to one, any of their conditions will do."""
        routes: dict[tuple[str, str, str | None], tuple[Handler, list[Placement]]] = {}
        for registration in registrations:
            for method, handler, placement in self._routes(registration):
                routes.setdefault((method, placement.path, handler.id), (handler, []))[1].append(placement)
        site, _, _, framework = registrations[0]
        has_complete = any(UNKNOWN not in path for _, path, _ in routes)
        for (method, path, _), (handler, placements) in routes.items():
            conditions = list(dict.fromkeys(all_of(each.conditions) for each in placements))
            if UNKNOWN in path and has_complete and all(conditions):
                continue  # The same route again, below a base path that an operator may set.
            if method == UNKNOWN:
                self.findings.gaps.append(
                    Gap("This route's method could not be read.", site.place, EntryKind.ROUTE)
                )
                continue
            add_routes(
                self.findings,
                framework=framework.name,
                methods=[method],
                path=path,
                place=site.place,
                handler=handler,
                guards=[
                    guard
                    for guard in placements[0].guards
                    if all(guard.name in (g.name for g in each.guards) for each in placements)
                ],
                conditions=[" or ".join(filter(None, conditions))] if all(conditions) else [],
            )

    def _routes(self, registration: _Registration) -> Iterator[tuple[str, Handler, Placement]]:
        site, router, rule, framework = registration
        paths = _path_arguments(registration)
        if paths is None:
            return
        target = _handler_argument(site, rule)
        listed = arguments.selected(site, rule.guards)
        if not router.rule.routes_take_path and rule.guards:
            listed = site.arguments
        guards = views.guards_of([each for each in listed if each != target and each not in paths], framework)
        if len(target.items) > 1:
            guards += views.guards_of(target.items[:-1], framework)
        given = arguments.methods_of([site.pick(rule.methods)])
        for path in [text for each in paths for text in paths_of(each, framework.path_syntax)] or [""]:
            methods = given
            if pattern := _METHOD_AND_PATH.fullmatch(path):
                methods, path = [pattern[1]], pattern[2]
            for placement in self.tree.placements(router, site, Placement(path, guards)):
                for method, handler in _handlers(registration, methods or list(placement.methods)):
                    yield method, views.with_own_guards(handler, framework, site), placement


def _handler_argument(site: CallSite, rule: RouteRule) -> Expression:
    """Return the handler among a call's arguments, or the `f` of a decorator's call `route(path)(f)`."""
    if rule.handler:
        return site.pick(rule.handler if site.kind is not SiteKind.DECORATOR else None)
    for index in site.file.sites_of_body.get(site.fact.around.body, ()):
        callee = site.file.facts.sites[index].callee
        if type(callee) is ResultTerm and callee.site == site.index:
            return CallSite(site.file, index, site.context).argument(0)
    return site.pick(None)


def _path_arguments(registration: _Registration) -> list[Expression] | None:
    """Return the arguments that are a route's paths, or None if the call turns out to be no route."""
    site, router, rule, _ = registration
    if not router.rule.routes_take_path or rule.path is None:
        return []
    if rule.more_paths:
        return arguments.selected(site, rule.path)
    path = site.pick(rule.path)
    if path != _handler_argument(site, rule):
        return [path]
    if path.functions and (previous := site.receiver.site):
        # Hono's `get(path, a).post(b)` keeps the path.
        return _path_arguments(registration._replace(site=previous))
    return None if path.texts or arguments.may_be_path(path) else []


def _handlers(registration: _Registration, methods: list[str]) -> Iterable[tuple[str, Handler]]:
    """Return a route's methods, each with its handler. `methods` are those that the code names."""
    site, _, rule, framework = registration
    target, decorated = _handler_argument(site, rule), site.decorated
    cls = decorated if decorated and decorated.kind in CLASSES else None
    if cls := cls or (views.view_class(target) if framework.language == "python" else None):
        if by_method := views.handlers_by_method(cls):
            return [each for each in by_method.items() if not methods or each[0] in methods]
        handler = declared_handler(cls.member("dispatch_request") or cls, cls)
        listed = cls.member("methods")
        methods = methods or arguments.methods_of([listed.value] if listed else [])
    else:
        handler = declared_handler(decorated) if decorated else handler_of((target.items or [target])[-1])
    names = [site.name, *(each.name for each in site.callee.outside)]
    implied = next((m for m in map(arguments.method_in_name, names) if m != ANY_METHOD), ANY_METHOD)
    return [(method, handler) for method in methods or patterns.each(rule.method) or [implied]]
