"""`repoplan plan`."""

from dataclasses import replace
from pathlib import Path

import click

from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, with_model
from mkdocs_repoplan.cli.output import count, json_option, print_json, print_table
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.planning.document import plan_document
from mkdocs_repoplan.planning.model import Plan, Planner
from mkdocs_repoplan.state import PLAN_FILE


@click.command("plan")
@click.option("--force", is_flag=True, help="Plan again even if the stored plan is current.")
@click.option("--dry-run", is_flag=True, help="Show the plan, or a model's prompt; store and send nothing.")
@click.option("--check", is_flag=True, help="Store nothing; exit 1 if the stored plan is missing or stale.")
@model_options
@config_option
@json_option
def command(
    force: bool, dry_run: bool, check: bool, llm: ModelFlags, config_file: Path | None, as_json: bool
) -> None:
    """Show the wiki's pages, and store them in .repoplan/plan.json unless that is current."""
    if force and check:
        raise click.UsageError("--check tests the stored plan, and --force replaces it. Give one of them.")
    project = with_model(own_project(config_file), llm, ask=not (dry_run or check))
    # `write_state` holds back builds, not a user who asks for the plan to be stored.
    project = replace(project, state=replace(project.state, writable=True))
    run = Run(project, force=force, dry_run=dry_run or check, use_model=not check)
    outcome = run.planned
    shows_prompt = dry_run and run.client is not None
    if shows_prompt:
        _print_prompt(run, err=as_json)
    if as_json:
        print_json({**plan_document(outcome.plan), "reused": outcome.reused})
    elif not check and not shows_prompt:
        _print_pages(outcome.plan)
    stored = project.state.folder / PLAN_FILE
    if outcome.unsaved:
        raise click.ClickException(f"{stored} cannot be written. To see the plan only, add --dry-run.")
    if check and not outcome.current:
        if outcome.protected:
            raise click.ClickException(
                f"{stored} does not fit the repository. Mend it, or replace it with `repoplan plan --force`."
            )
        how = " with a model" if outcome.plan.planner is Planner.MODEL else ""
        raise click.ClickException(
            f"{stored} is missing or out of date. Run `repoplan plan`{how} and commit it."
        )
    reused = ", reused" if outcome.reused else ""
    click.echo(f"{count(len(outcome.plan.pages), 'page')} ({outcome.plan.planner} plan{reused}).", err=True)
    if outcome.failed:
        raise click.exceptions.Exit(1)


def _print_prompt(run: Run, *, err: bool) -> None:
    """Print what a model would be asked, on stderr if `err`, and an estimate of its tokens."""
    from mkdocs_repoplan.llm import count_tokens
    from mkdocs_repoplan.planning.model_planner import plan_request

    due = run.planned.request
    request = due or plan_request(run.analysis, run.project.settings)
    text = f"{request.system}\n{request.prompt}"
    click.echo(text, err=err)
    call = "1 call" if due else "No call is needed; --force would make one"
    click.echo(f"{call} with about {count_tokens(text):,} input tokens.", err=True)


def _print_pages(plan: Plan) -> None:
    """Print a row for each page, indented below its parent."""
    depths: dict[str | None, int] = {}
    rows = []
    for page in plan.pages:
        depths[page.slug] = depths.get(page.parent, -1) + 1
        sizes = [count(len(page.files), "file")] if page.files or not page.symbols else []
        sizes += [count(len(page.symbols), "symbol")] if page.symbols else []
        rows.append(("  " * depths[page.slug] + page.slug, page.title, ", ".join(sizes)))
    print_table(rows)
