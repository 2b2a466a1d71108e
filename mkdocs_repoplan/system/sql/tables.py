"""The tables of a schema, which each migration changes in place. Names are compared without case."""

from dataclasses import dataclass, field

from mkdocs_repoplan.system.model import Cardinality, Cascade, DataEntity, EntityField, EntityRelation, Place

_DEFAULT_SCHEMAS = ("public", "dbo", "main")


@dataclass(eq=False)
class SqlColumn:
    """A column. Constraints hold the object, so they follow it through a change of name."""

    name: str
    type: str
    place: Place
    states: list[str] = field(default_factory=list)
    """The columns of one enumerated type share its list, to which a later migration may add."""


@dataclass(eq=False)
class SqlConstraint:
    """A unique key, a foreign key if it has a `target`, or a check if it has `states`."""

    name: str
    columns: list[SqlColumn]
    place: Place
    target: list[str] | None = None
    """The dotted name, as it was written."""
    target_table: "SqlTable | None" = None
    """What that name meant at the time."""
    states: tuple[str, ...] = ()
    cascades: bool = False
    """Whether it has `ON DELETE CASCADE`."""

    @property
    def is_unique(self) -> bool:
        """True for a primary or unique key."""
        return not self.target and not self.states


@dataclass(eq=False)
class SqlTable:
    """A table. Its `schema` is in lower case, and empty for the default one."""

    name: str
    schema: str
    place: Place
    columns: list[SqlColumn] = field(default_factory=list)
    constraints: list[SqlConstraint] = field(default_factory=list)

    def column(self, name: str) -> SqlColumn | None:
        """Return the column of this name."""
        return next((column for column in self.columns if column.name.lower() == name.lower()), None)

    def drop_column(self, name: str) -> None:
        """Remove a column with its constraints."""
        if column := self.column(name):
            self.columns.remove(column)
            self.constraints = [kept for kept in self.constraints if column not in kept.columns]

    def rename_column(self, old: str, new: str) -> None:
        """Give a column another name."""
        if column := self.column(old):
            if self.column(new) is not column:
                self.drop_column(new)
            column.name = new

    def drop_constraint(self, name: str) -> None:
        """Remove a constraint or a unique index."""
        self.constraints = [kept for kept in self.constraints if kept.name.lower() != name.lower()]

    def drop_unique_key(self, name: str) -> None:
        """Remove a unique index. In MySQL, a foreign key may have the same name, and stays."""
        self.constraints = [
            kept for kept in self.constraints if not kept.is_unique or kept.name.lower() != name.lower()
        ]


class SqlTables:
    """All tables that exist at one moment."""

    def __init__(self) -> None:
        self._by_name: dict[str, list[SqlTable]] = {}
        """Tables in different schemas may share a name."""

    def all(self) -> list[SqlTable]:
        """Return the tables in alphabetical order."""
        return [table for name in sorted(self._by_name) for table in self._by_name[name]]

    def get(self, name: list[str], *, exactly: bool = False) -> SqlTable | None:
        """Return the table of a dotted name. Unless `exactly`, a search path may supply the schema."""
        schema = _schema_of(name)
        namesakes = self._by_name.get(name[-1].lower(), [])
        for table in namesakes:
            if table.schema == schema:
                return table
        if not exactly and len(namesakes) == 1 and not (schema and namesakes[0].schema):
            return namesakes[0]
        return None

    def create(self, name: list[str], place: Place) -> SqlTable:
        """Add an empty table, in place of any that has its name."""
        table = SqlTable(name[-1], _schema_of(name), place)
        self._add(table)
        return table

    def drop(self, table: SqlTable | None) -> None:
        """Remove a table, if there is one."""
        if table:
            self._by_name[table.name.lower()].remove(table)

    def rename(self, table: SqlTable | None, name: str) -> None:
        """Give a table another name, if there is one."""
        if table:
            self.drop(table)
            table.name = name
            self._add(table)

    def entities(self) -> list[DataEntity]:
        """Return a record of each table."""
        entities = []
        for table in self.all():
            fields = tuple(_field(table, column) for column in table.columns)
            relations = self._relations(table)
            entities.append(
                DataEntity(self._label(table), table.place, table.name, None, fields, relations, "SQL")
            )
        return entities

    def _add(self, table: SqlTable) -> None:
        self.drop(self.get([table.schema, table.name], exactly=True))
        self._by_name.setdefault(table.name.lower(), []).append(table)

    def _label(self, table: SqlTable) -> str:
        """Return a table's name, with its schema only where that tells it from another."""
        is_shared = len(self._by_name[table.name.lower()]) > 1
        return f"{table.schema}.{table.name}" if is_shared and table.schema else table.name

    def _relations(self, table: SqlTable) -> tuple[EntityRelation, ...]:
        """Return a table's foreign keys. One whose columns are unique is one-to-one."""
        unique = [set(key.columns) for key in table.constraints if key.is_unique]
        relations = {}
        for key in table.constraints:
            if target := self._target_of(key):
                name = ", ".join(column.name for column in key.columns)
                is_one = any(columns <= set(key.columns) for columns in unique)
                cardinality = Cardinality.ONE_TO_ONE if is_one else Cardinality.MANY_TO_ONE
                cascade = Cascade.DELETED_WITH_TARGET if key.cascades else None
                relations[name, target] = EntityRelation(name, target, cardinality, key.place, cascade)
        return tuple(relations.values())

    def _target_of(self, key: SqlConstraint) -> str | None:
        """Return the name of what a foreign key refers to, and None if that was dropped.

        SQLite changes a table by making a copy that takes its name, and the key then refers to the copy.
        """
        if not key.target:
            return None
        meant = key.target_table
        if meant and meant in self._by_name[meant.name.lower()]:
            return self._label(meant)
        if namesake := self.get(key.target) or (meant and self.get([meant.schema, meant.name])):
            return self._label(namesake)
        return None if meant else key.target[-1]


def _schema_of(name: list[str]) -> str:
    schema = name[-2].lower() if len(name) > 1 else ""
    return "" if schema in _DEFAULT_SCHEMAS else schema


def _field(table: SqlTable, column: SqlColumn) -> EntityField:
    checked = [check.states for check in table.constraints if check.states and check.columns == [column]]
    return EntityField(
        column.name, column.type, column.place, checked[-1] if checked else tuple(column.states)
    )
