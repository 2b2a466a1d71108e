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

from mkdocs_repoplan.analysis.flows.model import StartKind
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.symbols import members_of, outermost
from mkdocs_repoplan.graph.conventions import is_error_like, is_utility_path
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import ancestors, descendants
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

MIN_IDEAS = 5
MAX_IDEAS = 10
MAX_SYMBOLS = 30
"""The ideas, their relatives and their members together."""
_MAX_CANDIDATES = 120
_MAX_EXTRAS = 3
_NOTABLE = 0.4
"""After the first few, an idea needs this share of the score of the last of them."""
_LONG = 40
"""Lines of a function."""
_MANY = 10
_LEADING = 6
_WELL_KNOWN = 3
_CROWDING = 0.85
"""Each idea makes the next from the same group count for this much less, so that one part cannot take all."""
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
    """Its twins, bases and subtypes or, for a function, its neighbours. They would only repeat its row."""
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
    graph, importance, heart = analysis.graph, analysis.importance, _heart(analysis)
    passed = _on_main_flow(analysis)

    def score(symbol: Symbol) -> float:
        if symbol is heart:
            # Nothing imports or documents it, yet all else is there for its sake.
            return max(importance.scores[concept.id] for concept in (symbol, *importance.concepts[1:2]))
        if symbol in shown:
            return importance.scores.get(symbol.id, 0) * (1.1 if symbol.kind in CLASSES else 1.5)
        # The main flow shows what the documents leave out: who does the work, and through which method.
        busy = 1.1 if symbol.kind in CLASSES else 2 if symbol.kind is Kind.METHOD else 1
        return importance.scores.get(symbol.id, 0) * (busy if symbol.id in passed else 1)

    def is_taught(symbol: Symbol) -> bool:
        is_busy = symbol.id in passed and symbol.kind is not Kind.FUNCTION
        return symbol in shown or symbol is heart or is_busy or importance.named.get(symbol.id, 0) >= 1

    def is_proper(symbol: Symbol) -> bool:
        if is_utility_path(symbol.path):
            return importance.named.get(symbol.id, 0) >= _WELL_KNOWN and not is_utility_path(
                f"{symbol.name}."
            )
        if symbol.kind is Kind.VARIABLE and not graph.members(symbol.id):
            # A script's own variables share their plain names with many words of the manual.
            users = (
                graph.symbols[e.source].path for e in graph.incoming(symbol.id, Relation.USES, Relation.CALLS)
            )
            return is_taught(symbol) and any(path != symbol.path for path in users)
        return symbol.name[0] != "_"

    def worth_of(family: Sequence[Symbol]) -> float:
        head, *relatives = family
        return (score(head) + sum(map(score, relatives[:2])) / 10) * (1 if is_taught(head) else 0.85)

    deprecated = {each.id for each in analysis.deprecations if not (each.is_partial or each.members)}
    current = [s for s in importance.concepts[:_MAX_CANDIDATES] if deprecated.isdisjoint((s.id, s.path))]
    candidates = [s for s in current if not _is_error(s, analysis)]
    candidates = sorted([s for s in candidates if is_proper(s)] or candidates, key=score, reverse=True)
    families = sorted(_families(candidates, analysis), key=worth_of, reverse=True)
    # A small project has few ideas, and its helpers must not fill the table.
    notable = [f for f in families[MIN_IDEAS:] if f[0].public or is_taught(f[0])]
    notable = [f for f in notable if score(f[0]) >= _NOTABLE * score(families[MIN_IDEAS - 1][0])]
    chosen = _varied(families[:MIN_IDEAS] + notable, worth_of, groups_of)

    heads = {head.id for head, *_ in chosen}
    offers = []
    for head, *relatives in chosen:
        # Only what the documents name is news: the rest is how the idea is built.
        news = [s for s in relatives if is_taught(s) or _is_face(s, head, analysis)]
        methods = [s for s in members_of(analysis.graph, head).values() if _is_operation(s, head, analysis)]
        methods = [s for s in methods if s.parent not in heads - {head.id} and s.id not in deprecated]
        methods = [s for s in methods if is_taught(s)] or methods
        for group in (news, methods):
            for place, extra in enumerate(sorted(group, key=score, reverse=True)[:_MAX_EXTRAS]):
                worth = math.sqrt(score(head) * score(extra)) * 0.85**place * (1 if is_taught(extra) else 0.7)
                offers.append((worth, head, extra, group is news))
    taken = sorted(offers, key=lambda offer: -offer[0])[: MAX_SYMBOLS - len(chosen)]
    return [
        KeyConcept(
            head,
            tuple(extra for _, owner, extra, is_kin in taken if owner is head and is_kin),
            tuple(extra for _, owner, extra, is_kin in taken if owner is head and not is_kin),
        )
        for head, *_ in chosen
    ]


def _is_error(symbol: Symbol, analysis: Analysis) -> bool:
    bases = (analysis.graph.symbols[base.id] for base in ancestors(analysis.graph, symbol.id))
    return any(map(is_error_like, (symbol, *bases)))


def _heart(analysis: Analysis) -> Symbol | None:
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
        return score(family) * math.pow(_CROWDING, sum(crowd[place] for place in places(family)) / 2)

    pending, chosen, crowd = list(families), [], Counter[str]()
    for _ in range(min(len(families), MAX_IDEAS)):
        chosen.append(best := max(pending, key=worth))
        pending.remove(best)
        crowd.update(set(places(best)))
    return chosen


def _families(candidates: Sequence[Symbol], analysis: Analysis) -> list[list[Symbol]]:
    """Put each definition behind the first that it is akin to. Of namesakes, only the first is kept."""

    @cache
    def bases(id: str) -> set[str]:
        return {base.id for base in ancestors(analysis.graph, id)}

    @cache
    def is_common(base: str) -> bool:
        subtypes = analysis.graph.incoming(base, Relation.INHERITS)
        return sum(edge.source in analysis.importance.scores for edge in subtypes) >= _MANY

    def is_substantial(cls: Symbol) -> bool:
        return sum(_is_operation(s, cls, analysis) for s in analysis.graph.members(cls.id)) >= _MANY

    def akin(head: Symbol, other: Symbol) -> bool:
        shorter, longer = sorted((_stem(head), _stem(other)), key=len)
        if other in candidates[:_LEADING] and other.kind in CLASSES and shorter not in longer:
            return False  # A shared interface must not hide one of the main classes.
        for base, subtype in ((head, other), (other, head)):
            if base.id in bases(subtype.id):
                # Both keep a row only where the base is known in its own right, and each offers much.
                is_known = base is head or analysis.importance.named.get(base.id, 0) >= 1
                is_variant = _stem(base) == _stem(subtype) or _is_face(base, subtype, analysis)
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
        if family := next((family for family in families if akin(family[0], symbol)), None):
            family.append(symbol)
        else:
            families.append([symbol])
    return families


def _stem(symbol: Symbol) -> str:
    return _VARIANT.sub("", symbol.name).lower() or symbol.name


def _is_face(symbol: Symbol, head: Symbol, analysis: Analysis) -> bool:
    """Say whether a definition is the base that `head` shares with its alternatives."""
    subtypes = [route.id for route in descendants(analysis.graph, symbol.id)]
    return head.id in subtypes and sum(id in analysis.importance.scores for id in subtypes) > 3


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
