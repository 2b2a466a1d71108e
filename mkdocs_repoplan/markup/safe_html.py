"""Sanitises rendered HTML, colours its code and tells what kind of block it is."""

import re
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING

import nh3

from mkdocs_repoplan.markup.model import Block, BlockKind

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_MARKUP = 50_000
"""Characters in a paragraph or listing. Parsers are quadratic at worst, so more is shown as typed."""

_TOC_SHARE_OF_ANCHORS = 0.8
"""So many of the links in a table of contents lead to the same page. The rest may name other files."""
_TOC_LETTERS_PER_LINK = 5
"""A list with more text outside its links explains them, and is content."""
_LINK_BAR_LETTERS = 20
"""A bar of links has at most a short label, such as "Translations:"."""

_TAG_NAMES = (
    "a abbr b blockquote br caption cite code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd "
    "li mark ol p pre q s samp small span strong sub summary sup table tbody td tfoot th thead tr tt u ul var"
)
TAGS = frozenset(_TAG_NAMES.split())
_NOTE_STYLES = {"important": "info", "caution": "warning", "attention": "warning", "deprecated": "warning"}
_NOTE_STYLES |= {style: style for style in ("tip", "info", "warning", "danger", "example")}
_CLASSES = {
    "div": re.compile(r"admonition (note|tip|info|warning|danger|example)"),
    "p": re.compile("admonition-title"),
    "code": re.compile(r"language-[\w+#.-]+"),
}
_TAG = re.compile(r"<[^<>]*>")
_BREAK = re.compile(r"</?(?:br|p|div|li|t[dh]|d[dt]|h\d|summary)\b[^<>]*>")
_LISTING = re.compile(r'<pre>(?:<code(?: class="language-([^"]*)")?>)?([^<]*)(?:</code>)?</pre>')
_LINK = re.compile(r"<a href.*?</a>", re.S)
_HEADING = re.compile(r"<h\d>(.*?)</h\d>", re.S)
# Links, code and tags are matched first, so that a URL inside them is passed over.
_BARE_URL = re.compile(
    r"<(a|code|pre)\b.*?</\1>|<[^<>]*>|(https?://(?:(?!&[lg]t;)[^\s<\"()]|\(\w*\))+(?<![.,:;!?'\]]))", re.S
)
_KINDS = {
    "p": BlockKind.PARAGRAPH,
    "div": BlockKind.PARAGRAPH,
    "ul": BlockKind.LIST,
    "ol": BlockKind.LIST,
    "dl": BlockKind.LIST,
    "table": BlockKind.TABLE,
    "blockquote": BlockKind.QUOTE,
    'div class="admonition': BlockKind.QUOTE,
}
_OPENING = re.compile(r'<(div class="admonition|\w+)')


def _safe_attribute(tag: str, name: str, value: str) -> str | None:
    """Return the value that an allowed attribute keeps, or None to drop it: only our own classes stay."""
    if name == "class":
        return value if _CLASSES[tag].fullmatch(value) else None
    # With no angle bracket in a value, every `<` of the result opens a tag, and patterns can read it.
    if name in ("href", "src"):
        return value.replace("<", "%3C").replace(">", "%3E")
    return value.replace("<", "").replace(">", "")


sanitise = nh3.Cleaner(
    tags=set(TAGS),
    clean_content_tags={"script", "style", "iframe", "svg", "template", "textarea", "select", "title"},
    attributes={
        "*": set(),
        "a": {"href", "title"},
        "abbr": {"title"},
        "img": {"src", "alt", "title", "width", "height"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
        **{tag: {"class"} for tag in _CLASSES},
    },
    attribute_filter=_safe_attribute,
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
).clean


def text_of(html: str) -> str:
    """Return the words of sanitised HTML, on one line."""
    return " ".join(unescape(_TAG.sub("", _BREAK.sub(" ", html))).split())


def open_note(style: str, title: str) -> str:
    """Return the start of an admonition, to be closed by `</div>`."""
    heading = f'<p class="admonition-title">{escape(title)}</p>' if title else ""
    return f'<div class="admonition {_NOTE_STYLES.get(style.lower(), "note")}">{heading}'


def listing(code: str, language: str = "") -> str:
    """Return code as HTML that `make_block` will colour."""
    return f'<pre><code class="language-{escape(language)}">{escape(code)}</code></pre>'


def highlight(code: str, language: str) -> str:
    """Return code as the HTML that Material styles, coloured if Pygments knows the language."""
    code = code.strip("\n")
    is_session = code.startswith(">>> ") and language in ("", "python", "py", "python3")
    lexer = _lexer("pycon" if is_session else language) if len(code) <= MAX_MARKUP else None
    if lexer:
        import pygments
        from pygments.formatters.html import HtmlFormatter

        body = pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).removesuffix("\n")
    else:
        body = escape(code, quote=False)
    name = f' data-language="{escape(language)}"' if language else ""
    return f'<div class="highlight"{name}><pre><code>{body}</code></pre></div>'


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name({"jsonc": "json", "yml": "yaml"}.get(language, language))
    except ClassNotFound:
        return None


def make_block(html: str, start: int, end: int) -> Block | None:
    """Turn untrusted HTML into a block, or into nothing if it shows nothing."""
    html = sanitise(html).strip()
    if code := _LISTING.fullmatch(html):
        text = unescape(code[2]).strip("\n")
        language = (code[1] or "").lower()
        return Block(BlockKind.CODE, start, end, highlight(text, language), text, language) if text else None
    text = text_of(html)
    if not (text or "<img" in html or "<hr" in html):
        return None
    # Bare text or inline HTML needs a paragraph around it.
    if not re.match(r"<(p|div|[uod]l|table|blockquote|details|pre|h[\dr])\b", html):
        html = sanitise(f"<p>{html}</p>").replace("<p></p>", "")
    kind = _kind(html, text)
    # Only the page makes headings, so that its outline stays its own.
    html = _HEADING.sub(r"<p><strong>\1</strong></p>", html)
    html = _BARE_URL.sub(lambda url: f'<a href="{url[2]}">{url[2]}</a>' if url[2] else url[0], html)
    html = _LISTING.sub(lambda code: highlight(unescape(code[2]), (code[1] or "").lower()), html)
    return Block(kind, start, end, html, text)


def _kind(html: str, text: str) -> BlockKind:
    """Tell what a sanitised block is, from its first tag and from how much of it is links."""
    opening = _OPENING.match(html)
    kind = _KINDS.get(opening[1] if opening else "", BlockKind.OTHER)
    if _is_decoration(kind, html, text):
        return BlockKind.DECORATION
    # A paragraph of nothing but links and headings is no prose to quote.
    if kind is BlockKind.PARAGRAPH and not text_of(_HEADING.sub("", _LINK.sub("", html))):
        return BlockKind.OTHER
    return kind


def _is_decoration(kind: BlockKind, html: str, text: str) -> bool:
    """True for a table of contents, a bar of links, a row of badges, a logo or a rule."""
    if text in ("[TOC]", "[[TOC]]"):
        return True
    unlinked = text_of(_LINK.sub("", html))
    letters = sum(map(str.isalpha, unlinked))
    links = html.count("<a href")
    if kind is BlockKind.LIST:
        leads_within_page = html.count('<a href="#') >= _TOC_SHARE_OF_ANCHORS * links
        return links > 1 and leads_within_page and letters < _TOC_LETTERS_PER_LINK * links
    if links > 2 and kind is BlockKind.PARAGRAPH:
        return letters < _LINK_BAR_LETTERS and (not letters or bool(re.search("[|·•/]", unlinked)))
    return not letters and ("<img" in html or links > 1 or not text)
