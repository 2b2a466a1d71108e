"""Words one step of a flow: when it runs, what it is, what it does and what it raises."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.flows.model import (
    ConditionKind,
    FlowStep,
    RaisedError,
    StepCondition,
    StepKind,
    StepOutcome,
    is_in_returning_branch,
)
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Code, Inline, Line
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.system.model import EffectKind

_NEGATED_NAME = re.compile(r"(?:not |!)([\w.$#?@]+(?:\(\))?)")
_GO_ERROR = re.compile(r"\w*(?:err|Err)\w* ([!=])= nil")
_COMPARISON = re.compile(r"([\w.$]+) ===? [\w.$:'\"]+")
_LONGEST_TEST = 70
_MAX_EXPLAINED_ERRORS = 2
_MAX_CLAUSES = 2
"""More conditions than these are cited and not quoted."""
_MAX_TARGETS = 6
_GENERIC_ERROR = re.compile(r"(Type|Value|Runtime|Argument|Standard|Assertion)?(Error|Exception)")
"""The name of such an error says nothing without its cause."""


def lead_in(step: FlowStep, context: PageContext) -> Line:
    """Return the conditions that open a step's sentence, such as "If `a`, unless `b`:"."""
    # The sentence of a function that is passed on names the receiver itself.
    conditions = _telling(step.conditions[:-1] if step.kind is StepKind.PASSED else step.conditions)
    conditions = [each for each in conditions if each.kind is not ConditionKind.RETURNED]
    if not conditions:
        return ()
    quoted = [each for each in conditions if len(each.text) <= _LONGEST_TEST][:_MAX_CLAUSES]
    clauses = [_clauses(quoted, context)]
    if rest := [each for each in conditions if each not in quoted]:
        clauses.append(context.wording.line("flow.some_cases", lines=cite_place(rest[0].place)))
    first, *others = context.wording.line("flow.lead_in", conditions=joined(clauses, ", "))
    return (first[0].upper() + first[1:] if isinstance(first, str) else first, *others)


def return_after(step: FlowStep, following: FlowStep | None, caller: Inline, context: PageContext) -> Line:
    """Say that a step's branch ends in a return, where the caller's next step would seem to follow it."""
    tests = {each.text for each in step.conditions if each.kind is ConditionKind.IF}
    for exit in following.conditions if following and step.kind is not StepKind.RETURN else ():
        if exit.text in tests and is_in_returning_branch(step.place, exit):
            return context.wording.line("flow.returns", caller=caller)
    return ()


def outcomes(found: Sequence[StepOutcome], context: PageContext) -> Line:
    """Return a clause such as "writes Order and sends mail". What a step writes, it is not said to read.

    A read under some further condition is left out, as it is often one that this caller never asks for.
    """
    wording = context.wording
    written = {each.target for each in found if each.kind is EffectKind.WRITE}
    groups: dict[tuple[EffectKind, bool, StepCondition | None], list[str]] = defaultdict(list)
    for outcome in found:
        if outcome.kind is not EffectKind.READ or (outcome.is_certain and outcome.target not in written):
            groups[outcome.kind, outcome.is_certain, _told_condition(outcome)].append(outcome.target)
    clauses = []
    for (kind, is_certain, condition), targets in groups.items():
        key = f"flow.{'does' if is_certain else 'may_do'}.{kind}"
        named = [_target(kind, each) for each in targets[:_MAX_TARGETS] if each]
        if condition:
            when = _clauses([condition], context)
            clauses.append(wording.line(f"flow.does_when.{kind}", names=wording.listed(named), when=when))
        elif named:
            clauses.append(wording.line(f"{key}.named", names=wording.listed(named)))
        elif not (kind is EffectKind.USER_CODE and not is_certain and len(groups) > 1):
            clauses.append(wording.line(f"{key}.unnamed"))
    return wording.listed(clauses)


