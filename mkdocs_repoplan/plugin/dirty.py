"""Keeps the wiki current under `--dirty`, which removes nothing and skips unchanged Markdown."""

import os
import re
from collections.abc import Mapping
from html import unescape
from pathlib import Path

from mkdocs.structure.files import Files

from mkdocs_repoplan.site.build import remove_assets_and_copies
from mkdocs_repoplan.site.handwritten import has_citations

_OUR_PAGE = re.compile(r"""repoplan-page[^<>]*data-slug=["']?([^"'\s<>]+)""")
_TITLE = re.compile(r"<h1[^<>]*>(?:<a [^<>]*>)?([^<>]*)")


def remove_last_wiki(site: Path, titles: Mapping[str, str | None]) -> None:
    """Remove the pages and source text of the last build, so that what the wiki has dropped does not stay.

    `titles` has this build's by slug, with None where the user has given one. The navigation of the site's
    own pages names the wiki's, so they are all built again if a slug is gone or a title is new.
    """
    remove_assets_and_copies(site)
    last_slugs: set[str] = set()
    last_titles: set[str] = set()
    # A translated site has a folder for each further language.
    for page in [*site.glob("wiki/**/*.html"), *site.glob("*/wiki/**/*.html")]:
        html = page.read_text("utf-8", errors="replace") if page.is_file() else ""
        if ours := _OUR_PAGE.search(html):
            last_slugs.add(unescape(ours[1]))
            last_titles.update(unescape(title).strip() for title in _TITLE.findall(html))
            page.unlink()
    has_new_title = any(title and title not in last_titles for title in titles.values())
    if last_slugs and (has_new_title or last_slugs - titles.keys()):
        for page in site.rglob("*.html"):
            _expire(page)


def expire_citing_pages(files: Files) -> None:
    """Make the last build's pages that cite code look older than their sources, so they are built again."""
    for file in files.documentation_pages():
        built = Path(file.abs_dest_path)
        if built.is_file() and has_citations(built.read_text("utf-8", errors="replace")):
            _expire(built)
            # A list of posts in Material's blog shows only those that this build has read.
            for post in getattr(file.page, "posts", ()):
                _expire(Path(post.file.abs_dest_path))


def _expire(built: Path) -> None:
    """Set the time of a built page to 1970."""
    if built.is_file():
        os.utime(built, (0, 0))
