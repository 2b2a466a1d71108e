"""Takes the inventory: every file gets a language and a role, or is skipped with a reason."""

import functools
import hashlib
import logging
import os
import re
import stat
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.repo.c_headers import CppFolders
from mkdocs_repoplan.repo.documents import find_documents
from mkdocs_repoplan.repo.exclusion import Exclusion
from mkdocs_repoplan.repo.filetypes import BINARY_EXTENSIONS, IMAGE_EXTENSIONS, extension_of, language_of
from mkdocs_repoplan.repo.git import Blob, GitError, Head, read_head
from mkdocs_repoplan.repo.gitattributes import stated_roles
from mkdocs_repoplan.repo.listing import take_listing
from mkdocs_repoplan.repo.manifests import read_manifests
from mkdocs_repoplan.repo.model import File, Inventory, Role, Scope, Skipped, Unreadable
from mkdocs_repoplan.repo.own_paths import own_paths
from mkdocs_repoplan.repo.roles import Roles
from mkdocs_repoplan.repo.secrets import is_sample_environment, is_secret_file
from mkdocs_repoplan.repo.text import decode, searchable

log = logging.getLogger(__name__)

MAX_BYTES = 2_000_000
_HELD_DATA_BYTES = 50_000
"""Larger data and vendored files are not kept in memory, but read again if they are needed."""
_MINIFIED_LINE = 300
"""A script or style sheet whose lines are longer than this on average was not written by hand."""
_MINIFIED_BYTES = 2000
"""A smaller file has too few lines for their average to tell."""
_BINARY_PROBE_BYTES = 8000
"""How far git looks for a zero byte, which makes a file binary."""
_MINIFIED_NAME = re.compile(r"[.-]min\.([cm]?js|css)$|\.([cm]?js|css)\.map$")
_UNUSABLE_NAME = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
_LFS_POINTER = b"version https://git-lfs."


class _SkipFile(Exception):
    """A file is skipped, for the reason given."""

    def __init__(self, reason: str, unreadable: Unreadable | None = None) -> None:
        super().__init__(reason)
        self.unreadable = unreadable


class _SkipImage(_SkipFile):
    """A picture is not read as text, but a document may show it."""

    def __init__(self) -> None:
        super().__init__("image", Unreadable.BINARY)


class _SkipLink(_SkipFile):
    """A symbolic link to another listed file, which is read under its own path."""

    def __init__(self, target: str) -> None:
        super().__init__(f"symbolic link to {target}")
        self.target = target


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
    listing = take_listing(root, exclude, outputs, exclusions=exclusions, scope=scope)
    for note in listing.notes:
        log.info("%s", note)
    head = read_head(root, listing.work_tree) if listing.work_tree else Head()
    paths = listing.paths
    reader = _FileReader(root, frozenset(paths), listing.blobs)
    cache = cache or Cache()
    judge = _FileJudge(paths, reader, cache)
    files: dict[str, File] = {}
    contents: dict[str, bytes] = {}
    unread: dict[str, _SkipFile] = {}
    for path in paths:
        try:
            content = reader.read(path)
        except _SkipFile as reason:
            unread[path] = reason.with_traceback(None)
            continue
        digest = blob_id(content, "sha1")
        found = judge.traits(path, content, digest)
        if found.skipped:
            unread[path] = _SkipFile(found.skipped, found.unreadable)
            continue
        role, tracked = found.role, path in listing.tracked
        committed = found.has_gits_lines and _is_blob(head.blobs.get(path), content, digest)
        files[path] = File(path, found.language, role, digest, len(content), found.lines, tracked, committed)
        # Some repositories hold gigabytes of data and of others' code, of which a wiki reads next to nothing.
        is_bulk = role in (Role.OTHER, Role.VENDORED) and len(content) > _HELD_DATA_BYTES
        if not is_bulk or path in reader.from_commit:
            contents[digest] = content
    skipped = listing.skipped + [
        Skipped(path, str(reason), unreadable=reason.unreadable) for path, reason in unread.items()
    ]
    links = {path: reason.target for path, reason in unread.items() if isinstance(reason, _SkipLink)}
    inventory = Inventory(
        root,
        files,
        skipped=tuple(sorted(map(_printable, skipped), key=lambda entry: entry.path)),
        documents=find_documents(files, links),
        images=frozenset(path for path, reason in unread.items() if isinstance(reason, _SkipImage)),
        commit=head.commit,
        remote=head.remote,
        prefix=head.prefix,
        remotes=head.remotes,
        contents=contents,
        committed_images=reader.committed_images,
        exclusions=tuple(listing.exclusions),
        cache=cache,
    )
    return replace(inventory, manifests=read_manifests(inventory))


