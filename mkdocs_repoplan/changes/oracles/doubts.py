"""Says when a run of an oracle has not checked the code, so that its silence about a change means nothing.

A run that passes is believed, unless it says that it found nothing to check. A run that fails is believed
only if it got to its end: some tests passed, or a checker listed its findings by line.
"""

import re
from collections.abc import Sequence

from mkdocs_repoplan.changes.oracles.paths import ProjectPaths
from mkdocs_repoplan.changes.oracles.tally import RunnerTally
from mkdocs_repoplan.changes.oracles.verdicts import Failure

_TEST_COMMAND = re.compile(
    r"""(?<![\w.-])(?:pytest|unittest|jest|vitest|mocha|node\ .*--test
      | (?:go|cargo|make|mvn|npm|pnpm|yarn)\ (?:run\ |-\S+\ )*test)(?![\w./-])""",
    re.VERBOSE,
)
_NO_FILES = re.compile(
    r"""^(?:warning:\ No\ Python\ files\ found | No\ source\ files\ found
      | Success:\ no\ issues\ found\ in\ 0\ source | go:\ warning:\ .*\ matched\ no\ packages)""",
    re.VERBOSE | re.MULTILINE,
)
_STOPPED_AT_FAILURE = re.compile(
    r"""^!+\ (?:stopping\ after|xdist\S*Interrupted)     # pytest -x
      | ^panic:\ .*\n(?:.*\n){1,20}?goroutine\ \d+      # ends the tests of a Go package
      | ^Bail\ out! | ^Test\ Suites:\ .*\ \d+\ of\ \d+\ total
      | ^\[INFO\]\ .*\ \.+\ ?SKIPPED$                   # Maven's later modules""",
    re.VERBOSE | re.MULTILINE,
)
_FAIL_FAST = re.compile(r" (?:--?failfast|--bail)\b|unittest.* -f\b")
_CARGO_FAILED = re.compile(r"^error: test failed, to rerun", re.M)
_CARGO_WENT_ON = re.compile(r"^error: \d+ targets? failed", re.M)
_NOT_LOADED = re.compile(
    r"""^(?:!+\ Interrupted:\ | ImportError\ while\ loading\ conftest | _+\ ERROR\ collecting\ )  # pytest
      | ^ERROR:\ .*unittest\.loader\._FailedTest
      | ^\ +●\ Test\ suite\ failed\ to\ run | ^⎯+\ Failed\ Suites                # Jest, Vitest
      | ^(?:not\ ok\ \d+\ -|✖)\ .*\.[cm]?[jt]sx?(?:\ \([\d.]+ms\))?$             # a whole file, in Node
      | ^FAIL\t.*\[(?:build|setup)\ failed\]""",
    re.VERBOSE | re.MULTILINE,
)
_SET_UP_FAILED = re.compile(
    r"""^_+\ ERROR\ at\ setup\ of\                                   # pytest
      | ^ERROR:\ setUp(?:Class|Module)\ \(                          # unittest
      | (?:,\ line\ \d+,|\.py:\d+:)\ in\ (?:setUp|asyncSetUp)$ | ^\ +def\ setUp\(self\b
      | ^\ +failureType:\ 'hookFailed' | "before\ (?:all|each)"\ hook  # Node, Mocha""",
    re.VERBOSE | re.MULTILINE,
)
_PYTEST_RESULT = re.compile(r"^(PASSED|FAILED|ERROR) (.+?\.py::.+?)(?: - .*)?$", re.M)
_NOT_COMPILED = re.compile(
    r"""\(errors\ prevented\ further\ checking\)            # mypy
      | ^error:\ could\ not\ compile                        # cargo
      | ^vet:\ .*\.go:\d+
      | \.java:\d+:\ error: | ^\[ERROR\]\ COMPILATION\ ERROR
      | \ error\ TS1(?:0\d\d|1[0-6]\d):                     # tsc checks no types after a syntax error
      | ^compilation\ terminated | :\ fatal\ error:\ """,
    re.VERBOSE | re.MULTILINE,
)
_GO_PACKAGE_ERRORS = re.compile(r"^# \S+.*\n\S+\.go:\d+:\d+: ", re.M)
_CRASH = re.compile(
    r"""^Traceback\ \(most\ recent | ^\s+at\ .*:\d+ | ^goroutine\ \d+ | \ panicked\ at\ | \.rb:\d+:in\ """,
    re.VERBOSE | re.MULTILINE,
)


def doubt_about_pass(command: str, output: str, tally: RunnerTally) -> str:
    """Return why a run that passed proves nothing, such as "ran no test", or "" if it can be trusted."""
    if tally.has_runner and not tally.passed:
        return "passed no test: all were skipped" if tally.skipped else "ran no test"
    if _TEST_COMMAND.search(command) and not output.strip():
        return "does not say whether a test ran"
    if _TEST_COMMAND.search(command) and not tally.passed and "[INFO] Tests are skipped." in output:
        return "ran no test"
    return "found no file to check" if _NO_FILES.search(output) else ""


def doubt_about_failure(
    command: str, output: str, tally: RunnerTally, failures: Sequence[Failure], places: ProjectPaths
) -> str:
    """Return why a failed run may hide further failures, such as "crashed", or "" if it listed them all."""
    if _NOT_LOADED.search(output) or any(_failed_at_import(failure, places) for failure in failures):
        return "could not load the code or its tests"
    # `go vet` prints its findings in the form in which `go build` prints errors.
    if _NOT_COMPILED.search(output) or (_GO_PACKAGE_ERRORS.search(output) and "vet" not in command.split()):
        return "stopped at an error that may hide others"
    if _STOPPED_AT_FAILURE.search(output) or _FAIL_FAST.search(command):
        return "did not run all of its tests"
    if _CARGO_FAILED.search(output) and not _CARGO_WENT_ON.search(output):
        return "stops at the first target that fails, unless it has `--no-fail-fast`"
    if _SET_UP_FAILED.search(output) or _lists_error_without_result(output):
        return "could not set up some of its tests"
    if tally.passed:
        return ""
    if tally.has_runner or _TEST_COMMAND.search(command) or any(failure.test for failure in failures):
        return "passed no test"
    if _CRASH.search(output):
        return "crashed"
    return "" if any(failure.path for failure in failures) else "failed without naming a place in the code"


def _lists_error_without_result(output: str) -> bool:
    """True if pytest's summary has a test that never ran. After an error in teardown, it has a result too."""
    listed = _PYTEST_RESULT.findall(output)
    ran = {test for word, test in listed if word != "ERROR"}
    return any(test not in ran for _, test in listed)


def _failed_at_import(failure: Failure, places: ProjectPaths) -> bool:
    """True for a Python test that failed in a module's own statements, as when it imports the package."""
    if not failure.test:
        return False
    for path, line in failure.frames:
        if not path.endswith(".py"):
            continue
        if re.search(rf'{re.escape(path)}(?::{line}:|", line {line},) in <module>', failure.detail):
            return True
    if not failure.path or not failure.path.endswith(".py"):
        return False
    # pytest's long form names no function for the innermost frame, but shows its source from the start.
    text = "".join(places.lines(failure.path)[failure.line - 1 : failure.line])
    return text[:1].isalpha() and not text.startswith(("def ", "async ", "class ")) and text in failure.detail
