"""The flow from a repository to its pages:

    inventory -> graph -> system -> analysis -> plan -> pages, with a model's prose

Each stage is a property of `Run`. It is imported and run when it is first asked for, so a command pays only
for the stages that it needs. The system, the plan and the pages are cached by all that they are made from, so
the build of an unchanged repository takes the inventory, and loads no graph.
"""

from __future__ import annotations

import logging
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import structs

from mkdocs_repoplan.errors import ModelUnavailable
from mkdocs_repoplan.state import PLAN_FILE

if TYPE_CHECKING:
    from mkdocs_repoplan.analysis.model import Analysis
    from mkdocs_repoplan.cache import Cache, Memo
    from mkdocs_repoplan.graph.model import Graph
    from mkdocs_repoplan.llm import Client
    from mkdocs_repoplan.pages.context import PageContext
    from mkdocs_repoplan.pages.model import Page
    from mkdocs_repoplan.pages.prose import ProseResult
    from mkdocs_repoplan.pages.wording import Wording
    from mkdocs_repoplan.planning.store import PlanOutcome
    from mkdocs_repoplan.project import Project
    from mkdocs_repoplan.repo.model import Inventory
    from mkdocs_repoplan.site.build import BuildInputs
    from mkdocs_repoplan.stages import Stage
    from mkdocs_repoplan.system.model import System
    from mkdocs_repoplan.system.reader import CodeReader
    from mkdocs_repoplan.system.rules import Framework

log = logging.getLogger(__name__)

