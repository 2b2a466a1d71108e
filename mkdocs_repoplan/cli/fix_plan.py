"""`repoplan fix-plan`."""

from pathlib import Path

import click
import msgspec

from mkdocs_repoplan.changes.fix_plan import Issue, read_issue, render
from mkdocs_repoplan.changes.fix_plan.planner import plan_fix
from mkdocs_repoplan.changes.github import is_reference, open_issue
from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, with_model
from mkdocs_repoplan.cli.output import json_option, print_json
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.text import decode

_MAX_BYTES = 1_000_000


@click.command("fix-plan")
@click.argument("source", metavar="ISSUE")
@click.option("--post", is_flag=True, help="Comment on the GitHub issue, or update the earlier comment.")
@model_options
@config_option
@json_option
def command(source: str, post: bool, llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """Plan the fix of ISSUE: a file, - for standard input, or a GitHub issue's number or URL.

    Without a model the plan gives the likely places; with one, the cause and the change too.
    """
    if post and not is_reference(source):
        raise click.UsageError("--post comments on a GitHub issue. Give its number or URL, not a file.")
    run = Run(with_model(own_project(config_file).in_progress(), llm))
    thread = open_issue(source, run.inventory) if is_reference(source) else None
    issue = Issue(thread.title, thread.body, thread.number, thread.feedback()) if thread else _read(source)
    plan = plan_fix(issue, run.inventory, run.graph, run.client, run.system)
    if as_json:
        print_json(msgspec.to_builtins(plan))
    else:
        # As bytes, so that a plan saved on Windows is UTF-8 too.
        click.echo(render(plan).encode(), nl=False)
    if thread and post:
        click.echo(f"The plan is at {thread.post(render(plan))}", err=True)


def _read(source: str) -> Issue:
    """Read an issue from a file, or from standard input if `source` is `-`."""
    where = "Standard input" if source == "-" else source
    if source != "-" and not Path(source).exists():
        raise click.UsageError(f"There is no file {source!r}. Give a file, -, or an issue's number or URL.")
    with click.open_file(source, "rb") as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise RepoplanError(f"{where} has over {_MAX_BYTES:,} bytes. Keep the report and the end of any log.")
    return read_issue(decode(content), where)
