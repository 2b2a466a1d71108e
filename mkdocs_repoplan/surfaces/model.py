"""The records of a program's commands, settings and routes."""

from msgspec import Struct


class Place(Struct, frozen=True, order=True):
    """The lines that declare something."""

    path: str
    start: int
    end: int

    def through(self, last: "Place") -> "Place":
        return Place(self.path, self.start, last.end)


class Option(Struct, frozen=True):
    """A flag or a positional argument."""

    names: tuple[str, ...]
    place: Place
    help: str = ""
    default: str = ""
    """As the code writes it."""


class Command(Struct, frozen=True):
    """A command or subcommand."""

    label: str
    """What a user types, as far as the code proves it: `shop add`."""
    place: Place
    help: str = ""
    options: tuple[Option, ...] = ()
    handler: str | None = None
    """The id of the symbol that runs."""


class Route(Struct, frozen=True):
    """An HTTP route."""

    method: str
    path: str
    place: Place
    handler: str | None = None
    """The id of the symbol that answers."""
    rooted: bool = True
    """Whether the code proves that no other prefix stands before `path`."""

    @property
    def label(self) -> str:
        return f"{self.method} {self.path}"


class Setting(Struct, frozen=True):
    """An environment variable where it is read, or a field of a settings class."""

    name: str
    place: Place
    default: str = ""
    """As the code writes it, and never a secret's."""
    help: str = ""
    owner: str = ""
    """The name of its settings class; an environment variable has none."""
    reader: str | None = None
    """The id of the symbol that reads or holds it."""


class Surfaces(Struct, frozen=True):
    """All that was recognised in a repository."""

    commands: tuple[Command, ...] = ()
    routes: tuple[Route, ...] = ()
    settings: tuple[Setting, ...] = ()
