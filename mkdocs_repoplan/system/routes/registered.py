"""Applies the rules for routers that are made by calls, as in Flask, Express and gin.

`routers.py` tells which router an expression is. `wiring.py` reads mounts and middleware into the tree of
`mounts.py`. This module then reads each route, and has that tree follow it up to the root.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.lowering.terms import JoinedTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.extension_methods import passes_receiver
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Place
from mkdocs_repoplan.system.routes import arguments, views, wiring
from mkdocs_repoplan.system.routes.handlers import Handler, adapted_by, declared_handler, handler_of
from mkdocs_repoplan.system.routes.mounts import RoutePlacement, RouterTree
from mkdocs_repoplan.system.routes.records import add_routes, any_of
from mkdocs_repoplan.system.routes.routers import Router, RouterFinder
from mkdocs_repoplan.system.routes.rules import RouteRule

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_METHOD_AND_PATH = re.compile(r"([A-Z]+)\s+(\S*)")
"""A pattern of Go's, such as `GET /boats`."""
_HOST_AND_PATH = re.compile(r"([\w.-]+)(/.*)")
_Routes: TypeAlias = dict[tuple[str, str, str | None], tuple[Handler, list[RoutePlacement]]]
"""For each method, path and handler's id, the handler and all the ways in which it is served there."""


class _Registration(NamedTuple):
    """A call that adds a route to a router."""

    site: CallSite
    router: Router
    rule: RouteRule
    framework: Framework


