"""Writes the answers of the tools `system` and `flow`.

An application has hundreds of routes and settings. So `system` gives an overview, then one row for each
record that fits, and all that is known only of a record that is asked for by name.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from mkdocs_repoplan.analysis.flows.export import step_details
from mkdocs_repoplan.analysis.flows.model import ConditionKind, FlowStart, FlowStep, StepCondition, StepKind
from mkdocs_repoplan.analysis.flows.starts import start_at, start_named
from mkdocs_repoplan.analysis.flows.tracer import trace_one
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.mcp.lookup import did_you_mean, find_passage, find_symbol
from mkdocs_repoplan.mcp.system_lookup import kind_of, records_called, records_of, records_with_words
from mkdocs_repoplan.mcp.workspace import View
from mkdocs_repoplan.system.model import DataEntity, EffectKind, EntryKind, EntryPoint, Place, Setting, System
from mkdocs_repoplan.system.summary import Record, facts_of, label_of

_NAMED_IN_OVERVIEW = 40
_NAMED_OTHERS = 10
_LARGE_ROUTE_GROUP = 20
"""The routes under a prefix that has more are told apart by their next segment."""


def system(view: View, query: str, kind: str) -> list[str]:
    """Return the overview, the rows of the records that fit, or the details of the one that is named."""
    model = view.run.system
    if not query.strip() and not kind:
        return _overview(model)

    def of_kind(records: list[Record]) -> list[Record]:
        return [each for each in records if kind in ("", kind_of(each))]

    called = of_kind(records_called(query, model))
    fitting = of_kind(records_with_words(query, model) if query.strip() else records_of(model))
    others = [each for each in fitting if each not in called]
    lines = [line for each in called for line in (row(each), *_details(view, each))]
    if not called:
        lines = [row(each) for each in others]
    elif others:
        lines.append(f"Others with these words: {first_names(map(label_of, others), _NAMED_OTHERS)}")
    if not lines:
        names = [each.name for each in of_kind(records_of(model))]
        lines = [f"Nothing fits.{did_you_mean(query, names)} Give fewer words, or none for an overview."]
    gaps = [gap for gap in model.gaps if kind and gap.about == kind]
    return lines + [f"{cited(gap.place)} seen, but not read: {gap.reason}" for gap in gaps]


def flow(view: View, name: str) -> list[str]:
    """Return the steps of an entry point or a function, in the order in which they run."""
    start = _start(view, name)
    steps = trace(view, start)
    if not steps:
        raise SymbolError(
            f"{start.name} has no code whose calls can be followed. Name an entry point, or a function "
            "outside tests. `calls` lists the calls of any symbol."
        )
    note = "The main calls in their order, each cited where it is made. `calls` lists all of one function's."
    return [*([row(start.entry)] if start.entry else []), note, *step_lines(steps)]


def trace(view: View, start: FlowStart) -> Sequence[FlowStep]:
    """Return the steps that follow from a start."""
    return trace_one(view.run.analysis, start).steps


def step_lines(steps: Iterable[FlowStep]) -> Iterator[str]:
    """Yield a line for each step. An early return is told once, though it holds for all that follow it."""
    told: set[StepCondition] = set()
    for step in steps:
        conditions = tuple(each for each in step.conditions if each not in told)
        told.update(each for each in conditions if each.kind is ConditionKind.EARLY_RETURN)
        name = f"guard {step.name}" if step.kind is StepKind.GUARD else step.name
        details = step_details(structs.replace(step, conditions=conditions))
        yield "  " * step.depth + "; ".join([f"{cited(step.place)} {name}", *details])


def row(record: Record) -> str:
    """Return a record's citation, kind, name and main facts, on one line."""
    name, facts = label_of(record), facts_of(record)
    return " ".join(f"{cited(record.place)} {kind_of(record)} {name}{': ' if facts else ''}{facts}".split())


def cited(place: Place) -> str:
    """Return a citation such as `shop/cart.py:L3-L9`."""
    return f"{place.path}:L{place.start}-L{place.end}"


def first_names(names: Iterable[str], most: int) -> str:
    """Join the first of some names, each once, and count the rest."""
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:most]) + (f" and {len(unique) - most} more" if unique[most:] else "")


