"""Reads hand-written pages: their headings, and citations such as `[text](code:Client.send)`."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pages.citations import Problem, cite_file, cite_symbol, verify
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.site_config.discovery import SiteConfig
from mkdocs_repoplan.site.code_links.html import links_in_html

if TYPE_CHECKING:
    from markdown_it.token import Token


@dataclass(frozen=True, slots=True)
class CodeLink:
    """A `code:` link whose target was found."""

    where: str
    """The file and line at which it is written."""
    citation: Citation


def resolve(typed: str, where: str, inventory: Inventory, graph: Graph) -> Citation | Problem:
    """Return the verified citation of the symbol or file that a `code:` link names."""
    typed = unquote(typed).strip()
    try:
        file = inventory.files.get(typed)
        citation = cite_file(file) if file else cite_symbol(graph.find(typed))
    except SymbolError as error:
        return Problem("code-link", where, str(error))
    problems = verify([(where, citation)], inventory)
    return problems[0] if problems else citation


def cite_code_links(
    page: str,
    where: str,
    inventory: Inventory,
    graph: Callable[[], Graph],
    show: Callable[[Citation, str], str],
) -> tuple[str, list[Problem]]:
    """Turn the `code:` links in a page's HTML into citations. One that fails is left as marked text.

    `show` makes the HTML of a citation, given the HTML that stood inside the link.
    """
    pieces, problems = [], []
    position = 0
    for link in links_in_html(page):
        found = resolve(link.target, where, inventory, graph())
        pieces.append(page[position : link.start])
        if isinstance(found, Citation):
            pieces.append(show(found, link.content))
        else:
            pieces.append(f'<span class="repoplan-unresolved">{link.content}</span>')
            problems.append(found)
        position = link.end
    return "".join([*pieces, page[position:]]), problems


def has_citations(page: str) -> bool:
    """Tell whether a built page shows anything that was looked up in the code, with or without success."""
    return "repoplan-cite" in page or "repoplan-unresolved" in page


def find_code_links(
    configs: Iterable[SiteConfig], inventory: Inventory, graph: Graph
) -> tuple[list[CodeLink], list[Problem]]:
    """Return the citations in the hand-written pages of these sites: those that hold, and those that fail."""
    # Imported here, so that a build does not load the parsers.
    from mkdocs_repoplan.site.code_links.sites import written_links

    links, problems = [], []
    for link in written_links(configs, inventory.root):
        where = f"{Path(os.path.relpath(link.file, inventory.root)).as_posix()}:{link.line}"
        found = resolve(link.target, where, inventory, graph)
        if isinstance(found, Problem):
            problems.append(found)
        else:
            links.append(CodeLink(where, found))
    return links, problems


def split_title(markdown: str) -> tuple[str, str]:
    """Return the Markdown of the level-1 heading that a text opens with, if it does, and all the rest."""
    first = next((token for token in _tokens(markdown) if token.type != "html_block"), None)
    if not (first and first.tag == "h1" and first.map):
        return "", markdown
    lines = markdown.split("\n")
    start, end = first.map
    return "\n".join(lines[start:end]), "\n".join(lines[:start] + lines[end:])


def headings_in(markdown: str) -> list[str]:
    """Return the text of each heading."""
    pairs = pairwise(_tokens(markdown))
    return [text.content for opening, text in pairs if opening.type == "heading_open"]


def _tokens(markdown: str) -> "list[Token]":
    # Only a wiki with notes needs this parser, which is slow to load.
    from markdown_it import MarkdownIt

    return MarkdownIt().parse(markdown)
