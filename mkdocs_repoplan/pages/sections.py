"""The sections, tables and quotations that several kinds of page have."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.examples import Example
from mkdocs_repoplan.analysis.stale_docs import without_lost_members, without_past_deprecations
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    Citation,
    Folded,
    Heading,
    Line,
    Paragraph,
    Prose,
    Sample,
    Section,
    Table,
)
from mkdocs_repoplan.pages.page_entry import page_entry
from mkdocs_repoplan.pages.restatement import new_words, quoted_text, restates_symbol
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import File

MAX_SOURCES = 3
"""Where each row of a section is a citation, its `Sources:` line repeats only the first few."""
_LONGEST_PARAGRAPH = 400
"""In characters, of one that stands in a row of a table or list."""
_LONGEST_SUMMARY_LINE = 80
_FIELD_DECLARATION = re.compile(
    r"\w+ +((\*|\[\]|map\[)\S+|\w+\.[A-Z]\w*|string|bool|u?int\d*)( +`.*`)?"  # Go
    r"|(\w+ )*\w+\??: \S+;|(private|protected|public) .*;"
)
_EXAMPLE_LABEL = re.compile(
    r"((for|an?|basic|simple|quick) )?(examples?( usage)?|usage( examples?)?"
    r"|instance|e\.g\.|like (this|so)):*",
    re.I,
)
_REFERS_BACK = re.compile(r"(Otherwise|However|Also|But|And|Or|These|Those|They|That)\b")
_COURTESY = re.compile(
    r"(Thank(s| you)( so much| again)?( for [^.!:]*)?"
    r"|Happy \w+ing|Have fun|Good luck|Enjoy)\W*"
)
_GO_SUBJECT = re.compile(r"([A-Z]\w*[a-z][A-Z]\w*) [a-z]+s\b")
"""A Go comment opens with the name of what it describes."""
_VERSION_NOTE = re.compile(r"(Added|Changed) in version ")
_REST_OF_TITLE = re.compile(r"( \w+)?")
_CUT_SHORT = re.compile(r"\b(if|when|includes?|as follows|the following|such as|for example|e\.g)\.$")
"""The end of a sentence that announced a list."""
_BANNER = re.compile(r"([/=*#~-])\1{7}")


def quote(blocks: Iterable[markup.Block], path: str) -> tuple[Prose, ...]:
    """Return the authors' blocks, as far as they are `worth_quoting`."""
    return tuple(Prose(block.html, path) for block in worth_quoting(blocks))


def worth_quoting(blocks: Iterable[markup.Block]) -> list[markup.Block]:
    """Leave out badges, logos, thanks, notes on what earlier versions did, and `Example:` above a listing."""
    kept = []
    for block, following in pairwise([*blocks, None]):
        assert block is not None
        is_before_listing = following is not None and following.kind is markup.BlockKind.CODE
        is_label = is_before_listing and _EXAMPLE_LABEL.fullmatch(block.text.strip())
        is_history = block.kind is markup.BlockKind.QUOTE and _VERSION_NOTE.match(block.text.strip())
        is_courtesy = block.kind is markup.BlockKind.PARAGRAPH and _COURTESY.fullmatch(block.text.strip())
        if block.kind is not markup.BlockKind.DECORATION and not (is_label or is_history or is_courtesy):
            kept.append(block)
    return kept


def quote_parts(parts: Sequence[markup.Part], path: str, last_line: int) -> list[Section]:
    """Quote a document up to a line, with a section for each main heading and its subheadings.

    The main headings are the highest after the first, which may be the title of the whole document.
    """
    main_level = min((part.level for part in parts[1:] if part.level), default=0)
    groups: list[list[markup.Part]] = []
    for part in parts:
        if not groups or part.level <= main_level:
            groups.append([])
        groups[-1].append(part)

    sections = []
    for group in groups:
        first = group[0]
        blocks: list[Block] = []
        ends = []
        for part in group:
            if part is not first:
                blocks.append(Heading(part.title, part.level - main_level + 2))
            shown = [block for block in part.blocks if block.start <= last_line]
            blocks += quote(shown, path)
            ends += [block.end for block in shown]
        if blocks and ends:
            # A heading above all others is the document's title, and the page has its own.
            heading = Heading(first.title) if main_level and first.level >= main_level else None
            source = Citation(path, first.start, max(ends))
            sections.append(Section(f"quote:{first.title}", heading, tuple(blocks), (source,)))
    return sections


