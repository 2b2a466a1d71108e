"""How the parts of the code depend on each other: what crosses each boundary, the layers, and the map."""

import functools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.graph.naming import is_failure, is_plumbing
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.pages.evidence import Evidence
from mkdocs_repoplan.pages.model import Arrow, Box, Citation, Diagram, Heading, PageLink, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES
from mkdocs_repoplan.planning.heuristic import is_remainder
from mkdocs_repoplan.planning.model import PlannedPage

MAX_BOXES = 12
MAX_ARROWS = 16
MIN_PARTS = 4


@dataclass(frozen=True, slots=True)
class Crossing:
    """What one part takes from another."""

    symbols: tuple[Symbol, ...]
    """The outermost definitions that are used, most telling first."""
    proof: Citation
    """A line that uses the first of them."""
    weight: int


Crossings = Mapping[tuple[str, str], Crossing]


def cite_edge(graph: Graph, edge: Edge, label: str = "") -> Citation:
    """Cite the line that proves an edge."""
    return Citation(graph.symbols[edge.source].path, edge.line, edge.line, label=label)


def outermost(graph: Graph, id: str) -> Symbol:
    """Return the class or function around a symbol that no other holds, or the symbol itself."""
    symbol = graph.symbols[id]
    while symbol.parent and (holder := graph.symbols[symbol.parent]).kind not in (Kind.FILE, Kind.MODULE):
        symbol = holder
    return symbol


def short_name(graph: Graph, symbol: Symbol) -> str:
    """Return `Class.method`, without the namespaces around it."""
    if symbol.kind is Kind.FILE:
        return symbol.path
    outer = outermost(graph, symbol.id)
    return symbol.qualname.removeprefix(outer.qualname.removesuffix(outer.name))


def is_declaration(graph: Graph, edge: Edge) -> bool:
    """Say whether an edge only ties the body of a function to its declaration in a header."""
    body, head = graph.symbols[edge.source], graph.symbols[edge.target]
    is_namesake = body.name == head.name and body.qualname == head.qualname
    return is_namesake and edge.relation is Relation.USES and body.kind in CALLABLES


@functools.lru_cache(maxsize=1)
def crossings(evidence: Evidence) -> Crossings:
    """Return what each component page's own files take from each other's, by the two slugs."""
    return _between({path: page.slug for path, page in evidence.homes.items()}, evidence)


def crossings_among(pages: Sequence[PlannedPage], evidence: Evidence) -> Crossings:
    """Return the same for these pages only, each with all that is nested under it.

    Left-over modules have nothing in common, and as one part they would seem to be the hub of all.
    """
    proper = [page for page in pages if not is_remainder(page)]
    # Where a page and one under it are both among these, the inner one keeps its files.
    pages = sorted(proper if proper[1:] else pages, key=lambda page: -len(files_under(page, evidence)))
    return _between({path: page.slug for page in pages for path in files_under(page, evidence)}, evidence)


def files_under(page: PlannedPage, evidence: Evidence) -> list[str]:
    """Return the files of a page and of those nested under it."""
    return [*page.files, *(p for child in evidence.children(page.slug) for p in files_under(child, evidence))]


def parts(evidence: Evidence) -> list[PlannedPage]:
    """Return the outermost parts, weightiest first. Where those are few, the largest is opened up."""
    components = {page.slug: page for page in evidence.plan.pages if page.is_component}
    found = [page for page in components.values() if page.parent not in components]
    opened: set[PlannedPage] = set()
    while len(found) < MIN_PARTS and (
        nested := [p for p in found if p not in opened and evidence.children(p.slug)]
    ):
        opened.add(largest := max(nested, key=lambda page: len(files_under(page, evidence))))
        found = [page for page in found if page is not largest or page.files] + evidence.children(
            largest.slug
        )
    return _by_weight(found, evidence)


def without_cycles(found: Crossings) -> dict[str, set[str]]:
    """Return what each part needs, leaving out the lightest dependency of every cycle."""
    needs: dict[str, set[str]] = defaultdict(set)
    for user, used in sorted(found, key=lambda pair: (-found[pair].weight, pair)):
        if user not in _reached(needs, used):
            needs[user].add(used)
    return needs


def main_needs(found: Crossings) -> dict[str, list[str]]:
    """Return the few parts that each builds on most, heaviest first and without cycles."""
    main: dict[str, list[str]] = defaultdict(list)
    for user, needs in without_cycles(found).items():
        ranked = sorted(needs, key=lambda used: (-found[user, used].weight, used))[:3]
        main[user] = [
            used for used in ranked if 3 * found[user, used].weight >= found[user, ranked[0]].weight
        ]
    return main


def layers(pages: Sequence[PlannedPage], found: Crossings) -> list[list[PlannedPage]]:
    """Return the connected parts in layers, top first: each builds mainly on those below it."""
    needs = main_needs(found)

    @functools.cache
    def height(slug: str) -> int:
        return 1 + max(map(height, needs[slug]), default=0)

    connected = {slug for pair in found for slug in pair}
    heights = {page.slug: height(page.slug) for page in pages if page.slug in connected}
    return [[p for p in pages if heights.get(p.slug) == level] for level in sorted({*heights.values()})[::-1]]


