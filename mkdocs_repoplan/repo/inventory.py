"""Takes the inventory: every file gets a language and a role, or is skipped with a reason."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.repo.documents import find_documents
from mkdocs_repoplan.repo.exclusion import Exclusion
from mkdocs_repoplan.repo.file_reader import (
    UNUSABLE_NAME,
    FileReader,
    SkipAbsent,
    SkipFile,
    SkipImage,
    SkipLink,
)
from mkdocs_repoplan.repo.file_records import (
    FileRecord,
    FileRecords,
    Layout,
    current_layout,
    lasting_stamp,
    read_clock,
)
from mkdocs_repoplan.repo.git import Head, blob_id, find_work_tree, is_blob, list_blobs, read_head
from mkdocs_repoplan.repo.listing import take_listing
from mkdocs_repoplan.repo.model import File, Inventory, Manifest, Scope, Skipped

if TYPE_CHECKING:
    from mkdocs_repoplan.repo.traits import Places

log = logging.getLogger(__name__)

_BLOBS = "committed-blobs"
_MANIFESTS = "manifests"


def take_inventory(
    root: Path,
    exclude: Sequence[str] = (),
    outputs: Sequence[Path] = (),
    *,
    exclusions: Sequence[Exclusion] = (),
    scope: Scope = Scope.WORKING_TREE,
    cache: Cache | None = None,
) -> Inventory:
    """Return what the repository at `root` holds. The other arguments are those of `take_listing`."""
    root = root.resolve()
    cache = cache or Cache()
    # Each of the three mostly waits, for git or for the disk.
    with ThreadPoolExecutor() as threads:
        asked_head = threads.submit(_head_around, root)
        asked_records = threads.submit(FileRecords, root, cache)
        listing = take_listing(root, exclude, outputs, exclusions=exclusions, scope=scope)
    for note in listing.notes:
        log.info("%s", note)
    head = asked_head.result() if listing.work_tree else Head()
    records, paths = asked_records.result(), listing.paths
    reader = FileReader(root, frozenset(paths), listing.blobs)
    judge = _FileJudge(paths, reader, records, cache)
    blobs = _committed_blobs(root, head, paths, judge.layout, cache)
    files: dict[str, File] = {}
    contents: dict[str, bytes] = {}
    unread: dict[str, SkipFile] = {}
    for path in paths:
        blob = blobs.get(path)
        try:
            record, content = judge.examine(path, blob)
        except SkipFile as reason:
            unread[path] = reason.with_traceback(None)
            continue
        digest, traits, tracked = record.digest, record.traits, path in listing.tracked
        if traits.skipped:
            unread[path] = SkipFile(traits.skipped, traits.unreadable)
            continue
        committed = traits.has_gits_lines and (content is None or is_blob(blob, content, digest))
        file = File(path, record.language, record.role, digest, record.size, traits.lines, tracked, committed)
        files[path] = file
        if content is not None and (not file.is_bulky or path in reader.from_commit):
            contents[digest] = content
    records.save(judge.layout, judge.records)
    skipped = listing.skipped + [
        Skipped(path, str(reason), unreadable=reason.unreadable, absent=isinstance(reason, SkipAbsent))
        for path, reason in unread.items()
    ]
    links = {path: reason.target for path, reason in unread.items() if isinstance(reason, SkipLink)}
    inventory = Inventory(
        root,
        files,
        skipped=tuple(sorted(map(_printable, skipped), key=lambda entry: entry.path)),
        documents=find_documents(files, links),
        images=frozenset(path for path, reason in unread.items() if isinstance(reason, SkipImage)),
        commit=head.commit,
        remote=head.remote,
        prefix=head.prefix,
        remotes=head.remotes,
        contents=contents,
        committed_images=reader.committed_images,
        exclusions=tuple(listing.exclusions),
        cache=cache,
    )
    return replace(inventory, manifests=_manifests(inventory))


def _head_around(root: Path) -> Head:
    top = find_work_tree(root)
    return read_head(root, top) if top else Head()


def _committed_blobs(
    root: Path, head: Head, paths: list[str], layout: Layout, cache: Cache
) -> dict[str, str]:
    """Return git's id for each of the paths that the checked-out commit has. No other name is stored."""
    key = head.commit, head.prefix, layout.paths
    blobs = cache.load(_BLOBS, dict[str, str], key)
    if blobs is None and head.commit and (listed := list_blobs(root, head.commit)):
        blobs = {path: listed[path] for path in paths if path in listed and not UNUSABLE_NAME.search(path)}
        cache.save_in_passing(_BLOBS, blobs, key)
    return blobs or {}


