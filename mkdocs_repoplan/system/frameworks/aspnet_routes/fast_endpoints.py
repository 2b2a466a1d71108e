"""FastEndpoints. An endpoint is a class, whose `Configure` method calls `Get("/path")` and the like."""

from collections.abc import Iterator

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, Guard
from mkdocs_repoplan.system.routes.arguments import HTTP_METHODS, methods_of
from mkdocs_repoplan.system.routes.controllers.aspnet_core import applications_in
from mkdocs_repoplan.system.routes.controllers.guards import with_arguments
from mkdocs_repoplan.system.routes.handlers import declared_handler
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths
from mkdocs_repoplan.system.routes.records import add_routes, paths_of

_BASES = "{FastEndpoints.,}{Endpoint,EndpointWithoutRequest,EndpointWithMapping,Ep.*}"
_GUARDS = ("Authorize", "Roles", "Policies", "Permissions", "PermissionsAll", "Claims", "ClaimsAll", "Scopes")
_OPTIONS = ("RoutePrefix", "Prefix", "PrependToRoute", "DefaultVersion")
_MAX_GROUPS = 8


def find_endpoints(code: SourceCode, findings: Findings) -> None:
    """Add the routes of each endpoint."""
    applications, options = applications_in(code), list(_options(code))
    for cls in code.subclasses("csharp", _BASES):
        if "abstract" not in cls.symbol.signature.split():
            own = {
                name: value for name, value in options if applications.reaches(value.file.path, cls.file.path)
            }
            _add_endpoint(cls, own, findings)


def _options(code: SourceCode) -> Iterator[tuple[str, Expression]]:
    """Yield what `UseFastEndpoints(c => c.Endpoints.RoutePrefix = "api")` and its like set."""
    for call in code.sites_named("csharp", ["UseFastEndpoints"]):
        for name in _OPTIONS:
            for index in call.file.assignments_to.get(name, ()):
                assignment = call.file.facts.assignments[index]
                if assignment.around.site == call.index:
                    yield name, Expression(call.file, assignment.value)


def _add_endpoint(cls: Declared, options: dict[str, Expression], findings: Findings) -> None:
    configure = cls.member("Configure")
    calls = [site for site in (configure.sites if configure else cls.decorators) if not site.receiver]
    by_name = {site.name: site for site in calls}
    group_path, group_calls = _groups(by_name.get("Group"))
    before, after = _around_path(by_name, group_path, options)
    verbs = methods_of(by_name["Verbs"].arguments) if "Verbs" in by_name else []
    handler = declared_handler(cls.member("HandleAsync") or cls.member("ExecuteAsync"), cls)
    for site in calls:
        verb = site.name.removeprefix("Http").upper()
        if verb not in HTTP_METHODS and site.name != "Routes":
            continue
        given = [each for each in site.arguments if not each.functions]
        for path in (path for each in given for path in paths_of(each, PathSyntax.BRACES)):
            add_routes(
                findings,
                framework="FastEndpoints",
                methods=[verb] if verb in HTTP_METHODS else [each for each in verbs if each != UNKNOWN],
                path=join_paths(before, path, after).rstrip("/"),
                place=site.place,
                handler=handler,
                guards=_guards([*group_calls, *calls], site),
            )


def _around_path(calls: dict[str, CallSite], group: str, options: dict[str, Expression]) -> tuple[str, str]:
    """Return what comes before an endpoint's own path, and what after. A version may be in either."""
    override = calls.get("RoutePrefixOverride")
    stated = override.argument(0) if override else options.get("RoutePrefix")
    prefix = paths_of(stated, PathSyntax.BRACES)[0] if stated else ""
    version = _version(calls.get("Version"), options)
    if "PrependToRoute" in options and options["PrependToRoute"].literals == [True]:
        return join_paths(prefix, version, group), ""
    return join_paths(prefix, group), version


def _groups(call: CallSite | None) -> tuple[str, list[CallSite]]:
    """Return the path that `Group<T>()` gives, and the calls that configure that group and those above it."""
    path, calls = "", list[CallSite]()
    for _ in range(_MAX_GROUPS):
        if call is None:
            break
        groups = [cls for written in call.type_arguments for cls in written.classes]
        constructor = call.file.code.evaluator.members.constructor(groups[0]) if groups else None
        sites = constructor.sites if constructor else []
        prefixes = [site.argument(0).text for site in sites if site.name == "Configure"] or [None]
        path = join_paths(UNKNOWN if prefixes[0] is None else prefixes[0], path)
        calls = [*sites, *calls]
        call = next((site for site in sites if site.name == "Group"), None)
    return path, calls


def _version(call: CallSite | None, options: dict[str, Expression]) -> str:
    """Return the part such as `v2` of an endpoint's path. Version 0 has none."""
    given = call.argument(0) if call else options.get("DefaultVersion")
    number = next(iter(given.literals), UNKNOWN) if given else 0
    prefix = (options["Prefix"].text or UNKNOWN) if "Prefix" in options else "v"
    return f"{prefix}{number}" if number else ""


def _guards(calls: list[CallSite], route: CallSite) -> list[Guard]:
    """Return what an endpoint demands. Unless it allows anonymous users, that is at least a login."""
    if any(site.name == "AllowAnonymous" for site in calls):
        return []
    demands = [site for site in calls if site.name in _GUARDS]
    guards = [Guard(with_arguments(site.name, site.arguments), site.place) for site in demands]
    return guards or [Guard("Authorize", route.place)]
