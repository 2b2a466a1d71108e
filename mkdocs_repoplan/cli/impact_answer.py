"""Works out and words the answer of `repoplan impact`."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from mkdocs_repoplan.changes.impact import Version, assumed_change
from mkdocs_repoplan.changes.impact.lookup import symbols_named
from mkdocs_repoplan.changes.impact.pages import pages_about
from mkdocs_repoplan.changes.impact.report import assess, render, report_json
from mkdocs_repoplan.cli.output import printable
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.compact import cached_graph
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.model import Inventory


def answer(
    project: Project,
    symbol: str | None,
    rev: str | None,
    depth: int | None,
    *,
    as_json: bool,
    markdown: bool,
    whole: bool,
) -> str:
    """Return the report on a symbol or, with `rev`, on the changes since then."""
    run = Run(project, dry_run=True, use_model=False)
    if rev is None:
        before = now = Version(run.inventory, cached_graph(run.inventory, lambda: run.graph))
        changes = [assumed_change(_find(symbol or "", now))]
    else:
        from mkdocs_repoplan.changes.impact.history import changes_since

        now = Version(_with_only_exclusions(run.inventory, project), run.graph)
        changes, before = changes_since(rev, now, run.cache)
    pages = partial(pages_about, run.inventory, project.settings, project.state, lambda: run.planned.plan)
    report = assess(changes, before, now, pages, run, depth)
    if as_json:
        return report_json(report) + "\n"
    return printable(render(report, run.cache, markdown=markdown, whole=whole))


def _with_only_exclusions(inventory: Inventory, project: Project) -> Inventory:
    """Make the site's unpublished files count as unread, like pictures, so that a change to one is listed."""
    return replace(
        inventory, exclusions=tuple(e for e in inventory.exclusions if e not in project.unpublished)
    )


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
