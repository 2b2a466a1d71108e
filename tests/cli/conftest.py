"""Fixtures that call the command, in this process or in one of its own."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group


@pytest.fixture
def repoplan(monkeypatch):
    """Call `repoplan` in a folder. An exception that would be a traceback fails the test."""

    def call(folder, *arguments):
        monkeypatch.chdir(folder)
        return CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)

    return call


@pytest.fixture
def spawn():
    """Run `python -m mkdocs_repoplan` in a folder."""

    def run(folder, *arguments, stdout=subprocess.PIPE, **variables):
        command = [sys.executable, "-m", "mkdocs_repoplan", *arguments]
        environment = os.environ | variables
        return subprocess.run(
            command, cwd=folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True
        )

    return run


@pytest.fixture
def shop(make_repo):
    """Make a small Python project, with more files if given."""

    def make(more=(), **options):
        files = {
            "README.md": "# The Shop\n\nSells things to people who want to have them.\n",
            "shop/__init__.py": '"""Sells things."""\n',
            "shop/cart.py": 'class Cart:\n    """Holds what is about to be bought."""\n',
        }
        return make_repo(files | dict(more), **options)

    return make
