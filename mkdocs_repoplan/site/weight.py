"""Cuts what would be too heavy for one HTML file, so that no page of a site weighs over 500 KB."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from markupsafe import escape

from mkdocs_repoplan.pages.model import (
    Arrow,
    Block,
    Box,
    Bullets,
    Citation,
    FileLink,
    Folded,
    Heading,
    Page,
    PageLink,
    Paragraph,
    Prose,
    Sample,
    Section,
    Table,
)
from mkdocs_repoplan.repo.model import Inventory, source_lines

_Part = TypeVar("_Part")

_MAX_LINE = 50_000
"""The characters of one line that a source page shows."""
_SOURCE_BYTES = 450_000
_LINE_BYTES = 90
"""A line's own markup, and the mark of a citation that starts there."""
_ESCAPED_BYTES = 5
_CONTENT_BYTES = 300_000
"""The rest of a wiki page is the theme's, mostly for its navigation."""
_MARKUP_BYTES: dict[type, int] = {Heading: 1000, Box: 500, Arrow: 700, PageLink: 100, FileLink: 200}
_TOO_LONG = Paragraph(("A passage is too long to show here. It is in the sources.",))


def escaped_source(lines: list[str]) -> str:
    """Return a file's lines as a source page shows them. Escaping them one by one takes ten times as long."""
    if max(map(len, lines), default=0) > _MAX_LINE:
        lines = [line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}…" for line in lines]
    return str(escape("\n".join(lines)))


def cut_source(inventory: Inventory, path: str) -> Sequence[int]:
    """Divide a file into parts, and return the number of each one's first line."""
    file = inventory.files.get(path)
    if not file or _ESCAPED_BYTES * file.size + _LINE_BYTES * file.lines <= _SOURCE_BYTES:
        return (1,)
    return _cuts(source_lines(inventory, path))


def _cuts(lines: list[str]) -> list[int]:
    weights = [
        _LINE_BYTES + len(line) for line in escaped_source(lines).encode(errors="replace").split(b"\n")
    ]

    def harm(index: int) -> tuple[bool, int, int]:
        """A cut is best before an outermost definition: after a blank line, and least indented."""
        line = lines[index]
        return bool(lines[index - 1].strip() or not line.strip()), len(line) - len(line.lstrip()), -index

    starts, total = [0], 0
    for index, size in enumerate(weights):
        total += size
        while total > _SOURCE_BYTES:
            starts.append(min(range((starts[-1] + index) // 2 + 1, index + 1), key=harm))
            total = sum(weights[starts[-1] : index + 1])
    return [start + 1 for start in starts]


def continued(pages: Iterable[Page]) -> Iterator[Page]:
    """Yield the pages, a heavy one with its rest on pages below it. No plan can have their slugs."""
    for page in pages:
        if _weight(page.sections) <= _CONTENT_BYTES:
            yield page
            continue
        first, *rest = _packed([part for section in page.sections for part in _divided(section)])
        parts = [replace(page, sections=first)] + [
            Page(f"{page.slug}_{number}", f"{page.title}, part {number}", "", page.slug, sections)
            for number, sections in enumerate(rest, 2)
        ]
        for part, following in pairwise(parts):
            onward = Paragraph(("Continued in ", PageLink(following.slug, following.title), "."))
            yield replace(part, sections=(*part.sections, Section("continued", None, (onward,), ())))
        yield parts[-1]


def parts_of(slug: str, pages: Mapping[str, Page]) -> list[Page]:
    """Return a page and those that continue it. `pages` has them by slug."""
    parts = [pages[slug]]
    while following := pages.get(f"{slug}_{len(parts) + 1}"):
        parts.append(following)
    return parts


def _divided(section: Section) -> list[Section]:
    """Each part repeats the section's heading and sources."""
    blocks = [piece for block in section.blocks for piece in _pieces(block)]
    return [replace(section, blocks=group) for group in _packed(blocks)]


def _pieces(block: Block) -> Sequence[Block]:
    if _weight(block) <= _CONTENT_BYTES:
        return [block]
    match block:
        case Folded():
            return [piece for inner in block.blocks for piece in _pieces(inner)]
        case Table():
            return [replace(block, rows=rows) for rows in _packed(block.rows)]
        case Bullets():
            return [replace(block, items=items) for items in _packed(block.items)]
    return [_TOO_LONG]


def _packed(parts: Sequence[_Part]) -> list[tuple[_Part, ...]]:
    """Group parts in their order, as many as a page has room for."""
    groups: list[list[_Part]] = [[]]
    total = 0
    for part in parts:
        size = _weight(part)
        if groups[-1] and total + size > _CONTENT_BYTES:
            groups.append([])
            total = 0
        groups[-1].append(part)
        total += size
    return [tuple(group) for group in groups]


def _weight(node: object) -> int:
    """Estimate the bytes of a part's HTML, generously. Its links and its theme are not known yet."""
    match node:
        case str():
            return len(escape(node).encode(errors="replace"))
        case tuple():
            return 30 + sum(map(_weight, node))
        case Citation():
            # The path stands in the link, in an attribute and in the text.
            return 220 + _weight(node.path * 3 + node.symbol + node.label)
        case Prose():
            return len(node.html.encode(errors="replace")) + 150 * node.html.count("<a ")
        case Sample():
            return 10 * len(node.code)  # Each token gets a colour.
    fields = getattr(node, "__dataclass_fields__", ())
    return _MARKUP_BYTES.get(type(node), 20) + sum(_weight(getattr(node, name)) for name in fields)
