"""Opens a run's worktree, drives the loop in it, and leaves only the branch behind."""

import logging
from collections.abc import Callable
from contextlib import ExitStack

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.edit_loop.journal import Journal
from mkdocs_repoplan.changes.edit_loop.loop import EditLoop, LoopOptions
from mkdocs_repoplan.changes.edit_loop.obligations import by_urgency, merge_by_block
from mkdocs_repoplan.changes.edit_loop.report import ApplyReport
from mkdocs_repoplan.changes.edit_loop.seeds import Seed, manual_steps
from mkdocs_repoplan.changes.impact import Version, classify
from mkdocs_repoplan.changes.impact.history import version_at
from mkdocs_repoplan.changes.worktree import open_worktree
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.graph import store
from mkdocs_repoplan.llm import Client
from mkdocs_repoplan.repo.git import run_git
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)


def preview(seed: Seed, now: Version, cache: Cache) -> ApplyReport:
    """Return the report of a dry run: the first obligations, from the user's files. Nothing is run."""
    journal = Journal(base="", head="", queue=seed.obligations(now))
    if seed.base:
        before = version_at(seed.base, now, cache)
        journal.steps, journal.queue = manual_steps(classify(before, now), before, now, 1)
    journal.queue = by_urgency(merge_by_block(journal.queue), now)
    return ApplyReport(seed.title, journal)


def apply(
    seed: Seed,
    options: LoopOptions,
    inventory: Inventory,
    cache: Cache,
    client_for: Callable[[State], Client],
) -> ApplyReport:
    """Start the run of a seed, or resume it. If it fails before any call, a new branch is deleted again."""
    root = inventory.root
    with ExitStack() as afterwards, open_worktree(root, seed.name(inventory)) as tree:
        log.info("%s the branch %s.", "Going on with" if tree.resumed else "Working on", tree.branch)
        if not seed.base and not all(file.committed for file in inventory.files.values() if file.tracked):
            log.info("The branch starts at HEAD, without your uncommitted edits. For those, use --diff HEAD.")
        # Replies are kept with the branch, so that deleting it gives a fresh start.
        client = client_for(State(tree.store))
        try:
            loop = EditLoop(seed, options, tree, client, store.load(cache))
            journal = loop.run()
        except RepoplanError:
            if not tree.resumed and not client.usage.calls:
                afterwards.callback(run_git, root, "branch", "-D", tree.branch)
            raise
        return ApplyReport(
            seed.title, journal, tree.branch, tree.base, options.oracles.commands, loop.is_empty
        )
