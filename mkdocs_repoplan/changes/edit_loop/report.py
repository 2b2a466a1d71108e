"""Says how a run ended and what it did, for programs and as Markdown for a pull request."""

from dataclasses import dataclass
from enum import StrEnum

from mkdocs_repoplan.changes.edit_loop.journal import (
    Journal,
    JournalStep,
    Obligation,
    OracleCheck,
    Outcome,
    Priority,
)
from mkdocs_repoplan.changes.fix_plan.safe_text import inert
from mkdocs_repoplan.changes.oracles import Failure
from mkdocs_repoplan.console import count
from mkdocs_repoplan.repo.secrets import mask
from mkdocs_repoplan.site.templates import environment


class Status(StrEnum):
    """How a run ended."""

    SUCCESS = "success"
    UNVERIFIED = "unverified"
    """Nothing is open, but there was no oracle."""
    INCOMPLETE = "incomplete"
    DRY_RUN = "dry-run"


@dataclass(frozen=True)
class ReportItem:
    """Something that is left to do, or a failure. Its fields are those of `--json`."""

    id: str | None
    path: str | None
    line: int | None
    reason: str


@dataclass(frozen=True)
class ApplyReport:
    """A run as it stands. A dry run has no branch."""

    title: str
    journal: Journal
    branch: str | None = None
    onto: str = ""
    """The user's commit, at which the branch starts."""
    oracles: tuple[str, ...] = ()
    is_empty: bool = False
    """Whether a task or a plan has left every file as it was."""

    @property
    def status(self) -> Status:
        if not self.branch:
            return Status.DRY_RUN
        if self.open:
            return Status.INCOMPLETE
        return Status.SUCCESS if self.is_checked else Status.UNVERIFIED

    @property
    def is_checked(self) -> bool:
        """Whether the oracles of this command line have run on the last commit."""
        if not self.oracles or not self.journal.rounds:
            return False
        last = self.journal.rounds[-1]
        if last.commit != self.journal.head:
            return False
        # A round in which the setup failed has that failure in place of the oracles' checks.
        return bool(last.failures) or tuple(check.command for check in last.checks) == self.oracles

    @property
    def checks(self) -> tuple[OracleCheck, ...]:
        """What the oracles said of the last commit, if they have run on it."""
        return self.journal.rounds[-1].checks if self.is_checked else ()

    @property
    def open(self) -> list[ReportItem]:
        """All that keeps the run from being a success."""
        journal = self.journal
        items = [_failure_item(failure) for check in self.checks for failure in check.new]
        items += [ReportItem(None, None, None, check.doubt) for check in self.checks if check.doubt]
        items += [_obligation_item(each, " ".join(each.reasons)) for each in journal.queue]
        # A failure that got no usable edit may have been mended elsewhere since.
        refused = [s for s in journal.refused if items or s.obligation.priority is not Priority.FAILURE]
        items += [_obligation_item(step.obligation, f"No usable edit. {step.reason}") for step in refused]
        return items or ([ReportItem(None, None, None, self.ending)] if self.ending else [])

    @property
    def ending(self) -> str:
        """Why the run is incomplete, whatever else is open."""
        return self.journal.stopped or ("The model has changed nothing." if self.is_empty else "")

    @property
    def old_failures(self) -> list[ReportItem]:
        return [_failure_item(failure) for check in self.checks for failure in check.old]

    @property
    def cautions(self) -> list[str]:
        """What a reviewer should look at, even after a success."""
        notes = [f"Step {s.number} {each}: `{s.id}`." for s in self.journal.steps for each in s.cautions]
        for check in self.checks:
            command = mask(check.command)
            if check.fewer_tests:
                notes.append(f"`{command}` passes {count(check.fewer_tests, 'test')} fewer than before.")
            if check.unseen_tests:
                unseen = count(check.unseen_tests, "test")
                notes.append(
                    f"`{command}` counts {unseen} fewer than the change adds, and does not name them."
                )
        return notes

    def markdown(self) -> str:
        """Return the report. Text from the model, the task or an oracle cannot act as markup in it."""
        template = environment(None).get_template("applying/report.md.jinja")
        edits = [step for step in self.journal.steps if step.is_edit]
        return template.render(report=self, journal=self.journal, edits=edits, inert=inert, count=count)

    def data(self) -> dict[str, object]:
        """Return what `--json` prints."""
        journal = self.journal
        return {
            "status": self.status,
            "branch": self.branch,
            "steps": [_step_data(step) for step in journal.asked],
            "open": [vars(item) for item in self.open],
            "by_hand": [_step_data(step) for step in journal.steps if step.outcome is Outcome.BY_HAND],
            "old_failures": [vars(item) for item in self.old_failures],
            "cautions": self.cautions,
            "stopped": journal.stopped or None,
            "rounds": len(journal.rounds),
            "calls": journal.calls,
            "input_tokens": journal.input_tokens,
            "output_tokens": journal.output_tokens,
            "report": self.markdown(),
        }


def _failure_item(failure: Failure) -> ReportItem:
    return ReportItem(failure.test or None, failure.path, failure.line or None, failure.message)


def _obligation_item(obligation: Obligation, reason: str) -> ReportItem:
    return ReportItem(obligation.id, obligation.path, obligation.line, mask(reason))


def _step_data(step: JournalStep) -> dict[str, object]:
    block = step.obligation
    place = {"id": block.id, "path": block.path, "start": block.start, "end": block.end}
    why = {"causes": block.causes, "because": [*map(mask, block.reasons)], "reason": step.reason}
    return {"number": step.number, **place, "outcome": step.outcome, **why}
