"""Code as tokens, in which comments, docstrings and a formatter's choices do not show.

This is the one definition of "the code has changed". `impact` compares two versions by it, and
`check` holds prose and `code:` links against it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.languages.syntax import first_line, is_comment

if TYPE_CHECKING:
    from tree_sitter import Node

_TUPLES = re.compile(r"tuple|^(expression_list|pattern_list|subscript)$")
_MEMBERS = re.compile(r"(_body|(variant|declaration|enumerator)_list|^object(_type)?)$")
_TAKES_ANY_EXPRESSION = re.compile(
    r"(return|assert|if|while)_statement|(augmented_)?assignment|elif_clause|keyword_argument|pair"
    r"|variable_declarator"
)


class Token(NamedTuple):
    """A word or mark, and the number of bodies around it, which stands for indentation."""

    text: str
    depth: int


def tokens_by_line(root: Node) -> dict[int, list[Token]]:
    """Return the tokens of a syntax tree, by the line on which each starts."""
    found = defaultdict(list)
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if is_comment(node) or _is_layout(node):
            continue
        inner = node.children
        # The text of a string is not always covered by its children.
        if inner and not node.type.endswith(("string_content", "string_literal", "format_specifier")):
            body = node.child_by_field_name("body")
            pending += (
                (child, depth + (child == body or child.type.endswith(("block", "_body"))))
                for child in reversed(inner)
            )
        elif text := _spelling(node):
            found[first_line(node)].append(Token(text, depth))
    return found


def with_relative_depths(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Count depths from the first token's, so that code is the same wherever it is nested."""
    return tuple(Token(text, depth - tokens[0].depth) for text, depth in tokens)


def words_outside_grammar(text: str, parsed_lines: Sequence[str]) -> list[str]:
    """Return the words that count though the grammar skips them, as in a Vue template or a Go directive."""
    pairs = zip_longest(text.split("\n"), parsed_lines, fillvalue="")
    skipped = (line for line, code in pairs if line != code or line.startswith("//go:"))
    return [word for line in skipped for word in line.split()]


def _spelling(leaf: Node) -> str:
    text = (leaf.text or b"").decode(errors="replace")
    if not leaf.is_named or leaf.type in ("string_start", "string_end"):
        return text.strip().replace("'", '"')
    return " ".join(text.split()) if leaf.type in ("jsx_text", "preproc_arg") else text


def _is_layout(node: Node) -> bool:
    """Say whether a formatter may add or drop this node, or it is a docstring."""
    if node.type == ",":
        parent, following = node.parent, node.next_sibling
        while following and is_comment(following):
            following = following.next_sibling
        if following is None or following.type in (")", "]", "}", ">"):
            return not (parent and _is_tuple_of_one(parent))
        # It would otherwise seem to change the last member when one is added.
        return parent is not None and bool(_MEMBERS.search(parent.type))
    if node.type in ("(", ")"):
        return node.parent is not None and _has_optional_parentheses(node.parent)
    if node.type == ";":
        return not (node.parent and _needs_semicolon(node.parent))
    if node.type == "expression_statement":
        # Only Python's strings open with such a node; in JavaScript a bare one is a directive.
        string = node.children[0]
        return node.child_count == 1 and string.type == "string" and string.children[0].type == "string_start"
    return node.type == "line_continuation"


def _has_optional_parentheses(node: Node) -> bool:
    """True where a formatter adds parentheses to wrap a long line. Around an operand they have meaning."""
    if node.type == "import_from_statement":
        return True
    if node.type != "parenthesized_expression" or node.parent is None:
        return False
    has_comma_operator = any(
        child.type in ("sequence_expression", "comma_expression") for child in node.children
    )
    return not has_comma_operator and bool(_TAKES_ANY_EXPRESSION.fullmatch(node.parent.type))


def _is_tuple_of_one(node: Node) -> bool:
    return bool(_TUPLES.search(node.type)) and sum(child.type == "," for child in node.children) == 1


def _needs_semicolon(node: Node) -> bool:
    """It parts a loop's clauses. In Rust, a block's last expression is its value unless one follows."""
    is_in_block = node.parent is not None and node.parent.type == "block"
    return node.type.startswith("for_") or (node.type == "expression_statement" and is_in_block)
