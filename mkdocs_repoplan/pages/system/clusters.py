"""Divides entities into clusters that each fit one diagram."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.graph.communities import communities
from mkdocs_repoplan.system.model import Cardinality, DataEntity, Place

LARGEST_CLUSTER = 13
"""That leaves a diagram room for a few neighbours."""
_PRECEDENCE = (
    Cardinality.MANY_TO_ONE,
    Cardinality.ONE_TO_MANY,
    Cardinality.ONE_TO_ONE,
    Cardinality.MANY_TO_MANY,
)


@dataclass(frozen=True)
class EntityLink:
    """A relation, however many of its ends declare it. It never runs from many to one."""

    source: str
    target: str
    cardinality: Cardinality
    place: Place


class EntityLinks:
    """The relations among some entities, and to those of libraries."""

    def __init__(self, entities: Iterable[DataEntity]) -> None:
        declared = [(entity.name, relation) for entity in entities for relation in entity.relations]
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        for name, relation in declared:
            if name != relation.target:
                self.neighbours[name].add(relation.target)
                self.neighbours[relation.target].add(name)

        # Two entities get one link in each direction. A foreign key goes before what is derived from it.
        links: dict[tuple[str, str], EntityLink] = {}
        for name, relation in sorted(declared, key=lambda each: _PRECEDENCE.index(each[1].cardinality)):
            source, target, cardinality = name, relation.target, relation.cardinality
            if cardinality is Cardinality.MANY_TO_ONE:
                source, target, cardinality = target, source, Cardinality.ONE_TO_MANY
            elif cardinality is not Cardinality.ONE_TO_MANY:
                source, target = self.ranked([source, target])
            links.setdefault((source, target), EntityLink(source, target, cardinality, relation.place))
        self.links = list(links.values())

    def ranked(self, names: Iterable[str]) -> list[str]:
        """Return names with the best connected first."""
        return sorted(names, key=lambda name: (-len(self.neighbours[name]), name))

    def clusters(self, names: Sequence[str]) -> list[list[str]]:
        """Divide entities into clusters, largest first. Each begins with the one that holds it together."""
        found = []
        pending = [list(names)] if names else []
        while pending:
            members = pending.pop()
            if len(members) <= LARGEST_CLUSTER:
                found.append(self._centre_first(members))
            else:
                pending += self._divided(members)
        return sorted(found, key=lambda cluster: (-len(cluster), cluster))

    def _centre_first(self, members: Sequence[str]) -> list[str]:
        inside = set(members)
        return sorted(self.ranked(members), key=lambda name: -len(self.neighbours[name] & inside))

    def _divided(self, members: Sequence[str]) -> list[list[str]]:
        """Divide entities in two or more. Those that have no close relative share a cluster."""
        needs: Mapping[str, list[str]] = {name: sorted(self.neighbours[name]) for name in members}
        groups = communities(needs)
        parts = [group for group in groups if len(group) > 1]
        if loners := [group[0] for group in groups if len(group) == 1]:
            parts.append(loners)
        if len(parts) > 1:
            return parts
        # A star has no weak place to be cut at. By name, at least `Order` and `OrderLine` stay together.
        centre, *others = self._centre_first(members)
        ordered = [centre, *sorted(others)]
        return [ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]]
