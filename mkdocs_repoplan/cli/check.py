"""`repoplan check`."""

from pathlib import Path

import click

from mkdocs_repoplan.check import check
from mkdocs_repoplan.cli.output import count, json_option, print_json, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project


@click.command("check")
@click.option("--accept", is_flag=True, help="Record that pages and stale prose fit the code as it is.")
@config_option
@json_option
def command(accept: bool, config_file: Path | None, as_json: bool) -> None:
    """Verify the plan, citations, prose and `code:` links. Exit 1 if any fails or its code has changed."""
    problems = check(own_project(config_file), accept=accept)
    if as_json:
        print_json({"problems": [{"kind": p.kind, "where": p.where, "message": p.message} for p in problems]})
    else:
        for problem in problems:
            click.echo(printable(f"{problem.where}: {problem.message} [{problem.kind}]"))
        click.echo(f"{count(len(problems), 'problem')} found.", err=True)
    if problems:
        raise click.exceptions.Exit(1)
