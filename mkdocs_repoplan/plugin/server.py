"""What lasts from one build of a live server to the next: the watcher, the memo and the last good site."""

import gc
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils.yaml import yaml_load
from msgspec import structs

from mkdocs_repoplan.cache import Memo
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.plugin.logs import log
from mkdocs_repoplan.plugin.watcher import Watcher
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.model import Scope

_RARE_COLLECTIONS = (200_000, 20, 100)
"""Thresholds for the three generations of the garbage collector."""
_COLLECTION_DELAY = 1
"""The seconds that browsers get to reload before the server stops to collect garbage."""


class ServerSession:
    """One run of `mkdocs serve` or `repoplan serve`."""

    def __init__(self, *, dirty: bool = False) -> None:
        self.memo = Memo()
        self._dirty = dirty
        self._watcher: Watcher | None = None
        # The garbage collector would go through the graph and the memo several times in each build.
        self._thresholds = gc.get_threshold()
        gc.set_threshold(*_RARE_COLLECTIONS)

    def begin_build(self, project: Project, config: MkDocsConfig) -> Project:
        """Return the project as a server builds it: it writes only to the cache, and spends only if asked."""
        self.memo.next_build()
        llm = project.settings.llm
        # Replies that are cached are still used.
        llm = llm if llm.on_serve else structs.replace(llm, max_calls=0)
        project = replace(
            project,
            settings=structs.replace(project.settings, llm=llm),
            state=replace(project.state, writable=False),
            scope=Scope.WORKING_TREE,
            outputs=(*project.outputs, *_usual_site(config)),
        )
        if self._watcher:
            self._watcher.project = project
        else:
            # Before anything is read, so that a save during the first build counts.
            watched_by_mkdocs = filter(None, (config.docs_dir, config.config_file_path))
            self._watcher = Watcher(project, list(map(Path, watched_by_mkdocs)))
        return project

    def attach(self, server: LiveReloadServer) -> None:
        """Make the server rebuild when the repository changes, and outlast a build that fails."""

        def rebuild() -> None:
            # The public way, a watched file that we touch, would add up to half a second to each save.
            with server._rebuild_cond:
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        build = server.builder
        server.builder = lambda: self._build_or_restore(build, Path(server.root))
        if self._watcher:
            self._watcher.start(rebuild, lambda: _resume_watches(server))

    def stop(self) -> None:
        gc.set_threshold(*self._thresholds)
        if self._watcher:
            self._watcher.stop()

    def _build_or_restore(self, build: Callable[[], None], site: Path) -> None:
        """Build the site, and put the last good one back if that fails.

        After a failure MkDocs would have emptied the site, and would answer no request.
        """
        with tempfile.TemporaryDirectory(prefix="repoplan-", dir=site.parent) as aside:
            last = Path(aside, "site")
            if not self._dirty:
                # Windows refuses while a request has a file open. The site is then built in place.
                with suppress(OSError):
                    site.rename(last)
                    site.mkdir(mode=0o700)
            try:
                build()
            except (Exception, SystemExit) as error:
                is_expected = isinstance(error, SystemExit | RepoplanError | MkDocsException | OSError)
                cause = str(error) or type(error).__name__
                log.error("%s\nThe last good build is still served.", cause, exc_info=not is_expected)
                if last.exists():
                    shutil.rmtree(site)
                    last.rename(site)
        # What the build before has analysed is full of cycles, and the collector would seldom get to it.
        collection = threading.Timer(_COLLECTION_DELAY, gc.collect)
        collection.daemon = True
        collection.start()


def _resume_watches(server: LiveReloadServer) -> bool:
    """Have MkDocs watch again what vanished and is back, and say whether there was any such path.

    Its watch ends for good when the path goes, as `docs/` does on a switch to a branch without it.
    """
    resumed = False
    for emitter in list(server.observer.emitters):
        path = emitter.watch.path
        if not emitter.should_keep_running() and Path(path).exists():
            # MkDocs counts the requests for a path, and starts afresh only when all are withdrawn.
            while path in server._watched_paths:
                server.unwatch(path)
            server.watch(path)
            resumed = True
    return resumed


def _usual_site(config: MkDocsConfig) -> list[Path]:
    """Return where `mkdocs build` writes. A server's configuration names a temporary folder instead."""
    if not config.config_file_path:
        return []
    file = Path(config.config_file_path)
    with file.open("rb") as source:
        return [(file.parent / str(yaml_load(source).get("site_dir") or "site")).resolve()]
