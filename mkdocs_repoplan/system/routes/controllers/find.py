"""Runs the `controllers` rules of all frameworks, and adds their routes to the findings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, Gap
from mkdocs_repoplan.system.routes.controllers import aspnet_core, nestjs, spring
from mkdocs_repoplan.system.routes.controllers.reader import ControllerReader, ControllerRoute
from mkdocs_repoplan.system.routes.controllers.rules import RoutingConventions
from mkdocs_repoplan.system.routes.paths import plain_path
from mkdocs_repoplan.system.routes.records import add_routes

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_CONVENTIONS: dict[
    RoutingConventions, Callable[[SourceCode, list[ControllerRoute], list[Gap]], list[ControllerRoute]]
] = {
    RoutingConventions.SPRING: spring.configured,
    RoutingConventions.JAX_RS: spring.below_application_path,
    RoutingConventions.NESTJS: nestjs.configured,
    RoutingConventions.ASPNET_CORE: aspnet_core.configured,
}


def find_controller_routes(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the routes of the frameworks that have `controllers`."""
    for framework in frameworks:
        for rule in framework.controllers:
            reader = ControllerReader(code, framework.language, rule)
            routes = reader.routes()
            findings.gaps += reader.gaps
            if routes and rule.conventions:
                routes = _CONVENTIONS[rule.conventions](code, routes, findings.gaps)
            for route in routes:
                _add(route, framework, findings)


def _add(route: ControllerRoute, framework: Framework, findings: Findings) -> None:
    if route.method == UNKNOWN:
        findings.add_route_gap("This route's method could not be read.", route.place)
        return
    add_routes(
        findings,
        framework=framework.name,
        methods=[route.method],
        path=plain_path(route.full_path, framework.path_syntax),
        place=route.place,
        handler=route.action.handler(route.cls),
        guards=route.guards,
        conditions=route.conditions,
    )
