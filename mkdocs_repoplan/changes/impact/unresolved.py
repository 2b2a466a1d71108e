"""Finds the calls that an edit has left without a target: of a symbol, or of a route."""

import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.changes.impact.model import ChangeKind, Impacted, Level
from mkdocs_repoplan.changes.impact.rules import DEPENDENCE, has_outside_base
from mkdocs_repoplan.changes.impact.system_changes import Difference, SystemChange, SystemPart
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.languages.facts import WILDCARD
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import EntryKind, System

GO_BUILTINS = re.findall(
    r"\w+",
    """append cap clear close complex copy delete imag len make max min new panic print println real recover
    any bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string
    uint uint8 uint16 uint32 uint64 uintptr""",
)
_LABEL = re.compile(r"^\s*+\w++\s*+[:=](?![:=])|[(,]\s*+\w++\s*+=(?!=)")
"""A name that is not looked up: that of a field, a key or a keyword argument."""


@dataclass(frozen=True, slots=True)
class UnresolvedCall:
    """A line of the new version that still calls, uses or imports something that is no longer there."""

    id: str
    """The symbol or file that it stands in."""
    path: str
    line: int
    name: str
    """The name that it uses, or a route such as `POST /orders`."""


def unresolved_names(
    impacted: Sequence[Impacted], before: Version, after: Version
) -> Iterator[UnresolvedCall]:
    """Yield the uses of what was deleted, renamed or moved, or is no longer imported."""
    for block in impacted:
        change, edge = block.change, block.chain.last
        is_loss = change.names or change.kind in (ChangeKind.DELETED, ChangeKind.RENAMED)
        if not is_loss or block.via is not None or block.level is not Level.DIRECT:
            continue
        if change.names and edge.target == change.path and edge.relation is Relation.USES:
            names = _names_left_unbound(block, before, after)
        elif edge.relation in DEPENDENCE and _is_still_meant(block, before, after):
            names = [before.graph.symbols[edge.target].name]
        else:
            continue
        for name in names:
            if not _may_be_outside(name, block.path, before, after):
                yield UnresolvedCall(block.id, block.path, block.line, name)


def _names_left_unbound(block: Impacted, before: Version, after: Version) -> list[str]:
    """Return the names on a block's line whose import has changed, and that mean nothing else there."""
    if _imports_of(WILDCARD, block.path, after) - _imports_of(WILDCARD, block.path, before):
        return []  # An editor folds several imports into `java.util.*`.
    code = after.code(block.path)
    words = re.findall(r"[\w$]+", _LABEL.sub(" ", code.lines[block.line - 1]))
    return [name for name in block.change.names if name in words and not code.is_local(name, block.line)]


def _is_still_meant(block: Impacted, before: Version, after: Version) -> bool:
    """Say whether a block names a lost symbol as it did, and nothing has taken that one's place."""
    edge = block.chain.last
    target, source = before.graph.symbols.get(edge.target), before.graph.symbols.get(edge.source)
    if target is None or source is None or (edge.target in after.graph.symbols and not block.change.names):
        return False
    holder = before.graph.symbols[target.parent or target.id]
    is_deleted_member = block.change.kind is ChangeKind.DELETED and holder.id in after.graph.symbols
    if is_deleted_member and holder.kind in CLASSES and has_outside_base(before.graph, holder):
        return False  # It may have been an override.
    old_line = before.code(source.path).lines[edge.line - 1]
    new_line = after.code(block.path).lines[block.line - 1]
    qualified = re.compile(rf"(?:[\w$]+(?:\.|::|->))?{re.escape(target.name)}\b")
    is_spelled_alike = not set(qualified.findall(old_line)).isdisjoint(qualified.findall(new_line))
    return is_spelled_alike or old_line.strip() == new_line.strip()


def _may_be_outside(name: str, path: str, before: Version, after: Version) -> bool:
    """True if the language has a name, or the file has a new import of it, as from a library."""
    if (path.endswith(".py") and hasattr(builtins, name)) or (path.endswith(".go") and name in GO_BUILTINS):
        return True
    return bool(_imports_of(name, path, after) - _imports_of(name, path, before))


def _imports_of(name: str, path: str, version: Version) -> set[object]:
    """Return what the imports of a file bind a name to."""
    facts = version.code(path).facts() if version.is_parsed(path) else None
    return {alias.target for alias in facts.interface.aliases if alias.name == name} if facts else set()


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
