"""Writes the answer of the tool `impact`."""

from collections import Counter
from functools import partial

from mkdocs_repoplan.changes.impact import Level, Version, assumed_change
from mkdocs_repoplan.changes.impact.history import changes_since
from mkdocs_repoplan.changes.impact.pages import pages_about
from mkdocs_repoplan.changes.impact.report import ImpactReport, assess, group_alike
from mkdocs_repoplan.console import count
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.mcp.lookup import find_symbol, is_test
from mkdocs_repoplan.mcp.system_answers import cited, first_names
from mkdocs_repoplan.mcp.workspace import View
from mkdocs_repoplan.templating import make_environment

_NEAREST = 10
"""Of entry points and screens. A shared helper is reached by nearly all."""
_NAMED_IN_ROW = 3


def impact(view: View, name: str, diff: str) -> list[str]:
    """Return what may break if the symbol `name` changes, or by the edits since the revision `diff`."""
    if bool(name) == bool(diff):
        raise RepoplanError("Give either `name` or `diff`.")
    run = view.run
    before = now = Version(run.inventory, run.graph)
    if diff:
        changes, before = changes_since(diff, now, run.cache)
    else:
        changes = [assumed_change(find_symbol(view, name))]
    if not changes:
        return [f"No code has changed since {diff}."]
    pages = partial(
        pages_about, run.inventory, run.project.settings, run.project.state, lambda: run.planned.plan
    )
    report = assess(changes, before, now, pages, run)
    entries = [
        f"{cited(each.entry.place)} {each.entry.label}{'' if each.certain else ' (perhaps)'}"
        for each in report.entry_points
    ]
    screens = [
        f"{_line(each.path, each.line)} {first_names(each.routes, _NAMED_IN_ROW)}" for each in report.screens
    ]
    unresolved = [f"{_line(each.path, each.line)} {each.name}" for each in report.unresolved]
    files = Counter(test.path for test in report.tests)
    # Tests and pages come before the long tail, so that they are in the first part of an answer that is cut.
    return [
        *_section_if_any("Changes to the system", _system_changes(report)),
        *_section_if_any("Calls that no longer resolve", unresolved),
        *_section("Changes", [f"{c.path}:L{c.start}-L{c.end} {c.description}" for c in changes]),
        *_section("Direct", _blocks_at(Level.DIRECT, report, view)),
        *_section_if_any("Entry points that reach it", entries, _NEAREST),
        *_section_if_any("Screens that call them", screens, _NEAREST),
        *_section("Test files", [f"{path} ({count(number, 'test')})" for path, number in files.items()]),
        *_section("Wiki pages", list(report.pages)),
        *_section_if_any("Test commands", list(report.test_commands)),
        *_section("Indirect", _blocks_at(Level.INDIRECT, report, view)),
        *_section("Potential", _blocks_at(Level.POTENTIAL, report, view)),
    ]


def _system_changes(report: ImpactReport) -> list[str]:
    """Return the changes to the system, in the words of `repoplan impact`. Like changes share a row."""
    environment = make_environment("impact")
    environment.filters["code"] = str
    details = vars(environment.get_template("system.jinja").module)["details"]
    rows = []
    for group in group_alike(report.system_changes):
        first, names = group[0], first_names((each.name for each in group), _NAMED_IN_ROW)
        rows.append(f"{_line(first.path, first.line)} {first.kind} {first.change} {names}{details(first)}")
    return rows


def _blocks_at(level: Level, report: ImpactReport, view: View) -> list[str]:
    """Return the blocks of one level. Tests come last, and only where they are directly affected."""
    return [
        f"{_line(each.path, each.line)} {each.id.rpartition('::')[2]} {each.reason}"
        for each in sorted(report.impacted, key=lambda each: is_test(view, each.id))
        if each.level is level and (level is Level.DIRECT or not is_test(view, each.id))
    ]


def _section(label: str, rows: list[str], most: int | None = None) -> list[str]:
    shown = rows[:most]
    nearest = f", the nearest {most}" if shown != rows else ""
    return [f"{label} ({len(rows)}{nearest}):", *(f"  {row}" for row in shown)]


def _section_if_any(label: str, rows: list[str], most: int | None = None) -> list[str]:
    return _section(label, rows, most) if rows else []


def _line(path: str, line: int) -> str:
    return f"{path}:L{line}-L{line}"
