"""The format of plan.json.

It is made to be merged by git: nothing in it depends on more than one page and the next (see
`checksums`), and pages that are added later stand apart from each other (see `added_pages`).
It also lists the `guides` that its words may come from, so that `withdrawal` can tell when one of them is
kept back: all whose headings a model was shown, or the few that gave the heuristic planner a title. Branches
seldom change that list, as no amendment shows a model any heading.

Version 2 has no `guides`, `symbols`, `questions` or `former_slugs`, and its heuristic plans follow folders.
Version 1 has a fingerprint of the repository and a checksum of all pages. It is still read, and it
is the form that `repoplan plan --json` prints.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest
from typing import Any

import msgspec

from mkdocs_repoplan.planning.checksums import Comparison, compare_with_written, entry_with_checksums
from mkdocs_repoplan.planning.model import Plan, PlannedPage, Planner
from mkdocs_repoplan.repo.lenient_json import has_comments, has_merge_conflicts, parse_json
from mkdocs_repoplan.repo.mergeable_json import scattered_items

VERSION = 3
ADDED_PAGE_SLOTS = 200
"""The blank lines at the end of `pages`. Two branches that each add a page conflict once in so many."""


class Unusable(Enum):
    """Why a plan.json cannot be read."""

    CORRUPT = "is no valid plan"
    CONFLICTED = "has merge conflicts"
    NEWER = "was written by a newer version of mkdocs-repoplan"


@dataclass(frozen=True)
class StoredPlan:
    """A plan.json whose pages are yet to be validated."""

    version: float
    planner: Planner
    fingerprint: str
    """Empty from version 2 on."""
    entries: list[Any]
    edited: bool
    """Whether a person has changed the pages, or added a comment."""
    unchecked_files: Sequence[str] = ()
    """Paths without a checksum, which a merge has brought if they name source files."""
    guides: Sequence[str] = ()
    """The paths of the documents whose headings may have given the pages their words."""

    @property
    def predecessors(self) -> dict[str, str | None]:
        """By slug, the `after` of each page that was added below the main list."""
        found = {}
        for entry in self.entries:
            if isinstance(entry, dict) and "after" in entry and isinstance(entry["after"], str | None):
                found[str(entry.get("slug"))] = entry["after"]
        return found

    @property
    def main_list(self) -> set[str]:
        """The slugs of the pages that stand in reading order."""
        slugs = {str(entry.get("slug")) for entry in self.entries if isinstance(entry, dict)}
        return slugs - self.predecessors.keys()


class _Version(msgspec.Struct):
    version: float = 1


class _Document(msgspec.Struct):
    pages: list[Any]
    planner: str | None = None
    fingerprint: str | None = None
    checksum: str | None = None
    guides: list[str] | None = None


def plan_document(plan: Plan) -> dict[str, Any]:
    """Return a plan as `repoplan plan --json` prints it."""
    pages = [
        {
            "slug": page.slug,
            "title": page.title,
            "purpose": page.purpose,
            "questions": list(page.questions),
            "files": list(page.files),
            "symbols": list(page.symbols),
            "parent": page.parent,
            "kind": page.kind.value,
        }
        for page in plan.pages
    ]
    return {
        "version": 1,
        "planner": plan.planner.value,
        "fingerprint": plan.fingerprint,
        "checksum": _checksum(pages),
        "pages": pages,
    }


def encode_plan(
    planner: Planner,
    pages: Sequence[PlannedPage],
    predecessors: Mapping[str, str | None],
    guides: Sequence[str] = (),
) -> bytes:
    """Return plan.json's bytes. The pages in `predecessors` are stored below the main list."""
    main_list = [page for page in pages if page.slug not in predecessors]
    listed = []
    for page, following in zip_longest(main_list, main_list[1:]):
        listed.append(_json(entry_with_checksums(page, before=following.slug if following else None)))
    added = {}
    for page in pages:
        if page.slug in predecessors:
            added[page.slug] = _json(entry_with_checksums(page, after=predecessors[page.slug]))
    margin = "    "
    text = f'{{\n  "version": {VERSION},\n  "planner": "{planner.value}",\n'
    if guides:
        text += '  "guides": ' + _json(sorted(guides)).replace("\n", "\n  ") + ",\n"
    text += '  "pages": [\n'
    text += margin + ",\n".join(listed).replace("\n", f"\n{margin}") + "\n"
    text += scattered_items(added, slots=ADDED_PAGE_SLOTS, margin=margin)
    return f"{text}  ]\n}}\n".encode()


def decode_plan(content: bytes) -> StoredPlan | Unusable:
    """Read a plan.json. A bare list of pages, or a plan by an unknown planner, is a manual one."""
    if has_merge_conflicts(content):
        return Unusable.CONFLICTED
    try:
        data = parse_json(content)
        if isinstance(data, list):
            data = {"pages": data}
        elif isinstance(data, dict):
            data = {key.lower(): value for key, value in data.items()}
        version = msgspec.convert(data, _Version, strict=False).version
        if version > VERSION:
            return Unusable.NEWER
        document = msgspec.convert(data, _Document)
        if document.checksum is None:
            comparison = compare_with_written(document.pages)
        else:
            comparison = Comparison(edited=document.checksum != _checksum(document.pages))
    except (ValueError, RecursionError, msgspec.ValidationError):
        return Unusable.CORRUPT
    planner_name = (document.planner or "").strip().lower()
    return StoredPlan(
        version=version,
        planner=Planner(planner_name) if planner_name in set(Planner) else Planner.MANUAL,
        fingerprint=document.fingerprint or "",
        entries=document.pages,
        edited=comparison.edited or has_comments(content),
        unchecked_files=comparison.unchecked_files,
        guides=document.guides or (),
    )


def why_corrupt(content: bytes) -> str:
    """Say what is wrong with a corrupt plan.json, and where, so that a slip of the hand can be mended."""
    cause = "it must be JSON with a list of `pages`"
    try:
        parse_json(content)
    except ValueError as error:
        cause = str(error)
    return f"{Unusable.CORRUPT.value} ({cause})"


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _checksum(pages: list[Any]) -> str:
    """Return version 1's checksum. It is of the values, so a formatter or another line ending is no edit."""
    return hashlib.sha256(json.dumps(pages, sort_keys=True).encode()).hexdigest()[:16]
