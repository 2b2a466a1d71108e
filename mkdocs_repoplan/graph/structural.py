"""Finds the types that implement an interface without saying so, as Go's do."""

from collections import defaultdict
from collections.abc import Iterator

from mkdocs_repoplan.graph.index import Entity, Unit
from mkdocs_repoplan.graph.model import Edge, Relation
from mkdocs_repoplan.graph.resolver import Resolver
from mkdocs_repoplan.languages.kinds import Kind


def implementations(resolver: Resolver) -> Iterator[Edge]:
    """Yield an edge from each type to every interface whose methods it has, and between those methods."""
    units = [unit for unit in resolver.index.units.values() if unit.language.structural]
    starts = {f"{u.path}::{d.qualname}": d.start for u in units for d in u.outline.definitions}
    methods = _method_sets(resolver, units)
    having: dict[tuple[str, str, str | None], list[Entity]] = defaultdict(list)
    for cls, own in methods.items():
        for method in own.values() if cls.kind is not Kind.INTERFACE else ():
            having[_demand(method)].append(cls)

    overrides: dict[tuple[str, str], bool] = {}
    for interface, wanted in methods.items():
        if interface.kind is not Kind.INTERFACE or not wanted:
            continue
        # An embedded interface from outside the repository asks for methods that we cannot see.
        line = [interface, *(ancestor.cls for ancestor in resolver.classes.ancestors(interface))]
        certain = all(len(resolver.classes.bases(each)) == len(each.declaration.bases) for each in line)
        for cls in min((having.get(_demand(method), []) for method in wanted.values()), key=len):
            offered = methods[cls]
            is_visible = interface.unit.is_product or not cls.unit.is_product
            if is_visible and all(
                n in offered and _demand(offered[n]) == _demand(m) for n, m in wanted.items()
            ):
                if interface not in (base.cls for base in resolver.classes.bases(cls)):
                    yield Edge(cls.id, interface.id, Relation.INHERITS, starts[cls.id], certain)
                for name, method in wanted.items():
                    if offered[name] is not method:
                        pair = (offered[name].id, method.id)
                        overrides[pair] = overrides.get(pair, False) or certain
    for (source, target), certain in overrides.items():
        yield Edge(source, target, Relation.OVERRIDES, starts[source], certain)


def _demand(method: Entity) -> tuple[str, str, str | None]:
    """Two methods match if this is equal. One that is not exported matches only in its own package."""
    return (
        method.name,
        method.declaration.contract,
        None if method.declaration.public else method.unit.namespace,
    )


def _method_sets(resolver: Resolver, units: list[Unit]) -> dict[Entity, dict[str, Entity]]:
    own: dict[Entity, dict[str, Entity]] = defaultdict(dict)
    for unit in units:
        for entity in unit.entities.values():
            if entity.kind is Kind.METHOD:
                for receiver in resolver.receivers(unit, entity.qualname.rpartition(".")[0]):
                    own[receiver.cls][entity.name] = entity
            elif entity.declaration.bases:
                own.setdefault(entity, {})
    return {
        cls: {
            name: method
            for holder in (*(ancestor.cls for ancestor in reversed(resolver.classes.ancestors(cls))), cls)
            for name, method in own.get(holder, {}).items()
        }
        for cls in own
    }
