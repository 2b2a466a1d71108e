"""The records of families. Symbols are given by their ids."""

from enum import StrEnum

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


class FamilyMention(Struct, frozen=True):
    """A registry, or a file outside a family, that names most of its members."""

    place: Place
    """A line that names one."""
    count: int
    registry: str = ""
    """The variable or field whose value holds them, if one does."""


class Share(StrEnum):
    """How many of a family's members something holds for."""

    ALL = "all"
    MOST = "most"
    MANY = "many"

    @classmethod
    def of(cls, count: int, total: int) -> "Share":
        return cls.ALL if count >= total else cls.MOST if count * 2 > total else cls.MANY


class SiblingFamily(Struct, frozen=True):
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
    usual: dict[str, Share] = {}
    """The base's other methods, or the example's definitions, whose names the members define too."""
    outside_base: str = ""
    """The dependency's type that the base extends, or else most of a folder's members."""
    outside_share: Share = Share.ALL
    mentions: tuple[FamilyMention, ...] = ()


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
