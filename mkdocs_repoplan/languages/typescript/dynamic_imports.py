"""Recognises what is loaded on demand with `import()`, in the forms that bundlers and UI frameworks use."""

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Expr, Member, Module, last_name
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_LAZY_COMPONENT_FACTORIES = frozenset({"lazy", "dynamic", "loadable", "defineAsyncComponent"})
"""Of React, Solid and Preact; Next.js; Loadable; Vue. Each returns a stand-in for the loaded component."""
_FUNCTIONS = frozenset({"arrow_function", "function_expression"})
_TRANSPARENT = frozenset({"parenthesized_expression", "await_expression", "as_expression"})


def is_returned(load: Node) -> bool:
    """True if a function hands on the whole result of this `import()`, as a route's `component` does.

    Whoever calls such a function takes the module's default export.
    """
    around = load.parent
    while around is not None and around.type in _TRANSPARENT:
        around = around.parent
    return around is not None and around.type in ("arrow_function", "return_statement")


def lazy_component(reader: Reader, callee: Expr | None, call: Node) -> Expr | None:
    """Return the component that a call such as `lazy(() => import("./Chart"))` stands for."""
    if last_name(callee) not in _LAZY_COMPONENT_FACTORIES:
        return None
    load = _result_of(_first_argument(call))
    if module := _imported(reader, load):
        return Member(module, "default")
    method = load.child_by_field_name("function") if load else None
    if load is None or method is None or text(method.child_by_field_name("property")) != "then":
        return None
    module = _imported(reader, method.child_by_field_name("object"))
    export = _chosen_export(_first_argument(load))
    return Member(module, export) if module and export else None


def awaited_together(value: Node | None) -> list[Node]:
    """Return the promises of `await Promise.all([a, b])`, or nothing for any other value."""
    call = _unwrapped(value)
    if call is None or text(call.child_by_field_name("function")) != "Promise.all":
        return []
    array = _first_argument(call)
    promises = children(array) if array and array.type == "array" else []
    return [] if any(promise.type == "spread_element" for promise in promises) else promises


def _imported(reader: Reader, node: Node | None) -> Module | None:
    """Return the module if the node is an `import("x")`."""
    if node is None or text(node.child_by_field_name("function")) != "import":
        return None
    module = reader.read(node)
    return module if isinstance(module, Module) else None


def _chosen_export(callback: Node | None) -> str | None:
    """Return the `X` of `m => m.X` or of `m => ({ default: m.X })`."""
    chosen = _result_of(callback)
    if callback is None or chosen is None:
        return None
    for entry in children(chosen) if chosen.type == "object" else ():
        if text(entry.child_by_field_name("key")) == "default":
            chosen = entry.child_by_field_name("value") or chosen
    parameters = children(callback.child_by_field_name("parameters"))
    module = parameters[0].child_by_field_name("pattern") if parameters else child(callback, "parameter")
    if chosen.type == "member_expression" and text(chosen.child_by_field_name("object")) == text(module):
        return text(chosen.child_by_field_name("property"))
    return None


def _result_of(function: Node | None) -> Node | None:
    """Return the expression that a function returns, if that is all that it does."""
    if function is None or function.type not in _FUNCTIONS:
        return None
    body = function.child_by_field_name("body")
    if body is not None and body.type == "statement_block":
        first = child(body, 0)
        body = child(first, 0) if first and first.type == "return_statement" else None
    return _unwrapped(body)


def _first_argument(call: Node) -> Node | None:
    arguments = call.child_by_field_name("arguments")
    return child(arguments, 0) if arguments else None


def _unwrapped(node: Node | None) -> Node | None:
    while node is not None and node.type in _TRANSPARENT:
        node = child(node, 0)
    return node
