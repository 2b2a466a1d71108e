"""The cache: work that need not be done twice. Deleting it changes no result.

A `Cache` belongs to one run, and keeps values in four ways:

- `load` and `save` keep one large value in a file of its own, such as the parsed and resolved source files.
- `get`, `put` and `stored` keep many small values, such as rendered pages, in one file. Every command reads
  that file. Only a site's build writes it, and keeps only what it used.
- `for_file` keeps a small value for each file of the repository, until that file changes.
- `memo` keeps values in memory. A server hands the same `Memo` to each of its runs.

**Keys.** A key is any value whose `repr` states all the content and settings that a result depends on. The
versions of our code, of Python and of every installed library are added here. A value with no key outlasts an
upgrade of any library but those that read source files. No key holds an inode, a time or the path of the
checkout, so a cache stays valid in another clone and after another install.

**Two sets of files.** The tools for work in progress see more files than a wiki does. So that neither undoes
the other's work, each writes a set of its own, and reads the other's where its own has no answer.

**Trust.** The cache holds HTML that goes into the site as it is, and it lies inside a repository that may
be a stranger's. Anyone can work out a key, so a key proves nothing about who wrote a file. A file is used
only if something outside the repository vouches for it:

1. Its seal is an HMAC under this user's secret, which lies in the user's own cache folder. This covers every
   clone and copy on one machine, and no stranger can make such a seal. A container that loses that folder
   after each run starts with a cold cache, unless the next rule holds.
2. Or a CI job restored it. Such a job starts on a new machine, which has no secret yet, so the evidence is
   how the file got there: the environment says that this is CI, the project is a clone, and git did not
   deliver anything in the cache's folder. `project.was_restored_in_ci` checks that.

"Git does not track it" would not be enough by itself: an archive may bring a `.git` folder of its own, or be
unpacked inside another checkout. The one case that stays open is a CI job that unpacks an archive with its
own `.git`, which looks just like a clone. Such a job must delete `.repoplan/cache`, or set `CI=false`.

A model's replies lie in the same folder, but `llm/reply_cache.py` keeps them. They were paid for, so they
outlast every version, and they need no seal, as they are checked like any other text from a model.
"""

import functools
import hashlib
import hmac
import os
import sys
import tempfile
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, cast, get_type_hints

import msgspec
from platformdirs import user_cache_path

from mkdocs_repoplan.state import State
from mkdocs_repoplan.templating import TEMPLATES

_Value = TypeVar("_Value")
_Arguments = TypeVarTuple("_Arguments")

_RESULTS = "results"
_FILE_VALUES = "file-values"
_IN_PROGRESS = "work-"
_DIGEST_BYTES = 32
_KEPT_BUILDS = 20
"""A server keeps an unused value for this many builds, so that undoing an edit finds it again."""
_INSTALLERS = ("pip-", "setuptools-", "uv-", "wheel-")
"""These differ from one install to the next, and take no part in a build."""
_SOURCE_READERS = ("tree_sitter", "chardet-", "msgspec-")


@dataclass(slots=True)
class _MemoEntry:
    value: Any
    last_used: int


class Memo:
    """Values in memory, by their inputs. They are shared, so callers must not change them."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _MemoEntry] = {}
        self._builds = 0

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """Return what `make` gave for this key before, else call it."""
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _MemoEntry(make(), self._builds)
        entry.last_used = self._builds
        return cast(_Value, entry.value)

    def call(self, function: Callable[[*_Arguments], _Value], *arguments: *_Arguments) -> _Value:
        """Call a pure function, unless it has had these arguments before. They must be hashable."""
        return self.get((function, arguments), lambda: function(*arguments))

    def without(self, key: Hashable) -> "Memo":
        """Return a copy that lacks one value."""
        memo = Memo()
        memo._entries, memo._builds = dict(self._entries), self._builds
        memo._entries.pop(key, None)
        return memo

    def next_build(self) -> None:
        """Count a server's build, and from time to time drop the values that recent builds did not use."""
        self._builds += 1
        if self._builds % _KEPT_BUILDS == 0:
            oldest = self._builds - _KEPT_BUILDS
            self._entries = {key: entry for key, entry in self._entries.items() if entry.last_used >= oldest}


