"""Finds through which kinds of code an application's requests pass on their way to its data.

A kind of code is a folder, such as `app/services/`, or the last word of a file's name, such as
`*Service.java`. Projects are arranged in one way or the other, so the way that describes more routes is used.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from mkdocs_repoplan.graph.words import lower_words, singular
from mkdocs_repoplan.system.model import Effect, EffectKind, EntryKind, EntryPoint, System

_MAX_PATHS = 4
_MIN_ROUTES = 2
_LAST_WORD = re.compile(r"(?:(?<=[a-z])[A-Z][a-z]+|[._-][a-z]+)\.\w+$")


@dataclass(frozen=True)
class DataAccess:
    """A route with its main read or write."""

    route: EntryPoint
    effect: Effect

    @property
    def files(self) -> list[str]:
        """The file of the handler, and then that of each call on the way."""
        calls = [call.place.path for call in self.effect.chain]
        return [*calls, self.effect.place.path]

    @property
    def is_on_resource(self) -> bool:
        """Whether the route's path names the entity, as `/orders` does `Order`."""
        entity, path = ({*map(singular, lower_words(each))} for each in (self.effect.target, self.route.name))
        return entity <= path


@dataclass(frozen=True)
class RequestPath:
    """Kinds of code in the order in which they call each other, and the routes that go that way."""

    kinds: tuple[str, ...]
    accesses: Sequence[DataAccess]


def find_request_paths(system: System) -> list[RequestPath]:
    """Return the few paths that most routes take to write, the commonest first.

    Reads count only where too few routes write, as a route's first read is often that of its user.
    """
    routes = system.of_kind(EntryKind.ROUTE)
    return _paths(routes, EffectKind.WRITE) or _paths(routes, EffectKind.READ)


def _paths(routes: Sequence[EntryPoint], kind: EffectKind) -> list[RequestPath]:
    accesses = [access for route in routes if (access := _main_access(route, kind))]
    layered = _layered_folders(accesses)
    by_folder = _commonest(accesses, lambda path: _layer(path, layered))
    by_name = _commonest(accesses, _name_pattern)
    return max(by_folder, by_name, key=lambda paths: sum(len(path.accesses) for path in paths))


def _main_access(route: EntryPoint, kind: EffectKind) -> DataAccess | None:
    """Return a route's most direct effect of a kind, if possible on an entity that its path names."""
    effects = [each for each in route.effects if each.kind is kind and each.target]
    if not effects or (kind is EffectKind.WRITE and route.method == "GET"):
        return None
    accesses = (DataAccess(route, effect) for effect in effects)
    return min(accesses, key=lambda each: (not each.is_on_resource, len(each.effect.chain)))


def _commonest(accesses: Sequence[DataAccess], kind_of: Callable[[str], str]) -> list[RequestPath]:
    by_kinds: dict[tuple[str, ...], list[DataAccess]] = defaultdict(list)
    for access in accesses:
        by_kinds[tuple(kind for kind, _ in groupby(map(kind_of, access.files)))].append(access)
    paths = [RequestPath(kinds, each) for kinds, each in by_kinds.items() if len(each) >= _MIN_ROUTES]
    return sorted(paths, key=lambda path: (-len(path.accesses), path.kinds))[:_MAX_PATHS]


def _layered_folders(accesses: Sequence[DataAccess]) -> set[PurePosixPath]:
    """Return the folders whose children are the layers: most calls between files stay inside each."""
    calls = [pair for access in accesses for pair in pairwise(access.files) if pair[0] != pair[1]]
    inside: Counter[PurePosixPath] = Counter()
    for caller, callee in calls:
        inside.update({*PurePosixPath(caller).parents} & {*PurePosixPath(callee).parents})
    return {folder for folder, count in inside.items() if 2 * count > len(calls)}


def _layer(path: str, layered: set[PurePosixPath]) -> str:
    """Return the outermost folder around a file that is a layer, or else the file."""
    parents = PurePosixPath(path).parents
    if not layered:
        return f"{parents[0]}/" if parents[0].name else path
    return next((f"{folder}/" for folder in reversed(parents) if folder not in layered), path)


def _name_pattern(path: str) -> str:
    """Return `*Service.java` for `OrderService.java`. A name of one word, such as `views.py`, stays."""
    name = PurePosixPath(path).name
    last_word = _LAST_WORD.search(name)
    return f"*{last_word[0]}" if last_word else name
