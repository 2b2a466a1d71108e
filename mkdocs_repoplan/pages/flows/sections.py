"""Makes the section of a flow: a diagram of its main path, and its numbered steps."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mkdocs_repoplan.analysis.flows.model import (
    Flow,
    FlowStart,
    FlowStep,
    StepKind,
)
from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows import sentences
from mkdocs_repoplan.pages.flows.placement import ToldFlow, is_written_in, steps_below
from mkdocs_repoplan.pages.model import (
    Arrow,
    Box,
    CallSequence,
    Citation,
    Code,
    Heading,
    Line,
    PageLink,
    Sample,
    Section,
    Step,
    Steps,
    Stroke,
)
from mkdocs_repoplan.pages.sections import summarise
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.pages.system.entry_points import describe_callers
from mkdocs_repoplan.pages.system.guards import routine_guards
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import Cited, EntryKind, EntryPoint

_MIN_LANES = 3
_MAX_LANES = 5
_MAX_SOURCES = 3
_MAX_CODE_LINES = 12
_LONGEST_CODE_LINE = 200
_MAX_ALTERNATIVES = 4
_LONGEST_COMMENT = 240
_ERROR_HELPER = re.compile(r"([a-z]Err(or)?|_err(or)?)s?$")
_SENTENCE_END = re.compile(r"(?<=[a-z)`]{2}[.!?])\s")


def flow_sections(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the flows that a page tells or, if another page tells its main operation, a link there."""
    if told := context.flows.on_page(page.slug):
        return [_section(each, context) for each in told]
    if passing := context.flows.passing_through(page.slug):
        start, other = passing
        cited = cite_symbol(context.graph.symbols[start.id], start.name)
        there = PageLink(other.page.slug, other.page.title)
        link = context.wording.paragraph("flow.told_elsewhere", name=cited, page=there)
        heading = context.wording.heading(f"flow.headings.{_heading_kind(start)}", name=start.name)
        return [Section("flow-link", heading, (link,), (cite_symbol(context.graph.symbols[start.id]),))]
    return []


def link_to_flow(told: ToldFlow, context: PageContext) -> PageLink:
    """Return a link to the page that tells a flow, under the flow's heading."""
    return PageLink(told.page.slug, _heading(told.flow, context))


def _heading_kind(start: FlowStart) -> str:
    return start.entry.kind if start.entry else start.kind


def _heading(flow: Flow, context: PageContext) -> str:
    return context.wording.text(f"flow.headings.{_heading_kind(flow.start)}", name=flow.start.name)


def _section(told: ToldFlow, context: PageContext) -> Section:
    flow, start = told.flow, told.flow.start
    is_main = any(each is told for each in context.flows.main_flows)
    diagram = _diagram(flow, context) if is_main else None
    steps = Steps(tuple(_steps(told, context)), context.wording.text("flow.code"))
    on_path = [_citation(step, context, labelled=False) for step in flow.steps if step.is_on_main_path]
    sources = dict.fromkeys([*on_path[: _MAX_SOURCES - 1], *on_path[-1:]])
    has_own_handler = not start.entry or (start.entry.handler and not start.entry.handler_class)
    key = f"flow:{start.id if has_own_handler else start.name}"
    blocks = (diagram, steps) if diagram else (steps,)
    return Section(key, Heading(_heading(flow, context)), blocks, tuple(sources))


