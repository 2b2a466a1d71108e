"""Converts the authors' text to Markdown. A `Prose` record holds it as sanitised HTML.

markdownify does the structure. Text, code and links are spelled by `syntax`, so that text stays text.
"""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from mkdocs_repoplan.site.export.syntax import (
    WORD_TAGS,
    MarkdownFile,
    code_block,
    code_span,
    escape,
    escape_line_start,
    without_controls,
)

_PLAINER_TAGS = {"details": "div", "dd": "div", "tt": "code"}
# Inside these a line cannot break. markdownify calls headings and table cells `_inline`.
_SINGLE_LINE_PARENTS = {"_inline", "a", "strong", "b", "em", "i", "del", "s"}


class HtmlConverter(MarkdownConverter):
    """Converts the HTML that goes into one Markdown file. markdownify calls `convert_TAG` for each tag."""

    def __init__(self, file: MarkdownFile) -> None:
        super().__init__(heading_style="atx", bullets="-", wrap=True, wrap_width=None)
        self._file = file
        self._text_before = ""

    def blocks(self, html: str) -> str:
        """Convert paragraphs, lists, tables and the like."""
        self._text_before = ""
        return self.convert_soup(_parse(html)).strip()

    def inline(self, tag: Tag, *, in_table: bool, text_before: str) -> str:
        """Convert one tag from `split_inline`. `text_before` is the plain text that it follows."""
        self._text_before = text_before
        parents = {"table", "_inline"} if in_table else set()
        markdown: str = self.process_tag(tag, parents)  # type: ignore[attr-defined]
        return markdown

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escape(text)

    def process_text(self, el: NavigableString, parent_tags: Any = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        before = el.previous_sibling
        follows_words = isinstance(before, Tag) and before.name in WORD_TAGS
        if follows_words or not parent_tags.isdisjoint({"_noformat", "_inline", "a"}):
            return text
        return escape_line_start(text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_noformat" in parent_tags else self._file.link(text, str(el.get("href", "")))

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return self._file.image(str(el.get("alt", "")), str(el.get("src", "")))

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = el.get_text()
        if "_noformat" in parent_tags or not code.strip():
            # Code inside code is written with the outer tag.
            return " " if text else ""
        # Looking back is slow, and matters only to code that could be taken for HTML.
        before = str(el.find_previous(string=True) or self._text_before) if "<" in code else ""
        return code_span(code, in_table="table" in parent_tags, text_before=before)

    convert_kbd = convert_samp = convert_code

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not parent_tags.isdisjoint(_SINGLE_LINE_PARENTS):
            return f" {self.convert_code(el, text, parent_tags)} "
        language = str((el.parent or el).get("data-language", ""))
        is_nested = not parent_tags.isdisjoint({"li", "blockquote"})
        return f"\n\n{code_block(el.get_text(), language, is_nested=is_nested)}\n\n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Python-Markdown wants four spaces, and a blank line after an item of several blocks.
        padding = " " if el.parent and el.parent.name == "ol" else "  "
        text = re.sub(r"\n(?=.)", f"\n{padding}", text.strip())
        item: str = super().convert_li(el, text, parent_tags)  # type: ignore[misc]
        return f"{item}\n" if "\n\n" in text else item


def split_inline(html: str) -> list[str | Tag]:
    """Split a part of a line into plain text and outermost tags."""
    parts: list[str | Tag] = []
    for child in list(_parse(html).children):
        if isinstance(child, Tag):
            parts.append(child.extract())
        elif type(child) is NavigableString:
            parts.append(str(child))
    return parts


class _FastTag(Tag):
    def find_parent(self, name: Any = None, *values: Any, **named: Any) -> Any:
        # markdownify asks this of every tag, and the general search is much slower.
        if isinstance(name, str) and not values and not named:
            return next((parent for parent in self.parents if parent.name == name), None)
        return super().find_parent(name, *values, **named)


def _parse(html: str) -> BeautifulSoup:
    """Read HTML, and replace the tags that Markdown lacks: a note becomes a quote, and its title bold."""
    soup = BeautifulSoup(without_controls(html), "html.parser", element_classes={Tag: _FastTag})
    # One walk, since selectors would take a third of the conversion's time.
    for tag in soup.find_all():
        classes = tag.get_attribute_list("class")
        if tag.name == "div" and "admonition" in classes:
            tag.name = "blockquote"
        elif tag.name in ("summary", "dt") or "admonition-title" in classes:
            for bold in tag.find_all(("strong", "b")):
                bold.unwrap()
            tag.wrap(soup.new_tag("p"))
            tag.name = "strong"
        else:
            tag.name = _PLAINER_TAGS.get(tag.name, tag.name)
    soup.smooth()
    return soup
