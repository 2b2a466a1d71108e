"""Plans real repositories."""

import logging

import pytest

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.llm import open_client
from mkdocs_repoplan.planning.store import current_plan
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State
from mkdocs_repoplan.system.build import build_system
from mkdocs_repoplan.system.reader import CodeReader


@pytest.fixture
def plan():
    """Plan a folder as it is now, and return the outcome. Its problems are logged, as in a build."""

    def run(root, *, force=False, dry_run=False, writable=True, **settings):
        state = State(root / ".repoplan", writable)
        inventory = take_inventory(root, cache=Cache(state))
        reader = CodeReader(inventory, build_graph(inventory, inventory.cache))
        settings = Settings(**settings)
        outcome = current_plan(
            Analysis(reader, lambda: build_system(reader)),
            settings,
            state,
            force=force,
            dry_run=dry_run,
            client=open_client(settings.llm, state),
        )
        for problem in outcome.problems:
            logging.getLogger("mkdocs_repoplan").warning("%s", problem)
        return outcome

    return run


@pytest.fixture
def pages(plan):
    """Plan a folder, and return its pages by slug."""
    return lambda root, **options: {page.slug: page for page in plan(root, **options).plan.pages}


@pytest.fixture
def shop(make_repo):
    """A repository with a README and two components."""
    files = ["billing/invoice", "billing/tax", "stock/shelf", "stock/order"]
    code = {f"{name}.py": "def run():\n    return 1\n" for name in files}
    return make_repo({"README.md": "# Shop\n", **code})
