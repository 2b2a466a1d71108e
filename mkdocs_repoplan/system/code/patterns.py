"""Patterns for outside names: `*` stands for any text, and `{a,b}` for either alternative."""

import functools
import math
import re
from collections.abc import Iterable
from typing import TypeAlias

Names: TypeAlias = str | tuple[str, ...]
"""One name or pattern, or several."""

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def each(names: Names) -> tuple[str, ...]:
    """Return one name or several as a tuple."""
    return (names,) if isinstance(names, str) else names


@functools.cache
def expanded(patterns: Names) -> tuple[str, ...]:
    """Return the patterns without alternatives: `a.{b,c}` gives `a.b` and `a.c`."""
    found: list[str] = []
    for pattern in each(patterns):
        if group := _ALTERNATIVES.search(pattern):
            before, after = pattern[: group.start()], pattern[group.end() :]
            found += expanded(tuple(before + option.strip() + after for option in group[1].split(",")))
        else:
            found.append(pattern)
    return tuple(found)


def count_alternatives(pattern: str) -> int:
    """Return at least as many as `expanded` would give, without making them."""
    count = 1
    while groups := _ALTERNATIVES.findall(pattern):
        count *= math.prod(group.count(",") + 1 for group in groups)
        pattern = _ALTERNATIVES.sub("", pattern)
    return count


def with_contents(modules: Names) -> tuple[str, ...]:
    """Return patterns for these modules and for all that is inside them."""
    return tuple(f"{module}{rest}" for module in each(modules) for rest in ("", ".*", "/*"))


@functools.cache
def _compiled(patterns: Names) -> re.Pattern[str]:
    options = []
    for pattern in expanded(patterns):
        first, *rest = map(re.escape, pattern.split("*"))
        # Atomic groups take the first fit of each middle part, so that many stars cost no backtracking.
        options.append(
            first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{p}" for p in rest[-1:])
        )
    return re.compile("|".join(options) or "(?!)")


def matches(names: Iterable[str], patterns: Names) -> bool:
    """Say whether any of the names fits any of the patterns, from end to end."""
    return any(map(_compiled(patterns).fullmatch, names))


@functools.lru_cache(maxsize=100_000)
def matches_within(name: str, packages: tuple[str, ...], patterns: Names) -> bool:
    """Say whether a name fits any of the patterns, by itself or inside one of these packages."""
    return matches([name, *(f"{package}.{name}" for package in packages)], patterns)


def last_part(name: str) -> str:
    """Return what follows the last dot of a name or pattern. Call sites are indexed by it."""
    return name.rpartition(".")[2]
