"""Finds what a name refers to: in scopes, through imports, and in namespaces.

An unqualified name is searched from the inside out, and the first place that has it wins:

1. each definition around it, and the members of a class where the language lets `this.` be left out;
2. what its file defines or imports;
3. the packages that the file sees without an import;
4. the file's wildcard imports, the latest first.

An import is followed through all re-exports, to the definition at their end.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from mkdocs_repoplan.graph.resolution.answers import AnswerCache, name_bit
from mkdocs_repoplan.graph.resolution.classes import ClassHierarchy
from mkdocs_repoplan.graph.resolution.evaluator import Evaluator, Found
from mkdocs_repoplan.graph.resolution.fixtures import FixtureLookup
from mkdocs_repoplan.graph.resolution.index import Entity, Unit, nearest, qualified
from mkdocs_repoplan.graph.resolution.values import FOREIGN, Foreign, Namespace, Object, Type, Value, Values
from mkdocs_repoplan.languages.expressions import Expr, Member, Module, Within
from mkdocs_repoplan.languages.facts import FIXTURE, INCLUDED, WILDCARD
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.language import Space

_FEW_WILDCARDS = 16
"""So many wildcard imports are tried one by one. For more, a table of their names is worth its cost."""


class _ImportSearch:
    """One look-up's way through imports. It ends cycles, and shares all other results with later look-ups.

    Without that sharing, each file on a chain of re-exports would follow the chain to its end again.
    """

    def __init__(self, answers: AnswerCache) -> None:
        self._answers = answers
        self._taken: dict[Hashable, None] = {}
        """The steps that must not be taken again, in the order in which they were begun."""
        self._refusals = 0

    def step(self, key: Hashable, look: Callable[[], Found], *, repeatable: bool) -> Found:
        """Return what `look` finds, or nothing where the search comes round to a step again.

        A `repeatable` step may be taken again once it has ended, and so may the steps inside it.
        """

        def compute() -> tuple[Found, bool]:
            if key in self._taken:
                self._refusals += 1
                return (), False
            taken, refusals = len(self._taken), self._refusals
            self._taken[key] = None
            found = look()
            while repeatable and len(self._taken) > taken:
                self._taken.popitem()
            return found, self._refusals == refusals

        return self._answers.step(key, compute)


class NameLookup:
    """Looks up the names that follow no object: unqualified ones, and those inside a module or package.

    The public methods cache their answers. The private ones of the same name do the work.
    """

    def __init__(self, evaluator: Evaluator, classes: ClassHierarchy) -> None:
        self.evaluator, self.index, self.answers = evaluator, evaluator.index, evaluator.answers
        self.classes = classes
        self._fixtures = FixtureLookup(evaluator, classes, self.in_scope)

    def unqualified(
        self, unit: Unit, scope: str | None, name: str, wildcards: bool = True, arity: int | None = None
    ) -> Found:
        """Look a name up from inside a definition, or from the top of a file if `scope` is None."""
        if self.answers.depth == 0:  # The file being linked keeps its own answers.
            return self._unqualified(unit, scope, name, wildcards, arity)
        return self.answers.recall(self._unqualified, unit, scope, name, wildcards, arity)

    def inside(self, namespace: Namespace, name: str, asker: Unit) -> Found:
        """Look a name up in a module or package."""
        sees_all = namespace.space.file is not None
        return self.answers.recall(self._inside, namespace, name, None if sees_all else asker)

    def in_scope(self, unit: Unit, scope: str, name: str) -> Found:
        """Look a name up in a namespace that is written inside a file."""
        return self.answers.recall(self._in_scope, unit, scope, name)

    def prototype(self, entity: Entity) -> Entity | None:
        """Return the stub that announces a definition, in a file that its own file includes."""
        unit = entity.unit
        if entity.declaration.stub or not entity.declaration.public:
            return None
        self.answers.looked_up |= name_bit(entity.name)
        (included,) = self.answers.recall(self._included, unit)
        namesakes = self.index.families[unit.family].shared.get(entity.qualname, ())
        return next((e for e in namesakes if e.declaration.stub and e.unit in included), None)

    def _unqualified(
        self, unit: Unit, scope: str | None, name: str, wildcards: bool, arity: int | None
    ) -> Found:
        self.answers.looked_up |= name_bit(name)
        if name.startswith(FIXTURE):
            return self._fixtures.named(unit, scope or "", name)
        if scope:
            return self._in_definition(unit, scope, name, wildcards, arity)
        found = self._defined_or_imported(unit, "", name, _ImportSearch(self.answers))
        if not found and scope is not None and name in unit.entities:
            found = (unit.entities[name],)  # Defined further down in the same unnamed function.
        if found:
            return found
        for space in unit.modules.around(unit.path, unit.outline.package):
            if found := self._inside(Namespace(unit.family, space), name, unit):
                return found
        if wildcards:
            return self._by_wildcard(unit, "", name, _ImportSearch(self.answers), outside=False)
        return ()

    def _in_definition(self, unit: Unit, scope: str, name: str, wildcards: bool, arity: int | None) -> Found:
        """Look a name up in the definition `scope`, and then in those around it."""
        self.answers.looked_up |= name_bit(scope.rpartition(".")[2])
        holder = unit.entities.get(scope)
        found: Found = ()
        is_module = holder is not None and holder.kind is Kind.MODULE
        if holder is not None and (is_module or holder.kind in CALLABLES):
            inner = unit.entities.get(f"{scope}.{name}")
            found = self._defined_or_imported(unit, scope, name, _ImportSearch(self.answers)) or (
                (inner,) if inner else ()
            )
        elif unit.language.implicit_this:
            found = self._members_of_this(unit, scope, name, arity)
        is_namespace = is_module or (holder is None and scope not in unit.extensions)
        if not found and is_namespace and unit.namespace is not None:
            found = self._inside(Namespace(unit.family, Space(qualified(unit.namespace, scope))), name, unit)
        if not found and wildcards:
            found = self._by_wildcard(unit, scope, name, _ImportSearch(self.answers), outside=False)
        if found:
            return found
        if is_module and not unit.language.inherits_scope:
            around = unit.modules.around(unit.path, unit.outline.package)
            return tuple(
                f for space in around for f in self._inside(Namespace(unit.family, space), name, unit)
            )
        return self.unqualified(unit, scope.rpartition(".")[0], name, wildcards, arity)

    def _members_of_this(self, unit: Unit, scope: str, name: str, arity: int | None) -> Found:
        """Return the members that a bare name means inside a class, as if it were `this.name`."""
        found: list[Entity] = []
        for receiver in self.evaluator.receivers(unit, scope):
            found += [each.entity for each in self.classes.member(receiver.cls, name, arity=arity)]
        if unit.language.includes_text:  # In C++, the name of a class does not mean its constructor.
            found = [entity for entity in found if entity.qualname.split(".")[-2:] != [name, name]]
        return tuple(found)

    def _in_scope(self, unit: Unit, scope: str, name: str, search: _ImportSearch | None = None) -> Found:
        search = search or _ImportSearch(self.answers)
        self.answers.looked_up |= name_bit(name)
        found = self._defined_or_imported(
            unit, scope, name, search, public=unit.language.explicit_exports and not scope
        )
        return found or self._by_wildcard(unit, scope, name, search, outside=True)

    def _inside(
        self, namespace: Namespace, name: str, asker: Unit | None, search: _ImportSearch | None = None
    ) -> Found:
        self.answers.looked_up |= name_bit(name)
        space, family = namespace.space, self.index.families[namespace.family]
        found: Found = ()
        if space.file in self.index.units:
            found = self._in_scope(self.index.units[space.file], "", name, search)
        elif asker is not None:
            full = qualified(space.name, name)
            entities = family.shared.get(full, ())
            found = self._visible([entity for entity in entities if entity.kind is not Kind.MODULE], asker)
            if not found and full in family.namespaces:
                found = (Namespace(namespace.family, Space(full)),)
        if not found and (child := family.modules.child(space, name)):
            return (Namespace(namespace.family, child),)
        return found

    def _visible(self, entities: list[Entity], asker: Unit) -> Found:
        """Choose the definitions of one full name that a file can use.

        In C, that takes an included file which has the definition, or a prototype that announces it.
        """
        if not entities or not asker.language.includes_text:
            return nearest(entities, asker)
        (included,) = self.answers.recall(self._included, asker)
        seen = [entity for entity in entities if entity.unit in included]
        if seen and all(entity.declaration.stub for entity in seen):
            seen = [entity for entity in entities if entity in seen or not entity.declaration.stub]
        return nearest(seen, asker, included)

    def _included(self, unit: Unit) -> tuple[set[Unit]]:
        """Return a file and all that it includes, however indirectly."""
        self.answers.looked_up |= name_bit(INCLUDED)
        found, pending = {unit}, [unit]
        while pending:
            includer = pending.pop()
            for alias in includer.aliases.get(INCLUDED, ()):
                for value in self.evaluator.evaluate(includer, alias.target):
                    other = self.index.units.get(value.space.file or "") if type(value) is Namespace else None
                    if other is not None and other not in found:
                        found.add(other)
                        pending.append(other)
        return (found,)

    def _defined_or_imported(
        self, unit: Unit, scope: str, name: str, search: _ImportSearch, *, public: bool = False
    ) -> Found:
        """Return what a scope defines or imports under a name."""
        qualname = qualified(scope, name)
        defined: Found = ()
        entity = unit.entities.get(qualname)
        if entity is not None and not entity.declaration.local and (entity.declaration.public or not public):
            defined = (entity,)
            if unit.namespace is not None and entity.declaration.stub:
                defined = nearest(
                    self.index.families[unit.family].shared[qualified(unit.namespace, qualname)], unit
                )
        if qualname not in unit.aliases:
            return defined

        def follow_aliases() -> Found:
            found = defined
            for alias in unit.aliases[qualname]:
                if alias.public or not public:
                    found += self._follow(unit, alias.target, search)
            return tuple(dict.fromkeys(found))

        return search.step((unit, qualname, public), follow_aliases, repeatable=True)

    def _follow(self, unit: Unit, target: Expr, search: _ImportSearch) -> Found:
        """Return what an alias stands for, keeping the definition at the end of a chain of re-exports."""
        found: Found = ()
        if isinstance(target, Member) and target.of is not None:
            holders = self.evaluator.evaluate(unit, target.of)
            for holder in holders:
                if isinstance(holder, Namespace):
                    found += self._inside(holder, target.name, unit, search)
                else:
                    found += self.evaluator.select(unit, holder, target.name)[0]
            if not found and self.evaluator.names_outside:
                found = tuple(
                    v for holder in holders for v in self.evaluator.outside_member(holder, target.name)
                )
            # A library can add to any shared namespace, and its name still hides those further out.
            return found or ((FOREIGN,) if FOREIGN in holders or unit.namespace is not None else ())
        if isinstance(target, str | Within):
            name = target if isinstance(target, str) else target.name
            self.answers.looked_up |= name_bit(name)
            if isinstance(target, str) and (name in unit.entities or name in unit.aliases):
                return self._defined_or_imported(unit, "", name, search)
            return self.unqualified(unit, None if isinstance(target, str) else target.scope, name)
        return self.evaluator.evaluate(unit, target)

    def _by_wildcard(
        self, unit: Unit, scope: str, name: str, search: _ImportSearch, *, outside: bool
    ) -> Found:
        """Search what a scope imports wholesale, latest first. From outside, only re-exports count."""
        self.answers.looked_up |= name_bit(WILDCARD)
        wildcards = unit.aliases.get(qualified(scope, WILDCARD))
        if not wildcards:
            return ()

        def look_in_sources() -> Found:
            for position in reversed(self._wildcards_with(unit, scope, name)):
                alias = wildcards[position]
                is_visible = alias.public if outside else not unit.language.explicit_exports
                if is_visible:
                    for source in self.answers.recall(self._wildcard_sources, unit, alias.target):
                        if found := self._exported(source, name, unit, search):
                            return found
            return ()

        return search.step((unit, scope, WILDCARD, name, outside), look_in_sources, repeatable=False)

    def _wildcards_with(self, unit: Unit, scope: str, name: str) -> Sequence[int]:
        """Return the positions, among a scope's wildcard imports, of those that may bring a name in."""
        count = len(unit.aliases[qualified(scope, WILDCARD)])
        if count > _FEW_WILDCARDS:
            self.answers.looked_up |= name_bit(name)
            for table in self.answers.recall(self._wildcard_table, unit, scope):
                return sorted([*table.get(name, ()), *table.get(WILDCARD, ())])
        return range(count)

    def _wildcard_table(self, unit: Unit, scope: str) -> tuple[dict[str, list[int]]]:
        """Return the positions of the imports that offer each name; under `*`, of those that offer any."""
        table = defaultdict(list)
        for position, alias in enumerate(unit.aliases[qualified(scope, WILDCARD)]):
            offered = self._offered(unit, alias.target)
            for name in {WILDCARD} if WILDCARD in offered else offered:
                table[name].append(position)
        return (table,)

    def _offered(self, unit: Unit, target: Expr) -> set[str]:
        """Return at least the names that `_exported` finds in an import; with `*`, if that is not known."""
        sources = self.evaluator.evaluate(unit, target) if type(target) is Module else ()
        match sources:
            case [Namespace(space=Space(file=str(path)))] if path in self.index.units:
                source = self.index.units[path]
                return {*source.names_in.get("", ()), *source.aliases, *(source.interface.exports or ())}
            case [Namespace(space=Space(file=None) as space)] if unit.namespace is not None:
                return set(self.index.families[unit.family].shared_names_in.get(space.name, ()))
            case [Foreign()]:
                return set()
        return {WILDCARD}

    def _wildcard_sources(self, unit: Unit, target: Expr) -> Values:
        """Evaluate a wildcard import. It is a method of its own, as cached answers are keyed by its name."""
        return self.evaluator.evaluate(unit, target)

    def _exported(self, source: Value, name: str, asker: Unit, search: _ImportSearch) -> Found:
        """Return what a wildcard import of `source` brings in under a name."""
        match source:
            case Namespace(space=Space(file=str(path))) if path in self.index.units:
                unit, scope = self.index.units[path], ""
            case Type(instance=Object(cls=holder)) if holder.kind is Kind.MODULE:
                unit, scope = holder.unit, holder.qualname
            case Namespace():
                return self._inside(source, name, asker, search)
            case _:
                return self.evaluator.select(asker, source, name)[0]
        listed = unit.interface.exports
        if listed is not None and name not in listed:
            return ()
        public = listed is None and not unit.language.wildcards_take_private
        found = self._defined_or_imported(unit, scope, name, search, public=public)
        found = found or self._by_wildcard(unit, scope, name, search, outside=public)
        if not found and listed is not None and isinstance(source, Namespace):
            return self._inside(source, name, asker, search)
        return found


def entities(found: Iterable[Entity | Value]) -> list[Entity]:
    """Return just the definitions."""
    return [each for each in found if type(each) is Entity]
