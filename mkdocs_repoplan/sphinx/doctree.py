"""Turns a drafted page into docutils' nodes: sections of our HTML, or plain nodes for other formats.

Sphinx needs real sections for its tables of contents and its search. So a page is cut at its headings
(`split_at_headings`), and the parts are nested by their levels (`nest_sections`). The HTML inside each is
passed on as it is for a website (`raw_nodes`), and is converted for LaTeX or a manual page (`plain_nodes`).
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from html import unescape
from itertools import dropwhile
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from docutils import nodes
from markdown_it import MarkdownIt
from sphinx.addnodes import pending_xref

from mkdocs_repoplan.site.render import PageDraft

OWN_TEXT = "<!--repoplan-own-text-->"
"""Holds the place of the user's text, which Sphinx has yet to read when a page is drafted."""

_MARKDOWN = MarkdownIt().enable("table")
_MARKS: dict[str, type[nodes.TextElement]] = {"em": nodes.emphasis, "i": nodes.emphasis}
_MARKS |= dict.fromkeys(("strong", "b", "th", "summary", "dt", "h1", "h2", "h3", "h4"), nodes.strong)
"""The node for each tag that emphasises its text."""
_INLINE = {"a", "abbr", "b", "br", "code", "del", "em", "i", "img", "kbd", "span", "strong", "sub", "sup"}
_INLINE |= {"td", "th"}


@dataclass(frozen=True, slots=True)
class PagePart:
    """A heading, and the HTML up to the next one."""

    level: int
    id: str
    title: str
    html: str


def split_at_headings(draft: PageDraft, title: str, cite_links: Callable[[str], str]) -> list[PagePart]:
    """Convert a draft to HTML, with a part for each heading that is not inside a list or a quote.

    The first part is the page's own, and bears `title` if the template prints none. `cite_links` is applied
    to the HTML before the placeholders are filled, so it sees only the template's own text.
    """
    tokens = _MARKDOWN.parse(draft.markdown)

    def html(start: int, end: int) -> str:
        return draft.fill(cite_links(_MARKDOWN.renderer.render(tokens[start:end], _MARKDOWN.options, {})))

    starts = [n for n, token in enumerate(tokens) if token.type == "heading_open" and token.level == 0]
    ends = [*starts, len(tokens)]
    has_title = starts[:1] == [0] and tokens[0].tag == "h1"
    parts = [] if has_title else [PagePart(1, "top", title, html(0, ends[0]))]
    seen: Counter[str] = Counter()
    for start, end in zip(starts, ends[1:], strict=True):
        # A heading is three tokens: its opening, its text and its closing.
        id = draft.anchor(re.sub(r"\W+", "-", tokens[start + 1].content.lower()).strip("-")) or "section"
        text = unescape(re.sub("<[^>]*>", "", html(start + 1, start + 2)))
        level = max(int(tokens[start].tag[1]), 2) if parts else 1
        parts.append(PagePart(level, f"{id}_{seen[id]}" if seen[id] else id, text, html(start + 3, end)))
        seen[id] += 1
    return parts


def take_own_text(doctree: nodes.document) -> nodes.section:
    """Take the user's text out of a document, as one section. It has a title if the text opens with one."""
    unseen = nodes.Invisible | nodes.docinfo | nodes.meta
    text = list(dropwhile(lambda node: isinstance(node, unseen), doctree.children))
    del doctree[len(doctree) - len(text) :]
    own = text.pop(0) if text and isinstance(text[0], nodes.section) else nodes.section()
    assert isinstance(own, nodes.section)
    own.extend(text)
    return own


def nest_sections(
    parts: list[PagePart], convert: Callable[[str], list[nodes.Node]], own: nodes.section
) -> nodes.section:
    """Return the page's section, with the others inside it. It takes the title and the text of `own`."""
    # The sections that are still open, with their levels. The first is the page's.
    outer: list[tuple[int, nodes.section]] = []
    own_title = own.pop(0) if own.children and isinstance(own[0], nodes.title) else None
    for part in parts:
        # Sphinx's search shows a title as HTML, where an invisible word joiner keeps `<` from opening a tag.
        title: nodes.Node = nodes.title("", part.title.replace("<", "<\N{WORD JOINER}"))
        if own_title and not outer:
            title = own_title
        before, own_text_mark, after = part.html.partition(OWN_TEXT)
        section = nodes.section("", title, *convert(before), ids=[part.id])
        if own_text_mark:
            section.extend([*own.children, *convert(after)])
        if not outer:
            section.update_basic_atts(own)
        while outer and outer[-1][0] >= part.level:
            outer.pop()
        if outer:
            outer[-1][1].append(section)
        outer.append((part.level, section))
    return outer[0][1]


