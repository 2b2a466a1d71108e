"""Reads hand-written pages: their headings, and citations such as `[text](code:Client.send)`."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from mkdocs_repoplan.errors import SymbolError
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.wiki.citations import Problem, cite_file, cite_symbol, verify
from mkdocs_repoplan.wiki.code_links.html import links_in_html
from mkdocs_repoplan.wiki.model import Citation

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdown", ".mkdn", ".mkd"}
_MYST_ROLE = "{repoplan}"
_LISTINGS = "code|sourcecode|raw"
# The first branch passes over literal text, which only shows a role.
_ROLE = re.compile(r"``(?:.|\n(?!\n))+?``|:repoplan:`([^`]+)`")
# A line of reStructuredText whose indented block is a listing or a comment.
_OPENS_LISTING = re.compile(
    rf"\.\. +(?:{_LISTINGS})[\w-]*::.*|(?!\.\. ).*::|(?P<comment>\.\. (?!.*::|[\[_]).*)"
)


@dataclass(frozen=True, slots=True)
class CodeLink:
    """A `code:` link that leads somewhere."""

    where: str
    citation: Citation


def resolve(typed: str, where: str, inventory: Inventory, graph: Graph) -> Citation | Problem:
    """Return the verified citation of the symbol or file that a `code:` link names."""
    typed = unquote(typed).strip()
    try:
        file = inventory.files.get(typed)
        citation = cite_file(file) if file else cite_symbol(graph.find(typed))
    except SymbolError as error:
        return Problem("code-link", where, str(error))
    return next(iter(verify([(where, citation)], inventory)), citation)


def cite_code_links(
    page: str, where: str, inventory: Inventory, graph: Graph, show: Callable[[Citation, str], str]
) -> tuple[str, list[Problem]]:
    """Turn the `code:` links in a page's HTML into citations. One that fails is left as marked text."""
    pieces, problems, position = [], [], 0
    for link in links_in_html(page):
        found = resolve(link.target, where, inventory, graph)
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
    docs: Path | None, inventory: Inventory, graph: Graph
) -> tuple[list[CodeLink], list[Problem]]:
    """Return the citations in the pages of `docs` and of Sphinx: those that hold, and those that fail."""
    files = {file for file in (docs.rglob("*") if docs else ()) if file.suffix in _MARKDOWN_SUFFIXES}
    links, problems = [], []
    for file in filter(Path.is_file, sorted({*files, *_sphinx_pages(inventory)})):
        name = Path(os.path.relpath(file, inventory.root)).as_posix()
        for line, typed in (_roles if file.suffix == ".rst" else _code_links)(read_text(file)):
            found = resolve(typed, f"{name}:{line}", inventory, graph)
            if isinstance(found, Problem):
                problems.append(found)
            else:
                links.append(CodeLink(f"{name}:{line}", found))
    return links, problems


def split_title(markdown: str) -> tuple[str, str]:
    """Return the Markdown of the level-1 heading that a text opens with, if it does, and all the rest."""
    first = next((token for token in MarkdownIt().parse(markdown) if token.type != "html_block"), None)
    if not (first and first.tag == "h1" and first.map):
        return "", markdown
    lines, (start, end) = markdown.split("\n"), first.map
    return "\n".join(lines[start:end]), "\n".join(lines[:start] + lines[end:])


def headings_in(markdown: str) -> list[str]:
    """Return the text of each heading."""
    pairs = pairwise(MarkdownIt().parse(markdown))
    return [text.content for opening, text in pairs if opening.type == "heading_open"]


def _sphinx_pages(inventory: Inventory) -> list[Path]:
    folders = tuple(
        path.removesuffix("conf.py")
        for path in inventory.files
        if path.rpartition("/")[2] == "conf.py" and "mkdocs_repoplan.sphinx" in inventory.text(path)
    )
    return [
        inventory.root / p for p in inventory.files if p.startswith(folders) and p.endswith((".rst", ".md"))
    ]


def _roles(rst: str) -> Iterator[tuple[int, str]]:
    lines, listing = [], None
    for line in rst.expandtabs().split("\n"):
        indent = len(line) - len(line.lstrip())
        if listing is not None and (indent > listing or not line.strip()):
            lines.append("")
            continue
        opening = _OPENS_LISTING.fullmatch(line.strip())
        listing = indent if opening else None
        lines.append("" if opening and opening["comment"] else line)
    text = "\n".join(lines)
    for role in _ROLE.finditer(text):
        if role[1]:
            yield text.count("\n", 0, role.start()) + 1, _role_target(role[1])


def _role_target(text: str) -> str:
    titled = re.fullmatch(r".+?<(.*)>", text, re.DOTALL)
    return titled[1] if titled else text


def _code_links(markdown: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    if "code:" not in markdown.lower() and _MYST_ROLE not in markdown:
        return
    # In MkDocs, indented text is far more often an admonition or a tab than code.
    for block in MarkdownIt().disable("code").parse(markdown):
        line, before = first_line + (block.map[0] if block.map else 0), ""
        if block.type == "fence" and re.match(rf"\{{(?!{_LISTINGS})[\w:-]+\}}", block.info):
            yield from _code_links(block.content, line + 1)
        for token in block.children or ():
            line += token.type in ("softbreak", "hardbreak")
            scheme, _, typed = str(token.attrs.get("href", "")).partition(":")
            if scheme.lower() == "code":
                yield line, typed
            elif token.type == "code_inline" and before.endswith(_MYST_ROLE):
                yield line, _role_target(token.content)
            before = token.content
