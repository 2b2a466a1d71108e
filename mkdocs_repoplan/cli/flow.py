"""`repoplan flow`."""

from pathlib import Path

import click

from mkdocs_repoplan.analysis.flows.export import flow_record, step_details
from mkdocs_repoplan.analysis.flows.model import FlowStep, StepKind
from mkdocs_repoplan.analysis.flows.starts import start_named
from mkdocs_repoplan.analysis.flows.tracer import trace_one
from mkdocs_repoplan.cli.output import json_option, print_json, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.pipeline import Run


@click.command("flow")
@click.argument("name")
@config_option
@json_option
def command(name: str, config_file: Path | None, as_json: bool) -> None:
    """Show step by step what a function or an entry point does.

    NAME is a symbol, such as Session.send, or an entry point as `repoplan system` lists it, such as
    "POST /orders".
    """
    analysis = Run(own_project(config_file).in_progress()).analysis
    start = start_named(name, analysis)
    flow = trace_one(analysis, start)
    if not flow.steps:
        raise SymbolError(
            f"{start.name} has no code whose calls can be followed. A flow starts at a function or an entry "
            "point of the source code, outside tests, and in a language other than C and C++."
        )
    if as_json:
        print_json(flow_record(flow))
        return
    for number, step in enumerate(flow.steps, 1):
        click.echo(printable(step_text(number, step)))
    if flow.outcome is None:
        click.echo("No effect was found.")


def step_text(number: int, step: FlowStep) -> str:
    """Return a step's line, and one below it for each thing that is known of it."""
    indent = "  " * step.depth
    name = f"guard {step.name}" if step.kind is StepKind.GUARD else step.name
    lines = [f"{number:2}. {indent}{name}  {step.place.path}:{step.place.start}"]
    return "\n".join(lines + [f"      {indent}{each}" for each in step_details(step)])
