"""Finds the `code:` links in HTML. A build and `check` both ask here, so they agree on what a link is."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

SCHEME = "code:"
# Parsing is slow, and most pages have no such link. A pattern that starts with a sign is found soonest.
_MAY_HAVE_LINK = re.compile(r""":(?<=[=\s"']code:)""", re.IGNORECASE)
_ADDRESS = re.compile(r"""href\s*=[\s"']*code:""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class HtmlLink:
    """An `<a>` element that leads to code."""

    target: str
    """What follows `code:`."""
    content: str
    """The HTML between the two tags."""
    start: int
    end: int
    """The offsets of the whole element in the page."""


def links_in_html(page: str) -> list[HtmlLink]:
    """Return the links in order. What stands in a comment, a script or a code block is no link."""
    if not (_MAY_HAVE_LINK.search(page) and _ADDRESS.search(page)):
        return []
    finder = _LinkFinder(page)
    finder.feed(page)
    finder.close()
    return finder.links


class _LinkFinder(HTMLParser):
    """Collects the links with their offsets, so that a caller can replace them in place."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.links: list[HtmlLink] = []
        self._page = page
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", page))]
        self._target: str | None = None
        self._start = self._content_start = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "a":
            return
        address = (dict(attrs).get("href") or "").strip()
        self._target = address[len(SCHEME) :] if address.lower().startswith(SCHEME) else None
        self._start = self._position()
        self._content_start = self._start + len(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._target is not None:
            closing = self._position()
            content = self._page[self._content_start : closing]
            end = self._page.index(">", closing) + 1
            self.links.append(HtmlLink(self._target, content, self._start, end))
            self._target = None

    def _position(self) -> int:
        """Return the offset in the page of the tag that is being handled."""
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
