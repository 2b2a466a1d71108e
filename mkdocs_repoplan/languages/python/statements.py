"""Python's imports, and the other statements that bind names in a way of their own."""

from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import (
    LITERAL,
    Call,
    Expr,
    Instance,
    Member,
    Module,
    TypeParameter,
    any_of,
    dotted,
)
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.python import fixtures
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

_OPERATORS = {
    "==": "eq",
    "!=": "ne eq",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
"""The special methods that each operator may run, without their underscores."""


def _imported(node: Node) -> list[tuple[str, str]]:
    """Return the (name, new name) pairs of an import statement; the new name may be empty."""
    return [
        (_dotted(item.child_by_field_name("name") or item), text(item.child_by_field_name("alias")))
        for item in node.children_by_field_name("name")
    ]


def _dotted(node: Node | None) -> str:
    """Return a dotted name without the spaces and line continuations in it."""
    return "".join(text(node).replace("\\", "").split())


def _import(reader: Reader, node: Node) -> None:
    for name, renamed in _imported(node):
        reader.add_reference(Module(name), node, Usage.IMPORT)
        top = name.partition(".")[0]
        reader.add_alias(renamed or top, Module(name if renamed else top), public=True)


def _import_from(reader: Reader, node: Node) -> None:
    module = Module(_dotted(node.child_by_field_name("module_name")))
    names = _imported(node)
    if not names:
        reader.add_reference(module, node, Usage.IMPORT)
        reader.add_alias(WILDCARD, module, public=True)
    for name, renamed in names:
        reader.add_reference(Member(module, name), node, Usage.IMPORT)
        reader.add_alias(renamed or name, Member(module, name), public=not (renamed or name).startswith("_"))


def _global(reader: Reader, node: Node) -> None:
    for name in children(node):
        reader.hoisting.declare_outer(text(name), reader.scope)


def _as_pattern(reader: Reader, node: Node) -> None:
    """`with x as name`, `except E as name` and `case ... as name`."""
    source, target = children(node)[0], children(node)[-1]
    around = node.parent or node
    value: Expr | None = None
    if around.type.startswith("except"):
        value = any_of(map(reader.instance_of, children(source) if source.type == "tuple" else [source]))
    elif source.type == "case_pattern":
        value = _matched(reader, source)
    elif manager := reader.read(source):
        statement = around.parent and around.parent.parent
        is_async = statement is not None and statement.children[0].type == "async"
        value = Call(Member(manager, "__aenter__" if is_async else "__enter__"))
    for name, part in reader.targets(target, value):
        reader.bind(text(name), part, range(node.start_byte, node.end_byte))


def _with_item(reader: Reader, node: Node) -> None:
    """`with x` uses the methods by which `x` is entered and left."""
    value, statement = children(node)[0], node.parent and node.parent.parent
    prefix = "__a" if statement is not None and statement.children[0].type == "async" else "__"
    if manager := reader.read(children(value)[0] if value.type == "as_pattern" else value):
        reader.add_reference(Member(manager, f"{prefix}enter__"), node)
        reader.add_reference(Member(manager, f"{prefix}exit__"), node)


def _in(reader: Reader, node: Node) -> None:
    """A loop, or a test for membership, uses a method of what follows the `in`."""
    around, operand = node.parent or node, node.next_named_sibling
    if operand and (held := reader.read(operand)):
        method = "__aiter__" if around.children[0].type == "async" else "__iter__"
        reader.add_reference(
            Member(held, "__contains__" if around.type == "comparison_operator" else method), operand
        )


def _operator(reader: Reader, node: Node) -> None:
    """An operator uses a method of what stands before it."""
    if node.type == "binary_operator":
        operand, node = node.child_by_field_name("left"), node.child_by_field_name("operator") or node
    else:
        operand = node.prev_named_sibling
    left = reader.read(operand)
    if left and left != LITERAL:
        for method in _OPERATORS.get(node.type, "").split():
            reader.add_reference(Member(left, f"__{method}__"), node)


def _case_pattern(reader: Reader, node: Node) -> None:
    """A lone name in a pattern captures a value; a class or a dotted name is a reference."""
    clause = node.parent
    if clause and clause.type == "case_clause" and clause.parent and clause.parent.parent:
        subjects = clause.parent.parent.children_by_field_name("subject")
        if len(subjects) == 1 and reader.scope.find(name := text(subjects[0]), reader.position):
            reader.narrow(name, _matched(reader, node), node.end_byte, clause.end_byte)
    for pattern in children(node):
        if pattern.type in ("class_pattern", "keyword_pattern"):
            found = [child for child in children(pattern) if child.type == "dotted_name"]
        else:
            found = [pattern] if pattern.type in ("dotted_name", "splat_pattern") else []
        for names in map(children, found):
            if len(names) == 1 and pattern.type != "class_pattern":
                reader.bind(text(names[0]), None)
            elif names:
                expr = reader.look_up(text(names[0]), node)
                for label in names[1:]:
                    expr = Member(expr, text(label))
                    reader.add_reference(expr, label)


def _matched(reader: Reader, pattern: Node) -> Expr | None:
    """Return what a value that matches `A()` or `A() | B()` is."""
    parts = children(pattern)
    if pattern.type == "class_pattern":
        first, *rest = children(parts[0])
        root = reader.look_up(text(first), first)
        return root and Instance(dotted(root, map(text, rest)))
    if pattern.type in ("case_pattern", "union_pattern", "as_pattern"):
        return any_of(_matched(reader, part) for part in parts)
    return None


def _type_parameters(reader: Reader, node: Node) -> None:
    """The `[T: Bound]` of a generic class or function."""
    for parameter in children(node):
        inner = children(parameter)[0]
        name, *bound = children(inner) if inner.type == "constrained_type" else [inner]
        reader.bind(text(name), TypeParameter(text(name), reader.read_type(bound[0]) if bound else None))
        if reader.scope.draft is not None:
            reader.scope.draft.type_parameters.append(text(name))


def _assignment(reader: Reader, node: Node) -> None:
    """`X: TypeAlias = ...` or `__all__ = ...`, the two assignments that the query captures as statements."""
    annotation, value = node.child_by_field_name("type"), node.child_by_field_name("right")
    if annotation is None or not text(annotation).endswith("TypeAlias"):
        _exports(reader, node)
        return
    reader.mark_read(annotation)  # It says that the value is a type, and is not the type of the value.
    if value is not None and value.type == "string":
        reader.read_type(value)


def _exports(reader: Reader, node: Node) -> None:
    """`__all__ = [...]` and `__all__ += [...]`. A list that is computed says nothing certain."""
    value = node.child_by_field_name("right")
    items = children(value)
    if (
        value
        and value.type in ("list", "tuple", "expression_list")
        and all(i.type == "string" for i in items)
    ):
        names = [text(item).strip("'\"") for item in items]
        reader.made_public.update(names)
        if node.type == "assignment":
            reader.exports = names
        elif reader.exports is not None:
            reader.exports += names
    else:
        reader.exports = None


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "import_statement": _import,
    "global_statement": _global,
    "import_from_statement": _import_from,
    "as_pattern": _as_pattern,
    "with_item": _with_item,
    **dict.fromkeys(("binary_operator", *_OPERATORS), _operator),
    "in": _in,
    "not in": _in,
    "case_pattern": _case_pattern,
    "type_parameter": _type_parameters,
    ":": fixtures.signature,
    "yield": fixtures.yielded,
    "expression_statement": fixtures.plugins,
    "assignment": _assignment,
    "augmented_assignment": _exports,
}
