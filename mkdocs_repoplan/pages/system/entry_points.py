"""A table of routes, jobs or events: what starts each, what it runs, and what that does."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from http import HTTPMethod

from msgspec import structs

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.markup import BlockKind, sentences
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Citation, Code, Line
from mkdocs_repoplan.pages.sections import doc_blocks, first_sentence, summarise, table_and_bare_names
from mkdocs_repoplan.pages.system.cells import code_cell, first_few, joined, symbol_cell, symbol_name
from mkdocs_repoplan.pages.system.effects import describe_effects
from mkdocs_repoplan.pages.system.guards import list_guards, routine_guards
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import EffectKind, EntryKind, EntryPoint

_MAX_CALLERS = 3
_MAX_CALLEES = 4
_MAX_SHARERS = 4
"""A function that more handlers call says nothing of any one of them."""
_ROUTE_IN_DOC = re.compile(r"\A\s*(swagger:.*|(\{@code |`)?(GET|POST|PUT|PATCH|DELETE) +/\S*( *[-:] )?)\s*")
"""Opens a handler's documentation, and only repeats its route."""
_FILLER_WORDS = frozenset({"a", "an", "the", "handle", "handler", "route", "endpoint", "view", "for"})
_FREQUENCY = re.compile(
    r"\b((every|each|once an?) (\d+ )?(second|minute|hour|day|night|week|month|\w+day)s?"
    r"|everyday|hourly|daily|nightly|weekly|monthly)\b",
    re.I,
)
_OPTIONAL_PARAMETER = re.compile(
    r"\{(\w+)(?::\w+)*\?\}|/:(\w+)\?|[({]/:(\w+)[)}(]|\[\[(?:\.\.\.)?(\w+)\]\](?=[/.])"
)
"""`{id?}`, `/:id?`, `(/:id)` or, in the name of a file, `[[id]]`."""
_PATH_LINES = 2
"""The first lines of a route's declaration, which hold its path."""
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
"""In the order in which a resource is usually explained."""


def entry_point_table(
    entries: Sequence[EntryPoint], context: PageContext, stated_guards: Collection[str] = ()
) -> tuple[Block, ...]:
    """Return a row for each of some entry points of one kind. Routes that differ only in method share one.

    `stated_guards` are those that the text above the table names: a row mentions one only if it lacks it.
    """
    methods: dict[EntryPoint, list[str]] = defaultdict(list)
    for entry in sorted(entries, key=_reading_order):
        methods[structs.replace(entry, method=None)].append(entry.method or "")
    routine = routine_guards(context)
    rows = []
    for entry in methods:
        trigger = _trigger(entry, ", ".join(filter(None, methods[entry])), context)
        schedule = joined([code_cell(entry.schedule, entry.place), explain_schedule(entry, context)])
        behaviour = _behaviour(entry, stated_guards, routine, context)
        if _only_repeats_path(behaviour, entry, context):
            # It joins the bare names, and still leads to its code.
            trigger, behaviour = joined([trigger, _handler(entry, context)], " → "), ()
        rows.append((trigger, schedule, behaviour))
    first_title = context.wording.text(f"entry_points.kinds.{entries[0].kind}")
    titles = (first_title, *context.wording.columns("entry_points"))
    return table_and_bare_names(titles, rows, context.wording, is_wide=True)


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


def explain_schedule(entry: EntryPoint, context: PageContext) -> Line:
    """Quote the sentence after a handler's summary that says in words when it runs."""
    handler = context.graph.symbols.get(entry.handler or "")
    if not entry.schedule or not handler:
        return ()
    blocks = doc_blocks(handler, context)
    said = [each for block in blocks if block.kind is BlockKind.PARAGRAPH for each in sentences(block.text)]
    return first_sentence(next(filter(_FREQUENCY.search, said[1:]), ""), handler.path)


def _only_repeats_path(behaviour: Line, entry: EntryPoint, context: PageContext) -> bool:
    """True if all that is said of a route is "Runs `JobsController.run`", and its path is `/jobs/run`."""
    handler = context.graph.symbols.get(entry.handler or "")
    if entry.kind is not EntryKind.ROUTE or entry.condition or handler is None:
        return False
    runs = context.wording.line("entry_points.runs", handler_and_guards=_handler(entry, context))
    return behaviour == runs and _only_names(handler.name, entry)


def _reading_order(entry: EntryPoint) -> tuple[str, int]:
    return entry.name, _METHODS.index(entry.method) if entry.method in _METHODS else len(_METHODS)


def _with_optional_marks(route: EntryPoint, context: PageContext) -> str:
    """Return a route's path, with `{name?}` for each parameter that its declaration makes optional."""
    if "{" not in route.name:
        return route.name
    lines = source_lines(context.inventory, route.place.path)[route.place.start - 1 : route.place.end]
    path = route.name
    for found in _OPTIONAL_PARAMETER.finditer(" ".join([route.place.path, *lines[:_PATH_LINES]])):
        name = found[found.lastindex or 0]
        path = path.replace(f"{{{name}}}", f"{{{name}?}}")
    return path


