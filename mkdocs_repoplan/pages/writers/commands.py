"""The page on the command line."""

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Heading, Line, Paragraph, Section
from mkdocs_repoplan.pages.sections import make_table, table_and_bare_names
from mkdocs_repoplan.pages.system.cells import code_cell, first_paragraph, joined, sources_of, symbol_cell
from mkdocs_repoplan.pages.system.effects import describe_effects
from mkdocs_repoplan.pages.system.entry_points import describe_callers, describe_condition
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import EntryKind, EntryPoint


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return a table of the commands if there are several, and the options of each."""
    commands = context.analysis.system.of_kind(EntryKind.COMMAND)
    notice = gap_notice([EntryKind.COMMAND], (command.place for command in commands), context)
    if len(commands) < 2:
        return [*notice, *(_details(command, context) for command in commands)]
    rows = [
        (
            (cite_place(command.place, command.label),),
            joined([first_paragraph(command.description), _behaviour(command, context)]),
            symbol_cell(command.handler, context),
        )
        for command in commands
    ]
    blocks = table_and_bare_names(context.wording.columns("commands"), rows, context.wording)
    summary = Section("commands", None, blocks, sources_of(command.place for command in commands))
    return [*notice, summary, *(_details(command, context) for command in commands if command.options)]


def _details(command: EntryPoint, context: PageContext) -> Section:
    blocks: list[Block] = []
    if about := first_paragraph(command.description):
        blocks.append(Paragraph(about))
    handler = symbol_cell(command.handler, context)
    runs = context.wording.line("commands.handler", symbol=handler) if handler else ()
    if behaviour := joined([runs, _behaviour(command, context)]):
        blocks.append(Paragraph(behaviour))
    if rows := [
        ((cite_place(o.place, ", ".join(o.names)),), first_paragraph(o.help), code_cell(o.default, o.place))
        for o in command.options
    ]:
        blocks.append(make_table(context.wording.columns("commands.options"), rows))
    key = f"command:{command.label}"
    return Section(key, Heading(command.label), tuple(blocks), (cite_place(command.place),))


def _behaviour(command: EntryPoint, context: PageContext) -> Line:
    return joined(
        [
            describe_condition(command, context),
            describe_effects(command.effects, context, command.name),
            describe_callers(command, context),
        ]
    )
