"""Caches the finished graph, for a question that needs none of the facts behind it.

The snapshot of store.py is several times as large, and the graph must still be assembled from it. In exchange
it outlasts an edit, which this form does not.
"""

from collections.abc import Callable

from msgspec import Struct

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.repo.model import Inventory

_CACHE_NAME = "compact-graph"


class _CompactGraph(Struct):
    """A graph with a list for each field of its edges. Their ends are positions in `ids`.

    So all edges of a symbol share one string, which is decoded and hashed once.
    """

    symbols: list[Symbol]
    ids: list[str]
    sources: list[int]
    targets: list[int]
    relations: list[Relation]
    lines: list[int]
    certain: list[bool]
    unparsed: dict[str, str]
    exports: dict[str, dict[str, str]]


def cached_graph(inventory: Inventory, build: Callable[[], Graph]) -> Graph:
    """Return the graph from the cache while the files are the same, else from `build`."""
    if stored := inventory.cache.load(_CACHE_NAME, _CompactGraph, inventory.digest):
        return _expanded(stored)
    graph = build()
    inventory.cache.save(_CACHE_NAME, _compacted(graph), inventory.digest)
    return graph


def _compacted(graph: Graph) -> _CompactGraph:
    ids = list(dict.fromkeys(id for edge in graph.edges for id in (edge.source, edge.target)))
    positions = {id: position for position, id in enumerate(ids)}
    return _CompactGraph(
        symbols=list(graph.symbols.values()),
        ids=ids,
        sources=[positions[edge.source] for edge in graph.edges],
        targets=[positions[edge.target] for edge in graph.edges],
        relations=[edge.relation for edge in graph.edges],
        lines=[edge.line for edge in graph.edges],
        certain=[edge.certain for edge in graph.edges],
        unparsed=dict(graph.unparsed),
        exports={path: dict(names) for path, names in graph.exports.items()},
    )


def _expanded(stored: _CompactGraph) -> Graph:
    symbols = {symbol.id: symbol for symbol in stored.symbols}
    sources = [stored.ids[position] for position in stored.sources]
    targets = [stored.ids[position] for position in stored.targets]
    edges = list(map(Edge, sources, targets, stored.relations, stored.lines, stored.certain))
    return Graph(symbols, edges, stored.unparsed, stored.exports)
