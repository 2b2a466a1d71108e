"""The flow from a repository to its pages. Each stage is imported and run when it is first asked for."""

from __future__ import annotations

import logging
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import ModelUnavailable, RepoplanError, SettingsError
from mkdocs_repoplan.repo.model import Scope
from mkdocs_repoplan.state import STATE_FOLDER, State

if TYPE_CHECKING:
    from mkdocs_repoplan.analysis.model import Analysis
    from mkdocs_repoplan.config import Settings
    from mkdocs_repoplan.graph.model import Graph
    from mkdocs_repoplan.llm import Client
    from mkdocs_repoplan.pages.citations import Problem
    from mkdocs_repoplan.pages.model import Page
    from mkdocs_repoplan.pages.prose import Explained
    from mkdocs_repoplan.planning.store import PlanOutcome
    from mkdocs_repoplan.repo.exclusion import Exclusion
    from mkdocs_repoplan.repo.model import Inventory
    from mkdocs_repoplan.repo.site_config.discovery import SiteConfig
    from mkdocs_repoplan.site.build import BuildInputs
    from mkdocs_repoplan.surfaces.model import Surfaces

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Project:
    """What to document, and with which settings. Every path is absolute."""

    root: Path
    settings: Settings
    state: State
    repo_url: str | None = None
    outputs: tuple[Path, ...] = ()
    """Folders that builds write, which are never read as part of the repository."""
    templates: Path | None = None
    docs: Path | None = None
    """The folder of the site's hand-written pages."""
    scope: Scope = Scope.TRACKED
    exclusions: tuple[Exclusion, ...] = ()
    """What the `exclude` settings of the repository's other configurations leave out of every command."""
    unpublished: tuple[Exclusion, ...] = ()
    """The pages that the site leaves out, which the wiki must leave out too."""
    configs: tuple[SiteConfig, ...] = ()
    """For a command, the files that it took settings from, as it read them. The main one is first."""

    def in_progress(self) -> Project:
        """Return the project as the tools for work in progress see it: the whole working tree."""
        return replace(self, scope=Scope.WORKING_TREE, unpublished=())


def open_project(
    base: Path,
    settings: Settings,
    *,
    has_config: bool = True,
    repo_url: str | None = None,
    outputs: Iterable[Path] = (),
    docs: Path | None = None,
) -> Project:
    """Resolve the settings against `base`: the folder of mkdocs.yml or, with none, where the user is."""
    from mkdocs_repoplan.repo.git import find_root

    base = base.resolve()
    root = _folder(base, "repo", settings.repo) if settings.repo else find_root(base)
    state = State((base if has_config else root) / STATE_FOLDER, writable=settings.write_state)
    templates = _folder(base, "templates", settings.templates) if settings.templates else None
    written = tuple(folder.resolve() for folder in (*outputs, state.folder))
    return Project(root, settings, state, repo_url, written, templates, docs)


def _folder(base: Path, setting: str, value: str) -> Path:
    folder = (base / value).resolve()
    if not folder.is_dir():
        raise SettingsError(f"`{setting}: {value}` names no folder. Give a path relative to {base}.")
    return folder


