"""Completes the paths of ASP.NET Core's controllers.

An action whose attributes state a template has tokens such as `[controller]` in it. Any other action is
served by the conventional routes that the application maps, such as `{controller}/{action}/{id?}`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared, parameters_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap, Guard
from mkdocs_repoplan.system.routes.controllers.annotations import OutsideAnnotation, matching
from mkdocs_repoplan.system.routes.controllers.applications import Applications
from mkdocs_repoplan.system.routes.controllers.guards import with_arguments
from mkdocs_repoplan.system.routes.controllers.reader import ControllerRoute

_FAMILY = "csharp"
_STARTS = ("CreateBuilder", "CreateSlimBuilder", "ConfigureWebHostDefaults", "UseStartup")
_DEFAULT_PATTERN = "{controller=Home}/{action=Index}/{id?}"
_DEFAULT_ROUTES = ("MapDefaultControllerRoute", "UseMvcWithDefaultRoute")
_AREA_ROUTES = ("MapAreaControllerRoute", "MapAreaRoute")
_CONVENTIONAL_ROUTES = ("MapControllerRoute", "MapRoute", *_AREA_ROUTES, *_DEFAULT_ROUTES)
_TOKEN = re.compile(r"\[(controller|action|area)\]", re.IGNORECASE)
_PARAMETER = re.compile(r"\{\*{0,2}(\w+)((?::[^{}=?]*)?)(?:=([^{}]*)|(\?))?\}")
"""Its name, its constraints, its default and its question mark."""
_WORD_BREAKS = ("([a-z])([A-Z])", "([a-z0-9])([A-Z])", "([a-z\\d])([A-Z])")
"""The regular expressions by which transformers split a name into words. No other is ever run."""


class _ConventionalRoute(NamedTuple):
    site: CallSite
    pattern: str
    defaults: dict[str, str]


def applications_in(code: SourceCode) -> Applications:
    """Return the web applications of a repository."""
    starts = code.sites_named(_FAMILY, _STARTS)
    return Applications(
        s for s in starts if s.name != "CreateBuilder" or s.receiver.last_name == "WebApplication"
    )


def configured(code: SourceCode, routes: list[ControllerRoute], gaps: list[Gap]) -> list[ControllerRoute]:
    """Return the routes of controllers as they are served."""
    applications = applications_in(code)
    conventional = list(_conventional_routes(code))
    conventions = code.sites_named(_FAMILY, ["RouteTokenTransformerConvention"])
    transformers = {site: _transformer(site, site.argument(0), gaps) for site in conventions}
    by_constraint = _constraint_transformers(code, gaps)
    authorizing = _global_authorization(code)
    found = []
    for route in routes:
        if route.cls.entity.declaration.type_parameters or not route.cls.entity.declaration.public:
            continue
        file, values = route.cls.file.path, _route_values(route)
        is_open = matching([*route.class_annotations, *route.annotations], "{*.,}AllowAnonymous")
        guarded = route.behind(
            g for g in authorizing if not is_open and applications.reaches(g.place.path, file)
        )
        if route.prefix is not None or route.path is not None:
            transform = next((transformers[each] for each in applications.sites_for(file, conventions)), str)
            found.append(guarded.at(_attribute_path(route, values, transform)))
            continue
        for each in conventional:
            if applications.reaches(each.site.file.path, file):
                found += map(guarded.at, _conventional_paths(each, route, values, by_constraint))
    return found


def _route_values(route: ControllerRoute) -> dict[str, str]:
    """Return the names of an action, its controller and its area."""

    def stated(annotations: list[OutsideAnnotation], name: str) -> str:
        given = (a for each in matching(annotations, f"{{*.,}}{name}") for a in each.arguments(Selector(0)))
        return next((each.text or UNKNOWN for each in given), "")

    return {
        "controller": route.cls.name.removesuffix("Controller"),
        "action": stated(route.annotations, "ActionName") or route.action.name.removesuffix("Async"),
        "area": stated([*route.annotations, *route.class_annotations], "Area"),
    }


def _attribute_path(route: ControllerRoute, values: dict[str, str], transform: Callable[[str], str]) -> str:
    """Join the templates of a class and a method. One that starts with `/` or `~/` stands alone."""
    path = route.path or ""
    template = path if path.startswith(("/", "~/")) else f"{(route.prefix or '').rstrip('/')}/{path}"
    template = _TOKEN.sub(lambda token: transform(values[token[1].lower()]) or UNKNOWN, template)
    # `{controller}` and `{action}` are parameters that can have only the one value.
    template = _PARAMETER.sub(lambda found: values.get(found[1]) or found[0], template)
    return template.removeprefix("~").strip("/")


# Conventional routes.


def _conventional_routes(code: SourceCode) -> Iterator[_ConventionalRoute]:
    for written in code.sites_named(_FAMILY, _CONVENTIONAL_ROUTES):
        if written.targets:
            continue
        first = 2 if written.name in _AREA_ROUTES else 1
        for site in written.contexts(lambda each: each.arguments):
            patterns = site.argument(first, ("pattern", "template", "url")).texts or [UNKNOWN]
            pairs = site.argument(first + 1, "defaults").pairs
            defaults = {(key.text or "").lower(): value.text or UNKNOWN for key, value in pairs}
            if site.name in _AREA_ROUTES:
                defaults["area"] = site.argument(1, "areaName").text or UNKNOWN
            for pattern in [_DEFAULT_PATTERN] if site.name in _DEFAULT_ROUTES else patterns:
                yield _ConventionalRoute(site, pattern, defaults)


def _conventional_paths(
    conventional: _ConventionalRoute,
    route: ControllerRoute,
    values: dict[str, str],
    transformers: dict[str, Callable[[str], str]],
) -> list[str]:
    """Return the path at which a pattern reaches an action, if it does, and `/` if its defaults lead there.

    An optional parameter that the action does not take is left out.
    """
    parameters = {found[1].lower(): found for found in _PARAMETER.finditer(conventional.pattern)}
    defaults = {name: found[3] for name, found in parameters.items() if found[3]} | conventional.defaults
    is_default = {name: defaults.get(name, "").lower() == value.lower() for name, value in values.items()}
    if not all(bool(value) if name in parameters else is_default[name] for name, value in values.items()):
        return []
    taken = {each.name.lower() for each in parameters_of(route.action.own.function)}

    def filled(found: re.Match[str]) -> str:
        name = found[1].lower()
        if name in values:
            return transformers.get(found[2].lstrip(":"), str)(values[name])
        return "" if found[4] and name not in taken else found[0]

    paths = [_PARAMETER.sub(filled, conventional.pattern).strip("/")]
    is_all_optional = all(found[4] or name in defaults for name, found in parameters.items())
    if (
        all(is_default.values())
        and is_all_optional
        and not _PARAMETER.sub("", conventional.pattern).strip("/")
    ):
        paths.append("")
    return paths


# What applies to all controllers.


def _constraint_transformers(code: SourceCode, gaps: list[Gap]) -> dict[str, Callable[[str], str]]:
    """Return the transformers that `options.ConstraintMap["name"] = typeof(T)` gives names to."""
    found = {}
    for file in dict.fromkeys(site.file for site in code.sites_named(_FAMILY, ["ConstraintMap"])):
        for assignment in file.facts.assignments:
            site, value = Expression(file, assignment.target).site, Expression(file, assignment.value)
            if site and site.name == "ConstraintMap" and any(map(_transforming_calls, value.classes)):
                found[site.argument(0).text or UNKNOWN] = _transformer(site, value, gaps)
    return found


def _transforming_calls(cls: Declared) -> list[CallSite]:
    method = cls.member("TransformOutbound")
    return method.sites if method else []


def _transformer(site: CallSite, given: Expression, gaps: list[Gap]) -> Callable[[str], str]:
    """Return what an `IOutboundParameterTransformer` does to a name, if it splits words as is usual."""
    calls = [call for cls in given.classes for call in _transforming_calls(cls)]
    is_lower = any(call.name.startswith("ToLower") for call in calls)
    for call in calls:
        pattern, joint = call.argument(1, "pattern").text, call.argument(2, "replacement").text
        if call.name == "Replace" and pattern in _WORD_BREAKS and joint in ("$1-$2", "$1_$2"):
            breaks, replacement = re.compile(pattern), joint.replace("$", "\\")
            return lambda name: (str.lower if is_lower else str)(breaks.sub(replacement, name))
    reason = "How this changes the names of controllers and actions in paths could not be read."
    gaps.append(Gap(reason, site.place, EntryKind.ROUTE))
    return str


def _global_authorization(code: SourceCode) -> list[Guard]:
    """Return the guards of `MapControllers().RequireAuthorization()` and of a global `AuthorizeFilter`."""
    found = []
    for site in code.sites_named(_FAMILY, ["RequireAuthorization", "AuthorizeFilter"]):
        if site.conditions:
            continue
        if site.receiver.last_name in ("MapControllers", *_CONVENTIONAL_ROUTES):
            found.append(Guard(with_arguments(site.name, site.arguments), site.place))
        elif any(each.receiver.last_name == "Filters" for each in site.enclosing):
            found.append(Guard(site.name, site.place))
    return found
