"""Spares MkDocs converting the Markdown of a wiki page that it has converted before.

That Markdown holds only headings and placeholders, unless the user has added to it. So it has no link for
MkDocs to check, and its HTML depends on nothing but the Markdown extensions and their options.
"""

import json
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, get_toc
from msgspec import Struct

from mkdocs_repoplan.cache import Cache

_KNOWN_PACKAGES = ("markdown.", "pymdownx.", "material.extensions.")
"""Their extensions and functions act on nothing but the text. Another may collect headings, or read files."""


class _Conversion(Struct, array_like=True):
    """All that `Page.render` finds out."""

    html: str
    contents: list[Any]
    title: str | None
    anchors: list[str]


def converter_key(config: MkDocsConfig) -> str | None:
    """Return a text that states how Markdown is converted, or None if that cannot be told."""
    if not all(map(_is_known, config.markdown_extensions)):
        return None
    options = config.mdx_configs or {}
    if options.get("pymdownx.snippets", {}).get("auto_append"):
        return None
    try:
        return json.dumps([config.markdown_extensions, options], default=_describe_function)
    except (TypeError, ValueError):
        return None


def reuse_conversion(page: Page, converter: str, cache: Cache) -> None:
    """Have the page's next conversion taken from the cache, or stored there."""

    def render(config: MkDocsConfig, files: Files) -> None:
        del vars(page)["render"]
        key = "conversion", converter, cache.fingerprint(str(page.markdown).encode(errors="surrogatepass"))
        if known := cache.get(key, _Conversion):
            page.content, page.toc = known.html, get_toc(known.contents)
            page._title_from_render, page.present_anchor_ids = known.title, set(known.anchors)
            return
        page.render(config, files)
        anchors = sorted(page.present_anchor_ids or ())
        cache.put(
            key, _Conversion(page.content or "", toc_tokens(page.toc), page._title_from_render, anchors)
        )

    # Another plugin may have its own way to convert a page.
    if type(page).render.__module__ == Page.__module__:
        vars(page).setdefault("render", render)


def toc_tokens(contents: Iterable[AnchorLink]) -> list[dict[str, object]]:
    """Return a table of contents as the data from which MkDocs makes one."""
    return [
        {"name": entry.title, "id": entry.id, "level": entry.level, "children": toc_tokens(entry.children)}
        for entry in contents
    ]


def _is_known(extension: object) -> bool:
    """Python-Markdown's own extensions have short names. MkDocs has imported them to check its settings."""
    is_built_in = f"markdown.extensions.{extension}" in sys.modules
    return isinstance(extension, str) and (is_built_in or extension.startswith(_KNOWN_PACKAGES))


def _describe_function(value: Any) -> object:
    """Name a function among an extension's options, if its package's version says what it does."""
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    name = f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', '<object>')}"
    if not name.startswith(_KNOWN_PACKAGES) or "<" in name:
        raise TypeError(name)
    return name
