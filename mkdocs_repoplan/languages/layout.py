"""Which parts of a syntax tree are only layout: what a formatter may add or drop without changing the code.

The rules go by node type, for all grammars at once. They cover `ruff format` and Black, Prettier, gofmt
and rustfmt.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.literals import is_python_string
from mkdocs_repoplan.languages.syntax import children, is_comment

if TYPE_CHECKING:
    from tree_sitter import Node

_TUPLES = re.compile(r"tuple(?!_struct)|^(expression_list|pattern_list|subscript)$")
_MEMBER_LISTS = re.compile(r"(_body|(variant|declaration|enumerator)_list|^object(_type)?)$")
_BARE_NAME = re.compile(rb"[\w$]+")
_PARENTHESIZED = frozenset({"parenthesized_expression", "parenthesized_type"})
_BINARY = frozenset({"binary_expression", "binary_operator", "boolean_operator", "union_type"})
_CASTS = frozenset({"as_expression", "satisfies_expression"})
_COMMA_OPERATORS = frozenset({"sequence_expression", "comma_expression"})
_OPERATIONS = frozenset(
    _BINARY
    | _COMMA_OPERATORS
    | {"unary_expression", "unary_operator", "not_operator", "comparison_operator", "update_expression"}
    | {"ternary_expression", "conditional_expression", "named_expression"}
    | {"assignment_expression", "augmented_assignment_expression", "as_expression", "satisfies_expression"}
    | {"await", "await_expression", "yield", "yield_expression", "lambda", "arrow_function"}
    | {"function_expression", "intersection_type", "function_type", "constructor_type", "conditional_type"}
    | {"index_type_query", "type_query", "infer_type", "new_expression"}
)
"""Expressions and types with an operator, whose reach parentheses can change."""
_ATOMS = frozenset(
    {"identifier", "string", "concatenated_string", "template_string", "number", "integer", "float"}
    | {"true", "false", "none", "null", "this", "jsx_element", "jsx_self_closing_element"}
    | {"list", "tuple", "set", "dictionary", "array", "object", "generator_expression"}
    | {"list_comprehension", "set_comprehension", "dictionary_comprehension"}
    | {"call", "attribute", "subscript", "type_identifier", "predefined_type", "generic_type", "object_type"}
)
"""What means the same with and without parentheses, wherever it stands."""
_CHAINS = frozenset({"call_expression", "member_expression", "subscript_expression"})
"""The same, with two exceptions: `new (f())()` is not `new f()()`, and `(a?.b).c` is not `a?.b.c`."""
_TAKES_ANY_EXPRESSION = re.compile(
    r"(return|assert|if|while|switch|expression|expression_switch)_statement|(if|while|match)_expression"
    r"|(augmented_)?assignment|elif_clause|keyword_argument|pair|variable_declarator|argument_list|arguments"
    r"|with_item|type"
)
_TAKES_BARE_TUPLE = frozenset(
    {"for_statement", "for_in_clause", "return_statement", "assignment", "augmented_assignment"}
    | {"delete_statement", "expression_statement", "yield"}
)
"""The Python nodes in which `(a, b)` and `a, b` are the same."""
_BRACKETED_LISTS = frozenset({"import_from_statement", "future_import_statement", "with_clause"})


def significant_children(node: Node) -> list[Node]:
    """Return a node's children without comments, docstrings and optional punctuation."""
    parts = [child for child in node.children if not is_comment(child) and child.type != "line_continuation"]
    if _has_optional_parentheses(node):
        parts = [part for part in parts if part.type not in ("(", ")")]
    following = [*parts[1:], None] if parts else []
    return [part for part, after in zip(parts, following, strict=True) if not _is_layout(part, after, node)]


def unwrapped(node: Node, parent: Node) -> Node:
    """Return what stands inside a node's parentheses, or inside braces that a formatter may drop."""
    while node.type in _PARENTHESIZED or _is_optional_wrapper(node, parent):
        inner = children(node)
        if len(inner) != 1:
            break
        node = inner[0]
        if node.type == "expression_statement":
            node = node.children[0]
    return node


