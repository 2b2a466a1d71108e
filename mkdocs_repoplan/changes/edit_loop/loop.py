"""Drives the edit loop. The package's docstring explains the algorithm."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.edit_loop import obligations
from mkdocs_repoplan.changes.edit_loop.checks import Oracles, RunStopped
from mkdocs_repoplan.changes.edit_loop.edits import create_file, replace_block
from mkdocs_repoplan.changes.edit_loop.guards import (
    cautions,
    may_affect_callers,
    refuse_endless_edits,
    refuse_reversal,
)
from mkdocs_repoplan.changes.edit_loop.journal import (
    Journal,
    JournalStep,
    Obligation,
    Outcome,
    Priority,
    Round,
    load_journal,
    save_journal,
)
from mkdocs_repoplan.changes.edit_loop.obligations import is_test, merge_by_block, text_of
from mkdocs_repoplan.changes.edit_loop.prompts import Action, EditReply, fit_to_limit, read_reply, request_for
from mkdocs_repoplan.changes.edit_loop.renaming import Rename, only_respells, renames_in
from mkdocs_repoplan.changes.edit_loop.seeds import Seed, manual_steps
from mkdocs_repoplan.changes.edit_loop.subjects import subject_of
from mkdocs_repoplan.changes.impact import Change, ChangeKind, SourceBlock, Version, classify
from mkdocs_repoplan.changes.impact.history import version_at
from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.errors import (
    BadReply,
    BudgetSpent,
    CallFailed,
    ModelError,
    RepoplanError,
    TokenBudgetSpent,
)
from mkdocs_repoplan.graph.build import bulk_work, update_graph
from mkdocs_repoplan.graph.store import Snapshot
from mkdocs_repoplan.llm import Client, ModelUsage, prompt
from mkdocs_repoplan.repo.exclusion import EXCLUDED, Exclusion
from mkdocs_repoplan.repo.git import run_git
from mkdocs_repoplan.repo.inventory import take_inventory

log = logging.getLogger(__name__)

MAX_SAME_ROUNDS = 3


@dataclass(frozen=True)
class LoopOptions:
    """The user's commands and limits. A limit counts over all starts of a run."""

    oracles: Oracles
    max_steps: int
    max_tokens: int
    max_rounds: int
    is_excluded: Callable[[str], bool]
    outputs: Sequence[Path]
    """The product's own folders, in the user's work tree."""


