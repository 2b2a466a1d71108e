"""Follows changes through the graph to the blocks that they may affect, at today's lines."""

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
    edit = _Edit(changes, before, after)
    order = itertools.count()
    queue = [(_RANK[e.level], 1, next(order), e) for change in changes for e in edit.first_hand(change)]
    heapq.heapify(queue)
    found: dict[tuple[str, int], Impacted] = {}
    followed = set()
    visited_bases: dict[tuple[Change, Level], set[str]] = defaultdict(set)
    while queue:
        _, steps, _, each = heapq.heappop(queue)
        found.setdefault((each.id, each.start), each)
        if steps == depth or each.id in followed or not _passes_on(each, after.graph):
            continue
        followed.add(each.id)
        # What a body does may not get out of it at all, so its callers' callers are a level less sure.
        is_sure = each.level is not Level.POTENTIAL and each.change.kind is not ChangeKind.BODY
        level = Level.INDIRECT if is_sure else Level.POTENTIAL
        for link in users(after.graph, each.id, level, each.chain, visited_bases[each.change, level]):
            if link.id not in followed:
                for further in edit.placed(link, each.change, each):
                    heapq.heappush(queue, (_RANK[further.level], steps + 1, next(order), further))
    return sorted(found.values(), key=lambda each: (_RANK[each.level], each.path, each.line, each.id))


def _passes_on(each: Impacted, graph: Graph) -> bool:
    """Say whether a block's own users can notice. A relative that has to agree does not run the change."""
    symbol, last = graph.symbols[each.id], each.chain.last
    if symbol.kind is Kind.FILE or marks_member(graph, last):
        return False
    if symbol.kind in CLASSES:
        return last.target != each.id and each.level is Level.DIRECT
    return last.relation in (Relation.CALLS, Relation.USES)