@dataclass
class Entries:
    """Small values, packed. This is how a worker process hands back what it has learned."""

    results: MutableMapping[bytes, bytes] = field(default_factory=dict)
    file_values: MutableMapping[bytes, bytes] = field(default_factory=dict)
    answers: MutableMapping[tuple[str, ...], str] = field(default_factory=dict)


class Cache:
    """One run's access to the cache. With no `state`, nothing is read from disk or written to it."""

    def __init__(
        self,
        state: State | None = None,
        memo: Memo | None = None,
        *,
        checkout: Path | None = None,
        was_restored: Callable[[], bool] = lambda: False,
        in_progress: bool = False,
    ) -> None:
        """`checkout` is the top of the repository. `was_restored` vouches for files with another's seal.

        `in_progress` chooses the set of files to write.
        """
        self._prefixes = (_IN_PROGRESS, "") if in_progress else ("", _IN_PROGRESS)
        self._state = state
        self.memo = memo or Memo()
        self._checkout = checkout
        self._was_restored = functools.cache(was_restored)
        self._commit = self._placeholder = b""
        self._new = Entries()
        """The results that this run has used, and the values of files that it has not yet saved."""
        self._keeps_unused = False
        self._is_read_only = False
        self._waiting: list[tuple[str, object, object]] = []

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        """A worker process starts with an empty cache of its own."""
        return Cache, ()

    def read_only(self, memo: Memo) -> "Cache":
        """Return a cache that finds what this one has stored, and stores nothing that could displace it."""
        other = Cache(self._state, memo, checkout=self._checkout, was_restored=self._was_restored)
        other._prefixes, other._is_read_only = self._prefixes, True
        return other

    def load(
        self, name: str, kind: type[_Value], key: object = None, *, only_sealed: bool = False
    ) -> _Value | None:
        """Return what `save` stored under this name and key. None if it is missing, damaged or untrusted.

        With `only_sealed`, it does not count that a CI job has restored the file.
        """
        for prefix in self._prefixes:
            if (body := self._read(prefix, name, key, only_sealed)) is not None:
                return msgspec.msgpack.decode(body, type=kind)
        return None

    def _read(self, prefix: str, name: str, key: object, only_sealed: bool) -> memoryview | None:
        content = memoryview((self._state and self._state.read_cache(f"{prefix}{name}.msgpack")) or b"")
        checksum = content[:_DIGEST_BYTES]
        seal = content[_DIGEST_BYTES : 2 * _DIGEST_BYTES]
        body = content[2 * _DIGEST_BYTES :]
        if not body or checksum != _checksum(name, key, body):
            return None
        is_trusted = seal == self._seal(bytes(checksum)) or (not only_sealed and self._was_restored())
        return body if is_trusted else None

    def save(self, name: str, value: object, key: object = None) -> None:
        """Store a value in a file of its own, in place of whatever had that name."""
        if self._state and not self._is_read_only:
            # The body may be tens of megabytes, so it is packed behind the room for its header, not copied.
            content = bytearray(2 * _DIGEST_BYTES)
            msgspec.msgpack.Encoder().encode_into(value, content, len(content))
            checksum = _checksum(name, key, memoryview(content)[2 * _DIGEST_BYTES :])
            content[: 2 * _DIGEST_BYTES] = checksum + self._seal(checksum)
            self._state.write_cache(f"{self._prefixes[0]}{name}.msgpack", content)
            waiting, self._waiting = self._waiting, []
            for each in waiting:
                self.save_in_passing(*each)

    def save_in_passing(self, name: str, value: object, key: object = None) -> None:
        """Store a value that is not worth making the cache's folder for. Without that, it waits for a `save`.

        So a command that only looks leaves nothing behind. A value that cannot be packed is not kept.
        """
        if not self._state:
            return
        if not self.folder():
            self._waiting.append((name, value, key))
            return
        with suppress(UnicodeEncodeError):
            self.save(name, value, key)

    def can_save(self) -> bool:
        """Say whether what `save` stores can be loaded again, also in a process that is forked after this."""
        return bool(self._state and not self._is_read_only and self._secret and self._state.open_cache())

    def folder(self) -> Path | None:
        """Return the folder of the cache's files, if it has been made."""
        return self._state.drafts() if self._state and self._state.read_cache(".gitignore") else None

    def open_results(self, commit: str | None) -> None:
        """Start a site's build.

        Links to a forge name the commit. A placeholder stands for it in keys and values, so that a new
        commit costs no rendering. Both have the same length, as packed strings state their lengths.
        """
        if commit:
            self._commit = f"/{commit}/".encode()
            self._placeholder = f"/{_version().hex()[: len(commit)]}/".encode()

    def keep_unused_results(self) -> None:
        """Drop nothing this time. A stage that was skipped used no results, but will after an edit."""
        self._keeps_unused = True

    def save_results(self) -> None:
        """Store the small values that this build used, and drop the rest."""
        kept = {**(self._earlier_results if self._keeps_unused else {}), **self._new.results}
        if kept != self._earlier_results:
            self.save(_RESULTS, kept, key=_RESULTS)
            self._earlier_results.clear()
            self._earlier_results.update(kept)
        self.save_file_values()

    @functools.cached_property
    def _earlier_results(self) -> dict[bytes, bytes]:
        """A server reads them once, and each of its builds brings them up to date."""
        return self.memo.get(_RESULTS, lambda: self.load(_RESULTS, dict[bytes, bytes], key=_RESULTS) or {})

    def get(self, key: object, kind: type[_Value]) -> _Value | None:
        """Return what this build or the last one `put` under a key."""
        digest = self._result_digest(key)
        packed = self._new.results.get(digest) or self._earlier_results.get(digest)
        if packed is None:
            return None
        self._new.results[digest] = packed
        if self._commit:
            packed = packed.replace(self._placeholder, self._commit)
        return msgspec.msgpack.decode(packed, type=kind)

    def put(self, key: object, value: _Value) -> _Value:
        """Keep a small value for the next build, and return it. One that cannot be packed is not kept."""
        with suppress(UnicodeEncodeError, TypeError):
            self._new.results[self._result_digest(key)] = self._without_commit(msgspec.msgpack.encode(value))
        return value

    def stored(self, function: Callable[[*_Arguments], _Value], *arguments: *_Arguments) -> _Value:
        """Call a pure function, unless `get` has its result. Its annotation says how to unpack that."""
        key = function.__module__, function.__qualname__, arguments
        known = self.get(key, return_type(function))
        return self.put(key, function(*arguments)) if known is None else cast(_Value, known)

    def keep(self, digests: Iterable[bytes]) -> None:
        """Count results as used, by the digests that `collecting` gave. They are parts of one that was."""
        for digest in digests:
            if packed := self._earlier_results.get(digest):
                self._new.results.setdefault(digest, packed)

    def fingerprint(self, content: bytes) -> bytes:
        """Return what can stand for a long content in the key of a result."""
        return hashlib.sha256(self._without_commit(content)).digest()

    def for_file(
        self, name: str, path: str, key: bytes, kind: type[_Value], make: Callable[[], _Value]
    ) -> _Value:
        """Return what `make` gave for a file with this `key`, else call it. Only the latest value is kept."""
        slot = hashlib.sha256(f"{name} {path}".encode(errors="surrogatepass")).digest()
        digest = hashlib.sha256(key).digest()
        packed = self._new.file_values.get(slot) or self._earlier_file_values.get(slot, b"")
        if packed.startswith(digest):
            return msgspec.msgpack.decode(packed[_DIGEST_BYTES:], type=kind)
        value = make()
        self._new.file_values[slot] = digest + msgspec.msgpack.encode(value)
        return value

    def save_file_values(self) -> None:
        """Store what `for_file` has worked out."""
        if self._new.file_values:
            self._earlier_file_values.update(self._new.file_values)
            self._new.file_values.clear()
            self.save(_FILE_VALUES, self._earlier_file_values)

    @functools.cached_property
    def _earlier_file_values(self) -> dict[bytes, bytes]:
        return self.load(_FILE_VALUES, dict[bytes, bytes]) or {}

    @contextmanager
    def collecting(self) -> Iterator[Entries]:
        """Yield what gets the small values that the enclosed work uses, for another process to add."""
        entries, before = Entries(), self._new
        # A chain writes to its first mapping, and reads all.
        self._new = Entries(
            ChainMap(entries.results, before.results),
            ChainMap(entries.file_values, before.file_values),
            ChainMap(entries.answers, before.answers),
        )
        try:
            yield entries
        finally:
            self._new = before
            self.add_entries(entries)

    def add_entries(self, entries: Entries) -> None:
        """Count these values as this run's own."""
        self._new.results.update(entries.results)
        self._new.file_values.update(entries.file_values)
        self._new.answers.update(entries.answers)

    @property
    def answers(self) -> MutableMapping[tuple[str, ...], str]:
        """What `Inventory.ask` has been asked in this run, with a digest of each answer."""
        return self._new.answers

    def _result_digest(self, key: object) -> bytes:
        return self.fingerprint(repr(key).encode())

    def _without_commit(self, content: bytes) -> bytes:
        return content.replace(self._commit, self._placeholder) if self._commit else content

    def _seal(self, checksum: bytes) -> bytes:
        return hmac.digest(self._secret, checksum, "sha256")

    @functools.cached_property
    def _secret(self) -> bytes:
        """The user's secret, made on first use. Where it cannot be kept, no later run accepts our seal."""
        fresh = os.urandom(_DIGEST_BYTES)
        file = user_cache_path("repoplan", appauthor=False).resolve() / "cache-secret"
        # Some CI jobs move the user's cache folder into the checkout, which could then bring a secret along.
        if self._checkout and file.is_relative_to(self._checkout):
            return fresh
        with suppress(OSError):
            if len(known := file.read_bytes()) == _DIGEST_BYTES:
                return known
        with suppress(OSError):
            _write_privately(file, fresh)
        return fresh


