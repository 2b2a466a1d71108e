"""Spells text, code and links as Markdown that forges and Python-Markdown read alike.

The rule is that text stays text. What comes from a repository or a model must not turn into HTML, a
link, a Jinja or Liquid expression, or an included file, whichever extensions the reader has enabled.
So `<b>*a*` is written `&lt;b>\\*a\\*`, and code that no span or fence can hold safely is written as HTML.
"""

import re
from urllib.parse import quote

WORD_TAGS = ("a", "code", "strong", "em")
"""Tags that put words on the line, so that the text after one cannot open that line."""

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_INLINE_MARKUP = re.compile(
    r"""
      [\\`*\[\]<{|~^$]
    | &(?=\#|\w|$)                   # an entity
    | (?<![^\W_])_ | _(?![^\W_])     # an underscore that is not inside a word
    | !$                             # makes an image of a link that follows
    | \#(?=\s*$)                     # closes a heading
    | ([=+])(?=\1)                   # ==marked==, ++keys++
    | (?<![\w:]):(?=[\w+-]+:)        # :emoji:
    """,
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(r"^(\s*)([-+=#>:!?/]|\d+[.)](?=\s|$))")
# Jinja, Liquid and snippets act even inside fences.
_ACTS_IN_CODE = re.compile(r"\{[{%#]|-8<-")
_BREAKS_SPAN = re.compile(r"`|\\$|\]:|<[!?]")
# Python-Markdown without superfences reads a fence in a list or quote as running text.
_BREAKS_NESTED_FENCE = re.compile(r"[<{`]|\][(:]")
_ENDS_IN_ADDRESS = re.compile(r"(www\.|://)\S*$")
# Hosts would draw a fence in one of these languages, not show it.
_DRAWN_LANGUAGES = ("mermaid", "math")
# Marks both ends of a code span until `MarkdownFile.finish`, since two spans that touch would read as one.
_SPAN_EDGE = "\0"
# Stands before the number of a web address within a piece, until `MarkdownFile.insert`.
_PIECE_NUMBER = "\ufffe"


def without_controls(text: str) -> str:
    """Drop the characters that XML forbids, and that Markdown parsers keep for their own placeholders."""
    return _CONTROL.sub("", text)


def escape(text: str) -> str:
    """Spell text so that it stays text within a line."""

    def spell(found: re.Match[str]) -> str:
        # Python-Markdown takes a backslash before few characters, and Jinja before none.
        return f"\\{found[0]}" if found[0] in "\\`*_#!" else _entity(found[0])

    return _INLINE_MARKUP.sub(spell, text)


def escape_line_start(markdown: str) -> str:
    """Keep escaped text that may open a line from opening a list, a heading, a quote or an admonition."""
    return _BLOCK_MARKUP.sub(lambda found: found[1] + found[2][:-1] + _entity(found[2][-1]), markdown)


def code_span(code: str, *, in_table: bool, text_before: str) -> str:
    """Spell code within a line. `text_before` is the plain text that it follows."""
    if not code.strip():
        return " " if code else ""
    code = " ".join(code.split())
    # In a table, GitHub wants a backslash before a bar, and Python-Markdown would show it.
    splits_cell = in_table and "|" in code
    # GitHub would take the opening backtick for a part of the address, and the code for HTML.
    continues_address = "<" in code and _ENDS_IN_ADDRESS.search(text_before)
    if splits_cell or continues_address or _ACTS_IN_CODE.search(code) or _BREAKS_SPAN.search(code):
        return _code_as_html(code)
    return f"{_SPAN_EDGE}`{code}`{_SPAN_EDGE}"


def code_block(code: str, language: str, *, is_nested: bool = False) -> str:
    """Spell lines of code. `is_nested` says that they stand inside a list or a quote."""
    code = code.strip("\n")
    if _ACTS_IN_CODE.search(code) or (is_nested and _BREAKS_NESTED_FENCE.search(code)):
        html = _code_as_html(code).replace("\n", "&#10;" if is_nested else "\n")
        return f"<pre>{html}</pre>"
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    if not re.fullmatch(r"[\w+#.-]+", language) or language.lower() in _DRAWN_LANGUAGES:
        language = ""
    return f"{fence}{language}\n{code}\n{fence}"


class MarkdownFile:
    """Spells the links and images of one file. Web addresses are long, so they are listed at its end."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def link(self, label: str, url: str | None) -> str:
        """Make a link of `label`, which is Markdown already. Without a URL it stays as it is."""
        words = " ".join(label.split())
        if not words or not url:
            return label
        before = " " if label[0].isspace() else ""
        after = " " if label[-1].isspace() else ""
        return before + self._linked(words, url) + after

    def image(self, description: str, url: str) -> str:
        return f"![{escape(' '.join(without_controls(description).split()))}]({_quoted(url)})"

    def insert(self, piece: str, urls: list[str]) -> str:
        """Return one of `MarkdownPieces` as it stands in this file."""
        for own, url in enumerate(urls, 1):
            piece = piece.replace(f"[{_PIECE_NUMBER}{own}]", f"[{self._number(url)}]")
        return piece

    def finish(self, markdown: str) -> str:
        """Return the file's text, given all that was written for it."""
        text = markdown.replace(_SPAN_EDGE * 2, "<!-- -->").replace(_SPAN_EDGE, "")
        addresses = "".join(f"[{number}]: {url}\n" for url, number in self._numbers.items())
        return f"{text}\n\n{addresses}" if addresses else f"{text}\n"

    def _linked(self, label: str, url: str) -> str:
        url = _quoted(url)
        if "://" not in url:
            return f"[{label}]({url})"
        return f"[{label}][{self._number(url)}]"

    def _number(self, url: str) -> str:
        return str(self._numbers.setdefault(url, len(self._numbers) + 1))


class MarkdownPieces(MarkdownFile):
    """Spells pieces of Markdown that can go into any file, as each numbers its own web addresses."""

    def take_urls(self) -> list[str]:
        """End a piece, and return its web addresses."""
        urls, self._numbers = list(self._numbers), {}
        return urls

    def _number(self, url: str) -> str:
        return _PIECE_NUMBER + super()._number(url)


def _entity(character: str) -> str:
    return {"<": "&lt;", "&": "&amp;"}.get(character, f"&#{ord(character)};")


def _code_as_html(code: str) -> str:
    return f"<code>{_INLINE_MARKUP.sub(lambda found: _entity(found[0]), code)}</code>"


def _quoted(url: str) -> str:
    return quote(without_controls(url), safe="/:?#@&=+,;%")
