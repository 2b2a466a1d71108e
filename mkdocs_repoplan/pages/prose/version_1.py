"""Migrates prose of version 1, which had a file for each section of a computed page."""

import msgspec
from msgspec import Struct

from mkdocs_repoplan.pages.anchors import Anchor
from mkdocs_repoplan.pages.prose.stored import (
    VERSION,
    BlockForm,
    StoredBlock,
    StoredClaim,
    StoredProse,
    StoredSection,
)

_HEADINGS = {
    "opening": "",
    "overview": "",
    "pieces": "How the parts divide the work",
    "layers": "How the parts build on each other",
    "changing": "Before you change {name}",
}
_FLOW_HEADING = "A call of {name}"


class _SectionOfVersion1(Struct):
    page: str
    section: str
    subject: Anchor
    style: str
    paragraphs: tuple[StoredClaim, ...]
    fruitless: tuple[Anchor, ...] = ()
    read: tuple[str, ...] = ()


def migrate(document: object) -> StoredProse:
    """Return a file's JSON as partial prose, in which each paragraph is one claim."""
    old = msgspec.convert(document, _SectionOfVersion1)
    name = old.subject.id.rpartition("::")[2].rpartition("/")[2]
    heading = _HEADINGS.get(old.section, _FLOW_HEADING).format(name=name)
    blocks = tuple(StoredBlock(BlockForm.PARAGRAPH, claims=(paragraph,)) for paragraph in old.paragraphs)
    return StoredProse(
        VERSION,
        old.page,
        brief=old.style,
        sections=(StoredSection(heading, blocks),) if blocks else (),
        is_partial=True,
        subjects=(old.subject,),
        fruitless=old.fruitless,
        read=old.read,
    )
