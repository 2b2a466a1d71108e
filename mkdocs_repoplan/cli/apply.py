"""`repoplan apply`."""

import signal
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from mkdocs_repoplan.changes.edit_loop.checks import Oracles
from mkdocs_repoplan.changes.edit_loop.loop import LoopOptions
from mkdocs_repoplan.changes.edit_loop.report import Status
from mkdocs_repoplan.changes.edit_loop.run import apply, preview
from mkdocs_repoplan.changes.edit_loop.seeds import Seed
from mkdocs_repoplan.changes.fix_plan import read_plan
from mkdocs_repoplan.changes.github import open_issue
from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.changes.impact.history import commit_named
from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, required_client, with_model
from mkdocs_repoplan.cli.output import json_option, print_json, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.secrets import mask
from mkdocs_repoplan.repo.text import decode

_COUNT = click.IntRange(min=1)


@click.command("apply", context_settings={"show_default": True})
@click.argument("task", required=False)
@click.option("--plan", type=click.File("rb"), metavar="FILE", help="Carry out a plan from `fix-plan`.")
@click.option("--diff", metavar="REV", help="Finish the change that you have made since this commit.")
@click.option("--issue", metavar="N", help="Carry out the approved plan of this GitHub issue.")
@click.option("--oracle", "oracles", multiple=True, metavar="COMMAND", help="A check to pass. Repeatable.")
@click.option("--setup", metavar="COMMAND", help="Prepares the worktree for the oracles.")
@click.option("--max-steps", type=_COUNT, default=100, metavar="N", help="The most blocks to ask about.")
@click.option("--max-tokens", type=_COUNT, default=1_000_000, metavar="N", help="The most, in and out.")
@click.option("--max-rounds", type=_COUNT, default=10, metavar="N", help="The most rounds of the oracles.")
@click.option("--oracle-timeout", type=_COUNT, default=900, metavar="SECONDS", help="For each command.")
@click.option("--dry-run", is_flag=True, help="List the first obligations; ask no model and run nothing.")
@model_options
@config_option
@json_option
def command(
    task: str | None,
    plan: BinaryIO | None,
    diff: str | None,
    issue: str | None,
    oracles: tuple[str, ...],
    setup: str | None,
    oracle_timeout: int,
    dry_run: bool,
    llm: ModelFlags,
    config_file: Path | None,
    as_json: bool,
    **limits: int,
) -> None:
    """Have a model carry a change through the code, on a new branch. The same command again resumes."""
    given = [each for each in (task, plan, diff, issue) if each is not None]
    if len(given) != 1:
        raise click.UsageError("Give exactly one of TASK, --plan, --diff and --issue.")
    if any(each is not None and not each.strip() for each in (task, diff, issue, setup, *oracles)):
        raise click.UsageError("An argument is empty. Give it a value, or leave it out.")
    project = with_model(own_project(config_file).in_progress(), llm, ask=not dry_run)
    run = Run(project, use_model=False)
    settings = project.settings
    client_for = partial(required_client, settings.llm)
    seed = _seed(task, plan, diff, issue, run)
    if dry_run:
        report = preview(seed, Version(run.inventory, run.graph), run.cache)
    else:
        client_for(project.state)  # Fails before there is a branch.
        keys = [settings.llm.api_key_env] if settings.llm.api_key_env else []
        commands = Oracles(tuple(dict.fromkeys(oracles)), setup, oracle_timeout, keys)
        options = LoopOptions(
            commands, is_excluded=run.inventory.is_excluded, outputs=project.outputs, **limits
        )
        # SIGTERM then acts like Ctrl-C, after which the run can be resumed.
        handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            report = apply(seed, options, run.inventory, run.cache, client_for)
        finally:
            signal.signal(signal.SIGTERM, handler)
    if as_json:
        print_json(report.data())
    else:
        click.echo(printable(report.markdown()), nl=False)
    if report.status not in (Status.SUCCESS, Status.DRY_RUN):
        raise click.exceptions.Exit(1)


def _seed(task: str | None, file: BinaryIO | None, diff: str | None, issue: str | None, run: Run) -> Seed:
    """Return what starts the change, from whichever of the four arguments was given."""
    inventory, seed = run.inventory, partial(Seed, system=lambda: run.system)
    if task:
        return seed(mask(task.strip().encode(errors="replace").decode()))
    if diff:
        base = commit_named(diff, inventory)
        return seed(f"Finish the change since {base[:7]}", base=base)
    if file:
        plan = read_plan(decode(file.read()), getattr(file, "name", "The input"))
    else:
        plan = read_plan(open_issue(issue or "", inventory).approved_plan(), f"The plan of issue {issue}")
    return seed(plan.summary, plan=plan)
