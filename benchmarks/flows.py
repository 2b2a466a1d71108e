"""Compares the wiki's main flow of a project with the calls of a real run.

Usage: python benchmarks/flows.py PYTHON CLONE...

PYTHON is an interpreter that has the projects' dependencies. Each clone's folder is named after one of the
projects in `flow_runs.py`, whose code this runs. The exit status is 1 if a project misses the target.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mkdocs_repoplan.analysis.flows.model import Flow, FlowStep, StepKind
from mkdocs_repoplan.analysis.flows.starts import start_named
from mkdocs_repoplan.analysis.flows.tracer import trace_one
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

TARGET = 0.9
REQUESTS = {"microblog": "POST /api/users"}
"""For an application, the request that its run makes."""


class RealCall(NamedTuple):
    """A path is None for code outside the clone."""

    path: str | None
    first_line: int
    name: str
    caller_path: str | None
    caller_line: int


def is_step(call: RealCall, step: FlowStep, graph: Graph) -> bool:
    """Say whether a call ran a step's function, from the lines that the step cites."""
    place = step.place
    is_from_there = call.caller_path == place.path and place.start <= call.caller_line <= place.end
    if step.id is None:
        return is_from_there and call.path is None
    symbol = graph.symbols[step.id]
    spans = [(symbol.start, symbol.end), *symbol.also]
    is_callee = (call.path, call.name) == (symbol.path, symbol.name)
    is_callee = is_callee and any(start <= call.first_line <= end for start, end in spans)
    return is_callee and (is_from_there or step.kind not in (StepKind.CALL, StepKind.NEW))


def in_order(steps: Sequence[FlowStep], calls: Sequence[RealCall], graph: Graph) -> list[FlowStep]:
    """Return the steps that occur, each after the one before it."""
    found, position = [], 0
    for step in steps:
        later = (index for index in range(position, len(calls)) if is_step(calls[index], step, graph))
        if (index := next(later, None)) is not None:
            found.append(step)
            position = index + 1
    return found


def unconditional(flow: Flow) -> list[FlowStep]:
    """Return the steps that have no condition, and run inside none that has."""
    found = []
    around: list[bool] = []
    for step in flow.steps:
        around[step.depth :] = [bool(step.conditions)]
        if not any(around):
            found.append(step)
    return found


def score(python: str, clone: Path) -> bool:
    """Print a project's row, and return whether it meets the target."""
    run = Run(open_project(clone, Settings(), has_config=False), dry_run=True, use_model=False)
    if clone.name in REQUESTS:
        flow = trace_one(run.analysis, start_named(REQUESTS[clone.name], run.analysis))
    else:
        flow = run.analysis.main_flows[0]
    command = [python, "-B", str(Path(__file__).with_name("flow_runs.py")), clone.name, str(clone)]
    # An empty environment names no proxy, database or mail server.
    real = json.loads(subprocess.run(command, capture_output=True, check=True, env={}, timeout=60).stdout)
    calls = [RealCall(*each) for each in real["calls"]]

    sure = unconditional(flow)
    occurred = in_order(sure, calls, run.graph)
    path = [step for step in flow.steps if step.is_on_main_path]
    reaches = real["happened"] and in_order(path, calls, run.graph) == path
    cells = [
        clone.name,
        (run.inventory.commit or "")[:8],
        f"`{flow.start.name}` to `{path[-1].name}`",
        f"{len(occurred)} of {len(sure)}",
        f"{len(in_order(flow.steps, calls, run.graph))} of {len(flow.steps)}",
        "yes" if reaches else "no",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    for step in sure:
        if step not in occurred:
            print(
                f"{clone.name}: {step.name} at {step.place.path}:{step.place.start} did not run",
                file=sys.stderr,
            )
    return bool(reaches) and len(occurred) >= TARGET * len(sure)


def main(arguments: Sequence[str]) -> int:
    """Print the table."""
    if len(arguments) < 2:
        sys.exit(__doc__)
    print("| Project | Commit | Flow | Steps without a condition | All steps | Reaches the effect |")
    print("|---|---|---|---|---|---|")
    results = [score(arguments[0], Path(clone).resolve()) for clone in arguments[1:]]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
