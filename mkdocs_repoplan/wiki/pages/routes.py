"""The page on HTTP routes."""

from itertools import groupby

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.surfaces.model import Route
from mkdocs_repoplan.wiki.declared import cite_place, symbol_cell
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.model import Block, Code, Heading, Line, Paragraph, Section
from mkdocs_repoplan.wiki.sections import make_table, summarise

_UNPROVED = "A path with … has a part that could not be read from the code, such as the prefix of its router."


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return a table of routes for each file that declares any."""
    sections = []
    for path, group in groupby(evidence.surfaces.routes, lambda route: route.place.path):
        routes = list(group)
        rows = [_row(route, evidence) for route in routes]
        blocks: list[Block] = [make_table(("Method", "Path", "Handler", "Summary"), rows)]
        if not all(route.rooted for route in routes):
            blocks.append(Paragraph((_UNPROVED,)))
        source = cite_place(routes[0].place.through(routes[-1].place))
        heading = Heading(_title(path, page.files))
        sections.append(Section(f"routes:{path}", heading, tuple(blocks), (source,)))
    return sections


def _title(path: str, paths: tuple[str, ...]) -> str:
    """Return the shortest end of a path that tells it from the others."""
    parts = path.split("/")
    ends = ("/".join(parts[-count:]) for count in range(1, len(parts)))
    return next((end for end in ends if sum(f"/{p}".endswith(f"/{end}") for p in paths) == 1), path)


def _row(route: Route, evidence: Evidence) -> tuple[Line, ...]:
    shown = route.path if route.rooted or "…" in route.path else f"…{route.path}"
    summary = summarise(evidence.graph.symbols.get(route.handler or ""), evidence)
    return (
        (Code(route.method),),
        (cite_place(route.place, shown),),
        symbol_cell(route.handler, evidence),
        summary,
    )
