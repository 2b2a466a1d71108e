"""Reads what a rule selects at a call: names, what they stand for, and schedules."""

from collections.abc import Hashable
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering.terms import ParameterTerm
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.declared import Declared, parameters_of
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValues,
    FunctionValue,
    InstanceValue,
    LiteralValue,
    OutsideValue,
)
from mkdocs_repoplan.system.jobs.rules import HandlerRule, Spot, Where
from mkdocs_repoplan.system.model import UNKNOWN

_COMPUTED_TEXT = "{String,str,string}()"
"""Such a value says only that an event has some name."""


class Topic(NamedTuple):
    """An event, or the name of a job."""

    label: str
    identities: frozenset[Hashable]
    """Two expressions mean the same topic if they share one: a text, a class, a signal's making call."""


def spots(where: Where) -> tuple[Selector | Spot, ...]:
    """Return one place to look, or several, as a tuple."""
    return where if isinstance(where, tuple) else (where,)


def picked(site: CallSite, where: Where) -> Expression:
    """Return the first of these that a call has. Types are no expressions, and are left to `topics_at`."""
    for spot in spots(where):
        if isinstance(spot, Selector):
            found = site.pick(spot)
        elif spot is Spot.RECEIVER:
            found = site.receiver
        elif spot is Spot.RECEIVER_NAME:
            found = _receiver_name(site.receiver)
        else:
            continue
        if found:
            return found
    return site.pick(None)


def _receiver_name(receiver: Expression) -> Expression:
    makers = [*receiver.made_by, *(site for field in receiver.named for site in field.decorators)]
    for origin in receiver.origins:
        if type(term := origin.term) is ParameterTerm:
            makers += parameters_of(FunctionValue(origin.file, term.body))[term.position].decorators
    return next((site.argument(0) for site in makers if site.argument(0).texts), receiver.part(None))


def topics_at(site: CallSite, where: Where, function: FunctionValue | None = None) -> list[Topic]:
    """Return the topics that a call names. `function` is its handler."""
    if Spot.TYPE_ARGUMENT in spots(where) and site.type_arguments:
        return type_topics(site.type_arguments[0].instances)
    if written := picked(site, where):
        return [topic for item in written.items for topic in topics_of(item)]
    return parameter_topics(where, function)


def parameter_topics(where: Where, function: FunctionValue | None) -> list[Topic]:
    """Return the type of a handler's first parameter, if a rule looks there."""
    parameters = parameters_of(function) if function and Spot.PARAMETER_TYPE in spots(where) else []
    return type_topics(parameters[0].type.instances) if parameters else []


def topics_of(expression: Expression) -> list[Topic]:
    """Return what an expression may name: a text, a class or an instance of one, or an object by its name."""
    found = []
    for value in expression.values:
        if type(value) is LiteralValue and isinstance(value.value, str) and value.value != UNKNOWN:
            found.append(Topic(value.value, frozenset({value.value})))
        elif type(value) is OutsideValue and not value.matches(_COMPUTED_TEXT):
            is_held = value.call is not None and expression.site is None and bool(expression.named)
            identity = value.call.written if value.call and is_held else value.name.removesuffix("()")
            label = expression.last_name if is_held else patterns.last_part(value.name).removesuffix("()")
            found.append(Topic(label, frozenset({identity})))
        elif isinstance(value, ClassValue | InstanceValue):
            found.append(class_topic(value.declared))
    return found or [Topic(each.name, frozenset({each})) for each in expression.named]


def type_topics(instances: CodeValues) -> list[Topic]:
    """Return the topics that some types are."""
    found = []
    for value in instances:
        if type(value) is InstanceValue:
            found.append(class_topic(value.declared))
        elif type(value) is OutsideValue:
            name = value.name.removesuffix("()")
            found.append(Topic(patterns.last_part(name), frozenset({name})))
    return found


def class_topic(cls: Declared) -> Topic:
    """Return a class as a topic."""
    return Topic(cls.name, frozenset({cls}))


def schedule_at(site: CallSite, rule: HandlerRule) -> str:
    """Return when a job runs, as far as a call says so."""
    if when := picked(site, rule.schedule):
        parts = [written_value(when)]
    elif interval := picked(site, rule.interval):
        parts = [every(interval, rule.unit)]
    else:
        parts = []
    for name, value in site.keywords.items():
        if patterns.matches([name], rule.schedule_parts):
            parts.append(f"{name}={written_value(value)}")
    for link in _later_links(site) if rule.schedule_parts else ():
        if patterns.matches([link.name], rule.schedule_parts):
            parts.append(f"{link.name}({', '.join(each.source for each in link.arguments)})")
    return ", ".join(parts)


def _later_links(site: CallSite) -> list[CallSite]:
    """Return the calls that follow one in its chain."""
    found = [site]
    for index in site.file.sites_of_body.get(site.fact.around.body, ()):
        later = CallSite(site.file, index, site.context)
        if index > site.index and later.receiver.site == found[-1]:
            found.append(later)
    return found[1:]


def every(interval: Expression, unit: str) -> str:
    """Return an interval as a schedule."""
    numbers = [each for each in interval.literals if type(each) in (int, float)]
    value = str(numbers[0]) if len(numbers) == 1 else written_value(interval)
    is_number = len(numbers) == 1 or not any(character.isalpha() for character in value)
    return f"every {value} {unit if is_number else ''}".strip()


def written_value(expression: Expression) -> str:
    """Return a text's value, and for anything else the code from which it has its value."""
    if expression.text is not None:
        return expression.text
    origins = [each for each in expression.origins if type(each.term) is not ParameterTerm]
    return origins[0].source if len(origins) == 1 else expression.source