def _start(view: View, name: str) -> FlowStart:
    """Return the start that a name, a URL or a citation means."""
    entries = [each for each in records_called(name, view.run.system) if isinstance(each, EntryPoint)]
    labels = list(dict.fromkeys(each.label for each in entries))
    if len(labels) == 1:
        return start_at(entries[0])
    if labels:
        raise SymbolError(f"{name!r} fits {len(labels)} entry points: {', '.join(labels)}. Give one in full.")
    is_entry_name = name.strip().startswith("/") or " " in name.strip()
    if not is_entry_name or find_passage(view, name):
        name = find_symbol(view, name).id
    return start_named(name, view.run.analysis)


def _overview(model: System) -> list[str]:
    """Name all but the routes and the optional settings, which are counted."""
    if not records_of(model):
        return ["No process, entry point, entity or setting was found. For a library, use `wiki`."]
    routes = model.of_kind(EntryKind.ROUTE)
    lists = {
        "Jobs": [each.name for each in model.of_kind(EntryKind.JOB)],
        "Commands": [each.name for each in model.of_kind(EntryKind.COMMAND)],
        "Events": [each.name for each in model.of_kind(EntryKind.EVENT)],
        "Entities": [each.name for each in model.entities],
        "Required settings": [each.name for each in model.settings if each.required],
        "Other settings": [each.name for each in model.settings if not each.required],
    }
    lines = [row(each) for each in model.processes]
    if routes:
        groups = (f"{prefix} ({number})" for prefix, number in _route_groups(routes).most_common())
        lines.append(f"Routes ({len(routes)}): {first_names(groups, _NAMED_IN_OVERVIEW)}")
    for label, names in lists.items():
        if names:
            lines.append(f"{label} ({len(names)}): {first_names(names, _NAMED_IN_OVERVIEW)}")
    if model.gaps:
        lines.append(f"Declarations that were seen but not read: {len(model.gaps)}. Lists may be partial.")
    return [*lines, "Give a name or words as `query`, or a `kind`, for places and details."]


def _route_groups(routes: Sequence[EntryPoint]) -> Counter[str]:
    """Count the routes by their shortest prefix that has few enough, or that a parameter follows."""
    paths = [route.name.partition("/{")[0].strip("/").split("/") for route in routes]
    sizes = Counter(tuple(path[:length]) for path in paths for length in range(1, len(path) + 1))
    groups: Counter[str] = Counter()
    for path in paths:
        prefixes = (path[:length] for length in range(1, len(path)))
        prefix = next((each for each in prefixes if sizes[tuple(each)] <= _LARGE_ROUTE_GROUP), path)
        groups["/" + "/".join(prefix)] += 1
    return groups


def _details(view: View, record: Record) -> Iterator[str]:
    """Yield the indented lines that follow the row of a record that was asked for by name."""
    if isinstance(record, EntryPoint):
        lines = _entry_details(view, record)
    elif isinstance(record, DataEntity):
        lines = _entity_details(record, view.run.system)
    elif isinstance(record, Setting):
        lines = _setting_details(record)
    else:
        return
    yield from (f"  {' '.join(line.split())}" for line in lines)


def _entry_details(view: View, entry: EntryPoint) -> Iterator[str]:
    if entry.description:
        yield entry.description
    if handler := entry.body or view.run.graph.symbols.get(entry.handler or entry.handler_class or ""):
        yield f"{handler.path}:L{handler.start}-L{handler.end} handler"
    for guard in entry.guards:
        yield f"{cited(guard.place)} guard {guard.label}"
    for effect in entry.effects:
        way = " > ".join(call.name.rpartition("::")[2] for call in effect.chain)
        yield f"{cited(effect.place)} {effect.kind} {effect.target}{' through ' if way else ''}{way}"
    for caller in entry.callers:
        yield f"{cited(caller.place)} started by {caller.name.rpartition('::')[2]}"


def _entity_details(entity: DataEntity, model: System) -> Iterator[str]:
    for field in entity.fields:
        states = f", one of {', '.join(field.states)}" if field.states else ""
        yield f"{field.name}: {field.type}{states}" if field.type else field.name + states
    for relation in entity.relations:
        yield f"{relation.name}: {relation.cardinality} {relation.target} {relation.cascade or ''}"
    for label, kind in ("Written by", EffectKind.WRITE), ("Read by", EffectKind.READ):
        if users := [each.label for each in model.entry_points if entity.name in each.targets(kind)]:
            yield f"{label}: {first_names(users, _NAMED_IN_OVERVIEW)}"


def _setting_details(setting: Setting) -> Iterator[str]:
    if setting.description:
        yield setting.description
    if setting.aliases:
        yield f"Also called {', '.join(setting.aliases)}"
    for read in setting.other_reads:
        yield f"{cited(read.place)} also reads it"
