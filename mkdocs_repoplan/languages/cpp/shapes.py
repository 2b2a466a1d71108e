"""What C++ adds to C's expressions, types and imports."""

from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.c.shapes import RECORDS
from mkdocs_repoplan.languages.expressions import (
    Call,
    Expr,
    Fallback,
    Form,
    Instance,
    Member,
    Module,
    Subscript,
    TypeParameter,
    dotted,
    last_name,
)
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.reader import Reader, Shape, is_small
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

GENERICS = {
    **dict.fromkeys(("vector", "list", "deque", "set", "unordered_set", "array", "span"), Form.SEQUENCE),
    **dict.fromkeys(("queue", "stack"), Form.SEQUENCE),
    **dict.fromkeys(("map", "unordered_map"), Form.MAPPING),
    # Like a function, a smart pointer gives its content when asked, by `->`, and is no collection.
    **dict.fromkeys(("unique_ptr", "shared_ptr", "optional"), Form.FUNCTION),
}
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_MAKERS = ("make_unique", "make_shared")


def _arguments(reader: Reader, node: Node) -> tuple[Expr | None, ...]:
    """Read the template arguments of a node."""
    return tuple(map(reader.read_type, children(child(node, "arguments"))))


def _template(reader: Reader, of: Expr | None, node: Node) -> Expr | None:
    """`of<...>` as a type; as a function, just `of`."""
    if of is None or node.type != "template_type":
        return of
    arguments = _arguments(reader, node)
    return Subscript(of, arguments[:1] if GENERICS.get(last_name(of)) is Form.FUNCTION else arguments)


def _member(reader: Reader, of: Expr | None, label: Node | None) -> Expr | None:
    """Return `of::label`, where the label can be qualified itself or have template arguments."""
    while label is not None and label.type in ("qualified_identifier", "dependent_name"):
        reader.mark_read(label)
        if scope := child(label, "scope"):
            of = _member(reader, of, scope)
        label = child(label, -1)
    if label is not None and label.type.startswith("template_"):
        reader.mark_read(label)
        return _template(reader, shapes.access(reader, of, child(label, "name")), label)
    return shapes.access(reader, of, label)


def _qualified(reader: Reader, node: Node) -> Expr | None:
    """`a::b::c`."""
    scope, label = child(node, "scope"), child(node, "name")
    of = reader.read(scope) if scope else Module("")
    if node.parent is None or not _is_defined_by(node.parent, node):
        return _member(reader, of, label)
    # The name of something that is defined outside its class stands for that class.
    while label is not None and label.type == "qualified_identifier":
        reader.mark_read(label)
        of, label = _member(reader, of, child(label, "scope")), child(label, "name")
    return of


def _is_defined_by(around: Node, name: Node) -> bool:
    """Say whether `name` is what the node around it defines, as in `void Cart::add() {}`."""
    return child(around, "declarator") == name or (around.type in RECORDS and bool(child(around, "body")))


def _field(reader: Reader, node: Node) -> Expr | None:
    """`a.b` and `a->b`, where `a` may be a smart pointer."""
    of = reader.read_field(node, "argument")
    if of is not None and text(child(node, "operator")) == "->":
        of = _or_itself(Call(of), of)
    label = child(node, "field")
    return (
        reader.read(label) if label and label.type == "qualified_identifier" else _member(reader, of, label)
    )


def _item(reader: Reader, node: Node) -> Expr | None:
    of = reader.read_field(node, "argument")
    return of and _or_itself(Subscript(of), of)


def _or_itself(content: Expr, pointer: Expr) -> Expr:
    """Return `content`, or else `pointer`, as a plain pointer stands for what it points to.

    That doubles the size of an expression, so a long one gets no fallback.
    """
    return Fallback(content, pointer) if is_small(pointer) else content


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`, including `static_cast<T>(x)` and `make_unique<T>()`, which give a `T`."""
    function = child(node, "function") or node
    label = child(function, "name") if function.type == "qualified_identifier" else function
    if label and label.type == "template_function" and text(child(label, "name")) in _CASTS + _MAKERS:
        made = next(iter(_arguments(reader, label)), None)
        if text(child(label, "name")) in _MAKERS:
            reader.add_reference(made, node, Usage.CALL)
        return made and Instance(made)
    return shapes.invoke(reader, reader.read(function), shapes.name_in(function))


def _using(reader: Reader, node: Node) -> None:
    """`using namespace a;` and `using a::b;`."""
    target = reader.read(child(node, -1))
    if target is not None and any(word.type == "namespace" for word in node.children):
        reader.add_alias(WILDCARD, target)
    elif type(target) is Member and node.parent and node.parent.type != "field_declaration_list":
        reader.add_alias(target.name, target)


def _namespace_alias(reader: Reader, node: Node) -> None:
    first, *rest = text(child(node, -1)).strip(":").split("::")
    if target := reader.look_up(first, node):
        reader.bind(text(child(node, "name")), dotted(target, rest), alias=True)


def _type_parameters(reader: Reader, node: Node) -> None:
    """Bind a template's type parameters, which hide outer names until its end."""
    for parameter in children(child(node, "parameters")):
        if "type_parameter" in parameter.type and (name := text(child(parameter, 0))):
            reader.bind(name, TypeParameter(name)).expires = node.end_byte


SHAPES: dict[str, Shape] = {
    "namespace_identifier": shapes.name,
    "this": shapes.this,
    "qualified_identifier": _qualified,
    "template_type": lambda reader, node: _template(reader, reader.read_field(node, "name"), node),
    "template_function": shapes.same_as("name"),
    "field_expression": _field,
    "subscript_expression": _item,
    "call_expression": _call,
    "new_expression": shapes.construct("type"),
}
STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "using_declaration": _using,
    "namespace_alias_definition": _namespace_alias,
    "template_declaration": _type_parameters,
}
