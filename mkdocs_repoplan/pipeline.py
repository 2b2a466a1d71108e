"""The flow from a repository to its pages:

    inventory -> graph -> system -> analysis -> plan -> pages, with a model's prose

Each stage is a property of `Run`. It is imported and run when it is first asked for, so a command pays only
for the stages that it needs. `stages.py` caches the system, the plan and the pages by all that they are made
from, so the build of an unchanged repository takes the inventory, and loads no graph.
"""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.run_inputs import RunInputs
from mkdocs_repoplan.stages import StageCache, analyse_ahead, cached_system

if TYPE_CHECKING:
    from mkdocs_repoplan.analysis.model import Analysis
    from mkdocs_repoplan.graph.model import Graph
    from mkdocs_repoplan.pages.model import Page
    from mkdocs_repoplan.pages.prose import ProseResult
    from mkdocs_repoplan.planning.model import PlanOutcome
    from mkdocs_repoplan.repo.model import Inventory
    from mkdocs_repoplan.site.build import BuildInputs
    from mkdocs_repoplan.system.model import System
    from mkdocs_repoplan.system.reader import CodeReader

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run(RunInputs):
    """The stages of one build or command. Each is worked out once, from the files as they were first read."""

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
