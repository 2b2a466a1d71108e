"""The survey's records of single definitions, entry points and entities, from which features are made."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.system.model import Cardinality, EffectKind, EntryKind, System

CLASS_SIZES = ((24, 20), (8, 8), (3, 3), (0, 0))
"""Pairs of a least number of methods, and the weight that a class with so many adds."""
_STATES_NAME = re.compile(r"\w(State|Status|Phase)$")
_STATE_MACHINE_NAME = re.compile(r"\w(StateMachine|FSM)$")

_WHILE_DEVELOPING = re.compile(
    r"""[\w.]*\b(debug|(is_?)?dev(elopment)?)(\?|\(\))?|.* ===? ["']development["']""", re.I
)


class DefinitionSummary(Struct, frozen=True, omit_defaults=True):
    """A class or function that no other holds."""

    id: str
    name: str
    weight: int = 1
    is_class: bool = False
    is_public: bool = True
    is_state_machine: bool = False
    """Whether it is named as a state machine, or as the enum of one's states."""
    bases: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    """The ids of the other such definitions that it depends on."""


class EntrySummary(Struct, frozen=True, omit_defaults=True):
    """A route, job, command or event."""

    kind: EntryKind
    name: str
    handler: str
    """The id of the definition around its handler or, if that has no name, the path of its file."""
    path: str
    """The file that declares it."""
    writes: tuple[str, ...] = ()
    callers: tuple[str, ...] = ()
    """The files that start it, such as a front end's screens."""


class EntitySummary(Struct, frozen=True, omit_defaults=True):
    """Something that the application stores."""

    name: str
    id: str | None = None
    owners: tuple[str, ...] = ()
    """The names of the entities that it has a foreign key to."""


def weight_for_size(size: int, steps: Iterable[tuple[int, int]]) -> int:
    """Return the weight of the first step whose least size is reached."""
    return next(weight for least, weight in steps if size >= least)


def holders_in(graph: Graph, paths: Iterable[str]) -> dict[str, str]:
    """Return for each symbol of these files the id of the outermost class or function around it.

    A method that stands outside its type, as in Go, is its own holder.
    """
    holders: dict[str, str] = {}
    for path in paths:
        for symbol in without_tests(graph, path):
            parent = graph.symbols.get(symbol.parent or "")
            if parent and parent.id in holders and _surrounds(parent, symbol):
                holders[symbol.id] = holders[parent.id]
            elif symbol.kind in CLASSES or symbol.kind in CALLABLES:
                holders[symbol.id] = symbol.id
    return holders


def summarize_definitions(graph: Graph, holders: Mapping[str, str]) -> dict[str, list[DefinitionSummary]]:
    """Return by file the outermost classes and functions, in the order of their ids."""
    uses = defaultdict(set)
    bases = defaultdict(set)
    for edge in graph.edges:
        if edge.source in holders and edge.target in holders and edge.certain:
            uses[holders[edge.source]].add(holders[edge.target])
            if edge.relation is Relation.INHERITS:
                bases[edge.source].add(edge.target)
    methods = Counter(holder for id, holder in holders.items() if _is_method(graph.symbols[id], holder))
    found = defaultdict(list)
    for id in sorted(set(holders.values())):
        symbol = graph.symbols[id]
        state_name = _STATES_NAME if symbol.kind is Kind.ENUM else _STATE_MACHINE_NAME
        found[symbol.path].append(
            DefinitionSummary(
                id=id,
                name=symbol.name,
                weight=1 + weight_for_size(methods[id], CLASS_SIZES),
                is_class=symbol.kind in CLASSES,
                is_public=symbol.public,
                is_state_machine=bool(state_name.search(symbol.name)),
                bases=tuple(sorted(bases[id])),
                uses=tuple(sorted(uses[id] - {id})),
            )
        )
    return found


def summarize_entry_points(system: System, holders: Mapping[str, str]) -> tuple[EntrySummary, ...]:
    """Return the entry points, each with the code that a page must have to explain it.

    One that exists only while developing is left out, as it is nothing that the application offers.
    """
    found = []
    for entry in system.entry_points:
        if _WHILE_DEVELOPING.fullmatch(entry.condition or ""):
            continue
        stands_alone = entry.handler and holders.get(entry.handler) == entry.handler
        symbol = entry.handler if stands_alone else entry.handler_class or entry.handler
        path = path_of(symbol) if symbol else (entry.body or entry.place).path
        found.append(
            EntrySummary(
                kind=entry.kind,
                name=entry.name,
                handler=holders.get(symbol or "", path),
                path=entry.place.path,
                writes=tuple(entry.targets(EffectKind.WRITE)),
                callers=tuple(sorted({caller.place.path for caller in entry.callers})),
            )
        )
    return tuple(found)


def summarize_entities(system: System, holders: Mapping[str, str]) -> tuple[EntitySummary, ...]:
    """Return the entities, each with the entities that it belongs to."""
    found = []
    for entity in system.entities:
        owners = {each.target for each in entity.relations if each.cardinality is Cardinality.MANY_TO_ONE}
        found.append(EntitySummary(entity.name, holders.get(entity.id or ""), tuple(sorted(owners))))
    return tuple(found)


def _surrounds(outer: Symbol, inner: Symbol) -> bool:
    return outer.path == inner.path and outer.start <= inner.start <= outer.end


def _is_method(symbol: Symbol, holder: str) -> bool:
    return symbol.kind in (Kind.METHOD, Kind.PROPERTY) and symbol.parent == holder
