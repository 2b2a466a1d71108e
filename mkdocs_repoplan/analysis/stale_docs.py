"""Takes out of a doc comment what no longer holds: deprecations that are over, and names that are gone."""

import re
from collections.abc import Callable

from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.repo.model import Inventory

_NOTE_BODY = r" ?::[ \t]*(?P<since>\S*)(?P<advice>.*(\n+[ \t]+\S.*)*)"
DEPRECATION_NOTE = re.compile(rf"^\.\. +deprecated{_NOTE_BODY}", re.M)
"""Sphinx's directive."""
_CHANGE_NOTE = re.compile(rf"^\.\. +version(?P<kind>changed|removed){_NOTE_BODY}", re.M)
_MARKED_NAME = re.compile(r"[*`](\w+)[*`]")
_ARGUMENT = re.compile(r"\s*\*(\w+)\*|\s*(?:The )?`+(\w+)`+ (?:keyword )?(?:argument|parameter)")
_REVERSAL = re.compile(r"\b(un-?deprecated|(no longer|not) deprecated)\b", re.I)
_ENDING = re.compile(r"\b(no longer|any ?more|(was|were|been|is|are) removed)\b", re.I)
_MEMBER = re.compile(r"`(\w+)\.(\w+)(?:\(\))?`")
_PLAIN_PARAGRAPH = re.compile(r"(?:(?<=\n\n)|\A)(?:(?!```)[A-Za-z`].*(?:\n|\Z))+(?=\n|\Z)")
_SENTENCE_BREAK = re.compile(r"(?<=[\w`)]{2}[.!?])\s+(?=[A-Z`])")


def without_past_deprecations(symbol: Symbol, inventory: Inventory) -> str:
    """Return a doc comment without each deprecation that a later note ends, or whose argument is gone."""

    def if_in_force(note: re.Match[str]) -> str:
        is_past = _is_ended(note, symbol) or _is_about_lost_argument(note["advice"], symbol, inventory)
        return "" if is_past else note[0]

    return DEPRECATION_NOTE.sub(if_in_force, symbol.doc) if "deprecated" in symbol.doc else symbol.doc


def without_lost_members(doc: str, is_lost: Callable[[str, str], bool]) -> str:
    """Return a doc comment without each sentence that names a `holder.member` which `is_lost`."""

    def is_stale(text: str) -> bool:
        return any(is_lost(holder, member) for holder, member in _MEMBER.findall(text))

    def current_sentences(paragraph: re.Match[str]) -> str:
        if not is_stale(paragraph[0]):
            return paragraph[0]
        sentences = _SENTENCE_BREAK.split(paragraph[0].rstrip())
        return " ".join(each for each in sentences if not is_stale(each)) + "\n"

    return _PLAIN_PARAGRAPH.sub(current_sentences, doc) if is_stale(doc) else doc


def _is_ended(note: re.Match[str], symbol: Symbol) -> bool:
    """Say whether a later version takes a deprecation back, or removes what it was about."""
    names = set(_MARKED_NAME.findall(note["advice"])[:1])
    for change in _CHANGE_NOTE.finditer(symbol.doc):
        if _version(change["since"]) <= _version(note["since"]):
            continue
        changed = set(_MARKED_NAME.findall(change["advice"]))
        if _REVERSAL.search(change["advice"]) and (changed <= {symbol.name} or names & changed):
            return True
        if names & changed and (change["kind"] == "removed" or _ENDING.search(change["advice"])):
            return True
    return False


def _version(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]


def _is_about_lost_argument(advice: str, symbol: Symbol, inventory: Inventory) -> bool:
    """True if only the doc comment has the argument's name, and no `**keywords` could take it."""
    argument = _ARGUMENT.match(advice)
    if not argument or symbol.kind not in CALLABLES:
        return False
    source = "\n".join(unmasked_lines(inventory, symbol.path)[symbol.start - 1 : symbol.end])
    accepts = re.compile(rf"\b{argument[1] or argument[2]}\b|\*\*\w")
    return len(accepts.findall(source)) == len(accepts.findall(symbol.doc))
