"""Makes the record of a flow from its tree of calls."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from msgspec.structs import replace

from mkdocs_repoplan.analysis.flows.call_tree import CallNode, CallTree
from mkdocs_repoplan.analysis.flows.control import ControlFlow
from mkdocs_repoplan.analysis.flows.model import (
    ConditionKind,
    Flow,
    FlowStart,
    FlowStep,
    StartKind,
    StepCondition,
    StepKind,
    StepOutcome,
)
from mkdocs_repoplan.analysis.flows.selection import (
    MAX_STEPS,
    StepSelection,
    is_incidental,
    main_outcome,
    outcome_rank,
    shown_path,
    trunk_end,
)
from mkdocs_repoplan.analysis.flows.targets import CallTargets
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.graph.build import bulk_work
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.reuse import Reuse
from mkdocs_repoplan.system.code.values import InstanceValue, ModuleValue
from mkdocs_repoplan.system.effects.entry_points import as_walked
from mkdocs_repoplan.system.model import Cited, EffectKind, EntryKind, EntryPoint, Guard, System
from mkdocs_repoplan.system.rules import Framework

Tracer: TypeAlias = Callable[[FlowStart], Flow]

MAX_SITES_PER_FLOW = 900
MAX_SITES = 3000
"""For the flows that are traced together, which share it equally."""
_MIN_SITES_PER_FLOW = 100
_MAX_GUARDS = 3
_MAX_OMITTED = 3
_MAX_EARLY_RETURNS = 3
_LONGEST_NAME = 60
_CHECKS_ACCESS = re.compile(r"(?i)auth|login|permission|current_?user|require|admin|role|token|verif")
_SENDS_EVENT = re.compile(r"(?i)\$?emit|(emit|publish|dispatch|send|fire|trigger|track)_?event")
_EVENT_ENUM = re.compile(r"(?=[A-Z])\w*Event(s|Types?|Kinds?|Names?)")
_EVENT_NAME = re.compile(r"[\w.:-]{1,60}")
_COMMENT = re.compile(r"\s*(?://+|#(?!\[))\s?(.*)")
_NO_EXPLANATION = re.compile(
    r"(?i:todo|fixme|hack|xxx|noqa|nolint|eslint|prettier|biome|pylint|pragma|rubocop|phpcs|istanbul)\b"
    r"|type:|fmt:|@|https?://|[-=*#]{3}|.*[;{}]$|[\w.]+(\(.*\)| = .*)$"
)
"""Notes to the authors or their tools, and code that is commented out."""


@contextmanager
def tracing(inputs: AnalysisInputs, name: str, budget: int = MAX_SITES_PER_FLOW) -> Iterator[Tracer]:
    """Yield what gives the flow of a start. A flow that no edit has touched comes from the cache's `name`.

    A flow has no steps if its start has no code that can be followed.
    """
    reader, entries = inputs.reader, inputs.system.entry_points
    # A flow goes on into the jobs that it queues, but knows the effects of no route except its own.
    others = [replace(each, effects=()) if each.kind is EntryKind.ROUTE else each for each in entries]
    system = System(tuple(map(as_walked, others)), inputs.system.entities)
    with bulk_work(), Reuse(reader.shared, name, _trace, system, reader.frameworks, budget) as trace:
        yield trace


def trace_one(inputs: AnalysisInputs, start: FlowStart) -> Flow:
    """Return the flow that a user has asked for."""
    with tracing(inputs, "asked-flow") as trace:
        return trace(start)


def trace_all(inputs: AnalysisInputs, starts: Sequence[FlowStart]) -> list[Flow]:
    """Return the flow of each start. Many starts get a smaller budget each."""
    share = max(MAX_SITES // max(len(starts), 1), _MIN_SITES_PER_FLOW)
    with tracing(inputs, "flows", min(share, MAX_SITES_PER_FLOW)) as trace:
        return list(map(trace, starts))


def _trace(
    code: SourceCode, start: FlowStart, system: System, frameworks: Sequence[Framework], budget: int
) -> Flow:
    file = code.files.get(start.id.partition("::")[0])
    if file is None:
        return Flow(start, ())
    targets = CallTargets(code, frameworks, system, file.unit.family)
    root = CallTree(start, code, system, targets).grow(budget)
    return _FlowRecorder(code).flow(start, root, budget) if root else Flow(start, ())


class _FlowRecorder:
    def __init__(self, code: SourceCode) -> None:
        self._code = code

    def flow(self, start: FlowStart, root: CallNode, budget: int) -> Flow:
        guards = [self._guard_step(each) for each in _telling_guards(start.entry)]
        goal = main_outcome(root, start.entry)
        if goal and start.kind not in (StartKind.ENTRY_POINT, StartKind.PROGRAM) and is_incidental(goal):
            goal = None
        end = trunk_end(root) if start.kind is StartKind.PROGRAM or not (goal or start.entry) else goal
        is_operation = not start.entry and start.kind is not StartKind.PROGRAM
        is_main_operation = is_operation and budget >= MAX_SITES_PER_FLOW
        selection = StepSelection(
            root, end, MAX_STEPS - len(guards) // 2, is_main_operation=is_main_operation
        )
        steps = list(self._records(root, selection, set(shown_path(end) if end else ())))
        if start.entry:
            _insert_early_returns(steps, root)
        outcome = min(goal.outcomes, key=lambda each: outcome_rank(each.kind)) if goal else None
        size = len({node.declared for node in root.walk()})
        return Flow(start, (*guards, *_each_comment_once(steps)), outcome, size)

    def _guard_step(self, guard: Guard) -> FlowStep:
        declared = self._code.declared(guard.id or "")
        functions = declared.functions() if declared and declared.kind in CALLABLES else []
        raises = [
            r for each in functions[-1:] if each.body is not None for r in ControlFlow(each, None).raises()
        ]
        is_bare_method = declared is not None and declared.kind is Kind.METHOD and declared.name == guard.name
        name = short_name(self._code.graph, declared.symbol) if declared and is_bare_method else guard.name
        return FlowStep(StepKind.GUARD, guard.id, name, 0, guard.place, raises=tuple(raises))

    def _records(
        self, root: CallNode, selection: StepSelection, main_path: set[CallNode]
    ) -> Iterator[FlowStep]:
        omitted = {}
        for node, depth, conditions in _in_order(root, selection.shown, 0, []):
            omitted.update({step: (before, after) for step, before, after in selection.omitted(node)})
            before, after = omitted.get(node, ([], []))
            step = self._step(node, selection.shown, depth, conditions)
            yield replace(
                step,
                is_on_main_path=node in main_path,
                omitted_before=self._largest(before),
                omitted_after=self._largest(after),
            )

    def _step(
        self, node: CallNode, shown: set[CallNode], depth: int, conditions: list[StepCondition]
    ) -> FlowStep:
        declared = node.declared
        return FlowStep(
            node.kind,
            declared.id if declared else None,
            self._name(node),
            depth,
            node.place,
            tuple(dict.fromkeys(conditions)),
            _outcomes(node, shown),
            tuple(node.control.raises()) if node.control else (),
            _comment_on_call(node.site) if node.site else "",
            tuple(each.declared.id for each in node.alternatives if each.declared),
            event=_event(node.site) if node.site else None,
        )

    def _largest(self, calls: Sequence[CallNode]) -> tuple[Cited, ...]:
        """Return the few functions that do most, in the order of their calls."""
        distinct: dict[str, CallNode] = {}
        for call in calls:
            distinct.setdefault(self._name(call), call)
        kept = sorted(distinct.values(), key=CallNode.size, reverse=True)[:_MAX_OMITTED]
        return tuple(Cited(name, call.place) for name, call in distinct.items() if call in kept)

    def _name(self, node: CallNode) -> str:
        """Return `Class.method`, a class for its constructor, or a function as the caller spells it."""
        declared, site = node.declared, node.site
        if site and node.kind is StepKind.OVERRIDDEN:
            return site.name
        # A module's default export has no name of its own.
        if declared is None or (site and declared.symbol.qualname.partition(".")[0] == "default"):
            return _written_name(site) if site else node.name
        if node.kind is StepKind.NEW and node.function and type(node.function.this) is InstanceValue:
            declared = node.function.this.declared
        elif (
            site and site.name == declared.name and any(type(v) is ModuleValue for v in site.receiver.values)
        ):
            return f"{site.receiver.last_name}.{declared.name}"
        is_local = declared.parent is not None and declared.parent.kind in CALLABLES
        return declared.name if is_local else short_name(self._code.graph, declared.symbol)


def _in_order(
    node: CallNode, shown: set[CallNode], depth: int, around: list[StepCondition]
) -> Iterator[tuple[CallNode, int, list[StepCondition]]]:
    """Yield the shown calls with their depth and conditions. `around` has the conditions of their lambdas."""
    conditions = [*around, *node.conditions]
    if node in shown:
        yield node, depth, conditions
        depth, conditions = depth + 1, []
    for child in node.children:
        if child in shown or child.is_anonymous:
            yield from _in_order(child, shown, depth, conditions)


def _insert_early_returns(steps: list[FlowStep], handler: CallNode) -> None:
    """Add the returns by which a handler turns work away, where a comment says why."""
    if handler.control is None or handler.function is None:
        return
    added = 0
    for place, conditions in handler.control.returns():
        comment = _comment_above(handler.function.file.lines, place.start - 1)
        # A call among the lines of the return is a step already, and a return after the last is not early.
        later = [i for i, step in enumerate(steps) if step.depth == 1 and step.place.start >= place.start]
        if comment and later and steps[later[0]].place.start > place.end and added < _MAX_EARLY_RETURNS:
            step = FlowStep(StepKind.RETURN, None, "return", 1, place, tuple(conditions), comment=comment)
            steps.insert(later[0], step)
            added += 1


def _event(site: CallSite) -> Cited | None:
    """Return the event that a call names: a member of an enum of events, or the text in `emit("saved")`."""
    for argument in (*site.arguments, *site.keywords.values()):
        if not argument.site and _EVENT_ENUM.fullmatch(argument.holder.last_name):
            return Cited(argument.source, argument.place)
    first = site.argument(0)
    if _SENDS_EVENT.fullmatch(site.name) and (name := first.text) and _EVENT_NAME.fullmatch(name):
        return Cited(name, first.place)
    return None


def _each_comment_once(steps: Iterable[FlowStep]) -> Iterator[FlowStep]:
    seen = set()
    for step in steps:
        yield replace(step, comment="") if step.comment in seen else step
        seen.add(step.comment)


def _telling_guards(entry: EntryPoint | None) -> list[Guard]:
    """Return a few guards: those that check access, and then the last, which are the most particular."""
    named = [each for each in entry.guards if not each.name.startswith("(")] if entry else []
    kept = sorted(named, key=lambda each: bool(_CHECKS_ACCESS.search(each.name)))[-_MAX_GUARDS:]
    checking = [each for each in kept if _CHECKS_ACCESS.search(each.name)]
    return [each for each in named if each in (checking if checking and len(named) > _MAX_GUARDS else kept)]


def _outcomes(node: CallNode, shown: set[CallNode]) -> tuple[StepOutcome, ...]:
    """Return the outcomes in and below a step, but for those that a step inside it has too."""
    told = {(o.kind, o.target) for n in node.walk() if n in shown and n is not node for o in _below(n)}
    found: dict[tuple[EffectKind, str], StepOutcome] = {}
    for outcome in sorted(_below(node), key=lambda each: (outcome_rank(each.kind), not each.is_certain)):
        if (outcome.kind, outcome.target) not in told or outcome in node.outcomes:
            found.setdefault((outcome.kind, outcome.target), outcome)
    news = [each for each in found.values() if _is_news(each, node, is_opened=bool(told))]
    return tuple(replace(each, condition=_deciding_condition(each, node)) for each in news)


def _deciding_condition(outcome: StepOutcome, node: CallNode) -> StepCondition | None:
    """Return the one `if` in a step's own code on which an outcome depends."""
    if outcome.is_certain:
        return None
    calls = [each for each in node.children if outcome in _below(each, is_certain=False)]
    if len(calls) != 1 or len(calls[0].conditions) != 1:
        return None
    (condition,) = calls[0].conditions
    is_only_one = replace(outcome, is_certain=True) in _below(calls[0])
    return condition if is_only_one and condition.kind in (ConditionKind.IF, ConditionKind.UNLESS) else None


