"""Lists the routes that a router of REST framework, or of drf-nested-routers, makes for its viewsets."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.frameworks.django_routes.settings import DjangoSettings
from mkdocs_repoplan.system.frameworks.django_routes.views import VIEW_METHODS, Served, ViewClass
from mkdocs_repoplan.system.model import UNKNOWN, Place
from mkdocs_repoplan.system.routes.paths import PathSyntax, plain_path

_ROUTERS = "rest_framework*.routers.*Router"
_NESTED_ROUTERS = "rest_framework_nested.routers.Nested*Router"
_ACTIONS = "rest_framework.decorators.{action,detail_route,list_route}"
_STANDARD_ROUTES = (
    ("{prefix}{trailing_slash}", {"get": "list", "post": "create"}),
    (
        "{prefix}/{lookup}{trailing_slash}",
        {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"},
    ),
)
_ACTION_ROUTES = {
    False: "{prefix}/{url_path}{trailing_slash}",
    True: "{prefix}/{lookup}/{url_path}{trailing_slash}",
}
"""By whether the action is about one object."""
_MAX_NESTING = 6


class Registration(NamedTuple):
    """A call of `register`."""

    site: CallSite
    prefix: str
    viewset: ViewClass


class RouterRoute(NamedTuple):
    """A path below the place where the router is included."""

    path: str
    place: Place
    served: list[Served]


def routers_of(expression: Expression) -> list[CallSite]:
    """Return the calls that made the routers which an expression may be."""
    return [site for site in expression.made_by if _makes(site, _ROUTERS)]


def _makes(site: CallSite, classes: str) -> bool:
    return site.matches(classes) or any(each.extends(classes) for each in site.callee.classes)


class RestRouters:
    """All routers of a project. Each is known by the call that made it."""

    def __init__(self, code: SourceCode, settings: DjangoSettings) -> None:
        self._code, self._settings = code, settings

    @cached_property
    def _registered(self) -> dict[CallSite, list[Registration]]:
        found = defaultdict(list)
        for written in self._code.sites_named("python", ["register"]):
            for site in written.contexts(lambda each: [each.receiver, *each.arguments[:2]]):
                for router in routers_of(site.receiver):
                    viewset = ViewClass(site.argument(1, "viewset"), self._settings)
                    for prefix in self._settings.texts(site.argument(0, "prefix")):
                        found[router.written].append(Registration(site, prefix, viewset))
        return found

    @cached_property
    def _merged(self) -> dict[CallSite, list[CallSite]]:
        """The routers that each takes in by `router.registry.extend(other.registry)`."""
        found: dict[CallSite, list[CallSite]] = defaultdict(list)
        for site in self._code.sites_named("python", ["extend"]):
            if site.receiver.last_name == "registry":
                for router in routers_of(site.receiver.holder):
                    found[router.written] += [each.written for each in routers_of(site.argument(0).holder)]
        return found

    def registrations(self, router: CallSite) -> list[Registration]:
        """Return what is registered with a router, or with one that it takes in."""
        routers = [router.written]
        for each in routers:
            routers += [other for other in self._merged.get(each, ()) if other not in routers]
        return [registration for each in routers for registration in self._registered.get(each, ())]

    def routes(self, router: CallSite, registration: Registration) -> Iterator[RouterRoute]:
        """Yield the standard routes of one viewset, and those of its extra actions."""
        site, prefix, viewset = registration
        parts = {
            "prefix": self._parent_path(router) + _plain(prefix),
            "lookup": _lookup(viewset),
            "trailing_slash": _trailing_slash(router),
        }
        standard, by_detail = _route_table(router)
        for template, actions in standard:
            yield RouterRoute(_filled(template, parts), site.place, viewset.serve(actions))
        for method, decorator in _extra_actions(viewset):
            is_detail = decorator.name == "detail_route" or True in decorator.argument(1, "detail").literals
            written = decorator.argument(2, "url_path")
            for url_path in self._settings.texts(written) if written else [method.name]:
                for template in by_detail[is_detail]:
                    path = _filled(template, {**parts, "url_path": _plain(url_path)})
                    served = viewset.serve(_mapping(method, decorator), decorator)
                    yield RouterRoute(path, decorator.place, served)

    def _parent_path(self, router: CallSite) -> str:
        """Return `boats/{boat_pk}/` for a router that is nested in another, and else nothing."""
        nested: list[tuple[CallSite, CallSite]] = []
        while _makes(router, _NESTED_ROUTERS):
            parents = routers_of(router.argument(0, "parent_router"))
            if not parents or len(nested) == _MAX_NESTING:
                return f"{UNKNOWN}/"
            nested.append((router, parents[0]))
            router = parents[0]
        path = ""
        for depth, (child, parent) in enumerate(reversed(nested), start=1):
            prefix = child.argument(1, "parent_prefix").text
            viewsets = [each.viewset for each in self.registrations(parent) if each.prefix == prefix]
            if prefix is None or not viewsets:
                return f"{UNKNOWN}/"
            name = child.keyword("lookup").text or f"nested_{depth}"
            path += f"{_plain(prefix)}/{_lookup(viewsets[0], f'{name}_')}/"
        return path


def _plain(written: str) -> str:
    """Convert a prefix, which is a regular expression unless the router has `use_regex_path=False`."""
    return plain_path(plain_path(written, PathSyntax.REGEX), PathSyntax.ANGLES)


def _filled(template: str, parts: dict[str, str]) -> str:
    path = template.removeprefix("^").removesuffix("$")
    for name, part in parts.items():
        path = path.replace(f"{{{name}}}", part)
    return path.removeprefix("/")


def _lookup(viewset: ViewClass, prefix: str = "") -> str:
    stated = filter(None, map(viewset.attribute, ("lookup_url_kwarg", "lookup_field")))
    return f"{{{prefix}{next(filter(None, (each.text for each in stated)), 'pk')}}}"


def _trailing_slash(router: CallSite) -> str:
    """Return what ends a router's paths. A nested router that does not say follows its parent."""
    for _ in range(_MAX_NESTING + 1):
        is_nested = _makes(router, _NESTED_ROUTERS)
        if stated := router.argument(None if is_nested else 0, "trailing_slash"):
            return "" if stated.literals in ([False], [""]) else "/"
        parents = routers_of(router.argument(0, "parent_router")) if is_nested else []
        parent = next((each for each in parents if each != router), None)
        if parent is None:
            break
        router = parent
    return "/"


