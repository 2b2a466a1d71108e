"""Adds llms.txt (https://llmstxt.org) to a built site, and a Markdown copy beside each page of the wiki."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import msgspec

from mkdocs_repoplan.console import track
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.site.export.syntax import escape
from mkdocs_repoplan.site.fingerprint import fingerprint
from mkdocs_repoplan.site.links import ASSETS, Links, Site, page_path
from mkdocs_repoplan.site.render_cache import cached_render
from mkdocs_repoplan.site.templates import environment
from mkdocs_repoplan.state import write_atomically

log = logging.getLogger(__name__)

_INDEX = "llms.txt"
_RECORD = f"{ASSETS}/copies-v1.json"
"""Lists the files that we wrote, with their digests, so that no other file is ever removed."""


@dataclass(frozen=True)
class _CopyLinks(Links):
    """Makes links absolute where the site's address is known, since a copy is often read elsewhere."""

    site_url: str

    def to(self, url: str) -> str:
        return f"{self.site_url.rstrip('/')}/{url.removeprefix('./')}" if self.site_url else super().to(url)


def copy_texts(pages: Sequence[Page], site: Site, *, name: str, site_url: str) -> dict[str, str]:
    """Return the copies and llms.txt by URL. Call this before `write_assets`, as copies link to those."""
    urls = {page.slug: _copy_url(site.pages[page.slug], page.slug) for page in pages}
    # Copies link to each other, not to the pages.
    site = replace(site, pages={**site.pages, **urls})
    templates = environment(None)

    def copy(page: Page) -> str:
        def write(links: Links) -> str:
            # A build that finds every copy in the cache need not load this.
            from mkdocs_repoplan.site.export.markdown import MarkdownWriter

            return MarkdownWriter(links, templates, cache=site.inventory.cache).page(page)

        key = "copy", fingerprint(page, site.inventory.cache)
        return cached_render(key, _CopyLinks(site, urls[page.slug], site_url), str, write)

    texts = {urls[page.slug]: copy(page) for page in track(pages, "Copying pages")}
    texts[_INDEX] = templates.get_template("export/llms.txt.jinja").render(
        name=name, pages=pages, links=_CopyLinks(site, _INDEX, site_url), line=_line
    )
    return texts


def write_copies(texts: Mapping[str, str], folder: Path) -> None:
    """Write each of `copy_texts` where the site has no file yet."""
    written = {}
    for url, text in texts.items():
        if (file := folder / unquote(url)).exists():
            log.info("The site has its own %s, which is kept.", url)
        else:
            content = text.encode(errors="replace")
            write_atomically(file, content)
            written[unquote(url)] = hashlib.sha256(content).hexdigest()
    write_atomically(folder / _RECORD, json.dumps(written).encode())


def remove_copies(folder: Path) -> None:
    """Remove what the last build wrote, before one that does not empty the folder."""
    with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
        for name, digest in msgspec.json.decode((folder / _RECORD).read_bytes(), type=dict[str, str]).items():
            file = (folder / name).resolve()
            if file.is_relative_to(folder.resolve()) and file.is_file() and _digest(file) == digest:
                file.unlink()


def _copy_url(url: str, slug: str) -> str:
    """Return where the copy of the page at `url` goes: at its address with `.md` added."""
    if "#" in url:
        # In a site of one page, ours are fragments.
        return f"{page_path(slug)}.md"
    return f"{url}index.html.md" if url.endswith("/") else f"{url}.md"


def _line(text: str) -> str:
    """Make text safe as a part of one line of Markdown."""
    return escape(" ".join(text.split()))


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
