"""What an expression can turn out to be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from mkdocs_repoplan.graph.resolution import values as resolved
from mkdocs_repoplan.languages.lowering.terms import Scalar
from mkdocs_repoplan.system.code import patterns

if TYPE_CHECKING:
    from mkdocs_repoplan.system.code.call_site import CallSite
    from mkdocs_repoplan.system.code.contexts import Context, OpenVariable
    from mkdocs_repoplan.system.code.declared import Declared
    from mkdocs_repoplan.system.code.expression import Expression
    from mkdocs_repoplan.system.code.files import CodeFile


class _CodeValue(Struct, frozen=True, cache_hash=True):
    """Values are hashable, so that equal ones merge."""


class LiteralValue(_CodeValue, frozen=True):
    """A text, number, truth value or null. In a text, `model.UNKNOWN` stands for each unknown part."""

    value: Scalar


class ListValue(_CodeValue, frozen=True):
    """A list that is written out. Where branches add to it, it has the items of them all."""

    items: tuple[Expression, ...]


class MapValue(_CodeValue, frozen=True):
    """A map that is written out, as pairs of a key and a value."""

    pairs: tuple[tuple[Expression, Expression], ...]
    yields_pairs: bool = False
    """Whether a loop over it yields keys and values together, as over Python's `items()`."""


class OutsideValue(_CodeValue, frozen=True):
    """Something that the repository does not define, by its dotted name."""

    name: str
    packages: tuple[str, ...] = ()
    """The wildcard imports from which the name's first part may come."""
    of: CodeValue | None = None
    """What it was taken from: the `a` of `a.b`, or the callee of `a()`."""
    call: CallSite | None = None
    """The call that returned it, or that passed it to a callback."""
    type_arguments: tuple[CodeValues, ...] = ()
    """An instance of each, as of `Order` for a `DbSet<Order>`."""

    def matches(self, names: patterns.Names) -> bool:
        """Say whether its name fits one of these patterns."""
        return patterns.matches_within(self.name, self.packages, names)

    def chain(self) -> Iterator[CodeValue]:
        """Yield this value and all that it was taken from, back to the root of `a.b().c`."""
        value: CodeValue | None = self
        while value is not None:
            yield value
            value = value.of if type(value) is OutsideValue else None

    @property
    def calls(self) -> list[CallSite]:
        """The calls in `a().b().c()` that led to it, from the last to the first, also through variables."""
        return [each.call for each in self.chain() if type(each) is OutsideValue and each.call]


class ClassValue(_CodeValue, frozen=True):
    """A class of the repository."""

    declared: Declared


class InstanceValue(_CodeValue, frozen=True):
    """An instance of a class of the repository."""

    declared: Declared
    call: CallSite | None = None
    """The call that made it, if that is known."""
    arguments: tuple[resolved.Values, ...] = ()
    """Its type arguments, as the resolver has them."""
    is_exact: bool = False
    """Whether it is known to be of no subclass. One with a `call` is known so even without this."""


class FunctionValue(_CodeValue, frozen=True):
    """A function of the repository. One without a name has only a `body`, and a stub may have none."""

    file: CodeFile
    body: int | None
    declared: Declared | None = None
    context: Context | None = None
    """The context in which it was written, whose variables it sees."""
    this: CodeValue | None = None
    """The instance or class from which a method was taken."""


class ModuleValue(_CodeValue, frozen=True):
    """A module or package of the repository."""

    namespace: resolved.Namespace


class ContainerValue(_CodeValue, frozen=True):
    """A list, map or tuple of which only the type is known."""

    container: resolved.Container


class OpenValue(_CodeValue, frozen=True):
    """Marks a result that would be known better if a parameter or a loop's variable were bound."""

    variable: OpenVariable


CodeValue: TypeAlias = (
    LiteralValue
    | ListValue
    | MapValue
    | OutsideValue
    | ClassValue
    | InstanceValue
    | FunctionValue
    | ModuleValue
    | ContainerValue
    | OpenValue
)
CodeValues: TypeAlias = tuple[CodeValue, ...]
