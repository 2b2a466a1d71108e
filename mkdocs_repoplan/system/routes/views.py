"""The guards that stand on a handler itself, and classes that serve a route with one method for each verb."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.lowering.terms import SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared, parameters_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import ClassValue
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.arguments import HTTP_METHODS, flattened
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, guard_of

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework

_DECORATOR_LISTS = ("decorators", "method_decorators")
"""The fields in which Flask's class-based views list their guards."""
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "wraps", "override")


def guards_of(arguments: Iterable[Expression], framework: Framework) -> tuple[Guard, ...]:
    """Return the guards that some arguments list. Of `Depends(login)`, the guard is `login`."""
    found = []
    for item in flattened(arguments):
        if item.site or not item.literals:
            found += list(_injected(item, framework)) or [guard_of(item)]
    return tuple(found)


def _injected(
    expression: Expression, framework: Framework, written_type: Expression | None = None
) -> Iterator[Guard]:
    """Yield the dependencies that a default or a type names, each after those that it has itself."""
    for dependency in _dependencies(expression, framework, written_type):
        yield from _inner_guards(dependency, framework, set())
        yield guard_of(dependency)


def _inner_guards(dependency: Expression, framework: Framework, seen: set[str]) -> Iterator[Guard]:
    """Yield the repository's functions that a dependency's own parameters depend on, as they run."""
    functions = [each for each in dependency.functions if each.file.unit.family == "python"]
    for parameter in parameters_of(functions[0]) if len(functions) == 1 else ():
        in_type = _dependencies(parameter.type, framework)
        for inner in (*in_type, *_dependencies(parameter.default, framework, parameter.type)):
            guard = guard_of(inner)
            if inner.functions and guard.id and guard.id not in seen:
                seen.add(guard.id)
                yield from _inner_guards(inner, framework, seen)
                yield guard


def _dependencies(
    expression: Expression, framework: Framework, written_type: Expression | None = None
) -> Iterator[Expression]:
    """Yield `login` for a default or a type such as `Annotated[User, Depends(login)]`."""
    for origin in expression.origins if framework.injectors else ():
        site = origin.site
        if site and site.kind is SiteKind.ITEM and site.name == "Annotated":
            for extra in site.arguments[1:]:
                yield from _dependencies(extra, framework, site.argument(0))
        elif site and site.matches(framework.injectors):
            yield from _dependencies(site.receiver, framework)
            dependency = site.argument(-1, "dependency") or written_type
            yield from [dependency] if dependency else []


def with_own_guards(handler: Handler, framework: Framework, decorator: CallSite | None) -> Handler:
    """Add the decorators and dependencies of a handler and of its class to its guards.

    A decorator above the route's own `decorator` wraps what has already been registered, and never runs.
    """
    function = handler.function
    if function is None or function.file.unit.family != "python":
        return handler
    guards = list(handler.guards)
    if declared := function.declared:
        cls = function.file.code.declared(handler.class_id or "") or declared.parent
        if cls and cls.kind in CLASSES:
            guards += _class_guards(cls, framework)
        decorators = declared.decorators
        if decorator and decorator.written in decorators:
            decorators = decorators[decorators.index(decorator.written) + 1 :]
        guards += [guard_of(each.callee) for each in decorators if _is_guard(each, framework)]
    for parameter in parameters_of(function):
        guards += _injected(parameter.type, framework)
        guards += _injected(parameter.default, framework, parameter.type)
    return replace(handler, guards=tuple(guards))


def _is_guard(decorator: CallSite, framework: Framework) -> bool:
    routing = [name for rule in framework.routes for name in patterns.each(rule.call)]
    return not patterns.matches(
        [decorator.name], (*_PLAIN_DECORATORS, *routing, *patterns.each(framework.not_guards))
    )


def _class_guards(cls: Declared, framework: Framework) -> Iterator[Guard]:
    for listed in filter(None, map(cls.member, _DECORATOR_LISTS)):
        if not listed.value.pairs:
            yield from reversed(guards_of([listed.value], framework))
    for each in reversed([cls, *cls.ancestors]) if framework.injectors else ():
        for field in each.members:
            if field.kind not in CALLABLES and cls.member(field.name) is field:
                yield from _injected(field.written_type, framework)
                yield from _injected(field.value, framework, field.written_type)


def view_class(handler: Expression) -> Declared | None:
    """Return the class that an expression is, or of which it calls `as_view`, also inside wrappers."""
    for origin in handler.origins:
        site = origin.site
        if site and site.name != "as_view":
            wrapped = (each for each in site.arguments if each.site and each.site.name == "as_view")
            site = next(wrapped, origin).site
        holder = site.receiver if site and site.name == "as_view" else origin
        for value in holder.values:
            if type(value) is ClassValue:
                return value.declared
    return None


def handlers_by_method(cls: Declared) -> dict[str, Handler]:
    """Return the methods of a class that are named after HTTP methods."""
    members = {method: cls.member(method.lower()) for method in HTTP_METHODS}
    return {method: declared_handler(member, cls) for method, member in members.items() if member}
