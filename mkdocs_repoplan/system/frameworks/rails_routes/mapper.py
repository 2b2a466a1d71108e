"""Runs the statements of a file of routes, as `ActionDispatch::Routing::Mapper` does."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from mkdocs_repoplan.languages.lowering.terms import SiteKind, ThisTerm
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.frameworks.rails_routes.controllers import RailsControllers
from mkdocs_repoplan.system.frameworks.rails_routes.devise import devise_routes
from mkdocs_repoplan.system.frameworks.rails_routes.scopes import (
    RailsOptions,
    RailsScope,
    ScopeLevel,
    action_options,
    has_unread_options,
    names_of,
    options_of,
    positional,
)
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Guard
from mkdocs_repoplan.system.routes.blocks import BlockWalk, RouteBlock, blocks_of, text_of, texts_of
from mkdocs_repoplan.system.routes.handlers import Handler, handler_of
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.routes.records import add_routes

_VERBS = ("get", "post", "put", "patch", "delete", "options")
_PARTS: dict[str, Callable[[RailsScope], RailsScope]] = {
    "collection": RailsScope.collection,
    "member": RailsScope.member,
    "new": RailsScope.new,
    "nested": RailsScope.nested,
}
_ACTIONS = {
    "index": ("collection", ["GET"]),
    "create": ("collection", ["POST"]),
    "new": ("new", ["GET"]),
    "edit": ("member", ["GET"]),
    "show": ("member", ["GET"]),
    "update": ("member", ["PATCH", "PUT"]),
    "destroy": ("member", ["DELETE"]),
}
_WITHOUT_ROUTES = re.compile(
    r"direct|resolve|default_url_options|require.*|include|extend|puts|warn|raise|exit|.*\?"
)
_CONTROLLER_AND_ACTION = re.compile(r"/?([-\w]+(?:/[-\w]+)*)/([-\w]+)")
_ACTION = re.compile(r"[-\w]+")


def find_routes(code: SourceCode, findings: Findings) -> None:
    """Add the routes of each application. An engine that none of them mounts has an unknown prefix."""
    draws = [
        site
        for site in code.sites_named("ruby", ["draw", "append", "prepend"])
        if site.receiver.last_name == "routes" and site.argument(-1).functions
    ]
    engines = [site for site in draws if _is_engine(_owner(site))]
    mapper = _Mapper(code, findings, engines)
    for site in draws:
        if site not in engines:
            mapper.draw(site, RailsScope())
    for site in engines:
        if site not in mapper.drawn:
            mapper.draw(site, RailsScope(path=UNKNOWN, shallow_path=UNKNOWN))


def _owner(draw: CallSite) -> Expression:
    """Return the `Blog::Engine` of `Blog::Engine.routes.draw`."""
    routes = draw.receiver.site
    return routes.receiver if routes else draw.receiver


def _is_engine(owner: Expression) -> bool:
    return owner.last_name == "Engine" or any(each.extends("Rails.Engine") for each in owner.classes)


def _is_api_only(draw: CallSite) -> bool:
    path = posixpath.join(posixpath.dirname(draw.file.path), "application.rb")
    file = draw.file.code.files.get(path)
    indexes = file.assignments_to.get("api_only", []) if file else []
    return any(file and Expression(file, file.facts.assignments[i].value).literals == [True] for i in indexes)


def _is_on_router(site: CallSite) -> bool:
    receiver = site.receiver
    if not receiver or type(receiver.term) is ThisTerm:
        return site.kind is SiteKind.CALL or site.name == "new"
    return receiver.matches("*with_options(#0)")


def _arguments_and_pairs(site: CallSite) -> list[Expression]:
    """Return all that a loop may fill in, which includes both sides of `path => action`."""
    pairs = [each for argument in site.arguments for pair in argument.pairs for each in pair]
    return [*site.arguments, *site.keywords.values(), *pairs]


class _Mapper:
    """Runs blocks of routes. `_STATEMENTS`, at the end, has the method for each of the router's own."""

    def __init__(self, code: SourceCode, findings: Findings, engines: list[CallSite]) -> None:
        self._code, self._findings, self._engines = code, findings, engines
        self._controllers = RailsControllers(code)
        self._walk = BlockWalk(findings)
        self._concerns: dict[str, list[FunctionValue]] = {}
        self.drawn: set[CallSite] = set()

    def draw(self, site: CallSite, scope: RailsScope) -> None:
        """Run the block of `routes.draw`."""
        self.drawn.add(site)
        isolations = (s for cls in _owner(site).classes for s in cls.sites if s.name == "isolate_namespace")
        module = next((each.argument(0).source.strip(":").replace("::", "/") for each in isolations), "")
        scope = replace(scope, module=module, is_api=_is_api_only(site))
        self._run_block(site, scope.only_if(*site.conditions))

    def _run_block(self, site: CallSite, scope: RailsScope) -> None:
        self._run(blocks_of(site.argument(-1).functions), scope)

    def _run(self, blocks: Iterable[RouteBlock], scope: RailsScope) -> None:
        for block in blocks:
            for site in self._walk.sites(block):
                inner = scope.only_if(*site.conditions)
                if not _is_on_router(site):
                    self._other_call(site, inner)
                    continue
                for each in site.contexts(_arguments_and_pairs):
                    if site.name in _STATEMENTS and has_unread_options(each):
                        self._findings.add_route_gap(
                            "The options that are given here could not be read.", site.place
                        )
                    _STATEMENTS.get(site.name, _Mapper._unknown)(self, each, inner)

    def _other_call(self, site: CallSite, scope: RailsScope) -> None:
        """A call on something else, such as `each`, may run a block or a lambda with routes."""
        if site.name == "call":
            self._run(blocks_of(site.receiver.functions, site), scope)
        elif site.receiver.last_name != "routes":
            self._run_block(site, scope)

    def _unknown(self, site: CallSite, scope: RailsScope) -> None:
        """A method that the repository or a gem adds to the router."""
        blocks = blocks_of(site.argument(-1).functions)
        if _WITHOUT_ROUTES.fullmatch(site.name):
            return
        if site.targets and not blocks:
            self._run(blocks_of(site.targets, site), scope)
        elif any(each.name in _STATEMENTS for block in blocks for each in block.sites):
            self._findings.add_route_gap(f"`{site.name}` may change the routes in its block.", site.place)
            self._run(blocks, scope)
        else:
            self._findings.add_route_gap(f"`{site.name}` may add routes, which were not read.", site.place)

    # Blocks.

    def _scope(self, site: CallSite, scope: RailsScope) -> None:
        options = options_of(site)
        self._run_block(site, scope.scoped("/".join(names_of(site)) or text_of(options.get("path")), options))

    def _namespace(self, site: CallSite, scope: RailsScope) -> None:
        self._run_block(site, scope.namespace(text_of(site.argument(0)) or "", options_of(site)))

    def _controller(self, site: CallSite, scope: RailsScope) -> None:
        self._run_block(site, replace(scope, controller=text_of(site.argument(0))))

    def _shallow(self, site: CallSite, scope: RailsScope) -> None:
        self._run_block(site, replace(scope, is_shallow=True))

    def _constraints(self, site: CallSite, scope: RailsScope) -> None:
        constraint = site.argument(0) if len(site.arguments) > 1 else None
        self._run_block(site, scope.constrained(constraint, site.keywords))

    def _authenticated(self, site: CallSite, scope: RailsScope) -> None:
        self._run_block(site, replace(scope, guards=(*scope.guards, Guard(site.name, site.place))))

    def _part(self, site: CallSite, scope: RailsScope) -> None:
        if scope.resources:
            self._run_block(site, _PARTS[site.name](scope))

    def _concern(self, site: CallSite, scope: RailsScope) -> None:
        self._concerns[site.argument(0).text or ""] = site.argument(-1).functions

    def _use_concerns(self, site: CallSite, scope: RailsScope, names: list[str] | None = None) -> None:
        for name in names_of(site) if names is None else names:
            if not self._concerns.get(name):
                self._findings.add_route_gap(f"The routes of the concern `{name}` were not read.", site.place)
            self._run(blocks_of(self._concerns.get(name, ())), scope)

    def _draw_file(self, site: CallSite, scope: RailsScope) -> None:
        folder, found, _ = f"/{site.file.path}".rpartition("/config/routes")
        file = self._code.files.get(f"{folder}{found}/{site.argument(0).text}.rb".lstrip("/"))
        if file is None:
            self._findings.add_route_gap("The file of routes that is drawn here was not found.", site.place)
        else:
            self._run([RouteBlock(file)], scope)

    def _mount(self, site: CallSite, scope: RailsScope) -> None:
        app, at = next(iter(site.argument(0).pairs), (site.argument(0), site.keyword("at")))
        path = join_paths(scope.path, text_of(at) or "")
        draws = [each for each in self._engines if _identity(_owner(each)) == _identity(app)]
        if not draws or not app.classes:
            self._findings.add_route_gap(
                f"`{app.source}` serves routes of its own under `{_plain(path)}`.", site.place
            )
        for each in draws:
            self.draw(each, RailsScope(path, path, guards=scope.guards, conditions=scope.conditions))

    # Routes.

    def _resources(self, site: CallSite, scope: RailsScope) -> None:
        options, is_singleton = options_of(site), site.name == "resource"
        for name in names_of(site):
            inner = scope.resource(name, options, is_singleton=is_singleton)
            self._run_block(site, inner)
            self._use_concerns(site, inner, texts_of(options.get("concerns")))
            for action in self._actions(site, action_options(options) or scope.actions, scope):
                if action == "index" and is_singleton:
                    continue
                part, methods = _ACTIONS[action]
                below = inner.path_names.get(action, action) if action == "edit" else ""
                handler = self._action(site, inner.controller_path(inner.controller or ""), action)
                self._add(site, _PARTS[part](inner).under(below), methods, handler)

    def _actions(self, site: CallSite, options: RailsOptions, scope: RailsScope) -> list[str]:
        """Return those of the seven usual actions that a resource surely has."""
        only, excepted = texts_of(options.get("only")), texts_of(options.get("except"))
        if UNKNOWN in only + excepted:
            self._findings.add_route_gap("Which actions this resource has could not be read.", site.place)
        if "only" not in options and not has_unread_options(site):
            only = [each for each in _ACTIONS if not scope.is_api or each not in ("new", "edit")]
        return [each for each in _ACTIONS if each in only and not {each, UNKNOWN} & set(excepted)]

    def _root(self, site: CallSite, scope: RailsScope) -> None:
        if scope.level is ScopeLevel.RESOURCE and not scope.resources[-1].is_singleton:
            scope = scope.collection()
        options = options_of(site)
        if site.argument(0) and not site.argument(0).pairs:
            options["to"] = site.argument(0)
        self._route(site, scope, "/", options)

    def _match(self, site: CallSite, scope: RailsScope) -> None:
        """`get "a", to: "b#c"`, `get "a" => "b#c"` or `get :a`."""
        options = options_of(site)
        paths = [item for each in positional(site) for item in each.items]
        if not paths and site.argument(0).pairs:
            path, options["to"] = site.argument(0).pairs[0]
            paths = [path]
        for path in paths:
            is_action = all(each.source.startswith(":") for each in path.origins)
            for text in texts_of(path):
                self._route(site, scope, text, options, is_action=is_action)

    def _route(
        self, site: CallSite, scope: RailsScope, name: str, options: RailsOptions, *, is_action: bool = False
    ) -> None:
        options = {**scope.defaults, **options}
        part = text_of(options.get("on"))
        if scope.resources and part in _PARTS:
            scope = _PARTS[part](scope)
        elif scope.level is ScopeLevel.RESOURCE:
            scope = scope.member() if scope.resources[-1].is_singleton else scope.nested()
        path = text_of(options.get("path")) if is_action else name
        if path is None:
            is_implied = scope.level is ScopeLevel.ACTIONS and name in _ACTIONS and name != "edit"
            path = "" if is_implied else scope.path_names.get(name, name)
        methods = [site.name] if site.name in _VERBS else texts_of(options.get("via"))
        inner = replace(scope.under(path), defaults=options).constrained(options.get("constraints"), {})
        methods = methods or ["get" if site.name == "root" else "all"]
        self._add(site, inner, methods, self._target(site, scope, name, options))

    def _target(self, site: CallSite, scope: RailsScope, name: str, options: RailsOptions) -> Handler:
        """Return the handler that a route's options name, or else its path: `get "boats/search"`."""
        to = options.get("to")
        controller = text_of(options.get("controller")) or scope.controller
        action = text_of(options.get("action"))
        if to and not to.text:
            return handler_of(to) if to.functions else Handler()
        if to and to.text and "#" in to.text:
            controller, _, action = to.text.partition("#")
        elif to:
            controller, action = (controller, to.text) if to.source.startswith(":") else (to.text, action)
        elif action is None and (found := _CONTROLLER_AND_ACTION.fullmatch(name.removesuffix("(.:format)"))):
            controller, action = found[1].replace("-", "_"), found[2].replace("-", "_")
        if action is None and _ACTION.fullmatch(name):
            action = name.replace("-", "_")
        return self._action(site, scope.controller_path(controller or ""), action or "")

    def _devise_for(self, site: CallSite, scope: RailsScope) -> None:
        options = options_of(site)
        prefix = text_of(options.get("path_prefix"))
        outer = scope if prefix is None else replace(scope, path=prefix)
        for name in names_of(site):
            for route in devise_routes(site, name, options, scope, self._findings):
                handler = self._action(site, route.controller, route.action)
                self._add(site, outer.under(route.path), route.methods, handler)
        self._run_block(site, scope)

    def _action(self, site: CallSite, controller: str, action: str) -> Handler:
        return self._controllers.handler(controller, action, site.file.path)

    def _add(self, site: CallSite, scope: RailsScope, methods: list[str], handler: Handler) -> None:
        if UNKNOWN in methods:
            self._findings.add_route_gap("The methods of this route could not be read.", site.place)
        needs_format = "format" in scope.defaults and scope.defaults["format"].literals == [True]
        add_routes(
            self._findings,
            framework="Rails",
            methods=[ANY_METHOD if each == "all" else each for each in methods if each != UNKNOWN],
            path=_plain(scope.path) + (".{format}" if needs_format else ""),
            place=site.place,
            handler=handler,
            guards=scope.guards,
            conditions=scope.conditions,
        )


