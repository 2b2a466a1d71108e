"""The page of a part of the code, and any page that a user or a model names."""

from collections import defaultdict
from itertools import islice

from mkdocs_repoplan.analysis.examples import example_for
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.components.change_notes import changing_it
from mkdocs_repoplan.pages.components.manual import chapters
from mkdocs_repoplan.pages.components.model import Component, named, names
from mkdocs_repoplan.pages.components.opening import Opening, opening, tagline
from mkdocs_repoplan.pages.components.symbols import piece_sections, where_to_start
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.dependencies import crossings_among, files_under, map_of
from mkdocs_repoplan.pages.flows import how_a_call_gets_to
from mkdocs_repoplan.pages.model import (
    Block,
    Citation,
    FileLink,
    Folded,
    Line,
    PageLink,
    Paragraph,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, example_section, make_table, summarise
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.planning.parts import module_name
from mkdocs_repoplan.repo.model import File

_MAX_MAIN = 6
_MAX_NAMES = 3
_MAX_OPEN = 20


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return what the part is, its pieces, how it is reached and used, how to change it, and its files."""
    component = Component(page, context)
    start, words = component.start, opening(component)
    sections = [*_about(component, words), *_children(page, context)]
    if start:
        main = [p for p in dict.fromkeys([start, *component.pieces]) if p.public or not start.public][
            :_MAX_MAIN
        ]
        sections += piece_sections(component, start, words.piece if words else None)
        if not is_error_like(start) and (flow := how_a_call_gets_to(main, context)):
            sections.append(flow)
        if example := example_for(main, context.analysis.examples):
            sections.append(example_section(context.wording.heading("component.example"), example))
    return [*sections, *changing_it(component), *_files(component)]


def shown_purpose(page: PlannedPage, sections: list[Section]) -> str:
    """Return the plan's purpose, unless it is a stock sentence and the page opens with something better."""
    return "" if page.has_stock_purpose and sections and sections[0].key == "about" else page.purpose


def _about(component: Component, words: Opening | None) -> list[Section]:
    wording = component.wording
    blocks: list[Block] = [*words.blocks] if words else []
    sources = [words.source] if words else []
    start, below = component.start, _main_pieces(component.page, component.context)[:1]
    advice = where_to_start(component, start) if start else ()
    for piece in below:
        if (home := component.home(piece)) and (
            not start or component.score(piece) > 1.5 * component.score(start)
        ):
            start = piece
            advice = wording.line("component.start.on_child_page", page=home, symbol=named(piece))
    if start and advice:
        blocks.append(Paragraph(advice))
        sources.append(cite_symbol(start))
    if manual := chapters(component):
        links = wording.listed(FileLink(file.path, file.path) for file in manual)
        blocks.append(wording.paragraph("component.manual", documents=links))
        sources += [] if sources else [cite_file(manual[0])]
    key = "about" if words else "start"
    return [Section(key, None, tuple(blocks), tuple(dict.fromkeys(sources)))] if blocks else []


def _main_pieces(page: PlannedPage, context: PageContext) -> list[Symbol]:
    """Return the best few pieces of a page and of those below it."""
    paths = set(files_under(page, context))
    return list(islice((s for s in context.importance.concepts if s.path in paths), _MAX_NAMES))


def _children(page: PlannedPage, context: PageContext) -> list[Section]:
    children = context.children(page.slug)
    if not children:
        return []
    wording = context.wording
    rows = []
    sources: list[Citation] = []
    for child in children:
        main = _main_pieces(child, context)
        rows.append(((PageLink(child.slug, child.title),), tagline(child, context), names(main, wording)))
        sources += [cite_symbol(main[0])] if main else map(cite_file, context.main_files(child)[:1])
    table = make_table(wording.columns("component.children"), rows)
    blocks: tuple[Block, ...] = (
        *filter(None, [map_of(children, crossings_among(children, context), context)]),
        table,
    )
    return [Section("pages", wording.heading("sections.children"), blocks, tuple(sources[:MAX_SOURCES]))]


def _files(component: Component) -> list[Section]:
    context, wording, files = component.context, component.wording, component.files
    if not files:
        return []
    defined = defaultdict(list)
    for piece in component.pieces:
        defined[piece.path].append(piece)
    rows = [((cite_file(f, f.path),), _file_summary(f, defined[f.path], context)) for f in files]
    table = make_table(wording.columns("sections"), rows)
    # Without pieces, the files are all that the page has to show.
    is_all = not component.pieces and not context.children(component.page.slug) and len(files) <= _MAX_OPEN
    shown = table if is_all else Folded(wording.text("sections.file_count", count=len(files)), (table,))
    main = sorted(files, key=lambda file: -context.importance.scores.get(file.path, 0))[:_MAX_NAMES]
    return [Section("files", wording.heading("sections.files"), (shown,), tuple(map(cite_file, main)))]


def _file_summary(file: File, pieces: list[Symbol], context: PageContext) -> Line:
    said = summarise(context.graph.symbols.get(file.path), context)
    if not said and len(pieces) == 1 and pieces[0].name == module_name(file.path):
        said = summarise(pieces[0], context)
    if said or not pieces:
        return said
    return context.wording.line("component.defines", names=names(pieces, context.wording))
