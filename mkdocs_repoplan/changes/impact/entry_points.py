"""Finds the entry points that can run changed code, and the screens that call those.

The search goes backwards through the graph, from the changed code to its callers and users, until it is at a
handler or a guard. It does not go on from there to the code that declares the entry point: a function that
sets up the routes names every handler, but runs none.

A framework also calls code that nothing in the repository calls, such as the `get_queryset` of a view or the
`validate` of a serializer. In a view, such a member counts for the view's routes. In any other class with an
outside base it *perhaps* runs wherever that class is used, and the result says so.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level
from mkdocs_repoplan.changes.impact.rules import has_outside_base
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import (
    callers,
    descendants,
    is_constructor,
    is_test_code,
    marks_member,
    with_members,
)
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Place, System

_ONE_PER_FILE = (".vue", ".svelte", ".razor")
_SCREEN_SUFFIXES = (".tsx", ".jsx", ".component.ts", *_ONE_PER_FILE)
_MAX_STEPS_TO_SCREEN = 3


@dataclass(frozen=True, slots=True)
class ReachedEntry:
    """An entry point that can run changed code."""

    entry: EntryPoint
    through: tuple[str, ...]
    """The ids of the symbols from its handler or guard to the changed one. Empty if it is itself changed."""
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Screen:
    """A component of a front end, or other code, that requests some routes."""

    id: str
    path: str
    line: int
    routes: tuple[str, ...]


class EntryReach(NamedTuple):
    """The result of the search."""

    entries: list[ReachedEntry]
    """The surest and then the nearest first."""
    set_up_edges: set[Edge]
    """The edges that it did not follow, as their source declares an entry point and does not run it."""


def entries_reaching(
    changes: Sequence[Change], impacted: Sequence[Impacted], before: Version, after: Version, system: System
) -> EntryReach:
    """Return the entry points that can run the changed code."""
    if not system.entry_points:
        return EntryReach([], set())
    search = _EntrySearch(after, system)
    for change in changes:
        if change.kind is not ChangeKind.IMPORT and change.id in after.graph.symbols:
            search.start_at(change, before)
    for block in impacted:
        # What still uses a lost name, or a changed import, has no edge to a changed definition.
        is_lost = block.change.kind in (ChangeKind.DELETED, ChangeKind.RENAMED)
        is_cut_off = is_lost or block.change.id == block.change.path
        if is_cut_off and block.via is None and block.level is Level.DIRECT and block.id != block.path:
            search.add(block.id, None)
    return search.run()


class _InlineHandler(NamedTuple):
    """A handler or a guard without a name, which is no symbol."""

    body: Place
    entry: EntryPoint
    owner: str
    """The id of the symbol that it is written in."""


class _EntrySearch:
    """A breadth-first search from changed symbols to entry points. Guessed steps wait until the end."""

    def __init__(self, version: Version, system: System) -> None:
        self._version, self._graph = version, version.graph
        self._by_symbol: dict[str, list[EntryPoint]] = defaultdict(list)
        self._by_class: dict[str, list[EntryPoint]] = defaultdict(list)
        self._inline: dict[str, list[_InlineHandler]] = defaultdict(list)
        self._declarations: dict[tuple[str, str], set[Place]] = defaultdict(set)
        """By a symbol and a file: the lines that name the symbol as a handler or a guard."""
        self._callers_by_effects: dict[str, set[str]] = defaultdict(set)
        self._handlers = {entry.handler for entry in system.entry_points}
        for entry in system.entry_points:
            self._index(entry)
        self._next: dict[str, str | None] = {}
        """For each symbol that was reached, the next one on its way to the change."""
        self._queue: deque[str] = deque()
        self._guesses: list[tuple[str, str]] = []
        self._is_certain = True
        self._found: dict[tuple[str, Place], ReachedEntry] = {}
        self._set_up_edges: set[Edge] = set()

    def _index(self, entry: EntryPoint) -> None:
        named = [(entry.handler, entry.place), (entry.handler_class, entry.place)]
        for id, place in (*named, *((guard.id, guard.place) for guard in entry.guards)):
            if id and id in self._graph.symbols:
                self._by_symbol[id].append(entry)
                self._declarations[id, place.path].add(place)
                if self._graph.symbols[id].kind in CLASSES:
                    self._by_class[id].append(entry)
        unnamed_guards = [guard.place for guard in entry.guards if guard.is_anonymous]
        for body in [entry.body, *unnamed_guards] if entry.body else unnamed_guards:
            if body.path in self._graph.symbols:
                owner = self._graph.symbol_at(body.path, body.start, body.end)
                self._inline[body.path].append(_InlineHandler(body, entry, owner.id))
        # The walk that finds effects follows calls that the graph lacks, such as those of a row's methods.
        for effect in entry.effects:
            caller = entry.handler
            for step in effect.chain:
                if caller:
                    self._callers_by_effects[step.name].add(caller)
                caller = step.name

    def start_at(self, change: Change, before: Version) -> None:
        """Start at a changed symbol, and at the handlers without a name that changed inside it."""
        symbol = self._graph.symbols[change.id]
        for body, entry, _ in self._inline.get(change.path, ()):
            if body.end < change.start or change.end < body.start:
                continue
            if change.kind is ChangeKind.ASSUMED or not _was_there(body, before, self._version):
                self._note(entry, None)
        is_whole = change.kind in (ChangeKind.ASSUMED, ChangeKind.ADDED, ChangeKind.DECLARATION)
        for id in with_members(self._graph, symbol.id) if is_whole else [symbol.id]:
            self.add(id, None)

    def add(self, id: str, towards_change: str | None) -> None:
        symbol = self._graph.symbols.get(id)
        if symbol and id not in self._next and not is_test_code(self._graph, self._version.inventory, symbol):
            self._next[id] = towards_change
            self._queue.append(id)

    def run(self) -> EntryReach:
        while self._queue:
            self._visit(self._graph.symbols[self._queue.popleft()])
            if not self._queue:
                self._is_certain = False
                while self._guesses:
                    self.add(*self._guesses.pop(0))
        return EntryReach(list(self._found.values()), self._set_up_edges)

    def _note(self, entry: EntryPoint, id: str | None) -> None:
        if (entry.label, entry.place) not in self._found:
            through = []
            while id is not None:
                through.append(id)
                id = self._next[id]
            self._found[entry.label, entry.place] = ReachedEntry(entry, tuple(through), self._is_certain)

    def _visit(self, symbol: Symbol) -> None:
        graph = self._graph
        for entry in self._by_symbol.get(symbol.id, ()):
            self._note(entry, symbol.id)
        if symbol.kind is Kind.FILE:
            return
        edges = _users(graph, symbol)
        for edge in edges:
            self._follow(edge, symbol)
        for caller in sorted(self._callers_by_effects.get(symbol.id, ())):
            self.add(caller, symbol.id)
        holder = graph.symbols[symbol.parent or symbol.path]
        if symbol.id in self._handlers:
            if holder.kind in CALLABLES:
                self._set_up_edges.update(graph.incoming(symbol.id, Relation.CONTAINS))
            return
        if holder.kind in CALLABLES:
            if not edges:  # An inner function runs with the one around it.
                self.add(holder.id, symbol.id)
        elif holder.kind in CLASSES and not any(self._is_product(edge.source) for edge in edges):
            self._visit_hook(symbol, holder)

    def _follow(self, edge: Edge, symbol: Symbol) -> None:
        """Go from a symbol to code that uses it, which may be a handler without a name."""
        source, name = self._graph.symbols[edge.source], self._graph.symbols[edge.target].name
        is_inline = False
        for body, entry, owner in self._inline.get(source.path, ()):
            is_inline = is_inline or _holds(body, edge.line)
            # An edge has only the first line of a use, so the others are looked up.
            if _holds(body, edge.line) or (owner == source.id and self._mentions(body, name)):
                self._note(entry, symbol.id)
        places = self._declarations.get((symbol.id, source.path), ())
        is_named_only = edge.relation is Relation.USES or symbol.kind in CLASSES
        is_declaration = any(
            _holds(place, edge.line) or (is_named_only and source.start <= place.start <= source.end)
            for place in places
        )
        if (is_inline or is_declaration) and source.id not in self._handlers:
            self._set_up_edges.add(edge)
        else:
            self.add(source.id, symbol.id)

    def _mentions(self, body: Place, name: str) -> bool:
        return bool(self._version.code(body.path).mentions(name, range(body.start, body.end + 1)))

    def _visit_hook(self, member: Symbol, cls: Symbol) -> None:
        """Go on from a member that only a framework can use. In a plain class, it is just not used."""
        graph = self._graph
        is_extension = has_outside_base(graph, cls)
        family = [cls.id, *(each.id for each in descendants(graph, cls.id))]
        entries = [entry for id in family for entry in self._by_class.get(id, ())]
        if is_extension or member.decorators or is_constructor(graph, member):
            for entry in entries:
                self._note(entry, member.id)
        if is_extension and not entries:
            self._guesses.append((cls.id, member.id))

    def _is_product(self, id: str) -> bool:
        return not is_test_code(self._graph, self._version.inventory, self._graph.symbols[id])


def _users(graph: Graph, symbol: Symbol) -> list[Edge]:
    edges = callers(graph, symbol.id) + graph.incoming(symbol.id, Relation.USES, Relation.INHERITS)
    return [edge for edge in edges if edge.source != symbol.id and not marks_member(graph, edge)]


def _holds(place: Place, line: int) -> bool:
    return place.start <= line <= place.end


def _was_there(body: Place, before: Version, after: Version) -> bool:
    """Say whether the earlier version of a file has the tokens of these lines, in a row."""
    if body.path not in before.inventory.files or not before.is_parsed(body.path):
        return False
    old = before.code(body.path)
    tokens = after.code(body.path).tokens(range(body.start, body.end + 1))
    old_tokens = old.tokens(range(1, len(old.lines) + 1))
    return "\0".join(token.text for token in tokens) in "\0".join(token.text for token in old_tokens)


def screens_calling(entries: Sequence[ReachedEntry], version: Version) -> list[Screen]:
    """Return the components that request these routes, or the requesting code itself if none is known."""
    routes: dict[str, dict[str, None]] = defaultdict(dict)
    lines: dict[str, int] = {}
    for entry in (each.entry for each in entries if each.entry.kind is EntryKind.ROUTE):
        for caller in entry.callers:
            if caller.name in version.graph.symbols:
                found = list(_components_using(caller.name, caller.place.start, version))
                for id, line in found or [(caller.name, caller.place.start)]:
                    routes[id][entry.label] = None
                    lines.setdefault(id, line)
    return [Screen(id, version.graph.symbols[id].path, lines[id], tuple(routes[id])) for id in routes]


def _components_using(id: str, line: int, version: Version) -> Iterator[tuple[str, int]]:
    """Yield the nearest components that use a symbol, as through a store or a hook, each with its line."""
    graph, seen = version.graph, {id}
    level = [(id, line)]
    for _ in range(_MAX_STEPS_TO_SCREEN + 1):
        further = []
        for id, line in level:
            symbol = graph.symbols[id]
            if is_test_code(graph, version.inventory, symbol):
                continue
            if symbol.path.endswith(_SCREEN_SUFFIXES):
                yield _component_of(symbol), line
            elif symbol.kind is not Kind.FILE:
                # A file's own edge is its import, unless the file is a component whose template is not read.
                edges = (
                    e for e in _users(graph, symbol) if "::" in e.source or e.source.endswith(_ONE_PER_FILE)
                )
                further += [(edge.source, edge.line) for edge in edges if edge.source not in seen]
                seen.update(source for source, _ in further)
        level = further


def _component_of(symbol: Symbol) -> str:
    """Return the id of the top-level definition around a symbol, or of its file if that is one component."""
    if symbol.kind is Kind.FILE or symbol.path.endswith(_ONE_PER_FILE):
        return symbol.path
    return f"{symbol.path}::{symbol.qualname.partition('.')[0]}"
