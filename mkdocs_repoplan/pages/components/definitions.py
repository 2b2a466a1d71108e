"""Explains a page's main classes and functions, in the authors' words and by what they do.

A definition of which nothing is known but its name is left to the page's reference.
"""

import re
from collections.abc import Collection, Sequence

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.behaviour.refusals import explained_errors
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.components.diagram import definition_diagram
from mkdocs_repoplan.pages.components.model import Component, distinct, inherits, is_ordinary, label, named
from mkdocs_repoplan.pages.model import Block, Bullets, Folded, Heading, Line, Paragraph, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, doc_paragraph, make_table, quote, summarise
from mkdocs_repoplan.pages.signatures import short_signature
from mkdocs_repoplan.pages.system.cells import joined
from mkdocs_repoplan.pages.system.effects import describe_effects
from mkdocs_repoplan.system.model import EffectKind

_MAX_CENTRAL = 6
_MAX_ROWS = 12
_MAX_METHODS = 10
_MAX_ATTRIBUTES = 16
_MAX_OPEN_TEXT = 1800
"""The characters of a docstring after which its further blocks are folded."""
_CENTRAL_SHARE = 0.5
"""A definition is central if its importance is at least this share of the page's highest."""
_DESCRIBED_METHODS = 3
_SHORT_BODY = 5
"""The lines, besides its docstring, of a method that only hands out a value."""
_ACCESSOR = re.compile(r"(get|set|is|has|with)([A-Z_]|$)", re.I)


def definition_sections(component: Component, quoted: Symbol | None = None) -> list[Section]:
    """Return a diagram, a closer look at each central definition, and a table of the others that matter.

    `quoted` is the definition whose docstring already opens the page.
    """
    main = component.main_definition
    if main is None:
        return []
    handlers = {entry.handler for entry in component.entry_points}
    definitions = [each for each in dict.fromkeys([main, *component.definitions]) if each.id not in handlers]
    closer_looks = _closer_looks(component, definitions, quoted, handlers)
    told = {entity.id for entity in component.entities} | explained_errors(component)
    others = [each for each in definitions if each not in (*closer_looks, quoted) and each.id not in told]
    rows = _rows(component, others)

    wording = component.wording
    sections = list(closer_looks.values())
    if rows:
        heading = Heading(wording.text("component.definitions.others"), 3) if sections else None
        table = make_table(wording.columns("component.definitions"), list(rows.values()))
        sections.append(
            Section("definitions", heading, (table,), tuple(map(cite_symbol, rows))[:MAX_SOURCES])
        )
    diagram = definition_diagram(component, main)
    if not sections and not diagram:
        return []
    heading = wording.heading("component.definitions.heading")
    if diagram:
        return [Section("symbols", heading, (diagram,), (cite_symbol(main),)), *sections]
    # A section needs content of its own, so the heading joins the first one.
    first, *rest = sections
    blocks = (first.heading, *first.blocks) if first.heading else first.blocks
    return [Section("symbols", heading, blocks, first.sources), *rest]


def _closer_looks(
    component: Component,
    definitions: Sequence[Symbol],
    quoted: Symbol | None,
    handlers: Collection[str | None],
) -> dict[Symbol, Section]:
    """Return a section for each central definition of which there is more to say than a sentence."""
    least = _CENTRAL_SHARE * component.score(component.definitions[0])
    found: dict[Symbol, Section] = {}
    for symbol in definitions:
        is_main = symbol is component.main_definition
        if len(found) == _MAX_CENTRAL:
            break
        if not (is_main or component.score(symbol) >= least or _is_well_described(component, symbol)):
            continue
        doc = [] if symbol is quoted else _doc_blocks(symbol, component)
        members = _members(component, symbol, handlers, is_main) if symbol.kind in CLASSES else []
        if members or doc[1:] or any(". " in block.text for block in doc):
            blocks = [*_declaration(component, symbol), *whole_doc(doc, symbol, component), *members]
            heading = Heading(label(symbol), 3)
            found[symbol] = Section(f"symbol:{symbol.id}", heading, tuple(blocks), (cite_symbol(symbol),))
    return found


def _is_well_described(component: Component, symbol: Symbol) -> bool:
    """True for a public class whose authors found several of its methods worth describing."""
    if (
        symbol.kind not in CLASSES
        or not symbol.public
        or not any(m.doc for m in component.context.graph.members(symbol.id))
    ):
        return False
    return sum(bool(method.doc) for method in key_methods(component, symbol)) >= _DESCRIBED_METHODS


def _doc_blocks(symbol: Symbol, component: Component) -> list[markup.Block]:
    context = component.context
    if not summarise(symbol, context):
        return []
    language = context.inventory.files[symbol.path].language
    blocks = context.inventory.cache.stored(markup.render_doc, symbol.doc, language)
    return [block for block in blocks if block.kind is not markup.BlockKind.DECORATION]


