"""The declarations of all files, arranged for look-up by name."""

from __future__ import annotations

import itertools
import posixpath
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from mkdocs_repoplan.languages.expressions import last_name, spelled
from mkdocs_repoplan.languages.facts import WILDCARD, Alias, Declaration, Extension, Interface, Outline
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.language import Language, Modules, language_named
from mkdocs_repoplan.repo.model import Inventory, Role


def qualified(scope: str, name: str) -> str:
    """Join a scope, which may be empty, and a name."""
    return f"{scope}.{name}" if scope else name


def _names_by_scope(qualnames: Iterable[str]) -> dict[str, list[str]]:
    """Group qualified names by their scope: `A.x` and `A.y` give `{"A": ["x", "y"]}`."""
    found = defaultdict(list)
    for qualname in qualnames:
        scope, _, name = qualname.rpartition(".")
        found[scope].append(name)
    return dict(found)


class Entity:
    """A declaration in its file. There is one object for each, so they compare by identity."""

    __slots__ = ("declaration", "id", "kind", "name", "qualname", "unit")

    def __init__(self, unit: Unit, declaration: Declaration) -> None:
        self.unit, self.declaration = unit, declaration
        self.qualname, self.kind = declaration.qualname, declaration.kind
        self.name = self.qualname.rpartition(".")[2]
        self.id = f"{unit.path}::{self.qualname}"


class Unit:
    """One parsed file, as in "compilation unit". Its interface is decoded when it is first needed."""

    def __init__(self, index: Index, path: str, language: Language, outline: Outline) -> None:
        self.path, self.language, self.outline = path, language, outline
        self.family = language.family
        self.modules = index.modules(language)
        self.namespace = self.modules.namespace(path, outline.package)
        """The package that it shares with other files, as in Java or Go. None if it is its own module."""
        self.is_product = index.inventory.files[path].role not in (Role.TEST, Role.EXAMPLE)
        """False for tests and examples, whose definitions the rest of the code cannot use."""
        self._load = index.load

    @cached_property
    def interface(self) -> Interface:
        return self._load(self.path)

    @cached_property
    def entities(self) -> dict[str, Entity]:
        """By qualified name."""
        return {d.qualname: Entity(self, d) for d in self.interface.declarations}

    @cached_property
    def names_in(self) -> dict[str, list[str]]:
        """The names that each scope declares."""
        return _names_by_scope(self.entities)

    @cached_property
    def aliases(self) -> dict[str, list[Alias]]:
        """By qualified name; a scope's wildcard imports are under `scope.*`."""
        found = defaultdict(list)
        for alias in self.interface.aliases:
            found[qualified(alias.scope, alias.name)].append(alias)
        return dict(found)

    @cached_property
    def wildcard_imports(self) -> list[str]:
        """The dotted names of all that it imports wholesale, or sees as if it did."""
        written = [spelled(alias.target) for alias in self.interface.aliases if alias.name == WILDCARD]
        return list(
            dict.fromkeys([*written, *self.modules.implicit_imports(self.path, self.outline.package)])
        )

    @cached_property
    def extensions(self) -> dict[str, Extension]:
        """The first extension of each scope."""
        return {extension.scope: extension for extension in reversed(self.interface.extensions)}


class Family:
    """The files that can import each other, and the tables that span them."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.units: list[Unit] = []

    @cached_property
    def shared(self) -> dict[str, list[Entity]]:
        """The definitions in namespaces that many files add to, by their full name."""
        found = defaultdict(list)
        for unit in self.units:
            if unit.namespace is not None:
                for qualname, entity in unit.entities.items():
                    if not entity.declaration.local:
                        found[qualified(unit.namespace, qualname)].append(entity)
        return dict(found)

    @cached_property
    def shared_names_in(self) -> dict[str, list[str]]:
        """The names in `shared` and `namespaces`, by the full name of their scope."""
        return _names_by_scope([*self.shared, *self.namespaces])

    @cached_property
    def namespaces(self) -> dict[str, list[Unit]]:
        """Each namespace that holds anything, with the files that declare it directly."""
        found: dict[str, list[Unit]] = {}
        for unit in self.units:
            if unit.namespace is not None:
                inner = (d.qualname for d in unit.outline.definitions if d.kind is Kind.MODULE)
                for name in (unit.namespace, *(qualified(unit.namespace, name) for name in inner)):
                    found.setdefault(name, []).append(unit)
                    while (name := name.rpartition(".")[0]) not in found:
                        found[name] = []
                for name in _implied_namespaces(unit):
                    found.setdefault(name, [])
        return found

    @cached_property
    def extensions(self) -> dict[str, list[tuple[Unit, Extension]]]:
        """By the last name of the type that they extend."""
        found = defaultdict(list)
        for unit in self.units if self.units[0].language.extends_types else ():
            for extension in unit.interface.extensions:
                found[last_name(extension.target)].append((unit, extension))
        return dict(found)

    @cached_property
    def methods(self) -> dict[str, list[str]]:
        """The ids of the product's methods, by name."""
        found, method = defaultdict(list), Kind.METHOD
        for unit in self.units:
            for definition in unit.outline.definitions if unit.is_product else ():
                if definition.kind is method:
                    found[definition.qualname.rpartition(".")[2]].append(
                        f"{unit.path}::{definition.qualname}"
                    )
        return dict(found)


class Index:
    """All parsed files of a repository."""

    def __init__(
        self, inventory: Inventory, outlines: Mapping[str, Outline], load: Callable[[str], Interface]
    ) -> None:
        self.inventory, self.load = inventory, load
        self.families: dict[str, Family] = {}
        self.units: dict[str, Unit] = {}
        for path, outline in outlines.items():
            if language := language_named(inventory.files[path].language):
                unit = self.units[path] = Unit(self, path, language, outline)
                self.families[language.family].units.append(unit)

    def modules(self, language: Language) -> Modules:
        """Return the import rules of a language's family."""
        if language.family not in self.families:
            self.families[language.family] = Family(language.modules(self.inventory))
        return self.families[language.family].modules


def _implied_namespaces(unit: Unit) -> Iterator[str]:
    """Yield the `Admin` of Ruby's `class Admin::Users`. Autoloaders make it, so no file need declare it."""
    if not unit.language.reopens_classes or unit.namespace:
        return
    defined = {each.qualname for each in unit.outline.definitions}
    for definition in unit.outline.definitions:
        scopes = list(itertools.accumulate(definition.qualname.split(".")[:-1], qualified))
        if definition.kind in CLASSES and defined.isdisjoint(scopes):
            yield from scopes


def nearest(entities: Sequence[Entity], asker: Unit, included: Container[Unit] = ()) -> tuple[Entity, ...]:
    """Choose among definitions that share a full name, as a linker or a class path would.

    Of those that `asker` can see, an implementation beats a stub, then its own file beats others, and then
    the longest shared path wins. `included` are the files whose text it includes.
    """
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