@dataclass(frozen=True)
class Run:
    """One look at a project: inventory, graph, analysis, plan, pages, prose."""

    project: Project
    force: bool = False
    """Plan again even if the stored plan is current."""
    dry_run: bool = False
    """Call no model, and leave the stored plan and prose as they are."""
    use_model: bool = True

    @cached_property
    def client(self) -> Client | None:
        from mkdocs_repoplan.llm import open_client

        if self.use_model:
            try:
                return open_client(self.project.settings.llm, self.project.state, dry_run=self.dry_run)
            except ModelUnavailable as error:
                log.info("Going on without the model. %s", error)
        return None

    @cached_property
    def inventory(self) -> Inventory:
        from mkdocs_repoplan.repo.inventory import take_inventory

        project = self.project
        return take_inventory(
            project.root,
            project.settings.exclude,
            project.outputs,
            exclusions=project.exclusions + project.unpublished,
            scope=project.scope,
        )

    @cached_property
    def graph(self) -> Graph:
        from mkdocs_repoplan.graph.build import build_graph

        return build_graph(self.inventory, self.project.state)

    @cached_property
    def surfaces(self) -> Surfaces:
        from mkdocs_repoplan.surfaces.find import find_surfaces

        return find_surfaces(self.inventory, self.graph)

    @cached_property
    def analysis(self) -> Analysis:
        from mkdocs_repoplan.analysis.model import Analysis

        return Analysis(self.inventory, self.graph, self.surfaces)

    @cached_property
    def planned(self) -> PlanOutcome:
        from mkdocs_repoplan.planning.store import current_plan

        inputs = self.analysis, self.project.settings, self.project.state
        with self._paying_alone():
            return current_plan(*inputs, force=self.force, dry_run=self.dry_run, client=self.client)

    def explained(self, hosted: Container[str] = ()) -> Explained:
        """Write the pages and add their prose. They link to the documents in `hosted`, which the site has."""
        from mkdocs_repoplan.pages.context import PageContext
        from mkdocs_repoplan.pages.prose import explain
        from mkdocs_repoplan.pages.writers import write_pages

        context = PageContext(self.planned.plan, self.analysis, hosted)
        pages = write_pages(context)
        with self._paying_alone():
            return explain(pages, context, self.project.state, self.client, dry_run=self.dry_run)

    def accept_stale_prose(self) -> None:
        """Record that the stale sections still fit their code. `write_state` does not hold this back."""
        from mkdocs_repoplan.pages.context import PageContext
        from mkdocs_repoplan.pages.prose import accept_stale
        from mkdocs_repoplan.pages.writers import write_pages

        context = PageContext(self.planned.plan, self.analysis)
        accept_stale(write_pages(context), context, replace(self.project.state, writable=True))

    def pages(self) -> tuple[Page, ...]:
        """Return the pages of a wiki that stands alone."""
        return self.explained().pages

    def build_inputs(self) -> BuildInputs:
        """Return all that `site.build.WikiBuild` needs to make a site."""
        from mkdocs_repoplan.site.build import BuildInputs

        project = self.project
        return BuildInputs(
            settings=project.settings,
            state=project.state,
            templates=project.templates,
            repo_url=project.repo_url,
            inventory=self.inventory,
            graph=self.graph,
            planned=self.planned,
            client=self.client,
            write_pages=self.explained,
        )

    def _paying_alone(self) -> AbstractContextManager[None]:
        """Of two runs that may call the model, one waits, and then finds what the other has paid for."""
        may_pay = self.client and self.client.settings.max_calls != 0 and not self.dry_run
        return self.project.state.locked(self.project.state.folder) if may_pay else nullcontext()


def check(project: Project, *, accept: bool = False) -> list[Problem]:
    """Return what is wrong in the plan or any page. `accept` first records the cited code as it is now."""
    from mkdocs_repoplan.pages.citations import Problem, verify_pages
    from mkdocs_repoplan.planning.validation import collected_faults
    from mkdocs_repoplan.site.drift import accept_links, drifted_links
    from mkdocs_repoplan.site.handwritten import find_code_links

    run = Run(project, dry_run=True, use_model=False)
    with collected_faults() as faults:
        if accept:
            run.accept_stale_prose()
        wiki = run.explained()
    links, broken = find_code_links(project.configs, run.inventory, run.graph)
    if accept:
        drifted = accept_links(links, run.inventory, run.graph, replace(project.state, writable=True))
    else:
        drifted = drifted_links(links, run.inventory, run.graph, project.state)
    problems = [Problem("plan", *fault) for fault in faults] + verify_pages(wiki.pages, run.inventory)
    return problems + wiki.unreadable + wiki.stale + broken + drifted


@contextmanager
def reported_to(
    host_log: Callable[[int, str], object], least: int, failure: Callable[[str], BaseException]
) -> Iterator[None]:
    """Hand a host what the enclosed work logs from level `least` up, and raise our errors as its own."""

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            host_log(record.levelno, f"repoplan: {record.getMessage()}")

    ours = logging.getLogger("mkdocs_repoplan")
    handlers, level, propagate = ours.handlers, ours.level, ours.propagate
    ours.handlers, ours.propagate = [Forward()], False
    ours.setLevel(least)
    try:
        yield
    except (RepoplanError, OSError) as error:
        raise failure(f"repoplan: {error}") from None
    finally:
        ours.handlers, ours.propagate = handlers, propagate
        ours.setLevel(level)
