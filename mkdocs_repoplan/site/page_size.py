"""Cuts what would be too heavy for one HTML file, so that no page of a site weighs over 500 KB.

A long source file is shown on several source pages (`source_page_starts`). A heavy page of the wiki goes
on in pages below it (`split_heavy_pages`). Both cut before any HTML exists, so they work with estimates.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from markupsafe import escape

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import (
    Arrow,
    Block,
    Box,
    Bullets,
    Citation,
    FileLink,
    Folded,
    Heading,
    Inline,
    Page,
    PageLink,
    Prose,
    Sample,
    Section,
    Table,
    with_inlines,
)
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.site.fingerprint import fingerprint

_Part = TypeVar("_Part")

_MAX_LINE_CHARACTERS = 50_000
"""The characters of one line that a source page shows."""
_SOURCE_BYTES = 450_000
"""The room for the lines of one source page."""
_LINE_BYTES = 90
"""A line's own markup, and the mark of a citation that starts there."""
_ESCAPED_BYTES = 5
"""The most that one byte grows to when it is escaped, as `&` does to `&amp;`."""
_CONTENT_BYTES = 300_000
"""The room for a wiki page's content. The rest is the theme's, mostly for its navigation."""
_MARKUP_BYTES: dict[type, int] = {Heading: 1000, Box: 500, Arrow: 700, PageLink: 100, FileLink: 200}
"""What the markup around a record takes, links and entries in the table of contents included."""
_OTHER_MARKUP_BYTES = 20
_GROUP_BYTES = 30
"""Around a tuple, such as a row or a cell."""
_CITATION_BYTES = 220
_PROSE_LINK_BYTES = 150
"""What a link in the authors' text may grow by when it is pointed at the forge."""
_HIGHLIGHT_FACTOR = 10
"""Each token of a sample gets an element for its colour."""


def escaped_source(lines: list[str]) -> str:
    """Return a file's lines as a source page shows them. Escaping them one by one takes ten times as long."""
    if max(map(len, lines), default=0) > _MAX_LINE_CHARACTERS:
        lines = [
            line if len(line) <= _MAX_LINE_CHARACTERS else f"{line[:_MAX_LINE_CHARACTERS]}…" for line in lines
        ]
    # This is what `escape` does, which goes through a long text more slowly.
    text = "\n".join(lines).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&#34;").replace("'", "&#39;")


def source_page_starts(inventory: Inventory, path: str) -> Sequence[int]:
    """Divide a file into parts, and return the number of each one's first line."""
    file = inventory.files.get(path)
    if not file or _ESCAPED_BYTES * file.size + _LINE_BYTES * file.lines <= _SOURCE_BYTES:
        return (1,)
    key = "source page starts", path, file.digest
    known = inventory.cache.get(key, list[int])
    return known or inventory.cache.put(key, _cut_lines(source_lines(inventory, path)))


