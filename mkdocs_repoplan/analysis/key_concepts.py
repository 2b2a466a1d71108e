"""Chooses the key concepts: the few definitions that a maintainer would name to a newcomer.

It starts from the graph's ranking, and favours what the documents, the first example and the main flow
mention. Related definitions, such as a class and its base class, are merged into one concept.
"""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

from mkdocs_repoplan.analysis.flows.model import StartKind
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.symbols import members_of, outermost
from mkdocs_repoplan.graph.conventions import is_error_like, is_utility_path
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import ancestors, near_descendants
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

_MIN_CONCEPTS = 5
MAX_CONCEPTS = 10
_MAX_SYMBOLS = 30
"""The concepts, their relatives and their members together."""
_MAX_CANDIDATES = 120
_MAX_EXTRAS = 3
"""The relatives of one concept, and likewise its members."""
_NOTABLE = 0.4
"""After the first few, a concept needs this share of the score of the last of them."""
_LONG = 40
"""Lines of a function."""
_MANY = 10
"""Subclasses of a common base, or operations of a substantial class."""
_LEADING = 6
"""So many candidates are the main ones."""
_WELL_KNOWN = 3
"""How much the documents must mention a definition in a utility path."""


class _ConceptWeights:
    """The factors by which the graph's ranking is corrected."""

    CLASS_IN_USE = 1.1
    """For a class in the example or on the main flow. Classes rank high as it is."""
    OTHER_IN_EXAMPLE = 1.5
    METHOD_ON_MAIN_FLOW = 2
    RELATIVE = 0.1
    """What each of a concept's first two relatives adds of its own score."""
    UNMENTIONED_CONCEPT = 0.85
    UNMENTIONED_EXTRA = 0.7
    FURTHER_EXTRA = 0.85
    """Each relative or member counts so much less than the one before it."""
    CROWDING = 0.85
    """Each concept makes the next from its group count so much less, so that one part cannot take all."""


_VARIANT = re.compile(
    r"^(_+|I(?=[A-Z][a-z])|Base|Abstract|Default)|(?i:a?sync_?)|(Builder|Base|Impl|Options)$"
)
_ROUTINE = re.compile(
    r"_|(a?close|new|initialize|constructor|default|clone|fmt|equals|hashCode|[tT]oString|String)$"
)
_ACCESSOR = re.compile(r"(?i:get|set|is|has)[A-Z_]")


@dataclass(frozen=True)
class KeyConcept:
    """A central definition."""

    symbol: Symbol
    relatives: tuple[Symbol, ...]
    """Its variants, bases and subtypes or, for a function, its neighbours. They would only repeat its row."""
    members: tuple[Symbol, ...]


def find_key_concepts(
    analysis: Analysis,
    shown: Sequence[Symbol] = (),
    groups_of: Callable[[str], tuple[str, ...]] = lambda path: (),
) -> list[KeyConcept]:
    """Return the key concepts, most central first.

    What is `shown` in an example counts more. `groups_of` names the groups that a file belongs to, such as
    its page, and the concepts are spread over those.
    """
    scorer = _ConceptScorer(analysis, shown)
    deprecated = {each.id for each in analysis.deprecations if not (each.is_partial or each.members)}
    candidates = []
    for symbol in analysis.importance.concepts[:_MAX_CANDIDATES]:
        if deprecated.isdisjoint((symbol.id, symbol.path)) and not _is_error(symbol, analysis):
            candidates.append(symbol)
    candidates = list(filter(scorer.is_eligible, candidates)) or candidates
    candidates.sort(key=scorer.score, reverse=True)
    families = sorted(_families(candidates, analysis), key=scorer.family_score, reverse=True)
    kept = families[:_MIN_CONCEPTS]
    # A small project has few concepts, and its helpers must not fill the table.
    for family in families[_MIN_CONCEPTS:]:
        head, least = family[0], _NOTABLE * scorer.score(families[_MIN_CONCEPTS - 1][0])
        if (head.public or scorer.is_mentioned(head)) and scorer.score(head) >= least:
            kept.append(family)
    return _with_extras(_varied(kept, scorer.family_score, groups_of), scorer, deprecated, analysis)


