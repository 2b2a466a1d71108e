"""Applies a `ControllerRule` to the classes of one language."""

from __future__ import annotations

import functools
import itertools
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import InstanceValue
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, EntryKind, Gap, Guard, Place
from mkdocs_repoplan.system.routes.arguments import flattened, method_in_name, methods_of
from mkdocs_repoplan.system.routes.controllers.actions import ControllerAction, actions_of
from mkdocs_repoplan.system.routes.controllers.annotations import OutsideAnnotation, annotations_in, matching
from mkdocs_repoplan.system.routes.controllers.guards import guards_of_action
from mkdocs_repoplan.system.routes.controllers.rules import ControllerRule, MappingRule
from mkdocs_repoplan.system.routes.paths import join_paths

_MAX_LOCATORS = 6
"""Between a controller and a route."""
_MAX_ROUTES = 5000
"""Of one controller. Locators that each return the next class twice would double them without end."""


class ControllerRoute(Struct, frozen=True):
    """A route as annotations state it. Its parameters are still in the framework's own syntax."""

    cls: Declared
    action: ControllerAction
    method: str
    prefix: str | None
    """That of the class. Like `path`, it is None where no annotation states one."""
    path: str | None
    place: Place
    guards: tuple[Guard, ...]
    conditions: tuple[str, ...]
    class_annotations: list[OutsideAnnotation]
    """With those that it inherits, the nearest first."""
    annotations: list[OutsideAnnotation]
    """The same for the method."""

    @property
    def full_path(self) -> str:
        return join_paths(self.prefix or "", self.path or "")

    def at(self, *parts: str) -> ControllerRoute:
        """Return the route with another full path, which the parts join up to."""
        return replace(self, prefix=None, path=join_paths(*parts))

    def behind(self, guards: Iterable[Guard]) -> ControllerRoute:
        """Return the route with more guards, which run before its own."""
        return replace(self, guards=(*guards, *self.guards))


class _Mapping(NamedTuple):
    """One path that an annotation states, with its HTTP methods."""

    path: str | None
    methods: tuple[str, ...]
    place: Place


class ControllerReader:
    """Reads the controllers of one framework."""

    def __init__(self, code: SourceCode, language: str, rule: ControllerRule) -> None:
        self.code, self.rule = code, rule
        self.gaps: list[Gap] = []
        self._own_annotations = functools.cache(lambda cls: annotations_in(cls.decorators))
        self._parts: dict[Declared, list[Declared]] = _parts_by_class(code.classes(language))

    def routes(self) -> list[ControllerRoute]:
        """Return the routes of all controllers."""
        found = []
        for cls, parts in self._parts.items():
            if cls is not parts[0] or not self._is_controller(cls):
                continue
            routes = list(itertools.islice(self._routes(cls, ()), _MAX_ROUTES))
            if not routes and cls.outside_bases and not self.rule.public_methods and self._overrides(cls):
                reason = "This controller's routes are declared by a type outside the repository."
                self.gaps.append(Gap(reason, cls.place, EntryKind.ROUTE))
            found += routes
        return found

    @staticmethod
    def _overrides(cls: Declared) -> bool:
        """Say whether a class overrides a method, as it does with an interface that the build generates."""
        signs = (word for each in cls.members for word in (*each.symbol.decorators, each.symbol.signature))
        return any(word.startswith(("@Override", "override ")) for word in signs)

    def _lineage(self, cls: Declared) -> list[Declared]:
        """Return a class and its ancestors, with each part of a partial class."""
        parts = self._parts.get(cls, [cls])
        ancestors = (each for part in parts for each in part.ancestors)
        return list(
            dict.fromkeys([*parts, *(p for each in ancestors for p in self._parts.get(each, [each]))])
        )

    def _is_controller(self, cls: Declared) -> bool:
        rule, parts = self.rule, self._parts[cls]
        if cls.kind is not Kind.CLASS or cls.entity.declaration.local:
            return False
        if any("abstract" in each.symbol.signature.split() for each in parts):
            return False
        annotations = [each for ancestor in self._lineage(cls) for each in self._own_annotations(ancestor)]
        if matching(annotations, rule.ignored):
            return False
        return bool(
            matching(annotations, rule.marked_by)
            or patterns.matches([cls.name], rule.named)
            or (rule.extends and any(each.extends(rule.extends) for each in parts))
            or (_mappings(self._own_annotations(cls), rule.prefixes) and not cls.subclasses)
        )

    def _routes(self, cls: Declared, locating: tuple[Declared, ...]) -> Iterator[ControllerRoute]:
        """Yield the routes of a class. `locating` are the classes whose locators have led to it."""
        rule, lineage = self.rule, self._lineage(cls)
        of_classes = [self._own_annotations(each) for each in lineage]
        inherited = [each for level in of_classes for each in level]
        prefixes = [] if locating else _nearest_mappings(of_classes, rule.prefixes)
        conditions = tuple(each.written.result.source for each in matching(of_classes[0], rule.conditions))
        for action in actions_of(lineage):
            declarations = action.declarations if rule.overrides_inherit else [action.own]
            of_methods = [each.annotations for each in declarations]
            annotations = [each for listed in of_methods for each in listed]
            mappings = (
                self._mappings_of(action, of_methods) if not matching(annotations, rule.ignored) else []
            )
            guards = guards_of_action(rule.guards, of_classes, of_methods) if mappings else ()
            for prefix in prefixes or [_Mapping(None, (), cls.place)]:
                for path, methods, place in mappings:
                    route = ControllerRoute(
                        cls,
                        action,
                        ANY_METHOD,
                        prefix.path,
                        path,
                        place,
                        guards,
                        conditions,
                        inherited,
                        annotations,
                    )
                    if rule.locators and not methods:
                        yield from self._located(route, (*locating, cls))
                    else:
                        named = (*methods, *prefix.methods) or (ANY_METHOD,)
                        yield from (replace(route, method=each) for each in dict.fromkeys(named))

    def _mappings_of(
        self, action: ControllerAction, of_methods: list[list[OutsideAnnotation]]
    ) -> list[_Mapping]:
        """Return a method's paths, each with the HTTP methods that it has there."""
        mappings = _nearest_mappings(of_methods, self.rule.routes)
        if not mappings and self.rule.public_methods and _is_open(action):
            return [_Mapping(None, (), action.own.declared.place)]
        if not any(each.path is not None and not each.methods for each in mappings):
            return mappings
        lent = tuple(method for each in mappings if each.path is None for method in each.methods)
        return [each._replace(methods=each.methods or lent) for each in mappings if each.path is not None]

    def _located(self, locator: ControllerRoute, locating: tuple[Declared, ...]) -> Iterator[ControllerRoute]:
        """Yield the routes of the object that a method returns, below that method's path."""
        classes = _returned_classes(locator.action)
        if not classes:
            reason = "The class that serves the paths below this one could not be read."
            self.gaps.append(Gap(reason, locator.place, EntryKind.ROUTE))
        for cls in classes if len(locating) <= _MAX_LOCATORS else ():
            for route in self._routes(cls, locating) if cls not in locating else ():
                yield route.at(locator.full_path, route.full_path.rstrip("/")).behind(locator.guards)


