"""Compares two versions of a repository, and says what kind of change each edited block underwent.

Definitions are paired by id, or by `renames` where the id changed, and each pair is compared by its tokens. A
token carries its depth of nesting, so the tokens at depth 0 are a definition's header. If those differ, the
signature or declaration changed; otherwise only the body did. Code outside any definition is compared
statement by statement. A file that cannot be parsed is one change as a whole.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from mkdocs_repoplan.changes.impact.enum_values import renumbered
from mkdocs_repoplan.changes.impact.file_syntax import (
    FileSyntax,
    TopLevelStatement,
    lines_of,
    sort_unordered_runs,
)
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind
from mkdocs_repoplan.changes.impact.renames import carried_id, find_successors, parent_id
from mkdocs_repoplan.changes.impact.version import Version, block_at
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.tokens import Token

_Outline = Mapping[TopLevelStatement, tuple[Token, ...]]


def assumed_change(symbol: Symbol) -> Change:
    """Return the change that stands for "if this changed, in any way"."""
    return _change(ChangeKind.ASSUMED, symbol, f"{symbol.qualname} may change")


def classify(before: Version, after: Version) -> list[Change]:
    """Return the changes by file and line. Comments, layout and the order of functions do not count."""
    parsed, unparsed = _differing_paths(before, after)
    changes = [_unparsed_change(path, before, after) for path in dict.fromkeys((*unparsed, *before.unread))]

    old, new = _symbols(before, parsed), _symbols(after, parsed)
    gone = [symbol for symbol in old.values() if symbol.id not in new]
    added = [symbol for symbol in new.values() if symbol.id not in old]
    successors = find_successors(gone, added, before, after)
    changes += _changes_of_surviving_symbols(old, new, successors, before, after)

    edited = {change.id for change in changes}
    for path in parsed:
        for constant in renumbered(path, before, after):
            if constant.id not in edited:
                changes.append(_change(ChangeKind.FIELD, constant, f"{constant.qualname} has another number"))

    new_ids = set(successors.values())
    changes += _outermost_changes(ChangeKind.DELETED, [s for s in gone if s.id not in successors])
    changes += _outermost_changes(ChangeKind.ADDED, [s for s in added if s.id not in new_ids])
    return sorted(changes, key=lambda change: (change.path, change.start))


def _differing_paths(before: Version, after: Version) -> tuple[list[str], list[str]]:
    """Return the edited, added and deleted files: those that are parsed wherever they exist, and the rest."""
    old_files, new_files = before.inventory.files, after.inventory.files
    parsed, unparsed = [], []
    for path in sorted({*old_files, *new_files}):
        old, new = old_files.get(path), new_files.get(path)
        if old and new and old.digest == new.digest:
            continue
        if (old and not before.is_parsed(path)) or (new and not after.is_parsed(path)):
            unparsed.append(path)
        else:
            parsed.append(path)
    return parsed, unparsed


def _changes_of_surviving_symbols(
    old: Mapping[str, Symbol],
    new: Mapping[str, Symbol],
    successors: dict[str, str],
    before: Version,
    after: Version,
) -> Iterator[Change]:
    """Yield the renames and edits of the symbols that are in both versions. `old` lists parents first."""
    unchanged: set[str] = set()
    for symbol in old.values():
        successor = new.get(successors.get(symbol.id, symbol.id))
        if successor is None:
            continue
        if successor.id not in (symbol.id, carried_id(symbol, successors, after)):
            yield _rename_change(symbol, successor)
        is_file = symbol.kind is Kind.FILE
        if is_file and before.code(symbol.path).surroundings != after.code(successor.path).surroundings:
            description = f"the markup or directives of {successor.path} changed"
            yield Change(ChangeKind.BODY, successor.id, successor.path, 1, 1, description)

        # Definitions that share a line cannot be told apart, so an unchanged parent answers for its members.
        parent = old.get(parent_id(symbol))
        is_in_unchanged = parent and parent.id in unchanged and parent.start <= symbol.start <= parent.end
        if is_in_unchanged or _tokens(before, symbol, symbol) == _tokens(after, successor, symbol):
            unchanged.add(symbol.id)
        elif is_file:
            yield from _module_level_changes(symbol.path, successor.path, before, after)
        else:
            if kind := _kind_of_edit(symbol, successor, before, after):
                what = "declaration" if kind is ChangeKind.FIELD else kind.value
                yield _change(kind, successor, f"the {what} of {successor.qualname} changed")
            yield from _visibility_and_order_changes(symbol, successor, before, after)


def _outermost_changes(kind: ChangeKind, symbols: Collection[Symbol]) -> Iterator[Change]:
    """Yield a change for each added or deleted symbol. A class covers its members; a file does not."""
    ids = {symbol.id for symbol in symbols}
    for symbol in symbols:
        parent = parent_id(symbol)
        if parent == symbol.path or parent not in ids:
            yield _change(kind, symbol, f"{symbol.qualname} was {kind}")


def _change(kind: ChangeKind, symbol: Symbol, description: str) -> Change:
    return Change(kind, symbol.id, symbol.path, symbol.start, symbol.end, description)


def _symbols(version: Version, paths: list[str]) -> dict[str, Symbol]:
    """Return, by id, each of these files followed by its definitions."""
    graph = version.graph
    symbols = {}
    for path in paths:
        if path in graph.symbols:
            for symbol in (graph.symbols[path], *graph.defined_in(path)):
                symbols[symbol.id] = symbol
    return symbols


def _unparsed_change(path: str, before: Version, after: Version) -> Change:
    """Return the one change that stands for a whole file whose definitions are unknown."""
    old, new = before.inventory.files.get(path), after.inventory.files.get(path)
    if bool(old) == bool(new) or path in before.unread:
        description = f"{path} changed"
    else:
        description = f"{path} was added" if new else f"{path} was deleted"
    if why := after.graph.unparsed.get(path) or before.graph.unparsed.get(path):
        description += f" ({why})"
    lines = max(new.lines, 1) if new else 1
    return Change(ChangeKind.UNPARSED, path, path, 1, lines, description)


def _rename_change(old: Symbol, new: Symbol) -> Change:
    if old.path == new.path or old.kind is Kind.FILE:
        description = f"{old.qualname} was renamed to {new.qualname}"
    else:
        description = f"{old.qualname} was moved from {old.path} to {new.id}"
    return replace(_change(ChangeKind.RENAMED, new, description), old_id=old.id)


def _tokens(
    version: Version, symbol: Symbol, old: Symbol, *, without_members: bool = False
) -> tuple[Token, ...]:
    """Return a symbol's tokens as if it still had the name of `old`, so that a rename is no edit."""
    member_lines: set[int] = set()
    if without_members:
        members = (s for s in version.graph.defined_in(symbol.path) if parent_id(s) == symbol.id)
        member_lines = {line for member in members for line in lines_of(member)} - {symbol.start}
    code, spans = version.code(symbol.path), ((symbol.start, symbol.end), *symbol.also)
    parts = [
        code.tokens(n for n in range(start, end + 1) if n not in member_lines) for start, end in sorted(spans)
    ]
    if symbol.kind is not Kind.VARIABLE:
        # Overloads may stand in any order. Twins with one signature may not: they are in different branches.
        parts.sort(key=_header)
    tokens = tuple(token for part in parts for token in part)
    if symbol.name == old.name or symbol.kind is Kind.FILE:
        return tokens
    return tuple(Token(old.name, token.depth) if token.text == symbol.name else token for token in tokens)


