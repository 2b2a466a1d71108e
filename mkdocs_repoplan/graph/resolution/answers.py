"""Caches what the resolver worked out, with the names that each answer depended on.

A *question* is a method and its arguments, such as "what does this function return?". Answering one asks
others, so the open questions form a stack. The names that are looked up on the way count for every question
on that stack, and in the end for the file being linked. A cached answer adds its names just the same.

An update must equal a clean run, although it asks its questions in another order. So no answer may depend on
what was asked before. With `a = b` and `b = a`, the question that was asked first would see a different
answer from the other. Therefore all answers on a cycle are empty, and they share their names. Cycles are
found as in Tarjan's algorithm: each answer notes the depth of the outermost open question that it ran into.
"""

import functools
import sys
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from msgspec import Struct

BITS = 2048
"""A set of names is kept as a Bloom filter of this size. A false match costs time, nothing else."""
MAX_DEPTH = 120
"""With more open questions than this, all are answered as if they were on a cycle."""
_SETTLED = sys.maxsize
"""In place of a depth: the answer waits for no open question."""
_T = TypeVar("_T")


@functools.cache
def name_bit(name: str) -> int:
    """Return the set that holds just this name."""
    return _bits(zlib.crc32(name.encode()) % BITS)


@functools.cache
def _bits(position: int) -> int:
    """Return an integer with one bit set. It is cached so that names of one position share it."""
    return 1 << position


def name_set(names: Iterable[str]) -> int:
    """Return the set of these names."""
    return functools.reduce(int.__or__, map(name_bit, names), 0)


class _Answer(Struct, gc=False):
    """The answer to a question. It is empty while the question is open."""

    values: tuple[Any, ...]
    looked_up: int
    waits_for: int
    """The depth of the outermost open question that it depends on, or `_SETTLED`."""


class AnswerCache:
    """Computes each answer once."""

    def __init__(self) -> None:
        self.looked_up = 0
        """The names looked up for the question in hand."""
        self.depth = 0
        """How many questions are open."""
        self._answers: dict[Hashable, _Answer] = {}
        self._waits_for = _SETTLED
        self._on_cycle: list[_Answer] = []
        self._steps: dict[Hashable, tuple[Any, int]] = {}
        """(answer, names) for the steps of searches."""
        self._open_steps = 0

    @property
    def is_at_top(self) -> bool:
        """Whether `looked_up` belongs to the file being linked, and not to an answer that will be kept."""
        return self.depth == 0 and self._open_steps == 0

    def was_asked(self, compute: Callable[..., object], *arguments: Hashable) -> bool:
        """Say whether `recall` would answer this question without computing."""
        return (compute.__name__, *arguments) in self._answers

    def step(self, key: Hashable, compute: Callable[[], tuple[_T, bool]]) -> _T:
        """Return the answer to one step of a search that ends its own cycles, at any depth.

        `compute` returns the answer, and whether it would be the same in any other search. Only then is it
        kept, and only if it does not wait for an open question.
        """
        answer: _T
        if key in self._steps:
            answer, names = self._steps[key]
            self.looked_up |= names
            return answer
        names, waits_for = self.looked_up, self._waits_for
        self.looked_up, self._waits_for = 0, _SETTLED
        self._open_steps += 1
        answer, holds_everywhere = compute()
        self._open_steps -= 1
        if holds_everywhere and self._waits_for == _SETTLED:
            self._steps[key] = answer, self.looked_up
        self.looked_up |= names
        self._waits_for = min(self._waits_for, waits_for)
        return answer

    def recall(self, compute: Callable[..., tuple[_T, ...]], *arguments: Hashable) -> tuple[_T, ...]:
        """Return `compute(*arguments)`, or an empty tuple if that depends on itself.

        The key holds only the name of `compute`, so no two such methods may have the same name.
        """
        key = (compute.__name__, *arguments)
        answer = self._answers.get(key)
        if answer is None:
            if self.depth >= MAX_DEPTH:
                self._waits_for = 0
                return ()
            answer = self._answers[key] = _Answer((), 0, self.depth)
            self._work_out(answer, compute, arguments)
        self.looked_up |= answer.looked_up
        if answer.waits_for < self._waits_for:
            self._waits_for = answer.waits_for
        return answer.values

    def _work_out(
        self, answer: _Answer, compute: Callable[..., tuple[Any, ...]], arguments: tuple[Hashable, ...]
    ) -> None:
        """Fill in a new answer. If it is on a cycle, it stays empty."""
        outer_names, outer_waits_for = self.looked_up, self._waits_for
        cycle_start = len(self._on_cycle)
        self.looked_up, self._waits_for = 0, _SETTLED
        self.depth += 1
        values = compute(*arguments)
        self.depth -= 1
        if self._waits_for == _SETTLED:
            answer.values = values
            answer.looked_up = self.looked_up
            answer.waits_for = _SETTLED
        else:
            self._on_cycle.append(answer)
            closes_cycle = self._waits_for >= self.depth
            for member in self._on_cycle[cycle_start:]:
                member.looked_up = self.looked_up
                member.waits_for = _SETTLED if closes_cycle else self._waits_for
            if closes_cycle:
                del self._on_cycle[cycle_start:]
        self.looked_up, self._waits_for = outer_names, outer_waits_for