class _ConceptScorer:
    """Corrects the graph's ranking by what the documents, the example and the main flow show."""

    def __init__(self, analysis: Analysis, shown: Sequence[Symbol]) -> None:
        self._graph, self._importance, self._shown = analysis.graph, analysis.importance, shown
        self._main_function = _main_function(analysis)
        self._on_main_flow = _on_main_flow(analysis)

    def score(self, symbol: Symbol) -> float:
        scores, weights = self._importance.scores, _ConceptWeights
        if symbol is self._main_function:
            # Nothing imports or documents it, yet all else is there for its sake.
            return max(scores[each.id] for each in (symbol, *self._importance.concepts[1:2]))
        score = scores.get(symbol.id, 0)
        if symbol in self._shown:
            return score * (weights.CLASS_IN_USE if symbol.kind in CLASSES else weights.OTHER_IN_EXAMPLE)
        # The main flow shows what the documents leave out: who does the work, and through which method.
        if symbol.id in self._on_main_flow and symbol.kind in CLASSES:
            return score * weights.CLASS_IN_USE
        if symbol.id in self._on_main_flow and symbol.kind is Kind.METHOD:
            return score * weights.METHOD_ON_MAIN_FLOW
        return score

    def family_score(self, family: Sequence[Symbol]) -> float:
        head, *relatives = family
        score = self.score(head) + _ConceptWeights.RELATIVE * sum(map(self.score, relatives[:2]))
        return score if self.is_mentioned(head) else score * _ConceptWeights.UNMENTIONED_CONCEPT

    def extra_score(self, head: Symbol, extra: Symbol, place: int) -> float:
        """Return the score of a concept's relative or member, which has `place` better ones before it."""
        score = math.sqrt(self.score(head) * self.score(extra)) * _ConceptWeights.FURTHER_EXTRA**place
        return score if self.is_mentioned(extra) else score * _ConceptWeights.UNMENTIONED_EXTRA

    def is_mentioned(self, symbol: Symbol) -> bool:
        """True for what a reader meets anyway: in the documents, in the example or on the main flow."""
        if symbol in self._shown or symbol is self._main_function:
            return True
        is_on_main_flow = symbol.id in self._on_main_flow and symbol.kind is not Kind.FUNCTION
        return is_on_main_flow or self._importance.named.get(symbol.id, 0) >= 1

    def is_eligible(self, symbol: Symbol) -> bool:
        """False for a private definition, a little-known utility, and a variable that one file keeps."""
        graph = self._graph
        if is_utility_path(symbol.path):
            is_well_known = self._importance.named.get(symbol.id, 0) >= _WELL_KNOWN
            return is_well_known and not is_utility_path(f"{symbol.name}.")
        if symbol.kind is Kind.VARIABLE and not graph.members(symbol.id):
            # A script's own variables share their plain names with many words of the manual.
            uses = graph.incoming(symbol.id, Relation.USES, Relation.CALLS)
            is_used_elsewhere = any(graph.symbols[edge.source].path != symbol.path for edge in uses)
            return self.is_mentioned(symbol) and is_used_elsewhere
        return not symbol.name.startswith("_")


class _Extra(NamedTuple):
    """A relative or a member that the row of the concept `head` could name."""

    score: float
    head: Symbol
    symbol: Symbol
    is_relative: bool


def _with_extras(
    families: Sequence[list[Symbol]], scorer: _ConceptScorer, deprecated: set[str], analysis: Analysis
) -> list[KeyConcept]:
    """Return a concept for each family. Their relatives and members compete for the room that is left."""
    heads = {head.id for head, *_ in families}
    extras = []
    for head, *relatives in families:
        # Only what the documents name is of interest: the rest is how the concept is built.
        relatives = [s for s in relatives if scorer.is_mentioned(s) or _is_shared_base(s, head, analysis)]
        methods = [s for s in members_of(analysis.graph, head).values() if _is_operation(s, head, analysis)]
        methods = [s for s in methods if s.parent not in heads - {head.id} and s.id not in deprecated]
        methods = list(filter(scorer.is_mentioned, methods)) or methods
        for group, is_relative in ((relatives, True), (methods, False)):
            for place, symbol in enumerate(sorted(group, key=scorer.score, reverse=True)[:_MAX_EXTRAS]):
                extras.append(_Extra(scorer.extra_score(head, symbol, place), head, symbol, is_relative))
    best = sorted(extras, key=lambda extra: -extra.score)[: _MAX_SYMBOLS - len(families)]
    concepts = []
    for head, *_ in families:
        own = [extra for extra in best if extra.head is head]
        shown_relatives = tuple(extra.symbol for extra in own if extra.is_relative)
        members = tuple(extra.symbol for extra in own if not extra.is_relative)
        concepts.append(KeyConcept(head, shown_relatives, members))
    return concepts


def _is_error(symbol: Symbol, analysis: Analysis) -> bool:
    bases = (analysis.graph.symbols[base.id] for base in ancestors(analysis.graph, symbol.id))
    return any(map(is_error_like, (symbol, *bases)))


def _main_function(analysis: Analysis) -> Symbol | None:
    """Return the long function in which a program does its work, if there is one."""
    for flow in analysis.main_flows[:1]:
        for step in flow.steps[1:] if flow.start.kind is StartKind.PROGRAM else ():
            symbol = analysis.graph.symbols.get(step.id or "") if step.is_on_main_path else None
            if symbol and symbol.kind is Kind.FUNCTION and symbol.end - symbol.start >= _LONG:
                return symbol
    return None


