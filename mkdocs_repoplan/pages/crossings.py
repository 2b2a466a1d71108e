"""Finds which definitions one part of the code uses from another, and how strongly that ties the two."""

import functools
import math
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import is_error_like, is_memory_helper
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import cite_edge
from mkdocs_repoplan.pages.model import Citation


@dataclass(frozen=True, slots=True)
class Crossing:
    """What one part takes from another."""

    symbols: tuple[Symbol, ...]
    """The outermost definitions that are used, most telling first."""
    proof: Citation
    """A line that uses the first of them."""
    weight: int


Crossings = Mapping[tuple[str, str], Crossing]
"""By the slugs of the part that uses, and of the part that is used."""


def find_crossings(part_of: Mapping[str, str], users: Container[str], analysis: Analysis) -> Crossings:
    """Return what each part uses of each other one. Only the files in `users` are read for their uses."""
    graph, scores = analysis.graph, analysis.importance.scores
    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for path, user in part_of.items():
        for edge in analysis.dependencies_of(path) if path in users else ():
            target = graph.symbols[edge.target].path
            if part_of.get(target, user) != user:
                edges[user, part_of[target]].append(edge)
    found = {}
    owner_of = functools.cache(lambda id: outermost(graph, id))
    is_minor = functools.cache(
        lambda id: is_error_like(graph.symbols[id]) or is_memory_helper(graph.symbols[id])
    )
    for pair, crossing in edges.items():
        owners = {edge.target: owner_of(edge.target) for edge in crossing}
        uses: dict[Symbol, float] = defaultdict(float)
        for edge in crossing:
            # A mention ties two parts less than a call does; that of an alias, or raising an error, least.
            owner, is_mention = owners[edge.target], edge.relation is Relation.USES
            is_alias = is_mention and owner.kind in (Kind.VARIABLE, Kind.TYPE)
            is_slight = is_alias or is_minor(owner.id)
            uses[owner] += 0.05 if is_slight else 0.3 if is_mention else 3
        weights = {
            symbol: math.sqrt(used) * (0.5 + scores.get(symbol.id, 0)) for symbol, used in uses.items()
        }
        symbols = sorted(weights, key=lambda symbol: (-weights[symbol], symbol.id))
        proofs = (edge for edge in crossing if owners[edge.target] is symbols[0])
        # A call says more than a mention, and a reader recognises the name itself before a member's.
        proof = min(proofs, key=lambda e: (e.relation is Relation.USES, e.target != symbols[0].id))
        found[pair] = Crossing(
            tuple(symbols),
            cite_edge(graph, proof),
            math.ceil(10 * sum(map(math.sqrt, uses.values()))),
        )
    return found
