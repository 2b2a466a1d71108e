"""Joins the files' definitions and links into one `Graph`.

Each file first becomes a graph of its own. A server keeps those, so after an edit it makes new symbols only
for the files that changed.
"""

import functools
import posixpath
from collections.abc import Iterable, Mapping

import msgspec

from mkdocs_repoplan.graph.banners import without_banners
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.resolution.linker import FileLinks
from mkdocs_repoplan.graph.store import PackedFacts, Snapshot, unpack_links
from mkdocs_repoplan.languages.facts import Outline
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import File, Inventory, Role

_CODE_ROLES = (Role.SOURCE, Role.TEST, Role.EXAMPLE)


def assemble(inventory: Inventory, snapshot: Snapshot) -> Graph:
    """Return the graph that a snapshot of these files describes."""
    memo = inventory.cache.memo
    outlines = {
        path: memo.call(PackedFacts.outline, snapshot.facts[key]) for path, key in snapshot.keys.items()
    }
    links = {path: memo.call(unpack_links, snapshot.links[path]) for path in snapshot.keys}
    docs = without_banners({path: outline.doc for path, outline in outlines.items() if outline.doc})
    imported = _imported(links.values())
    parts = {}
    for path, file in inventory.files.items():
        if path in outlines:
            doc = docs.get(path, "")
            key = _file_graph, path, snapshot.keys[path], snapshot.links[path], doc
            parts[path] = memo.get(
                key, functools.partial(_file_graph, file, doc, outlines[path], links[path])
            )
        elif file.role in _CODE_ROLES or path in imported:
            parts[path] = Graph({path: _file_symbol(file, "")}, [], {path: f"no parser for {file.language}"})
    return _joined(parts, links, snapshot.implicit)


def _imported(links: Iterable[FileLinks]) -> set[str]:
    """Return the paths of the files that any other imports."""
    imports = Relation.IMPORTS
    return {edge.target for each in links for edge in each.edges if edge.relation is imports}


def _file_symbol(file: File, doc: str) -> Symbol:
    name = posixpath.basename(file.path)
    return Symbol(file.path, Kind.FILE, name, file.path, 1, max(file.lines, 1), None, doc)


def _file_graph(file: File, doc: str, outline: Outline, links: FileLinks) -> Graph:
    """Return a file's symbols, and the edges that leave them.

    A definition has a `contains` edge from what holds it in this file. That is also its parent, unless its
    scope extends a type of another file.
    """
    path, contains = file.path, Relation.CONTAINS
    symbols = {path: _file_symbol(file, doc)}
    if outline.unparsed:
        return Graph(symbols, [], {path: outline.unparsed})
    edges = []
    ids = {definition.qualname: f"{path}::{definition.qualname}" for definition in outline.definitions}
    for definition in outline.definitions:
        scope, _, name = definition.qualname.rpartition(".")
        id, holder = ids[definition.qualname], ids.get(scope, path)
        symbols[id] = Symbol(
            id,
            definition.kind,
            name,
            path,
            definition.start,
            definition.end,
            links.parents.get(scope, holder),
            definition.doc,
            definition.signature,
            definition.public,
            definition.decorators,
            definition.also,
        )
        edges.append(Edge(holder, id, contains, definition.start))
    return Graph(symbols, edges + links.edges)


def _joined(parts: Mapping[str, Graph], links: Mapping[str, FileLinks], implicit: list[Edge]) -> Graph:
    """Join the files' graphs, and add what no file knows by itself, such as the `implicit` edges of Go."""
    symbols: dict[str, Symbol] = {}
    edges: list[Edge] = []
    unparsed: dict[str, str] = {}
    for part in parts.values():
        symbols.update(part.symbols)
        edges += part.edges
        unparsed.update(part.unparsed)
    edges += implicit
    amended = {edge.source for edge in implicit}
    for each in links.values():
        amended.update(each.parents.values(), each.prototypes)
        # In C, the prototype in a header has the doc comment, and says whether a function is public.
        for id, stub in each.prototypes.items():
            doc = symbols[id].doc or symbols[stub].doc
            symbols[id] = msgspec.structs.replace(symbols[id], doc=doc, public=symbols[stub].public)

    graph = Graph(
        symbols, edges, unparsed, {path: each.exports for path, each in links.items() if each.exports}
    )
    incomplete = {symbols[id].path for id in amended}
    graph.parts.update((path, part) for path, part in parts.items() if path not in incomplete)
    return graph
