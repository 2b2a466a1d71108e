"""Remembers what the resolver worked out, and which names each answer depended on.

An update must equal a clean run, although it asks its questions in another order. So no answer
may depend on what was asked before: all answers on a cycle are empty, whichever was asked first.
"""

import functools
import sys
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

BITS = 2048
"""A set of names is kept as a Bloom filter of this size. A false match costs time, nothing else."""
MAX_DEPTH = 120
_SETTLED = sys.maxsize
_T = TypeVar("_T")


@functools.cache
def bit(name: str) -> int:
    """Return the set that holds just this name."""
    return _bits(zlib.crc32(name.encode()) % BITS)


@functools.cache
def _bits(position: int) -> int:
    return 1 << position


def name_set(names: Iterable[str]) -> int:
    """Return the set of these names."""
    return functools.reduce(int.__or__, map(bit, names), 0)


class Memory:
    """Computes each answer once."""

    def __init__(self) -> None:
        self.names = 0
        """The names looked up for the question in hand."""
        self.depth = 0
        self._answers: dict[Hashable, list[Any]] = {}
        """[answer, names, the depth of the open question that it waits for]."""
        self._waits_for = _SETTLED
        self._on_cycle: list[list[Any]] = []
        self._steps: dict[Hashable, tuple[Any, int]] = {}
        """(answer, names) for the steps of searches."""
        self._open_steps = 0

    @property
    def is_at_top(self) -> bool:
        """Whether `names` are those of the file being linked, and not of an answer that will be kept."""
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
            self.names |= names
            return answer
        names, waits_for = self.names, self._waits_for
        self.names, self._waits_for = 0, _SETTLED
        self._open_steps += 1
        answer, holds_everywhere = compute()
        self._open_steps -= 1
        if holds_everywhere and self._waits_for == _SETTLED:
            self._steps[key] = answer, self.names
        self.names |= names
        self._waits_for = min(self._waits_for, waits_for)
        return answer

    def recall(self, compute: Callable[..., tuple[_T, ...]], *arguments: Hashable) -> tuple[_T, ...]:
        """Return `compute(*arguments)`."""
        key = (compute.__name__, *arguments)
        entry = self._answers.get(key)
        if entry is None:
            if self.depth >= MAX_DEPTH:
                self._waits_for = 0
                return ()
            entry = self._answers[key] = [(), 0, self.depth]
            self._work_out(entry, compute, arguments)
        self.names |= entry[1]
        if entry[2] < self._waits_for:
            self._waits_for = entry[2]
        answer: tuple[_T, ...] = entry[0]
        return answer

    def _work_out(
        self, entry: list[Any], compute: Callable[..., object], arguments: tuple[Hashable, ...]
    ) -> None:
        names, waits_for, earlier = self.names, self._waits_for, len(self._on_cycle)
        self.names, self._waits_for = 0, _SETTLED
        self.depth += 1
        answer = compute(*arguments)
        self.depth -= 1
        if self._waits_for == _SETTLED:
            entry[:] = answer, self.names, _SETTLED
        else:
            self._on_cycle.append(entry)
            closes_cycle = self._waits_for >= self.depth
            for member in self._on_cycle[earlier:]:
                member[1:] = self.names, _SETTLED if closes_cycle else self._waits_for
            if closes_cycle:
                del self._on_cycle[earlier:]
        self.names, self._waits_for = names, waits_for
