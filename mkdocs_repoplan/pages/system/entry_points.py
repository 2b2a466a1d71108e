"""A table of routes, jobs or events: what starts each, what it runs, and what that does."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line, Table
from mkdocs_repoplan.pages.sections import first_sentence, make_table, summarise
from mkdocs_repoplan.pages.system.cells import code_cell, first_few, joined, symbol_cell, symbol_name
from mkdocs_repoplan.pages.system.effects import describe_effects
from mkdocs_repoplan.system.model import EntryPoint, Guard

_MAX_CALLERS = 3
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
"""In the order in which a resource is usually explained."""


def entry_point_table(
    entries: Sequence[EntryPoint], context: PageContext, stated_guards: Collection[str] = ()
) -> Table:
    """Return a row for each of some entry points of one kind. Routes that differ only in method share one.

    `stated_guards` are those that the text above the table names: a row mentions one only if it lacks it.
    """
    methods: dict[EntryPoint, list[str]] = defaultdict(list)
    for entry in sorted(entries, key=_reading_order):
        methods[structs.replace(entry, method=None)].append(entry.method or "")
    rows = [
        (
            _trigger(entry, ", ".join(filter(None, methods[entry])), context),
            code_cell(entry.schedule, entry.place),
            _behaviour(entry, stated_guards, context),
        )
        for entry in methods
    ]
    first_title = context.wording.text(f"entry_points.kinds.{entries[0].kind}")
    return replace(make_table((first_title, *context.wording.columns("entry_points")), rows), is_wide=True)


def common_guards(entries: Sequence[EntryPoint], share: float = 1) -> dict[str, Guard]:
    """Return by name the guards that at least this share of several entry points have."""
    guards: dict[str, Guard] = {}
    counts = Counter[str]()
    for entry in entries:
        counts.update({guard.name for guard in entry.guards})
        for guard in entry.guards:
            guards.setdefault(guard.name, guard)
    return {name: guard for name, guard in guards.items() if counts[name] >= max(2, share * len(entries))}


def list_guards(guards: Iterable[Guard], context: PageContext) -> Line:
    """List guards in the order in which they run. Each cites where it is attached."""
    cited: dict[str, Line] = {}
    for guard in guards:
        line: Line = (cite_place(guard.place, guard.name),)
        if condition := code_cell(guard.condition, guard.place):
            line = context.wording.line("entry_points.conditional_guard", guard=line, condition=condition)
        cited.setdefault(guard.name, line)
    return context.wording.listed(cited.values())


def describe_callers(entry: EntryPoint, context: PageContext) -> Line:
    """Say which code calls a route, queues a job or sends an event."""
    callers: dict[str, Citation] = {}
    for caller in entry.callers:
        callers.setdefault(caller.name, cite_place(caller.place, symbol_name(caller.name, context)))
    if not callers:
        return ()
    names = first_few(list(callers.values()), _MAX_CALLERS, context)
    return context.wording.line(f"entry_points.callers.{entry.kind}", names=names)


def describe_condition(entry: EntryPoint, context: PageContext) -> Line:
    """Say under which condition an entry point exists, if it has one."""
    condition = code_cell(entry.condition, entry.place)
    return context.wording.line("entry_points.condition", condition=condition) if condition else ()


def _reading_order(entry: EntryPoint) -> tuple[str, int]:
    return entry.name, _METHODS.index(entry.method) if entry.method in _METHODS else len(_METHODS)


def _trigger(entry: EntryPoint, methods: str, context: PageContext) -> Line:
    """Return the name, and when it applies."""
    name = (cite_place(entry.place, entry.name),)
    return joined([(methods,) if methods else (), name, describe_condition(entry, context)])


def _handling(entry: EntryPoint, stated_guards: Collection[str], context: PageContext) -> Line:
    """Return a sentence with the handler, and the guards that set it apart."""
    wording = context.wording
    phrases = [_handler(entry, context)]
    if own := [guard for guard in entry.guards if guard.name not in stated_guards]:
        phrases.append(wording.line("entry_points.guards", names=list_guards(own, context)))
    present = {guard.name for guard in entry.guards}
    if lacking := [Code(name) for name in stated_guards if name not in present]:
        phrases.append(wording.line("entry_points.without_guards", names=wording.listed(lacking)))
    how = joined(phrases, wording.text("lists.separator"))
    return wording.line("entry_points.runs", handler_and_guards=how) if how else ()


def _handler(entry: EntryPoint, context: PageContext) -> Line:
    """Cite the code that runs, unless the entry point's own name and citation say as much."""
    symbol = context.graph.symbols.get(entry.handler or entry.handler_class or "")
    if symbol is None:
        lines = entry.body and cite_place(entry.body)
        return context.wording.line("entry_points.unnamed", lines=lines) if lines else ()
    place = entry.place
    is_declared_there = symbol.path == place.path and symbol.start <= place.end and place.start <= symbol.end
    return () if is_declared_there and entry.name in symbol.qualname else symbol_cell(symbol.id, context)


def _behaviour(entry: EntryPoint, stated_guards: Collection[str], context: PageContext) -> Line:
    """Return the authors' word on an entry point or its handler, what it does and how, and what starts it."""
    handler = context.graph.symbols.get(entry.handler or "")
    summary = first_sentence(entry.description, entry.place.path) or summarise(handler, context)
    effects = describe_effects(entry.effects, context)
    return joined(
        [summary, effects, _handling(entry, stated_guards, context), describe_callers(entry, context)]
    )
