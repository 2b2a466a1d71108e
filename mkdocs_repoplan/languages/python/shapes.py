"""Python's expressions and annotations."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import (
    LITERAL,
    Builtin,
    Element,
    Expr,
    Form,
    Member,
    Pick,
    Subscript,
    This,
    TypeOf,
    TypeParameter,
    any_of,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.parser import parse_fragment
from mkdocs_repoplan.languages.python.dynamic_imports import IMPORTERS, imported_by_call
from mkdocs_repoplan.languages.reader import Pattern, Reader, Shape
from mkdocs_repoplan.languages.syntax import children, text

_FORMS = {
    Form.SEQUENCE: """list List set Set frozenset FrozenSet AbstractSet MutableSet Sequence MutableSequence
        Collection Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator deque Deque Queue
        ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager ContextVar
        WeakSet ValuesView KeysView""",
    Form.MAPPING: "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakValueDictionary",
    Form.ROW: "tuple Tuple",
    Form.FUNCTION: "Callable",
    Form.SAME: "Optional ClassVar Final Annotated Required NotRequired InitVar Awaitable Mapped",
    Form.ANY: "Union",
    Form.CLASS: "type Type",
}
GENERICS = {name: form for form, names in _FORMS.items() for name in names.split()}
_SAME_ELEMENTS = frozenset({"list", "tuple", "set", "frozenset", "sorted", "reversed", "iter"})
"""The built-in functions that return the elements of their argument, in another container."""
_TYPING = frozenset({"cast", "TypeVar", "NewType"})
_CHOOSERS = frozenset({"next", "min", "max"})
_OTHERS = frozenset({"super", "type", "enumerate", "zip", "filter", "isinstance"})
_SPECIAL = _SAME_ELEMENTS | _TYPING | _CHOOSERS | _OTHERS
"""The functions whose result depends on their arguments in a way that we know."""
_MAX_QUOTED_TYPE = 500
"""The characters of an annotation in quotes that is still parsed."""
_RUN_BY = {
    **{name: (f"__{name}__",) for name in ("len", "str", "repr", "bytes", "int", "bool", "hash", "next")},
    **dict.fromkeys(_SAME_ELEMENTS - {"reversed"}, ("__iter__",)),
    "dict": ("keys", "__getitem__"),
}
"""The methods of its first argument that a built-in function runs."""


def _name(reader: Reader, node: Node) -> Expr | None:
    name = text(node)
    return shapes.this_type(reader, node) if name == "Self" else reader.look_up(name, node)


def _attribute(reader: Reader, node: Node) -> Expr | None:
    of = reader.read(node.child_by_field_name("object"))
    expr = shapes.access(reader, of, node.child_by_field_name("attribute"))
    if type(expr) is Member:
        if expr.name == "__class__":
            return expr.of and TypeOf(expr.of)
        if expr.name == "Self" and reader.in_type:
            return shapes.this_type(reader, node)
    return expr


def _call(reader: Reader, node: Node) -> Expr | None:
    """`f(...)`, where `f` may be a function of the standard library whose result we know."""
    function = node.child_by_field_name("function") or node
    callee = reader.read(function)
    result = shapes.invoke(reader, callee, shapes.name_in(function))
    name = last_name(callee)
    if name in IMPORTERS:
        return imported_by_call(reader, name, node) or result
    if name in _RUN_BY and type(callee) is not Member:
        _refer_to_special_methods(reader, name, node)
    if name not in _SPECIAL:
        return result
    arguments = children(node.child_by_field_name("arguments"))
    if name in _TYPING:
        is_from_typing = function.type == "identifier" or re.match(r"_?(t|tp|typing\w*)\.", text(function))
        is_complete = len(arguments) >= (1 if name == "TypeVar" else 2)
        return _typing_call(reader, name, arguments) if is_from_typing and is_complete else result
    if function.type != "identifier" or isinstance(callee, Member):
        return result
    return _builtin_call(reader, name, node, arguments)


def _refer_to_special_methods(reader: Reader, builtin: str, call: Node) -> None:
    """Record that `len(x)` uses `x.__len__`, and so on."""
    arguments = children(call.child_by_field_name("arguments"))
    value = reader.read(arguments[0]) if arguments else None
    if value:
        for method in _RUN_BY[builtin]:
            reader.add_reference(Member(value, method), arguments[0])


def _builtin_call(reader: Reader, name: str, call: Node, arguments: list[Node]) -> Expr | None:
    """Return the result of a built-in function such as `sorted`, `zip` or `next`."""
    if name == "super":
        return shapes.super_(reader, call)
    if name == "isinstance":
        _narrow(reader, call, arguments)
    values = [reader.read(argument) for argument in arguments]
    if name == "filter":
        values = values[1:]
    if name in ("min", "max") and sum(argument.type != "keyword_argument" for argument in arguments) > 1:
        return any_of(values)
    if not values or values[0] is None or name == "isinstance":
        return None if name in _CHOOSERS or name == "type" else LITERAL
    if name == "type":
        return TypeOf(values[0]) if len(values) == 1 else None
    elements = [value and Element(value) for value in values]
    if name == "zip":
        return holding(Form.SEQUENCE, holding(Form.ROW, *elements))
    if name == "enumerate":
        return holding(Form.SEQUENCE, holding(Form.ROW, None, elements[0]))
    return elements[0] if name in _CHOOSERS else holding(Form.SEQUENCE, elements[0])


def _typing_call(reader: Reader, name: str, arguments: list[Node]) -> Expr | None:
    """Return the result of `cast`, `NewType` or `TypeVar`."""
    if name == "cast":
        return reader.instance_of(arguments[0])
    if name == "NewType":
        return reader.read_type(arguments[1])
    bounds = (
        a.child_by_field_name("value") for a in arguments if text(a.child_by_field_name("name")) == "bound"
    )
    return TypeParameter(text(arguments[0]).strip("'\""), reader.read_type(next(bounds, None)))


def _narrow(reader: Reader, call: Node, arguments: list[Node]) -> None:
    """After `isinstance(x, T)` in a condition or assertion, `x` is a `T`."""
    if len(arguments) != 2 or arguments[0].type != "identifier":
        return
    name, test = text(arguments[0]), call
    if reader.scope.find(name, reader.position) is None:
        return
    while test.parent and test.parent.type == "boolean_operator" and text(test.parent.children[1]) == "and":
        test = test.parent
    around, hidden_until = test.parent, call.end_byte
    if around is None:
        return
    if around.type == "not_operator" and around.parent and around.parent.type == "if_statement":
        # `if not isinstance(x, T): raise ...` narrows what follows.
        block = around.parent.child_by_field_name("consequence")
        last = children(block)[-1:]
        if not last or last[0].type not in ("raise_statement", "return_statement", "continue_statement"):
            return
        hidden_until, until = last[0].end_byte, None
    elif around.type == "assert_statement":
        until = None
    elif around.type in ("if_statement", "elif_clause"):
        until = (around.child_by_field_name("consequence") or test).end_byte
    else:
        until = test.end_byte
    options = children(arguments[1]) if arguments[1].type == "tuple" else arguments[1:]
    reader.narrow(name, any_of(map(reader.instance_of, options)), hidden_until, until)


def _item_method(subscript: Node) -> str:
    """Return the special method that `x[i]` runs, by whether it is read, assigned or deleted."""
    around = subscript.parent or subscript
    if around.type == "assignment" and around.children[0] == subscript:
        return "__setitem__"
    return "__delitem__" if around.type == "delete_statement" else "__getitem__"


def _subscript(reader: Reader, node: Node) -> Expr | None:
    """`x[i]` as an item of a container, or `List[T]` as a type. A capital letter suggests a type."""
    base, *rest = children(node)
    of = reader.read(base)
    if node.type == "generic_type":
        rest = children(rest[0])
    name = last_name(of)
    if of is None or name == "Literal":
        return of and LITERAL.of
    if not reader.in_type and (type(of) is This or not (name in GENERICS or name[:1].isupper())):
        reader.add_reference(Member(of, _item_method(node)), node)
        if rest and rest[0].type == "integer" and (index := shapes.small_index(rest[0])) is not None:
            return Pick(of, index)
        return of if rest and rest[0].type == "slice" else Subscript(of)
    form = GENERICS.get(name)
    if form is Form.ROW and text(rest[-1]) == "...":
        return Builtin(Form.SEQUENCE, (reader.read_type(rest[0]),))
    if not (reader.in_type or form):
        return Subscript(of, tuple(map(reader.read, rest)))
    return Subscript(of, tuple(map(reader.read_type, rest[:1] if form is Form.SAME else rest)))


def _string(reader: Reader, node: Node) -> Expr | None:
    """Where a type is expected, a string holds one."""
    if not reader.in_type:
        return LITERAL
    content = text(node).strip("'\"").strip()
    if len(content) > _MAX_QUOTED_TYPE:
        return None
    fragment = parse_fragment(reader, content, node)
    return reader.read(shapes.child(fragment.children[0], 0)) if fragment.children else None


def _operator(reader: Reader, node: Node) -> Expr | None:
    """`A | B`. The result of any other operator is unknown."""
    if node.type == "union_type" or text(node.child_by_field_name("operator")) == "|":
        return any_of(map(reader.read, children(node)))
    return None


def _dictionary(reader: Reader, node: Node) -> Expr:
    values = any_of(reader.read_field(pair, "value") for pair in children(node)[: shapes.MAX_ITEMS])
    return LITERAL if values == LITERAL else holding(Form.MAPPING, None, values)


def _comprehension(reader: Reader, node: Node) -> Expr | None:
    """`[Item(x) for x in xs]`. The loop's variables are not bound yet, so the callee must do without them."""
    body, *clauses = children(node)
    item = body.child_by_field_name("value") if body.type == "pair" else body
    callee = text(item.child_by_field_name("function")) if item else ""
    variables = re.findall(r"\w+", " ".join(text(clause.child_by_field_name("left")) for clause in clauses))
    names = callee.split(".")
    if not all(map(str.isidentifier, names)) or names[0] in variables or names[-1] in _SPECIAL:
        return None
    value = reader.read(item)
    return holding(Form.MAPPING, None, value) if body.type == "pair" else holding(Form.SEQUENCE, value)


