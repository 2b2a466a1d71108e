"""The folder that a live server serves: how a build replaces it, and how the last good site comes back.

A browser that reloads a page needs neither the source pages nor the search index. So a build may put such
work off. It is done a moment after the reload, or as soon as one of those files is asked for. If the next
save comes sooner, it is never done.
"""

import gc
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.plugin.logs import log

_RELOAD_SECONDS = 1
"""What browsers get to reload before the server is busy again."""
_MAX_UNCOLLECTED = 2
"""Garbage is collected between saves. Only if they come too quickly for that does a build wait for it."""


@dataclass(frozen=True)
class _EarlierSite:
    """A site to fall back on."""

    folder: Path
    put_off: list[Callable[[], None]]
    """The steps that it lacks."""


class ServedSite:
    """With `dirty`, each build changes the site in place."""

    def __init__(self, folder: Path, is_wanted: Callable[[], bool] = lambda: False, *, dirty: bool) -> None:
        """`is_wanted` says whether the next build is due, which then comes before all else."""
        self._folder, self._is_wanted, self._dirty = folder, is_wanted, dirty
        self._lock = threading.RLock()
        self._put_off: list[Callable[[], None]] = []
        self._earlier: list[_EarlierSite] = []
        """Until the site is complete: the last one that was, and the last that was built since."""
        self._tidying: threading.Timer | None = None
        self._uncollected = 0
        """The builds whose garbage has not been collected."""

    @property
    def last_complete(self) -> Path | None:
        """Where the last complete site is, while work that was put off is done."""
        return self._earlier[0].folder if self._earlier else None

    def rebuild(self, build: Callable[[], None]) -> None:
        """Build the site, except for what the build puts off."""
        if self._tidying:
            self._tidying.cancel()
        if self._uncollected >= _MAX_UNCOLLECTED:
            self._collect()
        with self._lock:
            self._uncollected += 1
            self._set_aside()
            with self._restored_on_failure():
                build()
        self._tidying = threading.Timer(_RELOAD_SECONDS, self._tidy)
        self._tidying.daemon = True
        self._tidying.start()

    def put_off(self, work: Callable[[], None]) -> None:
        """Leave a step of the current build for later. Such steps keep their order."""
        self._put_off.append(work)

    def complete(self) -> None:
        """Do what was put off, or wait for the thread that is doing it."""
        with self._lock:
            while self._put_off:
                with self._restored_on_failure():
                    self._put_off.pop(0)()

    def close(self) -> None:
        """Drop what was put off, and remove the earlier sites."""
        with self._lock:
            self._put_off = []
            self._keep_earlier(0)

    def _tidy(self) -> None:
        with self._lock:
            if self._is_wanted():
                return
            self.complete()
            self.close()
        if not self._is_wanted():
            self._collect()

    def _collect(self) -> None:
        # What the build before has analysed is full of cycles, and the collector would seldom get to it.
        self._uncollected = 0
        gc.collect()

    def _keep_earlier(self, count: int) -> None:
        while len(self._earlier) > count:
            shutil.rmtree(self._earlier.pop().folder.parent, ignore_errors=True)

    def _set_aside(self) -> None:
        """Make room for a new site. What the current one lacks is needed only if that fails."""
        if not self._dirty:
            self._keep_earlier(1 if self._put_off else 0)
            # Windows refuses while a request has a file open. The site is then built in place.
            with suppress(OSError):
                aside = Path(tempfile.mkdtemp(prefix="repoplan-", dir=self._folder.parent), "site")
                self._earlier.append(_EarlierSite(aside, self._put_off))
                self._put_off = []
                self._folder.rename(aside)
                self._folder.mkdir(mode=0o700)
        self.complete()

    @contextmanager
    def _restored_on_failure(self) -> Iterator[None]:
        """Put the last good site back. MkDocs would have emptied the folder, and would answer no request."""
        try:
            yield
        except (Exception, SystemExit) as error:
            is_expected = isinstance(error, SystemExit | RepoplanError | MkDocsException | OSError)
            cause = str(error) or type(error).__name__
            log.error("%s\nThe last good build is still served.", cause, exc_info=not is_expected)
            self._put_off = []
            if self._earlier:
                if (last := self._earlier[-1]).folder.exists():
                    shutil.rmtree(self._folder)
                    last.folder.rename(self._folder)
                    self._put_off = last.put_off
                self._keep_earlier(len(self._earlier) - 1)
