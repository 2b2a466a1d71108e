"""Finds the types that implement an interface without saying so, as Go's do.

A type is linked to every interface whose methods it has, with one exception. Where very many packages each
declare the same interface, such as one with just `Close()`, and as many types fit it, nearly all of those
pairs are a coincidence, and their number is the square of the repository's size. A type is then linked only
to the interfaces of the packages that its own package meets in the code.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from mkdocs_repoplan.graph.model import Edge, Relation
from mkdocs_repoplan.graph.resolution.index import Entity, Unit
from mkdocs_repoplan.graph.resolution.linker import FileLinks
from mkdocs_repoplan.graph.resolution.resolver import Resolver
from mkdocs_repoplan.languages.kinds import Kind

MANY = 20
"""More equal interfaces, fitting types or packages in one definition than this are too many to pair off."""

_MethodKey = tuple[str, str, str | None]
_MethodSets = Mapping[Entity, Mapping[str, Entity]]
_Package = str | None


def implementations(resolver: Resolver, links: Mapping[str, FileLinks]) -> Iterator[Edge]:
    """Yield an edge from each type to the interfaces that it implements, and between their methods."""
    units = [unit for unit in resolver.index.units.values() if unit.language.structural]
    starts = {f"{u.path}::{d.qualname}": d.start for u in units for d in u.outline.definitions}
    methods = _method_sets(resolver, units)
    implementers = _implementers(methods, _Packages(units, links))

    overrides: dict[tuple[str, str], bool] = {}
    for interface, wanted in methods.items():
        if not implementers.get(interface):
            continue
        # An embedded interface from outside the repository asks for methods that we cannot see.
        line = [interface, *(ancestor.cls for ancestor in resolver.classes.ancestors(interface))]
        certain = all(len(resolver.classes.bases(each)) == len(each.declaration.bases) for each in line)
        for cls in implementers[interface]:
            if cls.unit.is_product and not interface.unit.is_product:
                continue
            if interface not in (base.cls for base in resolver.classes.bases(cls)):
                yield Edge(cls.id, interface.id, Relation.INHERITS, starts[cls.id], certain)
            for name, method in wanted.items():
                if methods[cls][name] is not method:
                    pair = (methods[cls][name].id, method.id)
                    overrides[pair] = overrides.get(pair, False) or certain
    for (source, target), certain in overrides.items():
        yield Edge(source, target, Relation.OVERRIDES, starts[source], certain)


class _Packages:
    """Which packages meet in the code, so that a value of one may be given the type of the other."""

    def __init__(self, units: list[Unit], links: Mapping[str, FileLinks]) -> None:
        self._units, self._links = units, links

    def meeting(self, package: _Package) -> set[_Package]:
        """Return a package, those that it uses or that use it, and those that are used together with it."""
        return {package}.union(*self._groups.get(package, ()))

    @cached_property
    def _groups(self) -> dict[_Package, set[frozenset[_Package]]]:
        """For each package, the groups of packages in which it meets others."""
        packages = {unit.path: unit.namespace for unit in self._units}
        groups = defaultdict(set)
        for unit in self._units:
            for group in self._groups_in(unit, packages):
                for package in group:
                    groups[package].add(group)
        return groups

    def _groups_in(self, unit: Unit, packages: Mapping[str, _Package]) -> Iterator[frozenset[_Package]]:
        """Yield the packages that each definition uses; for one that uses many, those of each line."""
        used: dict[str, dict[int, set[_Package]]] = defaultdict(lambda: defaultdict(set))
        for edge in self._links[unit.path].edges:
            path = edge.target.partition("::")[0]
            if path in packages:
                yield frozenset({unit.namespace, packages[path]})
                if edge.relation is not Relation.IMPORTS:
                    used[edge.source][edge.line].add(packages[path])
        for by_line in used.values():
            together = frozenset[_Package]().union(*by_line.values())
            if len(together) <= MANY:
                yield together
            else:
                yield from (frozenset(group) for group in by_line.values() if len(group) <= MANY)


def _implementers(methods: _MethodSets, packages: _Packages) -> dict[Entity, list[Entity]]:
    """Return the types that count as implementing each interface, in the order of `methods`."""
    method_keys = {cls: frozenset(map(_method_key, own.values())) for cls, own in methods.items() if own}
    equal_interfaces: dict[frozenset[_MethodKey], list[Entity]] = defaultdict(list)
    types_with: dict[_MethodKey, list[Entity]] = defaultdict(list)
    for cls, own in method_keys.items():
        if cls.kind is Kind.INTERFACE:
            equal_interfaces[own].append(cls)
        else:
            for key in own:
                types_with[key].append(cls)

    found = {}
    for wanted, interfaces in equal_interfaces.items():
        candidates = min((types_with[key] for key in wanted), key=len)
        types = [cls for cls in candidates if wanted <= method_keys[cls]]
        if len(interfaces) > MANY and len(types) > MANY:
            found.update(_paired_by_package(interfaces, types, packages))
        else:
            found.update(dict.fromkeys(interfaces, types))
    return found


def _paired_by_package(
    interfaces: list[Entity], types: list[Entity], packages: _Packages
) -> dict[Entity, list[Entity]]:
    """Return, for each of some equal interfaces, the types whose package meets its own."""
    by_package = defaultdict(list)
    for interface in interfaces:
        by_package[interface.unit.namespace].append(interface)
    found = defaultdict(list)
    for cls in types:
        for package in packages.meeting(cls.unit.namespace):
            for interface in by_package.get(package, ()):
                found[interface].append(cls)
    return found


def _method_key(method: Entity) -> _MethodKey:
    """Return what must be equal for two methods to match.

    A method that is not exported matches only in its own package.
    """
    return (
        method.name,
        method.declaration.contract,
        None if method.declaration.public else method.unit.namespace,
    )


def _method_sets(resolver: Resolver, units: list[Unit]) -> dict[Entity, dict[str, Entity]]:
    """Return the methods of each type and interface by name, with those of the types that it embeds."""
    own: dict[Entity, dict[str, Entity]] = defaultdict(dict)
    for unit in units:
        for entity in unit.entities.values():
            if entity.kind is Kind.METHOD:
                for receiver in resolver.receivers(unit, entity.qualname.rpartition(".")[0]):
                    own[receiver.cls][entity.name] = entity
            elif entity.declaration.bases:
                own.setdefault(entity, {})
    method_sets = {}
    for cls in own:
        methods: dict[str, Entity] = {}
        # The nearest comes last, and so replaces the others.
        for ancestor in reversed(list(resolver.classes.ancestors(cls))):
            methods.update(own.get(ancestor.cls, {}))
        method_sets[cls] = methods | own[cls]
    return method_sets
