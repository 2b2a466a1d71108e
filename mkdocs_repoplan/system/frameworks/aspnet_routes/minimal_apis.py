"""Completes the routes that `MapGet` and its like add, after the rules for routers have found them."""

from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, EntryPoint, Guard, Place
from mkdocs_repoplan.system.routes.controllers.annotations import annotations_in, matching
from mkdocs_repoplan.system.routes.controllers.guards import with_arguments
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path

_FRAMEWORK = "ASP.NET Core"
_ANONYMOUS = "AllowAnonymous"
_AUTHORIZING = ("Authorize", "RequireAuthorization")
_WITH_POLICY = ("RequireAuthorization", "RequireRateLimiting")


def complete_routes(code: SourceCode, findings: Findings) -> None:
    """Add the attributes of handlers and the names of policies, and apply `AllowAnonymous`."""
    calls = {(site.name, site.place): site for site in code.sites_named("csharp", _WITH_POLICY)}
    bases = _module_paths(code)
    for position, route in enumerate(findings.entry_points):
        if route.framework != _FRAMEWORK or _is_action(route, code):
            continue
        guards = [_with_policy(each, calls) for each in route.guards]
        attributes = annotations_in(_attributes(route, code))
        for each in matching(attributes, f"{{*.,}}{{Authorize,{_ANONYMOUS}}}"):
            policies = [each.written.argument(0, ("Policy", "Roles"))]
            guards.append(Guard(with_arguments(each.written.name, policies), each.written.place))
        if any(each.name == _ANONYMOUS for each in guards):
            guards = [each for each in guards if not each.name.startswith((_ANONYMOUS, *_AUTHORIZING))]
        name = route.name.rstrip("/")
        for module, base in bases.get(route.place.path, ()):
            if module.contains(route.place):
                name = join_paths(base, name)
                if UNKNOWN in base:
                    findings.add_route_gap("This prefix could not be read.", module)
                break
        findings.entry_points[position] = replace(
            route, name=join_paths(name), guards=tuple(guards), complete=UNKNOWN not in name
        )


def _is_action(route: EntryPoint, code: SourceCode) -> bool:
    """True for a controller's route, which is declared on its handler and not by a call elsewhere."""
    handler = code.declared(route.handler or "")
    return handler is not None and route.body is None and handler.place.contains(route.place)


def _with_policy(guard: Guard, calls: dict[tuple[str, Place], CallSite]) -> Guard:
    call = calls.get((guard.name, guard.place))
    policies = [each for each in call.arguments if not each.functions] if call else []
    return replace(guard, name=with_arguments(guard.name, policies))


def _attributes(route: EntryPoint, code: SourceCode) -> list[CallSite]:
    """Return the attributes of a route's handler, which may be a lambda."""
    if route.body is None:
        handler = code.declared(route.handler or "")
        return handler.decorators if handler else []
    file = code.files[route.body.path]
    sites = (CallSite(file, index) for index in range(len(file.facts.sites)))
    return [site for site in sites if site.kind is SiteKind.DECORATOR and route.body.contains(site.place)]


def _module_paths(code: SourceCode) -> dict[str, list[tuple[Place, str]]]:
    """Return the lines of each of Carter's modules with the path that it gives to its base class, by file."""
    found: dict[str, list[tuple[Place, str]]] = {}
    for cls in code.subclasses("csharp", "{*.,}CarterModule") if "Carter" in code.imports["csharp"] else ():
        constructor = code.evaluator.members.constructor(cls)
        for site in constructor.sites if constructor else ():
            if site.name == "super" and site.arguments:
                path = plain_path(site.argument(0).text or UNKNOWN, PathSyntax.BRACES)
                found.setdefault(cls.file.path, []).append((cls.place, path))
    return found
