"""The result of a run's writing, and the account of it for the report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import RepoplanError

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Request
    from mkdocs_repoplan.pages.citations import Problem
    from mkdocs_repoplan.pages.model import Page


@dataclass
class ModelWork:
    """What a model has done in one run or, in a dry run, would do."""

    pages: int = 0
    """How many were written whole."""
    sections: int = 0
    """How many were written, in those pages or because they were stale. A dry run counts one for a page."""
    mended: int = 0
    """How many of them were stale."""
    kept: int = 0
    """How many new claims passed the checks. `dropped` counts those that did not."""
    dropped: int = 0
    failures: list[RepoplanError] = field(default_factory=list)
    """One for each page that was due and is not written."""
    requests: list[Request] = field(default_factory=list)
    """What a dry run would send, if the model asked for nothing more and no claim failed."""

    @property
    def is_needed(self) -> bool:
        """Whether anything was due, done or not."""
        return bool(self.pages or self.sections or self.failures)


@dataclass
class ProseResult:
    """The pages with their prose, and an account of what was asked of the model."""

    pages: tuple[Page, ...]
    stale: list[Problem] = field(default_factory=list)
    unreadable: list[Problem] = field(default_factory=list)
    """Stored files that cannot be used. Each has been logged as a warning."""
    work: ModelWork = field(default_factory=ModelWork)
