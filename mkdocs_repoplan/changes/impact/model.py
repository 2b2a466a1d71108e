"""The records of impact analysis: changes, the blocks that they affect, and the tests to run."""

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
    """No real edit: it stands for any change, when the user asks what depends on a symbol."""
    UNPARSED = "unparsed"
    """A file whose definitions are unknown, so nothing finer can be said."""


class Level(StrEnum):
    """How sure it is that a block has to change too, surest first.

    DIRECT code depends on the very declaration that changed. INDIRECT code runs the changed code, or uses
    DIRECT code. POTENTIAL code is tied to it by a guessed edge, by inheritance alone, or from further away.
    """

    DIRECT = "direct"
    INDIRECT = "indirect"
    POTENTIAL = "potential"


@dataclass(frozen=True, slots=True)
class Change:
    """One changed block. Its lines are those of the new version, or of the old one if it was deleted."""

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
    """A block that may have to change because of `change`, with its lines in the new version."""

    id: str
    path: str
    start: int
    end: int
    line: int
    """Where in the block the dependency is."""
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
    routes: tuple[str, ...] = ()
    """The routes through which it reaches the changed code over HTTP, such as `POST /orders`."""
