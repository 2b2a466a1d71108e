"""Finds what the authors have deprecated, by decorators, doc tags and the warnings that the code gives."""

import re
from collections.abc import Iterator

from msgspec import Struct

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.stale_docs import DEPRECATION_NOTE, without_past_deprecations
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import is_constructor, is_test_code
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.lowering.terms import ExitKind
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.model import UNKNOWN, Place

_MARK = re.compile(r"(@|#?\[+)?\s*([\w\\]+[.\\])*([dD]eprecated|Obsolete(Attribute)?)\b")
_STRING = re.compile(r"""(?:(\w+)\s*[=:]\s*)?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')""")
_TAG = re.compile(
    r"(^[@\\]deprecated\b|^\W{0,2}(Deprecated|DEPRECATED)\W{0,2}[:.]\**|\ADEPRECATED\b)"
    r"(?P<advice>.*(\n(?![ \t]*(@|$)).*)*)",
    re.M,
)
_ABOUT_A_PART = re.compile(
    r"^(The |Passing |Using |Setting |Support )[^.]*\b(param|arg|attribute|option|keyword|for\b)"
    r"|^(Passing|Setting) |\bdeprecated to (pass|set|omit)\b"
)
_LEADING_NAME = re.compile(r"(?:The )?(?::\w+:)?[*`]+~?(?:\w+\.)*(\w+)(?:\(\))?[*`]")
_RECOMMENDS = re.compile(r"\b(instead|should be used|preferred|replaces|supersedes)\b")
_GOES_AWAY = re.compile(r"\b(deprecated|remov\w+|renamed|no longer)\b", re.I)
_SAYS_DEPRECATED = re.compile(r"\b(is|are|was|were|been) (now )?deprecated\b", re.I)
_PLACEHOLDER = re.compile(rf"{re.escape(UNKNOWN)}|%\w|\{{")
_LOGS_WARNING = re.compile(r"(log_?)?warn(ing)?(f|ln)?", re.I)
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
            marked = _marked(symbol, without_past_deprecations(symbol, inventory))
            if marked and not is_test_code(graph, inventory, symbol):
                found += marked
    documented = {each.id for each in found if each.advice and not each.is_partial}
    with inputs.reader.reading() as code:
        warned = list(_warnings(code))
    shared = inputs.reader.shared
    sources = [path for path in shared.units if inventory.files[path].role is Role.SOURCE]
    for messages in find_each(shared, "deprecations", _messages, sources):
        warned += messages
    warned = [each for each in warned if each.id not in documented]
    explained = {each.id for each in warned if not each.is_partial}
    found = [each for each in found if each.id in documented or each.id not in explained] + warned
    # A deprecated name is often kept under an underscore, and handed out with a warning.
    renamed = {f"_{name}" for each in found for name in each.members}
    found = [each for each in found if graph.symbols[each.id].name not in renamed]
    # What a deprecated class holds goes with it.
    whole = {each.id for each in found if not each.is_partial}
    return sorted((e for e in found if graph.symbols[e.id].parent not in whole), key=lambda each: each.place)


def is_marked_deprecated(symbol: Symbol) -> bool:
    """Say whether a definition's decorators or doc comment deprecate the whole of it."""
    return any(not each.is_partial for each in _marked(symbol, symbol.doc))


def mentions_deprecation(inventory: Inventory) -> bool:
    """Say whether any source file has the word. Only if none has is it sure that nothing is deprecated."""
    texts = (inventory.content(file.path).lower() for file in inventory.with_role(Role.SOURCE))
    return any(b"deprecat" in text or b"obsolete" in text for text in texts)


