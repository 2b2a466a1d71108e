"""Chooses the sections that are worth explaining, and the excerpts of code that each is explained from.

A topic is one such section with its excerpts. A component page has up to four: its opening, its main
symbols, its first flow, and what its callers rely on. The architecture page has one for each
flow and one for the layers, and the overview has one.

Prose goes stale when a cited excerpt changes, so the excerpts are kept small. A function's body is evidence
on its own page and in the main flows only. Elsewhere a definition is its first lines and a caller is a few
lines, so that one edit makes few sections stale.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.pages.citations import citations_in, cite_edge, cite_file, cite_symbol
from mkdocs_repoplan.pages.components.model import Component, is_class_or_function
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import CallSequence, Citation, Page, Section
from mkdocs_repoplan.pages.prose.checks import cited_text
from mkdocs_repoplan.repo.model import Role

MAX_EXCERPTS = 8
_MAX_OTHER_DEFINITIONS = 4
_MAX_CALL_SITES = 3
_MAX_USES_AS_CALLER = 2
"""In how many sections one function may be shown as a caller, all of which an edit to it makes stale."""
_CONTEXT_LINES = 3
"""Lines shown on either side of a call."""


class TopicKind(StrEnum):
    """The question that a section answers."""

    OPENING = "opening"
    PIECES = "pieces"
    CALLS = "calls"
    CHANGING = "changing"
    FLOW = "flow"
    LAYERS = "layers"
    OVERVIEW = "overview"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One numbered item of evidence: a definition, or a part of it."""

    symbol: Symbol
    citation: Citation
    page: str = ""
    """The slug of the component that it stands for."""


@dataclass(frozen=True, slots=True)
class ProseTopic:
    """A section to explain."""

    page: Page
    key: str
    """The section's key. Where the page has no such section, the prose gets one of its own."""
    kind: TopicKind
    subject: Symbol
    """The definition that the prose follows to another page."""
    excerpts: tuple[Excerpt, ...]
    """None for stored prose that fits no section of today's pages. It is shown, but not written again."""

    @property
    def name(self) -> str:
        """What the topic is stored as, unique within its page."""
        return self.key if self.kind is TopicKind.FLOW else self.kind.value


def choose_topics(pages: Iterable[Page], context: PageContext) -> list[ProseTopic]:
    """Return the topics of the component pages, and then those of the architecture page and the overview."""
    by_slug = {page.slug: page for page in pages}
    uses_as_caller: Counter[Symbol] = Counter()
    topics: list[ProseTopic] = []
    for planned in context.plan.pages:
        if planned.is_component and planned.slug in by_slug:
            topics += _component_topics(by_slug[planned.slug], Component(planned, context), uses_as_caller)

    # The layers and the overview are explained from one excerpt per component, the most important first.
    scores = context.importance.scores
    weights = {p.slug: sum(scores.get(path, 0) for path in p.files) for p in context.plan.pages}
    openings = sorted((t for t in topics if t.kind is TopicKind.OPENING), key=lambda t: -weights[t.page.slug])
    parts = [replace(_declaration_excerpt(t.subject, context), page=t.page.slug) for t in openings]
    if page := by_slug.get("architecture"):
        for section in {section.key: section for section in reversed(page.sections)}.values():
            if section.key.startswith("flow:"):
                steps = [_body_excerpt(symbol, context) for symbol in _symbols_on_calls(section, context)]
                topics += _topic(page, section.key, TopicKind.FLOW, steps)
            elif section.key == "parts" and parts[1:]:
                topics += _topic(page, section.key, TopicKind.LAYERS, parts)
    if page := by_slug.get("overview"):
        topics += _topic(page, _opening_key(page), TopicKind.OVERVIEW, parts)
    return topics


def _component_topics(
    page: Page, component: Component, uses_as_caller: Counter[Symbol]
) -> Iterator[ProseTopic]:
    """Yield the topics of one component page. `uses_as_caller` is counted across all pages."""
    context, start = component.context, component.main_definition
    if start is None:
        # Code with no known definitions is explained from its files.
        paths = [file.path for file in component.files if file.role is Role.SOURCE]
        whole = [
            _body_excerpt(symbol, context) for path in paths if (symbol := context.graph.symbols.get(path))
        ]
        yield from _topic(page, _opening_key(page), TopicKind.OPENING, whole)
        return
    notable = (each for each in component.definitions if each.doc or is_class_or_function(each))
    others = [each for each in notable if each is not start][:_MAX_OTHER_DEFINITIONS]
    main = [
        _body_excerpt(start, context),
        *_method_excerpts(start, 5, context),
        *(_declaration_excerpt(s, context) for s in others[:2]),
    ]
    yield from _topic(page, _opening_key(page), TopicKind.OPENING, main)
    if others:
        heads = [_body_excerpt(symbol, context) for symbol in others]
        bodies = [method for symbol in others for method in _method_excerpts(symbol, 1, context)]
        yield from _topic(page, "symbols", TopicKind.PIECES, heads + bodies)
    if section := next((each for each in page.sections if each.key.startswith("flow:")), None):
        own = [
            _body_excerpt(symbol, context)
            for symbol in _symbols_on_calls(section, context)
            if symbol.id in component.symbols
        ]
        if own:
            steps = [*own, *_call_sites(section.sources[::-1], uses_as_caller, context)]
            yield from _topic(page, section.key, TopicKind.CALLS, steps)
    uses = _call_sites(_calls_from_other_pages(component), uses_as_caller, context)
    if uses:
        heads = [_declaration_excerpt(symbol, context) for symbol in (start, *others[:1])]
        yield from _topic(page, "changing", TopicKind.CHANGING, heads + uses)


