"""Keeps what is known of a repository in step with its files."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.analysis.search_index import SearchIndex
from mkdocs_repoplan.cache import Memo
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project

if TYPE_CHECKING:
    from mkdocs_repoplan.site.export.plain import PlainPages


@dataclass(frozen=True)
class View:
    """The repository between two edits. Each part is worked out when it is first asked for."""

    run: Run
    _index: SearchIndex
    _texts: dict[str, str] = field(default_factory=dict)

    @cached_property
    def index(self) -> SearchIndex:
        self._index.update(self.run.inventory, self.run.graph)
        return self._index

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {page.slug: page for page in self.run.pages()}

    def markdown(self, slug: str) -> str:
        """Return a page with citations in place of links to files, and without pictures."""
        if slug not in self._texts:
            self._texts[slug] = self._plain_pages.markdown(self.pages[slug])
        return self._texts[slug]

    @cached_property
    def _plain_pages(self) -> "PlainPages":
        from mkdocs_repoplan.site.export.plain import PlainPages

        return PlainPages(list(self.pages.values()), self.run.inventory)


class Workspace:
    """Hands out a view of the repository to one tool call at a time, and renews it after any edit."""

    def __init__(
        self, open_project: Callable[[], Project], watch: Callable[[Project], Callable[[], bool]]
    ) -> None:
        """`watch` returns a function that says whether anything has changed since it was last called."""
        self._open = open_project
        self._watch = watch
        self._project = open_project()
        self._has_changed: Callable[[], bool] | None = None
        self._view: View | None = None
        self._index = SearchIndex()
        self._memo = Memo()
        self._lock = threading.Lock()

    @contextmanager
    def current(self) -> Iterator[View]:
        """Yield a view of the files as they are, and hold other calls back meanwhile."""
        with self._lock:
            if self._has_changed and self._has_changed():
                self._view = None
            self._view = self._view or self._new_view()
            yield self._view

    def _new_view(self) -> View:
        """Read the settings again and start a new run. If they have changed, watch by the new ones."""
        before = self._project
        project = self._open()
        if not self._has_changed or (project.settings, project.outputs) != (before.settings, before.outputs):
            self._project = project
            self._has_changed = self._watch(project)
        self._memo.next_build()
        return View(Run(project.in_progress(), dry_run=True, use_model=False, memo=self._memo), self._index)