def _header(tokens: tuple[Token, ...]) -> list[Token]:
    """Return the tokens that are not nested in a definition's body."""
    return [token for token in tokens if token.depth <= 0]


def _kind_of_edit(old: Symbol, new: Symbol, before: Version, after: Version) -> ChangeKind | None:
    """Say which part of a definition changed. None if it is only a member, which is reported by itself."""
    without_members = new.kind not in CALLABLES
    was, now = (
        _tokens(before, old, old, without_members=without_members),
        _tokens(after, new, old, without_members=without_members),
    )
    if was == now:
        return None
    if new.kind in (Kind.FIELD, Kind.VARIABLE):
        # A field stands where it is first assigned, which depends on the order of the methods.
        blocks = block_at(before, old.path, old.start), block_at(after, new.path, new.start)
        methods = {block.id.rpartition(".")[2] for block in blocks}
        is_moved = new.kind is Kind.FIELD and len(methods - {old.name, new.name}) == 2
        return None if is_moved else ChangeKind.FIELD
    if new.kind is Kind.TYPE:
        return ChangeKind.DECLARATION
    # A symbol's `signature` is cut short, but it is all there is where a line holds several definitions.
    is_reworded = new.start == new.end and old.signature.replace(old.name, new.name) != new.signature
    if not is_reworded and _header(was) == _header(now):
        is_one_line = new.kind in CLASSES and (new.start == new.end or old.start == old.end)
        return None if is_one_line and after.graph.members(new.id) else ChangeKind.BODY
    return ChangeKind.SIGNATURE if new.kind in CALLABLES else ChangeKind.DECLARATION


