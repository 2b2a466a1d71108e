"""Finds the authors' words on what a page's code is for.

A wrong opening is worse than none, so each source must be about the page as a whole: the doc of a package,
README or manifest whose folder is the page's, a guide on the page's subject, or the doc of a file or
definition that the page is named after or mostly consists of.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.passages import Passage
from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.markup import BlockKind
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, named, words
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.dependencies import files_under
from mkdocs_repoplan.pages.guides.placement import document_name
from mkdocs_repoplan.pages.guides.subjects import subject_of, telling_words
from mkdocs_repoplan.pages.model import Block, Citation, Line, Paragraph, Prose
from mkdocs_repoplan.pages.restatement import new_words
from mkdocs_repoplan.pages.sections import (
    doc_blocks,
    doc_paragraph,
    first_sentence,
    inner_html,
    quote,
    summarise,
)
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.planning.parts import module_name
from mkdocs_repoplan.repo.model import folders_above

_READMES = [
    name + end for name in ("README", "Readme", "readme") for end in (".md", ".rst", ".adoc", ".txt", "")
]
_LEAD_IN = (":", "...")
_LEAD = 1.3
"""A class that is so many times as important as the next definition speaks for its file."""
_ENOUGH = 500
"""The characters after which an opening takes no further block."""
_MAX_LISTING = 15
_FEWEST_WORDS = 3
_FEWEST_NEW_WORDS = 2
"""A docstring such as "Order holds information about an order" only repeats the name."""
_MOST = 0.8
"""A folder is a page's if each has this share of the other's files."""
_FIRST_WORDS = 8
"""A paragraph that explains a subject names it so early."""
_ABOUT_THE_DOCUMENT = re.compile(
    r"\b(this|the following) (page|document|guide|section|chapter|tutorial|part)\b|\b(below|above)\b", re.I
)
_TOUR = re.compile(r"\b(features|concepts|glossary|terminology|overview|introduction)$", re.I)
_DEFINITION = re.compile(r"([\w -]{1,40}?) (is an?|are(?! \w+ed\b)|represents?|lets?|allows?) ")
_PROVENANCE = re.compile(r"(adapted|copied|taken|borrowed|ported) from|based on|inspired by|see\b", re.I)
_ROLE_SUFFIX = re.compile(r"(Controller|Resource|ViewSet|Service|Handler|Manager)$")


@dataclass(frozen=True, slots=True)
class Opening:
    """The first words of a page."""

    blocks: tuple[Block, ...]
    sentence: Line
    """What stands for them in a list of pages."""
    source: Citation
    definition: Symbol | None = None
    """The definition whose first paragraph this is, or the file, so that the page need not repeat it."""


def opening(component: Component) -> Opening | None:
    """Return what the authors say that a page's code is for."""
    page, homes = component.page, component.context.homes.by_file
    # The package's words are about the whole, not about what the other pages have left of it.
    if page.kind is PageKind.REMAINDER and len(page.files) < len(homes):
        return None
    return next(_openings(component), None)


def tagline(page: PlannedPage, context: PageContext) -> Line:
    """Return one sentence on a page: a purpose that someone wrote, else the authors' first."""
    if page.purpose and not page.has_stock_purpose:
        return (page.purpose,)
    found = opening(Component.of(page, context))
    return found.sentence if found else ()


def _openings(component: Component) -> Iterator[Opening]:
    """Yield the possible openings, the best first."""
    context = component.context
    for folder in _own_folders(component.page, context):
        yield from _from_package(folder, component)
        yield from _from_readme_or_manifest(folder, context)
    subject = subject_of(component.page)
    if len(component.files) == 1 and not context.subjects.passages_on(subject):
        subject = module_name(component.files[0].path)
    on_subject = context.subjects.passages_on(subject)
    # Within a guide on something else, such as the admin panel, a heading tells only that side of it.
    yield from _from_guides((each for each in on_subject if not each.parents), subject, context)
    yield from _from_code(component)
    readme = context.analysis.readme
    in_readme = (each for each in on_subject if readme and each.path == readme.path)
    yield from _from_guides(in_readme, subject, context)
    yield from _from_namesakes(component)
    yield from _from_guides((each for each in on_subject if _introduces(each, context)), subject, context)


