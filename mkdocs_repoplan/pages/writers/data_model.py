"""The page on what the application stores."""

from collections.abc import Mapping, Sequence

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Heading, PageLink, Section
from mkdocs_repoplan.pages.sections import make_table
from mkdocs_repoplan.pages.system.cells import sources_of
from mkdocs_repoplan.pages.system.clusters import EntityLinks
from mkdocs_repoplan.pages.system.entities import describe_entity, find_writers
from mkdocs_repoplan.pages.system.entity_diagram import entity_diagram
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import DataEntity

_CENTRAL_ENTITIES = 3


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a section for each cluster of entities, with its diagram, after a guide to them all."""
    system, wording = context.analysis.system, context.wording
    entities = {entity.name: entity for entity in system.entities}
    links = context.entity_links
    related = [name for name in entities if links.neighbours[name]]
    clusters = {
        wording.text("data_model.clusters.heading", name=each[0]): each for each in links.clusters(related)
    }
    sections = [_guide(page, clusters, entities, links, context)] if len(clusters) > 1 else []
    sections += gap_notice(["entity"], (entity.place for entity in system.entities), context)
    if unrelated := [name for name in entities if not links.neighbours[name]]:
        clusters[wording.text("data_model.clusters.unrelated")] = unrelated

    writers = find_writers(system)
    for heading, names in clusters.items():
        blocks: list[Block] = []
        title = wording.text("data_model.diagram.title", name=names[0])
        if names is not unrelated and (diagram := entity_diagram(names, links, title, context)):
            blocks.append(diagram)
        for name in names:
            blocks.append(Heading(name, 3 if len(clusters) > 1 else 2))
            blocks += describe_entity(entities[name], writers.get(name, ()), context)
        sources = sources_of(entities[name].place for name in names)
        shown_heading = Heading(heading) if len(clusters) > 1 else None
        sections.append(Section(f"entities:{names[0]}", shown_heading, tuple(blocks), sources))
    return sections


def _guide(
    page: PlannedPage,
    clusters: Mapping[str, Sequence[str]],
    entities: Mapping[str, DataEntity],
    links: EntityLinks,
    context: PageContext,
) -> Section:
    """Name the central entities, and say which entities each cluster has."""
    wording = context.wording
    central = [entities[name] for name in links.ranked(entities)[:_CENTRAL_ENTITIES]]
    names = wording.listed(cite_place(entity.place, entity.name) for entity in central)
    lead = wording.paragraph("data_model.lead", count=len(entities), names=names)
    rows = [
        (
            (PageLink(page.slug, heading, heading),),
            wording.listed(PageLink(page.slug, name, name) for name in members),
        )
        for heading, members in clusters.items()
    ]
    table = make_table(wording.columns("data_model.clusters"), rows)
    return Section("clusters", None, (lead, table), sources_of(entity.place for entity in central))
