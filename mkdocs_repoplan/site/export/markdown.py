"""Spells HTML as Markdown that forges and Python-Markdown read alike, and in which text stays text."""

import re
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(
    r"[\\`*\[\]<{|~^$]|&(?=#|\w|$)|(?<![^\W_])_|_(?![^\W_])|!$|#(?=\s*$)|([=+])(?=\1)|(?<![\w:]):(?=[\w+-]+:)"
)
_BLOCK_MARKUP = re.compile(r"^(\s*)([-+=#>:!?/]|\d+[.)](?=\s|$))")
# Jinja, Liquid and snippets act even inside fences.
_ACTS_IN_CODE = re.compile(r"\{[{%#]|-8<-")
_BREAKS_SPAN = re.compile(r"`|\\$|\]:|<[!?]")
# Python-Markdown without superfences reads a fence in a list or quote as running text.
_BREAKS_NESTED_FENCE = re.compile(r"[<{`]|\][(:]")
# Marks both ends of a code span, since two that touch would read as one.
_EDGE = "\0"
_NOTES = frozenset({"admonition", "repoplan-model"})
_TITLES = frozenset({"admonition-title", "repoplan-model-mark"})
_PLAINER = {"details": "div", "dd": "div", "tt": "code"}


class _Tag(Tag):
    def find_parent(self, name: Any = None, *values: Any, **named: Any) -> Any:
        # Markdownify asks this of every tag, and the general search is much slower.
        if isinstance(name, str) and not values and not named:
            return next((parent for parent in self.parents if parent.name == name), None)
        return super().find_parent(name, *values, **named)


def parse(html: str) -> BeautifulSoup:
    """Read HTML, without the characters that XML forbids and Markdown parsers keep for themselves."""
    return BeautifulSoup(_CONTROL.sub("", html), "html.parser", element_classes={Tag: _Tag})


def from_html(html: str) -> str:
    """Convert sanitised HTML."""
    return to_markdown(parse(html))


def to_markdown(soup: BeautifulSoup) -> str:
    """Convert parsed HTML, which is changed on the way."""
    # One walk, since selectors would take a third of the conversion's time.
    for tag in soup.find_all():
        classes = tag.get_attribute_list("class")
        if tag.name == "div" and not _NOTES.isdisjoint(classes):
            tag.name = "blockquote"
        elif tag.name in ("summary", "dt") or not _TITLES.isdisjoint(classes):
            for bold in tag.find_all(("strong", "b")):
                bold.unwrap()
            tag.wrap(soup.new_tag("p"))
            tag.name = "strong"
        else:
            tag.name = _PLAINER.get(tag.name, tag.name)
    soup.smooth()
    converter = _Converter()
    text = converter.convert_soup(soup).replace(_EDGE * 2, "<!-- -->").replace(_EDGE, "")
    addresses = "".join(f"[{number}]: {url}\n" for url, number in converter.addresses.items())
    return f"{text}\n\n{addresses}" if addresses else f"{text}\n"


def escape(text: str) -> str:
    """Spell text so that it stays text within a line."""
    # Python-Markdown takes a backslash before few characters, and Jinja before none.
    return _MARKUP.sub(lambda found: f"\\{found[0]}" if found[0] in "\\`*_#!" else _entity(found[0]), text)


def _entity(character: str) -> str:
    return {"<": "&lt;", "&": "&amp;"}.get(character, f"&#{ord(character)};")


def _inert(code: str) -> str:
    """Return code as HTML, for where no Markdown can hold it safely."""
    return f"<code>{_MARKUP.sub(lambda found: _entity(found[0]), code)}</code>"


def _target(url: object) -> str:
    return quote(str(url), safe="/:?#@&=+,;%")


class _Converter(MarkdownConverter):
    def __init__(self) -> None:
        super().__init__(heading_style="atx", bullets="-", wrap=True, wrap_width=None)
        self.addresses: dict[str, int] = {}
        """Web addresses are long, so they are numbered and stand at the end."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escape(text)

    def process_text(self, el: NavigableString, parent_tags: Any = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        before = el.previous_sibling
        follows_words = isinstance(before, Tag) and before.name in ("a", "code", "strong", "em")
        if follows_words or not parent_tags.isdisjoint({"_noformat", "_inline", "a"}):
            return text
        return _BLOCK_MARKUP.sub(lambda found: found[1] + found[2][:-1] + _entity(found[2][-1]), text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        label = " ".join(text.split())
        if "_noformat" in parent_tags or not label or not el.get("href"):
            return text
        url = _target(el["href"])
        target = (
            f"[{self.addresses.setdefault(url, len(self.addresses) + 1)}]" if "://" in url else f"({url})"
        )
        return f"{' ' * text[0].isspace()}[{label}]{target}{' ' * text[-1].isspace()}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"![{escape(' '.join(str(el.get('alt', '')).split()))}]({_target(el.get('src', ''))})"

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = " ".join(el.get_text().split())
        if "_noformat" in parent_tags or not code:
            return " " * bool(text)
        # In a table, GitHub wants a backslash before a bar, and Python-Markdown would show it.
        splits_cell = "|" in code and "table" in parent_tags
        # GitHub would take the opening backtick for a part of the address.
        ends_address = "<" in code and re.search(r"(www\.|://)\S*$", str(el.find_previous(string=True)))
        if splits_cell or ends_address or _ACTS_IN_CODE.search(code) or _BREAKS_SPAN.search(code):
            return _inert(code)
        return f"{_EDGE}`{code}`{_EDGE}"

    convert_kbd = convert_samp = convert_code

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not parent_tags.isdisjoint({"_inline", "a", "strong", "b", "em", "i", "del", "s"}):
            return f" {self.convert_code(el, text, parent_tags)} "
        code = el.get_text().strip("\n")
        is_nested = not parent_tags.isdisjoint({"li", "blockquote"})
        if _ACTS_IN_CODE.search(code) or (is_nested and _BREAKS_NESTED_FENCE.search(code)):
            html = _inert(code).replace("\n", "&#10;" if is_nested else "\n")
            return f"\n\n<pre>{html}</pre>\n\n"
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        language = re.fullmatch(r"[\w+#.-]+", str((el.parent or el).get("data-language", "")))
        # Hosts would draw these, not show them.
        name = language[0] if language and language[0].lower() not in ("mermaid", "math") else ""
        return f"\n\n{fence}{name}\n{code}\n{fence}\n\n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Python-Markdown wants four spaces, and a blank line after an item of several blocks.
        padding = " " if el.parent and el.parent.name == "ol" else "  "
        text = re.sub(r"\n(?=.)", f"\n{padding}", text.strip())
        item: str = super().convert_li(el, text, parent_tags)  # type: ignore[misc]
        return item + "\n" * ("\n\n" in text)
