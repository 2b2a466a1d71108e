"""Makes the page that is shown, from stored prose and the computed page.

A whole page of prose takes the computed one's place. The figures that the model has placed stand in its
text, and all other computed sections are folded away under the reference, so that no fact is lost and none is
told twice. Partial prose stands within the computed page.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from textwrap import dedent

from mkdocs_repoplan.markup.model import BlockKind
from mkdocs_repoplan.pages.anchors import Anchor, AnchorStatus, anchor_id, locate
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    CallSequence,
    Citation,
    Diagram,
    Explanation,
    Folded,
    Heading,
    Inline,
    Line,
    Page,
    PageLink,
    Paragraph,
    Prose,
    Sample,
    Section,
    Statement,
    Table,
    with_inlines,
)
from mkdocs_repoplan.pages.prose.checks import cells_of, cited_text
from mkdocs_repoplan.pages.prose.claim_lines import claim_line
from mkdocs_repoplan.pages.prose.figures import Figure, figures_of
from mkdocs_repoplan.pages.prose.staleness import ClaimStatuses
from mkdocs_repoplan.pages.prose.stored import BlockForm, StoredBlock, StoredProse, StoredSection
from mkdocs_repoplan.pages.prose.symbol_diagram import symbol_diagram
from mkdocs_repoplan.repo.model import Role

_MAX_SOURCES = 5
"""A section's line of sources has those that it cites most. The others are a click away, on their claims."""
_MAX_EXAMPLES = 2
_MAX_OPEN_LINES = 32
"""Longer code is folded away."""


def with_prose(page: Page, entries: Sequence[StoredProse], statuses: ClaimStatuses) -> Page:
    """Return a computed page with its prose."""
    layout = _Layout(page, statuses)
    stored = [section for entry in entries for section in entry.sections]
    written = list(filter(None, (layout.section(each, number) for number, each in enumerate(stored, 1))))
    if not written:
        return page
    if all(entry.is_partial or not entry.sections for entry in entries):
        return replace(page, sections=tuple(_within_computed(written, page.sections)))
    children = [section for section in page.sections if section.key == "pages"]
    whole = replace(page, sections=(*written, *children, *layout.reference()))
    # The computed headings are gone, or folded away where no link can lead.
    return with_inlines(whole, _without_heading)


