"""Finds what the authors themselves say about a page's code."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.manual import opening_paragraph
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.markup import BlockKind
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.components.manual import chapters
from mkdocs_repoplan.pages.components.model import Component, named, words
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.dependencies import files_under
from mkdocs_repoplan.pages.model import Block, Citation, Line, Paragraph, Prose
from mkdocs_repoplan.pages.sections import first_sentence, quote, summarise
from mkdocs_repoplan.planning.model import PageKind, PlannedPage

_READMES = [
    name + end for name in ("README", "Readme", "readme") for end in (".md", ".rst", ".adoc", ".txt", "")
]
LEAD_IN = (":", "...")
_LEAD = 1.3
_ENOUGH = 500
_MAX_LISTING = 15
_FEWEST_WORDS = 3


@dataclass(frozen=True, slots=True)
class Opening:
    """The first words of a page."""

    blocks: tuple[Block, ...]
    sentence: Line
    """What stands for them in a list of pages."""
    source: Citation
    piece: Symbol | None = None
    """The definition whose first paragraph is borrowed, where nothing speaks for the whole."""


def opening(component: Component) -> Opening | None:
    """Return the words of the package, its README or manifest, its main module or piece, or the manual."""
    page, homes = component.page, component.context.homes.by_file
    # The package's words are about the whole, not about what the other pages have left of it.
    if page.kind is PageKind.REMAINDER and len(page.files) < len(homes):
        return None
    return next(_openings(component), None)


def tagline(page: PlannedPage, context: PageContext) -> Line:
    """Return one sentence on a page: a purpose that someone wrote, else the authors' first."""
    if page.purpose and not page.has_stock_purpose:
        return (page.purpose,)
    found = opening(Component(page, context))
    return found.sentence if found else ()


def doc_opening(symbol: Symbol, context: PageContext) -> list[markup.Block]:
    """Return a doc's first whole blocks, up to its first heading or parameter."""
    taken: list[markup.Block] = []
    language = context.inventory.files[symbol.path].language
    for block in context.inventory.cache.stored(markup.render_doc, symbol.doc, language):
        if block.kind is BlockKind.DECORATION or (not taken and block.kind is not BlockKind.PARAGRAPH):
            continue
        is_full = sum(len(block.text) for block in taken) >= _ENOUGH
        is_long = block.kind is not BlockKind.PARAGRAPH and block.text.count("\n") > _MAX_LISTING
        is_heading = re.match(r"<h\d|<p><strong>[^<]*</strong></p>", block.html)
        if is_full or is_long or is_heading or block.kind in (BlockKind.PARAMETERS, BlockKind.OTHER):
            break
        taken.append(block)
    while taken and taken[-1].text.endswith(LEAD_IN):
        taken.pop()
    return taken


def _openings(component: Component) -> Iterator[Opening]:
    context, files = component.context, component.files
    depth = min((file.path.count("/") for file in files), default=0)
    top = [
        context.graph.symbols[f.path]
        for f in files
        if f.path.count("/") == depth and f.path in context.graph.symbols
    ]
    packages = [s for s in top if PurePosixPath(s.path).stem in INDEX_STEMS or s.doc.startswith("Package ")]
    if len({posixpath.dirname(package.path) for package in packages}) == 1:
        yield from _from_modules(packages, context)
    for folder in _own_folders(component.page, context):
        yield from _from_folder(folder, context)
    modules = [file for file in files if PurePosixPath(file.path).stem not in INDEX_STEMS]
    start = component.main_definition
    if start and _stands_for_page(start, component):
        yield from _from_modules([context.graph.symbols[start.path]], context)
        runner_up = max(
            (component.score(piece) for piece in component.definitions if piece is not start), default=0
        )
        leads = start.kind in CLASSES and (
            component.score(start) >= _LEAD * runner_up or component.subtypes(start)
        )
        if leads or words(start.name) & component.subject:
            yield from _from_piece(start, context)
    elif len(modules) == 1 and not context.children(component.page.slug):
        yield from _from_modules([s for s in top if s.path == modules[0].path], context)
    for chapter in chapters(component)[:1]:
        if block := opening_paragraph(chapter, context.inventory):
            source = Citation(chapter.path, block.start, block.end)
            yield Opening(quote([block], chapter.path), first_sentence(block.text, chapter.path), source)


def _stands_for_page(start: Symbol, component: Component) -> bool:
    """One among many of its kind does not: it must be the page's namesake, or its file much of the page."""
    files = component.context.citable(files_under(component.page, component.context))
    is_large = component.context.inventory.files[start.path].lines * 2 >= sum(file.lines for file in files)
    names = (words(start.name) - {"base"}, words(PurePosixPath(start.path).stem))
    return is_large or any(name and name <= component.subject for name in names)


def _from_piece(piece: Symbol, context: PageContext) -> Iterator[Opening]:
    for first in doc_opening(piece, context)[:1]:
        name = () if piece.name in first.text.split()[:3] else (named(piece), ": ")
        sentence = (*name, *summarise(piece, context))
        whole = (*name, Prose(first.html.strip().removeprefix("<p>").removesuffix("</p>"), piece.path))
        line = sentence if first.text.endswith(LEAD_IN) else whole
        yield Opening((Paragraph(line),), sentence, cite_symbol(piece), piece)


def _from_modules(modules: Sequence[Symbol], context: PageContext) -> Iterator[Opening]:
    for module in modules:
        blocks = doc_opening(module, context)
        if sum(len(block.text.split()) for block in blocks) >= _FEWEST_WORDS:
            sentence = first_sentence(blocks[0].text, module.path)
            yield Opening(quote(blocks, module.path), sentence, cite_symbol(module))


def _from_folder(folder: str, context: PageContext) -> Iterator[Opening]:
    manifests = (m for m in context.inventory.manifests if posixpath.dirname(m.path) == folder)
    described = next((manifest for manifest in manifests if manifest.description), None)
    for readme in context.citable(f"{folder}/{name}" for name in _READMES):
        if blocks := context.analysis.document(readme.path).introduction():
            first = described.description if described else blocks[0].text
            source = Citation(readme.path, blocks[0].start, blocks[-1].end)
            yield Opening(quote(blocks, readme.path), first_sentence(first, readme.path), source)
    if described:
        line = (described.description,)
        yield Opening((Paragraph(line),), line, cite_file(context.inventory.files[described.path]))


def _own_folders(page: PlannedPage, context: PageContext) -> Iterator[str]:
    """Yield the folders that hold all of a page's code and no other page's, innermost first."""
    own = set(files_under(page, context))
    folder = posixpath.commonpath([posixpath.dirname(path) for path in own]) if own else ""
    while folder and all(path in own for path in context.homes.by_file if path.startswith(f"{folder}/")):
        yield folder
        folder = posixpath.dirname(folder)