def whole_doc(blocks: Sequence[markup.Block], symbol: Symbol, component: Component) -> list[Block]:
    """Quote all blocks of a docstring. The end of a long one is folded, but never after a lead-in."""
    length = 0
    for index, block in enumerate(blocks):
        if length > _MAX_OPEN_TEXT and not blocks[index - 1].text.endswith(":"):
            summary = component.wording.text("component.definitions.rest_of_doc", name=label(symbol))
            return [*quote(blocks[:index], symbol.path), Folded(summary, quote(blocks[index:], symbol.path))]
        length += len(block.text)
    return [*quote(blocks, symbol.path)]


def _declaration(component: Component, symbol: Symbol) -> list[Block]:
    """Return how a function is called and what it does, or what a class extends."""
    wording = component.wording
    if symbol.kind in CALLABLES:
        signature = cite_symbol(symbol, short_signature(symbol))
        return [Paragraph(joined([(signature,), _effects(component, symbol)]))]
    bases = component.bases(symbol)
    if not bases:
        return []
    sentences = []
    for relation in dict.fromkeys(inherits(symbol, base) for base in bases):
        mentions = wording.listed(
            component.mention(base) for base in bases if inherits(symbol, base) == relation
        )
        sentences.append(wording.line(f"component.definitions.{relation}", bases=mentions))
    return [Paragraph(joined(sentences))]


def _members(
    component: Component, cls: Symbol, handlers: Collection[str | None], is_main: bool
) -> list[Block]:
    """Return a class's key methods, and those of its attributes that the authors have described.

    Methods that nothing explains are listed only for the main class, where their signatures show its use.
    """
    context, wording = component.context, component.wording
    methods = [method for method in key_methods(component, cls) if method.id not in handlers]
    explained = {method: about for method in methods if (about := _what_it_does(component, method))}
    shown = list(explained) if len(explained) > 1 or not is_main else methods
    lines = []
    for method in shown[:_MAX_METHODS]:
        signature = cite_symbol(method, short_signature(method))
        lines.append(joined([(signature,), explained.get(method, ())], ": "))
    blocks: list[Block] = [Bullets(tuple(lines))] if lines[1:] else []

    rows = []
    for member in context.graph.members(cls.id):
        is_attribute = member.kind in (Kind.FIELD, Kind.VARIABLE) and member.public
        if is_attribute and (about := doc_paragraph(member, context)):
            rows.append(((named(member),), about))
    if rows:
        table = make_table(wording.columns("component.definitions.attributes"), rows)
        summary = wording.text("component.definitions.attributes.summary", name=label(cls))
        blocks.append(table if len(rows) <= _MAX_ATTRIBUTES else Folded(summary, (table,)))
    return blocks


def key_methods(component: Component, cls: Symbol) -> list[Symbol]:
    """Return the methods by which a class is used, most important first. Getters and setters are none."""
    graph = component.context.graph
    methods = []
    for method in graph.members(cls.id):
        if (
            is_ordinary(method, cls)
            and method.id in component.symbols
            and not _is_accessor(component, method)
        ):
            callers = (outermost(graph, edge.source) for edge in graph.incoming(method.id, Relation.CALLS))
            if method.public or any(caller is not cls for caller in callers):
                methods.append(method)
    return distinct(component.context.importance.ranked(methods))


def _is_accessor(component: Component, method: Symbol) -> bool:
    """True for a property, and for a short method such as `getName` that leaves the work to nothing else."""
    graph = component.context.graph
    if method.kind is Kind.PROPERTY or method.signature.startswith("attr_"):
        return True
    if any("property" in decorator for decorator in method.decorators):
        return True
    if graph.outgoing(method.id, Relation.CALLS) or method.id in component.context.analysis.effects_by_symbol:
        return False
    body = method.end - method.start - method.doc.count("\n")
    return body <= _SHORT_BODY and bool(_ACCESSOR.match(method.name) or method.name in ("toString", "to_s"))


def _rows(component: Component, definitions: Sequence[Symbol]) -> dict[Symbol, tuple[Line, Line]]:
    """Return the name and meaning of the first definitions that have one, without private helpers."""
    rows: dict[Symbol, tuple[Line, Line]] = {}
    is_about_errors = bool(definitions) and is_error_like(definitions[0])
    for symbol in definitions:
        if len(rows) == _MAX_ROWS:
            break
        if is_error_like(symbol) and not is_about_errors:
            continue
        if (symbol.public or symbol.kind in CLASSES) and (about := _what_it_does(component, symbol)):
            rows[symbol] = (named(symbol),), about
    return rows


def _what_it_does(component: Component, symbol: Symbol) -> Line:
    """Return the opening of a docstring, and what the code writes and calls."""
    return joined([doc_paragraph(symbol, component.context), _effects(component, symbol)])


def _effects(component: Component, symbol: Symbol) -> Line:
    by_symbol = component.context.analysis.effects_by_symbol
    members = component.context.graph.members(symbol.id) if symbol.kind in CLASSES else ()
    effects = [effect for each in (symbol, *members) for effect in by_symbol.get(each.id, ())]
    # Nearly all code reads something, so that tells no definition from another.
    return describe_effects([each for each in effects if each.kind is not EffectKind.READ], component.context)
