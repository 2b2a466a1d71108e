"""What each ORM and schema says about a table, before the entities have their names."""

from collections import defaultdict
from dataclasses import dataclass, field
from posixpath import commonpath

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.model import Cardinality, Cascade, EntityField, EntityRelation, Gap, Place

INVERSE = {
    Cardinality.ONE_TO_ONE: Cardinality.ONE_TO_ONE,
    Cardinality.ONE_TO_MANY: Cardinality.MANY_TO_ONE,
    Cardinality.MANY_TO_ONE: Cardinality.ONE_TO_MANY,
    Cardinality.MANY_TO_MANY: Cardinality.MANY_TO_MANY,
}


@dataclass(frozen=True)
class LinkTarget:
    """How a declaration refers to another entity: by its class, its name or its table."""

    cls: Declared | None = None
    name: str = ""
    """It may be qualified, with dots."""
    table: str = ""
    may_be_outside: bool = True
    """False for a name that is only a convention's guess, and so means nothing unless an entity has it."""


@dataclass
class MappedLink:
    """A relation whose target has not been looked up."""

    name: str
    target: LinkTarget
    cardinality: Cardinality
    place: Place
    site: CallSite | None = None
    """The call that declares it."""
    inverse: str = ""
    """The name of the relation that it adds to its target."""
    cascade: Cascade | None = None


def link_of(relation: EntityRelation, target: LinkTarget) -> MappedLink:
    """Return a relation that a schema declares, with a target that is still to be looked up."""
    return MappedLink(relation.name, target, relation.cardinality, relation.place, cascade=relation.cascade)


@dataclass(eq=False)
class MappedTable:
    """An entity in the making."""

    name: str
    place: Place
    framework: str
    table: str | None = None
    cls: Declared | None = None
    id: str | None = None
    namespace: str = ""
    """What tells it from an entity of the same name, where the ORM has a word for that."""
    fields: dict[str, EntityField] = field(default_factory=dict)
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Enumerated values of fields that are declared elsewhere, as in a schema."""
    links: dict[str, MappedLink] = field(default_factory=dict)

    def add_field(self, name: str, type: str, place: Place, states: tuple[str, ...] = ()) -> None:
        """Add a field, in place of any that has its name."""
        self.fields[name] = EntityField(name, type, place, states)

    def add_link(self, link: MappedLink) -> None:
        """Add a relation, in place of any that has its name."""
        self.links[link.name] = link


def table_key(table: str) -> str:
    """Return what the spellings of one table share. Quotes, a schema, case and underscores may differ."""
    return table.rpartition(".")[2].strip('"`[]').replace("_", "").lower()


class MappingRegistry:
    """All mapped tables of a repository."""

    def __init__(self) -> None:
        self.all: list[MappedTable] = []
        self.by_class: dict[Declared, MappedTable] = {}
        """Also has the subclasses and proxies that share an entity's table."""
        self.join_tables: set[str] = set()
        """The `table_key` of each table that a many-to-many relation goes through."""
        self.schema_tables: set[str] = set()
        """The `table_key` of each table of the schema, for the ORMs whose classes follow it."""
        self.gaps: list[Gap] = []
        self._by_name: dict[str, list[MappedTable]] = defaultdict(list)
        self._by_table: dict[str, list[MappedTable]] = defaultdict(list)

    def add(self, mapped: MappedTable) -> MappedTable:
        """Register a table."""
        self.all.append(mapped)
        self._by_name[mapped.name.lower()].append(mapped)
        if mapped.table:
            self._by_table[table_key(mapped.table)].append(mapped)
        if mapped.cls:
            self.by_class[mapped.cls] = mapped
        return mapped

    def share(self, mapped: MappedTable, cls: Declared) -> None:
        """Note that a further class is stored in a table."""
        self.by_class[cls] = mapped
        self._by_name[cls.name.lower()].append(mapped)

    def of_table(self, table: str) -> list[MappedTable]:
        """Return what maps a table."""
        return self._by_table.get(table_key(table), [])

    def find(self, target: LinkTarget, source: MappedTable) -> MappedTable | None:
        """Return what a declaration in `source` refers to. Of several with one name, the nearest."""
        if target.cls:
            return self.by_class.get(target.cls)
        qualifier, _, name = target.name.lower().rpartition(".")
        if target.table:
            candidates = self.of_table(target.table)
        else:
            candidates = [each for each in self._by_name.get(name, ()) if each.framework == source.framework]

        def nearness(mapped: MappedTable) -> tuple[bool, bool, int]:
            path = mapped.place.path
            is_in_path = f"/{qualifier.replace('.', '/')}" in f"/{path.lower()}"
            is_in_namespace = mapped.namespace.lower() == (qualifier or source.namespace.lower())
            return is_in_namespace, is_in_path, len(commonpath([path, source.place.path]))

        return max(candidates, key=nearness, default=None)

    def note_unread_target(self, name: str, place: Place) -> None:
        """Record a relation of which the other end is not known."""
        self.gaps.append(Gap(f"The target of the relation `{name}` could not be read.", place, "entity"))
