"""The folded end of a page: every file with what it defines, its tests, and the pages that it is tied to."""

from collections import defaultdict

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.components.model import Component, names
from mkdocs_repoplan.pages.components.promises import where_tested
from mkdocs_repoplan.pages.model import Block, Folded, Line, PageLink, Section
from mkdocs_repoplan.pages.sections import make_table, summarise, table_and_bare_names
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.repo.model import File

_MAX_NAMES = 200
"""Of a whole page, shared among its files."""
_MIN_NAMES = 3
"""Of one file."""
_MAX_NEIGHBOURS = 6


def reference(component: Component, *, is_open: bool = False) -> list[Section]:
    """Return the section. It `is_open` on a page that has nothing else to show."""
    files, wording = component.files, component.wording
    if not files:
        return []
    defined: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in component.all_definitions:
        defined[symbol.path].append(symbol)
    limit = max(_MIN_NAMES, _MAX_NAMES // len(files))
    rows = [
        ((cite_file(file, file.path),), _contents(file, defined[file.path], limit, component))
        for file in files
    ]
    titles = wording.columns("component.reference")
    listing = table_and_bare_names(titles, rows, wording) if is_open else (make_table(titles, rows),)
    blocks: list[Block] = [*_neighbours(component), *where_tested(component), *listing]
    if not is_open:
        blocks = [Folded(wording.text("component.reference.summary"), tuple(blocks))]
    main_file = max(files, key=lambda file: component.context.importance.scores.get(file.path, 0))
    heading = wording.heading("component.reference.heading")
    return [Section("files", heading, tuple(blocks), (cite_file(main_file),))]


def _contents(file: File, definitions: list[Symbol], limit: int, component: Component) -> Line:
    """Return the authors' word on a file that is the page's own, and the names that the page has from it."""
    context = component.context
    about = (
        summarise(context.graph.symbols.get(file.path), context) if file.path in component.page.files else ()
    )
    return joined([about, names(definitions, component.wording, limit)])


def _neighbours(component: Component) -> list[Block]:
    """Name the pages whose code this one's uses most, and those that use it most."""
    context, slug = component.context, component.page.slug
    titles = {page.slug: page.title for page in context.plan.pages}
    strongest_first = sorted(context.crossings, key=lambda pair: (-context.crossings[pair].weight, pair))
    sides = {
        "uses": [used for user, used in strongest_first if user == slug],
        "used_by": [user for user, used in strongest_first if used == slug],
    }
    blocks: list[Block] = []
    for side, slugs in sides.items():
        if slugs:
            links = component.wording.listed(PageLink(each, titles[each]) for each in slugs[:_MAX_NEIGHBOURS])
            blocks.append(component.wording.paragraph(f"component.reference.{side}", pages=links))
    return blocks
