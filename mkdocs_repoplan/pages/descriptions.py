"""Says in a line what a definition, page or flow is: in the authors' words if there are any."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from mkdocs_repoplan.analysis.flows.entry_ranking import main_entry_points
from mkdocs_repoplan.analysis.flows.model import Flow
from mkdocs_repoplan.analysis.symbols import outermost, short_name
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.importance import names_its_file
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.pages.citations import cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import (
    Component,
    distinct,
    inherits,
    is_class_or_function,
    is_own_interface,
    named,
    words,
)
from mkdocs_repoplan.pages.components.opening import tagline
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.flows.placement import ToldFlow
from mkdocs_repoplan.pages.flows.sections import link_to_flow
from mkdocs_repoplan.pages.flows.sentences import lead_in, outcomes
from mkdocs_repoplan.pages.model import Bullets, Line, PageLink, Section
from mkdocs_repoplan.pages.restatement import quoted_text, restates
from mkdocs_repoplan.pages.sections import doc_paragraph, summarise
from mkdocs_repoplan.pages.system.cells import joined, sources_of
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.system.model import EffectKind, EntryKind

_MAX_NAMES = 3
_MAX_CHILDREN = 6
_MAX_FIELDS = 5
_MAX_PREFIXES = 2
_MAX_TAKERS = 2
_FAMILY_SAMPLE = 20
_FIELDS = (Kind.FIELD, Kind.PROPERTY)


def describe(symbol: Symbol, context: PageContext) -> Line:
    """Return the authors' first paragraph on a definition, and what it extends."""
    said = next(filter(None, (doc_paragraph(each, context) for each in _speaking_for(symbol, context))), ())
    return joined([said, _bases(symbol, context)]) if said else ()


def describe_by_members(symbol: Symbol, methods: Sequence[Symbol], context: PageContext) -> Line:
    """Describe an undocumented type by its part in the main flow, a documented method, or its fields."""
    wording = context.wording
    said = _place_in_main_flow(symbol, context)
    for method in methods:
        if sentence := summarise(method, context):
            said = joined([said, wording.line("descriptions.method", name=named(method), sentence=sentence)])
            break
    fields = [each for each in context.graph.members(symbol.id) if each.kind in _FIELDS]
    if len(fields) > 1 and not said:
        shown = [each for each in fields if each.public] or fields
        key = "fields" if len(fields) == len(shown) <= _MAX_FIELDS else "first_fields"
        said = wording.line(f"descriptions.{key}", names=wording.listed(map(named, shown[:_MAX_FIELDS])))
    return joined([said, _bases(symbol, context)])


def describe_page(page: PlannedPage, context: PageContext) -> Line:
    """Return the authors' sentence on a part, and what it stores and serves, or offers the other parts."""
    component = Component.of(page, context)
    said = tagline(page, context)
    if restates(said, page.title):
        said = ()
    if page.kind is PageKind.FEATURE and (facts := _feature_facts(component)):
        return joined([said, facts])
    if said:
        return said
    ways = (
        _children,
        _family,
        _leading_definition,
        _commands,
        _used_by_others,
        _feature_facts,
        _offered,
        _main_definitions,
    )
    return next(filter(None, (way(component) for way in ways)), ())


def flow_links(flows: Sequence[ToldFlow], context: PageContext) -> Section | None:
    """Return a list of links to flows, each with the authors' sentence on its start, and what it ends in."""
    if not flows:
        return None
    items = []
    for told in flows:
        start = context.graph.symbols.get(told.flow.start.id)
        is_own_handler = start is not None and start.kind in CALLABLES and told.flow.start.entry is not None
        said = summarise(start, context) if is_own_handler else ()
        about = joined([said, _ending(told.flow, said, context)])
        items.append(joined([(link_to_flow(told, context),), about], ": "))
    sources = sources_of(told.flow.steps[0].place for told in flows)
    return Section("flows", context.wording.heading("overview.flows"), (Bullets(tuple(items)),), sources)


def _ending(flow: Flow, said: Line, context: PageContext) -> Line:
    """Name the last step of a flow's main path, with what it does, unless the authors have `said` as much."""
    wording = context.wording
    path = [step for step in flow.steps[1:] if step.is_on_main_path]
    # A call into a package is named by the step itself.
    outcome = flow.outcome if flow.outcome and flow.outcome.kind is not EffectKind.DEPENDENCY else None
    if outcome and outcome.kind in (EffectKind.READ, EffectKind.WRITE):
        if outcome.target and words(outcome.target) <= words(quoted_text(said)):
            return ()
    elif outcome and any(lead_in(step, context) or step.is_in_returned_function for step in path):
        outcome = structs.replace(outcome, is_certain=False, condition=None)
    does = outcomes([outcome], context) if outcome else ()
    symbol = context.graph.symbols.get(path[-1].id or "") if path else None
    if not path or (does and not symbol):
        return wording.line("flow.it_does", does=does) if does else ()
    name = cite_symbol(symbol, path[-1].name) if symbol else cite_place(path[-1].place, path[-1].name)
    leads = wording.line("descriptions.flow_ends", name=name)
    if does:
        leads = wording.line("flow.which_does", step=leads, does=does)
    elif about := summarise(symbol, context):
        return wording.line("flow.explained", step=leads, details=about)
    return wording.line("flow.sentence", step=leads)


def _speaking_for(symbol: Symbol, context: PageContext) -> Iterator[Symbol]:
    """Yield a definition, the interface that bears its name, and the file that does."""
    graph = context.graph
    yield symbol
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    yield from (base for base in bases if is_own_interface(base, symbol))
    if names_its_file(symbol):
        yield graph.symbols[symbol.path]


