"""Finds a fixture where pytest does: in the test's class, its file, and each conftest.py above it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.resolution.answers import bit
from mkdocs_repoplan.graph.resolution.index import Entity, Unit
from mkdocs_repoplan.graph.resolution.values import Namespace
from mkdocs_repoplan.languages.expressions import Expr, Module
from mkdocs_repoplan.languages.facts import AUTOUSE, FIXTURE, PLUGINS

if TYPE_CHECKING:
    from mkdocs_repoplan.graph.resolution.resolver import Resolver


def fixtures_named(resolver: Resolver, unit: Unit, scope: str, name: str) -> tuple[Entity, ...]:
    """Return the nearest fixture of a name, or all automatic ones. One that is `scope` itself is left out."""
    asker = unit.entities.get(scope)
    found = (
        fixture
        for place in _places(resolver, unit, scope)
        for fixture in _offered(resolver, *place, name)
        if fixture is not asker
    )
    if name == FIXTURE + AUTOUSE:
        return tuple(dict.fromkeys(found))
    return (nearest,) if (nearest := next(found, None)) else ()


def _places(resolver: Resolver, unit: Unit, scope: str) -> Iterator[tuple[Unit, str]]:
    while scope:
        resolver.memory.names |= bit(scope.rpartition(".")[2])
        yield unit, scope
        if holder := unit.entities.get(scope):
            yield from ((base.cls.unit, base.cls.qualname) for base in resolver.classes.ancestors(holder))
        scope = scope.rpartition(".")[0]
    levels = () if unit.is_product else range(1, unit.path.count("/") + 2)
    files = [unit, *(each for n in levels for each in _files(resolver, unit, Module("." * n + "conftest")))]
    yield from ((file, "") for file in files)
    resolver.memory.names |= bit(PLUGINS)
    for file in files:
        for alias in file.aliases.get(PLUGINS, ()):
            yield from ((plugin, "") for plugin in _files(resolver, file, alias.target))


def _files(resolver: Resolver, unit: Unit, module: Expr) -> list[Unit]:
    paths = (value.space.file for value in resolver.evaluate(unit, module) if type(value) is Namespace)
    return [resolver.index.units[path] for path in paths if path in resolver.index.units]


def _offered(resolver: Resolver, unit: Unit, scope: str, name: str) -> list[Entity]:
    """Return the fixtures that a file or class defines under a name, or imports."""
    found = resolver.names.in_scope(unit, scope, name)
    if not found and not scope:
        found = tuple(
            each
            for each in resolver.names.in_scope(unit, "", name.removeprefix(FIXTURE))
            if type(each) is Entity and each in resolver.names.in_scope(each.unit, "", FIXTURE + each.name)
        )
    return [each for each in found if type(each) is Entity]
