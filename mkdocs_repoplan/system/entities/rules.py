"""The `entities` section of a rule file: which classes an ORM stores, and how they say what they hold."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.model import Cardinality, Cascade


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


class CascadeOption(Selector, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The argument by which a relation says that deleting one of its ends deletes the other."""

    written: Names
    """Patterns for its code, such as `*CASCADE`."""
    means: Cascade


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


class OrmConventions(StrEnum):
    """The ORMs with conventions that rules cannot state. Each has a module in `orms/`."""

    DJANGO = "django"
    SQLALCHEMY = "sqlalchemy"
    SQLMODEL = "sqlmodel"
    JPA = "jpa"
    GORM = "gorm"
    ACTIVE_RECORD = "active-record"
    ELOQUENT = "eloquent"
    EF_CORE = "ef-core"
    SEQUELIZE = "sequelize"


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
    cascades: tuple[CascadeOption, ...] = ()
    join_table: ClassOption | None = None
    """A further decorator of a member that names its join table."""
    ignore: Names = ()
    """Calls that keep a member from being stored."""
    defines_schema: bool = False
    """Whether migrations are made from the classes, so that SQL in those migrations is only history."""
    conventions: OrmConventions | None = None


class MigrationAction(StrEnum):
    """What a call in a migration does."""

    CREATE_TABLE = "create-table"
    ALTER_TABLE = "alter-table"
    """It only says which table the calls inside it are about."""
    RENAME_TABLE = "rename-table"
    DROP_TABLE = "drop-table"
    ADD_COLUMN = "add-column"
    RENAME_COLUMN = "rename-column"
    DROP_COLUMN = "drop-column"
    ADD_FOREIGN_KEY = "add-foreign-key"
    SET_ON_DELETE = "set-on-delete"
    """`to` is the action of the foreign key whose chain of calls it continues, such as `cascade`."""
    DROP_FOREIGN_KEY = "drop-foreign-key"


class MigrationStep(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that changes the schema. One call may fit several steps, which are then taken in order."""

    call: Names
    """The bare name of the function."""
    does: MigrationAction
    receiver: Names = ()
    """What it must be called on, where the name alone does not tell."""
    table: Selector | None = None
    """Without it, the table is that of the call around this one."""
    column: Selector | None = None
    """One name or a list. A foreign key without it is on the column that its chain of calls starts with."""
    variadic: bool = False
    """Whether the arguments after `column` are columns too."""
    columns: tuple[str, ...] = ()
    """The names of the columns, where `{}` stands for `column`. Without `{}`, they are only its default."""
    to: Selector | None = None
    """The new name, or the table that a foreign key refers to."""
    type: Selector | str | None = None
    """Without it, the type is the name of the call."""
    states: Selector | None = None
    only_if: str = ""
    """A keyword that must be given."""
    unless_false: str = ""
    """A keyword that must not be given as false."""


class MigrationRule(Struct, frozen=True, forbid_unknown_fields=True):
    """Migrations that are written as calls. Files run in the order of their names."""

    files: Names
    steps: tuple[MigrationStep, ...]
    dumps: Names = ()
    """Files that hold the whole schema. If there is one, it is read in place of the migrations."""
    revision: str = ""
    follows: str = ""
    """Where variables order the files: the one with a file's id, and the one with its forerunner's."""
