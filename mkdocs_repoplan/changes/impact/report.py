"""The whole answer to "what does this affect?": as data, as a tree and as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Protocol

import msgspec

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.impact.earlier_system import earlier_system, may_change_system
from mkdocs_repoplan.changes.impact.entry_points import (
    ReachedEntry,
    Screen,
    entries_reaching,
    screens_calling,
)
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, ReachedTest
from mkdocs_repoplan.changes.impact.propagation import impacted_by
from mkdocs_repoplan.changes.impact.route_tests import tests_with_requests
from mkdocs_repoplan.changes.impact.runner_commands import commands_for
from mkdocs_repoplan.changes.impact.system_changes import Difference, SystemChange, compare_systems
from mkdocs_repoplan.changes.impact.unresolved import UnresolvedCall, unresolved_names, unresolved_requests
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.console import count
from mkdocs_repoplan.graph.edge_path import EdgePath
from mkdocs_repoplan.system.export import entry_point_record
from mkdocs_repoplan.system.model import System
from mkdocs_repoplan.templating import make_environment

if TYPE_CHECKING:
    from mkdocs_repoplan.system.reader import CodeReader

MAX_ROWS = 50
CHAIN_PART = 30
"""In JSON, a chain is written in parts of this many edges. Few real chains need a second."""
_MAX_LISTED = 15
"""Of tests, entry points, screens and calls."""
_MAX_COMMAND_TEXT = 16_000
"""A comment on a pull request may have 65,536 characters in all."""
_MAX_INDENTATION = MAX_ROWS
"""Rows that lie deeper in a tree stay at this level. Each still names the block that it depends on."""


@dataclass(frozen=True)
class ImpactReport:
    """Changes, the blocks that they affect, the tests to run and the slugs of the wiki pages to reread."""

    changes: Sequence[Change]
    impacted: Sequence[Impacted]
    tests: Sequence[ReachedTest]
    pages: Sequence[str]
    system_changes: Sequence[SystemChange]
    entry_points: Sequence[ReachedEntry]
    screens: Sequence[Screen]
    unresolved: Sequence[UnresolvedCall]
    test_commands: Sequence[str]
    tests_without_command: int


class SystemDiff(NamedTuple):
    """The part of a report that takes both versions of the system."""

    changes: list[SystemChange]
    unresolved: list[UnresolvedCall]


class SystemSource(Protocol):
    """The part of `pipeline.Run` that gives the working tree's system model."""

    @property
    def system(self) -> System: ...

    @property
    def reader(self) -> "CodeReader": ...


class _Row(NamedTuple):
    """One line of the printed tree."""

    block: Impacted
    ends: tuple[bool, ...]
    """For the row and each one above it in the tree, outermost first: whether it is the last sibling."""


class _ChainWriter:
    """Writes chains as JSON fields, and the beginning that long chains share only once.

    Written out in full, the chains of n functions that call each other in a row would have n * n / 2 edges.
    """

    def __init__(self) -> None:
        self.parts: list[dict[str, object]] = []
        """The shared beginnings. Each has the fields of a chain, and may continue an earlier one."""
        self._indexes: dict[int, int] = {}
        """The place of each in `parts`, by the identity of its chain."""

    def fields(self, chain: EdgePath) -> dict[str, object]:
        """Return the last part of a chain, and the index of the part that comes before it, if any."""
        beginning, edges = self._split(chain)
        unwritten, earlier = [], beginning
        while earlier and id(earlier) not in self._indexes:
            unwritten.append(earlier)
            earlier = self._split(earlier)[0]
        for part in reversed(unwritten):
            self.parts.append(self.fields(part))
            self._indexes[id(part)] = len(self.parts) - 1
        return {"chain": edges, "continues": self._indexes.get(id(beginning))}

    @staticmethod
    def _split(chain: EdgePath) -> tuple[EdgePath, list[dict[str, object]]]:
        """Return all whole parts before the last edge as a chain, and the remaining edges as JSON."""
        edges = []
        for _ in range((len(chain) - 1) % CHAIN_PART + 1):
            chain, edge = chain.split()
            edges.append(msgspec.structs.asdict(edge))
        return chain, edges[::-1]


