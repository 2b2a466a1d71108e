"""Finds changed code whose tests did not pass, although no oracle shows a new failure.

Old failures and skipped tests are normally no obstacle to success. They are one when they are the only tests
that reach a changed block: the oracles would then say the same if that block were broken. This happens
easily, because the worktree lacks the ignored files, such as `.env`, that some tests need.

The graph says which tests reach a block, and the runner's output says how they fared. Code that no test
reaches, or whose tests the user's command does not select, is not reported.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from mkdocs_repoplan.changes.edit_loop.guards import has_skip
from mkdocs_repoplan.changes.edit_loop.obligations import text_of
from mkdocs_repoplan.changes.impact import Change, Version, tests_for
from mkdocs_repoplan.changes.oracles import OracleRun
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Role

_PYTEST_FILE = re.compile(r"test.*\.py|.*_test\.py")


class _Result(Enum):
    """How one test fared in one run of an oracle."""

    PASSED = auto()
    FAILED_OR_SKIPPED = auto()
    NOT_SELECTED = auto()


@dataclass(frozen=True)
class CoverageGap:
    """A change, and a test of it that `command` skipped or failed. No other test of the change passed."""

    change: Change
    test: str
    command: str


def is_in_tests(change: Change, version: Version) -> bool:
    """True for a change to a test, or to code that only tests use."""
    if symbol := version.graph.symbols.get(change.id):
        return is_test_code(version.graph, version.inventory, symbol)
    file = version.inventory.files.get(change.path)
    return file is not None and file.role is Role.TEST


def coverage_gaps(
    changes: Sequence[Change], before: Version, after: Version, runs: Sequence[OracleRun]
) -> Iterator[CoverageGap]:
    """Yield the changes that have failed or skipped tests in `runs`, and no test that passed."""
    for change in changes:
        gap = None
        for test, run in _tests_and_runs(change, before, after, runs):
            result = _result(test, run, after)
            if result is _Result.PASSED:
                gap = None
                break
            if result is _Result.FAILED_OR_SKIPPED and gap is None:
                gap = CoverageGap(change, test.id, run.command)
        if gap:
            yield gap


def _tests_and_runs(
    change: Change, before: Version, after: Version, runs: Sequence[OracleRun]
) -> Iterator[tuple[Symbol, OracleRun]]:
    """Pair each test that reaches a change with each run. A class stands for the methods in it."""
    for reached in tests_for([change], before, after):
        tests = [after.graph.symbols[reached.id]]
        if tests[0].kind in CLASSES:
            tests = [member for member in after.graph.members(reached.id) if member.kind in CALLABLES]
        for test in tests:
            for run in runs:
                yield test, run


def _result(test: Symbol, run: OracleRun, version: Version) -> _Result:
    """Say how a test fared. A whole file stands for tests that are no definitions, as in JavaScript."""
    if _is_listed_as_passed(test, run, version):
        return _Result.PASSED
    if run.tests_passed and not run.names_its_tests:
        # Such a runner names only its failures, so the rest is taken to pass unless it is marked to skip.
        if test.kind is Kind.FILE or not (_has_failed(test, run) or _was_skipped(test, run, version)):
            return _Result.PASSED
        return _Result.FAILED_OR_SKIPPED
    if _has_failed(test, run) or _was_skipped(test, run, version):
        return _Result.FAILED_OR_SKIPPED
    return _Result.NOT_SELECTED


def _is_listed_as_passed(test: Symbol, run: OracleRun, version: Version) -> bool:
    """True if a run names a test as passed. Where it gives files, a namesake elsewhere does not count."""
    if test.kind is Kind.FILE:
        text = version.text(test.path)
        return any(title in text for title in run.test_names)
    if test.name not in run.test_names:
        return False
    files = run.passed_in.get(test.name)
    if not files or any(_is_same_file(file, test.path) for file in files):
        return True
    # pytest lists an inherited test under the file of the subclass, which does not define it.
    namesakes = [symbol.path for symbol in version.graph.matching(test.name)]
    return any(not any(_is_same_file(file, path) for path in namesakes) for file in files)


def _has_failed(test: Symbol, run: OracleRun) -> bool:
    """True if one of a run's failures is of this test."""
    for failure in run.failures:
        if test.kind is Kind.FILE:
            if failure.test and any(path == test.path for path, _ in failure.frames):
                return True
        elif test.name in re.findall(r"\w+", failure.test):
            file = failure.test.partition("::")[0]
            if not file.endswith(".py") or _is_same_file(file, test.path):
                return True
    return False


def _was_skipped(test: Symbol, run: OracleRun, version: Version) -> bool:
    """Say whether a test that is not listed as passed is among those that a run skipped."""
    if not run.tests_skipped:
        return False
    for skipped in run.skipped:
        if skipped == test.name or _is_same_file(skipped, test.path):
            return True
        # pytest names the file that asked for the skip. If that is a helper, any test may have called it.
        is_helper = skipped.endswith(".py") and not _PYTEST_FILE.fullmatch(posixpath.basename(skipped))
        if is_helper and test.path.endswith(".py"):
            return True
    parent = version.graph.symbols[test.parent or test.id]
    marks = [*test.decorators, *parent.decorators, text_of(version, test.path, test.start, test.end)]
    return any(has_skip(f"@{mark}") for mark in marks)


def _is_same_file(printed: str, path: str) -> bool:
    """Compare the ends of two paths, since a runner may start in a folder above or below the project's."""
    printed = "/" + printed.replace("\\", "/").replace("../", "")
    return f"/{path}".endswith(printed) or printed.endswith(f"/{path}")
