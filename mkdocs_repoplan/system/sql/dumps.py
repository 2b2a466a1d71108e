"""Compares the tables that migrations leave with a file that holds the whole schema.

A project may give up a table without a migration that drops it. A new database then never has that table.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath

from mkdocs_repoplan.system.sql.definitions import SqlSchema
from mkdocs_repoplan.system.sql.files import is_versioned
from mkdocs_repoplan.system.sql.statements import SqlScript

_WHOLE_SHARE = 2 / 3
"""Files that have fewer of the migrations' tables describe only a part of the schema."""


def drop_abandoned_tables(schema: SqlSchema, scripts: Sequence[SqlScript]) -> None:
    """Drop each table that a dump lacks although it has the table of a later migration.

    The dump is the files without a version in a folder above the migrations. One that is merely out of date
    lacks only the newest tables, and these stay. `scripts` have been applied to `schema`, in this order.
    """
    migrations = [script.path for script in scripts if is_versioned(script.path.lower())]
    others = [script for script in scripts if not is_versioned(script.path.lower())]
    for folder in dict.fromkeys(PurePosixPath(script.path).parent for script in others):
        order = {path: n for n, path in enumerate(migrations) if PurePosixPath(path).is_relative_to(folder)}
        migrated = [table for table in schema.tables.all() if table.place.path in order]
        if not migrated:
            continue
        dump = SqlSchema()
        for script in others:
            if PurePosixPath(script.path).parent == folder:
                dump.apply(script)
        kept = [table for table in migrated if dump.tables.get([table.schema, table.name])]
        if len(kept) >= _WHOLE_SHARE * len(migrated):
            newest = max(order[table.place.path] for table in kept)
            for table in migrated:
                if table not in kept and order[table.place.path] < newest:
                    schema.tables.drop(table)
