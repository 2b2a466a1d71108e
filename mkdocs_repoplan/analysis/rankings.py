"""Merges lists that each rank the same kind of thing in their own way."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")


def in_turns(*rankings: Iterable[T]) -> list[T]:
    """Take the first of each list, then the second of each, and so on, without repeats."""
    return list(dict.fromkeys(item for row in zip_longest(*rankings) for item in row if item is not None))