def _introduces(passage: Passage, context: PageContext) -> bool:
    """True for a section in a tour of the features, and for one that starts as `Tags are` does."""
    if _TOUR.search(document_name(passage)):
        return True
    first_blocks = context.analysis.passages.blocks(passage)[:1]
    definitions = filter(None, (_DEFINITION.match(block.text) for block in first_blocks))
    return any(telling_words(each[1]) == telling_words(passage.title) for each in definitions)


def _own_folders(page: PlannedPage, context: PageContext) -> Iterator[str]:
    """Yield the folders that hold most of a page's code and little else, innermost first."""
    own = set(files_under(page, context))
    held = Counter(folder for path in own for folder in folders_above(path))
    for folder in sorted(held, key=len, reverse=True):
        if held[folder] >= _MOST * len(own):
            prefix = f"{folder}/" if folder else ""
            if held[folder] < _MOST * sum(path.startswith(prefix) for path in context.homes.by_file):
                return
            yield folder


def _from_package(folder: str, component: Component) -> Iterator[Opening]:
    """Yield the doc of a folder's index file, or Go's comment on its package."""
    symbols = component.context.graph.symbols
    for file in component.files:
        if posixpath.dirname(file.path) == folder and (module := symbols.get(file.path)):
            is_index = PurePosixPath(file.path).stem in INDEX_STEMS
            if is_index or module.doc.startswith("Package "):
                yield from _from_module(module, component.context)


def _from_readme_or_manifest(folder: str, context: PageContext) -> Iterator[Opening]:
    """Yield what a folder says of itself. What the root says is the overview's."""
    if not folder:
        return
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


def _from_guides(passages: Iterable[Passage], subject: str, context: PageContext) -> Iterator[Opening]:
    """Yield each passage's first paragraph, if it stands by itself and speaks of the page's subject."""
    analysis = context.analysis
    for passage in passages:
        blocks = analysis.passages.blocks(passage)
        first = next((block for block in blocks if block.kind is not BlockKind.DECORATION), None)
        if not first or first.kind is not BlockKind.PARAGRAPH or not first.text.endswith("."):
            continue
        is_on_subject = telling_words(subject) & telling_words(" ".join(first.text.split()[:_FIRST_WORDS]))
        if not is_on_subject or _ABOUT_THE_DOCUMENT.search(first.text):
            continue
        if not analysis.named_code.is_outdated(passage):
            source = Citation(passage.path, first.start, first.end)
            yield Opening(quote([first], passage.path), first_sentence(first.text, passage.path), source)


def _from_code(component: Component) -> Iterator[Opening]:
    """Yield the doc of the file or the definition that stands for a page."""
    context, main = component.context, component.main_definition
    modules = [file for file in component.files if PurePosixPath(file.path).stem not in INDEX_STEMS]
    if len(modules) == 1 and not context.children(component.page.slug):
        path = modules[0].path
        if path in component.page.files and path in context.graph.symbols:
            yield from _from_module(context.graph.symbols[path], context)
    if main is None:
        return
    is_own_file = main.path in component.page.files
    is_named_after_file = is_own_file and _is_namesake(PurePosixPath(main.path).stem, component)
    if is_named_after_file or (is_own_file and _is_most_of_page(main.path, component)):
        yield from _from_module(context.graph.symbols[main.path], context)
    is_only_file = is_own_file and len(modules) == 1
    if _is_namesake(main.name, component) or (
        (is_named_after_file or is_only_file) and _leads(main, component)
    ):
        yield from _from_definition(main, context)


def _is_namesake(name: str, component: Component) -> bool:
    own_words = words(name) - {"base"}
    return bool(own_words) and own_words <= component.subject


