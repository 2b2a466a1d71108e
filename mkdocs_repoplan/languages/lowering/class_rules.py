"""Rules that Java, Kotlin and C# share: the languages in which code stands in classes, and has types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    ChoiceTerm,
    JoinedTerm,
    LoopTerm,
    NameTerm,
    ResultTerm,
    Term,
    UnknownTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import text

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule


def simple_name(written_type: Node) -> str:
    """Return the `C` of `a.b.C<D>`."""
    return text(written_type).partition("<")[0].rpartition(".")[2].strip()


def type_as_value(lowerer: Lowerer, node: Node, written_type: Node) -> Term:
    """Return a class as a value: in `T.class` or `typeof(T)`, or as the callee of `new T()`."""
    return NameTerm(span_of(node), lowerer.origin(written_type)[1], simple_name(written_type))


def member(lowerer: Lowerer, node: Node, holder: Term, label: Node) -> Term:
    """Return `holder.label`, which starts where `node` does. The `Reader` keeps its meaning by the label."""
    span = (*node.start_point, *label.end_point)
    return AttributeTerm(span, lowerer.origin(label)[1], holder, text(label))


def base_object(lowerer: Lowerer, node: Node) -> Term:
    """`super` has no value, which would be the receiver's. The resolver finds the member after it."""
    return UnknownTerm(span_of(node), None)


def base_constructor(lowerer: Lowerer, node: Node, arguments: Iterable[tuple[str | None, Node]]) -> Term:
    """Record the call of a base class's constructor, which is named `super` as in the other languages."""
    return lowerer.call(node, NameTerm(span_of(node), None, "super"), arguments)


def cast(value: str | int) -> LoweringRule:
    """`(T) x` is `x`, or of the type `T` where `x` is unknown."""

    def rule(lowerer: Lowerer, node: Node) -> Term | None:
        inner = lowerer.optional(child(node, value))
        if inner is None or type(inner) is ResultTerm:
            return inner
        return ChoiceTerm(*lowerer.origin(node), (inner,))

    return rule


def assignment(lowerer: Lowerer, node: Node) -> Term | None:
    """`left = right`, or the same with an operator such as `+=`."""
    target, value = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is None or value is None:
        return None
    operator = next((part.type for part in node.children if not part.is_named), "=")
    before = lowerer.term(target)
    if operator != "=":
        value = (JoinedTerm if operator == "+=" else ChoiceTerm)(span_of(node), None, (before, value))
    if target.type == "identifier":
        lowerer.reassign(node, target, value)
    else:
        lowerer.assign(node, before, value)
    return value


def for_each(variable: str, items: str) -> LoweringRule:
    """`for (T variable : items) body`."""

    def rule(lowerer: Lowerer, node: Node) -> None:
        label, source = child(node, variable), lowerer.optional(child(node, items))
        with lowerer.variables.block():
            if label is not None and source is not None and label.type == "identifier":
                item = LoopTerm(span_of(label), None, source)
                lowerer.declare(label, label, item, lowerer.written_type(child(node, "type")))
            lowerer.visit(child(node, "body"))

    return rule


def declare_property(lowerer: Lowerer, node: Node, value: Term | None, written_type: Term | None) -> None:
    """Record the value and type of the property, or the record's component, that a node defines."""
    if draft := lowerer.reader.defined.get(node.id):
        target = NameTerm(span_of(node), None, draft.name)
        lowerer.facts.variables[draft.qualname] = (lowerer.assign(node, target, value, written_type),)
