"""Reads from a test runner's output how many tests passed, failed or were skipped, and which ones passed.

Knows pytest, unittest, Jest, Vitest, Mocha, `node --test`, `go test`, `cargo test` and Maven's Surefire.
One command may run several of them, so the tallies of all are added up.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

# The closing line of pytest, Jest, Vitest and cargo. Jest's and Vitest's counts of files are left out.
_SUMMARY = re.compile(
    r"""^[=\ ]*(?:\d+\ [a-z ]+,\ )*\d+\ (?:passed|failed|skipped|deselected|x[a-z]+|errors?|warnings?)
          (?:,\ \d+\ [a-z ]+)*\ in\ [\d.]+\ ?s.*
      | ^(?:Tests:|\ +Tests)\ +\d+\ [a-z].*
      | ^test\ result:\ .*
      | ^\ \ \d+\ (?:passing\ \(.*|failing|pending)$""",
    re.VERBOSE | re.MULTILINE,
)
_COUNT = re.compile(r"(\d{1,9}) ([a-z]+)")
_NODE_COUNT = re.compile(r"^[#\u2139] (pass|fail|cancelled|skipped|todo) (\d{1,9})$", re.M)
_PASSED_WORDS = ("passed", "passing", "pass", "xpassed")
_FAILED_WORDS = ("failed", "failing", "fail", "error", "errors", "cancelled")
_SKIPPED_WORDS = ("skipped", "pending", "todo", "ignored", "deselected", "xfailed")
_NO_TESTS = re.compile(
    r"""^[=\ ]*(?:no\ tests\ (?:ran|collected)|[\d/]+\ tests?\ collected)\b
      | ^No\ test(?:s|\ files)\ found | ^\ +Tests\ +no\ tests | ^SKIPPED\ \[\d+\]\ \S
      | ^\?\ +\t\S+\t\[no\ test\ files\] | ^ok\ \ \t.*\[no\ tests\ to\ run\]
      | ^\[INFO\]\ No\ tests\ to\ run""",
    re.VERBOSE | re.MULTILINE,
)
_UNITTEST = re.compile(r"^Ran (\d{1,9}) tests? in .*\n\n(.*)", re.M)
_UNITTEST_COUNT = re.compile(r"(\w[\w ]*)=(\d{1,9})")
# The line for one class goes on with its time. The total of a module does not.
_SUREFIRE = re.compile(
    r"^(?:\[\w+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})"
    r"(?:, Flakes: \d+)?$",
    re.M,
)
_GO_TEST = re.compile(r"--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)")
_GO_PACKAGE = re.compile(r"^ok  \t(\S+)\t(?!.*\[no tests to run\])", re.M)
_PASSED_NAMES = (
    # pytest, with `-rp` and with `-v`
    re.compile(r"^PASSED [^\n\[]*::([^\n\[:]+)", re.M),
    re.compile(r"^[^\s\[]+::([^\s\[:]+)(?:\[.*\])? PASSED\b", re.M),
    # unittest, with `-v`
    re.compile(r"^(\w+) \([\w.]+\)(?:\n.*)? \.\.\. ok$", re.M),
    # cargo
    re.compile(r"^test (?:\S+ - )?(?:\S*::)?(\S*).* \.\.\. ok$", re.M),
    # TAP, as `node --test` writes it. A suite is no test.
    re.compile(r"^ *ok \d+ - (?!.* # (?:SKIP|TODO))(.+)\n(?!(?:.*\n){2} +type: 'suite')", re.M),
    # Jest, Vitest, Mocha and Node's `spec`. Vitest also ticks whole files, and Node closes suites so.
    re.compile(
        r"^(?! *✔ (?:.*# (?:SKIP|TODO))) *[✓✔√] (?!.*\(\d+ tests?\b)(?:.* > )?(.+?)(?: \(?[\d.]+ ?m?s\)?)?$",
        re.M,
    ),
)
_NODE_SUITE = re.compile(r"^ *▶ (.+)$", re.M)
_PYTEST_PASSED = re.compile(r"^PASSED ([^\n\[]+?\.py)::(?:[^\n\[]*::)?([^\n\[:]+)", re.M)
_PYTEST_SKIPPED = re.compile(r"^SKIPPED (?:\[\d+\] )?(.+?\.py):", re.M)
_PYTHON_RUNNER = re.compile(
    r"^PASSED .*\.py::|^Ran \d+ tests? in |^[= ]*(?:\d+ \w+, )*\d+ passed.* in \d", re.M
)


@dataclass
class RunnerTally:
    """What a command's output says of its tests."""

    has_runner: bool = False
    """Whether a test runner has reported, even if only that it found nothing."""
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    names: Counter[str] = field(default_factory=Counter)
    """The tests that passed, as far as they are named.

    A name has no file, class or parameters, so a test may move, and its parameters may differ between runs.
    """
    passed_in: dict[str, set[str]] = field(default_factory=dict)
    """For pytest, the files in which a test of each name passed."""
    skipped_names: set[str] = field(default_factory=set)
    """What is said to be skipped: files for pytest, and tests for Go."""
    is_python: bool = False
    """Whether pytest or unittest has reported."""

    def add(self, output: str) -> None:
        """Count a stretch of plain output."""
        if _NO_TESTS.search(output):
            self.has_runner = True
        for line in _SUMMARY.findall(output):
            for number, word in _COUNT.findall(line):
                self._count(word, int(number))
        for word, number in _NODE_COUNT.findall(output):
            self._count(word, int(number))
        self._add_unittest(output)
        self._add_surefire(output)
        self._add_go(output)
        self._add_names(output)
        for file, name in _PYTEST_PASSED.findall(output):
            self.passed_in.setdefault(name, set()).add(file)
        self.skipped_names.update(_PYTEST_SKIPPED.findall(output))
        if _PYTHON_RUNNER.search(output):
            self.is_python = True

    def _count(self, word: str, number: int) -> None:
        """Add a number from a summary, under the word that the runner uses for those tests."""
        self.has_runner = True
        if word in _PASSED_WORDS:
            self.passed += number
        elif word in _FAILED_WORDS:
            self.failed += number
        elif word in _SKIPPED_WORDS:
            self.skipped += number

    def _add_unittest(self, output: str) -> None:
        for ran, ending in _UNITTEST.findall(output):
            counts = Counter({word: int(number) for word, number in _UNITTEST_COUNT.findall(ending)})
            failed = counts["failures"] + counts["errors"] + counts["unexpected successes"]
            self._add_run(int(ran), failed, counts["skipped"] + counts["expected failures"])

    def _add_surefire(self, output: str) -> None:
        for ran, failures, errors, skipped in _SUREFIRE.findall(output):
            self._add_run(int(ran), int(failures) + int(errors), int(skipped))

    def _add_run(self, ran: int, failed: int, skipped: int) -> None:
        """Count a summary that gives a total, and not the number that passed."""
        # unittest counts each failed subtest, so there may be more failures than tests.
        self._count("passed", max(0, ran - failed - skipped))
        self._count("failed", failed)
        self._count("skipped", skipped)

    def _add_go(self, output: str) -> None:
        """Count the innermost tests, since one whose subtests are all skipped passes."""
        results = _GO_TEST.findall(output)
        parents = set()
        for _, name in results:
            while "/" in name:
                name = name.rpartition("/")[0]
                parents.add(name)
        for result, name in results:
            if name not in parents:
                self._count({"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}[result], 1)
                if result == "PASS":
                    self.names[name.partition("/")[0]] += 1
                elif result == "SKIP":
                    self.skipped_names.add(name.partition("/")[0])
        if all(result == "FAIL" for result, _ in results):
            # Without `-v`, Go names only the packages that passed.
            for package in _GO_PACKAGE.findall(output):
                self._count("passed", 1)
                self.names[package] += 1

    def _add_names(self, output: str) -> None:
        """Count the tests that the output names as passed."""
        named: Counter[str] = Counter()
        for pattern in _PASSED_NAMES:
            # A union, as pytest may name a test in both of its ways.
            named |= Counter(pattern.findall(output))
        self.names += named - Counter(_NODE_SUITE.findall(output))
