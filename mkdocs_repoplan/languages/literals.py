"""One spelling for each string, number and other leaf of a syntax tree, for comparing code as tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.languages.syntax import children, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

_NUMBERS = frozenset({"number", "integer", "float", "int_literal", "float_literal", "imaginary_literal"})
_DECIMAL = re.compile(
    r"(?P<whole>\d*)(?:\.(?P<fraction>\d*))?(?:e\+?(?P<exponent>-?\d+))?(?P<imaginary>[ij]?)"
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_READ_WHOLE = ("string_content", "string_literal", "format_specifier")
"""Endings of the node types whose children do not cover all of their text."""
_KEYED = frozenset(
    {"pair", "pair_pattern", "property_signature", "method_definition", "method_signature"}
    | {"public_field_definition", "enum_assignment", "enum_body"}
)
"""The JavaScript and TypeScript nodes that open with a property's name, which may be in quotes."""


class TokenText(NamedTuple):
    """The text of a token, and the line on which it starts."""

    text: str
    line: int


def normalized(node: Node) -> list[Node | TokenText] | None:
    """Return the words of a leaf or a string, or None for any other node.

    The code inside an f-string stays a node, for the caller to take apart.
    """
    if is_python_string(node):
        return _python_strings([node])
    if node.type == "concatenated_string" and all(map(is_python_string, children(node))):
        return _python_strings(children(node))
    if _is_javascript_string(node):
        content = _with_plain_escapes(_source(node)[1:-1])
        return [
            TokenText('"', first_line(node)),
            TokenText(content, first_line(node)),
            TokenText('"', last_line(node)),
        ]
    if node.type == "jsx_text":
        lines = enumerate(_source(node).split("\n"), first_line(node))
        return [TokenText(word, number) for number, line in lines for word in line.split()]
    if node.child_count and not node.type.endswith(_READ_WHOLE):
        return None
    return [TokenText(_leaf(node), first_line(node))]


def unquoted_key(node: Node, parent: Node) -> TokenText | None:
    """Return `k` for the key of JavaScript's `{'k': 1}`, which means the same without its quotes."""
    if parent.type not in _KEYED or not _is_javascript_string(node):
        return None
    name = _source(node)[1:-1]
    is_value = node == parent.child_by_field_name("value")
    if is_value or not name.replace("$", "_").isidentifier():
        return None
    return TokenText(name, first_line(node))


def is_python_string(node: Node) -> bool:
    return node.type == "string" and node.child_count > 0 and node.children[0].type == "string_start"


def _is_javascript_string(node: Node) -> bool:
    if node.type != "string" or node.child_count < 2:
        return False
    opening, *inside, _ = node.children
    # Ruby's strings look alike, but hold other nodes, and their quotes decide what an escape means.
    is_javascript = all(part.type in ("string_fragment", "escape_sequence") for part in inside)
    return opening.type in ("'", '"') and is_javascript


def _leaf(node: Node) -> str:
    source = _source(node)
    if not node.is_named:
        return source.strip().replace("'", '"')
    if node.type in _NUMBERS:
        return _number(source, keeps_point=node.type != "number")
    if node.type == "regex_flags":
        return "".join(sorted(source))
    return " ".join(source.split()) if node.type == "preproc_arg" else source


def _number(source: str, *, keeps_point: bool) -> str:
    """Return a number in lower case, without needless zeros. Only in JavaScript is `1.0` the same as `1`."""
    source = source.lower()
    found = _DECIMAL.fullmatch(source)
    if not found or (found["fraction"] is None and found["exponent"] is None):
        return source
    number = found["whole"] or "0"
    fraction = (found["fraction"] or "").rstrip("0")
    if fraction or keeps_point:
        number += "." + (fraction or "0")
    if found["exponent"]:
        number += "e" + found["exponent"]
    return number + found["imaginary"]


def _python_strings(strings: list[Node]) -> list[Node | TokenText]:
    """Spell adjacent strings as one, since a formatter joins them where they fit on a line."""
    parts: list[Node | TokenText] = []
    prefixes: set[str] = set()
    for string in strings:
        prefix = _source(string.children[0]).rstrip("'\"").lower()
        prefixes.update(prefix)
        for part in string.children[1:-1]:
            if part.type != "string_content":
                parts.append(part)
                continue
            content = _python_content(_source(part), prefix)
            if parts and isinstance(parts[-1], TokenText):
                parts[-1] = TokenText(parts[-1].text + content, parts[-1].line)
            else:
                parts.append(TokenText(content, first_line(part)))
    # `u` means nothing, and what `r` and `f` mean shows in the parts.
    kept = prefixes - {"u", "r"}
    if all(isinstance(part, TokenText) for part in parts):
        kept.discard("f")
    opening = TokenText("".join(sorted(kept)) + '"', first_line(strings[0]))
    return [opening, *parts, TokenText('"', last_line(strings[-1]))]


def _python_content(content: str, prefix: str) -> str:
    """Return the text between a string's quotes as it would be written in a string without a prefix."""
    if "f" in prefix or "t" in prefix:
        content = content.replace("{{", "{").replace("}}", "}")
    return content.replace("\\", "\\\\") if "r" in prefix else _with_plain_escapes(content)


def _with_plain_escapes(content: str) -> str:
    """Take the backslash from an escaped quote, and put the digits of `\\xAB` in lower case."""

    def plain(escape: re.Match[str]) -> str:
        escaped = escape[1]
        return escaped if escaped in ("'", '"') else "\\" + escaped[0] + escaped[1:].lower()

    return _ESCAPE.sub(plain, content)


def _source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