def _bases(symbol: Symbol, context: PageContext) -> Line:
    """Name the main base, unless it is a mix-in or the interface that only this type stands behind."""
    graph, wording = context.graph, context.wording
    bases = (graph.symbols[edge.target] for edge in graph.outgoing(symbol.id, Relation.INHERITS))
    ranked = context.importance.ranked(base for base in bases if base.public and "Mixin" not in base.name)
    if not ranked or is_own_interface(ranked[0], symbol):
        return ()
    return wording.line(f"component.definitions.{inherits(symbol, ranked[0])}", bases=named(ranked[0]))


def _place_in_main_flow(symbol: Symbol, context: PageContext) -> Line:
    """Say where the first main flow enters a definition, if it does."""
    graph = context.graph
    for told in context.flows.main_flows[:1]:
        for place, step in enumerate(told.flow.steps):
            entered = graph.symbols.get(step.id or "")
            if entered and step.is_on_main_path and outermost(graph, entered.id) is symbol:
                return context.wording.line(
                    "descriptions.flow_passes" if place else "descriptions.flow_starts",
                    name=cite_symbol(entered, short_name(graph, entered)),
                    flow=link_to_flow(told, context),
                )
    return ()


def _feature_facts(component: Component) -> Line:
    """Name a feature's main entities, and its routes or commands."""
    wording = component.wording
    stores: Line = ()
    if places := {entity.name: entity.place for entity in component.entities}:
        main = component.context.entity_links.ranked(places)[:_MAX_NAMES]
        names = wording.listed(cite_place(places[name], name) for name in main)
        stores = wording.line("descriptions.stores", names=names)
    served = _routes(component) if component.context.analysis.is_application else _commands(component)
    return joined([stores, served])


def _routes(component: Component) -> Line:
    """Name a part's few routes, or else the paths under which most of them lie."""
    wording = component.wording
    routes = [each for each in component.entry_points if each.kind is EntryKind.ROUTE]
    by_prefix = defaultdict(list)
    for route in routes:
        by_prefix[_resource_path(route.name, component.subject)].append(route)
    common = sorted(filter(None, by_prefix), key=lambda prefix: -len(by_prefix[prefix]))[:_MAX_PREFIXES]
    if len(routes) > _MAX_NAMES and 2 * sum(len(by_prefix[prefix]) for prefix in common) > len(routes):
        paths = wording.listed(cite_place(by_prefix[prefix][0].place, prefix) for prefix in common)
        return wording.line("descriptions.routes_under", paths=paths)
    shown = routes if len(routes) <= _MAX_NAMES else main_entry_points(routes, _MAX_NAMES)
    names = wording.listed(cite_place(each.place, each.label) for each in shown or routes[:_MAX_NAMES])
    key = "routes" if len(routes) <= _MAX_NAMES else "first_routes"
    return wording.line(f"descriptions.{key}", names=names) if routes else ()


def _resource_path(path: str, subject: set[str]) -> str:
    """Cut a URL after the segment that names a subject: `/api/orders`. It is empty if none does."""
    segments = path.split("/")
    for count, segment in enumerate(segments, 1):
        if "{" not in segment and words(segment) & subject:
            return "/".join(segments[:count])
    return ""


def _commands(component: Component) -> Line:
    commands = [each for each in component.entry_points if each.kind is EntryKind.COMMAND]
    names = component.wording.listed(cite_place(each.place, each.label) for each in commands[:_MAX_NAMES])
    key = "commands" if len(commands) <= _MAX_NAMES else "first_commands"
    return component.wording.line(f"descriptions.{key}", names=names) if commands else ()


def _used_by_others(component: Component) -> Line:
    """Quote the sentence on a definition that the other parts use most, which is what a part is there for."""
    users = Counter(used for user, used in component.links if user not in component.symbols)
    used = [each for each in component.definitions if users[each.id] and is_class_or_function(each)]
    used.sort(key=lambda each: -users[each.id])
    for symbol in used[:_MAX_NAMES]:
        if said := summarise(symbol, component.context):
            return component.wording.line("descriptions.much_used", name=named(symbol), sentence=said)
    return ()


def _offered(component: Component) -> Line:
    """Say what the part that leans most on this one takes from it."""
    context, wording = component.context, component.wording
    takers = [page for page in context.plan.pages if (page.slug, component.page.slug) in context.crossings]
    crossings = {page: context.crossings[page.slug, component.page.slug] for page in takers}
    calling = [page for page in takers if crossings[page].is_call and page.kind is not PageKind.REMAINDER]
    clauses: list[Line] = []
    told: set[Symbol] = set()
    for page in sorted(calling, key=lambda page: -crossings[page].weight):
        taken = distinct(each for each in crossings[page].symbols if not is_error_like(each))
        new = [each for each in taken[:_MAX_NAMES] if each not in told]
        if new and len(clauses) < _MAX_TAKERS:
            told.update(new)
            link, names = PageLink(page.slug, page.title), wording.listed(map(named, new))
            clauses.append(wording.line("descriptions.taken", page=link, names=names))
    return joined(clauses)


def _main_definitions(component: Component) -> Line:
    main = distinct(filter(is_class_or_function, component.definitions))[:_MAX_NAMES]
    names = component.wording.listed(map(named, main))
    return component.wording.line("descriptions.main_definitions", names=names) if main else ()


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


def _leading_definition(component: Component) -> Line:
    """Quote the sentence on a part's main definition, if the part is one file or is named after it."""
    main = component.main_definition
    if main is None or component.page.kind is PageKind.REMAINDER or not is_class_or_function(main):
        return ()
    said = summarise(main, component.context)
    is_typical = len(component.files) == 1 or words(main.name) & component.subject
    if said and is_typical:
        return component.wording.line("descriptions.definition", name=named(main), sentence=said)
    return ()
