"""Adds up the evidence for each file, and says how sure the result is."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mkdocs_repoplan.changes.localization.direct_leads import frame_leads, path_leads, quote_leads
from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import ParsedIssue, parse_issue
from mkdocs_repoplan.changes.localization.locations import best_places, places_in
from mkdocs_repoplan.changes.localization.model import Clue, Confidence, Lead, Localization, total_weight
from mkdocs_repoplan.changes.localization.name_leads import name_leads
from mkdocs_repoplan.changes.localization.query import Query, count_terms, query_of, whole_terms
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory

_PATH_WEIGHT = 0.5
_MAX_FILES, _MAX_PLACES = 30, 10
_STRONG_LEAD, _FAIR_LEAD = 0.5, 0.4
_CLEAR_MARGIN, _SOME_MARGIN = 0.25, 0.1
_MIN_TITLE_WORDS, _MOST_OF_TITLE = 3, 0.6


def locate(text: str, inventory: Inventory, graph: Graph) -> Localization:
    """Return the likely places of the issue `text`, whose first line is its title."""
    report = parse_issue(text)
    sources = SearchedFiles(inventory, graph, report.title)
    counts = {
        path: inventory.cache.memo.call(count_terms, f"{path}\n{content}")
        for path, content in sources.texts.items()
    }
    query = query_of(report, counts)
    leads = _leads(report, sources, query)
    fits = query.scores(counts)
    path_fits = query.scores({path: count_terms(path.rpartition(".")[0]) for path in counts})
    rough = {
        path: sources.weight(path)
        * (fits.get(path, 0) + _PATH_WEIGHT * path_fits.get(path, 0) + total_weight(leads[path]))
        for path in sorted({*fits, *leads})
    }

    # A long file may hold all the words by chance, so the best files are ranked again by their best place.
    terms = {path: dict(places_in(path, sources)) for path in _best(rough)}
    together = {place: each for places in terms.values() for place, each in places.items()}
    closer = query_of(report, together)
    place_fits = closer.scores(together)
    scores = {
        path: rough[path] + sources.weight(path) * max(place_fits.get(place, 0) for place in places)
        for path, places in terms.items()
        if places
    }
    paths = _best(scores)
    found = [
        replace(place, score=place.score * scores[path])
        for path in paths[:_MAX_PLACES]
        for place in best_places(terms[path], place_fits, leads[path], closer, graph)
    ]
    if not found:
        return Localization((), paths, Confidence.LOW)
    first, *others = paths
    direct = [lead.strength for lead in leads[first] if lead.clue is not Clue.GRAPH]
    confidence = _confidence(
        sources.weight(first) * max(direct, default=0),
        1 - scores[others[0]] / scores[first] if others else 1,
        [term in counts.get(first, ()) for term in whole_terms(report.title)],
    )
    if confidence is Confidence.HIGH and _caller_may_be_at_fault(first, leads):
        confidence = Confidence.MEDIUM
    return Localization(tuple(heapq.nlargest(_MAX_PLACES, found, key=lambda p: p.score)), paths, confidence)


def _leads(report: ParsedIssue, sources: SearchedFiles, query: Query) -> dict[str, list[Lead]]:
    """Return each file's leads, the weightiest first."""
    found = (*frame_leads(report, sources), *path_leads(report, sources), *quote_leads(report, sources))
    leads = defaultdict(list)
    for lead in sorted((*found, *name_leads(report, sources, query)), key=lambda lead: -lead.weight):
        leads[lead.path].append(lead)
    return leads


def _best(scores: Mapping[str, float]) -> tuple[str, ...]:
    return tuple(heapq.nlargest(_MAX_FILES, scores, key=scores.__getitem__))


def _caller_may_be_at_fault(path: str, leads: Mapping[str, Sequence[Lead]]) -> bool:
    """Say whether the issue shows only that a file raised the error, when called from another of ours."""
    frames = [lead for each in leads.values() for lead in each if lead.clue is Clue.FRAME]
    innermost = {lead.path for lead in heapq.nlargest(2, frames, key=lambda lead: lead.strength)}
    is_named = any(e.clue in (Clue.NAME, Clue.PATH) and e.strength >= _FAIR_LEAD for e in leads[path])
    return path in innermost and len(innermost) > 1 and not is_named


def _confidence(strongest: float, margin: float, title_found: Sequence[bool]) -> Confidence:
    """Rate the first file by its strongest direct lead, its margin over the next, and the title's words."""
    if strongest >= _STRONG_LEAD:
        return Confidence.HIGH if margin >= _CLEAR_MARGIN else Confidence.MEDIUM
    if strongest >= _FAIR_LEAD and margin >= _CLEAR_MARGIN:
        return Confidence.MEDIUM
    is_about_it = sum(title_found) >= max(_MIN_TITLE_WORDS, _MOST_OF_TITLE * len(title_found))
    return Confidence.MEDIUM if is_about_it and margin >= _SOME_MARGIN else Confidence.LOW
