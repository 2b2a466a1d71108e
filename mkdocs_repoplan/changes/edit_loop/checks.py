"""Compares what the oracles say of the branch with what they said before the change."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec import structs

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.edit_loop.coverage import coverage_gaps, is_in_tests
from mkdocs_repoplan.changes.edit_loop.guards import may_stop_tests
from mkdocs_repoplan.changes.edit_loop.journal import Journal, OracleCheck, Outcome
from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.changes.impact.history import changes_since
from mkdocs_repoplan.changes.oracles import (
    OracleRun,
    SetupFailed,
    VisibleEdits,
    broken_imports,
    lost_tests,
    new_failures,
    old_failures,
    prepare,
    run_oracle,
)
from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.secrets import mask

log = logging.getLogger(__name__)


class RunStopped(Exception):
    """The run ends with work left. The message is the reason, for the report."""


@dataclass(frozen=True)
class Oracles:
    """The commands that check the code, and the one that prepares the worktree for them."""

    commands: tuple[str, ...]
    setup: str | None
    timeout: float
    hidden: Sequence[str] = ()
    """The variables that hold keys."""

    def record_baseline(self, journal: Journal, tree: Worktree, *, is_edited: bool) -> None:
        """Run each oracle on the code before the change, unless the journal has that run.

        `is_edited` says that the branch starts with the user's own edits, which may add an oracle's script.
        """
        if journal.setup != self.setup:
            journal.setup, journal.baseline = self.setup, {}
        # What kept an oracle from checking the code may have been mended outside the repository since.
        journal.baseline = {command: run for command, run in journal.baseline.items() if not run.doubt}
        if not (due := [command for command in self.commands if command not in journal.baseline]):
            return
        with tree.at(journal.base):
            self._prepare(tree)
            for command in due:
                try:
                    journal.baseline[command] = self._run(command, tree, " on the code before the change")
                except SettingsError:
                    if not is_edited:
                        raise
        for command in due:
            if command not in journal.baseline:
                # Either the user's edit brings this oracle, which then has no old failures, or it is a typo.
                self._prepare(tree)
                self._run(command, tree)
                journal.baseline[command] = OracleRun(command, passed=True)
            if doubt := journal.baseline[command].doubt:
                log.warning("Before the change: %s Unless the change mends that, it cannot succeed.", doubt)

    def check(self, journal: Journal, tree: Worktree, now: Version) -> tuple[OracleCheck, ...]:
        """Run all oracles. The setup runs again too, as it may install or build a copy of the code."""
        runs, checks = [], []
        try:
            self._prepare(tree)
            for command in self.commands:
                runs.append(self._run(command, tree))
                checks.append(_compare(runs[-1], journal, tree))
        except SettingsError as error:
            if isinstance(error, SetupFailed) and error.failures:
                return (OracleCheck(self.setup or "", error.failures),)
            raise RunStopped(str(error)) from None
        if any(check.new or check.doubt for check in checks):
            return tuple(checks)
        doubts = self._doubts_about_changes(runs, journal, tree, now)
        return tuple(structs.replace(check, doubt=doubts.get(check.command, "")) for check in checks)

    def _doubts_about_changes(
        self, runs: Sequence[OracleRun], journal: Journal, tree: Worktree, now: Version
    ) -> dict[str, str]:
        """Return, by command, why a run without new failures has still not checked the changed code."""
        if not any(run.tests_skipped or run.failures or run.missed_hook for run in runs):
            return {}
        changes, before = changes_since(journal.base, now, Cache())
        changes = [change for change in changes if not is_in_tests(change, now)]
        doubts: dict[str, str] = {}
        for gap in coverage_gaps(changes, before, now, runs):
            doubts.setdefault(
                gap.command,
                f"No test that reaches `{gap.change.id}` passed: `{gap.test}` is skipped or failed already. "
                "Mend that first, or supply what it lacks in `--setup`.",
            )
        modules = {c.path for c in changes if c.path.endswith(".py") and c.path in now.inventory.files}
        for run in runs:
            if run.missed_hook and modules and not self._notices_breakage(run, modules, tree):
                doubts[run.command] = (
                    f"`{mask(run.command)}` does not load the changed code, and may test your checkout. Keep "
                    "`PYTHONPATH` and leave out Python's `-I` and `-E`, or make an environment in `--setup`."
                )
        return doubts

    def _notices_breakage(self, run: OracleRun, modules: Collection[str], tree: Worktree) -> bool:
        """Run an oracle again while these Python files cannot be imported, and say whether it does worse."""
        with broken_imports(tree, modules):
            try:
                self._prepare(tree)
                trial = self._run(
                    run.command, tree, " on broken code, to see whether it loads the worktree's"
                )
            except SettingsError:
                return True
        return trial.tests_passed < run.tests_passed or trial.status != run.status

    def _run(self, command: str, tree: Worktree, where: str = "") -> OracleRun:
        log.info("Running `%s`%s.", mask(command), where)
        return run_oracle(command, tree, self.timeout, self.hidden)

    def _prepare(self, tree: Worktree) -> None:
        if self.setup:
            log.info("Running `%s`.", mask(self.setup))
            prepare(self.setup, tree, self.timeout, self.hidden)


def _compare(after: OracleRun, journal: Journal, tree: Worktree) -> OracleCheck:
    """Compare a run of an oracle with its run before the change."""
    command = after.command
    before = journal.baseline[command]
    if before.timed_out and after.timed_out:
        del journal.baseline[command]
        raise RunStopped(
            f"`{mask(command)}` ran out of time, also before the change. Raise --oracle-timeout."
        )
    new = tuple(new_failures(before, after))
    check = OracleCheck(command, new, tuple(old_failures(before, after)), tests_passed=after.tests_passed)
    if after.doubt and after.doubt == before.doubt and all(one.message == after.doubt for one in new):
        advice = "It was so before the change too: mend that first, or supply what it lacks in `--setup`."
        return structs.replace(check, new=(), doubt=f"{after.doubt} {advice}")
    if new or not before.tests_passed:
        return check
    edits = _visible_edits(journal, tree)
    if lost := lost_tests(before, after, edits):
        return structs.replace(check, new=tuple(lost))
    gained = after.tests_passed - before.tests_passed
    # Among tests without names, a new one may stand in for one that is lost.
    unseen = 0 if after.names_its_tests else max(0, edits.added_tests - max(0, gained))
    return structs.replace(check, fewer_tests=max(0, -gained), unseen_tests=unseen)


def _visible_edits(journal: Journal, tree: Worktree) -> VisibleEdits:
    """Return what the branch's diff shows of tests being added, removed or rewritten."""
    lines = tree.diff(journal.base, "--patch", "--unified=0").split("\n")
    rewritten = []
    for step in journal.steps:
        is_allowed = step.outcome is Outcome.BY_HAND or step.obligation.may_drop_tests
        if step.is_edit and is_allowed and may_stop_tests(step.before, step.after):
            rewritten.append(step.before)
    deleted = tree.diff(journal.base, "--name-only", "-z", "--diff-filter=D")
    return VisibleEdits(
        removed="\n".join(line[1:] for line in lines if line.startswith("-")),
        added="\n".join(line[1:] for line in lines if line.startswith("+")),
        rewritten="\n".join(rewritten),
        deleted_files=tuple(deleted.split("\0")[:-1]),
    )
