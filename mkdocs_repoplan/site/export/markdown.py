"""Writes a page's records as Markdown. templates/blocks.html.jinja does the same for HTML."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, assert_never

from jinja2 import Environment

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import (
    Block,
    Box,
    Bullets,
    CallSequence,
    Citation,
    Code,
    Diagram,
    Explanation,
    FileLink,
    Folded,
    Heading,
    Inline,
    Page,
    PageLink,
    Paragraph,
    Prose,
    Sample,
    Statement,
    Step,
    Steps,
    Table,
)
from mkdocs_repoplan.site.export.prose import ProseConverter, ProseTag
from mkdocs_repoplan.site.export.syntax import (
    WORD_TAGS,
    MarkdownFile,
    code_block,
    code_span,
    escape,
    escape_line_start,
    without_controls,
)
from mkdocs_repoplan.site.links import Links
from mkdocs_repoplan.site.render import heading_anchors, page_url, relink

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SPACES = re.compile(r"[\t \n]+")


@dataclass(frozen=True, slots=True)
class _ResolvedLink:
    text: str
    url: str | None
    is_code: bool = False


@dataclass(frozen=True, slots=True)
class _Bold:
    text: str


_Span = Code | _ResolvedLink | _Bold | ProseTag
"""A part of a line that has markup of its own."""
_Parts = Iterable[Inline | _ResolvedLink | _Bold]


class MarkdownWriter:
    """Writes one Markdown file: a page, or the list of pages.

    A diagram is written as the list of its arrows. A subclass can add a picture in `diagram_image`.
    """

    def __init__(
        self,
        links: Links,
        templates: Environment,
        file: MarkdownFile | None = None,
        cache: Cache | None = None,
    ) -> None:
        self._links = links
        self._labels: Any = templates.get_template("labels.jinja").module
        self._file = file or MarkdownFile()
        self._prose = ProseConverter(self._file, cache)
        self._anchors: set[str] = set()

    def page(self, page: Page) -> str:
        self._anchors = heading_anchors(page)
        blocks = [self._heading(page.title, 1), self._line([page.purpose])]
        for section in page.sections:
            if section.heading:
                blocks.append(self._block(section.heading))
            blocks.extend(map(self._block, section.blocks))
            if section.sources:
                blocks.append(self._line([f"{self._labels.sources} ", *_comma_separated(section.sources)]))
        return self._file.finish(_join_blocks(blocks))

    def contents(self, pages: Sequence[Page], title: str = "") -> str:
        """Write the nested list of pages. With a title it is a page itself, and tells their purposes."""

        def entry(page: Page) -> str:
            purpose = f": {page.purpose}" if title and page.purpose else ""
            children = _list(entry(child) for child in pages if child.parent == page.slug)
            return f"{self._line([PageLink(page.slug, page.title), purpose])}\n{children}"

        heading = self._heading(title, 1) if title else ""
        entries = _list(entry(page) for page in pages if not page.parent)
        return self._file.finish(_join_blocks([heading, entries]))

    def diagram_image(self, diagram: Diagram | CallSequence) -> str | None:
        """Return the URL of a picture of the diagram, if there is one."""
        return None

    def _block(self, block: Block, *, is_folded: bool = False) -> str:
        match block:
            case Heading() if is_folded:
                # What is folded away on the site stays out of the table of contents here too.
                return self._line([_Bold(block.text)])
            case Heading():
                return self._heading(block.text, block.level)
            case Paragraph():
                return self._line(block.line)
            case Prose():
                return self._prose.blocks(relink(block, self._links, self._anchors))
            case Sample():
                return code_block(without_controls(block.code), block.language)
            case Bullets():
                return _list(map(self._line, block.items), numbered=block.numbered)
            case Table():
                return self._table(block)
            case Folded():
                summary = self._line([_Bold(block.summary)])
                return _join_blocks([summary, *(self._block(each, is_folded=True) for each in block.blocks)])
            case Steps():
                return _list(map(self._step, block.items), numbered=True)
            case Explanation():
                return self._explanation(block)
            case Diagram() | CallSequence():
                return self._diagram(block)
            case _:
                assert_never(block)

    def _heading(self, text: str, level: int) -> str:
        return f"{'#' * min(level, 6)} {_escape_text(text).strip()}"

    def _step(self, step: Step) -> str:
        """Markdown cannot fold, so a step's code gives way to the link to its lines."""
        comment = [" \u201c", step.comment, "\u201d"] if step.comment else []
        source: list[Inline] = [" (", step.source, ")"] if step.source else []
        return self._line([*step.line, *comment, *source])

    def _table(self, table: Table) -> str:
        def row(cells: Iterable[_Parts]) -> str:
            texts = [self._line(cell, in_table=True).replace("\n", " ") for cell in cells]
            return f"| {' | '.join(texts)} |"

        titles = row([title] for title in table.titles)
        rule = f"| {' | '.join('---' for _ in table.titles)} |"
        return "\n".join([titles, rule, *map(row, table.rows)])

    def _explanation(self, explanation: Explanation) -> str:
        """Write a model's text as a quote, under a mark that says who wrote them."""
        labels = self._labels
        mark = f"{labels.model}. {labels.stale}" if explanation.stale else labels.model
        paragraphs = [self._line([_Bold(mark)])] if explanation.is_marked else []
        paragraphs += map(self._block, explanation.blocks)
        return "\n".join(f"> {line}" if line else ">" for line in _join_blocks(paragraphs).split("\n"))

    def _diagram(self, diagram: Diagram | CallSequence) -> str:
        """Write a caption, a picture if there is one, and a list. Links do not work inside a picture."""
        caption = self._line([_Bold(diagram.title), " ", diagram.omitted])
        url = self.diagram_image(diagram)
        image = self._file.image(diagram.title, url) if url else ""
        boxes = {box.key: self._box_link(box) for box in diagram.boxes}
        lines: list[_Parts] = []
        for arrow in diagram.arrows:
            verb = self._labels.verbs[arrow.stroke]
            detail = f" ({arrow.label})" if arrow.label and arrow.label != verb else ""
            proof = _ResolvedLink(arrow.proof.place, self._links.citation(arrow.proof))
            lines.append([boxes[arrow.source], f" {verb} ", boxes[arrow.target], f"{detail}, ", proof])
        connected = {key for arrow in diagram.arrows for key in (arrow.source, arrow.target)}
        lines.extend([link] for key, link in boxes.items() if key not in connected)
        listed = _list(map(self._line, lines), numbered=isinstance(diagram, CallSequence))
        return _join_blocks([caption, image, listed])

    def _box_link(self, box: Box) -> _ResolvedLink:
        if isinstance(box.link, PageLink):
            return _ResolvedLink(box.label, self._links.page(box.link.slug))
        return _ResolvedLink(box.label, self._links.citation(box.link))

    def _line(self, parts: _Parts, *, in_table: bool = False) -> str:
        """Write running text. How a character is escaped depends on its neighbours, and on its place."""
        written = []
        may_open_line = not in_table
        text_before = ""
        for part in _join_texts(self._resolve(parts)):
            if isinstance(part, str):
                text = _escape_text(part)
                written.append(escape_line_start(text) if may_open_line else text)
                text_before = part
                continue
            markdown = self._span(part, in_table, text_before)
            written.append(markdown)
            if markdown.strip():
                # One of the authors' other tags may end the line, as `<br>` does.
                may_open_line = not in_table and isinstance(part, ProseTag) and part.name not in WORD_TAGS
            text_before = part.text
        return "".join(written).strip()

    def _resolve(self, parts: _Parts) -> Iterator[str | _Span]:
        """Give each link its URL, and split the authors' HTML into text and tags."""
        for part in parts:
            match part:
                case Citation():
                    yield _ResolvedLink(
                        part.label or part.place, self._links.citation(part), is_code=bool(part.label)
                    )
                case PageLink():
                    yield _ResolvedLink(part.text, page_url(part, self._links))
                case FileLink():
                    yield _ResolvedLink(part.text, self._links.file(part.path))
                case Prose():
                    yield from self._prose.split(relink(part, self._links, self._anchors))
                case Statement():
                    yield from self._resolve(part.line)
                    for source in part.sources:
                        url = self._links.citation(source)
                        yield " "
                        yield _ResolvedLink(source.label.translate(_RAISED) if url else source.place, url)
                    if not part.sources:
                        yield f" {self._labels.cited_code_gone}"
                case _:
                    yield part

    def _span(self, span: _Span, in_table: bool, text_before: str) -> str:
        match span:
            case Code():
                return code_span(without_controls(span.text), in_table=in_table, text_before=text_before)
            case _ResolvedLink(is_code=True):
                return self._file.link(self._span(Code(span.text), in_table, text_before), span.url)
            case _ResolvedLink():
                return self._file.link(_escape_text(span.text), span.url)
            case _Bold():
                text = self._line([span.text])
                return f"**{text}**" if text else ""
            case _:
                return self._prose.inline(span, in_table=in_table, text_before=text_before)


def _escape_text(text: str) -> str:
    return escape(_SPACES.sub(" ", without_controls(text)))


def _join_texts(parts: Iterable[str | _Span]) -> Iterator[str | _Span]:
    """Join neighbouring strings, since markup such as `==` may lie across two of them."""
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        if text:
            yield text
        text = ""
        yield part
    if text:
        yield text


def _join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block)


def _comma_separated(citations: Sequence[Citation]) -> list[str | Citation]:
    return [part for citation in citations for part in (", ", citation)][1:]


def _list(items: Iterable[str], *, numbered: bool = False) -> str:
    """Write a list of items that are Markdown already. Python-Markdown wants four spaces for nesting."""
    lines = []
    for number, item in enumerate(items, 1):
        if text := textwrap.indent(item, "    ", lambda line: line != "\n").strip():
            lines.append(f"{number}. {text}" if numbered else f"- {text}")
    return "\n".join(lines)
