"""The expressions of JavaScript and the types of TypeScript."""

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
    Module,
    Own,
    Pick,
    Subscript,
    TypeOf,
    any_of,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import children, text
from mkdocs_repoplan.languages.typescript import dynamic_imports
from mkdocs_repoplan.languages.typescript.modules import ITSELF, WHOLE

_FORMS = {
    Form.SEQUENCE: """Array ReadonlyArray Set ReadonlySet WeakSet WeakRef ArrayLike Iterable IterableIterator
        Generator AsyncIterable AsyncIterableIterator AsyncGenerator""",
    Form.MAPPING: "Record Map ReadonlyMap WeakMap",
    Form.SAME: "Promise PromiseLike Awaited Partial Required Readonly NonNullable Omit Pick Exclude",
}
GENERICS = {name: form for form, names in _FORMS.items() for name in names.split()}
FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_CASTS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})
_HOLDERS = frozenset({"variable_declarator", "export_statement", "assignment_expression"})
_TYPE_OPERATORS = frozenset({"union_type", "intersection_type", "parenthesized_type"})


def string(node: Node | None) -> str | None:
    """Return the content of a string that is written out in full."""
    if node is None or node.type not in ("string", "template_string") or node.named_child_count != 1:
        return None
    return text(node.named_children[0]) if node.named_children[0].type == "string_fragment" else None


def loaded(node: Node | None) -> Expr | None:
    """Return the module that a `require("x")` or `import("x")` loads."""
    function = node.child_by_field_name("function") if node and node.type == "call_expression" else None
    if node is None or function is None or function.child_count > 1:
        return None
    keyword = text(function)
    if keyword not in ("require", "import"):
        return None
    specifier = string(shapes.first_argument(node))
    if specifier is None:
        return None
    return Module(specifier) if keyword == "import" else Member(Module(specifier), WHOLE)


def aliased_type(node: Node) -> bool:
    """Say whether an object type is what a type alias stands for, or one of its parts."""
    around = node.parent
    while around is not None and around.type in _TYPE_OPERATORS:
        around = around.parent
    return around is not None and around.type == "type_alias_declaration"


def _name(reader: Reader, node: Node) -> Expr | None:
    name = text(node)
    if name == "exports" and reader.scope.find(name, reader.position) is None:
        return Module(ITSELF)
    return reader.look_up(name, node)


def _this(reader: Reader, node: Node) -> Expr | None:
    """`this`, which a parameter of that name may give another type."""
    return reader.look_up("this", node) if reader.scope.find("this", reader.position) else reader.this()


