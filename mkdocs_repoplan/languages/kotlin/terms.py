"""Kotlin's calls, annotations, assignments and literals.

The grammar names few of a node's children, so most are found by their type or their place.
"""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages.lowering import class_rules, rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import ListTerm, LoopTerm, SiteKind, Term, UnknownTerm, span_of
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_CONSTANTS = {"true": True, "false": False, "null": None}
_LIST_MAKERS = ("arrayOf", "listOf", "setOf")
_TEMPLATE_NAME = re.compile(r"\$([A-Za-z_]\w*)")


def _part(node: Node | None, kind: str) -> Node | None:
    """Return the first child of a type."""
    return next((part for part in children(node) if part.type == kind), None)


def _after(node: Node, token: str) -> Node | None:
    """Return the child that follows a token such as `=`."""
    found = next((part for part in node.children if part.type == token), None)
    return next((part for part in children(node) if found and part.start_byte >= found.end_byte), None)


def _identifier(lowerer: Lowerer, node: Node) -> Term:
    name = text(node)
    return lowerer.literal(node, _CONSTANTS[name]) if name in _CONSTANTS else lowerer.name(node)


def _string(lowerer: Lowerer, node: Node) -> Term:
    """A text with `${code}` and `$name`. The grammar leaves the latter inside the plain parts."""
    parts = [lowerer.literal(node, "")]
    plain = ""
    for part in *children(node), None:
        if part is not None and part.type == "string_content":
            plain += text(part)
            continue
        # The words are at the even indexes, and the names at the odd ones.
        for index, piece in enumerate(_TEMPLATE_NAME.split(plain)):
            parts.append(_named(lowerer, node, piece) if index % 2 else lowerer.literal(node, piece))
        plain = ""
        if part is not None and part.type == "escape_sequence":
            parts.append(lowerer.literal(part, rules.unescaped(text(part))))
        elif part is not None:
            parts.append(lowerer.term(child(part, 0) or part))
    return rules.joined(lowerer, node, parts)


def _named(lowerer: Lowerer, string: Node, name: str) -> Term:
    """Return the `$name` in a text. The resolver has not seen it, so only this file's variables are known."""
    return lowerer.name(string, name) if lowerer.variables.find(name) else UnknownTerm(span_of(string), None)


def _arguments(node: Node) -> list[tuple[str | None, Node]]:
    """Return the arguments of a call, each with its keyword or None. A trailing lambda is the last."""
    arguments: list[tuple[str | None, Node]] = []
    for argument in children(_part(node, "value_arguments")):
        parts = children(argument) or [argument]
        arguments.append((text(parts[0]) if _after(argument, "=") else None, parts[-1]))
    if trailing := _part(_part(node, "annotated_lambda"), "lambda_literal"):
        arguments.append((None, trailing))
    return arguments


def _navigation(lowerer: Lowerer, node: Node) -> Term:
    """`a.b`, `a?.b` or `a::b`. `T::class` is the class."""
    holder, *_, label = children(node)
    if text(label) == "class":
        return lowerer.term(holder)
    return class_rules.member(lowerer, node, lowerer.term(holder), label)


def _call(lowerer: Lowerer, node: Node) -> Term:
    callee, arguments = children(node)[0], _arguments(node)
    call = node
    # The grammar reads `f(a) { }` as two calls.
    if callee.type == "call_expression" and not _part(node, "value_arguments"):
        call, callee = callee, children(callee)[0]
        arguments = _arguments(call) + arguments
    if text(callee) in _LIST_MAKERS:
        return ListTerm(*lowerer.origin(node), tuple(lowerer.term(value) for _, value in arguments))
    types = children(_part(call, "type_arguments"))
    return lowerer.call(node, lowerer.term(callee), arguments, SiteKind.CALL, types)


def _annotation(lowerer: Lowerer, node: Node) -> Term | None:
    call = _part(node, "constructor_invocation") or node
    written = _part(call, "user_type")
    if written is None:
        return None
    callee = class_rules.type_as_value(lowerer, written, written)
    return lowerer.decorator(node, lowerer.call(node, callee, _arguments(call)))


