"""Lays out a call sequence: a vertical lane for each box, and a row for each call.

Lanes are placed from left to right, each just far enough from those before it for the boxes and the
labels between them. Calls go down the page in their order. A call within one box is a small loop.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_repoplan.pages.model import Arrow, CallSequence
from mkdocs_repoplan.site.diagrams.geometry import (
    HEAD_LENGTH,
    ArrowLabel,
    BoxShape,
    Connector,
    Drawing,
    Point,
    box_shape,
    straight,
)
from mkdocs_repoplan.site.diagrams.text_metrics import wrap_text

_TEXT_WIDTHS = (220, 160, 125, 100)
"""How wide a label may be, in each attempt to fit the page."""
_FREE_LABEL_WIDTH = 190
"""The least width allowed to a label that is not squeezed between two neighbouring lanes."""
_FONT_SIZE = 12
"""Of a call's label, as in diagram.css."""
_LANE_SHARE, _ALL_LANES_SHARE = 0.8, 2.8
"""Lanes keep this part of a label's width apart, or less if all together would take more than the second."""
_GAP = 12
_FIRST_ROW, _ROW_GAP, _BELOW_LAST_ROW = 6.0, 14, 16
_LOOP_WIDTH, _LOOP_HEIGHT, _LOOP_CORNER = 30, 14, 9


@dataclass(frozen=True, slots=True)
class _CallRow:
    arrow: Arrow
    label: ArrowLabel
    left: int
    right: int
    """The indexes of the two lanes that it joins, whichever way it points."""


def sequence_drawings(sequence: CallSequence) -> Iterator[Drawing]:
    """Yield ever narrower drawings."""
    for text_width in _TEXT_WIDTHS:
        yield _draw(sequence, text_width)


def _draw(sequence: CallSequence, text_width: int) -> Drawing:
    shapes = [box_shape(box, text_width) for box in sequence.boxes]
    lanes = {box.key: index for index, box in enumerate(sequence.boxes)}
    rows = []
    for arrow in sequence.arrows:
        left, right = sorted((lanes[arrow.source], lanes[arrow.target]))
        # Only a call between neighbours is short of room: a loop's label may lie across the next lane.
        width = text_width if right - left == 1 else max(text_width, _FREE_LABEL_WIDTH)
        rows.append(_CallRow(arrow, ArrowLabel(wrap_text(arrow.label, _FONT_SIZE, width)), left, right))
    xs = _lane_positions(shapes, rows, text_width)

    y = _FIRST_ROW
    connectors = []
    for row in rows:
        y += row.label.area.height + _ROW_GAP
        connector = _connector(row, Point(xs[lanes[row.arrow.source]], y), xs[lanes[row.arrow.target]])
        connectors.append(connector)
        y = connector.tip.y
    # The boxes stand on the line y = 0, from which their lifelines hang.
    boxes = [
        replace(each, centre=Point(x, -each.area.height / 2)) for each, x in zip(shapes, xs, strict=True)
    ]
    lifelines = [(Point(x, 0), Point(x, y + _BELOW_LAST_ROW)) for x in xs]
    return Drawing(tuple(boxes), tuple(connectors), tuple(lifelines))


def _lane_positions(shapes: Sequence[BoxShape], rows: Sequence[_CallRow], text_width: int) -> list[float]:
    """Return the x of each lane: clear of the box before it, and of each label of a call that ends there."""
    least_distance = text_width * min(_LANE_SHARE, _ALL_LANES_SHARE / len(shapes))
    xs = [0.0]
    for index in range(1, len(shapes)):
        past_box = xs[-1] + (shapes[index - 1].area.width + shapes[index].area.width) / 2 + _GAP
        past_labels = [
            xs[row.left] + row.label.area.width + _GAP for row in rows if row.left < row.right == index
        ]
        xs.append(max(xs[-1] + least_distance, past_box, *past_labels))
    return xs


def _connector(row: _CallRow, start: Point, target_x: float) -> Connector:
    """Draw a call from `start` to the lane at `target_x`, with its label above its beginning."""
    direction = -1 if target_x < start.x else 1
    if row.arrow.source == row.arrow.target:
        tip = Point(target_x, start.y + _LOOP_HEIGHT)
        turn = target_x + _LOOP_WIDTH - _LOOP_CORNER
        far = target_x + _LOOP_WIDTH
        segments: tuple[Point, ...] = (
            *straight(start, Point(turn, start.y)),
            *(Point(far, start.y), Point(far, tip.y), Point(turn, tip.y)),
            *straight(Point(turn, tip.y), Point(target_x + HEAD_LENGTH, tip.y)),
        )
    else:
        tip = Point(target_x, start.y)
        segments = straight(start, Point(target_x - direction * HEAD_LENGTH, start.y))
    area = row.label.area
    centre = Point(start.x + direction * (area.width / 2 + 4), start.y - area.height / 2 - 2)
    label = replace(row.label, centre=centre) if row.label.text.lines else None
    return Connector(row.arrow, (start, *segments), tip, label)
