"""Makes the section of a flow: a diagram of its main path, and its numbered steps."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.flows.model import (
    Flow,
    FlowStart,
    FlowStep,
    StartKind,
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
from mkdocs_repoplan.pages.restatement import new_words, quoted_text
from mkdocs_repoplan.pages.sections import MAX_SOURCES, summarise
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.pages.system.entry_points import describe_callers
from mkdocs_repoplan.pages.system.guards import may_decide_access
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import EntryKind, EntryPoint

_MIN_LANES = 3
_MAX_LANES = 5
_MAX_CODE_LINES = 12
_LONGEST_CODE_LINE = 200
_MAX_ALTERNATIVES = 4
_LONGEST_COMMENT = 240
_MAX_EARLIER_CALLS = 3
_ERROR_HELPER = re.compile(r"([a-z]Err(or)?|_err(or)?)s?$")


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
    diagram = _diagram(flow, context) if is_main or told is context.flows.on_page(told.page.slug)[0] else None
    steps = Steps(tuple(_steps(told, context)), context.wording.text("flow.code"))
    on_path = [_citation(step, context, labelled=False) for step in flow.steps if step.is_on_main_path]
    sources = dict.fromkeys([*on_path[: MAX_SOURCES - 1], *on_path[-1:]])
    has_own_handler = not start.entry or (start.entry.handler and not start.entry.handler_class)
    key = f"flow:{start.id if has_own_handler else start.name}"
    blocks = (diagram, steps) if diagram else (steps,)
    return Section(key, Heading(_heading(flow, context)), blocks, tuple(sources))


def _steps(told: ToldFlow, context: PageContext) -> Iterator[Step]:
    """Word the steps. One of which nothing is known but its name is told in the sentence of the next."""
    steps, start = told.flow.steps, told.flow.start
    callers: list[FlowStep] = []
    relays: dict[FlowStep, Line] = {}  # The steps that wait to be told with the one inside them.
    earlier: list[Line] = []  # The calls that wait to be told with the one after them.
    joined_depths: list[int] = []  # Of the callers that have no line, and so indent nothing.
    untold_start: FlowStep | None = None
    for index, step in enumerate(steps):
        callers[step.depth :] = [step]
        caller = callers[-2] if step.depth else None
        inside = steps_below(steps, index)
        following = next(
            (each for each in steps[index + len(inside) + 1 :][:1] if each.depth == step.depth), None
        )
        details = _details(step, caller, following, start, context)
        joined_depths = [depth for depth in joined_depths if depth < step.depth]
        callee = (_citation(step, context),) if inside else _with_link_to_steps(step, told, context)
        callee = _with_omitted_calls(callee, step, context)
        if not any(details):
            if step.kind is StepKind.GUARD and not inside and not may_decide_access(step.name, context):
                continue
            if inside and _is_named_by_heading(step, start):
                untold_start = step
                joined_depths.append(step.depth)
                continue
            if _passes_call_on(step, inside, context):
                relays[step] = callee
                if sum(each.depth == step.depth + 1 for each in inside) == 1:
                    joined_depths.append(step.depth)
                continue
            has_room = not (inside or relays) and len(earlier) < _MAX_EARLIER_CALLS
            if has_room and caller and following and _run_in_turn(step, following, caller, context):
                earlier.append(callee)
                continue
        first = next(iter(relays), step)
        if step.kind is StepKind.START:
            action = _opening(step, start, context, has_details=bool(details.explanation))
        else:
            callee = _in_turn(earlier, _through(list(relays.values()), callee, context), context)
            calling = callers[first.depth - 1] if first.depth else None
            action = _action(first, calling, callee, context, cites_caller=calling is untold_start)
            untold_start = None
        sentence = _sentence(
            action, details, context, ends_in_callee=step.kind is StepKind.CALL and not relays
        )
        line = joined([sentences.lead_in(first, context), sentence])
        depth = first.depth - sum(each < first.depth for each in joined_depths)
        yield Step(line, depth, details.comment, *_code(step, context))
        relays, earlier = {}, []


class _Details(NamedTuple):
    """What is known of a step besides its name and its conditions."""

    does: Line
    """A clause on its effects or, if nothing else is said of it, on its errors."""
    explanation: Line
    """Sentences on the step itself."""
    remarks: Line
    """Sentences on what else its caller may run."""
    comment: str


def _details(
    step: FlowStep,
    caller: FlowStep | None,
    following: FlowStep | None,
    start: FlowStart,
    context: PageContext,
) -> _Details:
    calling = Code(caller.name if caller else "")
    description = _description(step, context.graph.symbols.get(step.id or ""), context)
    does, raises = sentences.outcomes(step.outcomes, context), sentences.errors(step.raises, context)
    if not does and not description:
        does, raises = raises, ()
    explanation = [
        description,
        _trigger(start.entry, context) if start.entry and step.kind is StepKind.START else (),
        sentences.event(step, context),
        context.wording.line("flow.it_does", does=raises) if raises else (),
    ]
    remarks = [
        _alternatives(step, context),
        sentences.return_after(step, following, calling, context),
    ]
    comment = _short_comment(step.comment)
    if not new_words(comment, f"{step.name} {quoted_text(description)}"):
        comment = ""
    return _Details(does, joined(explanation), joined(remarks), comment)


def _sentence(action: Line, details: _Details, context: PageContext, *, ends_in_callee: bool) -> Line:
    """Complete a step's action by what it does or, failing that, by what explains it."""
    wording = context.wording
    if details.does:
        key = "flow.which_does" if ends_in_callee else "flow.and_does"
        action = wording.line(key, step=action, does=details.does)
    elif details.explanation:
        explained = wording.line("flow.explained", step=action, details=details.explanation)
        return joined([explained, details.remarks])
    return joined([wording.line("flow.sentence", step=action), details.explanation, details.remarks])


