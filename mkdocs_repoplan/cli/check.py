"""`repoplan check`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import count, json_option, print_json, printable
from mkdocs_repoplan.cli.project import config_option, own_project
from mkdocs_repoplan.pipeline import check


@click.command("check")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """Verify the plan, the wiki's citations and the `code:` links of your pages. Exit 1 if any fails."""
    problems = check(own_project(config_file))
    if as_json:
        print_json({"problems": [{"kind": p.kind, "where": p.where, "message": p.message} for p in problems]})
    else:
        for problem in problems:
            click.echo(printable(f"{problem.where}: {problem.message} [{problem.kind}]"))
        click.echo(f"{count(len(problems), 'problem')} found.", err=True)
    if problems:
        raise click.exceptions.Exit(1)
