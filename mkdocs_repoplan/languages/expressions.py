"""Expressions in a form that all languages share: just enough to work out what a name refers to.

LocalBinding variables are already replaced by their values, so an expression needs no context but its
file. A plain string is a name looked up from the top of that file; None is anything unknown.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeAlias

from msgspec import Struct


class Form(IntEnum):
    """What a type that is defined outside the repository does with its type arguments."""

    OPAQUE = 0
    """Nothing of interest: a number, a string."""
    SEQUENCE = 1
    """Holds values of its first argument."""
    MAPPING = 2
    """Maps its first argument to its last."""
    ROW = 3
    """A tuple, or several results."""
    FUNCTION = 4
    """Takes all its arguments but the last, and returns the last."""
    SAME = 5
    """Stands for its first argument: a pointer, a promise."""
    ANY = 6
    """Any one of its arguments."""
    CLASS = 7
    """The class of its first argument."""


AS_VALUE, AS_TYPE, AS_METHOD = -1, -2, -3
"""Values of `arity` for a name that is not called: it is a value, a type, or a method as in `A::go`.

For a name that is called, `arity` is the number of arguments.
"""


class _Expression(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """The base of all expressions. They are hashable, and cached as arrays that open with their tag."""


class Within(_Expression, frozen=True, tag=0):
    """A name that is looked up inside the definition `scope`, and then outward.

    Without `wildcards`, wildcard imports are not searched. For `arity`, see `AS_VALUE`.
    """

    scope: str
    name: str
    wildcards: bool = True
    arity: int | None = None


class Own(_Expression, frozen=True, tag=1):
    """A definition of this file. If it is no function, the type that has its members."""

    qualname: str


class Module(_Expression, frozen=True, tag=2):
    """What an import statement names, for the language's import rules to find."""

    specifier: str


class Member(_Expression, frozen=True, tag=3):
    """`of.name`."""

    of: Expr | None
    name: str
    arity: int | None = None
    """Set where the language tells members of one name apart by how they are used."""


class Call(_Expression, frozen=True, tag=4):
    """The result of calling `of`."""

    of: Expr


class Instance(_Expression, frozen=True, tag=5):
    """A value of the type `of`."""

    of: Expr


class TypeOf(_Expression, frozen=True, tag=6):
    """The type of the value `of`."""

    of: Expr


class Element(_Expression, frozen=True, tag=7):
    """What a loop over `of` yields."""

    of: Expr


class Pick(_Expression, frozen=True, tag=8):
    """The item of `of` at a fixed place, as in `a, b = of` or `of[1]`."""

    of: Expr
    index: int


class Subscript(_Expression, frozen=True, tag=9):
    """A type with its type arguments, or an item of a container."""

    of: Expr
    arguments: tuple[Expr | None, ...] = ()


class Builtin(_Expression, frozen=True, tag=10):
    """A type that the language's syntax spells, such as `[]T`."""

    form: Form
    arguments: tuple[Expr | None, ...] = ()


class AnyOf(_Expression, frozen=True, tag=11):
    """One of several values or types."""

    options: tuple[Expr, ...]


class Fallback(_Expression, frozen=True, tag=12):
    """`of`, or `otherwise` where nothing is known about `of`."""

    of: Expr
    otherwise: Expr


class TypeParameter(_Expression, frozen=True, tag=13):
    """The `T` of a generic definition."""

    name: str
    bound: Expr | None = None


class This(_Expression, frozen=True, tag=14):
    """The receiver inside the class or extension `scope`."""

    scope: str


class Super(_Expression, frozen=True, tag=15):
    """The receiver, without the members of `scope` itself."""

    scope: str


class Parameter(_Expression, frozen=True, tag=16):
    """A value of the type that the function `of` declares for a parameter."""

    of: Expr
    index: int


Expr: TypeAlias = (
    str
    | Within
    | Own
    | Module
    | Member
    | Call
    | Instance
    | TypeOf
    | Element
    | Pick
    | Subscript
    | Builtin
    | AnyOf
    | Fallback
    | TypeParameter
    | This
    | Super
    | Parameter
)

LITERAL = Instance(Builtin(Form.OPAQUE))
"""A number, a string or the like. Unlike None, it is known to be nothing that the repository defines."""


def any_of(options: Iterable[Expr | None]) -> Expr | None:
    """Join the known options into one expression."""
    known = tuple(dict.fromkeys(option for option in options if option is not None))
    return AnyOf(known) if len(known) > 1 else known[0] if known else None


def holding(form: Form, *values: Expr | None) -> Expr:
    """Return a container that holds these values."""
    return Instance(Builtin(form, tuple(value and TypeOf(value) for value in values)))


def dotted(root: Expr, names: Iterable[str]) -> Expr:
    """Return `root.a.b`."""
    for name in names:
        root = Member(root, name)
    return root


def last_name(expr: Expr | None) -> str:
    """Return the `c` of `a.b.c` or `a.b.c[T]`, or an empty string."""
    if type(expr) is str:
        return expr
    if type(expr) is Member or type(expr) is Within:
        return expr.name
    if type(expr) is Own:
        return expr.qualname.rpartition(".")[2]
    return last_name(expr.of) if type(expr) is Subscript else ""


def spelled(expr: Expr | None) -> str:
    """Return the dotted name that an import's target spells, or an empty string."""
    match expr:
        case Module():
            return expr.specifier
        case Member():
            return ".".join(filter(None, (spelled(expr.of), expr.name)))
        case Instance() | TypeOf():
            return spelled(expr.of)
    return last_name(expr)
