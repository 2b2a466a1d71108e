"""Follows changes through the graph to the blocks that they may affect.

This is a best-first search. It starts with what `rules` gives for each change, and always takes the surest
block next, then the one with the fewest steps. So the first chain that reaches a block is its best one, and
each symbol is expanded only once.

Edges come from the new graph, except where the change destroyed them: the callers of a deleted or renamed
function can be found only in the old graph. Those are mapped to their lines in the new version, and dropped
if they have already been updated.
"""

import heapq
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.impact.file_syntax import lines_of
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, SourceBlock
from mkdocs_repoplan.changes.impact.renames import parent_id
from mkdocs_repoplan.changes.impact.rules import DEPENDENCE, Dependent, affected, users
from mkdocs_repoplan.changes.impact.version import Version, block_at
from mkdocs_repoplan.graph.edge_path import NO_EDGES
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import ancestors, descendants, marks_member, with_members
from mkdocs_repoplan.languages.facts import WILDCARD
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

_RANK = {level: rank for rank, level in enumerate(Level)}
_REMOVALS = (ChangeKind.DELETED, ChangeKind.RENAMED)
_PASSIVE = {Relation.INHERITS: "is a base of", Relation.OVERRIDES: "is overridden by"}


def impacted_by(
    changes: Sequence[Change], before: Version, after: Version, depth: int | None = None
) -> list[Impacted]:
    """Return each block once, with its surest and then shortest chain, at most `depth` steps away."""
    change_set = _ChangeSet(changes, before, after)
    tie_breaker = itertools.count()
    queue: list[tuple[int, int, int, Impacted]] = []
    for change in changes:
        for block in change_set.first_step(change):
            queue.append((_RANK[block.level], 1, next(tie_breaker), block))
    heapq.heapify(queue)

    found: dict[tuple[str, int], Impacted] = {}
    expanded = set()
    visited_bases: dict[tuple[Change, Level], set[str]] = defaultdict(set)
    while queue:
        _, steps, _, block = heapq.heappop(queue)
        found.setdefault((block.id, block.start), block)
        if steps == depth or block.id in expanded or not _affects_its_users(block, after.graph):
            continue
        expanded.add(block.id)
        # A changed body may have no effect outside it, so its callers' callers are a level less sure.
        is_sure = block.level is not Level.POTENTIAL and block.change.kind is not ChangeKind.BODY
        level = Level.INDIRECT if is_sure else Level.POTENTIAL
        for user in users(after.graph, block.id, level, block.chain, visited_bases[block.change, level]):
            if user.id not in expanded:
                for further in change_set.blocks_of(user, block.change, block):
                    heapq.heappush(queue, (_RANK[further.level], steps + 1, next(tie_breaker), further))
    return sorted(found.values(), key=lambda block: (_RANK[block.level], block.path, block.line, block.id))


def _affects_its_users(each: Impacted, graph: Graph) -> bool:
    """Say whether the search goes on from a block to the code that uses it.

    It does where the block runs or reads the changed code, and from a class that directly depends on the
    change. It ends at a file, and at a method that only has to keep its signature in line with the changed
    one.
    """
    symbol, last = graph.symbols[each.id], each.chain.last
    if symbol.kind is Kind.FILE or marks_member(graph, last):
        return False
    if symbol.kind in CLASSES:
        return last.target != each.id and each.level is Level.DIRECT
    return last.relation in (Relation.CALLS, Relation.USES)


