"""What a reader of any markup yields, and how that becomes a document's parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_repoplan.markup.model import Block, Part
from mkdocs_repoplan.markup.safe_html import make_block


@dataclass(frozen=True)
class OutlineHeading:
    """A title in plain text, with its lines."""

    title: str
    level: int
    start: int
    end: int


@dataclass(frozen=True)
class LazyBlock:
    """A top-level block's lines, and a function that returns its unsanitised HTML."""

    start: int
    end: int
    render: Callable[[], str]


def group_into_parts(outline: Iterable[OutlineHeading | LazyBlock], lines: Sequence[str]) -> Iterator[Part]:
    """Put each block under its heading, with no blank line at the end of any range."""
    groups: list[tuple[OutlineHeading, list[LazyBlock]]] = []
    for item in outline:
        if isinstance(item, OutlineHeading):
            groups.append((item, []))
            continue
        if not groups:
            groups.append((OutlineHeading("", 0, item.start, item.start), []))
        end = min(item.end, len(lines))
        while end > item.start and not lines[end - 1].strip():
            end -= 1
        groups[-1][1].append(LazyBlock(item.start, end, item.render))
    for heading, blocks in groups:
        end = blocks[-1].end if blocks else heading.end
        yield Part(heading.title, heading.level, heading.start, end, partial(_render, blocks))


def _render(lazy_blocks: Iterable[LazyBlock]) -> Iterator[Block]:
    """Render and sanitise blocks, leaving out those that show nothing."""
    for lazy in lazy_blocks:
        if block := make_block(lazy.render(), lazy.start, lazy.end):
            yield block
