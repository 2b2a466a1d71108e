"""Words a condition, a refusal, and the function in which something stands."""

import re
from collections.abc import Iterable
from http import HTTPMethod, HTTPStatus

from mkdocs_repoplan.analysis.behaviour.model import Conditions, LocalTest, Refusal
from mkdocs_repoplan.analysis.flows.model import ConditionKind, StepCondition
from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.model import label
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN, Place

_WORDED = (ConditionKind.IF, ConditionKind.UNLESS, ConditionKind.HANDLER, ConditionKind.EARLY_RETURN)
_LOOP_HEAD = re.compile(r"(while|for|foreach|loop)[ (]")
"""What stands for a return out of a loop, whose own test was not read."""
_MAX_CONDITIONS = 3
_LONGEST_CODE = 160
_STATUS_PHRASES = {each.value: each.phrase for each in HTTPStatus}
_NEGATED = re.compile(r"(?:not |!)(?:([\w.$]+(?:\([^()]*\))?)|\(([^()]*)\))")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[sdrvqw]|\{[\w.!:]*\}")


def is_readable(conditions: Conditions) -> bool:
    """Say whether there are conditions, and few enough to show them all. Some of them alone would mislead."""
    are_tests = all(each.kind in _WORDED and not _LOOP_HEAD.match(each.text) for each in conditions)
    return 0 < len(conditions) <= _MAX_CONDITIONS and are_tests


def when(conditions: Conditions, context: PageContext) -> Line:
    """Return "if `a` and not `b`", or nothing where the conditions are not readable."""
    line: Line = ()
    follows_if = False
    for each in map(_plain, dict.fromkeys(conditions)) if is_readable(conditions) else ():
        continues = follows_if and each.kind is not ConditionKind.HANDLER
        sentence = f"and_{each.kind}" if continues else each.kind
        clause = context.wording.line(f"behaviour.conditions.{sentence}", test=quoted(each.text, each.place))
        line = joined([line, clause], " " if continues else ", ")
        follows_if = continues or each.kind is ConditionKind.IF
    return line


def meanings(tests: Iterable[LocalTest], context: PageContext) -> Line:
    """Return "Here `a` is `b == c`.", for the local variables of some conditions."""
    wording = context.wording
    clauses = [
        wording.line(
            "behaviour.conditions.local",
            name=quoted(each.name, each.place),
            test=quoted(each.code, each.place),
        )
        for each in dict.fromkeys(tests)
    ]
    return wording.line("behaviour.conditions.locals", clauses=joined(clauses, "; ")) if clauses else ()


def _plain(condition: StepCondition) -> StepCondition:
    """Word an earlier return as "unless", and "unless not x" as "if x"."""
    if condition.kind not in (ConditionKind.UNLESS, ConditionKind.EARLY_RETURN):
        return condition
    if negated := _NEGATED.fullmatch(condition.text):
        return StepCondition(ConditionKind.IF, negated[1] or negated[2], condition.place)
    return StepCondition(ConditionKind.UNLESS, condition.text, condition.place)


def quoted(code: str, place: Place) -> Code:
    """Return code that is copied from a place."""
    return Code(code if len(code) <= _LONGEST_CODE else f"{code[:_LONGEST_CODE]}{UNKNOWN}", cite_place(place))


def cite_in(owner: str, place: Place, context: PageContext) -> Citation:
    """Cite some lines under the name of the definition that holds them."""
    return cite_place(place, name_of(owner, context))


def name_of(id: str, context: PageContext) -> str:
    """Return what a reader calls a definition. A script's `default` or `GET` goes by its file or route."""
    graph = context.graph
    symbol = graph.symbols[id]
    if symbol.name in HTTPMethod.__members__ and (route := route_of(id, context)):
        return route
    outer = outermost(graph, id)
    if label(outer) != outer.name:
        return label(outer) if symbol is outer or symbol.name == "setup" else symbol.name
    return short_name(graph, symbol).rpartition("/")[2]


def route_of(handler: str, context: PageContext) -> str:
    """Return the method and path of a handler that serves just one route."""
    routes = [
        each for each in context.analysis.system.entry_points if each.handler == handler and each.method
    ]
    return routes[0].label.removeprefix(f"{ANY_METHOD} ") if len(routes) == 1 else ""


def answer(refusal: Refusal, context: PageContext) -> Line:
    """Return the status or else the error of a refusal, with its message."""
    what: Line = ()
    if refusal.status:
        what = (f"{refusal.status} {_STATUS_PHRASES.get(refusal.status, '')}".strip(),)
    elif refusal.is_redirect:
        what = context.wording.line("behaviour.redirect")
    elif refusal.error:
        what = (Code(refusal.error),)
    message = _PLACEHOLDER.sub(UNKNOWN, refusal.message).removeprefix(f"{UNKNOWN}: ").removesuffix(".")
    if not message or message.lower() == _STATUS_PHRASES.get(refusal.status or 0, "").lower():
        return what
    return joined([what, (quoted(message, refusal.place),)], ": ")
