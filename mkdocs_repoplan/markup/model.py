"""A document as parts and blocks that know their lines."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

_ABOUT = re.compile(r"\W*(about|overview|introduction|description|summary|synopsis|what(?: is|'s))\b", re.I)
_CHORE = re.compile(
    r"\W*(install(ing|ation)?|licen[cs]e|sponsors?|contribut\w+|donate|usage|getting started|quick ?start|"
    r"requirements|support|news|releases|changes|changelog|authors|building|setup|documentation)\W*",
    re.I,
)
_ASIDE = re.compile(
    r"\W*(note|warning|important|notice|attention|update|new)\s*[:!]|.{0,60}\b(to announce|now available)\b",
    re.I,
)
_SLOGAN = 40
_ENOUGH_INTRODUCTION = 300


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
        """Return the first prose that says what the project is."""
        about = [part for part in self.parts[:10] if _ABOUT.match(part.title)]
        top = list(takewhile(lambda part: not _CHORE.fullmatch(part.title), self.parts[:4]))
        leading = [part for part in top if part.level < 2 or part is self.parts[0]]
        candidates = [prose for part in (*leading, *about, *top) if (prose := _opening_prose(part.blocks))]
        # A slogan or a greeting serves only where nothing says more.
        telling = (prose for prose in candidates if sum(len(block.text) for block in prose) >= _SLOGAN)
        return next(telling, candidates[0] if candidates else ())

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
    content = [block for block in blocks if block.kind is not BlockKind.DECORATION]
    found: list[Block] = []
    for block, following in zip(content, [*content[1:], None], strict=False):
        is_slogan = block is content[0] and block.html.startswith("<blockquote")
        if not (block.kind is BlockKind.PARAGRAPH or is_slogan) or _ASIDE.match(block.text):
            if found:
                break
            continue
        if block.text.endswith(":"):
            # A lead-in makes no sense without what it announces.
            if not found or len(found[0].text) < _SLOGAN:
                found += [block, following] if following else [block]
            break
        found.append(block)
        if sum(len(block.text) for block in found) >= _ENOUGH_INTRODUCTION:
            break
    return tuple(found)
