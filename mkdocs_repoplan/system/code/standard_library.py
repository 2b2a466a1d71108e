"""The results of the few outside functions that build texts and lists from literals."""

from __future__ import annotations

import itertools
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.graph.resolution.values import Namespace
from mkdocs_repoplan.languages.lowering.terms import (
    ListTerm,
    MapTerm,
    NameTerm,
    Scalar,
    SpreadTerm,
    VariableTerm,
)
from mkdocs_repoplan.system.code.values import (
    ClassValue,
    CodeValues,
    FunctionValue,
    InstanceValue,
    ListValue,
    LiteralValue,
    MapValue,
    ModuleValue,
    OpenValue,
)
from mkdocs_repoplan.system.model import UNKNOWN

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.call_site import CallSite
    from mkdocs_repoplan.system.code.expression import Expression

MAX_TEXTS = 16
"""The texts that are kept where each part of one may be several."""
MAX_TEXT_LENGTH = 20_000
"""Constants that double each other would otherwise fill the memory."""
_PERCENT_HOLE = re.compile(r"(%)%|%(?:\((\w+)\))?[-+#0-9.]*[sdvqfi]")
_BRACE_HOLE = re.compile(r"([{}])\1|\{(\w*)(?:[!:][^{}]*)?\}")
"""Both match a hole with its name, or else a character that is doubled to stand for itself."""
_HOLES_IN_A_ROW = re.compile(f"{UNKNOWN}{{2,}}")
_TEXT_METHODS: dict[str, Callable[..., str]] = {
    **dict.fromkeys(("upper", "toUpperCase", "upcase", "ToUpper", "to_uppercase"), str.upper),
    **dict.fromkeys(("lower", "toLowerCase", "downcase", "ToLower", "to_lowercase"), str.lower),
    **dict.fromkeys(("strip", "trim", "Trim", "squish"), str.strip),
    **dict.fromkeys(("lstrip", "TrimStart"), str.lstrip),
    **dict.fromkeys(("rstrip", "TrimEnd"), str.rstrip),
    **dict.fromkeys(("to_s", "to_sym", "freeze", "toString", "to_string", "to_owned", "into", "as_str"), str),
}
_SAME_TEXT = (
    "str",
    "String",
    "String.from",
    "*.{gettext,gettext_lazy,ugettext,ugettext_lazy}",
    "_",
    "textwrap.dedent",
)
_SAME_ITEMS = ("list", "tuple", "set", "frozenset", "sorted", "Object.freeze", "Array.from")
_LISTS = "{*.,}{List.of,Set.of,Arrays.asList,listOf,arrayOf,setOf}"
_CONTAINERS = ("app", "resolve", "app().make", "{Illuminate.Support.Facades.,}App.make")
"""Laravel's ways to get an instance of a class."""
_PERCENT_FORMATS = ("fmt.Sprintf", "{*.,}String.format", "sprintf")
_BRACE_FORMATS = ("{string,String}.Format", "format")
_PATH_JOINS = "{os.path,posixpath,path,path.posix,path/filepath}.{join,Join}"
_GO_METHOD = "net/http.Method"
_NAMES = re.compile(
    r"str|String|from|_|\w*gettext\w*|dedent|list|tuple|set|frozenset|sorted|freeze|of|asList|\w+Of"
    r"|[sS]printf|[fF]ormat|[jJ]oin|To(?:Upper|Lower)|app|resolve|make|array_merge|useCallback|Proxy"
    r"|keys|values|entries|import_module|createRoute|createHandlers"
)
"""The last names of the functions above. Testing them first spares all other calls the patterns."""