class _ChangeSet:
    """Turns the symbols that depend on some changes into blocks of the new version."""

    def __init__(self, changes: Sequence[Change], before: Version, after: Version) -> None:
        self.before, self.after = before, after
        self._renamed = {change.old_id: change.id for change in changes if change.old_id}
        self._changed = {change.id for change in changes if change.kind is not ChangeKind.IMPORT}
        added = (change.id for change in changes if change.kind is ChangeKind.ADDED)
        self._changed.update(inner for id in added for inner in with_members(after.graph, id))

    def first_step(self, change: Change) -> Iterator[Impacted]:
        """Yield the blocks that a change affects with no other block in between."""
        if change.kind in _REMOVALS:
            old = self.before.graph.symbols[change.old_id or change.id]
            for dependent in affected(change, old, self.before.graph):
                yield from self._stale_blocks(dependent, change)
        elif change.names:
            for name in change.names:
                yield from self._users_of_name(name, change)
            yield from self._users_of_lost_imports(change)
        elif symbol := self.after.graph.symbols.get(change.id):
            for dependent in affected(change, symbol, self.after.graph):
                # Code that was edited along with an addition was written for it.
                if change.kind is not ChangeKind.ADDED or dependent.id not in self._changed:
                    yield from self.blocks_of(dependent, change)
            if change.kind is ChangeKind.BODY and symbol.kind is Kind.FILE:
                yield from self._users_of_variables(change)
            elif symbol.kind is Kind.METHOD and change.kind is not ChangeKind.BODY:
                yield from self._broken_implementations(symbol, change)
        elif change.id in self.before.graph.symbols:
            # A file that has left the graph, as when it cannot be parsed any more.
            for dependent in users(self.before.graph, change.id, Level.DIRECT):
                yield from self._stale_blocks(dependent, change)

    def blocks_of(
        self, dependent: Dependent, change: Change, via: Impacted | None = None
    ) -> Iterator[Impacted]:
        """Yield the blocks in which a dependent from the new graph uses what it depends on."""
        symbol, edge = self.after.graph.symbols[dependent.id], dependent.edges.last
        lines = [edge.line if edge.source == dependent.id else symbol.start]
        if symbol.kind is Kind.FILE and edge.relation is not Relation.IMPORTS:
            # An edge records only the first use, so the file is searched for the others. Import lines are
            # left out, as they stay valid while the name does.
            code = self.after.code(symbol.path)
            lines += code.mentions(self.after.graph.symbols[edge.target].name, code.module_level_lines)
            if via or change.kind is not ChangeKind.ASSUMED:
                lines = [n for n in lines if not code.imports_at(n)]
        return self._blocks_at(symbol, lines, dependent, change, via, _reason(dependent, self.after.graph))

    def _blocks_at(
        self,
        symbol: Symbol,
        lines: list[int],
        dependent: Dependent,
        change: Change,
        via: Impacted | None,
        why: str,
    ) -> Iterator[Impacted]:
        """Yield the block around each of a symbol's lines, unless it is the changed definition itself."""
        for line in lines:
            if symbol.kind in CALLABLES and symbol.start <= line <= symbol.end:
                block = SourceBlock(symbol.id, symbol.path, symbol.start, symbol.end)
            else:
                block = block_at(self.after, symbol.path, line)
            if block.id != change.id or symbol.kind is Kind.FILE:
                place = block.id, block.path, block.start, block.end, line
                yield Impacted(*place, dependent.level, why, dependent.edges, change, via.id if via else None)

    def _stale_blocks(self, dependent: Dependent, change: Change) -> Iterator[Impacted]:
        """Yield the blocks of a dependent from the old graph, unless it has been updated or deleted."""
        old, edge = self.before.graph.symbols[dependent.id], dependent.edges.last
        symbol = self._successor(old)
        if symbol is None:
            return
        reason = _reason(dependent, self.before.graph)
        if edge.source != dependent.id:
            # A base or an overridden method. If it has a new name, it was renamed along with the change.
            if symbol.name == old.name:
                yield from self._blocks_at(symbol, [symbol.start], dependent, change, None, reason)
            return

        old_target = self.before.graph.symbols[edge.target]
        new_target = self._successor(old_target)
        targets = [each.target for each in self.after.graph.outgoing(symbol.id, *Relation)]
        # An edge to a go-between that kept its id, such as a base method, is no sign of an update.
        is_through_kept = (
            len(dependent.edges) > 1 and new_target is not None and new_target.id == old_target.id
        )
        if new_target is None:
            if any(self.after.graph.symbols[id].name == old_target.name for id in targets):
                # The name resolves to something else, which may be meant to replace it.
                less_sure = max(dependent.level, Level.INDIRECT, key=_RANK.__getitem__)
                dependent = dependent._replace(level=less_sure)
        elif new_target.id in targets and not is_through_kept:
            return
        lines = self._new_lines(old, symbol, edge.line, old_target.name)
        if is_through_kept:
            lines = [line for line in lines if not self.after.code(symbol.path).imports_at(line)]
        yield from self._blocks_at(symbol, lines, dependent, change, None, reason)

    def _new_lines(self, old: Symbol, symbol: Symbol, line: int, name: str) -> list[int]:
        """Return where `line` of the old symbol is in the new one: by its text, or by the name in it."""
        code = self.after.code(symbol.path)
        own = code.module_level_lines if symbol.kind is Kind.FILE else lines_of(symbol)
        old_text = self.before.code(old.path).lines[line - 1].strip()
        kept = [n for n in own if n <= len(code.lines) and code.lines[n - 1].strip() == old_text]
        if symbol.kind is Kind.FILE:
            # The first line of an import stays as it is when a name below it is changed.
            return code.mentions(name, own) or [n for n in kept if not old_text.endswith(("(", "{"))]
        return kept[:1] or code.mentions(name, own)[:1]

    def _successor(self, old: Symbol) -> Symbol | None:
        """Return what a symbol has become, also where a class or file around it was renamed."""
        symbols, parent = self.after.graph.symbols, old.id
        while parent not in self._renamed and parent != old.path:
            parent = parent.rpartition(".")[0] if "." in parent.removeprefix(old.path) else old.path
        return symbols.get(self._renamed.get(parent, parent) + old.id.removeprefix(parent))

    def _broken_implementations(self, method: Symbol, change: Change) -> Iterator[Impacted]:
        """Yield the other side of an interface that a changed method has stopped matching.

        In Go, a type implements an interface by having its methods. Changing one removes the edge between the
        two, so it is looked up in the old graph.
        """
        old_graph, new_graph, parent = self.before.graph, self.after.graph, parent_id(method)
        if parent not in old_graph.symbols or parent not in new_graph.symbols:
            return
        related = {route.id for route in (*ancestors(new_graph, parent), *descendants(new_graph, parent))}
        for route in (*ancestors(old_graph, parent), *descendants(old_graph, parent)):
            namesake = new_graph.symbols.get(f"{route.id}.{method.name}")
            must_implement = (
                new_graph.symbols[parent].kind is Kind.INTERFACE and route.edges.last.source == route.id
            )
            other = namesake or (new_graph.symbols.get(route.id) if must_implement else None)
            if other and route.id not in related:
                dependent = Dependent(other.id, route.edges, Level.DIRECT)
                why = f"no longer fits {method.qualname}"
                yield from self._blocks_at(other, [other.start], dependent, change, None, why)

    def _users_of_variables(self, change: Change) -> Iterator[Impacted]:
        """Yield the users of the variables that a changed top-level statement names and may modify."""
        graph, code = self.after.graph, self.after.code(change.path)
        lines = range(change.start, change.end + 1)
        for symbol in graph.members(change.path):
            if symbol.kind is Kind.VARIABLE and code.mentions(symbol.name, lines):
                for dependent in users(graph, symbol.id, Level.POTENTIAL):
                    if dependent.id != change.path:
                        yield from self.blocks_of(dependent, change)

    def _users_of_name(self, name: str, change: Change) -> Iterator[Impacted]:
        """Yield the blocks of a file that use a name whose import was changed or removed."""
        if name == WILDCARD or f"{change.path}::{name}" in self.after.graph.symbols:
            return
        code = self.after.code(change.path)
        unqualified = re.compile(rf"(?<![.\w]){re.escape(name)}")
        mentions = code.mentions(name, range(1, len(code.lines) + 1))
        lines = [line for line in mentions if unqualified.search(code.lines[line - 1])]
        blocks = {line: block_at(self.after, change.path, line) for line in lines}
        importing = {block for line, block in blocks.items() if code.imports_at(line)}
        for line, block in blocks.items():
            if block not in importing and not self._resolves_as_before(block.id, name):
                edge = Edge(block.id, change.path, Relation.USES, line)
                place = block.id, block.path, block.start, block.end, line
                yield Impacted(*place, Level.DIRECT, f"uses the name {name}", NO_EDGES.then(edge), change)

    def _users_of_lost_imports(self, change: Change) -> Iterator[Impacted]:
        """Yield the blocks whose edge to a symbol went through the changed import, and is gone."""
        old_graph, new_graph = self.before.graph, self.after.graph
        exported = {old_graph.exports.get(change.path, {}).get(name) for name in change.names}
        for id in _symbols_seeing_imports(old_graph, change.path):
            kept = {edge.target for edge in new_graph.outgoing(id, *DEPENDENCE)}
            # A wildcard's names are unknown. Any lost edge counts, unless an edit explains it.
            counts_any = WILDCARD in change.names and id not in self._changed
            for edge in old_graph.outgoing(id, Relation.CALLS, Relation.USES, Relation.INHERITS):
                target = None if edge.target in kept else new_graph.symbols.get(edge.target)
                if target and (counts_any or target.id in exported or target.name in change.names):
                    yield from self._stale_blocks(Dependent(id, NO_EDGES.then(edge), Level.DIRECT), change)

    def _resolves_as_before(self, id: str, name: str) -> bool:
        """True if a block still has an edge to the symbol that `name` meant in it before the change."""
        successors = set()
        for edge in self.before.graph.outgoing(id, *DEPENDENCE):
            target = self.before.graph.symbols[edge.target]
            if target.name == name and (successor := self._successor(target)):
                successors.add(successor.id)
        return any(edge.target in successors for edge in self.after.graph.outgoing(id, *DEPENDENCE))


def _symbols_seeing_imports(graph: Graph, origin: str) -> Iterator[str]:
    """Yield the symbols of a file and of its importers, following on through files that re-export names."""
    paths = [origin]
    for path in paths:  # The list grows while it is read.
        if path == origin or path in graph.exports or not graph.members(path):
            importers = graph.incoming(path, Relation.IMPORTS)
            paths += [edge.source for edge in importers if edge.source not in paths]
        yield path
        for symbol in graph.defined_in(path):
            yield symbol.id


def _reason(dependent: Dependent, graph: Graph) -> str:
    """Put the last edge of a chain in words, with the dependent as the subject: "calls total"."""
    edge = dependent.edges.last
    if edge.source != dependent.id:
        verb = _PASSIVE.get(edge.relation, "is part of")
        return f"{verb} {graph.symbols[edge.source].qualname}"
    verb = "inherits from" if edge.relation is Relation.INHERITS else edge.relation.value
    return f"{'' if edge.certain else 'perhaps '}{verb} {graph.symbols[edge.target].qualname}"
