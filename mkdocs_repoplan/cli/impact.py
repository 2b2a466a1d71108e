"""`repoplan impact`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import json_option
from mkdocs_repoplan.cli.project_discovery import config_option, own_project


@click.command("impact")
@click.argument("symbol", required=False)
@click.option(
    "--diff",
    "rev",
    metavar="REV",
    help="Compare the working tree with this commit; with `main...`, with where it left that branch.",
)
@click.option("--depth", type=click.IntRange(1), metavar="N", help="Follow a change for at most N steps.")
@click.option("--all", "whole", is_flag=True, help="List everything, not only the surest and nearest.")
@click.option("--markdown", is_flag=True, help="Print Markdown for a pull request.")
@config_option
@json_option
def command(
    symbol: str | None,
    rev: str | None,
    depth: int | None,
    whole: bool,
    markdown: bool,
    config_file: Path | None,
    as_json: bool,
) -> None:
    """Show what a change to SYMBOL, or the changes since REV, may affect, and which tests to run."""
    if (symbol is None) == (rev is None):
        raise click.UsageError(
            "Give either a SYMBOL, such as Client.send, or --diff REV, such as --diff HEAD."
        )
    if markdown and as_json:
        raise click.UsageError("Give only one of --markdown and --json.")
    project = own_project(config_file, preload=[f"{__package__}.impact_answer"]).in_progress_code()

    from mkdocs_repoplan.cli.impact_answer import answer

    click.echo(answer(project, symbol, rev, depth, as_json=as_json, markdown=markdown, whole=whole), nl=False)
