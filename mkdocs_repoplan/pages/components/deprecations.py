"""What is deprecated, with the authors' advice."""

import html
from collections.abc import Sequence

from mkdocs_repoplan.analysis.deprecations import Deprecation
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.markup import BlockKind, render_doc
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Folded, Line, Prose, Section
from mkdocs_repoplan.pages.sections import make_table
from mkdocs_repoplan.pages.system.cells import sources_of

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
    distinct = {(each.members or symbols[each.id].qualname, each.advice): each for each in found}.values()
    ranked = sorted(
        distinct, key=lambda each: (each.is_partial and not each.members, -scores.get(each.id, 0))
    )
    if not ranked:
        return []
    titles = wording.columns("deprecations")
    rows = [
        (_name(each, context), (each.since,) if each.since else (), _advice(each, context)) for each in ranked
    ]
    blocks: list[Block] = [make_table(titles, rows[:_MAX_OPEN_ROWS])]
    if rest := rows[_MAX_OPEN_ROWS:]:
        blocks.append(Folded(wording.text("deprecations.rest"), (make_table(titles, rest),)))
    heading = wording.heading("deprecations.heading")
    return [Section("deprecated", heading, tuple(blocks), sources_of(each.place for each in ranked))]


def _name(deprecation: Deprecation, context: PageContext) -> Line:
    if deprecation.members:
        return context.wording.listed(cite_place(deprecation.place, name) for name in deprecation.members)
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
    return (Prose(blocks[0].html.strip().removeprefix("<p>").removesuffix("</p>"), path),)