_PROSE = "prose/**/*"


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
        """From the cache, this needs neither the graph nor the rules' engine."""
        system = self._cached_system()
        if system is None:
            from mkdocs_repoplan.system.build import build_system

            system = build_system(self.reader)
            self.cache.save("system", system, (self.own_rules, self.inventory.digest))
        return system

    def _cached_system(self) -> System | None:
        from mkdocs_repoplan.system.model import System

        return self.cache.load("system", System, (self.own_rules, self.inventory.digest))

    @cached_property
    def analysis(self) -> Analysis:
        from mkdocs_repoplan.analysis.model import Analysis

        return Analysis(self.reader, lambda: self.system)

    @cached_property
    def planned(self) -> PlanOutcome:
        outcome: PlanOutcome | None = (
            self._stage("plan", self._stored(PLAN_FILE)).load() if self._is_cached else None
        )
        if outcome is None:
            outcome = self._plan_and_cache()
        if self.warn_of_plan_problems:
            for problem in outcome.problems:
                log.warning("%s", problem)
        return outcome

    def _plan_and_cache(self) -> PlanOutcome:
        """Work out the plan, and cache what the next run would get, unless that may call a model."""
        from mkdocs_repoplan.planning.model import Planner
        from mkdocs_repoplan.planning.store import current_plan
        from mkdocs_repoplan.stages import recorded_messages

        inputs = self.analysis, self.project.settings, self.project.state
        with self._model_lock():
            stored = self._stored(PLAN_FILE)
            with recorded_messages() as messages:
                outcome = current_plan(*inputs, force=self.force, dry_run=self.dry_run, client=self.client)
        may_need_model = outcome.plan.planner is Planner.HEURISTIC or not outcome.current
        if not self._is_cached or (self.client and may_need_model):
            return outcome
        for_next_run = outcome
        if self._stored(PLAN_FILE) != stored:
            # The next run will find the plan.json that was just written.
            stored = self._stored(PLAN_FILE)
            with recorded_messages(shown=False) as messages:
                for_next_run = current_plan(*inputs, dry_run=True)
            if not for_next_run.current:
                return outcome
        if not (outcome.unsaved and self.project.state.writable):
            self._stage("plan", stored).save(for_next_run, messages)
        return outcome

    @cached_property
    def wording(self) -> Wording:
        from mkdocs_repoplan.pages.wording import Wording

        return Wording(self.project.templates)

    def explained(self, hosted: Collection[str] = ()) -> ProseResult:
        """Write the pages and add their prose. They link to the documents in `hosted`, which the site has."""
        prose = self._stored(_PROSE)
        stage: Stage[ProseResult] = self._stage(
            "wiki", self.planned.plan, sorted(hosted), self.wording, prose
        )
        if self._is_cached and (result := stage.load()):
            self.cache.keep_unused_results()
            return result

        from mkdocs_repoplan.graph.build import bulk_work
        from mkdocs_repoplan.pages.context import PageContext
        from mkdocs_repoplan.pages.prose import explain
        from mkdocs_repoplan.pages.writers import write_pages
        from mkdocs_repoplan.stages import recorded_messages

        context = PageContext(self.planned.plan, self.analysis, hosted, self.wording)
        with recorded_messages() as messages, bulk_work():
            if self._is_large:
                self._analyse_on_two_cores(context)
            pages = write_pages(context)
        with recorded_messages() as later_messages, self._model_lock():
            result = explain(pages, context, self.project.state, self.client, dry_run=self.dry_run)
        needs_model = self.client and (self.client.has_stopped or result.work.is_needed)
        # A server has the next build's inputs in memory, and would only lose time.
        if self._is_cached and not (needs_model or self.memo) and self._stored(_PROSE) == prose:
            stage.save(result, messages + later_messages)
        return result

    def begin_site(self) -> None:
        """Start a site's build. While the system is worked out, analyse what does not need it."""
        self.cache.open_results(self.inventory.commit)
        if not self._is_large or self._cached_system() is not None:
            return
        from mkdocs_repoplan.graph.build import bulk_work
        from mkdocs_repoplan.graph.workers import alongside

        with bulk_work():
            _ = self.reader.frameworks  # Both processes need the code, which this reads.
            # The system stays in this process, as what it learns of the code makes the flows quicker.
            with alongside(self.analysis.prepare_without_system, self.cache):
                _ = self.system

    def _analyse_on_two_cores(self, context: PageContext) -> None:
        """Work out the slowest parts of the analysis, which the page writers would ask for one by one."""
        from mkdocs_repoplan.graph.workers import alongside

        analysis = self.analysis
        _ = analysis.system
        with alongside(lambda: (analysis.tested_code, analysis.families), self.cache):
            _ = context.flows, analysis.behaviour

    @cached_property
    def _is_large(self) -> bool:
        """Whether there is enough source for a second process to pay."""
        from mkdocs_repoplan.graph.workers import PARALLEL_BYTES
        from mkdocs_repoplan.repo.model import Role

        return sum(file.size for file in self.inventory.with_role(Role.SOURCE)) > PARALLEL_BYTES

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

    @property
    def _is_cached(self) -> bool:
        """Whether the plan and the pages are taken from the cache, and stored there."""
        return not (self.force or self.dry_run)

    def _stage(self, name: str, *key: object) -> Stage[Any]:
        """Return a stage that depends on the repository, the settings and `key`."""
        from mkdocs_repoplan.stages import Stage

        # The inventory stands for the root, whose path differs from clone to clone.
        settings = structs.replace(self.project.settings, repo=None)
        mode = self.project.state.writable, self.client is not None
        return Stage(name, self.inventory, (settings, self.own_rules, mode, key))

    def _stored(self, pattern: str) -> list[tuple[str, bytes | None]]:
        """Return the name and the content of those files of the committed state that fit a glob pattern."""
        state = self.project.state
        names = sorted(file.relative_to(state.folder).as_posix() for file in state.folder.glob(pattern))
        return [(name, state.read(name)) for name in names]

    def _model_lock(self) -> AbstractContextManager[None]:
        """Make a second run that may call the model wait, so that it finds what the first has paid for."""
        may_pay = self.client and self.client.settings.max_calls != 0 and not self.dry_run
        return self.project.state.locked(self.project.state.folder) if may_pay else nullcontext()
