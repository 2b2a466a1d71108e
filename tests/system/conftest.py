"""Fixtures for the system model. They write real files, but skip git, which adds nothing here."""

from textwrap import dedent

import pytest

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph, current_facts
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.build import build_system
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.reader import CodeReader


@pytest.fixture
def read_repo(make_repo):
    """Return the inventory and the graph of `{path: text}`."""
    made = []

    def read(files):
        made.append(f"repo{len(made)}")
        root = make_repo({path: dedent(text) for path, text in files.items()}, name=made[-1], commit=False)
        inventory = take_inventory(root, cache=Cache())
        return inventory, build_graph(inventory, inventory.cache)

    return read


@pytest.fixture
def code_of(read_repo):
    """Return the `SourceCode` of `{path: text}`."""

    def read(files):
        inventory, graph = read_repo(files)
        code = SourceCode(SharedCode(inventory, graph, current_facts(inventory.cache)))
        assert not [file for file in code.files.values() if file.facts.unread]
        return code

    return read


@pytest.fixture
def system_of(read_repo):
    """Return the `System` of `{path: text}`."""
    return lambda files: build_system(CodeReader(*read_repo(files)))
