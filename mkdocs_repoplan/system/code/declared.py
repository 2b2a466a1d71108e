"""A class, function, field or variable of the repository, and the questions that rules ask of it."""

from __future__ import annotations

from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import MAX_LEVELS, near_descendants
from mkdocs_repoplan.graph.resolution.index import Entity
from mkdocs_repoplan.graph.resolution.values import Object
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.languages.lowering.terms import AssignmentFact, SiteKind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.code.shared import SharedCode, question
from mkdocs_repoplan.system.code.values import CodeValue, CodeValues, FunctionValue, OutsideValue
from mkdocs_repoplan.system.model import Place

_MAX_ANCESTORS = 4 * MAX_LEVELS
"""A class may have several bases on each level."""


class DeclaredParameter(NamedTuple):
    """A parameter of a function."""

    name: str
    type: Expression
    default: Expression
    decorators: list[CallSite]


def parameters_of(function: FunctionValue) -> list[DeclaredParameter]:
    """Return a function's parameters, without the receiver."""
    file, found = function.file, []
    for fact in file.facts.bodies[function.body].parameters if function.body is not None else ():
        written_type, default = (
            Expression(file, term, function.context) for term in (fact.type, fact.default)
        )
        decorators = [CallSite(file, index, function.context) for index in fact.decorators]
        found.append(DeclaredParameter(fact.name, written_type, default, decorators))
    return found


def place_of(function: FunctionValue) -> Place:
    """Return the lines of a function; of an overloaded one, those of this overload."""
    if function.body is None:
        assert function.declared
        return function.declared.place
    return function.file.place(function.file.facts.bodies[function.body].span)


class Declared:
    """A definition. A reading has one object for each, so they compare by identity."""

    def __init__(self, file: CodeFile, entity: Entity, symbol: Symbol) -> None:
        self.file, self.entity = file, entity
        self.symbol = symbol
        """Its record in the graph, which has its documentation and signature."""
        self.id, self.name, self.kind = entity.id, entity.name, entity.kind

    def __repr__(self) -> str:
        return f"Declared({self.id})"

    @property
    def place(self) -> Place:
        return Place(self.file.path, self.symbol.start, self.symbol.end)

    @property
    def parent(self) -> Declared | None:
        """The class or function that holds it."""
        return self.file.code.declared(self.symbol.parent or "")

    @property
    def decorators(self) -> list[CallSite]:
        """Its decorators, annotations or attributes, from the top down, for all its overloads."""
        return self._sites_on(SiteKind.DECORATOR)

    @property
    def header(self) -> CallSite | None:
        """The brackets after a Python class's name, with its bases and keywords."""
        return next(iter(self._sites_on(SiteKind.HEADER)), None)

    def _sites_on(self, kind: SiteKind) -> list[CallSite]:
        sites = [CallSite(self.file, index) for index in self.file.sites_on.get(self.entity.qualname, ())]
        return [site for site in sites if site.kind is kind]

    @property
    def sites(self) -> list[CallSite]:
        """The calls in it and in its lambdas, but not those in its members."""
        return [
            CallSite(self.file, index) for index in self.file.sites_of_owner.get(self.entity.qualname, ())
        ]

    # Functions.

    def functions(self, this: CodeValue | None = None) -> list[FunctionValue]:
        """Return a function as a value, one for each overload. `this` is the receiver of a method."""
        bodies = self.file.bodies_of.get(self.entity.qualname, [])
        if not bodies:
            return [FunctionValue(self.file, None, self, None, this)]
        return [FunctionValue(self.file, body, self, None, this) for body in bodies]

    @cached_property
    def is_constructor(self) -> bool:
        parent = self.parent
        return self.file.code.evaluator.members.constructor(parent or self) is self

    @cached_property
    def overrides(self) -> list[Declared]:
        """The methods that override or implement this one, however indirectly."""
        return self._descendants(Relation.OVERRIDES)

    # Variables and fields.

    @cached_property
    def assignments(self) -> list[AssignmentFact]:
        """Its declarations that may hold in the end, and the assignments to it in its own file."""
        file, evaluator = self.file, self.file.code.evaluator
        indexes = list(file.facts.variables.get(self.entity.qualname, ()))
        for index in file.assignments_to.get(self.name, ()):
            fact = file.facts.assignments[index]
            if (
                index not in indexes
                and fact.around.body is not None
                and self in evaluator.resolved(file, fact.target)
            ):
                indexes.append(index)
        return [file.facts.assignments[index] for index in indexes]

    @property
    def value(self) -> Expression:
        """The value that its declaration gives it. Of several, the last."""
        declarations = self.file.facts.variables.get(self.entity.qualname, ())
        values = [self.file.facts.assignments[index].value for index in declarations]
        return Expression(self.file, next(filter(None, reversed(values)), None))

    @property
    def written_type(self) -> Expression:
        """The type that its declaration states."""
        return Expression(self.file, next((each.type for each in self.assignments if each.type), None))

    @property
    def values(self) -> CodeValues:
        """All that it may be or hold."""
        return self.file.code.evaluator.members.held(self, None)

    # Classes.

    @property
    def members(self) -> list[Declared]:
        """Its own fields, methods and nested classes, in the order of their lines."""
        code = self.file.code
        return [found for symbol in code.graph.members(self.id) if (found := code.declared(symbol.id))]

    def member(self, name: str) -> Declared | None:
        """Return the member of this name that a class has or inherits from the repository's own classes."""
        found = self.file.code.resolver.classes.member(self.entity, name)
        return self.file.code.declared(found[0].entity.id) if found else None

    @cached_property
    def ancestors(self) -> list[Declared]:
        """The repository's classes that it inherits from, in the order in which they are searched."""
        code = self.file.code
        lineage = islice(code.resolver.classes.ancestors(self.entity), _MAX_ANCESTORS)
        found = (code.declared(each.cls.id) for each in lineage)
        return [each for each in found if each]

    @property
    def subclasses(self) -> list[Declared]:
        """The classes that inherit from it, however indirectly."""
        return self._descendants(Relation.INHERITS)

    def _descendants(self, relation: Relation) -> list[Declared]:
        code = self.file.code
        return [found for id in code.ask(_descendants, self.id, relation) if (found := code.declared(id))]

    @cached_property
    def outside_bases(self) -> list[OutsideValue]:
        """The outside classes that it or an ancestor extends, with their type arguments filled in."""
        if self.kind not in CLASSES and not self.entity.declaration.bases:
            return []
        code = self.file.code
        lineage = [Object(self.entity), *code.resolver.classes.ancestors(self.entity)]
        found = (base for each in lineage for base in code.evaluator.members.outside_bases(each))
        return list(dict.fromkeys(found))

    def extends(self, names: Names) -> bool:
        """Say whether it inherits from an outside class whose name fits one of these patterns."""
        return any(base.matches(names) for base in self.outside_bases)


@question
def _descendants(shared: SharedCode, start: str, relation: str) -> list[str]:
    """Return the ids of the product's definitions that inherit from one, or override it, nearest first."""
    graph = shared.graph
    return list(
        near_descendants(graph, start, Relation(relation), lambda id: graph.symbols[id].path in shared.units)
    )
