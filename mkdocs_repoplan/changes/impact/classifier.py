"""Says what kind of change each edited block underwent."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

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


def assumed_change(symbol: Symbol) -> Change:
    """Return the change that stands for "if this changed, in any way"."""
    return _change(ChangeKind.ASSUMED, symbol, f"{symbol.qualname} may change")


def classify(before: Version, after: Version) -> list[Change]:
    """Return the changes by file and line. Comments, layout and the order of functions are none."""
    was, now = before.inventory.files, after.inventory.files
    paths = [
        p for p in sorted({*was, *now}) if p not in was or p not in now or was[p].digest != now[p].digest
    ]
    opaque = [p for p in paths if any(p in v.inventory.files and not v.is_parsed(p) for v in (before, after))]
    changes = [_unparsed(path, before, after) for path in dict.fromkeys((*opaque, *before.unread))]
    parsed = sorted(set(paths).difference(opaque))
    old, new = _symbols(before, parsed), _symbols(after, parsed)
    gone, added = [s for s in old.values() if s.id not in new], [s for s in new.values() if s.id not in old]
    successors = find_successors(gone, added, before, after)

    same: set[str] = set()
    for symbol in old.values():
        successor = new.get(successors.get(symbol.id, symbol.id))
        if successor is None:
            continue
        if successor.id not in (symbol.id, carried_id(symbol, successors, after)):
            changes.append(_renamed(symbol, successor))
        # Definitions that share a line cannot be told apart, so what holds them is compared first.
        parent = old.get(parent_id(symbol))
        is_settled = parent and parent.id in same and parent.start <= symbol.start <= parent.end
        is_file = symbol.kind is Kind.FILE
        if is_file and before.code(symbol.path).surroundings != after.code(successor.path).surroundings:
            description = f"the markup or directives of {successor.path} changed"
            changes.append(Change(ChangeKind.BODY, successor.id, successor.path, 1, 1, description))
        if is_settled or _tokens(before, symbol, symbol) == _tokens(after, successor, symbol):
            same.add(symbol.id)
        elif is_file:
            changes += _outside_definitions(symbol.path, successor.path, before, after)
        else:
            if kind := _edit(symbol, successor, before, after):
                what = "declaration" if kind is ChangeKind.FIELD else kind.value
                changes.append(_change(kind, successor, f"the {what} of {successor.qualname} changed"))
            changes += _among_members(symbol, successor, before, after)

    edited = {change.id for change in changes}
    for path in parsed:
        for constant in renumbered(path, before, after):
            if constant.id not in edited:
                changes.append(_change(ChangeKind.FIELD, constant, f"{constant.qualname} has another number"))

    successors = set(successors.values())
    for kind, symbols in (
        (ChangeKind.DELETED, {s.id: s for s in gone if s.id not in successors}),
        (ChangeKind.ADDED, {s.id: s for s in added if s.id not in successors}),
    ):
        outermost = (s for s in symbols.values() if parent_id(s) == s.path or parent_id(s) not in symbols)
        changes += (_change(kind, symbol, f"{symbol.qualname} was {kind}") for symbol in outermost)
    return sorted(changes, key=lambda change: (change.path, change.start))


def _change(kind: ChangeKind, symbol: Symbol, description: str) -> Change:
    return Change(kind, symbol.id, symbol.path, symbol.start, symbol.end, description)


def _symbols(version: Version, paths: list[str]) -> dict[str, Symbol]:
    graph = version.graph
    return {s.id: s for p in paths if p in graph.symbols for s in (graph.symbols[p], *graph.defined_in(p))}


def _unparsed(path: str, before: Version, after: Version) -> Change:
    was, now = before.inventory.files.get(path), after.inventory.files.get(path)
    verb = (
        "changed"
        if bool(was) == bool(now) or path in before.unread
        else "was added"
        if now
        else "was deleted"
    )
    why = after.graph.unparsed.get(path) or before.graph.unparsed.get(path)
    lines = max(now.lines, 1) if now else 1
    return Change(ChangeKind.UNPARSED, path, path, 1, lines, f"{path} {verb}" + (f" ({why})" if why else ""))


def _renamed(old: Symbol, new: Symbol) -> Change:
    if old.path == new.path or old.kind is Kind.FILE:
        description = f"{old.qualname} was renamed to {new.qualname}"
    else:
        description = f"{old.qualname} was moved from {old.path} to {new.id}"
    return replace(_change(ChangeKind.RENAMED, new, description), old_id=old.id)


def _tokens(version: Version, symbol: Symbol, old: Symbol, *, own: bool = False) -> tuple[Token, ...]:
    """Return a symbol's tokens as if it had kept its old name; with `own`, without those of its members."""
    taken: set[int] = set()
    if own:
        members = (s for s in version.graph.defined_in(symbol.path) if parent_id(s) == symbol.id)
        taken = {line for member in members for line in lines_of(member)} - {symbol.start}
    code, spans = version.code(symbol.path), ((symbol.start, symbol.end), *symbol.also)
    parts = [code.tokens(n for n in range(start, end + 1) if n not in taken) for start, end in sorted(spans)]
    if symbol.kind is not Kind.VARIABLE:
        # Overloads may stand in any order. Twins with one signature may not: they are in different branches.
        parts.sort(key=_head)
    tokens = tuple(token for part in parts for token in part)
    if symbol.name == old.name or symbol.kind is Kind.FILE:
        return tokens
    return tuple(Token(old.name, token.depth) if token.text == symbol.name else token for token in tokens)


def _head(tokens: tuple[Token, ...]) -> list[Token]:
    return [token for token in tokens if token.depth <= 0]


