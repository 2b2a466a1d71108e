"""What the stages of a run work from, beside the files: its options, cache, model, rules and wording."""

from __future__ import annotations

import logging
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import ModelUnavailable

if TYPE_CHECKING:
    from mkdocs_repoplan.cache import Cache, Memo
    from mkdocs_repoplan.llm import Client
    from mkdocs_repoplan.pages.wording import Wording
    from mkdocs_repoplan.project import Project
    from mkdocs_repoplan.system.rules import Framework

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunInputs:
    """Each is imported and opened when it is first asked for."""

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
    def own_rules(self) -> list[Framework]:
        if not self.project.rules:
            return []
        from mkdocs_repoplan.system.rule_files import read_rule_file

        return [read_rule_file(file) for file in self.project.rules]

    @cached_property
    def wording(self) -> Wording:
        from mkdocs_repoplan.pages.wording import Wording

        return Wording(self.project.templates)

    def _model_lock(self) -> AbstractContextManager[None]:
        """Make a second run that may call the model wait, so that it finds what the first has paid for."""
        may_pay = self.client and self.client.settings.max_calls != 0 and not self.dry_run
        return self.project.state.locked(self.project.state.folder) if may_pay else nullcontext()
