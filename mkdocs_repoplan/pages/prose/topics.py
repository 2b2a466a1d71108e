"""Chooses the sections that are worth explaining, and the code that each is explained from.

A function's body is evidence on its own page and in the main flows only. Elsewhere a definition is its
first lines and a caller is a few lines, so that one edit makes few sections stale.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.pages.citations import citations_in, cite_file, cite_symbol
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import CallSequence, Citation, Page, Section
from mkdocs_repoplan.pages.prose.checking import source_of
from mkdocs_repoplan.repo.model import Role

MAX_EXCERPTS = 8
_MAX_LOANS = 2
"""In how many sections one function may stand as a caller."""
_AROUND = 3
"""Lines shown on either side of a call."""


class Angle(StrEnum):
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
class Topic:
    """A section to explain."""

    page: Page
    key: str
    """The section's key; empty for an opening that the page lacks."""
    angle: Angle
    subject: Symbol
    """The definition that the prose follows to another page."""
    excerpts: tuple[Excerpt, ...]

    @property
    def name(self) -> str:
        return self.key if self.angle is Angle.FLOW else self.angle.value


def topics_of(pages: Iterable[Page], context: PageContext) -> list[Topic]:
    """Return the components' topics, and then those that build on them."""
    by_slug = {page.slug: page for page in pages}
    lent: Counter[Symbol] = Counter()
    topics = [
        topic
        for planned in context.plan.pages
        if planned.is_component and planned.slug in by_slug
        for topic in _component(by_slug[planned.slug], set(planned.files), lent, context)
    ]
    scores = context.importance.scores
    weights = {p.slug: sum(scores.get(path, 0) for path in p.files) for p in context.plan.pages}
    openings = sorted((t for t in topics if t.angle is Angle.OPENING), key=lambda t: -weights[t.page.slug])
    parts = [replace(_outline(t.subject, context), page=t.page.slug) for t in openings]
    if page := by_slug.get("architecture"):
        for section in {section.key: section for section in reversed(page.sections)}.values():
            if section.key.startswith("flow:"):
                steps = [_head(symbol, context) for symbol in _chain(section, context)]
                topics += _topic(page, section.key, Angle.FLOW, steps)
            elif section.key == "parts" and parts[1:]:
                topics += _topic(page, section.key, Angle.LAYERS, parts)
    if page := by_slug.get("overview"):
        topics += _topic(page, _opening_key(page), Angle.OVERVIEW, parts)
    return topics


def _component(page: Page, files: set[str], lent: Counter[Symbol], context: PageContext) -> Iterator[Topic]:
    sections = {section.key: section for section in page.sections}
    pieces = _defined(sections["symbols"].sources, context) if "symbols" in sections else []
    if not pieces:
        # Code with no known definitions is explained from its files.
        paths = [file.path for file in context.citable(sorted(files)) if file.role is Role.SOURCE]
        whole = [_head(symbol, context) for path in paths if (symbol := context.graph.symbols.get(path))]
        yield from _topic(page, _opening_key(page), Angle.OPENING, whole)
        return
    start, *others = pieces
    main = [
        _head(start, context),
        *_methods(start, 5, context),
        *(_outline(s, context) for s in others[:2]),
    ]
    yield from _topic(page, _opening_key(page), Angle.OPENING, main)
    if others:
        heads = [_head(piece, context) for piece in others]
        bodies = [method for piece in others for method in _methods(piece, 1, context)]
        yield from _topic(page, "symbols", Angle.PIECES, heads + bodies)
    if section := sections.get("calls"):
        own = [_head(symbol, context) for symbol in _chain(section, context) if symbol.path in files]
        if own:
            steps = [*own, *_call_sites(section.sources[::-1], lent, context)]
            yield from _topic(page, "calls", Angle.CALLS, steps)
    if (section := sections.get("changing")) and (uses := _call_sites(citations_in(section), lent, context)):
        heads = [_outline(piece, context) for piece in pieces[:2]]
        yield from _topic(page, "changing", Angle.CHANGING, heads + uses)


