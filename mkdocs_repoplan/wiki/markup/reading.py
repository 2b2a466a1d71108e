"""Chooses the reader for a document."""

from mkdocs_repoplan.wiki.markup.markdown import read_markdown
from mkdocs_repoplan.wiki.markup.model import Document
from mkdocs_repoplan.wiki.markup.outline import assemble


def read_document(path: str, text: str) -> Document:
    """Split a file into parts and blocks."""
    return Document(path, tuple(assemble(read_markdown(text), text.split("\n"))))