def _list(reader: Reader, node: Node) -> Expr:
    """`[a, b]`. In a type it is the parameters of a `Callable`, which are not followed."""
    return LITERAL if reader.in_type else shapes.sequence(reader, node)


SHAPES: dict[str, Shape] = {
    "identifier": _name,
    "attribute": _attribute,
    "member_type": shapes.member(0, 1),
    "call": _call,
    "subscript": _subscript,
    "generic_type": _subscript,
    "string": _string,
    "binary_operator": _operator,
    "union_type": _operator,
    "boolean_operator": shapes.either("left", "right"),
    "conditional_expression": shapes.either(0, 2),
    "assignment": shapes.same_as("right"),
    "named_expression": shapes.same_as("value"),
    "dictionary": _dictionary,
    "list": _list,
    **dict.fromkeys(
        ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"),
        _comprehension,
    ),
    "set": shapes.sequence,
    "tuple": shapes.row,
    "expression_list": shapes.row,
    **dict.fromkeys(("type", "parenthesized_expression", "await"), shapes.same_as()),
    **dict.fromkeys(("integer", "float", "true", "false", "concatenated_string"), shapes.literal),
}
PATTERNS: dict[str, Pattern] = {
    **dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"), shapes.unpack),
    "as_pattern_target": shapes.whole_value(),
}
