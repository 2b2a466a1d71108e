"""Turns the authors' own words, in documents and doc comments, into safe HTML."""

from mkdocs_repoplan.markup.docstrings import plain_summary, render_doc, summary
from mkdocs_repoplan.markup.links import Locate, repair_links
from mkdocs_repoplan.markup.model import Block, BlockKind, Document, Part
from mkdocs_repoplan.markup.reading import read_document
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
    "summary",
]