def raw_nodes(html: str) -> list[nodes.Node]:
    """Pass HTML on, with the class by which themes know a table."""
    return [nodes.raw("", html.replace("<table>", '<table class="docutils">'), format="html")]


def plain_nodes(html: str, docnames: Container[str]) -> list[nodes.Node]:
    """Say the same without HTML. A diagram is its list of arrows, and a table a list of its rows."""
    soup = BeautifulSoup(html, "html.parser")
    for drawn in soup.select("svg, button, script, style, .repoplan-diagram summary"):
        drawn.extract()
    for caption in soup.select("figure > figcaption"):
        if caption.parent:
            caption.parent.insert(0, caption)
    for row in soup.select("tr"):
        for space in row.find_all(string=True, recursive=False):
            space.extract()
        for cell in [cell for cell in row.select(":scope > *") if cell.get_text(strip=True)][1:]:
            cell.insert_before(" \N{EM DASH} ")
    return list(_blocks(soup, docnames))


def _blocks(parent: Tag, docnames: Container[str]) -> Iterator[nodes.Node]:
    """Convert the children of a tag. Text and inline tags between two blocks become a paragraph."""
    line: list[nodes.Node] = []
    for child in parent.children:
        if not isinstance(child, Tag) or child.name in _INLINE:
            line += _inline(child, docnames)
            continue
        yield from _paragraph(line)
        line = []
        if child.name == "pre":
            code = child.get_text().rstrip()
            yield nodes.literal_block(code, code, language="text")
        elif child.name in ("ul", "ol", "table"):
            yield from _list(child, docnames)
        elif child.name in _MARKS:
            yield from _paragraph(_inline(child, docnames))
        else:
            yield from _blocks(child, docnames)
    yield from _paragraph(line)


def _list(tag: Tag, docnames: Container[str]) -> Iterator[nodes.Node]:
    """Yield a list of the items of a list, or of the rows of a table, unless there are none."""
    rows = tag.select(":scope > li, :scope > tr, :scope > * > tr")
    if not rows:
        return
    items = [nodes.list_item("", *_blocks(row, docnames)) for row in rows]
    if tag.name == "ol":
        yield nodes.enumerated_list("", *items, enumtype="arabic", prefix="", suffix=".")
    else:
        yield nodes.bullet_list("", *items, bullet="*")


def _paragraph(line: list[nodes.Node]) -> Iterator[nodes.Node]:
    """Yield a paragraph of these nodes, unless they are blank."""
    paragraph = nodes.paragraph("", "", *line)
    if not paragraph.astext().strip():
        return
    # In a manual page, a line that starts with a space is a break.
    first = next(paragraph.findall(nodes.Text))
    first.parent.replace(first, nodes.Text(first.lstrip()))
    yield paragraph


def _inline(element: object, docnames: Container[str]) -> list[nodes.Node]:
    """Convert text or an inline tag. A link is kept if it leads to the web or to one of `docnames`."""
    if not isinstance(element, Tag):
        return [nodes.Text(re.sub(r"\s+", " ", element))] if type(element) is NavigableString else []
    if element.name in ("br", "img"):
        return [nodes.Text(str(element.get("alt", " ")))]
    if element.name == "code":
        return [nodes.literal("", " ".join(element.get_text().split()))]
    inner = [node for child in element.children for node in _inline(child, docnames)]
    href = str(element.get("href", ""))
    if re.match("https?://|mailto:", href):
        return [nodes.reference("", "", *inner, refuri=href)]
    if (name := unquote(href.partition("#")[0])) in docnames:
        text = nodes.inline("", element.get_text())
        return [
            pending_xref("", text, refdomain="std", reftype="doc", reftarget=f"/{name}", refexplicit=True)
        ]
    return [_MARKS[element.name]("", "", *inner)] if element.name in _MARKS else inner
