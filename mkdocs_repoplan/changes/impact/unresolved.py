"""Finds the calls that an edit has left without a target: of a symbol, or of a route."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.changes.impact.model import ChangeKind, Impacted, Level
from mkdocs_repoplan.changes.impact.system_changes import Difference, SystemChange, SystemPart
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import EntryKind, System


@dataclass(frozen=True, slots=True)
class UnresolvedCall:
    """A line of the new version that still calls, uses or imports something that is no longer there."""

    id: str
    """The symbol or file that it stands in."""
    path: str
    line: int
    name: str
    """The name that it uses, or a route such as `POST /orders`."""


def unresolved_names(impacted: Sequence[Impacted], before: Version) -> Iterator[UnresolvedCall]:
    """Yield the uses of what was deleted, renamed or moved, or is no longer imported."""
    for block in impacted:
        change, edge = block.change, block.chain.last
        if block.via is not None or block.level is not Level.DIRECT:
            continue
        if change.names and edge.target == change.path:
            yield UnresolvedCall(block.id, block.path, block.line, block.reason.rpartition(" ")[2])
        elif change.names or change.kind in (ChangeKind.DELETED, ChangeKind.RENAMED):
            is_use = edge.relation in (Relation.CALLS, Relation.USES, Relation.IMPORTS, Relation.INHERITS)
            if is_use and edge.target in before.graph.symbols:
                yield UnresolvedCall(block.id, block.path, block.line, before.graph.symbols[edge.target].name)


def unresolved_requests(
    system_changes: Sequence[SystemChange], old: System, new: System, before: Version, after: Version
) -> Iterator[UnresolvedCall]:
    """Yield the front end's requests that are still written as they were, though their route is gone."""
    removed = {
        each.name
        for each in system_changes
        if each.kind is SystemPart.ROUTE and each.change is Difference.REMOVED
    }
    # A request that reads the same may go to another route now, as when its base URL has changed too.
    places = (caller.place for route in new.of_kind(EntryKind.ROUTE) for caller in route.callers)
    served = {(place.path, place.start) for place in places}
    for route in old.of_kind(EntryKind.ROUTE):
        for caller in route.callers if route.label in removed else ():
            symbol, place = after.graph.symbols.get(caller.name), caller.place
            if symbol is None:
                continue
            request = [line.strip() for line in source_lines(before.inventory, place.path)]
            request = request[place.start - 1 : place.end]
            lines = [line.strip() for line in source_lines(after.inventory, symbol.path)]
            for line in range(symbol.start, symbol.end + 1):
                is_kept = lines[line - 1 : line - 1 + len(request)] == request
                if is_kept and (symbol.path, line) not in served:
                    yield UnresolvedCall(symbol.id, symbol.path, line, route.label)
                    break
