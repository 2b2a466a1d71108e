"""Says which guards some routes share, so that their rows tell only the exceptions."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Line, Paragraph
from mkdocs_repoplan.pages.system.cells import code_cell
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Guard

_USUAL_SHARE = 0.75
"""A guard that so many of a table's routes have is stated once, and the rows tell the exceptions."""
_ROUTINE_SHARE = 0.5
_MIN_ROUTES_FOR_ROUTINE = 12
_MAY_DECIDE_ACCESS = re.compile(
    r"auth|login|sign|user|admin|role|permi|access|token|jwt|key|session|require|protect|secur|guard|verif",
    re.I,
)
_LOGGER = re.compile(r"log(ger|ging)?(_?middleware)?$", re.I)


def may_decide_access(name: str, context: PageContext) -> bool:
    """True for a guard that is known to be a check, or is named like one. An access log is none."""
    if any(check.name == name for check in context.analysis.behaviour.access.checks):
        return True
    return bool(_MAY_DECIDE_ACCESS.search(name)) and not _LOGGER.search(name)


def common_guards(entries: Sequence[EntryPoint], share: float = 1) -> dict[str, Guard]:
    """Return by name the guards that at least this share of several entry points have."""
    guards: dict[str, Guard] = {}
    counts = Counter[str]()
    for entry in entries:
        counts.update({guard.name for guard in entry.guards})
        for guard in entry.guards:
            guards.setdefault(guard.name, guard)
    return {name: guard for name, guard in guards.items() if counts[name] >= max(2, share * len(entries))}


@lru_cache(maxsize=1)  # It reads all routes, and each table of routes asks.
def routine_guards(context: PageContext) -> dict[str, Guard]:
    """Return the guards, such as logging, that half of all routes have and that do not decide on access.

    Only the opening of the page on routes names these.
    """
    routes = context.analysis.system.of_kind(EntryKind.ROUTE)
    if len(routes) < _MIN_ROUTES_FOR_ROUTINE:
        return {}
    return {
        name: guard
        for name, guard in common_guards(routes, _ROUTINE_SHARE).items()
        if guard.id not in context.check_ids and not may_decide_access(name, context)
    }


def shared_guards(
    routes: Sequence[EntryPoint], context: PageContext, told: Collection[str] = ()
) -> tuple[list[Paragraph], list[str]]:
    """Return a paragraph on the guards that most of these routes have, if any, and those guards' names.

    `told` are the guards that the page has named already.
    """
    left_out = {*told, *routine_guards(context)}
    usual = {name: each for name, each in common_guards(routes, _USUAL_SHARE).items() if name not in left_out}
    if not usual:
        return [], []
    sentence = "all" if usual.keys() <= common_guards(routes).keys() else "most"
    names = list_guards(usual.values(), context)
    return [context.wording.paragraph(f"routes.guards.{sentence}", names=names)], list(usual)


def list_guards(guards: Iterable[Guard], context: PageContext) -> Line:
    """List guards in the order in which they run. Each cites where it is attached."""
    cited: dict[str, Line] = {}
    for guard in guards:
        line: Line = (cite_place(guard.place, guard.name),)
        if condition := code_cell(guard.condition, guard.place):
            line = context.wording.line("entry_points.conditional_guard", guard=line, condition=condition)
        cited.setdefault(guard.name, line)
    return context.wording.listed(cited.values())
