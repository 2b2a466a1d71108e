"""Lets comments on an earlier plan point at code, or rule it out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_repoplan.changes.fix_plan.model import Issue
from mkdocs_repoplan.changes.localization import Confidence, FaultLocation, Localization, locate
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.model import System

_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|\n|\bbut\b|(?=\binstead of\b|\brather than\b)")
_NAME = re.compile(r"(`?)([\w./-]+(?:::[\w.]+)?)")
_LOOKS_LIKE_CODE = re.compile(r"[./_]|[a-z][A-Z]")
# "`total` does not round" points at the code, so a negation alone rules nothing out.
_RULES_OUT = re.compile(
    r"(?:\bnot|n['\u2019]t|\bnever|\bwithout|\bno need to) (?:touch|chang|edit|modif|in\b)"
    r"|\bleave .{1,200} alone|^\s*(?:not|instead of|rather than)\b|\bis (?:fine|unrelated)|nothing to do with"
    r"|(?:\bnot|n['\u2019]t) the (?:problem|cause|place)",
    re.I,
)


def locate_with_feedback(
    issue: Issue, inventory: Inventory, graph: Graph, system: System | None
) -> tuple[Localization, list[Symbol]]:
    """Return the likely places, and the code that is ruled out. A later comment overrules an earlier one."""
    text = [issue.title, "", issue.body]
    wanted: dict[Symbol, bool] = {}
    for clause in _CLAUSE_END.split("\n".join(issue.feedback)):
        is_pointer = not _RULES_OUT.search(clause)
        if is_pointer:
            text.append(clause)
        for symbol in _symbols_named(clause, graph):
            if not is_test_code(graph, inventory, symbol):
                wanted[symbol] = is_pointer
    located = locate("\n".join(text), inventory, graph, system)
    ruled_out = [symbol for symbol, is_wanted in wanted.items() if not is_wanted]
    asked = [_place_from_feedback(symbol, located) for symbol in reversed(wanted) if wanted[symbol]]
    found: dict[tuple[str, int], FaultLocation] = {}
    for place in (*asked, *located.places):
        if not any(contains_place(symbol, place) for symbol in ruled_out):
            found.setdefault((place.path, place.start), place)
    places, confidence = tuple(found.values()), located.confidence
    if not places:
        confidence = Confidence.LOW
    elif confidence is Confidence.HIGH and places[0].path != located.places[0].path:
        confidence = Confidence.MEDIUM
    paths = dict.fromkeys([*(place.path for place in asked), *located.candidates])
    candidates = tuple(path for path in paths if all(path != symbol.id for symbol in ruled_out))
    return Localization(places, candidates, confidence), ruled_out


def contains_place(symbol: Symbol, place: FaultLocation) -> bool:
    """Say whether a place lies inside a definition or a file."""
    return symbol.path == place.path and symbol.start <= place.start and place.end <= symbol.end


def _symbols_named(clause: str, graph: Graph) -> Iterator[Symbol]:
    """Yield the symbols that a clause names. A name must be quoted or look like code, and fit only one."""
    for is_quoted, name in _NAME.findall(clause):
        if (is_quoted or _LOOKS_LIKE_CODE.search(name)) and len(found := graph.matching(name)) == 1:
            yield found[0]


def _place_from_feedback(symbol: Symbol, located: Localization) -> FaultLocation:
    """Return the best located place inside a symbol, else the whole symbol, with the top score."""
    id = None if symbol.id == symbol.path else symbol.id
    whole = FaultLocation(symbol.path, symbol.start, symbol.end, id, 0, ())
    best = next((place for place in located.places if contains_place(symbol, place)), whole)
    score = max((place.score for place in located.places), default=0)
    return replace(best, score=score, evidence=("Feedback points here.", *best.evidence))
