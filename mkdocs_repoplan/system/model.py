"""The records of the system model. Each has the `Place` that proves it."""

from enum import StrEnum

from msgspec import Struct

ANY_METHOD = "ANY"
"""The method of a route whose code accepts any."""
UNKNOWN = "…"
"""Stands in a text for a part that the code does not spell out."""


class Place(Struct, frozen=True, order=True):
    """Some lines of a file."""

    path: str
    start: int
    end: int

    def through(self, last: "Place") -> "Place":
        """Return the lines from these to the end of `last`."""
        return Place(self.path, self.start, last.end)

    def contains(self, inner: "Place") -> bool:
        """Say whether some lines lie within these."""
        return self.path == inner.path and self.start <= inner.start and inner.end <= self.end


class Cited(Struct, frozen=True):
    """A name, and the lines that state it."""

    name: str
    place: Place


class EntryKind(StrEnum):
    """How the outside world starts some code."""

    ROUTE = "route"
    JOB = "job"
    COMMAND = "command"
    EVENT = "event"


class EffectKind(StrEnum):
    """What code does that matters outside it. Only the steps of a flow have the last three."""

    READ = "read"
    WRITE = "write"
    HTTP = "http"
    MAIL = "mail"
    QUEUE = "queue"
    SUBPROCESS = "subprocess"
    FILE = "file"
    COMMIT = "commit"
    DEPENDENCY = "dependency"
    USER_CODE = "user_code"


class Effect(Struct, frozen=True):
    """Something that an entry point does, with its proof."""

    kind: EffectKind
    target: str
    """An entity's name, a host, a job's name or a program. It is empty where the code does not say."""
    place: Place
    """Where it is done. For a delete that cascades, the relation that says so."""
    chain: tuple[Cited, ...] = ()
    """The calls that lead from the handler to `place`: the id of each callee, and where it is called."""


class Option(Struct, frozen=True):
    """A flag or a positional argument of a command."""

    names: tuple[str, ...]
    place: Place
    help: str = ""
    default: str = ""
    """As the code writes it."""


class Guard(Struct, frozen=True):
    """Middleware, a decorator, a filter or a dependency that runs before a handler."""

    name: str
    place: Place
    """Where it is attached."""
    id: str | None = None
    """Its symbol, if the repository defines it."""
    condition: str | None = None
    """As the code writes it, if it runs only under a condition that the route itself does not have."""

    @property
    def is_anonymous(self) -> bool:
        """Whether it is a function that is written in place. Its name then only says where."""
        return self.name.startswith("(")

    @property
    def label(self) -> str:
        """`audit if DEBUG`, or just the name."""
        return f"{self.name} if {self.condition}" if self.condition else self.name


class EntryPoint(Struct, frozen=True):
    """A route with one method, a job, a command, or a subscription to an event."""

    kind: EntryKind
    name: str
    """A route's full path, with parameters written `{name}`. For a command, what a user types."""
    place: Place
    """Where it is declared."""
    method: str | None = None
    handler: str | None = None
    """The id of the symbol that runs."""
    body: Place | None = None
    """The lines of a handler that has no name, such as a lambda."""
    handler_class: str | None = None
    """The id of the class that serves it, which may be a subclass of the one that defines `handler`."""
    guards: tuple[Guard, ...] = ()
    condition: str | None = None
    """As the code writes it, if the entry point exists only under a condition."""
    schedule: str | None = None
    complete: bool = True
    """False where a part of a route's path is unknown. `UNKNOWN` stands for that part in `name`."""
    description: str = ""
    """The authors' help text."""
    options: tuple[Option, ...] = ()
    framework: str = ""
    """The `name` of the rule file that found it."""
    effects: tuple[Effect, ...] = ()
    callers: tuple[Cited, ...] = ()
    """The symbols that start it, by id: a front end's calls of a route, or the code that queues a job."""

    @property
    def label(self) -> str:
        """`POST /orders`, or just the name."""
        return f"{self.method} {self.name}" if self.method else self.name

    @property
    def calls_out(self) -> list[Effect]:
        """Its effects other than reads and writes of entities."""
        return [each for each in self.effects if each.kind not in (EffectKind.READ, EffectKind.WRITE)]

    def targets(self, kind: EffectKind) -> list[str]:
        """Return what it reads, writes or calls, in alphabetical order."""
        return sorted({effect.target for effect in self.effects if effect.kind is kind})


