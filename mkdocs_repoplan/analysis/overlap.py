"""Shares the analysis of a large repository between two cores.

This process works out the system and then the plan. The other only fills the cache, so no result depends on
what it does, or on whether it runs.

Most of its work needs the system. Rather than wait, it guesses: the last build's system, or an empty one.
What it finds is cached under what it took from the system, so a wrong guess costs only time. Even then, most
of its readings of single files still hold.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.build import bulk_work
from mkdocs_repoplan.graph.workers import WorkList, alongside
from mkdocs_repoplan.system.model import System

_SLOW_PARTS: tuple[Callable[[Analysis], object], ...] = (
    lambda analysis: analysis.families,
    lambda analysis: analysis.behaviour,
    lambda analysis: analysis.tested_code,
    lambda analysis: analysis.main_flows,
    lambda analysis: analysis.used_dependencies,
    lambda analysis: analysis.deprecations,
)
"""The short ones come last, so that both processes end at about the same time."""


def analyse_on_two_cores(analysis: Analysis, guess: System, plan: Callable[[], object]) -> None:
    """Call `plan`, and have ready all that pages need of the analysis. They would ask for it one by one."""
    cache, parts = analysis.inventory.cache, WorkList(_SLOW_PARTS)

    def while_system_is_found() -> None:
        _ = analysis.importance, analysis.first_example, analysis.passages.by_document
        with suppress(LookupError):  # The old system may name what the edit has removed.
            _work_out(parts, analysis.assuming(guess))

    with bulk_work():
        _ = analysis.reader.frameworks  # Both processes need the facts of the files, which this unpacks.
        with alongside(while_system_is_found, cache):
            if analysis.system == guess:
                plan()
                _work_out(parts, analysis)
                return
            list(parts)  # The other process takes no more, as its guess was wrong.
        parts = WorkList(_SLOW_PARTS)
        with alongside(lambda: _work_out(parts, analysis), cache):
            plan()
            _work_out(parts, analysis)


def _work_out(parts: Iterable[Callable[[Analysis], object]], analysis: Analysis) -> None:
    for part in parts:
        part(analysis)
