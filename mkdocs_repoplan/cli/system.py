"""`repoplan system`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import json_option, print_table
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.system.export import system_json
from mkdocs_repoplan.system.model import EntryKind, Place, System
from mkdocs_repoplan.system.summary import Record, facts_of, label_of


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
    sections = {"Processes": [_row(each) for each in system.processes]}
    for kind in EntryKind:
        sections[f"{kind.capitalize()}s"] = [_row(each) for each in system.of_kind(kind)]
    sections["Entities"] = [_row(each) for each in system.entities]
    sections["Settings"] = [_row(each) for each in system.settings]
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


def _row(record: Record) -> tuple[str, ...]:
    return label_of(record), _line(record.place), facts_of(record)
