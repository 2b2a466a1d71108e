"""Rewrites the common parts of AsciiDoc as Markdown, line for line."""

import re
from collections.abc import Iterable

_ATTRIBUTE = re.compile(r":([\w!-]+): *(.*)")
_UNSEEN = re.compile(r"\[.*\]$|//|(ifn?def|ifeval|endif|include|toc)::|(={4,}|\*{4,}|_{4,}|--|\+)$")
"""Block attributes, comments, preprocessor lines, and the delimiters of blocks that hold prose."""
_LISTING_OR_TABLE = re.compile(r"-{4,}|\.{4,}|\|={3,}")
_SOURCE_LANGUAGE = re.compile(r"\[(?:source)?, *([\w+#-]+)")
_FENCE = "~~~~~~"
# In order: headings, list items, block titles, images, links and cross references.
_LINE_RULES = [
    (re.compile(r"^(={1,6}) "), lambda found: "#" * len(found[1]) + " "),
    (
        re.compile(r"^(\*+|\.+) "),
        lambda found: "   " * (len(found[1]) - 1) + ("- " if "*" in found[1] else "1. "),
    ),
    (re.compile(r"^\.(\w.*)"), lambda found: f"**{found[1]}**"),
    (
        re.compile(r"\bimage::?([^\s\[]{1,500})\[\"?([^\],\"]*)[^\[\]]*\]"),
        lambda found: f"![{found[2]}]({found[1]})",
    ),
    (
        re.compile(r"\b(?:link:|xref:|(?=https?://))([^\s\[]{1,500})\[([^\[\]]*?)\^?\]"),
        lambda found: f"[{found[2] or found[1]}]({found[1]})",
    ),
    (re.compile(r"<<(?:[^<>,]*,)?([^<>]*)>>"), lambda found: found[1]),
]


def asciidoc_as_markdown(lines: Iterable[str]) -> str:
    """Return Markdown with the same line numbers. Tables are shown as typed."""
    result: list[str] = []
    attributes: dict[str, str] = {}
    open_delimiter = ""
    next_language = ""
    for line in map(str.rstrip, lines):
        if open_delimiter and line == open_delimiter:
            result.append(_FENCE)
            open_delimiter = ""
        elif open_delimiter:
            result.append(line)
        elif _LISTING_OR_TABLE.fullmatch(line):
            result.append(_FENCE + next_language)
            open_delimiter = line
            next_language = ""
        elif attribute := _ATTRIBUTE.fullmatch(line):
            result.append("")
            attributes[attribute[1]] = attribute[2][:500]
        elif _UNSEEN.match(line):
            result.append("")
            source = _SOURCE_LANGUAGE.match(line)
            next_language = source[1] if source else ""
        else:
            result.append(_prose_line(line, attributes))
    return "\n".join(result)


def _prose_line(line: str, attributes: dict[str, str]) -> str:
    """Fill in a line's `{attributes}`, and rewrite its markup."""
    line = re.sub(r"\{([\w-]+)\}", lambda name: attributes.get(name[1], name[0]), line)
    for pattern, replacement in _LINE_RULES:
        line = pattern.sub(replacement, line)
    return line
