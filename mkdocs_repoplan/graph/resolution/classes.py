"""Inheritance: the order in which a class's ancestors are searched, and the member that is found."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_repoplan.graph.resolution.answers import name_bit
from mkdocs_repoplan.graph.resolution.evaluator import Evaluator
from mkdocs_repoplan.graph.resolution.index import Entity, Unit, nearest, qualified
from mkdocs_repoplan.graph.resolution.lineage import Lineage, linearized
from mkdocs_repoplan.graph.resolution.values import Object, Type, TypeVariable, Values, instances
from mkdocs_repoplan.languages.expressions import AS_METHOD, AS_TYPE, AS_VALUE, Expr, Subscript
from mkdocs_repoplan.languages.facts import Extension, Overload
from mkdocs_repoplan.languages.kinds import CLASSES, Kind


class Inherited(NamedTuple):
    """A member, and the ancestor that holds it, with that ancestor's type arguments."""

    entity: Entity
    holder: Object


_Extensions = tuple[tuple[Unit, Extension], ...]
_Overloads = dict[Inherited, list[Overload]]
"""Methods, nearest first, each with those of its overloads that no nearer method hides."""


def accepting(entity: Entity, arity: int) -> list[Overload]:
    """Return the overloads that a call with so many arguments can mean."""
    return [o for o in entity.declaration.overloads if arity == AS_METHOD or o.fewest <= arity <= o.most]


def _fits(entity: Entity, arity: int) -> bool:
    """Say whether a member suits the way in which its name is used.

    `arity` is the number of a call's arguments, or else `AS_VALUE`, `AS_TYPE` or `AS_METHOD`.
    """
    if entity.kind in CLASSES or entity.kind is Kind.TYPE:
        return True
    if arity == AS_VALUE:
        return entity.kind is not Kind.METHOD or entity.declaration.value is not None
    return arity != AS_TYPE and bool(accepting(entity, arity))


