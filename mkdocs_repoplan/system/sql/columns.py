"""Reads the columns and constraints that `CREATE TABLE` and `ALTER TABLE` list."""

import re
from dataclasses import dataclass

from mkdocs_repoplan.system.sql.statements import Clause, SqlToken, UnreadableSql, has_hole, spelling
from mkdocs_repoplan.system.sql.tables import SqlColumn, SqlConstraint, SqlTable, SqlTables

_AFTER_TYPE = re.compile(
    r"NOT|NULL|DEFAULT|PRIMARY|UNIQUE|REFERENCES|FOREIGN|CHECK|CONSTRAINT|COLLATE|GENERATED|AUTO_?INCREMENT"
    r"|IDENTITY|COMMENT|AS|ON|USING|AFTER|FIRST|CHARSET|CODEC|MATERIALIZED|ALIAS|TTL|ENCODE|ROWGUIDCOL|SPARSE"
)
_INDEX_WORDS = ("KEY", "INDEX", "FULLTEXT", "SPATIAL", "EXCLUDE", "PERIOD", "PROJECTION", "PARTITION")
_CAST = re.compile(r"::\s*(?:character varying|\w+)(?:\[\])?", re.IGNORECASE)
_STATE = r"(?:'(?:[^']|'')*+'|-?\d+)"
_ENUMERATION = re.compile(
    rf"(?:\w+ is null or )?(?P<column>\w+) (?:in|= ?any array ?\[) ?(?P<states>{_STATE}(?: ?, ?{_STATE})*)"
    r" ?\]?(?: or \w+ is null)?",
    re.IGNORECASE,
)


@dataclass
class TableEditor:
    """Adds to one table."""

    table: SqlTable
    tables: SqlTables
    enums: dict[str, list[str]]
    """The values of each enumerated type, by its name in lower case."""

    def add_all(self, items: list[Clause]) -> None:
        """Add columns and constraints. A constraint may stand before the column that it names."""
        for item in sorted(items, key=_is_constraint):
            if _is_constraint(item):
                self._add_constraint(item)
            elif item.take("LIKE"):
                self.copy_columns(item.dotted_name())
            elif not _is_index(item):
                self.add_column(item)

    def copy_columns(self, name: list[str]) -> None:
        """Add the columns of another table."""
        if other := self.tables.get(name):
            self.table.columns += [SqlColumn(c.name, c.type, c.place, c.states) for c in other.columns]

    def add_column(self, clause: Clause) -> None:
        """Add a column, or define anew the one of its name."""
        name = clause.name()
        if has_hole(name):
            return
        column = self.table.column(name)
        if column is None:
            column = SqlColumn(name, "", clause.place)
            self.table.columns.append(column)
        self.set_type(column, clause)
        label = named.name() if (named := clause.find("CONSTRAINT")) else ""
        if clause.find("PRIMARY KEY") is not None:
            self._constrain(label, "pkey", [column], clause)
        elif clause.find("UNIQUE") is not None:
            self._constrain(label, "key", [column], clause)
        if reference := clause.find("REFERENCES"):
            self._add_foreign_key(label, [column], reference)
        if check := clause.find("CHECK"):
            self._add_check(label, check)

    def set_type(self, column: SqlColumn, clause: Clause) -> None:
        """Read a column's type, which SQLite lets one leave out."""
        tokens: list[SqlToken] = []
        while clause and not _AFTER_TYPE.fullmatch(clause.peek()) and not clause.take("CHARACTER SET"):
            tokens += clause.skip()
        column.place = clause.place
        if tokens and tokens[0].keyword == "ENUM":
            column.type, column.states = tokens[0].text, list(Clause(tokens, clause.path).strings())
        else:
            column.type = spelling(tokens)
            column.states = self.enums.get(column.type.rpartition(".")[2].lower(), [])

    def add_unique_key(self, label: str, clause: Clause, suffix: str = "key") -> None:
        """Add the key whose columns stand in the next bracket. One on an expression says nothing."""
        while clause and clause.peek() != "(":
            clause.skip()
        if clause and (columns := self._columns(clause)):
            self._constrain(label, suffix, columns, clause)

    def _add_constraint(self, clause: Clause) -> None:
        label = ""
        if clause.take("CONSTRAINT") and not _is_constraint(clause):
            label = clause.name()
        if clause.take("PRIMARY KEY"):
            self.add_unique_key(label, clause, "pkey")
        elif clause.take("UNIQUE KEY", "UNIQUE INDEX", "UNIQUE"):
            self.add_unique_key(label or (clause.name() if clause.peek(1) == "(" else ""), clause)
        elif clause.take("CHECK"):
            self._add_check(label, clause)
        elif clause.take("FOREIGN KEY"):
            if clause.peek() != "(":
                clause.name()  # MySQL's name for the key's index.
            columns = self._columns(clause)
            if not clause.take("REFERENCES"):
                raise UnreadableSql
            if columns:
                self._add_foreign_key(label, columns, clause)

    def _add_foreign_key(self, label: str, columns: list[SqlColumn], reference: Clause) -> None:
        target = reference.dotted_name()
        key = self._constrain(label, "fkey", columns, reference)
        key.target, key.target_table = target, self.tables.get(target)
        key.cascades = reference.find("ON DELETE CASCADE") is not None

    def _add_check(self, label: str, clause: Clause) -> None:
        """Add a check if it only lists a column's values, as `IN (…)` or as pg_dump's `= ANY (ARRAY[…])`."""
        if clause.peek() != "(":
            return
        condition = _CAST.sub("", spelling(clause.skip()))
        # Brackets and T-SQL's `N` go, but not from within a string.
        bare = re.sub(rf"(?:\bN)?({_STATE})|[\s()]+", lambda found: found[1] or " ", condition)
        found = _ENUMERATION.fullmatch(" ".join(bare.split()))
        if found and (column := self.table.column(found["column"])):
            states = tuple(state.strip("'") for state in re.findall(_STATE, found["states"]))
            self._constrain(label, "check", [column], clause).states = states

    def _columns(self, clause: Clause) -> list[SqlColumn]:
        """Read a list of columns. It is empty if one of them is unknown."""
        found = [self.table.column(item.tokens[0].value) for item in clause.bracketed()]
        columns = [column for column in found if column]
        return columns if len(columns) == len(found) else []

    def _constrain(self, label: str, suffix: str, columns: list[SqlColumn], clause: Clause) -> SqlConstraint:
        """Add a constraint. One without a name gets that by which PostgreSQL lets a migration drop it."""
        named_after = [] if suffix == "pkey" else [column.name for column in columns]
        constraint = SqlConstraint(
            label or "_".join([self.table.name, *named_after, suffix]), columns, clause.place
        )
        self.table.constraints.append(constraint)
        return constraint


def _is_constraint(item: Clause) -> bool:
    return item.peek() in ("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "DEFAULT")


def _is_index(item: Clause) -> bool:
    """True for `KEY by_name (name)`, but not for a column such as `key varchar(20)`."""
    if item.peek() not in _INDEX_WORDS:
        return False
    if item.find("TYPE") and item.find("GRANULARITY"):
        return True
    for ahead in range(1, len(item.tokens)):
        if item.peek(ahead) == "(":
            return not (item.peek(ahead + 1).isdigit() or item.peek(ahead + 1) == "MAX")
        if _AFTER_TYPE.fullmatch(item.peek(ahead)) and item.peek(ahead) != "USING":
            break
    return False
