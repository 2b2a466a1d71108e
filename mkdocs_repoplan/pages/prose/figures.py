"""Figures: the diagrams, tables, flows and examples of a computed page, which a model may place."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    CallSequence,
    Diagram,
    Heading,
    Line,
    Page,
    Paragraph,
    Sample,
    Section,
    Steps,
    Table,
)
from mkdocs_repoplan.pages.plain_text import part_text

_KEPT_APART = ("about", "pages", "files", "symbol", "definitions", "guides")
"""The sections that are no figures: the opening, lists of links, the reference and definitions."""


@dataclass(frozen=True, slots=True)
class Figure:
    """One diagram, or the other blocks of one section."""

    key: str
    """The same from build to build. It holds no name, as a stored one could outlive the right to show it."""
    title: str
    blocks: tuple[Block, ...]
    section: Section

    @property
    def summary(self) -> str:
        """What it shows, as plain text for a prompt."""
        return "\n".join(line for block in self.blocks for line in _plain_lines(block))


def figures_of(page: Page) -> dict[str, Figure]:
    """Return a page's figures by key, in their order."""
    figures = []
    for section in page.sections:
        if section.key.partition(":")[0] in _KEPT_APART:
            continue
        diagrams = [block for block in section.blocks if isinstance(block, Diagram | CallSequence)]
        for number, diagram in enumerate(diagrams):
            figures.append(
                Figure(_key("diagram", f"{section.key} {number}"), diagram.title, (diagram,), section)
            )
        rest = tuple(block for block in section.blocks if block not in diagrams)
        has_facts = any(isinstance(block, Table | Steps | Sample | Bullets) for block in rest)
        if has_facts and section.heading and not any(isinstance(block, Heading) for block in rest):
            figures.append(Figure(_key("facts", section.key), section.heading.text, rest, section))
    return {figure.key: figure for figure in figures}


def _key(kind: str, identity: str) -> str:
    return f"{kind}-{hashlib.sha256(identity.encode(errors='replace')).hexdigest()[:8]}"


def _plain_lines(block: Block) -> Iterator[str]:
    match block:
        case Diagram() | CallSequence():
            labels = {box.key: box.label for box in block.boxes}
            arrows = (f"{labels[each.source]} to {labels[each.target]}" for each in block.arrows)
            yield f"A diagram, with arrows from {', '.join(dict.fromkeys(arrows))}"
        case Table():
            yield f"A table of {len(block.rows)} rows: {' | '.join(block.titles)}"
            yield from (" | ".join(map(_plain, row)) for row in block.rows)
        case Steps():
            yield f"{len(block.items)} numbered steps, each with its code:"
            yield from (_plain(step.line) for step in block.items)
        case Bullets():
            yield from (f"- {_plain(item)}" for item in block.items)
        case Paragraph():
            yield _plain(block.line)
        case Sample():
            yield f"Code:\n{block.code}"


def _plain(line: Line) -> str:
    return " ".join("".join(map(part_text, line)).split())
