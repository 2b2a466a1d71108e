"""The records of families. Symbols are given by their ids."""

from msgspec import Struct

from mkdocs_repoplan.system.model import Place


class Sibling(Struct, frozen=True):
    """A member of a family: a class, a file or a folder."""

    name: str
    id: str
    """Its class, or its main file."""
    paths: tuple[str, ...]
    is_direct: bool = True
    """False for a class that has its family's base through another class."""


class Mention(Struct, frozen=True):
    """A file outside a family that names most of its members."""

    place: Place
    """A line that names one."""
    count: int


class Family(Struct, frozen=True):
    """Siblings, and what a new one needs."""

    members: tuple[Sibling, ...]
    example: Sibling
    """A short one that has all the usual parts."""
    base: str = ""
    """What they extend or implement. A folder's family has none."""
    folder: str = ""
    """Where most of them are, if there is such a folder."""
    required: tuple[str, ...] = ()
    """The base's methods that a new member must define."""
    usual: tuple[str, ...] = ()
    """The example's other definitions whose names most members have too."""
    outside_base: str = ""
    """The dependency's class that most of a folder's members extend."""
    mentions: tuple[Mention, ...] = ()


class Additions(Struct, frozen=True):
    """What the past commits that added a member agree on."""

    count: int
    changed: tuple[str, ...]
    """The files that most of them changed."""
    extended: tuple[str, ...]
    """The folders to which most of them added another file, such as a migration or a test."""
    latest_id: str
    latest_subject: str
    latest_member: Sibling
