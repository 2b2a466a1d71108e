"""GORM's models, which are plain structs: what shows one to be stored, and what its fields mean."""

import re
from collections.abc import Iterator
from functools import cached_property

from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import LinkTarget, MappedLink, MappedTable, table_key
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.rules import Inheritance
from mkdocs_repoplan.system.model import Cardinality

_DATABASE = "{gorm.io/gorm,github.com/jinzhu/gorm}*"
_DEFINING = f"{_DATABASE}.{{AutoMigrate,CreateTable}}"
_STORING = f"{_DATABASE}.{{Model,Create,CreateInBatches,Save,Delete,FirstOrCreate}}"
_LOADING = f"{_DATABASE}.{{First,Last,Take,Find}}"
_NAMES_THE_TABLE = ("Model", "Table", "Raw", "Scopes")
"""After one of these, a struct may be no more than the shape of a result."""
_TAG = re.compile(r'\b(?:gorm|sql):"((?:[^"\\]|\\.)*)"')
_DEFINING_OPTIONS = frozenset({"primarykey", "autoincrement", "index", "uniqueindex", "unique", "notnull"})
_AS_ONE_VALUE = frozenset({"serializer", "type"})
_MODEL_FIELDS = {
    "ID": "uint",
    "CreatedAt": "time.Time",
    "UpdatedAt": "time.Time",
    "DeletedAt": "gorm.DeletedAt",
}


class GormModels(ModelReader):
    """Reads GORM's models."""

    def is_model(self, cls: Declared) -> bool:
        return cls in self._models

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        return Inheritance.SINGLE_TABLE if self.table_of(cls) == base.table else Inheritance.SEPARATE

    def table_of(self, cls: Declared) -> str | None:
        """`TableName` is promoted from an embedded struct like any method."""
        named = next((each for each in [cls, *cls.ancestors] if members.stated(each, self.rule.table)), cls)
        return super().table_of(named)

    @cached_property
    def _models(self) -> set[Declared]:
        """The structs that are passed to the database or marked as tables, and their associations."""
        structs = [cls for cls in self.classes if _fields(cls)]
        embedded = {each for cls in structs for field in _fields(cls) for each in _embedded(field)}
        defined = list(self._passed_structs(_DEFINING))
        marked = [cls for cls in structs if cls not in embedded and self._is_marked(cls)]
        marked += self._passed_structs(_STORING)
        marked += self._passed_structs(_LOADING)
        # A struct that embeds a stored one without naming a table is the shape of a query's result.
        stored = {*defined, *marked}
        marked = [c for c in marked if members.stated(c, self.rule.table) or stored.isdisjoint(c.ancestors)]
        pending = [cls for cls in dict.fromkeys([*defined, *marked]) if cls in structs]
        found = set(pending)
        for cls in pending:
            for field in _all_fields(cls):
                other = _struct_of(field)
                if other and other not in found and _association(cls, field, other):
                    found.add(other)
                    pending.append(other)
        return found

    def _is_marked(self, cls: Declared) -> bool:
        if cls.extends(self.rule.extends):
            return True
        tags = [_options(field) for field in _all_fields(cls)]
        is_named = bool(members.stated(cls, self.rule.table))
        return any(options and (is_named or _DEFINING_OPTIONS & options.keys()) for options in tags)

    def _passed_structs(self, names: str) -> Iterator[Declared]:
        for written in self.calls(names):
            if names != _DEFINING and _follows_a_table(written):
                continue
            for site in written.contexts(lambda each: each.arguments[:1]):
                for argument in site.arguments if names == _DEFINING else site.arguments[:1]:
                    for item in argument.items:
                        yield from _structs_in(item)

    def read_model(self, cls: Declared) -> MappedTable:
        mapped = super().read_model(cls)
        for field in _all_fields(cls) if mapped.cls is cls else ():
            other = _struct_of(field)
            if _is_gorm_model(field):
                for name, type_name in _MODEL_FIELDS.items():
                    mapped.add_field(name, type_name, field.place)
            elif other and (cardinality := _association(cls, field, other)):
                mapped.add_link(MappedLink(field.name, LinkTarget(other), cardinality, field.place))
                self.registry.join_tables.add(table_key(_options(field).get("many2many", "")))
            elif field.written_type and other not in self._models:
                mapped.add_field(field.name, field.written_type.source, field.place, _constants(field))
        return mapped

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        """`read_model` reads the fields, as a tag may embed a struct that is no base."""


