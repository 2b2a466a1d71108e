"""Says which page tells which flow, so that none is told twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mkdocs_repoplan.analysis.flows import starts
from mkdocs_repoplan.analysis.flows.entry_ranking import main_entry_points
from mkdocs_repoplan.analysis.flows.main_flows import is_minor_operation, is_worth_telling, trace_flows
from mkdocs_repoplan.analysis.flows.model import Flow, FlowStart, FlowStep, StepKind, StepOutcome
from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pages.homes import Homes
from mkdocs_repoplan.planning.model import Plan, PlannedPage
from mkdocs_repoplan.system.model import EffectKind

ARCHITECTURE = "architecture"
_MAX_PER_PAGE = 2
_MANY_PAGES = 24
"""Beyond so many, a library's page has one try at a flow, as tracing takes time."""
_MIN_FURTHER_STEPS = 5
"""Of any flow but a page's first."""
_MIN_SHARED_STEPS = 2
"""Fewer steps inside a step are quicker to read again than to look up."""


@dataclass(frozen=True)
class ToldFlow:
    """A flow, without the steps that another flow tells, and the page that has it."""

    flow: Flow
    page: PlannedPage


class FlowPlacement:
    """The flows of a whole wiki."""

    def __init__(self, plan: Plan, analysis: Analysis, homes: Homes) -> None:
        self._analysis, self._homes = analysis, homes
        self._by_page: dict[str, list[ToldFlow]] = defaultdict(list)
        self._opened: dict[str, ToldFlow] = {}
        self._entered: dict[str, tuple[FlowStart, ToldFlow]] = {}
        self._operations_tried = 2 if len(plan.pages) <= _MANY_PAGES else 1
        self.main_flows: list[ToldFlow] = []
        """The flows that show best what the repository does, for the overview to link to."""

        architecture = next((page for page in plan.pages if page.slug == ARCHITECTURE), None)
        for flow in analysis.main_flows:
            entry = flow.start.entry
            page = (homes.of_entry_point(entry) if entry else None) or architecture
            if page and (told := self._place(flow, page, is_main=True)):
                self.main_flows.append(told)
        wanted = [(page, start) for page in plan.pages if page.is_component for start in self._starts(page)]
        flows = trace_flows(analysis, [start for _, start in wanted])
        for (page, _), flow in zip(wanted, flows, strict=True):
            count = len(self._by_page[page.slug]) + (page.slug in self._entered and not flow.start.entry)
            has_room = count < (_MAX_PER_PAGE if flow.start.entry else 1)
            if has_room and is_worth_telling(flow) and not is_minor_operation(flow):
                self._place(flow, page)

    def on_page(self, slug: str) -> Sequence[ToldFlow]:
        """Return the flows that a page tells."""
        return self._by_page.get(slug, ())

    def telling(self, id: str | None) -> ToldFlow | None:
        """Return the flow that shows the steps inside a function."""
        return self._opened.get(id or "")

    def passing_through(self, slug: str) -> tuple[FlowStart, ToldFlow] | None:
        """Return a page's main operation, if another page's flow has told it, and that flow."""
        return self._entered.get(slug)

    def _starts(self, page: PlannedPage) -> list[FlowStart]:
        """Return the starts that may give a page its flows, the best first."""
        if entries := self._homes.entry_points_of(page):
            found = list(map(starts.start_at, main_entry_points(entries, _MAX_PER_PAGE + 1)))
        elif starts.is_application(self._analysis.system):
            found = []
        else:
            symbols = self._homes.symbols_of(page).values()
            found = starts.operation_starts(self._analysis, symbols, self._operations_tried)
        told = [each.flow.start for each in self.on_page(page.slug)]
        return [start for start in found if start not in told]

    def _place(self, flow: Flow, page: PlannedPage, *, is_main: bool = False) -> ToldFlow | None:
        start = flow.start
        if (other := self.telling(start.id)) and not (start.entry and start.entry.handler_class):
            if other.page is not page:
                self._entered.setdefault(page.slug, (start, other))
            return None
        flow = replace(flow, steps=tuple(self._untold(flow.steps)))
        is_first = is_main or not self._by_page[page.slug]
        if not is_worth_telling(flow, is_main=is_main) or (
            not is_first and len(flow.steps) < _MIN_FURTHER_STEPS
        ):
            return None
        told = ToldFlow(flow, page)
        self._by_page[page.slug].append(told)
        for index, step in enumerate(flow.steps):
            inside = steps_below(flow.steps, index)
            if step.id and len(inside) >= _MIN_SHARED_STEPS and not self._runs_callback(step, inside):
                self._opened.setdefault(step.id, told)
        return told

    def _runs_callback(self, step: FlowStep, inside: Sequence[FlowStep]) -> bool:
        """Say whether some steps inside a step are those of a function that its caller handed to it."""
        own = [step, *inside]
        return any(
            each.kind is StepKind.CALL
            and not any(is_written_in(each, holder, self._analysis.graph) for holder in own)
            for each in inside
        )

    def _untold(self, steps: Sequence[FlowStep]) -> Iterator[FlowStep]:
        """Yield the steps, but close each one whose inside is told already. It keeps the outcomes."""
        index = 0
        while index < len(steps):
            step, inside = steps[index], steps_below(steps, index)
            if step.depth and self.telling(step.id) and len(inside) >= _MIN_SHARED_STEPS:
                step = replace(step, outcomes=_all_outcomes(step, inside))
                index += len(inside)
            yield step
            index += 1


def is_written_in(step: FlowStep, holder: FlowStep, graph: Graph) -> bool:
    """Say whether a step's call stands in the code of another step's function."""
    symbol, place = graph.symbols.get(holder.id or ""), step.place
    if symbol is None or symbol.path != place.path:
        return False
    return any(start <= place.start <= end for start, end in ((symbol.start, symbol.end), *symbol.also))


def steps_below(steps: Sequence[FlowStep], index: int) -> Sequence[FlowStep]:
    """Return the steps that run inside one."""
    end = index + 1
    while end < len(steps) and steps[end].depth > steps[index].depth:
        end += 1
    return steps[index + 1 : end]


def _all_outcomes(step: FlowStep, inside: Sequence[FlowStep]) -> tuple[StepOutcome, ...]:
    found = {(each.kind, each.target): each for each in step.outcomes}
    is_conditional: list[bool] = []
    for inner in inside:
        is_conditional[inner.depth - step.depth - 1 :] = [bool(inner.conditions)]
        for outcome in inner.outcomes:
            if outcome.kind is not EffectKind.DEPENDENCY:
                is_certain = outcome.is_certain and not any(is_conditional)
                merged = StepOutcome(outcome.kind, outcome.target, is_certain)
                found.setdefault((outcome.kind, outcome.target), merged)
    return tuple(found.values())