def _is_news(outcome: StepOutcome, node: CallNode, *, is_opened: bool) -> bool:
    """Most code reaches some dependency or file. That is told only where it is what a step is for."""
    if outcome.kind is EffectKind.FILE:
        return any(outcome.kind is each.kind for n in (node, *node.children) for each in n.outcomes)
    if outcome.kind is not EffectKind.DEPENDENCY:
        return True
    if node.function is None:
        return all(each.kind in (EffectKind.DEPENDENCY, EffectKind.HTTP) for each in node.outcomes)
    is_direct = any(outcome in child.outcomes and not child.detour for child in node.children)
    return is_direct and outcome.is_certain and not is_opened


def _below(node: CallNode, is_certain: bool = True) -> Iterator[StepOutcome]:
    """Yield all outcomes of a call. Those of a job that it queues are the job's."""
    for outcome in node.outcomes:
        yield outcome if is_certain else replace(outcome, is_certain=False)
    for child in node.children:
        if all(each.kind is not ConditionKind.LATER for each in child.conditions):
            yield from _below(child, is_certain and child.unlikeliness == node.unlikeliness)


def _written_name(site: CallSite) -> str:
    """Return a callee as it is written, or only its last name if it is the end of a long chain."""
    written = site.callee.source
    is_long = len(written) > _LONGEST_NAME or "(" in written or " " in written
    if is_long and site.receiver and not site.is_of_super:
        return site.name
    return written if len(written) <= _LONGEST_NAME else f"{written[:_LONGEST_NAME]}…"


def _comment_on_call(site: CallSite) -> str:
    """Return the comment on the lines directly above a call, unless the call is only an argument there."""
    row = min(site.fact.span[0], site.fact.callee.span[0])
    if any(each.fact.span[0] == row for each in site.enclosing[:1]):
        return ""
    return _comment_above(site.file.lines, row)


def _comment_above(source: Sequence[str], row: int) -> str:
    """Return the comment that ends directly above a row, which is counted from 0."""
    lines: list[str] = []
    while row > 0 and (comment := _COMMENT.fullmatch(source[row - 1])):
        lines.insert(0, comment[1].strip())
        row -= 1
    if not lines or _NO_EXPLANATION.match(lines[0]):
        return ""
    return " ".join(line for line in lines if not _NO_EXPLANATION.match(line))
