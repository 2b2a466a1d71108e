"""Finds the tables that a statement reads and writes.

sqlglot parses the statement. It is imported on first use, which spares a repository without SQL the time.
"""

import functools
import logging
import re
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.system.model import UNKNOWN

if TYPE_CHECKING:
    from sqlglot import exp

MAX_QUERY_LENGTH = 20_000
"""The rest of a longer statement is rows of data, and slow to parse."""

_NAME = rf"""[\w.$%{{}}#"`\[\]{UNKNOWN}]++"""
_OPENING = re.compile(
    rf"""(?:[\s(]|--.*+|/\*[\s\S]*?\*/)*+(?P<statement>
        select\b[\s\S]*?\bfrom\b
        | (?:insert|replace|merge)\s+(?:or\s+\w+\s+|ignore\s+)?into\s+{_NAME}\s*(?:as\s+)?(?:\w+\s*)??
            (?:[({UNKNOWN}%{{]|(?:values?|select|set|default|using|with)\b)
        | update\s+(?:or\s+\w+\s+|only\s+|ignore\s+)?{_NAME}\s+(?:as\s+)?(?:\w+\s*)??
            (?:set\b|,|(?:inner\s+|left\s+)?join\b)[\s\S]*?[={UNKNOWN}%{{]
        | delete\s+(?:\w+\s+)?from\s+(?:only\s+)?{_NAME}\s*(?:as\s+)?(?:\w+\s*)??
            (?:$|[;{UNKNOWN}%{{]|(?:where|using|join|inner|left|returning|output|order|limit)\b)
        | truncate\s+(?:table\s+{_NAME}|{_NAME}\s*(?:$|[;,]|cascade|restart))
        | with\s+(?:recursive\s+)?{_NAME}\s*(?:\([^()]*\)\s*)?as\s*(?:(?:not\s+)?materialized\s*)?\(
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNS_OF_SQL = re.compile(r"[*=(_`]|\w\.\w|\$\d|\b(?:FROM|INTO|SET|TRUNCATE|(?i:order by|group by))\b")
_PLAIN_QUERY = re.compile(
    rf"""(?:select\ (?:distinct\ )?{_NAME}(?:,\ ?{_NAME})*\ from|delete\ from|truncate\ table)
    \ {_NAME}(?:\ \w)?(?:;?|\ (?:where|limit|{UNKNOWN}).*)""",
    re.VERBOSE,
)
_PARAMETER = re.compile(r"\?\d*|\$\w+|(?<![:\w]):\w+|%\(\w+\)s|(?<![@\w])@\w+")
_TEMPLATE_HOLE = re.compile(r"%(?:\[\d+\])?[sdv]\b|[#$:]?\{\{?[^{}]*\}+")
_HOLE = re.compile(rf"(?P<before>\b\w++|[^\w\s])(?:\s+{UNKNOWN}(?![\w.]))+")
_WANTS_OPERAND = frozenset(
    """= < > ( , + - / | select distinct from join into update table where having and or not on by set limit
    offset in like ilike between values returning when then else as""".split()  # noqa: SIM905
)
_INSERT_VARIANT = re.compile(r"^(?:replace|insert\s+ignore)\b", re.IGNORECASE)
_TSQL = re.compile(
    r"(?<![\w\])])\[[A-Za-z]|\bselect\s+top\b|\(nolock\)|\boutput\s+(?:inserted|deleted)", re.I
)
_NAMES_NO_TABLE = re.compile(
    r"""--.* | '[^']*' | \b(?:extract|substring|trim)\s*\([^()]{0,200}?\bfrom\b | \bdistinct\s+from\b
    | \b(?:for|do|key|then)\s+update\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TABLE_AFTER_KEYWORD = re.compile(
    rf"\b(?:(?P<write>delete\s+from|into|update)|from|join)\s+(?!lateral\b)(?P<name>{_NAME})(?P<bracket>\()?",
    re.IGNORECASE,
)
_QUOTES = re.compile(r'["`\[\]]')
_CATALOG = re.compile(
    r"(?:information_schema|pg_catalog|sys)\..*|\.(?:pg_\w+|sqlite_\w+|dual)", re.IGNORECASE
)


class TableUse(NamedTuple):
    """Names of tables as the statement spells them, without quotes or schema, in alphabetical order."""

    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()


def is_query(text: str) -> bool:
    """True for a text that opens like a statement on data. It is cheap enough to ask of every string.

    "Select a file from disk" is valid SQL, with `file` as an alias. So a text with none of SQL's signs must
    also be in lower case and have the plainest of forms.
    """
    text = text[:MAX_QUERY_LENGTH]
    opening = _OPENING.match(text)
    if not opening:
        return False
    statement = " ".join(text[opening.start("statement") :].split())
    if statement[:2].istitle() and not re.search(r"[*=]|\b(?:From|Into|FROM|INTO)\b", statement):
        return False
    return bool(_SIGNS_OF_SQL.search(statement) or _PLAIN_QUERY.fullmatch(statement))


@functools.lru_cache(maxsize=4096)
def tables_used(text: str) -> TableUse:
    """Return the tables that some statements read and write, and none for a text that is no query.

    `UNKNOWN` may stand for any part. A table whose name is not spelt out in full is left out. The table that
    a statement changes counts as read only if the statement names it a second time.
    """
    if not is_query(text):
        return TableUse()
    from sqlglot import exp

    text = _without_placeholders(text[:MAX_QUERY_LENGTH])
    statements = _parse(text)
    if statements is None:
        return _tables_by_keywords(text)
    reads: set[str] = set()
    writes: set[str] = set()
    for statement in statements:
        written = _written_tables(statement)
        own_names = {cte.alias.lower() for cte in statement.find_all(exp.CTE)}
        for table in statement.find_all(exp.Table):
            if not _is_stored(table.db, table.name) or table.find_ancestor(exp.Lock):
                continue
            if id(table) in written:
                writes.add(written[id(table)])
            elif table.db or table.name.lower() not in own_names or _is_in_its_namesake(table):
                reads.add(table.name)
    return TableUse(tuple(sorted(reads)), tuple(sorted(writes)))


def tables_deleted_from(text: str) -> list[str]:
    """Return those of the tables that some statements write whose rows they delete."""
    names = []
    for found in _TABLE_AFTER_KEYWORD.finditer(_NAMES_NO_TABLE.sub(" ", text[:MAX_QUERY_LENGTH])):
        if (found["write"] or "").lower().startswith("delete"):
            names.append(_QUOTES.sub("", found["name"]).rpartition(".")[2])
    return names


def _without_placeholders(text: str) -> str:
    """Put names in the place of parameters and holes. A hole where no value can stand is left out."""

    def fill(hole: re.Match[str]) -> str:
        before = hole["before"]
        return f"{before} {UNKNOWN}" if before.lower() in _WANTS_OPERAND else before

    text = _PARAMETER.sub(f"_{UNKNOWN}", _TEMPLATE_HOLE.sub(UNKNOWN, text))
    return _INSERT_VARIANT.sub("INSERT", _HOLE.sub(fill, text).strip())


def _parse(text: str) -> list["exp.Expr"] | None:
    """Parse a text in the first dialect that accepts it, if any does."""
    import sqlglot

    logging.getLogger("sqlglot").disabled = True
    dialects = ["mysql", "sqlite"] if "`" in text else ["postgres", "mysql"]
    for dialect in ["tsql", *dialects] if _TSQL.search(text) else dialects:
        try:
            return [statement for statement in sqlglot.parse(text, dialect) if statement]
        except Exception:  # On broken input, sqlglot raises more than its own errors.
            continue
    return None


def _tables_by_keywords(text: str) -> TableUse:
    """Return the names after `FROM`, `JOIN`, `INTO` and `UPDATE`, for a fragment that cannot be parsed."""
    text = _NAMES_NO_TABLE.sub(" ", text)
    own_names = {name.lower() for name in re.findall(r"\b(\w+)\s+as\s*\(", text, re.IGNORECASE)}
    reads: set[str] = set()
    writes: set[str] = set()
    for found in _TABLE_AFTER_KEYWORD.finditer(text):
        schema, _, name = _QUOTES.sub("", found["name"]).rpartition(".")
        is_function = found["bracket"] and not found["write"]
        if _is_stored(schema, name) and name.lower() not in own_names and not is_function:
            (writes if found["write"] else reads).add(name)
    return TableUse(tuple(sorted(reads)), tuple(sorted(writes)))


def _written_tables(statement: "exp.Expr") -> dict[int, str]:
    """Return the name of the table that is changed, by the `id` of each node that stands for one."""
    from sqlglot import exp

    written = {}
    for change in statement.find_all(exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.TruncateTable):
        targets = change.expressions if isinstance(change, exp.TruncateTable) else change.args.get("tables")
        # In `UPDATE o SET … FROM orders o`, the target is an alias.
        aliased = {table.alias: table for table in change.find_all(exp.Table) if table.alias}
        for target in targets or [change.this]:
            table = target.this if isinstance(target, exp.Schema) else target
            if isinstance(table, exp.Table):
                meant = table if table.alias else aliased.get(table.name, table)
                written[id(table)] = written[id(meant)] = meant.name
    return written


def _is_stored(schema: str, name: str) -> bool:
    """False for a function, which has no name, for a name with a hole, and for the database's own catalog."""
    return bool(name) and UNKNOWN not in name and not _CATALOG.fullmatch(f"{schema}.{name}")


def _is_in_its_namesake(table: "exp.Table") -> bool:
    """True for the real table in `WITH users AS (SELECT * FROM users)`."""
    from sqlglot import exp

    cte = table.find_ancestor(exp.CTE)
    if cte is None or cte.alias.lower() != table.name.lower():
        return False
    return not isinstance(cte.this, exp.Union)  # Such a one is recursive.
