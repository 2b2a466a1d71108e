"""Runs the steps that make the system model."""

import importlib
from collections.abc import Sequence

from mkdocs_repoplan.system.clients.join import join_clients
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.commands.find import find_commands
from mkdocs_repoplan.system.effects.entry_points import add_effects
from mkdocs_repoplan.system.entities.find import find_entities
from mkdocs_repoplan.system.file_routes.find import find_file_routes
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.jobs.find import find_jobs_and_events
from mkdocs_repoplan.system.model import Gap, Place, System
from mkdocs_repoplan.system.processes import find_deployment
from mkdocs_repoplan.system.reader import CodeReader
from mkdocs_repoplan.system.routes.controllers.find import find_controller_routes
from mkdocs_repoplan.system.routes.registered import find_registered_routes
from mkdocs_repoplan.system.rules import Framework
from mkdocs_repoplan.system.settings.find import add_settings
from mkdocs_repoplan.system.unsupported import find_unsupported


def build_system(reader: CodeReader) -> System:
    """Return the system model of a repository. `Run.system` is the cached way to get it."""
    return reader.find(lambda: _assembled(_find(reader.code, reader.frameworks)))


def _find(code: SourceCode, frameworks: Sequence[Framework]) -> Findings:
    """Run every step. Later ones build on earlier ones: effects need the entities and the entry points."""
    findings = Findings()
    _note_unread_code(code, findings)
    findings.gaps += find_unsupported(code, frameworks)
    find_entities(code, frameworks, findings)
    find_registered_routes(code, frameworks, findings)
    find_controller_routes(code, frameworks, findings)
    find_file_routes(code, frameworks, findings)
    _run_hooks(code, frameworks, findings)

    # A schedule may name a command, and a loop that a route starts is no job.
    find_commands(code, frameworks, findings)
    find_jobs_and_events(code, frameworks, findings)

    deployment = find_deployment(code.inventory, code.graph, findings.entry_points)
    findings.processes += deployment.processes
    findings.entry_points += deployment.entry_points
    findings.gaps += deployment.gaps

    add_settings(code, frameworks, findings)
    _drop_empty_files(code, findings)
    join_clients(code, frameworks, findings)
    add_effects(code, frameworks, findings)
    return findings


def _note_unread_code(code: SourceCode, findings: Findings) -> None:
    for file in code.files.values():
        if line := file.facts.unread:
            reason = "The calls here were not read, as the code nests too deeply or its syntax is broken."
            findings.gaps.append(Gap(reason, Place(file.path, line, line)))


def _drop_empty_files(code: SourceCode, findings: Findings) -> None:
    """Forget what was inferred from the name of an empty file, which does nothing and has no line to cite."""
    empty = {file.path for file in code.inventory.files.values() if not file.lines}
    findings.entry_points = [each for each in findings.entry_points if each.place.path not in empty]
    findings.entities = [each for each in findings.entities if each.place.path not in empty]
    findings.settings = [each for each in findings.settings if each.place.path not in empty]
    findings.processes = [each for each in findings.processes if each.place.path not in empty]
    findings.gaps = [each for each in findings.gaps if each.place.path not in empty]


def _run_hooks(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    for framework in frameworks:
        for hook in framework.hooks:
            module, _, function = hook.rpartition(".")
            getattr(importlib.import_module(f"{__package__}.frameworks.{module}"), function)(code, findings)


def _assembled(findings: Findings) -> System:
    """Put the findings in a fixed order, each once."""
    return System(
        tuple(
            sorted(
                dict.fromkeys(findings.entry_points), key=lambda e: (e.kind, e.name, e.method or "", e.place)
            )
        ),
        tuple(sorted(findings.entities, key=lambda entity: entity.name)),
        tuple(sorted(findings.settings, key=lambda setting: (setting.name, setting.place))),
        tuple(findings.processes),
        tuple(sorted(set(findings.gaps), key=lambda gap: (gap.place, gap.reason, gap.about))),
    )
