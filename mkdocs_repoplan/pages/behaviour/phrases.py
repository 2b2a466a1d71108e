"""Words a condition, a refusal, and the function in which something stands."""

import re
from http import HTTPStatus

from mkdocs_repoplan.analysis.behaviour.model import Conditions, Refusal
from mkdocs_repoplan.analysis.flows.model import ConditionKind
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.system.model import UNKNOWN, Place

_MAX_CONDITIONS = 3
_LONGEST_CODE = 160
_STATUS_PHRASES = {each.value: each.phrase for each in HTTPStatus}
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[sdrvqw]|\{[\w.!:]*\}")


def is_readable(conditions: Conditions) -> bool:
    """Say whether conditions can be shown whole. A part of them would mislead."""
    fits = all(each.text and len(each.text) <= _LONGEST_CODE for each in conditions)
    return fits and 0 < len(conditions) <= _MAX_CONDITIONS


def when(conditions: Conditions, context: PageContext) -> Line:
    """Return "if `a`, unless `b`", or nothing where the conditions are none or too many to read."""
    if not is_readable(conditions):
        return ()
    clauses: list[Line] = []
    follows_if = False
    for each in dict.fromkeys(conditions):
        kind = ConditionKind.UNLESS if each.kind is ConditionKind.EARLY_RETURN else each.kind
        sentence = f"and_{kind}" if follows_if and kind is not ConditionKind.HANDLER else kind
        clause = context.wording.line(f"behaviour.conditions.{sentence}", test=quoted(each.text, each.place))
        clauses.append((" " if sentence != kind else ", ", *clause) if clauses else clause)
        follows_if = kind is ConditionKind.IF or sentence != kind
    return tuple(part for clause in clauses for part in clause)


def quoted(code: str, place: Place) -> Code:
    """Return code that is copied from a place."""
    return Code(code if len(code) <= _LONGEST_CODE else f"{code[:_LONGEST_CODE]}{UNKNOWN}", cite_place(place))


def cite_in(owner: str, place: Place, context: PageContext) -> Citation:
    """Cite some lines under the name of the definition that holds them."""
    return cite_place(place, short_name(context.graph, context.graph.symbols[owner]).rpartition("/")[2])


def answer(refusal: Refusal, context: PageContext) -> Line:
    """Return the status or else the error of a refusal, with its message."""
    what: Line = ()
    if refusal.status:
        what = (f"{refusal.status} {_STATUS_PHRASES.get(refusal.status, '')}".strip(),)
    elif refusal.is_redirect:
        what = context.wording.line("behaviour.redirect")
    elif refusal.error:
        what = (Code(refusal.error),)
    message = _PLACEHOLDER.sub(UNKNOWN, refusal.message).removeprefix(f"{UNKNOWN}: ")
    if not message or message.lower() == _STATUS_PHRASES.get(refusal.status or 0, "").lower():
        return what
    return joined([what, (quoted(message, refusal.place),)], ": ")
