"""Prints the entities and relations of SQLAlchemy's registry and metadata.

    python sqlalchemy_entities.py MODULE:BASE [MODULE...]

BASE is the declarative base. The further modules are imported first, so that their models are registered.
A relation is a `relationship`, or a foreign key between two entities that have none. A table without a class
that only joins two others is optional, and so are its foreign keys.
"""

import sys
from typing import Any

import sqlalchemy
from key_parts import Item, is_own, key_text, load, standing


def cardinality_of(relationship: Any) -> str:
    """Return a relationship's cardinality. Only the side without the foreign key shows a one-to-one."""
    direction = relationship.direction.name
    if direction == "MANYTOMANY":
        return "many-to-many"
    if direction == "ONETOMANY":
        return "one-to-many" if relationship.uselist else "one-to-one"
    return "many-to-one"


def relation(source: str, target: str, cardinality: str, is_owed: bool) -> Item:
    owed = "declared" if is_owed else "optional"
    return {"source": source, "target": target, "cardinality": cardinality, "standing": owed}


def declared_relations(mappers: list[Any]) -> list[Item]:
    """Return the relationships. The inverse of a one-to-one reads as many-to-one, which is optional."""
    found = []
    for mapper in mappers:
        for relationship in mapper.relationships:
            cardinality = cardinality_of(relationship)
            inverses = {cardinality_of(inverse) for inverse in relationship._reverse_property}
            is_owed = relationship.parent is mapper and "one-to-one" not in inverses
            target = relationship.mapper.class_.__name__
            found.append(relation(mapper.class_.__name__, target, cardinality, is_owed))
    return found


def main() -> None:
    for module in sys.argv[2:]:
        load(module)
    base = load(sys.argv[1])
    base.registry.configure()
    mappers = list(base.registry.mappers)
    names = {mapper.local_table: mapper.class_.__name__ for mapper in mappers if not mapper.single}
    join_tables = {link.secondary for mapper in mappers for link in mapper.relationships} - names.keys()

    entities = []
    for mapper in mappers:
        table = None if mapper.single else mapper.local_table.name
        owner = standing(is_own(mapper.class_))
        entities.append({"name": mapper.class_.__name__, "table": table, "standing": owner})
    for table in base.metadata.tables.values():
        if table not in names:
            names[table] = table.name
            owed = "optional" if table in join_tables else "declared"
            entities.append({"name": table.name, "table": table.name, "standing": owed})

    relations = declared_relations(mappers)
    related = {frozenset((link["source"], link["target"])) for link in relations}
    for table in base.metadata.tables.values():
        for foreign_key in table.foreign_keys:
            source, target = names[table], names[foreign_key.column.table]
            cardinality = "one-to-one" if foreign_key.parent.unique else "many-to-one"
            is_owed = table not in join_tables and frozenset((source, target)) not in related
            relations.append(relation(source, target, cardinality, is_owed))
    origin = f"SQLAlchemy {sqlalchemy.__version__}: mappers and metadata"
    print(key_text(origin, entities=entities, relations=relations))


if __name__ == "__main__":
    main()
