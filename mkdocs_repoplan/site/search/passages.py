"""Cuts a page into passages. The text of each is how its element starts, so that search.js can find that."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    Explanation,
    Folded,
    Heading,
    Line,
    Page,
    Paragraph,
    Prose,
    Sample,
    Steps,
    Table,
)
from mkdocs_repoplan.pages.plain_text import part_text, without_tags

_SAMPLE_CHARACTERS = 200
"""Enough for a command. The names in a longer sample are found as symbols."""
_PASSAGE_TAG = re.compile(r"<(?:p|li|tr|h\d|pre|dt|dd|summary)\b[^>]*>")
_METHODS = re.compile(r"\b[A-Z]+(, [A-Z]+)*(?= $)")


class SearchMention(Struct, frozen=True):
    """A citation that shows a name."""

    citation: Citation
    is_subject: bool
    """Whether it opens its passage, or is a route that stands after its methods."""
    methods: str = ""
    """Such as `GET, POST`."""


class SearchPassage(Struct, frozen=True):
    """A heading, a paragraph, a row of a table or an item of a list."""

    text: str
    mentions: tuple[SearchMention, ...] = ()
    is_heading: bool = False
    is_row: bool = False


def passages_by_section(page: Page) -> Iterator[tuple[str, SearchPassage]]:
    """Yield a page's passages from its title on, each with the key of its section."""
    yield "", SearchPassage(page.title, is_heading=True)
    if page.purpose:
        yield "", SearchPassage(page.purpose)
    for section in page.sections:
        for block in filter(None, (section.heading, *section.blocks)):
            for passage in _passages(block):
                if passage.text:
                    yield section.key, passage


def _passages(block: Block) -> Iterator[SearchPassage]:
    """Yield a block's passages. A diagram only repeats names, and so has none."""
    match block:
        case Heading():
            yield SearchPassage(block.text, is_heading=True)
        case Paragraph():
            yield _passage([block.line])
        case Table():
            for row in block.rows:
                yield _passage(row, is_row=True)
        case Bullets():
            for item in block.items:
                yield _passage([item])
        case Steps():
            for step in block.items:
                yield _passage([step.line, (step.comment,)])
        case Prose():
            for html in _PASSAGE_TAG.split(block.html):
                yield SearchPassage(_one_line(without_tags(html)))
        case Sample():
            yield SearchPassage(_one_line(block.code)[:_SAMPLE_CHARACTERS])
        case Folded() | Explanation():
            for inner in block.blocks:
                yield from _passages(inner)


def _passage(cells: Sequence[Line], *, is_row: bool = False) -> SearchPassage:
    """Join the cells of a row, or take a single line."""
    texts: list[str] = []
    mentions = []
    for cell in cells:
        text = ""
        for part in cell:
            if isinstance(part, Citation) and part.label:
                methods = part.label.startswith("/") and _METHODS.search(text[-50:])
                opens = not (texts or text)
                mentions.append(SearchMention(part, opens or bool(methods), methods[0] if methods else ""))
            text += part_text(part)
        if text:
            texts.append(text)
    return SearchPassage(_one_line(" · ".join(texts)).replace(" ()", ""), tuple(mentions), is_row=is_row)


def _one_line(text: str) -> str:
    return " ".join(text.split())
