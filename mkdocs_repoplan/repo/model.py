"""The records of an inventory. Every path is relative to the root, with forward slashes."""

import hashlib
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from mkdocs_repoplan.cache import Cache, packed_digest
from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.exclusion import Exclusion
from mkdocs_repoplan.repo.git import GitError, blob_id, read_blob
from mkdocs_repoplan.repo.remote import Remote
from mkdocs_repoplan.repo.secrets import find_secrets, mask_spans
from mkdocs_repoplan.repo.text import decode, with_line_feeds

_Answer = TypeVar("_Answer")

_SPANS = list[tuple[int, int]]
_BULKY_BYTES = 50_000


class Role(StrEnum):
    """What a file is for."""

    SOURCE = "source"
    TEST = "test"
    EXAMPLE = "example"
    DOC = "doc"
    MANIFEST = "manifest"
    CI = "ci"
    GENERATED = "generated"
    VENDORED = "vendored"
    OTHER = "other"
    """Text that is no code: tool settings, data, translations."""


class DocumentKind(StrEnum):
    """A document that most projects have, whatever they call it."""

    README = "readme"
    INSTALLATION = "installation"
    CHANGELOG = "changelog"
    SECURITY = "security"
    CONTRIBUTING = "contributing"


class Scope(StrEnum):
    """Which files of a git repository are read, and in which version."""

    WORKING_TREE = "working tree"
    """All that git does not ignore, as it is on disk. For serving, and the tools for work in progress."""
    TRACKED = "tracked"
    """The files that git tracks or has staged, as they are on disk. For a wiki that is built or stored."""
    COMMITTED = "committed"
    """The files of the checked-out commit, as they are in it. For a wiki that is pushed."""


class File(Struct, frozen=True, gc=False):
    """A text file that may be read and cited."""

    path: str
    language: str
    """In lower case: python, typescript, tsx, javascript, go, rust, java, c, cpp, csharp, markdown, rst..."""
    role: Role
    digest: str
    """Changes whenever the content does."""
    size: int
    lines: int
    """Counted as git does; 0 for an empty file."""
    tracked: bool
    committed: bool
    """Whether the built commit holds these very lines."""

    @property
    def is_bulky(self) -> bool:
        """True for a large file of data or of others' code, which is not kept in memory.

        Some repositories hold gigabytes of those, of which a wiki reads next to nothing.
        """
        return self.size > _BULKY_BYTES and self.role in (Role.OTHER, Role.VENDORED)


class Unreadable(Enum):
    """What it is about a file's content that keeps it from being read as text."""

    BINARY = auto()
    """That includes pictures."""
    MINIFIED = auto()
    TOO_LARGE = auto()


class Skipped(Struct, frozen=True, gc=False):
    """A file that is left out."""

    path: str
    reason: str
    kept_back: bool = False
    """True where the user has not released the file: a setting excludes it, or git does not track it."""
    untracked: bool = False
    """True where the only reason is that git does not track it, so a fresh clone would lack it."""
    unreadable: Unreadable | None = None
    """Set where the content is the reason."""
    absent: bool = False
    """True for a file, or a submodule's folder, that git tracks but that this checkout lacks."""


