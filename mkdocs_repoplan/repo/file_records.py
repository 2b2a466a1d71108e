"""Keeps what the inventory found out about each file, so that the next one reads only what has changed.

A record outlasts its run in three degrees:

- Its traits hold while the file has the same digest.
- Its role holds while the repository also has the same `Layout`.
- Its digest holds, and the file is not even opened, while it has the same *stamp*: the inode, the size and
  the times of the last write and of the last change of any kind, which no program can set back.

Two edits can have the same times if the file system's clock has not moved between them. So a stamp is kept
only for a file that was already old when it was read, by that very clock. Windows does not report the time of
the last change, so there every file is read. So it is in a fresh clone, whose stamps are all new.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.repo.file_reader import real_folder_test
from mkdocs_repoplan.repo.gitattributes import attribute_files
from mkdocs_repoplan.repo.model import Role, Unreadable

_CACHE_NAME = "files"
SETTLING_SECONDS = 2.0
"""How old a file must be for its stamp to be kept. The coarsest clock, FAT's, moves in steps of this."""

Stamp = tuple[int, int, float, int]


class Traits(Struct, frozen=True, array_like=True, gc=False):
    """What a file's name and content tell."""

    language: str = ""
    lines: int = 0
    has_gits_lines: bool = False
    signs: int = 0
    """A `roles.Sign`."""
    skipped: str = ""
    """The reason to leave it out, if there is one."""
    unreadable: Unreadable | None = None

    def gives_same_role(self, other: "Traits") -> bool:
        return (self.language, self.signs, self.skipped) == (other.language, other.signs, other.skipped)


class FileRecord(Struct, frozen=True, array_like=True, gc=False):
    """All that is known of a file that was read."""

    digest: str
    size: int
    stamp: Stamp | None
    traits: Traits
    language: str = ""
    """That of the traits, but for a header among C++ sources."""
    role: Role = Role.OTHER


class Layout(Struct, frozen=True):
    """All that decides on a file's role, but for the file's own content."""

    paths: bytes = b""
    """A digest of the list of paths."""
    attributes: bytes = b""
    """A digest of every .gitattributes."""
    own_paths: list[str] = []
    consulted: dict[str, bytes] = {}
    """A digest of the text of each file that was read to find `own_paths`."""

    def gives_same_roles(self, other: "Layout") -> bool:
        return (self.paths, self.attributes, self.own_paths) == (
            other.paths,
            other.attributes,
            other.own_paths,
        )


class _StoredRecords(Struct):
    layout: Layout = Layout()
    by_path: dict[str, FileRecord] = {}


class FileRecords:
    """The records of the last inventory."""

    def __init__(self, root: Path, cache: Cache) -> None:
        self._cache = cache
        stored = cache.load(_CACHE_NAME, _StoredRecords) or _StoredRecords()
        self.layout, self.by_path = stored.layout, stored.by_path
        self.untouched = _untouched(root, self.by_path)
        """The paths whose files still have their stamps."""

    def save(self, layout: Layout, by_path: dict[str, FileRecord]) -> None:
        """Store this inventory's records in place of the last one's."""
        if layout != self.layout or by_path != self.by_path:
            self._cache.save_in_passing(_CACHE_NAME, _StoredRecords(layout, by_path))


def current_layout(paths: list[str], read: Callable[[str], str], earlier: Layout) -> Layout:
    """Return the layout of the files at `paths`. `read` gives the text of one, or an empty string."""
    listed = _digest("\0".join(paths))
    attributes = _digest(ascii(attribute_files(paths, read)))
    if listed == earlier.paths and all(_digest(read(path)) == was for path, was in earlier.consulted.items()):
        return Layout(listed, attributes, earlier.own_paths, earlier.consulted)

    from mkdocs_repoplan.repo.own_paths import own_paths

    consulted = {}

    def consult(path: str) -> str:
        text = read(path)
        consulted[path] = _digest(text)
        return text

    return Layout(listed, attributes, sorted(own_paths(paths, consult)), consulted)


def read_clock(folder: Path | None) -> os.stat_result | None:
    """Return the status of a file that is made in a folder now, which tells its file system's time."""
    if folder is None or sys.platform == "win32":
        return None
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            # Some file systems give the time of writing for that of any change. Their clock then shows zero.
            os.utime(probe.fileno(), (0, 0))
            return os.fstat(probe.fileno())
    except OSError:
        return None


def lasting_stamp(status: os.stat_result | None, clock: os.stat_result | None) -> Stamp | None:
    """Return a file's stamp if any later edit is sure to change it. `clock` was read before the file."""
    if status is None or clock is None or status.st_dev != clock.st_dev:
        return None
    is_old = max(status.st_mtime, status.st_ctime) < clock.st_ctime - SETTLING_SECONDS
    return _stamp(status) if is_old else None


def _untouched(root: Path, records: dict[str, FileRecord]) -> set[str]:
    """Return the paths of the files that have the stamps of their records, and lie behind no link."""
    untouched, is_real, start = set(), real_folder_test(root), f"{root}{os.sep}"
    for path, record in records.items():
        try:
            has_its_stamp = record.stamp and _stamp(os.lstat(start + path)) == record.stamp
        except OSError:
            continue
        if has_its_stamp and is_real(path.rpartition("/")[0]):
            untouched.add(path)
    return untouched


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime, status.st_ctime_ns


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
