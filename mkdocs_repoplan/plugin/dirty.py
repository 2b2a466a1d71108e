"""Keeps citations current under `--dirty`, which skips a page unless its own Markdown has changed."""

import os
from pathlib import Path

from mkdocs.structure.files import File, Files

from mkdocs_repoplan.wiki.handwritten import has_citations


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
    if Path(file.abs_dest_path).is_file():
        os.utime(file.abs_dest_path, (0, 0))
