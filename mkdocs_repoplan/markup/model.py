"""A document as parts and blocks. Their `start` and `end` are lines of the file, from 1 and inclusive."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

_ABOUT_TITLE = re.compile(
    r"\W*(about|overview|introduction|description|summary|synopsis|what(?: is|'s))\b", re.I
)
_PRACTICAL_TITLE = re.compile(
    r"\W*(install(ing|ation)?|licen[cs]e|sponsors?|contribut\w+|donate|usage|getting started|quick ?start|"
    r"requirements|support|news|releases|changes|changelog|authors|building|setup|documentation)\W*",
    re.I,
)
_ANNOUNCEMENT = re.compile(
    r"\W*(note|warning|important|notice|attention|update|new)\s*[:!]|.{0,60}\b(to announce|now available)\b",
    re.I,
)
_MAX_SLOGAN = 40
"""Prose with fewer characters is a slogan or a greeting, and does not say what the project is."""
_ENOUGH_INTRODUCTION = 300
_TOP_PARTS = 4
"""Only so many parts may open a document without a title such as "About"."""
_PARTS_SEARCHED_FOR_ABOUT = 10


class BlockKind(StrEnum):
    """What a block is to a reader."""

    PARAGRAPH = "paragraph"
    CODE = "code"
    LIST = "list"
    TABLE = "table"
    QUOTE = "quote"
    """Also an alert or admonition."""
    DECORATION = "decoration"
    """Badges, logos, link bars, rules and tables of contents."""
    PARAMETERS = "parameters"
    """What a doc comment says of arguments, results and errors."""
    OTHER = "other"


@dataclass(frozen=True)
class Block:
    """A top-level piece of text. Its HTML is safe, but its links still need `repair_links`."""

    kind: BlockKind
    start: int
    end: int
    html: str
    text: str
    """The words without markup, or a code block's code."""
    language: str = ""


@dataclass(frozen=True)
class Part:
    """A heading and what follows it, up to the next heading of any level."""

    title: str
    """Plain text. The part before the first heading has none, and level 0."""
    level: int
    start: int
    end: int
    render: Callable[[], Iterable[Block]] = field(repr=False, compare=False)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """The content, rendered on first use, as most of a changelog is never shown."""
        return tuple(self.render())


@dataclass(frozen=True)
class Document:
    """A README, changelog or like file."""

    path: str
    parts: tuple[Part, ...]

    def introduction(self) -> tuple[Block, ...]:
        """Return the first prose that says what the project is.

        It is sought under the main title, then in a part called "About" or the like, then in any other
        part before the first practical one, such as "Installation".
        """
        about = [part for part in self.parts[:_PARTS_SEARCHED_FOR_ABOUT] if _ABOUT_TITLE.match(part.title)]
        top = list(
            takewhile(lambda part: not _PRACTICAL_TITLE.fullmatch(part.title), self.parts[:_TOP_PARTS])
        )
        leading = [part for part in top if part.level < 2 or part is self.parts[0]]
        slogan: tuple[Block, ...] = ()
        for part in (*leading, *about, *top):
            prose = _opening_prose(part.blocks)
            if sum(len(block.text) for block in prose) >= _MAX_SLOGAN:
                return prose
            slogan = slogan or prose
        return slogan

    def section(self, pattern: str | re.Pattern[str]) -> tuple[Part, ...]:
        """Return the first part whose title holds the pattern (a string ignores case), with its subparts."""
        wanted = re.compile(pattern, re.I) if isinstance(pattern, str) else pattern
        for index, part in enumerate(self.parts):
            if part.level and wanted.search(part.title):
                return self._with_subparts(index)
        return ()

    def _with_subparts(self, index: int) -> tuple[Part, ...]:
        top = self.parts[index]
        return (top, *takewhile(lambda part: part.level > top.level, self.parts[index + 1 :]))


def _opening_prose(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Return the first run of paragraphs, passing over badges and announcements."""
    content = [block for block in blocks if block.kind is not BlockKind.DECORATION]
    found: list[Block] = []
    for block, following in zip(content, [*content[1:], None], strict=False):
        is_slogan = block is content[0] and block.html.startswith("<blockquote")
        if not (block.kind is BlockKind.PARAGRAPH or is_slogan) or _ANNOUNCEMENT.match(block.text):
            if found:
                break
            continue
        if block.text.endswith(":"):
            # A lead-in makes no sense without what it announces.
            if not found or len(found[0].text) < _MAX_SLOGAN:
                found += [block, following] if following else [block]
            break
        found.append(block)
        if sum(len(block.text) for block in found) >= _ENOUGH_INTRODUCTION:
            break
    return tuple(found)
