"""What an edit changed, and what else may have to follow it."""

from mkdocs_repoplan.changes.impact.affected_tests import tests_for
from mkdocs_repoplan.changes.impact.classifier import assumed_change, classify
from mkdocs_repoplan.changes.impact.history import changes_since, commit_named, version_at
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, ReachedTest, SourceBlock
from mkdocs_repoplan.changes.impact.propagation import impacted_by
from mkdocs_repoplan.changes.impact.version import Version, block_at

__all__ = [
    "Change",
    "ChangeKind",
    "Impacted",
    "Level",
    "ReachedTest",
    "SourceBlock",
    "Version",
    "assumed_change",
    "block_at",
    "changes_since",
    "classify",
    "commit_named",
    "impacted_by",
    "tests_for",
    "version_at",
]
