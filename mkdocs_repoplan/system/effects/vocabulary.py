"""The words of all ORMs that one family of languages uses in a repository."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.effects.rules import QueryCall, QueryRules
from mkdocs_repoplan.system.entities.mappings import INVERSE
from mkdocs_repoplan.system.model import Cardinality, DataEntity, EntityRelation


def _joined(names: Iterable[Names]) -> tuple[str, ...]:
    return tuple(name for each in names for name in patterns.each(each))


class Vocabulary:
    """The `QueryRules` of several frameworks as one, with the names of the entities' relations."""

    def __init__(self, rules: Mapping[str, QueryRules], entities: Sequence[DataEntity]) -> None:
        """`rules` are by the name of their framework."""
        self._rules = list(rules.values())
        self.reads = _joined(each.reads for each in self._rules)
        self.writes = _joined(each.writes for each in self._rules)
        self.deletes = _joined(each.deletes for each in self._rules)
        self.one_row = _joined(each.one_row for each in self._rules)
        self.library_entities = [pair for each in self._rules for pair in each.library_entities.items()]
        self.links = _joined(each.links for each in self._rules)
        self.changes = _joined(each.changes for each in self._rules)
        self.commits = _joined(each.commits for each in self._rules)
        self.holders = _joined(each.holders for each in self._rules)
        self.with_entity_members = {name for name, each in rules.items() if each.entities_are_members}
        self._keeping = (*self.reads, *self.writes, *_joined(each.passes for each in self._rules))
        self._calls = [call for each in self._rules for call in each.calls]
        self.wrappers = _joined(each.wrappers for each in self._rules)
        self.unwrapping_calls = _joined(each.unwrapping_calls for each in self._rules)
        self.table_paths = any(each.table_paths for each in self._rules)
        self.relation_calls = _joined(each.relation_calls for each in self._rules)
        self.current_users = [each.current_user for each in self._rules if each.current_user]
        self.loads_parameters = any(each.loads_parameters for each in self._rules)
        self._transactions = _joined(each.transactions for each in self._rules)
        self._read_only = _joined(each.read_only for each in self._rules)
        self.tracks_changes = bool(self.commits or self._transactions)
        """Whether rows that are changed in memory are stored later, without a call for each."""
        self._call_names = _joined(each.call for each in self._calls)
        self.names = (*self.reads, *self.writes, *self.links, *self.changes, *self.commits, *self._call_names)
        """The patterns of all calls that may do something."""
        self._scopes: dict[Declared, set[str]] = {}
        self.relations: dict[tuple[str, str], list[EntityRelation]] = defaultdict(list)
        """By the name of the entity that has them, and their own."""
        for entity in entities:
            for relation in entity.relations:
                self.relations[entity.name, relation.name].append(relation)
        for entity in entities:
            if entity.framework in rules:
                self._add_reverse_relations(entity, rules[entity.framework])
        self.relation_names = {name for _, name in self.relations}
        self.relation_targets = {each.target for entity in entities for each in entity.relations}

    def _add_reverse_relations(self, entity: DataEntity, rules: QueryRules) -> None:
        """Add the members that an ORM gives to the targets of relations, such as Django's `order_set`."""
        for relation in entity.relations:
            is_one = relation.cardinality is Cardinality.ONE_TO_ONE
            pattern = rules.reverse_to_one if is_one else rules.reverse_to_many
            if pattern and relation.cardinality is not Cardinality.ONE_TO_MANY:
                name = pattern.replace("{}", entity.name.rpartition(".")[2].lower())
                reverse = EntityRelation(name, entity.name, INVERSE[relation.cardinality], relation.place)
                self.relations[relation.target, name].append(reverse)

    def keeps_entity(self, name: str, *, exactly: bool = False) -> bool:
        """Say whether a member of this name leads to the same entity. With `exactly`, no `*` counts."""
        return (
            name in patterns.expanded(self._keeping) if exactly else patterns.matches([name], self._keeping)
        )

    def call_rule(self, site: CallSite) -> QueryCall | None:
        """Return the rule for a call that is given its entity."""
        callees = (
            [each for each in site.callee.outside if each.matches(self._call_names)] if self._calls else []
        )
        return next((rule for rule in self._calls if any(each.matches(rule.call) for each in callees)), None)

    def is_transaction(self, method: Declared) -> bool:
        """Say whether a decorator stores a method's changes. The method's own overrides its class's."""
        for holder in (method, method.parent) if self._transactions else ():
            for mark in holder.decorators if holder else ():
                if mark.matches(self._transactions):
                    return True not in mark.keyword(self._read_only).literals
        return False

    def scopes(self, cls: Declared) -> set[str]:
        """Return the names of the query methods that a class or its ancestors declare."""
        if cls not in self._scopes:
            found = self._scopes[cls] = set()
            for rules in self._rules:
                for each in (cls, *cls.ancestors):
                    found.update(
                        site.argument(0).text or "" for site in each.sites if site.name == rules.scope_call
                    )
                    found.update(_without_prefix(rules.scope_prefix, each.members))
        return self._scopes[cls]


def _without_prefix(prefix: str | None, members: Iterable[Declared]) -> list[str]:
    """Return `active` for each member such as `scopeActive`."""
    names = [each.name.removeprefix(prefix) for each in members if prefix and each.name.startswith(prefix)]
    return [name[:1].lower() + name[1:] for name in names]
