"""Finds the methods that a view answers, each with its handler and guards."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.values import InstanceValue, OutsideValue
from mkdocs_repoplan.system.frameworks.django_routes import guards, library_views
from mkdocs_repoplan.system.frameworks.django_routes.permissions import (
    ViewRequest,
    chosen_permissions,
    permission_guards,
)
from mkdocs_repoplan.system.frameworks.django_routes.settings import DjangoSettings
from mkdocs_repoplan.system.model import ANY_METHOD, Guard
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, handler_of

VIEW_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_GENERIC_ACTIONS = {
    "get": ("list", "retrieve"),
    "post": ("create",),
    "put": ("update",),
    "patch": ("partial_update",),
    "delete": ("destroy",),
}
"""What the methods of REST framework's generic views hand their requests to."""
_REQUIRED = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"]}
_AS_VIEW = ("as_view", "with_ui", "without_ui")
_MAX_WRAPPERS = 8


class Served(NamedTuple):
    """One method of a view."""

    method: str
    handler: Handler


class ViewClass:
    """A class-based view or a viewset. It may be a library's, and then has only `bases`."""

    def __init__(self, written: Expression, settings: DjangoSettings) -> None:
        self.declared = next(iter(written.classes), None)
        self.bases: list[OutsideValue] = self.declared.outside_bases if self.declared else written.outside
        self._settings = settings
        inherited = [library_views.methods_of(base) for base in self.bases]
        self._inherited = {name for names in inherited for name in names or ()}
        self.is_known = bool(self.declared or self.bases) and None not in inherited
        """False if a library's class may give it methods of which nothing is known."""

    def attribute(self, name: str) -> Expression | None:
        """Return the value that the class or an ancestor in the repository gives to an attribute."""
        member = self.declared.member(name) if self.declared else None
        return (member.value or None) if member else None

    def method(self, name: str) -> Declared | None:
        """Return the repository's method of this name, also through an alias such as `put = patch`."""
        member = self.declared.member(name) if self.declared else None
        if member is None or member.kind in CALLABLES:
            return member
        return next((each.declared for each in member.value.functions), None)

    def has(self, name: str) -> bool:
        """Say whether it defines or inherits a method, and has not set that to None."""
        value = self.attribute(name)
        if value is not None:
            return value.literals != [None]
        return self.method(name) is not None or name in self._inherited

    def serve(self, actions: Mapping[str, str], options: CallSite | None = None) -> list[Served]:
        """Return the HTTP methods that it allows of those that `actions` maps to its methods' names.

        The keywords of `options`, which is a call of `as_view` or `action`, override its attributes.
        """
        allowed = next(filter(None, self._stated("http_method_names", options)), None)
        names = [each.text for each in allowed.items] if allowed else []
        is_limited = allowed is not None and None not in names
        return [
            Served(method.upper(), self._handler(method, action, options))
            for method, action in actions.items()
            if self.has(action) and (method in names or not is_limited)
        ]

    def _stated(self, name: str, options: CallSite | None) -> list[Expression]:
        return list(filter(None, (options.keywords.get(name) if options else None, self.attribute(name))))

    def _handler(self, method: str, action: str, options: CallSite | None) -> Handler:
        delegates = [each for each in _GENERIC_ACTIONS.get(action, ()) if each in self._inherited]
        function = next(filter(None, map(self.method, (action, *delegates))), None)
        found = guards.class_guards(self.declared, action) if self.declared else []
        if chooser := self.method("get_permissions"):  # It decides in place of `permission_classes`.
            stated = self._stated("permission_classes", options)
            found += chosen_permissions(chooser, ViewRequest(method.upper(), action), stated, self._settings)
        elif self.declared and self.declared.extends("rest_framework.*"):
            found += permission_guards(self._stated("permission_classes", options), self._settings)
        found += guards.function_guards(function) if function else []
        class_id = self.declared.id if self.declared else None
        handler = declared_handler(function, self.declared) or Handler(class_id, class_id=class_id)
        return replace(handler, guards=tuple(found))


