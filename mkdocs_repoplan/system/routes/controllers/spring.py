"""What a Java application's configuration adds to its controllers: prefixes, placeholders and security."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap
from mkdocs_repoplan.system.routes.controllers.applications import Applications
from mkdocs_repoplan.system.routes.controllers.reader import ControllerRoute
from mkdocs_repoplan.system.routes.controllers.spring_security import SecurityChains
from mkdocs_repoplan.system.settings.property_files import property_key
from mkdocs_repoplan.system.spring_properties import default_properties

_STARTS = ("SpringBootApplication", "EnableAutoConfiguration")
_SPRING_PREFIXES = (
    "server.servlet.context-path",
    "server.context-path",
    "spring.webflux.base-path",
)
_SERVLET_PATH = "spring.mvc.servlet.path"
_JAX_RS_CONTEXTS = ("server.servlet.context-path", "quarkus.http.root-path")
_JAX_RS_PATHS = ("spring.jersey.application-path", "quarkus.rest.path", "quarkus.resteasy.path")
_PLACEHOLDER = re.compile(r"\$\{([^{}:]*)(?::([^{}]*))?\}")
"""One without another inside it."""
_MAX_PLACEHOLDERS = 8
"""Of those that each lead to the next."""
_MAX_PATH_LENGTH = 2000


class _Properties:
    """The properties that hold for each controller if no profile is active."""

    def __init__(self, code: SourceCode, applications: Applications) -> None:
        self._by_file = default_properties(code.inventory)
        self._applications = applications
        self.of = functools.cache(self._of)

    def _of(self, controller: str) -> dict[str, str]:
        """Of two values, that of the controller's own module holds."""
        module = controller.partition("src/")[0]
        files = [each for each in self._by_file if self._applications.reaches(each, controller)]
        files.sort(key=lambda each: each.partition("src/")[0] == module)
        return {key: value for file in files for key, value in self._by_file[file].items()}


def _filled(text: str, properties: Mapping[str, str]) -> str:
    """Replace each `${name:default}` by its value."""

    def value(found: re.Match[str]) -> str:
        return properties.get(property_key(found[1]), UNKNOWN if found[2] is None else found[2])

    for _ in range(_MAX_PLACEHOLDERS):
        text = _PLACEHOLDER.sub(value, text)[:_MAX_PATH_LENGTH]
    return _PLACEHOLDER.sub(UNKNOWN, text)


def _first_set(names: tuple[str, ...], properties: Mapping[str, str]) -> str:
    values = (properties.get(property_key(name), "") for name in names)
    return _filled(next(filter(None, values), ""), properties).rstrip("/")


def configured(code: SourceCode, routes: list[ControllerRoute], gaps: list[Gap]) -> list[ControllerRoute]:
    """Return the routes of Spring's controllers as they are served."""
    applications = Applications(code.sites_named("jvm", _STARTS))
    settings, security = _Properties(code, applications), SecurityChains(code, applications)
    prefix_calls = code.sites_named("jvm", ["addPathPrefix"])
    found = []
    for route in routes:
        file = route.cls.file.path
        properties = settings.of(file)
        added = _added_prefix(route, applications.sites_for(file, prefix_calls), gaps)
        parts = (_first_set((_SERVLET_PATH,), properties), added, route.prefix or "", route.path or "")
        inside = route.at(*(_filled(part, properties) for part in parts))
        guarded = inside.behind(security.guards(file, inside.method, inside.full_path))
        context = _first_set(_SPRING_PREFIXES, properties)
        found.append(guarded.at(context, guarded.full_path))
    return found


def _added_prefix(route: ControllerRoute, calls: list[CallSite], gaps: list[Gap]) -> str:
    """Return the prefix of the first `addPathPrefix(prefix, predicate)` that selects a controller."""
    for call in calls:
        is_selected = _selects(call, route)
        if is_selected is None:
            reason = "Which controllers get this prefix could not be read."
            gaps.append(Gap(reason, call.place, EntryKind.ROUTE))
        elif is_selected:
            return call.argument(0).text or UNKNOWN
    return ""


def _selects(call: CallSite, route: ControllerRoute) -> bool | None:
    """Say whether a `HandlerTypePredicate` holds for a controller. Any other predicate gives None."""
    predicate = call.argument(1).site
    if predicate is None:
        return None
    cls = route.cls
    if predicate.name == "forAnnotation":
        written = {each.name for each in cls.decorators} | {each.name for each in route.class_annotations}
        return any(each.last_name in written for each in predicate.arguments)
    if predicate.name == "forBasePackage" and all(each.text for each in predicate.arguments):
        return any(f"{cls.file.unit.outline.package}.".startswith(f"{a.text}.") for a in predicate.arguments)
    if predicate.name == "forAssignableType":
        return any(base in (cls, *cls.ancestors) for each in predicate.arguments for base in each.classes)
    return None


def below_application_path(
    code: SourceCode, routes: list[ControllerRoute], gaps: list[Gap]
) -> list[ControllerRoute]:
    """Return the routes of JAX-RS resources below their `@ApplicationPath`, or the property that sets it."""
    declared = code.calls("jvm", "{javax,jakarta}.ws.rs.ApplicationPath")
    applications = Applications(declared or code.sites_named("jvm", _STARTS))
    settings = _Properties(code, applications)
    found = []
    for route in routes:
        file = route.cls.file.path
        properties = settings.of(file)
        paths = {
            next(iter(each.argument(0, "value").texts), UNKNOWN)
            for each in applications.sites_for(file, declared)
        }
        base = _first_set(_JAX_RS_PATHS, properties) or (UNKNOWN if len(paths) > 1 else "".join(paths))
        context = _first_set(_JAX_RS_CONTEXTS, properties)
        found.append(route.at(context, base.rstrip("/*"), route.full_path.rstrip("/")))
    return found
