"""What an expression can turn out to be.

An expression evaluates to a tuple of values, of which it may be any one. The empty tuple means "unknown",
and `OUTSIDE` means "known to be defined outside the repository". Only the first allows a guess by name.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from msgspec import Struct

from mkdocs_repoplan.graph.resolution.index import Entity
from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.language import Language, Space

MAX_VALUES = 12
"""An expression that could be more things than this is treated as unknown."""
SELF = "Self"
"""The name of the type variable that stands for the receiver's own class."""
_MAX_NESTING = 4
_WHOLE_MODULE = ("default", "export=")


class _Value(Struct, frozen=True, gc=False):
    """Values are hashable, and so can be part of a cached question."""


class Foreign(_Value, frozen=True):
    """Something defined outside the repository.

    The graph needs only the nameless `FOREIGN`, so all outside values merge there. For the system model,
    the resolver keeps their dotted names, such as `fastapi.APIRouter().get`. A call or an instance adds `()`.
    """

    name: str = ""
    packages: tuple[str, ...] = ()
    """For a name that a wildcard import may have brought in, those imports."""
    arguments: tuple[Values, ...] = ()
    """An instance of each of its type arguments."""

    def member(self, name: str) -> Foreign:
        """Return `self.name`. In JavaScript, a module stands for its default export too."""
        if not self.name or name in _WHOLE_MODULE:
            return self
        return Foreign(f"{self.name}.{name}", self.packages)

    def called(self) -> Foreign:
        """Return the result of calling this, or an instance of this type."""
        return Foreign(f"{self.name}()", self.packages, self.arguments) if self.name else self


class Namespace(_Value, frozen=True):
    """A module or package."""

    family: str
    space: Space


class Object(_Value, frozen=True):
    """An instance of a class, with its type arguments.

    With `is_super`, the search for members starts after that class.
    """

    cls: Entity
    arguments: tuple[Values, ...] = ()
    is_super: bool = False


class Type(_Value, frozen=True):
    """A class or other type, known by what its instances are."""

    instance: Value


class TypeVariable(_Value, frozen=True):
    """A value whose type is a type parameter or `Self`. Until that is filled in, it is one of `bound`."""

    name: str
    bound: Values


class Function(_Value, frozen=True):
    """A function or method, with the values of its class's type parameters."""

    entity: Entity
    context: tuple[tuple[str, Values], ...] = ()


class Container(_Value, frozen=True):
    """A built-in sequence, mapping, tuple or function type, with a part for each type argument."""

    language: Language
    form: Form
    parts: tuple[Values, ...]


Value: TypeAlias = Foreign | Namespace | Object | Type | TypeVariable | Function | Container
Values: TypeAlias = tuple[Value, ...]

FOREIGN = Foreign()
OUTSIDE: Values = (FOREIGN,)


def capped_union(values: Iterable[Value]) -> Values:
    """Return the distinct values, or none if there are too many to mean anything."""
    found = tuple(values)
    if len(found) > 1:
        found = tuple(dict.fromkeys(found))
    return found if len(found) <= MAX_VALUES else ()


def instances(types: Values) -> Values:
    """Return a value of each type."""
    found = []
    for value in types:
        if type(value) is Type:
            found.append(value.instance)
        elif type(value) is Foreign:
            found.append(value.called())
    return tuple(found)


def types_of(values: Values) -> Values:
    """Return the type of each value."""
    return tuple([value if value is FOREIGN else Type(value) for value in values])


def concrete(values: Values) -> Values:
    """Replace each type variable by the values that bound it."""
    for value in values:
        if type(value) is TypeVariable:
            break
    else:
        return values  # By far the commonest case, which needs no copy.
    found: list[Value] = []
    for value in values:
        if type(value) is TypeVariable:
            found += concrete(value.bound)
        else:
            found.append(value)
    return tuple(found)


def substituted(values: Values, context: Mapping[str, Values], depth: int = 0) -> Values:
    """Fill in type parameters. Deeply nested arguments are dropped, so that recursive types stay finite."""
    if depth > _MAX_NESTING:
        return ()
    found: list[Value] = []
    for value in values:
        if type(value) is TypeVariable:
            found += context.get(value.name) or (value,)
        elif type(value) is Object and value.arguments:
            found.append(substituted_object(value, context, depth))
        elif type(value) is Foreign and value.arguments:
            arguments = tuple(substituted(each, context, depth + 1) for each in value.arguments)
            found.append(Foreign(value.name, value.packages, arguments))
        elif type(value) is Container:
            parts = tuple(substituted(part, context, depth + 1) for part in value.parts)
            found.append(Container(value.language, value.form, parts))
        elif type(value) is Type:
            found += types_of(substituted((value.instance,), context, depth + 1))
        else:
            found.append(value)
    return capped_union(found)


def substituted_object(value: Object, context: Mapping[str, Values], depth: int = 0) -> Object:
    """Fill in the type parameters among an object's type arguments."""
    return Object(value.cls, tuple(substituted(argument, context, depth + 1) for argument in value.arguments))


def variables(values: Values) -> Iterator[TypeVariable]:
    """Yield the type parameters that `substituted` would replace."""
    for value in values:
        match value:
            case TypeVariable():
                yield value
            case Object(arguments=parts) | Container(parts=parts):
                for part in parts:
                    yield from variables(part)
            case Type():
                yield from variables((value.instance,))
