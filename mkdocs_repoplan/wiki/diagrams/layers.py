"""Lays out boxes in layers. Graphviz gets sizes only, so no text can reach its language or need its fonts."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from mkdocs_repoplan.wiki.diagrams.geometry import HEAD_LENGTH, Card, Connector, Drawing, Rectangle, Tag, card
from mkdocs_repoplan.wiki.diagrams.graphviz import Placement, place
from mkdocs_repoplan.wiki.diagrams.lettering import letter
from mkdocs_repoplan.wiki.model import Arrow, Diagram, Stroke

_GAP = 14
_POINTS_PER_INCH = 72
_STYLE = (
    f"nodesep={_GAP / _POINTS_PER_INCH:.3f}; ranksep=0.28",
    'node [shape=box fixedsize=true label="" width=0.01 height=0.01]',
    f"edge [arrowsize={HEAD_LENGTH / 10}]",
)


def in_layers(diagram: Diagram) -> Iterator[Drawing]:
    """Yield ever narrower drawings, by wrapping text sooner and folding long layers into rows."""
    names = {box.key: f"box{index}" for index, box in enumerate(diagram.boxes)}
    arrows = [replace(each, source=names[each.source], target=names[each.target]) for each in diagram.arrows]
    edges = [
        f"{each.target}->{each.source}" if each.stroke is Stroke.INHERITS else f"{each.source}->{each.target}"
        for each in arrows
    ]
    sketch = place([*names.values(), *edges])
    for limit, row_width in ((170, 730), (125, 620), (125, 460)):
        cards = {names[box.key]: card(box, limit) for box in diagram.boxes}
        tags = [Tag(letter(arrow.label, 11, limit * 3 // 4)) for arrow in arrows]
        rows = _rows(cards, sketch, row_width)
        placed = place(_statements(cards, arrows, tags, rows))
        connectors = (
            replace(_connector(index, arrow, tags[index], rows, placed), arrow=diagram.arrows[index])
            for index, arrow in enumerate(arrows)
        )
        yield Drawing(
            tuple(replace(each, centre=placed.centres[name]) for name, each in cards.items()),
            tuple(connectors),
        )


def _rows(cards: Mapping[str, Card], sketch: Placement, row_width: int) -> dict[str, int]:
    """Number the rows of the boxes 0, 2, 4... The odd rows are for the labels of arrows."""
    rows: dict[str, int] = {}
    in_order = sorted(cards, key=lambda name: sketch.centres[name][::-1])
    for _, group in groupby(in_order, lambda name: sketch.centres[name].y):
        layer = list(group)
        folds = min(len(layer), math.ceil(sum(cards[name].area.width + _GAP for name in layer) / row_width))
        first = max(rows.values(), default=-2) + 2
        rows |= {name: first + 2 * (index % folds) for index, name in enumerate(layer)}
    return rows


def _statements(
    cards: Mapping[str, Card], arrows: list[Arrow], tags: list[Tag], rows: Mapping[str, int]
) -> Iterator[str]:
    yield from _STYLE
    # An unseen chain down the side holds every node in its row.
    yield "->".join(f"row{row}" for row in range(max(rows.values()) + 2)) + " [style=invis]"
    for name, each in cards.items():
        yield _node(name, each.area, rows[name])
    degree = Counter(end for arrow in arrows for end in (arrow.source, arrow.target))
    for index, (arrow, tag) in enumerate(zip(arrows, tags, strict=True)):
        upwards = rows[arrow.source] > rows[arrow.target]
        upper, lower = (arrow.target, arrow.source) if upwards else (arrow.source, arrow.target)
        if not tag.label.lines:
            yield f"{upper}->{lower} [id=head{index} dir={'back' if upwards else 'forward'}]"
            continue
        # A label is a node on the line, so that it covers nothing. It stands at the less crowded end.
        name = f"tag{index}"
        yield _node(name, tag.area, rows[upper] + 1 if degree[upper] <= degree[lower] else rows[lower] - 1)
        if upwards:
            yield f"{upper}->{name} [id=head{index} dir=back]; {name}->{lower} [id=tail{index} dir=none]"
        else:
            yield f"{upper}->{name} [id=tail{index} dir=none]; {name}->{lower} [id=head{index}]"


def _node(name: str, area: Rectangle, row: int) -> str:
    size = f"width={area.width / _POINTS_PER_INCH:.3f} height={area.height / _POINTS_PER_INCH:.3f}"
    return f"{name} [{size}]; {{rank=same; row{row}; {name}}}"


def _connector(index: int, arrow: Arrow, tag: Tag, rows: Mapping[str, int], placed: Placement) -> Connector:
    step = -1 if rows[arrow.source] > rows[arrow.target] else 1
    route = placed.routes[f"head{index}"]
    tip, curve = route[0], route[1:][::step]
    if not tag.label.lines:
        return Connector(arrow, curve, tip, None)
    tail = placed.routes[f"tail{index}"][::step]
    centre = placed.centres[f"tag{index}"]
    return Connector(arrow, (*tail, centre, centre, *curve), tip, replace(tag, centre=centre))
