"""The reply cache: keeps each reply in a file of its own, so that processes share them and a kill loses none.

Unlike the rest of the cache, replies cost money, so their keys and their format do not change with our
version.
"""

import os
from contextlib import suppress

import msgspec

from mkdocs_repoplan.llm.provider import Completion
from mkdocs_repoplan.state import State

_FOLDER = "replies-v1"
MAX_REPLIES = 10_000


class CachedReply(msgspec.Struct, frozen=True):
    """A reply, and the time at which it came."""

    completion: Completion
    received: float


class ReplyCache:
    """Replies by key. A file's modification time is its last use, which decides what is dropped."""

    def __init__(self, state: State, limit: int = MAX_REPLIES) -> None:
        self._state = state
        self._folder = state.folder / "cache" / _FOLDER
        self._limit = limit

    def get(self, key: str) -> CachedReply | None:
        """Return a stored reply. A damaged one counts as missing."""
        try:
            entry = msgspec.json.decode(
                self._state.read_cache(f"{_FOLDER}/{key}.json") or b"", type=CachedReply
            )
        except (msgspec.DecodeError, UnicodeError):
            return None
        with suppress(OSError):
            os.utime(self._folder / f"{key}.json")
        return entry

    def put(self, key: str, entry: CachedReply) -> None:
        """Store a reply, and drop those past the limit that have lain unused longest."""
        self._state.write_cache(f"{_FOLDER}/{key}.json", msgspec.json.encode(entry))
        # Reading back proves that the folder is ours, and not a link that leads elsewhere.
        if not self.get(key):
            return
        # Another process may be trimming too; the next reply then finishes the job.
        with suppress(OSError), os.scandir(self._folder) as listing:
            files = [file for file in listing if file.name.endswith(".json")]
            if len(files) > self._limit:
                for file in sorted(files, key=lambda file: file.stat().st_mtime_ns)[: -self._limit]:
                    (self._folder / file.name).unlink(missing_ok=True)