def assess(
    changes: Sequence[Change],
    before: Version,
    after: Version,
    pages_about: Callable[[Collection[str]], Sequence[str]],
    run: SystemSource,
    depth: int | None = None,
) -> ImpactReport:
    """Work out what changes affect. A page is to be reread if its files are changed or directly affected."""
    impacted = impacted_by(changes, before, after, depth)
    paths = {change.path for change in changes} | {e.path for e in impacted if e.level is Level.DIRECT}
    paths |= {change.old_id.partition("::")[0] for change in changes if change.old_id}

    system = run.system if changes else System()
    system_changes, unresolved = diff_system(changes, impacted, before, after, run)
    reach = entries_reaching(changes, impacted, before, after, system)
    reach.entries.extend(_only_declared_otherwise(system_changes, system, reach.entries))
    tests = tests_with_requests(changes, impacted, before, after, system, reach)
    return ImpactReport(
        changes,
        impacted,
        tests,
        pages_about(paths),
        system_changes,
        reach.entries,
        screens_calling(reach.entries, after),
        unresolved,
        *commands_for(tests, after),
    )


def diff_system(
    changes: Sequence[Change],
    impacted: Sequence[Impacted],
    before: Version,
    after: Version,
    run: SystemSource,
) -> SystemDiff:
    """Return what the changes do to the system, and the calls that they break."""
    unresolved = list(unresolved_names(impacted, before, after))
    if not may_change_system(changes, before, after):
        return SystemDiff([], unresolved)
    # It imports the rules engine, for which a question about one symbol need not wait.
    from mkdocs_repoplan.changes.impact.undefined_calls import undefined_calls

    old, new = earlier_system(before, after, run.reader), run.system
    system_changes = compare_systems(old, new, changes, before.inventory, after.inventory)
    with run.reader.reading() as code:
        unresolved += undefined_calls(changes, before, after.graph, code)
    unresolved += unresolved_requests(system_changes, old, new, before, after)
    return SystemDiff(system_changes, unresolved)


def _only_declared_otherwise(
    system_changes: Sequence[SystemChange], system: System, reached: Sequence[ReachedEntry]
) -> list[ReachedEntry]:
    """Return the new and changed entry points that run no changed code, as when a guard was dropped."""
    # The kind counts, as a process is often named after the command or the job that it runs.
    wanted = {(e.kind.value, e.name) for e in system_changes if e.change is not Difference.REMOVED}
    wanted -= {(each.entry.kind.value, each.entry.label) for each in reached}
    return [ReachedEntry(e, ()) for e in system.entry_points if (e.kind.value, e.label) in wanted]


def report_json(report: ImpactReport) -> str:
    """Return a report for programs, in ASCII. The standard library would take seconds to indent it."""
    places = {change: number for number, change in enumerate(report.changes)}
    chains = _ChainWriter()
    impacted = [
        {
            **{
                name: getattr(each, name)
                for name in ("id", "path", "start", "end", "line", "level", "reason")
            },
            "change": places[each.change],
            **chains.fields(each.chain),
        }
        for each in report.impacted
    ]
    document = {
        "system_changes": report.system_changes,
        "entry_points": [
            entry_point_record(each.entry) | {"through": each.through, "certain": each.certain}
            for each in report.entry_points
        ],
        "screens": report.screens,
        "unresolved": report.unresolved,
        "test_commands": report.test_commands,
        "changes": report.changes,
        "impacted": impacted,
        "tests": report.tests,
        "pages": report.pages,
        "chains": chains.parts,
    }
    text = msgspec.json.format(msgspec.json.encode(document)).decode()
    return text if text.isascii() else re.sub(r"[^\0-~]+", _json_escape, text)


def _json_escape(found: re.Match[str]) -> str:
    """Write characters as JSON escapes, with surrogate pairs where they need them."""
    return "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")