def _member(reader: Reader, node: Node) -> Expr | None:
    """`a.b`. `A.prototype` counts as an instance of `A`, and `module.exports` as the file itself."""
    of, label = reader.read_field(node, "object"), node.child_by_field_name("property")
    name = text(label)
    if name == "prototype":
        return of and Instance(of)
    if name == "exports" and last_name(of) == "module":
        return Module(ITSELF)
    return shapes.access(reader, of, label)


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`, including `require`, `import()`, `f.call(this)` and the functions of `Object` and `Array`."""
    if module := loaded(node):
        reader.add_reference(module, node, Usage.IMPORT)
        if type(module) is Module and dynamic_imports.is_returned(node):
            reader.add_reference(Member(module, "default"), node)
        return module
    function = node.child_by_field_name("function") or node
    callee = reader.read(function)
    result = shapes.invoke(reader, callee, shapes.name_in(function))
    if component := dynamic_imports.lazy_component(reader, callee, node):
        return component
    if type(callee) is not Member or callee.of is None:
        return result
    if callee.name in ("call", "apply", "bind"):
        # Any object may have methods of these names; those of a function are given a receiver.
        receiver = shapes.first_argument(node)
        if receiver is not None and receiver.type in ("this", "null", "undefined"):
            return callee.of if callee.name == "bind" else shapes.invoke(reader, callee.of, function)
    elif last_name(callee.of) in ("Object", "Array"):
        first = reader.read(shapes.first_argument(node))
        return (first and _standard(callee.name, first)) or result
    return result


def _standard(name: str, argument: Expr) -> Expr | None:
    """Return the result of a function of `Object` or `Array`."""
    match name:
        case "freeze" | "seal" | "assign" | "create":
            return argument
        case "values" | "entries":
            return Call(Member(argument, name))
        case "from":
            return holding(Form.SEQUENCE, Element(argument))
    return None


def _applied(reader: Reader, node: Node, field: str) -> Expr | None:
    """Read the child in `field`, with the node's type arguments if it has any."""
    of, arguments = reader.read_field(node, field), children(node.child_by_field_name("type_arguments"))
    return Subscript(of, tuple(map(reader.read_type, arguments))) if of and arguments else of


def _new(reader: Reader, node: Node) -> Expr | None:
    reader.add_reference(reader.read_field(node, "constructor"), node, Usage.CALL)
    made = _applied(reader, node, "constructor")
    return made and Instance(made)


def _generic(reader: Reader, node: Node) -> Expr | None:
    """`A<B>`, including the utility types `ReturnType` and `InstanceType`."""
    match applied := _applied(reader, node, "name"):
        case Subscript(of, (argument,)) if argument and last_name(of) == "ReturnType":
            return TypeOf(Call(Instance(argument)))
        case Subscript(of, (argument,)) if argument and last_name(of) == "InstanceType":
            return Instance(argument)
    return applied


def _subscript(reader: Reader, node: Node) -> Expr | None:
    """`a[0]`, `a["key"]` and `a[i]`."""
    of, index = reader.read_field(node, "object"), node.child_by_field_name("index")
    if of is None or index is None:
        return None
    if index.type == "number" and (place := shapes.small_index(index)) is not None:
        return Pick(of, place)
    key = string(index)
    return any_of((Member(of, key) if key else None, Subscript(of)))


def _lookup_type(reader: Reader, node: Node) -> Expr | None:
    """`T["key"]` and `T[number]`."""
    of, key = reader.instance_of(shapes.child(node, 0)), string(shapes.child(children(node)[-1], 0))
    return of and TypeOf(Member(of, key) if key else Subscript(of))


def _type_query(reader: Reader, node: Node) -> Expr | None:
    """`typeof x`, as a type."""
    value = reader.read(shapes.child(node, 0))
    return value and TypeOf(value)


def _cast(reader: Reader, node: Node) -> Expr | None:
    value, *written = children(node)
    return reader.instance_of(written[0]) if written else reader.read(value)  # The latter is `as const`.


def _binary(reader: Reader, node: Node) -> Expr | None:
    """`a || b` and `a ?? b` are either side, and `a && b` is `b`."""
    operator = text(node.child_by_field_name("operator"))
    if operator in ("||", "??"):
        return any_of((reader.read_field(node, "left"), reader.read_field(node, "right")))
    return reader.read_field(node, "right") if operator == "&&" else None


def _function_type(reader: Reader, node: Node) -> Expr:
    parameters = children(node.child_by_field_name("parameters"))
    parts = [*(each.child_by_field_name("type") for each in parameters), children(node)[-1]]
    return Builtin(Form.FUNCTION, tuple(map(reader.read_type, parts)))


def _object_type(reader: Reader, node: Node) -> Expr | None:
    """`{ [key: string]: T }` is a mapping. Any other object type is known only through its alias."""
    members = children(node)
    if len(members) == 1 and members[0].type == "index_signature":
        return Builtin(Form.MAPPING, (None, reader.read_type(members[0].child_by_field_name("type"))))
    return Own(reader.scope.prefix) if aliased_type(node) else None


def _object(reader: Reader, node: Node) -> Expr | None:
    """An object's members are found under the top-level variable that holds it, or its factory."""
    scope, around = reader.scope, node.parent
    while around is not None and (around.type in _CASTS or _is_frozen(around)):
        around = around.parent
    if around is None or scope.draft is None or not scope.draft.qualname:
        return None
    if around.type in ("return_statement", "arrow_function"):
        return Instance(Own(scope.prefix))
    if around.type not in _HOLDERS or scope.draft.kind is not Kind.VARIABLE:
        return None
    reader.scope = scope.inner(node.end_byte, Holds.VARIABLES)
    for name, value in properties(node):
        if target := reader.read(value):
            reader.add_alias(name, target, public=True)
    reader.scope = scope
    return Instance(Own(scope.prefix))


def _is_frozen(node: Node) -> bool:
    """True for a call of `Object.freeze`, or its arguments."""
    call = node.parent if node.type == "arguments" else node
    return call is not None and text(call.child_by_field_name("function")) == "Object.freeze"


def properties(literal: Node) -> list[tuple[str, Node]]:
    """Return the properties of an object whose values are defined elsewhere."""
    pairs = [
        (each.child_by_field_name("key") or each, each.child_by_field_name("value") or each)
        for each in children(literal)
    ]
    named = ("shorthand_property_identifier", "identifier", "member_expression")
    return [
        (text(key), value)
        for key, value in pairs
        if key.type.endswith("property_identifier")
        and value.type in (*named, "new_expression", "call_expression")
    ]


SHAPES: dict[str, Shape] = {
    "identifier": _name,
    "this": _this,
    "super": shapes.super_,
    "member_expression": _member,
    "call_expression": _call,
    "new_expression": _new,
    "subscript_expression": _subscript,
    "binary_expression": _binary,
    "ternary_expression": shapes.either("consequence", "alternative"),
    "as_expression": _cast,
    "type_assertion": lambda reader, node: reader.instance_of(shapes.child(children(node)[0], 0)),
    "array": shapes.sequence,
    "spread_element": shapes.element(0),
    "object": _object,
    "extends_clause": lambda reader, node: _applied(reader, node, "value"),
    "generic_type": _generic,
    "this_type": shapes.this_type,
    "type_query": _type_query,
    "lookup_type": _lookup_type,
    "function_type": _function_type,
    "object_type": _object_type,
    "array_type": shapes.builtin(Form.SEQUENCE),
    "tuple_type": shapes.builtin(Form.ROW),
    **dict.fromkeys(("required_parameter", "optional_parameter"), shapes.same_as("type")),  # In a tuple type.
    **dict.fromkeys(("type_identifier", "shorthand_property_identifier"), shapes.name),
    **dict.fromkeys(("nested_type_identifier", "nested_identifier"), shapes.member(0, 1)),
    **dict.fromkeys(("union_type", "intersection_type"), shapes.either()),
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), shapes.same_as("right")),
    **dict.fromkeys(("string", "template_string", "number", "regex", "true", "false"), shapes.literal),
    **dict.fromkeys(
        """parenthesized_expression await_expression non_null_expression satisfies_expression
        instantiation_expression type_annotation parenthesized_type readonly_type optional_type
        constraint""".split(),  # noqa: SIM905
        shapes.same_as(),
    ),
    "predefined_type": lambda reader, node: (
        None if text(node) in ("any", "unknown", "object") else shapes.primitive(reader, node)
    ),
}
