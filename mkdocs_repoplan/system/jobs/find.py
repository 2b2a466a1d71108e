"""Applies the sections of the rule files about jobs and events."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.jobs.callbacks import add_registered_callbacks
from mkdocs_repoplan.system.jobs.declarations import HandlerRuleReader
from mkdocs_repoplan.system.jobs.loops import LoopFinder
from mkdocs_repoplan.system.jobs.polling import add_polling_loops
from mkdocs_repoplan.system.jobs.registry import HandlerRegistry
from mkdocs_repoplan.system.jobs.senders import add_senders
from mkdocs_repoplan.system.jobs.tables import add_schedules
from mkdocs_repoplan.system.model import EntryKind

if TYPE_CHECKING:
    from mkdocs_repoplan.system.rules import Framework


def find_jobs_and_events(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the subscriptions and the jobs. The routes and the commands must have been found."""
    for family in dict.fromkeys(each.language for each in frameworks):
        of_family = [each for each in frameworks if each.language == family]
        _find_events(HandlerRegistry(code, family, EntryKind.EVENT, findings), of_family)
        _find_jobs(HandlerRegistry(code, family, EntryKind.JOB, findings), of_family)


def _find_events(registry: HandlerRegistry, frameworks: Sequence[Framework]) -> None:
    _read([HandlerRuleReader(registry, each.name, rule) for each in frameworks for rule in each.events])
    for framework in frameworks:
        for rule in framework.emits:
            add_senders(registry, framework.name, rule)
    registry.findings.entry_points += registry.entry_points()


def _find_jobs(registry: HandlerRegistry, frameworks: Sequence[Framework]) -> None:
    _read([HandlerRuleReader(registry, each.name, rule) for each in frameworks for rule in each.jobs])
    loops = LoopFinder(registry, [timer for each in frameworks for timer in each.timers])
    for framework in frameworks:
        for table in framework.schedule_tables:
            add_schedules(registry, framework.name, table)
    loops.add_service_schedules()
    for framework in frameworks:
        for background in framework.background:
            if background.call:
                loops.add_loops(framework.name, background)
            else:
                add_polling_loops(registry, framework.name, background, loops.timers)
        for rule in framework.queues:
            add_senders(registry, framework.name, rule)
    add_registered_callbacks(registry)
    registry.findings.entry_points += registry.entry_points()


def _read(readers: list[HandlerRuleReader]) -> None:
    for reader in readers:
        reader.read_declarations()
    for reader in readers:
        reader.read_calls()
