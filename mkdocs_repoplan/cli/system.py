"""`repoplan system`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import json_option, print_table
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.system.export import system_json
from mkdocs_repoplan.system.model import (
    DataEntity,
    EffectKind,
    EntryKind,
    EntryPoint,
    Place,
    Process,
    Setting,
    System,
)


@click.command("system")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """Show the processes, entry points, entities and settings that the code declares."""
    system = Run(own_project(config_file).in_progress()).system
    if as_json:
        click.echo(system_json(system))
    else:
        _print_summary(system)


def _print_summary(system: System) -> None:
    sections = {"Processes": [_process_row(each) for each in system.processes]}
    for kind in EntryKind:
        sections[f"{kind.capitalize()}s"] = [_entry_row(each) for each in system.of_kind(kind)]
    sections["Entities"] = [_entity_row(each) for each in system.entities]
    sections["Settings"] = [_setting_row(each) for each in system.settings]
    sections["Seen, but not read"] = [(_line(gap.place), gap.reason) for gap in system.gaps]
    filled = {title: rows for title, rows in sections.items() if rows}
    if not filled:
        click.echo("No process, entry point, entity or setting was found.")
    for number, (title, rows) in enumerate(filled.items()):
        if number:
            click.echo()
        click.echo(f"{title} ({len(rows)}):")
        print_table([("", *row) for row in rows])


def _line(place: Place) -> str:
    return f"{place.path}:{place.start}"


def _facts(*labelled: tuple[str, str | None]) -> str:
    """Join the facts that are known, each after its label."""
    return "; ".join(f"{label} {value}".strip() for label, value in labelled if value)


def _process_row(process: Process) -> tuple[str, ...]:
    facts = _facts(
        ("image", process.image),
        ("runs", process.command),
        ("starts", process.starts),
        ("ports", ", ".join(process.ports)),
        ("uses", ", ".join(each.name for each in process.uses)),
    )
    return process.name, _line(process.place), facts


def _entry_row(entry: EntryPoint) -> tuple[str, ...]:
    calls_out = dict.fromkeys(f"{each.kind} {each.target}".strip() for each in entry.calls_out)
    facts = _facts(
        ("runs", entry.handler and entry.handler.rpartition("::")[2]),
        ("only if", entry.condition),
        ("schedule", entry.schedule),
        ("guards", ", ".join(guard.label for guard in entry.guards)),
        ("options", ", ".join(option.names[-1] for option in entry.options if option.names)),
        ("reads", ", ".join(entry.targets(EffectKind.READ))),
        ("writes", ", ".join(entry.targets(EffectKind.WRITE))),
        ("calls out:", ", ".join(calls_out)),
    )
    return entry.label, _line(entry.place), facts


def _entity_row(entity: DataEntity) -> tuple[str, ...]:
    relations = [(each.cardinality.value, each.target) for each in entity.relations]
    return entity.name, _line(entity.place), _facts(("table", entity.table), *dict.fromkeys(relations))


def _setting_row(setting: Setting) -> tuple[str, ...]:
    default = '""' if setting.default == "" else setting.default
    facts = _facts(("", "required" if setting.required else None), ("default", default))
    return setting.name, _line(setting.place), facts