def _is_named_by_heading(step: FlowStep, start: FlowStart) -> bool:
    """True for the first step of a handler or function, which its heading and its first call name too."""
    is_plain_start = start.kind in (StartKind.ENTRY_POINT, StartKind.FUNCTION)
    return step.kind is StepKind.START and is_plain_start and bool(step.id)


def _run_in_turn(step: FlowStep, following: FlowStep, caller: FlowStep, context: PageContext) -> bool:
    """True for two plain calls in one function, under the same conditions."""
    are_plain = all(
        each.kind is StepKind.CALL and is_written_in(each, caller, context.graph)
        for each in (step, following)
    )
    return are_plain and sentences.lead_in(step, context) == sentences.lead_in(following, context)


def _in_turn(earlier: Sequence[Line], callee: Line, context: PageContext) -> Line:
    for call in reversed(earlier):
        callee = context.wording.line("flow.in_turn", earlier=call, callee=callee)
    return callee


def _passes_call_on(step: FlowStep, inside: Sequence[FlowStep], context: PageContext) -> bool:
    """True for a call whose first step is a plain call, under no condition that is told.

    If further steps follow that one, it must have none inside it, as they would be indented alike.
    """
    calls = [each for each in inside if each.depth == step.depth + 1]
    if (
        step.kind is not StepKind.CALL
        or not step.id
        or not calls
        or (calls[1:] and inside[1] is not calls[1])
    ):
        return False
    call = calls[0]
    is_plain = call.kind is StepKind.CALL and is_written_in(call, step, context.graph)
    return is_plain and not sentences.lead_in(call, context)


def _through(relays: Sequence[Line], callee: Line, context: PageContext) -> Line:
    """Put the functions that pass a call on before the one that it reaches."""
    for relay in reversed(relays):
        callee = context.wording.line("flow.passed_on", through=relay, callee=callee)
    return callee


def _trigger(entry: EntryPoint, context: PageContext) -> Line:
    """Say what sets an entry point off: a screen or other code, or a schedule."""
    schedule = Code(entry.schedule or "", cite_place(entry.place))
    timed = context.wording.line("flow.schedule", schedule=schedule) if entry.schedule else ()
    return joined([describe_callers(entry, context), timed])


def _with_omitted_calls(callee: Line, step: FlowStep, context: PageContext) -> Line:
    """Add the calls around a step that are no steps themselves."""
    wording = context.wording
    for key, calls in (
        ("flow.omitted_before", step.omitted_before),
        ("flow.omitted_after", step.omitted_after),
    ):
        if names := [
            cite_place(each.place, each.name) for each in calls if not _ERROR_HELPER.search(each.name)
        ]:
            callee = wording.line(key, callee=callee, names=wording.listed(names))
    return callee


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


def _action(
    step: FlowStep, caller: FlowStep | None, cited: Line, context: PageContext, *, cites_caller: bool
) -> Line:
    wording = context.wording
    calling = _citation(caller, context) if caller and cites_caller else Code(caller.name if caller else "")
    if step.is_in_returned_function:
        return wording.line("flow.actions.returned", caller=calling, callee=cited)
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
    first = next(markup.sentences(comment))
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
    if not _MIN_LANES <= len(distinct) <= _MAX_LANES or len(path) < _MIN_LANES:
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
