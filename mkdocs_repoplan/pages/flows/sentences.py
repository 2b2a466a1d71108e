"""Words one step of a flow: when it runs, what it is, what it does and what it raises."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.flows.model import (
    ConditionKind,
    FlowStep,
    Outcome,
    OutcomeKind,
    RaisedError,
    StepCondition,
)
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Code, Inline, Line
from mkdocs_repoplan.pages.system.cells import joined

_NEGATED_NAME = re.compile(r"(?:not |!)([\w.$#?@]+(?:\(\))?)")
_LONGEST_TEST = 110
_MAX_EARLY_RETURNS = 3
_MAX_EXPLAINED_ERRORS = 3
_MAX_CLAUSES = 2
"""Of an error. One that hangs on more conditions is only named."""
_MAX_TARGETS = 6


def lead_in(step: FlowStep, previous: FlowStep | None, context: PageContext) -> Line:
    """Return the conditions that open a step's sentence, such as "If `a`, unless `b`:"."""
    conditions = _enclosing(step.conditions)
    is_beside = previous is not None and previous.depth == step.depth
    if previous and is_beside and len(conditions) > 1 and conditions == _enclosing(previous.conditions):
        return context.wording.line("flow.same_conditions")
    clauses = _clauses(conditions, context)
    if not clauses:
        return ()
    first, *rest = context.wording.line("flow.lead_in", conditions=clauses)
    return (first[0].upper() + first[1:] if isinstance(first, str) else first, *rest)


def early_returns(caller: Inline, conditions: Sequence[StepCondition], context: PageContext) -> Line:
    """Return a sentence on the returns that may come before a step. Of many, it names the nearest."""
    tests = list({each.text: _test(each) for each in conditions if each.text}.values())
    if not tests:
        return ()
    listed = joined([(each,) for each in tests[-_MAX_EARLY_RETURNS:]], context.wording.text("flow.or"))
    return context.wording.line("flow.early_return", caller=caller, tests=listed)


def outcomes(found: Sequence[Outcome], context: PageContext) -> Line:
    """Return a sentence for each kind of outcome. What a step writes, it is not also said to read."""
    wording = context.wording
    written = {each.target for each in found if each.kind is OutcomeKind.WRITE}
    groups: dict[tuple[OutcomeKind, bool], list[str]] = defaultdict(list)
    for outcome in found:
        if outcome.kind is not OutcomeKind.READ or outcome.target not in written:
            groups[outcome.kind, outcome.is_certain].append(outcome.target)
    sentences = []
    for (kind, is_certain), targets in groups.items():
        key = f"flow.{'does' if is_certain else 'may_do'}.{kind}"
        if named := [_target(kind, each) for each in targets[:_MAX_TARGETS] if each]:
            sentences.append(wording.line(f"{key}.named", names=wording.listed(named)))
        elif not (kind is OutcomeKind.USER_CODE and not is_certain and len(groups) > 1):
            sentences.append(wording.line(f"{key}.unnamed"))
    return joined(sentences)


def _target(kind: OutcomeKind, name: str) -> Inline:
    is_entity = kind in (OutcomeKind.READ, OutcomeKind.WRITE)
    return name if is_entity else Code(name)


def errors(raised: Sequence[RaisedError], context: PageContext) -> Line:
    """Return what a step raises, and when. An error whose conditions are too many to read is only named."""
    wording = context.wording
    plain = [each for each in raised if 0 < len(_enclosing(each.conditions)) <= _MAX_CLAUSES]
    explained = plain[:_MAX_EXPLAINED_ERRORS]
    sentences = []
    if explained:
        cases = []
        for error in explained:
            when = _clauses(_enclosing(error.conditions), context)
            cases.append(wording.line("flow.error", name=Code(error.name), when=when))
        # After an early return, the conditions around a `raise` are not all that it takes.
        is_sure = all(len(_enclosing(each.conditions)) == len(each.conditions) for each in explained)
        key = "flow.raises" if is_sure else "flow.may_raise"
        sentences.append(wording.line(key, errors=joined(cases, "; ")))
    told = {each.name for each in explained}
    if others := list(dict.fromkeys(Code(each.name) for each in raised if each.name not in told)):
        sentences.append(wording.line("flow.may_raise", errors=wording.listed(others)))
    return joined(sentences)


def _enclosing(conditions: Sequence[StepCondition]) -> list[StepCondition]:
    return [each for each in conditions if each.kind is not ConditionKind.EARLY_RETURN]


def _clauses(conditions: Sequence[StepCondition], context: PageContext) -> Line:
    clauses = []
    for condition in map(_without_double_negation, conditions):
        test = Code(condition.text) if condition.kind is ConditionKind.CALLBACK else _test(condition)
        clauses.append(context.wording.line(f"flow.conditions.{condition.kind}", test=test))
    return joined(list(dict.fromkeys(clauses)), ", ")


def _without_double_negation(condition: StepCondition) -> StepCondition:
    negated = _NEGATED_NAME.fullmatch(condition.text) if condition.kind is ConditionKind.UNLESS else None
    return StepCondition(ConditionKind.IF, negated[1], condition.place) if negated else condition


def _test(condition: StepCondition) -> Code:
    text = condition.text
    return Code(
        text if len(text) <= _LONGEST_TEST else f"{text[:_LONGEST_TEST]}…", cite_place(condition.place)
    )
