"""Lays out boxes and arrows in layers, with Graphviz.

Graphviz gets only sizes and names that we make up (`box0`, `tag0`, `row0`), so no text of the repository
can reach its language or need its fonts. Left alone, it makes drawings too wide for a page. So:

1. A first run, without sizes, tells which layer each box is in, and their order from left to right.
2. A layer that is too wide is folded into several rows.
3. The label of arrow N becomes the node `tagN`, in a row of its own between the two ends.
4. A second run, with each node held in its row, gives the positions and the curves.

Steps 2 to 4 are repeated in ever narrower styles, until the caller has a drawing that fits.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import Arrow, Diagram, Stroke
from mkdocs_repoplan.site.diagrams.geometry import (
    HEAD_LENGTH,
    ArrowLabel,
    Connector,
    Drawing,
    Rectangle,
    box_shape,
)
from mkdocs_repoplan.site.diagrams.graphviz import Placement, place
from mkdocs_repoplan.site.diagrams.text_metrics import wrap_text

_GAP = 12
_POINTS_PER_INCH = 72
_FONT_SIZE = 11
"""Of an arrow's label, as in diagram.css."""
_ROW_GAP, _ROW_GAP_WITH_LABELS = 44, 26
"""Labels take rows of their own, which keep the boxes apart already."""
_SIDEWAYS_GAP_FACTOR = 1.8


@dataclass(frozen=True, slots=True)
class _LayoutStyle:
    text_width: int
    """How wide the text in a box may be. An arrow's label gets four fifths of that."""
    row_width: float = math.inf
    """A longer layer is folded into several rows."""
    sideways: bool = False
    """Layers follow each other from left to right."""


_STYLES = (
    _LayoutStyle(170),
    _LayoutStyle(150, sideways=True),
    _LayoutStyle(110),
    _LayoutStyle(130, 560),
    _LayoutStyle(110, 400),
    _LayoutStyle(110, 280),
)


