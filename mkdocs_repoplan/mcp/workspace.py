"""Keeps what is known of a repository in step with its files."""

import posixpath
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.search import SearchIndex
from mkdocs_repoplan.memo import Memo
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pipeline import Project, Run
from mkdocs_repoplan.site.links import source_url

if TYPE_CHECKING:
    from mkdocs_repoplan.site.export.pages import Export

_SOURCE_LINK = re.compile(r"\[((?:`[^`\n]*`|[^][`\n])*)\]\(source/([\w-]+)\.txt(?:#(L[\dL-]+))?\)")
_IMAGE = re.compile(r"!\[[^]\n]*\]\(images/[^)\n]*\)\n*")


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
            self._texts[slug] = _SOURCE_LINK.sub(self._citation, _IMAGE.sub("", self._export.markdown(slug)))
        return self._texts[slug]

    @cached_property
    def _export(self) -> "Export":
        from mkdocs_repoplan.site.export.pages import Export

        return Export(list(self.pages.values()), self.run.inventory, None)

    @cached_property
    def _linked(self) -> dict[str, str]:
        files = self.run.inventory.files
        return {posixpath.basename(source_url(path)).removesuffix(".html"): path for path in files}

    def _citation(self, link: re.Match[str]) -> str:
        label, name, lines = link.groups()
        if name not in self._linked:
            return link[0]
        path = self._linked[name]
        place = f"{path}:{lines}" if lines else path
        return place if re.sub(r"[`\\]", "", label).partition(":")[0] == path else f"{label} ({place})"


class Workspace:
    """Hands out a current view, to one question at a time."""

    def __init__(
        self, open_project: Callable[[], Project], watch: Callable[[Project], Callable[[], bool]]
    ) -> None:
        """`watch` returns a function that says whether anything has changed since it was last called."""
        self._open, self._watch = open_project, watch
        self._project = open_project()
        self._has_changed: Callable[[], bool] | None = None
        self._view: View | None = None
        self._index, self._memo, self._lock = SearchIndex(), Memo(), threading.Lock()

    @contextmanager
    def current(self) -> Iterator[View]:
        with self._lock, self._memo.in_use():
            if self._has_changed and self._has_changed():
                self._view = None
            self._view = self._view or self._look()
            yield self._view

    def _look(self) -> View:
        project, before = self._open(), self._project
        if not self._has_changed or (project.settings, project.outputs) != (before.settings, before.outputs):
            self._project, self._has_changed = project, self._watch(project)
        self._memo.next_build()
        return View(Run(project.in_progress(), dry_run=True, use_model=False), self._index)
