"""Runs the statements that register routes.

A statement is a chain such as `Route::prefix('a')->get(...)->middleware('b')`. One of its calls declares
something, and the others are its options.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from msgspec.structs import replace as replace_fields

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import ListValue, MapValue
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.frameworks.laravel_routes.controllers import LaravelControllers
from mkdocs_repoplan.system.frameworks.laravel_routes.files import included_files
from mkdocs_repoplan.system.frameworks.laravel_routes.resources import listed, resource_routes
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Guard
from mkdocs_repoplan.system.routes.blocks import (
    BlockWalk,
    RouteBlock,
    blocks_of,
    text_of,
    texts_of,
)
from mkdocs_repoplan.system.routes.handlers import Handler
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.routes.records import add_routes

_Options: TypeAlias = dict[str, list[Expression]]
_FACADES = ("{Illuminate.Support.Facades.,}Route", "Livewire.Volt.Volt")
_ROUTERS = ("Illuminate.Routing.Router()", "Illuminate.Contracts.Routing.Registrar()", "*Route.*group(#0)")
_METHODS = {
    **{verb: verb for verb in ("get", "post", "put", "patch", "delete", "options")},
    **dict.fromkeys(("view", "inertia", "livewire", "route", "fallback"), "get"),
    **dict.fromkeys(("any", "redirect", "permanentRedirect"), ANY_METHOD),
}
_WITHOUT_HANDLER = ("view", "inertia", "redirect", "permanentRedirect")
_RESOURCES = ("resource", "apiResource", "singleton", "apiSingleton")
_DECLARING = (*_METHODS, "match", "group", *_RESOURCES, *(f"{each}s" for each in _RESOURCES))
_WITHOUT_ROUTES = (
    *("model", "bind*", "pattern*", "macro", "mixin", "has*", "is", "uses", "current*", "get*", "matched"),
    *("*Middleware*", "middlewareGroup", "resourceVerbs", "*esourceParameters", "substitute*", "mount"),
)
"""The router's other methods. Any that is not known is taken for a library's macro."""
_LOADING = ("require", "loadRoutesFrom")
_LIBRARY_ROUTES = "{Illuminate.Support.Facades.{Auth,Broadcast},Auth,Broadcast,Laravel.*}.routes"


@dataclass(frozen=True)
class _Group:
    """All that the groups around a route say about it."""

    prefix: str = ""
    namespace: str = ""
    controller: Declared | None = None
    guards: tuple[Guard, ...] = ()
    excluded: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()


def find_routes(code: SourceCode, findings: Findings) -> None:
    """Add the routes of each function or file that declares some, and that no other of them runs."""
    sites = [site for site in code.sites_named("php", _DECLARING) if _is_router(_chain(site)[0].receiver)]
    sites += code.sites_named("php", ["withRouting", "loadRoutesFrom"])
    starts = list(dict.fromkeys(map(_outermost_block, sites)))
    controllers = LaravelControllers(code)

    trial = _Registrar(code, Findings(), controllers, starts)
    for block in starts:
        trial.run([block], _Group())
    registrar = _Registrar(code, findings, controllers, starts)
    for block in starts:
        if (block.file, block.body) not in trial.walk.entered:
            # Whatever loads a file that no code here names may give it a prefix.
            may_have_prefix = trial.lost_a_prefix or posixpath.basename(block.file.path) == "api.php"
            is_unknown = may_have_prefix and block.body is None and "bootstrap/" not in block.file.path
            registrar.run([block], _Group(prefix=UNKNOWN if is_unknown else ""))
    for site in code.calls("php", _LIBRARY_ROUTES):
        findings.add_route_gap(
            f"`{site.callee.source}` adds a library's routes, which were not read.", site.place
        )


def _is_router(receiver: Expression) -> bool:
    """Say whether this is the facade or the router. A file of routes is handed the latter as `$router`."""
    if receiver.matches(_FACADES + _ROUTERS):
        return True
    is_untyped = all("(#" in each.name or "$router" in each.name for each in receiver.outside)
    return receiver.last_name == "$router" and is_untyped and not receiver.classes


def _chain(last: CallSite) -> list[CallSite]:
    """Return the calls of `a()->b()->c()`, from left to right."""
    links = [last]
    while earlier := links[-1].receiver.site:
        links.append(earlier)
    return links[::-1]


def _outermost_block(site: CallSite) -> RouteBlock:
    """Return the named function around a site, or else the top of its file."""
    bodies, body = site.file.facts.bodies, site.fact.around.body
    while body is not None and bodies[body].defines is None:
        body = bodies[body].around.body
    return RouteBlock(site.file, body)


def _arguments_of_chain(last: CallSite) -> Iterator[Expression]:
    for link in _chain(last):
        for argument in link.arguments:
            yield from (argument, *argument.items, *(value for _, value in argument.pairs))


def _options(links: Iterable[CallSite], array: Expression) -> _Options:
    """Return the arguments of chained calls by their names, with the keys of an array that says the same."""
    options: _Options = defaultdict(list)
    for key, value in array.pairs:
        options["withoutMiddleware" if key.text == "excluded_middleware" else key.text or ""].append(value)
    for link in links:
        options[link.name] += link.arguments
    return dict(options)


class _Registrar:
    """Runs blocks of routes. `starts` are the functions and files that use the router."""

    def __init__(
        self, code: SourceCode, findings: Findings, controllers: LaravelControllers, starts: list[RouteBlock]
    ) -> None:
        self._code, self._findings, self._controllers = code, findings, controllers
        self._starts = {(block.file, block.body) for block in starts}
        macros = [site for site in code.sites_named("php", ["macro"]) if _is_router(site.receiver)]
        self._macros = {site.argument(0).text: site.argument(1).functions for site in macros}
        self.walk = BlockWalk(findings)
        self.lost_a_prefix = False
        """Whether a group with a prefix loads a file that could not be told."""

    def run(self, blocks: Iterable[RouteBlock], group: _Group) -> None:
        """Add the routes that these blocks declare inside a group."""
        for block in blocks:
            continued = {site.receiver.site for site in block.sites}
            for site in self.walk.sites(block):
                inner = replace(group, conditions=(*group.conditions, *site.conditions))
                if not _is_router(_chain(site)[0].receiver):
                    self._other_call(site, inner)
                elif site not in continued:
                    for each in site.contexts(_arguments_of_chain):
                        self._statement(_chain(each), inner)

    def _other_call(self, site: CallSite, group: _Group) -> None:
        if site.name in _LOADING:
            for each in site.contexts(lambda s: s.arguments):
                self._load(each, each.argument(0), group)
        elif site.name == "withRouting":
            self._with_routing(site, group)
        else:
            called = [each for each in site.targets if (each.file, each.body) in self._starts]
            self.run(blocks_of(called, site), group)
            self.run(blocks_of(function for each in site.arguments for function in each.functions), group)

    def _with_routing(self, site: CallSite, group: _Group) -> None:
        """`Application::configure()->withRouting(web: ..., api: ...)`."""
        api_prefix = text_of(site.keyword("apiPrefix"))
        for name, prefix in (("api", "api" if api_prefix is None else api_prefix), ("web", "")):
            if files := site.keyword(name):
                self._load(site, files, replace(group, prefix=prefix, guards=(Guard(name, files.place),)))
        if health := text_of(site.keyword("health")):
            self._add(site, group, ["GET"], health, Handler())
        self.run(blocks_of(site.argument(0, "using").functions + site.keyword("then").functions), group)

    def _load(self, site: CallSite, given: Expression, group: _Group) -> None:
        """Run a closure, or the files that a path or a list of paths names."""
        for item in given.items:
            blocks = blocks_of(item.functions) or [RouteBlock(each) for each in included_files(item)]
            if not blocks and (site.name != "require" or group != _Group(conditions=group.conditions)):
                self._findings.add_route_gap(
                    "The file of routes that is loaded here could not be told.", site.place
                )
                self.lost_a_prefix = self.lost_a_prefix or bool(group.prefix.strip("/"))
            self.run(blocks, group)

    def _inside(self, outer: _Group, options: _Options) -> _Group:
        """Return a group with the options of a group or a route inside it."""
        prefix, namespace, controller = outer.prefix, outer.namespace, outer.controller
        for each in options.get("prefix", ()):
            prefix = join_paths(prefix, text_of(each) or "")
        for each in options.get("namespace", ()):
            added = (text_of(each) or "").replace(UNKNOWN, "")
            namespace = added if added.startswith("\\") else f"{namespace}\\{added}".rstrip("\\")
        for each in options.get("controller", ()):
            controller = self._controllers.controller(each, namespace)
        guards = [g for each in options.get("middleware", ()) for g in self._controllers.guards(each)]
        if ability := options.get("can"):
            guards.append(Guard(f"can:{text_of(ability[0])}", ability[0].place))
        without = [
            g.name for each in options.get("withoutMiddleware", ()) for g in self._controllers.guards(each)
        ]
        domains = [f"domain: {each.source}" for each in options.get("domain", ())]
        return _Group(
            prefix,
            namespace,
            controller,
            (*outer.guards, *guards),
            (*outer.excluded, *without),
            (*outer.conditions, *domains),
        )

    def _statement(self, links: list[CallSite], group: _Group) -> None:
        site = next((each for each in links if each.name in _DECLARING or each.name in self._macros), None)
        if site is None:
            if not patterns.matches([links[0].name], _WITHOUT_ROUTES):
                self._findings.add_route_gap(
                    f"`{links[-1].name}` may add routes, which were not read.", links[-1].place
                )
            return
        others = [each for each in links if each is not site]
        if site.name not in _DECLARING:
            inner = self._inside(group, _options(others, site.argument(None)))
            self.run(blocks_of(self._macros[site.name], site), inner)
        elif site.name == "group":
            attributes = site.argument(0 if len(site.arguments) > 1 else None)
            if attributes and not any(type(each) in (MapValue, ListValue) for each in attributes.values):
                group = replace(group, prefix=join_paths(group.prefix, UNKNOWN))
            self._load(site, site.argument(-1), self._inside(group, _options(others, attributes)))
        elif site.name in _RESOURCES:
            self._resource(
                site, site.argument(0), site.argument(1), _options(others, site.argument(2)), group
            )
        elif site.name.removesuffix("s") in _RESOURCES:
            for name, controller in site.argument(0).pairs:
                self._resource(site, name, controller, _options(others, site.argument(1)), group)
        else:
            self._route(site, others, group)

    def _route(self, site: CallSite, others: list[CallSite], group: _Group) -> None:
        first = 1 if site.name == "match" else 0
        methods = texts_of(site.argument(0, "methods")) if first else [_METHODS[site.name]]
        paths, action = texts_of(site.argument(first, "uri")), site.argument(first + 1, "action")
        if site.name == "fallback":
            paths, action = ["{fallbackPlaceholder}"], site.argument(0)
        options = _options(others, action)
        inner = self._inside(group, options)
        # In an array with options, the handler is under `uses` or has no key.
        action = (options.get("uses") or options.get("") or [action])[0]
        handler = Handler()
        if site.name not in _WITHOUT_HANDLER:
            handler = self._controllers.handler(action, inner.namespace, inner.controller)
        for path in paths:
            self._add(site, inner, methods, path, handler)

    def _resource(
        self, site: CallSite, name: Expression, controller: Expression, options: _Options, group: _Group
    ) -> None:
        if UNKNOWN in listed(options, "only") | listed(options, "except"):
            self._findings.add_route_gap("Which actions this resource has could not be read.", site.place)
        inner = self._inside(group, options)
        cls = self._controllers.controller(controller, inner.namespace)
        for route in resource_routes(site.name, text_of(name) or "", options):
            self._add(site, inner, route.methods, route.path, self._controllers.method(cls, route.action))

    def _add(self, site: CallSite, group: _Group, methods: list[str], path: str, handler: Handler) -> None:
        if UNKNOWN in methods:
            self._findings.add_route_gap("The methods of this route could not be read.", site.place)
        add_routes(
            self._findings,
            framework="Laravel",
            methods=[each for each in methods if each != UNKNOWN],
            path=plain_path(join_paths(group.prefix, path).rstrip("/"), PathSyntax.BRACES),
            place=site.place,
            handler=replace_fields(handler, guards=()),
            guards=[each for each in (*group.guards, *handler.guards) if each.name not in group.excluded],
            conditions=group.conditions,
        )
