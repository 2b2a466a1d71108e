"""A page's share of the system model: its data, its ways in and its settings."""

from collections.abc import Sequence

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.definitions import describe_bases
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.model import Block, Bullets, Code, Folded, Line, PageLink, Section
from mkdocs_repoplan.pages.sections import doc_paragraph
from mkdocs_repoplan.pages.system.cells import joined, sources_of
from mkdocs_repoplan.pages.system.entities import describe_relations, own_fields
from mkdocs_repoplan.pages.system.entity_diagram import entity_diagram
from mkdocs_repoplan.pages.system.entry_points import entry_point_table
from mkdocs_repoplan.pages.system.guards import shared_guards
from mkdocs_repoplan.pages.system.settings import settings_table
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.system.model import DataEntity, EffectKind, EntryKind, EntryPoint, Setting

_MAX_ENTITIES = 12
_MAX_FIELDS = 16
_MAX_ENTRY_POINTS = 15
_MAX_SETTINGS = 15
_MAX_REPEATS = 2
"""The pages on which a setting without a description may stand."""


def data(component: Component, described: Symbol | None) -> list[Section]:
    """Return a diagram of the page's entities, and what each of the main ones holds.

    `described` is the definition with whose doc comment the page opens, which is not repeated.
    """
    context, wording = component.context, component.wording
    by_name = {entity.name: entity for entity in component.entities}
    if not by_name:
        return []
    links = context.entity_links
    names = links.ranked(by_name)
    entities = [by_name[name] for name in names[:_MAX_ENTITIES]]
    blocks: list[Block] = []
    title = wording.text("data_model.diagram.title", name=names[0])
    # The diagram of all entities is on the data model's page.
    is_share = len(names) < len(context.analysis.system.entities) and len(names) <= _MAX_ENTITIES
    if is_share and (diagram := entity_diagram(names, links, title, context)):
        blocks.append(diagram)
    blocks.append(Bullets(tuple(_entity(entity, component, described) for entity in entities)))
    if len(names) > _MAX_ENTITIES:
        blocks += _pointer("component.data.rest", PageKind.DATA_MODEL, component)
    heading = wording.heading("component.data.heading")
    return [Section("data", heading, tuple(blocks), sources_of(entity.place for entity in entities))]


def _entity(entity: DataEntity, component: Component, described: Symbol | None) -> Line:
    """Return the authors' word on an entity, its fields besides its keys, and its relations."""
    context = component.context
    fields = [Code(name) for name in own_fields(entity)]
    symbol = context.graph.symbols.get(entity.id or "")
    phrases = [] if symbol == described else [doc_paragraph(symbol, context)]
    if fields:
        sentence = "fields" if len(fields) <= _MAX_FIELDS else "some_fields"
        listed = context.wording.listed(fields[:_MAX_FIELDS])
        phrases.append(context.wording.line(f"component.data.{sentence}", names=listed))
    elif symbol:
        # Where the class declares no fields, as in Rails without a schema, its bases say most.
        phrases.append(describe_bases(component, symbol))
    about = joined([*phrases, *describe_relations(entity, context)])
    return joined([(cite_place(entity.place, entity.name),), about], ": ")


def ways_in(component: Component) -> list[Section]:
    """Return a table of the page's entry points. Of many, those that change something stay open."""
    context, wording = component.context, component.wording
    entries = component.entry_points
    if not entries:
        return []
    routes = [entry for entry in entries if entry.kind is EntryKind.ROUTE]
    paragraphs, usual = shared_guards(routes, context)
    blocks: list[Block] = [*paragraphs]

    def tables(entries: Sequence[EntryPoint]) -> list[Block]:
        found: list[Block] = []
        for kind in EntryKind:
            if of_kind := [entry for entry in entries if entry.kind is kind]:
                stated = usual if kind is EntryKind.ROUTE else ()
                found += entry_point_table(of_kind, context, stated)
        return found

    ranked = sorted(entries, key=_rank)
    blocks += tables(ranked[:_MAX_ENTRY_POINTS])
    if rest := ranked[_MAX_ENTRY_POINTS:]:
        blocks.append(Folded(wording.text("component.ways_in.rest"), tuple(tables(rest))))
    heading = wording.heading("component.ways_in.heading")
    return [Section("ways-in", heading, tuple(blocks), sources_of(entry.place for entry in ranked))]


def _rank(entry: EntryPoint) -> tuple[bool, int]:
    """Put first what runs by itself, which is easily overlooked, and then what does most."""
    changes = {(each.kind, each.target) for each in entry.effects if each.kind is not EffectKind.READ}
    return not entry.schedule, -len(changes)


def settings(component: Component) -> list[Section]:
    """Return the settings that the page's code reads. A page that reads very many only points to them all."""
    own = [each for each in component.settings if not _is_left_to_configuration(each, component)]
    blocks: list[Block] = [*settings_table(own, component.context)]
    if len(own) > _MAX_SETTINGS:
        blocks = _pointer("component.settings.many", PageKind.CONFIGURATION, component) or blocks
    heading = component.wording.heading("component.settings.heading")
    return (
        [Section("settings", heading, tuple(blocks), sources_of(each.place for each in own))] if own else []
    )


def _is_left_to_configuration(setting: Setting, component: Component) -> bool:
    """True for a setting without a description that many pages read, if the wiki has a page on settings."""
    context = component.context
    if setting.description or all(page.kind is not PageKind.CONFIGURATION for page in context.plan.pages):
        return False
    return len({page.slug for page in context.homes.readers(setting) if page}) > _MAX_REPEATS


def _pointer(sentence: str, kind: PageKind, component: Component) -> list[Block]:
    """Return a sentence that links to a standard page, if the wiki has that page."""
    page = next((each for each in component.context.plan.pages if each.slug == kind.value), None)
    return [component.wording.paragraph(sentence, page=PageLink(page.slug, page.title))] if page else []
