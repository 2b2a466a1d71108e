"""Shares the analysis of a large repository between two cores.

This process works out the system and then the plan. The other only fills the cache, so no result depends on
what it does, or on whether it runs.

Half of its work needs the system. Most edits leave that as it was, so it goes on with the last build's. What
it finds is cached under the system that it was found with, and so a wrong guess costs only time.
"""

from collections.abc import Callable
from contextlib import suppress

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.build import bulk_work
from mkdocs_repoplan.graph.workers import alongside
from mkdocs_repoplan.system.model import System


def analyse_on_two_cores(analysis: Analysis, guess: System | None, plan: Callable[[], object]) -> None:
    """Call `plan`, and have ready all that pages need of the analysis. They would ask for it one by one."""
    cache = analysis.inventory.cache

    def ahead() -> None:
        _ = analysis.importance, analysis.first_example, analysis.passages.by_document
        if guess is not None:
            # The old system may name what the edit has removed.
            with suppress(LookupError):
                guessed = analysis.assuming(guess)
                _ = guessed.main_flows, guessed.behaviour, guessed.tested_code, guessed.families
        _ = analysis.used_dependencies, analysis.deprecations

    with bulk_work():
        _ = analysis.reader.frameworks  # Both processes need the facts of the files, which this unpacks.
        with alongside(ahead, cache):
            if analysis.system == guess:
                plan()
                return
        with alongside(lambda: (analysis.tested_code, analysis.families), cache):
            _ = plan(), analysis.main_flows, analysis.behaviour
