"""Finds the function that an expression hands to a framework, and names guards."""

import posixpath

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.declared import Declared, parameters_of, place_of
from mkdocs_repoplan.system.code.expression import Expression, results_of
from mkdocs_repoplan.system.code.values import ClassValue, FunctionValue, InstanceValue
from mkdocs_repoplan.system.model import Guard, Place
from mkdocs_repoplan.system.routes.traces import is_parameter

_MAX_WRAPPERS = 8
_ADAPTERS = (
    "net/http.HandlerFunc",
    "*.{WrapF,WrapH,WrapHandler}",
    "express-async-handler",
    "functools.partial",
)
"""Wrappers that only change a function's type, and so are no guards."""
_SERVING_METHODS = ("ServeHTTP", "__call__")


class Handler(Struct, frozen=True):
    """What runs for an entry point. With no field set, it is unknown or lies outside the repository."""

    id: str | None = None
    body: Place | None = None
    """The lines of a function without a name. `id` is then the factory or variable that holds it, if any."""
    class_id: str | None = None
    guards: tuple[Guard, ...] = ()
    """The wrappers around it, from the outside in."""
    function: FunctionValue | None = None

    def __bool__(self) -> bool:
        return bool(self.id or self.body)


def declared_handler(function: Declared | None, cls: Declared | None = None) -> Handler:
    """Return a named function as a handler. `cls` is the class that serves a method, which may inherit it."""
    if function is None:
        return Handler()
    return Handler(function.id, class_id=cls.id if cls else None, function=function.functions()[0])


def handler_of(expression: Expression, wrappers_left: int = _MAX_WRAPPERS) -> Handler:
    """Return the function that an expression is, or that it wraps as in `auth(http.HandlerFunc(f))`.

    An expression that may be several functions has no handler.
    """
    found = [_handler_at(origin, wrappers_left) for origin in expression.origins]
    known = {(each.id, each.body): each for each in found if each}
    if len(known) != 1:
        return Handler()
    (handler,) = known.values()
    if handler.id is None and handler.body:
        # `const list = wrap(() => ...)` gives the lambda a name.
        holders = [each for each in expression.named if each.place.contains(handler.body)]
        return replace(handler, id=holders[0].id) if holders else handler
    return handler


def _handler_at(origin: Expression, wrappers_left: int) -> Handler:
    site = origin.site
    if site is None or not wrappers_left:
        return _by_value(origin)
    if site.name == "bind" and site.receiver.functions:
        return handler_of(site.receiver, wrappers_left - 1)
    if wrapped := _wrapped_by(site, wrappers_left - 1):
        return wrapped
    handler = _by_value(origin)
    factories = [each for each in site.targets if each.declared and not site.callee.classes]
    if len(factories) != 1 or factories[0].body is None:
        return handler
    factory = factories[0]
    if not handler:
        # What it returns is itself wrapped: `return http.HandlerFunc(func...)`.
        returned = [handler_of(each, wrappers_left - 1) for each in results_of(factory, site)]
        handler = next(filter(None, returned), handler)
    if handler.id is None and factory.declared:
        return replace(handler, id=factory.declared.id)
    return handler


def adapted_by(handler: Handler, wrappers_left: int = _MAX_WRAPPERS) -> Handler:
    """Return the function that a helper was handed, where the helper registers a closure that calls it."""
    if handler.function is None or handler.function.declared or not wrappers_left:
        return handler
    callees = (site.callee for site in sites_in(handler.function))
    handed = [each for each in callees if is_parameter(each) and each.functions]
    if len({each.last_name for each in handed}) != 1:
        return handler
    inner = adapted_by(handler_of(handed[0]), wrappers_left - 1)
    return replace(inner, guards=(*handler.guards, *inner.guards)) if inner else handler


def _wrapped_by(site: CallSite, wrappers_left: int) -> Handler:
    """Return the handler among a call's arguments, with the call as its first guard."""
    for argument in reversed(site.arguments):
        inner = handler_of(argument, wrappers_left)
        if inner.function and _may_wrap(site, inner.function):
            if site.matches(_ADAPTERS) or site.callee.classes:
                return inner
            return replace(inner, guards=(guard_of(site.callee), *inner.guards))
    return Handler()


def _may_wrap(site: CallSite, inner: FunctionValue) -> bool:
    """Say whether a function that a call is handed can be a handler, and not some other callback.

    It cannot if it is told nothing of the request, or if the call returns a function whose first parameter
    is of a type that it does not take.
    """
    taken = [each.type.source for each in parameters_of(inner)]
    if taken == ["context.Context"]:
        return False
    for returned in site.result.functions:
        first = [each.type.source for each in parameters_of(returned)[:1]]
        if any(first) and all(taken) and set(first).isdisjoint(taken):
            return False
    return True


def _by_value(expression: Expression) -> Handler:
    functions = expression.functions
    for value in expression.values:
        if type(value) is InstanceValue:
            methods = filter(None, map(value.declared.member, _SERVING_METHODS))
            functions += [function for method in methods for function in method.functions(value)]
    if len({each.declared or (each.file, each.body) for each in functions}) != 1:
        return Handler()
    function = functions[0]
    if function.declared is None:
        return Handler(body=place_of(function), function=function)
    this = function.this
    class_id = this.declared.id if isinstance(this, InstanceValue | ClassValue) else None
    return Handler(function.declared.id, class_id=class_id, function=function)


def guard_of(expression: Expression) -> Guard:
    """Return middleware or a dependency as a guard, named as it is written but without its arguments."""
    named = expression
    while site := named.site:
        named = site.receiver if site.name == "bind" and site.receiver else site.callee
    defined = named.named or [each.declared for each in named.functions if each.declared]
    place = expression.place
    name = _dotted_name(named) or f"(anonymous at {posixpath.basename(place.path)}:{place.start})"
    return Guard(name, place, defined[0].id if len(defined) == 1 else None)


def _dotted_name(expression: Expression) -> str:
    """Return `a.b` for `a.b`, but only `c` for `a(b).c`, and nothing for a lambda."""
    source = expression.source
    is_dotted = all(part.isidentifier() for part in source.replace("::", ".").split("."))
    return source if is_dotted else expression.last_name
