"""Splits reStructuredText into headings and top-level blocks.

Docutils could do that, but it is slow on a long document and vague about lines. So it only renders the
blocks that are shown, one at a time (see `rst_html`).
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from html import escape
from textwrap import dedent

from mkdocs_repoplan.markup.outline import LazyBlock, OutlineHeading
from mkdocs_repoplan.markup.rst_html import rst_html
from mkdocs_repoplan.markup.safe_html import listing, sanitise, text_of
from mkdocs_repoplan.markup.sphinx_markup import role_text

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1+")
_ITEM = re.compile(r"[-*+•] |(?:\d+|#)[.)] ")
_BORDER = re.compile(r"=+( +=+)+")
_INLINE = re.compile(
    r"(?<![^\s(\[\"'/-])(?:``(?P<literal>[^`\s](?:[^`]*[^`\s])?)``|:(?P<role>[a-z][\w:]*):`(?P<content>[^`\\]+)`)"
    r"(?![^\s.,:;!?)\]\"'/-])|(?P<words>[^`*|\\_@:]+|:(?!//|[a-z][\w:]*:`)|(?<=[^\W_])_(?=[^\W_]))"
)
# A possessive repeat of capturing groups can raise SystemError in Python 3.11.
_SIMPLE_TEXT = re.compile(f"(?>{_INLINE.pattern})+")
"""Words, literals and roles, but no emphasis, reference, substitution or address."""
_PARAGRAPH_START = re.compile(r"(?!\w+[.)]\s)[A-Za-z]|``|:\w+:`")
_CODE_BLOCK = re.compile(r"\.\. code-block:: (?P<language>[\w+]+)\n\n(?P<code> .*)", re.S)
_DEFINITION = re.compile(r"^\.\. (?:_`?([^`\n]+?)`?:(?=\s)|\|([^|\n]+)\| ).*(?:\n[ \t]+\S.*)*", re.M)


def read_rst(source: Sequence[str]) -> Iterator[OutlineHeading | LazyBlock]:
    """Yield a document's headings and top-level blocks."""
    # The two blank lines let any line look ahead for a title.
    lines = [line.expandtabs().rstrip() for line in source] + ["", ""]
    definitions = _definitions(lines)
    # A heading's level is the order in which its style (character, and overline or not) first appears.
    styles: list[tuple[str, int]] = []
    follows_double_colon = False
    language = ""
    start = 0
    while start < len(source):
        if not lines[start]:
            start += 1
            continue
        if height := _title_height(lines, start):
            end = start + height
            style = (lines[end - 1][0], height)
            if style not in styles:
                styles.append(style)
            title = _plain_title(lines[end - 2].strip(), definitions)
            yield OutlineHeading(title, styles.index(style) + 1, start + 1, end)
        else:
            end = _block_end(lines, start)
            text = dedent("\n".join(lines[start:end])).strip("\n")
            if text.startswith(".. highlight::"):
                language = text.partition("\n")[0].partition("::")[2].strip()
            elif follows_double_colon and lines[start][0] == " ":
                yield LazyBlock(start + 1, end, partial(listing, text, language))
            elif not text.startswith((".. _", ".. |")):
                yield LazyBlock(start + 1, end, partial(_html, text, definitions))
            follows_double_colon = text.endswith("::") and not text.startswith("..")
        start = end


def _definitions(lines: Sequence[str]) -> dict[str, str]:
    """Return the source of each link target and substitution, by its name in lower case."""
    definitions: defaultdict[str, str] = defaultdict(str)
    for found in _DEFINITION.finditer("\n".join(lines)):
        # A badge is a substitution and a link target of one name.
        definitions[(found[1] or found[2]).lower()] += f"{found[0]}\n"
    return definitions


def _plain_title(title: str, definitions: Mapping[str, str]) -> str:
    """Return a title without its inline markup."""
    if not re.search(r"[`*|\\]|_\b", title):
        return title
    if _SIMPLE_TEXT.fullmatch(title):
        return text_of(_simple_inline(title))
    # The escaped space keeps a title such as `1. Setup` from being read as a list.
    return text_of(sanitise(_html(f"\\ {title}", definitions)))


def _title_height(lines: Sequence[str], start: int) -> int:
    """Return 3 for a title with an overline, 2 for one with only an underline, and 0 for no title."""
    first, second, third = lines[start : start + 3]
    if _RULE.fullmatch(first):
        return 3 if second and third == first else 0
    return 2 if first[0] != " " and _RULE.fullmatch(second) and len(second) >= min(len(first), 4) else 0


def _block_end(lines: Sequence[str], start: int) -> int:
    """Return the index of the line after the block that starts here.

    A paragraph ends at a blank line, and a simple table at a border before one. A list, a directive or
    a definition goes on over blank lines, up to the next line at the margin.
    """
    first = lines[start]
    is_list = _ITEM.match(first)
    is_table = _BORDER.fullmatch(first)
    is_explicit = first.startswith("..")
    holds_indented = is_list or is_explicit or first[0] == " " or lines[start + 1].startswith(" ")
    for end in range(start + 1, len(lines)):
        line, previous = lines[end], lines[end - 1]
        if is_table:
            if not line and _BORDER.fullmatch(previous):
                return end
        elif not line:
            if not holds_indented:
                return end
        elif line[0] != " " and (is_explicit or not previous) and not (is_list and _ITEM.match(line)):
            return end
    return len(lines)


def _simple_html(text: str) -> str:
    """Render the commonest blocks, or return nothing. Docutils takes milliseconds to start on each."""
    if code := _CODE_BLOCK.fullmatch(text):
        return listing(dedent(code["code"]), code["language"])
    if not _PARAGRAPH_START.match(text) or "\n " in text or not _SIMPLE_TEXT.fullmatch(text):
        return ""
    return f"<p>{_simple_inline(text)}</p>"


def _simple_inline(text: str) -> str:
    def render(piece: re.Match[str]) -> str:
        shown, is_code = (
            role_text(piece["role"], piece["content"]) if piece["role"] else (piece["literal"], True)
        )
        return f"<code>{escape(shown)}</code>" if is_code else escape(shown)

    return _INLINE.sub(lambda piece: escape(piece["words"]) if piece["words"] else render(piece), text)


def _html(text: str, definitions: Mapping[str, str]) -> str:
    """Render a block together with the link targets and substitutions that it may name."""
    if not text.startswith(".."):
        # This announces a listing, which is the next block. Docutils would take the link targets for it.
        # `Like so::` shows one colon, and `Like so ::` none.
        text = re.sub(r"(\A|\s+)::\Z|(?<=:):\Z", "", text)
    if simple := _simple_html(text):
        return simple
    needed: dict[str, str] = {}
    words = text if "_" in text or "|" in text else ""
    # A substitution may name a link target, which may name another.
    for _ in range(3):
        words = " ".join(words.lower().split())
        found = {name: source for name, source in definitions.items() if name in words and name not in needed}
        needed |= found
        words = " ".join(found.values())
    return rst_html(text, "\n".join(needed.values()))
