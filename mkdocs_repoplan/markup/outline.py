"""What a reader of any markup yields, and how that becomes a document's parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_repoplan.markup.model import Block, BlockKind, Part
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


def is_lead_in(paragraph: str) -> bool:
    """True for a single sentence that only announces what follows, such as `This prints:`."""
    return paragraph.endswith(":") and ". " not in " ".join(paragraph.split())


def _render(lazy_blocks: Iterable[LazyBlock]) -> Iterator[Block]:
    """Render and sanitise blocks. One that shows nothing, such as an include, takes its lead-in along."""
    blocks = [make_block(lazy.render(), lazy.start, lazy.end) for lazy in lazy_blocks]
    for index, block in enumerate(blocks):
        if block and not _announces_nothing(block, blocks[index + 1 : index + 3]):
            yield block


def _announces_nothing(block: Block, following: Sequence[Block | None]) -> bool:
    if block.kind is not BlockKind.PARAGRAPH or not following or following[0] or not is_lead_in(block.text):
        return False
    # What shows nothing may be a comment, which stands between a lead-in and its listing.
    return all(each is None or each.kind is BlockKind.PARAGRAPH for each in following)
