"""Sequelize's models, which calls declare: `define` or `init` for the fields, and others for associations."""

from functools import cached_property

import inflection

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import (
    LinkTarget,
    MappedLink,
    MappedTable,
    MappingRegistry,
    table_key,
)
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.rules import EntityRule
from mkdocs_repoplan.system.model import Cardinality, Gap
from mkdocs_repoplan.system.rules import Framework

_CONNECTION = ("sequelize", "sequelize.Sequelize")
_LOG_OF_MIGRATIONS = "SequelizeMeta"
_ASSOCIATIONS = {
    "belongsTo": Cardinality.MANY_TO_ONE,
    "hasOne": Cardinality.ONE_TO_ONE,
    "hasMany": Cardinality.ONE_TO_MANY,
    "belongsToMany": Cardinality.MANY_TO_MANY,
}


class SequelizeModels(ModelReader):
    """Reads the models that are declared without decorators."""

    def __init__(
        self, code: SourceCode, framework: Framework, rule: EntityRule, registry: MappingRegistry
    ) -> None:
        super().__init__(code, framework, rule, registry)
        self._by_name: dict[str, MappedTable] = {}
        """By `modelName`, under which code finds a model in `sequelize.models`."""
        self._by_definition: dict[CallSite, MappedTable] = {}
        """By the call of `define`."""

    @cached_property
    def _defaults(self) -> list[Expression]:
        """The options that a connection sets for all its models."""
        return [site.keyword("define") for site in self.calls(_CONNECTION)]

    def _sites(self, *names: str) -> list[CallSite]:
        sites = self.code.sites_named(self.framework.language, names)
        return [site for site in sites if not members.is_migration(site.file.path)]

    def read(self) -> None:
        for site in self._sites("init"):
            cls = _class_of(site.receiver, site)
            if cls and self.is_model(cls) and site.argument(0).pairs and cls not in self.registry.by_class:
                name = site.argument(1).get("modelName").text or cls.name
                mapped = MappedTable(cls.name, cls.place, self.framework.name, None, cls, cls.id)
                self._add_model(mapped, name, site.argument(0), site.argument(1))
        for site in self._sites("define"):
            # A loader that reads a folder hands the connection to each model's file, which no call shows.
            is_handed_in = not site.receiver.values and site.receiver.last_name == "sequelize"
            if not is_handed_in and not site.matches("sequelize*.define"):
                continue
            if (stated := site.argument(0).text) is None:
                self.registry.gaps.append(Gap("This model's name could not be read.", site.place, "entity"))
                continue
            if stated == _LOG_OF_MIGRATIONS:
                continue
            mapped = MappedTable(stated, site.place, self.framework.name, id=members.holder_id(site))
            self._by_definition[site] = mapped
            self._add_model(mapped, stated, site.argument(1), site.argument(2))

    def _add_model(self, mapped: MappedTable, name: str, attributes: Expression, options: Expression) -> None:
        def option(key: str) -> Expression:
            stated = (each.get(key) for each in [options, *self._defaults])
            return next(filter(None, stated), options.get(key))

        table = name if members.is_on(option("freezeTableName")) else inflection.pluralize(name)
        if members.is_on(option("underscored")) and not members.is_on(option("freezeTableName")):
            table = inflection.underscore(table)
        mapped.table = option("tableName").text if option("tableName") else table
        self._by_name[name] = self.add(mapped)
        if not any(members.is_on(value.get("primaryKey")) for _, value in attributes.pairs):
            mapped.add_field("id", "INTEGER", mapped.place)
        for key, value in attributes.pairs:
            written = value.get("type") or value
            if key.text and written.last_name != "VIRTUAL":
                mapped.add_field(key.text, written.last_name, key.place, _states(value, written))
        for stamp in ("createdAt", "updatedAt") if option("timestamps").literals != [False] else ():
            if option(stamp).literals != [False]:
                mapped.add_field(option(stamp).text or stamp, "DATE", mapped.place)

    def finish(self) -> None:
        for site in self._sites(*_ASSOCIATIONS):
            source, target = self._model_of(site.receiver, site), self._model_of(site.argument(0), site)
            if source and target:
                self._associate(source, target, site)
            elif source:
                self.registry.note_unread_target(site.argument(0).source, site.place)
        for mapped in self.tables:
            self._join_one_to_one(mapped)

    def _model_of(self, expression: Expression, site: CallSite) -> MappedTable | None:
        if cls := _class_of(expression, site):
            return self.registry.by_class.get(cls)
        for origin in expression.origins:
            if origin.site and origin.site.written in self._by_definition:
                return self._by_definition[origin.site.written]
        written = expression.last_name.lower()
        return next((each for name, each in self._by_name.items() if name.lower() == written), None)

    def _associate(self, source: MappedTable, target: MappedTable, site: CallSite) -> None:
        cardinality, options = _ASSOCIATIONS[site.name], site.argument(1)
        name = next((key for key, each in self._by_name.items() if each is target), target.name)
        is_many = cardinality in (Cardinality.ONE_TO_MANY, Cardinality.MANY_TO_MANY)
        name = options.get("as").text or (inflection.pluralize(name) if is_many else name)
        source.add_link(MappedLink(name, LinkTarget(target.cls, target.name), cardinality, site.place))
        if through := options.get("through").text:
            self.registry.join_tables.add(table_key(through))
        key = options.get("foreignKey")
        column = key.text or key.get("name").text or f"{name}Id"
        if cardinality is Cardinality.MANY_TO_ONE and table_key(column) not in map(table_key, source.fields):
            source.add_field(column, "ForeignKey", site.place)

    def _join_one_to_one(self, mapped: MappedTable) -> None:
        """A `belongsTo` is one-to-one if all that leads back from its target is a `hasOne`."""
        for link in mapped.links.values():
            target = self.registry.find(link.target, mapped)
            if target and link.cardinality is Cardinality.MANY_TO_ONE:
                back = [e for e in target.links.values() if self.registry.find(e.target, target) is mapped]
                if {each.cardinality for each in back} == {Cardinality.ONE_TO_ONE}:
                    link.cardinality = Cardinality.ONE_TO_ONE


def _class_of(expression: Expression, site: CallSite) -> Declared | None:
    """Return the class that an expression is. In a static method, `this` and `super` are the class."""
    if expression.source in ("this", "super") and site.owner:
        return site.owner.parent
    return next(iter(expression.classes), None)


def _states(attribute: Expression, written_type: Expression) -> tuple[str, ...]:
    """Return the values of `ENUM("a", "b")`, or those under `values`."""
    if written_type.last_name != "ENUM":
        return ()
    given = written_type.site.arguments if written_type.site else [attribute.get("values")]
    return tuple(item.text for each in given for item in each.items if item.text)
