"""Follows a call site up through its callers, to learn when and whether it runs."""

import itertools

from mkdocs_repoplan.languages.lowering.terms import LiteralTerm, ParameterTerm, VariableTerm
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression

_MAX_CALLERS = 8


def trace_of(site: CallSite) -> list[CallSite]:
    """Return a site and the calls that lead to it, from the nearest to the furthest.

    Beyond the callers that its context binds, it goes on for as long as a function has only one.
    """
    trace = [site, *site.callers]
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


def switches_of(site: CallSite) -> list[tuple[Expression, bool]]:
    """Return the parameters that an `if` around a site tests, each with the outcome that lets it run."""
    found = []
    facts, branch = site.file.facts, site.fact.around.branch
    while branch is not None:
        fact = facts.branches[branch]
        test = Expression(site.file, fact.test, site.context)
        if fact.label is None and is_parameter(test):
            found.append((test, fact.holds))
        branch = fact.outer
    return found


def settled_switches(site: CallSite) -> dict[str, bool]:
    """Return the conditions around a site that a caller decides, as `crud(writable=False)` does."""
    settled = {}
    for switch, outcome in switches_of(site):
        if literal := _handed_literal(switch):
            settled[switch.source if outcome else f"not {switch.source}"] = bool(literal.value) == outcome
    return settled


def _handed_literal(switch: Expression) -> LiteralTerm | None:
    """Return the literal that reaches a parameter from caller to caller. A global may be set from outside."""
    for _ in range(2 * _MAX_CALLERS):
        sources = switch.file.code.evaluator.sources(switch)
        if len(sources) != 1 or not (type(switch.term) is ParameterTerm or is_parameter(switch)):
            break
        switch = sources[0]
    return switch.term if type(switch.term) is LiteralTerm else None


def is_parameter(name: Expression) -> bool:
    """True for the name of a parameter that has not been assigned anything else."""
    if type(name.term) is not VariableTerm:
        return False
    assignments = name.file.facts.assignments
    return all(type(assignments[index].value) is ParameterTerm for index in name.term.assignments)
