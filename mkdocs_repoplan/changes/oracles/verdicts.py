"""What an oracle said, and how that compares with what it said before the change."""

import re
from collections import Counter

from msgspec import Struct

# What differs between two runs of the same code, or when lines move. Other numbers are part of the error.
_VOLATILE = re.compile(
    r"""0x[0-9a-f]{5,} | @[0-9a-f]{6,8}\b | \b\d+(?:\.\d+)?\s?(?:[mµn]?s|sec(?:ond)?s?)\b | \(cached\)
      | \blines?\ \d+ | (?<=[a-z]):\d+(?::\d+)?\b | \b(?:\d{4}-\d\d-\d\d[T\ ])?\d+:\d\d:\d\d[.\d]*
      | (?<=\ \ )\d+:\d+\b | \bid='?\d+
      | \bgoroutine\ \d+ | \bpytest-\d+ | \btmp\w{8}\b | \b[0-9a-f]{8}-[0-9a-f-]{27}\b""",
    re.VERBOSE | re.IGNORECASE,
)


class Failure(Struct, frozen=True):
    """One error or failed test, at its innermost place in the project, if it names one."""

    path: str | None
    line: int
    message: str
    test: str = ""
    frames: tuple[tuple[str, int], ...] = ()
    """Every place in the project that it names, innermost first."""
    detail: str = ""
    """What the tool printed about it."""
    source: str = ""
    """The text of its line, which tells it from the same error elsewhere in the file."""


class OracleRun(Struct, frozen=True):
    """The result of running one oracle once. If it did not pass, it has at least one failure."""

    command: str
    passed: bool
    timed_out: bool = False
    failures: tuple[Failure, ...] = ()
    output: str = ""
    status: int = 0
    tests_passed: int = 0
    """As far as the output says."""
    doubt: str = ""
    """Why the run cannot show that nothing else is wrong, such as that no test passed."""
    tests_failed: int = 0
    tests_skipped: int = 0
    test_names: dict[str, int] = {}
    """How often a test of each name passed, as far as the output names them."""
    passed_in: dict[str, list[str]] = {}
    """For pytest, the files in which a test of each name passed."""
    skipped: tuple[str, ...] = ()
    """What the output says was skipped: files for pytest, and tests for Go."""
    missed_hook: bool = False
    """Whether it ran Python without our import hook, and so perhaps on the code in the user's checkout."""

    @property
    def names_its_tests(self) -> bool:
        """Whether the output names every test that passed."""
        return sum(self.test_names.values()) >= self.tests_passed > 0


def new_failures(before: OracleRun, after: OracleRun) -> list[Failure]:
    """Return the failures that the change brought.

    If there are none but the run cannot be trusted, or fails in another way, the reason is returned as a
    failure.
    """
    if new := _new_and_old(before, after)[0]:
        return new
    if after.doubt:
        return [Failure(None, 0, after.doubt, detail=after.output[-2000:])]
    if after.passed:
        return []
    if after.tests_failed > before.tests_failed:
        reason = f"{after.tests_failed} tests fail, and {before.tests_failed} did before"
    elif after.status != before.status:
        reason = f"it now exits with {after.status}, not {before.status}"
    else:
        return []
    return [Failure(None, 0, f"`{after.command}` fails in another way: {reason}.")]


def old_failures(before: OracleRun, after: OracleRun) -> list[Failure]:
    """Return the failures that were there before the change, with the lines that they have after it."""
    return _new_and_old(before, after)[1]


def _new_and_old(before: OracleRun, after: OracleRun) -> tuple[list[Failure], list[Failure]]:
    """Split the failures of `after` into new and old.

    Each failure of the baseline excuses one failure, so a second copy of an old error is new. Those on a line
    with the same text as before are matched first.
    """
    unmatched = Counter(map(_identity, (one for one in before.failures if one.message != before.doubt)))
    lines = {(_identity(failure), failure.source) for failure in before.failures}
    new: list[Failure] = []
    old: list[Failure] = []
    for failure in sorted(after.failures, key=lambda one: (_identity(one), one.source) not in lines):
        unmatched[_identity(failure)] -= 1
        (old if unmatched[_identity(failure)] >= 0 else new).append(failure)
    return new, old


def _identity(failure: Failure) -> tuple[str | None, str, str]:
    """Return what a failure is compared by: its file, its test, and its message without times and lines."""
    # Where nothing was understood, all that can be compared is the output.
    text = failure.message if failure.path or failure.test else failure.message + failure.detail
    return failure.path, failure.test, " ".join(_VOLATILE.sub("", text).split())