def _told_condition(outcome: StepOutcome) -> StepCondition | None:
    """Return the condition of a write or of a queued job, if it says something and is short."""
    if outcome.condition and outcome.target and outcome.kind in (EffectKind.WRITE, EffectKind.QUEUE):
        return outcome.condition if _is_quotable(_telling([outcome.condition])) else None
    return None


def event(step: FlowStep, context: PageContext) -> Line:
    """Name the event that a step sends."""
    if step.event is None:
        return ()
    return context.wording.line("flow.event", name=Code(step.event.name, cite_place(step.event.place)))


def _target(kind: EffectKind, name: str) -> Inline:
    is_entity = kind in (EffectKind.READ, EffectKind.WRITE)
    return name if is_entity else Code(name)


def errors(raised: Sequence[RaisedError], context: PageContext) -> Line:
    """Return a clause on what a step raises, and when. An error with many conditions is only named."""
    wording = context.wording
    plain = [each for each in raised if _is_quotable(_telling(each.conditions))]
    explained = plain[:_MAX_EXPLAINED_ERRORS]
    clauses = []
    if explained:
        cases = []
        for error in explained:
            when = _clauses(_telling(error.conditions), context)
            cases.append(wording.line("flow.error", name=Code(error.name), when=when))
        # After an early return, the conditions around a `raise` are not all that it takes.
        is_sure = all(len(_enclosing(each.conditions)) == len(each.conditions) for each in explained)
        key = "flow.raises" if is_sure else "flow.may_raise"
        clauses.append(wording.line(key, errors=joined(cases, "; ")))
    told = {each.name for each in explained}
    specific = [each.name for each in raised if not _GENERIC_ERROR.fullmatch(each.name)]
    if others := [Code(name) for name in dict.fromkeys(specific) if name not in told]:
        clauses.append(wording.line("flow.may_raise", errors=wording.listed(others)))
    return wording.listed(clauses)


def _enclosing(conditions: Sequence[StepCondition]) -> list[StepCondition]:
    return [each for each in conditions if each.kind is not ConditionKind.EARLY_RETURN]


def _telling(conditions: Sequence[StepCondition]) -> list[StepCondition]:
    """Return the conditions around some code, without those that go without saying."""
    enclosing = _enclosing(conditions)
    chosen = {_subject(each) for each in enclosing if each.kind is ConditionKind.IF} - {None}
    found = []
    for condition in enclosing:
        # `else if kind == B` needs no "unless `kind == A`".
        is_other_case = condition.kind is ConditionKind.UNLESS and _subject(condition) in chosen
        if not (is_other_case or _is_success(condition) or condition.kind is ConditionKind.ENDLESS_LOOP):
            found.append(condition)
    return found


def _subject(condition: StepCondition) -> str | None:
    comparison = _COMPARISON.fullmatch(condition.text)
    return comparison[1] if comparison else None


def _is_success(condition: StepCondition) -> bool:
    """True for Go's "the call before has not failed"."""
    test = _GO_ERROR.fullmatch(condition.text)
    return test is not None and (test[1] == "=") == (condition.kind is ConditionKind.IF)


def _is_quotable(conditions: Sequence[StepCondition]) -> bool:
    return 0 < len(conditions) <= _MAX_CLAUSES and sum(len(each.text) for each in conditions) <= _LONGEST_TEST


def _clauses(conditions: Sequence[StepCondition], context: PageContext) -> Line:
    clauses = []
    for condition in map(_without_double_negation, conditions):
        is_code = condition.kind is not ConditionKind.CALLBACK
        test = Code(condition.text, cite_place(condition.place)) if is_code else Code(condition.text)
        clauses.append(context.wording.line(f"flow.conditions.{condition.kind}", test=test))
    return joined(list(dict.fromkeys(clauses)), ", ")


def _without_double_negation(condition: StepCondition) -> StepCondition:
    negated = _NEGATED_NAME.fullmatch(condition.text) if condition.kind is ConditionKind.UNLESS else None
    return StepCondition(ConditionKind.IF, negated[1], condition.place) if negated else condition
