"""Finds what a name refers to: in scopes, through imports, and in namespaces."""

from __future__ import annotations

import posixpath
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.graph.fixtures import fixtures_named
from mkdocs_repoplan.graph.index import Entity, Unit, qualified
from mkdocs_repoplan.graph.memory import bit
from mkdocs_repoplan.graph.values import FOREIGN, Namespace, Object, Type, Value, Values
from mkdocs_repoplan.languages.expressions import Expr, Member, Within
from mkdocs_repoplan.languages.facts import FIXTURE, INCLUDED, WILDCARD
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.language import Space

if TYPE_CHECKING:
    from mkdocs_repoplan.graph.resolver import Resolver

Found: TypeAlias = tuple[Entity | Value, ...]
"""Definitions; or values, for what has no definition, such as a module."""
_Seen: TypeAlias = set[tuple[Unit, str]]


def nearest(entities: Sequence[Entity], asker: Unit, included: Container[Unit] = ()) -> tuple[Entity, ...]:
    """Choose among definitions that share a full name, as a linker or a class path would."""
    usable = [
        e
        for e in entities
        if e.unit is asker
        or e.declaration.public
        or not e.unit.language.private_to_file
        or e.unit in included
    ]
    if asker.is_product:
        usable = [entity for entity in usable if entity.unit.is_product]
    if len(usable) < 2:
        return tuple(usable)

    def closeness(entity: Entity) -> tuple[bool, bool, int]:
        shared = posixpath.commonpath([entity.unit.path, asker.path])
        return not entity.declaration.stub, entity.unit is asker, len(shared)

    best = max(map(closeness, usable))
    chosen = tuple(entity for entity in usable if closeness(entity) == best)
    if asker.language.reopens_classes and all(entity.kind in CLASSES for entity in chosen):
        # Each part of one class leads to all its members. The file named after it stands for it.
        return (min(chosen, key=lambda e: (f"/{e.name}." not in f"/{e.unit.path}", len(e.unit.path), e.id)),)
    return chosen


