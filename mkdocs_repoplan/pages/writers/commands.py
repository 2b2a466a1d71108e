"""The page on the command line."""

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Heading, Paragraph, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table
from mkdocs_repoplan.pages.table_cells import cite_place, code_cell, first_paragraph, symbol_cell
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.surfaces.model import Command


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a table of the commands if there are several, and the options of each."""
    commands = context.analysis.surfaces.commands
    if len(commands) < 2:
        return [_details(command, context) for command in commands]
    rows = [
        ((cite_place(c.place, c.label),), first_paragraph(c.help), symbol_cell(c.handler, context))
        for c in commands
    ]
    table = make_table(context.wording.columns("commands"), rows)
    sources = tuple(cite_place(command.place) for command in commands[:MAX_SOURCES])
    details = (_details(command, context) for command in commands if command.options)
    return [Section("commands", None, (table,), sources), *details]


def _details(command: Command, context: PageContext) -> Section:
    blocks: list[Block] = []
    if about := first_paragraph(command.help):
        blocks.append(Paragraph(about))
    if handler := symbol_cell(command.handler, context):
        blocks.append(context.wording.paragraph("commands.handler", symbol=handler))
    if rows := [
        ((cite_place(o.place, ", ".join(o.names)),), first_paragraph(o.help), code_cell(o.default))
        for o in command.options
    ]:
        blocks.append(make_table(context.wording.columns("commands.options"), rows))
    key = f"command:{command.label}"
    return Section(key, Heading(command.label), tuple(blocks), (cite_place(command.place),))
