"""Tells a hand edit of plan.json from a merge.

A hash of the whole plan, or of a whole page, is wrong after git has merged two changes to it. So each
page has a list with one checksum for each value that we wrote, in the order of those values. Git then
changes the list wherever it changes the values, and whatever it merges still adds up. Each page also
names the one that followed it, which shows when a page was deleted or moved.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import dirname
from typing import Any

import msgspec

from mkdocs_repoplan.planning.model import PlannedPage


class _Written(msgspec.Struct):
    checksums: list[str]
    before: str | None


class _Page(msgspec.Struct, forbid_unknown_fields=True):
    slug: str
    title: str
    purpose: str
    files: list[str]
    parent: str | None
    written: _Written


@dataclass
class Comparison:
    """How the pages of a plan.json differ from what we wrote."""

    edited: bool = False
    unchecked_files: list[str] = field(default_factory=list)
    """Files with no checksum that stand with others of their folder, as when someone has resolved a
    conflict by keeping both sides' files and one side's checksums."""


def written_record(page: PlannedPage, following: PlannedPage | None) -> dict[str, Any]:
    """Return what plan.json holds under a page's `written`."""
    checksums = [
        _checksum(page.slug, "title", page.title),
        _checksum(page.slug, "purpose", page.purpose),
        *(_checksum(page.slug, "file", path) for path in page.files),
        _checksum(page.slug, "parent", page.parent),
    ]
    return {"checksums": checksums, "before": following.slug if following else None}


def compare_with_written(entries: Sequence[object]) -> Comparison:
    """Hold parsed pages against their checksums. A formatter or another line ending changes nothing."""
    try:
        pages = msgspec.convert(entries, list[_Page])
    except msgspec.ValidationError:
        return Comparison(edited=True)
    if not _keeps_its_order(pages):
        return Comparison(edited=True)
    comparison = Comparison()
    homes = defaultdict(list)
    for page in pages:
        for path in page.files:
            homes[path].append(page.slug)
    for page in pages:
        written = set(page.written.checksums)
        wording = {"title": page.title, "purpose": page.purpose, "parent": page.parent}
        is_reworded = any(_checksum(page.slug, key, value) not in written for key, value in wording.items())
        has_lost_files = len(page.files) + len(wording) < len(written)
        unchecked = {path for path in page.files if _checksum(page.slug, "file", path) not in written}
        folders = {dirname(path) for path in page.files if path not in unchecked}
        has_gained_files = any(dirname(path) not in folders or len(homes[path]) > 1 for path in unchecked)
        if is_reworded or has_lost_files or has_gained_files or _were_written_elsewhere(unchecked, pages):
            comparison.edited = True
        comparison.unchecked_files += sorted(unchecked)
    return comparison


def is_typed_by_hand(entry: object, key: str) -> bool:
    """True if the `title` or `purpose` of a parsed page is known to differ from the one that we wrote."""
    try:
        page = msgspec.convert(entry, _Page)
    except msgspec.ValidationError:
        return False
    return _checksum(page.slug, key, getattr(page, key)) not in page.written.checksums


def _keeps_its_order(pages: Sequence[_Page]) -> bool:
    """True if no page is missing or was moved. A merge may have put new pages between any two."""
    places = {page.slug: place for place, page in enumerate(pages)}
    for place, page in enumerate(pages):
        if page.written.before is not None and places.get(page.written.before, -1) <= place:
            return False
    return "overview" in places


def _were_written_elsewhere(unchecked: set[str], pages: Sequence[_Page]) -> bool:
    """True if one of these files was moved from another page."""
    for path in unchecked:
        if any(_checksum(other.slug, "file", path) in other.written.checksums for other in pages):
            return True
    return False


def _checksum(slug: str, key: str, value: str | None) -> str:
    return hashlib.sha256(json.dumps([slug, key, value]).encode()).hexdigest()[:8]
