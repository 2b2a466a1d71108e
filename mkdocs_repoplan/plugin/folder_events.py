"""Has the system say when something happens in a folder, so that the watcher need not wait for its next look.

This is only a hint, and only Linux gives it here. Watchdog, which MkDocs brings along, would watch a whole
tree, with all that git ignores, or take a thread and one of the user's few queues for each folder.
"""

import ctypes
import os
import select
import sys
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress

_CLOSE_WRITE, _MOVED_FROM, _MOVED_TO, _DELETE = 0x8, 0x40, 0x80, 0x200
"""From inotify(7)."""
_MAX_FOLDERS = 4000
"""Half of what older systems allow a user, whose editor needs some too."""


class FolderEvents:
    """Files that were written, moved or deleted. Where the system does not tell, there are never any."""

    def __init__(self) -> None:
        self._queue = -1
        self._folders: set[str] = set()
        if sys.platform == "linux":
            with suppress(OSError, AttributeError):
                self._library = ctypes.CDLL(None)
                self._queue = self._library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue >= 0:
            weakref.finalize(self, os.close, self._queue)

    def watch(self, folders: Iterable[str]) -> None:
        """Add folders, the most wanted first. Adding one again also follows a folder that was replaced."""
        if sys.platform != "linux" or self._queue < 0:
            return
        for folder in folders:
            if folder in self._folders or len(self._folders) < _MAX_FOLDERS:
                self._folders.add(folder)
                events = _CLOSE_WRITE | _MOVED_FROM | _MOVED_TO | _DELETE
                self._library.inotify_add_watch(self._queue, os.fsencode(folder), events)

    def wait(self, seconds: float) -> bool:
        """Wait for events, and say whether there were any since the last call."""
        if sys.platform != "linux" or self._queue < 0:
            time.sleep(seconds)
            return False
        waiting = select.poll()
        waiting.register(self._queue, select.POLLIN)
        if not waiting.poll(seconds * 1000):
            return False
        with suppress(BlockingIOError):
            while os.read(self._queue, 1 << 16):
                pass
        return True