@dataclass(frozen=True, slots=True)
class ManifestEntry:
    """A named value in a manifest, with the line that states it."""

    name: str
    value: str
    line: int


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a package says about itself."""

    path: str
    """The file that it is cited by, never an empty one: the one that was read, or one beside it."""
    ecosystem: str
    """python, npm, go, cargo, maven, gradle, nuget, gem or composer."""
    name: str = ""
    description: str = ""
    runtime: ManifestEntry | None = None
    """The language version that it needs, such as `Python` `>=3.9`."""
    dependencies: tuple[ManifestEntry, ...] = ()
    """Needed at run time: name and version range."""
    extras: tuple[ManifestEntry, ...] = ()
    """Optional features: name and what it brings in."""
    programs: tuple[ManifestEntry, ...] = ()
    """Commands that it installs: name and entry point (`pkg.cli:main`, or a path)."""
    tasks: tuple[ManifestEntry, ...] = ()
    """Scripts for its developers: name and command line."""
    private: bool = False
    """Marked as not for publishing."""


@dataclass(frozen=True)
class Inventory:
    """Every file of a repository that is used, and every one that is not, sorted by path."""

    root: Path
    files: Mapping[str, File]
    skipped: tuple[Skipped, ...] = ()
    documents: Mapping[DocumentKind, str] = field(default_factory=dict)
    manifests: tuple[Manifest, ...] = ()
    """The project's own, shallowest first; not those of tests, examples or vendored code."""
    images: frozenset[str] = frozenset()
    """Those skipped files that are pictures, which a document may show."""
    commit: str | None = None
    remote: str | None = None
    """The first remote as an https address without credentials, even where its host serves only ssh."""
    prefix: str = ""
    """The root's place in its git repository: empty, or ending in a slash."""
    remotes: tuple[Remote, ...] = ()
    """Where the commit may be, with `origin` first. Empty before the first commit."""
    contents: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """The bytes that were read, by digest, so that an edit during a run changes nothing in it.

    It lacks bulky files, and those that are known to be as they were committed. `content` gives any.
    """
    committed_images: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """In the scope `COMMITTED`, the bytes of each picture that is not on disk as it was committed."""
    exclusions: tuple[Exclusion, ...] = field(default=(), repr=False, compare=False)
    """The rules by which files were kept back."""
    cache: Cache = field(default_factory=Cache, repr=False, compare=False)
    """The run's cache, for what later stages work out from the files' content."""

    def __getstate__(self) -> dict[str, object]:
        """Leave out the rules, which are closures. A worker process gets an inventory only to read files."""
        return {name: value for name, value in vars(self).items() if name != "exclusions"}

    def is_excluded(self, path: str) -> bool:
        """Say whether a path is kept back. It also answers for paths that only older commits have."""
        return self.ask(matches_exclusion, path)

    def is_absent(self, path: str) -> bool:
        """True for a file that this checkout lacks for now, although nobody has removed it from git."""
        absent = self._absent
        return path in absent or any(f"{folder}/" in absent for folder in folders_above(path.lstrip("/")))

    @cached_property
    def _absent(self) -> set[str]:
        return {each.path for each in self.skipped if each.absent}

    def ask(self, question: Callable[..., _Answer], *arguments: str) -> _Answer:
        """Return `question(self, *arguments)`, and note that the run depends on that answer.

        The plan and the pages are cached by the inventory. So whatever else they read of the repository,
        such as its history, they must ask for here, by a function that `stages.py` knows.
        """
        answer = question(self, *arguments)
        self.cache.answers[question.__name__, *arguments] = hashlib.sha256(ascii(answer).encode()).hexdigest()
        return answer

    def content(self, path: str) -> bytes:
        """Return the bytes of a file or a picture, with no secret masked."""
        if path in self.committed_images:
            return self.committed_images[path]
        file = self.files.get(path)
        if file is None:
            return (self.root / path).read_bytes()
        if (held := self.contents.get(file.digest)) is not None:
            return held
        if file.is_bulky:
            return self._read_late(file)
        return self.cache.memo.get((read_blob, file.digest), lambda: self._read_late(file))

    def _read_late(self, file: File) -> bytes:
        """Read a file that is not in memory. If it has changed since the inventory was taken, git has it."""
        location = f"{self.root}/{file.path}"
        with suppress(OSError), open(location, "rb", buffering=0) as stream:  # noqa: PTH123
            content = stream.readall()
            if blob_id(content, "sha1") == file.digest:
                return content
        try:
            return read_blob(self.root, file.digest, file.size)
        except GitError:
            if file.is_bulky:
                return Path(location).read_bytes()
            raise RepositoryError(f"{file.path} changed while it was read. Run again.") from None

    def text(self, path: str) -> str:
        """Return a file's text with secrets masked. Its lines end in LF and are numbered as in git."""
        content = self.content(path)
        return self.cache.memo.get((mask_spans, content, path), lambda: self._masked(content, path))

    def _masked(self, content: bytes, path: str) -> str:
        """Decode and mask a file. Finding secrets is slow, so their places are cached."""
        text = with_line_feeds(decode(content))
        spans = self.cache.for_file("secrets", path, content, _SPANS, lambda: find_secrets(text, path))
        return mask_spans(text, spans)

    @cached_property
    def digest(self) -> str:
        """Changes with any file's path, role or content, and with the remote, which names the project."""
        files = [(file.path, file.language, file.role, file.digest) for file in self.files.values()]
        return packed_digest((files, self.remote)).hex()

    def with_role(self, *roles: Role) -> list[File]:
        """Return the files that have one of these roles."""
        return [file for file in self.files.values() if file.role in roles]


def matches_exclusion(inventory: Inventory, path: str) -> bool:
    """Say whether any rule keeps a path back."""
    return any(exclusion.matches(path) for exclusion in inventory.exclusions)


def source_lines(inventory: Inventory, path: str) -> list[str]:
    """Return a file's masked lines, and none for a file that is left out or has vanished."""
    try:
        text = inventory.text(path) if path in inventory.files else ""
    except OSError:
        return []
    return text.removesuffix("\n").split("\n") if text else []


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders around a path, from the nearest to the root, which is empty."""
    while path:
        path = posixpath.dirname(path)
        yield path
