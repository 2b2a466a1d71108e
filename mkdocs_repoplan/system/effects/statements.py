"""Finds the SQL that a call runs, and the entities that it reads and writes."""

import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.shared import SharedCode, question
from mkdocs_repoplan.system.effects.rows import RowFinder
from mkdocs_repoplan.system.model import EffectKind
from mkdocs_repoplan.system.sql import is_query, tables_deleted_from, tables_used

_NAMED_QUERY = re.compile(r"^--\s*name:\s*([\w-]+).*\n((?:(?!--\s*name:).*\n?)*)", re.MULTILINE)
_MAPPED_QUERY = re.compile(
    r"<(select|insert|update|delete)\s[^<>]*?\bid=\"(\w+)\"[^<>]*>(.*?)</\1>", re.DOTALL
)
_MAPPER = re.compile(r"<mapper\s+namespace=\"[\w.]*?(\w+)\"")
_XML_PART = re.compile(r"<sql\s+id=\"(\w+)\"\s*>(.*?)</sql>", re.DOTALL)
_XML_INCLUDE = re.compile(r"<include\s+refid=\"(?:[\w.]*\.)?(\w+)\"\s*/>")
_XML_TAG = re.compile(r"</?(?:(set|where)|\w+)\b[^<>]*>|<!\[CDATA\[|\]\]>")
_SQL_KEYWORDS = ("sql", "query", "text", "statement")
_WORD = re.compile(r"\w+")
_VERBS = ("select", "insert", "update", "delete", "merge", "replace", "truncate")
_REWRITING = ("replace", "replaceAll", "Replace", "gsub")
_SQL_ARGUMENTS = 3
"""A statement is among the first few arguments: a context or a destination may stand before it."""
_RUNS_SQL = re.compile(
    r"query|exec|prepare|sql|statement|command|raw|select|insert|update|delete|fetch|cursor"
    r"|^(?:text|run|all|get(?:context)?|one|many|any|none|each|batch|queue)(?:or\w+)?$",
    re.IGNORECASE,
)
"""How drivers name what takes a statement. Any other call that is given one, such as a logger, runs none."""


class StatementFinder:
    """Reads the statements in strings, in annotations and in files of named queries."""

    def __init__(self, rows: RowFinder) -> None:
        self.rows = rows

    def may_run(self, site: CallSite) -> bool:
        """Say whether a call could run a statement, for some caller of the function around it."""
        return bool(self.rows.by_table) and bool(
            _RUNS_SQL.search(site.name) or self._kept_elsewhere(site.written)
        )

    @staticmethod
    def arguments(site: CallSite) -> list[Expression]:
        """Return the arguments that may be a statement."""
        if not _RUNS_SQL.search(site.name):
            return []
        # `get` is any map's too, whose only argument is a key.
        if site.name == "get" and len(site.fact.arguments) == 1 and not site.written.argument(0).texts:
            return []
        return [*site.arguments[:_SQL_ARGUMENTS], site.keyword(_SQL_KEYWORDS)]

    def effects(self, site: CallSite) -> Iterator[tuple[EffectKind, str]]:
        """Yield what a call's statements read and write. A table that is no entity is left out."""
        for statement in self._statements(site):
            used = self.rows.code.inventory.cache.memo.call(tables_used, statement)
            for kind, tables in ((EffectKind.READ, used.reads), (EffectKind.WRITE, used.writes)):
                for table in tables:
                    if entity := self.rows.by_table.get(table.lower()):
                        yield kind, entity

    def deleted(self, site: CallSite) -> list[str]:
        """Return the entities of which a call's statements delete rows."""
        tables = [table.lower() for each in self._statements(site) for table in tables_deleted_from(each)]
        return [self.rows.by_table[table] for table in tables if table in self.rows.by_table]

    def _statements(self, site: CallSite) -> list[str]:
        given = [text for each in self.arguments(site) for text in _texts(each)]
        return self._distinct(filter(is_query, given + self._kept_elsewhere(site.written)))

    def _distinct(self, statements: Iterable[str]) -> list[str]:
        """Drop the variants of a statement that differ in no verb or table, as parsing is slow."""
        found: dict[tuple[str, ...], str] = {}
        for statement in statements:
            words = _WORD.findall(statement.lower())
            outline = (word for word in words if word in self.rows.by_table or word in _VERBS)
            found.setdefault(tuple(dict.fromkeys(outline)), statement)
        return list(found.values())

    def _kept_elsewhere(self, site: CallSite) -> list[str]:
        """Return the statements in the annotations of a callee, or under its name in another file."""
        code = self.rows.code
        if not code.ask(_may_keep_statement, site.name):
            return []
        texts = list(code.ask(_queries_named, site.name)) if not site.targets else []
        for target in site.targets:
            if stub := target.declared:
                for mark in stub.decorators:
                    texts += [
                        text for each in (*mark.arguments, *mark.keywords.values()) for text in each.texts
                    ]
                texts += code.ask(_queries_named, stub.entity.qualname)
        return [text for text in texts if is_query(text)]


@question
def _may_keep_statement(shared: SharedCode, name: str) -> bool:
    return name in shared.once(_stub_names) or name in shared.once(_named_queries)


def _stub_names(shared: SharedCode) -> set[str]:
    """Return the names of the methods whose statement may be in an annotation or a mapper's file."""
    qualnames = list(shared.once(_named_queries))
    for file in map(shared.tables, shared.units):
        qualnames += [each for each in file.sites_on if each not in file.sites_of_owner]
    return {each.rpartition(".")[2] for each in qualnames}


@question
def _queries_named(shared: SharedCode, name: str) -> list[str]:
    return shared.once(_named_queries).get(name, [])


def _named_queries(shared: SharedCode) -> dict[str, list[str]]:
    """Return the statements that code calls by name: under `-- name:` in SQL files, or in MyBatis' XML."""
    inventory = shared.inventory
    found: dict[str, list[str]] = {}
    for path in inventory.files:
        if path.lower().endswith(".sql") and b"name:" in inventory.content(path):
            for name, statement in _NAMED_QUERY.findall(inventory.text(path)):
                found.setdefault(name.replace("-", "_"), []).append(statement)
        elif path.lower().endswith(".xml") and b"<mapper" in inventory.content(path):
            found.update(_mapped_queries(inventory.text(path)))
    return found


def _texts(statement: Expression) -> list[str]:
    """Return the texts of a statement, also where its placeholders are rewritten on the way."""
    if texts := statement.texts:
        return texts
    rewrites = (each.site for each in statement.origins if each.last_name in _REWRITING)
    return [text for site in rewrites if site for text in site.receiver.texts]


def _mapped_queries(xml: str) -> dict[str, list[str]]:
    """Return the statements of a MyBatis mapper, each under `Interface.method`."""
    mapper = _MAPPER.search(xml)
    if mapper is None:
        return {}
    parts = dict(_XML_PART.findall(xml))
    found = {}
    for _, method, body in _MAPPED_QUERY.findall(xml):
        whole = _XML_INCLUDE.sub(lambda include: parts.get(include[1], " "), body)
        plain = _XML_TAG.sub(lambda tag: f" {tag[1]} " if tag[1] and tag[0][1] != "/" else " ", whole)
        found[f"{mapper[1]}.{method}"] = [plain.strip()]
    return found
