"""Runs the user's build, checks and tests in a worktree, and says which of their failures are new."""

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