class Names:
    """The resolver's look-ups that involve no object."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.index, self.memory = resolver, resolver.index, resolver.memory

    def free(
        self, unit: Unit, scope: str | None, name: str, wildcards: bool = True, arity: int | None = None
    ) -> Found:
        """Look a name up from inside a definition, or from the top of a file if `scope` is None."""
        if self.memory.depth == 0:  # The file being linked keeps its own answers.
            return self._free(unit, scope, name, wildcards, arity)
        return self.memory.recall(self._free, unit, scope, name, wildcards, arity)

    def inside(self, namespace: Namespace, name: str, asker: Unit) -> Found:
        """Look a name up in a module or package."""
        sees_all = namespace.space.file is not None
        return self.memory.recall(self._inside, namespace, name, None if sees_all else asker)

    def in_scope(self, unit: Unit, scope: str, name: str) -> Found:
        """Look a name up in a namespace that is written inside a file."""
        return self.memory.recall(self._in_scope, unit, scope, name)

    def prototype(self, entity: Entity) -> Entity | None:
        """Return the stub that announces a definition, in a file that its own file includes."""
        unit = entity.unit
        if entity.declaration.stub or not entity.declaration.public:
            return None
        self.memory.names |= bit(entity.name)
        (included,) = self.memory.recall(self._included, unit)
        namesakes = self.index.families[unit.family].shared.get(entity.qualname, ())
        return next((e for e in namesakes if e.declaration.stub and e.unit in included), None)

    def _free(self, unit: Unit, scope: str | None, name: str, wildcards: bool, arity: int | None) -> Found:
        self.memory.names |= bit(name)
        if name.startswith(FIXTURE):
            return fixtures_named(self.resolver, unit, scope or "", name)
        package = unit.outline.package
        if scope:
            return self._in_definition(unit, scope, name, wildcards, arity)
        found = self._written(unit, "", name, set())
        if not found and scope is not None and name in unit.entities:
            found = (unit.entities[name],)  # Defined further down in the same unnamed function.
        for space in () if found else unit.modules.around(unit.path, package):
            if found := self._inside(Namespace(unit.family, space), name, unit):
                break
        return found or (self._by_wildcard(unit, "", name, set(), outside=False) if wildcards else ())

    def _in_definition(self, unit: Unit, scope: str, name: str, wildcards: bool, arity: int | None) -> Found:
        self.memory.names |= bit(scope.rpartition(".")[2])
        holder = unit.entities.get(scope)
        found: Found = ()
        is_module = holder is not None and holder.kind is Kind.MODULE
        if holder is not None and (is_module or holder.kind in CALLABLES):
            inner = unit.entities.get(f"{scope}.{name}")
            found = self._written(unit, scope, name, set()) or ((inner,) if inner else ())
        elif unit.language.implicit_this:
            for receiver in self.resolver.receivers(unit, scope):
                members = self.resolver.classes.member(receiver.cls, name, arity=arity)
                found += tuple(each.entity for each in members)
            if unit.language.includes_text:  # The name of a class is not that of its constructor.
                found = tuple(e for e in entities(found) if e.qualname.split(".")[-2:] != [name, name])
        if (
            not found
            and unit.namespace is not None
            and (is_module or (holder is None and scope not in unit.extensions))
        ):
            found = self._inside(Namespace(unit.family, Space(qualified(unit.namespace, scope))), name, unit)
        if not found and wildcards:
            found = self._by_wildcard(unit, scope, name, set(), outside=False)
        if found:
            return found
        if is_module and not unit.language.inherits_scope:
            around = unit.modules.around(unit.path, unit.outline.package)
            return tuple(
                f for space in around for f in self._inside(Namespace(unit.family, space), name, unit)
            )
        return self.free(unit, scope.rpartition(".")[0], name, wildcards, arity)

    def _in_scope(self, unit: Unit, scope: str, name: str, seen: _Seen | None = None) -> Found:
        seen = set() if seen is None else seen
        self.memory.names |= bit(name)
        found = self._written(unit, scope, name, seen, public=unit.language.explicit_exports and not scope)
        return found or self._by_wildcard(unit, scope, name, seen, outside=True)

    def _inside(
        self, namespace: Namespace, name: str, asker: Unit | None, seen: _Seen | None = None
    ) -> Found:
        self.memory.names |= bit(name)
        space, family = namespace.space, self.index.families[namespace.family]
        found: Found = ()
        if space.file in self.index.units:
            found = self._in_scope(self.index.units[space.file], "", name, seen)
        elif asker is not None:
            full = qualified(space.name, name)
            entities = family.shared.get(full, ())
            found = self._visible([entity for entity in entities if entity.kind is not Kind.MODULE], asker)
            if not found and full in family.namespaces:
                found = (Namespace(namespace.family, Space(full)),)
        if not found and (child := family.modules.child(space, name)):
            return (Namespace(namespace.family, child),)
        return found

    def _visible(self, entities: list[Entity], asker: Unit) -> Found:
        if not entities or not asker.language.includes_text:
            return nearest(entities, asker)
        (included,) = self.memory.recall(self._included, asker)
        seen = [entity for entity in entities if entity.unit in included]
        if seen and all(entity.declaration.stub for entity in seen):
            seen = [entity for entity in entities if entity in seen or not entity.declaration.stub]
        return nearest(seen, asker, included)

    def _included(self, unit: Unit) -> tuple[set[Unit]]:
        """Return a file and all that it includes, however indirectly."""
        self.memory.names |= bit(INCLUDED)
        found, pending = {unit}, [unit]
        while pending:
            includer = pending.pop()
            for alias in includer.aliases.get(INCLUDED, ()):
                for value in self.resolver.evaluate(includer, alias.target):
                    other = self.index.units.get(value.space.file or "") if type(value) is Namespace else None
                    if other is not None and other not in found:
                        found.add(other)
                        pending.append(other)
        return (found,)

    def _written(self, unit: Unit, scope: str, name: str, seen: _Seen, *, public: bool = False) -> Found:
        """Return what a scope defines or imports under a name. `seen` ends import cycles."""
        qualname = qualified(scope, name)
        if (unit, qualname) in seen:
            return ()
        found: Found = ()
        entity = unit.entities.get(qualname)
        if entity is not None and not entity.declaration.local and (entity.declaration.public or not public):
            found = (entity,)
            if unit.namespace is not None and entity.declaration.stub:
                found = nearest(
                    self.index.families[unit.family].shared[qualified(unit.namespace, qualname)], unit
                )
        aliases = unit.aliases.get(qualname)
        if aliases:
            seen = seen | {(unit, qualname)}
            for alias in aliases:
                if alias.public or not public:
                    found += self._follow(unit, alias.target, seen)
        return tuple(dict.fromkeys(found))

    def _follow(self, unit: Unit, target: Expr, seen: _Seen) -> Found:
        """Return what an alias stands for, keeping the definition at the end of a chain of re-exports."""
        found: Found = ()
        if isinstance(target, Member) and target.of is not None:
            holders = self.resolver.evaluate(unit, target.of)
            for holder in holders:
                if isinstance(holder, Namespace):
                    found += self._inside(holder, target.name, unit, seen)
                else:
                    found += self.resolver.select(unit, holder, target.name)[0]
            # A library can add to any shared namespace, and its name still hides those further out.
            return found or ((FOREIGN,) if FOREIGN in holders or unit.namespace is not None else ())
        if isinstance(target, str | Within):
            name = target if isinstance(target, str) else target.name
            self.memory.names |= bit(name)
            if isinstance(target, str) and (name in unit.entities or name in unit.aliases):
                return self._written(unit, "", name, seen)
            return self.free(unit, None if isinstance(target, str) else target.scope, name)
        return self.resolver.evaluate(unit, target)

    def _by_wildcard(self, unit: Unit, scope: str, name: str, seen: _Seen, *, outside: bool) -> Found:
        """Search what a scope imports wholesale, latest first. From outside, only re-exports count."""
        self.memory.names |= bit(WILDCARD)
        key = (unit, f"{scope}.{WILDCARD}{name}")
        if key in seen:
            return ()
        seen.add(key)
        for alias in reversed(unit.aliases.get(qualified(scope, WILDCARD), ())):
            if alias.public if outside else not unit.language.explicit_exports:
                for source in self.memory.recall(self._wildcard_sources, unit, alias.target):
                    if found := self._exported(source, name, unit, seen):
                        return found
        return ()

    def _wildcard_sources(self, unit: Unit, target: Expr) -> Values:
        return self.resolver.evaluate(unit, target)

    def _exported(self, source: Value, name: str, asker: Unit, seen: _Seen) -> Found:
        """Return what a wildcard import of `source` brings in under a name."""
        match source:
            case Namespace(space=Space(file=str(path))) if path in self.index.units:
                unit, scope = self.index.units[path], ""
            case Type(instance=Object(cls=holder)) if holder.kind is Kind.MODULE:
                unit, scope = holder.unit, holder.qualname
            case Namespace():
                return self._inside(source, name, asker, seen)
            case _:
                return self.resolver.select(asker, source, name)[0]
        listed = unit.interface.exports
        if listed is not None and name not in listed:
            return ()
        public = listed is None and not unit.language.wildcards_take_private
        found = self._written(unit, scope, name, seen, public=public)
        found = found or self._by_wildcard(unit, scope, name, seen, outside=public)
        if not found and listed is not None and isinstance(source, Namespace):
            return self._inside(source, name, asker, seen)
        return found


def entities(found: Iterable[Entity | Value]) -> list[Entity]:
    """Return just the definitions."""
    return [each for each in found if type(each) is Entity]
