"""Chooses the reader for a document."""

import logging
import re
from itertools import islice
from pathlib import PurePosixPath

from mkdocs_repoplan.markup.asciidoc import asciidoc_as_markdown
from mkdocs_repoplan.markup.dialects import without_generator_lines
from mkdocs_repoplan.markup.markdown import read_markdown
from mkdocs_repoplan.markup.model import Document
from mkdocs_repoplan.markup.outline import group_into_parts
from mkdocs_repoplan.repo.text import with_line_feeds

log = logging.getLogger(__name__)

MAX_CHARACTERS = 300_000
MAX_BLOCKS = 2000
_MARKDOWN = {".md", ".markdown", ".mdx", ".mdown", ".mkd"}
_LOOKS_LIKE_RST = re.compile(r"^\.\. [\w|]|\w::\n\n |:\w+:`|`_\b|^(~{5,}|\*{5,})\n\n", re.M)


def read_document(path: str, text: str) -> Document:
    """Split a file into parts and blocks. Plain text is read as the markup that it resembles."""
    text = with_line_feeds(text)
    if len(text) > MAX_CHARACTERS:
        log.info("Only the first %s characters of %s are read.", f"{MAX_CHARACTERS:,}", path)
        text = text[: text.rfind("\n", 0, MAX_CHARACTERS) + 1]
    suffix = PurePosixPath(path).suffix.lower()
    lines = text.split("\n")
    if suffix in (".adoc", ".asciidoc"):
        outline = read_markdown(asciidoc_as_markdown(lines))
    elif suffix in (".rst", ".rest") or (suffix not in _MARKDOWN and _LOOKS_LIKE_RST.search(text)):
        from mkdocs_repoplan.markup.rst import read_rst

        outline = read_rst(lines)
    else:
        outline = read_markdown(without_generator_lines(lines, is_mdx=suffix == ".mdx"))
    parts = tuple(group_into_parts(islice(outline, MAX_BLOCKS), lines))
    if next(outline, None):
        log.info("Only the first %s headings and blocks of %s are read.", f"{MAX_BLOCKS:,}", path)
    return Document(path, parts)
