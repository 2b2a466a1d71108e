"""What is deprecated, with the authors' advice."""

import html
import posixpath
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.deprecations import Deprecation
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.markup import BlockKind, render_doc
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Line, Prose, Section
from mkdocs_repoplan.pages.sections import inner_html, table_with_fold
from mkdocs_repoplan.pages.system.cells import joined, sources_of

_MAX_OPEN_ROWS = 12


def deprecated(component: Component) -> list[Section]:
    """Return the deprecations in a page's code."""
    context = component.context
    homes = context.homes
    found = [each for each in context.analysis.deprecations if homes.of_symbol(each.id) is component.page]
    return deprecation_section(found, context)


def deprecation_section(found: Sequence[Deprecation], context: PageContext) -> list[Section]:
    """Return a table of deprecations. Of a long one, the less important rows are folded away."""
    wording, scores = context.wording, context.importance.scores
    symbols = context.graph.symbols
    # A declaration and its body, or a name and its re-export, are one row.
    distinct = {(e.place if e.members else symbols[e.id].qualname, e.advice): e for e in found}.values()
    ranked = sorted(
        distinct, key=lambda each: (each.is_partial and not each.members, -scores.get(each.id, 0))
    )
    if not ranked:
        return []
    titles, rows = wording.columns("deprecations"), _rows(ranked, context)
    blocks = table_with_fold(titles, rows, _MAX_OPEN_ROWS, wording.text("deprecations.rest"))
    heading = wording.heading("deprecations.heading")
    return [Section("deprecated", heading, blocks, sources_of(each.place for each in ranked))]


def _rows(found: Sequence[Deprecation], context: PageContext) -> list[tuple[Line, Line, Line]]:
    """Return one row for all the warnings of a definition, and one for all the paths to an old name."""
    single = {each.members[0]: each for each in reversed(found) if len(each.members) == 1}
    aliases: dict[Deprecation, list[Citation]] = defaultdict(list)
    for each in found:
        for name in each.members:
            path = f"{_holder(each, context)}.{name}"
            aliases[single.get(name, each)].append(cite_place(each.place, path))
    groups: dict[object, list[Deprecation]] = defaultdict(list)
    for each in found:
        if each in aliases or not each.members:
            groups[each if each.members or each.is_documented else (each.id, each.is_partial)].append(each)
    rows: list[tuple[Line, Line, Line]] = []
    for first, *others in groups.values():
        names = context.wording.listed(aliases[first]) if first.members else _name(first, context)
        advice = joined([_advice(each, context) for each in (first, *others)])
        rows.append((names, (first.since,) if first.since else (), advice))
    return rows


def _holder(deprecation: Deprecation, context: PageContext) -> str:
    """Return the class or dotted module that hands out old names. Others may have the same names in use."""
    symbol = context.graph.symbols[deprecation.id]
    if symbol.kind is not Kind.FILE:
        return short_name(context.graph, symbol)
    folder, name = posixpath.split(posixpath.splitext(symbol.path)[0])
    names = [] if name == "__init__" else [name]
    while folder and f"{folder}/__init__.py" in context.inventory.files:
        folder, name = posixpath.split(folder)
        names.insert(0, name)
    return ".".join(names) or name


def _name(deprecation: Deprecation, context: PageContext) -> Line:
    name = cite_place(deprecation.place, short_name(context.graph, context.graph.symbols[deprecation.id]))
    return context.wording.line("deprecations.partial", name=name) if deprecation.is_partial else (name,)


def _advice(deprecation: Deprecation, context: PageContext) -> Line:
    path = deprecation.place.path
    if not deprecation.advice:
        return ()
    if not deprecation.is_documented:
        return (Prose(html.escape(deprecation.advice, quote=False), path, cite_place(deprecation.place)),)
    blocks = render_doc(deprecation.advice, context.inventory.files[path].language)
    if not blocks or blocks[0].kind is not BlockKind.PARAGRAPH:
        return (deprecation.advice,)
    return (Prose(inner_html(blocks[0]), path),)
