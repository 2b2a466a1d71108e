"""The sections of a rule file that say what calls do."""

from typing import Literal

from msgspec import Struct

from mkdocs_repoplan.system.code.call_site import Selector
from mkdocs_repoplan.system.code.patterns import Names


class QueryCall(Struct, frozen=True, forbid_unknown_fields=True):
    """An outside function that has its entity as an argument or type argument: `session.add(order)`."""

    call: Names
    does: Literal["read", "write", "nothing"]
    """Whatever it does, its result is about the same entity."""
    entity: Selector = Selector(argument=0)
    names_table: bool = False
    """Whether the argument is the name of a table: `knex("orders")`."""
    of_user: bool = False
    """Whether it is about the entity of `current_user`, whatever its arguments are."""


class CurrentUser(Struct, frozen=True, forbid_unknown_fields=True):
    """How code gets the row of whoever is signed in."""

    written: Names
    """As the code spells it, with dots and without arguments: `request.user`, `auth.user`."""
    base: Names = ()
    """The outside base of its entity's class."""
    entity: str = "User"
    """Its entity, if no class has that base."""


class QueryRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The vocabulary of an ORM. Method names are patterns, and apply to an entity's class, query or row."""

    reads: Names = ()
    writes: Names = ()
    deletes: Names = ()
    """Those of the writes that delete rows, and so cascade: bare names, or the outside names of `calls`."""
    passes: Names = ()
    """Members that do nothing, and lead to the same entity: `objects`, `order_by`."""
    one_row: Names = ()
    """Those of the members above that give a single row, which has the methods of the entity's class."""
    links: Names = ()
    """Methods that change a relation: the `add` of `order.tags.add(tag)`."""
    changes: Names = ()
    """Methods that change a row in memory. Like an assignment to a field, that is a write after a commit."""
    commits: Names = ()
    """Outside functions that store all changed rows. Without any, only `writes` write."""
    transactions: Names = ()
    """Decorators of a method, or of its class, that commit when the method returns."""
    read_only: Names = ()
    """The keyword by which such a decorator says that nothing is stored."""
    holders: Names = ()
    """Outside generic types whose type argument is the entity, such as `DbSet<Order>`."""
    wrappers: Names = ()
    """Outside generic types that only hold rows in memory, such as `Optional<Order>`."""
    unwrapping_calls: Names = ()
    """Outside functions that hand the rows of each argument to their callback, in the same order."""
    calls: tuple[QueryCall, ...] = ()
    relation_calls: Names = ()
    """Methods that lead to the relation that their argument names: `Association("Tags")`."""
    reverse_to_many: str = ""
    reverse_to_one: str = ""
    """The member that a relation gives to its target, where `{}` is its own entity's name in lower case."""
    library_entities: dict[str, Names] = {}
    """The entities that a library defines, each with the outside names of its class."""
    current_user: CurrentUser | None = None
    loads_parameters: bool = False
    """Whether a handler's parameter with the type of an entity is read from the database for it."""
    scope_call: str | None = None
    """The call by which a class declares a query method of its own: Rails' `scope :active`."""
    scope_prefix: str | None = None
    """Or the prefix of the method that does so: Eloquent's `scopeActive`."""
    table_paths: bool = False
    """Whether the path `orders::table` stands for a table."""
    entities_are_members: bool = False
    """Whether its client has a member for each entity: the `order` of `prisma.order.create()`."""


class CallOut(Struct, frozen=True, forbid_unknown_fields=True):
    """An outside function that reaches beyond the process."""

    call: Names
    kind: Literal["http", "mail", "queue", "subprocess", "file"]
    target: Selector | None = None
    """Where it has the address, the program or the queue's name."""


class InheritedMethod(Struct, frozen=True, forbid_unknown_fields=True):
    """What a method of a library's base class does.

    A *member path* such as `serializer_class.Meta.model` starts at the subclass. Of several, the first that
    leads anywhere counts.
    """

    base: Names
    method: str
    serves: Names = ()
    """The HTTP methods for which it is the handler, unless the subclass has its own."""
    runs: Names = ()
    """The member paths of the methods that it calls, all of them. The last name may be a pattern."""
    reads: Names = ()
    writes: Names = ()
    """The member paths that lead to the entity."""
    only_if: Selector | None = None
    """The argument that keeps it from doing anything if it is false, such as a form's `commit`."""
    deletes: bool = False
    """Whether it deletes what it `writes`."""
    gives: Names = ()
    """The member paths of what it returns."""
    receives: Names = ()
    """The member paths of the first argument that an override is given."""


class MessageBus(Struct, frozen=True, forbid_unknown_fields=True):
    """A call that runs the handler of its argument's class, such as MediatR's `Send`."""

    call: Names
    handlers: Names
    """The outside base of the handlers, whose first type argument is the message."""
    method: Names
