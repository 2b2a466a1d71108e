"""Java's expressions and types."""

from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.expressions import (
    AS_METHOD,
    AS_TYPE,
    Builtin,
    Expr,
    Fallback,
    Form,
    Instance,
    Subscript,
    any_of,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.java.library import WITHOUT_RESULT
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.syntax import children, text


def _type_name(reader: Reader, node: Node) -> Expr | None:
    return None if text(node) == "var" else overloads.bare_name(reader, node, AS_TYPE)


def _scoped_type(reader: Reader, node: Node) -> Expr:
    of, *_, label = children(node)
    return overloads.access(reader, reader.read_type(of), label, AS_TYPE)


def _generic(reader: Reader, node: Node) -> Expr | None:
    of = reader.read_type(shapes.child(node, 0))
    arguments = tuple(map(reader.read_type, children(shapes.child(node, -1))))
    if of is None or not arguments:
        return of
    return Subscript(of, (*arguments, None) if last_name(of) in WITHOUT_RESULT else arguments)


def _array(reader: Reader, node: Node) -> Expr | None:
    written = reader.read_type(shapes.child(node, "element"))
    for _ in range(text(shapes.child(node, "dimensions")).count("[")):
        written = Builtin(Form.SEQUENCE, (written,))
    return written


def _field(reader: Reader, node: Node) -> Expr | None:
    """`a.b`, and `Outer.this`."""
    of, label = reader.read_field(node, "object"), shapes.child(node, "field") or node
    return of and Instance(of) if label.type == "this" else overloads.access(reader, of, label)


def _call(reader: Reader, node: Node) -> Expr | None:
    """`a.f(...)`, including `List.of(x)` and an enum's `values()` and `valueOf(name)`."""
    receiver, label = shapes.child(node, "object"), shapes.child(node, "name") or node
    arity = len(children(shapes.child(node, "arguments")))
    if receiver is None:
        return shapes.invoke(reader, overloads.nonlocal_name(reader, label, arity), label)
    of = reader.read(receiver)
    if any(part.type == "super" for part in children(node)[1:]):
        # `Name.super.f()` is the default method of an interface, or that of an enclosing class's base.
        around = (reader.scope.this or "").split(".")
        of = None if text(receiver) in around else of
    result = shapes.invoke(reader, overloads.access(reader, of, label, arity), label)
    if of is None or result is None:
        return result
    match last_name(of), text(label), arity:
        case ("List" | "Set" | "Optional", "of", _):
            first = reader.read(shapes.first_argument(node))
            return any_of((result, first and holding(Form.SEQUENCE, first)))
        # Every enum has these two without declaring them.
        case (name, "values", 0) if name[:1].isupper():
            return Fallback(result, holding(Form.SEQUENCE, Instance(of)))
        case (_, "valueOf", 1):
            return Fallback(result, Instance(of))
    return result


def _method_reference(reader: Reader, node: Node) -> None:
    """`A::go` uses the method. Its own value is unknown."""
    of = reader.read(shapes.child(node, 0))
    if node.children[-1].type == "identifier":
        overloads.access(reader, of, node.children[-1], AS_METHOD)


SHAPES: dict[str, Shape] = {
    "identifier": overloads.name,
    "type_identifier": _type_name,
    "scoped_type_identifier": _scoped_type,
    "scoped_identifier": _scoped_type,
    "generic_type": _generic,
    "array_type": _array,
    "field_access": _field,
    "method_invocation": _call,
    "method_reference": _method_reference,
    "object_creation_expression": shapes.construct("type"),
    "array_access": shapes.item("array"),
    "cast_expression": shapes.cast("type"),
    "ternary_expression": shapes.either("consequence", "alternative"),
    "assignment_expression": shapes.same_as("left"),
    "catch_type": shapes.either(),
    "this": shapes.this,
    "super": shapes.super_,
    **dict.fromkeys(("parenthesized_expression", "annotated_type", "wildcard"), shapes.same_as(-1)),
    **dict.fromkeys(("string_literal", "class_literal"), shapes.literal),
    **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type"), shapes.primitive),
}
