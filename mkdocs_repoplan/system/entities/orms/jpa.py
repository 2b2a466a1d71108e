"""JPA's inheritance, annotated getters and embedded classes. Doctrine has the same strategies."""

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import MappedTable
from mkdocs_repoplan.system.entities.models import ModelReader, conventional_table
from mkdocs_repoplan.system.entities.rules import ClassOption, Inheritance, TableNaming

_STRATEGY = [ClassOption(decorator="*.Inheritance{,Type}", argument=0, keyword=("strategy", "value"))]
_STRATEGIES = {"JOINED": Inheritance.JOINED, "TABLE_PER_CLASS": Inheritance.SEPARATE}
_ENTITY_NAME = [ClassOption(decorator="*.persistence.Entity", keyword="name")]
_EMBEDDABLE = "*.Embeddable"
_SNAKE_CASE_HOSTS = ("org.springframework.boot*", "io.micronaut*", "Symfony*")
"""The frameworks that set a naming strategy, by which `OrderLine` is stored in `order_line`."""


class JpaModels(ModelReader):
    """Reads the entities of JPA and Doctrine."""

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        for owner in cls.ancestors:
            if strategy := members.stated(owner, _STRATEGY):
                return _STRATEGIES.get(strategy.text or strategy.last_name, Inheritance.SINGLE_TABLE)
        return Inheritance.SINGLE_TABLE

    def table_of(self, cls: Declared) -> str | None:
        if table := members.stated(cls, self.rule.table):
            return table.text and table.text.strip('`"')
        is_snake = patterns.matches(self.code.imports[self.framework.language], _SNAKE_CASE_HOSTS)
        name = members.stated(cls, _ENTITY_NAME).text or cls.name
        return conventional_table(name, TableNaming.SNAKE if is_snake else TableNaming.SAME)

    def read_member(self, mapped: MappedTable, member: Declared, calls: list[CallSite]) -> None:
        """An embedded class is listed as one field, but its relations are those of the entity."""
        super().read_member(mapped, member, calls)
        if member.name not in mapped.fields:
            return
        embedded = members.classes_in(member.written_type)
        for cls in embedded:
            for inner in cls.members if members.decorator_of(cls, _EMBEDDABLE) else ():
                inner_calls = self.calls_of(inner)
                if any(site.matches(rule.call) for site in inner_calls for rule in self.rule.relations):
                    super().read_member(mapped, inner, inner_calls)
                else:
                    embedded += [
                        each for each in members.classes_in(inner.written_type) if each not in embedded
                    ]

    def calls_of(self, member: Declared) -> list[CallSite]:
        """An annotation on a getter is about its field."""
        if not member.parent or not (member.written_type or member.name.startswith("$")):
            return []
        getter = members.own_member(member.parent, f"get{member.name[:1].upper()}{member.name[1:]}")
        return member.decorators + (getter.decorators if getter else [])
