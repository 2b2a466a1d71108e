"""`repoplan graph`."""

from collections import Counter
from pathlib import Path

import click

from mkdocs_repoplan.cli.output import count, json_option, print_table
from mkdocs_repoplan.cli.project import config_option, own_project
from mkdocs_repoplan.graph.export import node_link_json
from mkdocs_repoplan.pipeline import Run


@click.command("graph")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """Show the central definitions and the most imported files or, with --json, the whole graph."""
    run = Run(own_project(config_file))
    if as_json:
        click.echo(node_link_json(run.graph))