def _steps(told: ToldFlow, context: PageContext) -> Iterator[Step]:
    """Word the steps. One that only passes a call on is told in the sentence of the next."""
    steps = told.flow.steps
    callers: list[FlowStep] = []
    entry = told.flow.start.entry
    routine = routine_guards(context)
    relays: list[FlowStep] = []  # The steps that wait to be told with the next.
    joined_depths: list[int] = []  # Of the callers that have no line, and so indent nothing.
    for index, step in enumerate(steps):
        callers[step.depth :] = [step]
        caller = Code(callers[-2].name if step.depth else "")
        inside = steps_below(steps, index)
        following = next(
            (each for each in steps[index + len(inside) + 1 :][:1] if each.depth == step.depth), None
        )
        symbol = context.graph.symbols.get(step.id or "")
        details = [
            _description(step, symbol, context),
            _trigger(entry, context) if entry and step.kind is StepKind.START else (),
            sentences.event(step, context),
            sentences.outcomes(step.outcomes, context),
            sentences.errors(step.raises, context),
            _alternatives(step, context),
            _omitted("flow.omitted_before", step.omitted_before, caller, context),
            _omitted("flow.omitted_after", step.omitted_after, caller, context),
            sentences.return_after(step, following, caller, context),
        ]
        is_bare = not (any(details) or step.comment)
        if is_bare and not inside and step.kind is StepKind.GUARD and step.name in routine:
            continue
        joined_depths = [depth for depth in joined_depths if depth < step.depth]
        if is_bare and _passes_call_on(step, inside, context):
            relays.append(step)
            joined_depths.append(step.depth)
            continue
        first = relays[0] if relays else step
        if step.kind is StepKind.START:
            action = _opening(step, told.flow.start, context, has_details=any(details))
        else:
            callee = (_citation(step, context),) if inside else _with_link_to_steps(step, told, context)
            callee = _through(relays, callee, context)
            action = _action(first, callers[first.depth - 1] if first.depth else None, callee, context)
        line = joined([sentences.lead_in(first, context), action, *details])
        depth = step.depth - len(joined_depths)
        yield Step(line, depth, _short_comment(step.comment), *_code(step, context))
        relays = []


def _passes_call_on(step: FlowStep, inside: Sequence[FlowStep], context: PageContext) -> bool:
    """True for a call inside which there is one step: a plain call, under no condition that is told."""
    calls = [each for each in inside if each.depth == step.depth + 1]
    if step.kind is not StepKind.CALL or not step.id or len(calls) != 1:
        return False
    call = calls[0]
    is_plain = call.kind is StepKind.CALL and is_written_in(call, step, context.graph)
    return is_plain and not sentences.lead_in(call, context)


def _through(relays: Sequence[FlowStep], callee: Line, context: PageContext) -> Line:
    """Put the functions that pass a call on before the one that it reaches."""
    for relay in reversed(relays):
        callee = context.wording.line("flow.passed_on", through=_citation(relay, context), callee=callee)
    return callee


def _trigger(entry: EntryPoint, context: PageContext) -> Line:
    """Say what sets an entry point off: a screen or other code, or a schedule."""
    schedule = Code(entry.schedule or "", cite_place(entry.place))
    timed = context.wording.line("flow.schedule", schedule=schedule) if entry.schedule else ()
    return joined([describe_callers(entry, context), timed])


def _omitted(key: str, calls: Sequence[Cited], caller: Code, context: PageContext) -> Line:
    names = [cite_place(each.place, each.name) for each in calls if not _ERROR_HELPER.search(each.name)]
    return context.wording.line(key, caller=caller, names=context.wording.listed(names)) if names else ()


def _citation(step: FlowStep, context: PageContext, *, labelled: bool = True) -> Citation:
    """Cite what a step runs, or else the call."""
    symbol, label = context.graph.symbols.get(step.id or ""), step.name if labelled else ""
    return cite_symbol(symbol, label) if symbol else cite_place(step.place, label)


def _opening(step: FlowStep, start: FlowStart, context: PageContext, *, has_details: bool) -> Line:
    """Say where a flow begins. A job that is named after its code is not said to run as itself."""
    kind = _heading_kind(start)
    if step.name == start.name and not step.id:
        kind = "unnamed"
    elif kind == EntryKind.JOB and start.name in step.name:
        kind = "label" if has_details else "function"
    return context.wording.line(f"flow.starts.{kind}", symbol=_citation(step, context), name=Code(start.name))


def _action(step: FlowStep, caller: FlowStep | None, cited: Line, context: PageContext) -> Line:
    wording = context.wording
    calling = Code(caller.name if caller else "")
    if step.kind is StepKind.PASSED:
        receiver = Code(step.conditions[-1].text)
        return wording.line("flow.actions.passed", caller=calling, callee=cited, receiver=receiver)
    is_call = step.kind in (StepKind.CALL, StepKind.NEW)
    is_handed_in = is_call and caller and caller.id and not is_written_in(step, caller, context.graph)
    action = "called_back" if is_handed_in else step.kind.value
    return wording.line(f"flow.actions.{action}", caller=calling, callee=cited)


