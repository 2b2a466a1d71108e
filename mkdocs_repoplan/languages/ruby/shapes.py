"""Ruby's expressions, in which almost everything is a call."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Expr, Instance, Member, Module, Own, This, TypeOf
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.reader import Reader, Shape
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import text

_CHANGES_SELF = re.compile(r"(?:instance|class|module)_(?:eval|exec)")


def _self(reader: Reader, node: Node) -> Expr | None:
    """`self`: the module itself in a namespace, and otherwise the receiver."""
    scope = reader.scope
    while scope.holds is Holds.LOCALS and scope.parent is not None:
        scope = scope.parent
    return Own(scope.prefix) if scope.holds is Holds.VARIABLES and scope.prefix else reader.this()


def _call_without_receiver(reader: Reader, node: Node) -> Expr | None:
    """A call without a receiver goes to `self`, and never to a class around that."""
    name, this = text(node), _self(reader, node)
    reader.mark_read(node)
    if this is None:
        local = reader.scope.find(name, reader.position)
        return shapes.invoke(reader, local.value if local and local.alias else name, node)
    return _send(reader, this, name, node)


def _send(reader: Reader, receiver: Expr | None, name: str, node: Node) -> Expr | None:
    """Return the result of `receiver.name`, and record the call. `new` makes an instance."""
    if receiver is not None and name == "new":
        made = TypeOf(receiver) if type(receiver) is This else receiver
        reader.add_reference(made, node, Usage.CALL)
        return Instance(made)
    if name == "class":
        return receiver and TypeOf(receiver)
    if name in ("freeze", "dup", "clone", "tap"):
        shapes.invoke(reader, Member(receiver, name), node)
        return receiver
    return shapes.invoke(reader, Member(receiver, name), node)


def _identifier(reader: Reader, node: Node) -> Expr | None:
    """A bare name is a local variable if one is bound, and otherwise a call."""
    local = reader.scope.find(text(node), reader.position)
    return (
        reader.look_up(text(node), node)
        if local and not local.alias
        else _call_without_receiver(reader, node)
    )


def _call(reader: Reader, node: Node) -> Expr | None:
    """`a.b(...)`. On the left of an assignment it calls the setter `b=`."""
    receiver, method = child(node, "receiver"), child(node, "method")
    if method is None or method.type == "super":
        return reader.read(method)
    if receiver is None:
        return _call_without_receiver(reader, method)
    reader.mark_read(method)
    around = node.parent
    is_set = around is not None and around.type == "assignment" and child(around, "left") == node
    name = f"{text(method)}=" if is_set else text(method)
    return _send(reader, reader.read(receiver), name, method)


def changes_self(block: Node) -> bool:
    """Say whether a block runs with another `self`, as far as the call that takes it tells."""
    call = block.parent or block
    method, receiver = text(child(call, "method")), child(call, "receiver")
    makes_class = method in ("new", "define") and text(receiver) in ("Class", "Module", "Struct", "Data")
    return makes_class or _CHANGES_SELF.fullmatch(method) is not None


def _super(reader: Reader, node: Node) -> Expr | None:
    """`super` calls the ancestors' method of the same name."""
    of = shapes.super_(reader, node)
    return of and shapes.invoke(reader, Member(of, reader.scope.owner.rpartition(".")[2]), node)


def _scoped(reader: Reader, node: Node) -> Expr | None:
    scope = child(node, "scope")
    return shapes.access(reader, reader.read(scope) if scope else Module(""), child(node, "name"))


def _instance_variable(reader: Reader, node: Node) -> Expr | None:
    return shapes.access(reader, reader.this(), node)


SHAPES: dict[str, Shape] = {
    "identifier": _identifier,
    "constant": shapes.name,
    "scope_resolution": _scoped,
    "instance_variable": _instance_variable,
    "call": _call,
    "self": _self,
    "super": _super,
    "assignment": shapes.same_as("right"),
    "operator_assignment": shapes.same_as("left"),
    "parenthesized_statements": shapes.same_as(-1),
    "conditional": shapes.either("consequence", "alternative"),
    "right_assignment_list": shapes.row,
    **dict.fromkeys(
        ("string", "integer", "float", "array", "hash", "simple_symbol", "regex"), shapes.literal
    ),
}
