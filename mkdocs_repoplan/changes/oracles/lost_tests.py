"""Finds the tests that passed before a change and do not run after it, though the change does not say so."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_repoplan.changes.oracles.verdicts import Failure, OracleRun
from mkdocs_repoplan.repo.secrets import mask

_FUNCTION = re.compile(r"\b(?:def|func|fn|void|fun) (\w+)")
_TITLE = re.compile(r"""(?:\b(?:it|test)(?:\.\w+)?|\))\(\s*(['"`])(.+?)\1\s*,""")
_PLACEHOLDER = re.compile(r"\$\{.*?\}|\$\w+|%\w")
_RUNNING_TEST = re.compile(
    r"\b(?:def test|func Test)|\b(?:it|test)(?:\.each)?\s*\(|[@\[](?:\w+::)?(?:[Tt]est|ParameterizedTest)\b"
)
_MAX_NAMED = 20


@dataclass(frozen=True)
class VisibleEdits:
    """What a reader of the change sees happen to tests."""

    removed: str = ""
    """The lines that the change removes."""
    added: str = ""
    rewritten: str = ""
    """The earlier text of tests that were given a skip or other cases, by the user or as the task asks."""
    deleted_files: tuple[str, ...] = ()

    @property
    def added_tests(self) -> int:
        """How many more tests the change defines than it removes."""
        return len(_RUNNING_TEST.findall(self.added)) - len(_RUNNING_TEST.findall(self.removed))

    @property
    def dropped_tests(self) -> int:
        """How many tests the change may mean to stop."""
        return max(0, -self.added_tests, len(_RUNNING_TEST.findall(self.rewritten)))

    def unexplained(self, names: Iterable[str]) -> list[str]:
        """Return the names of those tests that the change neither removes, renames nor rewrites."""
        dropped = _defined(self.removed) - _defined(self.added) + _defined(self.rewritten)
        patterns = [".*".join(map(re.escape, _PLACEHOLDER.split(name))) for name in dropped]
        # Node reports a file without tests under its path.
        patterns += [f"(?:.*/)?{re.escape(path)}" for path in self.deleted_files]
        explained = re.compile("|".join(patterns))
        return [name for name in names if not (patterns and explained.fullmatch(name))]


def lost_tests(before: OracleRun, after: OracleRun, edits: VisibleEdits) -> list[Failure]:
    """Return a failure for the tests that have silently stopped running.

    Tests are compared by name where the runner names them, so that a new test cannot stand in for a lost one.
    """
    command = mask(after.command)
    if after.names_its_tests:
        missing = Counter(before.test_names) - Counter(after.test_names)
        lost = edits.unexplained(sorted(missing))
        if lost or before.names_its_tests:
            reason = f"It passed before the change, and `{command}` does not run it or all of its cases now."
            return [Failure(None, 0, reason, test=name) for name in lost[:_MAX_NAMED]]
    fewer = before.tests_passed - after.tests_passed
    if fewer > edits.dropped_tests:
        reason = f"passes {after.tests_passed} tests, and passed {before.tests_passed} before the change"
    elif after.tests_skipped - before.tests_skipped > edits.dropped_tests:
        reason = f"skips {after.tests_skipped} tests, and skipped {before.tests_skipped} before the change"
    else:
        return []
    return [Failure(None, 0, f"`{command}` {reason}.", detail=after.output[-2000:])]


def _defined(text: str) -> Counter[str]:
    """Return the names of the functions, and the titles of the JavaScript tests, that a text defines."""
    return Counter([*_FUNCTION.findall(text), *(title for _, title in _TITLE.findall(text))])
