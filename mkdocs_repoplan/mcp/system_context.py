"""What the system model adds to the answer of `task_context`."""

from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.flows.starts import start_at
from mkdocs_repoplan.analysis.search_index import Hit
from mkdocs_repoplan.changes.impact import Version, assumed_change
from mkdocs_repoplan.changes.impact.entry_points import entries_reaching
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.mcp.system_answers import first_names, row, step_lines, trace
from mkdocs_repoplan.mcp.system_lookup import records_mentioned
from mkdocs_repoplan.mcp.workspace import View
from mkdocs_repoplan.system.model import DataEntity, EntryPoint, Setting
from mkdocs_repoplan.system.summary import Record

_NAMED_RECORDS = 4
_NAMED_ENTRY_POINTS = 3
_PROMOTED_STEPS = 3
_SEARCHED_HITS = 3
"""The search for entry points may cross the whole graph, so only the first hits get one."""
_LEADING_HITS = 3
"""If a task names no entry point, the flow is that of a handler among so many of the best hits."""


class SystemContext:
    """The records that a task names, and the flow of the entry point that it is most about."""

    def __init__(self, view: View, task: str, hits: Sequence[Hit]) -> None:
        self._view, self._graph, self._system = view, view.run.graph, view.run.system
        self._named = records_mentioned(task, self._system)[:_NAMED_RECORDS]
        self._hits = hits
        entries = [record for record in self._named if isinstance(record, EntryPoint)]
        for hit in hits[:_LEADING_HITS]:
            entries += self._handled_by(hit)
        self._entry = entries[0] if entries else None
        self._steps = trace(view, start_at(self._entry)) if self._entry else ()

    def leading_code(self) -> Iterator[Hit]:
        """Yield the code of the records that the task names, then the best hits on a named one's flow."""
        for record in self._named:
            symbol = self._graph.symbols.get(_symbol_id(record) or "")
            if isinstance(record, EntryPoint) and record.body:
                yield Hit(record.body.path, record.body.start, record.body.end, None, 0)
            elif symbol and symbol.kind is not Kind.FILE:
                yield Hit(symbol.path, symbol.start, symbol.end, symbol, 0)
            else:
                yield Hit(record.place.path, record.place.start, record.place.end, None, 0)
        if self._entry in self._named:
            called = {step.id for step in self._steps if step.depth}
            yield from [hit for hit in self._hits if hit.symbol and hit.symbol.id in called][:_PROMOTED_STEPS]

    def opening(self) -> list[str]:
        """Return a row for each named record, and then the flow."""
        lines = [row(record) for record in self._named]
        if self._entry and len(self._steps) > 1:
            lines += [f"Flow of {self._entry.label}:", *step_lines(self._steps)]
        return lines

    def entry_points_of(self, symbol: Symbol, rank: int) -> list[str]:
        """Return a line that names the entry points which the hit of some rank handles, or that reach it."""
        entries = self._system.entry_points
        if handled := [each.label for each in entries if symbol.id in (each.handler, each.handler_class)]:
            return [f"Handles: {first_names(handled, _NAMED_ENTRY_POINTS)}"]
        if rank >= _SEARCHED_HITS:
            return []
        now = Version(self._view.run.inventory, self._graph)
        reached = entries_reaching([assumed_change(symbol)], [], now, now, self._system).entries
        reaching = [each.entry.label for each in reached if each.certain]
        return [f"Reached from: {first_names(reaching, _NAMED_ENTRY_POINTS)}"] if reaching else []

    def _handled_by(self, hit: Hit) -> Iterator[EntryPoint]:
        for entry in self._system.entry_points:
            if body := entry.body:
                if body.path == hit.path and body.start <= hit.start and hit.end <= body.end:
                    yield entry
            elif hit.symbol and entry.handler == hit.symbol.id:
                yield entry


def _symbol_id(record: Record) -> str | None:
    if isinstance(record, EntryPoint):
        return record.handler or record.handler_class
    if isinstance(record, DataEntity):
        return record.id
    return record.reader if isinstance(record, Setting) else None
