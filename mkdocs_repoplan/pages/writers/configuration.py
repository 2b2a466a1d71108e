"""The page on environment variables and settings classes."""

from itertools import groupby

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Heading, Inline, Line, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table
from mkdocs_repoplan.pages.table_cells import cite_place, code_cell, first_paragraph, symbol_cell
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.surfaces.model import Setting

_MAX_READERS = 3


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a section for each settings class, and one for the variables that are read directly."""
    settings = context.analysis.surfaces.settings
    classes = groupby((setting for setting in settings if setting.owner), lambda setting: setting.reader)
    sections = [_fields(list(fields), context) for _, fields in classes]
    variables = [list(reads) for _, reads in groupby((s for s in settings if not s.owner), lambda s: s.name)]
    if variables:
        columns = context.wording.columns("configuration.environment")
        table = make_table(columns, [_row(reads, context) for reads in variables])
        sources = tuple(dict.fromkeys(cite_place(reads[0].place) for reads in variables[:MAX_SOURCES]))
        heading = context.wording.heading("configuration.environment.heading")
        sections.append(Section("environment", heading, (table,), sources))
    return sections


def _fields(fields: list[Setting], context: PageContext) -> Section:
    rows = [((cite_place(f.place, f.name),), code_cell(f.default), first_paragraph(f.help)) for f in fields]
    intro = context.wording.paragraph(
        "configuration.fields.lead", symbol=symbol_cell(fields[0].reader, context)
    )
    table = make_table(context.wording.columns("configuration.fields"), rows)
    source = cite_place(fields[0].place.through(fields[-1].place))
    return Section(f"settings:{fields[0].reader}", Heading(fields[0].owner), (intro, table), (source,))


def _row(reads: list[Setting], context: PageContext) -> tuple[Line, ...]:
    places = {context.graph.symbols[read.reader or ""].qualname: read.place for read in reversed(reads)}
    readers = [cite_place(place, name) for name, place in places.items()][::-1]
    read_by = _listed(*readers[:_MAX_READERS])
    if more := len(readers[_MAX_READERS:]):
        read_by = context.wording.line("configuration.environment.more_readers", names=read_by, count=more)
    defaults = [code for default in dict.fromkeys(r.default for r in reads) for code in code_cell(default)]
    name = cite_place(reads[0].place, reads[0].name)
    return (name,), _listed(*defaults), read_by


def _listed(*items: Inline) -> Line:
    return tuple(part for item in items for part in (", ", item))[1:]