class ClassHierarchy:
    """Finds the bases and the members of classes.

    A public method with a private one of the same name caches the answers that the private one computes.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.index, self.answers = evaluator, evaluator.index, evaluator.answers
        self._inherited_overloads: dict[tuple[Lineage, str, int], _Overloads] = {}

    def member(
        self, cls: Entity, name: str, *, is_super: bool = False, arity: int | None = None
    ) -> tuple[Inherited, ...]:
        """Return the first definition of a name in a class or its ancestors.

        With `is_super`, the class itself is passed over. With `arity`, the overloads that fit are returned,
        which may come from several classes.
        """
        if arity is not None:
            return self.answers.recall(self._overloaded, cls, name, is_super, arity)
        return self.answers.recall(self._member, cls, name, is_super)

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
        return self.answers.recall(self._bases, cls)

    def ancestors(self, cls: Entity) -> Iterator[Object]:
        """Yield all ancestors in the order in which they are searched."""
        for lineage in self.answers.recall(self._lineage, cls):
            yield from lineage

    def extensions(self, cls: Entity) -> _Extensions:
        """Return the places outside a class's body that add members or bases to it."""
        if not cls.unit.language.extends_types:
            return ()
        by_class = self.answers.recall(self._extensions, cls.unit.family, cls.name)
        return by_class[0].get(cls, ()) if by_class else ()

    def context(self, value: Object) -> dict[str, Values]:
        """Return the value of each type parameter of an object's class."""
        names = self.answers.recall(self._type_parameters, value.cls) if value.arguments else ()
        return dict(zip(names, value.arguments, strict=False))

    def own(self, cls: Entity, name: str, arity: int | None = None) -> tuple[Entity, ...]:
        """Return a class's own members of a name: in its body, in its other parts, or in its extensions."""
        unit = cls.unit
        entity = unit.entities.get(f"{cls.qualname}.{name}")
        if unit.namespace is None and not unit.language.extends_types:  # No other file can add members.
            return (entity,) if entity and (arity is None or _fits(entity, arity)) else ()
        found = [entity] if entity else []
        if found and found[0].kind is Kind.FIELD and unit.namespace is None:
            # In Rust, a method in another file may have the name of a field.
            added = (other.entities.get(f"{each.scope}.{name}") for other, each in self.extensions(cls))
            methods = [entity for entity in added if entity and entity.kind is Kind.METHOD]
            return (*found, *dict.fromkeys(methods))
        # The class's own file has the answer, unless that is a stub or other files may add overloads.
        if found and not found[0].declaration.stub:
            if arity is None:
                return tuple(found)
            if _fits(found[0], arity) and not unit.language.reopens_classes:
                return tuple(found)
        return self._own_in_any_file(cls, name, arity, found)

    def _own_in_any_file(
        self, cls: Entity, name: str, arity: int | None, found: list[Entity]
    ) -> tuple[Entity, ...]:
        """Add the members from a class's other parts and extensions to `found`, and choose among them all."""
        unit, qualname = cls.unit, f"{cls.qualname}.{name}"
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
        if len(found) < 2:
            return tuple(found)
        folder = posixpath.dirname(unit.path)
        beside = [e for e in found if e.declaration.overloads and posixpath.dirname(e.unit.path) == folder]
        if len(beside) > 1 and unit.language.reopens_classes:
            return tuple(beside)  # Overloads in several parts of a class: the nearest is no likelier.
        return nearest(found, unit) or tuple(found)

    def objects(self, unit: Unit, type_: Expr) -> list[Object]:
        """Return an instance of each class that a type expression names."""
        return [value for value in instances(self.evaluator.evaluate(unit, type_)) if type(value) is Object]

    def _member(self, cls: Entity, name: str, is_super: bool) -> tuple[Inherited, ...]:
        self.answers.looked_up |= name_bit(name) | name_bit(cls.name)
        if not is_super and (found := self.own(cls, name)):
            return tuple([Inherited(entity, Object(cls)) for entity in found])
        for link in self._links_with(cls, name):
            for ancestor in link.classes:
                if found := self.own(ancestor.cls, name):
                    return tuple([Inherited(entity, ancestor) for entity in found])
        return ()

    def _links_with(self, cls: Entity, name: str) -> Iterable[Lineage]:
        """Return the parts of a class's lineage that may have a member of this name."""
        lineage = self.answers.recall(self._lineage, cls)
        return lineage[0].links_with(name, self._member_names) if lineage else ()

    def _member_names(self, cls: Entity) -> Iterator[str]:
        """Yield every name for which `own` may find something."""
        unit = cls.unit
        yield from unit.names_in.get(cls.qualname, ())
        if unit.namespace is not None:
            family = self.index.families[unit.family]
            yield from family.shared_names_in.get(qualified(unit.namespace, cls.qualname), ())
        for other, extension in self.extensions(cls):
            yield from other.names_in.get(extension.scope, ())
            yield extension.scope.rpartition(".")[2]

    def _overloaded(self, cls: Entity, name: str, is_super: bool, arity: int) -> tuple[Inherited, ...]:
        """Return the overloads of a name that a class has or inherits.

        A method hides only the inherited ones that have its parameters, so several may remain.
        """
        self.answers.looked_up |= name_bit(name) | name_bit(cls.name)
        visible = self._overloads_of_ancestors(cls, name, arity)
        if not is_super:
            visible = self._overlaid(Object(cls), name, arity, visible)
        if not visible:
            return ()
        first, *others = visible
        if not any(overloads for member, overloads in visible.items() if member.holder == first.holder):
            return (first,)  # A field or a nested class hides all that is further away.
        return (first, *(member for member in others if visible[member]))

    def _overloads_of_ancestors(self, cls: Entity, name: str, arity: int) -> _Overloads:
        """Return what a class inherits under a name. Each link's answer is built on that of the next."""
        visible: _Overloads = {}
        unanswered = []
        for link in self._links_with(cls, name):
            if (link, name, arity) in self._inherited_overloads:
                visible = self._inherited_overloads[link, name, arity]
                break
            unanswered.append(link)
        for link in reversed(unanswered):
            for holder in reversed(link.classes):
                visible = self._overlaid(holder, name, arity, visible)
            if visible:
                self._inherited_overloads[link, name, arity] = visible
        return visible

    def _overlaid(self, holder: Object, name: str, arity: int, inherited: _Overloads) -> _Overloads:
        """Return a class's own members of a name, and then the inherited ones that they do not hide."""
        # A member with the name of its class is a constructor, which no name refers to.
        own = self.own(holder.cls, name, arity) if name != holder.cls.name else ()
        if not own:
            return inherited
        visible = {Inherited(entity, holder): accepting(entity, arity) for entity in own}
        ours = [overload for overloads in visible.values() for overload in overloads]
        for member, overloads in inherited.items():
            if left := [theirs for theirs in overloads if not any(each.matches(theirs) for each in ours)]:
                visible.setdefault(member, left)
        return visible

    def _bases(self, cls: Entity) -> tuple[Object, ...]:
        self.answers.looked_up |= name_bit(cls.name)
        parts = [cls]
        if cls.unit.namespace is not None and cls.unit.language.reopens_classes:
            parts = self.index.families[cls.unit.family].shared.get(
                qualified(cls.unit.namespace, cls.qualname), parts
            )
        written = [(part.unit, base) for part in parts for base in part.declaration.bases]
        written += [(unit, base) for unit, extension in self.extensions(cls) for base in extension.bases]
        found = {base.cls: base for unit, type_ in written for base in self.objects(unit, type_)}
        return tuple(base for base in found.values() if base.cls is not cls)

    def _lineage(self, cls: Entity) -> tuple[Lineage, ...]:
        """Return a class's ancestors, or nothing if it has none."""
        # Recursion would do this too, but `AnswerCache` gives up at a depth that a hierarchy may exceed.
        for ancestor in self._ancestors_to_work_out(cls):
            self.answers.recall(self._lineage, ancestor)
        lines = []
        for base in self.bases(cls):
            context = self.context(base)
            further = self.answers.recall(self._lineage, base.cls)
            lines.append(Lineage((base,), further[0].with_arguments(context) if further else None))
        if len(lines) < 2:
            return tuple(lines)
        return (self._merged(cls, lines),)

    def _ancestors_to_work_out(self, cls: Entity) -> Iterator[Entity]:
        """Yield the ancestors whose own lineage was never asked for, each after its bases."""
        seen = {cls}
        path = [(cls, iter(self.bases(cls)))]
        while path:
            current, bases = path[-1]
            base = next(bases, None)
            if base is None:
                path.pop()
                if current is not cls:
                    yield current
            elif base.cls not in seen and not self.answers.was_asked(self._lineage, base.cls):
                seen.add(base.cls)
                path.append((base.cls, iter(self.bases(base.cls))))

    def _merged(self, cls: Entity, lines: list[Lineage]) -> Lineage:
        """Linearise the lines of several bases as Python does, which is also what other languages do."""
        known: dict[Entity, Object] = {}
        for line in lines:
            for ancestor in line:
                known.setdefault(ancestor.cls, ancestor)
        if cls.unit.language.structural:
            order = [entity for entity in self._by_depth(cls) if entity in known]
        else:
            orders = [[ancestor.cls for ancestor in line] for line in lines]
            order = linearized([*orders, [each[0] for each in orders]])
        return Lineage(tuple(known[entity] for entity in order))

    def _by_depth(self, cls: Entity) -> list[Entity]:
        """Return a Go type and those that it embeds, breadth first, as the shallowest member wins."""
        order, seen = [cls], {cls}
        for each in order:
            new = [base.cls for base in self.bases(each) if base.cls not in seen]
            order += new
            seen.update(new)
        return order

    def _extensions(self, family: str, name: str) -> tuple[dict[Entity, _Extensions]]:
        """Return the extensions of each class of one name.

        They are sorted out all at once, as every package may have such a class, and each would try them all.
        """
        self.answers.looked_up |= name_bit(name)
        found = defaultdict(list)
        for unit, extension in self.index.families[family].extensions.get(name, ()):
            targets = (
                *self.evaluator.receivers(unit, extension.scope),
                *self.objects(unit, extension.target),
            )
            for cls in {target.cls for target in targets}:
                found[cls].append((unit, extension))
        return ({cls: tuple(extensions) for cls, extensions in found.items()},)

    def _type_parameters(self, cls: Entity) -> tuple[str, ...]:
        """Return the names of a class's type parameters.

        Where it declares none, they are those in its bases, as in `class Box(Generic[T])`.
        """
        if cls.declaration.type_parameters or cls.kind is Kind.TYPE:
            return cls.declaration.type_parameters
        names = []
        for base in cls.declaration.bases:
            if not isinstance(base, Subscript):
                continue
            for argument in base.arguments:
                for value in self.evaluator.evaluate(cls.unit, argument):
                    if isinstance(value, Type) and isinstance(value.instance, TypeVariable):
                        names.append(value.instance.name)
        return tuple(dict.fromkeys(names))
