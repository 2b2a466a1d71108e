"""The records that lowering makes of one file. They refer to each other by their index in `CodeFacts`."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from mkdocs_repoplan.languages.expressions import Expr

if TYPE_CHECKING:
    from tree_sitter import Node

Span: TypeAlias = tuple[int, int, int, int]
"""The row and byte column at which a node starts, and those at which it ends. All count from 0."""
Scalar: TypeAlias = str | bool | int | float | None
EXPORTED = "#exported"
"""The name in `CodeFacts.variables` of what a module exports as a whole."""


def span_of(node: Node) -> Span:
    """Return where a node starts and ends."""
    return node.start_point + node.end_point


class _Term(Struct, array_like=True, gc=False, eq=False):
    """The base of all terms. They compare by identity, as each stands for one place in the code."""

    span: Span
    expr: int | None
    """The index of its expression for the resolver, if the `Reader` found one."""


class UnknownTerm(_Term, tag=0, omit_defaults=True):
    """A value of which at most the type is known. A written type is one too."""

    operator: str = ""
    """Of a test that a branch may hang on: `not`, `and`, `or`, `==` or `!=`, however it is written."""
    operands: tuple[Term, ...] = ()


class LiteralTerm(_Term, tag=1):
    """A string, symbol, number, truth value or null."""

    value: Scalar


class JoinedTerm(_Term, tag=2):
    """`a + b`, of texts or of lists, or a template."""

    parts: tuple[Term, ...]


class ListTerm(_Term, tag=3):
    """A list, array, set or tuple."""

    items: tuple[Term, ...]


class MapTerm(_Term, tag=4):
    """A dictionary, hash or object literal. A `SpreadTerm` has no key."""

    pairs: tuple[tuple[Term | None, Term], ...]


class SpreadTerm(_Term, tag=5):
    """`*items` or `...items`."""

    of: Term


class NameTerm(_Term, tag=6):
    """A name that the resolver looks up, by the term's `expr`."""

    name: str


class VariableTerm(_Term, tag=7):
    """A local variable, with the assignments whose value it may have here."""

    name: str
    assignments: tuple[int, ...]


class AttributeTerm(_Term, tag=8):
    """`of.name`."""

    of: Term
    name: str


class ResultTerm(_Term, tag=9):
    """What a call site gives."""

    site: int


class ParameterTerm(_Term, tag=10):
    """The argument that a function was given."""

    body: int
    position: int


class LoopTerm(_Term, tag=11):
    """What a loop over `of` yields."""

    of: Term
    with_keys: bool = False
    """Whether it yields pairs of an index or key and a value, as Go's `range` does."""


class PartTerm(_Term, tag=12):
    """One part of an unpacked value, such as `b` in `a, b = of`."""

    of: Term
    position: int


class FunctionTerm(_Term, tag=13):
    """A function that is written in place: a lambda, a closure or a block."""

    body: int


class ChoiceTerm(_Term, tag=14, omit_defaults=True):
    """One of several values: `a or b`, `x ? a : b`."""

    options: tuple[Term, ...]
    is_or: bool = False
    """Whether it is the first of them that is true."""
    guard: Term | None = None
    """The `a` of JavaScript's `a && b`, whose only option is `b`."""


class ThisTerm(_Term, tag=15):
    """The receiver of the method around it."""


Term: TypeAlias = (
    UnknownTerm
    | LiteralTerm
    | JoinedTerm
    | ListTerm
    | MapTerm
    | SpreadTerm
    | NameTerm
    | VariableTerm
    | AttributeTerm
    | ResultTerm
    | ParameterTerm
    | LoopTerm
    | PartTerm
    | FunctionTerm
    | ChoiceTerm
    | ThisTerm
)


class SiteKind(IntEnum):
    """The syntax of a call site."""

    CALL = 0
    NEW = 1
    """`new T(...)`, or a struct's literal. The fields that it sets are its keywords."""
    ITEM = 2
    """`callee[argument]`."""
    DECORATOR = 3
    """A decorator, annotation or attribute, with or without arguments. Also the tag of a Go field."""
    HEADER = 4
    """The bases and keywords of a Python class."""


