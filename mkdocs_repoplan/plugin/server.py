"""What lasts from one build of a live server to the next: the watcher, the memo and the served site."""

import gc
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils.yaml import yaml_load
from msgspec import structs

from mkdocs_repoplan.cache import Memo
from mkdocs_repoplan.plugin.served_site import ServedSite
from mkdocs_repoplan.plugin.watcher import Watcher
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.model import Scope
from mkdocs_repoplan.site.assets import Digests, link_sources
from mkdocs_repoplan.site.links import ASSETS, SCRIPT, STYLESHEET, WORKER

_RARE_COLLECTIONS = (200_000, 20, 100)
"""Thresholds for the three generations of the garbage collector."""


class ServerSession:
    """One run of `mkdocs serve` or `repoplan serve`."""

    def __init__(self, *, dirty: bool = False) -> None:
        self.memo = Memo()
        self._dirty = dirty
        self._watcher: Watcher | None = None
        self._site: ServedSite | None = None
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

        build, delay = server.builder, server.build_delay

        def rebuild() -> None:
            # The public way, a watched file that we touch, would add up to half a second to each save.
            with server._rebuild_cond:
                server.build_delay = 0  # The watcher has already waited for changes to end.
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        def build_site() -> None:
            server.build_delay = delay
            site.rebuild(build)

        def is_wanted() -> bool:
            return server._want_rebuild or server._wanted_epoch != server._visible_epoch

        site = self._site = ServedSite(Path(server.root), is_wanted, dirty=self._dirty)
        server.builder = build_site
        _complete_on_request(server, site)
        if self._watcher:
            self._watcher.start(rebuild, lambda: _resume_watches(server))

    def after_reload(self, work: Callable[[], None]) -> None:
        """Do a step that no page needs once browsers have reloaded. The first build does it at once."""
        if self._site:
            self._site.put_off(work)
        else:
            work()

    def last_sources(self, folder: Path) -> Digests:
        """Put the last site's source pages and previews into the new one's folder, and return them."""
        last = self._site and self._site.last_complete
        return link_sources(last, folder) if last else {}

    def stop(self) -> None:
        gc.set_threshold(*self._thresholds)
        if self._watcher:
            self._watcher.stop()
        if self._site:
            self._site.close()


def _complete_on_request(server: LiveReloadServer, site: ServedSite) -> None:
    """Hold back each request for a file that a build may have put off, until the site is complete."""
    answer = server.get_app() or server.serve_request

    def is_built() -> bool:
        return server._visible_epoch == server._wanted_epoch

    def answer_when_complete(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        must_wait = f"/{ASSETS}/" in path and not path.endswith((STYLESHEET, SCRIPT, WORKER))
        while must_wait:
            with server._epoch_cond:
                server._epoch_cond.wait_for(is_built)
            site.complete()
            must_wait = not is_built()  # The next build has begun meanwhile.
        return answer(environ, start_response)

    server.set_app(answer_when_complete)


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