def _write_privately(file: Path, content: bytes) -> None:
    """Write a file atomically, so that only its owner can read it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def packed_digest(value: object) -> bytes:
    """Return what can stand for a large record in a key. Its order must be the same in every run."""
    return hashlib.sha256(msgspec.msgpack.encode(value)).digest()


def _checksum(name: str, key: object, body: bytes | memoryview) -> bytes:
    """Return a digest that changes with the version, with the key, and with any damage to the body."""
    digest = hashlib.sha256(_version())
    digest.update(hashlib.sha256(repr((name, key, None if key is None else _releases())).encode()).digest())
    digest.update(body)
    return digest.digest()


@functools.cache
def return_type(function: Callable[..., object]) -> Any:
    """Return the type as which a function's stored result is unpacked."""
    return get_type_hints(function)["return"]


@functools.cache
def _version() -> bytes:
    """Return a digest of Python's version, the parsers' and our own files. Nobody has to raise it."""
    readers = [release for release in _releases() if release.startswith(_SOURCE_READERS)]
    digest = hashlib.sha256(repr((sys.version_info[:3], readers)).encode())
    # Every command waits for this, and pathlib would double the time.
    for top in (Path(__file__).parent, TEMPLATES):
        for folder, subfolders, names in os.walk(top):
            # A wheel has the templates inside the package, where they would count twice.
            subfolders[:] = sorted(
                name
                for name in subfolders
                if name != "__pycache__" and f"{folder}{os.sep}{name}" != str(TEMPLATES)
            )
            for name in sorted(names):
                if not name.startswith("."):
                    with open(f"{folder}{os.sep}{name}", "rb", buffering=0) as file:  # noqa: PTH123
                        digest.update(name.encode() + file.readall())
    return digest.digest()


@functools.cache
def _releases() -> tuple[str, ...]:
    """Return the name and version of each installed distribution, such as `mkdocs-1.6.1`."""
    found: set[str] = set()
    for folder in filter(os.path.isdir, sys.path):
        found.update(entry.stem.lower() for entry in Path(folder).glob("*.dist-info"))
    return tuple(sorted(release for release in found if not release.startswith(_INSTALLERS)))
