"""Finds the definitions that a task names."""

import re

from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.changes.impact.lookup import symbols_named
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind

_NAME = re.compile(r"\w(?:[\w./:-]*\w)?")
_SPELLED_AS_CODE = re.compile(r"[_./:]|[a-z][A-Z]")
_BEFORE_DEFINITION = re.compile(r"(?:`|\b(?:function|method|class) )$")
_BEFORE_PARAMETER = re.compile(r"\b(?:parameter|argument|keyword) `?$")


def named_definitions(task: str, version: Version) -> list[Symbol]:
    """Return the definitions outside tests that a task names beyond doubt, in its order.

    A file or a class that holds another of them only says which one is meant, as in "`add` of `Cart`".
    """
    graph, inventory = version.graph, version.inventory
    candidates = []
    for name in _names_in(task):
        found = symbols_named(name, inventory, graph)
        candidates.append([symbol for symbol in found if not is_test_code(graph, inventory, symbol)])
    holders = {symbol.id for found in candidates for symbol in found}
    named: dict[str, Symbol] = {}
    for found in candidates:
        held = [each for each in found if each.kind is not Kind.FILE and holders & {each.parent, each.path}]
        # The bare name of a field is as likely that of a variable, or of something yet to be written.
        meant = held or [each for each in found if each.kind is not Kind.FIELD or each.qualname in task]
        if len(meant) == 1:
            named[meant[0].id] = meant[0]
    parents = {symbol.parent for symbol in named.values()}
    return [
        symbol
        for symbol in named.values()
        if symbol.kind is not Kind.FILE
        and not (symbol.kind in CLASSES and symbol.id in parents)
        and (symbol.kind in CALLABLES or not _is_in_a_signature(symbol, list(named.values())))
    ]


def _names_in(task: str) -> list[str]:
    """Return the words that are marked or spelled as code, but for those that a task calls parameters."""
    names = []
    for word in _NAME.finditer(task):
        lead = task[max(0, word.start() - len("parameter `")) : word.start()]
        is_called = task.startswith("(", word.end())
        is_code = is_called or _SPELLED_AS_CODE.search(word[0]) or _BEFORE_DEFINITION.search(lead)
        if is_code and not _BEFORE_PARAMETER.search(lead):
            names.append(word[0])
    return list(dict.fromkeys(names))


def _is_in_a_signature(symbol: Symbol, named: list[Symbol]) -> bool:
    """True for a variable that only shares its name with a parameter of a named function."""
    signatures = " ".join(each.signature for each in named if each.kind in CALLABLES)
    return symbol.kind is Kind.VARIABLE and bool(re.search(rf"[(,]\s*{re.escape(symbol.name)}\b", signatures))
