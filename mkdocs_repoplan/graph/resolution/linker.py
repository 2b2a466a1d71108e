"""Turns one file's references into edges.

An edge is certain if the resolver proved it. It is a guess if the text allows several targets, if the callee
is held in a field or parameter that may be given another, or if only the method's name matches.
"""

import re
from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

from mkdocs_repoplan.graph.model import Edge, Relation
from mkdocs_repoplan.graph.resolution.answers import BITS, name_bit
from mkdocs_repoplan.graph.resolution.index import Entity, Unit
from mkdocs_repoplan.graph.resolution.names import entities
from mkdocs_repoplan.graph.resolution.resolver import Resolver
from mkdocs_repoplan.graph.resolution.values import (
    OUTSIDE,
    Function,
    Namespace,
    Object,
    Type,
    TypeVariable,
    Values,
    concrete,
)
from mkdocs_repoplan.languages.expressions import (
    AnyOf,
    Call,
    Element,
    Expr,
    Fallback,
    Member,
    Pick,
    Subscript,
    This,
    TypeOf,
)
from mkdocs_repoplan.languages.facts import WILDCARD, Reference, Usage
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

_CALL = Usage.CALL
MAX_GUESSES = 2
"""A call on an unknown receiver is guessed only if at most so many methods have its name."""
_DISTINCTIVE = re.compile(r"[a-z0-9](?:_[a-z]|[A-Z])")
"""A name of several words. Single words such as `get` are too often some outside object's method."""


class FileLinks(Struct, frozen=True, array_like=True):
    """What one file's facts mean in the light of all others."""

    edges: list[Edge]
    parents: dict[str, str]
    """For the scopes that extend a type of another file, that type's id."""
    exports: dict[str, str]
    """For the public names that the file passes on from others, the id of their definition."""
    prototypes: dict[str, str]
    """For the ids of the definitions that an included file announces, the id of that announcement."""
    names: bytes
    """The names that were looked up for all this, as a Bloom filter (see `answers.BITS`)."""


