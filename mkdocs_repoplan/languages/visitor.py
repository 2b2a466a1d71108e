"""Hands a file's matches to their handlers, in the order of the text.

A query yields matches in no useful order, but a name's meaning depends on what was bound above it. So
they are sorted by their first byte, outer nodes first. A handler opens a scope, and the visitor closes it
once the position has passed its end.
"""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages.captures import HANDLERS, Handler
from mkdocs_repoplan.languages.reader import Captures, Reader, ReadingRules
from mkdocs_repoplan.languages.scope_captures import definition

if TYPE_CHECKING:
    from tree_sitter import Node

_ORDER = {name: number for number, name in enumerate(HANDLERS)}
_START = attrgetter("start_byte")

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
        events: list[_Event] = []
        references: list[Node] = []
        if reader.language.expand:
            matches = _expanded(reader.language, matches)
        # The main capture of each pattern, with its order and handler.
        roles: dict[int, tuple[str, int, Handler]] = {}
        for pattern, captures in matches:
            if "reference" in captures:  # Two matches in three, so they take a shorter way.
                references += captures["reference"]
                continue
            role = roles.get(pattern)
            if role is None:
                name = next(name for name in captures if name in HANDLERS)
                role = roles[pattern] = (name, _ORDER[name], HANDLERS[name])
            name, order, handler = role
            node = captures[name][0]
            place = captures["at"][0] if "at" in captures else node
            if handler is definition:
                reader.definition_starts.append(node.start_byte)
            events.append(
                (place.start_byte, -place.end_byte, order, pattern, len(events), handler, node, captures)
            )
        reader.definition_starts.sort()
        self._events = sorted(events)
        self._references = sorted(references, key=_START)

    def run(self) -> None:
        """Hand every match to its handler. A `@reference` is read after all else that starts there."""
        reader, references = self.reader, self._references
        starts = [*map(_START, references), sys.maxsize]
        done = 0
        for position, _, _, _, _, handler, node, captures in self._events:
            if starts[done] < position:
                first, done = done, bisect_left(starts, position, done)
                self._read(references[first:done])
            reader.position = position
            if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                self._close_ended()
            handler(reader, node, captures)
        self._read(references[done:])

    def _read(self, references: list[Node]) -> None:
        """Read each reference, unless a handler or an outer one has done so."""
        reader, known = self.reader, self.reader.expressions
        for node in references:
            if node.id not in known:
                position = reader.position = node.start_byte
                if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                    self._close_ended()
                reader.read(node)

    def _close_ended(self) -> None:
        """Close the scopes and branches that have ended at the reader's position."""
        reader, position = self.reader, self.reader.position
        while reader.scope.end <= position and reader.scope.parent is not None:
            reader.scope = reader.scope.parent
        while reader.branch_ends[-1] <= position:
            reader.branch_ends.pop()
