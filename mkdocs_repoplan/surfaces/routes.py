"""Recognises HTTP routes, and joins them to the prefixes that their routers are mounted at."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.surfaces.code import SCRIPTS, Codebase, CodeNode
from mkdocs_repoplan.surfaces.file_routes import file_routes
from mkdocs_repoplan.surfaces.model import Place, Route

_VERBS = "get|post|put|patch|delete|head|options"
_ROUTING = rf"{_VERBS}|{_VERBS.upper()}|all|Any|route|api_route|websocket|add_url_rule|add_api_route"
_MOUNTING = "register_blueprint|include_router|use|route"
_APPLICATION = re.compile(r"(\w+\.)?(Flask|FastAPI|Quart)|express|require\(.express.\)|gin\.(Default|New)")
_ROUTER = re.compile(r"(\w+\.)?(Blueprint|APIRouter|Router|Hono|OpenAPIHono)|require\(.express.\)\.Router")
_ROUTER_TYPE = re.compile(r"\b(gin\.(Engine|RouterGroup|IRoute\w+)|Flask|FastAPI|APIRouter|Express|Hono)\b")
_FRAMEWORKS = ("flask", "fastapi", "quart", "express", "hono", "gin-gonic")
_MAPPING = re.compile(r"@(?:[\w.]+\.)?(Get|Post|Put|Patch|Delete|Request)Mapping\b(.*)", re.S)
_UNKNOWN = "…"


@dataclass(frozen=True)
class _Spot:
    """A path below a router."""

    router: Hashable
    path: str = ""
    replaces: bool = False
    """Whether a router that is mounted here loses its own prefix, as a Flask blueprint does."""


@dataclass
class _Routers:
    """Which router is mounted where."""

    mounts: dict[Hashable, list[_Spot]] = field(default_factory=lambda: defaultdict(list))
    prefixes: dict[Hashable, str] = field(default_factory=dict)
    roots: set[Hashable] = field(default_factory=set)

    def locate(self, expr: CodeNode | None, depth: int = 0) -> _Spot | None:
        """Return the router that an expression is proved to be."""
        if expr is None or depth > 100:
            return None
        made = expr.origin
        if "parameter" in made.node.type:
            return _Spot(made.holders[0].id) if _ROUTER_TYPE.search(made.text) else None
        if not made.is_call:
            return None
        maker = made.callee.text
        if (_APPLICATION.fullmatch(maker) or _ROUTER.fullmatch(maker)) and made.source.mentions(*_FRAMEWORKS):
            self.prefixes[made] = _path(made.argument(None, "prefix", "url_prefix"))
            if _APPLICATION.fullmatch(maker):
                self.roots.add(made)
            return _Spot(made)
        if not re.fullmatch(f"{_ROUTING}|use|Use|Group|basePath", made.name):
            return None
        base = self.locate(made.receiver, depth + 1)
        if base and made.name in ("Group", "basePath", "route") and (made.name != "route" or _is_stem(made)):
            return replace(base, path=_join(base.path, _path(made.argument(0))))
        return base

    def paths(self, spot: _Spot, seen: tuple[Hashable, ...] = ()) -> Iterator[tuple[str, bool]]:
        """Yield each full path of a spot, and whether it is proved to start at the root."""
        own = _join(self.prefixes.get(spot.router, ""), spot.path)
        mounts = [] if spot.router in seen else self.mounts[spot.router]
        if not mounts:
            yield own, spot.router in self.roots
        for mount in mounts:
            path = _join(mount.path, spot.path if mount.replaces else own)
            yield from self.paths(_Spot(mount.router, path), (*seen, spot.router))


_Found = tuple[str, _Spot, Place, str | None]


def find_routes(codebase: Codebase) -> tuple[Route, ...]:
    """Return the routes in the order of their files and lines."""
    routers = _Routers()
    found = [*_registered(codebase, routers), *_django(codebase, routers), *_spring(codebase, routers)]
    routes = (
        Route(method, "/" + path.removeprefix("/"), place, handler, rooted and _UNKNOWN not in path)
        for method, spot, place, handler in found
        for path, rooted in routers.paths(spot)
    )
    placed = file_routes(codebase.inventory, codebase.graph)
    return tuple(sorted(dict.fromkeys((*routes, *placed)), key=lambda route: route.place))


def _registered(codebase: Codebase, routers: _Routers) -> Iterator[_Found]:
    """Yield the routes of Flask, FastAPI, Express, Hono and gin, and note in `routers` what is mounted where.

    A route is a call on an object that is proved to be a router. Only the files that name a framework, and
    those that import such a file, are searched.
    """
    languages = ("python", "go", *SCRIPTS)
    users = {source.path for source in codebase.mentioning(languages, "flask", "fastapi", *_imports())}
    imports = [edge for path in users for edge in codebase.graph.incoming(path, Relation.IMPORTS)]
    imported = {edge.target for edge in imports if edge.source in codebase.sources}
    users |= {edge.source for edge in imports}
    for source in (source for path, source in codebase.sources.items() if path in users):
        if source.language not in languages:
            continue
        if source.language == "go":
            for call in source.calls(r"\w+"):
                # A function that is handed a group registers its routes there.
                if (given := call.argument(0)) and (callee := call.symbol) and "gin." in callee.signature:
                    routers.mounts[callee.id] += filter(None, [routers.locate(given)])
        for call in source.calls(f"{_ROUTING}|{_MOUNTING}"):
            if not (spot := routers.locate(call.receiver)):
                continue
            if re.fullmatch(_MOUNTING, call.name) and not call.decorated:
                _mount(call, spot, routers)
            else:
                yield from _route(call, spot)
        # Hono has no class for an application: the one that nothing imports is what the host serves.
        if source.mentions("new Hono") and source.path not in imported:
            routers.roots.update(spot.router for spot in [routers.locate(source.default_export)] if spot)


def _imports() -> list[str]:
    """Return the ways to name a framework whose name is also a common word."""
    return ["quart ", 'gin-gonic/gin"', *(q + name for q in "'\"" for name in (f"express{q}", "hono"))]


def _mount(call: CodeNode, spot: _Spot, routers: _Routers) -> None:
    prefix = call.argument(None, "prefix", "url_prefix")
    if call.source.language in SCRIPTS and call.arguments[1:]:
        first = call.arguments[0]
        prefix = None if first.origin.is_call or (first.handler and first.string is None) else first
    for child in filter(None, map(routers.locate, call.arguments)):
        replaces = prefix is not None and call.name == "register_blueprint"
        routers.mounts[child.router].append(_Spot(spot.router, _join(spot.path, _path(prefix)), replaces))


def _route(call: CodeNode, spot: _Spot) -> Iterator[_Found]:
    path, target = call.argument(0, "path", "rule"), call.argument(-1, "view_func", "endpoint")
    if definition := call.decorated:
        handler: str | None = definition.holders[0].id
    elif call.source.language in SCRIPTS and spot.path and path and _follows_stem(call):
        path, handler = None, target.handler if target else None
    elif target and target != path:
        handler = (call.argument(None, "view_func") or target).handler
    else:
        return  # `app.get("env")` reads a setting.
    listed = call.argument(None, "methods")
    methods = re.findall(r"""["'](\w+)["']""", listed.origin.text) or ["ANY"] if listed else []
    implied = "GET" if "route" in call.name or "rule" in call.name else call.name.replace("all", "any")
    for method in methods or [implied]:
        yield method.upper(), replace(spot, path=_join(spot.path, _path(path))), call.place, handler


def _is_stem(call: CodeNode) -> bool:
    """Say whether this is Express' `route(path)`, whose methods take no path."""
    return call.is_call and call.name == "route" and len(call.arguments) == 1


def _follows_stem(call: CodeNode | None) -> bool:
    while call and call.is_call and not _is_stem(call):
        call = call.receiver
    return bool(call and _is_stem(call))


def _django(codebase: Codebase, routers: _Routers) -> Iterator[_Found]:
    """Each module with `urlpatterns` is a router."""
    sources = codebase.mentioning(("python",), "urlpatterns")

    def module(name: str) -> str | None:
        tails = tuple(f"/{name.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))
        fitting = [source.path for source in sources if f"/{source.path}".endswith(tails)]
        return fitting[0] if len(fitting) == 1 else None

    def pattern(call: CodeNode) -> str:
        written = _path(call.argument(0, "route"))
        return written if call.name == "path" else written.removeprefix("^").removesuffix("$")

    for source in codebase.mentioning(("python",), "ROOT_URLCONF ="):
        for match, _ in source.find(r"""ROOT_URLCONF = ["']([\w.]+)"""):
            routers.roots.add(module(match[1].decode()))
    for source in sources:
        calls = dict.fromkeys(source.calls("path|re_path|url") if source.mentions("django") else ())
        for call in calls:
            if not (view := call.argument(1, "view")):
                continue
            outer = [pattern(ancestor) for ancestor in call.ancestors() if ancestor in calls]
            listed = any(ancestor.text.startswith("urlpatterns") for ancestor in call.ancestors())
            spot = _Spot(source.path if listed else call, "".join([*reversed(outer), pattern(call)]))
            included = view.argument(0) if view.name == "include" else None
            if included and (child := module(included.string or included.text)):
                routers.mounts[child].append(spot)
            elif not included or included.node.type != "list":
                yield "ANY", spot, call.place, view.handler


def _spring(codebase: Codebase, routers: _Routers) -> Iterator[_Found]:
    """A method's mapping, below that of its class."""
    routers.roots.add("spring")
    for source in codebase.mentioning(("java", "kotlin"), "springframework.web"):
        for symbol in codebase.graph.defined_in(source.path):
            holder = codebase.graph.symbols[symbol.parent or source.path]
            if symbol.kind != "method" or any("FeignClient" in mark for mark in holder.decorators):
                continue
            place = Place(source.path, symbol.start, symbol.end)
            for prefix in dict.fromkeys(path for _, path in _mappings(holder)) or [""]:
                for method, path in _mappings(symbol):
                    yield method, _Spot("spring", _join(prefix, path)), place, symbol.id


def _mappings(symbol: Symbol) -> Iterator[tuple[str, str]]:
    value = r"""[{\[](?:"[^"]*"|[^"}\]])*|(?:"[^"]*"|[^,)])+"""
    for mapping in filter(None, map(_MAPPING.match, symbol.decorators)):
        given = re.search(rf"(?:^\(\s*+(?!\w+\s*=)|\b(?:value|path)\s*=\s*)({value})", mapping[2])
        literal = given and not re.search(r"[\w+]", re.sub(r'"[^"]*"', "", given[1]))
        paths = re.findall(r'"([^"]*)"', given[1]) if given and literal else [_UNKNOWN if given else ""]
        methods = re.findall(r"RequestMethod\.(\w+)", mapping[2]) or [mapping[1].replace("Request", "any")]
        yield from ((method.upper(), path) for method in methods for path in paths or [""])


def _path(expr: CodeNode | None) -> str:
    if expr is None:
        return ""
    return _UNKNOWN if (path := expr.string) is None else path


def _join(prefix: str, path: str) -> str:
    return f"{prefix.removesuffix('/')}/{path.removeprefix('/')}" if prefix and path else prefix or path
