"""Writes the graph as NetworkX node-link data."""

import codecs
import itertools
import json
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.languages.kinds import Kind

_BATCH = 500
"""So many records are encoded at once."""


def _escaped(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler that writes what is not ASCII as JSON's `\\uXXXX` escapes."""
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error("repoplan.json", _escaped)


class _ExportedNode(Struct, gc=False):
    id: str
    kind: Kind
    name: str
    path: str
    start: int
    end: int


class _ExportedEdge(Struct, gc=False):
    source: str
    target: str
    relation: Relation
    line: int
    certain: bool


def node_link_json(graph: Graph) -> Iterator[bytes]:
    """Yield the graph as JSON in ASCII, which every terminal and pipe passes unharmed.

    It comes in pieces, as the whole may take tens of megabytes.
    """
    yield b'{"directed":true,"multigraph":true,"graph":{},"nodes":['
    yield from _items(
        _ExportedNode(s.id, s.kind, s.name, s.path, s.start, s.end) for s in graph.symbols.values()
    )
    yield b'],"edges":['
    yield from _items(_ExportedEdge(e.source, e.target, e.relation, e.line, e.certain) for e in graph.edges)
    yield b'],"unparsed":['
    yield from _items({"path": path, "reason": reason} for path, reason in graph.unparsed.items())
    yield b"]}"


def _items(records: Iterator[object]) -> Iterator[bytes]:
    """Yield what stands between the brackets of a JSON array."""
    separator = b""
    while batch := list(itertools.islice(records, _BATCH)):
        encoded = separator + msgspec.json.encode(batch)[1:-1]
        yield encoded if encoded.isascii() else encoded.decode().encode("ascii", "repoplan.json")
        separator = b","
