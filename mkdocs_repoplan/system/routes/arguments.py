"""Reads the arguments of the calls that make routers and routes."""

import itertools
import re
from collections.abc import Iterable

from mkdocs_repoplan.languages.lowering.terms import ResultTerm, SiteKind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import ANY_KEYWORDS, CallSite, Selector
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import LiteralValue
from mkdocs_repoplan.system.model import ANY_METHOD, UNKNOWN

HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")
_METHOD_AT_END = re.compile(f"({'|'.join(HTTP_METHODS)})$", re.IGNORECASE)
_SUPER_CALLS = ("__init__", "super")
_LOOK_UPS = ("get", "getenv")
_MAX_BASES = 8


def selected(site: CallSite, selector: Selector | None) -> list[Expression]:
    """Return the arguments from a selector's position on, and those under any of its keywords."""
    if selector is None:
        return []
    named = list(filter(None, map(site.keyword, patterns.each(selector.keyword))))
    return named or (site.arguments[selector.argument :] if selector.argument is not None else [])


def flattened(arguments: Iterable[Expression]) -> list[Expression]:
    """Return the arguments with each list replaced by its items, and without any null."""
    items = (inner for argument in arguments for item in argument.items for inner in item.items)
    items = (_imported_instead(item) or item for item in items)
    return [item for item in items if item.site or item.values != (LiteralValue(None),)]


def _imported_instead(item: Expression) -> Expression | None:
    """Return what a name is if its import succeeds, after `except ImportError: name = None`."""
    imported = item.named if item.values == (LiteralValue(None),) else []
    return next((each.value for each in imported if each.file is not item.file), None)


def base_calls(site: CallSite) -> list[CallSite]:
    """Return the calls whose arguments reach an outside constructor when a subclass of it is called.

    The first is the `super().__init__(...)` nearest to the outside class. Those that hand it further
    keywords through `**options` follow.
    """
    calls = [site]
    for _ in range(_MAX_BASES):
        inner = (each for target in calls[0].targets for each in calls[0].entered(target))
        of_base = next((each for each in inner if each.name in _SUPER_CALLS and _takes_any(each)), None)
        if of_base is None:
            break
        calls = [of_base, *calls] if ANY_KEYWORDS in of_base.fact.keywords else [of_base]
    return calls


def _takes_any(site: CallSite) -> bool:
    """Tell `super().__init__()` from the `super()` in it."""
    return site.name == "__init__" or bool(site.fact.arguments)


def handed_on(site: CallSite, selector: Selector | None) -> Expression:
    """Return an argument, which may be among the keywords that callers hand on through `**options`."""
    found = site.pick(selector)
    for inner, caller in itertools.pairwise([site, *site.callers]):
        if found or selector is None or ANY_KEYWORDS not in inner.fact.keywords:
            break
        found = caller.keyword(selector.keyword)
    return found


def is_returned(site: CallSite) -> bool:
    """Say whether the function around a call returns its result."""
    body = site.fact.around.body
    results = site.file.facts.bodies[body].results if body is not None else []
    return any(type(each) is ResultTerm and each.site == site.index for each in results)


def computed_callee(site: CallSite) -> CallSite | None:
    """Return the `router[verb]` of `router[verb](...)`."""
    item = site.callee.site
    return item if item and item.kind is SiteKind.ITEM else None


def receiver_of(site: CallSite) -> Expression:
    """Return the `a` of `a.b(...)` or of `a[b](...)`."""
    item = computed_callee(site)
    return item.callee if item else site.receiver


def call_of_result(site: CallSite) -> CallSite | None:
    """Return the second call of `a(...)(...)`, given the first."""
    sites = site.file.facts.sites
    for index in range(site.index + 1, len(sites)):
        callee = sites[index].callee
        if type(callee) is ResultTerm and callee.site == site.index:
            return CallSite(site.file, index, site.context)
        if sites[index].span[0] > site.fact.span[2]:
            break
    return None


def may_be_path(argument: Expression) -> bool:
    """Say whether an argument that is either a path or middleware is the path."""
    if any(item.texts for item in argument.items):
        return True
    if argument.functions or argument.classes or argument.pairs:
        return False
    calls = [origin.site for item in argument.items for origin in item.origins if origin.site]
    return all(call.name in _LOOK_UPS or call.matches("process.env") for call in calls)


def method_in_name(name: str) -> str:
    """Return the HTTP method that ends a name such as `MapGet` or `add_post`, or else `ANY`."""
    found = _METHOD_AT_END.search(name)
    return found[1].upper() if found else ANY_METHOD


def methods_of(arguments: Iterable[Expression]) -> list[str]:
    """Return the HTTP methods that texts or constants such as `http.MethodGet` name, or else `UNKNOWN`."""
    found = []
    for item in flattened(arguments):
        constants = [method_in_name(each.name) for each in item.outside]
        texts = [ANY_METHOD if text in ("*", "all") else text.upper() for text in item.texts]
        found += texts or [each for each in constants if each != ANY_METHOD] or [UNKNOWN]
    return found
