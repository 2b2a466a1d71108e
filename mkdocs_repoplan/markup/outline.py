"""What a reader of any markup yields, and how that becomes a document's parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_repoplan.markup.model import Block, Part
from mkdocs_repoplan.markup.safe_html import make_block


@dataclass(frozen=True)
class Heading:
    """A title in plain text, with its lines."""

    title: str
    level: int
    start: int
    end: int


@dataclass(frozen=True)
class Piece:
    """A top-level block's lines, and the way to its unsanitised HTML."""

    start: int
    end: int
    render: Callable[[], str]


def assemble(outline: Iterable[Heading | Piece], lines: Sequence[str]) -> Iterator[Part]:
    """Put each piece under its heading, with no blank line at the end of any range."""
    groups: list[tuple[Heading, list[Piece]]] = []
    for item in outline:
        if isinstance(item, Heading):
            groups.append((item, []))
            continue
        if not groups:
            groups.append((Heading("", 0, item.start, item.start), []))
        end = min(item.end, len(lines))
        while end > item.start and not lines[end - 1].strip():
            end -= 1
        groups[-1][1].append(Piece(item.start, end, item.render))
    for heading, pieces in groups:
        end = pieces[-1].end if pieces else heading.end
        yield Part(heading.title, heading.level, heading.start, end, partial(_blocks, pieces))


def _blocks(pieces: Iterable[Piece]) -> Iterator[Block]:
    return filter(None, (make_block(piece.render(), piece.start, piece.end) for piece in pieces))
