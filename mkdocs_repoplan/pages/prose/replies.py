"""The JSON that a model answers with: the schemas of requests, and the records that replies become."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from mkdocs_repoplan import llm
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.pages.prose.stored import BlockForm
from mkdocs_repoplan.pages.prose.symbol_diagram import MAX_BOXES

Shape = TypeVar("Shape")

MAX_SECTIONS = 14
MAX_BLOCKS = 8
MAX_CLAIMS = 20
"""Of one block."""
MAX_ASKED_FOR = 15
MAX_PARTS = 3
"""Into how many claims one may be divided when it is mended."""
_MAX_CITED = 6
_MAX_COLUMNS = 5
_TEXT = {"type": "string"}


class ClaimReply(Struct):
    text: str
    evidence: list[str | int] = []


class BlockReply(Struct):
    kind: BlockForm = BlockForm.PARAGRAPH
    columns: list[str] = []
    claims: list[ClaimReply] = []
    show: list[str] = []
    diagram: list[str] = []


class SectionReply(Struct):
    heading: str = ""
    blocks: list[BlockReply] = []


class PageReply(Struct):
    more: list[str] = []
    sections: list[SectionReply] = []

    @property
    def has_claims(self) -> bool:
        return any(block.claims for section in self.sections for block in section.blocks)


class Doubt(Struct):
    claim: str
    reason: str = ""


class VerdictsReply(Struct):
    holds: dict[str, bool]
    doubts: list[Doubt] = []


class MendedClaim(Struct):
    claim: str
    text: str = ""
    evidence: list[str | int] = []


class MendedReply(Struct):
    claims: list[MendedClaim]


def page_schema(evidence: Sequence[str], figures: Sequence[str], *, may_ask: bool) -> dict[str, Any]:
    """Return the schema of a `PageReply` that may use these ids. One that asks for more has no section."""
    claim = llm.object_schema(text=_TEXT, evidence=llm.list_schema(_one_of(evidence), _MAX_CITED))
    block = llm.object_schema(
        kind=_one_of(kind.value for kind in BlockForm),
        columns=_any_of(_TEXT, _MAX_COLUMNS),
        claims=llm.list_schema(claim, MAX_CLAIMS),
        show=_any_of(_one_of([*figures, *evidence]), 2),
        diagram=_any_of(_TEXT, MAX_BOXES),
    )
    section = llm.object_schema(heading=_TEXT, blocks=llm.list_schema(block, MAX_BLOCKS))
    if not may_ask:
        return llm.object_schema(sections=llm.list_schema(section, MAX_SECTIONS))
    return llm.object_schema(more=_any_of(_TEXT, MAX_ASKED_FOR), sections=_any_of(section, MAX_SECTIONS))


def verdicts_schema(claims: Sequence[str]) -> dict[str, Any]:
    """Return the schema of a `VerdictsReply`.

    The doubts come first, so that a model reasons before it decides. Each verdict is a required key, as small
    models leave out items of a list.
    """
    doubt = llm.object_schema(claim=_one_of(claims), reason=_TEXT)
    holds = llm.object_schema(**{id: {"type": "boolean"} for id in claims})
    return llm.object_schema(doubts=_any_of(doubt, len(claims)), holds=holds)


def mended_schema(claims: Sequence[str], evidence: Sequence[str]) -> dict[str, Any]:
    """Return the schema of a `MendedReply`."""
    claim = llm.object_schema(
        claim=_one_of(claims), text=_TEXT, evidence=_any_of(_one_of(evidence), _MAX_CITED)
    )
    return llm.object_schema(claims=llm.list_schema(claim, MAX_PARTS * len(claims)))


def read(reply: object, shape: type[Shape]) -> Shape:
    """Convert a reply's JSON to a record, or raise `BadReply`."""
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        raise BadReply(f"The JSON does not follow the schema: {error}.") from error


def evidence_ids(given: Iterable[str | int], known: Iterable[str]) -> tuple[str, ...]:
    """Return the known ids among those given. Models also write an id as `[E1]`, `e1` or `1`."""
    meant = dict.fromkeys(f"E{str(id).strip('[] ').upper().removeprefix('E')}" for id in given)
    known = set(known)
    return tuple(id for id in meant if id in known)[:_MAX_CITED]


def _one_of(choices: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


def _any_of(items: object, most: int) -> dict[str, Any]:
    """Return the schema of a list that may be empty."""
    return {"type": "array", "items": items, "maxItems": most}