class Surroundings(Struct, array_like=True, gc=False, frozen=True):
    """Where in its file a site or an assignment stands."""

    owner: str
    """The qualified name of the definition around it, or empty at the top of the file."""
    body: int | None
    """The innermost function around it, with or without a name."""
    site: int | None
    """The call among whose arguments it stands, however deep: also inside a callback."""
    branch: int | None


class SiteFact(Struct, array_like=True, gc=False):
    """A place where something is called."""

    kind: SiteKind
    span: Span
    """In a chain of calls, it starts at this link's own name."""
    around: Surroundings
    callee: Term
    arguments: tuple[Term, ...] = ()
    """A block after the call is the last of them."""
    keywords: dict[str, Term] = {}
    type_arguments: tuple[Term, ...] = ()
    decorates: tuple[str, int] | None = None
    """The qualified name of a definition, and its first line, which tells overloads apart."""
    fallback: Term | None = None
    """The `b` of `site() or b`."""


class AssignmentFact(Struct, array_like=True, gc=False):
    """A variable, field or attribute is declared or given a value."""

    span: Span
    around: Surroundings
    target: Term
    value: Term | None
    type: Term | None = None


class ParameterFact(Struct, array_like=True, gc=False):
    """A parameter of a function."""

    name: str
    span: Span
    type: Term | None = None
    default: Term | None = None
    decorators: tuple[int, ...] = ()
    is_variadic: bool = False
    is_receiver: bool = False
    """Whether it is the first parameter of an extension method, which `a.f()` gives the `a`."""


class LoopFact(Struct, array_like=True, gc=False):
    """A loop that neither counts nor goes through a collection, and so may run as long as the program."""

    span: Span
    branch: int | None
    is_endless: bool


class ExitKind(IntEnum):
    """How control leaves a piece of code."""

    RETURN = 0
    RAISE = 1
    JUMP = 2
    """`break` or `continue`."""


class ExitFact(Struct, array_like=True, gc=False, eq=False):
    """A statement after which the code that follows it does not run."""

    kind: ExitKind
    span: Span
    branch: int | None
    value: Term | None = None
    """What is raised."""


class RegionKind(IntEnum):
    """Why a part of a function does not run once, in its turn."""

    LOOP = 0
    HANDLER = 1
    DEFERRED = 2
    AFTER_AND = 3
    """The `b` of `a and b`."""
    AFTER_OR = 4


class RegionFact(Struct, array_like=True, gc=False, eq=False):
    """A part of a function that may run many times, later, or not at all."""

    kind: RegionKind
    span: Span
    head: Span
    """What introduces it, such as `for x in xs:`, `except KeyError:`, or the `a` of `a and b`."""
    test: Term | None = None
    """The `a` of `a and b`."""


class BodyFact(Struct, array_like=True, gc=False):
    """A function. Each overload has its own."""

    span: Span
    around: Surroundings
    defines: tuple[str, int] | None
    """Its qualified name and first line, unless it has no name."""
    parameters: list[ParameterFact] = []
    results: list[Term] = []
    """What it returns or yields."""
    loops: list[LoopFact] = []
    exits: list[ExitFact] = []
    regions: list[RegionFact] = []

    def takes(self, count: int) -> bool:
        """Say whether it can be called with so many arguments."""
        required = sum(each.default is None and not each.is_variadic for each in self.parameters)
        is_variadic = any(each.is_variadic for each in self.parameters)
        return required <= count and (count <= len(self.parameters) or is_variadic)


class BranchFact(Struct, array_like=True, gc=False):
    """Code that may not run."""

    outer: int | None
    test: Term | None
    """None where no expression decides, as for the handler of an exception."""
    holds: bool = True
    """False for the `else`."""
    label: Term | None = None
    """In a `switch` on `test`, the case."""


class CodeFacts(Struct, array_like=True):
    """All that lowering found in one file."""

    sites: list[SiteFact] = []
    """In the order in which they start; of a chain, from left to right."""
    assignments: list[AssignmentFact] = []
    bodies: list[BodyFact] = []
    branches: list[BranchFact] = []
    expressions: list[Expr] = []
    variables: dict[str, tuple[int, ...]] = {}
    """For the qualified name of each variable or field, the assignments that may hold when its scope ends."""
    imports: dict[str, int] = {}
    """The dotted name of each import, and its line."""
    unread: int | None = None
    """The first line that could not be lowered, as it nests too deeply or the syntax is broken."""