class _Edit:
    """Changes, and the versions between which they lie."""

    def __init__(self, changes: Sequence[Change], before: Version, after: Version) -> None:
        self.before, self.after = before, after
        self._renamed = {change.old_id: change.id for change in changes if change.old_id}
        self._changed = {change.id for change in changes if change.kind is not ChangeKind.IMPORT}
        added = (change.id for change in changes if change.kind is ChangeKind.ADDED)
        self._changed.update(inner for id in added for inner in with_members(after.graph, id))

    def first_hand(self, change: Change) -> Iterator[Impacted]:
        """Yield the blocks that a change affects with no other in between."""
        if change.kind in _REMOVALS:
            old = self.before.graph.symbols[change.old_id or change.id]
            for link in affected(change, old, self.before.graph):
                yield from self._left_behind(link, change)
        elif change.names:
            for name in change.names:
                yield from self._users_of_name(name, change)
            yield from self._cut_off(change)
        elif symbol := self.after.graph.symbols.get(change.id):
            for link in affected(change, symbol, self.after.graph):
                # Code that was edited along with an addition was written for it.
                if change.kind is not ChangeKind.ADDED or link.id not in self._changed:
                    yield from self.placed(link, change)
            if change.kind is ChangeKind.BODY and symbol.kind is Kind.FILE:
                yield from self._users_of_variables(change)
            elif symbol.kind is Kind.METHOD and change.kind is not ChangeKind.BODY:
                yield from self._estranged(symbol, change)
        elif change.id in self.before.graph.symbols:
            for link in users(self.before.graph, change.id, Level.DIRECT):
                yield from self._left_behind(link, change)

    def placed(self, link: Dependent, change: Change, via: Impacted | None = None) -> Iterator[Impacted]:
        """Yield the blocks at the end of a link in today's graph."""
        symbol, edge = self.after.graph.symbols[link.id], link.edges.last
        lines = [edge.line if edge.source == link.id else symbol.start]
        if symbol.kind is Kind.FILE and edge.relation is not Relation.IMPORTS:
            # An edge has only its first line. An import is content with anything that keeps its name.
            code = self.after.code(symbol.path)
            lines += code.mentions(self.after.graph.symbols[edge.target].name, code.module_level_lines)
            if via or change.kind is not ChangeKind.ASSUMED:
                lines = [n for n in lines if not code.imports_at(n)]
        return self._blocks(symbol, lines, link, change, via, _reason(link, self.after.graph))

    def _blocks(
        self,
        symbol: Symbol,
        lines: list[int],
        link: Dependent,
        change: Change,
        via: Impacted | None,
        why: str,
    ) -> Iterator[Impacted]:
        for line in lines:
            if symbol.kind in CALLABLES and symbol.start <= line <= symbol.end:
                block = SourceBlock(symbol.id, symbol.path, symbol.start, symbol.end)
            else:
                block = block_at(self.after, symbol.path, line)
            if block.id != change.id or symbol.kind is Kind.FILE:
                place = block.id, block.path, block.start, block.end, line
                yield Impacted(*place, link.level, why, link.edges, change, via.id if via else None)

    def _left_behind(self, link: Dependent, change: Change) -> Iterator[Impacted]:
        """Yield the blocks at the end of a link in the earlier graph that have not followed the change."""
        old, edge = self.before.graph.symbols[link.id], link.edges.last
        symbol = self._today(old)
        if symbol is None:
            return
        lines = [symbol.start]
        if edge.source == link.id:
            target = self.before.graph.symbols[edge.target]
            successor = self._today(target)
            reached = self.after.graph.outgoing(symbol.id, *Relation)
            if len(link.edges) == 1 or successor is None or successor.id != target.id:
                if successor and any(each.target == successor.id for each in reached):
                    return
                if successor is None and any(
                    self.after.graph.symbols[e.target].name == target.name for e in reached
                ):
                    link = link._replace(level=max(link.level, Level.INDIRECT, key=_RANK.__getitem__))
            lines = self._lines_today(old, symbol, edge.line, target.name)
            if len(link.edges) > 1 and successor and successor.id == target.id:
                lines = [line for line in lines if not self.after.code(symbol.path).imports_at(line)]
        elif symbol.name != old.name:
            return
        yield from self._blocks(symbol, lines, link, change, None, _reason(link, self.before.graph))

    def _lines_today(self, old: Symbol, symbol: Symbol, line: int, name: str) -> list[int]:
        """Return the lines of a symbol that still say what an earlier line did, or still have a name."""
        code = self.after.code(symbol.path)
        own = code.module_level_lines if symbol.kind is Kind.FILE else lines_of(symbol)
        said = self.before.code(old.path).lines[line - 1].strip()
        kept = [n for n in own if n <= len(code.lines) and code.lines[n - 1].strip() == said]
        if symbol.kind is Kind.FILE:
            # The first line of an import stays as it is when a name below it is changed.
            return code.mentions(name, own) or [n for n in kept if not said.endswith(("(", "{"))]
        return kept[:1] or code.mentions(name, own)[:1]

    def _today(self, old: Symbol) -> Symbol | None:
        """Return what a symbol has become, also where a class or file around it was renamed."""
        symbols, parent = self.after.graph.symbols, old.id
        while parent not in self._renamed and parent != old.path:
            parent = parent.rpartition(".")[0] if "." in parent.removeprefix(old.path) else old.path
        return symbols.get(self._renamed.get(parent, parent) + old.id.removeprefix(parent))

    def _estranged(self, method: Symbol, change: Change) -> Iterator[Impacted]:
        """Yield what fitted a method or its interface before. In Go, the change itself undoes those edges."""
        was, now, parent = self.before.graph, self.after.graph, parent_id(method)
        if parent not in was.symbols or parent not in now.symbols:
            return
        related = {route.id for route in (*ancestors(now, parent), *descendants(now, parent))}
        for route in (*ancestors(was, parent), *descendants(was, parent)):
            twin = now.symbols.get(f"{route.id}.{method.name}")
            is_demand = now.symbols[parent].kind is Kind.INTERFACE and route.edges.last.source == route.id
            other = twin or (now.symbols.get(route.id) if is_demand else None)
            if other and route.id not in related:
                link, why = (
                    Dependent(other.id, route.edges, Level.DIRECT),
                    f"no longer fits {method.qualname}",
                )
                yield from self._blocks(other, [other.start], link, change, None, why)

    def _users_of_variables(self, change: Change) -> Iterator[Impacted]:
        """Yield the users of the file's variables that a statement names, and so may fill."""
        graph, code = self.after.graph, self.after.code(change.path)
        for symbol in graph.members(change.path):
            if symbol.kind is Kind.VARIABLE and code.mentions(
                symbol.name, range(change.start, change.end + 1)
            ):
                for link in users(graph, symbol.id, Level.POTENTIAL):
                    if link.id != change.path:
                        yield from self.placed(link, change)

    def _users_of_name(self, name: str, change: Change) -> Iterator[Impacted]:
        """Yield the blocks of a file that use a name which it no longer imports as it did."""
        if name == WILDCARD or f"{change.path}::{name}" in self.after.graph.symbols:
            return
        code, bare = self.after.code(change.path), re.compile(rf"(?<![.\w]){re.escape(name)}")
        lines = [
            n for n in code.mentions(name, range(1, len(code.lines) + 1)) if bare.search(code.lines[n - 1])
        ]
        blocks = {line: block_at(self.after, change.path, line) for line in lines}
        importing = {block for line, block in blocks.items() if code.imports_at(line)}
        for line, block in blocks.items():
            if block not in importing and not self._means_the_same(block.id, name):
                edge = Edge(block.id, change.path, Relation.USES, line)
                place = block.id, block.path, block.start, block.end, line
                yield Impacted(*place, Level.DIRECT, f"uses the name {name}", NO_EDGES.then(edge), change)

    def _cut_off(self, change: Change) -> Iterator[Impacted]:
        """Yield the blocks that reached something through a file's imports, and no longer do."""
        was, now = self.before, self.after
        passed_on = {was.graph.exports.get(change.path, {}).get(name) for name in change.names}
        paths = [change.path]
        for path in paths:
            if path == change.path or path in was.graph.exports or not was.graph.members(path):
                paths += [
                    e.source for e in was.graph.incoming(path, Relation.IMPORTS) if e.source not in paths
                ]
            for id in (path, *(symbol.id for symbol in was.graph.defined_in(path))):
                kept = {edge.target for edge in now.graph.outgoing(id, *DEPENDENCE)}
                # What a wildcard brought in is not known by name, and an edit can lose an edge too.
                is_any = WILDCARD in change.names and id not in self._changed
                for edge in was.graph.outgoing(id, Relation.CALLS, Relation.USES, Relation.INHERITS):
                    target = None if edge.target in kept else now.graph.symbols.get(edge.target)
                    if target and (is_any or target.id in passed_on or target.name in change.names):
                        yield from self._left_behind(Dependent(id, NO_EDGES.then(edge), Level.DIRECT), change)

    def _means_the_same(self, id: str, name: str) -> bool:
        was = self.before.graph
        named = [was.symbols[e.target] for e in was.outgoing(id, *DEPENDENCE)]
        successors = {
            successor.id for symbol in named if symbol.name == name and (successor := self._today(symbol))
        }
        return any(edge.target in successors for edge in self.after.graph.outgoing(id, *DEPENDENCE))


def _reason(link: Dependent, graph: Graph) -> str:
    edge = link.edges.last
    if edge.source != link.id:
        verb = _PASSIVE.get(edge.relation, "is part of")
        return f"{verb} {graph.symbols[edge.source].qualname}"
    verb = "inherits from" if edge.relation is Relation.INHERITS else edge.relation.value
    return f"{'' if edge.certain else 'perhaps '}{verb} {graph.symbols[edge.target].qualname}"
