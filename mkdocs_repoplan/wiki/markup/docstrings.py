"""Renders docstrings and doc comments."""

from html import escape

from mkdocs_repoplan.wiki.markup.markdown import markdown_blocks, new_parser
from mkdocs_repoplan.wiki.markup.model import Block

_PARSER = new_parser(html=False)


def render_doc(doc: str, language: str) -> tuple[Block, ...]:
    """Return a doc comment's blocks."""
    return tuple(markdown_blocks(doc, _PARSER))


def summary(doc: str, language: str) -> str:
    """Return the first paragraph as inline HTML."""
    return escape(plain_summary(doc, language))


def plain_summary(doc: str, language: str) -> str:
    """Return the first paragraph as text."""
    return " ".join(doc.partition("\n\n")[0].split())