def _follows_a_table(site: CallSite) -> bool:
    """Say whether a query has been told its table by the time of this call."""
    calls = list(members.call_chain(site.receiver))
    for value in site.receiver.outside:
        calls += value.calls
    return any(each.name in _NAMES_THE_TABLE for each in calls)


def _structs_in(argument: Expression) -> list[Declared]:
    """Return the structs that an argument is, points to or is a slice of."""
    found = argument.classes
    for site in (origin.site for origin in argument.origins):
        if site and site.name == "new":
            found += site.argument(0).classes
    return found


def _options(field: Declared) -> dict[str, str]:
    """Return the settings in a field's tag, with keys in lower case and without separators."""
    tags = " ".join(site.argument(0).text or "" for site in field.decorators)
    parts = (part.partition(":") for tag in _TAG.findall(tags) for part in tag.split(";"))
    return {re.sub(r"[_ ]", "", key).lower(): value for key, _, value in parts}


def _fields(cls: Declared) -> list[Declared]:
    """Return a struct's own fields, without those that GORM passes over."""
    fields = [each for each in cls.members if each.kind is Kind.FIELD]
    return [each for each in fields if _options(each).get("-") not in ("", "all")]


def _is_gorm_model(field: Declared) -> bool:
    return not field.written_type and "gorm.Model" in field.symbol.signature


def _embedded(field: Declared) -> list[Declared]:
    """Return the struct whose fields this one stands for, if any. An anonymous field has that one's name."""
    if not field.written_type and field.parent:
        return [each for each in field.parent.ancestors if each.name == field.name][:1]
    return members.classes_in(field.written_type)[:1] if "embedded" in _options(field) else []


def _all_fields(cls: Declared, outer: tuple[Declared, ...] = ()) -> list[Declared]:
    """Return the exported fields of a struct, with those of the structs that it embeds in their place."""
    found = []
    for field in _fields(cls):
        if inner := _embedded(field):
            found += _all_fields(inner[0], (*outer, cls)) if inner[0] not in (*outer, cls) else []
        elif field.name[:1].isupper():
            found.append(field)
    return found


def _struct_of(field: Declared) -> Declared | None:
    """Return the struct that a field holds, unless it is stored as one value."""
    for cls in members.classes_in(field.written_type):
        if _fields(cls) and not cls.member("Scan") and _AS_ONE_VALUE.isdisjoint(_options(field)):
            return cls
    return None


def _association(cls: Declared, field: Declared, other: Declared) -> Cardinality | None:
    """Say how a field relates two structs, by where its foreign key is. Without a key it does not."""
    options = _options(field)
    if "many2many" in options:
        return Cardinality.MANY_TO_MANY
    own, others = ({table_key(each.name) for each in _all_fields(struct)} for struct in (cls, other))
    named = table_key(options.get("foreignkey", "").partition(",")[0])
    is_in_other = "polymorphic" in options or (named or table_key(f"{cls.name}ID")) in others
    if members.is_collection(field.written_type):
        return Cardinality.ONE_TO_MANY if is_in_other else None
    if (named or table_key(f"{field.name}ID")) in own and not (named == "id" and "references" not in options):
        return Cardinality.MANY_TO_ONE
    return Cardinality.ONE_TO_ONE if is_in_other else None


def _constants(field: Declared) -> tuple[str, ...]:
    """Return the constants of a field's named type, which is Go's way to write an enumeration."""
    for named in field.written_type.named or members.classes_in(field.written_type):
        code, states, is_of_type = named.file.code, [], False
        for symbol in code.graph.defined_in(named.file.path):
            constant = code.declared(symbol.id)
            if not constant or constant.kind in CALLABLES:
                continue
            # After `A State = iota`, a name on its own repeats the type.
            repeats = is_of_type and not constant.value and not constant.written_type
            is_of_type = constant.kind is Kind.VARIABLE and (
                repeats or constant.written_type.source == named.name
            )
            if is_of_type and not members.has_modifier(constant, "var"):
                states.append(constant.value.text or constant.name)
        return tuple(states)
    return ()
