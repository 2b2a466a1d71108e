"""The loop: take an obligation, edit, see what that affects; with none left, ask the oracles."""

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
from mkdocs_repoplan.changes.edit_loop.guards import cautions, may_escape, refuse_circle
from mkdocs_repoplan.changes.edit_loop.journal import (
    Journal,
    Obligation,
    Outcome,
    Priority,
    Round,
    Step,
    load_journal,
    save_journal,
)
from mkdocs_repoplan.changes.edit_loop.obligations import is_test, merged, text_of
from mkdocs_repoplan.changes.edit_loop.prompts import Action, EditReply, fitted, read_reply, request_for
from mkdocs_repoplan.changes.edit_loop.seeds import Seed, by_hand
from mkdocs_repoplan.changes.impact import ChangeKind, Version, classify, version_at
from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError, RepoplanError
from mkdocs_repoplan.graph.build import bulk_work, update_graph
from mkdocs_repoplan.graph.store import Snapshot
from mkdocs_repoplan.llm import Client, ModelUsage, prompt
from mkdocs_repoplan.repo.exclusion import EXCLUDED, Exclusion
from mkdocs_repoplan.repo.git import run_git
from mkdocs_repoplan.repo.inventory import take_inventory

log = logging.getLogger(__name__)

MAX_EDITS_OF_A_BLOCK = 6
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
    """One start of a run, in its worktree."""

    def __init__(
        self, seed: Seed, options: LoopOptions, tree: Worktree, client: Client, snapshot: Snapshot
    ) -> None:
        self._seed, self._options, self._tree, self._client = seed, options, tree, client
        self._snapshot = snapshot
        self._file = tree.store / "journal.json"
        self._settings, self._counted = client.settings, ModelUsage()
        self._checked = ""
        self._failed_calls: dict[tuple[str, int], str] = {}
        """Why a block got no reply in this start. It stays in the queue for the next one."""
        self.journal = self._stored()

    def run(self) -> Journal:
        """Work until nothing is left or a limit is reached, and return the journal."""
        try:
            self._begin()
            while self._askable() or self._consult_oracles():
                self._step()
                self._save()
            self._stop_if_calls_failed()
        except KeyboardInterrupt:
            # What is in memory may be half a step.
            self.journal = self._stored()
            self.journal.stopped = "It was interrupted. Run the same command again to go on."
        except (RunStopped, CallFailed, ModelError) as reason:
            self.journal.stopped = str(reason)
        self._save()
        return self.journal

    @property
    def is_empty(self) -> bool:
        """Whether a task or a plan has changed nothing, or only blank space, as models do in passing."""
        blanks = "--ignore-blank-lines", "--ignore-space-at-eol"
        commits = self._tree.base, self._tree.head
        return not self._seed.base and "\n@@" not in run_git(
            self._tree.top, "diff-tree", "-p", *blanks, *commits
        )

    def _stored(self) -> Journal:
        tree = self._tree
        journal = load_journal(self._file, tree.branch)
        journal = journal or Journal(base=self._seed.base or tree.base, head=self._seed.base or tree.base)
        if journal.committing and tree.head != journal.head == run_git(tree.top, "rev-parse", "HEAD^"):
            tree.reset(journal.head)
        journal.committing, journal.stopped = False, ""
        return journal

    def _save(self) -> None:
        journal, usage, counted = self.journal, self._client.usage, self._counted
        journal.calls += usage.calls - counted.calls
        journal.input_tokens += usage.input_tokens - counted.input_tokens
        journal.output_tokens += usage.output_tokens - counted.output_tokens
        self._counted = replace(usage)
        save_journal(self._file, journal)

    def _look(self) -> Version:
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
        self._now = now = self._look()
        if journal.head != tree.head:
            before = version_at(journal.head, now, Cache())
            changes = classify(before, now)
            journal.queue = list(obligations.moved(journal.queue, changes, before, now))
            steps, affected = by_hand(changes, before, now, len(journal.steps) + 1)
            journal.steps += steps
            journal.queue += affected
        is_new_model = all(step.model != self._client.model for step in journal.asked)
        if not journal.start or (is_new_model and self.is_empty):
            journal.queue += self._seed.obligations(now)
        for step in journal.refused:
            # Another model gets a try. Only a definition is sure to be found after the edits since.
            if step.model != self._client.model and step.id in now.graph.symbols:
                block = obligations.block_of(now, step.id)
                lines = {"start": block.start, "end": block.end, "line": block.start}
                journal.queue.append(structs.replace(step.obligation, **lines))
        journal.queue = merged(journal.queue)
        journal.head, journal.start = tree.head, journal.start or tree.head
        self._save()
        self._options.oracles.begin(journal, tree, is_edited=bool(self._seed.base))
        self._save()
        left = max(0, self._options.max_tokens - journal.input_tokens - journal.output_tokens)
        if self._settings.max_tokens is None or left < self._settings.max_tokens:
            self._client.settings = structs.replace(self._settings, max_tokens=left)

    def _consult_oracles(self) -> bool:
        """Queue the new failures that the model has not yet answered, and say whether there are any."""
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
        own = (each for each in journal.rounds if each.model == model)
        said = [Counter((f.path, f.test, f.message) for f in each.failures) for each in own]
        if said.count(said[-1]) >= MAX_SAME_ROUNDS:
            raise RunStopped(f"The oracles showed the same failures in {MAX_SAME_ROUNDS} rounds.")
        if len(journal.rounds) >= self._options.max_rounds:
            raise RunStopped(f"It reached --max-rounds ({self._options.max_rounds}). Raise that to go on.")
        found = (
            obligations.from_failure(failure, check.command, self._now, journal.steps)
            for check in last.checks
            for failure in check.new
        )
        unanswered = [each for each in merged(filter(None, found)) if not self._is_answered(each)]
        journal.queue = merged([*journal.queue, *unanswered])
        if not self._askable():
            self._stop_if_calls_failed()
            raise RunStopped("The model has no further edit for the failures that remain.")
        self._save()
        return True

    def _askable(self) -> list[Obligation]:
        """Return the queue without the blocks whose call has failed."""
        return [each for each in self.journal.queue if _block_key(each) not in self._failed_calls]

    def _stop_if_calls_failed(self) -> None:
        for obligation in self.journal.queue:
            if reason := self._failed_calls.get(_block_key(obligation)):
                raise RunStopped(f"The call about `{obligation.id}` failed. {reason}")

    def _is_answered(self, obligation: Obligation) -> bool:
        """Say whether this model has left a block as it is since the last edit, for a like reason."""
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
        first = obligations.in_order(self._askable(), self._now)[0]
        block = fitted(first, self._now, limit)
        text = text_of(self._now, block.path, block.start, block.end)
        step = Step(len(journal.steps) + 1, block, Outcome.REFUSED, "", text, model=self._client.model)
        before, reply = self._now, None
        try:
            edits = sum(each.is_edit and each.id == block.id != block.path for each in journal.steps)
            if edits >= MAX_EDITS_OF_A_BLOCK:
                raise BadReply(f"The block has been edited {edits} times, which looks like a loop.")
            request = request_for(self._seed.task, block, before, journal.steps, limit)
            step, reply = self._client.ask(request, lambda data: self._merge(step, read_reply(data)))
        except BadReply as refusal:
            step = structs.replace(step, reason=str(refusal))
        except CallFailed as failure:
            if self._client.has_stopped:
                raise
            log.info("Going on without %s. %s", block.id, failure)
            self._failed_calls[_block_key(first)] = str(failure)
            return
        except BudgetSpent as error:
            if self._client.settings == self._settings or "max_calls" in str(error):
                raise RunStopped(str(error)) from None
            raise RunStopped(
                f"A call could pass --max-tokens ({self._options.max_tokens}). Raise that."
            ) from None
        log.info("Step %d: %s %s", step.number, step.outcome, step.id)
        if reply and step.is_edit:
            journal.committing = True
            self._save()
            paths = [path for path in (block.path, step.new_file) if path]
            self._tree.commit(prompt("apply_commit.jinja", step=step), paths)
        journal.queue.remove(first)
        journal.steps.append(step)
        if reply and step.is_edit:
            self._follow(step, reply, before)
        if reply and (named := self._now.graph.matching(reply.edit_next) if reply.edit_next else []):
            self._hand_over(step, named[0].id)
        journal.queue = merged(journal.queue)

    def _merge(self, step: Step, reply: EditReply) -> tuple[Step, EditReply]:
        """Write a reply's edit into the worktree, or raise before anything is written."""
        block, folder = step.obligation, self._tree.folder
        code = {Action.REPLACE: reply.code, Action.KEEP: step.before, Action.DELETE: ""}[reply.action]
        noted: list[str] = []
        if code.split() != step.before.split():
            refuse_circle(block.id, code, self.journal.steps)
            noted += cautions(block, step.before, code, is_test=is_test(self._now, block))
        noted += cautions(block, "", reply.new_file_code, is_test="test" in reply.new_file_path.lower())
        new_files = {reply.new_file_path: reply.new_file_code} if reply.new_file_path else {}
        for path in {block.path, *new_files}:
            # The oracles would see it, and a merge would overwrite the user's own file of that name.
            if not self._tree.can_hold(path):
                raise BadReply(f"Git ignores {path!r} or cannot commit it here. Choose another file.")
        if block.path in self._now.inventory.files:
            place = block.path, block.start, block.end
            written = bool(replace_block(folder, *place, code, [reply.imports], new_files))
        elif set(new_files) - {block.path}:
            raise BadReply(f'Write only {block.path} now, as "code".')
        elif written := bool(code := code or reply.new_file_code):
            create_file(
                folder, block.path, f"{reply.imports}\n\n{code}" if reply.imports not in code else code
            )
        if self._seed.plan and block.priority is Priority.SEED and not written and not reply.edit_next:
            noted.append("leaves a place that the plan names as it is")
        done = structs.replace(
            step,
            outcome=Outcome.EDITED if written else Outcome.KEPT,
            reason=" ".join(reply.reason.split())[:500],
            before=step.before if written else "",
            after=code if written else "",
            new_file=reply.new_file_path,
            cautions=tuple(noted),
        )
        return done, reply

    def _follow(self, step: Step, reply: EditReply, before: Version) -> None:
        """Update the graph after an edit, classify it, and queue what it may affect."""
        journal, block = self.journal, step.obligation
        self._now = now = self._look()
        changes = classify(before, now)
        queue = list(obligations.moved(journal.queue, changes, before, now))
        if block.priority is Priority.FAILURE and not is_test(before, block):
            # That may have mended these tests. If not, the next round brings them back.
            queue = [
                each for each in queue if each.priority is not Priority.FAILURE or not is_test(now, each)
            ]
        # An edit that follows another is meant to keep behaviour, so there the model's word counts.
        is_claimed = reply.affects_callers or block.priority is Priority.SEED
        escapes = may_escape(step.before, step.after, is_claimed=is_claimed)
        spreading = [change for change in changes if escapes or change.kind is not ChangeKind.BODY]
        affected = obligations.from_changes(dict.fromkeys(spreading, step.number), before, now)
        if not block.may_drop_tests:
            # Or a model could get rid of any test by deleting the code that it tests.
            affected = [structs.replace(each, may_drop_tests=False) for each in affected]
        journal.queue = queue + [each for each in affected if each.id != block.id or each.id == each.path]
        journal.head, journal.committing = self._tree.head, False

    def _hand_over(self, step: Step, id: str) -> None:
        """Queue the block that the model has named, with the reasons for which it was asked."""
        block, reason = obligations.block_of(self._now, id), f"Step {step.number} points here: {step.reason}"
        named = obligations.oblige(block, step.obligation.priority, reason, [step.number])
        if id != step.id and not self._is_answered(named):
            self.journal.queue.insert(
                0, structs.replace(named, reasons=(reason, *step.obligation.reasons[-3:]))
            )


def _block_key(obligation: Obligation) -> tuple[str, int]:
    """Identify a block. One that is no definition has its file's id, so its line tells it apart."""
    return obligation.id, obligation.start if obligation.id == obligation.path else 0
