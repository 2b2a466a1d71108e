"""Chooses the few flows that show what a repository does, and traces others on request."""

from collections.abc import Iterable, Sequence
from itertools import islice

from mkdocs_repoplan.analysis.examples import Example
from mkdocs_repoplan.analysis.flows import starts
from mkdocs_repoplan.analysis.flows.entry_ranking import core_entry_points
from mkdocs_repoplan.analysis.flows.model import ConditionKind, Flow, FlowStart, StartKind, StepKind
from mkdocs_repoplan.analysis.flows.selection import outcome_rank
from mkdocs_repoplan.analysis.flows.tracer import Tracer, trace_all, tracing
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.system.model import EffectKind, EntryKind

_MAX_MAIN_ENTRY_POINTS = 4
_MIN_STEPS = 5
_MIN_ENTRY_STEPS = 3
_MAX_TRIED = 6
"""Of each kind of start."""
_CENTRAL_CONCEPTS = 3
_CHOICES = (ConditionKind.IF, ConditionKind.UNLESS, ConditionKind.DISPATCH, ConditionKind.LOOP)
_MAX_CHOICES = 3
"""On the way from a library's operation to its outcome."""


def find_main_flows(inputs: AnalysisInputs, example: Example | None) -> list[Flow]:
    """Return an application's main requests or a library's main operation, and then a program's start-up."""
    is_application = starts.is_application(inputs.system)
    shown = list(dict.fromkeys(starts.example_starts(inputs, example)))[:_MAX_TRIED] if example else []

    def find() -> list[Flow]:
        with tracing(inputs, "main-flows") as trace:
            return choose(trace)

    def choose(trace: Tracer) -> list[Flow]:
        program = _best(trace, starts.program_starts(inputs))
        if is_application:
            entries = core_entry_points(inputs.system.entry_points, _MAX_MAIN_ENTRY_POINTS)
            flows = (trace(starts.start_at(each)) for each in entries)
            return [*islice(filter(is_worth_telling, flows), _MAX_MAIN_ENTRY_POINTS), *program]
        operation = _best(trace, shown)
        if not any(each.start.kind is StartKind.SERVER for each in operation):
            # A web framework is there to serve requests, whatever its example goes on to do in one.
            servers = [each for each in starts.server_starts(inputs) if not operation or is_central(each)]
            operation = [*_best(trace, servers), *operation]
        if (shown or not program) and not any(map(_has_weighty_outcome, operation)):
            # A parser also writes, and a store that the example opens is also read.
            told = {step.id for each in operation for step in each.steps}
            told |= {each.start.id for each in operation}
            others = (shown, starts.concept_starts(inputs, _MAX_TRIED))
            best = (_best(trace, [each for each in some if each.id not in told]) for some in others)
            operation += next(filter(None, best), [])
        return [*operation, *program]

    def is_central(start: FlowStart) -> bool:
        return any(each.id == start.receiver for each in inputs.importance.concepts[:_CENTRAL_CONCEPTS])

    return inputs.cached("main-flows", list[Flow], find, shown)


def trace_flows(inputs: AnalysisInputs, wanted: Sequence[FlowStart]) -> list[Flow]:
    """Return the flow of each of these starts. Ask once in a run, since only the last answer is cached."""
    return inputs.cached("flows", list[Flow], lambda: trace_all(inputs, wanted), wanted)


def is_worth_telling(flow: Flow, *, is_main: bool = False) -> bool:
    """Say whether a flow ends in an effect, and has steps enough to explain something.

    A library's main operation needs no effect: a parser or a formatter only returns its result.
    """
    calls = [step for step in flow.steps if step.kind is not StepKind.GUARD]
    if flow.outcome is None:
        return is_main and flow.start.entry is None and len(calls) >= _MIN_STEPS
    if flow.start.entry is None:
        return len(calls) >= _MIN_STEPS
    if flow.outcome.kind is EffectKind.READ:
        # No job is there only to read, so what it is for has not been found.
        only_reads = all(each.kind is EffectKind.READ for step in calls for each in step.outcomes)
        return len(calls) >= _MIN_ENTRY_STEPS and not (only_reads and flow.start.entry.kind is EntryKind.JOB)
    # A check before a write explains as much as a further call.
    return len(calls) + any(step.raises for step in calls) >= _MIN_ENTRY_STEPS


def is_minor_operation(flow: Flow) -> bool:
    """Say whether a library's function reaches its outcome only in a rare case."""
    conditions = [each for step in flow.steps if step.is_on_main_path for each in step.conditions]
    choices = sum(each.kind in _CHOICES for each in conditions)
    return flow.start.entry is None and choices > _MAX_CHOICES


def _best(trace: Tracer, candidates: Iterable[FlowStart]) -> list[Flow]:
    """Return the flow, if any, that does the most: of those with a weighty outcome, the furthest-reaching."""

    def weight(flow: Flow) -> tuple[bool, bool, bool, int]:
        is_twin = "async" in flow.start.name.lower()
        return _has_weighty_outcome(flow), not is_twin, flow.start.id not in inner, flow.size

    distinct: dict[str, FlowStart] = {}
    for start in islice(candidates, 2 * _MAX_TRIED):
        distinct.setdefault(start.id, start)
    traced = map(trace, list(distinct.values())[:_MAX_TRIED])
    flows = [each for each in traced if is_worth_telling(each, is_main=True)]
    inner = {step.id for each in flows for step in each.steps[1:] if step.id != each.start.id}
    return sorted(flows, key=weight, reverse=True)[:1]


def _has_weighty_outcome(flow: Flow) -> bool:
    return flow.outcome is not None and outcome_rank(flow.outcome.kind) <= outcome_rank(EffectKind.USER_CODE)
