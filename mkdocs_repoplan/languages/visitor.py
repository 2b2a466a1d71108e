"""Hands a file's matches to their handlers, in the order of the text.

A query yields matches in no useful order, but a name's meaning depends on what was bound above it. So
they are sorted by their first byte, outer nodes first. A handler opens a scope, and the visitor closes it
once the position has passed its end.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages.captures import HANDLERS, Handler
from mkdocs_repoplan.languages.reader import Captures, Reader, ReadingRules
from mkdocs_repoplan.languages.scope_captures import definition

if TYPE_CHECKING:
    from tree_sitter import Node

_ORDER = {name: number for number, name in enumerate(HANDLERS)}

_Event: TypeAlias = "tuple[int, int, int, int, int, Handler, Node, Captures]"
"""A match, after its sort key: start, negated end, and the order of its capture, its pattern and itself.

It is a plain tuple because one is made for each match of every file.
"""


def _expanded(
    language: ReadingRules, matches: Iterable[tuple[int, Captures]]
) -> Iterator[tuple[int, Captures]]:
    """Replace each `@expand` by its matches, with negative pattern numbers from their main captures."""
    for pattern, captures in matches:
        if language.expand and "expand" in captures:
            for each in language.expand(captures["expand"][0]):
                yield ~next(_ORDER[name] for name in each if name in HANDLERS), each
        else:
            yield pattern, captures


class MatchVisitor:
    """One pass over a file's matches."""

    def __init__(self, reader: Reader, matches: Iterable[tuple[int, Captures]]) -> None:
        self.reader = reader
        self._events: list[_Event] = []
        self._references: list[Node] = []
        """The `@reference` nodes that are still to be read, the next one last."""
        if reader.language.expand:
            matches = _expanded(reader.language, matches)
        # The main capture of each pattern, with its order and handler.
        roles: dict[int, tuple[str, int, Handler]] = {}
        for number, (pattern, captures) in enumerate(matches):
            if "reference" in captures:  # Two matches in three, so they take a shorter way.
                self._references += captures["reference"]
                continue
            role = roles.get(pattern)
            if role is None:
                name = next(name for name in captures if name in HANDLERS)
                role = roles[pattern] = (name, _ORDER[name], HANDLERS[name])
            name, order, handler = role
            node = captures[name][0]
            start, end = (captures["at"][0] if "at" in captures else node).byte_range
            if handler is definition:
                reader.definition_starts.append(node.start_byte)
            self._events.append((start, -end, order, pattern, number, handler, node, captures))
        self._events.sort()
        self._references.sort(key=attrgetter("start_byte"))
        self._references.reverse()
        reader.definition_starts.sort()

    def run(self) -> None:
        """Hand every match to its handler. A `@reference` is read after all else that starts there."""
        for position, _, _, _, _, handler, node, captures in self._events:
            if self._references and self._references[-1].start_byte < position:
                self._read_references(position)
            self._move_to(position)
            handler(self.reader, node, captures)
        self._read_references(sys.maxsize)

    def _read_references(self, before: int) -> None:
        """Read the references that start before this byte, unless a handler or an outer one has done so."""
        pending, reader, known = self._references, self.reader, self.reader.expressions
        while pending and (position := pending[-1].start_byte) < before:
            node = pending.pop()
            if node.id not in known:
                if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                    self._move_to(position)
                reader.position = position
                reader.read(node)

    def _move_to(self, position: int) -> None:
        """Advance to a byte, and close the scopes and branches that have ended there."""
        reader = self.reader
        reader.position = position
        while reader.scope.end <= position and reader.scope.parent is not None:
            reader.scope = reader.scope.parent
        while reader.branch_ends[-1] <= position:
            reader.branch_ends.pop()
