"""`repoplan impact`."""

import re
from functools import partial
from pathlib import Path

import click

from mkdocs_repoplan.changes.impact import Version, assumed_change, changes_since
from mkdocs_repoplan.changes.impact.lookup import symbols_named
from mkdocs_repoplan.changes.impact.pages import pages_about
from mkdocs_repoplan.changes.impact.report import assess, render, report_json
from mkdocs_repoplan.cli.output import json_option, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.compact import cached_graph
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pipeline import Run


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
    project = own_project(config_file).in_progress()
    run = Run(project, dry_run=True, use_model=False)
    if rev is None:
        before = now = Version(run.inventory, cached_graph(run.inventory, lambda: run.graph))
        changes = [assumed_change(_find(symbol or "", now))]
    else:
        now = Version(run.inventory, run.graph)
        changes, before = changes_since(rev, now, run.cache)
    pages = partial(pages_about, run.inventory, project.settings, project.state, lambda: run.planned.plan)
    report = assess(changes, before, now, pages, run, depth)
    if as_json:
        click.echo(report_json(report))
    else:
        click.echo(printable(render(report, markdown=markdown, whole=whole)), nl=False)


def _find(typed: str, version: Version) -> Symbol:
    """Return the symbol that the user typed, such as `Client.send`, `api.py::Client` or `api.py:120`.

    A path may start at the current folder, as the shell completes it. With a line, the symbol there is meant.
    """
    graph, root = version.graph, version.inventory.root
    path, mark, name = typed.strip().removesuffix("()").partition("::")
    line = None
    if with_line := re.fullmatch(r"(.+):(\d{1,9})", path):
        path, line = with_line[1], int(with_line[2])
    file = (Path.cwd() / path).resolve()
    if file.is_relative_to(root) and file.relative_to(root).as_posix() in graph.symbols:
        path = file.relative_to(root).as_posix()
    if line is not None:
        whole = graph.find(path)
        if not whole.start <= line <= whole.end:
            raise SymbolError(f"{whole.id} has no line {line}. Give one from {whole.start} to {whole.end}.")
        return graph.symbol_at(whole.path, line)
    typed = path + mark + name.replace("::", ".")
    found = symbols_named(typed, version.inventory, graph)
    return found[0] if len(found) == 1 else graph.find(typed)
