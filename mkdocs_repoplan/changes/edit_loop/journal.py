"""What a run has done and still has to do, stored after every step so that it can go on."""

from enum import IntEnum, StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from mkdocs_repoplan.changes.oracles import Failure, OracleRun
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.state import write_atomically

VERSION = 1


class Priority(IntEnum):
    """Why a block has to be looked at, the most urgent first."""

    SEED = 0
    FAILURE = 1
    DIRECT = 2
    POSSIBLE = 3


class Obligation(Struct, frozen=True):
    """A block that may have to change. Its lines are moved along with every edit of its file."""

    id: str
    """For lines outside any definition, the file's path."""
    path: str
    start: int
    end: int
    line: int
    """The line that matters most, where the block is too long to be shown whole."""
    priority: Priority
    reasons: tuple[str, ...]
    causes: tuple[int, ...] = ()
    """The numbers of the steps that led here."""
    may_drop_tests: bool = False
    """Whether an edit may remove or skip tests: the task asks for it, or the tested code was deleted."""

    @property
    def key(self) -> tuple[str, int]:
        """Identifies the block. One that is no definition has its file's id, so its line is added."""
        return self.id, self.start if self.id == self.path else 0


class Outcome(StrEnum):
    """How a step ended."""

    EDITED = "edited"
    KEPT = "kept"
    REFUSED = "refused"
    BY_HAND = "by hand"


class JournalStep(Struct, frozen=True):
    """One turn of the loop: the model's answer about a block, or a block that the user changed by hand."""

    number: int
    obligation: Obligation
    outcome: Outcome
    reason: str
    before: str = ""
    after: str = ""
    new_file: str = ""
    cautions: tuple[str, ...] = ()
    """What a reviewer must not overlook."""
    model: str = ""
    renames: tuple[tuple[str, str], ...] = ()
    """The old and new names of the definitions and parameters that it renamed."""

    @property
    def id(self) -> str:
        return self.obligation.id

    @property
    def is_edit(self) -> bool:
        return self.outcome in (Outcome.EDITED, Outcome.BY_HAND)


class OracleCheck(Struct, frozen=True):
    """One oracle's run on the branch, compared with its run before the change."""

    command: str
    new: tuple[Failure, ...] = ()
    old: tuple[Failure, ...] = ()
    fewer_tests: int = 0
    """How many fewer tests pass than before, because the change drops them."""
    tests_passed: int = 0
    unseen_tests: int = 0
    """How many of the tests that the change adds are missing from a runner's count."""
    doubt: str = ""
    """Why the oracle has not checked the change, for a cause that the user must mend, not the model."""


class Round(Struct, frozen=True):
    """One run of all oracles."""

    commit: str
    checks: tuple[OracleCheck, ...]
    model: str = ""

    @property
    def failures(self) -> list[Failure]:
        return [failure for check in self.checks for failure in check.new]


class Journal(Struct, kw_only=True):
    """The state of a run. Its fields, and those of the records in it, are a stored format."""

    version: int = VERSION
    base: str
    """The commit before the change, whose failures are not ours."""
    head: str
    """The last commit whose consequences are in the queue."""
    start: str = ""
    """The commit on which the model began, with the user's own edits. Empty until the seeds are queued."""
    queue: list[Obligation] = []
    steps: list[JournalStep] = []
    rounds: list[Round] = []
    baseline: dict[str, OracleRun] = {}
    """For each oracle's command, its run on `base`."""
    setup: str | None = None
    """The command with which the worktree and the baseline were prepared."""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    committing: bool = False
    """True after a kill around a commit, which is then made again from the cached reply."""
    stopped: str = ""
    """Why the run ended before its work did."""

    @property
    def asked(self) -> list[JournalStep]:
        """The steps that the model made."""
        return [step for step in self.steps if step.outcome is not Outcome.BY_HAND]

    @property
    def refused(self) -> list[JournalStep]:
        """The steps that got no usable answer, unless a later one about their block did."""
        last = {step.obligation.key: step for step in self.steps}
        return [step for step in last.values() if step.outcome is Outcome.REFUSED]


def load_journal(file: Path, branch: str) -> Journal | None:
    """Return the stored journal, if there is one."""
    if not file.exists():
        return None
    try:
        stored = msgspec.json.decode(file.read_bytes(), type=dict)
        if stored.get("version") == VERSION:
            return msgspec.convert(stored, Journal)
        fault = f"has version {stored.get('version')}, and this repoplan reads version {VERSION}"
    except (msgspec.DecodeError, UnicodeError) as error:
        fault = f"is damaged ({error})"
    raise RepoplanError(f"The journal {file} {fault}. To start again, run `git branch -D {branch}`.")


def save_journal(file: Path, journal: Journal) -> None:
    """Store a journal whole or not at all."""
    write_atomically(file, msgspec.json.format(msgspec.json.encode(journal)) + b"\n")
