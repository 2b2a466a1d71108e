"""Explains a page's main classes and functions, in the authors' words and by what they do.

A definition of which nothing is known but its name is left to the page's reference.
"""

import re
from collections.abc import Collection, Sequence

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.symbols import outermost
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.importance import names_its_file
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.behaviour.refusals import explained_errors
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.components.diagram import definition_diagram
from mkdocs_repoplan.pages.components.model import (
    Component,
    distinct,
    inherits,
    is_ordinary,
    is_own_interface,
    label,
    named,
    words,
)
from mkdocs_repoplan.pages.model import Block, Bullets, Folded, Heading, Line, Paragraph, Prose, Section
from mkdocs_repoplan.pages.restatement import without_name
from mkdocs_repoplan.pages.sections import (
    MAX_SOURCES,
    doc_blocks,
    doc_paragraph,
    inner_html,
    make_table,
    quote,
)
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
_DESCRIBED_ATTRIBUTES = 5
_LONG_DOC = 600
"""The characters of a docstring whose first paragraph does not do it justice."""
_TYPES = {*CLASSES, Kind.TYPE}
_SHORT_BODY = 5
"""The lines, besides its docstring, of a method that only hands out a value."""
_ACCESSOR = re.compile(r"(get|set|is|has|with)([A-Z_]|$)", re.I)


def definition_sections(component: Component, quoted: Symbol | None = None) -> list[Section]:
    """Return a diagram, a closer look at each central definition, and a table of the others that matter.

    `quoted` is the definition whose first paragraph opens the page, or the file whose comment does.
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
        doc = _untold_doc(symbol, quoted, component)
        members = _members(component, symbol, handlers) if symbol.kind in _TYPES else []
        if members or doc[1:] or any(". " in block.text or symbol is quoted for block in doc):
            blocks = [*_declaration_and_doc(component, symbol, doc), *members]
            heading = Heading(label(symbol), 3)
            found[symbol] = Section(f"symbol:{symbol.id}", heading, tuple(blocks), (cite_symbol(symbol),))
    return found


def _is_well_described(component: Component, symbol: Symbol) -> bool:
    """True for a public type whose authors explain it at length, or describe several of its members."""
    if symbol.kind not in _TYPES or not symbol.public:
        return False
    is_long = len(_documented(symbol, component).doc) >= _LONG_DOC
    if is_long and symbol.kind in CLASSES and not is_error_like(symbol):
        return True
    described = [each for each in component.context.graph.members(symbol.id) if each.doc]
    if sum(map(_is_attribute, described)) >= _DESCRIBED_ATTRIBUTES:
        return all(entity.id != symbol.id for entity in component.entities)
    if len(described) < _DESCRIBED_METHODS:
        return False
    return sum(bool(method.doc) for method in key_methods(component, symbol)) >= _DESCRIBED_METHODS


def _is_attribute(member: Symbol) -> bool:
    return member.kind in (Kind.FIELD, Kind.VARIABLE) and member.public and not member.name.startswith("__")


def _is_property(member: Symbol) -> bool:
    is_declared = member.kind is Kind.PROPERTY or member.signature.startswith("attr_")
    return is_declared or any("property" in decorator for decorator in member.decorators)


def _is_explained_property(member: Symbol) -> bool:
    """True for a property that works its value out, and whose docstring says how."""
    return member.public and _is_property(member) and bool(member.doc) and _body_lines(member) > _SHORT_BODY


def _body_lines(method: Symbol) -> int:
    return method.end - method.start - method.doc.count("\n")


def _documented(symbol: Symbol, component: Component) -> Symbol:
    """Return a definition or, for a class without a comment, the file that is named after it."""
    takes_file_doc = not symbol.doc and symbol.kind in CLASSES and names_its_file(symbol)
    return component.context.graph.symbols[symbol.path] if takes_file_doc else symbol


def _untold_doc(symbol: Symbol, quoted: Symbol | None, component: Component) -> list[markup.Block]:
    """Return the blocks of a definition's docstring that do not open the page."""
    documented = _documented(symbol, component)
    blocks = doc_blocks(documented, component.context)
    if documented is not quoted:
        return blocks
    return blocks[1:] if documented is symbol else []


def whole_doc(blocks: Sequence[markup.Block], symbol: Symbol, component: Component) -> list[Block]:
    """Quote all blocks of a docstring. The end of a long one is folded, but never after a lead-in.

    A function's parameters are folded too, as its signature has named them.
    """
    parameters = [each for each in blocks if each.kind is markup.BlockKind.PARAMETERS]
    if parameters and symbol.kind in CALLABLES:
        text = whole_doc([each for each in blocks if each not in parameters], symbol, component)
        summary = component.wording.text("component.definitions.parameters", name=label(symbol))
        return [*text, Folded(summary, quote(parameters, symbol.path))]
    length = 0
    for index, block in enumerate(blocks):
        if length > _MAX_OPEN_TEXT and not blocks[index - 1].text.endswith(":"):
            summary = component.wording.text("component.definitions.rest_of_doc", name=label(symbol))
            return [*quote(blocks[:index], symbol.path), Folded(summary, quote(blocks[index:], symbol.path))]
        length += len(block.text)
    return [*quote(blocks, symbol.path)]


