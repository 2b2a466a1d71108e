"""Tells a hand edit of plan.json from a merge.

A hash of the whole plan, or of a whole page, is wrong after git has merged two changes to it. So each
page has a list with one checksum for each value that we wrote, in the order of those values. Git then
changes the list wherever it changes the values, and whatever it merges still adds up. Each page of the
main list also names the one that followed it, which shows when a page was deleted or moved.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import dirname
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from mkdocs_repoplan.planning.model import PageKind, PlannedPage


class _Written(msgspec.Struct, omit_defaults=True, kw_only=True):
    """What plan.json holds under a page's `written`."""

    before: str | None = None
    """The slug of the next page in the main list."""
    stock_purpose: bool = False
    checksums: list[str]
    """Last, so that a page ends with a line that no other page has."""


class _PageEntry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A page exactly as we write it. An entry of any other shape was typed by a person."""

    slug: str
    kind: str
    title: str
    purpose: str
    questions: list[str] | UnsetType = UNSET
    files: list[str]
    symbols: list[str] = []
    former_slugs: list[str] | UnsetType = UNSET
    parent: str | None
    after: str | UnsetType | None = UNSET
    """Only on a page that was added later; see `added_pages`."""
    written: _Written

    def values(self) -> list[tuple[str, str | None]]:
        """Return each key and value that gets a checksum, in the order of the file."""
        values: list[tuple[str, str | None]] = [
            ("kind", self.kind),
            ("title", self.title),
            ("purpose", self.purpose),
        ]
        values += [("question", question) for question in self.questions or ()]
        values += [("file", path) for path in self.files]
        values += [("symbol", id) for id in self.symbols]
        values += [("former_slug", slug) for slug in self.former_slugs or ()]
        values.append(("parent", self.parent))
        if self.after is not UNSET:
            values.append(("after", self.after))
        return values

    def has_checksum(self, key: str, value: str | None) -> bool:
        """True if we wrote this value on this page."""
        return _checksum(self.slug, key, value) in self.written.checksums


@dataclass
class Comparison:
    """How the pages of a plan.json differ from what we wrote."""

    edited: bool = False
    unchecked_files: list[str] = field(default_factory=list)
    """Files with no checksum that stand with others of their folder, as when someone has resolved a
    conflict by keeping both sides' files and one side's checksums."""


def entry_with_checksums(
    page: PlannedPage, *, before: str | None = None, after: str | UnsetType | None = UNSET
) -> dict[str, Any]:
    """Return a page as plan.json holds it."""
    entry = _PageEntry(
        slug=page.slug,
        kind=page.kind.value,
        title=page.title,
        purpose=page.purpose,
        questions=list(page.questions) or UNSET,
        files=list(page.files),
        symbols=list(page.symbols),
        former_slugs=list(page.former_slugs) or UNSET,
        parent=page.parent,
        after=after,
        written=_Written(before=before, stock_purpose=page.has_stock_purpose, checksums=[]),
    )
    entry.written.checksums = [_checksum(page.slug, key, value) for key, value in entry.values()]
    return dict(msgspec.to_builtins(entry))


def compare_with_written(parsed: Sequence[object]) -> Comparison:
    """Check parsed pages against their checksums. A formatter or another line ending changes nothing."""
    try:
        entries = msgspec.convert(parsed, list[_PageEntry])
    except msgspec.ValidationError:
        return Comparison(edited=True)
    if not _is_in_written_order(entries):
        return Comparison(edited=True)
    comparison = Comparison()
    page_counts = Counter(path for entry in entries for path in entry.files)
    for entry in entries:
        unchecked = {path for path in entry.files if not entry.has_checksum("file", path)}
        if _has_changed_values(entry) or not _came_by_merge(unchecked, entry, entries, page_counts):
            comparison.edited = True
        comparison.unchecked_files += sorted(unchecked)
    return comparison


def is_typed_by_hand(parsed: object, key: str) -> bool:
    """True if the `title` or `purpose` of a parsed page is known to differ from the one that we wrote."""
    entry = _as_entry(parsed)
    return entry is not None and not entry.has_checksum(key, getattr(entry, key))


def typed_questions(parsed: object) -> set[str]:
    """Return the questions of a parsed page that are known to be a person's."""
    entry = _as_entry(parsed)
    if entry is None:
        return set()
    return {question for question in entry.questions or () if not entry.has_checksum("question", question)}


def written_symbols(parsed: object) -> set[str]:
    """Return the symbols of a parsed page that a planner put there."""
    entry = _as_entry(parsed)
    return {id for id in entry.symbols if entry.has_checksum("symbol", id)} if entry else set()


def is_stock_purpose_as_written(parsed: object) -> bool | None:
    """True if a parsed page still has a stock purpose of ours. None for a page that has no such record."""
    entry = _as_entry(parsed)
    if entry is None:
        return None
    return entry.written.stock_purpose and entry.has_checksum("purpose", entry.purpose)


def _as_entry(parsed: object) -> _PageEntry | None:
    try:
        return msgspec.convert(parsed, _PageEntry)
    except msgspec.ValidationError:
        return None


def _is_in_written_order(entries: Sequence[_PageEntry]) -> bool:
    """True if no page of the main list is missing or was moved."""
    places = {entry.slug: place for place, entry in enumerate(entries)}
    for place, entry in enumerate(entries):
        if entry.written.before is not None and places.get(entry.written.before, -1) <= place:
            return False
    return PageKind.OVERVIEW in places


def _has_changed_values(entry: _PageEntry) -> bool:
    """True if a value was removed, or one other than a file was changed."""
    values = entry.values()
    if len(values) < len(set(entry.written.checksums)):
        return True
    return not all(entry.has_checksum(key, value) for key, value in values if key != "file")


def _came_by_merge(
    unchecked: set[str], entry: _PageEntry, entries: Sequence[_PageEntry], page_counts: Counter[str]
) -> bool:
    """True if a resolved conflict explains these files of a page, which have no checksum.

    A planner would have put such a file with others of its folder, and on this page only. One that
    has its checksum on another page was moved by hand.
    """
    folders = {dirname(path) for path in entry.files if path not in unchecked}
    for path in unchecked:
        if dirname(path) not in folders or page_counts[path] > 1:
            return False
        if any(other.has_checksum("file", path) for other in entries):
            return False
    return True


def _checksum(slug: str, key: str, value: str | None) -> str:
    return hashlib.sha256(json.dumps([slug, key, value]).encode()).hexdigest()[:8]
