"""The page on HTTP routes."""

from itertools import groupby

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Code, Heading, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, shortest_end, summarise
from mkdocs_repoplan.pages.table_cells import cite_place, symbol_cell
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.surfaces.model import Route

_FEW = 2


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a table of routes for each file that declares any, or one for all where each file has few."""
    found = context.analysis.surfaces.routes
    files = {path: list(group) for path, group in groupby(found, lambda route: route.place.path)}
    if len(files) > MAX_SOURCES and len(found) <= _FEW * len(files):
        ordered = sorted(found, key=lambda route: route.path)
        sources = tuple(dict.fromkeys(cite_place(route.place) for route in ordered[:MAX_SOURCES]))
        return [Section("routes", None, _table(ordered, context), sources)]
    return [
        Section(
            f"routes:{path}",
            Heading(shortest_end(path, page.files)),
            _table(routes, context),
            (cite_place(routes[0].place.through(routes[-1].place)),),
        )
        for path, routes in files.items()
    ]


def _table(routes: list[Route], context: PageContext) -> tuple[Block, ...]:
    table = make_table(context.wording.columns("routes"), [_row(route, context) for route in routes])
    if all(route.rooted for route in routes):
        return (table,)
    return table, context.wording.paragraph("routes.incomplete")


def _row(route: Route, context: PageContext) -> tuple[Line, ...]:
    shown = route.path if route.rooted or "…" in route.path else f"…{route.path}"
    summary = summarise(context.graph.symbols.get(route.handler or ""), context)
    return (
        (Code(route.method),),
        (cite_place(route.place, shown),),
        symbol_cell(route.handler, context),
        summary,
    )