class _Traits(Struct, frozen=True, array_like=True, gc=False):
    """What a file's name, place and content tell."""

    language: str = ""
    role: Role = Role.OTHER
    lines: int = 0
    has_gits_lines: bool = False
    skipped: str = ""
    """The reason to leave it out, if there is one."""
    unreadable: Unreadable | None = None


class _FileJudge:
    """Finds each file's traits. They are cached while the file and all that decides on roles are the same."""

    def __init__(self, paths: list[str], reader: "_FileReader", cache: Cache) -> None:
        self._paths, self._cache = paths, cache
        self._own_paths = own_paths(reader.paths, reader.text)
        self._attributes = {path: reader.text(path) for path in paths if path.endswith(".gitattributes")}
        layout = ascii((paths, sorted(self._own_paths), self._attributes))
        self._layout = hashlib.sha256(layout.encode()).digest()

    def traits(self, path: str, content: bytes, digest: str) -> _Traits:
        key = self._layout + digest.encode()
        return self._cache.for_file("traits", path, key, _Traits, lambda: self._find(path, content))

    def _find(self, path: str, content: bytes) -> _Traits:
        text = searchable(content)
        language = language_of(path.rpartition("/")[2], text)
        try:
            lines = _count_lines(text, language)
        except _SkipFile as reason:
            return _Traits(skipped=str(reason), unreadable=reason.unreadable)
        if language == "c" and self._cpp_folders.is_cpp_header(path):
            language = "cpp"
        role = self._roles.of(path, language, text, self._stated_roles.get(path, {}))
        return _Traits(language, role, lines, _has_gits_lines(text, content))

    @functools.cached_property
    def _roles(self) -> Roles:
        return Roles(frozenset(self._paths), self._own_paths)

    @functools.cached_property
    def _cpp_folders(self) -> CppFolders:
        return CppFolders(self._paths)

    @functools.cached_property
    def _stated_roles(self) -> Mapping[str, Mapping[Role, bool]]:
        return stated_roles(self._attributes, self._paths)


