"""C's expressions and types. A pointer or an array stands for what it holds."""

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Expr, Own
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.syntax import text

RECORDS = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")


def _record(reader: Reader, node: Node) -> Expr | None:
    """`struct Name` as a type, whether it is defined on the spot or elsewhere."""
    name = node.child_by_field_name("name")
    if name is not None and node.child_by_field_name("body"):
        qualname = reader.scope.qualify(text(name))
        return Own(qualname) if qualname in reader.drafts else reader.look_up(text(name), name)
    return reader.read(name)


SHAPES: dict[str, Shape] = {
    "identifier": shapes.name,
    "type_identifier": shapes.name,
    "field_expression": shapes.member("argument", "field"),
    "call_expression": shapes.call("function"),
    "cast_expression": shapes.cast("type"),
    "compound_literal_expression": shapes.cast("type"),
    "conditional_expression": shapes.either("consequence", "alternative"),
    "parenthesized_expression": shapes.same_as(),
    "pointer_expression": shapes.same_as("argument"),
    "subscript_expression": shapes.same_as("argument"),
    "type_descriptor": shapes.same_as("type"),
    "primitive_type": shapes.primitive,
    "sized_type_specifier": shapes.primitive,
    **dict.fromkeys(RECORDS, _record),
}
