"""Tells which files git would call unchanged, although their bytes may differ from the committed ones.

A checkout converts line endings, encodings and `$Id$`, and runs filters such as Git LFS. Git is asked to undo
its own conversions. A filter is a program, which we do not run: a filtered file is unchanged if it has not
been touched since git last looked at it, or if it fits its LFS pointer.
"""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.changes.impact.git_objects import LINK, TreeEntry, in_batches, read_blobs
from mkdocs_repoplan.repo.file_reader import LFS_POINTER, MAX_BYTES
from mkdocs_repoplan.repo.git import blob_id, run_git

_MAX_POINTER_BYTES = 1024
_NANOSECONDS = 1_000_000_000
_INDEX_ENTRY = re.compile(
    r"(\w) \d+ (\w+) \d\t([^\0]+)\0 +ctime: .*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*"
)


@dataclass(frozen=True)
class _IndexEntry:
    """What git noted when it last looked at a file."""

    blob: str
    is_assumed_unchanged: bool
    """Outside a sparse checkout, or marked with `--assume-unchanged` or `--skip-worktree`."""
    seconds: int
    nanoseconds: int
    size: int

    def matches(self, status: os.stat_result) -> bool:
        """True if a file has the time and size that git recorded, so that git would not read it again."""
        seconds, nanoseconds = divmod(status.st_mtime_ns, _NANOSECONDS)
        # Some builds of git store no nanoseconds, and all store 32 bits of the size.
        is_same_time = seconds == self.seconds and self.nanoseconds in (0, nanoseconds)
        return is_same_time and status.st_size % 2**32 == self.size


def unchanged_paths(root: Path, entries: Iterable[TreeEntry]) -> set[str]:
    """Return the paths of those entries that the working tree holds as they were committed."""
    unchanged: set[str] = set()
    doubtful = []
    for entry in entries:
        if _has_committed_bytes(root, entry):
            unchanged.add(entry.path)
        else:
            doubtful.append(entry)
    for folder, batch in in_batches(root, doubtful):
        unchanged.update(entry.path for entry in _unchanged_in(root, folder, batch))
    return unchanged


def _has_committed_bytes(root: Path, entry: TreeEntry) -> bool:
    """True for a small file that is the very blob, as most pictures are. That spares three calls of git."""
    file = root / entry.path
    try:
        status = file.lstat()
        return (
            stat.S_ISREG(status.st_mode)
            and status.st_size <= MAX_BYTES
            and _is_blob(file.read_bytes(), entry)
        )
    except OSError:
        return False


def _unchanged_in(root: Path, folder: Path, batch: Sequence[TreeEntry]) -> Iterator[TreeEntry]:
    """Yield the unchanged entries of one batch. `folder` is the project or submodule that they belong to."""
    names = [entry.name for entry in batch]
    index, filters = _read_index(folder, names), _read_filters(folder, names)
    converted, in_lfs = [], []
    for entry in batch:
        file, indexed = folder / entry.name, index.get(entry.name)
        is_staged_alike = indexed is not None and indexed.blob == entry.blob
        if indexed and indexed.is_assumed_unchanged and (is_staged_alike or not os.path.lexists(file)):
            yield entry
        elif file.is_symlink():
            # `Path.readlink` would drop a final slash or a `./` from the target.
            if entry.mode == LINK and _is_blob(os.readlink(os.fsencode(file)), entry):  # noqa: PTH115
                yield entry
        elif not (file.is_file() and os.access(file, os.R_OK)):
            continue
        elif entry.name not in filters:
            converted.append(entry)
        elif indexed and is_staged_alike and indexed.matches(file.stat()):
            yield entry
        elif filters[entry.name] == "lfs":
            in_lfs.append(entry)
        elif _is_blob(file.read_bytes(), entry):
            yield entry
    yield from _same_once_converted(folder, converted)
    pointers = read_blobs(root, in_lfs, _MAX_POINTER_BYTES)
    for entry in in_lfs:
        if _matches_lfs_pointer(folder / entry.name, pointers.get(entry.path, b""), entry):
            yield entry


def _same_once_converted(folder: Path, entries: Sequence[TreeEntry]) -> Iterator[TreeEntry]:
    """Yield the entries that match as they are, or after git's built-in conversions. None has a filter."""
    for options in (["--no-filters"], []):
        if not entries:
            return
        blobs = run_git(folder, "hash-object", *options, "--", *(entry.name for entry in entries)).split()
        same = {entry for entry, blob in zip(entries, blobs, strict=True) if entry.blob == blob}
        yield from same
        entries = [entry for entry in entries if entry not in same]


def _matches_lfs_pointer(file: Path, pointer: bytes, entry: TreeEntry) -> bool:
    """True if a file is what the pointer stands for, or is itself the committed blob."""
    if pointer.startswith(LFS_POINTER) and file.stat().st_size != len(pointer):
        with file.open("rb") as content:
            return f"\noid sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}\n".encode() in pointer
    return _is_blob(file.read_bytes(), entry)


def _is_blob(content: bytes, entry: TreeEntry) -> bool:
    """True if git would give these bytes the entry's object id."""
    return blob_id(content, "sha1" if len(entry.blob) == 40 else "sha256") == entry.blob


def _read_index(folder: Path, names: Sequence[str]) -> dict[str, _IndexEntry]:
    """Return what git's index records of these files, by name."""
    listing = run_git(folder, "--literal-pathspecs", "ls-files", "-svz", "--debug", "--", *names)
    index = {}
    for tag, blob, name, seconds, nanoseconds, size in _INDEX_ENTRY.findall(listing):
        index[name] = _IndexEntry(
            blob, tag == "S" or tag.islower(), int(seconds), int(nanoseconds), int(size)
        )
    return index


def _read_filters(folder: Path, names: Sequence[str]) -> dict[str, str]:
    """Return the filter of each file that has one."""
    fields = run_git(folder, "check-attr", "-z", "filter", "--", *names).split("\0")[:-1]
    filters = zip(fields[::3], fields[2::3], strict=True)
    return {name: value for name, value in filters if value not in ("unspecified", "unset")}