def _on_main_flow(analysis: Analysis) -> set[str]:
    """Return the functions that the main flow passes, and their classes."""
    ends = {
        step.id for flow in analysis.main_flows[:1] for step in flow.steps if step.id and step.is_on_main_path
    }
    return ends | {outermost(analysis.graph, id).id for id in ends}


def _varied(
    families: Sequence[list[Symbol]],
    score: Callable[[list[Symbol]], float],
    groups_of: Callable[[str], tuple[str, ...]],
) -> list[list[Symbol]]:
    """Return the best families, spread over the groups that their files belong to."""

    def places(family: list[Symbol]) -> tuple[str, ...]:
        return groups_of(family[0].path)

    def worth(family: list[Symbol]) -> float:
        return score(family) * math.pow(
            _ConceptWeights.CROWDING, sum(crowd[place] for place in places(family)) / 2
        )

    pending, chosen, crowd = list(families), [], Counter[str]()
    for _ in range(min(len(families), MAX_CONCEPTS)):
        chosen.append(best := max(pending, key=worth))
        pending.remove(best)
        crowd.update(set(places(best)))
    return chosen


def _families(candidates: Sequence[Symbol], analysis: Analysis) -> list[list[Symbol]]:
    """Put each definition behind the first that it is related to. Of namesakes, only the first is kept."""

    @cache
    def bases(id: str) -> set[str]:
        return {base.id for base in ancestors(analysis.graph, id)}

    @cache
    def is_common(base: str) -> bool:
        subtypes = analysis.graph.incoming(base, Relation.INHERITS)
        return sum(edge.source in analysis.importance.scores for edge in subtypes) >= _MANY

    def is_substantial(cls: Symbol) -> bool:
        return sum(_is_operation(s, cls, analysis) for s in analysis.graph.members(cls.id)) >= _MANY

    def are_related(head: Symbol, other: Symbol) -> bool:
        shorter, longer = sorted((_stem(head), _stem(other)), key=len)
        if other in candidates[:_LEADING] and other.kind in CLASSES and shorter not in longer:
            return False  # A shared interface must not hide one of the main classes.
        for base, subtype in ((head, other), (other, head)):
            if base.id in bases(subtype.id):
                # Both keep a row only where the base is known in its own right, and each offers much.
                is_known = base is head or analysis.importance.named.get(base.id, 0) >= 1
                is_variant = _stem(base) == _stem(subtype) or _has_alternatives(base.id, analysis)
                return is_variant or not (is_known and is_substantial(base) and is_substantial(subtype))
        are_neighbours = posixpath.dirname(head.path) == posixpath.dirname(other.path)
        if _stem(head) == _stem(other) and (head.kind in CALLABLES) == (other.kind in CALLABLES):
            return are_neighbours
        if are_neighbours and any(map(is_common, bases(head.id) & bases(other.id))):
            return True
        return head.path == other.path and head.kind is other.kind in (Kind.FUNCTION, Kind.VARIABLE)

    families: list[list[Symbol]] = []
    for symbol in candidates:
        if any(symbol.name == known.name for family in families for known in family):
            continue
        if family := next((family for family in families if are_related(family[0], symbol)), None):
            family.append(symbol)
        else:
            families.append([symbol])
    return families


def _stem(symbol: Symbol) -> str:
    return _VARIANT.sub("", symbol.name).lower() or symbol.name


def _is_shared_base(symbol: Symbol, head: Symbol, analysis: Analysis) -> bool:
    """Say whether a definition is the base that `head` shares with its alternatives."""
    is_base = any(base.id == symbol.id for base in ancestors(analysis.graph, head.id))
    return is_base and _has_alternatives(symbol.id, analysis)


def _has_alternatives(base: str, analysis: Analysis) -> bool:
    """True for a base with more than three subtypes. Tests are not followed: they may hold thousands."""
    scores = analysis.importance.scores
    subtypes = near_descendants(analysis.graph, base, Relation.INHERITS, lambda id: id in scores)
    return len(list(islice(subtypes, 4))) > 3


def _is_operation(member: Symbol, holder: Symbol, analysis: Analysis) -> bool:
    """Say whether a member is a public method that does something particular to its class."""
    is_routine = _ROUTINE.match(member.name) or member.name == holder.name
    is_property = any("property" in mark for mark in member.decorators) or member.signature.startswith("get ")
    return (
        member.kind in (Kind.METHOD, Kind.FUNCTION)
        and member.public
        and not member.signature.startswith("protected ")
        and member.id in analysis.importance.scores
        and not (is_routine or is_property or _is_accessor(member, analysis))
    )


def _is_accessor(method: Symbol, analysis: Analysis) -> bool:
    """True for `getName` or `is_open`, and for a method that is named after a field of its class."""
    fields = (each for each in analysis.graph.members(method.parent or "") if each.kind is Kind.FIELD)
    is_namesake = any(field.name.strip("_$#@").lower() == method.name.lower() for field in fields)
    return is_namesake or bool(_ACCESSOR.match(method.name))
