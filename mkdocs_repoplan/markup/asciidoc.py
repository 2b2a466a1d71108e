"""Rewrites the common parts of AsciiDoc as Markdown, line for line."""

import re
from collections.abc import Iterable

_ATTRIBUTE = re.compile(r":([\w!-]+): *(.*)")
_UNSEEN = re.compile(r"\[.*\]$|//|(ifn?def|ifeval|endif|include|toc)::|(={4,}|\*{4,}|_{4,}|--|\+)$")
_LINES = [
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
    delimiter = language = ""
    for line in map(str.rstrip, lines):
        if delimiter:
            line, delimiter = ("~~~~~~", "") if line == delimiter else (line, delimiter)
        elif re.fullmatch(r"-{4,}|\.{4,}|\|={3,}", line):
            delimiter, line, language = line, f"~~~~~~{language}", ""
        elif attribute := _ATTRIBUTE.fullmatch(line):
            attributes[attribute[1]], line = attribute[2][:500], ""
        elif _UNSEEN.match(line):
            source = re.match(r"\[(?:source)?, *([\w+#-]+)", line)
            language, line = source[1] if source else "", ""
        else:
            line = re.sub(r"\{([\w-]+)\}", lambda name: attributes.get(name[1], name[0]), line)
            for pattern, replacement in _LINES:
                line = pattern.sub(replacement, line)
        result.append(line)
    return "\n".join(result)
