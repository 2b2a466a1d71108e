"""PHP's expressions and types. A property keeps its `$`, as a method may have the same name."""

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Expr, Member, Module, any_of
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text


def in_namespace(parts: list[str]) -> Member:
    """Return what a full name, split at its backslashes, stands for."""
    return Member(Module(".".join(filter(None, parts[:-1]))), parts[-1])


def _name(reader: Reader, node: Node) -> Expr | None:
    name = text(node)
    if name.lower() in ("self", "static", "__class__"):
        return shapes.this_type(reader, node)
    return _parent(reader, node) if name.lower() == "parent" else reader.look_up(name, node)


def _parent(reader: Reader, node: Node) -> Expr | None:
    """`parent` is the class after `extends`, and no trait."""
    while node.parent is not None and node.type not in ("class_declaration", "anonymous_class"):
        node = node.parent
    bases = [child(clause, 0) for clause in node.children if clause.type == "base_clause"]
    return reader.read_type(bases[0]) if bases and text(bases[0]).lower() != "parent" else None


def _qualified(reader: Reader, node: Node) -> Expr:
    """`A\\B`: from the root after a backslash, else through a `use` or from the current namespace."""
    first, *rest = text(node).split("\\")
    local = reader.scope.find(first, reader.position)
    if local and type(used := local.value) is Member and type(used.of) is Module:
        start = [used.of.specifier, used.name]
    elif first:
        start = [reader.package, _block(reader), "" if first == "namespace" else first]
    else:
        start = []
    expr = in_namespace([*start, *rest])
    reader.add_reference(expr, node)
    for part in children(node):
        reader.mark_read(part)
    return expr


def _block(reader: Reader) -> str:
    """Return the name of the `namespace X { ... }` being read."""
    scope = reader.scope
    while scope.parent is not None and scope.holds is not Holds.VARIABLES:
        scope = scope.parent
    return scope.prefix


def _variable(reader: Reader, node: Node) -> Expr | None:
    name = text(node)
    if name == "$this":
        return reader.this()
    return reader.look_up(name, node) if reader.scope.find(name, reader.position) else None


def _property(reader: Reader, node: Node) -> Expr | None:
    of, label = reader.read_field(node, "object"), child(node, "name")
    if label is None or label.type != "name":
        return None
    expr = Member(of, f"${text(label)}")
    reader.mark_read(label)
    reader.add_reference(expr, label)
    return expr


def _method_call(reader: Reader, node: Node) -> Expr | None:
    of, label = reader.read(child(node, 0)), child(node, "name")
    if label is None or label.type != "name":
        return None
    return _invoke(reader, shapes.access(reader, of, label), node, label)


def _invoke(reader: Reader, callee: Expr | None, call: Node, place: Node) -> Expr | None:
    """Record a call at `place`, unless it is the literal `f(...)`, which only makes a closure."""
    return None if text(child(call, "arguments")) == "(...)" else shapes.invoke(reader, callee, place)


def _constant(reader: Reader, node: Node) -> Expr | None:
    """`A::B`, and `A::class`, which stands for the class."""
    of, label = reader.read(child(node, 0)), child(node, 1)
    return of if text(label) == "class" else shapes.access(reader, of, label)


def _coalesced(reader: Reader, node: Node) -> Expr | None:
    """`a ?? b` is either side."""
    is_choice = text(child(node, "operator")) == "??"
    return any_of((reader.read_field(node, "left"), reader.read_field(node, "right"))) if is_choice else None


SHAPES: dict[str, Shape] = {
    "name": _name,
    "relative_scope": _name,
    "qualified_name": _qualified,
    "relative_name": _qualified,
    "variable_name": _variable,
    "member_access_expression": _property,
    "nullsafe_member_access_expression": _property,
    "scoped_property_access_expression": shapes.member("scope", "name"),
    "class_constant_access_expression": _constant,
    "member_call_expression": _method_call,
    "nullsafe_member_call_expression": _method_call,
    "scoped_call_expression": _method_call,
    "function_call_expression": lambda reader, node: _invoke(
        reader, reader.read_field(node, "function"), node, node
    ),
    "object_creation_expression": shapes.construct(0),
    "assignment_expression": shapes.same_as("right"),
    "binary_expression": _coalesced,
    "conditional_expression": shapes.either("body", "alternative"),
    "primitive_type": shapes.primitive,
    **dict.fromkeys(("union_type", "intersection_type", "type_list"), shapes.either()),
    **dict.fromkeys(("named_type", "optional_type", "parenthesized_expression"), shapes.same_as()),
    "clone_expression": shapes.same_as(),
}
