"""The `entities` section of a rule file: which classes an ORM stores, and how they say what they hold."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.model import Cardinality


class ClassOption(Selector, frozen=True, forbid_unknown_fields=True):
    """Says where a class states something. With a `decorator`, `argument` and `keyword` choose the value."""

    member: str = ""
    """A field that holds it or a method that returns it, such as `__tablename__` or `Meta.db_table`."""
    decorator: Names = ()


class FieldRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that makes a member a stored field: its decorator, its value, or what it returns."""

    call: Names
    type: Selector | None = None
    """Where the member has no written type. Without either, the type is the name of the call."""
    states: Selector | None = None
    """A list, a map or an enumeration of the values that it may take."""


class RelationRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that makes a member a relation."""

    call: Names
    cardinality: Cardinality | None = None
    """Without it, a member whose type is a collection is one-to-many, and any other many-to-one."""
    target: Selector | None = None
    """A class, its name, or a function that returns it. Without it, the member's type says."""
    inverse: Selector | None = None
    """The name of a relation that this one adds to the target."""
    through: Selector | None = None
    """The name of the join table."""


class TableNaming(StrEnum):
    """The table of a class `OrderLine` that names none."""

    SAME = "OrderLine"
    LOWER = "orderline"
    SNAKE = "order_line"
    PLURAL_SNAKE = "order_lines"


class Inheritance(StrEnum):
    """Where the subclass of an entity is stored."""

    SINGLE_TABLE = "single-table"
    """In its base's table, unless it names another. It is then no entity of its own."""
    JOINED = "joined"
    """In its own table, which has only the fields that it adds."""
    SEPARATE = "separate"
    """In its own table, which has all its fields."""


class Conventions(StrEnum):
    """The ORMs with conventions that rules cannot state. Each has a module in `orms/`."""

    DJANGO = "django"
    SQLALCHEMY = "sqlalchemy"
    SQLMODEL = "sqlmodel"


class EntityRule(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to declare an entity as a class. Names also match through the project's subclasses."""

    extends: Names = ()
    """A class is a model if it inherits from one of these."""
    decorator: Names = ()
    """Or if it has one of these decorators."""
    abstract: tuple[ClassOption, ...] = ()
    """A model that sets one of these is no entity, and only passes on its members."""
    table: tuple[ClassOption, ...] = ()
    table_naming: TableNaming | None = None
    inheritance: Inheritance = Inheritance.SEPARATE
    fields: tuple[FieldRule, ...] = ()
    typed_fields: bool = False
    """Whether every field with a written type is stored, unless it is static."""
    relations: tuple[RelationRule, ...] = ()
    ignore: Names = ()
    """Calls that keep a member from being stored."""
    defines_schema: bool = False
    """Whether migrations are made from the classes, so that SQL in those migrations is only history."""
    conventions: Conventions | None = None
