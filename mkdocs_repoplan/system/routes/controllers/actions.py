"""Lists the methods that a class has, each with the declarations that it overrides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mkdocs_repoplan.languages.facts import Overload
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared, place_of
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.routes.controllers.annotations import OutsideAnnotation, annotations_in
from mkdocs_repoplan.system.routes.handlers import Handler


@dataclass(frozen=True)
class MethodDeclaration:
    """One overload of a method, in the class that writes it."""

    declared: Declared
    function: FunctionValue
    overload: Overload | None

    @cached_property
    def _decorators(self) -> list[CallSite]:
        if self.function.body is None:
            return self.declared.decorators
        defines = self.function.file.facts.bodies[self.function.body].defines
        return [site for site in self.declared.decorators if site.fact.decorates == defines]

    @cached_property
    def annotations(self) -> list[OutsideAnnotation]:
        return annotations_in(self._decorators)

    @cached_property
    def modifiers(self) -> list[str]:
        """The words between its annotations and its parameters, such as `public`."""
        lines = self.function.file.lines
        place = place_of(self.function)
        first = max((site.place.end for site in self._decorators), default=place.start)
        heading = " ".join(lines[first - 1 : place.end]).partition(f" {self.declared.name}(")[0]
        return heading.replace("]", " ").partition("=>")[0].split()


@dataclass(frozen=True)
class ControllerAction:
    """A method of a controller."""

    declarations: list[MethodDeclaration]
    """The one that runs, and then those that it overrides."""

    @property
    def own(self) -> MethodDeclaration:
        return self.declarations[0]

    @property
    def name(self) -> str:
        return self.own.declared.name

    def handler(self, cls: Declared) -> Handler:
        """Return it as a handler. Overloads share one symbol, so the lines tell which of them it is."""
        declared, function = self.own.declared, self.own.function
        lines = place_of(function) if len(declared.functions()) > 1 else None
        return Handler(declared.id, lines, cls.id, function=function)


def actions_of(lineage: list[Declared]) -> list[ControllerAction]:
    """Return the methods of a class, given that class and then its ancestors."""
    by_name: dict[str, list[ControllerAction]] = defaultdict(list)
    for cls in lineage:
        for method in _declarations(cls):
            namesakes = by_name[method.declared.name]
            if overriding := next((each for each in namesakes if _overrides(each, method)), None):
                overriding.declarations.append(method)
            else:
                namesakes.append(ControllerAction([method]))
    return [action for actions in by_name.values() for action in actions]


def _declarations(cls: Declared) -> Iterator[MethodDeclaration]:
    for member in cls.members:
        if member.kind is not Kind.METHOD or member.name == cls.name or member.file is not cls.file:
            continue
        functions, overloads = member.functions(), member.entity.declaration.overloads
        for position, function in enumerate(functions):
            overload = overloads[position] if len(overloads) == len(functions) else None
            yield MethodDeclaration(member, function, overload)


def _overrides(action: ControllerAction, method: MethodDeclaration) -> bool:
    if any(each.declared is method.declared for each in action.declarations):
        return False
    ours, theirs = action.own.overload, method.overload
    return ours is None or theirs is None or ours.matches(theirs)
