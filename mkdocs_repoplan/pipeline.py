"""The flow from a repository to its pages. Each stage is imported and run when it is first asked for."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.state import STATE_FOLDER, State

if TYPE_CHECKING:
    from mkdocs_repoplan.config import Settings
    from mkdocs_repoplan.graph.model import Graph
    from mkdocs_repoplan.planning.store import PlanOutcome
    from mkdocs_repoplan.repo.model import Inventory
    from mkdocs_repoplan.surfaces.model import Surfaces
    from mkdocs_repoplan.wiki.citations import Problem
    from mkdocs_repoplan.wiki.model import Page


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
    """One look at a project: inventory, graph, plan, pages."""

    project: Project
    force: bool = False
    """Plan again even if the stored plan is current."""
    dry_run: bool = False
    """Leave the stored plan as it is."""

    @cached_property
    def inventory(self) -> Inventory:
        from mkdocs_repoplan.repo.inventory import take_inventory

        return take_inventory(self.project.root, self.project.settings.exclude, self.project.outputs)

    @cached_property
    def graph(self) -> Graph:
        from mkdocs_repoplan.graph.build import build_graph

        return build_graph(self.inventory, self.project.state)

    @cached_property
    def surfaces(self) -> Surfaces:
        from mkdocs_repoplan.surfaces.find import find_surfaces

        return find_surfaces(self.inventory, self.graph)

    @cached_property
    def planned(self) -> PlanOutcome:
        from mkdocs_repoplan.planning.store import current_plan

        settings, state = self.project.settings, self.project.state
        return current_plan(
            self.inventory, self.graph, self.surfaces, settings, state, force=self.force, dry_run=self.dry_run
        )

    def pages(self, hosted: Container[str] = ()) -> tuple[Page, ...]:
        """Write the pages. They link to the documents in `hosted`, which the site shows already."""
        from mkdocs_repoplan.wiki.evidence import Evidence
        from mkdocs_repoplan.wiki.pages import write_pages

        return write_pages(Evidence(self.planned.plan, self.inventory, self.graph, hosted, self.surfaces))


def check(project: Project) -> list[Problem]:
    """Return the faults of the plan, and the citations that fail in any page. Needs and writes no site."""
    from mkdocs_repoplan.planning.validation import collected_faults
    from mkdocs_repoplan.wiki.citations import Problem, verify_pages
    from mkdocs_repoplan.wiki.handwritten import check_code_links

    run = Run(project, dry_run=True)
    with collected_faults() as faults:
        pages = run.pages()
    problems = [Problem("plan", *fault) for fault in faults] + verify_pages(pages, run.inventory)
    if project.docs:
        problems += check_code_links(project.docs, run.inventory, run.graph)
    return problems
