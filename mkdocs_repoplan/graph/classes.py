"""Inheritance: the order in which a class's ancestors are searched, and the member that is found."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.graph.index import Entity, Unit, qualified
from mkdocs_repoplan.graph.memory import bit
from mkdocs_repoplan.graph.names import nearest
from mkdocs_repoplan.graph.values import Object, Type, Values, Variable, filled, instances
from mkdocs_repoplan.languages.expressions import AS_METHOD, AS_TYPE, AS_VALUE, Expr, Subscript
from mkdocs_repoplan.languages.facts import Extension, Overload
from mkdocs_repoplan.languages.kinds import CLASSES, Kind

if TYPE_CHECKING:
    from mkdocs_repoplan.graph.resolver import Resolver


class Inherited(NamedTuple):
    """A member, and the ancestor that holds it, with that ancestor's type arguments."""

    entity: Entity
    holder: Object


def accepting(entity: Entity, arity: int) -> list[Overload]:
    """Return the overloads that a call with so many arguments can mean."""
    return [o for o in entity.declaration.overloads if arity == AS_METHOD or o.fewest <= arity <= o.most]


def _fits(entity: Entity, arity: int) -> bool:
    if entity.kind in CLASSES or entity.kind is Kind.TYPE:
        return True
    if arity == AS_VALUE:
        return entity.kind is not Kind.METHOD or entity.declaration.value is not None
    return arity != AS_TYPE and bool(accepting(entity, arity))