def _edit(old: Symbol, new: Symbol, before: Version, after: Version) -> ChangeKind | None:
    own = new.kind not in CALLABLES
    was, now = _tokens(before, old, old, own=own), _tokens(after, new, old, own=own)
    if was == now:
        return None
    if new.kind in (Kind.FIELD, Kind.VARIABLE):
        # A field stands where it is first assigned, which depends on the order of the methods.
        homes = (block_at(version, s.path, s.start) for version, s in ((before, old), (after, new)))
        methods = {home.id.rpartition(".")[2] for home in homes}
        is_moved = new.kind is Kind.FIELD and len(methods - {old.name, new.name}) == 2
        return None if is_moved else ChangeKind.FIELD
    if new.kind is Kind.TYPE:
        return ChangeKind.DECLARATION
    # A symbol's `signature` is cut short, but it is all there is where a line holds several definitions.
    is_reworded = new.start == new.end and old.signature.replace(old.name, new.name) != new.signature
    if not is_reworded and _head(was) == _head(now):
        is_one_line = new.kind in CLASSES and (new.start == new.end or old.start == old.end)
        return None if is_one_line and after.graph.members(new.id) else ChangeKind.BODY
    return ChangeKind.SIGNATURE if new.kind in CALLABLES else ChangeKind.DECLARATION


def _among_members(old: Symbol, new: Symbol, before: Version, after: Version) -> Iterator[Change]:
    """Yield what a member's own lines do not show: its place among the fields, and Ruby's `private`."""
    if new.kind not in (Kind.CLASS, Kind.ENUM) or new.start == new.end:
        return
    was, now = ({s.name: s for s in v.graph.members(cls.id)} for v, cls in ((before, old), (after, new)))
    for name, member in now.items():
        is_flipped = name in was and member.public != was[name].public and new.public == old.public
        if is_flipped and _tokens(before, was[name], member) == _tokens(after, member, member):
            yield _change(ChangeKind.SIGNATURE, member, f"the visibility of {member.qualname} changed")
    earlier, later = _declared_fields(was.values()), _declared_fields(now.values())
    places = zip((n for n in earlier if n in later), (n for n in later if n in earlier), strict=True)
    for field in (now[name] for former, name in places if former != name):
        yield _change(ChangeKind.FIELD, field, f"{field.qualname} has another place among the fields")


def _declared_fields(members: Collection[Symbol]) -> list[str]:
    """Return the fields that stand in a class's own body, in their order."""
    inner = {line for member in members if member.kind in CALLABLES for line in lines_of(member)}
    fields = (member for member in members if member.kind is Kind.FIELD and member.start not in inner)
    return [field.name for field in sorted(fields, key=lambda field: field.start)]


def _outside_definitions(old_path: str, path: str, before: Version, after: Version) -> Iterator[Change]:
    old, new = before.code(old_path), after.code(path)
    if new.is_broken and not old.is_broken:
        description = f"{path} has a syntax error, so its changes may be misread"
        yield Change(ChangeKind.UNPARSED, path, path, 1, len(new.lines), description)
    kept = {symbol.qualname for symbol in before.graph.defined_in(old_path)}
    kept &= {symbol.qualname for symbol in after.graph.defined_in(path)}
    was, now = old.outline(kept), new.outline(kept)
    old_counts, counts = Counter(was.values()), Counter(now.values())
    edited = [statement for statement, tokens in now.items() if counts[tokens] > old_counts[tokens]]
    removed = [statement for statement, tokens in was.items() if counts[tokens] < old_counts[tokens]]
    if edited or removed:
        (old_names, old_modules), (names, modules) = _imports(old), _imports(new)
        if (old_names, old_modules, _import_words(was)) != (names, modules, _import_words(now)):
            lost = tuple(sorted({name for name, _ in old_names - names}))
            start, end, _ = next((s for s in (*edited, *now) if s.is_import), TopLevelStatement(1, 1, True))
            what = f"the import of {', '.join(lost)} in" if lost else "the imports of"
            yield Change(ChangeKind.IMPORT, path, path, start, end, f"{what} {path} changed", names=lost)

    verbs = {statement: "changed" for statement in edited if not statement.is_import}
    if not verbs and not all(statement.is_import for statement in removed):
        verbs[TopLevelStatement(1, 1, False)] = "was deleted"
    old_order, order = (
        sort_unordered_runs(
            (s.is_import, tokens) for s, tokens in each.items() if counts[tokens] == old_counts[tokens]
        )
        for each in (was, now)
    )
    if moved := next((own for own, former in zip(order, old_order, strict=True) if own != former), None):
        verbs[next(statement for statement, tokens in now.items() if tokens == moved)] = "was moved"
    for (start, end, _), verb in verbs.items():
        yield Change(ChangeKind.BODY, path, path, start, end, f"a statement of {path} {verb}")


def _import_words(outline: Mapping[TopLevelStatement, tuple[Token, ...]]) -> set[str]:
    """Return the words that change how a file imports, though not what."""
    words = {token.text for statement, tokens in outline.items() if statement.is_import for token in tokens}
    return words & {"__future__", "type", "pub", "static"}


def _imports(code: FileSyntax) -> tuple[set[tuple[str, object]], set[object]]:
    """Return what each imported name stands for, and all that is imported."""
    facts = code.facts()
    if facts is None:
        return set(), set()
    names: set[tuple[str, object]] = {(alias.name, alias.target) for alias in facts.interface.aliases}
    names |= {(WILDCARD, name) for name in facts.interface.exports or ()}
    return names, {r.target for r in facts.references if r.usage is Usage.IMPORT and "" in r.lines}
