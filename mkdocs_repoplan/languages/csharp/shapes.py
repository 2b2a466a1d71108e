"""C#'s expressions and types."""

from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.expressions import (
    AS_TYPE,
    Expr,
    Form,
    Instance,
    Member,
    Module,
    Subscript,
    any_of,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.language import Gives
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.syntax import children, text

_FORMS = {
    Form.SEQUENCE: """IEnumerable IAsyncEnumerable IEnumerator IQueryable ICollection IReadOnlyCollection
        IList IReadOnlyList List ISet HashSet Queue Stack ImmutableArray ImmutableList Span ReadOnlySpan""",
    Form.MAPPING: "Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary ImmutableDictionary",
    Form.FUNCTION: "Func Action",
    Form.SAME: "Task ValueTask",
}
_METHODS = {
    Gives.ELEMENT: "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Peek Pop Dequeue",
    Gives.SAME: "Where OrderBy OrderByDescending ThenBy Distinct Skip Take ToList ToArray",
}
GENERICS = {name: form for form, names in _FORMS.items() for name in names.split()}
CONTAINER_METHODS = {name: gives for gives, names in _METHODS.items() for name in names.split()}


def label_of(node: Node) -> Node:
    """Return the `F` of `F<T>`."""
    return children(node)[0] if node.type == "generic_name" else node


def _with_arguments(reader: Reader, of: Expr | None, name: Node) -> Expr | None:
    """Return `of` with the type arguments in `name`. An `Action` gets an unknown result type too."""
    reader.mark_read(name, of)
    if of is None or name.type != "generic_name":
        return of
    arguments = tuple(map(reader.read_type, children(shapes.child(name, -1))))
    return Subscript(of, (*arguments, None) if text(label_of(name)) == "Action" else arguments)


def _generic(reader: Reader, node: Node) -> Expr | None:
    return _with_arguments(reader, overloads.bare_name(reader, label_of(node), AS_TYPE), node)


def _qualified(reader: Reader, node: Node) -> Expr | None:
    of, *_, name = children(node)
    holder = Module("") if text(of) == "global" else reader.read_type(of)
    return _with_arguments(reader, overloads.access(reader, holder, label_of(name), AS_TYPE), name)


def _member(reader: Reader, node: Node, arity: int | None = None) -> Expr | None:
    name = shapes.child(node, "name") or node
    member = overloads.access(reader, _receiver(reader, node), label_of(name), arity)
    reader.mark_read(name, member)
    return member


def _receiver(reader: Reader, node: Node) -> Expr | None:
    """Read the `a` of `a.b` or of `a?.b`."""
    return reader.read(node.child(0) if node.type == "member_access_expression" else condition_before(node))


def condition_before(node: Node) -> Node | None:
    """Return the `a` for the `.b` of `a?.b.c()`, which lies deep in what follows `a?`."""
    while (parent := node.parent) is not None:
        if parent.type == "conditional_access_expression" and node != shapes.child(parent, "condition"):
            return shapes.child(parent, "condition")
        node = parent
    return None


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`. A task's `ConfigureAwait` stands for the task."""
    callee = shapes.child(node, "function") or node
    arity = len(children(shapes.child(node, "arguments")))
    if callee.type in ("identifier", "generic_name"):
        target = overloads.bare_name(reader, label_of(callee), arity)
    elif callee.type in ("member_access_expression", "member_binding_expression"):
        target = _member(reader, callee, arity)
    else:
        return None
    reader.mark_read(callee, target)
    if type(target) is Member and target.name == "ConfigureAwait":
        return target.of
    return shapes.invoke(reader, target, shapes.name_in(callee))


def _implicit_new(reader: Reader, node: Node) -> Expr | None:
    """`new()` makes what the variable or property that it initialises is declared as."""
    holder = node.parent
    if holder is not None and holder.type == "variable_declarator":
        holder = holder.parent
    if holder is None or holder.type not in ("variable_declaration", "property_declaration"):
        return None
    made = reader.read_type(shapes.child(holder, "type"))
    reader.add_reference(made.of if isinstance(made, Subscript) else made, node, Usage.CALL)
    return made and Instance(made)


def _binary(reader: Reader, node: Node) -> Expr | None:
    """`a ?? b` is either side."""
    is_fallback = text(shapes.child(node, "operator")) == "??"
    return any_of(map(reader.read, children(node))) if is_fallback else None


SHAPES: dict[str, Shape] = {
    "identifier": overloads.name,
    "generic_name": _generic,
    "invocation_expression": _call,
    "object_creation_expression": shapes.construct("type"),
    "implicit_object_creation_expression": _implicit_new,
    "binary_expression": _binary,
    "conditional_expression": shapes.either("consequence", "alternative"),
    "element_access_expression": shapes.item("expression"),
    "cast_expression": shapes.cast("type"),
    "as_expression": shapes.cast("right"),
    "array_type": shapes.builtin(Form.SEQUENCE, "type"),
    "predefined_type": shapes.primitive,
    "string_literal": shapes.literal,
    "this": shapes.this,
    "base": shapes.super_,
    **dict.fromkeys(("qualified_name", "alias_qualified_name"), _qualified),
    **dict.fromkeys(("member_access_expression", "member_binding_expression"), _member),
    **dict.fromkeys(("nullable_type", "ref_type", "conditional_access_expression"), shapes.same_as(-1)),
    **dict.fromkeys(
        ("parenthesized_expression", "await_expression", "postfix_unary_expression"), shapes.same_as()
    ),
}
