"""Joins paths, and writes the parameters of every framework as `{name}`.

A path is converted before it is joined, since a prefix may be in another syntax than the path below it.
What a parameter accepts is left out, and so is whether it is optional.
"""

import re
from collections.abc import Callable
from enum import StrEnum


class PathSyntax(StrEnum):
    """How a framework writes parameters. What is a parameter in one syntax is plain text in another."""

    COLONS = "colons"
    """`:id`, `:id?`, `:id(\\d+)`, `:id{\\d+}`, `:id<int>`, `*rest`, and optional parts such as `(/:id)`."""
    BRACES = "braces"
    """`{id}`, `{id:int}`, `{id?}`, `{id=1}`, `{*rest}`, `{rest...}`."""
    ANGLES = "angles"
    """`<id>`, `<int:id>`, `<rest..>`. A query after the path is left out."""
    BRACKETS = "brackets"
    """`[id]`, `[...rest]`, `[[...rest]]`, `[id=matcher]`."""
    REGEX = "regex"
    """`^(?P<id>\\d+)/$`. A group without a name is named by its number."""


_CLOSING = {"(": ")", "{": "}", "<": ">"}
_COLON_PARAMETER = re.compile(r"(?<![:\\]):([A-Za-z_$][\w$]*)|\*([A-Za-z_]\w*)")
_OPTIONAL_PART = re.compile(r"[({](?=[/.]?[:*]|/)")
_BRACE_NAME = re.compile(r"\s*\*{0,2}(\w[\w-]*)")
_ANGLE_PARAMETER = re.compile(r"<(?:\w+(?:\(.*?\))?:)?\s*(\w+)(?:\.\.)?>")
_BRACKET_PARAMETER = re.compile(r"\[{1,2}(?:\.\.\.)?([\w-]+)(?:=\w+)?\]{1,2}")
_GROUP_NAME = re.compile(r"\(\?P?<(\w+)>")
_ANCHORS = re.compile(r"^(?:\^|\\A)|(?:(?<!\\)\$|\\[Zz])$")
_MAX_INNER_GROUPS = 10
"""A group with so many others inside it stays as it is written, which bounds the recursion."""
_MAX_PATH_LENGTH = 2000
"""A longer path stays as it is written, as each open bracket in it would cost a pass over the rest."""


def join_paths(*parts: str) -> str:
    """Join prefixes and a path with one slash between them. The result starts with a slash.

    Empty parts are skipped. It ends with a slash only if the last part that is not empty does.
    """
    path = ""
    for part in filter(None, parts):
        path = f"{path.rstrip('/')}/{part.lstrip('/')}"
    return path or "/"


def plain_path(written: str, syntax: PathSyntax) -> str:
    """Return a path or a prefix with its parameters as `{name}`. Slashes are neither added nor removed."""
    return _CONVERTERS[syntax](written) if len(written) <= _MAX_PATH_LENGTH else written


def _end_of_group(text: str, start: int) -> int:
    """Return the position after the bracket that closes the one at `start`, or else the end of the text."""
    opening, depth, in_class = text[start], 0, False
    position = start
    while position < len(text):
        character = text[position]
        position += 2 if character == "\\" else 1
        if in_class or (character == "[" and opening == "("):
            in_class = character != "]"
        elif character == opening:
            depth += 1
        elif character == _CLOSING[opening]:
            depth -= 1
            if depth == 0:
                return position
    return len(text)


def _from_colons(written: str) -> str:
    path, position = "", 0
    ends_of_optional_parts = set()
    while position < len(written):
        if parameter := _COLON_PARAMETER.match(written, position):
            path += f"{{{parameter[1] or parameter[2]}}}"
            position = parameter.end()
            if written[position : position + 1] in _CLOSING and not _OPTIONAL_PART.match(written, position):
                position = _end_of_group(written, position)
            position += written.startswith(("?", "*", "+"), position)
        elif _OPTIONAL_PART.match(written, position):
            ends_of_optional_parts.add(_end_of_group(written, position) - 1)
            position += 1
        elif position in ends_of_optional_parts and written[position] in ")}":
            position += 2 if written.startswith("?", position + 1) else 1
        else:
            path += written[position]
            position += 1
    return path.replace("\\:", ":")


def _from_braces(written: str) -> str:
    path, position = "", 0
    while (start := written.find("{", position)) >= 0:
        path += written[position:start]
        position = _end_of_group(written, start)
        inside = written[start + 1 : position - 1]
        if name := _BRACE_NAME.match(inside):
            path += f"{{{name[1]}}}"
        elif inside != "$":  # Go's `{$}` marks the end of the path.
            path += written[start:position]
    return path + written[position:]


def _from_regex(written: str) -> str:
    """Name the groups, and drop anchors and escapes. What a plain path cannot say stays as it is."""
    written = _ANCHORS.sub("", written)
    path, position, groups = "", 0, 0
    while position < len(written):
        character = written[position]
        if character == "(":
            end = _end_of_group(written, position)
            if named := _GROUP_NAME.match(written, position):
                groups += 1
                path += f"{{{named[1]}}}"
            elif not written.startswith("(?", position) and not _GROUP_NAME.search(written, position, end):
                groups += 1
                path += f"{{{groups}}}"
            else:
                inside = written[position + 1 : end - 1].removeprefix("?:")
                is_plain = (
                    "|" not in inside and not inside.startswith("?") and inside.count("(") < _MAX_INNER_GROUPS
                )
                path += _from_regex(inside) if is_plain else written[position:end]
            position = end + written.startswith("?", end)
        elif character == "\\" and not written[position + 1 : position + 2].isalnum():
            path += written[position + 1 : position + 2]
            position += 2
        else:
            is_optional_slash = character == "?" and path.endswith("/")
            path += "" if is_optional_slash else character
            position += 1
    return path


_CONVERTERS: dict[PathSyntax, Callable[[str], str]] = {
    PathSyntax.COLONS: _from_colons,
    PathSyntax.BRACES: _from_braces,
    PathSyntax.ANGLES: lambda written: _ANGLE_PARAMETER.sub(r"{\1}", written).partition("?")[0],
    PathSyntax.BRACKETS: lambda written: _BRACKET_PARAMETER.sub(r"{\1}", written),
    PathSyntax.REGEX: _from_regex,
}
