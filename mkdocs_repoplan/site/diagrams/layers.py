"""Lays out boxes in layers. Graphviz gets sizes only, so no text can reach its language or need its fonts."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mkdocs_repoplan.pages.model import Arrow, Diagram, Stroke
from mkdocs_repoplan.site.diagrams.geometry import HEAD_LENGTH, Connector, Drawing, Rectangle, Tag, card
from mkdocs_repoplan.site.diagrams.graphviz import Placement, place
from mkdocs_repoplan.site.diagrams.lettering import letter

_GAP = 12
_POINTS_PER_INCH = 72


@dataclass(frozen=True, slots=True)
class _Style:
    text_width: int
    row_width: float = math.inf
    """A longer layer is folded into several rows."""
    sideways: bool = False


_STYLES = (
    _Style(170),
    _Style(150, sideways=True),
    _Style(110),
    _Style(130, 560),
    _Style(110, 400),
    _Style(110, 280),
)


def in_layers(diagram: Diagram) -> Iterator[Drawing]:
    """Yield drawings, from the plainest to those that do most to save width."""
    names = {box.key: f"box{index}" for index, box in enumerate(diagram.boxes)}
    arrows = [replace(each, source=names[each.source], target=names[each.target]) for each in diagram.arrows]
    edges = [
        f"{each.target}->{each.source}" if each.stroke is Stroke.INHERITS else f"{each.source}->{each.target}"
        for each in arrows
    ]
    if not (first := place([*names.values(), *edges])):
        return
    sketch = first.centres
    layers = {name: sketch[name].y for name in sorted(sketch, key=lambda name: sketch[name].x)}
    for style in _STYLES:
        cards = {names[box.key]: card(box, style.text_width) for box in diagram.boxes}
        tags = {
            f"tag{index}": Tag(letter(arrow.label, 11, style.text_width * 4 // 5))
            for index, arrow in enumerate(arrows)
            if arrow.label.strip()
        }
        areas = {name: each.area for name, each in cards.items()} | {n: tag.area for n, tag in tags.items()}
        rows = _fold(layers, areas, style.row_width)
        rows = _fold({**rows, **_tag_layers(arrows, rows, tags)}, areas, style.row_width)
        if not (placed := place(_statements(arrows, areas, rows, style))):
            continue
        yield Drawing(
            tuple(replace(each, centre=placed.centres[name]) for name, each in cards.items()),
            tuple(
                _connector(index, arrow, tags, placed, upwards=_is_upwards(arrows[index], rows))
                for index, arrow in enumerate(diagram.arrows)
            ),
        )


def _fold(layers: Mapping[str, float], areas: Mapping[str, Rectangle], row_width: float) -> dict[str, int]:
    """Give each node a row, dealing a long layer out over several."""
    rows: dict[str, int] = {}
    for _, group in groupby(sorted(layers, key=layers.__getitem__), layers.__getitem__):
        layer = list(group)
        folds = max(1, math.ceil(sum(areas[name].width + _GAP for name in layer) / row_width))
        first = max(rows.values(), default=-1) + 1
        rows |= {name: first + index % folds for index, name in enumerate(layer)}
    return rows


def _tag_layers(
    arrows: Sequence[Arrow], rows: Mapping[str, int], tags: Mapping[str, Tag]
) -> dict[str, float]:
    """Put each label between two rows, at the less crowded end of its arrow."""
    degree = Counter(end for arrow in arrows for end in (arrow.source, arrow.target))
    layers = {}
    for index, arrow in enumerate(arrows):
        upper, lower = sorted((arrow.source, arrow.target), key=rows.__getitem__)
        layers[f"tag{index}"] = rows[upper] + 0.5 if degree[upper] <= degree[lower] else rows[lower] - 0.5
    return {name: layers[name] for name in tags}


def _is_upwards(arrow: Arrow, rows: Mapping[str, int]) -> bool:
    return rows[arrow.source] > rows[arrow.target]


def _statements(
    arrows: Sequence[Arrow], areas: Mapping[str, Rectangle], rows: Mapping[str, int], style: _Style
) -> Iterator[str]:
    is_labelled = any(name.startswith("tag") for name in areas)
    row_gap = (26 if is_labelled else 44) * (1.8 if style.sideways else 1)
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
            upwards = _is_upwards(arrow, rows)
            edge = f"{end}->{start} [dir=back" if upwards else f"{start}->{end} [dir=forward"
            yield f"{edge} {settings}{ports}]"


def _inches(pixels: float) -> str:
    return f"{pixels / _POINTS_PER_INCH:.3f}"


def _connector(
    index: int, arrow: Arrow, tags: Mapping[str, Tag], placed: Placement, *, upwards: bool
) -> Connector:
    step = -1 if upwards else 1
    route = placed.routes[f"head{index}"]
    tip, curve = route[0], route[1:][::step]
    if (name := f"tag{index}") not in tags:
        return Connector(arrow, curve, tip, None)
    tail, centre = placed.routes[f"tail{index}"][::step], placed.centres[name]
    return Connector(arrow, (*tail, centre, centre, *curve), tip, replace(tags[name], centre=centre))
