"""A page as data. It holds no URL, so that any host can show it.

A `Page` has `Section`s, a section has `Block`s such as paragraphs and tables, and their text is a `Line`: a
tuple of strings, code, links and citations. A string is always plain text, and is escaped when it is shown.

    Paragraph(("Start with ", Citation("cart.py", 1, 20, "Cart", label="Cart"), "."))

In HTML, a record is shown by the macro of templates/blocks.html.jinja that has its name in lower case.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Citation:
    """Lines of a file. It reads `path:L12-L40` unless it has a label."""

    path: str
    start: int
    end: int
    symbol: str = ""
    """The qualified name of what the lines define."""
    label: str = ""

    @property
    def place(self) -> str:
        return f"{self.path}:L{self.start}-L{self.end}"


@dataclass(frozen=True, slots=True)
class Code:
    """A name or command within a line."""

    text: str
    source: Citation | None = None
    """The lines that it is copied from, if it is more than a name. A site without source shows only these."""


@dataclass(frozen=True, slots=True)
class PageLink:
    """A link to another page of the wiki."""

    slug: str
    text: str
    heading: str = ""
    """The text of the heading that it leads to. Only a link within one page has this."""


@dataclass(frozen=True, slots=True)
class FileLink:
    """A link to wherever a file is best read: the site's own page for it, the forge, or its source."""

    path: str
    text: str


@dataclass(frozen=True, slots=True)
class Prose:
    """The authors' words as safe HTML, with links as they stand in the file at `path`."""

    html: str
    path: str
    source: Citation | None = None
    """The lines of a comment that is no docstring. A site without source shows only these."""


@dataclass(frozen=True, slots=True)
class Statement:
    """A model's claim, with the lines that it rests on. Their labels are their numbers on the page."""

    line: "Line"
    sources: tuple[Citation, ...]


Inline = str | Code | Citation | PageLink | FileLink | Prose | Statement
Line = tuple[Inline, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    """An entry of the page's table of contents."""

    text: str
    level: int = 2


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Running text."""

    line: Line


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of cells under a row of titles."""

    titles: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]
    is_wide: bool = False
    """Whether even two of its columns are too much for a phone, which then shows each row as a card."""


@dataclass(frozen=True, slots=True)
class Bullets:
    """A list."""

    items: tuple[Line, ...]
    numbered: bool = False


@dataclass(frozen=True, slots=True)
class Sample:
    """Code to show, highlighted."""

    code: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Folded:
    """Blocks that stay closed until the reader asks."""

    summary: str
    blocks: tuple["Block", ...]


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a flow. It runs inside the nearest step before it that is less deep."""

    line: Line
    depth: int
    comment: str = ""
    """The authors' comment above its code."""
    code: Sample | None = None
    source: Citation | None = None
    """The lines of `code`."""


@dataclass(frozen=True, slots=True)
class Steps:
    """A flow's numbered steps. Their code is folded away under `code_summary`."""

    items: tuple[Step, ...]
    code_summary: str


class Stroke(StrEnum):
    """What an arrow stands for, which decides how it is drawn."""

    DEPENDS = "depends"
    CALLS = "calls"
    INHERITS = "inherits"
    DISPATCHES = "dispatches"
    """From a method to an override that may run in its place."""
    STARTS = "starts"
    """From a process to the code that it runs."""
    RELATES = "relates"
    """Between two entities."""
    LEADS = "leads"
    """An arrow that the authors drew."""
    JOINS = "joins"
    """A line that the authors drew without a direction."""


@dataclass(frozen=True, slots=True)
class Box:
    """A thing in a diagram."""

    key: str
    label: str
    link: Citation | PageLink
    note: str = ""
    """A second, smaller line."""
    outside: bool = False
    """Shown for context: it belongs to another page."""


@dataclass(frozen=True, slots=True)
class Arrow:
    """A proved edge between the keys of two boxes, with the line that proves it."""

    source: str
    target: str
    label: str
    proof: Citation
    stroke: Stroke = Stroke.DEPENDS


@dataclass(frozen=True, slots=True)
class Diagram:
    """Boxes and arrows in layers. A base comes before its subclasses, and a user before what it uses."""

    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    omitted: str = ""
    """A sentence on what it leaves out."""


@dataclass(frozen=True, slots=True)
class CallSequence:
    """Calls in their order, between boxes that stand side by side. An arrow may return to its own box."""

    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    omitted: str = ""


@dataclass(frozen=True, slots=True)
class Explanation:
    """Text that a model wrote."""

    blocks: tuple[Paragraph | Bullets | Table, ...]
    stale: bool = False
    """Whether the cited code has changed since the text was written."""
    is_marked: bool = True
    """Whether it says so in words. On a page of such text, only the first does, and any that is stale."""


Block = (
    Heading
    | Paragraph
    | Explanation
    | Prose
    | Table
    | Bullets
    | Sample
    | Folded
    | Steps
    | Diagram
    | CallSequence
)


@dataclass(frozen=True, slots=True)
class Section:
    """A part of a page, with the lines that it rests on."""

    key: str
    """What it is about, the same from build to build: `about`, `symbols`, `files`..."""
    heading: Heading | None
    blocks: tuple[Block, ...]
    sources: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class Page:
    """A planned page with its content."""

    slug: str
    title: str
    purpose: str
    parent: str | None
    sections: tuple[Section, ...]
    document: str | None = None
    """The path of the document that it shows, so that links to that file can lead here."""


def with_inlines(page: Page, change: Callable[[Inline], Inline]) -> Page:
    """Return a page in which `change` has replaced each part of the paragraphs, lists and tables."""

    def changed_lines(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(tuple(map(change, line)) for line in lines)

    def changed(block: Block) -> Block:
        match block:
            case Paragraph():
                return Paragraph(tuple(map(change, block.line)))
            case Bullets():
                return replace(block, items=changed_lines(block.items))
            case Table():
                return replace(block, rows=tuple(map(changed_lines, block.rows)))
            case Steps():
                steps = (replace(step, line=tuple(map(change, step.line))) for step in block.items)
                return replace(block, items=tuple(steps))
            case Folded():
                return replace(block, blocks=tuple(map(changed, block.blocks)))
        return block

    sections = [replace(section, blocks=tuple(map(changed, section.blocks))) for section in page.sections]
    return replace(page, sections=tuple(sections))
