"""SQLAlchemy's bases, `Table` objects and imperative mapping, and the direction of its relationships.

A `relationship` does not say which side is the many. As in SQLAlchemy, the foreign keys decide.
"""

import re
from collections import defaultdict

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import (
    LinkTarget,
    MappedLink,
    MappedTable,
    MappingRegistry,
    table_key,
)
from mkdocs_repoplan.system.entities.merge import holds_only_keys
from mkdocs_repoplan.system.entities.models import ModelReader, conventional_table
from mkdocs_repoplan.system.entities.rules import (
    ClassOption,
    EntityRule,
    FieldRule,
    Inheritance,
    RelationRule,
    TableNaming,
)
from mkdocs_repoplan.system.model import Cardinality, Place
from mkdocs_repoplan.system.rules import Framework

_LIBRARY = "{sqlalchemy,flask_sqlalchemy,sqlmodel}*"
_TABLE = f"{_LIBRARY}.Table"
_COLUMN = f"{_LIBRARY}.Column"
_COLUMN_WRAPPERS = f"{_LIBRARY}.{{column_property,deferred}}"
_ENUM = f"{_LIBRARY}.{{Enum,ENUM}}"
_FOREIGN_KEY = f"{_LIBRARY}.ForeignKey"
_COMPOSITE_KEY = f"{_LIBRARY}.ForeignKeyConstraint"
_MAPPER = f"{_LIBRARY}.{{map_imperatively,mapper}}"
_ROOT_BASES = "sqlalchemy*.DeclarativeBase{,NoMeta}"
_ROOT_DECORATORS = "sqlalchemy*.as_declarative{,_base}"
_NAMES_TABLES = ("flask_sqlalchemy*", "advanced_alchemy*")
"""The libraries whose bases name a table after its class."""
_WITH_KEY = (Cardinality.MANY_TO_ONE, Cardinality.ONE_TO_ONE)
_WITHOUT_KEY = (Cardinality.ONE_TO_MANY, Cardinality.ONE_TO_ONE)
"""What a relationship may be, seen from the table that has the foreign key and from the other."""
_TABLE_OBJECT = [ClassOption(member="__table__")]
_TABLE_ARGUMENTS = [ClassOption(member="__table_args__")]


