"""Reads the listed files of a repository, or gives the reason why one is not read."""

import functools
import hashlib
import os
import re
import stat
from collections.abc import Callable, Mapping
from pathlib import Path

from mkdocs_repoplan.repo.filetypes import BINARY_EXTENSIONS, IMAGE_EXTENSIONS, extension_of
from mkdocs_repoplan.repo.git import Blob, GitError, blob_id, is_blob, read_blob
from mkdocs_repoplan.repo.model import Unreadable
from mkdocs_repoplan.repo.secrets import is_sample_environment, is_secret_file
from mkdocs_repoplan.repo.text import decode

MAX_BYTES = 2_000_000
LFS_POINTER = b"version https://git-lfs."
UNUSABLE_NAME = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_MINIFIED_NAME = re.compile(r"[.-]min\.([cm]?js|css)$|\.([cm]?js|css)\.map$")
_TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"


class SkipFile(Exception):
    """A file is skipped, for the reason given."""

    def __init__(self, reason: str, unreadable: Unreadable | None = None) -> None:
        super().__init__(reason)
        self.unreadable = unreadable


class SkipImage(SkipFile):
    """A picture is not read as text, but a document may show it."""

    def __init__(self) -> None:
        super().__init__("image", Unreadable.BINARY)


class SkipAbsent(SkipFile):
    """A tracked file is not in this checkout."""


class SkipLink(SkipFile):
    """A symbolic link to another listed file, which is read under its own path."""

    def __init__(self, target: str) -> None:
        super().__init__(f"symbolic link to {target}")
        self.target = target


class FileReader:
    """Opens listed files, never through a link. Paths stay strings, as pathlib would double the time."""

    def __init__(self, root: Path, paths: frozenset[str], blobs: Mapping[str, Blob]) -> None:
        """Where `blobs` has a file, that version of it is read."""
        self.paths = paths
        self.from_commit: set[str] = set()
        """The files that were taken from git, because the disk has another version."""
        self.committed_images: dict[str, bytes] = {}
        self.statuses: dict[str, os.stat_result] = {}
        """What the disk said of each file just before it was read."""
        self._blobs = blobs
        self._root = str(root).rstrip(os.sep) + os.sep
        self._is_real = real_folder_test(root)

    def read(self, path: str) -> bytes:
        """Return a file's bytes, or raise the reason to leave it out."""
        name = path.rpartition("/")[2]
        extension = extension_of(name)
        if not path.isprintable() and UNUSABLE_NAME.search(path):
            raise SkipFile("its name is not printable UTF-8")
        if extension in BINARY_EXTENSIONS:
            raise SkipFile("binary", Unreadable.BINARY)
        if is_secret_file(path) and not is_sample_environment(path):
            raise SkipFile("may hold secrets")
        if _MINIFIED_NAME.search(name):
            raise SkipFile("minified", Unreadable.MINIFIED)
        is_image = extension in IMAGE_EXTENSIONS
        blob = self._blobs.get(path)
        if blob and not self._is_on_disk(path, blob):
            return self._read_blob(path, blob, is_image)
        return self._read_from_disk(path, is_image)

    def _read_from_disk(self, path: str, is_image: bool) -> bytes:
        """Return a regular file's bytes, or raise the reason to leave it out."""
        try:
            status = os.lstat(self._root + path)
            if not self._is_real(path.rpartition("/")[0]):
                raise SkipFile("behind a symbolic link")
            if stat.S_ISLNK(status.st_mode):
                raise self._reason_for_link(path)
            if not stat.S_ISREG(status.st_mode):
                raise SkipFile("not a readable regular file")
            if is_image:
                raise SkipImage
            if status.st_size > MAX_BYTES:
                raise SkipFile(_TOO_LARGE, Unreadable.TOO_LARGE)
            self.statuses[path] = status
            with open(self._root + path, "rb", buffering=0) as file:  # noqa: PTH123
                return file.readall()
        except (FileNotFoundError, NotADirectoryError):
            raise SkipAbsent("deleted, or outside the sparse checkout") from None
        except OSError as error:
            raise SkipFile(f"cannot be read: {error.strerror}") from None

    def text(self, path: str) -> str:
        """Return a file's unmasked text, or an empty string if it is not listed or cannot be read."""
        try:
            return decode(self.read(path)) if path in self.paths else ""
        except SkipFile:
            return ""

    def _is_on_disk(self, path: str, blob: Blob) -> bool:
        """Say whether the disk has a file as it was committed, which saves asking git for it."""
        file = Path(self._root + path)
        try:
            if blob.is_link or file.is_symlink():
                return blob.is_link and file.is_symlink()
            # Line ends that git has converted make a file larger, but at most twice as large.
            if not file.is_file() or not blob.size <= file.stat().st_size <= 2 * blob.size:
                return False
            content = file.read_bytes()
        except OSError:
            return False
        return is_blob(blob.id, content, blob_id(content, "sha1"))

    def _read_blob(self, path: str, blob: Blob, is_image: bool) -> bytes:
        """Return a file's bytes as they were committed, or raise the reason to leave it out."""
        if blob.is_link:
            raise SkipFile("symbolic link")
        if blob.size > MAX_BYTES and not is_image:
            raise SkipFile(_TOO_LARGE, Unreadable.TOO_LARGE)
        try:
            content = read_blob(blob.folder, blob.id, blob.size)
        except GitError:
            raise SkipAbsent("not fetched into this partial clone") from None
        if not is_image:
            self.from_commit.add(path)
            return content
        if not content.startswith(LFS_POINTER):
            self.committed_images[path] = content
        elif not self._has_lfs_object(path, content):
            raise SkipFile("Git LFS pointer")
        raise SkipImage

    def _has_lfs_object(self, path: str, pointer: bytes) -> bool:
        """Say whether the file on disk is the one that a Git LFS pointer stands for."""
        file = Path(self._root + path)
        if file.is_symlink() or not file.is_file():
            return False
        return hashlib.sha256(file.read_bytes()).hexdigest().encode() in pointer

    def _reason_for_link(self, path: str) -> SkipFile:
        """Return why a symbolic link is skipped. Its target is named only if that is a listed file."""
        target = os.path.realpath(self._root + path)
        if not (target + os.sep).startswith(self._root):
            return SkipFile("symbolic link that leaves the repository")
        target = target.removeprefix(self._root).replace(os.sep, "/")
        return SkipLink(target) if target in self.paths and target != path else SkipFile("symbolic link")


def real_folder_test(root: Path) -> Callable[[str], bool]:
    """Return a test for folders below `root` that no symbolic link leads to. It looks at each only once."""

    @functools.cache
    def is_real(folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if not folder:
            return True
        return name != ".." and is_real(parent) and not os.path.islink(f"{root}{os.sep}{folder}")  # noqa: PTH114

    return is_real
