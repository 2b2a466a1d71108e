"""Refuses YAML that would exhaust the stack or the memory, before anything is made of it."""

from collections.abc import Iterable

import yaml

MAX_DEPTH = 100
MAX_VALUES = 200_000


def check_limits(events: Iterable[yaml.Event]) -> None:
    """Raise a `ValueError` if what `yaml.parse` yields is too deep, or too large with aliases spelt out."""
    total = 0
    opened: list[tuple[str | None, int]] = []  # Each open collection's anchor, and the total at its start.
    sizes: dict[str | None, int] = {}  # How many values an alias of each anchor stands for.
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_DEPTH:
            raise ValueError(f"it nests more than {MAX_DEPTH} deep")
        if total > MAX_VALUES:
            raise ValueError(f"it has more than {MAX_VALUES:,} values, counting those that aliases repeat")
