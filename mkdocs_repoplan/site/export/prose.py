"""Gives the Markdown of the authors' text, from the cache if there is one.

Only new text then needs `html`, whose parser takes longer to load than a few changed pages take to write.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from html import unescape
from typing import TYPE_CHECKING

from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.site.export.syntax import MarkdownFile, MarkdownPieces

if TYPE_CHECKING:
    from bs4 import Tag

    from mkdocs_repoplan.site.export.html import HtmlConverter


class ProseTag(Struct, frozen=True):
    """An outermost tag in a part of a line."""

    name: str
    text: str
    html: str
    """That whole part."""
    number: int
    """The tag's place among its texts and tags."""


class ProseConverter:
    """Converts the HTML that goes into one Markdown file. A `cache` is only for a plain `MarkdownFile`."""

    def __init__(self, file: MarkdownFile, cache: Cache | None) -> None:
        self._file = file
        self._cache = cache
        self._pieces = MarkdownPieces()

    def blocks(self, html: str) -> str:
        """Convert paragraphs, lists, tables and the like."""
        return self._converted(html, lambda: self._html.blocks(html))

    def split(self, html: str) -> list[str | ProseTag]:
        """Split a part of a line into plain text and outermost tags: `a <b>c</b>` gives "a " and the `b`."""
        if "<" not in html:
            return [unescape(html)]
        parts = self._cache.stored(_split, html) if self._cache else _split(html)
        return [
            part if isinstance(part, str) else ProseTag(*part, html, number)
            for number, part in enumerate(parts)
        ]

    def inline(self, tag: ProseTag, *, in_table: bool, text_before: str) -> str:
        """Convert one tag from `split`. `text_before` is the plain text that it follows."""

        def convert() -> str:
            parsed = _parse(tag.html)[tag.number]
            assert not isinstance(parsed, str)
            return self._html.inline(parsed, in_table=in_table, text_before=text_before)

        return self._converted((tag.html, tag.number, in_table, text_before), convert)

    def _converted(self, key: object, convert: Callable[[], str]) -> str:
        if not self._cache:
            return convert()
        key = "prose as Markdown", key
        known = self._cache.get(key, tuple[str, list[str]])
        return self._file.insert(*(known or self._cache.put(key, (convert(), self._pieces.take_urls()))))

    @cached_property
    def _html(self) -> HtmlConverter:
        from mkdocs_repoplan.site.export.html import HtmlConverter

        return HtmlConverter(self._pieces if self._cache else self._file)


def _split(html: str) -> list[str | tuple[str, str]]:
    return [part if isinstance(part, str) else (part.name, part.text) for part in _parse(html)]


@lru_cache(maxsize=2)
def _parse(html: str) -> list[str | Tag]:
    from mkdocs_repoplan.site.export.html import split_inline

    return split_inline(html)