def _manifests(inventory: Inventory) -> tuple[Manifest, ...]:
    """Return the manifests. One may depend on any other file, so they are cached until any changes."""
    found = inventory.cache.load(_MANIFESTS, tuple[tuple[Manifest, ...], list[str]], inventory.digest)
    if found is None:
        from mkdocs_repoplan.repo.manifests import read_manifests

        notes: list[str] = []
        found = read_manifests(inventory, notes.append), notes
        inventory.cache.save_in_passing(_MANIFESTS, found, inventory.digest)
    manifests, notes = found
    for note in notes:
        log.info("%s", note)
    return manifests


class _FileJudge:
    """Makes each file's record, with as much as still holds of its earlier one."""

    def __init__(self, paths: list[str], reader: FileReader, earlier: FileRecords, cache: Cache) -> None:
        self._clock = read_clock(cache.folder())
        self._paths, self._reader, self._earlier = paths, reader, earlier
        self.layout = current_layout(paths, reader.text, earlier.layout)
        self._has_same_layout = self.layout.gives_same_roles(earlier.layout)
        self.records: dict[str, FileRecord] = {}

    def examine(self, path: str, blob: str | None) -> tuple[FileRecord, bytes | None]:
        """Return a file's record and bytes, or raise the reason not to read it. `blob` is its committed id.

        There are no bytes for a file that is known to be the committed one. Should that change before
        it is needed, git still has it.
        """
        earlier = self._earlier.by_path.get(path)
        if earlier and earlier.digest == blob and path in self._earlier.untouched:
            record, content = earlier, None
        else:
            record, content = self._read(path, blob, earlier)
        is_alike = record is earlier or (earlier and earlier.traits.gives_same_role(record.traits))
        if not (self._has_same_layout and is_alike):
            record = self._placed(path, record)
        self.records[path] = record
        return record, content

    def _read(self, path: str, blob: str | None, earlier: FileRecord | None) -> tuple[FileRecord, bytes]:
        content = self._reader.read(path)
        digest = blob_id(content, "sha1")
        status = self._reader.statuses.pop(path, None)
        stamp = lasting_stamp(status, self._clock) if digest == blob else None
        if earlier and earlier.digest == digest:
            return structs.replace(earlier, stamp=stamp), content

        from mkdocs_repoplan.repo.traits import traits_of

        found = digest, len(content), stamp, traits_of(path, content)
        return FileRecord(*found, earlier.language, earlier.role) if earlier else FileRecord(*found), content

    def _placed(self, path: str, record: FileRecord) -> FileRecord:
        """Give a record the language and the role that the file has among the others."""
        if record.traits.skipped:
            return record
        language, role = self._places.language_and_role(path, record.traits)
        return structs.replace(record, language=language, role=role)

    @cached_property
    def _places(self) -> "Places":
        from mkdocs_repoplan.repo.traits import Places

        return Places(self._paths, self.layout.own_paths, self._reader.text)


def _printable(entry: Skipped) -> Skipped:
    """Spell out control characters and stray bytes in an entry, so that it can be printed and stored."""
    if (entry.path + entry.reason).isprintable():
        return entry

    def escape(text: str) -> str:
        return UNUSABLE_NAME.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)

    return structs.replace(entry, path=escape(entry.path), reason=escape(entry.reason))
