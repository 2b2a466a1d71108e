"""Finds the files that work together."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from mkdocs_repoplan.graph.model import Graph, Relation


def file_needs(graph: Graph, paths: Iterable[str]) -> dict[str, set[str]]:
    """Return, for each of these files, the others among them that it is proved to depend on."""
    needs: dict[str, set[str]] = {path: set() for path in paths}
    path_of = {id: symbol.path for id, symbol in graph.symbols.items() if symbol.path in needs}
    for edge in graph.edges:
        if (
            edge.source in path_of
            and edge.target in path_of
            and edge.certain
            and edge.relation is not Relation.CONTAINS
        ):
            needs[path_of[edge.source]].add(path_of[edge.target])
    return {path: needed - {path} for path, needed in needs.items()}


def communities(needs: Mapping[str, Collection[str]], apart: Collection[str] = ()) -> list[list[str]]:
    """Divide the keys into groups with more links inside than chance would give, largest first.

    No group gets two of the keys in `apart`. This is Clauset, Newman and Moore's greedy merging, in
    whole numbers and with ties broken by name, so that the result is always the same.
    """
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for name, needed in needs.items():
        for other in needed:
            if other in needs and other != name:
                links[name][other] += 1
                links[other][name] += 1
    degrees = {name: others.total() for name, others in links.items()}
    total = sum(degrees.values())
    groups = {name: [name] for name in needs}
    pinned = set(apart)

    def merge_cost(a: str, b: str) -> tuple[int, str, str]:
        """Return how much merging two groups would lower the modularity, scaled, and their names."""
        return degrees[a] * degrees[b] - links[a][b] * total, min(a, b), max(a, b)

    heap = sorted(merge_cost(a, b) for a in links for b in links[a] if a < b)
    while heap and heap[0][0] < 0:
        _, a, b = best = heapq.heappop(heap)
        # An entry is stale if either group was merged since it was pushed.
        if a not in groups or b not in groups or best != merge_cost(a, b) or {a, b} <= pinned:
            continue
        groups[a] += groups.pop(b)
        degrees[a] += degrees[b]
        if b in pinned:
            pinned.add(a)
        for other, count in links.pop(b).items():
            del links[other][b]
            if other != a:
                links[a][other] = links[other][a] = links[a][other] + count
        for other in links[a]:
            heapq.heappush(heap, merge_cost(a, other))
    return sorted(map(sorted, groups.values()), key=lambda group: (-len(group), group))