class Classes:
    """The resolver's knowledge of class hierarchies."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.index, self.memory = resolver, resolver.index, resolver.memory

    def member(
        self, cls: Entity, name: str, *, skip: bool = False, arity: int | None = None
    ) -> tuple[Inherited, ...]:
        """Return the first definition of a name along a class's ancestors, with `skip` not in itself."""
        if arity is not None:
            return self.memory.recall(self._overloaded, cls, name, skip, arity)
        return self.memory.recall(self._member, cls, name, skip)

    def overridden(self, base: Entity, method: Entity) -> list[Entity]:
        """Return what a subclass's method overrides in `base` or its ancestors."""
        if not method.declaration.overloads:
            found = self.member(base, method.name)
            return [each.entity for each in found if not each.entity.declaration.overloads]
        return [
            entity
            for ours in method.declaration.overloads
            if ours.virtual
            for entity, _ in self.member(base, method.name, arity=len(ours.types))
            if any(theirs.virtual and ours.matches(theirs) for theirs in entity.declaration.overloads)
        ]

    def bases(self, cls: Entity) -> tuple[Object, ...]:
        """Return the direct bases that the repository defines."""
        return self.memory.recall(self._bases, cls)

    def ancestors(self, cls: Entity) -> tuple[Object, ...]:
        """Return all ancestors in the order in which they are searched."""
        return self.memory.recall(self._ancestors, cls)

    def extensions(self, cls: Entity) -> tuple[tuple[Unit, Extension], ...]:
        """Return the places outside a class's body that add members or bases to it."""
        return self.memory.recall(self._extensions, cls) if cls.unit.language.extends_types else ()

    def context(self, value: Object) -> dict[str, Values]:
        """Return the value of each type parameter of an object's class."""
        names = self.memory.recall(self._type_parameters, value.cls) if value.arguments else ()
        return dict(zip(names, value.arguments, strict=False))

    def own(self, cls: Entity, name: str, arity: int | None = None) -> tuple[Entity, ...]:
        """Return a class's own member, wherever it is written."""
        unit, qualname = cls.unit, f"{cls.qualname}.{name}"
        found = [unit.entities[qualname]] if qualname in unit.entities else []
        if found and found[0].kind is Kind.FIELD and unit.namespace is None:
            # In Rust, a method in another file may have the name of a field.
            added = (other.entities.get(f"{each.scope}.{name}") for other, each in self.extensions(cls))
            return (*found, *{entity: 0 for entity in added if entity and entity.kind is Kind.METHOD})
        if (
            found
            and not found[0].declaration.stub
            and (arity is None or (_fits(found[0], arity) and not unit.language.reopens_classes))
        ):
            return tuple(found)
        if unit.namespace is not None:
            found += self.index.families[unit.family].shared.get(qualified(unit.namespace, qualname), ())
        for other, extension in self.extensions(cls):
            entity = other.entities.get(f"{extension.scope}.{name}") or other.entities.get(extension.scope)
            if (
                entity
                and entity.name == name
                and (entity.qualname != extension.scope or entity.kind is Kind.METHOD)
            ):
                found.append(entity)
        found = [entity for entity in dict.fromkeys(found) if arity is None or _fits(entity, arity)]
        folder = posixpath.dirname(unit.path)
        beside = [e for e in found if e.declaration.overloads and posixpath.dirname(e.unit.path) == folder]
        if len(beside) > 1 and unit.language.reopens_classes:
            return tuple(beside)  # Overloads in several parts of a class: the nearest is no likelier.
        return (nearest(found, unit) or tuple(found)) if len(found) > 1 else tuple(found)

    def objects(self, unit: Unit, type_: Expr) -> list[Object]:
        """Return an instance of each class that a type expression names."""
        return [value for value in instances(self.resolver.evaluate(unit, type_)) if type(value) is Object]

    def _member(self, cls: Entity, name: str, skip: bool) -> tuple[Inherited, ...]:
        self.memory.names |= bit(name) | bit(cls.name)
        if not skip and (found := self.own(cls, name)):
            return tuple(Inherited(entity, Object(cls)) for entity in found)
        for ancestor in self.ancestors(cls):
            if found := self.own(ancestor.cls, name):
                return tuple(Inherited(entity, ancestor) for entity in found)
        return ()

    def _overloaded(self, cls: Entity, name: str, skip: bool, arity: int) -> tuple[Inherited, ...]:
        """A method hides only the inherited ones that have its parameters, so several may remain."""
        self.memory.names |= bit(name) | bit(cls.name)
        found: list[Inherited] = []
        nearer: list[Overload] = []
        for holder in (Object(cls), *self.ancestors(cls))[skip:]:
            # A member with the name of its class is a constructor, which no name refers to.
            own = self.own(holder.cls, name, arity) if name != holder.cls.name else ()
            for entity in own:
                overloads = accepting(entity, arity)
                if not found or any(not any(ours.matches(o) for ours in nearer) for o in overloads):
                    found.append(Inherited(entity, holder))
            nearer += [overload for entity in own for overload in accepting(entity, arity)]
            if found and not nearer:
                break
        return tuple(found)

    def _bases(self, cls: Entity) -> tuple[Object, ...]:
        self.memory.names |= bit(cls.name)
        parts = [cls]
        if cls.unit.namespace is not None and cls.unit.language.reopens_classes:
            parts = self.index.families[cls.unit.family].shared.get(
                qualified(cls.unit.namespace, cls.qualname), parts
            )
        written = [(part.unit, base) for part in parts for base in part.declaration.bases]
        written += [(unit, base) for unit, extension in self.extensions(cls) for base in extension.bases]
        found = {base.cls: base for unit, type_ in written for base in self.objects(unit, type_)}
        return tuple(base for base in found.values() if base.cls is not cls)

    def _ancestors(self, cls: Entity) -> tuple[Object, ...]:
        """Linearise as Python does (C3), which also gives the order that other languages use."""
        bases = self.bases(cls)
        known: dict[Entity, Object] = {}
        lines = []
        for base in bases:
            context = self.context(base)
            line = [base, *self.ancestors(base.cls)]
            for ancestor in line:
                passed = filled((ancestor,), context)[0] if context and ancestor is not base else ancestor
                known.setdefault(ancestor.cls, passed if isinstance(passed, Object) else ancestor)
            lines.append([ancestor.cls for ancestor in line])
        if len(lines) < 2:
            return tuple(known.values())
        if cls.unit.language.structural:
            return tuple(known[entity] for entity in self._by_depth(cls) if entity in known)
        order = []
        lines.append([base.cls for base in bases])
        while lines := [each for each in lines if each]:
            heads = (each[0] for each in lines if not any(each[0] in other[1:] for other in lines))
            head = next(heads, lines[0][0])
            order.append(known[head])
            lines = [[entity for entity in each if entity is not head] for each in lines]
        return tuple(order)

    def _by_depth(self, cls: Entity) -> list[Entity]:
        """Of Go's embedded types, the shallowest one wins."""
        order = [cls]
        for each in order:
            order += [base.cls for base in self.bases(each) if base.cls not in order]
        return order

    def _extensions(self, cls: Entity) -> tuple[tuple[Unit, Extension], ...]:
        self.memory.names |= bit(cls.name)
        named = self.index.families[cls.unit.family].extensions.get(cls.name, ())
        return tuple(
            (unit, extension)
            for unit, extension in named
            if any(receiver.cls is cls for receiver in self.resolver.receivers(unit, extension.scope))
            or any(target.cls is cls for target in self.objects(unit, extension.target))
        )

    def _type_parameters(self, cls: Entity) -> tuple[str, ...]:
        """Where a class declares none, they are those in its bases, as in `class Box(Generic[T])`."""
        if cls.declaration.type_parameters or cls.kind is Kind.TYPE:
            return cls.declaration.type_parameters
        arguments = [
            a for base in cls.declaration.bases if isinstance(base, Subscript) for a in base.arguments
        ]
        types = [value for argument in arguments for value in self.resolver.evaluate(cls.unit, argument)]
        return tuple(
            {t.instance.name: 0 for t in types if isinstance(t, Type) and isinstance(t.instance, Variable)}
        )