class EditLoop:
    """Works on a run from where its journal left off. Each call of `apply` is one "start" of the run."""

    def __init__(
        self, seed: Seed, options: LoopOptions, tree: Worktree, client: Client, snapshot: Snapshot
    ) -> None:
        self._seed = seed
        self._options = options
        self._tree = tree
        self._client = client
        self._snapshot = snapshot
        self._file = tree.store / "journal.json"
        self._settings = client.settings
        """The user's own settings. The client's may get a lower cap on tokens."""
        self._counted = ModelUsage()
        """How much of the client's usage has been added to the journal."""
        self._checked = ""
        """The last commit on which this start has run the oracles."""
        self._failed_calls: dict[tuple[str, int], str] = {}
        """Why a block got no reply in this start. It stays in the queue for the next one."""
        self.journal = self._load_journal()

    def run(self) -> Journal:
        """Work until nothing is left or a limit is reached, and return the journal."""
        try:
            self._begin()
            while self._askable() or self._queue_other_places() or self._queue_oracle_failures():
                self._step()
                self._save()
            self._stop_if_calls_failed()
        except KeyboardInterrupt:
            # What is in memory may be half a step.
            self.journal = self._load_journal()
            self.journal.stopped = "It was interrupted. Run the same command again to go on."
        except (RunStopped, CallFailed, ModelError) as reason:
            self.journal.stopped = str(reason)
        self._save()
        return self.journal

    @property
    def is_empty(self) -> bool:
        """Whether a task or a plan has changed nothing, or only blank space, as models do in passing."""
        if self._seed.base:
            return False
        ignore_blanks = "--ignore-blank-lines", "--ignore-space-at-eol"
        patch = run_git(self._tree.top, "diff-tree", "-p", *ignore_blanks, self._tree.base, self._tree.head)
        return "\n@@" not in patch

    def _load_journal(self) -> Journal:
        """Return the saved journal or a new one. A commit that a kill kept out of the journal is undone."""
        tree = self._tree
        base = self._seed.base or tree.base
        journal = load_journal(self._file, tree.branch) or Journal(base=base, head=base)
        if journal.committing and tree.head != journal.head == run_git(tree.top, "rev-parse", "HEAD^"):
            tree.reset(journal.head)
        journal.committing = False
        journal.stopped = ""
        return journal

    def _save(self) -> None:
        """Add the model's usage since the last save to the journal, and store it."""
        journal, usage, counted = self.journal, self._client.usage, self._counted
        journal.calls += usage.calls - counted.calls
        journal.input_tokens += usage.input_tokens - counted.input_tokens
        journal.output_tokens += usage.output_tokens - counted.output_tokens
        self._counted = replace(usage)
        save_journal(self._file, journal)

    def _read_worktree(self) -> Version:
        """Return the worktree's current files and graph. Only what was edited is parsed again."""
        tree, options = self._tree, self._options
        inside = (each for each in options.outputs if each.is_relative_to(tree.original))
        outputs = [tree.top / each.relative_to(tree.original) for each in inside]
        excluded = Exclusion(EXCLUDED, options.is_excluded)
        inventory = take_inventory(tree.folder, outputs=outputs, exclusions=[excluded])
        with bulk_work():
            graph, self._snapshot = update_graph(inventory, self._snapshot)
        return Version(inventory, graph)

    def _begin(self) -> None:
        """Queue the seeds or the user's own commits, and learn what failed before the change."""
        journal, tree = self.journal, self._tree
        if not journal.start and self._seed.base:
            tree.take_changes()
            if tree.head == self._seed.base:
                raise RepoplanError(
                    "Nothing has changed since that commit. Make the first edit, then run again."
                )
        self._now = self._read_worktree()
        if journal.head != tree.head:
            self._queue_manual_changes()
        is_new_model = all(step.model != self._client.model for step in journal.asked)
        if not journal.start or (is_new_model and self.is_empty):
            journal.queue += self._seed.obligations(self._now)
        self._requeue_refused_blocks()
        journal.queue = merge_by_block(journal.queue)
        journal.head = tree.head
        journal.start = journal.start or tree.head
        self._save()
        self._options.oracles.record_baseline(journal, tree, is_edited=bool(self._seed.base))
        self._save()
        self._cap_tokens()

    def _queue_manual_changes(self) -> None:
        """Record commits that the journal lacks as the user's steps, and queue what they affect."""
        journal, now = self.journal, self._now
        before = version_at(journal.head, now, Cache())
        changes = classify(before, now)
        journal.queue = list(obligations.relocate(journal.queue, changes, before, now))
        steps, affected = manual_steps(changes, before, now, len(journal.steps) + 1)
        journal.steps += steps
        journal.queue += affected

    def _requeue_refused_blocks(self) -> None:
        """Give this model a try where another one gave no usable edit."""
        for step in self.journal.refused:
            # Only a definition is sure to be found again after the edits since.
            if step.model != self._client.model and step.id in self._now.graph.symbols:
                block = obligations.block_of(self._now, step.id)
                self.journal.queue.append(
                    structs.replace(step.obligation, start=block.start, end=block.end, line=block.start)
                )

    def _cap_tokens(self) -> None:
        """Hold the client to what earlier starts have left of `--max-tokens`, if its own cap is higher."""
        left = max(0, self._options.max_tokens - self.journal.input_tokens - self.journal.output_tokens)
        if self._settings.max_tokens is None or left < self._settings.max_tokens:
            self._client.settings = structs.replace(self._settings, max_tokens=left)

    def _queue_other_places(self) -> bool:
        """If every place so far was kept, queue the others that fit the task. False if there are none."""
        journal = self.journal
        if journal.queue or any(step.outcome is not Outcome.KEPT for step in journal.steps):
            return False
        journal.queue = [each for each in self._seed.other_places(self._now) if not self._is_answered(each)]
        return bool(journal.queue)

    def _queue_oracle_failures(self) -> bool:
        """Run the oracles and queue their new failures. Return False if there are none.

        Raises `RunStopped` if another round would not help, or is over the limit.
        """
        journal, oracles, model = self.journal, self._options.oracles, self._client.model
        if not oracles.commands:
            return False
        # A failure may have come from outside the code, so a new start asks again.
        if self._checked != journal.head:
            checks = oracles.check(journal, self._tree, self._now)
            journal.rounds = [each for each in journal.rounds if each.commit != journal.head]
            journal.rounds.append(Round(journal.head, checks, model))
            self._checked = journal.head
        last = journal.rounds[-1]
        if not last.failures:
            return False
        outcomes = [_failure_counts(each) for each in journal.rounds if each.model == model]
        if outcomes.count(outcomes[-1]) >= MAX_SAME_ROUNDS:
            raise RunStopped(f"The oracles showed the same failures in {MAX_SAME_ROUNDS} rounds.")
        if len(journal.rounds) >= self._options.max_rounds:
            raise RunStopped(f"It reached --max-rounds ({self._options.max_rounds}). Raise that to go on.")
        failing = []
        for check in last.checks:
            for failure in check.new:
                if obligation := obligations.from_failure(failure, check.command, self._now, journal.steps):
                    failing.append(obligation)
        unanswered = [each for each in merge_by_block(failing) if not self._is_answered(each)]
        journal.queue = merge_by_block([*journal.queue, *unanswered])
        if not self._askable():
            self._stop_if_calls_failed()
            raise RunStopped("The model has no further edit for the failures that remain.")
        self._save()
        return True

    def _askable(self) -> list[Obligation]:
        """Return the queue without the blocks whose call has failed."""
        return [each for each in self.journal.queue if each.key not in self._failed_calls]

    def _stop_if_calls_failed(self) -> None:
        """Stop the run if a block is still queued because its call to the model failed."""
        for obligation in self.journal.queue:
            if reason := self._failed_calls.get(obligation.key):
                raise RunStopped(f"The call about `{obligation.id}` failed. {reason}")

    def _is_answered(self, obligation: Obligation) -> bool:
        """True if, since the last edit, this model was asked about the same line at the same priority."""
        for step in reversed(self.journal.steps):
            if step.is_edit or step.model != self._client.model:
                break
            was = step.obligation
            if (was.path, was.line, was.priority) == (obligation.path, obligation.line, obligation.priority):
                return True
        return False

    def _step(self) -> None:
        """Ask about the next block, and queue what follows from the answer."""
        journal, limit = self.journal, self._settings.max_input_tokens
        if len(journal.asked) >= self._options.max_steps:
            raise RunStopped(f"It reached --max-steps ({self._options.max_steps}). Raise that to go on.")
        first = obligations.by_urgency(self._askable(), self._now)[0]
        block = fit_to_limit(first, self._now, limit)
        text = text_of(self._now, block.path, block.start, block.end)
        step = JournalStep(len(journal.steps) + 1, block, Outcome.REFUSED, "", text, model=self._client.model)
        before, reply = self._now, None
        try:
            refuse_endless_edits(block, journal.steps)
            request = request_for(self._seed.task, block, before, journal.steps, limit)
            step, reply = self._client.ask(request, lambda data: self._apply_reply(step, read_reply(data)))
        except BadReply as refusal:
            step = structs.replace(step, reason=str(refusal))
        except CallFailed as failure:
            if self._client.has_stopped:
                raise
            log.info("Going on without %s. %s", block.id, failure)
            self._failed_calls[first.key] = str(failure)
            return
        except BudgetSpent as error:
            if self._client.settings == self._settings or not isinstance(error, TokenBudgetSpent):
                raise RunStopped(str(error)) from None
            raise RunStopped(
                f"A call could pass --max-tokens ({self._options.max_tokens}). Raise that."
            ) from None
        log.info("Step %d: %s %s", step.number, step.outcome, step.id)
        if reply and step.is_edit:
            self._finish_edit(first, step, reply, before)
        else:
            journal.queue.remove(first)
            journal.steps.append(step)
        if reply and reply.edit_next:
            self._queue_named_block(step, reply.edit_next)
        journal.queue = merge_by_block(journal.queue)

    def _apply_reply(self, step: JournalStep, reply: EditReply) -> tuple[JournalStep, EditReply]:
        """Write a reply into the worktree, and return the finished step with the reply.

        A `BadReply` is raised before anything is written. The client then tells the model why, and asks
        again.
        """
        block = step.obligation
        code = {Action.REPLACE: reply.code, Action.KEEP: step.before, Action.DELETE: ""}[reply.action]
        notes: list[str] = []
        if code.split() != step.before.split():
            refuse_reversal(block.id, code, self.journal.steps)
            notes += cautions(block, step.before, code, is_test=is_test(self._now, block))
        notes += cautions(block, "", reply.new_file_code, is_test="test" in reply.new_file_path.lower())
        is_new_file = block.path not in self._now.inventory.files
        if is_new_file:
            # A model may give the text of a file that is yet to be written in either field.
            code = code or reply.new_file_code
        written = self._write(block, code, reply, is_new_file=is_new_file)
        if self._seed.plan and block.priority is Priority.SEED and not written and not reply.edit_next:
            notes.append("leaves a place that the plan names as it is")
        done = structs.replace(
            step,
            outcome=Outcome.EDITED if written else Outcome.KEPT,
            reason=" ".join(reply.reason.split())[:500],
            before=step.before if written else "",
            after=code if written else "",
            new_file=reply.new_file_path,
            cautions=tuple(notes),
        )
        return done, reply

    def _write(self, block: Obligation, code: str, reply: EditReply, *, is_new_file: bool) -> bool:
        """Write a block's code with the reply's imports and extra file, and say whether anything changed."""
        folder = self._tree.folder
        new_files = {reply.new_file_path: reply.new_file_code} if reply.new_file_path else {}
        for path in {block.path, *new_files}:
            # The oracles would see it, and a merge would overwrite the user's own file of that name.
            if not self._tree.can_hold(path):
                raise BadReply(f"Git ignores {path!r} or cannot commit it here. Choose another file.")
        if not is_new_file:
            changed = replace_block(
                folder, block.path, block.start, block.end, code, [reply.imports], new_files
            )
            return bool(changed)
        if set(new_files) - {block.path}:
            raise BadReply(f'Write only {block.path} now, as "code".')
        if code:
            create_file(folder, block.path, code if reply.imports in code else f"{reply.imports}\n\n{code}")
        return bool(code)

    def _finish_edit(self, queued: Obligation, step: JournalStep, reply: EditReply, before: Version) -> None:
        """Update the graph after an edit, classify it, commit it, and queue what it may affect."""
        journal, block = self.journal, step.obligation
        self._now = now = self._read_worktree()
        changes = classify(before, now)
        taken_up = self._renames_taken_up(block, changes, before)
        subject = subject_of(step, changes, taken_up, reply.summary, before, now)
        journal.committing = True
        self._save()
        paths = [path for path in (block.path, step.new_file) if path]
        self._tree.commit(prompt("apply_commit.jinja", subject=subject, step=step), paths)
        journal.queue.remove(queued)
        journal.steps.append(structs.replace(step, renames=renames_in(changes, before, now)))
        # An edit that follows another is meant to keep behaviour, so there the model's word counts.
        is_claimed = reply.affects_callers or block.priority is Priority.SEED
        escapes = not taken_up and may_affect_callers(step.before, step.after, is_claimed=is_claimed)
        self._queue_affected(step, changes, before, escapes=escapes)
        journal.head, journal.committing = self._tree.head, False

    def _renames_taken_up(self, block: Obligation, changes: list[Change], before: Version) -> list[Rename]:
        """Return the earlier renames that an edit follows, if that is all that it does to a body."""
        edits = [change for change in changes if change.kind is not ChangeKind.IMPORT]
        if len(edits) != 1 or edits[0].kind is not ChangeKind.BODY:
            return []
        renames = {rename for step in self.journal.steps for rename in step.renames}
        lines = SourceBlock(block.id, block.path, block.start, block.end)
        return only_respells(lines, edits[0], renames, before, self._now)

    def _queue_affected(
        self, step: JournalStep, changes: list[Change], before: Version, *, escapes: bool
    ) -> None:
        """Queue what an edit may affect. The change of a body counts only if it `escapes` to the callers."""
        journal, block, now = self.journal, step.obligation, self._now
        queue = list(obligations.relocate(journal.queue, changes, before, now))
        if block.priority is Priority.FAILURE and not is_test(before, block):
            # That may have mended these tests. If not, the next round brings them back.
            queue = [
                each for each in queue if each.priority is not Priority.FAILURE or not is_test(now, each)
            ]
        noticeable = [change for change in changes if escapes or change.kind is not ChangeKind.BODY]
        affected = obligations.from_changes(dict.fromkeys(noticeable, step.number), before, now)
        if not block.may_drop_tests:
            # Or a model could get rid of any test by deleting the code that it tests.
            affected = [structs.replace(each, may_drop_tests=False) for each in affected]
        journal.queue = queue + [each for each in affected if each.id != block.id or each.id == each.path]

    def _queue_named_block(self, step: JournalStep, name: str) -> None:
        """Put the block that the model wants to edit next first in the queue, with this step's reasons."""
        matches = self._now.graph.matching(name)
        if not matches or matches[0].id == step.id:
            return
        block = obligations.block_of(self._now, matches[0].id)
        reason = f"Step {step.number} points here: {step.reason}"
        named = obligations.obligation_for(block, step.obligation.priority, reason, [step.number])
        if not self._is_answered(named):
            reasons = (reason, *step.obligation.reasons[-3:])
            self.journal.queue.insert(0, structs.replace(named, reasons=reasons))


def _failure_counts(round: Round) -> Counter[tuple[str | None, str, str]]:
    """Return a round's failures without their lines, so that two rounds can be compared."""
    return Counter((failure.path, failure.test, failure.message) for failure in round.failures)
