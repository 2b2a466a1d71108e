"""Records how control leaves a function and repeats within it: returns, raises, loops and handlers.

The grammars name these statements almost alike, so one table serves all languages. Each entry wraps the rule
that the language has for that node, which still lowers what is inside.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages.lowering.terms import (
    ExitFact,
    ExitKind,
    NameTerm,
    RegionFact,
    RegionKind,
    ResultTerm,
    Span,
    Term,
    UnknownTerm,
    span_of,
)
from mkdocs_repoplan.languages.syntax import children

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule

_Wrapper: TypeAlias = "Callable[[LoweringRule, Lowerer, Node], Term | None]"

_RAISING_CALLS = {"ruby": ("call", ("raise", "fail")), "go": ("call_expression", ("panic",))}
"""For the languages that raise by a call, the type of its node and the names that are called."""
_HANDLER_BODIES = ("block", "statement_block", "compound_statement", "then")


def with_control_flow(rules: Mapping[str, LoweringRule], family: str) -> dict[str, LoweringRule]:
    """Return a language's rules, with those for control flow made to record it."""
    wrapped = dict(rules)
    for node_type, wrapper in _WRAPPERS.items():
        wrapped[node_type] = partial(wrapper, rules.get(node_type, _visit_children))
    if family in _RAISING_CALLS:
        node_type, names = _RAISING_CALLS[family]
        wrapped[node_type] = partial(_raising_call, names, rules[node_type])
    return wrapped


def note_region(lowerer: Lowerer, kind: RegionKind, span: Span, head: Span, test: Term | None = None) -> None:
    """Record a part of the open function that does not run once, in its turn."""
    if lowerer.around.body is not None:
        lowerer.facts.bodies[lowerer.around.body].regions.append(RegionFact(kind, span, head, test))


def _visit_children(lowerer: Lowerer, node: Node) -> None:
    lowerer.visit_children(node)


def _note_exit(lowerer: Lowerer, node: Node, kind: ExitKind, value: Term | None = None) -> None:
    if lowerer.around.body is not None:
        fact = ExitFact(kind, span_of(node), lowerer.around.branch, value)
        lowerer.facts.bodies[lowerer.around.body].exits.append(fact)


def _negation(rule: LoweringRule, lowerer: Lowerer, node: Node) -> Term | None:
    parts = children(node)
    if len(parts) == 1 and node.children[0].type in ("!", "not"):
        return UnknownTerm(*lowerer.origin(node), "not", (lowerer.term(parts[0]),))
    return rule(lowerer, node)


def _return(rule: LoweringRule, lowerer: Lowerer, node: Node) -> None:
    rule(lowerer, node)
    _note_exit(lowerer, node, ExitKind.RETURN)


def _jump(rule: LoweringRule, lowerer: Lowerer, node: Node) -> None:
    rule(lowerer, node)
    _note_exit(lowerer, node, ExitKind.JUMP)


def _raise(rule: LoweringRule, lowerer: Lowerer, node: Node) -> None:
    parts = [lowerer.term(each) for each in children(node)]
    _note_exit(lowerer, node, ExitKind.RAISE, parts[0] if parts else None)


def _raising_call(names: tuple[str, ...], rule: LoweringRule, lowerer: Lowerer, node: Node) -> Term | None:
    result = rule(lowerer, node)
    if type(result) is ResultTerm:
        site = lowerer.facts.sites[result.site]
        if type(site.callee) is NameTerm and site.callee.name in names:
            _note_exit(lowerer, node, ExitKind.RAISE, site.arguments[0] if site.arguments else None)
    return result


def _loop(rule: LoweringRule, lowerer: Lowerer, node: Node) -> Term | None:
    """A loop, whose head stands before its body, or after it as in a comprehension."""
    parts = children(node)
    if body := node.child_by_field_name("body") or (parts[-1] if parts else None):
        is_first = body == parts[0] and len(parts) > 1
        head = (*body.end_point, *parts[-1].end_point) if is_first else (*node.start_point, *body.start_point)
        note_region(lowerer, RegionKind.LOOP, span_of(body), head)
    return rule(lowerer, node)


def _handler(rule: LoweringRule, lowerer: Lowerer, node: Node) -> Term | None:
    body = next((each for each in children(node) if each.type in _HANDLER_BODIES), node)
    note_region(lowerer, RegionKind.HANDLER, span_of(node), (*node.start_point, *body.start_point))
    return rule(lowerer, node)


def _deferred(rule: LoweringRule, lowerer: Lowerer, node: Node) -> Term | None:
    note_region(lowerer, RegionKind.DEFERRED, span_of(node), span_of(node.children[0]))
    return rule(lowerer, node)


_WRAPPERS: dict[str, _Wrapper] = {
    **dict.fromkeys(("return_statement", "return_expression", "return"), _return),
    **dict.fromkeys(("raise_statement", "throw_statement", "throw_expression"), _raise),
    **dict.fromkeys(("break_statement", "break_expression", "break"), _jump),
    **dict.fromkeys(("continue_statement", "continue_expression", "next"), _jump),
    **dict.fromkeys(("for_statement", "for_in_statement", "for_expression", "for"), _loop),
    **dict.fromkeys(
        ("enhanced_for_statement", "foreach_statement", "loop_expression", "for_range_loop"), _loop
    ),
    **dict.fromkeys(("while_statement", "while_expression", "while", "until"), _loop),
    **dict.fromkeys(("list_comprehension", "set_comprehension", "dictionary_comprehension"), _loop),
    "generator_expression": _loop,
    **dict.fromkeys(("except_clause", "catch_clause", "catch_block", "rescue"), _handler),
    **dict.fromkeys(("not_operator", "unary", "unary_expression", "unary_op_expression"), _negation),
    "prefix_unary_expression": _negation,
    "defer_statement": _deferred,
}
