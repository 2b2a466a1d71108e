"""Finds a repository's SQL schemas and migrations, and puts them in the order in which they run.

Files without a version come first. Such a file is either the start on which the migrations build, or a dump
of where they end, and replaying the migrations over it gives the right tables in both cases,
except for those that `dumps` drops.
"""

import re
from collections import Counter, defaultdict

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.system.sql.statements import SqlScript

_ENGINES = {
    "postgres": "postgres(?:ql)?|pg(?:sql)?|psql",
    "mysql": "mysql",
    "mariadb": "maria(?:db)?",
    "sqlite": "sqlite",
    "sqlserver": "mssql|sql_?server",
    "cockroach": "cockroach(?:db)?|crdb",
    "oracle": "oracle",
    "h2": "h2",
    "hsqldb": "hsql(?:db)?",
    "derby": "derby",
    "db2": "db2",
    "clickhouse": "clickhouse",
}
"""How paths spell each engine, in order of preference."""
_ENGINE = re.compile(
    "|".join(rf"(?<![a-z])(?P<{name}>{spelling})(?![a-z])" for name, spelling in _ENGINES.items())
)
_WAREHOUSE = "clickhouse"
"""Beside another database, it holds copies of that one's tables."""
_NO_SCHEMA = re.compile(
    r"(?:^|/)(?:seed(?:s|ers)?|fixtures?|mocks?|down(?:grades?)?|rollbacks?|revert|undo|verify)/"
    r"|(?:^|[/._-])(?:down|undo|rollback)(?:\.\w+)?\.sql$|(?:^|/)u\d[\d._]*__[^/]*$"
)
_SAMPLE_DATA = re.compile(r"(?<![a-z])(?:seeds?|fixtures?|tests?|samples?|demo|mock|dummy)(?![a-z])")
_VERSION = re.compile(r"(?:[a-z]+[-_]?)??(\d+(?:[._-]\d+)*)")
_DIRECTION = re.compile(
    r"^[ \t]*(?:--|#)[ \t-]*(?:(?:\+goose |\+migrate |migrate:|!)(?:(?P<up>ups?)|downs?)\b.*"
    r"|down[ \t]*|//[ \t]*@undo.*|create above / drop below.*)$",
    re.IGNORECASE | re.MULTILINE,
)
"""How goose, sql-migrate, dbmate, Play, MyBatis and tern part a migration from its undoing."""
_CREATES_TABLE = re.compile(r"\bcreate\s+table\b", re.IGNORECASE)
_DROPS_TABLE = re.compile(r"\bdrop\s+table\b", re.IGNORECASE)


def schema_scripts(inventory: Inventory) -> list[SqlScript]:
    """Return the scripts that build the application's database, without the parts that undo them."""
    scripts = []
    for file in inventory.with_role(Role.SOURCE, Role.OTHER, Role.GENERATED):
        path = file.path.lower()
        if file.language != "sql" or _NO_SCHEMA.search(path):
            continue
        if not is_versioned(path) and _SAMPLE_DATA.search(path.rpartition("/")[2]):
            continue
        text = _without_undoing(inventory.text(file.path))
        if is_versioned(path) or not only_drops(text):
            scripts.append(SqlScript(text, file.path))
    return sorted(in_running_order(scripts), key=_stage)


def _stage(script: SqlScript) -> int:
    """Order what has no version, so that `tables.sql` runs before `constraints.sql`. Migrations follow."""
    if is_versioned(script.path.lower()):
        return 2
    return 0 if _CREATES_TABLE.search(script.text) else 1


def only_drops(text: str) -> bool:
    """True for a script that drops tables and creates none. Outside a migration, that is a reset."""
    return bool(_DROPS_TABLE.search(text)) and not _CREATES_TABLE.search(text)


def in_running_order(scripts: list[SqlScript]) -> list[SqlScript]:
    """Return the scripts of one database engine, sorted by the versions in their paths."""
    main = [script for script in scripts if _engine_of(script.path)[1] != _WAREHOUSE]
    if any(_CREATES_TABLE.search(script.text) for script in main):
        scripts = main
    return sorted(_for_one_engine(scripts), key=lambda script: _order(script.path.lower()))


def _for_one_engine(scripts: list[SqlScript]) -> list[SqlScript]:
    """Where the same schema is written for several engines, keep the preferred one that creates tables."""
    tables: dict[str, Counter[str]] = defaultdict(Counter)
    for script in scripts:
        family, engine = _engine_of(script.path)
        if engine:
            tables[family][engine] += len(_CREATES_TABLE.findall(script.text))
    chosen = {}
    for family, counts in tables.items():
        # An engine's folder may hold only a few additions to the common scripts.
        complete = [engine for engine, count in counts.items() if count * 2 >= max(counts.values())]
        chosen[family] = min(complete, key=list(_ENGINES).index)
    kept = []
    for script in scripts:
        family, engine = _engine_of(script.path)
        if not engine or engine == chosen[family]:
            kept.append(script)
    return kept


def _engine_of(path: str) -> tuple[str, str]:
    """Return the folder in which a path first names an engine, and that engine. Both may be empty."""
    path = path.lower()
    found = _ENGINE.search(path)
    if not found:
        return "", ""
    folder, _, before = path[: found.start()].rpartition("/")
    # `0007_tune_mysql.sql` is one step among others, but `0007_users.mysql.sql` is one of several forms.
    if before[:1].isdigit() and not before.endswith("."):
        return "", ""
    return folder, found.lastgroup or ""


def _without_undoing(text: str) -> str:
    """Blank the lines of a down migration that shares its file with the up migration."""
    kept, position, is_up = [], 0, True
    for marker in [*_DIRECTION.finditer(text), None]:
        part = text[position : marker.start() if marker else None]
        kept.append(part if is_up else "\n" * part.count("\n"))
        if marker:
            position, is_up = marker.end(), bool(marker["up"])
    return "".join(kept)


def _version(name: str) -> tuple[int, ...]:
    """Return the numbers of `V1_2__users.sql` or `2024-01-31-120000_users`."""
    found = _VERSION.match(name)
    return tuple(int(number) for number in re.findall(r"\d+", found[1])) if found else ()


def is_versioned(path: str) -> bool:
    """True for a migration. Diesel and Prisma put the version in the name of its folder."""
    names = path.split("/")[-2:]
    return names[-1].startswith("r__") or any(_version(name) and not _ENGINE.match(name) for name in names)


def _order(path: str) -> tuple[bool, list[tuple[bool, tuple[int, ...], str]]]:
    """Return a key that compares versions as numbers. Flyway's repeatable `R__` scripts come last."""
    names = [(name.startswith("r__"), _version(name), name) for name in path.split("/")]
    return is_versioned(path), names
