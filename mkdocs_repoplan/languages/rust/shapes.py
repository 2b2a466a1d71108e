"""Rust's expressions and types."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import (
    Builtin,
    Element,
    Expr,
    Form,
    Instance,
    Member,
    Pick,
    Subscript,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.parser import parse_fragment
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.rust import paths
from mkdocs_repoplan.languages.rust.library import GENERICS
from mkdocs_repoplan.languages.syntax import children, text

_MAX_VEC_BYTES = 500
_UNWRAPS = re.compile(r"(?:Some|Ok)\((?:ref |mut )*(\w+)\) => \1,?")


def _name(reader: Reader, node: Node) -> Expr | None:
    return paths.type_name(reader, node) if text(node) == "Self" else shapes.name(reader, node)


def _field(reader: Reader, node: Node) -> Expr | None:
    of, label = reader.read_field(node, "value"), node.child_by_field_name("field")
    if label is not None and label.type == "integer_literal":
        place = shapes.small_index(label)
        return Pick(of, place) if of and place is not None else None
    return shapes.access(reader, of, label)


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`, including `clone`, `default`, `Some(x)` and the constructors of the standard wrappers."""
    function = node.child_by_field_name("function") or node
    if function.type == "generic_function":
        function = function.child_by_field_name("function") or function
    callee = reader.read(function)
    result = shapes.invoke(reader, callee, shapes.name_in(function))
    name = last_name(callee)
    owner = callee.of if isinstance(callee, Member) else None
    if function.type == "field_expression":
        return owner if name == "clone" else result
    # `Default` is mostly derived, and the standard wrappers have no definition here to say what they return.
    form = GENERICS.get(last_name(owner)) if name in ("new", "clone", "pin", "from") else None
    if name in ("Some", "Ok") or form is not None:
        first = reader.read(shapes.first_argument(node))
        if first is not None and (form is Form.SAME or name == "clone"):
            return first
        if first is not None and name != "from":
            return holding(Form.SEQUENCE, first)
        if isinstance(owner, Subscript):
            return Instance(owner)
    return Instance(owner) if owner is not None and name == "default" else result


def _struct(reader: Reader, node: Node) -> Expr | None:
    """`Name { a, b: c }`, which uses each field that it names."""
    made = shapes.construct("name")(reader, node)
    for field in children(node.child_by_field_name("body")):
        is_short = field.type == "shorthand_field_initializer"
        if made and (label := shapes.child(field, -1) if is_short else field.child_by_field_name("field")):
            reader.add_reference(Member(made, text(label)), label)
    return made


def _macro(reader: Reader, node: Node) -> Expr | None:
    """`name!(...)`. Only the value of a short `vec![...]` is known."""
    name, tokens = text(node.child_by_field_name("macro")), node.children[-1]
    reader.add_reference(paths.item_named(reader, f"{name}!"), node, Usage.CALL)
    if name != "vec" or tokens.end_byte - tokens.start_byte > _MAX_VEC_BYTES:
        return None
    statement = shapes.child(parse_fragment(reader, f"[{text(tokens)[1:-1]}];", tokens), 0)
    return reader.read(shapes.child(statement, 0)) if statement and not statement.has_error else None


def _index(reader: Reader, node: Node) -> Expr | None:
    of, index = reader.read(shapes.child(node, 0)), shapes.child(node, 1)
    return of if index and index.type == "range_expression" else of and Subscript(of)


# The next three must read nothing that a name bound inside them could change: it is not bound yet.
def _block(reader: Reader, node: Node) -> Expr | None:
    inside = children(node)
    return reader.read(inside[0]) if len(inside) == 1 else None


def _if(reader: Reader, node: Node) -> Expr | None:
    condition = node.child_by_field_name("condition")
    binds = condition is None or condition.type in ("let_condition", "let_chain")
    return (None if binds else reader.read_field(node, "consequence")) or reader.read_field(
        node, "alternative"
    )


def _match(reader: Reader, node: Node) -> Expr | None:
    """A `match` with an arm such as `Ok(x) => x` gives the content of its value."""
    arms = children(node.child_by_field_name("body"))
    if len(arms) <= shapes.MAX_ITEMS and any(_UNWRAPS.fullmatch(text(arm)) for arm in arms):
        return (value := reader.read_field(node, "value")) and Element(value)
    return None


def _generic(reader: Reader, node: Node) -> Expr | None:
    base = reader.read_field(node, "type")
    arguments = [a for a in children(node.child_by_field_name("type_arguments")) if a.type != "lifetime"]
    return Subscript(base, tuple(map(reader.read_type, arguments))) if base and arguments else base


def _function_type(reader: Reader, node: Node) -> Expr:
    """`fn(A) -> B` and `Fn(A) -> B`."""
    types = [*children(node.child_by_field_name("parameters")), node.child_by_field_name("return_type")]
    return Builtin(Form.FUNCTION, tuple(map(reader.read_type, types)))


def _fields(reader: Reader, node: Node) -> Expr:
    """The `(A, B)` of a tuple struct."""
    return Builtin(Form.ROW, tuple(map(reader.read_type, node.children_by_field_name("type"))))


SHAPES: dict[str, Shape] = {
    "identifier": _name,
    "self": shapes.name,
    "type_identifier": paths.type_name,
    **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), paths.path),
    "field_expression": _field,
    "call_expression": _call,
    "generic_function": shapes.same_as("function"),
    "struct_expression": _struct,
    "macro_invocation": _macro,
    "index_expression": _index,
    "try_expression": shapes.element(0),
    "type_cast_expression": shapes.cast("type"),
    "reference_expression": shapes.same_as("value"),
    "tuple_expression": shapes.row,
    "array_expression": shapes.sequence,
    "block": _block,
    "if_expression": _if,
    "match_expression": _match,
    **dict.fromkeys(
        ("parenthesized_expression", "unary_expression", "await_expression", "unsafe_block", "else_clause"),
        shapes.same_as(),
    ),
    **dict.fromkeys(("shorthand_field_initializer", "bracketed_type"), shapes.same_as(-1)),
    **dict.fromkeys(("string_literal", "raw_string_literal", "integer_literal"), shapes.literal),
    "primitive_type": shapes.primitive,
    **dict.fromkeys(("generic_type", "generic_type_with_turbofish"), _generic),
    **dict.fromkeys(
        ("reference_type", "pointer_type", "type_binding", "higher_ranked_trait_bound"),
        shapes.same_as("type"),
    ),
    **dict.fromkeys(("dynamic_type", "abstract_type"), shapes.same_as("trait")),
    **dict.fromkeys(("trait_bounds", "bounded_type"), shapes.either()),
    "qualified_type": shapes.same_as("alias"),
    "array_type": shapes.builtin(Form.SEQUENCE, "element"),
    "tuple_type": shapes.builtin(Form.ROW),
    "function_type": _function_type,
    "ordered_field_declaration_list": _fields,
}