def example_section(heading: Heading, example: Example) -> Section:
    """Return a section that shows an example's code."""
    snippet = example.snippet
    source = Citation(snippet.path, snippet.start, snippet.end)
    return Section("example", heading, (Sample(snippet.code, snippet.language),), (source,))


def page_list(pages: Sequence[PlannedPage], context: PageContext) -> list[Section]:
    """Return a section that links to these pages, or none if there are no pages."""
    if not pages:
        return []
    heading = context.wording.heading("sections.children")
    links = Bullets(tuple(map(page_entry, pages)))
    return [Section("pages", heading, (links,), sources_of_pages(pages, context))]


def sources_of_pages(pages: Sequence[PlannedPage], context: PageContext) -> tuple[Citation, ...]:
    """Return the sources of a section that lists pages: the main file of each of the first few."""
    files = (file for page in pages[:MAX_SOURCES] for file in context.main_files(page)[:1])
    return tuple(dict.fromkeys(map(cite_file, files)))


def insert_before_files(sections: list[Section], added: Iterable[Section]) -> None:
    """Add sections to a page's, so that its list of files stays at the end."""
    end = next((index for index, each in enumerate(sections) if each.key == "files"), len(sections))
    sections[end:end] = added


def file_list(files: Sequence[File], context: PageContext) -> list[Section]:
    """Return a folded section that cites each of these files."""
    if not files:
        return []
    rows = [((cite_file(f, f.path),), summarise(context.graph.symbols.get(f.path), context)) for f in files]
    wording = context.wording
    table = make_table(wording.columns("sections"), rows)
    folded = Folded(wording.text("sections.file_count", count=len(files)), (table,))
    return [
        Section(
            "files", wording.heading("sections.files"), (folded,), tuple(map(cite_file, files[:MAX_SOURCES]))
        )
    ]


def summarise(symbol: Symbol | None, context: PageContext) -> Line:
    """Return the first sentence of a symbol's documentation, unless it only restates the name."""
    if not symbol or not _is_documented(symbol):
        return ()
    said = first_sentence(symbol.doc, symbol.path, context.inventory.files[symbol.path].language)
    is_cut_short = _CUT_SHORT.search(quoted_text(said))
    return () if is_cut_short or restates_symbol(said, symbol) else said


def _is_documented(symbol: Symbol) -> bool:
    """A banner, or a comment that repeats the name, marks a place in the file and explains nothing.

    Nor does a field that was commented out above another, or a comment that was copied from other code.
    """
    subject = _GO_SUBJECT.match(symbol.doc) if symbol.path.endswith(".go") else None
    if subject and symbol.kind is not Kind.FILE and not _may_be_called(subject[1], symbol):
        return False
    if symbol.kind is Kind.FIELD and _FIELD_DECLARATION.fullmatch(symbol.doc):
        return False
    return symbol.doc not in symbol.name and not _BANNER.match(symbol.doc)


def _may_be_called(name: str, symbol: Symbol) -> bool:
    """True if a name is a symbol's, or a part of it, or a word of its declaration such as a type."""
    return name.lower() in f"{symbol.qualname} {symbol.signature}".lower()


def doc_blocks(symbol: Symbol, context: PageContext) -> list[markup.Block]:
    """Return a symbol's documentation, without badges and without a title such as `Order model`."""
    language = context.inventory.files[symbol.path].language
    if not _is_documented(symbol) or not markup.summary(symbol.doc, language):
        return []
    doc = without_past_deprecations(symbol, context.inventory)
    doc = without_lost_members(doc, context.analysis.named_code.is_lost_member)
    rendered = context.inventory.cache.stored(markup.render_doc, doc, language)
    blocks = worth_quoting(rendered)
    if len(blocks) == 1 and not new_words(blocks[0].text, symbol.qualname):
        return []
    opens_with_name = len(blocks) > 1 and blocks[0].text.startswith(symbol.name)
    has_title = opens_with_name and _REST_OF_TITLE.fullmatch(blocks[0].text, len(symbol.name))
    return blocks[1:] if has_title and blocks[1].kind is markup.BlockKind.PARAGRAPH else blocks


