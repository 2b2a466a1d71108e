"""Finds the guards that annotations put before the methods of a controller."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.arguments import flattened
from mkdocs_repoplan.system.routes.controllers.annotations import OutsideAnnotation, matching
from mkdocs_repoplan.system.routes.controllers.rules import AnnotationGuardRule
from mkdocs_repoplan.system.routes.handlers import guard_of


def guards_of_action(
    rules: Sequence[AnnotationGuardRule],
    of_classes: list[list[OutsideAnnotation]],
    of_methods: list[list[OutsideAnnotation]],
) -> tuple[Guard, ...]:
    """Return the guards of a method, with those of its classes first."""
    levels = [*reversed(of_classes), *reversed(of_methods)]
    everything = [each for level in levels for each in level]
    found = []
    for rule in rules:
        if matching(everything, rule.lifted_by):
            continue
        applying = list(filter(None, (matching(level, rule.annotation) for level in levels)))
        for level in applying[-1:] if rule.replaces else applying:
            found += [guard for each in level for guard in _guards_in(each, rule)]
    return tuple(found)


def _guards_in(annotation: OutsideAnnotation, rule: AnnotationGuardRule) -> list[Guard]:
    """Return the guards that an annotation lists, or else the annotation itself as it is written."""
    written = annotation.written
    if rule.guards:
        listed = flattened(annotation.arguments(rule.guards)) or annotation.sites[-1].type_arguments
        return [replace(guard_of(each), place=written.place) for each in listed]
    own = written.callee.classes or written.callee.named
    shown = annotation.arguments(rule.shows) if len(annotation.sites) == 1 else written.arguments
    return [Guard(with_arguments(written.name, shown), written.place, own[0].id if own else None)]


def with_arguments(name: str, arguments: Iterable[Expression]) -> str:
    """Return a guard's name with its roles or policies, as in `Authorize(Admins)`."""
    shown = [each.text or each.source for each in flattened(arguments)]
    return f"{name}({', '.join(shown)})" if shown else name
