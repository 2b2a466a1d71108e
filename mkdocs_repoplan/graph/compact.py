"""Caches the finished graph in a form of which a question unpacks only the part that it walks through.

The snapshot of store.py must be unpacked, assembled and grouped whole before it answers anything. In exchange
it outlasts an edit, which this form does not.

Here a symbol is a position in one list of ids, and the edges are a table with a column for each field.
A column of positions also lists its rows in the order of their values, so those with one value lie together.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import msgspec
from msgspec import Struct

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import Inventory

_CACHE_NAME = "compact-graph"
_RELATIONS = tuple(Relation)
_NOBODY = -1
"""The position of a file's parent."""

_Details = tuple[Kind, str, int, int, str, str, bool, tuple[str, ...], tuple[tuple[int, int], ...]]
"""The fields of a symbol but for its id, path and parent."""
_details = msgspec.msgpack.Decoder(_Details)


class _PackedColumn(Struct):
    """Positions in the list of ids. Each field is a packed array of integers."""

    values: memoryview
    rows: memoryview
    """In the order of their values."""
    starts: memoryview
    """For each position, and one more: where its rows begin in `rows`."""


class _Tables(Struct):
    """A graph as it is stored."""

    ids: list[str]
    """Those of the symbols, and then any other that something refers to."""
    symbols: list[msgspec.Raw]
    """The `_Details` of each."""
    paths: _PackedColumn
    parents: _PackedColumn
    sources: _PackedColumn
    targets: _PackedColumn
    relations: memoryview
    lines: memoryview
    certain: memoryview
    unparsed: dict[str, str]
    exports: dict[str, dict[str, str]]


def cached_graph(inventory: Inventory, build: Callable[[], Graph]) -> Graph:
    """Return the graph from the cache while the files are the same, else from `build`."""
    tables = inventory.cache.load(_CACHE_NAME, _Tables, inventory.digest)
    if tables is None:
        tables = _tables_of(build())
        inventory.cache.save(_CACHE_NAME, tables, inventory.digest)
    return _CompactGraph(tables)


def _tables_of(graph: Graph) -> _Tables:
    symbols, edges = graph.symbols.values(), graph.edges
    positions = {id: position for position, id in enumerate(graph.symbols)}

    def column(ids: Iterable[str | None]) -> _PackedColumn:
        values = [_NOBODY if id is None else positions.setdefault(id, len(positions)) for id in ids]
        counts = [0] * (len(positions) + 1)
        for value in values:
            counts[value + 1] += 1
        rows = sorted(range(len(values)), key=values.__getitem__)
        return _PackedColumn(_packed(values), _packed(rows), _packed(list(accumulate(counts))))

    encode, numbers = msgspec.msgpack.encode, {relation: n for n, relation in enumerate(_RELATIONS)}
    return _Tables(
        symbols=[msgspec.Raw(encode(_details_of(symbol))) for symbol in symbols],
        paths=column(symbol.path for symbol in symbols),
        parents=column(symbol.parent for symbol in symbols),
        sources=column(edge.source for edge in edges),
        targets=column(edge.target for edge in edges),
        ids=list(positions),
        relations=memoryview(bytes([numbers[edge.relation] for edge in edges])),
        lines=_packed([edge.line for edge in edges]),
        certain=memoryview(bytes([edge.certain for edge in edges])),
        unparsed=dict(graph.unparsed),
        exports={path: dict(names) for path, names in graph.exports.items()},
    )


def _details_of(s: Symbol) -> _Details:
    return s.kind, s.name, s.start, s.end, s.doc, s.signature, s.public, s.decorators, s.also


def _packed(numbers: list[int]) -> memoryview:
    return memoryview(array("i", numbers)).cast("B")


class _Lookup:
    """Finds the rows that have an id in one column."""

    def __init__(self, column: _PackedColumn, positions: Mapping[str, int]) -> None:
        self.values, self._rows = column.values.cast("i"), column.rows.cast("i")
        self._starts = column.starts.cast("i")
        self._positions = positions

    def rows_with(self, id: str) -> Iterable[int]:
        position = self._positions.get(id)
        if position is None or position + 1 >= len(self._starts):
            return ()
        return self._rows[self._starts[position] : self._starts[position + 1]]