class SqlAlchemyModels(ModelReader):
    """Reads SQLAlchemy's models and tables."""

    def __init__(
        self, code: SourceCode, framework: Framework, rule: EntityRule, registry: MappingRegistry
    ) -> None:
        super().__init__(code, framework, rule, registry)
        self._foreign_keys: dict[MappedTable, list[MappedLink]] = defaultdict(list)
        self._mapped_tables: set[CallSite] = set()
        """The `Table` calls that a class has taken."""

    # Classes.

    def is_model(self, cls: Declared) -> bool:
        """A base may be made in a way that cannot be followed. A table's name beside columns is proof too."""
        if super().is_model(cls) or any(members.decorator_of(b, _ROOT_DECORATORS) for b in cls.ancestors):
            return True
        if not cls.header or cls.extends("sqlmodel.*") or not members.stated(cls, self.rule.table).text:
            return False
        calls = (site for member in cls.members for site in members.declaring_calls(member))
        return any(site.matches(rule.call) for site in calls for rule in self.rule.fields)

    def is_abstract(self, cls: Declared) -> bool:
        bases = cls.header.arguments if cls.header else []
        if super().is_abstract(cls) or any(base.matches(_ROOT_BASES) for base in bases):
            return True
        if cls.member("__tablename__") or cls.member("__table__"):
            return False
        return not (cls.extends(_NAMES_TABLES) and any(map(_has_key, [cls, *cls.ancestors])))

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        """Flask-SQLAlchemy passes over the `__tablename__` of a subclass that has no key of its own."""
        options = _TABLE_OBJECT if cls.extends("flask_sqlalchemy*") else [*self.rule.table, *_TABLE_OBJECT]
        has_table = members.is_on(members.stated(cls, options))
        return Inheritance.JOINED if _has_key(cls) or has_table else Inheritance.SINGLE_TABLE

    def join_to_base(self, mapped: MappedTable, base: MappedTable) -> None:
        """The subclass declares the foreign key itself."""

    def table_of(self, cls: Declared) -> str | None:
        for table in members.stated(cls, _TABLE_OBJECT).made_by:
            return table.argument(0, "name").text
        for owner in [cls, *cls.ancestors]:
            if table_name := members.stated(owner, self.rule.table):
                if owner is not cls and owner in self.registry.by_class and table_name.text:
                    break  # That is the base's own table.
                is_lowered = re.fullmatch(r"\w+\.__name__\.lower\(\)", table_name.source)
                return cls.name.lower() if is_lowered else table_name.text
        return conventional_table(cls.name, self.rule.table_naming or TableNaming.SNAKE)

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        super().read_members(mapped, owner)
        for table in members.stated(owner, _TABLE_OBJECT).made_by:
            self._read_table(mapped, table)
        self._read_composite_keys(mapped, members.stated(owner, _TABLE_ARGUMENTS).items)

    # Columns.

    def calls_of(self, member: Declared) -> list[CallSite]:
        calls = super().calls_of(member)
        wrapped = [site.argument(0) for site in calls if site.matches(_COLUMN_WRAPPERS)]
        return calls + [each.site for each in wrapped if each.site]

    def is_stored(self, member: Declared) -> bool:
        return not member.value and "Mapped[" in member.written_type.source

    def read_typed_field(self, mapped: MappedTable, member: Declared) -> None:
        written = member.written_type
        mapped.add_field(member.name, _unwrapped(written), member.place, _states_of_annotation(written))

    def read_field(self, mapped: MappedTable, member: Declared, site: CallSite, rule: FieldRule) -> None:
        column = next(iter(site.keyword("sa_column").made_by), site)
        self._read_column(mapped, member.name, column, member.written_type, member.place)

    def _read_column(
        self, mapped: MappedTable, name: str, column: CallSite, written: Expression, place: Place
    ) -> None:
        arguments = [*column.arguments, column.keyword("type_"), column.keyword("sa_type")]
        given = [each for each in arguments if each and not each.texts]
        keys = [site for each in given for site in each.made_by if site.matches(_FOREIGN_KEY)]
        types = [each for each in given if not any(site in keys for site in each.made_by)]
        states = _states_of_annotation(written)
        for enum in (site for each in types for site in each.made_by if site.matches(_ENUM)):
            texts = tuple(filter(None, (each.text for each in enum.arguments)))
            states = texts or members.states_of(enum.argument(0)) or states
        type_name = _unwrapped(written) or next(
            (each.last_name for each in types), "ForeignKey" if keys else ""
        )
        mapped.add_field(name, type_name, place, states)
        references = [*(key.argument(0, "column") for key in keys), column.keyword("foreign_key")]
        for referred in filter(None, references):
            self._add_foreign_key(mapped, name, referred, place, column)

    def _add_foreign_key(
        self, mapped: MappedTable, name: str, referred: Expression, place: Place, site: CallSite
    ) -> None:
        """Note a key that refers to `"table.column"`, `Model.column` or `table.c.column`."""
        root = members.root_of(referred)
        tables = [each.argument(0).text for each in root.made_by if each.matches(_TABLE)]
        if table := (referred.text or "").rpartition(".")[0] or next(iter(tables), None):
            target = LinkTarget(table=table)
        elif root.classes:
            target = LinkTarget(root.classes[0])
        else:
            self.registry.note_unread_target(name, place)
            return
        self._foreign_keys[mapped].append(MappedLink(name, target, Cardinality.MANY_TO_ONE, place, site))

    def _read_composite_keys(self, mapped: MappedTable, arguments: list[Expression]) -> None:
        for site in (site for each in arguments for site in each.made_by if site.matches(_COMPOSITE_KEY)):
            name = ", ".join(each.text or each.last_name for each in site.argument(0, "columns").items)
            for referred in site.argument(1, "refcolumns").items[:1]:
                self._add_foreign_key(mapped, name, referred, site.place, site)

    # Tables without a declarative class.

    def _read_table(self, mapped: MappedTable, table: CallSite) -> None:
        self._mapped_tables.add(table.written)
        for column in _columns_of(table):
            if name := column.argument(0, "name").text:
                self._read_column(mapped, name, column, column.argument(None), column.place)
        self._read_composite_keys(mapped, table.arguments)

    def _read_imperative_mappings(self) -> None:
        for site in self.code.calls(self.framework.language, _MAPPER):
            classes, tables = site.argument(0, "class_").classes, site.argument(1, "local_table").made_by
            if not classes or not tables or classes[0] in self.registry.by_class:
                continue
            cls, table = classes[0], tables[0].argument(0, "name").text
            mapped = self.add(MappedTable(cls.name, cls.place, self.framework.name, table, cls, cls.id))
            self._read_table(mapped, tables[0])
            for key, value in site.keyword("properties").pairs:
                calls = [c for c in value.made_by if any(c.matches(r.call) for r in self.rule.relations)]
                if calls and key.text and (target := members.target_of(calls[0].argument(0))):
                    mapped.add_link(
                        MappedLink(key.text, target, Cardinality.ONE_TO_MANY, key.place, calls[0])
                    )

    def _read_bare_tables(self) -> None:
        for site in self.code.calls(self.framework.language, _TABLE):
            name, columns = site.argument(0, "name").text, _columns_of(site)
            if not name or not columns or site in self._mapped_tables or members.is_migration(site.file.path):
                continue
            is_join_table = table_key(name) in self.registry.join_tables
            if is_join_table and holds_only_keys(each.argument(0).text or "" for each in columns):
                continue
            if not self.registry.of_table(name):
                mapped = MappedTable(name, site.place, self.framework.name, name, id=members.holder_id(site))
                self._read_table(self.add(mapped), site)

    # Relationships.

    def read_relation(
        self, mapped: MappedTable, member: Declared, site: CallSite, rule: RelationRule
    ) -> None:
        super().read_relation(mapped, member, site, rule)
        if (link := mapped.links.get(member.name)) and not member.written_type:
            link.cardinality = Cardinality.ONE_TO_MANY

    def finish(self) -> None:
        self._read_imperative_mappings()
        for mapped in self.tables:
            for link in mapped.links.values():
                self._set_cardinality(mapped, link)
        self._read_bare_tables()
        for mapped in self.tables:
            self._add_bare_keys(mapped)

    def _keys_to(self, source: MappedTable | None, target: MappedTable | None) -> list[MappedLink]:
        keys = self._foreign_keys[source] if source and target else []
        return [key for key in keys if source and self.registry.find(key.target, source) is target]

    def _set_cardinality(self, mapped: MappedTable, link: MappedLink) -> None:
        """Give a relationship its cardinality. Until then, it is many-to-one if its type is no collection."""
        assert link.site
        backref = _option(link.site, "backref")
        link.inverse = next((each.argument(0).text for each in backref.made_by), backref.text) or ""
        uselist = _option(link.site, "uselist").literals
        is_single = uselist == [False] or (link.cardinality is Cardinality.MANY_TO_ONE and not uselist)
        if secondary := _secondary(link.site):
            self.registry.join_tables.update(map(table_key, _table_names(secondary)))
            link.cardinality = Cardinality.MANY_TO_ONE if is_single else Cardinality.MANY_TO_MANY
        elif self._holds_the_key(mapped, link, is_single):
            has_one = backref.get("uselist").literals == [False]
            link.cardinality = Cardinality.ONE_TO_ONE if has_one else Cardinality.MANY_TO_ONE
        else:
            link.cardinality = Cardinality.ONE_TO_ONE if is_single else Cardinality.ONE_TO_MANY

    def _holds_the_key(self, mapped: MappedTable, link: MappedLink, is_single: bool) -> bool:
        """Say whether the foreign key of a relationship is in the table that declares it."""
        assert link.site
        target = self.registry.find(link.target, mapped)
        own, other = self._keys_to(mapped, target), self._keys_to(target, mapped)
        if target is mapped:
            return bool(_option(link.site, "remote_side"))
        if bool(own) != bool(other):
            return bool(own)
        if named := _named_keys(link):
            return any(key.name in named for key in own)
        return is_single

    def _add_bare_keys(self, mapped: MappedTable) -> None:
        """Add the foreign keys that no relationship stands for, and join the two ends of a one-to-one."""
        relationships = list(mapped.links.values())
        for key in self._foreign_keys[mapped]:
            target = self.registry.find(key.target, mapped)
            forward, backward = [], []
            if target:
                forward = self._using(key, relationships, mapped, target, _WITH_KEY)
                backward = self._using(key, list(target.links.values()), target, mapped, _WITHOUT_KEY)
            has_one = any(link.cardinality is Cardinality.ONE_TO_ONE for link in backward)
            if has_one or self._is_unique(mapped, key):
                for link in [key, *forward]:
                    link.cardinality = Cardinality.ONE_TO_ONE
            if not forward and not any(link.inverse for link in backward):
                mapped.links.setdefault(key.name, key)

    def _using(
        self,
        key: MappedLink,
        links: list[MappedLink],
        source: MappedTable,
        target: MappedTable,
        cardinalities: tuple[Cardinality, ...],
    ) -> list[MappedLink]:
        """Return the relationships from `source` to `target` that may be built on a foreign key."""
        return [
            link
            for link in links
            if link.cardinality in cardinalities
            and self.registry.find(link.target, source) is target
            and key.name in (_named_keys(link) or [key.name])
        ]

    def _is_unique(self, mapped: MappedTable, key: MappedLink) -> bool:
        """True for a foreign key that is unique, or that joins a subclass to its base."""
        assert key.site
        target = self.registry.find(key.target, mapped)
        is_subclass = bool(mapped.cls and target and target.cls in mapped.cls.ancestors)
        return members.is_on(key.site.keyword("unique")) or (
            is_subclass and bool(key.site.keyword("primary_key"))
        )