def _route_table(router: CallSite) -> tuple[list[tuple[str, dict[str, str]]], dict[bool, list[str]]]:
    """Return the templates of a router's standard routes and of its actions. A subclass may have its own."""
    members = filter(None, (each.member("routes") for each in router.callee.classes))
    items = [item for member in members for item in member.value.items]
    if not items:
        return list(_STANDARD_ROUTES), {detail: [template] for detail, template in _ACTION_ROUTES.items()}
    standard: list[tuple[str, dict[str, str]]] = []
    by_detail: dict[bool, list[str]] = {False: [], True: []}
    for item in items:
        template = item.get("url").text
        if template is None:  # It builds on the routes of its base.
            standard += _STANDARD_ROUTES
            for detail, inherited in _ACTION_ROUTES.items():
                by_detail[detail].append(inherited)
        elif pairs := item.get("mapping").pairs:
            standard.append(
                (template, {key.text: each.text for key, each in pairs if key.text and each.text})
            )
        else:
            by_detail[True in item.get("detail").literals].append(template)
    return standard, by_detail


def _extra_actions(viewset: ViewClass) -> Iterator[tuple[Declared, CallSite]]:
    """Yield each method under `@action`, with that decorator. An override without one is no action."""
    classes = [viewset.declared, *viewset.declared.ancestors] if viewset.declared else []
    for member in (member for cls in classes for member in cls.members):
        for decorator in member.decorators:
            if decorator.matches(_ACTIONS) and viewset.method(member.name) is member:
                yield member, decorator


def _mapping(action: Declared, decorator: CallSite) -> dict[str, str]:
    """Return the method that serves each HTTP method of an action, with those of `@action.mapping.post`."""
    listed = decorator.argument(0, "methods")
    methods = [text.lower() or each.last_name for each in listed.items for text in each.texts or [""]]
    mapping = {method.lower(): action.name for method in methods or ["get"] if method.lower() in VIEW_METHODS}
    for sibling in action.parent.members if action.parent else ():
        for each in sibling.decorators:
            if each.receiver.source == f"{action.name}.mapping":
                mapping[each.name] = sibling.name
    return mapping
