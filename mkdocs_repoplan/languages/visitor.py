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
    """One pass over a file's matches.

    It empties each list as it goes. A large file has more matches than the processor's cache holds, so it
    is quicker to free each while it is at hand.
    """

    def __init__(self, reader: Reader, matches: list[tuple[int, Captures]]) -> None:
        self.reader = reader
        events: list[_Event] = []
        references: list[Node] = []
        if reader.language.expand:
            matches = list(_expanded(reader.language, matches))
        matches.reverse()
        # The main capture of each pattern, with its order and handler.
        roles: dict[int, tuple[str, int, Handler]] = {}
        while matches:
            pattern, captures = matches.pop()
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
        self._events = sorted(events, reverse=True)
        references.sort(key=attrgetter("start_byte"))
        self._references = references[::-1]
        """The `@reference` nodes that are still to be read, the next one last."""

    def run(self) -> None:
        """Hand every match to its handler. A `@reference` is read after all else that starts there."""
        reader, events = self.reader, self._events
        next_reference = 0
        while events:
            position, _, _, _, _, handler, node, captures = events.pop()
            if next_reference < position:
                next_reference = self._read_references(position)
            reader.position = position
            if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                self._close_ended()
            handler(reader, node, captures)
        self._read_references(sys.maxsize)

    def _read_references(self, before: int) -> int:
        """Read the references that start before this byte, and return where the next one starts.

        Most have already been read, by a handler or as a part of an outer one.
        """
        pending, reader, known = self._references, self.reader, self.reader.expressions
        while pending:
            node = pending.pop()
            if node.id in known:
                continue
            position = node.start_byte
            if position >= before:
                pending.append(node)
                return position
            reader.position = position
            if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                self._close_ended()
            reader.read(node)
        return sys.maxsize

    def _close_ended(self) -> None:
        """Close the scopes and branches that have ended at the reader's position."""
        reader, position = self.reader, self.reader.position
        while reader.scope.end <= position and reader.scope.parent is not None:
            reader.scope = reader.scope.parent
        while reader.branch_ends[-1] <= position:
            reader.branch_ends.pop()