def _identity(engine: Expression) -> object:
    return engine.classes or engine.source.strip(":")


def _plain(path: str) -> str:
    """Return a path with its optional parts, except the format, which nearly every route takes."""
    path = re.sub(r"[()]", "", path.replace("(.:format)", ""))
    return plain_path(re.sub("/+", "/", path).rstrip("/"), PathSyntax.COLONS) or "/"


_STATEMENTS: dict[str, Callable[[_Mapper, CallSite, RailsScope], None]] = {
    **dict.fromkeys((*_VERBS, "match"), _Mapper._match),
    **dict.fromkeys(("resources", "resource"), _Mapper._resources),
    **dict.fromkeys(_PARTS, _Mapper._part),
    **dict.fromkeys(("scope", "with_options"), _Mapper._scope),
    **dict.fromkeys(("defaults", "devise_scope", "as", "unauthenticated"), _Mapper._run_block),
    **dict.fromkeys(("authenticate", "authenticated"), _Mapper._authenticated),
    "root": _Mapper._root,
    "namespace": _Mapper._namespace,
    "controller": _Mapper._controller,
    "shallow": _Mapper._shallow,
    "constraints": _Mapper._constraints,
    "concern": _Mapper._concern,
    "concerns": _Mapper._use_concerns,
    "draw": _Mapper._draw_file,
    "mount": _Mapper._mount,
    "devise_for": _Mapper._devise_for,
}
