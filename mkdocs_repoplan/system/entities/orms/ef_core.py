"""Entity Framework Core's model: the classes that a context reaches, and what the fluent API says of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import OutsideValue
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import INVERSE, LinkTarget, MappedLink, MappedTable
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.rules import Inheritance
from mkdocs_repoplan.system.model import Cardinality

_SET = re.compile(r"(?:[\w.]+\.)?I?DbSet<")
_CONFIGURATION = "{,*.}{IEntityTypeConfiguration,EntityTypeConfiguration}"
_IDENTITY_CONTEXT = "{,*.}{Identity,IdentityUser,ApiAuthorization}{Db,}Context"
_IDENTITY_TABLES = {"{,*.}IdentityUser": "AspNetUsers", "{,*.}IdentityRole": "AspNetRoles"}
_OWNED = "{,*.}{Owned,ComplexType,NotMapped}"
_AS_VALUE = ("Property", "OwnsOne", "OwnsMany", "ComplexProperty")
_NESTED_BUILDERS = ("OwnsOne", "OwnsMany", "ComplexProperty", "UsingEntity")
_FLUENT = ("ToTable", "Ignore", "WithOne", "WithMany", *_AS_VALUE)
_CARDINALITIES = {
    ("HasOne", "WithOne"): Cardinality.ONE_TO_ONE,
    ("HasOne", "WithMany"): Cardinality.MANY_TO_ONE,
    ("HasMany", "WithOne"): Cardinality.ONE_TO_MANY,
    ("HasMany", "WithMany"): Cardinality.MANY_TO_MANY,
}


class EfCoreModels(ModelReader):
    """Reads the entity types of EF Core."""

    # The entity types.

    def is_model(self, cls: Declared) -> bool:
        return cls in self._models

    @cached_property
    def _sets(self) -> dict[Declared, str]:
        """The name of each class's `DbSet`."""
        found: dict[Declared, str] = {}
        for member in (member for cls in self.classes for member in cls.members):
            if member.kind is Kind.PROPERTY and _SET.match(member.written_type.source):
                for cls in members.classes_in(member.written_type)[:1]:
                    found.setdefault(cls, member.name)
        return found

    @cached_property
    def _models(self) -> set[Declared]:
        """The classes that are named to the context, and those with a key that their properties lead to."""
        pending = list(self._sets)
        for site in self._sites_named(["Entity"]):
            pending += [cls for each in site.type_arguments for cls in members.classes_in(each)[:1]]
        for base in (base for cls in self.classes for base in cls.outside_bases):
            if base.matches((_CONFIGURATION, _IDENTITY_CONTEXT)):
                pending += members.classes_among((base,), self.code)
        found = set(pending)
        for cls in pending:
            for member in self._properties(cls):
                other = self._class_of(cls, member)
                if other and other not in found and _has_key(other):
                    found.add(other)
                    pending.append(other)
        return {cls for cls in found if not members.decorator_of(cls, _OWNED)}

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        table = self._stated_table(cls)
        return Inheritance.JOINED if table and table.text != base.table else Inheritance.SINGLE_TABLE

    def table_of(self, cls: Declared) -> str | None:
        if table := self._stated_table(cls):
            return table.text
        identity = (table for base, table in _IDENTITY_TABLES.items() if cls.extends(base))
        return next(identity, self._sets.get(cls, cls.name))

    def _stated_table(self, cls: Declared) -> Expression:
        names = [site.argument(0, "name") for site in self._configuration[cls, "ToTable"]]
        return next((name for name in names if not name.functions), members.stated(cls, self.rule.table))

    # The fluent API.

    def _sites_named(self, names: list[str]) -> list[CallSite]:
        sites = self.code.sites_named(self.framework.language, names)
        return [site for site in sites if site.callee.outside and not members.is_migration(site.file.path)]

    @cached_property
    def _configuration(self) -> dict[tuple[Declared, str], list[CallSite]]:
        """The calls on each class's builder, by their name."""
        found = defaultdict(list)
        for site in self._sites_named(list(_FLUENT)):
            if cls := self._configured_class(site):
                found[cls, site.name].append(site)
        return found

    def _configured_class(self, site: CallSite) -> Declared | None:
        """Return the `T` of the `Entity<T>()` or `EntityTypeBuilder<T>` at the start of a chain."""
        for value in site.receiver.outside:
            if any(call.name in _NESTED_BUILDERS for call in value.calls):
                return None
            chain = [each for each in value.chain() if type(each) is OutsideValue]
            for each in reversed(chain):
                written = each.call.type_arguments if each.call and each.call.name == "Entity" else []
                held = (*(written[0].instances if written else ()), each)
                if classes := members.classes_among(held, self.code):
                    return classes[0]
        return None

    def _is_configured(self, cls: Declared, member: Declared, *calls: str) -> bool:
        sites = (site for call in calls for site in self._configuration[cls, call])
        return any(_property_name(site) == member.name for site in sites)

    # Properties.

    def _properties(self, cls: Declared) -> Iterator[Declared]:
        for owner in [cls, *cls.ancestors]:
            yield from (each for each in owner.members if self._is_mapped(cls, each))

    def _is_mapped(self, cls: Declared, member: Declared) -> bool:
        """True for a public property that can be set, or that is a collection."""
        if (
            member.kind is not Kind.PROPERTY
            or not member.symbol.public
            or members.has_modifier(member, "static")
        ):
            return False
        if member.parent is None or member.parent.kind is not Kind.CLASS:
            return False
        if members.decorator_of(member, self.rule.ignore) or self._is_configured(cls, member, "Ignore"):
            return False
        return members.is_collection(member.written_type) or not _is_computed(member)

    def _class_of(self, cls: Declared, member: Declared) -> Declared | None:
        """Return the class that a property navigates to, unless it is stored as a value."""
        if self._is_configured(cls, member, *_AS_VALUE):
            return None
        return next(
            (each for each in members.classes_in(member.written_type) if each.kind is Kind.CLASS), None
        )

    def read_members(self, mapped: MappedTable, owner: Declared) -> None:
        cls = mapped.cls or owner
        for member in (each for each in owner.members if self._is_mapped(cls, each)):
            other = self._class_of(cls, member)
            if other and other in self._models:
                link = MappedLink(
                    member.name, LinkTarget(other), self._by_convention(cls, member, other), member.place
                )
                mapped.add_link(link)
            elif not _is_computed(member):
                self.read_typed_field(mapped, member)

    def _by_convention(self, cls: Declared, member: Declared, other: Declared) -> Cardinality:
        """Two navigations are each other's inverse if they are the only ones between their classes."""
        own = [each for each in self._properties(cls) if self._class_of(cls, each) is other]
        back = [each for each in self._properties(other) if self._class_of(other, each) is cls]
        is_many = members.is_collection(member.written_type)
        if (
            other is not cls
            and len(own) == len(back) == 1
            and members.is_collection(back[0].written_type) == is_many
        ):
            return Cardinality.MANY_TO_MANY if is_many else Cardinality.ONE_TO_ONE
        return Cardinality.ONE_TO_MANY if is_many else Cardinality.MANY_TO_ONE

    def finish(self) -> None:
        """What the fluent API says of a relation overrides the conventions."""
        for (cls, name), sites in list(self._configuration.items()):
            if name in ("WithOne", "WithMany") and cls in self.registry.by_class:
                for site in sites:
                    self._read_fluent_relation(self.registry.by_class[cls], site)

    def _read_fluent_relation(self, mapped: MappedTable, inverse: CallSite) -> None:
        site = inverse.receiver.site
        cardinality = _CARDINALITIES.get((site.name, inverse.name)) if site else None
        if site is None or cardinality is None:
            return
        link = mapped.links.get(_property_name(site))
        if link is None:  # `HasOne<Dock>()` has no property, and is named after its target.
            other = next((cls for each in site.type_arguments for cls in members.classes_in(each)), None)
            if other is None:
                return
            unnamed = MappedLink(other.name, LinkTarget(other), cardinality, site.place)
            link = mapped.links.setdefault(other.name, unnamed)
        link.cardinality = cardinality
        target = self.registry.find(link.target, mapped)
        if target and (back := target.links.get(_property_name(inverse))):
            back.cardinality = INVERSE[cardinality]


def _property_name(site: CallSite) -> str:
    """Return the `Name` of `Call(x => x.Name)` or `Call("Name")`."""
    argument = site.argument(0)
    return next((each.last_name for each in members.returned_by(argument.functions)), argument.text or "")


def _is_computed(member: Declared) -> bool:
    """True for a property that has a getter with a body, and no setter."""
    text = " ".join(member.file.lines[member.place.start - 1 : member.place.end])
    return bool(members.returned_by(member.functions())) and not re.search(r"\b(?:set|init)\s*[;{=]", text)


def _has_key(cls: Declared) -> bool:
    if cls.member("Id") or cls.member("ID") or cls.member(f"{cls.name}Id") or cls.member(f"{cls.name}ID"):
        return True
    return any(members.decorator_of(member, "{,*.}Key") for member in cls.members)
