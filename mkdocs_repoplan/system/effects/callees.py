"""Finds the repository's functions that a call site may run.

This is one step of any walk along the calls, and knows nothing of effects:

    for site in sites_in(handler):
        for callee in finder.callees(site):
            site.entered(callee)        # The callee's own sites, with its parameters bound to this call.

It adds what `CallSite.targets` leaves out: overrides, the handlers of a message bus, and the methods of a row
that came out of an ORM, whose type only the rules know.
"""

from collections.abc import Sequence

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared, parameters_of
from mkdocs_repoplan.system.code.values import ClassValue, CodeValue, FunctionValue, InstanceValue
from mkdocs_repoplan.system.effects.rows import RowFinder
from mkdocs_repoplan.system.effects.rules import MessageBus

_CLASS_BY_NAME = ("constantize", "safe_constantize", "const_get")


class CalleeFinder:
    """Answers for the call sites of one family of languages."""

    def __init__(self, rows: RowFinder, buses: Sequence[MessageBus]) -> None:
        self._rows, self._buses = rows, buses
        self._subscribers: dict[MessageBus, dict[Declared, list[FunctionValue]]] = {}

    def callees(self, site: CallSite) -> list[FunctionValue]:
        """Return the functions with code that a call may run. Without any, it leaves the repository."""
        found = []
        for target in self._rows.targets(site) or _of_class_by_name(site):
            found.append(target)
            this = target.this
            is_exact = isinstance(this, InstanceValue) and (this.call or this.is_exact)
            if target.declared and not is_exact and not site.is_of_super:
                for override in target.declared.overrides:
                    found += _overriding(override, this)
        return [each for each in dict.fromkeys(found) if _has_code(each)] + self._message_handlers(site)

    def _message_handlers(self, site: CallSite) -> list[FunctionValue]:
        """Return the handlers that a bus runs for the message that it is given."""
        found: list[FunctionValue] = []
        for bus in self._buses:
            if site.matches(bus.call):
                if bus not in self._subscribers:
                    self._subscribers[bus] = _subscribers(bus, site)
                for message in site.argument(0).classes:
                    found += self._subscribers[bus].get(message, ())
        return found


def _of_class_by_name(site: CallSite) -> list[FunctionValue]:
    """Return the method of Ruby's `type.constantize.run`, where the class around the call defines `run`."""
    cls = site.owner.parent if site.receiver.last_name in _CLASS_BY_NAME and site.owner else None
    method = cls.member(site.name) if cls else None
    return method.functions(ClassValue(cls)) if cls and method else []


def _subscribers(bus: MessageBus, site: CallSite) -> dict[Declared, list[FunctionValue]]:
    """Return the handlers of a bus by the class of their message."""
    found: dict[Declared, list[FunctionValue]] = {}
    for handler in site.file.code.subclasses(site.file.unit.family, bus.handlers):
        methods = filter(None, map(handler.member, patterns.each(bus.method)))
        functions = [each for method in methods for each in method.functions(InstanceValue(handler))]
        for base in handler.outside_bases:
            messages = base.type_arguments[0] if base.type_arguments and base.matches(bus.handlers) else ()
            for message in messages:
                if type(message) is InstanceValue:
                    own = [each for each in functions if _takes_message(each, message.declared)]
                    found.setdefault(message.declared, []).extend(own or functions)
    return found


def _takes_message(function: FunctionValue, message: Declared) -> bool:
    """Tell apart the overloads of a class that handles several messages."""
    parameters = parameters_of(function)[:1]
    return any(
        type(value) is InstanceValue and value.declared is message
        for each in parameters
        for value in each.type.instances
    )


def _has_code(function: FunctionValue) -> bool:
    """False for a method of an interface, or any other that neither calls, assigns nor returns."""
    file, body = function.file, function.body
    if body is None:
        return False
    return bool(
        file.sites_of_body.get(body) or file.assignments_of_body.get(body) or file.facts.bodies[body].results
    )


def _overriding(override: Declared, this: CodeValue | None) -> list[FunctionValue]:
    """Return an override as a method of its own class, unless the receiver cannot be of that class."""
    cls = override.parent
    if cls is not None and type(this) is ClassValue:
        return override.functions(ClassValue(cls)) if this.declared in cls.ancestors else []
    if cls is None or not isinstance(this, InstanceValue):
        return override.functions()
    if this.declared not in cls.ancestors and not cls.file.unit.language.structural:
        return []
    # A generic class that implements a generic interface hands its own type parameters on to it.
    arguments = this.arguments if cls.entity.declaration.type_parameters else ()
    return override.functions(InstanceValue(cls, None, arguments))