class _Layout:
    """Sets out the sections of one page in their order, and remembers what it has shown."""

    def __init__(self, page: Page, statuses: ClaimStatuses) -> None:
        self._page, self._statuses, self._context = page, statuses, statuses.context
        self._figures = figures_of(page)
        self._placed: list[Figure] = []
        self._numbers: dict[Citation, int] = {}
        self._is_marked = False

    def section(self, stored: StoredSection, number: int) -> Section | None:
        """Return a section, unless none of its claims can be shown."""
        blocks: list[Block] = []
        cited: Counter[Citation] = Counter()
        first_figure = len(self._placed)
        for block in stored.blocks:
            text = self._text(block, cited)
            if (
                text
                and blocks
                and isinstance(earlier := blocks[-1], Explanation)
                and earlier.stale == text.stale
            ):
                blocks[-1] = replace(earlier, blocks=earlier.blocks + text.blocks)
            elif text:
                blocks.append(text)
            blocks += self._illustrations(block, stored.heading or self._page.title)
        if not any(isinstance(block, Explanation) for block in blocks):
            del self._placed[first_figure:]
            return None
        sources = [each for each, _ in cited.most_common(_MAX_SOURCES)]
        sources += [each for figure in self._placed[first_figure:] for each in figure.section.sources[:1]]
        sources += self._located(anchor for block in stored.blocks for anchor in block.excerpts)
        by_place = {each.place: each for each in sources}
        heading = Heading(stored.heading) if stored.heading else None
        return Section(f"written:{number}", heading, tuple(blocks), tuple(by_place.values()))

    def reference(self) -> list[Section]:
        """Return the page's last section, with each computed section that is not shown yet in a fold."""
        wording = self._context.wording
        folds: list[Folded] = []
        sources: list[Citation] = []
        for section in self._page.sections:
            placed = [block for each in self._placed if each.section is section for block in each.blocks]
            blocks = tuple(block for block in section.blocks if block not in placed)
            if section.key in ("about", "pages", "files") or (placed and not blocks):
                continue
            sources += section.sources
            if section.sources:
                blocks += (wording.paragraph("prose.sources", sources=wording.listed(section.sources)),)
            heading = section.heading
            if folds and (heading is None or heading.level > 2):
                folds[-1] = replace(folds[-1], blocks=(*folds[-1].blocks, *filter(None, [heading]), *blocks))
            else:
                folds.append(Folded(heading.text if heading else wording.text("prose.more"), blocks))
        for section in self._page.sections:
            if section.key == "files":
                return [replace(section, blocks=(*folds, *section.blocks))]
        heading = wording.heading("component.reference.heading")
        return [Section("files", heading, tuple(folds), tuple(sources[:1]))] if folds else []

    def _text(self, block: StoredBlock, cited: Counter[Citation]) -> Explanation | None:
        """Return a block's claims as they are set out, and count their citations."""
        rows: list[tuple[Line, ...]] = []
        is_stale = False
        for claim in block.claims:
            status = self._statuses.of(claim)
            if not status.is_shown:
                continue
            is_stale |= bool(status.reasons)
            cited.update(status.cited)
            texts = cells_of(claim.text) if block.columns else [claim.text]
            *first, last = (claim_line(text, status.cited, self._context) for text in texts)
            numbered = sorted(map(self._numbered, status.cited), key=lambda each: int(each.label))
            rows.append((*first, (Statement(last, tuple(numbered)),)))
        if not rows:
            return None
        # One mark says who wrote the page. From there on the coloured edge does.
        is_marked, self._is_marked = is_stale or not self._is_marked, True
        return Explanation((_set_out(block, rows),), is_stale, is_marked)

    def _numbered(self, cited: Citation) -> Citation:
        return replace(cited, label=str(self._numbers.setdefault(cited, len(self._numbers) + 1)))

    def _illustrations(self, block: StoredBlock, title: str) -> Iterator[Block]:
        """Yield what follows a block's claims. A figure is shown once, and not at all if it is gone."""
        graph = self._context.graph
        symbols = (graph.symbols.get(anchor_id(cited)) for cited in self._located(block.diagram))
        if diagram := symbol_diagram(title, list(dict.fromkeys(filter(None, symbols))), self._context):
            yield diagram
        for key in block.figures:
            figure = self._figures.get(key)
            if figure and figure not in self._placed:
                self._placed.append(figure)
                if not isinstance(figure.blocks[0], Diagram | CallSequence):
                    yield self._context.wording.paragraph("prose.caption", title=figure.title)
                yield from figure.blocks
        for cited in self._located(block.excerpts):
            yield from self._code(cited)

    def _located(self, anchors: Iterable[Anchor]) -> Iterator[Citation]:
        """Yield today's lines of each definition. A changed passage is left out, as its ends are a guess."""
        for anchor in anchors:
            place = locate(anchor, self._context.graph, self._context.inventory)
            if place.citation and (place.status is AnchorStatus.SAME or not anchor.lines):
                yield place.citation

    def _code(self, cited: Citation) -> Sequence[Block]:
        """Return some code or, of a guide's section, the first examples in it."""
        inventory = self._context.inventory
        if inventory.files[cited.path].role is Role.DOC:
            return self._examples(cited)
        sample = Sample(dedent(cited_text(cited, inventory)), inventory.files[cited.path].language)
        if cited.end - cited.start < _MAX_OPEN_LINES:
            return [sample]
        return [Folded(self._context.wording.text("prose.code", name=cited.symbol or cited.path), (sample,))]

    def _examples(self, cited: Citation) -> Sequence[Block]:
        passages = self._context.analysis.passages
        listings = [
            Prose(block.html, cited.path)
            for passage in passages.by_document.get(cited.path, ())
            if passage.start <= cited.start <= passage.end
            for block in passages.blocks(passage)
            if block.kind is BlockKind.CODE and cited.start <= block.end and block.start <= cited.end
        ]
        return listings[:_MAX_EXAMPLES]


def _set_out(block: StoredBlock, rows: Sequence[tuple[Line, ...]]) -> Paragraph | Bullets | Table:
    """Return claims as their block's kind has them. Outside a table, each row has one cell."""
    if block.columns:
        return Table(block.columns, tuple(rows), is_wide=True)
    if block.kind is BlockForm.PARAGRAPH:
        return Paragraph(tuple(part for (line,) in rows for part in (" ", *line))[1:])
    return Bullets(tuple(line for (line,) in rows), numbered=block.kind is BlockForm.STEPS)


def _within_computed(written: Sequence[Section], computed: Sequence[Section]) -> list[Section]:
    """Put prose without a heading after the authors' opening words, and the rest before the reference."""
    opening = [each for each in computed[:1] if each.key == "about"]
    reference = [each for each in computed if each.key == "files"]
    return [
        *opening,
        *(each for each in written if not each.heading),
        *(each for each in computed[len(opening) :] if each.key != "files"),
        *(each for each in written if each.heading),
        *reference,
    ]


def _without_heading(part: Inline) -> Inline:
    return replace(part, heading="") if isinstance(part, PageLink) else part
