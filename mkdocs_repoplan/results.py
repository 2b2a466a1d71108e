"""Keeps costly results in the cache for the next build. Outside a build it keeps nothing."""

import functools
import hashlib
import hmac
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar, cast, get_type_hints

import msgspec

from mkdocs_repoplan.state import State
from mkdocs_repoplan.templating import TEMPLATES

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., object])

_CACHE_FILE = "results.msgpack"
_SEAL_BYTES = 32


class Results:
    """What the last build stored, and what this one has used.

    Links to a forge name the commit. It is blanked in keys and values, so that a new one costs nothing.
    """

    def __init__(self, state: State, commit: str | None) -> None:
        # The blank is as long as what it stands for, as the packed values state their lengths.
        blank = _version().hex()[: len(commit or "")]
        self._state, self._commit, self._blank = state, f"/{commit or ''}/".encode(), f"/{blank}/".encode()
        self._known = self._read()
        self._used: dict[bytes, bytes] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Answer the enclosed calls of `look_up` and `keep`."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def get(self, key: object, kind: type[_Result]) -> _Result | None:
        digest = self._digest(key)
        if (packed := self._used.get(digest) or self._known.get(digest)) is None:
            return None
        self._used[digest] = packed
        return msgspec.msgpack.decode(packed.replace(self._blank, self._commit), type=kind)

    def put(self, key: object, value: object) -> None:
        with suppress(UnicodeEncodeError, TypeError):  # Such a value is worked out each time.
            self._used[self._digest(key)] = msgspec.msgpack.encode(value).replace(self._commit, self._blank)

    def save(self) -> None:
        """Store what this build used, and drop the rest."""
        if self._used != self._known and self._state.open_cache():
            body = msgspec.msgpack.encode(self._used)
            self._state.write_cache(_CACHE_FILE, self._seal(body) + body)

    def _digest(self, key: object) -> bytes:
        return hashlib.sha256(repr(key).encode().replace(self._commit, self._blank)).digest()

    def _read(self) -> dict[bytes, bytes]:
        content = self._state.read_cache(_CACHE_FILE) or b""
        seal, body = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
        is_ours = body and self._state.cache_identity() and seal == self._seal(body)
        return msgspec.msgpack.decode(body, type=dict[bytes, bytes]) if is_ours else {}

    def _seal(self, body: bytes) -> bytes:
        """The results hold HTML, so a file that a repository brings along must never pass for ours."""
        return hmac.digest(self._state.cache_identity() + _version(), body, "sha256")


_current: ContextVar[Results | None] = ContextVar("results", default=None)


def look_up(key: object, kind: type[_Result]) -> _Result | None:
    """Return what was kept for a key. Its `repr` must say all that the result depends on."""
    results = _current.get()
    return results.get(key, kind) if results else None


def keep(key: object, value: _Result) -> _Result:
    """Keep a value for later builds, and return it."""
    if results := _current.get():
        results.put(key, value)
    return value


def stored(function: _Function) -> _Function:
    """Keep the results of a pure function. Its annotation says how to read them back."""
    kind = functools.cache(lambda: get_type_hints(function)["return"])

    @functools.wraps(function)
    def storing(*values: object) -> object:
        key = function.__module__, function.__qualname__, values
        known = look_up(key, kind())
        return keep(key, function(*values)) if known is None else known

    return cast(_Function, storing)


@functools.cache
def _version() -> bytes:
    """The format's version is a digest of our code and the names of all installed releases."""
    files = sorted([*Path(__file__).parent.rglob("*.py"), *TEMPLATES.rglob("*.*")])
    releases = (
        name for folder in filter(os.path.isdir, sys.path) for name in Path(folder).glob("*.dist-info")
    )
    described = repr((sys.version, sorted(release.name for release in releases))).encode()
    return hashlib.sha256(described + b"".join(file.read_bytes() for file in files)).digest()
