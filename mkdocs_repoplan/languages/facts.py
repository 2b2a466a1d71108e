"""The records of what one file says, read without a look at any other.

They come in parts, which are needed at different times: the `Outline` for showing the file, the `Interface`
on which other files depend, the file's own references, and its call sites (see `lowering/`).
"""

from enum import IntEnum

from msgspec import Struct

from mkdocs_repoplan.languages.expressions import Expr
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.lowering.terms import CodeFacts

WILDCARD = "*"
INCLUDED = "#include"
"""The name of the aliases that say which files' text a file includes."""
FIXTURE, AUTOUSE, PLUGINS = "#fixture ", "#autouse", "#plugins"
"""Aliases for pytest: the prefix of a fixture's name, that of all automatic ones, and modules with more."""


class Usage(IntEnum):
    """What a reference does with its target."""

    USE = 0
    CALL = 1
    IMPORT = 2


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """What pages show of a definition: its lines, signature and documentation."""

    qualname: str
    kind: Kind
    start: int
    end: int
    doc: str
    signature: str
    public: bool
    decorators: tuple[str, ...]
    also: tuple[tuple[int, int], ...]
    """The lines of its other overloads and accessors."""


class Overload(Struct, frozen=True, array_like=True, gc=False):
    """One of the parameter lists that a name has, in a language that chooses among them."""

    types: tuple[str, ...]
    """The simple name of each parameter's type; empty for a type parameter."""
    fewest: int
    most: int
    """The fewest and the most arguments that a call may pass."""
    virtual: bool
    """Whether it can override or be overridden."""
    returns: Expr | None = None

    def matches(self, other: "Overload") -> bool:
        """Say whether this has the parameters of `other`, which an ancestor declares."""
        return len(self.types) == len(other.types) and all(
            theirs in (ours, "") for ours, theirs in zip(self.types, other.types, strict=True)
        )


class Declaration(Struct, frozen=True, array_like=True, gc=False):
    """What other code can depend on in a definition. It holds no line, so moving code leaves it equal."""

    qualname: str
    kind: Kind
    public: bool
    local: bool
    """Defined inside a function, out of reach for other code."""
    stub: bool
    """Announced here and implemented elsewhere."""
    value: Expr | None
    """What it holds; for a type alias, the type."""
    returns: Expr | None
    parameters: tuple[Expr | None, ...]
    """A value of each parameter's type. It is empty if none is known."""
    bases: tuple[Expr, ...]
    type_parameters: tuple[str, ...]
    contract: str
    """Its parameter and result types as text, in languages where that decides who implements what."""
    overloads: tuple[Overload, ...] = ()


class Alias(Struct, frozen=True, array_like=True, gc=False):
    """A name that an import or export gives to something defined elsewhere."""

    scope: str
    name: str
    target: Expr
    public: bool


class Extension(Struct, frozen=True, array_like=True, gc=False):
    """Says that the definitions named `scope.*` are members of a type that may be defined elsewhere.

    If `scope` is a method, that method itself is the member.
    """

    scope: str
    target: Expr
    bases: tuple[Expr, ...]


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """Something that a file mentions, with the first line for each definition ("" for the file) that does."""

    target: Expr
    usage: Usage
    lines: dict[str, int]


class Outline(Struct, frozen=True, array_like=True):
    """The part of a file's facts that every command needs."""

    doc: str = ""
    package: str = ""
    definitions: tuple[Definition, ...] = ()
    unparsed: str = ""
    """Why the file could not be read, if so."""


class Interface(Struct, frozen=True, array_like=True):
    """The part of a file's facts that other files' references can depend on."""

    declarations: tuple[Declaration, ...] = ()
    aliases: tuple[Alias, ...] = ()
    extensions: tuple[Extension, ...] = ()
    exports: tuple[str, ...] | None = None
    """The names that a wildcard import takes, where the file lists them."""


class Facts(Struct, frozen=True):
    """Everything that is known from one file."""

    outline: Outline
    interface: Interface = Interface()
    references: tuple[Reference, ...] = ()
    code: CodeFacts | None = None
    """Its call sites and literals, where they were asked for."""
