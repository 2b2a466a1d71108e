"""Joins the ORMs' tables with those of the schema, and makes the records."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.entities.mappings import (
    INVERSE,
    LinkTarget,
    MappedTable,
    MappingRegistry,
    link_of,
    table_key,
)
from mkdocs_repoplan.system.model import Cardinality, DataEntity, EntityRelation

_BOOKKEEPING = (
    "{,_,schema_,django_,knex_,kysely_,seaql_,gorp_,_prisma_,_sqlx_,__diesel_schema_,__drizzle_}migration{,s}{,_lock}",
    "{schema,alembic,goose_db,db,migration,doctrine_migration}_{version,versions,history}",
    "{flyway_schema_history,databasechangelog,databasechangeloglock,__efmigrationshistory}",
    "{ar_internal_metadata,sequelizemeta,typeorm_metadata,pgmigrations,atlas_schema_revisions,sqlite_sequence}",
)
"""The tables in which migration tools note what they have done."""
_PRISMA_JOIN_COLUMNS = {"a", "b"}
_INCIDENTAL_COLUMNS = ("id", "createdat", "updatedat")


def add_declared(registry: MappingRegistry, entities: Iterable[DataEntity]) -> None:
    """Register the models of a schema language such as Prisma's, whose relations name other models."""
    for entity in entities:
        mapped = MappedTable(entity.name, entity.place, entity.framework, entity.table, id=entity.id)
        mapped.fields = {each.name: each for each in entity.fields}
        for each in entity.relations:
            mapped.add_link(link_of(each, LinkTarget(name=each.target)))
        registry.add(mapped)


def add_schema(registry: MappingRegistry, tables: Iterable[DataEntity]) -> None:
    """Complete the mapped tables from the schema, and register those that only the schema has."""
    many_to_many = _related_pairs(registry, Cardinality.MANY_TO_MANY)
    related = _related_pairs(registry, *Cardinality)
    # Looked up first, as two tables of the schema itself are never one.
    for table, models in [(table, list(registry.of_table(table.name))) for table in tables]:
        if not models:
            is_bookkeeping = patterns.matches([(table.table or "").lower()], _BOOKKEEPING)
            if is_bookkeeping or _is_join_table(table, registry, many_to_many):
                continue
            models = [registry.add(MappedTable(table.name, table.place, table.framework, table.table))]
        for mapped in models:
            mapped.fields = mapped.fields or {each.name: each for each in table.fields}
            for key in table.relations:
                target = LinkTarget(table=key.target)
                if frozenset((mapped, registry.find(target, mapped))) not in related:
                    mapped.links.setdefault(key.name, link_of(key, target))


def _related_pairs(registry: MappingRegistry, *kinds: Cardinality) -> set[frozenset[MappedTable | None]]:
    return {
        frozenset((mapped, target))
        for mapped in registry.all
        for link in mapped.links.values()
        if link.cardinality in kinds and (target := registry.find(link.target, mapped))
    }


def holds_only_keys(columns: Iterable[str], keys: int = 2) -> bool:
    """True for the columns of a join table that has nothing of its own to say."""
    return sum(table_key(name) not in _INCIDENTAL_COLUMNS for name in columns) <= keys


def _is_join_table(
    table: DataEntity, registry: MappingRegistry, many_to_many: set[frozenset[MappedTable | None]]
) -> bool:
    """True for a table that does nothing but store an ORM's many-to-many relation."""
    if table.name.startswith("_") and {each.name.lower() for each in table.fields} <= _PRISMA_JOIN_COLUMNS:
        return True
    if not holds_only_keys(each.name for each in table.fields):
        return False
    ends = [mapped for key in table.relations for mapped in registry.of_table(key.target)[:1]]
    return table_key(table.name) in registry.join_tables or (
        len(ends) == 2 and frozenset(ends) in many_to_many
    )


def records(registry: MappingRegistry) -> list[DataEntity]:
    """Return the entities, each with a name of its own, and with its relations' targets looked up."""
    names = _distinct_names(registry.all)
    relations: dict[MappedTable, dict[str, EntityRelation]] = {mapped: {} for mapped in registry.all}
    for mapped in registry.all:
        for link in mapped.links.values():
            target = registry.find(link.target, mapped)
            if name := names[target] if target else _outside_name(link.target):
                relations[mapped][link.name] = EntityRelation(
                    link.name, name, link.cardinality, link.place, link.cascade
                )
            if target and link.inverse:
                inverse = EntityRelation(link.inverse, names[mapped], INVERSE[link.cardinality], link.place)
                relations[target].setdefault(link.inverse, inverse)
    entities = []
    for mapped in registry.all:
        fields = [replace(f, states=mapped.states.get(f.name, f.states)) for f in mapped.fields.values()]
        links = tuple(relations[mapped].values())
        entities.append(
            DataEntity(
                names[mapped], mapped.place, mapped.table, mapped.id, tuple(fields), links, mapped.framework
            )
        )
    return entities


def _outside_name(target: LinkTarget) -> str:
    """Return the name of a library's class or table. A class of the project that is no entity has none."""
    return (target.table or target.name.rpartition(".")[2]) if target.may_be_outside else ""


def _distinct_names(tables: list[MappedTable]) -> dict[MappedTable, str]:
    """Qualify each name that several tables have, by the first thing that tells them all apart."""
    namesakes = defaultdict(list)
    for mapped in tables:
        namesakes[mapped.name].append(mapped)
    names = {}
    for name, group in namesakes.items():
        paths = [each.place.path.rpartition(".")[0].split("/") for each in group]
        options = [
            [each.namespace for each in group],
            *zip(*paths, strict=False),
            *zip(*map(reversed, paths), strict=False),
            [".".join(path) for path in paths],
            [str(number) for number, _ in enumerate(group, 1)],
        ]
        qualifiers = next(each for each in options if len(set(each)) == len(group))
        for mapped, qualifier in zip(group, qualifiers, strict=True):
            names[mapped] = f"{qualifier}.{name}" if qualifier and len(group) > 1 else name
    return names
