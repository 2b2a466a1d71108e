"""Writes pages for a reader who has the repository but not the site, as an MCP client has.

A link to a file becomes the place itself, such as `shop/cart.py:L5-L8`, and pictures are left out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.export.markdown import MarkdownWriter
from mkdocs_repoplan.site.export.pages import FlatLinks, flat_site, require_citations
from mkdocs_repoplan.site.export.syntax import MarkdownFile, code_span, escape
from mkdocs_repoplan.site.templates import environment


@dataclass(frozen=True, slots=True)
class _FilePlace:
    path: str
    lines: str
    """Such as `L5-L8`. It is empty for the whole file."""

    def __str__(self) -> str:
        return f"{self.path}:{self.lines}" if self.lines else self.path


@dataclass(frozen=True)
class _PlaceLinks(FlatLinks):
    """Notes the file and lines that each URL stands for."""

    places: dict[str, _FilePlace] = field(default_factory=dict)

    def _source(self, path: str, fragment: str = "", line: int = 1) -> str:
        url = super()._source(path, fragment, line)
        self.places[url] = _FilePlace(path, fragment.removeprefix("#"))
        return url


class _PlainFile(MarkdownFile):
    def __init__(self, places: Mapping[str, _FilePlace]) -> None:
        super().__init__()
        self._places = places

    def image(self, description: str, url: str) -> str:
        return ""

    def _linked(self, label: str, url: str) -> str:
        place = self._places.get(url)
        if place is None:
            return super()._linked(label, url)
        # A label that only names the file, or the same lines, would say it twice.
        for name in (place.path, str(place)):
            if label in (escape(name), code_span(name, in_table=False, text_before="")):
                return str(place)
        return f"{label} ({place})"


class PlainPages:
    """The pages of a wiki, each written when it is asked for."""

    def __init__(self, pages: Sequence[Page], inventory: Inventory) -> None:
        self._links = _PlaceLinks(flat_site(pages, inventory, forge=None), "")
        self._templates = environment(None)

    def markdown(self, page: Page) -> str:
        """Return one page, once its citations are verified."""
        require_citations(page, self._links.site.inventory)
        return MarkdownWriter(self._links, self._templates, _PlainFile(self._links.places)).page(page)
