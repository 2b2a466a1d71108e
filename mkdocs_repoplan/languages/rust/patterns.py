"""Rust's patterns, and the statements that bind the names in them."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Element, Expr, Instance, Member, Parameter, Pick, any_of
from mkdocs_repoplan.languages.reader import Pattern, Reader
from mkdocs_repoplan.languages.syntax import children, text

_Targets = Iterator[tuple[Node, Expr | None]]


def _places(node: Node) -> Iterator[tuple[int | None, Node]]:
    """Yield the items of `(a, _, .., b)` with their places, which are unknown after `..`."""
    index: int | None = 0
    name = node.child_by_field_name("type")
    for item in node.children:
        if item.type == "remaining_field_pattern":
            index = None
        elif item.type == "," and index is not None:
            index += 1
        elif item.is_named and not item.is_extra and item != name:
            yield index, item


def _tuple(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    for index, item in _places(node):
        yield item, None if index is None or value is None else Pick(value, index)


def _tuple_struct(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`Some(x)`, or `Name(a, b)` for a variant or a tuple struct."""
    name = node.child_by_field_name("type")
    made = reader.read(name)
    for index, item in _places(node):
        if text(name) in ("Some", "Ok"):
            yield item, value and Element(value)
        elif made is None or index is None:
            yield item, None
        else:
            # A variant is a function of its fields, and a struct is a tuple of them.
            yield item, any_of((Parameter(made, index), Pick(Instance(made), index)))


def _struct(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`Name { a, b: c }`."""
    made = reader.instance_of(node.child_by_field_name("type"))
    for field in children(node):
        if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
            part = made and Member(made, text(name))
            reader.add_reference(part, name)
            yield field.child_by_field_name("pattern") or name, part


def _slice(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`[first, rest @ ..]`."""
    for item in children(node):
        yield item, value if text(item).endswith("..") else value and Element(value)


def _same(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """A pattern whose parts all get the whole value, such as `A | B`, `x @ A` or `&x`."""
    guard = node.child_by_field_name("condition")
    return ((item, value) for item in children(node) if item != guard)


def _without_constants(split: Callable[[Reader, Node, Expr | None], _Targets]) -> Pattern:
    """A capitalised name, such as `None`, is compared with the value and binds nothing."""
    return lambda reader, node, value: [
        (item, part)
        for item, part in split(reader, node, value)
        if not text(item).isidentifier() or not text(item)[0].isupper()
    ]


def _bind(
    reader: Reader, node: Node, value: Expr | None, start: Node | None, end: Node | None = None
) -> None:
    """Bind the pattern of `node`, for the code after `start` and up to the end of `end`."""
    pattern = node.child_by_field_name("pattern")
    hidden = range(node.start_byte, start.end_byte if start else 0)
    for name, part in reader.targets(pattern, value) if pattern else ():
        if name.type in reader.language.names:
            # `declared`, as a name that is bound again keeps nothing of its earlier type.
            local = reader.bind(text(name), part, hidden, declared=True)
            local.expires = end.end_byte if end else local.expires


def _let(reader: Reader, node: Node) -> None:
    """`let pattern: Type = value;`. A type with a `_` in it says less than the value does."""
    written = node.child_by_field_name("type")
    is_complete = written is not None and not re.search(r"\b_\b", text(written))
    _bind(
        reader, node, reader.instance_of(written) if is_complete else reader.read_field(node, "value"), node
    )


def _let_condition(reader: Reader, node: Node) -> None:
    """`if let pattern = value`, whose names end with the block that follows."""
    around = node.parent or node
    if around.type == "let_chain":
        around = around.parent or around
    _bind(reader, node, reader.read_field(node, "value"), node, around.child_by_field_name("consequence"))


def _for(reader: Reader, node: Node) -> None:
    _bind(reader, node, shapes.element("value")(reader, node), node.child_by_field_name("value"))


def _arm(reader: Reader, node: Node) -> None:
    match = node.parent.parent if node.parent else None
    _bind(reader, node, match and reader.read_field(match, "value"), None)


_SPLITS = {
    "tuple_pattern": _tuple,
    "tuple_struct_pattern": _tuple_struct,
    "struct_pattern": _struct,
    "slice_pattern": _slice,
    **dict.fromkeys(
        (
            "match_pattern",
            "or_pattern",
            "captured_pattern",
            "ref_pattern",
            "mut_pattern",
            "reference_pattern",
        ),
        _same,
    ),
    "range_pattern": _same,
}
PATTERNS: dict[str, Pattern] = {name: _without_constants(split) for name, split in _SPLITS.items()}
STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "let_declaration": _let,
    "let_condition": _let_condition,
    "for_expression": _for,
    "match_arm": _arm,
}