class SqlModelModels(SqlAlchemyModels):
    """Reads SQLModel's classes, which are plain schemas unless they say `table=True`."""

    def is_model(self, cls: Declared) -> bool:
        is_table = bool(cls.header and members.is_on(cls.header.keyword("table")))
        return is_table and cls.extends(self.rule.extends)

    def is_abstract(self, cls: Declared) -> bool:
        return False

    def is_stored(self, member: Declared) -> bool:
        is_private = member.name.startswith("_") or "ClassVar" in member.written_type.source
        return ModelReader.is_stored(self, member) and not is_private


def _has_key(cls: Declared) -> bool:
    """Say whether a class itself declares a primary key."""
    calls = (site for member in cls.members for site in members.declaring_calls(member))
    arguments = members.stated(cls, _TABLE_ARGUMENTS).source
    return "PrimaryKey" in arguments or any(members.is_on(site.keyword("primary_key")) for site in calls)


def _columns_of(table: CallSite) -> list[CallSite]:
    return [site for each in table.arguments for site in each.made_by if site.matches(_COLUMN)]


def _option(relationship: CallSite, name: str) -> Expression:
    return relationship.keyword(name) or relationship.keyword("sa_relationship_kwargs").get(name)


def _secondary(relationship: CallSite) -> Expression:
    """Return the join table that a relationship is given."""
    return (
        _option(relationship, "secondary") or relationship.keyword("link_model") or relationship.argument(1)
    )


def _table_names(table: Expression) -> list[str]:
    """Return the name of a table that is given as a text, as a `Table`, or by a function that returns one."""
    names = [table.text]
    for each in [table, *members.returned_by(table.functions)]:
        names += [site.argument(0).text for site in each.made_by]
    return [name for name in names if name]


def _named_keys(link: MappedLink) -> list[str]:
    """Return the words in a relationship's `foreign_keys` or `primaryjoin`, among which its columns are."""
    named = link.site and (_option(link.site, "foreign_keys") or _option(link.site, "primaryjoin"))
    return re.findall(r"\w+", named.source) if named else []


def _unwrapped(written_type: Expression) -> str:
    """Return the `int` of `Mapped[int]`."""
    return re.sub(r"^(?:\w+\.)*Mapped\[(.*)\]$", r"\1", written_type.source).strip()


def _states_of_annotation(written_type: Expression) -> tuple[str, ...]:
    inner = written_type.site.arguments if written_type.site else []
    return next(filter(None, map(members.states_of_type, [written_type, *inner])), ())
