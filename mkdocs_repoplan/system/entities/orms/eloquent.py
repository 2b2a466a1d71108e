"""Eloquent's bases, inherited table names and casts. Its columns are in the migrations."""

from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import MappedTable, table_key
from mkdocs_repoplan.system.entities.models import ModelReader, conventional_table
from mkdocs_repoplan.system.entities.rules import ClassOption, Inheritance, TableNaming

_CASTS = [ClassOption(member="$casts"), ClassOption(member="casts")]
_PIVOT = "Illuminate.Database.Eloquent.Relations.{,Morph}Pivot"


class EloquentModels(ModelReader):
    """Reads Eloquent's models."""

    def is_abstract(self, cls: Declared) -> bool:
        """A project's base model need not say `abstract`. It then has subclasses, and no table."""
        if members.has_modifier(cls, "abstract"):
            return True
        if not cls.subclasses or members.stated(cls, self.rule.table):
            return False
        return table_key(self.table_of(cls) or "") not in self.registry.schema_tables

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        table, known = self.table_of(cls), self.registry.schema_tables
        only_base_exists = table_key(base.table or "") in known and table_key(table or "") not in known
        is_shared = table == base.table or (only_base_exists and not members.stated(cls, self.rule.table))
        return Inheritance.SINGLE_TABLE if is_shared else Inheritance.SEPARATE

    def table_of(self, cls: Declared) -> str | None:
        for owner in [cls, *cls.ancestors]:
            if table := members.stated(owner, self.rule.table):
                return table.text
        return conventional_table(
            cls.name, TableNaming.SNAKE if cls.extends(_PIVOT) else self.rule.table_naming
        )

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        super().read_members(mapped, owner)
        for option in _CASTS:
            for column, cast in members.stated(owner, [option]).pairs:
                if column.text and (states := members.enum_states(cast.classes)):
                    mapped.states[column.text] = states