def _calls_from_other_pages(component: Component) -> list[Citation]:
    """Cite the lines where other pages' code calls this page's, the most important callee first."""
    graph = component.context.graph
    calls = [
        edge
        for edge in component.incoming
        if edge.relation is Relation.CALLS and edge.source not in component.symbols
    ]
    calls.sort(key=lambda edge: -component.score(graph.symbols[edge.target]))
    return [cite_edge(graph, edge) for edge in calls]


def _topic(page: Page, key: str, kind: TopicKind, excerpts: list[Excerpt]) -> list[ProseTopic]:
    """Return a topic about the first excerpt, or none if there is no excerpt.

    Repeats are dropped, and so is a part of a definition that another excerpt shows whole.
    """
    bodies = {excerpt.symbol for excerpt in excerpts if excerpt.citation.symbol}
    kept = list(dict.fromkeys(e for e in excerpts if e.citation.symbol or e.symbol not in bodies))
    return [ProseTopic(page, key, kind, kept[0].symbol, tuple(kept[:MAX_EXCERPTS]))] if kept else []


def _opening_key(page: Page) -> str:
    """Return the key of the section that opens a page, or nothing if it has none."""
    return "about" if any(section.key == "about" for section in page.sections) else ""


def _cited_symbols(citations: Iterable[Citation], context: PageContext) -> list[Symbol]:
    """Return the definitions that these citations name, each once."""
    symbols = (context.graph.symbols.get(f"{cited.path}::{cited.symbol}") for cited in citations)
    return list(dict.fromkeys(filter(None, symbols)))


def _body_excerpt(symbol: Symbol, context: PageContext) -> Excerpt:
    """Return a function whole, and a class up to its first method."""
    members = context.graph.members(symbol.id) if symbol.kind in CLASSES else ()
    starts = []
    for member in members:
        if member.kind in CALLABLES and member.path == symbol.path:
            overloads = ((member.start, member.end), *member.also)
            starts += [start for start, _ in overloads if symbol.start < start <= symbol.end]
    if not starts:
        return Excerpt(symbol, cite_symbol(symbol))
    declaration = cited_text(Citation(symbol.path, symbol.start, min(starts) - 1), context.inventory).rstrip()
    return Excerpt(symbol, Citation(symbol.path, symbol.start, symbol.start + declaration.count("\n")))


def _declaration_excerpt(symbol: Symbol, context: PageContext) -> Excerpt:
    """Return a class up to its first method, and a function up to its first call."""
    calls = [edge.line for edge in context.graph.outgoing(symbol.id, Relation.CALLS)]
    if symbol.kind in CALLABLES and calls:
        opening = Citation(symbol.path, symbol.start, min(calls) - 1)
        if opening.end >= opening.start and symbol.name in cited_text(opening, context.inventory):
            return Excerpt(symbol, opening)
    return _body_excerpt(symbol, context)


def _method_excerpts(symbol: Symbol, limit: int, context: PageContext) -> list[Excerpt]:
    """Return a class's most important methods, whole. Very short ones come last."""
    members = context.graph.members(symbol.id) if symbol.kind in CLASSES else ()
    ranked = context.importance.ranked(member for member in members if member.kind in CALLABLES)
    # An accessor may be used everywhere and still explain nothing.
    by_substance = sorted(ranked, key=lambda method: method.end - method.start < 2 * _CONTEXT_LINES)
    return [Excerpt(method, cite_symbol(method)) for method in by_substance[:limit]]


def _symbols_on_calls(section: Section, context: PageContext) -> list[Symbol]:
    """Return the definitions that a section's calls pass through, in their order."""
    arrows = [arrow for block in section.blocks if isinstance(block, CallSequence) for arrow in block.arrows]
    callers = filter(None, (_enclosing_function(arrow.proof, context) for arrow in arrows))
    return list(dict.fromkeys([*callers, *_cited_symbols(citations_in(section.blocks), context)]))


def _call_sites(
    citations: Iterable[Citation], uses_as_caller: Counter[Symbol], context: PageContext
) -> list[Excerpt]:
    """Return the lines around the first few calls among these citations, and count their callers as used."""
    sites: dict[Symbol, Citation] = {}
    for cited in citations:
        if len(sites) == _MAX_CALL_SITES:
            break
        is_single_line = cited.start == cited.end and not cited.symbol
        if not is_single_line or context.inventory.files[cited.path].role is not Role.SOURCE:
            continue
        caller = _enclosing_function(cited, context)
        if caller and caller not in sites and uses_as_caller[caller] < _MAX_USES_AS_CALLER:
            sites[caller] = _passage(caller, cited.start, context)
    uses_as_caller.update(sites.keys())
    return [Excerpt(*site) for site in sites.items()]


def _passage(caller: Symbol, line: int, context: PageContext) -> Citation:
    """Return the lines around a call: enough of them to tell it from a twin elsewhere in the file."""
    whole = cited_text(cite_file(context.inventory.files[caller.path]), context.inventory)
    for reach in (_CONTEXT_LINES, 3 * _CONTEXT_LINES, 9 * _CONTEXT_LINES):
        passage = Citation(caller.path, max(caller.start, line - reach), min(caller.end, line + reach))
        if whole.count(cited_text(passage, context.inventory)) == 1:
            return passage
    return cite_symbol(caller)


def _enclosing_function(cited: Citation, context: PageContext) -> Symbol | None:
    """Return the innermost function around the first cited line."""
    around = context.graph.definitions_around(cited.path, cited.start)
    return max((s for s in around if s.kind in CALLABLES), key=lambda s: s.start, default=None)
