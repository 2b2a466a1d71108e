"""Divides a file into places, and picks those that the evidence is about."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.model import Clue, FaultLocation, Lead, total_weight
from mkdocs_repoplan.changes.localization.query import Query, count_terms
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.languages.kinds import Kind

_PLACES_PER_FILE, _MAX_LEADS, _MAX_WORDS = 3, 4, 5
_PASSAGE_LINES = 20
_COMMENT_MARKS = ("//", "/*", "*", "#")


def places_in(path: str, sources: SearchedFiles) -> Iterator[tuple[FaultLocation, Counter[str]]]:
    """Yield a file's definitions, the innermost first, then the passages between them, with their terms."""
    graph, lines = sources.graph, sources.lines(path)
    wanted = {symbol.id for symbol in sources.definitions(path)}
    for symbol in sorted(graph.defined_in(path), key=lambda symbol: symbol.end - symbol.start):
        above = symbol.start - 1
        while above and lines[above - 1].lstrip().startswith(_COMMENT_MARKS):
            above -= 1
        own = lines[above : symbol.end]
        lines[above : symbol.end] = [""] * len(own)
        if symbol.id in wanted:
            terms = count_terms("\n".join([symbol.qualname, *own]))
            yield FaultLocation(path, symbol.start, symbol.end, symbol.id), terms
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]
    for _, (start, *rest) in groupby(filled, lambda number: number // _PASSAGE_LINES):
        end = max(rest, default=start)
        yield FaultLocation(path, start, end, None), count_terms("\n".join(lines[start - 1 : end]))


def best_places(
    terms: Mapping[FaultLocation, Counter[str]],
    fits: Mapping[FaultLocation, float],
    leads: Sequence[Lead],
    query: Query,
    graph: Graph,
) -> Iterator[FaultLocation]:
    """Yield the best of one file's places, with their evidence, each scored as a share of the best."""
    own: dict[FaultLocation | None, list[Lead]] = defaultdict(list)
    for lead in leads:
        own[next((place for place in terms if place.start <= (lead.line or 0) <= place.end), None)].append(
            lead
        )
    # Who names a class often means one of its methods, and the words tell which.
    named = {p.symbol: [lead for lead in each if lead.clue is Clue.NAME] for p, each in own.items() if p}
    for place in terms:
        if place in fits and place.symbol and (symbol := graph.symbols[place.symbol]).kind is Kind.METHOD:
            own[place] += (
                replace(lead, strength=lead.strength * fits[place]) for lead in named.get(symbol.parent, ())
            )
    scores = {place: fits.get(place, 0) + total_weight(own[place]) for place in terms}
    best = heapq.nlargest(_PLACES_PER_FILE, filter(scores.get, terms), key=scores.__getitem__)
    for place in best:
        evidence = _sentences([*own[place], *own[None]])
        if words := query.shared(terms[place])[:_MAX_WORDS]:
            evidence += (f"It shares words with the issue: `{'`, `'.join(words)}`.",)
        yield replace(place, score=scores[place] / scores[best[0]], evidence=evidence)
    if terms and own[None] and not best:
        yield FaultLocation(
            leads[0].path, 1, max(place.end for place in terms), None, 1, _sentences(own[None])
        )


def _sentences(leads: Sequence[Lead]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lead.evidence for lead in leads))[:_MAX_LEADS]
