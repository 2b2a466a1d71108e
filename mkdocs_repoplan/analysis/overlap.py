"""Shares the analysis of a large repository between two cores.

This process works out the system and then the plan. The other only fills the cache, so no result depends on
what it does, or on whether it runs.

Half of its work needs the system. Most edits leave that as it was, so it goes on with the last build's. What
it finds is cached under the system that it was found with, and so a wrong guess costs only time.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.build import bulk_work
from mkdocs_repoplan.graph.workers import alongside
from mkdocs_repoplan.system.model import System

_SLOW_PARTS: tuple[Callable[[Analysis], object], ...] = (
    lambda analysis: analysis.main_flows,
    lambda analysis: analysis.behaviour,
    lambda analysis: analysis.tested_code,
    lambda analysis: analysis.used_dependencies,
    lambda analysis: analysis.deprecations,
    lambda analysis: analysis.families,
)
"""The two processes work through these from opposite ends. Each takes from the cache what the other did."""


def analyse_on_two_cores(analysis: Analysis, guess: System | None, plan: Callable[[], object]) -> None:
    """Call `plan`, and have ready all that pages need of the analysis. They would ask for it one by one."""
    cache = analysis.inventory.cache

    def while_system_is_found() -> None:
        _ = analysis.importance, analysis.first_example, analysis.passages.by_document
        if guess is not None:
            with suppress(LookupError):  # The old system may name what the edit has removed.
                _work_out(analysis.assuming(guess), _SLOW_PARTS)

    def finish() -> None:
        plan()
        _work_out(analysis, reversed(_SLOW_PARTS))

    with bulk_work():
        _ = analysis.reader.frameworks  # Both processes need the facts of the files, which this unpacks.
        with alongside(while_system_is_found, cache):
            if analysis.system == guess:
                finish()
                return
        with alongside(lambda: _work_out(analysis, _SLOW_PARTS), cache):
            finish()


def _work_out(analysis: Analysis, parts: Iterable[Callable[[Analysis], object]]) -> None:
    for part in parts:
        part(analysis)
