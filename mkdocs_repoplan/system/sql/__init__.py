"""Reads SQL: the tables that a query uses, and the schema that a sequence of scripts leaves behind.

| Module | Does |
|---|---|
| `queries` | Tells SQL from prose, and finds what a statement reads and writes |
| `files` | Finds a repository's schemas and migrations, in the order in which they run |
| `dumps` | Drops the tables of old migrations that a full schema no longer has |
| `liquibase` | Makes scripts of Liquibase's changelogs |
| `embedded` | Finds the scripts in strings of code |
| `statements` | Picks the definitions out of a script, as tokens |
| `definitions` | Applies each definition to the `tables`, with `columns` for what it lists |
"""

from mkdocs_repoplan.system.sql.definitions import SqlSchema
from mkdocs_repoplan.system.sql.files import schema_scripts
from mkdocs_repoplan.system.sql.liquibase import liquibase_scripts
from mkdocs_repoplan.system.sql.queries import is_query, tables_deleted_from, tables_used
from mkdocs_repoplan.system.sql.statements import SqlScript, has_definition

__all__ = [
    "SqlSchema",
    "SqlScript",
    "has_definition",
    "is_query",
    "liquibase_scripts",
    "schema_scripts",
    "tables_deleted_from",
    "tables_used",
]
