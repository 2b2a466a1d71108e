"""Lays out a call sequence: a lane for each box, a row for each call."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_repoplan.pages.model import Arrow, CallSequence
from mkdocs_repoplan.site.diagrams.geometry import HEAD_LENGTH, Connector, Drawing, Point, Tag, card, straight
from mkdocs_repoplan.site.diagrams.lettering import letter

_LOOP_WIDTH, _LOOP_HEIGHT = 30, 14


def in_lanes(sequence: CallSequence) -> Iterator[Drawing]:
    """Yield ever narrower drawings."""
    for limit in (220, 160, 125, 100):
        yield _draw(sequence, limit)


def _draw(sequence: CallSequence, limit: int) -> Drawing:
    cards = [card(box, limit) for box in sequence.boxes]
    lane = {box.key: index for index, box in enumerate(sequence.boxes)}
    spans = [sorted((lane[arrow.source], lane[arrow.target])) for arrow in sequence.arrows]
    # Only a call between neighbours is short of room: a loop's label may lie across the next lane.
    tags = [
        Tag(letter(arrow.label, 12, limit if right - left == 1 else max(limit, 190)))
        for arrow, (left, right) in zip(sequence.arrows, spans, strict=True)
    ]
    roomy = limit * min(0.8, 2.8 / len(cards))
    xs = [0.0]
    for index in range(1, len(cards)):
        beside = xs[-1] + (cards[index - 1].area.width + cards[index].area.width) / 2 + 12
        clear = [
            xs[left] + tag.area.width + 12
            for tag, (left, right) in zip(tags, spans, strict=True)
            if left < right == index
        ]
        xs.append(max(xs[-1] + roomy, beside, *clear))
    y = 6.0
    connectors = []
    for arrow, tag in zip(sequence.arrows, tags, strict=True):
        y += tag.area.height + 14
        connectors.append(_call(arrow, tag, Point(xs[lane[arrow.source]], y), xs[lane[arrow.target]]))
        y = connectors[-1].tip.y
    return Drawing(
        tuple(
            replace(each, centre=Point(x, -each.area.height / 2)) for each, x in zip(cards, xs, strict=True)
        ),
        tuple(connectors),
        tuple((Point(x, 0), Point(x, y + 16)) for x in xs),
    )


def _call(arrow: Arrow, tag: Tag, start: Point, to: float) -> Connector:
    side = -1 if to < start.x else 1
    centre = Point(start.x + side * (tag.area.width / 2 + 4), start.y - tag.area.height / 2 - 2)
    if arrow.source == arrow.target:
        tip = Point(to, start.y + _LOOP_HEIGHT)
        turn, far = to + _LOOP_WIDTH - 9, to + _LOOP_WIDTH
        way: tuple[Point, ...] = (
            *straight(start, Point(turn, start.y)),
            *(Point(far, start.y), Point(far, tip.y), Point(turn, tip.y)),
            *straight(Point(turn, tip.y), Point(to + HEAD_LENGTH, tip.y)),
        )
    else:
        tip = Point(to, start.y)
        way = straight(start, Point(to - side * HEAD_LENGTH, start.y))
    return Connector(arrow, (start, *way), tip, replace(tag, centre=centre) if tag.label.lines else None)
