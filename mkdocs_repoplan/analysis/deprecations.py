"""Finds what the authors have deprecated, by decorators, doc tags and the warnings that the code gives."""

import re
from collections.abc import Iterator

from msgspec import Struct

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.queries import is_constructor, is_test_code
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.model import UNKNOWN, Place

_MARK = re.compile(r"(@|#?\[+)?\s*([\w\\]+[.\\])*([dD]eprecated|Obsolete(Attribute)?)\b")
_STRING = re.compile(r"""(?:(\w+)\s*[=:]\s*)?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')""")
_DIRECTIVE = re.compile(r"^\.\. deprecated::[ \t]*(?P<since>\S*)(?P<advice>.*(\n+[ \t]+\S.*)*)", re.M)
_TAG = re.compile(
    r"(^[@\\]deprecated\b|^\W{0,2}(Deprecated|DEPRECATED)\W{0,2}[:.]\**|\ADEPRECATED\b)"
    r"(?P<advice>.*(\n(?![ \t]*(@|$)).*)*)",
    re.M,
)
_ABOUT_A_PART = re.compile(
    r"^(The |Passing |Using |Setting |Support )[^.]*\b(param|arg|attribute|option|keyword|for\b)"
    r"|^(Passing|Setting) "
)
_NAME_TEST = re.compile(r"\w+ (==|in) ")
_QUOTED_NAME = re.compile(r"""["'](\w+)["']""")
_WARNING_CALLS = ("warn", "trigger_error", "trigger_deprecation", "emitWarning")
_DEPRECATION_WORD = re.compile(r"deprecat|RemovedIn", re.I)


class Deprecation(Struct, frozen=True):
    """A definition or file that should no longer be used, or a way of using it."""

    id: str
    place: Place
    advice: str = ""
    since: str = ""
    is_partial: bool = False
    """True if only some use of it is deprecated, which the advice then names."""
    is_documented: bool = False
    """True if the advice is from a doc comment, and False if it is a string of the code."""
    members: tuple[str, ...] = ()
    """The attributes of the module or class that are meant, where it only provides them on request."""


def find_deprecations(inputs: AnalysisInputs) -> list[Deprecation]:
    """Return the deprecations in the order of their files and lines."""
    return inputs.reader.cached("deprecations", list[Deprecation], lambda: _find(inputs))


def _find(inputs: AnalysisInputs) -> list[Deprecation]:
    graph, inventory = inputs.graph, inputs.inventory
    found = []
    for file in inventory.with_role(Role.SOURCE):
        for symbol in graph.defined_in(file.path):
            deprecation = documented_deprecation(symbol, with_parts=True)
            if deprecation and not is_test_code(graph, inventory, symbol):
                found.append(deprecation)
    documented = {each.id for each in found if each.advice and not each.is_partial}
    warned = [each for each in _warnings(inputs) if each.id not in documented]
    explained = {each.id for each in warned if not each.is_partial}
    found = [each for each in found if each.id in documented or each.id not in explained] + warned
    # A deprecated name is often kept under an underscore, and handed out with a warning.
    renamed = {f"_{name}" for each in found for name in each.members}
    found = [each for each in found if graph.symbols[each.id].name not in renamed]
    # What a deprecated class holds goes with it.
    whole = {each.id for each in found if not each.is_partial}
    return sorted((e for e in found if graph.symbols[e.id].parent not in whole), key=lambda each: each.place)


def documented_deprecation(symbol: Symbol, *, with_parts: bool = False) -> Deprecation | None:
    """Return what a definition's decorators or doc comment say of its deprecation."""
    place = Place(symbol.path, symbol.start, symbol.end)
    mark = next(filter(_MARK.match, symbol.decorators), None)
    # Overloads share a symbol, and the mark of one says nothing of the others.
    is_partial = bool(symbol.also) and symbol.kind is not Kind.PROPERTY
    found = None
    may_have_tag = "eprecated" in symbol.doc or "DEPRECATED" in symbol.doc
    if may_have_tag and (tag := _DIRECTIVE.search(symbol.doc) or _TAG.search(symbol.doc)):
        advice = " ".join(tag["advice"].split()).lstrip("-: ")
        is_partial |= bool(_ABOUT_A_PART.search(advice)) and not mark
        since = tag.groupdict().get("since", "")
        found = Deprecation(symbol.id, place, advice, since, is_partial, is_documented=True)
    if mark and not (found and found.advice):
        texts: dict[str, str] = {}
        for keyword, double_quoted, single_quoted in _STRING.findall(mark):
            texts.setdefault(keyword, double_quoted or single_quoted)
        advice = next((texts[key] for key in ("note", "message", "reason", "") if key in texts), "")
        found = Deprecation(symbol.id, place, advice, texts.get("since", ""), is_partial)
    return found if found and (with_parts or not found.is_partial) else None


def _warnings(inputs: AnalysisInputs) -> Iterator[Deprecation]:
    code, graph = inputs.reader.code, inputs.graph
    for family in code.index.families:
        for site in code.sites_named(family, _WARNING_CALLS):
            if inputs.inventory.files[site.file.path].role is not Role.SOURCE or not _is_deprecation(site):
                continue
            symbol = graph.symbols[site.owner_id]
            is_partial = not _always_runs(site) or _is_inner_function(symbol, inputs)
            names = _names_asked_for(site) if symbol.name == "__getattr__" else []
            if symbol.parent and (names or is_constructor(graph, symbol)):
                symbol = graph.symbols[symbol.parent]
            texts = site.argument(2 if site.name == "trigger_deprecation" else 0, "message").texts
            advice = " ".join(texts[0].split()) if len(texts) == 1 else ""
            is_telling = len(advice.replace(UNKNOWN, "").split()) > 3 and not advice.startswith(UNKNOWN)
            is_partial |= _warns_of_something_else(symbol, advice)
            if is_telling or names or not is_partial:
                advice = advice if is_telling else ""
                yield Deprecation(symbol.id, site.place, advice, "", is_partial, members=tuple(names))


def _warns_of_something_else(symbol: Symbol, advice: str) -> bool:
    """True for a private helper, a warning about an argument, or one that recommends the very symbol."""
    recommended = re.search(rf"(?i:use|override|favou?r of) \S*\b{re.escape(symbol.name)}\b", advice)
    return bool(recommended or _ABOUT_A_PART.search(advice)) or not symbol.public


def _names_asked_for(site: CallSite) -> list[str]:
    """Return the attributes for which a call in Python's `__getattr__` runs."""
    innermost = "".join(site.conditions[-1:])
    return _QUOTED_NAME.findall(innermost) if _NAME_TEST.match(innermost) else []


def _is_deprecation(site: CallSite) -> bool:
    """Say whether a warning's category, or what gives it, is named for deprecation."""
    categories = [site.argument(1, "category"), site.receiver, site.receiver.holder]
    names = [site.name, *(each.last_name or each.text or "" for each in categories)]
    return any(map(_DEPRECATION_WORD.search, names))


def _always_runs(site: CallSite) -> bool:
    """Say whether a call is under no condition, and no earlier statement can leave its function."""
    around = site.fact.around
    exits = site.file.facts.bodies[around.body].exits if around.body is not None else []
    return around.branch is None and around.site is None and all(e.span > site.fact.span for e in exits)


def _is_inner_function(symbol: Symbol, inputs: AnalysisInputs) -> bool:
    """True for a decorator's wrapper, which warns on behalf of other code."""
    return inputs.graph.symbols[symbol.parent or symbol.id].kind in (Kind.FUNCTION, Kind.METHOD)