def _cut_lines(lines: list[str]) -> list[int]:
    """Fill a page until it is too heavy, then cut at the best place in its second half."""
    escaped = escaped_source(lines).encode(errors="replace")
    if len(escaped) + _LINE_BYTES * len(lines) <= _SOURCE_BYTES:
        return [1]
    sizes = [_LINE_BYTES + len(line) for line in escaped.split(b"\n")]

    def cost_of_cut(index: int) -> tuple[bool, int, int]:
        """A cut is best before a top-level definition: after a blank line, least indented, and late."""
        line = lines[index]
        opens_paragraph = bool(line.strip()) and not lines[index - 1].strip()
        return not opens_paragraph, len(line) - len(line.lstrip()), -index

    starts = [0]
    total = 0
    for index, size in enumerate(sizes):
        total += size
        while total > _SOURCE_BYTES:
            second_half = range((starts[-1] + index) // 2 + 1, index + 1)
            starts.append(min(second_half, key=cost_of_cut))
            total = sum(sizes[starts[-1] : index + 1])
    return [start + 1 for start in starts]


def split_heavy_pages(pages: Iterable[Page], wording: Wording, cache: Cache) -> Iterator[Page]:
    """Yield the pages. A heavy page `api` goes on in its children `api_2`, `api_3` and so on.

    A planned slug holds no underscore, so these cannot clash with one.
    """
    for page in pages:
        key = "page bytes", fingerprint(page, cache)
        if (cache.get(key, int) or cache.put(key, _estimate_bytes(page.sections))) <= _CONTENT_BYTES:
            yield page
            continue
        first, *rest = _group_by_page(
            [part for section in page.sections for part in _split_section(section, wording)]
        )
        parts = [replace(page, sections=first)]
        for number, sections in enumerate(rest, 2):
            title = wording.text("long_page.part_title", title=page.title, number=number)
            parts.append(Page(f"{page.slug}_{number}", title, "", page.slug, sections))
        parts = _with_links_to_moved_headings(parts)
        for part, following in pairwise(parts):
            onward = wording.paragraph("long_page.continued", page=PageLink(following.slug, following.title))
            yield replace(part, sections=(*part.sections, Section("continued", None, (onward,), ())))
        yield parts[-1]


def parts_of(slug: str, pages: Mapping[str, Page]) -> list[Page]:
    """Return a page and those that continue it. `pages` has them by slug."""
    parts = [pages[slug]]
    while following := pages.get(f"{slug}_{len(parts) + 1}"):
        parts.append(following)
    return parts


def _with_links_to_moved_headings(parts: Sequence[Page]) -> list[Page]:
    """Point each link to a heading at the first part that has it."""
    slugs: dict[str, str] = {}
    for part in parts:
        for section in part.sections:
            for block in section.heading, *section.blocks:
                if isinstance(block, Heading):
                    slugs.setdefault(block.text, part.slug)

    def moved(link: Inline) -> Inline:
        if isinstance(link, PageLink) and link.heading:
            return replace(link, slug=slugs.get(link.heading, link.slug))
        return link

    return [with_inlines(part, moved) for part in parts]


def _split_section(section: Section, wording: Wording) -> list[Section]:
    """Split a section into parts that each fit a page. Each repeats the heading and the sources."""
    blocks = [piece for block in section.blocks for piece in _split_block(block, wording)]
    return [replace(section, blocks=group) for group in _group_by_page(blocks)]


def _split_block(block: Block, wording: Wording) -> Sequence[Block]:
    """Split a block into blocks that each fit a page. One that cannot be split gives way to a notice."""
    if _estimate_bytes(block) <= _CONTENT_BYTES:
        return [block]
    match block:
        case Folded():
            return [piece for inner in block.blocks for piece in _split_block(inner, wording)]
        case Table():
            return [replace(block, rows=rows) for rows in _group_by_page(block.rows)]
        case Bullets():
            return [replace(block, items=items) for items in _group_by_page(block.items)]
    return [wording.paragraph("long_page.too_long")]


def _group_by_page(parts: Sequence[_Part]) -> list[tuple[_Part, ...]]:
    """Group parts in their order, as many as a page has room for."""
    groups: list[list[_Part]] = [[]]
    total = 0
    for part in parts:
        size = _estimate_bytes(part)
        if groups[-1] and total + size > _CONTENT_BYTES:
            groups.append([])
            total = 0
        groups[-1].append(part)
        total += size
    return [tuple(group) for group in groups]


def _estimate_bytes(node: object) -> int:
    """Estimate the bytes of a part's HTML, generously. Its links and its theme are not known yet."""
    match node:
        case str():
            return len(escape(node).encode(errors="replace"))
        case tuple():
            return _GROUP_BYTES + sum(map(_estimate_bytes, node))
        case Citation():
            # The path stands in the link, in an attribute and in the text.
            return _CITATION_BYTES + _estimate_bytes(node.path * 3 + node.symbol + node.label)
        case Prose():
            return len(node.html.encode(errors="replace")) + _PROSE_LINK_BYTES * node.html.count("<a ")
        case Sample():
            return _HIGHLIGHT_FACTOR * len(node.code)
    fields = getattr(node, "__dataclass_fields__", ())
    return _MARKUP_BYTES.get(type(node), _OTHER_MARKUP_BYTES) + sum(
        _estimate_bytes(getattr(node, name)) for name in fields
    )
