"""Code as tokens, in which comments, docstrings and a formatter's choices do not show.

This is the one definition of "the code has changed". `impact` compares two versions by it, and
`check` holds prose and `code:` links against it. The tokens are the leaves of the syntax tree, after
three steps that give every spelling of the same code one form:

- Punctuation that a formatter may add or drop is left out (`layout.py`).
- Strings and numbers get one spelling (`literals.py`): `'it\\'s'` equals `"it's"`, and `.5` equals `0.5`.
- Parentheses come from the tree, not from the text. Both `a + b * c` and `a + (b * c)` give
  `a + ( b * c )`, while `(a + b) * c` gives `( a + b ) * c`. So no table of precedences is needed.

What no rule knows is kept as it is written: a false alarm costs less than a change that goes unseen.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.languages import layout, literals
from mkdocs_repoplan.languages.syntax import first_line, last_code_line

if TYPE_CHECKING:
    from tree_sitter import Node


class Token(NamedTuple):
    """A word or mark, and the number of bodies around it, which stands for indentation."""

    text: str
    depth: int


def tokens_by_line(root: Node) -> dict[int, list[Token]]:
    """Return the tokens of a syntax tree, by the line on which each starts."""
    found = defaultdict(list)
    # A stack, as a tree may be deeper than Python lets a function recurse.
    pending: list[tuple[Node | literals.TokenText, int]] = [(root, 0)]
    while pending:
        item, depth = pending.pop()
        if isinstance(item, literals.TokenText):
            if item.text:
                found[item.line].append(Token(item.text, depth))
        elif (spelled := literals.normalized(item)) is not None:
            pending += ((part, depth) for part in reversed(spelled))
        else:
            pending += reversed(_parts(item, depth))
    return found


def _parts(node: Node, depth: int) -> list[tuple[Node | literals.TokenText, int]]:
    """Return the children that count, each with its depth, and with parentheses around operations."""
    parts: list[tuple[Node | literals.TokenText, int]] = []
    body = node.child_by_field_name("body")
    for written in layout.significant_children(node):
        child = layout.unwrapped(written, node)
        is_body = written == body or child.type.endswith(("block", "_body"))
        child_depth = depth + 1 if is_body else depth
        if layout.needs_parentheses(child, written, node):
            parts.append((literals.TokenText("(", first_line(child)), child_depth))
            parts.append((child, child_depth))
            parts.append((literals.TokenText(")", last_code_line(child)), child_depth))
        elif key := literals.unquoted_key(child, node):
            parts.append((key, child_depth))
        else:
            parts.append((child, child_depth))
    return parts


def with_relative_depths(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Count depths from the first token's, so that code is the same wherever it is nested."""
    return tuple(Token(text, depth - tokens[0].depth) for text, depth in tokens)


def words_outside_grammar(text: str, parsed_lines: Sequence[str]) -> list[str]:
    """Return the words that count though the grammar skips them, as in a Vue template or a Go directive."""
    pairs = zip_longest(text.split("\n"), parsed_lines, fillvalue="")
    skipped = (line for line, code in pairs if line != code or line.startswith("//go:"))
    return [word for line in skipped for word in line.split()]