def _topic(page: Page, key: str, angle: Angle, excerpts: list[Excerpt]) -> list[Topic]:
    bodies = {excerpt.symbol for excerpt in excerpts if excerpt.citation.symbol}
    kept = list(dict.fromkeys(e for e in excerpts if e.citation.symbol or e.symbol not in bodies))
    return [Topic(page, key, angle, kept[0].symbol, tuple(kept[:MAX_EXCERPTS]))] if kept else []


def _opening_key(page: Page) -> str:
    return next((section.key for section in page.sections if section.key in ("about", "start")), "")


def _defined(citations: Iterable[Citation], context: PageContext) -> list[Symbol]:
    symbols = (context.graph.symbols.get(f"{cited.path}::{cited.symbol}") for cited in citations)
    return list(dict.fromkeys(filter(None, symbols)))


def _head(symbol: Symbol, context: PageContext) -> Excerpt:
    """Return a function whole, and a class up to its first method."""
    members = context.graph.members(symbol.id) if symbol.kind in CLASSES else ()
    starts = [
        start
        for member in members
        if member.kind in CALLABLES and member.path == symbol.path
        for start, _ in ((member.start, member.end), *member.also)
        if symbol.start < start <= symbol.end
    ]
    if not starts:
        return Excerpt(symbol, cite_symbol(symbol))
    declaration = source_of(Citation(symbol.path, symbol.start, min(starts) - 1), context.inventory).rstrip()
    return Excerpt(symbol, Citation(symbol.path, symbol.start, symbol.start + declaration.count("\n")))


def _outline(symbol: Symbol, context: PageContext) -> Excerpt:
    """Return a class up to its first method, and a function up to its first call."""
    calls = [edge.line for edge in context.graph.outgoing(symbol.id, Relation.CALLS)]
    if symbol.kind in CALLABLES and calls:
        opening = Citation(symbol.path, symbol.start, min(calls) - 1)
        if opening.end >= opening.start and symbol.name in source_of(opening, context.inventory):
            return Excerpt(symbol, opening)
    return _head(symbol, context)


def _methods(symbol: Symbol, limit: int, context: PageContext) -> list[Excerpt]:
    members = context.graph.members(symbol.id) if symbol.kind in CLASSES else ()
    ranked = context.importance.ranked(member for member in members if member.kind in CALLABLES)
    # An accessor may be used everywhere and still explain nothing.
    telling = sorted(ranked, key=lambda method: method.end - method.start < 2 * _AROUND)
    return [Excerpt(method, cite_symbol(method)) for method in telling[:limit]]


def _chain(section: Section, context: PageContext) -> list[Symbol]:
    """Return the definitions that a section's calls pass through, in their order."""
    arrows = [arrow for block in section.blocks if isinstance(block, CallSequence) for arrow in block.arrows]
    callers = filter(None, (_holder(arrow.proof, context) for arrow in arrows))
    return list(dict.fromkeys([*callers, *_defined(citations_in(section.blocks), context)]))


def _call_sites(citations: Iterable[Citation], lent: Counter[Symbol], context: PageContext) -> list[Excerpt]:
    sites: dict[Symbol, Citation] = {}
    for cited in citations:
        is_use = cited.start == cited.end and context.inventory.files[cited.path].role is Role.SOURCE
        holder = _holder(cited, context) if is_use and not cited.symbol and len(sites) < 3 else None
        if holder and holder not in sites and lent[holder] < _MAX_LOANS:
            sites[holder] = _passage(holder, cited.start, context)
    lent.update(sites.keys())
    return [Excerpt(*site) for site in sites.items()]


def _passage(holder: Symbol, line: int, context: PageContext) -> Citation:
    """Return the lines around a call: enough of them to tell it from a twin elsewhere in the file."""
    whole = source_of(cite_file(context.inventory.files[holder.path]), context.inventory)
    for reach in (_AROUND, 3 * _AROUND, 9 * _AROUND):
        passage = Citation(holder.path, max(holder.start, line - reach), min(holder.end, line + reach))
        if whole.count(source_of(passage, context.inventory)) == 1:
            return passage
    return cite_symbol(holder)


def _holder(cited: Citation, context: PageContext) -> Symbol | None:
    around = context.graph.definitions_around(cited.path, cited.start)
    return max((s for s in around if s.kind in CALLABLES), key=lambda s: s.start, default=None)
