"""Kotlin's expressions and types."""

from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.expressions import (
    AS_METHOD,
    AS_TYPE,
    Builtin,
    Expr,
    Form,
    Member,
    Subscript,
    This,
    any_of,
)
from mkdocs_repoplan.languages.reader import Pattern, Reader, Shape
from mkdocs_repoplan.languages.syntax import children, text

_RETURN_RECEIVER = ("apply", "also", "takeIf", "takeUnless")


def _user_type(reader: Reader, node: Node) -> Expr | None:
    """Return the expression for a written type such as `a.B<C>.D`, and note each name as a reference."""
    first, *rest = children(node)
    written = overloads.bare_name(reader, first, AS_TYPE)
    for part in rest:
        if part.type == "identifier":
            written = overloads.access(reader, written, part, AS_TYPE)
        else:
            written = written and Subscript(written, tuple(map(reader.read_type, children(part))))
    return written


def _function_type(reader: Reader, node: Node) -> Expr:
    parameters = children(shapes.child(node, -2))
    return Builtin(Form.FUNCTION, tuple(map(reader.read_type, (*parameters, shapes.child(node, -1)))))


def _navigation(reader: Reader, node: Node, arity: int | None = None) -> Expr:
    """`a.b` and `a::b`."""
    of, *_, label = children(node)
    is_reference = any(part.type == "::" for part in node.children)
    return overloads.access(reader, reader.read(of), label, AS_METHOD if is_reference else arity)


def _call(reader: Reader, node: Node) -> Expr | None:
    # The grammar reads `f(a) { }` as two calls, and `!f()` as a call of `!f`.
    callee, *rest = children(node)
    if callee.type == "call_expression" and rest[0].type == "annotated_lambda":
        reader.mark_read(callee)
        callee, *rest = children(callee) + rest
    while callee.type == "unary_expression" and (operand := shapes.child(callee, "argument")):
        callee = operand
    arity = 0
    for part in rest:
        if part.type == "value_arguments":
            arity += len(children(part))
        elif part.type == "annotated_lambda":
            arity += 1
    if callee.type == "identifier":
        target = overloads.bare_name(reader, callee, arity)
    elif callee.type == "navigation_expression":
        target = _navigation(reader, callee, arity)
    else:
        return None
    reader.mark_read(callee, target)
    result = shapes.invoke(reader, target, shapes.name_in(callee))
    return target.of if type(target) is Member and target.name in _RETURN_RECEIVER else result


def _infix(reader: Reader, node: Node) -> Expr | None:
    """`a to b` calls the method `to` of `a`."""
    left, label, *_ = children(node)
    return shapes.invoke(reader, overloads.access(reader, reader.read(left), label, 1), label)


def _callable_reference(reader: Reader, node: Node) -> None:
    parts = children(node)
    if len(parts) > 1:
        overloads.access(reader, reader.read(parts[0]), parts[-1], AS_METHOD)
    elif parts and node.children[0].type == "::":
        overloads.bare_name(reader, parts[0], AS_METHOD)


def _this(reader: Reader, node: Node) -> Expr | None:
    """`this@Name` is the receiver of a class around; that of a function or lambda stays unknown."""
    if label := shapes.child(node, 0):
        around = (reader.scope.this or "").split(".")
        return This(".".join(around[: around.index(text(label)) + 1])) if text(label) in around else None
    return reader.this()


def _super(reader: Reader, node: Node) -> Expr | None:
    chosen = shapes.child(node, 0)
    return reader.instance_of(chosen) if chosen else shapes.super_(reader, node)


def _binary(reader: Reader, node: Node) -> Expr | None:
    """`a ?: b` is either side."""
    is_elvis = text(shapes.child(node, "operator")) == "?:"
    return any_of(map(reader.read, children(node))) if is_elvis else None


SHAPES: dict[str, Shape] = {
    "identifier": overloads.name,
    "user_type": _user_type,
    "function_type": _function_type,
    "navigation_expression": _navigation,
    "call_expression": _call,
    "infix_expression": _infix,
    "callable_reference": _callable_reference,
    "this_expression": _this,
    "super_expression": _super,
    "binary_expression": _binary,
    "as_expression": shapes.cast("right"),
    "index_expression": shapes.item(0),
    "string_literal": shapes.literal,
    **dict.fromkeys(
        ("parenthesized_expression", "unary_expression", "nullable_type", "type_projection", "parameter"),
        shapes.same_as(-1),
    ),
}
PATTERNS: dict[str, Pattern] = {
    "multi_variable_declaration": shapes.unpack,
    "variable_declaration": shapes.whole_value(),
}
