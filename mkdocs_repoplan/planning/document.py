"""The format of plan.json.

Version 2 is made to be merged by git: nothing in it depends on more than one page and the next.
Version 1 has a fingerprint of the repository and a checksum of all pages. It is still read, and it
is the form that `repoplan plan --json` prints.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import Enum
from itertools import zip_longest
from typing import Any

import msgspec

from mkdocs_repoplan.planning.checksums import Comparison, compare_with_written, written_record
from mkdocs_repoplan.planning.model import Plan, PlannedPage, Planner
from mkdocs_repoplan.repo.lenient_json import has_comments, has_merge_conflicts, parse_json

VERSION = 2


class Unusable(Enum):
    """Why a plan.json cannot be read."""

    CORRUPT = "is no valid plan"
    CONFLICTED = "has merge conflicts"
    NEWER = "was written by a newer version of mkdocs-repoplan"


@dataclass(frozen=True)
class StoredPlan:
    """A plan.json whose pages are yet to be validated."""

    planner: Planner
    fingerprint: str
    """Empty from version 2 on."""
    entries: list[Any]
    edited: bool
    """Whether a person has changed the pages, or added a comment."""
    unchecked_files: Sequence[str] = ()
    """Paths without a checksum, which a merge has brought if they name source files."""


class _Version(msgspec.Struct):
    version: float = VERSION


class _Document(msgspec.Struct):
    pages: list[Any]
    planner: str | None = None
    fingerprint: str | None = None
    checksum: str | None = None


def plan_document(plan: Plan) -> dict[str, Any]:
    """Return a plan as `repoplan plan --json` prints it."""
    pages = [asdict(page) | {"files": list(page.files)} for page in plan.pages]
    return {
        "version": 1,
        "planner": plan.planner.value,
        "fingerprint": plan.fingerprint,
        "checksum": _checksum(pages),
        "pages": pages,
    }


def encode_plan(planner: Planner, pages: Sequence[PlannedPage]) -> bytes:
    """Return plan.json's bytes."""
    entries = []
    for page, following in zip_longest(pages, pages[1:]):
        entries.append(asdict(page) | {"written": written_record(page, following)})
    document = {"version": VERSION, "planner": planner.value, "pages": entries}
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def decode_plan(content: bytes) -> StoredPlan | Unusable:
    """Read a plan.json. A bare list of pages, or a plan by an unknown planner, is a manual one."""
    if has_merge_conflicts(content):
        return Unusable.CONFLICTED
    try:
        data = parse_json(content)
        data = {"pages": data} if isinstance(data, list) else data
        data = {key.lower(): value for key, value in data.items()} if isinstance(data, dict) else data
        if msgspec.convert(data, _Version, strict=False).version > VERSION:
            return Unusable.NEWER
        document = msgspec.convert(data, _Document)
        if document.checksum is None:
            comparison = compare_with_written(document.pages)
        else:
            comparison = Comparison(edited=document.checksum != _checksum(document.pages))
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Unusable.CORRUPT
    planner = next((p for p in Planner if p == (document.planner or "").strip().lower()), Planner.MANUAL)
    edited = comparison.edited or has_comments(content)
    return StoredPlan(planner, document.fingerprint or "", document.pages, edited, comparison.unchecked_files)


def why_corrupt(content: bytes) -> str:
    """Say what is wrong with a corrupt plan.json, and where, so that a slip of the hand can be mended."""
    cause = "it must be JSON with a list of `pages`"
    try:
        parse_json(content)
    except ValueError as error:
        cause = str(error)
    return f"{Unusable.CORRUPT.value} ({cause})"


def _checksum(pages: list[Any]) -> str:
    # Of the values, so that a formatter or another line ending is no edit.
    return hashlib.sha256(json.dumps(pages, sort_keys=True).encode()).hexdigest()[:16]
