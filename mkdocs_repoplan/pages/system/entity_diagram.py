"""Draws entities and their relations, with cardinalities."""

from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, Stroke
from mkdocs_repoplan.pages.system.cells import first_few
from mkdocs_repoplan.pages.system.clusters import EntityLink, EntityLinks

_MAX_BOXES = 15
_MAX_ARROWS = 24
_ROOMY_ARROWS = 16
"""A neighbour is only added while the diagram keeps to so many arrows."""
_MAX_OMITTED_NAMES = 4


def entity_diagram(
    names: Sequence[str], links: EntityLinks, title: str, context: PageContext
) -> Diagram | None:
    """Draw these entities, and as many of their neighbours as fit. Return None if nothing relates them."""
    members = set(names[:_MAX_BOXES])
    inner = [link for link in links.links if link.source in members and link.target in members]
    outer: dict[str, list[EntityLink]] = defaultdict(list)
    for link in links.links:
        if (link.source in members) != (link.target in members):
            outer[link.target if link.source in members else link.source].append(link)

    shown = inner[:_MAX_ARROWS]
    neighbours: list[str] = []
    omitted = []
    # What the members refer to tells more about them than what refers to them.
    for name in sorted(outer, key=lambda name: (-sum(link.source == name for link in outer[name]), name)):
        has_room = len(members) + len(neighbours) < _MAX_BOXES
        if has_room and len(shown) + len(outer[name]) <= _ROOMY_ARROWS:
            neighbours.append(name)
            shown += outer[name]
        else:
            omitted.append(name)
    if not shown:
        return None

    wording = context.wording
    places = {name: outer[name][0].place for name in neighbours}
    places |= {entity.name: entity.place for entity in context.analysis.system.entities}
    boxes = [
        Box(name, name, cite_place(places[name]), outside=name not in members)
        for name in (*names[:_MAX_BOXES], *neighbours)
    ]
    arrows = []
    for link in shown:
        label = wording.text(f"data_model.diagram.{link.cardinality}")
        arrows.append(Arrow(link.source, link.target, label, cite_place(link.place), Stroke.RELATES))
    notes = [wording.text("data_model.diagram.legend")]
    if neighbours:
        notes.append(wording.text("data_model.diagram.outside"))
    if omitted:
        listed = "".join(map(str, first_few(omitted, _MAX_OMITTED_NAMES, context)))
        notes.append(wording.text("data_model.diagram.omitted", names=listed))
    if len(inner) > _MAX_ARROWS:
        notes.append(wording.text("data_model.diagram.more_arrows", count=len(inner) - _MAX_ARROWS))
    return Diagram(title, tuple(boxes), tuple(arrows), " ".join(notes))
