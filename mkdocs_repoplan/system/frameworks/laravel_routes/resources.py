"""The routes that Laravel's `Route::resource` and its relatives stand for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import inflection

from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN
from mkdocs_repoplan.system.routes.blocks import texts_of
from mkdocs_repoplan.system.routes.paths import join_paths


class ResourceRoute(NamedTuple):
    """One action of a resource."""

    action: str
    methods: list[str]
    is_for_member: bool
    path: str = ""


_ROUTES = (
    ResourceRoute("index", ["GET"], False),
    ResourceRoute("create", ["GET"], False, "create"),
    ResourceRoute("store", ["POST"], False),
    ResourceRoute("show", ["GET"], True),
    ResourceRoute("edit", ["GET"], True, "edit"),
    ResourceRoute("update", ["PUT", "PATCH"], True),
    ResourceRoute("destroy", ["DELETE"], True),
)


def resource_routes(kind: str, name: str, options: Mapping[str, list[Expression]]) -> Iterator[ResourceRoute]:
    """Yield the routes of a resource such as `admin/boats.oars`, each with its whole path.

    `kind` is the router's method. `options` has the arguments of each chained call, by that call's name.
    """
    is_singleton = "singleton" in kind.lower()
    prefix, _, nesting = name.rpartition("/")
    *parents, own = nesting.split(".")
    renamed = {key.text: value.text for each in options.get("parameters", ()) for key, value in each.pairs}
    if len(pair := options.get("parameter", [])) == 2:
        renamed[pair[0].text] = pair[1].text

    def record(segment: str) -> str:
        parameter = renamed.get(segment) or inflection.singularize(segment)
        return f"{segment}/{{{parameter.replace('-', '_')}}}"

    above = [record(each) for each in parents]
    is_shallow = "shallow" in options and not any(each.literals == [False] for each in options["shallow"])
    actions = _actions(kind, options, is_singleton=is_singleton)
    for route in _ROUTES:
        if route.action in actions:
            last = record(own) if route.is_for_member and not is_singleton else own
            between = [] if route.is_for_member and is_shallow else above
            yield route._replace(path=join_paths(prefix, *between, last, route.path))


def _actions(kind: str, options: Mapping[str, list[Expression]], *, is_singleton: bool) -> set[str]:
    actions = {route.action for route in _ROUTES}
    if is_singleton:
        actions = {"show", "edit", "update"}
        actions |= {"create", "store", "destroy"} if "creatable" in options else set()
        actions |= {"destroy"} if "destroyable" in options else set()
    if "only" in options:  # It replaces the list by which `apiResource` leaves the forms out.
        actions &= listed(options, "only")
    elif kind.startswith("api"):
        actions -= {"create", "edit"}
    excepted = listed(options, "except")
    return set() if UNKNOWN in excepted else actions - excepted


def listed(options: Mapping[str, list[Expression]], name: str) -> set[str]:
    """Return the texts of an option, given as a list or one by one."""
    return {text for each in options.get(name, ()) for text in texts_of(each)}
