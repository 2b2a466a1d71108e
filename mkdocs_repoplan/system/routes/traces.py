"""Follows a call site up through its callers, to learn when and whether it runs."""

import itertools

from mkdocs_repoplan.system.code.call_site import CallSite

_MAX_CALLERS = 8


def trace_of(site: CallSite) -> list[CallSite]:
    """Return a site and the calls that lead to it, from the nearest to the furthest, without contexts.

    Beyond the callers that its context binds, it goes on for as long as a function has only one.
    """
    trace = [each.written for each in (site, *site.callers)]
    while len(trace) < _MAX_CALLERS and (owner := trace[-1].owner):
        bodies = owner.file.bodies_of.get(owner.entity.qualname, ())
        callers = [call for body in bodies for call, _ in owner.file.code.callers(owner.file, body)]
        if len(callers) != 1 or callers[0] in trace:
            break
        trace.append(callers[0])
    return trace


def _function_of(site: CallSite) -> tuple[str, str]:
    """Name the function in which a site runs. A decorator runs in the one around what it decorates."""
    decorated = site.decorated
    if decorated and site.owner is decorated:
        return site.file.path, decorated.parent.entity.qualname if decorated.parent else ""
    return site.file.path, site.fact.around.owner


def runs_before(first: list[CallSite], second: list[CallSite]) -> bool | None:
    """Say whether one trace runs no later than another. None means that they meet in no function."""
    positions = {_function_of(site): site.index for site in reversed(second)}
    for site in first:
        if (position := positions.get(_function_of(site))) is not None:
            return site.index <= position
    return None


def conditions_along(trace: list[CallSite], start: list[CallSite]) -> list[str]:
    """Return the conditions of a trace from the outside in, without the callers that it shares with `start`.

    `start` is the trace of the call that made the router. What leads to both decides whether there is a
    router at all, and says nothing about one route.
    """
    shared = {_function_of(site) for site in start}
    conditions = list(trace[0].conditions)
    for inner, caller in itertools.pairwise(trace):
        if _function_of(inner) in shared:
            break
        known = {each for site in start if site.file is caller.file for each in site.conditions}
        conditions[:0] = [each for each in caller.conditions if each not in known]
    return conditions
