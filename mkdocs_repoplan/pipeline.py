"""The flow from a repository to its pages:

    inventory -> graph -> system -> analysis -> plan -> pages, with a model's prose

Each stage is a property of `Run`. It is imported and run when it is first asked for, so a command pays only
for the stages that it needs. `stages.py` caches the system, the plan and the pages by all that they are made
from, so the build of an unchanged repository takes the inventory, and loads no graph.
"""

from __future__ import annotations

import logging
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import ModelUnavailable
from mkdocs_repoplan.stages import StageCache, analyse_ahead, cached_system

if TYPE_CHECKING:
    from mkdocs_repoplan.analysis.model import Analysis
    from mkdocs_repoplan.cache import Cache, Memo
    from mkdocs_repoplan.graph.model import Graph
    from mkdocs_repoplan.llm import Client
    from mkdocs_repoplan.pages.model import Page
    from mkdocs_repoplan.pages.prose import ProseResult
    from mkdocs_repoplan.pages.wording import Wording
    from mkdocs_repoplan.planning.model import PlanOutcome
    from mkdocs_repoplan.project import Project
    from mkdocs_repoplan.repo.model import Inventory
    from mkdocs_repoplan.site.build import BuildInputs
    from mkdocs_repoplan.system.model import System
    from mkdocs_repoplan.system.reader import CodeReader
    from mkdocs_repoplan.system.rules import Framework

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """The stages of one build or command. Each is worked out once, from the files as they were first read."""

    project: Project
    force: bool = False
    """Plan again even if the stored plan is current."""
    dry_run: bool = False
    """Call no model, and leave the stored plan and prose as they are."""
    use_model: bool = True
    memo: Memo | None = None
    """What a server keeps in memory from its earlier runs."""
    warn_of_plan_problems: bool = True
    """False leaves `planned.problems` to a caller that reports them in its own way."""

    @cached_property
    def cache(self) -> Cache:
        return self.project.open_cache(self.memo)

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
            cache=self.cache,
        )

    @cached_property
    def graph(self) -> Graph:
        from mkdocs_repoplan.graph.build import build_graph

        return build_graph(self.inventory, self.cache)

    @cached_property
    def own_rules(self) -> list[Framework]:
        if not self.project.rules:
            return []
        from mkdocs_repoplan.system.rule_files import read_rule_file

        return [read_rule_file(file) for file in self.project.rules]

    @cached_property
    def reader(self) -> CodeReader:
        from mkdocs_repoplan.system.reader import CodeReader

        return CodeReader(self.inventory, self.graph, self.own_rules)

    @cached_property
    def system(self) -> System:
        return cached_system(self.inventory, self.own_rules, self._find_system)

    @cached_property
    def analysis(self) -> Analysis:
        from mkdocs_repoplan.analysis.model import Analysis

        return Analysis(self.reader, lambda: self.system)

    @cached_property
    def planned(self) -> PlanOutcome:
        outcome = self._stages.plan(self._plan, lambda: self.analysis)
        if self.warn_of_plan_problems:
            for problem in outcome.problems:
                log.warning("%s", problem)
        return outcome

    @cached_property
    def wording(self) -> Wording:
        from mkdocs_repoplan.pages.wording import Wording

        return Wording(self.project.templates)

    def explained(self, hosted: Collection[str] = ()) -> ProseResult:
        """Write the pages and add their prose. They link to the documents in `hosted`, which the site has."""
        key = self.planned.plan, sorted(hosted), self.wording
        return self._stages.wiki(key, lambda: self._write_wiki(hosted))

    def begin_site(self) -> None:
        """Start a site's build. Unlike most commands, it needs all of the analysis, so that starts early."""
        self.cache.open_results(self.inventory.commit)
        analyse_ahead(self.inventory, lambda: self.analysis, lambda: self.planned)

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
            wording=self.wording,
            repo_url=project.repo_url,
            inventory=self.inventory,
            graph=lambda: self.graph,
            planned=self.planned,
            client=self.client,
            write_pages=self.explained,
        )

    def _find_system(self) -> System:
        from mkdocs_repoplan.system.build import build_system

        return build_system(self.reader)

    def _plan(self) -> PlanOutcome:
        from mkdocs_repoplan.planning.store import current_plan

        inputs = self.analysis, self.project.settings, self.project.state
        with self._model_lock():
            return current_plan(*inputs, force=self.force, dry_run=self.dry_run, client=self.client)

    def _write_wiki(self, hosted: Collection[str]) -> ProseResult:
        from mkdocs_repoplan.graph.build import bulk_work
        from mkdocs_repoplan.pages.context import PageContext
        from mkdocs_repoplan.pages.prose.explanations import explain
        from mkdocs_repoplan.pages.writers import write_pages

        context = PageContext(self.planned.plan, self.analysis, hosted, self.wording)
        with bulk_work():
            pages = write_pages(context)
        with self._model_lock():
            return explain(pages, context, self.project.state, self.client, dry_run=self.dry_run)

    @cached_property
    def _stages(self) -> StageCache:
        is_serving = self.memo is not None
        return StageCache(
            self.project, self.inventory, self.own_rules, self.client, self.force, self.dry_run, is_serving
        )

    def _model_lock(self) -> AbstractContextManager[None]:
        """Make a second run that may call the model wait, so that it finds what the first has paid for."""
        may_pay = self.client and self.client.settings.max_calls != 0 and not self.dry_run
        return self.project.state.locked(self.project.state.folder) if may_pay else nullcontext()
