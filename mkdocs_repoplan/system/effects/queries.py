"""Turns the calls of an ORM, and SQL in strings, into reads and writes of entities."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.effects.rows import Holder, RowFinder
from mkdocs_repoplan.system.model import DataEntity, EffectKind
from mkdocs_repoplan.system.sql import is_query, tables_used

_NAMED_QUERY = re.compile(r"^--\s*name:\s*([\w-]+).*\n((?:(?!--\s*name:).*\n?)*)", re.MULTILINE)
_MAPPED_QUERY = re.compile(
    r"<(select|insert|update|delete)\s[^<>]*?\bid=\"(\w+)\"[^<>]*>(.*?)</\1>", re.DOTALL
)
_MAPPER = re.compile(r"<mapper\s+namespace=\"[\w.]*?(\w+)\"")
_XML_PART = re.compile(r"<sql\s+id=\"(\w+)\"\s*>(.*?)</sql>", re.DOTALL)
_XML_INCLUDE = re.compile(r"<include\s+refid=\"(?:[\w.]*\.)?(\w+)\"\s*/>")
_XML_TAG = re.compile(r"</?(?:(set|where)|\w+)\b[^<>]*>|<!\[CDATA\[|\]\]>")
_SQL_ARGUMENTS = 3
"""A statement is among the first few arguments: a context or a destination may stand before it."""


class QueryFinder:
    """Says what one call site does to the entities."""

    def __init__(self, rows: RowFinder, entities: Sequence[DataEntity]) -> None:
        self.rows, self.words = rows, rows.words
        # JPA's own query language names classes where SQL names tables.
        self._by_table = {each.name.lower(): each.name for each in entities}
        self._by_table |= {
            each.table.rpartition(".")[2].lower(): each.name for each in entities if each.table
        }

    def of_orm(self, site: CallSite) -> Iterator[tuple[EffectKind, str]]:
        """Yield what a call that the repository does not implement reads and writes."""
        if (rule := self.words.call_rule(site)) and (given := self.rows.of_argument(site, rule)):
            if rule.does != "nothing":
                yield from ((EffectKind(rule.does), each.entity) for each in given)
            return
        name = [site.name]
        writes, links = patterns.matches(name, self.words.writes), patterns.matches(name, self.words.links)
        reads = patterns.matches(name, self.words.reads)
        for each in self.rows.of_receiver(site):
            if each.holder is Holder.LIST:
                continue
            if links and each.linked_from:
                yield EffectKind.WRITE, each.linked_from
            elif writes:
                yield EffectKind.WRITE, each.entity
            elif each.holder is Holder.QUERY and (reads or self.rows.is_scope(each.entity, site.name)):
                yield EffectKind.READ, each.entity

    def changed_by_call(self, site: CallSite) -> list[str]:
        """Return the entities whose rows a call changes in memory, such as `setattr(order, ...)`."""
        if not patterns.matches([site.name], self.words.changes):
            return []
        rows = self.rows.of(site.receiver) if site.receiver else self.rows.of(site.argument(0))
        return [each.entity for each in rows if each.holder is not Holder.LIST]

    def changed_by_assignment(self, target: Expression) -> list[str]:
        """Return the entities of which an assignment's target is a stored field."""
        term = target.term
        if type(term) is terms.AttributeTerm:
            rows = self.rows.of(target.part(term.of))
        elif type(term) is terms.NameTerm and target.file.unit.language.implicit_this:
            rows = tuple(each for field in target.named for each in self.rows.of_this(target, field))
        else:
            return []
        entities = (self.rows.by_name.get(each.entity) for each in rows if each.holder is not Holder.LIST)
        return [
            entity.name
            for entity in entities
            if entity
            and term.name in [each.name for each in entity.fields] + [r.name for r in entity.relations]
        ]

    def statements(self, site: CallSite) -> list[str]:
        """Return the SQL that a call is given, or that stands elsewhere under the callee's name."""
        if not self._by_table:
            return []
        given = [*site.arguments[:_SQL_ARGUMENTS], *site.keywords.values()]
        texts = list(self._named_queries.get(site.name, ())) if not site.targets else []
        for target in site.targets:
            if stub := target.declared:
                given += [
                    each for mark in stub.decorators for each in (*mark.arguments, *mark.keywords.values())
                ]
                texts += self._named_queries.get(stub.entity.qualname, ())
        texts += [text for each in given for text in each.texts]
        return [text for text in texts if is_query(text)]

    def of_sql(self, statement: str) -> Iterator[tuple[EffectKind, str]]:
        """Yield what a statement reads and writes. A table that is no entity is left out."""
        used = self.rows.code.inventory.cache.memo.call(tables_used, statement)
        for kind, tables in ((EffectKind.READ, used.reads), (EffectKind.WRITE, used.writes)):
            yield from (
                (kind, self._by_table[each.lower()]) for each in tables if each.lower() in self._by_table
            )

    @cached_property
    def _named_queries(self) -> dict[str, list[str]]:
        """The statements that code calls by name: under `-- name:` in a file of SQL, or in MyBatis' XML."""
        inventory = self.rows.code.inventory
        found: dict[str, list[str]] = {}
        for path in inventory.files:
            if path.lower().endswith(".sql") and b"name:" in inventory.content(path):
                for name, statement in _NAMED_QUERY.findall(inventory.text(path)):
                    found.setdefault(name.replace("-", "_"), []).append(statement)
            elif path.lower().endswith(".xml") and b"<mapper" in inventory.content(path):
                found.update(_mapped_queries(inventory.text(path)))
        return found


def _mapped_queries(xml: str) -> dict[str, list[str]]:
    """Return the statements of a MyBatis mapper, each under `Interface.method`."""
    mapper = _MAPPER.search(xml)
    parts = dict(_XML_PART.findall(xml))
    found = {}
    for _, method, body in _MAPPED_QUERY.findall(xml) if mapper else ():
        whole = _XML_INCLUDE.sub(lambda include: parts.get(include[1], " "), body)
        plain = _XML_TAG.sub(lambda tag: f" {tag[1]} " if tag[1] and tag[0][1] != "/" else " ", whole)
        found[f"{mapper[1] if mapper else ''}.{method}"] = [plain.strip()]
    return found