class _Symbols(Mapping[str, Symbol]):
    """The symbols by id. Each is unpacked when it is first asked for."""

    def __init__(self, tables: _Tables, positions: Mapping[str, int]) -> None:
        self._ids, self._packed, self._positions = tables.ids, tables.symbols, positions
        self.paths, self.parents = _Lookup(tables.paths, positions), _Lookup(tables.parents, positions)
        self._unpacked: dict[str, Symbol] = {}
        self._groups: dict[tuple[str, _Lookup], list[Symbol]] = {}

    def __getitem__(self, id: str) -> Symbol:
        try:
            return self._unpacked[id]
        except KeyError:
            if id not in self:
                raise
            return self._unpack(self._positions[id])

    def _unpack(self, row: int) -> Symbol:
        kind, name, start, end, *others = _details.decode(self._packed[row])
        id, path, parent = self._ids[row], self._ids[self.paths.values[row]], self.parents.values[row]
        holder = None if parent == _NOBODY else self._ids[parent]
        symbol = self._unpacked[id] = Symbol(id, kind, name, path, start, end, holder, *others)  # type: ignore[arg-type]
        return symbol

    def __contains__(self, id: Any) -> bool:
        return self._positions.get(id, len(self._packed)) < len(self._packed)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids[: len(self._packed)])

    def __len__(self) -> int:
        return len(self._packed)

    def having(self, id: str, lookup: _Lookup) -> list[Symbol]:
        """Return the definitions whose path or parent is `id`."""
        group = self._groups.get(key := (id, lookup))
        if group is None:
            found = (self._unpacked.get(self._ids[row]) or self._unpack(row) for row in lookup.rows_with(id))
            group = self._groups[key] = [symbol for symbol in found if symbol.kind is not Kind.FILE]
        return group


class _Edges(Sequence[Edge]):
    """The edges, which are made as they are asked for."""

    def __init__(self, tables: _Tables, positions: Mapping[str, int]) -> None:
        self._ids, self._relations, self._certain = tables.ids, tables.relations, tables.certain
        self._lines = tables.lines.cast("i")
        self.sources, self.targets = _Lookup(tables.sources, positions), _Lookup(tables.targets, positions)
        self._groups: dict[tuple[str, _Lookup, tuple[Relation, ...], bool], list[Edge]] = {}

    def __getitem__(self, row: Any) -> Any:
        source, target = self._ids[self.sources.values[row]], self._ids[self.targets.values[row]]
        return Edge(
            source, target, _RELATIONS[self._relations[row]], self._lines[row], bool(self._certain[row])
        )

    def __len__(self) -> int:
        return len(self._lines)

    def having(self, id: str, lookup: _Lookup, relations: tuple[Relation, ...], certain: bool) -> list[Edge]:
        """Return the certain or the guessed edges of some relations whose source or target is `id`."""
        # A base class may have thousands of users, which a walk through its subclasses passes only once.
        group = self._groups.get(key := (id, lookup, relations, certain))
        if group is None:
            rows = (row for row in lookup.rows_with(id) if self._certain[row] == certain)
            group = [self[row] for row in rows if _RELATIONS[self._relations[row]] in relations]
            self._groups[key] = group
        return list(group)


class _CompactGraph(Graph):
    """A graph that answers from the tables, with the same results in the same order."""

    symbols: _Symbols
    edges: _Edges

    def __init__(self, tables: _Tables) -> None:
        positions = dict(zip(tables.ids, range(len(tables.ids)), strict=True))
        symbols, edges = _Symbols(tables, positions), _Edges(tables, positions)
        super().__init__(symbols, edges, tables.unparsed, tables.exports)

    def defined_in(self, path: str) -> Sequence[Symbol]:
        return self.symbols.having(path, self.symbols.paths)

    def members(self, id: str) -> Sequence[Symbol]:
        return self.symbols.having(id, self.symbols.parents)

    def outgoing(self, id: str, *relations: Relation) -> list[Edge]:
        return self.edges.having(id, self.edges.sources, relations, certain=True)

    def incoming(self, id: str, *relations: Relation) -> list[Edge]:
        return self.edges.having(id, self.edges.targets, relations, certain=True)

    def guessed(self, id: str) -> list[Edge]:
        return self.edges.having(id, self.edges.targets, _RELATIONS, certain=False)

    def matching(self, typed: str) -> list[Symbol]:
        if typed in self.symbols:
            return [self.symbols[typed]]
        return Graph({id: self.symbols[id] for id in self.symbols if id.endswith(typed)}, ()).matching(typed)