class _FileReader:
    """Opens listed files, never through a link. Paths stay strings, as pathlib would double the time."""

    def __init__(self, root: Path, paths: frozenset[str], blobs: Mapping[str, Blob]) -> None:
        """Where `blobs` has a file, that version of it is read."""
        self.paths = paths
        self.from_commit: set[str] = set()
        """The files that were taken from git, because the disk has another version."""
        self.committed_images: dict[str, bytes] = {}
        self._blobs = blobs
        self._root = str(root).rstrip(os.sep) + os.sep
        self._is_real = functools.cache(self._is_real_folder)

    def read(self, path: str) -> bytes:
        """Return a file's bytes, or raise the reason to leave it out."""
        name = path.rpartition("/")[2]
        extension = extension_of(name)
        if not path.isprintable() and _UNUSABLE_NAME.search(path):
            raise _SkipFile("its name is not printable UTF-8")
        if extension in BINARY_EXTENSIONS:
            raise _SkipFile("binary", Unreadable.BINARY)
        if is_secret_file(path) and not is_sample_environment(path):
            raise _SkipFile("may hold secrets")
        if _MINIFIED_NAME.search(name):
            raise _SkipFile("minified", Unreadable.MINIFIED)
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
                raise _SkipFile("behind a symbolic link")
            if stat.S_ISLNK(status.st_mode):
                raise self._reason_for_link(path)
            if not stat.S_ISREG(status.st_mode):
                raise _SkipFile("not a readable regular file")
            if is_image:
                raise _SkipImage
            if status.st_size > MAX_BYTES:
                raise _SkipFile(_TOO_LARGE, Unreadable.TOO_LARGE)
            with open(self._root + path, "rb", buffering=0) as file:  # noqa: PTH123
                return file.readall()
        except (FileNotFoundError, NotADirectoryError):
            raise _SkipFile("deleted, or outside the sparse checkout") from None
        except OSError as error:
            raise _SkipFile(f"cannot be read: {error.strerror}") from None

    def text(self, path: str) -> str:
        """Return a file's unmasked text, or an empty string if it is not listed or cannot be read."""
        try:
            return decode(self.read(path)) if path in self.paths else ""
        except _SkipFile:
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
        return _is_blob(blob.id, content, blob_id(content, "sha1"))

    def _read_blob(self, path: str, blob: Blob, is_image: bool) -> bytes:
        """Return a file's bytes as they were committed, or raise the reason to leave it out."""
        if blob.is_link:
            raise _SkipFile("symbolic link")
        if blob.size > MAX_BYTES and not is_image:
            raise _SkipFile(_TOO_LARGE, Unreadable.TOO_LARGE)
        try:
            content = blob.read()
        except GitError:
            raise _SkipFile("not fetched into this partial clone") from None
        if not is_image:
            self.from_commit.add(path)
            return content
        if not content.startswith(_LFS_POINTER):
            self.committed_images[path] = content
        elif not self._has_lfs_object(path, content):
            raise _SkipFile("Git LFS pointer")
        raise _SkipImage

    def _has_lfs_object(self, path: str, pointer: bytes) -> bool:
        """Say whether the file on disk is the one that a Git LFS pointer stands for."""
        file = Path(self._root + path)
        if file.is_symlink() or not file.is_file():
            return False
        return hashlib.sha256(file.read_bytes()).hexdigest().encode() in pointer

    def _is_real_folder(self, folder: str) -> bool:
        """True if neither a folder nor any above it is a symbolic link, which could lead out of the root."""
        parent, _, name = folder.rpartition("/")
        if not folder:
            return True
        return name != ".." and self._is_real(parent) and not os.path.islink(self._root + folder)  # noqa: PTH114

    def _reason_for_link(self, path: str) -> _SkipFile:
        """Return why a symbolic link is skipped. Its target is named only if that is a listed file."""
        target = os.path.realpath(self._root + path)
        if not (target + os.sep).startswith(self._root):
            return _SkipFile("symbolic link that leaves the repository")
        target = target.removeprefix(self._root).replace(os.sep, "/")
        return _SkipLink(target) if target in self.paths and target != path else _SkipFile("symbolic link")


def _count_lines(content: bytes, language: str) -> int:
    """Count lines as git does, or raise the reason why these bytes are no text for people."""
    if _is_binary(content):
        raise _SkipFile("binary", Unreadable.BINARY)
    if content.startswith(_LFS_POINTER):
        raise _SkipFile("Git LFS pointer")
    lines = content.count(b"\n")
    if content and not content.endswith(b"\n"):
        lines += 1
    if language in ("javascript", "css") and len(content) > max(lines * _MINIFIED_LINE, _MINIFIED_BYTES):
        raise _SkipFile("minified", Unreadable.MINIFIED)
    return lines


def _is_binary(content: bytes) -> bool:
    return b"\0" in content[:_BINARY_PROBE_BYTES]


def _has_gits_lines(text: bytes, content: bytes) -> bool:
    """True if a forge numbers the lines of the stored `content` as we number those of the decoded `text`.

    It does not for a file in UTF-16, which it takes for binary, or one whose lines end in CR alone.
    """
    return text is content or (text.count(b"\n") == content.count(b"\n") and not _is_binary(content))


def blob_id(content: bytes, algorithm: str) -> str:
    """Return the name that git gives to this content."""
    digest = hashlib.new(algorithm, b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def _is_blob(blob: str | None, content: bytes, sha1: str) -> bool:
    """True if content, whose blob id is `sha1`, equals a committed blob, apart from CRLF line ends.

    The ids are computed here, since asking git would run the repository's own filters.
    """
    if blob is None:
        return False
    if blob == sha1:
        return True
    algorithm = "sha1" if len(blob) == len(sha1) else "sha256"
    return any(blob_id(form, algorithm) == blob for form in (content, content.replace(b"\r\n", b"\n")))


def _printable(entry: Skipped) -> Skipped:
    """Spell out control characters and stray bytes in an entry, so that it can be printed and stored."""
    if (entry.path + entry.reason).isprintable():
        return entry

    def escape(text: str) -> str:
        return _UNUSABLE_NAME.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)

    return replace(entry, path=escape(entry.path), reason=escape(entry.reason))