def _marked(symbol: Symbol, doc: str) -> list[Deprecation]:
    """Return what a definition's decorators and doc comment deprecate: itself, or else each of its parts."""
    place = Place(symbol.path, symbol.start, symbol.end)
    mark = next(filter(_MARK.match, symbol.decorators), None)
    # Overloads share a symbol, and the mark of one says nothing of the others.
    is_overloaded = bool(symbol.also) and symbol.kind is not Kind.PROPERTY
    found = []
    if "eprecated" in doc or "DEPRECATED" in doc:
        for tag in [*DEPRECATION_NOTE.finditer(doc)] or [*_TAG.finditer(doc)][:1]:
            advice = " ".join(tag["advice"].split()).lstrip("-: ")
            is_partial = is_overloaded or (not mark and _is_about_a_part(advice, symbol))
            since = tag.groupdict().get("since", "")
            found.append(Deprecation(symbol.id, place, advice, since, is_partial, is_documented=True))
    if mark and not any(each.advice for each in found):
        texts: dict[str, str] = {}
        for keyword, double_quoted, single_quoted in _STRING.findall(mark):
            texts.setdefault(keyword, double_quoted or single_quoted)
        advice = next((texts[key] for key in ("note", "message", "reason", "") if key in texts), "")
        return [Deprecation(symbol.id, place, advice, texts.get("since", ""), is_overloaded)]
    return [each for each in found if not each.is_partial][:1] or found


def _is_about_a_part(advice: str, symbol: Symbol) -> bool:
    """True for a note whose subject is an argument, a member or some way of calling.

    A note may also open with another name to recommend that: "`fresh` should be used instead."
    """
    subject = _LEADING_NAME.match(advice)
    if subject is None:
        return bool(_ABOUT_A_PART.search(advice))
    if subject[1].strip("_") == symbol.name.strip("_"):
        return False
    sentence = advice.partition(". ")[0]
    return bool(_GOES_AWAY.search(sentence)) or not _RECOMMENDS.search(sentence)


def _messages(code: SourceCode, path: str) -> list[Deprecation]:
    """Return a file's errors and plain warnings whose text says that something is deprecated."""
    inventory = code.inventory
    if b" deprecated" not in inventory.content(path):
        return []
    found = []
    for site in code.sites_of(code.files[path]):
        is_found_by_category = site.name in _WARNING_CALLS and _is_deprecation(site)
        if is_found_by_category or not (_is_raised(site) or _LOGS_WARNING.fullmatch(site.name)):
            continue
        texts = site.argument(0, "message").texts
        advice = " ".join(texts[0].split()) if len(texts) == 1 else ""
        said = _SAYS_DEPRECATED.search(advice)
        subject = advice[: said.start()] if said else ""
        symbol = code.graph.symbols[site.owner_id]
        # With a placeholder for its subject, it reports on the input and not on this code.
        if subject and not _PLACEHOLDER.search(subject):
            is_whole = symbol.name in re.findall(r"\w+", subject) and _always_runs(site)
            is_partial = not is_whole or _warns_of_something_else(symbol, advice)
            if not is_test_code(code.graph, inventory, symbol):
                found.append(Deprecation(symbol.id, site.place, advice, "", is_partial))
    return found


def _is_raised(site: CallSite) -> bool:
    body = site.fact.around.body
    exits = site.file.facts.bodies[body].exits if body is not None else []
    return any(each.kind is ExitKind.RAISE and contains(each.span, site.fact.span) for each in exits)


def _warnings(code: SourceCode) -> Iterator[Deprecation]:
    graph = code.graph
    for family in code.families:
        for site in code.sites_named(family, _WARNING_CALLS):
            if code.inventory.files[site.file.path].role is not Role.SOURCE or not _is_deprecation(site):
                continue
            symbol = graph.symbols[site.owner_id]
            is_partial = not _always_runs(site) or _is_inner_function(symbol, graph)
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
    is_reached = all(each.span > site.fact.span or contains(each.span, site.fact.span) for each in exits)
    return around.branch is None and around.site is None and is_reached


def _is_inner_function(symbol: Symbol, graph: Graph) -> bool:
    """True for a decorator's wrapper, which warns on behalf of other code."""
    return graph.symbols[symbol.parent or symbol.id].kind in (Kind.FUNCTION, Kind.METHOD)