def result(site: CallSite) -> CodeValues:
    """Return what a call gives, if it is one that we know, and else nothing."""
    name = site.name
    if name in ("get", "fetch") and site.fact.arguments and (found := _looked_up(site)):
        return found
    is_method = name in _TEXT_METHODS or name in ("format", "formatted", "__mod__", "items", "values", "keys")
    if is_method and (found := _method(site, name)):
        return found
    if name == "bind" and site.file.unit.family == "javascript" and len(site.fact.arguments) == 1:
        return site.receiver.values  # `f.bind(this)` is `f`.
    if name in ("join", "concat") and (found := _joined_items(site)):
        return found
    return _function(site) if _NAMES.fullmatch(name) else ()


def _method(site: CallSite, name: str) -> CodeValues:
    receiver = site.receiver
    if name in ("items", "values", "keys"):
        return _view(receiver, name)
    if not receiver.texts:
        return ()
    unsettled = _unsettled([receiver, *site.arguments, *site.keywords.values()])
    if name == "format":
        return (*_formatted(receiver, _BRACE_HOLE, site.arguments, site.keyword), *unsettled)
    if name in ("__mod__", "formatted"):
        given = site.argument(0).items if name == "__mod__" else site.arguments
        return (*_formatted(receiver, _PERCENT_HOLE, given, site.keyword), *unsettled, *_unsettled(given))
    strips = _TEXT_METHODS[name] in (str.strip, str.lstrip, str.rstrip)
    characters = site.argument(0).texts[:1] if strips else []
    return (*(LiteralValue(_TEXT_METHODS[name](each, *characters)) for each in receiver.texts), *unsettled)


def _joined_items(site: CallSite) -> CodeValues:
    """Evaluate `[a, b].join("/")`, Python's `"/".join([a, b])` and Rust's `[a, b].concat()`."""
    listed, joint = site.receiver, site.argument(0)
    if site.file.unit.family == "python":
        listed, joint = joint, listed
    separator = joint.text if joint else "" if site.name == "concat" else None
    # A list in a variable may have grown in a loop.
    if separator is None or type(listed.term) is not ListTerm or (joint and site.name == "concat"):
        return ()
    if any(type(each) is SpreadTerm for each in listed.term.items):
        return ()
    options = [each for item in listed.items for each in ([separator], _texts(item))]
    return (*_joined(options[1:]), *_unsettled(listed.items))


def _imported(site: CallSite) -> CodeValues:
    """Evaluate Python's `import_module(name)`."""
    unit, name = site.file.unit, site.argument(0, "name")
    spaces = (unit.modules.locate(each, site.file.path) for each in name.texts)
    modules = [ModuleValue(Namespace(unit.family, each)) for each in spaces if each and each.file]
    return (*modules, *_unsettled([name]))


def _looked_up(site: CallSite) -> CodeValues:
    """Return the classes and functions that `table.get(key)` may pick from a map that is written out."""
    if type(site.receiver.term) not in (NameTerm, VariableTerm, MapTerm):
        return ()
    pairs = site.receiver.pairs
    keys = set(site.argument(0).literals) if pairs else set()
    items = [item for key, item in pairs if not keys or keys.intersection(key.literals)]
    found = [
        value for each in items for value in each.values if isinstance(value, ClassValue | FunctionValue)
    ]
    return (*found, *_unsettled([site.argument(0)])) if found else ()


def _view(mapping: Expression, name: str) -> CodeValues:
    """Return the `keys`, `values` or `items` of a map that is written out."""
    pairs = mapping.pairs
    if not pairs:
        return ()
    if name == "items":
        return (MapValue(tuple(pairs), yields_pairs=True),)
    return (ListValue(tuple(key if name == "keys" else value for key, value in pairs)),)


