"""Finds the permission classes that REST framework checks before one action of a view."""

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mkdocs_repoplan.languages.lowering.terms import ListTerm
from mkdocs_repoplan.system.code.call_site import conditions_of
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.frameworks.django_routes.settings import DjangoSettings
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.handlers import guard_of

_ANYONE = "AllowAny"
_ATTRIBUTE = "permission_classes"
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class ViewRequest(NamedTuple):
    """What a view's `get_permissions` can ask about that is the same for all requests of a route."""

    method: str
    action: str


def permission_guards(stated: Iterable[Expression], settings: DjangoSettings) -> list[Guard]:
    """Return the first `permission_classes` that is stated, or else the default of the settings."""
    defaults = [each.get("DEFAULT_PERMISSION_CLASSES") for each in settings.values("REST_FRAMEWORK")]
    chosen = next(filter(None, (*stated, *defaults)), None)
    guards = [_permission(each) for each in (chosen.items if chosen else ())]
    return [guard for guard in guards if guard.name != _ANYONE]


def _permission(item: Expression) -> Guard:
    """Name a permission by its class. The settings have dotted paths, and a view may have `A | B`."""
    if dotted := item.text:
        return Guard(dotted.rpartition(".")[2], item.place)
    return Guard(item.last_name or item.source, item.place, guard_of(item).id)


def chosen_permissions(
    chooser: Declared, request: ViewRequest, stated: Sequence[Expression], settings: DjangoSettings
) -> list[Guard]:
    """Return what `get_permissions` gives for a route. Where that depends on more, it is itself the guard."""
    assigned, returned = _assigned(chooser, request), _returned(chooser, request)
    if returned and type(returned.term) is ListTerm and _ATTRIBUTE not in returned.source:
        if all(each.site and (each.classes or each.outside) for each in returned.items):
            return permission_guards([returned], settings)
    elif returned and assigned is not None and _uses_attribute(returned, chooser):
        return permission_guards([*assigned, *stated], settings)
    return [Guard(chooser.name, chooser.place, chooser.id)]


def _uses_attribute(returned: Expression, chooser: Declared) -> bool:
    """True for `[each() for each in permission_classes]`, and for a call of the library's own method."""
    if returned.site and returned.site.is_of_super:
        return not returned.site.targets and returned.site.name == chooser.name
    return returned.source.endswith(f"{_ATTRIBUTE}]")


def _assigned(chooser: Declared, request: ViewRequest) -> list[Expression] | None:
    """Return the lists that the method assigns to `permission_classes`, the last first, or None if unsure."""
    found: list[Expression] = []
    for fact in chooser.file.facts.assignments:
        target = Expression(chooser.file, fact.target)
        if fact.around.owner != chooser.entity.qualname or target.last_name != _ATTRIBUTE:
            continue
        runs = _all_hold(conditions_of(chooser.file, fact.around.branch), request)
        if runs is None or (runs and type(fact.value) is not ListTerm):
            return None
        if runs:
            found.insert(0, target.part(fact.value))
    return found


def _returned(chooser: Declared, request: ViewRequest) -> Expression | None:
    """Return the result that the method reaches first. Its conditions are those of a call inside it."""
    body = chooser.functions()[0].body
    for term in chooser.file.facts.bodies[body].results if body is not None else ():
        inside = next((site for site in chooser.sites if contains(term.span, site.fact.span)), None)
        runs = _all_hold(inside.conditions, request) if inside else None
        if runs is not False:
            return Expression(chooser.file, term) if runs else None
    return None


def _all_hold(conditions: Iterable[str], request: ViewRequest) -> bool | None:
    """Say whether conditions hold for a route. None means that it takes more to tell."""
    try:
        tests = [ast.parse(f"({each})", mode="eval").body for each in conditions]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return _holds(ast.BoolOp(ast.And(), tests), request)


def _holds(test: ast.expr, request: ViewRequest) -> bool | None:
    match test:
        case ast.BoolOp(op=operator, values=values):
            outcomes = [_holds(each, request) for each in values]
            deciding = isinstance(operator, ast.Or)
            if deciding in outcomes:
                return deciding
            return None if None in outcomes else not deciding
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            outcome = _holds(operand, request)
            return None if outcome is None else not outcome
        case ast.Compare(left=ast.Attribute(attr="action" | "method" as name), ops=[op], comparators=[other]):
            texts = _texts(other)
            if texts is not None and isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                return (getattr(request, name) in texts) == isinstance(op, ast.Eq | ast.In)
    return None


def _texts(node: ast.expr) -> Sequence[object] | None:
    """Return a literal, or the literals of a collection."""
    if isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node).endswith("SAFE_METHODS"):
        return _SAFE_METHODS
    items = node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]
    texts = [each.value for each in items if isinstance(each, ast.Constant)]
    return texts if len(texts) == len(items) else None
