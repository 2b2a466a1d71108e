"""Ready-made rules, from which each language builds its table.

Some functions here are rules, such as `name`. Others make one, given which children to read, by field name or
by place among the named children. A docstring that is only code shows the syntax that the rule reads.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.expressions import Call
from mkdocs_repoplan.languages.lowering.control import note_region
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer
from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    ChoiceTerm,
    JoinedTerm,
    ListTerm,
    LiteralTerm,
    LoopFact,
    RegionKind,
    ResultTerm,
    Scalar,
    SiteKind,
    SpreadTerm,
    Term,
    ThisTerm,
    UnknownTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.lowering.lowerer import LoweringRule

_ESCAPE = re.compile(r"\\([nrt\\'\"`$\n])")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_MAX_FALLBACKS = 8
"""Of one chain of `or`. Each holds the rest of the chain, so their size would grow with its square."""
_LOGICAL = {"&&": "and", "and": "and", "||": "or", "or": "or"}
_EQUALITY = {"==": "==", "===": "==", "is": "==", "!=": "!=", "!==": "!=", "is not": "!="}
_DECIMAL = re.compile(r"(\d{1,18})(\.\d{1,18})?[lLuUfFdDmM]?")


def skip(lowerer: Lowerer, node: Node) -> None:
    """Syntax with nothing of interest inside, such as an import."""


name = Lowerer.name
"""`x`."""


def this(lowerer: Lowerer, node: Node) -> Term:
    """`this`."""
    return ThisTerm(*lowerer.origin(node))


def constant(value: Scalar) -> LoweringRule:
    """`true`, `false` or `null`."""
    return lambda lowerer, node: lowerer.literal(node, value)


def number(lowerer: Lowerer, node: Node) -> Term | None:
    """A decimal number. Others, such as `0o644`, are best shown as they are written."""
    written = text(node).replace("_", "")
    found = _DECIMAL.fullmatch(written)
    if not found or (len(found[1]) > 1 and written.startswith("0")):
        return None
    return lowerer.literal(node, float(found[1] + found[2]) if found[2] else int(found[1]))


def unescaped(content: str) -> str:
    """Replace the escapes that all languages share. Others stay, as in a regular expression."""
    return (
        _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), content) if "\\" in content else content
    )


def joined(lowerer: Lowerer, node: Node, parts: Iterable[Term]) -> Term:
    """Return the parts of a string or a sum as one term, with neighbouring texts merged."""
    merged: list[Term] = []
    for part in parts:
        last = merged[-1] if merged else None
        if (
            type(last) is LiteralTerm
            and type(part) is LiteralTerm
            and isinstance(last.value, str)
            and isinstance(part.value, str)
        ):
            merged[-1] = lowerer.literal(node, last.value + part.value)
        else:
            merged.append(part)
    if not merged:
        return lowerer.literal(node, "")
    if len(merged) == 1 and type(merged[0]) is LiteralTerm:
        return lowerer.literal(node, merged[0].value)
    return JoinedTerm(*lowerer.origin(node), tuple(merged))


def string(contents: Container[str], holes: Container[str] = (), *, raw: bool = False) -> LoweringRule:
    """A string whose children of the types `contents` are text, and of the types `holes` hold code."""

    def rule(lowerer: Lowerer, node: Node) -> Term:
        # Opening with a text marks a template such as `${a}${b}` as one, and not as a sum of numbers.
        parts = [lowerer.literal(node, "")]
        for part in node.named_children:
            if part.type in contents:
                parts.append(lowerer.literal(part, text(part) if raw else unescaped(text(part))))
            elif part.type in holes:
                parts.append(lowerer.term(child(part, 0) or part))
        return joined(lowerer, node, parts)

    return rule


def same_as(which: str | int = 0) -> LoweringRule:
    """Syntax that leaves a value as it is: parentheses, `await`, `&x`."""
    return lambda lowerer, node: lowerer.visit(child(node, which))


def attribute(of: str | int, label: str | int) -> LoweringRule:
    """`of.label`."""

    def rule(lowerer: Lowerer, node: Node) -> Term | None:
        operand = child(node, of)
        if operand is None:
            return None
        holder = lowerer.term(operand)
        span, expr = lowerer.origin(node)
        return AttributeTerm(span, expr, holder, text(child(node, label)))

    return rule


def method(lowerer: Lowerer, call: Node, holder: Term, label: Node) -> Term:
    """Return the callee of `holder.label(...)`, in a grammar that has a node only for the whole call."""
    expr = lowerer.reader.expressions.get(call.id)
    index = lowerer.index_of(expr.of if type(expr) is Call else None)
    return AttributeTerm((*call.start_point, *label.end_point), index, holder, text(label))


def item(of: str | int, key: str | int) -> LoweringRule:
    """`of[key]`."""

    def rule(lowerer: Lowerer, node: Node) -> Term | None:
        holder, index = lowerer.optional(child(node, of)), child(node, key)
        return holder and lowerer.call(node, holder, [(None, index)] if index else [], SiteKind.ITEM)

    return rule


def sequence(lowerer: Lowerer, node: Node) -> Term:
    """`[a, b]`."""
    return ListTerm(*lowerer.origin(node), tuple(map(lowerer.term, children(node))))


def spread(lowerer: Lowerer, node: Node) -> Term | None:
    """`...items`."""
    inner = lowerer.optional(child(node, 0))
    return inner and SpreadTerm(*lowerer.origin(node), inner)


def binary(joins: Container[str] = ("+",), choices: Container[str] = ("||", "??", "or")) -> LoweringRule:
    """`left OPERATOR right`, where the operators `joins` join texts and `choices` give a fallback."""

    def rule(lowerer: Lowerer, node: Node) -> Term | None:
        operator = text(node.child_by_field_name("operator"))
        if operator in joins:
            return joined(lowerer, node, map(lowerer.term, _operands(node, operator)))
        if operator in choices:
            return first_of(lowerer, node, _short_circuit(lowerer, node, operator), is_or=operator != "??")
        if _LOGICAL.get(operator):
            operands = _short_circuit(lowerer, node, operator)
            return UnknownTerm(*lowerer.origin(node), _LOGICAL[operator], tuple(operands))
        return comparison(lowerer, node)

    return rule


def comparison(lowerer: Lowerer, node: Node) -> Term | None:
    """`a == b` or `a != b`. Of any other operator, only the calls inside are kept."""
    parts = children(node)
    operator = _EQUALITY.get(" ".join(each.type for each in node.children if not each.is_named))
    if operator and len(parts) == 2:
        return UnknownTerm(*lowerer.origin(node), operator, tuple(map(lowerer.term, parts)))
    lowerer.visit_children(node)
    return None


def _short_circuit(lowerer: Lowerer, node: Node, operator: str) -> list[Term]:
    """Lower the operands of `a and b` or `a or b`, and note the calls that run only if `a` lets them."""
    kind = RegionKind.AFTER_AND if _LOGICAL.get(operator) == "and" else RegionKind.AFTER_OR
    operands = _operands(node, operator)
    found: list[Term] = []
    for position, operand in enumerate(operands):
        sites_before = len(lowerer.facts.sites)
        found.append(lowerer.term(operand))
        if position and len(lowerer.facts.sites) > sites_before:
            head = (*node.start_point, *operands[position - 1].end_point)
            note_region(lowerer, kind, span_of(operand), head, found[0] if position == 1 else None)
    return found


def _operands(node: Node, operator: str) -> list[Node]:
    """Return `a`, `b` and `c` for `a + b + c`. A loop does this, as such a chain may be very long."""
    operands = []
    kind = node.type
    while node.type == kind and text(node.child_by_field_name("operator")) == operator:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            break
        operands.append(right)
        node = left
    return [node, *reversed(operands)] if operands else []


def first_of(lowerer: Lowerer, node: Node, options: list[Term], *, is_or: bool = False) -> Term:
    """Return `a or b or c`, and note on each call among them that the rest is its fallback."""
    for position, option in enumerate(options[:-1][:_MAX_FALLBACKS]):
        if type(option) is ResultTerm:
            first, *others = options[position + 1 :]
            span = (*first.span[:2], *options[-1].span[2:])
            rest = ChoiceTerm(span, None, (first, *others)) if others else first
            lowerer.facts.sites[option.site].fallback = rest
    return ChoiceTerm(*lowerer.origin(node), tuple(options), is_or)


def conditional(
    test: str | int = "condition",
    then: str | int = "consequence",
    otherwise: str | int = "alternative",
    *,
    negated: bool = False,
) -> LoweringRule:
    """`if test then otherwise`, as a statement or an expression. With `negated`, `unless`."""

    def rule(lowerer: Lowerer, node: Node) -> Term | None:
        condition = lowerer.optional(child(node, test))
        options = []
        for arm, holds in ((child(node, then), not negated), (child(node, otherwise), negated)):
            if arm is not None:
                with lowerer.branch(condition, holds=holds):
                    options.append(lowerer.term(arm))
        return ChoiceTerm(*lowerer.origin(node), tuple(options))

    return rule


def may_not_run(lowerer: Lowerer, node: Node) -> None:
    """A part that runs under no condition that can be shown, such as the handler of an exception."""
    with lowerer.branch(None):
        lowerer.visit_children(node)


def block(lowerer: Lowerer, node: Node) -> None:
    """Statements whose variables end with them."""
    with lowerer.variables.block():
        lowerer.visit_children(node)


def note_loop(lowerer: Lowerer, node: Node, *, is_endless: bool) -> None:
    """Record that the open function has a loop that neither counts nor goes through a collection."""
    if lowerer.around.body is not None:
        loop = LoopFact(span_of(node), lowerer.around.branch, is_endless)
        lowerer.facts.bodies[lowerer.around.body].loops.append(loop)


def while_loop(lowerer: Lowerer, node: Node) -> None:
    """`while condition { ... }`, or a loop without a condition."""
    condition = text(child(node, "condition")).strip("()").lower()
    note_loop(lowerer, node, is_endless=condition in ("", "true", "1"))
    lowerer.visit_children(node)


def returned(lowerer: Lowerer, node: Node) -> None:
    """`return x`."""
    lowerer.add_result(lowerer.optional(child(node, 0)))


def grow_list(lowerer: Lowerer, node: Node, variable: Node, added: Term) -> None:
    """Record that a call such as `items.append(x)` gives a variable the items of the list `added` too."""
    if lowerer.variables.find(text(variable)):
        grown = JoinedTerm(span_of(node), None, (lowerer.name(variable), added))
        lowerer.reassign(node, variable, grown)