def _trigger(entry: EntryPoint, methods: str, context: PageContext) -> Line:
    """Return the name, and when it applies."""
    is_route = entry.kind is EntryKind.ROUTE
    name = (cite_place(entry.place, _with_optional_marks(entry, context) if is_route else entry.name),)
    return joined([(methods,) if methods else (), name, describe_condition(entry, context)])


def _handling(
    entry: EntryPoint, stated_guards: Collection[str], routine: Collection[str], context: PageContext
) -> Line:
    """Return a sentence with the handler, and the guards that set it apart."""
    wording = context.wording
    phrases = [_handler(entry, context)]
    if own := [guard for guard in entry.guards if guard.name not in (*stated_guards, *routine)]:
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
        return ()
    if entry.kind is EntryKind.JOB and symbol.qualname.endswith(entry.name):
        return ()
    place = entry.place
    is_declared_there = symbol.path == place.path and symbol.start <= place.end and place.start <= symbol.end
    is_named_so = entry.kind is not EntryKind.EVENT and entry.name in symbol.qualname
    if is_declared_there and (is_named_so or symbol.name in (*HTTPMethod.__members__, "default")):
        return ()
    return symbol_cell(symbol.id, context)


def _summary(entry: EntryPoint, handler: Symbol | None, context: PageContext) -> Line:
    """Return the authors' first sentence on an entry point or its handler, without a repeat of the route."""
    if entry.description and not _only_names(entry.description, entry):
        return first_sentence(entry.description, entry.place.path)
    if not handler or not summarise(handler, context):
        return ()
    doc = _ROUTE_IN_DOC.sub("", handler.doc)
    if doc != handler.doc:
        doc = doc[:1].upper() + doc[1:]
    if not doc[:1].strip("@-") or _only_names(doc, entry):
        return ()
    return first_sentence(doc, handler.path, context.inventory.files[handler.path].language)


def _only_names(text: str, entry: EntryPoint) -> bool:
    """True for a text such as `Get orders` on `GET /orders`."""
    return set(lower_words(text)) - _FILLER_WORDS <= set(lower_words(entry.label))


def _callees(entry: EntryPoint, context: PageContext) -> Line:
    """Name the repository's functions that a handler calls, other than its decorators.

    Of a route's, the checks and the helpers that many handlers share are left out.
    """
    graph, body = context.graph, entry.body
    owner = graph.symbol_at(body.path, body.start).id if body else entry.handler
    if owner is None or owner not in graph.symbols:
        return ()
    lines = source_lines(context.inventory, graph.symbols[owner].path)
    called: dict[str, Line] = {}
    for edge in graph.outgoing(owner, Relation.CALLS):
        is_inside = body is None or body.start <= edge.line <= body.end
        line = "".join(lines[edge.line - 1 : edge.line]).lstrip()
        is_shared = edge.target in context.check_ids or context.handler_calls[edge.target] > _MAX_SHARERS
        if entry.kind is EntryKind.ROUTE and is_shared:
            continue
        if is_inside and graph.symbols[edge.target].kind in CALLABLES and not line.startswith("@"):
            called[edge.target] = symbol_cell(edge.target, context)
    names = first_few(list(called.values()), _MAX_CALLEES, context)
    return context.wording.line("entry_points.callees", names=names) if names else ()


def _is_told_by_callees(entry: EntryPoint, context: PageContext, *, has_work: bool) -> bool:
    """Say whether to name what a handler calls. One with several HTTP methods calls for each its own."""
    if entry.kind is not EntryKind.ROUTE:
        return not has_work or entry.body is not None
    if has_work:
        return False
    routes = context.analysis.system.entry_points
    return (
        len({each.method for each in routes if (each.handler, each.body) == (entry.handler, entry.body)}) == 1
    )


def _behaviour(
    entry: EntryPoint, stated_guards: Collection[str], routine: Collection[str], context: PageContext
) -> Line:
    """Return the authors' word on an entry point or its handler, what it does and how, and what starts it."""
    handler = context.graph.symbols.get(entry.handler or "")
    summary = _summary(entry, handler, context)
    # No job is there only to read, so the functions that it calls say more.
    only_reads = entry.kind is EntryKind.JOB and all(each.kind is EffectKind.READ for each in entry.effects)
    subject = f"{entry.name} {handler.qualname if handler else ''}"
    work = joined([summary, () if only_reads else describe_effects(entry.effects, context, subject)])
    if _is_told_by_callees(entry, context, has_work=bool(work)):
        work = joined([work, _callees(entry, context)])
    said = joined([work, _handling(entry, stated_guards, routine, context), describe_callers(entry, context)])
    if not said and entry.kind is EntryKind.JOB and not entry.schedule:
        return context.wording.line("entry_points.never_queued")
    return said
