"""The format of plan.json."""

import hashlib
import json
from dataclasses import asdict, dataclass
from enum import Enum
from typing import Any

import msgspec

from mkdocs_repoplan.planning.model import Plan, Planner
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json

VERSION = 1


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
    entries: list[Any]
    edited: bool
    """Whether the pages differ from what we wrote."""


class _Version(msgspec.Struct):
    version: float = VERSION


class _Document(msgspec.Struct):
    pages: list[Any]
    planner: str | None = None
    fingerprint: str | None = None
    checksum: str | None = None


def plan_document(plan: Plan) -> dict[str, Any]:
    """Return plan.json's content."""
    pages = [asdict(page) | {"files": list(page.files)} for page in plan.pages]
    return {
        "version": VERSION,
        "planner": plan.planner.value,
        "fingerprint": plan.fingerprint,
        "checksum": _checksum(pages),
        "pages": pages,
    }


def encode_plan(plan: Plan) -> bytes:
    """Return plan.json's bytes."""
    return (json.dumps(plan_document(plan), indent=2, ensure_ascii=False) + "\n").encode()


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
        edited = document.checksum != _checksum(document.pages)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Unusable.CORRUPT
    planner = next((p for p in Planner if p == (document.planner or "").strip().lower()), Planner.MANUAL)
    return StoredPlan(planner, document.fingerprint or "", document.pages, edited)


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
