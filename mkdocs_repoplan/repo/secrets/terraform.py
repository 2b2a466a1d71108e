"""Finds the secrets of Terraform blocks, where one attribute says that another is secret.

    variable "connection" {
      default   = "..."
      sensitive = true
    }

The attributes may come in any order, with nested blocks between them, so a block is judged when it closes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mkdocs_repoplan.repo.secrets.assignments import is_secret_value
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span
from mkdocs_repoplan.repo.secrets.values import is_placeholder

_STRING = r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?'
_TOKEN = re.compile(
    rf"""\#.* | //.* | /\*(?s:.*?)(?:\*/|\Z)
      | <<-?(?P<marker>\w++)\n(?P<heredoc>(?s:.*?))(?:^[ \t]*+(?P=marker)$|\Z)
      | {_STRING}(?P<is_key>[ \t]*+[=:])?
      | (?P<word>[\w-]++)(?P<is_attribute>[ \t]*+=(?!=))?
      | (?P<open>[{{\[(]) | (?P<close>[}}\])]) | (?P<newline>\n)""",
    re.VERBOSE | re.MULTILINE,
)
_VALUE_ATTRIBUTES = ("default", "value")


@dataclass
class _TerraformBlock:
    """What has been read of a top-level block."""

    names: list[str] = field(default_factory=list)
    """Its labels, and the value of its attribute `name`."""
    is_sensitive: bool = False
    values: list[Span] = field(default_factory=list)
    """The literals of its `default` or `value`, which may be a list or a map."""


def find_in_terraform(source: SourceText) -> Iterator[Span]:
    """Yield the `default` or `value` of each block that is marked as sensitive or has a secret's name."""
    if source.language != "terraform":
        return
    for block in _blocks(source.text):
        for start, end in block.values:
            value = source.text[start:end]
            is_marked = block.is_sensitive and not is_placeholder(value[:200])
            if is_marked or is_secret_value(" ".join(block.names), value):
                yield start, end


def _blocks(text: str) -> Iterator[_TerraformBlock]:
    """Yield each top-level block as it closes."""
    block = _TerraformBlock()
    brackets: list[str] = []
    attribute = ""
    for token in _TOKEN.finditer(text):
        if token["open"]:
            brackets.append(token["open"])
        elif token["close"] and brackets:
            brackets.pop()
            if not brackets:
                yield block
                block, attribute = _TerraformBlock(), ""
        elif token["newline"] and len(brackets) == 1:
            attribute = ""
        elif token["is_attribute"] and len(brackets) == 1:
            attribute = token["word"]
        elif not brackets:
            if token["string"] and len(block.names) < 2:
                block.names.append(token["string"][:200])
        elif brackets[-1] != "(":  # The argument of `file("a.txt")` is not the value.
            _read_value(block, attribute, token)


def _read_value(block: _TerraformBlock, attribute: str, token: re.Match[str]) -> None:
    """Note in a block what one token of an attribute's value says."""
    if (attribute, token[0]) in (("sensitive", "true"), ("type", '"SecureString"')):
        block.is_sensitive = True
    elif attribute == "name" and token["string"]:
        block.names[2:] = [token["string"][:200]]
    elif attribute in _VALUE_ATTRIBUTES:
        if token["heredoc"]:
            block.values.append(token.span("heredoc"))
        elif token["string"] and not token["is_key"] and not _is_index(token):
            block.values.append(token.span("string"))


def _is_index(token: re.Match[str]) -> bool:
    """True for the string of `var.passwords["db"]`."""
    before = token.string[max(0, token.start() - 2) : token.start()]
    return bool(re.fullmatch(r"[\w)\]]\[", before))
