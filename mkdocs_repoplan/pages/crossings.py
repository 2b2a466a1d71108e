"""Finds which definitions one part of the code uses from another, and how strongly that ties the two."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.conventions import is_error_like, is_memory_helper
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import cite_edge
from mkdocs_repoplan.pages.homes import Homes
from mkdocs_repoplan.pages.model import Citation


@dataclass(frozen=True, slots=True)
class _CrossingWeights:
    """The tuned numbers that rank what one part uses from another."""

    call: float = 3
    """A call or inheritance ties two parts most."""
    mention: float = 0.3
    """A reference, such as a type annotation, runs nothing."""
    slight: float = 0.05
    """Errors, helpers and the mention of an alias are used everywhere, and say little about the design."""
    unranked: float = 0.5
    """Added to each symbol's importance, so that one of no importance still counts by its uses."""
    scale: int = 10
    """A crossing's weight is rounded up to a whole number after this factor, so that near ties are ties."""


_WEIGHTS = _CrossingWeights()


@dataclass(frozen=True, slots=True)
class Crossing:
    """What one part takes from another."""

    symbols: tuple[Symbol, ...]
    """The outermost definitions that are used, most telling first."""
    proof: Citation
    """A line that uses the first of them."""
    weight: int
    """How strongly the two parts are tied. Many symbols count for more than many uses of one."""
    is_call: bool
    """Whether `proof` calls or extends, unlike a mention, which may be there only for type checking."""


Crossings = Mapping[tuple[str, str], Crossing]
"""By the slugs of the part that uses, and of the part that is used."""


def find_crossings(part_of: Mapping[str, str], homes: Homes, analysis: Analysis) -> Crossings:
    """Return what each part uses of each other one. `part_of` gives, by slug, the part that a page is in."""
    graph = analysis.graph

    @functools.cache
    def part_of_symbol(id: str) -> str | None:
        home = homes.of_symbol(id)
        return part_of.get(home.slug) if home else None

    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for path in homes.by_file:
        for edge in analysis.dependencies_of(path):
            user, used = part_of_symbol(edge.source), part_of_symbol(edge.target)
            if user and used and used != user:
                edges[user, used].append(edge)

    is_minor = functools.cache(
        lambda id: is_error_like(graph.symbols[id]) or is_memory_helper(graph.symbols[id])
    )
    return {pair: _crossing(edges[pair], is_minor, analysis) for pair in edges}


def _crossing(
    edges: Sequence[Edge],
    is_minor: Callable[[str], bool],
    analysis: Analysis,
) -> Crossing:
    """Sum up the edges from one part to another, by the top-level symbols that they reach."""
    uses: dict[Symbol, float] = defaultdict(float)
    top_level = analysis.outermost
    for edge in edges:
        symbol = top_level(edge.target)
        is_mention = edge.relation is Relation.USES
        if (is_mention and symbol.kind in (Kind.VARIABLE, Kind.TYPE)) or is_minor(symbol.id):
            uses[symbol] += _WEIGHTS.slight
        else:
            uses[symbol] += _WEIGHTS.mention if is_mention else _WEIGHTS.call

    def weight_of(symbol: Symbol) -> float:
        return math.sqrt(uses[symbol]) * (_WEIGHTS.unranked + analysis.importance.scores.get(symbol.id, 0))

    symbols = sorted(uses, key=lambda symbol: (-weight_of(symbol), symbol.id))
    proofs = (edge for edge in edges if top_level(edge.target) is symbols[0])
    # A call says more than a mention, and a reader recognises the name itself before a member's.
    proof = min(proofs, key=lambda edge: (edge.relation is Relation.USES, edge.target != symbols[0].id))
    weight = math.ceil(_WEIGHTS.scale * sum(map(math.sqrt, uses.values())))
    return Crossing(
        tuple(symbols), cite_edge(analysis.graph, proof), weight, proof.relation is not Relation.USES
    )
