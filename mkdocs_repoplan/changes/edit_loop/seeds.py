"""What a run starts from: a task in words, a plan, or an edit that the user has made."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec import structs

from mkdocs_repoplan.changes.edit_loop.guards import may_affect_callers
from mkdocs_repoplan.changes.edit_loop.journal import JournalStep, Obligation, Outcome, Priority
from mkdocs_repoplan.changes.edit_loop.obligations import (
    from_changes,
    from_plan,
    from_task,
    from_words,
    obligation_for,
    text_of,
)
from mkdocs_repoplan.changes.edit_loop.renaming import renames_in
from mkdocs_repoplan.changes.fix_plan import FixPlan
from mkdocs_repoplan.changes.impact import Change, ChangeKind, SourceBlock, Version
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.llm import prompt
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.system.model import System

_CODE = Role.SOURCE, Role.TEST, Role.EXAMPLE, Role.MANIFEST
_REMOVAL = re.compile(r"\b(?:remov|delet|drop|skip|disabl|replac|rewrit)", re.IGNORECASE)


@dataclass(frozen=True)
class Seed:
    """What the user asked for: a `plan`, their own edits since `base`, or else the task in `title`."""

    title: str
    system: Callable[[], System]
    """Gives the system model. That may take seconds, and only a search by words needs it."""
    plan: FixPlan | None = None
    base: str | None = None
    """The commit since which the user has edited."""

    @property
    def task(self) -> str:
        """The description of the change that the model gets with every block."""
        return prompt("apply_task.jinja", seed=self)

    def name(self, inventory: Inventory) -> str:
        """Return the run's name, by which it is resumed. It changes with the seed and the starting code."""
        # Untracked files count only if they are code: any other may be this command's own saved report.
        edited = [(f.path, f.digest) for f in inventory.files.values() if f.tracked or f.role in _CODE]
        identity = self.title, self.plan, self.base, inventory.commit, edited if self.base else []
        words = f"issue {self.plan.issue}" if self.plan and self.plan.issue else self.title[:40]
        return f"{words} {hashlib.sha256(ascii(identity).encode()).hexdigest()[:6]}"

    def obligations(self, version: Version) -> list[Obligation]:
        """Return the places that a task or a plan starts from."""
        if self.plan and not self.plan.will_do:
            raise RepoplanError('The plan has no step. List what to do under "What We\'ll Do".')
        if self.base:
            return []
        if self.plan:
            return self._permitted(from_plan(self.plan, version, self.system))
        return self._permitted(from_task(self.title, version, self.system))

    def other_places(self, version: Version) -> list[Obligation]:
        """Return where else a task may start, as it may name a definition only in passing."""
        if self.plan or self.base:
            return []
        return self._permitted(from_words(self.title, version, self.system()))

    def _permitted(self, found: Iterable[Obligation]) -> list[Obligation]:
        """Let edits of these places drop tests if the task asks to remove something."""
        steps = self.plan.will_do if self.plan else ()
        words = " ".join([self.title, *(step.text for step in steps)])
        asks_for_removal = bool(_REMOVAL.search(words))
        return [structs.replace(each, may_drop_tests=asks_for_removal) for each in found]


def manual_steps(
    changes: list[Change], before: Version, after: Version, first: int
) -> tuple[list[JournalStep], list[Obligation]]:
    """Return the user's changes as steps, numbered from `first`, and what they affect."""
    steps, noticeable = [], {}
    for number, change in enumerate(changes, first):
        block = SourceBlock(change.id, change.path, change.start, change.end)
        old = before.graph.symbols.get(change.old_id or change.id)
        old_text = text_of(before, old.path, old.start, old.end) if old and old.id != old.path else ""
        has_text = change.kind not in (ChangeKind.DELETED, ChangeKind.UNPARSED)
        new_text = text_of(after, block.path, block.start, block.end) if has_text else ""
        reason = f"By hand, {change.description}."
        steps.append(
            JournalStep(
                number,
                obligation_for(block, Priority.SEED, reason),
                Outcome.BY_HAND,
                reason,
                old_text,
                new_text,
                renames=renames_in([change], before, after),
            )
        )
        if change.kind is not ChangeKind.BODY or may_affect_callers(old_text, new_text, is_claimed=True):
            noticeable[change] = number
    return steps, from_changes(noticeable, before, after)
