"""Finds a route by the name that a framework gives it, as tests often write no path.

| Written                           | Framework             | The route is the one                    |
|-----------------------------------|-----------------------|-----------------------------------------|
| `reverse("shop:cart")`, `route()` | Django, Laravel       | whose declaration has `name="cart"`     |
| `reverse("order-detail")`         | Django REST framework | of the view set with that base name     |
| `url_for("shop.cart")`            | Flask, Starlette      | whose handler has that name             |
| `edit_order_path(order)`          | Rails                 | whose path has those words              |
| `post :create`                    | RSpec's controllers   | that this controller's action handles   |
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from mkdocs_repoplan.languages.lowering.terms import JoinedTerm
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import EntryPoint

_LOOK_UPS = ("reverse", "reverse_lazy", "route", "url_for", "url_path_for")
_DECLARED_NAME = re.compile(r"""\b(?:name *[=(]|as: *) *["':]([\w.-]+)""")
_BASE_NAME = re.compile(r"""\bbasename *= *["']([\w.-]+)""")
_VIEW_SET_ACTIONS = ("list", "create", "retrieve", "update", "partial_update", "destroy")
_HELPER = re.compile(r"(\w+)_(?:path|url)")


class RouteNames:
    """The routes, by each name that they may have."""

    def __init__(self, routes: Sequence[EntryPoint], inventory: Inventory) -> None:
        self._routes, self._inventory = routes, inventory
        self._lines: dict[str, list[str]] = {}

    def routes_of(self, url: Expression) -> list[EntryPoint]:
        """Return the routes, with any method, that a URL names."""
        if url.file.unit.family == "ruby":
            return self._in_rails(url)
        found = []
        for written in names_looked_up(url):
            for name in (text.rpartition(":")[2] for text in written.texts):
                found += self._by_name.get(name) or self._by_handler(name)
        return found

    def _in_rails(self, url: Expression) -> list[EntryPoint]:
        controller = posixpath.basename(url.file.path).removesuffix("_spec.rb")
        if controller.endswith("_controller") and url.source.startswith(":"):
            folder = posixpath.dirname(url.file.path).partition("controllers")[2]
            file, action = f"controllers{folder}/{controller}.rb::", f".{url.source[1:]}"
            return [
                route
                for route in self._routes
                if file in (route.handler_class or route.handler or "")
                and (route.handler or "").endswith(action)
            ]
        for each in (url, *url.origins):
            if helper := _HELPER.fullmatch(each.last_name):
                return self._by_name.get(helper[1]) or self._by_words.get(_words(helper[1].split("_")), [])
        return []

    def _by_handler(self, endpoint: str) -> list[EntryPoint]:
        """Return the routes of Flask's `blueprint.function`. Namesakes are told apart by their files."""
        blueprint, _, function = endpoint.rpartition(".")
        found = [route for route in self._routes if _action(route) == function]
        if len({route.handler for route in found}) > 1:
            found = [route for route in found if blueprint and blueprint in route.place.path]
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[EntryPoint]]:
        declarations = [(route, self._declaration(route)) for route in self._routes]
        base_names = {
            route.handler_class: base[1] for route, text in declarations if (base := _BASE_NAME.search(text))
        }
        found = defaultdict(list)
        for route, text in declarations:
            if route.handler_class and route.handler_class in base_names:
                found[f"{base_names[route.handler_class]}-{_view_set_suffix(route)}"].append(route)
            elif name := _DECLARED_NAME.search(text):
                found[name[1]].append(route)
        return found

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[EntryPoint]]:
        """Rails names `/orders/{id}/edit` `edit_order`: a word before a parameter is in the singular."""
        found = defaultdict(list)
        for route in self._routes:
            path = re.sub(r"(ie)?s/\{[^/]*", lambda end: "y" if end[1] else "", route.name)
            path = re.sub(r"(ie)?s/new$", lambda end: "y/new" if end[1] else "/new", path)
            found[_words(re.findall("[a-z0-9]+", re.sub(r"\{.*?\}", "", path)) or ["root"])].append(route)
        return found

    def _declaration(self, route: EntryPoint) -> str:
        place = route.place
        if place.path not in self._lines:
            self._lines[place.path] = source_lines(self._inventory, place.path)
        return " ".join(self._lines[place.path][place.start - 1 : place.end])


def names_looked_up(url: Expression) -> Iterator[Expression]:
    """Yield the name of the route that a URL starts with, as in `reverse("cart") + "?page=2"`."""
    for origin in url.origins:
        parts = origin.term.parts if type(origin.term) is JoinedTerm else ()
        first = next((part for part in map(origin.part, parts) if part.text != ""), None)
        for call in first.origins if first else [origin]:
            if call.site and call.last_name in _LOOK_UPS:
                yield call.site.argument(0)


def _action(route: EntryPoint) -> str:
    return re.split(r"::|\.", route.handler or "")[-1]


def _view_set_suffix(route: EntryPoint) -> str:
    """Return what follows the base name in the name of a view set's route."""
    action = _action(route)
    if action not in _VIEW_SET_ACTIONS and route.handler not in (None, route.handler_class):
        return action.replace("_", "-")
    return "detail" if route.name.rstrip("/").endswith("}") else "list"


def _words(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(words))
