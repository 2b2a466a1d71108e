"""Finds the constants that are numbered by their place, and so can change while their own line stays."""

from collections.abc import Iterator

from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind

_NUMBERED_ENUMS = ("c", "cpp", "csharp", "typescript", "tsx")
"""The languages in which a member of an enum is one more than the one before it."""

_Words = tuple[str, ...]
_Number = tuple[_Words, int]
"""The expression from which the count starts, and the steps from there."""


def renumbered(path: str, before: Version, after: Version) -> list[Symbol]:
    """Return the constants of a file to which `iota`, `auto()` or an enum's order gives another number."""
    if path not in before.inventory.files or path not in after.inventory.files:
        return []
    was, now = dict(_numbers(before, path)), dict(_numbers(after, path))
    return [after.graph.symbols[id] for id, number in now.items() if was.get(id, number) != number]


def _numbers(version: Version, path: str) -> Iterator[tuple[str, _Number]]:
    """Yield the id and the number of each constant in a file that is numbered by its place."""
    language = version.inventory.files[path].language
    if language == "go":
        yield from _iota_numbers(version, path)
    symbols = version.graph.defined_in(path)
    variables = {symbol.start: symbol for symbol in symbols if symbol.kind is Kind.VARIABLE}
    for enum in symbols:
        if language == "python" and enum.kind in CLASSES:
            yield from _enum_numbers(version, _fields(version, enum), needs_auto=True)
        elif language in _NUMBERED_ENUMS and enum.kind is Kind.ENUM:
            # The members of a C enum are variables of the scope around it.
            unscoped = [variables[line] for line in range(enum.start + 1, enum.end) if line in variables]
            yield from _enum_numbers(version, _fields(version, enum) or unscoped, needs_auto=False)


def _fields(version: Version, enum: Symbol) -> list[Symbol]:
    fields = [member for member in version.graph.members(enum.id) if member.kind is Kind.FIELD]
    return sorted(fields, key=lambda field: field.start)


def _enum_numbers(
    version: Version, members: list[Symbol], *, needs_auto: bool
) -> Iterator[tuple[str, _Number]]:
    """Count the members from the last one that is given a value."""
    start: _Words = ()
    steps = 0
    for member in members:
        value = _value(_words(version, member.path, member.start))
        is_counted = "auto" in value if needs_auto else not value
        if is_counted:
            yield member.id, (start, steps)
        else:
            start, steps = value, 0
        steps += 1


def _iota_numbers(version: Version, path: str) -> Iterator[tuple[str, _Number]]:
    """Count the lines of each `const` group. One without a value repeats the last expression above it."""
    numbers: dict[int, _Number] = {}
    expression: _Words = ()
    steps = 0
    for line in range(1, version.inventory.files[path].lines + 1):
        words = _words(version, path, line)
        if words[:1] in (("const",), (")",)):
            expression, steps = (), 0
        elif words:
            expression = _value(words) or expression
            if "iota" in expression:
                numbers[line] = expression, steps
            steps += 1
    for symbol in version.graph.defined_in(path):
        if symbol.kind is Kind.VARIABLE and symbol.start in numbers:
            yield symbol.id, numbers[symbol.start]


def _words(version: Version, path: str, line: int) -> _Words:
    return tuple(token.text for token in version.code(path).tokens([line]))


def _value(words: _Words) -> _Words:
    """Return what follows the `=` of a line."""
    return words[words.index("=") + 1 :] if "=" in words else ()
