"""What the parts of a page's lines read as, without markup: for the search index, and for a model."""

import re
from html import unescape

from mkdocs_repoplan.pages.model import Citation, Inline, Prose, Statement

_TAG = re.compile("<[^>]*>")


def part_text(part: Inline) -> str:
    """Return what a part of a line reads, but nothing for a citation that only shows its place."""
    match part:
        case str():
            return part
        case Citation():
            return part.label
        case Prose():
            return without_tags(part.html)
        case Statement():
            return "".join(map(part_text, part.line))
    return part.text


def without_tags(html: str) -> str:
    """Return the text of some HTML. Its spaces stay as they are, since it may be only a part of a line."""
    return unescape(_TAG.sub("", html))
