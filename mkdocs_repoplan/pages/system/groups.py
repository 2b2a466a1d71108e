"""Divides routes by resource and settings by subject. Both are told by how a name begins."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from mkdocs_repoplan.system.model import UNKNOWN, EntryPoint, Setting

_Item = TypeVar("_Item")

_UNDIVIDED = 12
"""A list of up to so many is read at a glance."""
_LARGEST_GROUP = 20
_SMALLEST_GROUP = 3
_LAST = chr(sys.maxunicode)
"""Sorts after any part of a name."""
_SEGMENT = re.compile(r"/?[^/]+")
_NOT_A_RESOURCE = re.compile(rf"/?(api|rest|v\d[\w.]*|\{{.*\}}|{UNKNOWN})", re.I)
_WORD = re.compile(r"[_.:]*[^_.:]+")


@dataclass(frozen=True)
class PrefixGroup(Generic[_Item]):
    """Items whose names begin alike."""

    prefix: str
    items: list[_Item]
    is_rest: bool = False
    """Whether these are left over, after other groups have taken the rest of this prefix."""


def by_resource(routes: Sequence[EntryPoint]) -> list[PrefixGroup[EntryPoint]]:
    """Group routes by the start of their paths. `/api`, a version or a parameter is no resource by itself."""
    return _by_prefix(routes, lambda route: _SEGMENT.findall(route.name), _NOT_A_RESOURCE.fullmatch)


def by_subject(settings: Sequence[Setting]) -> list[PrefixGroup[Setting]]:
    """Group settings by the first words of their names, as in `SHOP_MAIL_HOST` or `shop.mail.host`."""
    return _by_prefix(settings, lambda setting: _WORD.findall(setting.name), lambda word: False)


def _by_prefix(
    items: Sequence[_Item], parts_of: Callable[[_Item], list[str]], is_filler: Callable[[str], object]
) -> list[PrefixGroup[_Item]]:
    """Divide items by the first part of their names, and divide again whichever group is too large.

    What is too little for a group of its own stays with the shorter prefix. The groups come in the order of
    their prefixes, with what is left of a prefix after its groups.
    """
    if len(items) <= _UNDIVIDED:
        return [PrefixGroup("", list(items), is_rest=True)] if items else []
    found: list[tuple[list[str], PrefixGroup[_Item]]] = []
    pending: list[tuple[list[str], list[_Item]]] = [([], list(items))]
    while pending:
        prefix, members = pending.pop()
        depth = len(prefix)
        by_next_part: dict[str, list[_Item]] = defaultdict(list)
        for member in members:
            by_next_part["".join(parts_of(member)[depth : depth + 1])].append(member)
        is_subject = bool(prefix) and not is_filler(prefix[-1])
        is_whole = is_subject and len(members) <= _LARGEST_GROUP
        split_off = set()
        for part, below in by_next_part.items():
            # A resource keeps its `/{id}` routes, unless these are so many that they must be divided too.
            least = _LARGEST_GROUP if is_subject and is_filler(part) else _SMALLEST_GROUP
            # The methods of one path are no resource yet.
            has_several_names = len({tuple(parts_of(each)) for each in below}) > 1
            if part and not is_whole and has_several_names and len(below) >= least:
                pending.append(([*prefix, part], below))
                split_off.add(part)
        kept = [each for each in members if "".join(parts_of(each)[depth : depth + 1]) not in split_off]
        if kept:
            is_rest = not prefix or (bool(split_off) and "" not in by_next_part)
            group = PrefixGroup("".join(prefix), kept, is_rest)
            found.append(([*prefix, _LAST] if is_rest else prefix, group))
    return [group for _, group in sorted(found, key=lambda each: each[0])]