def _is_most_of_page(path: str, component: Component) -> bool:
    files = component.context.citable(files_under(component.page, component.context))
    return component.context.inventory.files[path].lines * 2 >= sum(file.lines for file in files)


def _leads(main: Symbol, component: Component) -> bool:
    """True if it has a word of the title, or is a class that outranks the others or is their base."""
    if words(main.name) & component.subject and main.kind is not Kind.INTERFACE:
        return True
    if main.kind in CLASSES and any(each.id in component.symbols for each in component.subtypes(main)):
        return True
    others = (component.score(each) for each in component.definitions if each is not main)
    return main.kind is Kind.CLASS and component.score(main) >= _LEAD * max(others, default=0)


def _from_namesakes(component: Component) -> Iterator[Opening]:
    """Yield the doc of an entity or a controller that is named after a feature, as `AuditLog` is for Logs."""
    context = component.context
    if component.page.kind is not PageKind.FEATURE:
        return
    subject = telling_words(subject_of(component.page))
    entities = {each.name: context.graph.symbols.get(each.id or "") for each in component.entities}
    for name in context.entity_links.ranked(entities):
        is_namesake = telling_words(name) == subject or (len(entities) == 1 and subject < telling_words(name))
        if is_namesake and (entity := entities[name]):
            yield from _from_definition(entity, context)
    for symbol in component.definitions:
        if symbol.kind in CLASSES and telling_words(_ROLE_SUFFIX.sub("", symbol.name)) == subject:
            yield from _from_definition(symbol, context)


def _from_definition(definition: Symbol, context: PageContext) -> Iterator[Opening]:
    """Yield a docstring's first paragraph. The rest is told with its definition."""
    for first in _first_blocks(definition, context)[:1]:
        if len(new_words(first.text, definition.name)) < _FEWEST_NEW_WORDS:
            return
        if _PROVENANCE.match(first.text):
            return
        name = () if definition.name in first.text.split()[:3] else (named(definition), ": ")
        paragraph = (*name, Prose(inner_html(first), definition.path))
        is_one_sentence = first.text.endswith(".") and ". " not in first.text
        sentence = paragraph if is_one_sentence else (*name, *_summary(definition, context))
        is_told = first == doc_blocks(definition, context)[0] and not first.text.endswith(_LEAD_IN)
        line = sentence if first.text.endswith(_LEAD_IN) else paragraph
        yield Opening((Paragraph(line),), sentence, cite_symbol(definition), definition if is_told else None)


def _summary(definition: Symbol, context: PageContext) -> Line:
    """Return the first sentence or, where that only restates the name, the paragraph that goes on from it."""
    return summarise(definition, context) or doc_paragraph(definition, context)


def _from_module(module: Symbol, context: PageContext) -> Iterator[Opening]:
    blocks = _first_blocks(module, context)
    if sum(len(block.text.split()) for block in blocks) >= _FEWEST_WORDS:
        sentence = summarise(module, context)
        yield Opening(quote(blocks, module.path), sentence, cite_symbol(module), module)


def _first_blocks(symbol: Symbol, context: PageContext) -> list[markup.Block]:
    """Return a doc's first whole blocks, up to its first heading or parameter."""
    taken: list[markup.Block] = []
    for block in doc_blocks(symbol, context):
        if not taken and block.kind is not BlockKind.PARAGRAPH:
            continue
        is_full = sum(len(block.text) for block in taken) >= _ENOUGH
        is_long = block.kind is not BlockKind.PARAGRAPH and block.text.count("\n") > _MAX_LISTING
        is_heading = re.match(r"<h\d|<p><strong>[^<]*</strong></p>", block.html)
        is_no_prose = block.kind in (BlockKind.PARAMETERS, BlockKind.OTHER)
        if is_full or is_long or is_heading or is_no_prose or block.text.startswith("Generated by"):
            break
        taken.append(block)
    while taken and taken[-1].text.endswith(_LEAD_IN):
        taken.pop()
    return taken
