"""The graph in a few lines, for a planner or a reader who cannot take in all of it.

graphify is another tool that makes a graph of a repository. If its output is there, what it finds central
is added to the planner's prompt.
"""

import logging
import os
from collections import Counter
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from mkdocs_repoplan.analysis.rankings import in_turns
from mkdocs_repoplan.graph.importance import Importance
from mkdocs_repoplan.graph.model import Graph, Relation
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.repo.secrets import mask
from mkdocs_repoplan.repo.text import decode

log = logging.getLogger(__name__)

GRAPHIFY_FILE = "graphify-out/graph.json"
MAX_GRAPHIFY_BYTES = 200_000_000
MAX_CONCEPTS = 25
MAX_FILES = 15


@dataclass(frozen=True, slots=True)
class Concept:
    """A name that much of the repository turns on, and the file that it comes from."""

    name: str
    path: str


@dataclass(frozen=True, slots=True)
class Digest:
    """The central concepts and the most imported source files, best first."""

    concepts: tuple[Concept, ...] = ()
    files: tuple[str, ...] = ()


class _GraphifyNode(Struct):
    id: str | int
    label: str | None = None
    source_file: str | None = None


class _GraphifyLink(Struct):
    source: str | int
    target: str | int
    relation: str | None = None


class _GraphifyGraph(Struct):
    nodes: list[_GraphifyNode]
    links: list[_GraphifyLink] = []
    edges: list[_GraphifyLink] = []
    """What newer versions of NetworkX call the links."""


def own_digest(graph: Graph, inventory: Inventory, importance: Importance) -> Digest:
    """Return the digest of our own graph."""
    sources = {file.path for file in inventory.with_role(Role.SOURCE)}
    imports = Counter(
        edge.target
        for edge in graph.edges
        if edge.relation is Relation.IMPORTS and edge.certain and {edge.source, edge.target} <= sources
    )
    return Digest(
        tuple(Concept(symbol.qualname, symbol.path) for symbol in importance.concepts[:MAX_CONCEPTS]),
        tuple(path for path, _ in imports.most_common(MAX_FILES)),
    )


def planner_digest(graph: Graph, inventory: Inventory, importance: Importance) -> Digest:
    """Return our digest, joined by that of graphify's graph where the repository has one."""
    ours, theirs = own_digest(graph, inventory, importance), graphify_digest(inventory)
    return Digest(tuple(in_turns(ours.concepts, theirs.concepts)), tuple(in_turns(ours.files, theirs.files)))


def graphify_digest(inventory: Inventory) -> Digest:
    """Return graphify's most connected nodes and most imported files, or nothing if its file is unusable."""
    data = _read_graphify(inventory)
    # A node of a file that is gone, excluded or secret must not reach a model.
    nodes = {}
    for node in data.nodes:
        path = _relative(node.source_file or "", inventory)
        if path in inventory.files:
            label = " ".join(mask(node.label or str(node.id)).split())
            nodes[node.id] = Concept(label[:100], path)
    links = data.links or data.edges
    degrees = Counter(nodes[id] for link in links for id in (link.source, link.target) if id in nodes)
    imports = Counter(
        nodes[link.target].path
        for link in links
        if link.relation in ("imports", "imports_from") and link.target in nodes
    )
    return Digest(
        tuple(concept for concept, _ in degrees.most_common(MAX_CONCEPTS)),
        tuple(path for path, _ in imports.most_common(MAX_FILES)),
    )


def _read_graphify(inventory: Inventory) -> _GraphifyGraph:
    """Return graphify's graph, or an empty one if its file is missing or unusable."""
    file = inventory.root / GRAPHIFY_FILE
    try:
        if not file.is_file():
            return _GraphifyGraph([])
        if not file.resolve().is_relative_to(inventory.root):
            raise ValueError("it is a link that leaves the repository")
        if file.stat().st_size > MAX_GRAPHIFY_BYTES:
            raise ValueError(f"it is larger than {MAX_GRAPHIFY_BYTES // 10**6} MB")
        return msgspec.json.decode(decode(file.read_bytes()), type=_GraphifyGraph)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        log.info("%s is not used: %s.", GRAPHIFY_FILE, error)
        return _GraphifyGraph([])


def _relative(path: str, inventory: Inventory) -> str:
    """Return a path of graphify's, which may be absolute or from Windows, as the inventory spells it."""
    return path.removeprefix(f"{inventory.root}{os.sep}").replace("\\", "/").removeprefix("./")
