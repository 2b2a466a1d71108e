"""Finds the entities that are deleted together with another, as their relations declare."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.system.model import Cascade, Cited, DataEntity


class Cascades:
    """The relations along which a delete goes on."""

    def __init__(self, entities: Iterable[DataEntity]) -> None:
        self._dependents: dict[str, list[Cited]] = defaultdict(list)
        for entity in entities:
            for relation in entity.relations:
                if relation.cascade is Cascade.DELETES_TARGET:
                    self._dependents[entity.name].append(Cited(relation.target, relation.place))
                elif relation.cascade is Cascade.DELETED_WITH_TARGET:
                    self._dependents[relation.target].append(Cited(entity.name, relation.place))

    def deleted_with(self, entities: Iterable[str]) -> Iterator[Cited]:
        """Yield each entity that a delete reaches, however indirectly, with the last relation on the way."""
        reached = list(entities)
        for name in reached:
            for dependent in self._dependents.get(name, ()):
                if dependent.name not in reached:
                    reached.append(dependent.name)
                    yield dependent