def _declaration_and_doc(component: Component, symbol: Symbol, doc: Sequence[markup.Block]) -> list[Block]:
    """Return what a class extends, or how a function is called and what it does, with its docstring."""
    if symbol.kind not in CALLABLES:
        bases = describe_bases(component, symbol)
        return [*([Paragraph(bases)] if bases else []), *whole_doc(doc, symbol, component)]
    about: Line = ()
    if doc and doc[0].kind is markup.BlockKind.PARAGRAPH:
        about, doc = (Prose(inner_html(doc[0]), symbol.path),), doc[1:]
    effects = _effects(component, symbol)
    opening = Paragraph(joined([(cite_symbol(symbol, short_signature(symbol)),), about], ": "))
    return [opening, *whole_doc(doc, symbol, component), *([Paragraph(effects)] if effects else [])]


def describe_bases(component: Component, cls: Symbol) -> Line:
    """Say which of the repository's types a class extends, implements or includes, besides its own."""
    wording = component.wording
    bases = [base for base in component.bases(cls) if not is_own_interface(base, cls)]
    sentences = []
    for relation in dict.fromkeys(inherits(cls, base) for base in bases):
        mentions = wording.listed(
            component.mention(base) for base in bases if inherits(cls, base) == relation
        )
        sentences.append(wording.line(f"component.definitions.{relation}", bases=mentions))
    return joined(sentences)


def _members(component: Component, cls: Symbol, handlers: Collection[str | None]) -> list[Block]:
    """Return a class's key methods and its attributes, as far as something explains them.

    Where nothing does, the main class of a library's page has them named in one line, as its interface.
    """
    context, wording = component.context, component.wording
    methods = [method for method in key_methods(component, cls) if method.id not in handlers]
    lines: list[Line] = []
    for method in methods:
        if len(lines) < _MAX_METHODS and (about := _what_it_does(component, method)):
            signature = cite_symbol(method, short_signature(method))
            lines.append(joined([(signature,), _without_repeats(about, lines)], ": "))
    blocks: list[Block] = [Bullets(tuple(lines))] if lines else []
    others = [each for each in methods if each.public]
    if not blocks and cls is component.main_definition and others[1:] and not context.analysis.is_application:
        signatures = (cite_symbol(each, short_signature(each)) for each in others[:_MAX_METHODS])
        blocks.append(wording.paragraph("component.definitions.methods", names=wording.listed(signatures)))

    if rows := _attribute_rows(component, cls):
        table = make_table(wording.columns("component.definitions.attributes"), rows)
        summary = wording.text("component.definitions.attributes.summary", name=label(cls))
        blocks.append(table if len(rows) <= _MAX_ATTRIBUTES else Folded(summary, (table,)))
    return blocks


def _attribute_rows(component: Component, cls: Symbol) -> list[tuple[Line, Line]]:
    """Return the described attributes. Those whose descriptions differ only in their name share a row."""
    context, wording = component.context, component.wording
    alike: dict[str, list[Symbol]] = {}
    for member in context.graph.members(cls.id):
        if (_is_attribute(member) or _is_explained_property(member)) and (
            about := doc_paragraph(member, context)
        ):
            alike.setdefault(without_name(about, member.name), []).append(member)
    rows: list[tuple[Line, Line]] = []
    for first, *others in alike.values():
        phrases = [doc_paragraph(first, context)]
        if others:
            listed = wording.listed(map(named, others))
            phrases.append(wording.line("component.definitions.likewise", names=listed))
        rows.append(((named(first),), joined(phrases)))
    return rows


def _without_repeats(line: Line, earlier: Sequence[Line]) -> Line:
    """Drop a second paragraph that the authors have copied from one method to the next."""
    for place, part in enumerate(line):
        if place and isinstance(part, Prose) and any(part in said for said in earlier):
            # The space before it goes too.
            return (*line[: place - 1], *line[place + 1 :])
    return line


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
    if _is_property(method):
        return True
    if graph.outgoing(method.id, Relation.CALLS) or method.id in component.context.analysis.effects_by_symbol:
        return False
    is_named_so = bool(_ACCESSOR.match(method.name)) or method.name in ("toString", "to_s")
    return is_named_so and _body_lines(method) <= _SHORT_BODY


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
    changes = [each for each in effects if each.kind is not EffectKind.READ]
    # That `updateOrder` writes an Order goes without saying.
    if all(each.target and words(each.target) <= words(symbol.qualname) for each in changes):
        return ()
    return describe_effects(changes, component.context)
