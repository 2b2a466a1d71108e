"""The ancestors of a class, kept so that a deep hierarchy costs little more per class than a flat one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from mkdocs_repoplan.graph.resolution.index import Entity
from mkdocs_repoplan.graph.resolution.values import (
    Object,
    TypeVariable,
    Values,
    substituted,
    substituted_object,
    variables,
)

_MIN_SKIP = 4
"""Fewer links than this are walked faster than the names of their members are collected."""

MemberNames = Callable[[Entity], Iterable[str]]


class Lineage:
    """Classes in the order in which they are searched for a member: `classes`, and then all of `rest`.

    It is a linked list, so that a class with one base adds one link to the lineage of that base and copies
    nothing. It is a skip list too. The link at height 4, 8, 12, 16... stands for a stretch of 4, 8, 4,
    16... links, as in a Fenwick tree, and a search passes a stretch that lacks its name in one step.
    """

    __slots__ = ("_after_stretch", "_height", "_names", "_variables", "classes", "rest")

    def __init__(self, classes: tuple[Object, ...], rest: Lineage | None = None) -> None:
        self.classes, self.rest = classes, rest
        self._height: int = rest._height + 1 if rest else 1
        self._variables: frozenset[TypeVariable] = frozenset(variables(classes)).union(
            rest._variables if rest else ()
        )
        self._names: set[str] | None = None
        after = rest
        while after and after._height > self._height - self._stretch:
            after = after._after_stretch
        self._after_stretch: Lineage | None = after

    @property
    def _stretch(self) -> int:
        """The number of links that this one stands for: the largest power of two that divides its height."""
        return self._height & -self._height

    def __iter__(self) -> Iterator[Object]:
        link: Lineage | None = self
        while link:
            yield from link.classes
            link = link.rest

    def links_with(self, name: str, member_names: MemberNames) -> Iterator[Lineage]:
        """Yield, in order, the links whose own classes may have a member of this name."""
        link: Lineage | None = self
        while link:
            if link._stretch >= _MIN_SKIP and name not in link._names_in_stretch(member_names):
                link = link._after_stretch
            else:
                yield link
                link = link.rest

    def _names_in_stretch(self, member_names: MemberNames) -> set[str]:
        if self._names is None:
            self._names = set()
            link: Lineage | None = self
            while link and link is not self._after_stretch:
                for each in link.classes:
                    self._names.update(member_names(each.cls))
                link = link.rest
        return self._names

    def with_arguments(self, context: Mapping[str, Values]) -> Lineage:
        """Return the lineage with type parameters filled in. The links that do not change are shared."""
        changed = []
        link: Lineage | None = self
        while link and any(substituted((each,), context) != (each,) for each in link._variables):
            changed.append(link)
            link = link.rest
        for old in reversed(changed):
            link = Lineage(tuple(substituted_object(each, context) for each in old.classes), link)
        return link or self


def linearized(orders: list[list[Entity]]) -> list[Entity]:
    """Merge orders of classes as Python does (C3). Where they contradict each other, the first one wins."""
    stacks = [order[::-1] for order in orders]
    waiting = Counter(cls for order in orders for cls in order[1:])  # How often each is behind another.
    merged: dict[Entity, None] = {}
    while stacks := [stack for stack in stacks if stack]:
        heads = (stack[-1] for stack in stacks if not waiting[stack[-1]])
        merged[next(heads, stacks[0][-1])] = None
        for stack in stacks:
            while stack and stack[-1] in merged:
                stack.pop()
                if stack:
                    waiting[stack[-1]] -= 1
    return list(merged)
