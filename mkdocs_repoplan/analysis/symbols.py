"""Small questions about a symbol or an edge, which the analysis and the page writers share."""

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import ancestors, is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.model import Inventory


def outermost(graph: Graph, id: str) -> Symbol:
    """Return the class or function around a symbol that no other holds, or the symbol itself."""
    symbol = graph.symbols[id]
    while symbol.parent and (holder := graph.symbols[symbol.parent]).kind not in (Kind.FILE, Kind.MODULE):
        symbol = holder
    return symbol


def short_name(graph: Graph, symbol: Symbol) -> str:
    """Return `Class.method`, without the namespaces around it."""
    if symbol.kind is Kind.FILE:
        return symbol.path
    outer = outermost(graph, symbol.id)
    return symbol.qualname.removeprefix(outer.qualname.removesuffix(outer.name))


def is_declaration(graph: Graph, edge: Edge) -> bool:
    """Say whether an edge only ties the body of a function to its declaration in a header."""
    body, head = graph.symbols[edge.source], graph.symbols[edge.target]
    is_namesake = body.name == head.name and body.qualname == head.qualname
    return is_namesake and edge.relation is Relation.USES and body.kind in CALLABLES


def members_of(graph: Graph, cls: Symbol) -> dict[str, Symbol]:
    """Return a class's members by name, with those that it inherits."""
    family = [cls.id, *(base.id for base in ancestors(graph, cls.id))]
    return {member.name: member for id in reversed(family) for member in graph.members(id)}


def edges_to_other_files(graph: Graph, inventory: Inventory, path: str) -> list[Edge]:
    """Return the edges by which a file's code depends on other files.

    Tests, re-exports and the link from a function's body to its declaration are not dependencies.
    """
    if path not in graph.symbols:
        return []
    relations = [Relation.CALLS, Relation.USES]
    language = language_named(inventory.files[path].language)
    # With structural typing, as in Go, a type that fits an interface need not know of it.
    if language is None or not language.structural:
        relations.append(Relation.INHERITS)
    found = []
    for symbol in (graph.symbols[path], *graph.defined_in(path)):
        edges = graph.outgoing(symbol.id, *relations)
        if not edges or is_test_code(graph, inventory, symbol):
            continue
        for edge in edges:
            is_local = graph.symbols[edge.target].path == path
            is_reexport = symbol.kind is Kind.FILE and edge.relation is Relation.USES
            if not (is_local or is_reexport or is_declaration(graph, edge)):
                found.append(edge)
    return found
