"""Adds up the evidence for each file, and says how sure the result is.

All files are first scored by their words, their paths and their leads. A long file may hold all the issue's
words by chance, so the best files are then split into locations, and each gains the fit of its best one.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mkdocs_repoplan.changes.localization.direct_leads import frame_leads, path_leads, quote_leads
from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.history_leads import history_leads
from mkdocs_repoplan.changes.localization.issue import ParsedIssue, parse_issue
from mkdocs_repoplan.changes.localization.label_leads import label_leads
from mkdocs_repoplan.changes.localization.locations import best_locations, best_of_each_kind, locations_in
from mkdocs_repoplan.changes.localization.model import Confidence, Lead, LeadKind, Localization, total_weight
from mkdocs_repoplan.changes.localization.name_leads import name_leads
from mkdocs_repoplan.changes.localization.query import Query, count_terms, query_of, whole_terms
from mkdocs_repoplan.changes.localization.system_leads import system_leads
from mkdocs_repoplan.changes.localization.template_leads import template_leads
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import System

_MAX_FILES = 30
_MAX_LOCATIONS = 10


def locate(text: str, inventory: Inventory, graph: Graph, system: System | None = None) -> Localization:
    """Return the likely locations of the issue `text`, whose first line is its title.

    Without `system`, the issue's URLs, commands, settings and tables count only as words.
    """
    issue = parse_issue(text)
    files = SearchedFiles(inventory, graph, issue.title)
    file_terms = {
        path: inventory.cache.memo.call(count_terms, f"{path}\n{content}")
        for path, content in files.texts.items()
    }
    file_query = query_of(issue, file_terms)
    leads = _leads(issue, files, file_query, system or System())
    rough_scores = _rough_scores(files, file_terms, file_query, leads)

    locations = {path: dict(locations_in(path, files)) for path in _best(rough_scores)}
    location_terms = {location: terms for each in locations.values() for location, terms in each.items()}
    location_query = query_of(issue, location_terms)
    fits = location_query.scores(location_terms)
    scores = {}
    for path, in_file in locations.items():
        if in_file:
            best_fit = max(fits.get(location, 0) for location in in_file)
            scores[path] = rough_scores[path] + files.weight(path) * best_fit

    paths = _best(scores)
    found = []
    for path in paths[:_MAX_LOCATIONS]:
        for location in best_locations(locations[path], fits, leads[path], location_query, graph):
            found.append(replace(location, score=location.score * scores[path]))
    if not found:
        return Localization((), paths, Confidence.LOW)
    best = best_of_each_kind({location: location.score for location in found}, _MAX_LOCATIONS, graph)

    first, *others = paths
    direct = [lead.strength for lead in leads[first] if lead.kind not in (LeadKind.GRAPH, LeadKind.HISTORY)]
    confidence = _confidence(
        strongest=files.weight(first) * max(direct, default=0),
        margin=1 - scores[others[0]] / scores[first] if others else 1,
        title_found=[term in file_terms.get(first, ()) for term in whole_terms(issue.title)],
    )
    if confidence is Confidence.HIGH and _caller_may_be_at_fault(first, leads):
        confidence = Confidence.MEDIUM
    return Localization(tuple(best), paths, confidence)


def _rough_scores(
    files: SearchedFiles, terms: Mapping[str, Counter[str]], query: Query, leads: Mapping[str, list[Lead]]
) -> dict[str, float]:
    """Score each file that shares a word with the issue or has a lead."""
    fits = query.scores_with_paths(terms)
    scores = {}
    for path in sorted({*fits, *leads}):
        scores[path] = files.weight(path) * (fits.get(path, 0) + total_weight(leads.get(path, ())))
    return scores


def _leads(issue: ParsedIssue, files: SearchedFiles, query: Query, system: System) -> dict[str, list[Lead]]:
    """Return each file's leads, the weightiest first. Any other path gives an empty list."""
    found = [*frame_leads(issue, files), *path_leads(issue, files), *quote_leads(issue, files)]
    found += [*label_leads(issue, files), *system_leads(issue, files, system)]
    found += list(template_leads(found, files))
    found += list(history_leads(issue, files, query, exact=found))
    found += name_leads(issue, files, query)
    leads = defaultdict(list)
    for lead in sorted(found, key=lambda lead: -lead.weight):
        leads[lead.path].append(lead)
    return leads


def _best(scores: Mapping[str, float]) -> tuple[str, ...]:
    """Return the paths with the highest scores, best first."""
    return tuple(heapq.nlargest(_MAX_FILES, scores, key=scores.__getitem__))


def _caller_may_be_at_fault(path: str, leads: Mapping[str, Sequence[Lead]]) -> bool:
    """Say whether the issue shows only that a file raised the error, when called from another of ours."""
    frames = [lead for each in leads.values() for lead in each if lead.kind is LeadKind.FRAME]
    innermost = {lead.path for lead in heapq.nlargest(2, frames, key=lambda lead: lead.strength)}
    is_named = any(
        e.kind in (LeadKind.NAME, LeadKind.PATH) and e.strength >= LocalizationWeights.FAIR_LEAD
        for e in leads[path]
    )
    return path in innermost and len(innermost) > 1 and not is_named


def _confidence(strongest: float, margin: float, title_found: Sequence[bool]) -> Confidence:
    """Rate the first file by its strongest direct lead, its margin over the next, and the title's words."""
    weights = LocalizationWeights
    if strongest >= weights.STRONG_LEAD:
        return Confidence.HIGH if margin >= weights.CLEAR_MARGIN else Confidence.MEDIUM
    if strongest >= weights.FAIR_LEAD and margin >= weights.CLEAR_MARGIN:
        return Confidence.MEDIUM
    has_title = sum(title_found) >= max(weights.MIN_TITLE_WORDS, weights.MIN_TITLE_SHARE * len(title_found))
    return Confidence.MEDIUM if has_title and margin >= weights.SOME_MARGIN else Confidence.LOW
