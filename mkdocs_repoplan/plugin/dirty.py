"""Keeps the wiki current under `--dirty`, which removes nothing and skips unchanged Markdown."""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File, Files

from mkdocs_repoplan.site.build import remove_assets_and_copies
from mkdocs_repoplan.site.handwritten import has_citations

_OUR_PAGE = re.compile(rb"repoplan-page[^<>]*data-slug=")


def remove_last_wiki(site: Path) -> None:
    """Remove the pages and source text of the last build, so that what the wiki has dropped does not stay."""
    remove_assets_and_copies(site)
    # A translated site has a folder for each further language.
    for page in [*site.glob("wiki/**/*.html"), *site.glob("*/wiki/**/*.html")]:
        if page.is_file() and _OUR_PAGE.search(page.read_bytes()):
            page.unlink()


def expire_citing_pages(files: Files) -> None:
    """Make the last build's pages that cite code look older than their sources, so they are built again."""
    for file in files.documentation_pages():
        built = Path(file.abs_dest_path)
        if built.is_file() and has_citations(built.read_text("utf-8", errors="replace")):
            _expire(file)
            # A list of posts in Material's blog shows only those that this build has read.
            for post in getattr(file.page, "posts", ()):
                _expire(post.file)


def _expire(file: File) -> None:
    """Set the time of a built page to 1970."""
    if Path(file.abs_dest_path).is_file():
        os.utime(file.abs_dest_path, (0, 0))
