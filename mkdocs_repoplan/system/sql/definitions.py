"""Replays scripts of PostgreSQL, MySQL, SQLite and T-SQL, to learn which tables they leave behind."""

from mkdocs_repoplan.system.model import DataEntity, Gap
from mkdocs_repoplan.system.sql.columns import TableEditor
from mkdocs_repoplan.system.sql.statements import Clause, SqlScript, UnreadableSql, definitions_in, spelling
from mkdocs_repoplan.system.sql.tables import SqlTable, SqlTables

_VERBS = ("ADD", "DROP", "RENAME", "ALTER", "MODIFY", "CHANGE")
_COLUMN_OPTIONS = ("SET", "RESET", "DROP", "ADD", "RESTART")
"""After `ALTER COLUMN name`, these open something other than a type."""
_QUOTED_TOKENS = 6
"""How much of a statement a gap shows."""


class SqlSchema:
    """A database to which scripts are applied in order.

    A change to a table that no script has created is passed over, as an ORM or a library owns that table.
    """

    def __init__(self) -> None:
        self.gaps: list[Gap] = []
        """The definitions that could not be read."""
        self.tables = SqlTables()
        self._enums: dict[str, list[str]] = {}

    def apply(self, script: SqlScript) -> None:
        """Run a script's definitions."""
        for statement in definitions_in(script):
            try:
                self._run(statement)
            except UnreadableSql:
                opening = spelling(statement.tokens[:_QUOTED_TOKENS]).partition("(")[0].strip()
                self.gaps.append(
                    Gap(f"The statement `{opening}` could not be read.", statement.place, "entity")
                )

    def entities(self) -> list[DataEntity]:
        """Return the tables that exist after the scripts so far, in alphabetical order."""
        return self.tables.entities()

    def _run(self, statement: Clause) -> None:
        if statement.take("ALTER TABLE"):
            self._alter_table(statement)
        elif statement.take("DROP TABLE IF EXISTS", "DROP TABLE"):
            for item in statement.split():
                self.tables.drop(self.tables.get(item.dotted_name()))
        elif statement.take("RENAME TABLE"):
            for item in statement.split():
                table = self.tables.get(item.dotted_name())
                item.take("TO")
                self.tables.rename(table, item.dotted_name()[-1])
        elif statement.take("SP_RENAME"):
            self._rename_in_tsql(statement.strings())
        elif statement.take("CREATE TYPE"):
            name = statement.dotted_name()[-1].lower()
            if statement.take("AS ENUM"):
                self._enums[name] = list(statement.strings())
        elif statement.take("ALTER TYPE"):
            self._alter_type(statement)
        elif statement.take("CREATE UNIQUE"):
            self._create_unique_index(statement)
        elif statement.take("DROP INDEX"):
            self._drop_index(statement)
        elif rest := statement.find("TABLE"):
            self._create_table(rest)
        else:
            raise UnreadableSql

    def _editor(self, table: SqlTable) -> TableEditor:
        return TableEditor(table, self.tables, self._enums)

    def _create_table(self, statement: Clause) -> None:
        keeps_existing = statement.take("IF NOT EXISTS")
        name = statement.dotted_name()
        is_temporary = name[-1].startswith("#") or name[0].lower() in ("temp", "pg_temp")
        # A virtual table is `USING` a module, which indexes or shows data that is kept elsewhere.
        if is_temporary or statement.take("PARTITION OF", "USING"):
            return
        if keeps_existing and self.tables.get(name, exactly=True):
            return
        if statement.peek() == "LIKE":
            items = statement.split()
        elif statement.peek() != "(" and (query := statement.find("AS")):
            items = _selected_columns(query)
        else:
            items = statement.bracketed()
        editor = self._editor(self.tables.create(name, statement.place))
        if statement.take("INHERITS"):
            for parent in statement.bracketed():
                editor.copy_columns(parent.dotted_name())
        editor.add_all(items)

    def _alter_table(self, statement: Clause) -> None:
        statement.take("IF EXISTS")
        statement.take("ONLY")
        if not statement.find(*_VERBS):
            return  # It only sets options, so it does not matter whether the table's name can be read.
        table = self.tables.get(statement.dotted_name())
        if table is None:
            return
        statement.take("WITH CHECK", "WITH NOCHECK")
        verb = ""
        for action in statement.split():
            # T-SQL names the verb once, as in `ADD a int, b int`. MySQL's options have a `=`.
            if action.peek() in _VERBS:
                verb = action.name().upper()
            elif action.peek() in ("SET", "OWNER", "ENABLE", "VALIDATE", "CONVERT") or action.find("="):
                continue
            self._alter(table, verb, action)

    def _alter(self, table: SqlTable, verb: str, action: Clause) -> None:
        """Apply one action of `ALTER TABLE`."""
        editor = self._editor(table)
        is_column = action.take("COLUMN")
        action.take("IF EXISTS", "IF NOT EXISTS")
        if verb == "ADD" and is_column and action.peek() != "(":
            editor.add_column(action)
        elif verb in ("ADD", "MODIFY"):
            editor.add_all(action.bracketed() if action.peek() == "(" else [action])
        elif verb == "CHANGE":
            old = action.name()
            table.rename_column(old, Clause(action.tokens, action.path, action.position).name())
            editor.add_column(action)
        elif verb == "DROP":
            if not is_column and action.take("CONSTRAINT", "FOREIGN KEY", "INDEX", "KEY", "CHECK"):
                action.take("IF EXISTS")
                table.drop_constraint(action.name())
            elif action.take("PRIMARY KEY"):
                table.drop_constraint(f"{table.name}_pkey")
            else:
                table.drop_column(action.name())
        elif verb == "RENAME":
            self._rename(table, action)
        elif verb == "ALTER":
            self._alter_column(table, action)

    def _alter_column(self, table: SqlTable, action: Clause) -> None:
        """Apply a new type, which T-SQL writes with no keyword before it, or H2's `RENAME TO`."""
        column = table.column(action.name())
        if column is None:
            return
        if action.take("RENAME TO"):
            table.rename_column(column.name, action.name())
        elif action.take("TYPE", "SET DATA TYPE") or action.peek() not in _COLUMN_OPTIONS:
            self._editor(table).set_type(column, action)

    def _rename(self, table: SqlTable, action: Clause) -> None:
        """Rename a table, one of its columns or one of its constraints."""
        if action.take("TO", "AS") or not action.find("TO"):
            self.tables.rename(table, action.dotted_name()[-1])
            return
        is_constraint = action.peek(1) != "TO" and action.take("CONSTRAINT", "INDEX", "KEY")
        old = action.name()
        action.take("TO")
        new = action.name()
        if not is_constraint:
            table.rename_column(old, new)
            return
        for constraint in table.constraints:
            if constraint.name.lower() == old.lower():
                constraint.name = new

    def _rename_in_tsql(self, arguments: tuple[str, ...]) -> None:
        """Apply `sp_rename 'orders', 'sales'` or `sp_rename 'orders.sum', 'total', 'COLUMN'`."""
        if len(arguments) < 2:
            raise UnreadableSql
        old = [part.strip("[]") for part in arguments[0].split(".")]
        new = arguments[1].strip("[]")
        if len(old) > 1 and (owner := self.tables.get(old[:-1])):
            owner.rename_column(old[-1], new)
        else:
            self.tables.rename(self.tables.get(old), new)

    def _alter_type(self, statement: Clause) -> None:
        name = statement.dotted_name()[-1].lower()
        if name not in self._enums:
            return
        states, values = self._enums[name], statement.strings()
        if statement.take("RENAME TO"):
            new = statement.name()
            self._enums[new.lower()] = self._enums.pop(name)
            for table in self.tables.all():
                for column in table.columns:
                    if column.states is states:
                        column.type = new
        elif statement.take("RENAME VALUE") and len(values) == 2 and values[0] in states:
            states[states.index(values[0])] = values[1]
        elif statement.take("ADD VALUE") and values and values[0] not in states:
            if values[-1] in states:
                states.insert(states.index(values[-1]) + bool(statement.find("AFTER")), values[0])
            else:
                states.append(values[0])

    def _create_unique_index(self, statement: Clause) -> None:
        """Add a unique key, unless it holds only for some rows. Leaving out the nulls changes nothing."""
        index, on, where = statement.find("INDEX"), statement.find("ON"), statement.find("WHERE")
        is_partial = where and spelling(where.tokens[where.position + 1 :]).upper() != "IS NOT NULL"
        if not index or not on or is_partial:
            return
        index.take("CONCURRENTLY")
        index.take("IF NOT EXISTS")
        on.take("ONLY")
        if table := self.tables.get(on.dotted_name()):
            self._editor(table).add_unique_key("" if index.peek() == "ON" else index.name(), on)

    def _drop_index(self, statement: Clause) -> None:
        statement.take("CONCURRENTLY")
        statement.take("IF EXISTS")
        name = statement.name()
        while statement.take("."):
            name = statement.name()
        tables = [self.tables.get(statement.dotted_name())] if statement.take("ON") else self.tables.all()
        for table in filter(None, tables):
            table.drop_unique_key(name)


def _selected_columns(query: Clause) -> list[Clause]:
    """Return the columns of `CREATE TABLE … AS SELECT`, each of which is only a name."""
    selected = query.find("SELECT DISTINCT", "SELECT")
    if selected is None:
        return []
    source = selected.find("FROM")
    listed = Clause(selected.tokens[selected.position : source.position - 1 if source else None], query.path)
    names = [item.tokens[-1] for item in listed.split()]
    return [Clause([name], query.path) for name in names if name.kind in ("word", "quoted")]
