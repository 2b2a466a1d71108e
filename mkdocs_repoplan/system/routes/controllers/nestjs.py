"""What a NestJS application adds to its controllers: prefixes, versions, middleware and global guards.

A full path is the global prefix, the version, the module's path, the controller's and the method's.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Gap, Guard
from mkdocs_repoplan.system.routes.arguments import flattened, method_in_name
from mkdocs_repoplan.system.routes.controllers.annotations import matching
from mkdocs_repoplan.system.routes.controllers.applications import Applications
from mkdocs_repoplan.system.routes.controllers.reader import ControllerRoute
from mkdocs_repoplan.system.routes.defaults import texts_by_default
from mkdocs_repoplan.system.routes.handlers import guard_of
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path

_FAMILY = "javascript"
_MAX_MODULE_DEPTH = 10
_WILDCARD = re.compile(r"\(\.\*\)|\{/?\*\w*\}|:\w+\*|\*\w*")
_PARAMETER = re.compile(r":\w+\??")


def configured(code: SourceCode, routes: list[ControllerRoute], gaps: list[Gap]) -> list[ControllerRoute]:
    """Return the routes of controllers as they are served."""
    applications = Applications(code.calls(_FAMILY, "@nestjs/core.NestFactory.create"))
    modules = code.calls(_FAMILY, "@nestjs/common.Module")
    module_paths = _module_paths(code, modules)
    global_guards = list(_global_guards(code, modules))
    prefixing, versioning, middleware = (
        code.sites_named(_FAMILY, [name]) for name in ("setGlobalPrefix", "enableVersioning", "forRoutes")
    )
    found = []
    for route in routes:
        file = route.cls.file.path
        for module_path in module_paths.get(route.cls, [""]):
            inside = route.at(module_path, route.full_path.rstrip("/"))
            guards = [
                g for site in applications.sites_for(file, middleware) for g in _middleware(site, inside)
            ]
            guards += [guard for guard in global_guards if applications.reaches(guard.place.path, file)]
            for prefix in _global_prefixes(applications.sites_for(file, prefixing), inside):
                for version in _versions(applications.sites_for(file, versioning), inside):
                    found.append(inside.behind(guards).at(prefix, version, inside.full_path.rstrip("/")))
    return found


def _global_prefixes(calls: list[CallSite], route: ControllerRoute) -> list[str]:
    """Return the prefix that `setGlobalPrefix` gives to a route, or each one that it may give."""
    found = []
    for call in calls[-1:]:
        if not any(_covers(each, route) for each in call.argument(1).get("exclude").items):
            settled = call.contexts(lambda site: [site.argument(0)])
            found += [text.strip("/") for site in settled for text in texts_by_default(site.argument(0))]
    return list(dict.fromkeys(found)) or [""]


def _versions(calls: list[CallSite], route: ControllerRoute) -> list[str]:
    """Return the parts such as `v1` that a route has in its paths, if versions are told by the path."""
    if not calls:
        return [""]
    options = calls[-1].argument(0)
    if options.get("type") and options.get("type").last_name != "URI":
        return [""]
    stated = [
        *(each.arguments(Selector(0)) for each in matching(route.annotations, "*.Version")),
        *(
            each.arguments(Selector(keyword="version"))
            for each in matching(route.class_annotations, "*.Controller")
        ),
    ]
    prefix = "" if options.get("prefix").literals == [False] else options.get("prefix").text or "v"
    found = []
    for version in flattened(next(filter(None, stated), [options.get("defaultVersion")])):
        is_neutral = version.matches("*.VERSION_NEUTRAL")
        found += [""] if is_neutral else [prefix + text for text in version.texts or [UNKNOWN]]
    return found or [""]


# Modules.


def _module_paths(code: SourceCode, modules: list[CallSite]) -> dict[Declared, list[str]]:
    """Return the paths below which `RouterModule` puts each controller."""
    controllers = {site.decorated: site.keyword("controllers") for site in modules}
    found = defaultdict(list)
    for site in code.calls(_FAMILY, "{@nestjs/core,nest-router}.RouterModule.{register,forRoutes}"):
        for module, path in _mounted_modules(site.argument(0), "", _MAX_MODULE_DEPTH):
            for item in controllers[module].items if module in controllers else ():
                for cls in item.classes:
                    found[cls].append(path)
    return dict(found)


def _mounted_modules(tree: Expression, above: str, depth: int) -> Iterator[tuple[Declared, str]]:
    """Yield the modules in a list of `{path, module, children}`, each with its path."""
    for node in tree.items if depth else ():
        written = node.get("path")
        path = join_paths(above, next(iter(written.texts), UNKNOWN) if written else "")
        yield from ((module, path) for module in node.classes or node.get("module").classes)
        yield from _mounted_modules(node.get("children"), path, depth - 1)


def _global_guards(code: SourceCode, modules: list[CallSite]) -> Iterator[Guard]:
    for site in modules:
        for provider in site.keyword("providers").items:
            if provider.get("provide").matches("@nestjs/core.APP_GUARD"):
                guard = provider.get("useClass") or provider.get("useExisting") or provider.get("provide")
                yield guard_of(guard)
    for site in code.sites_named(_FAMILY, ["useGlobalGuards"]):
        for argument in site.arguments:
            # `app.get(Guard)` takes the guard from the container.
            call = argument.site
            yield guard_of(call.argument(0) if call and call.name == "get" else argument)


# Middleware.


def _middleware(site: CallSite, route: ControllerRoute) -> list[Guard]:
    """Return what `consumer.apply(...).exclude(...).forRoutes(...)` puts before a route."""
    if not any(_covers(each, route, with_paths_below=True) for each in flattened(site.arguments)):
        return []
    link = site.receiver.site
    while link and link.name == "exclude":
        if any(_covers(each, route) for each in flattened(link.arguments)):
            return []
        link = link.receiver.site
    return [guard_of(each) for each in flattened(link.arguments)] if link and link.name == "apply" else []


def _covers(target: Expression, route: ControllerRoute, *, with_paths_below: bool = False) -> bool:
    """Say whether a controller, a path or a `{path, method}` takes in a route."""
    if target.classes:
        return route.cls in target.classes
    if method_in_name(target.get("method").last_name) not in (route.method, ANY_METHOD):
        return False
    path = plain_path(route.full_path, PathSyntax.COLONS).strip("/").split("/")
    for text in (target.get("path") or target).texts:
        wanted = _PARAMETER.sub("?*", _WILDCARD.sub("*", text)).strip("/").split("/")
        is_open = wanted[-1] == "*" or (with_paths_below and not target.pairs)
        if len(wanted) == len(path) or (is_open and len(wanted) < len(path)):
            pairs = zip(path, wanted, strict=False)
            if all(fnmatchcase(ours, theirs) for ours, theirs in pairs) or (is_open and wanted == [""]):
                return True
    return False