def _description(step: FlowStep, symbol: Symbol | None, context: PageContext) -> Line:
    """A constructor without words of its own is described by its class."""
    holder = context.graph.symbols.get(symbol.parent or "") if symbol and step.kind is StepKind.NEW else None
    is_own_class = holder is not None and holder.name == step.name.rpartition(".")[2]
    return summarise(symbol, context) or summarise(holder if is_own_class else None, context)


def _alternatives(step: FlowStep, context: PageContext) -> Line:
    graph, wording = context.graph, context.wording
    if step.kind is StepKind.OVERRIDDEN:
        methods = [graph.symbols[id] for id in step.alternatives]
        some = [cite_symbol(each, short_name(graph, each)) for each in methods[:_MAX_ALTERNATIVES]]
        return wording.line("flow.implementations", count=str(len(methods)), names=wording.listed(some))
    names = list(dict.fromkeys(short_name(graph, graph.symbols[id]) for id in step.alternatives))
    if not names:
        return ()
    key = "flow.alternatives" if len(names) <= _MAX_ALTERNATIVES else "flow.some_alternatives"
    return wording.line(
        key, names=joined([(Code(n),) for n in names[:_MAX_ALTERNATIVES]], wording.text("flow.or"))
    )


def _with_link_to_steps(step: FlowStep, told: ToldFlow, context: PageContext) -> Line:
    """Return a step's name and, if another flow shows the steps inside it, a link there."""
    cited, other = _citation(step, context), context.flows.telling(step.id)
    if other is None or other is told or step.kind is StepKind.GUARD:
        return (cited,)
    heading = _heading(other.flow, context) if other.page is told.page else ""
    link = PageLink(other.page.slug, context.wording.text("flow.its_steps"), heading)
    return context.wording.line("flow.with_link", callee=cited, link=link)


def _short_comment(comment: str) -> str:
    if len(comment) <= _LONGEST_COMMENT:
        return comment
    first = _SENTENCE_END.split(comment)[0]
    return first if len(first) <= _LONGEST_COMMENT else ""


def _code(step: FlowStep, context: PageContext) -> tuple[Sample | None, Citation | None]:
    """Return the lines of a call, and their citation. The first step's name leads to its code."""
    if step.kind in (StepKind.START, StepKind.INHERITED, StepKind.JOB):
        return None, None
    place = step.place
    lines = source_lines(context.inventory, place.path)[place.start - 1 : place.end]
    shown = [line[:_LONGEST_CODE_LINE] for line in lines[:_MAX_CODE_LINES]]
    code = textwrap.dedent("\n".join(shown)) + ("\n…" if shown != lines else "")
    return Sample(code, context.inventory.files[place.path].language), cite_place(place)


def _diagram(flow: Flow, context: PageContext) -> CallSequence | None:
    """Draw the main path, where it crosses enough classes and files to be worth a picture."""
    graph = context.graph
    path: Sequence[FlowStep] = [step for step in flow.steps if step.is_on_main_path and step.id]
    lanes = {step.id: _lane(graph.symbols[step.id or ""], context) for step in path}
    distinct = list(dict.fromkeys(lanes.values()))
    if not _MIN_LANES <= len(distinct) <= _MAX_LANES or len(path) <= _MIN_LANES:
        return None
    boxes = tuple(Box(lane.id, lane.name, cite_symbol(lane)) for lane in distinct)
    arrows = tuple(
        Arrow(
            lanes[caller.id].id,
            lanes[step.id].id,
            graph.symbols[step.id or ""].name,
            cite_place(step.place),
            Stroke.CALLS,
        )
        for caller, step in pairwise(path)
    )
    return CallSequence(context.wording.text("flow.diagram", name=flow.start.name), boxes, arrows)


def _lane(symbol: Symbol, context: PageContext) -> Symbol:
    """A class has a lane, and so has a file for its functions."""
    owner = outermost(context.graph, symbol.id)
    return owner if owner.kind in CLASSES or symbol.kind is Kind.METHOD else context.graph.symbols[owner.path]
