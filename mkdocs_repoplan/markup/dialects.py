"""Removes or rewrites what forges and site generators add to Markdown, so that none of it shows as typed."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from mkdocs_repoplan.markup.doc_inline import code_span
from mkdocs_repoplan.markup.sphinx_markup import role_text

_FENCE = re.compile(r" *(`{3,}(?=[^`]*$)|~{3,})")
# MyST's targets, mkdocstrings, included snippets, attribute lists, and tags of Liquid, Jinja and Hugo.
_FOR_THE_GENERATOR = re.compile(
    r"\([\w .:-]+\)=|::: +\w+\.[\w.]+|-+8<-+ .*|\{:[^{}]*\}|\{%.*%\}|\{\{[<%].*[>%]\}\}|:{3,}|/{3,}"
)
_CONTAINER = re.compile(r"( *)[:/]{3,} *\{?([a-z-]+)\}?(?:\[(.*)\]|[ |]+(.*))?")
"""The start of `:::note[Title]` or `/// tip | Title`."""
_ONLY_IN_MDX = re.compile(r"(import .*[\"'];?|export const .*;|\{/\*.*\*/\}|</?[A-Z][^<>]*>)")
_ROLE = re.compile(r"(?<!`)\{([a-z][\w:+-]*)\}`([^`]+)`")
_FOOTNOTE = re.compile(r"^\[\^[\w-]+\]: |(?<=\S)\[\^(?:\d+|[a-z]{4,}[\w-]*)\](?![+*?])")
_UNRESOLVED_LINK = re.compile(r"(?<![\w\]])\[([A-Za-z][^\[\]]{2,200})\]\[[\w .-]*\]")
_LINK_ATTRIBUTES = re.compile(r"\A\{:? ?(?:\.[a-z]|target=)[^{}]*\}")
"""As in `[Demo](...){ .md-button }`."""
_EMOJI = re.compile(r"(?<![\w:]):([a-z][a-z_]+|\+1|x):(?![A-Za-z0-9_:])")
_EMOJI_NAMES = {
    "+1": "thumbs up sign",
    "book": "open book",
    "bulb": "electric light bulb",
    "heart": "heavy black heart",
    "star": "white medium star",
    "tada": "party popper",
    "warning": "warning sign",
    "white_check_mark": "white heavy check mark",
    "x": "cross mark",
    "zap": "high voltage sign",
}
"""The usual short codes that are not their character's name in Unicode."""


def without_generator_lines(lines: Iterable[str], *, is_mdx: bool) -> str:
    """Return a document with blank lines for those that only its site generator understands."""
    result = []
    open_fence = ""
    for line in lines:
        bare, fence = line.strip(), _FENCE.match(line)
        if open_fence or fence:
            is_closing = open_fence and bare.startswith(open_fence) and not bare.strip(open_fence[0])
            open_fence = "" if is_closing else open_fence or (fence[1] if fence else "")
            result.append(line)
        elif _FOR_THE_GENERATOR.fullmatch(line.rstrip()) or (is_mdx and _ONLY_IN_MDX.fullmatch(bare)):
            result.append("")
        elif container := _CONTAINER.fullmatch(line.rstrip()):
            margin, kind, bracketed, title = container.groups()
            result.append(f"**{bracketed or title or kind.capitalize()}:**" if not margin else line)
        else:
            result.append(line)
    return "\n".join(result)


def with_plain_roles(text: str) -> str:
    """Rewrite MyST's roles, such as ``{class}`~shop.Cart` ``, as code or words."""

    def plain(role: re.Match[str]) -> str:
        shown, is_code = role_text(role[1], role[2])
        return code_span(shown) if is_code else shown

    return _ROLE.sub(plain, text)


def without_marks(words: str) -> str:
    """Drop footnotes' labels, attribute lists and dead links' brackets. Show an emoji for its short code."""
    words = _UNRESOLVED_LINK.sub(r"\1", _LINK_ATTRIBUTES.sub("", words))
    return _EMOJI.sub(_emoji, _FOOTNOTE.sub("", words))


def _emoji(code: re.Match[str]) -> str:
    with suppress(KeyError):
        character = unicodedata.lookup(_EMOJI_NAMES.get(code[1], code[1].replace("_", " ")))
        if unicodedata.category(character[0]) == "So":
            return character
    return code[0]
