"""Gives a flow the forms in which `repoplan flow` and the MCP server show it."""

from mkdocs_repoplan.analysis.flows.model import ConditionKind, Flow, FlowStep, StepCondition, StepOutcome

_CONDITIONS = {
    ConditionKind.IF: "if {}",
    ConditionKind.UNLESS: "unless {}",
    ConditionKind.OTHER_CASE: "in the remaining cases",
    ConditionKind.LOOP: "{}",
    ConditionKind.ENDLESS_LOOP: "{}",
    ConditionKind.HANDLER: "{}",
    ConditionKind.EARLY_RETURN: "unless it has returned on {}",
    ConditionKind.CALLBACK: "inside {}",
    ConditionKind.DISPATCH: "if it is the implementation in use",
    ConditionKind.GOROUTINE: "in a goroutine",
    ConditionKind.RETURNED: "when the returned function is called",
    ConditionKind.LATER: "later, as a job",
}


def flow_record(flow: Flow) -> dict[str, object]:
    """Return a flow as plain data. A step's `condition` includes those of the steps that it runs inside."""
    steps = []
    around: list[list[str]] = []
    for step in flow.steps:
        around[step.depth :] = [[describe_condition(each) for each in step.conditions]]
        steps.append(
            {
                "id": step.id,
                "name": step.name,
                "kind": step.kind,
                "depth": step.depth,
                "condition": "; ".join(text for level in around for text in level) or None,
                "effect": ", ".join(map(describe_outcome, step.outcomes)) or None,
                "raises": list(dict.fromkeys(each.name for each in step.raises)),
                "comment": step.comment or None,
                "path": step.place.path,
                "line": step.place.start,
            }
        )
    return {"name": flow.start.name, "steps": steps}


def step_details(step: FlowStep) -> list[str]:
    """Return what is known of a step, in a few words each: its conditions, comment, outcomes and errors."""
    details = [describe_condition(each) for each in step.conditions]
    if step.comment:
        details.append(f"# {step.comment}")
    if step.outcomes:
        details.append(", ".join(map(describe_outcome, step.outcomes)))
    if step.raises:
        details.append(f"raises {', '.join(dict.fromkeys(each.name for each in step.raises))}")
    return details


def describe_condition(condition: StepCondition) -> str:
    """Return a condition in a few words."""
    return _CONDITIONS[condition.kind].format(condition.text)


def describe_outcome(outcome: StepOutcome) -> str:
    """Return an outcome's kind and target, such as `write Order`."""
    return f"{outcome.kind} {outcome.target}".strip()
