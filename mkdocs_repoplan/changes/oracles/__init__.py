"""Runs oracles in a worktree, and says which of their failures are new.

An oracle is a command of the user's that checks the code: a build, a type checker, a linter or a test suite.
Each runs once on the code before the change, the baseline, and again on the branch.

- `runner` runs it, through `shell`, after `redirection` has pointed it at the worktree's code.
- `failure_parser` and `tally` read the failures and the counts of tests from its output.
- `doubts` and `canary` find out when it has not really checked the code.
- `verdicts` and `lost_tests` compare the two runs.

To support another test runner, teach `failure_parser` its failures, `tally` its summary line, `doubts` its
command, `lost_tests` how its tests are written, and `paths` where its ecosystem installs libraries. Put a
sample of its real output in tests/changes/oracle_output/.
"""

from mkdocs_repoplan.changes.oracles.canary import broken_imports
from mkdocs_repoplan.changes.oracles.lost_tests import VisibleEdits, lost_tests
from mkdocs_repoplan.changes.oracles.runner import SetupFailed, prepare, run_oracle
from mkdocs_repoplan.changes.oracles.verdicts import Failure, OracleRun, new_failures, old_failures

__all__ = [
    "Failure",
    "OracleRun",
    "SetupFailed",
    "VisibleEdits",
    "broken_imports",
    "lost_tests",
    "new_failures",
    "old_failures",
    "prepare",
    "run_oracle",
]
