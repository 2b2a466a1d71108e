"""Shows the authors' instructions on the pages for installation and development."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.instructions import Audience, Instructions
from mkdocs_repoplan.analysis.passages import Passage
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    FileLink,
    Folded,
    Heading,
    Line,
    PageLink,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, quote
from mkdocs_repoplan.pages.writers import document
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import source_lines

LINKS = "instructions"
"""The key of the section that links to instructions."""
_OPEN_LINES = 150
"""After a page has quoted so many lines, its further subsections are folded."""
_MAX_LINES = 600
"""After so many, further instructions are only linked to."""
_MAX_LINKS = 12
_REPEAT_BLOCKS = 2
"""A command and the words that lead up to it."""


def instructions_for(page: PlannedPage, context: PageContext) -> list[Instructions]:
    """Return what belongs on a page. Without a page on development, all belongs to installation."""
    found = context.analysis.instructions
    if not any(each.kind is PageKind.DEVELOPMENT for each in context.plan.pages):
        return found
    audience = Audience.DEVELOPER if page.kind is PageKind.DEVELOPMENT else Audience.USER
    return [each for each in found if each.audience is audience]


def source_text(instructions: Iterable[Instructions], context: PageContext) -> str:
    """Return the instructions as their files have them, to look for a command in."""
    lines: list[str] = []
    for each in instructions:
        whole = source_lines(context.inventory, each.path)
        lines += whole[each.passages[0].start - 1 : each.passages[-1].end]
    return "\n".join(lines)


def instruction_sections(
    page: PlannedPage, instructions: Sequence[Instructions], context: PageContext
) -> list[Section]:
    """Quote the instructions, but link to those that another page shows, or for which there is no room."""
    shown_on = {document.path_for(each, context): each for each in context.plan.pages}
    readme = context.analysis.readme
    sections: list[Section] = []
    linked: list[Instructions] = []
    length = 0
    for each in _without_repeats(instructions, context):
        is_hosted = each.path in context.hosted and not (readme and each.path == readme.path)
        if shown_on.get(each.path) is page:
            continue
        if each.path in shown_on or is_hosted or each.is_alternative or length > _MAX_LINES:
            linked.append(each)
        elif section := _section(each, _OPEN_LINES - length, context):
            sections.append(section)
            length += section.sources[0].end - section.sources[0].start
    if sections and sections[0].heading == Heading(page.title):
        sections[0] = replace(sections[0], heading=None)
    if linked:
        items = tuple(_link(each, shown_on.get(each.path), context) for each in linked[:_MAX_LINKS])
        sources = tuple(_cite(each.passages) for each in linked[:MAX_SOURCES])
        heading = context.wording.heading("instructions.elsewhere")
        sections.append(Section(LINKS, heading, (Bullets(items),), sources))
    return sections


def _without_repeats(instructions: Sequence[Instructions], context: PageContext) -> Iterator[Instructions]:
    """Leave out each short subsection that only gives again the commands of an earlier section."""
    given: set[str] = set()
    for each in instructions:
        kept = [each.passages[0]]
        for passage in each.passages[1:]:
            is_short = len(context.analysis.passages.blocks(passage)) <= _REPEAT_BLOCKS
            commands = _listings(passage, context)
            if not (is_short and commands and commands <= given):
                kept.append(passage)
        given.update(*(_listings(passage, context) for passage in kept))
        yield replace(each, passages=kept)


def _listings(passage: Passage, context: PageContext) -> set[str]:
    blocks = context.analysis.passages.blocks(passage)
    return {block.text.strip("$ \n") for block in blocks if block.kind is markup.BlockKind.CODE}


def _section(instructions: Instructions, room: int, context: PageContext) -> Section | None:
    """Quote a section. Its subsections that begin after `room` lines are folded."""
    first, *rest = instructions.passages
    if instructions.line:
        own = _command_with_lead_in(context.analysis.passages.blocks(first), instructions.line)
        source = Citation(first.path, own[0].start, own[-1].end) if own else None
        return Section("commands", None, quote(own, first.path), (source,)) if source else None
    blocks = list(_current_text(first, context))
    top_level = min((each.level for each in rest), default=0)
    for passage in rest:
        quoted = _current_text(passage, context)
        if passage.start - first.start < room:
            blocks += [Heading(passage.title, min(passage.level - top_level + 3, 6)), *quoted]
        elif quoted:
            blocks.append(Folded(passage.title, quoted))
    while blocks and isinstance(blocks[-1], Heading):
        blocks.pop()
    if not blocks:
        return None
    heading = Heading(first.title) if first.title else None
    return Section(f"quote:{first.title}", heading, tuple(blocks), (_cite(instructions.passages),))


def _current_text(passage: Passage, context: PageContext) -> tuple[Block, ...]:
    """Quote a passage. One that names code which is gone is only cited, so that no step is lost unseen."""
    if context.analysis.named_code.is_outdated(passage):
        lines = replace(_cite([passage]), label=passage.path)
        return (context.wording.paragraph("instructions.outdated", lines=lines),)
    return quote(context.analysis.passages.blocks(passage), passage.path)


def _command_with_lead_in(blocks: Sequence[markup.Block], line: int) -> list[markup.Block]:
    """Return the block that holds a line, after the words that lead up to it."""
    for before, block in pairwise((None, *blocks)):
        if block and block.start <= line <= block.end:
            return [before, block] if before and before.text.endswith(":") else [block]
    return []


def _link(instructions: Instructions, shown_on: PlannedPage | None, context: PageContext) -> Line:
    path = instructions.path
    link = PageLink(shown_on.slug, shown_on.title) if shown_on else FileLink(path, path)
    title = next((each.title for each in instructions.passages if each.title), "")
    return context.wording.line("instructions.link", title=title, document=link) if title else (link,)


def _cite(passages: Sequence[Passage]) -> Citation:
    return Citation(passages[0].path, passages[0].start, passages[-1].end)
