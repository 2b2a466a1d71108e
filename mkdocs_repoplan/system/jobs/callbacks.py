"""Finds the functions that a project's own scheduler runs.

Such a scheduler is a job that goes through a list, to which other code appends functions:

    @repeat_every(hours=24)
    def run_daily():
        for task in Registry.daily:
            task()

    Registry.register_daily(purge_tokens)       # A job, with the schedule of `run_daily`.
"""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.call_site import CallSite, sites_in
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.jobs.registry import HandlerDraft, HandlerRegistry, job_name
from mkdocs_repoplan.system.routes.handlers import declared_handler

_APPENDING = ("append", "extend", "push", "add", "Add")


def add_registered_callbacks(registry: HandlerRegistry) -> None:
    """Add a job for each function in a list that a scheduled job runs."""
    for scheduler in list(registry.drafts.values()):
        if not any(scheduler.schedules):
            continue
        declared = registry.code.declared(scheduler.handler.id or "")
        for function in declared.functions() if declared else filter(None, [scheduler.handler.function]):
            for callbacks in _lists_run_by(function):
                for site, callback in _appended_functions(callbacks):
                    assert callback.declared
                    outermost = [site, *site.callers][-1]
                    name, handler = job_name(callback.declared), declared_handler(callback.declared)
                    draft = HandlerDraft(name, outermost.place, handler, scheduler.framework)
                    draft.conditions = [*scheduler.conditions, *outermost.conditions]
                    registry.add(draft).schedules += scheduler.schedules


def _lists_run_by(function: FunctionValue) -> Iterator[Expression]:
    """Yield the lists, empty where they are written, whose items a function calls itself or by a helper."""
    for site in sites_in(function):
        if not any(_looped_lists(each) for each in (site.callee, *site.arguments)):
            continue
        inner = [each for target in site.targets for each in site.entered(target)]
        for call in (site, *inner):
            yield from _looped_lists(call.callee)


def _looped_lists(item: Expression) -> list[Expression]:
    """Return the empty lists of which an expression is an item, as the variable of a loop."""
    loops = [each.part(each.term.of) for each in item.origins if type(each.term) is terms.LoopTerm]
    lists = [origin for each in loops for origin in each.origins]
    return [each for each in lists if type(each.term) is terms.ListTerm and not each.term.items]


def _appended_functions(callbacks: Expression) -> Iterator[tuple[CallSite, FunctionValue]]:
    """Yield the named functions that the file of a list appends to it, for each caller that gives one."""
    for written in callbacks.file.code.sites_of(callbacks.file):
        if written.name not in _APPENDING:
            continue
        for site in written.contexts(lambda each: [each.receiver, each.argument(0)]):
            if any(each.term is callbacks.term for each in site.receiver.origins):
                for item in site.argument(0).items:
                    yield from ((site, each) for each in item.functions if each.declared)
