"""Finds the polling loops of a language in which a plain call starts one, as of an `async` function in Node.

With no call such as `go` to mark them, more is asked of the loop than in `loops.py`. It must wait, and
nothing may leave it, since a loop that retries or turns pages is endless too, as it is written.
"""

import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.languages.lowering.terms import (
    ExitKind,
    LiteralTerm,
    LoopFact,
    ParameterTerm,
    Span,
    VariableTerm,
)
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.jobs.arguments import every
from mkdocs_repoplan.system.jobs.registry import HandlerDraft, HandlerRegistry, job_name
from mkdocs_repoplan.system.jobs.rules import BackgroundRule, TimerRule
from mkdocs_repoplan.system.routes.handlers import declared_handler

_MAX_STEPS = 8
"""From a variable to its value, or from a parameter to its argument."""
_TIMES_THOUSAND = re.compile(r"\w+ ?\* ?1_?000|1_?000 ?\* ?\w+")


def add_polling_loops(
    registry: HandlerRegistry, framework: str, rule: BackgroundRule, timers: Sequence[TimerRule]
) -> None:
    """Add a job for each function that polls without end, and that the program's start calls."""
    code, startup = registry.code, registry.startup
    for file in code.files_of(registry.family):
        for body, loop in _loops_without_exit(file):
            function = FunctionValue(file, body)
            defines = file.facts.bodies[body].defines
            declared = code.declared_in(file, defines[0]) if defines else None
            if declared is None or not startup.loads_server_module(file.path, rule.started_from):
                continue
            calls = code.calls_of(declared)
            for call in (bound for each in calls for bound in each.contexts(lambda site: site.arguments)):
                schedule = _schedule(function, call, loop, timers)
                if schedule is not None and startup.reaches(call, ()):
                    draft = HandlerDraft(
                        job_name(declared), call.place, declared_handler(declared), framework
                    )
                    draft.conditions = call.conditions
                    registry.add(draft).schedules.append(schedule)


def _loops_without_exit(file: CodeFile) -> Iterator[tuple[int, LoopFact]]:
    """Yield each endless loop that has no `return` or `break`, with the index of its function."""
    for index, body in enumerate(file.facts.bodies):
        for loop in body.loops:
            exits = [each for each in body.exits if contains(loop.span, each.span)]
            returns = any(each.kind is ExitKind.RETURN for each in exits)
            breaks = any(file.source(each.span).startswith("break") for each in exits)
            if loop.is_endless and not returns and not breaks:
                yield index, loop


def _schedule(
    function: FunctionValue, call: CallSite, loop: LoopFact, timers: Sequence[TimerRule]
) -> str | None:
    """Return a loop's schedule: None if it never waits, and empty if its pauses are unknown or differ."""
    file = function.file
    pauses = set()
    for timer_call, timer in _timers_within(file, loop.span, timers):
        if _is_awaited(timer_call):
            pauses.add(_every(timer_call.pick(timer.interval), timer.unit))
    for site in sites_in(function, call):
        for helper in site.targets if contains(loop.span, site.fact.span) else ():
            pauses.update(_pauses_of_helper(helper, site, timers))
    if not pauses:
        return None
    return pauses.pop() if len(pauses) == 1 else ""


def _pauses_of_helper(helper: FunctionValue, call: CallSite, timers: Sequence[TimerRule]) -> Iterator[str]:
    """Yield the pause of a call such as `sleep(5)`, whose function sets a timer by its only parameter."""
    body = None if helper.body is None else helper.file.facts.bodies[helper.body]
    if body is None or len(body.parameters) != 1:
        return
    name = body.parameters[0].name
    for timer_call, timer in _timers_within(helper.file, body.span, timers):
        interval = timer_call.pick(timer.interval).source
        if interval == name:
            yield _every(call.argument(0), timer.unit)
        elif name in re.findall(r"\w+", interval):
            is_seconds = timer.unit == "ms" and _TIMES_THOUSAND.fullmatch(interval)
            yield _every(call.argument(0), "s") if is_seconds else ""


def _is_awaited(timer: CallSite) -> bool:
    """Tell a pause from a timer that only limits how long some work may take."""
    row, column = timer.fact.span[:2]
    is_promise = any(each.name == "Promise" for each in timer.enclosing[:1])
    is_raced = any(each.name == "race" for each in timer.enclosing)
    return (is_promise and not is_raced) or timer.file.source((row, 0, row, column)).endswith("await")


def _every(interval: Expression, unit: str) -> str:
    """Return an interval as a schedule, as the code that starts the loop names it, unless it is a literal."""
    origins = interval.origins
    if len(origins) == 1 and type(origins[0].term) is LiteralTerm:
        return every(interval, unit)
    for _ in range(_MAX_STEPS):
        is_local = isinstance(interval.term, ParameterTerm | VariableTerm)
        sources = interval.file.code.evaluator.sources(interval) if is_local else []
        if len(sources) != 1:
            break
        interval = sources[0]
    return f"every {interval.source} {unit}"


def _timers_within(
    file: CodeFile, span: Span, timers: Sequence[TimerRule]
) -> Iterator[tuple[CallSite, TimerRule]]:
    """Yield the timers in some code, also in its callbacks, as in `new Promise(r => setTimeout(r, 5))`."""
    for site in file.code.sites_of(file):
        for timer in timers if contains(span, site.fact.span) else ():
            if site.matches(timer.call):
                yield site, timer
