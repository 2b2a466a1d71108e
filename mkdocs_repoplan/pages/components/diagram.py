"""Chooses the few boxes and arrows that show how a page's definitions fit together."""

from collections import Counter
from collections.abc import Sequence

from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.model import Edge, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CLASSES
from mkdocs_repoplan.pages.citations import cite_edge, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, inherits, is_class_or_function, label
from mkdocs_repoplan.pages.model import Arrow, Box, Diagram, Stroke

_MAX_OWN = 9
_MAX_OUTSIDE = 3
_CANDIDATES = 20
_MAX_SUBTYPES = 6
_MAX_FAN = 4
_SPARE_ARROWS = 2
_MIN_BOXES = 3
_DEFINITIONS_PER_BOX = 3
"""A diagram that lacks the main definition must have a box for every so many of the page's."""


def definition_diagram(component: Component, main: Symbol) -> Diagram | None:
    """Draw the main definitions with their bases and their main user, if at least three are linked."""
    shown = {symbol.id: symbol for symbol in _shown_symbols(component, main)}
    links = {pair: edges for pair, edges in component.links.items() if pair[0] in shown and pair[1] in shown}
    arrows = []
    for (source, target), edges in links.items():
        arrow = _arrow(component, shown[source], shown[target], edges)
        # What belongs to another page is there only as a base, or as a user of the main definition.
        is_own_or_base = target in component.symbols or arrow.stroke is Stroke.INHERITS
        if target == main.id or (source in component.symbols and is_own_or_base):
            arrows.append(arrow)
    arrows.sort(
        key=lambda a: (
            a.stroke is not Stroke.INHERITS,
            a.stroke is not Stroke.CALLS,
            -len(links[a.source, a.target]),
        )
    )
    kept = _strongest(arrows)
    # Who calls whom in an application is told by its flows. Only a hierarchy adds to them.
    if component.entry_points and not any(arrow.stroke is Stroke.INHERITS for arrow in kept):
        return None
    linked = {key for arrow in kept for key in (arrow.source, arrow.target)}
    is_minor = len(linked) * _DEFINITIONS_PER_BOX < min(len(component.definitions), _CANDIDATES)
    if len(linked) < _MIN_BOXES or (is_minor and main.id not in linked):
        return None
    boxes = tuple(_box(component, symbol) for symbol in shown.values() if symbol.id in linked)
    wording = component.wording
    title = wording.text("component.diagram.title", page=component.page.title)
    return Diagram(title, boxes, tuple(kept))


def _shown_symbols(component: Component, main: Symbol) -> list[Symbol]:
    """Return the page's best definitions that are linked to another, then a few outside users and bases."""

    def tied(one: Symbol, others: Sequence[Symbol]) -> bool:
        return any((one.id, o.id) in component.links or (o.id, one.id) in component.links for o in others)

    best = [
        each
        for each in component.definitions[:_CANDIDATES]
        if is_class_or_function(each)
        and is_error_like(each) == is_error_like(main)
        and (each.public or each.kind in CLASSES or main.kind not in CLASSES)
    ]
    subtypes = [each for each in best if main in component.bases(each)][:_MAX_SUBTYPES]
    wanted = [s for each in (main, *subtypes, *best) for s in (each, *component.bases(each)[:1])]
    own = [s for s in dict.fromkeys(wanted) if s in component.definitions and (s is main or tied(s, wanted))]
    own = own[:_MAX_OWN]
    bases = Counter(
        base for each in own for base in component.bases(each) if base.id not in component.symbols
    )
    users = [user for user in component.users(main) if user.id not in component.symbols]
    outside = dict.fromkeys([*users[:1], *(base for base, _ in bases.most_common(2)), *users[1:2]])
    return own + list(outside)[:_MAX_OUTSIDE]


def _strongest(arrows: Sequence[Arrow]) -> list[Arrow]:
    """Keep all inheritance, whatever joins boxes that are still apart, and a few arrows more."""
    groups = {key: {key} for arrow in arrows for key in (arrow.source, arrow.target)}
    kept: list[Arrow] = []
    spare: list[Arrow] = []
    for arrow in arrows:
        is_needed = arrow.stroke is Stroke.INHERITS or arrow.target not in groups[arrow.source]
        (kept if is_needed else spare).append(arrow)
        joined = groups[arrow.source] | groups[arrow.target]
        groups.update(dict.fromkeys(joined, joined))
    limit = len(kept) + _SPARE_ARROWS
    for arrow in spare:
        is_return = any((a.target, a.source) == (arrow.source, arrow.target) for a in kept)
        if len(kept) < limit and not is_return and sum(a.source == arrow.source for a in kept) < _MAX_FAN:
            kept.append(arrow)
    return kept


def _arrow(component: Component, source: Symbol, target: Symbol, edges: Sequence[Edge]) -> Arrow:
    graph, wording = component.context.graph, component.wording
    for edge in edges:
        if (edge.source, edge.target, edge.relation) == (source.id, target.id, Relation.INHERITS):
            text = wording.text(f"component.diagram.{inherits(source, target)}")
            return Arrow(source.id, target.id, text, cite_edge(graph, edge), Stroke.INHERITS)
    calls = {edge.target: edge for edge in reversed(edges) if edge.relation is Relation.CALLS}
    if not calls:
        return Arrow(source.id, target.id, wording.text("component.diagram.uses"), cite_edge(graph, edges[0]))
    called = component.ranked(calls)[0]
    if called is not target:
        text = wording.text("component.diagram.calls_member", name=called.name)
    else:
        text = wording.text(
            "component.diagram.creates" if target.kind in CLASSES else "component.diagram.calls"
        )
    return Arrow(source.id, target.id, text, cite_edge(graph, calls[called.id]), Stroke.CALLS)


def _box(component: Component, symbol: Symbol) -> Box:
    home = component.home(symbol)
    if home:
        note = component.wording.text("component.diagram.on_page", page=home.text)
        return Box(symbol.id, label(symbol), home, note, outside=True)
    return Box(symbol.id, label(symbol), cite_symbol(symbol), symbol.path.rpartition("/")[2])
