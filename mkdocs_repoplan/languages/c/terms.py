"""The calls, assignments and literals of C and C++. A pointer stands for what it points to."""

from tree_sitter import Node

from mkdocs_repoplan.languages.c.declarations import declared_name
from mkdocs_repoplan.languages.lowering import class_rules, rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    LiteralTerm,
    LoopTerm,
    NameTerm,
    SiteKind,
    Term,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text


def _arguments(node: Node) -> list[tuple[str | None, Node]]:
    return [(None, each) for each in children(child(node, "arguments"))]


def _last_name(node: Node) -> str:
    """Return the `c` of `a::b::c<d>`."""
    return text(node).partition("<")[0].rpartition("::")[2].strip()


def _qualified(lowerer: Lowerer, node: Node) -> Term:
    """`a::b` or `f<T>`, which only the resolver can look up."""
    return NameTerm(*lowerer.origin(node), _last_name(node))


def _field(lowerer: Lowerer, node: Node) -> Term | None:
    """`a.b` or `a->b`."""
    holder, label = lowerer.optional(child(node, "argument")), child(node, "field")
    return AttributeTerm(*lowerer.origin(node), holder, _last_name(label)) if holder and label else None


def _call(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.call(node, lowerer.term(child(node, "function") or children(node)[0]), _arguments(node))


def _new(lowerer: Lowerer, node: Node) -> Term:
    written = child(node, "type") or node
    callee = NameTerm(span_of(node), lowerer.origin(written)[1], _last_name(written))
    return lowerer.call(node, callee, _arguments(node), SiteKind.NEW)


def _declaration(lowerer: Lowerer, node: Node) -> None:
    """`T a = x, *b`. The value of a variable that others fill through its address is not known."""
    written = lowerer.written_type(child(node, "type"))
    lowerer.visit(child(node, "type"))
    for declarator in node.children_by_field_name("declarator"):
        label, function = declared_name(declarator)
        value = lowerer.optional(child(declarator, "value") or child(node, "value"))
        if label and not function:
            lowerer.declare(node, label, None if type(value) is LiteralTerm else value, written)


def _function(lowerer: Lowerer, node: Node) -> Term:
    """A function's definition, or a lambda."""
    declarator = child(node, "declarator")
    signature = declarator if node.type == "lambda_expression" else declared_name(declarator)[1]
    with lowerer.function(node) as function:
        for parameter in children(child(signature, "parameters")) if signature else ():
            label = declared_name(child(parameter, "declarator"))[0]
            is_variadic = parameter.type.startswith("variadic")
            if label or text(parameter) != "void":
                written = lowerer.written_type(child(parameter, "type"))
                default = lowerer.optional(child(parameter, "default_value"))
                lowerer.parameter(parameter, text(label), written, default, is_variadic=is_variadic)
        lowerer.visit(child(node, "body"))
    return function


def _range_loop(lowerer: Lowerer, node: Node) -> None:
    """`for (T item : items)`."""
    label, items = declared_name(child(node, "declarator"))[0], lowerer.optional(child(node, "right"))
    with lowerer.variables.block():
        if label and items:
            item = LoopTerm(span_of(label), None, items)
            lowerer.declare(label, label, item, lowerer.written_type(child(node, "type")))
        lowerer.visit(child(node, "body"))


def _switch(lowerer: Lowerer, node: Node) -> None:
    subject = lowerer.optional(child(node, "condition"))
    for case in children(child(node, "body")):
        value = child(case, "value") if case.type == "case_statement" else None
        label = lowerer.optional(value)
        with lowerer.branch(subject if label else None, label=label):
            for statement in children(case):
                if statement != value:
                    lowerer.visit(statement)


def _condition(lowerer: Lowerer, node: Node) -> Term | None:
    """`(test)`, or C++'s `(statement; test)`."""
    return [lowerer.visit(each) for each in children(node)][-1] if children(node) else None


def _variant(lowerer: Lowerer, node: Node) -> None:
    """`#if` inside a function, whose code runs in some builds only."""
    if lowerer.around.body is None:
        lowerer.visit_children(node)
    else:
        rules.may_not_run(lowerer, node)


RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "this": rules.this,
    **dict.fromkeys(("qualified_identifier", "template_function"), _qualified),
    "field_expression": _field,
    "call_expression": _call,
    "new_expression": _new,
    "string_literal": rules.string(("string_content", "escape_sequence")),
    "number_literal": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "null": rules.constant(None),
    "binary_expression": rules.binary(joins=(), choices=()),
    "conditional_expression": rules.conditional(),
    "cast_expression": class_rules.cast("value"),
    "pointer_expression": rules.same_as("argument"),
    **dict.fromkeys(("parenthesized_expression", "expression_statement"), rules.same_as()),
    "condition_clause": _condition,
    "declaration": _declaration,
    "assignment_expression": class_rules.assignment,
    **dict.fromkeys(("compound_statement", "for_statement"), rules.block),
    "for_range_loop": _range_loop,
    "if_statement": rules.conditional(),
    "switch_statement": _switch,
    "catch_clause": rules.may_not_run,
    "return_statement": rules.returned,
    **dict.fromkeys(("function_definition", "lambda_expression"), _function),
    **dict.fromkeys(("preproc_if", "preproc_ifdef"), _variant),
    **dict.fromkeys(("preproc_include", "preproc_def", "preproc_function_def"), rules.skip),
}
