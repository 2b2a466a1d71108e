"""Finds the loops that a program starts in the background, such as a goroutine with a ticker.

Three things must hold. The code is started in the background. It repeats: without end, or as long as some
condition holds and with a timer. And the call that starts it is reached from the program's start, and not
from a request, whose loops end with its connection.
"""

from collections.abc import Iterator, Sequence

from mkdocs_repoplan.languages.lowering.terms import ExitKind, LoopFact
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.declared import place_of
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.jobs.arguments import every, picked
from mkdocs_repoplan.system.jobs.declarations import uses_of_decorator_around
from mkdocs_repoplan.system.jobs.registry import (
    HandlerDraft,
    HandlerRegistry,
    handler_in,
    job_name,
    name_after,
)
from mkdocs_repoplan.system.jobs.rules import BackgroundRule, TimerRule
from mkdocs_repoplan.system.model import EntryKind
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler


class LoopFinder:
    """Applies the `background` rules of one language."""

    def __init__(self, registry: HandlerRegistry, timers: Sequence[TimerRule]) -> None:
        self.registry, self.code, self.timers = registry, registry.code, timers

    def add_service_schedules(self) -> None:
        """Give each service, whose own method is a loop with a timer, that timer's interval."""
        for draft in self.registry.drafts.values():
            if draft.is_service and draft.handler.function:
                draft.schedules.append(self._schedule_of(draft.handler.function) or "")

    def add_loops(self, framework: str, rule: BackgroundRule) -> None:
        """Add a job for each call of a rule that starts a loop."""
        for site in self.code.calls(self.registry.family, rule.call):
            started = picked(site, rule.handler)
            if interval := picked(site, rule.interval):
                loops = [(handler_in(started), every(interval, rule.unit))]
            else:
                loops = list(self._loops_started(site, started))
            # A decorator that starts a loop repeats each function under it, as its arguments say.
            uses = uses_of_decorator_around(site) if loops else []
            for use in uses:
                assert use.decorated
                handler = declared_handler(use.decorated)
                draft = HandlerDraft(job_name(use.decorated), use.decorated.place, handler, framework)
                self.registry.add(draft).schedules.append(use.result.source)
            if loops and not uses and self.registry.startup.reaches(site, rule.started_from):
                for handler, schedule in loops:
                    draft = HandlerDraft(name_after(handler, site), site.place, handler, framework)
                    draft.conditions = site.conditions
                    self.registry.add(draft).schedules.append(schedule)

    def _loops_started(self, site: CallSite, started: Expression) -> Iterator[tuple[Handler, str]]:
        """Yield the function that repeats, and its schedule. `started` is a function, or a call of one."""
        call = started.site
        functions = (call.targets if call else None) or started.functions
        for function in functions:
            if (schedule := self._schedule_of(function, call)) is not None:
                if schedule or not self._only_reports(function, site):
                    yield _as_handler(function), schedule
            elif function.declared is None:
                for inner in sites_in(function, call):
                    if inner.targets:
                        yield from self._loops_started(inner, inner.result)
        if not functions and started.term and (body := site.fact.around.body) is not None:
            # A block that is no function, such as Rust's `async { loop { … } }`.
            loops = [
                each for each in site.file.facts.bodies[body].loops if contains(site.fact.span, each.span)
            ]
            if (schedule := self._schedule(loops, sites_in(FunctionValue(site.file, body)))) is not None:
                yield Handler(body=site.place), schedule

    def _only_reports(self, function: FunctionValue, start: CallSite) -> bool:
        """True for a command's own closure that returns when told to and runs none of the project's code.

        Such a loop prints the command's progress, and ends with it.
        """
        if function.declared or function.body is None:
            return False
        body = function.file.facts.bodies[function.body]
        returns = [each.span for each in body.exits if each.kind is ExitKind.RETURN]
        ends = any(contains(loop.span, span) for loop in body.loops for span in returns)
        if not ends or any(site.targets for site in sites_in(function)):
            return False
        entries = self.registry.findings.entry_points
        return any(each.kind is EntryKind.COMMAND and each.handler == start.owner_id for each in entries)

    def _schedule_of(self, function: FunctionValue, call: CallSite | None = None) -> str | None:
        """Return a function's schedule: empty if no interval is stated, and None if it does not repeat."""
        if function.body is None:
            return None
        return self._schedule(function.file.facts.bodies[function.body].loops, sites_in(function, call))

    def _schedule(self, loops: list[LoopFact], sites: list[CallSite]) -> str | None:
        """Return the interval of the first timer among `sites` that sets the pace of one of the loops."""
        for loop in loops:
            for site in sites:
                for timer in self.timers:
                    is_near = timer.ticks or (
                        contains(loop.span, site.fact.span) and not _is_in_branch(site, loop)
                    )
                    if is_near and site.matches(timer.call) and (interval := site.pick(timer.interval)):
                        return every(interval, timer.unit)
        return "" if any(loop.is_endless for loop in loops) else None


def _as_handler(function: FunctionValue) -> Handler:
    return declared_handler(function.declared) or Handler(body=place_of(function), function=function)


def _is_in_branch(site: CallSite, loop: LoopFact) -> bool:
    """True for a wait that only some rounds of a loop take, as after an error."""
    branch = site.fact.around.branch
    return branch != loop.branch and branch is not None and site.file.facts.branches[branch].test is not None