def link(resolver: Resolver, unit: Unit, references: Iterable[Reference]) -> FileLinks:
    """Resolve everything that a file mentions."""
    resolver.answers.looked_up, resolver.recent = 0, {}
    linker = _Linker(resolver, unit)
    linker.inheritance()
    imports = []
    for reference in references:
        if reference.usage is Usage.IMPORT:
            imports.append(reference)
        else:
            linker.reference(reference)
    # Imports come last, as that of a package leads only to the files that the other references reached.
    for reference in imports:
        linker.imported(reference.target, min(reference.lines.values()))
    parents = {
        scope: receiver.cls.id
        for scope in unit.extensions
        for receiver in resolver.receivers(unit, scope)[:1]
        if receiver.cls.unit is not unit
    }
    exports, prototypes = linker.exports(), linker.prototypes()
    return FileLinks(
        linker.edges(), parents, exports, prototypes, resolver.answers.looked_up.to_bytes(BITS // 8)
    )


class _Linker:
    """Collects the edges that leave one file."""

    def __init__(self, resolver: Resolver, unit: Unit) -> None:
        self.resolver, self.unit = resolver, unit
        self._edges: dict[tuple[str, str, Relation], tuple[bool, int]] = {}
        """For each edge, whether it is a guess, and its line. A certain one wins, and then the first."""
        self._reached: set[str] = set()
        """The files that hold something which this one uses."""
        self._sources = {qualname: entity.id for qualname, entity in unit.entities.items()} | {"": unit.path}

    def edges(self) -> list[Edge]:
        """Return the edges by line. A use is left out where a closer relation says the same."""
        uses = Relation.USES
        closer = {
            (source, target)
            for (source, target, relation), (guess, _) in self._edges.items()
            if relation is not uses and not guess
        }
        found = [
            Edge(source, target, relation, line, not guess)
            for (source, target, relation), (guess, line) in self._edges.items()
            if relation is not uses or (source != target and (source, target) not in closer)
        ]
        return sorted(found, key=attrgetter("line"))

    def _add(self, source: str, target: str, relation: Relation, line: int, guess: bool = False) -> None:
        key, new = (source, target, relation), (guess, line)
        if new < self._edges.setdefault(key, new):
            self._edges[key] = new

    def reference(self, reference: Reference) -> None:
        """Add the edges of a use or a call."""
        target = reference.target
        found, values = self.resolver.resolve(self.unit, target)
        is_call = reference.usage is _CALL
        if not found and not is_call:
            return
        ends: list[tuple[str, Relation, bool]] = []
        if not found and values == OUTSIDE:
            if self.unit.family == "python" and type(target) is Member and _comes_from_call(target.of):
                ends = [(id, Relation.CALLS, True) for id in self._guesses_for_rows(target.name)]
        elif found or values:
            named = entities(found)
            reached = [(e, Relation.USES, len(named) > 1 and self._is_ambiguous(e, named)) for e in named]
            if is_call and (named or values is not OUTSIDE):
                reached += self._calls(target, named, values)
            for entity, relation, guess in reached:
                self._reached.add(entity.unit.path)
                ends.append((entity.id, relation, guess))
        elif type(target) is Member:
            ends = [(id, Relation.CALLS, True) for id in self._guesses(target.name)]
        for owner, line in reference.lines.items() if ends else ():
            source = self._sources.get(owner) or f"{self.unit.path}::{owner}"
            for id, relation, guess in ends:
                self._add(source, id, relation, line, guess)

    def _calls(
        self, target: Expr, named: list[Entity], values: Values
    ) -> list[tuple[Entity, Relation, bool]]:
        """Return each definition that a call of `target` runs, with `CALLS` and whether that is a guess.

        `named` are the definitions that `target` names, and `values` what it may be.
        """
        language = self.unit.language
        called = []
        for value in self.resolver.callables(self.unit, values):
            if type(value) is Function:
                called.append(value.entity)
            elif type(value) is Type and not language.types_convert:
                called += [each.cls for each in concrete((value.instance,)) if type(each) is Object]
            elif type(value) is Object and value.is_super:
                called += [base.cls for base in self.resolver.classes.bases(value.cls)[:1]]
        called = called or [e for e in named if e.kind is Kind.PROPERTY or language.calls_variables]
        is_fixed = not called or called == named or self._is_fixed(target, named, values)
        edges = []
        for entity in called:
            is_certain = (is_fixed or entity in named) and not self._is_ambiguous(entity, called)
            edges.append((entity, Relation.CALLS, not is_certain))
        return edges

    @staticmethod
    def _is_fixed(target: Expr, named: list[Entity], values: Values) -> bool:
        """Say whether a call that does not name its callee must still run that very one.

        That holds for a callable object, a variable or type alias, `type(self)()` and `Box[int]()`. It does
        not for a field or parameter that holds a function or class, which is there to be given another one.
        """
        return len(values) == 1 and (
            type(values[0]) in (Object, Namespace, TypeVariable)
            or (type(target) is TypeOf and type(target.of) is This)
            or any(entity.kind in (Kind.VARIABLE, Kind.TYPE) for entity in named)
            or (type(target) is Subscript and bool(target.arguments))
        )

    @staticmethod
    def _is_ambiguous(entity: Entity, among: list[Entity]) -> bool:
        """Say whether the text leaves it open which of several definitions is meant.

        Where several files define one full name, the build picks one. Among overloads from several classes,
        the types of the arguments decide, and those are not compared.
        """
        if entity.declaration.overloads and len(set(among)) > 1:
            return True
        return (
            len(among) > 1
            and entity.unit.namespace is not None
            and any(other.qualname == entity.qualname and other.unit is not entity.unit for other in among)
        )

    def _guesses(self, name: str) -> list[str]:
        """Return the ids of the methods that a call on an unknown receiver may mean, by its name alone."""
        if not _DISTINCTIVE.search(name):
            return []
        self.resolver.answers.looked_up |= name_bit(name)
        candidates = self.resolver.index.families[self.unit.family].methods.get(name, [])
        return candidates if len(candidates) <= MAX_GUESSES else []

    def _guesses_for_rows(self, name: str) -> list[str]:
        """Return the guesses for what a library has returned, such as the row that an ORM's query gives.

        A library makes objects of those classes that extend its own. In PHP and Ruby, too many of these
        guesses are methods of the library's collections, such as `toArray`.
        """
        return [id for id in self._guesses(name) if self._extends_outside_class(id)]

    def _extends_outside_class(self, method: str) -> bool:
        path, _, qualname = method.rpartition("::")
        classes, holder = self.resolver.classes, qualname.rpartition(".")[0]
        self.resolver.answers.looked_up |= name_bit(holder.rpartition(".")[2])
        cls = self.resolver.index.units[path].entities.get(holder)
        lineage = [cls, *(each.cls for each in classes.ancestors(cls))] if cls else []
        return any(len(each.declaration.bases) > len(classes.bases(each)) for each in lineage)

    def imported(self, target: Expr, line: int) -> None:
        """Add an edge to the file that an import names; for a package, to those files of it that are used."""
        resolver, unit = self.resolver, self.unit
        paths: list[str] = []
        found, values = resolver.resolve(unit, target)
        if type(target) is Member:
            for holder in resolver.evaluate(unit, target.of):
                if type(holder) is Namespace:
                    child = unit.modules.child(holder.space, target.name)
                    if path := (child.file if child else holder.space.file):
                        paths.append(path)
            for entity in entities(found):
                self._add(unit.path, entity.id, Relation.USES, line)
        paths = paths or [entity.unit.path for entity in entities(found)]
        for path in paths or self._files_of(values):
            if path != unit.path and path in resolver.index.inventory.files:
                self._add(unit.path, path, Relation.IMPORTS, line)

    def _files_of(self, imported: Values) -> list[str]:
        """Return the file of each imported module, and the files of each package that this file uses."""
        paths = []
        for value in imported:
            if type(value) is not Namespace:
                continue
            if value.space.file:
                paths.append(value.space.file)
            else:
                self.resolver.answers.looked_up |= name_bit(value.space.name.rpartition(".")[2])
                members = self.resolver.index.families[self.unit.family].namespaces.get(value.space.name, ())
                paths += [member.path for member in members if member.path in self._reached]
        return paths

    def inheritance(self) -> None:
        """Add the edges from classes to their bases, and from methods to those that they override."""
        unit, classes = self.unit, self.resolver.classes
        starts = {definition.qualname: definition.start for definition in unit.outline.definitions}
        for qualname, entity in unit.entities.items():
            if entity.kind in CLASSES or entity.declaration.bases:
                for base in classes.bases(entity):
                    self._add(entity.id, base.cls.id, Relation.INHERITS, starts[qualname])
                    self._reached.add(base.cls.unit.path)
            elif entity.kind in CALLABLES and entity.kind is not Kind.FUNCTION:
                for receiver in self.resolver.receivers(unit, qualname.rpartition(".")[0]):
                    for base in classes.bases(receiver.cls):
                        for overridden in classes.overridden(base.cls, entity):
                            if overridden is not entity:
                                self._add(entity.id, overridden.id, Relation.OVERRIDES, starts[qualname])

    def prototypes(self) -> dict[str, str]:
        """Return the prototype of each definition that has one, and add an edge to it."""
        unit, found = self.unit, {}
        if not unit.language.includes_text:
            return {}
        for definition in unit.outline.definitions:
            entity = unit.entities[definition.qualname]
            if prototype := self.resolver.names.prototype(entity):
                found[entity.id] = prototype.id
                self._add(entity.id, prototype.id, Relation.USES, definition.start)
        return found

    def exports(self) -> dict[str, str]:
        """Return the definition behind each public name that the file imports."""
        unit = self.unit
        names = [a.name for a in unit.interface.aliases if a.public and not a.scope and a.name != WILDCARD]
        listed = unit.interface.exports
        return {
            name: entity.id
            for name in (names if listed is None else listed)
            for entity in entities(self.resolver.names.unqualified(unit, None, name))[:1]
        }


def _comes_from_call(receiver: Expr | None) -> bool:
    """True for the result of a call, or an item of one."""
    if isinstance(receiver, Element | Pick | Subscript | Fallback):
        return _comes_from_call(receiver.of)
    if type(receiver) is AnyOf:
        return any(map(_comes_from_call, receiver.options))
    return type(receiver) is Call
