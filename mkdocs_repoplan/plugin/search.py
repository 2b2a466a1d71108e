"""Settles what MkDocs' search plugin reads of our pages. `site.search` has the wiki's own index."""

from collections.abc import Container
from copy import copy
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

_BOOST = 0.0001
"""In Material, this puts the title of a wiki page below any word in the user's own text."""


def searches_from_disk(config: MkDocsConfig) -> bool:
    """Tell whether the site can be opened from disk in Material, whose search then needs our help."""
    return config.theme.name == "material" and not config.use_directory_urls


def host_index(config: MkDocsConfig) -> Any:
    """Return what the search plugin adds pages to, or None in a site without search."""
    plugin = config.plugins.get("material/search") or config.plugins.get("search")
    return getattr(plugin, "search_index", None)


def is_excluded_from_search(page: Page) -> bool:
    """True if a page's front matter has Material's `search: {exclude: true}`."""
    options = page.meta.get("search")
    return isinstance(options, dict) and bool(options.get("exclude"))


def spare_host_index(config: MkDocsConfig, generated: Container[str], *, is_searched: bool) -> None:
    """Have the search plugin index only the titles of the `generated` pages, or not even those.

    A theme with a search of its own making cannot show our hits, and so it gets the pages whole.
    """
    index = host_index(config)
    shows_our_hits = config.theme.name == "material" or "search/main.js" in config.extra_javascript
    if not hasattr(index, "add_entry_from_context") or (is_searched and not shows_our_hits):
        return
    add = index.add_entry_from_context

    def add_page_or_title(page: Page) -> None:
        if page.file.src_uri not in generated:
            add(page)
        elif is_searched and not is_excluded_from_search(page):
            title_only = copy(page)
            title_only.content = f"<h1>{escape(str(page.title), quote=False)}</h1>"
            title_only.meta = {"search": {"boost": _BOOST}}
            add(title_only)

    index.add_entry_from_context = add_page_or_title


def copy_index_as_script(config: MkDocsConfig) -> None:
    """Write Material's index as the script that it loads in a page from disk."""
    file = Path(config.site_dir, "search", "search_index.json")
    if searches_from_disk(config) and file.is_file():
        file.with_suffix(".js").write_bytes(b"var __index = " + file.read_bytes())
