"""Runs the steps that make the system model."""

import importlib
from collections.abc import Sequence

from mkdocs_repoplan.system.clients.join import join_clients
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.reuse import find_once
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
from mkdocs_repoplan.system.settings.descriptions import with_descriptions
from mkdocs_repoplan.system.settings.find import add_settings
from mkdocs_repoplan.system.unsupported import find_unsupported


def build_system(reader: CodeReader) -> System:
    """Return the system model of a repository. `Run.system` is the cached way to get it."""
    findings = find_once(reader.shared, "declarations", _find_declarations, reader.frameworks)
    findings.settings = with_descriptions(reader, findings.settings)
    add_effects(reader.shared, reader.frameworks, findings)
    return _assembled(findings)


def _find_declarations(code: SourceCode, frameworks: Sequence[Framework]) -> Findings:
    """Find the entities, entry points, processes and settings. Later steps build on earlier ones."""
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
    return findings


def _note_unread_code(code: SourceCode, findings: Findings) -> None:
    for file in code.files.values():
        if line := file.facts.unread:
            reason = "The calls here were not read, as the code nests too deeply or its syntax is broken."
            findings.gaps.append(Gap(reason, Place(file.path, line, line)))


def _drop_empty_files(code: SourceCode, findings: Findings) -> None:
    """Forget what was inferred from the name of an empty file, which does nothing and has no line to cite."""

    def has_lines(place: Place) -> bool:
        file = code.inventory.files.get(place.path)
        return file is None or file.lines > 0

    findings.entry_points = [each for each in findings.entry_points if has_lines(each.place)]
    findings.entities = [each for each in findings.entities if has_lines(each.place)]
    findings.settings = [each for each in findings.settings if has_lines(each.place)]
    findings.processes = [each for each in findings.processes if has_lines(each.place)]
    findings.gaps = [each for each in findings.gaps if has_lines(each.place)]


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
