"""Finds the flows: the chains of calls that do a program's main work.

From each promising entry point, a beam search extends the best few chains one step at a time and adds up the
gains of call_steps.py. Whole chains are compared, since the way to the core of a program often leads through
a step that scores badly. Flows that mostly repeat a better one are dropped.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from mkdocs_repoplan.analysis.call_steps import MINOR, CallSteps, length, words
from mkdocs_repoplan.analysis.entry_points import FlowStart
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.edge_path import NO_EDGES, EdgePath
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.graph.queries import reachable_from
from mkdocs_repoplan.languages.kinds import Kind

MAX_STEPS = 10
MAX_STAGES = 5
MAX_FLOWS = 4
_MAX_ROUTES = 20_000
_MAX_TRIED = 12
"""How many entry points of each kind are traced."""
_BEAM = 8
"""How many steps of a function are tried, and how many chains of each length are carried on."""
_FADING = 0.83
"""Each step counts for this much of the one before, or the longest chain would always win."""
_TOLL = 0.03
"""What a step must be worth to be told at all."""
_FAINT = 0.1
"""A chain that is worth no more than this would mislead."""
_LONG = 40


@dataclass(frozen=True, slots=True)
class Flow:
    """The main chain of calls from an entry point. An `overrides` edge is followed backward."""

    entry: FlowStart
    edges: tuple[Edge, ...]
    stages: tuple[Edge, ...]
    """The other calls of the functions on the chain that start real work, the weightiest first."""


@dataclass(frozen=True, slots=True)
class _Chain:
    ids: tuple[str, ...]
    edges: tuple[Edge, ...] = ()
    worth: float = 0
    weight: float = 1
    """What the next step counts for."""


def destination(edge: Edge) -> str:
    """Return where control goes along an edge."""
    return edge.source if edge.relation is Relation.OVERRIDES else edge.target


def origin(edge: Edge) -> str:
    """Return where control comes from along an edge."""
    return edge.target if edge.relation is Relation.OVERRIDES else edge.source


class Tracer:
    """Chooses the entry points and the chains that tell most of one repository."""

    def __init__(self, inputs: AnalysisInputs, candidates: Sequence[Sequence[FlowStart]]) -> None:
        """`candidates` has a list of entry points for each kind."""
        self._candidates = candidates
        self._inputs, self._symbols = inputs, inputs.graph.symbols
        self._scores, self._steps = inputs.importance.scores, CallSteps(inputs)
        self._top = min((self._scores[concept.id] for concept in inputs.importance.concepts[:3]), default=1)
        self._owner = cache(lambda id: outermost(inputs.graph, id).id)
        self._chain = cache(self._best_chain)

    @cached_property
    def entries(self) -> list[FlowStart]:
        """The most promising entry points of each kind."""

        def leads_on(entry: FlowStart) -> bool:
            # A method that many implement is one for users to write, and not for them to call.
            id = entry.symbol.id
            subtypes = self._inputs.graph.incoming(id, Relation.OVERRIDES)
            return bool(self._steps.calls(id) or (self._steps.implementations(id) and len(subtypes) <= 3))

        kinds = (filter(leads_on, kind) for kind in self._candidates)
        return [e for kind in kinds for e in sorted(kind, key=self._promise, reverse=True)[:_MAX_TRIED]]

    @cached_property
    def flows(self) -> list[Flow]:
        """The few flows that together show most of what the program does, the main one first."""
        found: list[Flow] = []
        seen: set[frozenset[str]] = set()
        for entry in map(self._outer, sorted(self.entries, key=self._worth, reverse=True)):
            chain = self._chain(entry.symbol.id)
            names = set(map(self._words, chain.ids))
            is_new = len(names - seen) > len(names) * 0.6 and not any(
                f.entry.looks_like(entry) for f in found
            )
            if chain.worth > _FAINT and is_new and (not found or self._adds_much(entry, chain)):
                flow = Flow(entry, chain.edges, tuple(self._stages(chain.ids))[:MAX_STAGES])
                if len(flow.edges) + len(flow.stages) > 1:
                    found.append(flow)
                    seen |= names
            if len(found) == MAX_FLOWS:
                break
        return found

    @cached_property
    def routes(self) -> dict[str, EdgePath]:
        """A shortest route to each symbol that an entry point can reach, from a main flow's if possible."""
        main = [flow.entry.symbol.id for flow in self.flows]
        found: dict[str, EdgePath] = {}
        for starts in (main, [entry.symbol.id for entry in self.entries]):
            # A route counts only if all of it is ranked code. Each extends one that was judged before it.
            ranked = {NO_EDGES}
            for route in islice(reachable_from(self._inputs.graph, *starts), _MAX_ROUTES):
                if route.edges:
                    before, last = route.edges.split()
                    if before not in ranked or destination(last) not in self._scores:
                        continue
                ranked.add(route.edges)
                found.setdefault(route.id, route.edges)
        return found

    @property
    def heart(self) -> Symbol | None:
        """The long function in which an application's main command does its work, if there is one."""
        first = (edge for flow in self.flows[:1] if flow.entry.is_command for edge in flow.edges[:3])
        steps = (self._symbols[destination(edge)] for edge in first)
        return next((s for s in steps if s.kind is Kind.FUNCTION and length(s) >= _LONG), None)

    def _promise(self, entry: FlowStart) -> float:
        symbol = entry.symbol
        odds = entry.odds * (0.65 if "async" in symbol.signature.lower() else 1)
        if not entry.is_api:
            return odds * (1.7 + 0.6 * self._centrality(symbol.id))
        standing = 0.4 + self._scores.get(symbol.id, 0) / self._top + self._centrality(symbol.id)
        return odds * standing * (1 + self._steps.by_name(symbol.name) / 2)

    def _worth(self, entry: FlowStart) -> float:
        """Weigh an entry by how deep its work goes, and by how much else it sets going."""
        chain = self._chain(entry.symbol.id)
        breadth = sum(islice(self._stages(chain.ids[:2]).values(), 3))
        return self._promise(entry) * math.pow(chain.worth + breadth / 3, 0.6)

    def _outer(self, entry: FlowStart) -> FlowStart:
        """Return a likelier entry whose chain leads through this one, so that the story starts earlier."""
        likelier = (
            other for other in self.entries if entry.is_api and other.is_api and other.odds > entry.odds
        )
        return next((e for e in likelier if entry.symbol.id in self._chain(e.symbol.id).ids), entry)

    def _adds_much(self, entry: FlowStart, chain: _Chain) -> bool:
        """After the first, a flow must be long, and start at an operation or at what users are told of."""
        is_taught = self._inputs.importance.named.get(entry.symbol.id, 0) >= 1
        is_known = not entry.is_api or is_taught or self._steps.by_name(entry.symbol.name) > 0
        return is_known and len(chain.edges) > 2 and chain.worth > 0.8 and self._promise(entry) > 0.9

    def _stages(self, ids: Sequence[str]) -> dict[Edge, float]:
        worth = {
            edge: (gain + math.sqrt(self._chain(edge.target).worth) + self._news(edge.target, [id]) / 2)
            * _FADING**place
            for place, id in enumerate(ids)
            for edge, gain in self._likely(id)
            if edge.source == id and gain >= MINOR
        }
        told, found = set(map(self._words, ids)), {}
        for edge in sorted(worth, key=worth.__getitem__, reverse=True):
            if worth[edge] > 0.3 and self._words(edge.target) not in told:
                found[edge] = worth[edge]
                told.add(self._words(edge.target))
        return found

    def _best_chain(self, start: str) -> _Chain:
        beam = [best := _Chain((start,))]
        for _ in range(MAX_STEPS):
            longer = sorted((c for chain in beam for c in self._longer(chain)), key=lambda c: c.worth)
            by_end = {chain.ids[-1]: chain for chain in longer}
            beam = sorted(by_end.values(), key=lambda chain: -chain.worth)[:_BEAM]
            best = max([best, *beam], key=lambda chain: chain.worth)
        return best

    def _longer(self, chain: _Chain) -> Iterator[_Chain]:
        rivals = len(self._steps.implementations(chain.ids[-1]))
        for edge, own in self._likely(chain.ids[-1]):
            if (there := destination(edge)) not in chain.ids:
                is_news = own >= MINOR and (chain.edges or not rivals)
                gain = own + (self._news(there, chain.ids) if is_news else 0)
                # What lies behind a helper, or behind one of many implementations, is not the main work.
                weight = chain.weight * _FADING * math.exp(2 * min(gain, 0)) / max(1, rivals / 3) ** 2
                worth = chain.worth + gain * chain.weight - _TOLL
                if weight > _TOLL or worth > chain.worth:
                    yield _Chain((*chain.ids, there), (*chain.edges, edge), worth, weight)

    def _likely(self, id: str) -> Iterator[tuple[Edge, float]]:
        return islice(self._steps.leaving(id).items(), _BEAM)

    def _news(self, id: str, met: Sequence[str]) -> float:
        """Return the gain of entering a central class or function for the first time."""
        if self._owner(id) in map(self._owner, met):
            return 0
        return self._centrality(id) * (0.4 if self._symbols[id].kind is Kind.FUNCTION else 1)

    def _centrality(self, id: str) -> float:
        return min(self._scores.get(self._owner(id), 0) / self._top, 1) ** 2

    def _words(self, id: str) -> frozenset[str]:
        return words(self._symbols[id].name)