def doc_paragraph(symbol: Symbol | None, context: PageContext) -> Line:
    """Return the first paragraph of a symbol's documentation or, if that is long, its first sentence.

    After a summary line comes the paragraph that explains it, if there is room.
    """
    blocks = doc_blocks(symbol, context) if symbol else []
    if not symbol or not blocks or not _fits_a_row(blocks[:1]):
        return summarise(symbol, context)
    first = Prose(_with_full_stop(inner_html(blocks[0])), symbol.path)
    is_summary_line = len(blocks[0].text) <= _LONGEST_SUMMARY_LINE
    if is_summary_line and blocks[1:] and _fits_a_row(blocks[:2]) and blocks[1].text.endswith("."):
        second = Prose(inner_html(blocks[1]), symbol.path)
        stands_alone = restates_symbol((first,), symbol) and not _REFERS_BACK.match(blocks[1].text)
        return (second,) if stands_alone else (first, " ", second)
    return () if restates_symbol((first,), symbol) else (first,)


def _fits_a_row(blocks: Sequence[markup.Block]) -> bool:
    """True for paragraphs that are short, and that announce nothing which would be missing."""
    is_prose = all(
        each.kind is markup.BlockKind.PARAGRAPH and "<p><strong>" not in each.html for each in blocks
    )
    is_short = sum(len(each.text) for each in blocks) <= _LONGEST_PARAGRAPH
    return is_prose and is_short and not blocks[-1].text.endswith(":")


def inner_html(paragraph: markup.Block) -> str:
    """Return a paragraph without its `<p>`, to stand within a line."""
    return paragraph.html.strip().removeprefix("<p>").removesuffix("</p>")


def first_sentence(text: str, path: str, language: str = "") -> Line:
    """Return the first sentence of the authors' text, with a full stop so that ours can follow it."""
    html = markup.summary(text, language)
    return (Prose(_with_full_stop(html), path),) if html else ()


def opening_paragraph(text: str, path: str) -> Line:
    """Return the first paragraph of the authors' text, to stand within a line."""
    blocks = markup.render_doc(text, "")
    if blocks and blocks[0].kind is markup.BlockKind.PARAGRAPH:
        return (Prose(_with_full_stop(inner_html(blocks[0])), path),)
    return first_sentence(text, path)


def _with_full_stop(html: str) -> str:
    return f"{html}." if html[-1:].isalnum() or html.endswith(("</code>", "]")) else html


def make_table(titles: Sequence[str], rows: Sequence[Sequence[Line]]) -> Table:
    """Return a table without the columns that would be empty."""
    used = [column for column in range(len(titles)) if any(row[column] for row in rows)]
    return Table(tuple(titles[n] for n in used), tuple(tuple(row[n] for n in used) for row in rows))


def table_with_fold(
    titles: Sequence[str], rows: Sequence[Sequence[Line]], open_rows: int, summary: str
) -> tuple[Block, ...]:
    """Return a table of the first rows, and one of any others that is folded away under `summary`."""
    table = make_table(titles, rows[:open_rows])
    if len(rows) <= open_rows:
        return (table,)
    return table, Folded(summary, (make_table(titles, rows[open_rows:]),))


def table_and_bare_names(
    titles: Sequence[str], rows: Sequence[Sequence[Line]], wording: Wording, *, is_wide: bool = False
) -> tuple[Block, ...]:
    """Return a table of the rows that say something, and one line for those that are only a cited name."""
    telling, bare = [], []
    for row in rows:
        if isinstance(row[0][-1], Citation) and not any(row[1:]):
            bare.append(row[0])
        else:
            telling.append(row)
    blocks: list[Block] = [replace(make_table(titles, telling), is_wide=is_wide)] if telling else []
    if bare:
        names = wording.listed(bare)
        blocks.append(wording.paragraph("lists.bare_names", names=names) if telling else Paragraph(names))
    return tuple(blocks)