def render(report: ImpactReport, cache: Cache, *, markdown: bool = False, whole: bool = False) -> str:
    """Return a report for people. Unless `whole`, it shows the surest blocks and counts the rest."""
    # JSON needs no Jinja.
    from mkdocs_repoplan.site.compiled_templates import CompiledTemplates

    limit = None if whole else MAX_ROWS
    tests, levels_in_order = {test.id for test in report.tests}, list(Level)

    def rank(each: Impacted) -> tuple[object, ...]:
        return levels_in_order.index(each.level), each.id in tests, each.via is not None, len(each.chain)

    ranked = sorted(report.impacted, key=rank)
    blocks_by_change: dict[Change, list[Impacted]] = defaultdict(list)
    for each in ranked[:limit]:
        blocks_by_change[each.change].append(each)
    new_files = {change.id for change in report.changes if change.kind is ChangeKind.ADDED}
    # A new file's definitions are listed only if they affect something.
    listed = [
        c
        for c in report.changes
        if whole or c in blocks_by_change or c.id == c.path or c.path not in new_files
    ]
    chosen = set(
        sorted(listed, key=lambda c: (c not in blocks_by_change, c.kind is ChangeKind.UNPARSED))[:limit]
    )
    levels = Counter(each.level for each in ranked)
    environment = make_environment("impact")
    environment.filters.update(
        count=count, code=_code_span if markdown else str, worded=_with_code_span, fenced=_code_block
    )
    name = "report.md" if markdown else "tree.txt"
    environment.bytecode_cache = compiled = CompiledTemplates(f"impact-{name}", environment, cache)
    text = environment.get_template(f"{name}.jinja").render(
        report=report,
        is_diff=any(change.kind is not ChangeKind.ASSUMED for change in report.changes),
        limit=None if whole else _MAX_LISTED,
        system_rows=group_alike(report.system_changes),
        max_rows=limit,
        commands=report.test_commands if whole else _within(report.test_commands, _MAX_COMMAND_TEXT),
        trees=[
            (change, list(_tree(blocks_by_change[change]))) for change in report.changes if change in chosen
        ],
        levels=", ".join(f"{levels[level]} {level}" for level in Level if levels[level]),
        rest=Counter(each.path for each in ranked[len(ranked[:limit]) :]),
        tests=report.tests[: None if whole else _MAX_LISTED],
        test_files=Counter(test.path for test in report.tests),
    )
    compiled.save()
    return text


def group_alike(changes: Sequence[SystemChange]) -> list[list[SystemChange]]:
    """Group the records that changed in the same way, as all routes do that get one new middleware."""
    groups = defaultdict(list)
    for each in changes:
        groups[(each.kind, each.details) if each.change is Difference.CHANGED else each].append(each)
    return list(groups.values())


def _within(commands: Sequence[str], length: int) -> list[str]:
    """Return the first commands that together are no longer than this."""
    totals = accumulate(map(len, commands))
    return [command for command, total in zip(commands, totals, strict=True) if total <= length]


def _tree(blocks: list[Impacted]) -> Iterator[_Row]:
    """Yield the blocks depth first, each below the block through which it is affected."""
    shown = {each.id for each in blocks}
    below = defaultdict(list)
    for each in blocks:
        below[each.via if each.via in shown else None].append(each)
    pending = _rows(below.pop(None, []), ())
    while pending:
        yield (row := pending.pop())
        pending += _rows(below.pop(row.block.id, []), row.ends)


def _rows(blocks: list[Impacted], above: tuple[bool, ...]) -> list[_Row]:
    """Return the rows of some siblings in reverse, ready to be pushed on a stack."""
    above = above[: _MAX_INDENTATION - 1]
    return [_Row(each, (*above, each is blocks[-1])) for each in reversed(blocks)]


def _code_span(text: str) -> str:
    """Put text in a code span, where it can neither format nor mention anyone."""
    text = text if text.strip() else '""'  # An empty span would open one that ends at the next name.
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " * ("`" in text)
    return f"{fence}{space}{' '.join(text.split())}{space}{fence}"


def _code_block(lines: Sequence[str]) -> str:
    """Put commands in a fenced block that none of them can close."""
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}sh\n{text}\n{fence}"


def _with_code_span(reason: str) -> str:
    """Mark the name in a reason such as "calls total" as code."""
    return re.sub(r"([a-z ]+ )(.+)", lambda found: found[1] + _code_span(found[2]), reason, count=1)
