"""Fixtures for the tests that need no built site."""

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project


@pytest.fixture
def run_of(make_repo):
    """Return a `Run` on `{path: text}`, with the default settings."""
    return lambda files: Run(open_project(make_repo(files), Settings()))


@pytest.fixture
def analysis_of(run_of):
    return lambda files: run_of(files).analysis


@pytest.fixture
def context_of(run_of):
    """Return what the writers of pages are given for `{path: text}`."""

    def gather(files):
        run = run_of(files)
        return PageContext(run.planned.plan, run.analysis)

    return gather