def needs_parentheses(node: Node, written: Node, parent: Node) -> bool:
    """Say whether `node` gets parentheses as tokens. `written` is the node with those that it has."""
    if node.type in _COMMA_OPERATORS:
        return True
    if node.type in _ATOMS:
        return node.type == "object" and parent.type == "arrow_function"  # Without them it is a block.
    is_parenthesized = written.type in _PARENTHESIZED
    if not node.is_named or not (is_parenthesized or node.type in _OPERATIONS):
        return False
    if _TAKES_ANY_EXPRESSION.fullmatch(parent.type):
        return False
    # The grammar reads `await f<T>(x)` as a call of `await f`, and `await x as T` as `await (x as T)`.
    if node.type == "await_expression" and parent.type in _CASTS:
        return False
    if node.type == "await_expression" and parent.type == "call_expression":
        return is_parenthesized
    if node.type in _CASTS and parent.type == "await_expression":
        return is_parenthesized
    if node.type in _CHAINS:
        return parent.type == "new_expression" or (parent.type in _CHAINS and b"?." in (node.text or b""))
    return not _continues_chain(node, written, parent)


def _continues_chain(node: Node, written: Node, parent: Node) -> bool:
    """True for the `a + b` of `a + b + c`. Without parentheses there, a new last term changes one line."""
    if node.type not in _BINARY or parent.type != node.type or parent.named_child(0) != written:
        return False
    if node.type == "union_type":
        return True
    inner, outer = node.child_by_field_name("operator"), parent.child_by_field_name("operator")
    return inner is not None and outer is not None and inner.type == outer.type


def _is_layout(node: Node, following: Node | None, parent: Node) -> bool:
    """Say whether a formatter may add or drop this child of `parent`, or it is a docstring."""
    match node.type:
        case ",":
            return _is_optional_comma(following, parent)
        case ";":
            return not _needs_semicolon(parent)
        case "|" | "&":  # Before the first member of a type or pattern that takes several lines.
            is_list = parent.type in ("union_type", "intersection_type", "or_pattern")
            return is_list and node == parent.child(0)
        case "expression_statement":  # In JavaScript, a bare string is a directive.
            return node.child_count == 1 and is_python_string(node.children[0])
        case "arguments" | "argument_list":  # `new Date()` and `class Order():`
            return parent.type in ("new_expression", "class_definition") and not children(node)
        case "jsx_expression":  # A space at the end of a line.
            return node.text in (b'{" "}', b"{' '}") and parent.type == "jsx_element"
    return False


def _is_optional_comma(following: Node | None, parent: Node) -> bool:
    if following is None or following.type in (")", "]", "}", ">"):
        commas = sum(child.type == "," for child in parent.children)
        is_tuple_of_one = commas == 1 and bool(_TUPLES.search(parent.type))
        return not is_tuple_of_one or _is_typescript_tuple(parent)
    # It would otherwise seem to change the last member when one is added.
    return bool(_MEMBER_LISTS.search(parent.type))


def _is_typescript_tuple(node: Node) -> bool:
    return node.type == "tuple_type" and node.children[0].type == "["


def _needs_semicolon(node: Node) -> bool:
    """It parts a loop's clauses. In Rust, a block's last expression is its value unless one follows."""
    if node.type != "expression_statement":
        return node.type.startswith("for_")
    return node.parent is not None and node.parent.type == "block" and not _is_jump(node.children[0])


def _is_jump(node: Node) -> bool:
    return node.type in ("return_expression", "break_expression", "continue_expression")


def _has_optional_parentheses(node: Node) -> bool:
    """True for the Python lists that need none: `from a import (b, c)`, `for (k, v) in`, `return (a, b)`."""
    if node.type not in ("tuple", "tuple_pattern"):
        return node.type in _BRACKETED_LISTS
    parent = node.parent
    while parent is not None and parent.type in _PARENTHESIZED:
        parent = parent.parent
    return parent is not None and parent.type in _TAKES_BARE_TUPLE and node.child_count > 2


def _is_optional_wrapper(node: Node, parent: Node) -> bool:
    """True for the parentheses of `(x) => x`, and for the braces of Rust's `|x| { x }` and `A => { x }`."""
    if node.type == "formal_parameters" and parent.type == "arrow_function":
        parameters = children(node)
        return len(parameters) == 1 and bool(_BARE_NAME.fullmatch(parameters[0].text or b""))
    if node.type != "block" or parent.type not in ("closure_expression", "match_arm"):
        return False
    inner = children(node)
    if len(inner) != 1:
        return False
    has_semicolon = inner[0].child_count > 0 and inner[0].children[-1].type == ";"
    return not has_semicolon or _is_jump(inner[0].children[0])
