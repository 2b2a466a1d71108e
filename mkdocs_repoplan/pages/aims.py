"""Quotes what the authors say of the project's aim, and of when to choose it or something else."""

from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Citation, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, quote

_MAX_STATEMENTS = 5


def aims(context: PageContext, told: list[Section]) -> list[Section]:
    """Return a section of the statements that stand in none of the sections which are `told`."""
    quoted = [source for section in told for source in section.sources]
    new = []
    for statement in context.analysis.reasons.aims:
        path, line = statement.path, statement.blocks[0].start
        if not any(each.path == path and each.start <= line <= each.end for each in quoted):
            new.append(statement)
    blocks: list[Block] = []
    sources = []
    for statement in new[:_MAX_STATEMENTS]:
        blocks += quote(statement.blocks, statement.path)
        sources.append(Citation(statement.path, statement.blocks[0].start, statement.blocks[-1].end))
    heading = context.wording.heading("decisions.aims")
    return [Section("aims", heading, tuple(blocks), tuple(sources[:MAX_SOURCES]))] if blocks else []
