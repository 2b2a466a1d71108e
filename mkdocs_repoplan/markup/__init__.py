"""Turns the authors' own words, in documents and doc comments, into safe HTML.

- `read_document` splits a file into parts (a heading and what follows it) and blocks, which know their
  lines so that a page can cite them. `markdown` and `rst` are its readers; AsciiDoc is first rewritten as
  Markdown. A block is rendered only when it is asked for.
- `render_doc` and `summary` do the same for a doc comment. `doc_layout` and `doc_inline` rewrite each
  language's conventions as Markdown, so that one parser serves all.
- All HTML passes through `safe_html`, as the text may be a stranger's. Its links still lead to paths of
  the repository, until `repair_links` points them into the site.
"""

from mkdocs_repoplan.markup.docstrings import plain_summary, render_doc, sentences, summary
from mkdocs_repoplan.markup.links import Locate, repair_links
from mkdocs_repoplan.markup.loader import read_document
from mkdocs_repoplan.markup.model import Block, BlockKind, Document, Part
from mkdocs_repoplan.markup.safe_html import highlight

__all__ = [
    "Block",
    "BlockKind",
    "Document",
    "Locate",
    "Part",
    "highlight",
    "plain_summary",
    "read_document",
    "render_doc",
    "repair_links",
    "sentences",
    "summary",
]