def _visibility_and_order_changes(
    old: Symbol, new: Symbol, before: Version, after: Version
) -> Iterator[Change]:
    """Yield what a member's own lines do not show: its place among the fields, and Ruby's `private`."""
    if new.kind not in (Kind.CLASS, Kind.ENUM) or new.start == new.end:
        return
    was = {member.name: member for member in before.graph.members(old.id)}
    now = {member.name: member for member in after.graph.members(new.id)}
    for name, member in now.items():
        is_flipped = name in was and member.public != was[name].public and new.public == old.public
        if is_flipped and _tokens(before, was[name], member) == _tokens(after, member, member):
            yield _change(ChangeKind.SIGNATURE, member, f"the visibility of {member.qualname} changed")
    earlier, later = _declared_fields(was.values()), _declared_fields(now.values())
    old_order = [name for name in earlier if name in later]
    new_order = [name for name in later if name in earlier]
    for former, name in zip(old_order, new_order, strict=True):
        if former != name:
            field = now[name]
            yield _change(ChangeKind.FIELD, field, f"{field.qualname} has another place among the fields")


def _declared_fields(members: Collection[Symbol]) -> list[str]:
    """Return the fields that stand in a class's own body, in their order."""
    inner = {line for member in members if member.kind in CALLABLES for line in lines_of(member)}
    fields = (member for member in members if member.kind is Kind.FIELD and member.start not in inner)
    return [field.name for field in sorted(fields, key=lambda field: field.start)]


def _module_level_changes(old_path: str, path: str, before: Version, after: Version) -> Iterator[Change]:
    """Yield the changes to a file's imports and to its other statements outside any definition."""
    old, new = before.code(old_path), after.code(path)
    if new.is_broken and not old.is_broken:
        description = f"{path} has a syntax error, so its changes may be misread"
        yield Change(ChangeKind.UNPARSED, path, path, 1, len(new.lines), description)
    kept = {symbol.qualname for symbol in before.graph.defined_in(old_path)}
    kept &= {symbol.qualname for symbol in after.graph.defined_in(path)}
    old_outline, new_outline = old.outline(kept), new.outline(kept)
    edited, removed = _surplus(new_outline, old_outline), _surplus(old_outline, new_outline)

    if edited or removed:
        old_imports, new_imports = _imports(old, old_outline), _imports(new, new_outline)
        if old_imports != new_imports:
            lost = tuple(sorted({name for name, _ in old_imports.names - new_imports.names}))
            imports = [statement for statement in (*edited, *new_outline) if statement.is_import]
            start, end = (imports[0].start, imports[0].end) if imports else (1, 1)
            what = f"the import of {', '.join(lost)} in" if lost else "the imports of"
            yield Change(ChangeKind.IMPORT, path, path, start, end, f"{what} {path} changed", names=lost)

    verbs = {statement: "changed" for statement in edited if not statement.is_import}
    if not verbs and not all(statement.is_import for statement in removed):
        verbs[TopLevelStatement(1, 1, False)] = "was deleted"
    if moved := _first_moved(old_outline, new_outline):
        verbs[moved] = "was moved"
    for (start, end, _), verb in verbs.items():
        yield Change(ChangeKind.BODY, path, path, start, end, f"a statement of {path} {verb}")


def _surplus(outline: _Outline, other: _Outline) -> list[TopLevelStatement]:
    """Return the statements whose tokens occur more often in `outline` than in `other`."""
    counts, other_counts = Counter(outline.values()), Counter(other.values())
    return [statement for statement, tokens in outline.items() if counts[tokens] > other_counts[tokens]]


def _first_moved(old: _Outline, new: _Outline) -> TopLevelStatement | None:
    """Return the first unedited statement that has another place. Adjacent imports may be in any order."""
    old_counts, new_counts = Counter(old.values()), Counter(new.values())

    def order(outline: _Outline) -> list[tuple[Token, ...]]:
        return sort_unordered_runs(
            (statement.is_import, tokens)
            for statement, tokens in outline.items()
            if new_counts[tokens] == old_counts[tokens]
        )

    for moved, former in zip(order(new), order(old), strict=True):
        if moved != former:
            return next(statement for statement, tokens in new.items() if tokens == moved) if moved else None
    return None


class _FileImports(NamedTuple):
    """The meaning of a file's imports, apart from their order and layout."""

    names: set[tuple[str, object]]
    """Each imported name, with what it stands for."""
    modules: set[object]
    modifiers: set[str]
    """The words that change how a file imports, though not what."""


def _imports(code: FileSyntax, outline: _Outline) -> _FileImports:
    """Return what a file imports, in a form that can be compared."""
    words = {token.text for statement, tokens in outline.items() if statement.is_import for token in tokens}
    modifiers = words & {"__future__", "type", "pub", "static"}
    facts = code.facts()
    if facts is None:
        return _FileImports(set(), set(), modifiers)
    names: set[tuple[str, object]] = {(alias.name, alias.target) for alias in facts.interface.aliases}
    names |= {(WILDCARD, name) for name in facts.interface.exports or ()}
    modules: set[object] = {r.target for r in facts.references if r.usage is Usage.IMPORT and "" in r.lines}
    return _FileImports(names, modules, modifiers)
