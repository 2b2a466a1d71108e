"""Writes the graph as NetworkX node-link data."""

import codecs
import json

import msgspec
from msgspec import Struct

from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.languages.kinds import Kind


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


def node_link_json(graph: Graph) -> bytes:
    """Return the graph as JSON in ASCII, which every terminal and pipe passes unharmed."""
    encoded = msgspec.json.encode(
        {
            "directed": True,
            "multigraph": True,
            "graph": {},
            "nodes": [
                _ExportedNode(s.id, s.kind, s.name, s.path, s.start, s.end) for s in graph.symbols.values()
            ],
            "edges": [_ExportedEdge(e.source, e.target, e.relation, e.line, e.certain) for e in graph.edges],
            "unparsed": [{"path": path, "reason": reason} for path, reason in graph.unparsed.items()],
        }
    )
    return encoded if encoded.isascii() else encoded.decode().encode("ascii", "repoplan.json")