def served_by(view: Expression, settings: DjangoSettings, wrappers_left: int = _MAX_WRAPPERS) -> list[Served]:
    """Return what the view of a pattern answers. The list is empty if its methods are not known."""
    found = []
    for origin in view.origins:
        site = origin.site
        if site and site.name in _AS_VIEW:
            found += _class_view(site, settings)
        elif site and wrappers_left and not site.callee.classes:
            found += _call_result(origin, site, settings, wrappers_left - 1)
        else:
            found += _function_view(origin, settings)
    return found


def _class_view(as_view: CallSite, settings: DjangoSettings) -> list[Served]:
    view = ViewClass(as_view.receiver, settings)
    if pairs := as_view.argument(0, "actions").pairs:
        actions = {method.text: action.text for method, action in pairs if method.text and action.text}
        return view.serve(actions, as_view)
    if served := view.serve({method: method for method in VIEW_METHODS}, as_view):
        return served
    return [Served(ANY_METHOD, each.handler) for each in view.serve({"get": "dispatch"})]


def _call_result(
    result: Expression, call: CallSite, settings: DjangoSettings, wrappers_left: int
) -> list[Served]:
    """Read `login_required(view)`, `cache_page(60)(view)`, or a call of a function that makes a view."""
    for argument in call.arguments:
        if _is_view(argument, wrappers_left):
            inner = served_by(argument, settings, wrappers_left)
            return _wrapped(inner, call.callee.site or call, guards.wrapper_guards(call.callee))
    returned = [each for target in call.targets for each in results_of(target, call)]
    if made := [each for each in returned if any(origin.site for origin in each.origins)]:
        return [served for each in made for served in served_by(each, settings, wrappers_left)]
    return _function_view(result, settings)


def _is_view(argument: Expression, wrappers_left: int) -> bool:
    """True for a function, a class-based view or a library's view, however it is wrapped."""
    if argument.functions or argument.matches("*views.*"):
        return True
    for site in filter(None, (origin.site for origin in argument.origins)):
        if site.name in _AS_VIEW or site.callee.classes:
            return True
        if wrappers_left and any(_is_view(each, wrappers_left - 1) for each in site.arguments):
            return True
    return False


def _function_view(view: Expression, settings: DjangoSettings) -> list[Served]:
    """Read a function, or an instance that can be called, such as a feed."""
    handler = replace(handler_of(view), guards=())
    for value in view.values:
        if type(value) is InstanceValue and not handler:
            handler = Handler(value.declared.id, class_id=value.declared.id)
    function = handler.function.declared if handler.function else None
    served = [Served(ANY_METHOD, handler)]
    if function is None:
        return served
    found = guards.function_guards(function)
    for decorator in function.decorators:
        served = _wrapped(served, decorator, ())
        if decorator.matches("rest_framework.decorators.api_view"):
            stated = [each.argument(0) for each in function.decorators if each.name == "permission_classes"]
            found = [*permission_guards(stated, settings), *found]
    return [Served(each.method, replace(each.handler, guards=tuple(found))) for each in served]


def _wrapped(inner: list[Served], wrapper: CallSite, added: Iterable[Guard]) -> list[Served]:
    """Return what is left of a view's methods inside a decorator, with `added` as their first guards."""
    allowed = _allowed_by(wrapper)
    found = []
    for method, handler in inner:
        guarded = replace(handler, guards=(*added, *handler.guards))
        if allowed is None:
            found.append(Served(method, guarded))
        else:
            found += [Served(each, guarded) for each in allowed if method in (each, ANY_METHOD)]
    return found


def _allowed_by(wrapper: CallSite) -> list[str] | None:
    """Return the only methods that a decorator lets through, or None if it takes no notice of them."""
    for name, methods in _REQUIRED.items():
        if wrapper.matches(f"django.views.decorators.http.{name}"):
            return methods
    if wrapper.matches(
        ("django.views.decorators.http.require_http_methods", "rest_framework.decorators.api_view")
    ):
        listed = wrapper.argument(0, ("request_method_list", "http_method_names"))
        return [text.upper() for each in listed.items for text in each.texts] if listed else ["GET"]
    return None
