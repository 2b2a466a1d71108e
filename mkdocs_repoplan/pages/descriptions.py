"""Says in a line what a definition, page or flow is: in the authors' words if there are any."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.flows.starts import main_entry_points
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.graph.importance import names_its_file
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import (
    Component,
    distinct,
    inherits,
    is_class_or_function,
    named,
    words,
)
from mkdocs_repoplan.pages.components.opening import tagline
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows.placement import ToldFlow
from mkdocs_repoplan.pages.flows.sections import link_to_flow
from mkdocs_repoplan.pages.model import Bullets, Line, PageLink, Prose, Section
from mkdocs_repoplan.pages.sections import doc_paragraph, summarise
from mkdocs_repoplan.pages.system.cells import joined, sources_of
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.system.model import EntryKind

_MAX_NAMES = 3
_MAX_CHILDREN = 6
_MAKER_NAMES = 2
_FAMILY_SAMPLE = 20
_EMPTY_WORDS = "an the model class entity"


def describe(symbol: Symbol, context: PageContext) -> Line:
    """Return what a type extends and the authors' first paragraph on it, or else where one comes from."""
    said = next(filter(None, (doc_paragraph(each, context) for each in _speaking_for(symbol, context))), ())
    return joined([said, _bases(symbol, context), () if said else _makers(symbol, context)])


def describe_page(page: PlannedPage, context: PageContext) -> Line:
    """Return the authors' sentence on a part, or else what it stores, how it is reached or what leads it."""
    component = Component(page, context)
    said = tagline(page, context)
    if _only_repeats(said, page.title):
        said = ()
    if page.kind is PageKind.FEATURE and (facts := _feature_facts(component)):
        return joined([said, facts])
    return said or _children(component) or _family(component) or _leading_definition(component)


def flow_links(flows: Sequence[ToldFlow], context: PageContext) -> Section | None:
    """Return a list of links to flows, each with the authors' sentence on the code at which it starts."""
    if not flows:
        return None
    items = []
    for told in flows:
        start = context.graph.symbols.get(told.flow.start.id)
        is_own_handler = start is not None and start.kind in CALLABLES and told.flow.start.entry is not None
        said = summarise(start, context) if is_own_handler else ()
        items.append(joined([(link_to_flow(told, context),), said], ": "))
    sources = sources_of(told.flow.steps[0].place for told in flows)
    return Section("flows", context.wording.heading("overview.flows"), (Bullets(tuple(items)),), sources)


def _speaking_for(symbol: Symbol, context: PageContext) -> Iterator[Symbol]:
    """Yield a definition, the interface that bears its name, and the file that does."""
    graph = context.graph
    yield symbol
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    yield from (base for base in bases if base.name in (f"I{symbol.name}", f"{symbol.name}Interface"))
    if names_its_file(symbol):
        yield graph.symbols[symbol.path]


def _bases(symbol: Symbol, context: PageContext) -> Line:
    """Name the main base, unless it is a mix-in or the interface that only this type stands behind."""
    graph, wording = context.graph, context.wording
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    for base in context.importance.ranked(base for base in bases if base.public and "Mixin" not in base.name)[
        :1
    ]:
        if base.name not in (f"I{symbol.name}", f"{symbol.name}Interface"):
            return wording.line(f"component.definitions.{inherits(symbol, base)}", bases=named(base))
    return ()


def _makers(symbol: Symbol, context: PageContext) -> Line:
    """Name the public functions that are declared to return a type."""
    graph = context.graph
    returned = re.compile(rf"\)[^()]*\b{re.escape(symbol.name)}\b[^()]*$")
    users = {graph.symbols[edge.source] for edge in graph.incoming(symbol.id, Relation.CALLS, Relation.USES)}
    # A method that returns its own object makes none.
    family = {symbol.id, *(edge.source for edge in graph.incoming(symbol.id, Relation.INHERITS))}
    outside = (user for user in users if user.parent not in family and user.id in context.importance.scores)
    makers = context.importance.ranked(
        each for each in outside if each.public and returned.search(each.signature)
    )
    names = context.wording.listed(
        cite_symbol(each, short_name(graph, each)) for each in distinct(makers)[:_MAKER_NAMES]
    )
    return context.wording.line("descriptions.returned_by", names=names) if names else ()


def _feature_facts(component: Component) -> Line:
    """Name a feature's main entities, and its main ways in."""
    wording = component.wording
    phrases = []
    if places := {entity.name: entity.place for entity in component.entities}:
        main = component.context.entity_links.ranked(places)[:_MAX_NAMES]
        names = wording.listed(cite_place(places[name], name) for name in main)
        phrases.append(wording.line("descriptions.stores", names=names))
    kind = EntryKind.ROUTE if component.context.analysis.is_application else EntryKind.COMMAND
    asked = [each for each in component.entry_points if each.kind is kind]
    if entries := main_entry_points(asked, _MAX_NAMES) or asked[:_MAX_NAMES]:
        names = wording.listed(cite_place(each.place, each.label) for each in entries)
        is_all = len(entries) == len(component.entry_points)
        phrases.append(wording.line(f"descriptions.{'ways_in' if is_all else 'main_ways_in'}", names=names))
    return joined(phrases)


def _children(component: Component) -> Line:
    children = component.context.children(component.page.slug)
    if not children or component.page.files:
        return ()
    links = component.wording.listed(PageLink(each.slug, each.title) for each in children[:_MAX_CHILDREN])
    key = "children" if len(children) <= _MAX_CHILDREN else "first_children"
    return component.wording.line(f"descriptions.{key}", pages=links)


def _family(component: Component) -> Line:
    """Name the base that a page's main definitions have in common."""
    subtypes = defaultdict(list)
    leading = component.definitions[:_FAMILY_SAMPLE]
    for symbol in leading:
        for base in component.bases(symbol):
            subtypes[base].append(symbol)
    for base, members in sorted(subtypes.items(), key=lambda each: -len(each[1]))[:1]:
        if len(members) >= max(_MAX_NAMES, len(leading) / 2):
            names = component.wording.listed(map(named, members[:_MAX_NAMES]))
            return component.wording.line("descriptions.family", base=named(base), names=names)
    return ()


def _only_repeats(said: Line, name: str) -> bool:
    """True for a sentence such as "A bank account." or "Client model.", which adds nothing to a name."""
    text = " ".join(re.sub(r"<[^>]*>", " ", part.html) for part in said if isinstance(part, Prose))
    return bool(text) and words(text) <= words(f"{name} {_EMPTY_WORDS}")


def _leading_definition(component: Component) -> Line:
    """Name a main definition that is documented, if its page is small or is named after it."""
    main = component.main_definition
    if main is None or component.page.kind is PageKind.REMAINDER:
        return ()
    for symbol in filter(is_class_or_function, [main, *component.definitions[:_MAX_NAMES]]):
        said = summarise(symbol, component.context)
        is_typical = len(component.files) <= _MAX_NAMES or words(symbol.name) & component.subject
        if said and is_typical and not _only_repeats(said, symbol.name):
            return component.wording.line("descriptions.definition", name=named(symbol), sentence=said)
    return ()
