"""`repoplan write`."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, required_client, with_model
from mkdocs_repoplan.cli.output import count, json_option, print_json, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.llm import Client, ModelUsage, Request, count_tokens
from mkdocs_repoplan.pages.usage import report_prose, spent
from mkdocs_repoplan.pipeline import Run


@click.command("write")
@click.option("--dry-run", is_flag=True, help="Estimate the calls and tokens; send and store nothing.")
@model_options
@config_option
@json_option
def command(dry_run: bool, llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """Have a model plan and explain what is new or has changed, and store that in .repoplan/."""
    project = with_model(own_project(config_file), llm, ask=not dry_run)
    # `write_state` holds back builds, not a user who asks for prose to be stored.
    project = replace(project, state=replace(project.state, writable=True))
    run = Run(project, dry_run=dry_run)
    # This raises for a missing model or key, which a run would go on without.
    required_client(project.settings.llm, project.state, dry_run=dry_run)
    client = run.client
    assert client
    unwritable = click.ClickException(f"{project.state.folder} cannot be written, so prose would be lost.")
    if not dry_run and not project.state.can_write():
        raise unwritable

    explained = run.explained()
    failed = not dry_run and report_prose(explained)
    work = explained.work
    usage = _estimate(client, [run.planned.request, *work.requests]) if dry_run else client.usage
    pages, stale = count(work.pages, "page"), count(work.mended, "stale section")
    if as_json:
        counts = {"pages": work.pages, "sections": work.sections, "kept": work.kept, "dropped": work.dropped}
        print_json(asdict(usage) | counts)
    elif dry_run:
        tokens = f"about {usage.input_tokens:,} tokens in, at most {usage.output_tokens:,} out"
        click.echo(f"Would write {pages} and mend {stale} in {count(usage.calls, 'call')} ({tokens}).")
        if work.pages:
            click.echo("A page takes further calls if the model asks for more evidence, or a claim fails.")
        if run.planned.request:
            click.echo(
                "The model's plan will change these figures. For closer ones, run `repoplan plan` first."
            )
    else:
        claims = f"{count(work.kept, 'claim')} kept, {work.dropped} dropped"
        click.echo(printable(f"Wrote {pages} and mended {stale} ({claims}) in {spent(client)}."))
    if project.state.lost:
        raise unwritable
    if failed or run.planned.failed or explained.unreadable:
        raise click.exceptions.Exit(1)


def _estimate(client: Client, requests: list[Request | None]) -> ModelUsage:
    """Return the most that these requests would use. Those with a cached reply are free."""
    due = [request for request in requests if request and not client.is_cached(request)]
    size = sum(count_tokens(request.system + request.prompt) for request in due)
    return ModelUsage(len(due), size, sum(request.max_output_tokens for request in due))
