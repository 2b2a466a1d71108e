"""A drawing as data, in pixels, with y growing downwards."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_repoplan.pages.model import Arrow, Box
from mkdocs_repoplan.site.diagrams.text_metrics import WrappedText, wrap_text

HEAD_LENGTH = 9
"""Of an arrow's head."""
_HEAD_HALF_WIDTH = 4
_MARGIN = 8
_NAME_FONT_SIZE, _NOTE_FONT_SIZE = 13, 11
"""As in diagram.css."""
_LEAST_TEXT_WIDTH = 36
_BOX_PADDING_X, _BOX_PADDING_Y = 20, 16
_LABEL_PADDING_X, _LABEL_PADDING_Y = 8, 2
"""Paddings count both sides together."""


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Rectangle:
    """A rectangle, given by its centre and its size."""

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
class BoxShape:
    """A box as it is drawn: its wrapped text and its position."""

    box: Box
    label: WrappedText
    note: WrappedText
    centre: Point = Point(0, 0)  # noqa: RUF009 - a tuple

    @property
    def area(self) -> Rectangle:
        width = max(self.label.width, self.note.width, _LEAST_TEXT_WIDTH) + _BOX_PADDING_X
        return Rectangle(*self.centre, width, self.label.height + self.note.height + _BOX_PADDING_Y)


@dataclass(frozen=True, slots=True)
class ArrowLabel:
    """An arrow's label as it is drawn."""

    text: WrappedText
    centre: Point = Point(0, 0)  # noqa: RUF009 - a tuple

    @property
    def area(self) -> Rectangle:
        return Rectangle(
            *self.centre, self.text.width + _LABEL_PADDING_X, self.text.height + _LABEL_PADDING_Y
        )


@dataclass(frozen=True, slots=True)
class Connector:
    """An arrow as it is drawn."""

    arrow: Arrow
    curve: tuple[Point, ...]
    """A start, then three points for each cubic Bézier segment. It ends where the head begins."""
    tip: Point
    label: ArrowLabel | None

    @property
    def head(self) -> tuple[Point, Point, Point]:
        """The corners of the arrow's head."""
        base = self.curve[-1]
        angle = math.atan2(self.tip.y - base.y, self.tip.x - base.x)
        dx = _HEAD_HALF_WIDTH * math.sin(angle)
        dy = -_HEAD_HALF_WIDTH * math.cos(angle)
        return Point(base.x + dx, base.y + dy), self.tip, Point(base.x - dx, base.y - dy)


@dataclass(frozen=True, slots=True)
class Drawing:
    """All that a diagram shows."""

    boxes: tuple[BoxShape, ...]
    connectors: tuple[Connector, ...]
    lifelines: tuple[tuple[Point, Point], ...] = ()
    """The vertical line below each box of a call sequence."""

    @property
    def frame(self) -> Rectangle:
        """The rectangle that holds everything, with a margin."""
        points = [end for _, end in self.lifelines]
        for shape in self.boxes:
            points += shape.area.corners
        for connector in self.connectors:
            points += connector.curve
            if connector.label:
                points += connector.label.area.corners
        xs, ys = zip(*points or [Point(0, 0)], strict=True)
        width = math.ceil(max(xs) - min(xs)) + 2 * _MARGIN
        height = math.ceil(max(ys) - min(ys)) + 2 * _MARGIN
        return Rectangle((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, width, height)


def box_shape(box: Box, text_width: int) -> BoxShape:
    """Wrap a box's text to a width. The shape has no position yet."""
    label = wrap_text(box.label, _NAME_FONT_SIZE, text_width)
    return BoxShape(box, label, wrap_text(box.note, _NOTE_FONT_SIZE, text_width))


def straight(start: Point, end: Point) -> tuple[Point, Point, Point]:
    """Return the three points of a Bézier segment that is a straight line."""
    return start, end, end
