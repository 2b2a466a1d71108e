"""Ready-made shapes and patterns, from which each language builds its tables.

A shape turns one type of syntax node into an expression. Some functions here are shapes, such as `name`.
Others make one, given which children to read, by field name or by place among the named children:

    SHAPES = {"identifier": name, "selector_expression": member("operand", "field")}

A docstring that is only code shows the syntax that the shape reads.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.expressions import (
    LITERAL,
    Builtin,
    Call,
    Element,
    Expr,
    Form,
    Instance,
    Member,
    Pick,
    Subscript,
    Super,
    TypeOf,
    any_of,
    holding,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.syntax import children, text

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.reader import Pattern, Reader, Shape

MAX_ITEMS = 6
"""The items of a list or tuple that are read to learn what it holds."""
_CALL = Usage.CALL


def child(node: Node, which: str | int) -> Node | None:
    """Return a child by field name or by place."""
    if isinstance(which, str):
        return node.child_by_field_name(which)
    named = children(node)
    return named[which] if -len(named) <= which < len(named) else None


def small_index(node: Node) -> int | None:
    """Return the number that a node spells, if it could be a place in a tuple: one or two digits."""
    digits = text(node)
    return int(digits) if digits.isdecimal() and len(digits) < 3 else None


def first_argument(call: Node) -> Node | None:
    """Return the first node in a call's `arguments`."""
    return child(call.child_by_field_name("arguments") or call, 0)


def name(reader: Reader, node: Node) -> Expr | None:
    """`x`."""
    return reader.look_up(text(node), node)


def literal(reader: Reader, node: Node) -> Expr:
    """A value of a built-in type."""
    return LITERAL


def primitive(reader: Reader, node: Node) -> Expr:
    """A built-in type."""
    return LITERAL.of


def this(reader: Reader, node: Node) -> Expr | None:
    """`this`."""
    return reader.this()


def this_type(reader: Reader, node: Node) -> Expr | None:
    """`Self`."""
    receiver = reader.this()
    return receiver and TypeOf(receiver)


def super_(reader: Reader, node: Node) -> Expr | None:
    """`super`."""
    receiver = reader.this()
    return receiver and Super(receiver.scope)


def access(reader: Reader, of: Expr | None, label: Node | None) -> Expr | None:
    """Return `of.label`, and record the reference. Of a chain on an unknown value, one link is kept."""
    if label is None:
        return None
    if type(of) is Member and of.of is None:
        of = None
    expr = Member(of, text(label))
    reader.expressions[label.id] = None
    reader.add_reference(expr, label)
    return expr


def invoke(reader: Reader, callee: Expr | None, node: Node) -> Expr | None:
    """Return the result of calling `callee`, and note the call at `node`."""
    reader.add_reference(callee, node, _CALL)
    return None if callee is None or (type(callee) is Member and callee.of is None) else Call(callee)


def member(of: str | int, label: str | int) -> Shape:
    """`of.label`."""
    return lambda reader, node: access(reader, reader.read(child(node, of)), child(node, label))


def call(callee: str | int) -> Shape:
    """`callee(...)`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        function = child(node, callee)
        return function and invoke(reader, reader.read(function), name_in(function))

    return shape


def name_in(callee: Node) -> Node:
    """Return the node whose line a call is cited at: the last name, where a chain spans several lines."""
    if callee.start_point[0] == callee.end_point[0]:
        return callee
    return child(callee, -1) or callee


def construct(type_: str | int) -> Shape:
    """`new Type(...)`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        made = reader.read_type(child(node, type_))
        reader.add_reference(made.of if isinstance(made, Subscript) else made, node, Usage.CALL)
        return made and Instance(made)

    return shape


def same_as(which: str | int = 0) -> Shape:
    """Syntax that leaves a value or type as it is: parentheses, `await`, a pointer."""
    return lambda reader, node: reader.read(child(node, which))


def cast(type_: str | int) -> Shape:
    """`x as Type`."""
    return lambda reader, node: reader.instance_of(child(node, type_))


def either(*options: str | int) -> Shape:
    """Any one of the given children, or of all: `a or b`, `A | B`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        nodes = [child(node, option) for option in options] or children(node)[:MAX_ITEMS]
        return any_of(map(reader.read, nodes))

    return shape


def generic(of: str | int, arguments: str | int) -> Shape:
    """`Of<A, B>`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        base = reader.read(child(node, of))
        return base and Subscript(base, tuple(map(reader.read_type, children(child(node, arguments)))))

    return shape


def item(of: str | int) -> Shape:
    """`of[index]`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        container = reader.read(child(node, of))
        return container and Subscript(container)

    return shape


def element(of: str | int) -> Shape:
    """The content of a wrapper, such as `of?`."""

    def shape(reader: Reader, node: Node) -> Expr | None:
        container = reader.read(child(node, of))
        return container and Element(container)

    return shape


def builtin(form: Form, *arguments: str | int) -> Shape:
    """A container type with its own syntax, such as `T[]`, made of the given children or of all."""

    def shape(reader: Reader, node: Node) -> Expr:
        nodes = [child(node, argument) for argument in arguments] or children(node)
        return Builtin(form, tuple(map(reader.read_type, nodes)))

    return shape


def sequence(reader: Reader, node: Node) -> Expr:
    """`[a, b]`."""
    found = any_of(map(reader.read, children(node)[:MAX_ITEMS]))
    return LITERAL if found == LITERAL else holding(Form.SEQUENCE, found)


def row(reader: Reader, node: Node) -> Expr:
    """`(a, b)`."""
    items = [reader.read(item) for item in children(node)[:MAX_ITEMS]]
    return LITERAL if all(item == LITERAL for item in items) else holding(Form.ROW, *items)


def unpack(reader: Reader, node: Node, value: Expr | None) -> Iterator[tuple[Node, Expr | None]]:
    """The pattern `a, b = value`."""
    for index, target in enumerate(children(node)):
        yield target, value and Pick(value, index)


def whole_value(which: str | int = 0) -> Pattern:
    """A pattern that hands the whole value to one child, such as `mut x`."""
    return lambda reader, node, value: [(target, value)] if (target := child(node, which)) else []