def _property(lowerer: Lowerer, node: Node) -> None:
    """`val name: T = value`, in a file, a class or a function."""
    declaration = _part(node, "variable_declaration")
    if declaration is None:
        lowerer.visit_children(node)
        return
    lowerer.visit(_part(node, "modifiers"))
    value = lowerer.optional(_after(node, "="))
    written = lowerer.written_type(_after(declaration, ":"))
    lowerer.declare(node, _part(declaration, "identifier") or declaration, value, written)
    for kind in "property_delegate", "getter", "setter":
        lowerer.visit(_part(node, kind))


def _parameter(lowerer: Lowerer, node: Node, modifiers: Node | None) -> None:
    annotations = [part for part in children(modifiers) if part.type == "annotation"]
    name, written = text(_part(node, "identifier")), lowerer.written_type(_after(node, ":"))
    lowerer.parameter(node, name, written, decorators=annotations)


def _class_parameter(lowerer: Lowerer, node: Node) -> None:
    """A parameter of the primary constructor is taken as a property, whose value is its default."""
    lowerer.visit(_part(node, "modifiers"))
    value, written = lowerer.optional(_after(node, "=")), lowerer.written_type(_after(node, ":"))
    lowerer.declare(node, _part(node, "identifier") or node, value, written)


def _function(lowerer: Lowerer, node: Node) -> Term:
    lowerer.visit(_part(node, "modifiers"))
    with lowerer.function(node) as function:
        parts = children(_part(node, "function_value_parameters"))
        for before, part in zip([None, *parts], parts, strict=False):
            if part.type == "parameter":
                _parameter(lowerer, part, before if before and before.type == "parameter_modifiers" else None)
        body = _part(node, "function_body") or node
        if block := _part(body, "block"):
            lowerer.visit(block)
        else:
            lowerer.add_result(lowerer.optional(_after(body, "=")))
    return function


def _lambda(lowerer: Lowerer, node: Node) -> Term:
    """`{ a -> ... }`, whose last statement is its result."""
    parameters = _part(node, "lambda_parameters")
    with lowerer.function(node) as function:
        for parameter in children(parameters):
            _parameter(lowerer, parameter, None)
        if parameters is None:
            lowerer.parameter(node, "it")
        values = [lowerer.visit(statement) for statement in children(node) if statement != parameters]
        lowerer.add_result(values[-1] if values else None)
    return function


def _for(lowerer: Lowerer, node: Node) -> None:
    label, items = _part(_part(node, "variable_declaration"), "identifier"), _after(node, "in")
    source = lowerer.optional(items)
    with lowerer.variables.block():
        if label is not None and source is not None:
            lowerer.declare(label, label, LoopTerm(span_of(label), None, source))
        lowerer.visit(_after(node, ")"))


RULES: dict[str, LoweringRule] = {
    "identifier": _identifier,
    "this_expression": rules.this,
    "super_expression": class_rules.base_object,
    "navigation_expression": _navigation,
    "index_expression": rules.item(0, 1),
    "call_expression": _call,
    "annotation": _annotation,
    "string_literal": _string,
    "multiline_string_literal": _string,
    "number_literal": rules.number,
    "float_literal": rules.number,
    "collection_literal": rules.sequence,
    "binary_expression": rules.binary(choices=("?:",)),
    "parenthesized_expression": rules.same_as(),
    "as_expression": class_rules.cast("left"),
    "property_declaration": _property,
    "class_parameter": _class_parameter,
    "assignment": class_rules.assignment,
    "block": rules.block,
    "for_statement": _for,
    "if_expression": rules.conditional("condition", 1, 2),
    "when_entry": rules.may_not_run,
    "catch_block": rules.may_not_run,
    "return_expression": lambda lowerer, node: lowerer.add_result(lowerer.optional(child(node, -1))),
    **dict.fromkeys(("function_declaration", "secondary_constructor", "anonymous_function"), _function),
    "lambda_literal": _lambda,
    **dict.fromkeys(("import", "package_header"), rules.skip),
}
