"""Spares the theme its work on a page whose surroundings have not changed.

A page's *frame* is what the theme makes of it, with a mark in place of its content. It depends on the page's
headings and on the navigation, which most edits leave alone. This is only for the site that `repoplan build`
and `serve` configure themselves: elsewhere, a theme or a plugin may read the content, or anything else.
"""

from collections.abc import Iterable

from jinja2 import ChoiceLoader, DictLoader, Environment
from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.plugin.conversions import toc_tokens

_MARK = "<h1>repoplan-content</h1>"
"""Material adds a title to content that has none. Each of our pages has."""
_EMPTY_TEMPLATE = "repoplan-empty.html"


class Frames:
    """The frames of one build's pages."""

    def __init__(self, nav: Navigation, site_name: str, env: Environment, cache: Cache) -> None:
        """Take the content out of the pages, once all are converted. The theme passes over those we know."""
        assert env.loader
        env.loader = ChoiceLoader([env.loader, DictLoader({_EMPTY_TEMPLATE: ""})])
        self._cache = cache
        self._contents: dict[str, str] = {}
        self._keys: dict[str, object] = {}
        self._known: dict[str, str] = {}
        home = nav.homepage and nav.homepage.url
        surroundings = cache.fingerprint(ascii((site_name, home, _outline(nav.items))).encode())
        for page in nav.pages:
            self._contents[page.url], page.content = page.content or "", _MARK
            self._keys[page.url] = key = "frame", surroundings, page.url, toc_tokens(page.toc)
            if frame := cache.get(key, str):
                self._known[page.url] = frame
                page.meta["template"] = _EMPTY_TEMPLATE

    def fill(self, output: str, page: Page) -> str:
        """Return the whole page, given what the theme has made of it."""
        if page.url not in self._contents:
            return output
        frame = self._known.get(page.url) or self._cache.put(self._keys[page.url], output)
        return frame.replace(_MARK, self._contents[page.url], 1)


def _outline(items: Iterable[StructureItem]) -> list[object]:
    """Return all that the theme shows of the navigation."""
    return [
        (item.title, getattr(item, "url", None), _outline(getattr(item, "children", None) or ()))
        for item in items
    ]
