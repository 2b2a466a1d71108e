"""Finds the files that work together."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from mkdocs_repoplan.graph.model import Graph, Relation


def file_needs(graph: Graph, paths: Iterable[str]) -> dict[str, set[str]]:
    """Return, for each of these files, the others among them that it is proved to depend on."""
    needs: dict[str, set[str]] = {path: set() for path in paths}
    homes = {id: symbol.path for id, symbol in graph.symbols.items() if symbol.path in needs}
    for edge in graph.edges:
        if (
            edge.source in homes
            and edge.target in homes
            and edge.certain
            and edge.relation is not Relation.CONTAINS
        ):
            needs[homes[edge.source]].add(homes[edge.target])
    return {path: needed - {path} for path, needed in needs.items()}


def communities(needs: Mapping[str, Collection[str]], apart: Collection[str] = ()) -> list[list[str]]:
    """Divide the keys into groups with more links inside than chance would give, largest first.

    No group gets two of the keys in `apart`. This is Clauset, Newman and Moore's greedy merging, in
    whole numbers and with ties broken by name, so that the result is always the same.
    """
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for name, needed in needs.items():
        for other in (other for other in needed if other in needs and other != name):
            links[name][other] += 1
            links[other][name] += 1
    degrees = {name: others.total() for name, others in links.items()}
    total = sum(degrees.values())
    groups = {name: [name] for name in needs}
    pinned = set(apart)

    def offer(a: str, b: str) -> tuple[int, str, str]:
        return degrees[a] * degrees[b] - links[a][b] * total, min(a, b), max(a, b)

    offers = sorted(offer(a, b) for a in links for b in links[a] if a < b)
    while offers and offers[0][0] < 0:
        _, a, b = best = heapq.heappop(offers)
        if a not in groups or b not in groups or best != offer(a, b) or {a, b} <= pinned:
            continue
        groups[a] += groups.pop(b)
        degrees[a] += degrees[b]
        pinned |= {a} if b in pinned else set()
        for other, count in links.pop(b).items():
            del links[other][b]
            if other != a:
                links[a][other] = links[other][a] = links[a][other] + count
        for other in links[a]:
            heapq.heappush(offers, offer(a, other))
    return sorted(map(sorted, groups.values()), key=lambda group: (-len(group), group))
