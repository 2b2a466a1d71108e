"""The inventory and the graph as a reading sees them: each look at them counts as a question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar, cast

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.repo.model import File, Inventory, Role
from mkdocs_repoplan.system.code.shared import Asked, SharedCode, question

_Value = TypeVar("_Value")


@question
def file_version(shared: SharedCode, path: str) -> object:
    """Stands for a file's text and facts, and for its symbols, which other files can add to."""
    file, graph = shared.inventory.files.get(path), shared.graph
    return file and file.digest, graph.symbols.get(path), graph.defined_in(path), graph.exports.get(path)


@question
def files_with_role(shared: SharedCode, *roles: str) -> list[tuple[str, str]]:
    return [(file.path, file.digest) for file in shared.inventory.with_role(*map(Role, roles))]


@question
def edges_from(shared: SharedCode, path: str) -> Sequence[Edge]:
    graph = shared.graph
    if path in graph.parts:
        return graph.parts[path].edges
    ids = [path, *(symbol.id for symbol in graph.defined_in(path))]
    return [edge for id in ids for edge in graph.outgoing(id, *Relation)]


@question
def edges_to(shared: SharedCode, id: str, *relations: str) -> list[Edge]:
    return shared.graph.incoming(id, *map(Relation, relations))


@question
def members_in(shared: SharedCode, id: str) -> Sequence[Symbol]:
    return shared.graph.members(id)


@question
def symbols_matching(shared: SharedCode, typed: str) -> list[Symbol]:
    return shared.graph.matching(typed)


def note_file(asked: set[Asked], path: str) -> None:
    """Make a reading depend on the version of a file."""
    asked.add((file_version.__name__, path))


def file_of(id: str) -> str:
    """Return the file that has, or would have, the symbol with this id."""
    return id.rpartition("::")[0] or id


class _WatchedMapping(Mapping[str, _Value]):
    """Tells `note` each key that is looked up."""

    def __init__(self, values: Mapping[str, _Value], note: Callable[[str], None]) -> None:
        self._values, self._note = values, note

    def __getitem__(self, key: str) -> _Value:
        self._note(key)
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        raise NotImplementedError("A reading would depend on every file.")

    def __len__(self) -> int:
        raise NotImplementedError("A reading would depend on every file.")


class _WatchedFiles(_WatchedMapping[File]):
    """Which files there are is a part of the layout, and so no question."""

    def __contains__(self, path: object) -> bool:
        return path in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


class _WatchedInventory:
    """Has those parts of `Inventory` that the layout or a question can stand for, and lacks all others."""

    def __init__(self, inventory: Inventory, asked: set[Asked]) -> None:
        self._inventory, self._asked = inventory, asked
        self.files = _WatchedFiles(inventory.files, partial(note_file, asked))
        self.manifests, self.remote, self.cache = inventory.manifests, inventory.remote, inventory.cache

    def content(self, path: str) -> bytes:
        note_file(self._asked, path)
        return self._inventory.content(path)

    def text(self, path: str) -> str:
        note_file(self._asked, path)
        return self._inventory.text(path)

    def with_role(self, *roles: Role) -> list[File]:
        self._asked.add((files_with_role.__name__, *roles))
        return self._inventory.with_role(*roles)


class _WatchedGraph:
    """Has those methods of `Graph` that a question can stand for, and lacks all others."""

    def __init__(self, graph: Graph, asked: set[Asked]) -> None:
        self._graph, self._asked = graph, asked
        self.symbols = _WatchedMapping(graph.symbols, lambda id: note_file(asked, file_of(id)))
        self.exports = _WatchedMapping(graph.exports, partial(note_file, asked))

    def defined_in(self, path: str) -> Sequence[Symbol]:
        note_file(self._asked, path)
        return self._graph.defined_in(path)

    def definitions_around(self, path: str, start: int, end: int | None = None) -> list[Symbol]:
        note_file(self._asked, path)
        return self._graph.definitions_around(path, start, end)

    def symbol_at(self, path: str, start: int, end: int | None = None) -> Symbol:
        note_file(self._asked, path)
        return self._graph.symbol_at(path, start, end)

    def members(self, id: str) -> Sequence[Symbol]:
        self._asked.add((members_in.__name__, id))
        return self._graph.members(id)

    def outgoing(self, id: str, *relations: Relation) -> list[Edge]:
        self._asked.add((edges_from.__name__, file_of(id)))
        return self._graph.outgoing(id, *relations)

    def incoming(self, id: str, *relations: Relation) -> list[Edge]:
        self._asked.add((edges_to.__name__, id, *relations))
        return self._graph.incoming(id, *relations)

    def matching(self, typed: str) -> list[Symbol]:
        self._asked.add((symbols_matching.__name__, typed))
        return self._graph.matching(typed)


def watched(shared: SharedCode, asked: set[Asked]) -> tuple[Inventory, Graph]:
    """Return an inventory and a graph that add to `asked`."""
    inventory, graph = _WatchedInventory(shared.inventory, asked), _WatchedGraph(shared.graph, asked)
    return cast(Inventory, inventory), cast(Graph, graph)
