"""Text, lines and comments of syntax nodes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Container
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_LINE_MARK = re.compile(r"^[ \t]*(?://(?:[/!]<?)?|#+) ?", re.MULTILINE)
_BLOCK_MARK = re.compile(
    r"\A/\*+!?(?:<(?= ))? ?|(?<![ \t*])[ \t]*+\*++/\Z|(?<=\*)[ \t]++\*++/\Z"
    # Where lines have no star in front, one may start with `**Bold**`.
    r"|^[ \t]*\*(?!/|\*\w) ?",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(
    r"#!|(?://|/\*|#)\s*(?:go:|\+build|nolint|eslint|@ts-|biome-|deno-|prettier-|rubocop:|frozen_string|<ref"
    r"|typed: \w+$|(?:en)?coding: \S+$|-\*-|warn_indent:|shareable_constant|rbs_inline:|:nodoc:|NOLINT"
    r"|NOSONAR|noqa|nosec|pragma:|type: ?ignore|(?:pylint|pyright|mypy|ruff|fmt|ty):)"
)


def text(node: Node | None) -> str:
    """Return a node's source."""
    return "" if node is None else (node.text or b"").decode()


def children(node: Node | None) -> list[Node]:
    """Return a node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_line(node: Node) -> int:
    """Return the line on which a node starts."""
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    """Return the line of a node's last character."""
    row, column = node.end_point
    return row + 1 if column or row == node.start_point[0] else row


def last_code_line(node: Node) -> int:
    """Return a node's last line, leaving out the comments that a block without braces swallows."""
    end = node.end_byte
    tail = node.descendant_for_byte_range(max(end - 1, 0), end)
    if tail is not None and tail.is_extra:
        while code := [child for child in node.children if not child.is_extra]:
            node = code[-1]
    return last_line(node)


def is_comment(node: Node) -> bool:
    """Say whether a node is a comment, in any grammar's spelling."""
    return node.type.endswith("comment")


def comment_text(comments: list[Node]) -> str:
    """Join comments, without their marks and without directives to tools."""
    pieces = [
        piece for piece in (text(comment).strip() for comment in comments) if not _DIRECTIVE.match(piece)
    ]
    bare = [(_BLOCK_MARK if piece.startswith("/*") else _LINE_MARK).sub("", piece) for piece in pieces]
    return textwrap.dedent("\n".join(bare)).strip()


def comments_above(node: Node, past: Container[str] = ()) -> list[Node]:
    """Return the comments that stand directly above a node, looking past the node types `past`."""
    found: list[Node] = []
    line, before = first_line(node), node.prev_sibling
    while before is not None and last_line(before) >= line - 1:
        earlier = before.prev_sibling
        if is_comment(before):
            follows_code = earlier is not None and last_line(earlier) == first_line(before)
            # After a comma, a comment on the node's own line is about the node.
            trails_code = follows_code and (last_line(before) < line or bool(earlier and earlier.is_named))
            if trails_code or text(before).startswith(("//!", "/*!")):
                break
            found.insert(0, before)
            if text(before).startswith("/**"):
                break
        elif before.type not in past:
            break
        line, before = first_line(before), earlier
    return found


def comment_after(node: Node) -> list[Node]:
    """Return the comment that ends the line of a one-line member, unless other members share that line."""
    line, before = first_line(node), node.prev_named_sibling
    if last_line(node) != line or (before and before.type == node.type and last_line(before) == line):
        return []
    token = _next_token(node)
    while token is not None and token.type in (",", ";"):
        token = _next_token(token)
    return [token] if token is not None and is_comment(token) and first_line(token) == line else []


def _next_token(node: Node) -> Node | None:
    """Return the first comment or leaf after a node."""
    while (following := node.next_sibling) is None:
        if (parent := node.parent) is None:
            return None
        node = parent
    while not is_comment(following) and following.child_count:
        following = following.child(0) or following
    return following


def file_comment(root: Node) -> str:
    """Return the first block of comments in a file that is no licence and belongs to no definition."""
    block: list[Node] = []
    for node in root.children:
        if block and (first_line(node) > last_line(block[-1]) + 1 or re.search("import|package", node.type)):
            found = comment_text(block)
            if found and not re.search(r"copyright|licen[cs]e|spdx-", found[:400], re.IGNORECASE):
                return found
            block = []
        if is_comment(node):
            block.append(node)
        elif node.type not in ("php_tag", "hash_bang_line"):
            return ""
    return comment_text(block)
