"""Reads an issue on GitHub, keeps a plan in its comments, and tells whether the plan is approved."""

from mkdocs_repoplan.changes.github.reference import is_reference
from mkdocs_repoplan.changes.github.thread import MAX_COMMENT, IssueThread, open_issue

__all__ = ["MAX_COMMENT", "IssueThread", "is_reference", "open_issue"]
