"""A drawing as data, in pixels, with y growing downwards."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_repoplan.pages.model import Arrow, Box
from mkdocs_repoplan.site.diagrams.lettering import Lettering, letter

HEAD_LENGTH = 9
_MARGIN = 8


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Rectangle:
    """An area around its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def corners(self) -> tuple[Point, Point]:
        return Point(self.left, self.top), Point(self.left + self.width, self.top + self.height)


@dataclass(frozen=True, slots=True)
class Card:
    """A box with its text set."""

    box: Box
    label: Lettering
    note: Lettering
    centre: Point = Point(0, 0)  # noqa: RUF009 - a tuple

    @property
    def area(self) -> Rectangle:
        width = max(self.label.width, self.note.width, 36) + 20
        return Rectangle(*self.centre, width, self.label.height + self.note.height + 16)


@dataclass(frozen=True, slots=True)
class Tag:
    """An arrow's label with its text set."""

    label: Lettering
    centre: Point = Point(0, 0)  # noqa: RUF009 - a tuple

    @property
    def area(self) -> Rectangle:
        return Rectangle(*self.centre, self.label.width + 8, self.label.height + 2)


@dataclass(frozen=True, slots=True)
class Connector:
    """An arrow on its way."""

    arrow: Arrow
    curve: tuple[Point, ...]
    """A start, then three points for each cubic Bézier segment. It ends where the head begins."""
    tip: Point
    tag: Tag | None

    @property
    def head(self) -> tuple[Point, Point, Point]:
        base = self.curve[-1]
        angle = math.atan2(self.tip.y - base.y, self.tip.x - base.x)
        dx, dy = 4 * math.sin(angle), -4 * math.cos(angle)
        return Point(base.x + dx, base.y + dy), self.tip, Point(base.x - dx, base.y - dy)


@dataclass(frozen=True, slots=True)
class Drawing:
    """All that a diagram shows."""

    cards: tuple[Card, ...]
    connectors: tuple[Connector, ...]
    lifelines: tuple[tuple[Point, Point], ...] = ()

    @property
    def frame(self) -> Rectangle:
        """Return the area that holds everything."""
        labelled: list[Card | Tag] = [*self.cards, *(each.tag for each in self.connectors if each.tag)]
        points = [point for each in labelled for point in each.area.corners]
        points += [point for each in self.connectors for point in each.curve]
        points += [end for _, end in self.lifelines]
        xs, ys = zip(*points or [Point(0, 0)], strict=True)
        width, height = (math.ceil(max(axis) - min(axis)) + 2 * _MARGIN for axis in (xs, ys))
        return Rectangle((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, width, height)


def card(box: Box, limit: int) -> Card:
    """Set a box's text within a width."""
    return Card(box, letter(box.label, 13, limit), letter(box.note, 11, limit))


def straight(start: Point, end: Point) -> tuple[Point, Point, Point]:
    """Return the segment that continues a curve in a straight line."""
    return start, end, end