def _parts_by_class(classes: Iterable[Declared]) -> dict[Declared, list[Declared]]:
    """Return for each class all its parts. Only a partial class of C# has several."""
    by_name: dict[tuple[str, str], list[Declared]] = defaultdict(list)
    found = {}
    for cls in classes:
        is_partial = "partial" in cls.symbol.signature.split()
        place = posixpath.dirname(cls.file.path) if is_partial else cls.file.path
        found[cls] = by_name[place, cls.entity.qualname]
        found[cls].append(cls)
    return found


def _is_open(action: ControllerAction) -> bool:
    """Say whether a method is public, and is no override of a method of the framework."""
    modifiers = action.own.modifiers
    is_callback = "override" in action.declarations[-1].modifiers or action.name == "Dispose"
    return "public" in modifiers and "static" not in modifiers and not is_callback


def _returned_classes(action: ControllerAction) -> list[Declared]:
    """Return the classes of the objects that a method returns, or failing that its declared result."""
    function, entity = action.own.function, action.own.declared.entity
    file = function.file
    results = file.facts.bodies[function.body].results if function.body is not None else []
    declared = file.code.evaluator.members.converted(
        file.code.resolver.evaluate(entity.unit, entity.declaration.returns)
    )
    returned = [cls for result in results for cls in Expression(file, result).classes]
    return list(dict.fromkeys(returned or [v.declared for v in declared if type(v) is InstanceValue]))


def _nearest_mappings(levels: list[list[OutsideAnnotation]], rules: Sequence[MappingRule]) -> list[_Mapping]:
    """Return the mappings of the first class or method in a line of inheritance that has any."""
    return next(filter(None, (_mappings(level, rules) for level in levels)), [])


def _mappings(annotations: list[OutsideAnnotation], rules: Sequence[MappingRule]) -> list[_Mapping]:
    found = []
    for rule in rules:
        for annotation in matching(annotations, rule.annotation):
            implied = method_in_name(annotation.name.removesuffix("Mapping").removesuffix("Exchange"))
            methods = methods_of(annotation.arguments(rule.methods)) or [rule.method or implied]
            named = tuple(each for each in methods if each != ANY_METHOD)
            # An object of options stands where the path would.
            given = [each for each in annotation.arguments(rule.path)[:1] if not each.pairs]
            paths: list[str | None] = [text for item in flattened(given) for text in item.texts or [UNKNOWN]]
            found += [_Mapping(path, named, annotation.written.place) for path in paths or [None]]
    return found