def map_of(pages: Sequence[PlannedPage], evidence: Evidence) -> Diagram | None:
    """Draw how these parts depend on each other, with only the arrows that give the picture its shape."""
    every = crossings_among(pages, evidence)
    connected = {slug for pair in every for slug in pair}
    shown = {p.slug: p for p in [p for p in _by_weight(pages, evidence) if p.slug in connected][:MAX_BOXES]}
    found = {pair: crossing for pair, crossing in every.items() if shown.keys() >= set(pair)}
    needs = without_cycles(found)
    ranked = sorted(((a, b) for a in list(needs) for b in needs[a]), key=lambda p: (-found[p].weight, p))
    if not ranked:
        return None
    # Every box keeps its heaviest tie each way. Of the rest, those go that a longer way implies.
    ties = [next((p for p in ranked if p[end] == slug), None) for end in (1, 0) for slug in shown]
    direct = [(a, b) for a, b in ranked if not any(b in _reached(needs, via) for via in needs[a] - {b})]
    drawn = list(dict.fromkeys([*filter(None, ties), *direct]))[:MAX_ARROWS]
    boxes = [
        Box(s, page.title, PageLink(s, page.title)) for s, page in shown.items() if any(s in p for p in drawn)
    ]
    arrows = [Arrow(a, b, found[a, b].symbols[0].name, found[a, b].proof) for a, b in drawn]

    left_out = [page.title for page in pages if page.slug not in {box.key for box in boxes}]
    omitted = ["lighter and indirect dependencies"] * (len(found) > len(drawn))
    omitted += left_out if len(left_out) <= 5 else [*left_out[:4], f"{len(left_out) - 4} more parts"]
    note = f"Not shown: {', '.join(omitted)}." if omitted else ""
    return Diagram("What each part takes from the others", tuple(boxes), tuple(arrows), note)


@functools.lru_cache(maxsize=1)
def system_map(evidence: Evidence) -> Section | None:
    """Return the section that shows the whole repository at a glance."""
    diagram = map_of(parts(evidence), evidence)
    if diagram is None:
        return None
    sources = tuple(dict.fromkeys(arrow.proof for arrow in diagram.arrows))[:MAX_SOURCES]
    return Section("map", Heading("The map"), (diagram,), sources)


def _by_weight(pages: Sequence[PlannedPage], evidence: Evidence) -> list[PlannedPage]:
    def weight(page: PlannedPage) -> float:
        scores = sorted(
            (evidence.importance.scores.get(p, 0) for p in files_under(page, evidence)), reverse=True
        )
        return sum(score / place**2 for place, score in enumerate(scores, 1))

    return sorted(pages, key=weight, reverse=True)


def _reached(needs: Mapping[str, set[str]], start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        new = needs.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _between(part_of: Mapping[str, str], evidence: Evidence) -> Crossings:
    graph, scores = evidence.graph, evidence.importance.scores
    edges: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for path, user in part_of.items():
        for target, edge in _leaving(evidence).get(path, ()):
            if part_of.get(target, user) != user:
                edges[user, part_of[target]].append(edge)
    found = {}
    owner_of = functools.cache(lambda id: outermost(graph, id))
    is_minor = functools.cache(lambda id: is_failure(graph.symbols[id]) or is_plumbing(graph.symbols[id]))
    for pair, crossing in edges.items():
        owners = {edge.target: owner_of(edge.target) for edge in crossing}
        uses: dict[Symbol, float] = defaultdict(float)
        for edge in crossing:
            # A mention ties two parts less than a call does; that of an alias, or raising an error, least.
            owner, is_mention = owners[edge.target], edge.relation is Relation.USES
            is_alias = is_mention and owner.kind in (Kind.VARIABLE, Kind.TYPE)
            is_slight = is_alias or is_minor(owner.id)
            uses[owner] += 0.05 if is_slight else 0.3 if is_mention else 3
        weights = {
            symbol: math.sqrt(used) * (0.5 + scores.get(symbol.id, 0)) for symbol, used in uses.items()
        }
        symbols = sorted(weights, key=lambda symbol: (-weights[symbol], symbol.id))
        proofs = (edge for edge in crossing if owners[edge.target] is symbols[0])
        # A call says more than a mention, and a reader recognises the name itself before a member's.
        proof = min(proofs, key=lambda e: (e.relation is Relation.USES, e.target != symbols[0].id))
        found[pair] = Crossing(
            tuple(symbols),
            cite_edge(graph, proof),
            math.ceil(10 * sum(map(math.sqrt, uses.values()))),
        )
    return found


@functools.lru_cache(maxsize=1)
def _leaving(evidence: Evidence) -> dict[str, list[tuple[str, Edge]]]:
    """Return each documented file's dependencies on others, with the path that each reaches."""
    graph, inventory = evidence.graph, evidence.inventory
    found = defaultdict(list)
    for path in evidence.homes.keys() & graph.symbols.keys():
        language = language_named(inventory.files[path].language)
        # A type that merely fits an interface does not know of it.
        is_structural = language is not None and language.structural
        relations = (Relation.CALLS, Relation.USES, *(() if is_structural else (Relation.INHERITS,)))
        for symbol in (graph.symbols[path], *graph.defined_in(path)):
            edges = graph.outgoing(symbol.id, *relations)
            for edge in edges if edges and not is_test_code(graph, inventory, symbol) else ():
                target = graph.symbols[edge.target].path
                passed_on = symbol.kind is Kind.FILE and edge.relation is Relation.USES
                if target != path and not (passed_on or is_declaration(graph, edge)):
                    found[path].append((target, edge))
    return found
