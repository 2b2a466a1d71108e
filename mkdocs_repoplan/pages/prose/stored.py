"""A model's page as it is stored. These records are a stored format, so their fields keep their names."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum

from msgspec import Struct, structs

from mkdocs_repoplan.pages.anchors import Anchor

VERSION = 2


class BlockForm(StrEnum):
    """How a block's claims are set out."""

    PARAGRAPH = "paragraph"
    LIST = "list"
    STEPS = "steps"
    TABLE = "table"


class StoredClaim(Struct, frozen=True):
    """A sentence or two, an item of a list, or a row of a table, with the code that it rests on."""

    text: str
    """Code stands between backticks, a link to a page is `[[slug]]`, and `|` divides a row's cells."""
    cites: tuple[Anchor, ...]


class StoredBlock(Struct, frozen=True, omit_defaults=True):
    """Some claims, and what is shown after them."""

    kind: BlockForm
    columns: tuple[str, ...] = ()
    claims: tuple[StoredClaim, ...] = ()
    figures: tuple[str, ...] = ()
    """The keys of computed diagrams and tables."""
    excerpts: tuple[Anchor, ...] = ()
    """Code to show as it is today."""
    diagram: tuple[Anchor, ...] = ()
    """The symbols to draw, with the arrows that the graph has between them."""


class StoredSection(Struct, frozen=True):
    """A heading and its blocks. The section that opens a page has an empty heading."""

    heading: str
    blocks: tuple[StoredBlock, ...]


class StoredProse(Struct, frozen=True, omit_defaults=True):
    """What was written for one page."""

    version: int
    page: str
    brief: str
    """A digest of what was asked for: language, audience, instructions, purpose and questions."""
    sections: tuple[StoredSection, ...]
    is_partial: bool = False
    """True for a few paragraphs that stand within the computed page, as all prose of version 1 does."""
    size: int = 0
    """How many lines of code the page had."""
    subjects: tuple[Anchor, ...] = ()
    """The page's main code, which the prose follows to another page."""
    fruitless: tuple[Anchor, ...] = ()
    """The evidence of the last call, if none of its claims was kept."""
    read: tuple[str, ...] = ()
    """The files that the model was shown, whether or not it cited them."""

    @property
    def placed_claims(self) -> Iterator[tuple[StoredSection, StoredBlock, StoredClaim]]:
        """Each claim in reading order, with the section and block that hold it."""
        for section in self.sections:
            for block in section.blocks:
                for claim in block.claims:
                    yield section, block, claim

    @property
    def claims(self) -> list[StoredClaim]:
        return [claim for _, _, claim in self.placed_claims]

    @property
    def texts(self) -> Iterator[str]:
        """All of the model's words."""
        for section in self.sections:
            yield section.heading
            for block in section.blocks:
                yield from block.columns
                yield from (claim.text for claim in block.claims)

    @property
    def anchors(self) -> list[Anchor]:
        """All the code that it cites, shows or follows."""
        anchors = [*self.subjects, *self.fruitless]
        for section in self.sections:
            for block in section.blocks:
                anchors += [*block.excerpts, *block.diagram]
                anchors += [anchor for claim in block.claims for anchor in claim.cites]
        return anchors

    @property
    def paths(self) -> set[str]:
        """Every file that the prose may have come from."""
        return {anchor.path for anchor in self.anchors} | set(self.read)

    def with_blocks(self, change: Callable[[StoredBlock], StoredBlock]) -> "StoredProse":
        """Return the prose with each block changed."""
        sections = (StoredSection(each.heading, tuple(map(change, each.blocks))) for each in self.sections)
        return structs.replace(self, sections=tuple(sections))

    def with_claims(self, change: Callable[[StoredClaim], Sequence[StoredClaim]]) -> "StoredProse":
        """Return the prose with each claim replaced by any number of claims, in its place."""

        def changed(block: StoredBlock) -> StoredBlock:
            return structs.replace(block, claims=tuple(new for old in block.claims for new in change(old)))

        return self.with_blocks(changed)
