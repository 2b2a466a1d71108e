"""Divides a file into locations, and picks those that the evidence is about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.model import FaultLocation, Lead, LeadKind, total_weight
from mkdocs_repoplan.changes.localization.query import Query, count_terms
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.languages.kinds import Kind

_LOCATIONS_PER_FILE = 3
# How much evidence is shown for one location.
_MAX_LEADS = 4
_MAX_WORDS = 5
_PASSAGE_LINES = 20
_COMMENT_MARKS = ("//", "/*", "*", "#")


def locations_in(path: str, files: SearchedFiles) -> Iterator[tuple[FaultLocation, Counter[str]]]:
    """Yield a file's definitions, the innermost first, then the passages between them, with their terms."""
    graph, lines = files.graph, files.lines(path)
    wanted = {symbol.id for symbol in files.definitions(path)}
    for symbol in sorted(graph.defined_in(path), key=lambda symbol: symbol.end - symbol.start):
        above = symbol.start - 1
        while above and lines[above - 1].lstrip().startswith(_COMMENT_MARKS):
            above -= 1
        # A definition takes the comments above it. Its lines are blanked, so that each counts once.
        own = lines[above : symbol.end]
        lines[above : symbol.end] = [""] * len(own)
        if symbol.id in wanted:
            terms = count_terms("\n".join([symbol.qualname, *own]))
            yield FaultLocation(path, symbol.start, symbol.end, symbol.id), terms
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]
    for _, (start, *rest) in groupby(filled, lambda number: number // _PASSAGE_LINES):
        end = max(rest, default=start)
        yield FaultLocation(path, start, end, None), count_terms("\n".join(lines[start - 1 : end]))


def best_locations(
    terms: Mapping[FaultLocation, Counter[str]],
    fits: Mapping[FaultLocation, float],
    leads: Sequence[Lead],
    query: Query,
    graph: Graph,
) -> Iterator[FaultLocation]:
    """Yield the best of one file's locations, with their evidence, scored as shares of the best."""
    # The leads of each location, and under None those that are about the whole file.
    leads_at: dict[FaultLocation | None, list[Lead]] = defaultdict(list)
    for lead in leads:
        innermost = next(
            (location for location in terms if location.start <= (lead.line or 0) <= location.end), None
        )
        leads_at[innermost].append(lead)
    # An issue that names a class often means one of its methods, and the words tell which.
    name_leads = {}
    for location, own in leads_at.items():
        if location:
            name_leads[location.symbol] = [lead for lead in own if lead.kind is LeadKind.NAME]
    for location in terms:
        if (
            location in fits
            and location.symbol
            and (symbol := graph.symbols[location.symbol]).kind is Kind.METHOD
        ):
            for lead in name_leads.get(symbol.parent, ()):
                leads_at[location].append(replace(lead, strength=lead.strength * fits[location]))

    scores = {location: fits.get(location, 0) + total_weight(leads_at[location]) for location in terms}
    best = best_of_each_kind(
        {each: score for each, score in scores.items() if score}, _LOCATIONS_PER_FILE, graph
    )
    for location in best:
        own = [*leads_at[location], *leads_at[None]]
        evidence = _sentences([lead for lead in own if lead.kind is not LeadKind.HISTORY])
        if words := query.shared(terms[location])[:_MAX_WORDS]:
            evidence += (f"It shares words with the issue: `{'`, `'.join(words)}`.",)
        evidence += _sentences([lead for lead in own if lead.kind is LeadKind.HISTORY])
        yield replace(location, score=scores[location] / scores[best[0]], evidence=evidence)
    if terms and leads_at[None] and not best:  # Nothing singles out a part, so the whole file is offered.
        last_line = max(location.end for location in terms)
        yield FaultLocation(leads[0].path, 1, last_line, None, 1, _sentences(leads_at[None]))


def best_of_each_kind(scores: Mapping[FaultLocation, float], most: int, graph: Graph) -> list[FaultLocation]:
    """Return the best `most` fields and the best `most` other locations, the best first.

    Fields are short and come in families, so many fit an issue at once. They must not crowd out functions.
    """
    kept = []
    taken: Counter[bool] = Counter()
    for location in sorted(scores, key=scores.__getitem__, reverse=True):
        is_field = bool(location.symbol and graph.symbols[location.symbol].kind is Kind.FIELD)
        taken[is_field] += 1
        if taken[is_field] <= most:
            kept.append(location)
    return kept


def _sentences(leads: Sequence[Lead]) -> tuple[str, ...]:
    """Return the different sentences of the first few leads."""
    return tuple(dict.fromkeys(lead.evidence for lead in leads))[:_MAX_LEADS]
