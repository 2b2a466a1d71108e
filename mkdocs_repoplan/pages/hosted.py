"""Finds the hosted documents: those of the repository that the site already shows in pages of its own.

If `docs/changes.md` includes `CHANGELOG.md`, the wiki links to that page and does not repeat the text.
"""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.repo.documents import document_kind
from mkdocs_repoplan.repo.model import Inventory

HOSTED = "hosted"
"""The key of the section that links to the site's own page for a document."""

# pymdownx.snippets on one line and as a block; markdown-include; the include-markdown plugin; Sphinx.
_INCLUDE = re.compile(
    r"""-8<-+[ \t]+["']([^"'\n:]+)|^-+8<-+[ \t]*\n\s*([^\n:]+)"""
    r"""|\{!\s*([^!\n]+)!|\{%-?\s*include\S*\s+["']([^"'\n]+)"""
    r"|^[ \t]*(?:\.\. include::|[`:]{3,}\{include\})[ \t]+(\S+)",
    re.MULTILINE,
)
# A page of such a name may well be about a feature of the product.
_VAGUE_NAMES = {"readme", "security", "history", "news"}


@dataclass(frozen=True, slots=True)
class SitePage:
    """A hand-written page of the site."""

    url: str
    file: Path
    text: str


def hosted_documents(pages: Iterable[SitePage], inventory: Inventory) -> dict[str, str]:
    """Return the URL of the site's page for each hosted document, by the document's path.

    Besides what `included_documents` finds, a page such as `contributing.md` stands for the standard document
    on that topic, whatever its text.
    """
    pages = list(pages)
    by_topic: dict[str, str] = {}
    for page in pages:
        topic = document_kind(page.file.name)
        if topic and topic in inventory.documents and page.file.stem.lower() not in _VAGUE_NAMES:
            by_topic.setdefault(inventory.documents[topic], page.url)
    return by_topic | included_documents(pages, inventory)


def included_documents(pages: Iterable[SitePage], inventory: Inventory) -> dict[str, str]:
    """Return the URL of the page for each file whose text the site shows.

    The page may be the file itself, a symbolic link to it or a copy of it, or may include it.
    """
    root = inventory.root.resolve()
    copies = {inventory.text(path).strip(): path for path in inventory.documents.values()}
    urls: dict[str, str] = {}
    for page in pages:
        names = [match[match.lastindex or 0].strip() for match in _INCLUDE.finditer(page.text)]
        included = [folder / name for name in names for folder in page.file.parents]
        for file in map(Path.resolve, (page.file, *included)):
            if file.is_relative_to(root) and (path := file.relative_to(root).as_posix()) in inventory.files:
                urls.setdefault(path, page.url)
        if original := copies.get(page.text.strip()):
            urls.setdefault(original, page.url)
    return urls


def without_self_link(page: Page, in_own_text: Container[str]) -> Page:
    """Drop a page's link to its document, where the user's own text on that page is the document."""
    if page.document is None or page.document not in in_own_text:
        return page
    sections = [
        replace(section, blocks=()) if section.key == HOSTED else section for section in page.sections
    ]
    return replace(page, sections=tuple(sections))
