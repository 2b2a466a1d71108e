"""The records of a change and of what it reaches."""

from dataclasses import dataclass
from enum import StrEnum

from mkdocs_repoplan.graph.edge_path import EdgePath


class ChangeKind(StrEnum):
    """What an edit did to a block."""

    BODY = "body"
    SIGNATURE = "signature"
    FIELD = "field"
    """The type or value of a field or variable."""
    DECLARATION = "declaration"
    """A class's bases, type parameters, modifiers or decorators."""
    IMPORT = "import"
    ADDED = "added"
    DELETED = "deleted"
    RENAMED = "renamed"
    """Also moved to another file."""
    ASSUMED = "assumed"
    """Any change at all, for the question what would follow from one."""
    UNPARSED = "unparsed"
    """A file whose definitions are unknown, so nothing finer can be said."""


class Level(StrEnum):
    """How surely code has to follow a change, surest first."""

    DIRECT = "direct"
    INDIRECT = "indirect"
    POTENTIAL = "potential"


@dataclass(frozen=True, slots=True)
class Change:
    """One changed block, at today's lines. Something deleted keeps the lines that it had."""

    kind: ChangeKind
    id: str
    """For code outside any definition, the file's path."""
    path: str
    start: int
    end: int
    description: str
    old_id: str | None = None
    """The id that it had before a rename."""
    names: tuple[str, ...] = ()
    """For an import, the names that now mean something else, or nothing."""


@dataclass(frozen=True, slots=True)
class SourceBlock:
    """Lines that are edited as one: a definition, or a statement outside any, whose id is its file's path."""

    id: str
    path: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Impacted:
    """A block that may have to follow a change, at today's lines."""

    id: str
    path: str
    start: int
    end: int
    line: int
    level: Level
    reason: str
    chain: EdgePath
    """From the change to here. An edge keeps its own direction, whichever way it was followed."""
    change: Change
    via: str | None = None
    """The id of the affected block through which it is reached, if any."""


@dataclass(frozen=True, slots=True)
class ReachedTest:
    """A test that is changed, or can run changed code."""

    id: str
    path: str
    line: int
    pytest: str | None
    """The argument with which pytest runs it, if it is written in Python."""
