"""A sequence of edges that shares its beginning with the sequences that it was extended from."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_repoplan.graph.model import Edge


class EdgePath:
    """The edges of a path through the graph, in order. It never changes.

    A search keeps a path to each symbol that it reaches. As tuples, these would take time and memory by the
    square of the search's depth. A chain is a linked list: `then`, `last` and `len` take constant time, and
    only iterating takes longer.
    """

    __slots__ = ("_end", "_length")

    def __init__(self, end: tuple[EdgePath, Edge] | None = None) -> None:
        self._end = end
        self._length: int = len(end[0]) + 1 if end else 0

    def then(self, edge: Edge) -> EdgePath:
        """Return this chain with one more edge."""
        return EdgePath((self, edge))

    def split(self) -> tuple[EdgePath, Edge]:
        """Return the chain without its last edge, and that edge."""
        if self._end is None:
            raise IndexError("the chain is empty")
        return self._end

    @property
    def last(self) -> Edge:
        return self.split()[1]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Edge]:
        backwards, chain = [], self
        while chain._end:
            chain, edge = chain._end
            backwards.append(edge)
        return reversed(backwards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EdgePath) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash((self._length, self._end and self.last))

    def __repr__(self) -> str:
        return f"EdgePath({list(self)})"


NO_EDGES = EdgePath()
