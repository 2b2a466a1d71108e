"""Shortens a declaration to what fits a line of a page."""

import re

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import Kind

_MAX_SIGNATURE = 90
_MAX_PARAMETERS = 70
_MODIFIERS = re.compile(
    r"^((pub(\(\w+\))?|public|final|export|default|module\.exports =|"
    r"override|def|fn|fun|function|func( \([^)]*\))?) )+"
    r"|(?:(?<=^async )|(?<=^static ))(def|fn|function) |(?<=\()&?(mut )?self(, /)?(, |(?=\)))"
)
_CLASS_RECEIVER = re.compile(r"(?<=\()cls(, /)?(, |(?=\)))")


def short_signature(symbol: Symbol) -> str:
    """Return a declaration without its modifiers, and without the parameters that do not fit a line."""
    text = _MODIFIERS.sub("", symbol.signature).rstrip(":;{ ")
    if symbol.kind is not Kind.FUNCTION and "@staticmethod" not in symbol.decorators:
        text = _CLASS_RECEIVER.sub("", text)
    if not text or text.startswith("attr_"):
        return symbol.name
    if len(text) <= _MAX_SIGNATURE:
        return text
    first = text.find("(", max(0, text.find(symbol.name)))
    depth, cut = 0, first + 1
    for at in range(first, len(text)) if first > 0 else ():
        depth += (text[at] in "([{<") - (text[at] in ")]}>" and text[at - 1 : at + 1] not in ("->", "=>"))
        if depth == 1 and text[at] == "," and at < _MAX_PARAMETERS:
            cut = at + 2
        if depth == 0:
            result = text[at + 1 :].partition(" where ")[0]
            head = text[: at + 1] if at < _MAX_PARAMETERS else f"{text[:cut]}…)"
            return head + (result if len(result) <= _MAX_SIGNATURE // 2 else " …")
    # The graph cuts a very long declaration before its closing bracket.
    return f"{text[:cut]}…)" if first > 0 else symbol.name
