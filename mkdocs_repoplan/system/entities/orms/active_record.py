"""Active Record's associations and enums, which are calls in a class's body. The schema has the columns."""

import re
from dataclasses import replace

import inflection

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import LinkTarget, MappedLink, MappedTable, table_key
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.rules import ClassOption, RelationRule
from mkdocs_repoplan.system.model import Cardinality

_TABLE_PREFIX = [ClassOption(member="table_name_prefix")]
_ENUM_OPTIONS = ("prefix", "suffix", "scopes", "default", "validate", "instance_methods")
_FROM_MANY = (Cardinality.MANY_TO_ONE, Cardinality.MANY_TO_MANY)
_TO_MANY = (Cardinality.ONE_TO_MANY, Cardinality.MANY_TO_MANY)
_MAX_THROUGH_STEPS = 6
"""The associations `through` another that are followed, one after the other."""


class ActiveRecordModels(ModelReader):
    """Reads Active Record's models."""

    def is_abstract(self, cls: Declared) -> bool:
        return super().is_abstract(cls) or any(site.name == "primary_abstract_class" for site in cls.sites)

    def table_of(self, cls: Declared) -> str | None:
        """A module or an engine may give a prefix, and so does an outer model. The schema shows which."""
        if table := members.stated(cls, self.rule.table):
            return table.text
        *modules, name = _path_of(cls)
        plain = inflection.tableize(name)
        prefixes = [inflection.underscore("_".join(modules[:depth])) for depth in range(len(modules), 0, -1)]
        for prefix in prefixes:
            if table_key(prefix + plain) in self.registry.schema_tables:
                return f"{prefix}_{plain}"
        return ((cls.parent and members.stated(cls.parent, _TABLE_PREFIX).text) or "") + plain

    def read_model(self, cls: Declared) -> MappedTable:
        mapped = super().read_model(cls)
        if mapped.cls is cls:
            mapped.namespace = ".".join(_path_of(cls)[:-1])
        return mapped

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        """Read the body of a model, or the `included` block of a concern."""
        for site in owner.sites:
            if site.name == "enum":
                _read_enum(mapped, site)
            for rule in self.rule.relations:
                if site.name in patterns.each(rule.call):
                    for each in site.contexts(lambda call: [call.argument(0)]):
                        self._read_association(mapped, each, rule)

    def _read_association(self, mapped: MappedTable, site: CallSite, rule: RelationRule) -> None:
        name = site.argument(0).text
        if not name or not rule.cardinality or members.is_on(site.keyword("polymorphic")):
            return
        if stated := members.options_of(site, ("source_type", "class_name")):
            target = members.target_of(stated) or members.target_of(members.root_of(stated))
        else:
            singular = inflection.singularize(name) if rule.cardinality in _TO_MANY else name
            target = LinkTarget(name=inflection.camelize(singular), may_be_outside=False)
        if target is None:
            self.registry.note_unread_target(name, site.place)
        else:
            mapped.add_link(MappedLink(name, target, rule.cardinality, site.place, site))

    def finish(self) -> None:
        for mapped in self.tables:
            for link in list(mapped.links.values()):
                if link.cardinality is Cardinality.MANY_TO_MANY:
                    self._note_join_table(mapped, link)
            mapped.links = {name: self._followed(mapped, link) for name, link in mapped.links.items()}

    def _note_join_table(self, mapped: MappedTable, link: MappedLink) -> None:
        target = self.registry.find(link.target, mapped)
        tables = sorted(filter(None, [mapped.table, target.table if target else None]))
        stated = link.site.keyword("join_table").text if link.site else None
        self.registry.join_tables.add(table_key(stated or "_".join(tables)))

    def _followed(self, mapped: MappedTable, link: MappedLink, steps: int = _MAX_THROUGH_STEPS) -> MappedLink:
        """Return an association `through` another with the target and the cardinality of both together."""
        through = link.site and members.options_of(link.site, "through").text
        if not link.site or not through or through not in mapped.links or not steps:
            return link
        first = self._followed(mapped, mapped.links[through], steps - 1)
        middle = self.registry.find(first.target, mapped)
        names = [link.site.keyword("source").text, inflection.singularize(link.name), link.name]
        source = next((middle.links[name] for name in names if middle and name in middle.links), None)
        second = self._followed(middle, source, steps - 1) if middle and source else None
        # A source that is not known is polymorphic, and so belongs to one.
        from_many = second is None or first.cardinality in _FROM_MANY or second.cardinality in _FROM_MANY
        if link.cardinality in _TO_MANY:
            cardinality = Cardinality.MANY_TO_MANY if from_many else Cardinality.ONE_TO_MANY
        else:
            cardinality = Cardinality.MANY_TO_ONE if from_many else Cardinality.ONE_TO_ONE
        target = second.target if second and not link.target.may_be_outside else link.target
        return replace(link, target=target, cardinality=cardinality, site=None)


def _path_of(cls: Declared) -> list[str]:
    """Return the names in `Shop::Order`."""
    return re.split(r"::|\.", cls.entity.qualname)


def _read_enum(mapped: MappedTable, site: CallSite) -> None:
    """Read `enum :state, [:a, :b]`, `enum :state, a: 0, b: 1`, or the older `enum state: [:a, :b]`."""
    keywords = {name: value for name, value in site.keywords.items() if name.lstrip("_") not in _ENUM_OPTIONS}
    if name := site.argument(0).text:
        mapped.states[name] = members.states_of(site.argument(1)) or tuple(keywords)
    else:
        mapped.states.update({column: members.states_of(value) for column, value in keywords.items()})