def find_registered_routes(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the routes of the frameworks that have `routers`."""
    by_language = defaultdict(list)
    for framework in frameworks:
        if framework.routers:
            by_language[framework.language].append(framework)
    for group in by_language.values():
        tree = wiring.read_wiring(RouterFinder(code, group), findings.gaps)
        for written, registrations in _registrations_by_call(tree).items():
            by_statement = defaultdict(list)
            for each in registrations:
                by_statement[_stating_call(each).place].append(each)
            for place, stated in by_statement.items():
                _add(tree, stated, place, findings)
            if not registrations and _looks_like_route(written):
                reason = "This looks like a route, but its router could not be found."
                findings.add_route_gap(reason, written.place)
        findings.gaps += tree.base_path_gaps.values()


def _registrations_by_call(tree: RouterTree) -> dict[CallSite, list[_Registration]]:
    """Return, for each call with the name and the shape of a route, what it adds in each context."""
    found: dict[CallSite, list[_Registration]] = defaultdict(list)
    for framework in tree.finder.frameworks.values():
        for rule in framework.routes:
            for written in wiring.sites_of(tree.finder, rule.call):
                is_decorator = not rule.handler and (
                    written.decorated or _makes_decorator(written, framework)
                )
                if is_decorator or not rule.has_handler or _handler_argument(written, rule):
                    found[written] += _registrations(tree, framework, rule, written)
    return found


def _makes_decorator(site: CallSite, framework: Framework) -> bool:
    """True for `return app.route(path)` in a helper that is used as a decorator."""
    if framework.language != "python" or not arguments.is_returned(site) or not site.owner:
        return False
    return any(call.decorated for call in site.file.code.calls_of(site.owner))


def _decorator(site: CallSite, rule: RouteRule) -> CallSite:
    """Return the decorator that stands on a route's handler, which may be the call of a helper."""
    if site.decorated or _handler_argument(site, rule).functions:
        return site
    return next((each for each in site.callers if each.decorated), site)


def _registrations(
    tree: RouterTree, framework: Framework, rule: RouteRule, written: CallSite
) -> Iterator[_Registration]:
    def needed(site: CallSite) -> list[Expression]:
        return [*site.pick(rule.path).items, _methods_argument(site, rule), _handler_argument(site, rule)]

    for site, router in wiring.calls_on_routers(tree.finder, framework, written, needed):
        is_mount = written in tree.mounting_calls and tree.finder.routers(
            _handler_argument(site, rule), wrapped=True
        )
        if not is_mount and not _is_extension_method(site):
            tree.note_use(router)
            yield _Registration(site, router, rule, framework)


def _is_extension_method(site: CallSite) -> bool:
    """True for the repository's own namesake of a router's method. The call inside it adds the route."""
    bodies = (each.file.facts.bodies[each.body] for each in site.targets if each.body is not None)
    return any(passes_receiver(site, body) for body in bodies)


def _looks_like_route(site: CallSite) -> bool:
    """True for `x.get("/path", function)`, where nothing is known of `x`."""
    has_path = any(text.startswith("/") for text in site.argument(0).texts)
    if not has_path or not site.receiver or not (site.decorated or site.argument(-1).functions):
        return False
    return not any(each.receiver.values for each in site.contexts(lambda each: [each.receiver]))


def _stating_call(registration: _Registration) -> CallSite:
    """Return the call that a reader looks for. With a helper, it names the handler or the path's end."""
    site, _, rule, _ = registration
    stated = [*_handler_argument(site, rule).origins[:1], _end_of(site.pick(rule.path))]
    for caller in reversed(site.callers):
        if any(each and caller.place.contains(each.place) for each in stated):
            return caller
    return site


def _end_of(path: Expression) -> Expression:
    """Return the expression in which the end of a path is written."""
    origin = next(iter(path.origins), path)
    if type(origin.term) is not JoinedTerm or not origin.term.parts:
        return origin
    last = origin.part(origin.term.parts[-1])
    return next(iter(last.origins), last)


def _add(tree: RouterTree, registrations: list[_Registration], place: Place, findings: Findings) -> None:
    """Add the routes of one call. Those to which several contexts or mounts lead are added once."""
    routes: _Routes = {}
    for registration in registrations:
        for method, handler, placement in _routes(tree, registration):
            routes.setdefault((method, placement.path, handler.id), (handler, []))[1].append(placement)
    _fold_base_paths(routes)
    framework = registrations[0].framework
    for (method, path, _), (handler, placements) in routes.items():
        if method == UNKNOWN:
            findings.add_route_gap("This route's method could not be read.", place)
            continue
        everywhere = set.intersection(*({guard.name for guard in each.guards} for each in placements))
        add_routes(
            findings,
            framework=framework.name,
            methods=[method],
            path=path,
            place=place,
            handler=handler,
            guards=[guard for guard in placements[0].guards if guard.name in everywhere],
            conditions=any_of([each.conditions for each in placements]),
            gap=placements[0].gap,
        )


def _fold_base_paths(routes: _Routes) -> None:
    """Count a route once if, under a condition, it is served below a base path that an operator sets."""
    for (method, path, handler), (_, placements) in list(routes.items()):
        plain = routes.get((method, path.removeprefix(f"/{UNKNOWN}") or "/", handler))
        if path.startswith(f"/{UNKNOWN}") and plain and all(each.conditions for each in placements):
            plain[1].extend(placements)
            del routes[method, path, handler]


def _routes(tree: RouterTree, registration: _Registration) -> Iterator[tuple[str, Handler, RoutePlacement]]:
    site, router, rule, framework = registration
    paths = _path_arguments(registration)
    if paths is None:
        return
    target = _handler_argument(site, rule)
    listed = arguments.selected(site, rule.guards) if router.rule.routes_take_path else site.arguments
    before = [each for each in listed if each != target and each not in paths] + target.items[:-1]
    guards = views.guards_of(before, framework)
    for path in [text for each in paths for text in tree.paths_of(each, framework)] or [""]:
        methods = arguments.methods_of([_methods_argument(site, rule)])
        if pattern := _METHOD_AND_PATH.fullmatch(path):
            methods, path = [pattern[1]], pattern[2]
        conditions: tuple[str, ...] = ()
        if (at_host := _HOST_AND_PATH.fullmatch(path)) and site.matches("net/http.*"):
            conditions, path = (f"the host is {at_host[1]}",), at_host[2]
        for placement in tree.placements(router, site, RoutePlacement(path, guards, conditions)):
            for method, handler in _handlers(registration, methods or list(placement.methods)):
                yield method, views.with_own_guards(handler, framework, _decorator(site, rule)), placement


def _methods_argument(site: CallSite, rule: RouteRule) -> Expression:
    item = arguments.computed_callee(site)
    return item.argument(0) if item else arguments.handed_on(site, rule.methods)


def _handler_argument(site: CallSite, rule: RouteRule) -> Expression:
    """Return the handler among a call's arguments, or the `f` of a decorator's call `route(path)(f)`."""
    if site.kind is SiteKind.DECORATOR:
        return site.pick(None)
    if rule.handler:
        return site.pick(rule.handler)
    call = arguments.call_of_result(site)
    return call.argument(0) if call else site.pick(None)


def _path_arguments(registration: _Registration) -> list[Expression] | None:
    """Return the arguments that are a route's paths, or None if the call turns out to be no route."""
    site, router, rule, _ = registration
    if not router.rule.routes_take_path or rule.path is None:
        return []
    if rule.more_paths:
        return arguments.selected(site, rule.path)
    if rule.path.argument == 0 and site.argument(1).texts and len(site.arguments) > 2:
        return [site.argument(1)]  # Koa's `get(name, path, handler)`.
    path = site.pick(rule.path)
    if path != _handler_argument(site, rule):
        return [path]
    if path.functions and (previous := site.receiver.site):
        return _path_arguments(registration._replace(site=previous))  # Hono's `get(path, a).post(b)`.
    if path.texts and registration.framework.language == "go":
        return [path]  # gin takes a route without handlers, for which only middleware runs.
    return None if arguments.may_be_path(path) else []


def _handlers(registration: _Registration, methods: list[str]) -> list[tuple[str, Handler]]:
    """Return a route's methods, each with its handler. `methods` are those that the code names."""
    site, _, rule, framework = registration
    target, decorated = _handler_argument(site, rule), _decorator(site, rule).decorated
    cls = decorated if decorated and decorated.kind in CLASSES else None
    if cls := cls or (views.view_class(target) if framework.language == "python" else None):
        if by_method := views.handlers_by_method(cls):
            return [each for each in by_method.items() if not methods or each[0] in methods]
        handler = declared_handler(cls.member("dispatch_request") or cls, cls)
        listed = cls.member("methods")
        methods = methods or arguments.methods_of([listed.value] if listed else [])
    elif decorated:
        handler = declared_handler(decorated)
    else:
        handler = adapted_by(handler_of((target.items or [target])[-1]))
    in_names = map(arguments.method_in_name, [site.name, *(each.name for each in site.callee.outside)])
    implied = next((each for each in in_names if each != ANY_METHOD), ANY_METHOD)
    return [(method, handler) for method in methods or patterns.each(rule.method) or [implied]]
