"""Turns the Mermaid listings in the authors' quoted text into diagrams of our own.

So no script is loaded, and labels stay text. Each box and arrow cites the line that states it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape

from mkdocs_repoplan.markup.mermaid import read_mermaid
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import (
    Arrow,
    Block,
    Box,
    CallSequence,
    Citation,
    Diagram,
    Folded,
    Prose,
    Section,
    Stroke,
)
from mkdocs_repoplan.repo.model import source_lines

_LISTING = re.compile(
    r'<div class="highlight" data-language="mermaid"><pre><code>(.*?)</code></pre></div>', re.S
)
_MAX_BOXES = 40
_MAX_ARROWS = 60


def with_mermaid_drawn(section: Section, context: PageContext) -> Section:
    """Return a section with a diagram for each Mermaid listing. One that cannot be drawn is folded."""
    return replace(section, blocks=tuple(_drawn(section.blocks, context)))


def _drawn(blocks: Iterable[Block], context: PageContext) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Folded):
            yield replace(block, blocks=tuple(_drawn(block.blocks, context)))
        elif isinstance(block, Prose) and (listings := list(_LISTING.finditer(block.html))):
            # A diagram inside a note or a list is shown after it.
            if rest := _LISTING.sub("", block.html):
                yield Prose(rest, block.path)
            for listing in listings:
                code = unescape(re.sub(r"<[^<>]*>", "", listing[1]))
                folded = Folded(context.wording.text("mermaid.code"), (Prose(listing[0], block.path),))
                yield _diagram(code, block.path, context) or folded
        else:
            yield block


def _diagram(code: str, path: str, context: PageContext) -> Diagram | CallSequence | None:
    chart = read_mermaid(code)
    if not chart or not chart.links or len(chart.nodes) > _MAX_BOXES or len(chart.links) > _MAX_ARROWS:
        return None
    first = _first_line(code, source_lines(context.inventory, path))
    if first is None:
        return None

    def cite(line: int) -> Citation:
        return Citation(path, first + line, first + line)

    boxes = tuple(Box(key, node.label, cite(node.line), node.group) for key, node in chart.nodes.items())
    arrows = []
    for link in chart.links:
        stroke = Stroke.LEADS if link.is_directed else Stroke.JOINS
        arrows.append(Arrow(link.source, link.target, link.label, cite(link.line), stroke))
    title = context.wording.text("mermaid.title", document=path)
    omitted = context.wording.text("mermaid.notes") if chart.has_notes else ""
    return (CallSequence if chart.is_sequence else Diagram)(title, boxes, tuple(arrows), omitted)


def _first_line(code: str, lines: list[str]) -> int | None:
    """Return the number of the line at which a file has some code, whatever stands before each line."""
    wanted = [line.strip() for line in code.split("\n")]
    for index in range(len(lines) - len(wanted) + 1):
        if all(lines[index + offset].rstrip().endswith(line) for offset, line in enumerate(wanted)):
            return index + 1
    return None