class Cardinality(StrEnum):
    """How many of an entity relate to how many of the target. A foreign key is many-to-one."""

    ONE_TO_ONE = "one-to-one"
    ONE_TO_MANY = "one-to-many"
    MANY_TO_ONE = "many-to-one"
    MANY_TO_MANY = "many-to-many"


class Cascade(StrEnum):
    """Which end of a relation is deleted together with the other."""

    DELETES_TARGET = "deletes-target"
    DELETED_WITH_TARGET = "deleted-with-target"


class EntityField(Struct, frozen=True):
    """A stored field or column."""

    name: str
    type: str
    place: Place
    states: tuple[str, ...] = ()
    """The values that it may take, where they are enumerated."""


class EntityRelation(Struct, frozen=True):
    """A link to another entity."""

    name: str
    target: str
    """The other entity's name. It may be a library's, such as Django's `User`, and so have no record."""
    cardinality: Cardinality
    place: Place
    cascade: Cascade | None = None


class DataEntity(Struct, frozen=True):
    """Something that the application stores: a class of its ORM, or a table that only a schema declares."""

    name: str
    """No other entity has it."""
    place: Place
    table: str | None = None
    id: str | None = None
    """The id of its class."""
    fields: tuple[EntityField, ...] = ()
    relations: tuple[EntityRelation, ...] = ()
    framework: str = ""


class Setting(Struct, frozen=True):
    """Something that an operator can set."""

    name: str
    """What an operator types."""
    place: Place
    default: str | None = None
    """Its value where the code spells one out, and else the code that computes it. Never a secret."""
    required: bool = False
    description: str = ""
    description_place: Place | None = None
    aliases: tuple[str, ...] = ()
    """Other names that have the same effect."""
    other_reads: tuple["SettingRead", ...] = ()
    owner: str = ""
    """The name of its settings class, if it has one."""
    reader: str | None = None
    """The id of the symbol that reads or holds it."""
    hides_default: bool = False
    """Whether it has a default that `default` leaves out, such as a password."""


class SettingRead(Struct, frozen=True):
    """A further place that reads a setting, perhaps with another default."""

    place: Place
    default: str | None = None
    condition: str | None = None
    reader: str | None = None
    hides_default: bool = False
    """Whether it states a value that is a secret, or too long to show."""


class Process(Struct, frozen=True):
    """Something that a deployment file starts."""

    name: str
    place: Place
    command: str | None = None
    image: str | None = None
    ports: tuple[str, ...] = ()
    uses: tuple[Cited, ...] = ()
    """The names of the processes that it depends on or talks to."""
    starts: str | None = None
    """The id of the function, or failing that of the file, that its command starts."""
    runs: Cited | None = None
    """What `command` really runs, where it goes through a start script or an npm script."""
    other_places: tuple[Place, ...] = ()
    """Further lines that describe it, such as the Dockerfile that holds its command."""
    volumes: tuple[Cited, ...] = ()
    """The paths in its container at which a volume is mounted."""


class Gap(Struct, frozen=True):
    """A declaration that was seen and could not be read."""

    reason: str
    place: Place
    about: str = ""
    """The list that it leaves partial: an `EntryKind`, `entity`, `setting` or `process`."""


class System(Struct, frozen=True):
    """All that is known of what a repository means to the outside."""

    entry_points: tuple[EntryPoint, ...] = ()
    entities: tuple[DataEntity, ...] = ()
    settings: tuple[Setting, ...] = ()
    processes: tuple[Process, ...] = ()
    gaps: tuple[Gap, ...] = ()

    def of_kind(self, kind: EntryKind) -> list[EntryPoint]:
        """Return the routes, the jobs, the commands or the events."""
        return [entry for entry in self.entry_points if entry.kind is kind]
