"""The page on HTTP routes."""

from collections.abc import Collection, Iterator, Sequence

from mkdocs_repoplan.pages.behaviour.access import access_sections
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Heading, PageLink, Paragraph, Section
from mkdocs_repoplan.pages.sections import summarise
from mkdocs_repoplan.pages.system.cells import sources_of
from mkdocs_repoplan.pages.system.entry_points import entry_point_table
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.pages.system.groups import PrefixGroup, by_resource
from mkdocs_repoplan.pages.system.guards import common_guards, list_guards, routine_guards, shared_guards
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import EntryKind, EntryPoint

_FEW_RESOURCES = 4
"""So many need no index to find one's way among them."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return what holds for all routes, and then a section for each resource."""
    routes = context.analysis.system.of_kind(EntryKind.ROUTE)
    resources = {_title(group, context): group.items for group in by_resource(routes)}
    everywhere = common_guards(routes)

    opening: list[Block] = []
    if everywhere:
        names = list_guards(everywhere.values(), context)
        opening.append(context.wording.paragraph("routes.guards.page", names=names))
    if routine := [guard for name, guard in routine_guards(context).items() if name not in everywhere]:
        opening.append(
            context.wording.paragraph("routes.guards.routine", names=list_guards(routine, context))
        )
    if len(resources) > _FEW_RESOURCES:
        links = context.wording.listed(PageLink(page.slug, title, title) for title in resources)
        opening.append(context.wording.paragraph("routes.resources.index", count=len(routes), links=links))
    sections = gap_notice([EntryKind.ROUTE], (route.place for route in routes), context)
    if opening:
        sources = sources_of(guard.place for guard in everywhere.values())
        sections.append(Section("resources", None, tuple(opening), sources or sources_of([routes[0].place])))

    access = access_sections(context)
    sections += access

    for title, members in resources.items():
        heading = Heading(title) if len(resources) > 1 else None
        if access and not heading:
            heading = context.wording.heading("routes.resources.all")
        blocks = tuple(_resource(members, everywhere, context))
        sections.append(
            Section(f"routes:{title}", heading, blocks, sources_of(each.place for each in members))
        )
    return sections


def _title(group: PrefixGroup[EntryPoint], context: PageContext) -> str:
    if not group.prefix:
        return context.wording.text("routes.resources.rest")
    if group.is_rest:
        return context.wording.text("routes.resources.rest_below", prefix=group.prefix)
    return group.prefix


def _resource(
    routes: Sequence[EntryPoint], everywhere: Collection[str], context: PageContext
) -> Iterator[Block]:
    """Yield the authors' word on a resource, the guards that its routes share, and their table."""
    wording = context.wording
    classes = {route.handler_class for route in routes}
    # Where the class itself is the handler, its row has these words.
    is_shared = len(classes) == 1 and classes.isdisjoint(route.handler for route in routes)
    if is_shared and (about := summarise(context.graph.symbols.get(classes.pop() or ""), context)):
        yield Paragraph(about)
    paragraphs, usual = shared_guards(routes, context, everywhere)
    yield from paragraphs
    yield from entry_point_table(routes, context, [*everywhere, *usual])
    if not all(route.complete for route in routes):
        yield wording.paragraph("routes.incomplete")
