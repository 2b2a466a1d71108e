"""Reads the models of Prisma schemas. A schema may be spread over several `.prisma` files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.system.model import (
    Cardinality,
    Cascade,
    DataEntity,
    EntityField,
    EntityRelation,
    Gap,
    Place,
    System,
)

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//.*|/\*[\s\S]*?(?:\*/|\Z)')
_OPENING = re.compile(r"(model|view|enum|type)\s+(\w+)\s*\{")
_FIELD = re.compile(r'(?P<name>\w+)\s+(?P<type>Unsupported\(".*?"\)|\w+)(?P<list>\[\])?(?P<attributes>.*)')
_TABLE = re.compile(r'@@map\(\s*(?:name:\s*)?"([^"]*)"')
_RELATION_NAME = re.compile(r'@relation\((?:\s*|[^)]*\bname:\s*)"([^"]*)"')
_CASCADE = re.compile(r"\bonDelete:\s*Cascade\b")


@dataclass(frozen=True)
class _PrismaField:
    name: str
    type: str
    is_list: bool
    relation: str
    """The name that tells several relations between two models apart."""
    place: Place
    cascade: Cascade | None


@dataclass
class _PrismaBlock:
    keyword: str
    name: str
    place: Place
    table: str | None = None
    fields: list[_PrismaField] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    """The members of an enum."""


def find_prisma_entities(inventory: Inventory) -> System:
    """Return the entities of all schemas, with their gaps. Of two models with one name, the first counts.

    A field has the name that code uses, whatever `@map` calls its column.
    """
    blocks: dict[str, _PrismaBlock] = {}
    gaps: list[Gap] = []
    for file in inventory.with_role(Role.SOURCE, Role.OTHER):
        if file.path.lower().endswith(".prisma"):
            for block in _blocks(inventory, file.path, gaps):
                blocks.setdefault(block.name, block)
    entities = tuple(_entity(block, blocks) for block in blocks.values() if block.keyword == "model")
    return System(entities=entities, gaps=tuple(gaps))


def _blocks(inventory: Inventory, path: str, gaps: list[Gap]) -> Iterator[_PrismaBlock]:
    """Yield a file's models, views, enums and composite types. Prisma allows one field on a line."""
    text = "\n".join(source_lines(inventory, path))
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    block = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        place = Place(path, number, number)
        if opening := _OPENING.match(line):
            if block:
                gaps.append(_unclosed(block))
            block = _PrismaBlock(opening[1], opening[2], place)
        elif block is None:
            continue
        elif line.startswith("}"):
            block.place = block.place.through(place)
            yield block
            block = None
        elif table := _TABLE.match(line):
            block.table = table[1]
        elif block.keyword == "enum":
            block.values += re.findall(r"^\w+", line)
        elif found := _FIELD.match(line):
            named = _RELATION_NAME.search(found["attributes"])
            relation = named[1] if named else ""
            cascade = Cascade.DELETED_WITH_TARGET if _CASCADE.search(found["attributes"]) else None
            block.fields.append(
                _PrismaField(found["name"], found["type"], bool(found["list"]), relation, place, cascade)
            )
    if block:
        gaps.append(_unclosed(block))


def _unclosed(block: _PrismaBlock) -> Gap:
    return Gap(f"The Prisma {block.keyword} `{block.name}` has no closing brace.", block.place, "entity")


def _entity(model: _PrismaBlock, blocks: dict[str, _PrismaBlock]) -> DataEntity:
    fields, relations = [], []
    for own in model.fields:
        target = blocks.get(own.type)
        if target and target.keyword in ("model", "view"):
            relations.append(
                EntityRelation(
                    own.name, target.name, _cardinality(model, own, target), own.place, own.cascade
                )
            )
        else:
            type = f"{own.type}[]" if own.is_list else own.type
            fields.append(EntityField(own.name, type, own.place, tuple(target.values) if target else ()))
    return DataEntity(
        model.name, model.place, model.table or model.name, None, tuple(fields), tuple(relations), "Prisma"
    )


def _cardinality(model: _PrismaBlock, own: _PrismaField, target: _PrismaBlock) -> Cardinality:
    """Tell a relation's cardinality from which of its two fields are lists."""
    opposite = None
    for other in target.fields:
        if other is not own and other.type == model.name and other.relation == own.relation:
            opposite = other
    if own.is_list:
        return Cardinality.MANY_TO_MANY if opposite and opposite.is_list else Cardinality.ONE_TO_MANY
    return Cardinality.ONE_TO_ONE if opposite and not opposite.is_list else Cardinality.MANY_TO_ONE
