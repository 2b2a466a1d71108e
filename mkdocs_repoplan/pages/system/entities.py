"""Describes an entity: the authors' words, its relations and states, what writes it, and its fields."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from inflection import singularize, underscore

from mkdocs_repoplan import markup
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Bullets, Citation, Code, Folded, Line, Paragraph, Prose
from mkdocs_repoplan.pages.sections import make_table, summarise
from mkdocs_repoplan.pages.system.cells import first_few, joined
from mkdocs_repoplan.system.model import (
    Cardinality,
    DataEntity,
    EffectKind,
    EntityField,
    EntityRelation,
    System,
)

_DIRECTIVE = re.compile(r"[a-z]+:[a-z]\w*( \S+)?|@\w+.*", re.S)
"""A comment for a tool, such as `swagger:model Order`."""
_EMPTY_WORDS = frozenset({"a", "an", "the", "model", "entity", "class", "table"})
_FEW_RELATIONS = 5
"""So many fit a paragraph. More are told in a list."""
_MAX_PARAGRAPHS = 3
_MAX_FIELDS = 6
_MAX_STATES = 15
_MAX_WRITERS = 5
_RELATION_ORDER = (
    Cardinality.MANY_TO_ONE,
    Cardinality.ONE_TO_ONE,
    Cardinality.ONE_TO_MANY,
    Cardinality.MANY_TO_MANY,
)


def find_writers(system: System) -> dict[str, list[Citation]]:
    """Return by entity the entry points that write it, the most direct first. Each cites its write."""
    writes = [
        (effect, entry)
        for entry in system.entry_points
        for effect in entry.effects
        if effect.kind is EffectKind.WRITE
    ]
    writers: dict[str, dict[str, Citation]] = defaultdict(dict)
    for effect, entry in sorted(writes, key=lambda write: len(write[0].chain)):
        writers[effect.target].setdefault(entry.label, cite_place(effect.place, entry.label))
    return {entity: list(cited.values()) for entity, cited in writers.items()}


def describe_entity(entity: DataEntity, writers: Sequence[Citation], context: PageContext) -> list[Block]:
    """Return the blocks on one entity, without a heading. Its fields are folded away."""
    wording = context.wording
    stored = _what_it_stores(entity, context)
    blocks: list[Block] = [*_authors_words(entity, context)]
    relations = tuple(describe_relations(entity, context))
    if len(entity.relations) > _FEW_RELATIONS and len(relations) > 1:
        blocks += [Paragraph(stored), Bullets(relations)]
    else:
        blocks.append(Paragraph(joined([stored, *relations])))
    if states := tuple(_states(field, context) for field in entity.fields if field.states):
        blocks.append(Bullets(states))
    if writers:
        blocks.append(
            wording.paragraph("data_model.writers", names=first_few(writers, _MAX_WRITERS, context))
        )
    if entity.fields:
        rows = [_field_row(field, entity, context) for field in entity.fields]
        table = make_table(wording.columns("data_model.fields"), rows)
        blocks.append(Folded(wording.text("data_model.fields.summary", count=len(rows)), (table,)))
    return blocks


def own_fields(entity: DataEntity) -> list[str]:
    """Return the names of an entity's fields, without its keys and the usual timestamps."""
    keys = {"id", "created_at", "updated_at", "createdat", "updatedat"}
    for relation in entity.relations:
        keys.update(f"{relation.name.lower()}{ending}" for ending in ("", "id", "_id"))
    return [field.name for field in entity.fields if field.name.lower() not in keys]


def _what_it_stores(entity: DataEntity, context: PageContext) -> Line:
    """Name an entity's first fields, and its table where that has another name."""
    wording, name = context.wording, cite_place(entity.place, entity.name)
    fields = first_few([Code(each) for each in own_fields(entity)], _MAX_FIELDS, context)
    if entity.table and entity.table != entity.name:
        key = "data_model.holds_in_table" if fields else "data_model.stored"
        return wording.line(key, entity=name, table=Code(entity.table), fields=fields)
    return wording.line("data_model.holds" if fields else "data_model.declared", entity=name, fields=fields)


def _authors_words(entity: DataEntity, context: PageContext) -> list[Prose]:
    """Return the opening paragraphs of the class's documentation."""
    symbol = context.graph.symbols.get(entity.id or "")
    if not symbol or not summarise(symbol, context):
        return []
    paragraphs = []
    for block in markup.render_doc(symbol.doc, context.inventory.files[symbol.path].language):
        if block.kind is not markup.BlockKind.PARAGRAPH:
            break
        if not _says_nothing(block.text.strip(), entity.name):
            paragraphs.append(Prose(block.html, symbol.path))
    return paragraphs[:_MAX_PARAGRAPHS]


def _says_nothing(paragraph: str, name: str) -> bool:
    """True for a directive, or for a title such as `The Order model`."""
    words = set(re.findall(r"[^\W_]+", underscore(paragraph))) - _EMPTY_WORDS
    return bool(_DIRECTIVE.fullmatch(paragraph)) or words <= set(underscore(name).split("_"))


def describe_relations(entity: DataEntity, context: PageContext) -> Iterator[Line]:
    """Yield a sentence for each cardinality, which names each related entity once."""
    for cardinality in _RELATION_ORDER:
        by_target: dict[str, list[EntityRelation]] = defaultdict(list)
        for relation in entity.relations:
            if relation.cardinality is cardinality:
                by_target[relation.target].append(relation)
        if by_target:
            names = context.wording.listed(_related(each, context) for each in by_target.values())
            yield context.wording.line(f"data_model.relations.{cardinality}", names=names)


def _related(relations: Sequence[EntityRelation], context: PageContext) -> Line:
    """Name the target of some relations, and their own names where these say more."""
    first = relations[0]
    target = cite_place(first.place, first.target)
    names = dict.fromkeys(each.name for each in relations if each.name)
    if not any(_has_telling_name(name, first.target) for name in names):
        return (target,)
    listed = context.wording.listed(map(Code, names))
    return context.wording.line("data_model.relations.named", entity=target, name=listed)


def _has_telling_name(name: str, target: str) -> bool:
    """True for a relation such as `owner` to `User`, whose name says more than that of its target."""
    target_words = set(map(singularize, underscore(target).split("_")))
    return not target_words.issuperset(
        singularize(word) for word in underscore(name).split("_") if word not in ("", "id")
    )


def _states(field: EntityField, context: PageContext) -> Line:
    values = first_few([Code(state or '""') for state in field.states], _MAX_STATES, context)
    return context.wording.line("data_model.states", field=cite_place(field.place, field.name), values=values)


def _field_row(field: EntityField, entity: DataEntity, context: PageContext) -> tuple[Line, ...]:
    symbol = context.graph.symbols.get(f"{entity.id}.{field.name}")
    kind = (Code(field.type),) if field.type else ()
    return (cite_place(field.place, field.name),), kind, summarise(symbol, context)