def layered_drawings(diagram: Diagram, cache: Cache) -> Iterator[Drawing]:
    """Yield drawings, from the plainest to those that do most to save width."""
    names = {box.key: f"box{index}" for index, box in enumerate(diagram.boxes)}
    arrows = [replace(each, source=names[each.source], target=names[each.target]) for each in diagram.arrows]
    layers = _find_layers(list(names.values()), arrows, cache)
    if layers is None:
        return
    for style in _STYLES:
        shapes = {names[box.key]: box_shape(box, style.text_width) for box in diagram.boxes}
        labels = {
            f"tag{index}": ArrowLabel(wrap_text(arrow.label, _FONT_SIZE, style.text_width * 4 // 5))
            for index, arrow in enumerate(arrows)
            if arrow.label.strip()
        }
        areas = {name: shape.area for name, shape in shapes.items()}
        areas |= {name: label.area for name, label in labels.items()}
        box_rows = _fold(layers, areas, style.row_width)
        rows = _fold({**box_rows, **_label_layers(arrows, box_rows, labels)}, areas, style.row_width)
        placed = cache.stored(place, list(_statements(arrows, areas, rows, style)))
        if placed is None:
            continue
        yield Drawing(
            tuple(replace(shape, centre=placed.centres[name]) for name, shape in shapes.items()),
            tuple(
                _connector(index, arrow, labels, placed, upwards=_is_upwards(arrows[index], rows))
                for index, arrow in enumerate(diagram.arrows)
            ),
        )


def _find_layers(names: Sequence[str], arrows: Sequence[Arrow], cache: Cache) -> dict[str, float] | None:
    """Return the y of each box's layer, with the boxes ordered from left to right."""
    edges = []
    for arrow in arrows:
        if arrow.stroke is Stroke.INHERITS:
            # A base class stands above its subclasses.
            edges.append(f"{arrow.target}->{arrow.source}")
        else:
            edges.append(f"{arrow.source}->{arrow.target}")
    placed = cache.stored(place, [*names, *edges])
    if placed is None:
        return None
    centres = placed.centres
    return {name: centres[name].y for name in sorted(centres, key=lambda name: centres[name].x)}


def _fold(layers: Mapping[str, float], areas: Mapping[str, Rectangle], row_width: float) -> dict[str, int]:
    """Give each node a row number. The nodes of a layer that is too wide take turns among several rows."""
    rows: dict[str, int] = {}
    for _, group in groupby(sorted(layers, key=layers.__getitem__), layers.__getitem__):
        layer = list(group)
        folds = max(1, math.ceil(sum(areas[name].width + _GAP for name in layer) / row_width))
        first = max(rows.values(), default=-1) + 1
        rows |= {name: first + index % folds for index, name in enumerate(layer)}
    return rows


def _label_layers(
    arrows: Sequence[Arrow], rows: Mapping[str, int], labels: Mapping[str, ArrowLabel]
) -> dict[str, float]:
    """Put each label between two rows, at the less crowded end of its arrow."""
    degree = Counter(end for arrow in arrows for end in (arrow.source, arrow.target))
    layers = {}
    for index, arrow in enumerate(arrows):
        upper, lower = sorted((arrow.source, arrow.target), key=rows.__getitem__)
        layers[f"tag{index}"] = rows[upper] + 0.5 if degree[upper] <= degree[lower] else rows[lower] - 0.5
    return {name: layers[name] for name in labels}


def _is_upwards(arrow: Arrow, rows: Mapping[str, int]) -> bool:
    return rows[arrow.source] > rows[arrow.target]


def _statements(
    arrows: Sequence[Arrow], areas: Mapping[str, Rectangle], rows: Mapping[str, int], style: _LayoutStyle
) -> Iterator[str]:
    """Yield the DOT statements that hold each node in its row, at its size."""
    is_labelled = any(name.startswith("tag") for name in areas)
    row_gap: float = _ROW_GAP_WITH_LABELS if is_labelled else _ROW_GAP
    if style.sideways:
        row_gap *= _SIDEWAYS_GAP_FACTOR
    yield f"rankdir={'LR' if style.sideways else 'TB'}; nodesep={_inches(_GAP)}; ranksep={_inches(row_gap)}"
    yield 'node [shape=box fixedsize=true label="" width=0.01 height=0.01]'
    yield f"edge [arrowsize={HEAD_LENGTH / 10}]"
    # An unseen chain down the side holds every node in its row.
    yield "->".join(f"row{row}" for row in range(max(rows.values()) + 1))
    for name, area in areas.items():
        yield f"{name} [width={_inches(area.width)} height={_inches(area.height)}]"
        yield f"{{rank=same; row{rows[name]}; {name}}}"
    for index, arrow in enumerate(arrows):
        # A label is a node on the line, so that it covers nothing.
        via = f"tag{index}" if f"tag{index}" in areas else arrow.source
        legs = [(via, arrow.target, f"id=head{index}")]
        if via != arrow.source:
            legs.append((arrow.source, via, f"id=tail{index} arrowhead=none arrowtail=none"))
        # Sideways, a wide fan would otherwise crowd into the top and bottom of its box.
        ports = " tailport=e headport=w" if style.sideways and arrow.source != arrow.target else ""
        for start, end, settings in legs:
            if _is_upwards(arrow, rows):
                # Edges must run down the rows, so this one is reversed and has its head at its start.
                yield f"{end}->{start} [dir=back {settings}{ports}]"
            else:
                yield f"{start}->{end} [dir=forward {settings}{ports}]"


def _inches(pixels: float) -> str:
    return f"{pixels / _POINTS_PER_INCH:.3f}"


def _connector(
    index: int, arrow: Arrow, labels: Mapping[str, ArrowLabel], placed: Placement, *, upwards: bool
) -> Connector:
    """Put together the curve of arrow number `index`. One with a label has a leg on each side of it."""
    step = -1 if upwards else 1
    route = placed.routes[f"head{index}"]
    tip = route[0]
    curve = route[1:][::step]
    name = f"tag{index}"
    if name not in labels:
        return Connector(arrow, curve, tip, None)
    tail = placed.routes[f"tail{index}"][::step]
    centre = placed.centres[name]
    return Connector(arrow, (*tail, centre, centre, *curve), tip, replace(labels[name], centre=centre))