def _function(site: CallSite) -> CodeValues:
    arguments, first = site.arguments, site.argument(0)
    if site.matches("importlib.import_module"):
        return _imported(site)
    if site.matches("Object.{keys,values,entries}"):
        return _view(first, "items" if site.name == "entries" else site.name)
    if site.matches((_LISTS, "hono/factory.*.createHandlers")):
        return (ListValue(tuple(arguments)),)
    if site.matches(("Proxy", "react.useCallback", "@hono/zod-openapi.createRoute")):
        return first.values
    if site.matches(_CONTAINERS):
        return tuple(InstanceValue(each.declared) for each in first.values if type(each) is ClassValue)
    if site.matches("array_merge") and not any(each.pairs for each in arguments):
        return (ListValue(tuple(item for each in arguments for item in each.items)),)
    if site.matches(_SAME_ITEMS):
        return tuple(each for each in first.values if isinstance(each, ListValue | MapValue))
    if site.matches(_SAME_TEXT):
        texts = tuple(LiteralValue(each) for each in first.texts)
    elif site.matches("strings.To{Upper,Lower}"):
        texts = tuple(LiteralValue(_TEXT_METHODS[site.name](each)) for each in first.texts)
    elif site.matches(_PERCENT_FORMATS):
        texts = _formatted(first, _PERCENT_HOLE, arguments[1:], site.keyword)
    elif site.matches(_BRACE_FORMATS):
        texts = _formatted(first, _BRACE_HOLE, arguments[1:], site.keyword)
    elif site.matches("shlex.join") and first.items and all(each.text for each in first.items):
        texts = (LiteralValue(shlex.join(each.text or "" for each in first.items)),)
    elif site.matches(_PATH_JOINS) and any(each.texts for each in arguments):
        joined = ("/".join(filter(None, parts)) or "." for parts in _combinations(map(_texts, arguments)))
        texts = tuple(LiteralValue(posixpath.normpath(re.sub("/+", "/", each))) for each in joined)
    else:
        return ()
    return (*texts, *_unsettled(arguments))


def _unsettled(expressions: Iterable[Expression]) -> CodeValues:
    """Return the marks of the open variables on which these expressions depend."""
    values = (value for each in expressions for value in each.file.code.evaluator.evaluate(each))
    return tuple(value for value in values if type(value) is OpenValue)


def concatenated(parts: Iterable[Expression]) -> tuple[LiteralValue, ...]:
    """Return each text that the parts may join up to."""
    return _joined(map(_texts, parts))


def _joined(options: Iterable[list[str]]) -> tuple[LiteralValue, ...]:
    texts = (_HOLES_IN_A_ROW.sub(UNKNOWN, "".join(parts)) for parts in _combinations(options))
    return tuple(LiteralValue(each if len(each) <= MAX_TEXT_LENGTH else UNKNOWN) for each in texts)


def _combinations(options: Iterable[list[str]]) -> Iterable[tuple[str, ...]]:
    return itertools.islice(itertools.product(*options), MAX_TEXTS)


def _texts(part: Expression) -> list[str]:
    """Return what a part of a text may read as. It has `UNKNOWN` too, if it may be anything but a literal."""
    values = part.values
    if methods := [each.name for each in part.outside if each.name.startswith(_GO_METHOD)]:
        return [each.removeprefix(_GO_METHOD).upper() for each in methods]
    literals: list[Scalar] = [each.value for each in values if type(each) is LiteralValue]
    texts = [str(each) for each in literals if each is not None and not isinstance(each, bool)]
    return texts if texts and len(literals) == len(values) else [*texts, UNKNOWN]


def _formatted(
    template: Expression,
    hole: re.Pattern[str],
    given: Sequence[Expression],
    by_name: Callable[[str], Expression],
) -> tuple[LiteralValue, ...]:
    """Fill the holes of a template, by number, by name or in order."""
    by_number = {str(number): each for number, each in enumerate(given)}
    found: list[LiteralValue] = []
    for written in template.texts:
        options: list[list[str]] = []
        in_order = iter(given)
        position = 0
        for match in hole.finditer(written):
            options.append([written[position : match.start()]])
            position = match.end()
            escaped, name = match.groups()
            if escaped:
                options.append([escaped])
            else:
                filler = (by_number.get(name) or by_name(name)) if name else next(in_order, None)
                options.append(_texts(filler) if filler else [UNKNOWN])
        found += _joined([*options, [written[position:]]])
    return tuple(found)
