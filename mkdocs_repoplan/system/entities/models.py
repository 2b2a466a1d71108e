"""Applies one `EntityRule` to the classes of a repository."""

from functools import cached_property

import inflection

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import (
    LinkTarget,
    MappedLink,
    MappedTable,
    MappingRegistry,
    table_key,
)
from mkdocs_repoplan.system.entities.rules import (
    EntityRule,
    FieldRule,
    Inheritance,
    RelationRule,
    TableNaming,
)
from mkdocs_repoplan.system.model import Cardinality
from mkdocs_repoplan.system.rules import Framework


def conventional_table(name: str, naming: TableNaming | None) -> str | None:
    """Return the table of a class that names none."""
    match naming:
        case TableNaming.SAME:
            return name
        case TableNaming.LOWER:
            return name.lower()
        case TableNaming.SNAKE:
            return inflection.underscore(name)
        case TableNaming.PLURAL_SNAKE:
            return inflection.tableize(name)
    return None


class ModelReader:
    """Reads the models that a rule describes. The readers in `orms/` override its steps."""

    def __init__(
        self, code: SourceCode, framework: Framework, rule: EntityRule, registry: MappingRegistry
    ) -> None:
        self.code, self.framework, self.rule, self.registry = code, framework, rule, registry
        self.tables: list[MappedTable] = []
        """Those that this reader has added."""

    def read(self) -> None:
        """Register the entities, bases before their subclasses."""
        models = [cls for cls in self.classes if self.is_model(cls) and not self.is_abstract(cls)]
        for cls in sorted(models, key=lambda each: len(each.ancestors)):
            if cls not in self.registry.by_class:
                self.read_model(cls)

    def finish(self) -> None:
        """Settle what depends on other entities, once every reader has read its own."""

    def read_cascades(self) -> None:
        """Note the relations whose declaration says that a delete cascades."""
        links = (link for mapped in self.tables for link in mapped.links.values())
        for link in links:
            for option in self.rule.cascades:
                if link.site and patterns.matches([link.site.pick(option).source], option.written):
                    link.cascade = option.means

    def add(self, mapped: MappedTable) -> MappedTable:
        """Register a table as one of this reader's."""
        self.tables.append(mapped)
        return self.registry.add(mapped)

    @cached_property
    def classes(self) -> list[Declared]:
        """The classes that may be models. Those in migrations are copies of an earlier state."""
        classes = self.code.classes(self.framework.language)
        return [cls for cls in classes if cls.kind is Kind.CLASS and not members.is_migration(cls.file.path)]

    def calls(self, names: Names) -> list[CallSite]:
        """Return the calls of outside functions, except those in migrations."""
        sites = self.code.calls(self.framework.language, names)
        return [site for site in sites if not members.is_migration(site.file.path)]

    # Classes.

    def is_model(self, cls: Declared) -> bool:
        """Say whether the ORM knows a class, be it abstract or not."""
        return cls.extends(self.rule.extends) or bool(members.decorator_of(cls, self.rule.decorator))

    def is_abstract(self, cls: Declared) -> bool:
        """True for a model that has no rows."""
        return members.is_on(members.stated(cls, self.rule.abstract))

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        """Say where the subclass of an entity is stored."""
        table = members.stated(cls, self.rule.table)
        if self.rule.inheritance is Inheritance.SINGLE_TABLE and table and table.text != base.table:
            return Inheritance.SEPARATE
        return self.rule.inheritance

    def table_of(self, cls: Declared) -> str | None:
        """Return a model's table, or None if the code computes its name."""
        if table := members.stated(cls, self.rule.table):
            return table.text
        return conventional_table(cls.name, self.rule.table_naming)

    def read_model(self, cls: Declared) -> MappedTable:
        """Register one class, with the members that its table has."""
        parent = next((each for each in cls.ancestors if each in self.registry.by_class), None)
        base = self.registry.by_class[parent] if parent else None
        inheritance = self.inheritance_of(cls, base) if base else Inheritance.SEPARATE
        if base and inheritance is Inheritance.SINGLE_TABLE:
            mapped = base
            self.registry.share(mapped, cls)
        else:
            mapped = self.add(
                MappedTable(cls.name, cls.place, self.framework.name, self.table_of(cls), cls, cls.id)
            )
        if base and inheritance is Inheritance.JOINED:
            self.join_to_base(mapped, base)
        stored_elsewhere = (
            [parent, *parent.ancestors] if parent and inheritance != Inheritance.SEPARATE else []
        )
        for owner in reversed([cls, *cls.ancestors]):
            if owner not in stored_elsewhere:
                self.read_members(mapped, owner)
        return mapped

    def join_to_base(self, mapped: MappedTable, base: MappedTable) -> None:
        """Relate a subclass to the table that has its inherited fields."""
        mapped.add_link(MappedLink(base.name, LinkTarget(base.cls), Cardinality.ONE_TO_ONE, mapped.place))

    # Members.

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        """Add what the model itself or one of its bases declares."""
        for member in owner.members:
            calls = self.calls_of(member)
            if not any(members.is_call_of(site, self.rule.ignore) for site in calls):
                self.read_member(mapped, member, calls)

    def calls_of(self, member: Declared) -> list[CallSite]:
        """Return the calls that may say what a member is."""
        return members.declaring_calls(member)

    def read_member(self, mapped: MappedTable, member: Declared, calls: list[CallSite]) -> None:
        """Add a member as a relation or a field, if it is either."""
        if self.rule.join_table and (table := members.stated(member, [self.rule.join_table]).text):
            self.registry.join_tables.add(table_key(table))
        for site in calls:
            for relation in self.rule.relations:
                if members.is_call_of(site, relation.call):
                    self.read_relation(mapped, member, site, relation)
                    return
        for site in calls:
            for field in self.rule.fields:
                if members.is_call_of(site, field.call):
                    self.read_field(mapped, member, site, field)
                    return
        if self.rule.typed_fields and self.is_stored(member):
            self.read_typed_field(mapped, member)

    def is_stored(self, member: Declared) -> bool:
        """Say whether a member that no call declares has a column."""
        is_data = member.kind is not Kind.PROPERTY and bool(member.written_type)
        if members.lacks_backing_field(member):
            return False
        return is_data and not members.has_modifier(member, "static", "const", "transient")

    def read_typed_field(self, mapped: MappedTable, member: Declared) -> None:
        """Add a field of which only the type is stated."""
        written = member.written_type
        mapped.add_field(
            members.name_of(member),
            members.type_name(written),
            members.place_of_member(member),
            members.states_of_type(written),
        )

    def read_field(self, mapped: MappedTable, member: Declared, site: CallSite, rule: FieldRule) -> None:
        """Add a field that a call declares."""
        written, given = member.written_type, site.pick(rule.type)
        states = members.states_of(site.pick(rule.states)) or members.states_of_type(written)
        type_name = members.type_name(written) or given.text or given.last_name or site.name
        mapped.add_field(members.name_of(member), type_name, members.place_of_member(member), states)

    def read_relation(
        self, mapped: MappedTable, member: Declared, site: CallSite, rule: RelationRule
    ) -> None:
        """Add a relation that a call declares."""
        target = self.target_of(mapped, site, rule) or members.target_of_type(member.written_type)
        if target is None:
            self.registry.note_unread_target(members.name_of(member), site.place)
            return
        is_many = members.is_collection(member.written_type)
        cardinality = rule.cardinality or (Cardinality.ONE_TO_MANY if is_many else Cardinality.MANY_TO_ONE)
        inverse = site.pick(rule.inverse).text or ""
        inverse = inverse if inverse.isidentifier() else ""
        mapped.add_link(
            MappedLink(
                members.name_of(member), target, cardinality, members.place_of_member(member), site, inverse
            )
        )
        if through := site.pick(rule.through).text:
            self.registry.join_tables.add(table_key(through))

    def target_of(self, mapped: MappedTable, site: CallSite, rule: RelationRule) -> LinkTarget | None:
        """Return the target that a relation's call names."""
        return members.target_of(site.pick(rule.target))
