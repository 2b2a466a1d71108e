"""The folder that a live server serves: how a build replaces it, and how the last good site comes back.

A browser that reloads a page needs neither the source pages nor the search index. So a build may put such
work off. It is done a moment after the reload, or as soon as one of those files is asked for.
"""

import gc
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.plugin.logs import log

_RELOAD_SECONDS = 1
"""What browsers get to reload before the server is busy again."""


class ServedSite:
    """With `dirty`, each build changes the site in place."""

    def __init__(self, folder: Path, *, dirty: bool) -> None:
        self._folder, self._dirty = folder, dirty
        self._lock = threading.RLock()
        self._put_off: list[Callable[[], None]] = []
        self._aside: Path | None = None
        """The folder that holds the last site, until the new one is complete."""

    def rebuild(self, build: Callable[[], None]) -> None:
        """Build the site, except for what the build puts off."""
        with self._lock:
            self.complete()
            self.close()
            self._set_aside()
            with self._restored_on_failure():
                build()
        timer = threading.Timer(_RELOAD_SECONDS, self._tidy)
        timer.daemon = True
        timer.start()

    def put_off(self, work: Callable[[], None]) -> None:
        """Leave a step of the current build for later. Such steps keep their order."""
        self._put_off.append(work)

    def complete(self) -> None:
        """Do what was put off, or wait for the thread that is doing it."""
        with self._lock, self._restored_on_failure():
            while self._put_off:
                self._put_off.pop(0)()

    def close(self) -> None:
        """Drop what was put off, and remove the last site."""
        with self._lock:
            self._put_off.clear()
            if self._aside:
                shutil.rmtree(self._aside, ignore_errors=True)
            self._aside = None

    def _tidy(self) -> None:
        with self._lock:
            self.complete()
            self.close()
        # What the build before has analysed is full of cycles, and the collector would seldom get to it.
        gc.collect()

    def _set_aside(self) -> None:
        if not self._dirty:
            # Windows refuses while a request has a file open. The site is then built in place.
            with suppress(OSError):
                self._aside = Path(tempfile.mkdtemp(prefix="repoplan-", dir=self._folder.parent))
                self._folder.rename(self._aside / "site")
                self._folder.mkdir(mode=0o700)

    @contextmanager
    def _restored_on_failure(self) -> Iterator[None]:
        """Put the last good site back. MkDocs would have emptied the folder, and would answer no request."""
        try:
            yield
        except (Exception, SystemExit) as error:
            is_expected = isinstance(error, SystemExit | RepoplanError | MkDocsException | OSError)
            cause = str(error) or type(error).__name__
            log.error("%s\nThe last good build is still served.", cause, exc_info=not is_expected)
            if self._aside and (self._aside / "site").exists():
                shutil.rmtree(self._folder)
                (self._aside / "site").rename(self._folder)
            self.close()
