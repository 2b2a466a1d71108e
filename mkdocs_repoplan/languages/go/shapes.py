"""Go's expressions and types."""

from collections.abc import Iterator

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import (
    Builtin,
    Call,
    Element,
    Expr,
    Form,
    Instance,
    Member,
    Pick,
    Subscript,
)
from mkdocs_repoplan.languages.go.definitions import listed_types
from mkdocs_repoplan.languages.reader import Pattern, Reader, Shape
from mkdocs_repoplan.languages.syntax import children, text

_SEQUENCES = ("slice_type", "array_type", "implicit_length_array_type")
_MEMOISERS = (Member("sync", "OnceValue"), Member("sync", "OnceValues"))
"""They return a function like the one that they are given."""


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`, including `new(T)`, `make(T)` and `append(s, ...)`."""
    function = node.child_by_field_name("function") or node
    callee = reader.read(function)
    if isinstance(callee, Subscript) and function.type != "identifier":
        shapes.invoke(reader, callee.of, shapes.name_in(function))  # The parser takes `F[T]()` for an item.
    result = shapes.invoke(reader, callee, shapes.name_in(function))
    if callee not in ("new", "make", "append", *_MEMOISERS):
        return result
    first = shapes.first_argument(node)
    return reader.instance_of(first) if callee in ("new", "make") else reader.read(first)


def _conversion(reader: Reader, node: Node) -> Expr | None:
    """`[]T(x)`; but to the parser `Generic[T](x)` and `handlers[i](x)` look the same."""
    written = reader.read_field(node, "type")
    if isinstance(written, Subscript):
        shapes.invoke(reader, written.of, node)
    return written and Call(written)


def _unary(reader: Reader, node: Node) -> Expr | None:
    """`<-channel` is one of its elements. `&x` and `*x` stand for `x`."""
    operand = reader.read_field(node, "operand")
    return operand and Element(operand) if text(node.child_by_field_name("operator")) == "<-" else operand


def _literal(reader: Reader, node: Node) -> Expr | None:
    """The braces of `T{Field: x}`. Inside another literal, the type may be left out."""
    around = node.parent or node
    written = around.child_by_field_name("type")
    value = reader.instance_of(written)
    if written is None:
        while around.type != "literal_value" and around.parent:
            around = around.parent
        value = (outer := reader.read(around)) and Subscript(outer)
    if written is None or written.type not in ("map_type", *_SEQUENCES):
        for element in children(node):
            key = element.child_by_field_name("key")
            if key and (name := shapes.child(key, 0)) and name.type == "identifier":
                shapes.access(reader, value, name)
    return value


def _results(reader: Reader, node: Node) -> Expr | None:
    """A function's result types: one type, or a tuple of several."""
    types = tuple(map(reader.read_type, listed_types(node)))
    return types[0] if len(types) == 1 else Builtin(Form.ROW, types)


def _function_type(reader: Reader, node: Node) -> Expr:
    """Go spells out every parameter's type, so only the result is of use."""
    return Builtin(Form.FUNCTION, (reader.read_field(node, "result"),))


def _values(reader: Reader, node: Node) -> Expr | None:
    items = children(node)
    return reader.read(items[0]) if len(items) == 1 else shapes.row(reader, node)


def _targets(reader: Reader, node: Node, value: Expr | None) -> Iterator[tuple[Node, Expr | None]]:
    """The names that one declaration, `:=` or `range` binds."""
    statement = (node.parent or node) if node.type == "expression_list" else node
    names = children(node) if statement is not node else node.children_by_field_name("name")
    source = statement.child_by_field_name("right") or statement.child_by_field_name("value")
    sources = children(source) if source and source.type == "expression_list" else [source]
    for index, name in enumerate(names):
        if text(name) == "_" or not name.is_named:
            reader.mark_read(name)
        elif value is None or statement.child_by_field_name("type"):
            yield name, value
        elif statement.type == "range_clause":
            # A slice's index is taken for an element, which is harmless: no member of it is ever named.
            yield name, Subscript(value) if index else Element(value)
        elif len(names) > 1 and (len(sources) > 1 or isinstance(value, Call)):
            yield name, Pick(value, index)
        else:
            yield name, None if index else value  # value, ok := ...


SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("identifier", "type_identifier", "package_identifier"), shapes.name),
    "selector_expression": shapes.member("operand", "field"),
    "qualified_type": shapes.member("package", "name"),
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "type_assertion_expression": shapes.cast("type"),
    "index_expression": shapes.item("operand"),
    "slice_expression": shapes.same_as("operand"),
    "unary_expression": _unary,
    "composite_literal": shapes.cast("type"),
    "literal_value": _literal,
    "func_literal": lambda reader, node: Instance(_function_type(reader, node)),
    "expression_list": _values,
    "generic_type": shapes.generic("type", "type_arguments"),
    **dict.fromkeys(_SEQUENCES, shapes.builtin(Form.SEQUENCE, "element")),
    "channel_type": shapes.builtin(Form.SEQUENCE, "value"),
    "map_type": shapes.builtin(Form.MAPPING, "key", "value"),
    "function_type": _function_type,
    "parameter_list": _results,
    **dict.fromkeys(("type_elem", "type_constraint"), shapes.either()),
    **dict.fromkeys(
        ("pointer_type", "negated_type", "parenthesized_type", "parenthesized_expression"), shapes.same_as()
    ),
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal", "int_literal"), shapes.literal),
}
PATTERNS: dict[str, Pattern] = dict.fromkeys(
    ("expression_list", "var_spec", "const_spec", "field_declaration"), _targets
)
