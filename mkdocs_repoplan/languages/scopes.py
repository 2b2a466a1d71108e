"""The nested scopes of a file, and the value of each local name at each place."""

from __future__ import annotations

import sys
from enum import Enum, auto

from msgspec import Struct

from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import Expr, any_of

MAX_BRANCH_VALUES = 4
"""The possible values that are kept for a variable that several branches assign."""


class Holds(Enum):
    """What a name that is bound in a scope becomes: a top-level variable, a field, or a local name."""

    VARIABLES = auto()
    FIELDS = auto()
    LOCALS = auto()


class LocalBinding(Struct, gc=False):
    """One binding of a local name."""

    value: Expr | None
    hidden: range
    """The bytes of the binding itself, where the name still has its earlier value."""
    sure_until: int
    """After this byte the binding may not have run, as its branch has ended."""
    previous: LocalBinding | None = None
    """The binding of the same name that this one replaced in its scope."""
    declared: Expr | None = None
    """A value of the variable's written type, if it has one."""
    alias: bool = False
    """The name is the thing itself, not a variable holding it, so a mention is a reference."""
    expires: int = sys.maxsize
    """After this byte the binding is gone, as it held only under a condition."""
    class_level: bool = False
    """Seen from the class's own body, but not from its methods."""


class LexicalScope(Struct, gc=False):
    """A stretch of the file in which names can be bound."""

    parent: LexicalScope | None
    end: int
    holds: Holds
    prefix: str = ""
    """The qualified name of the nearest definition or extension."""
    owner: str = ""
    """The definition to which references here belong."""
    this: str | None = None
    """The qualified name of the type that `this` or `self` is an instance of."""
    within: str | None = None
    """Where the search for a name that is not local starts; None for the top of the file."""
    body: int = 0
    """The byte at which the definition's body starts, after its signature."""
    draft: DefinitionDraft | None = None
    """What parameters, results and bases here belong to."""
    is_function: bool = False
    expected: Expr | None = None
    """The function type that this function is passed or assigned as."""
    names: dict[str, LocalBinding] = {}

    def inner(self, end: int, holds: Holds) -> LexicalScope:
        """Return a scope inside this one."""
        return LexicalScope(
            self, end, holds, self.prefix, self.owner, self.this, self.within, draft=self.draft
        )

    def qualify(self, name: str) -> str:
        """Return the qualified name of something defined here."""
        return f"{self.prefix}.{name}" if self.prefix else name

    def find(self, name: str, position: int) -> LocalBinding | None:
        """Return the latest binding of a name that is visible at a byte."""
        scope: LexicalScope | None = self
        in_function = False
        while scope is not None:
            local = scope.names.get(name)
            while local is not None and (position in local.hidden or position >= local.expires):
                local = local.previous
            if local is not None and not (in_function and local.class_level):
                return local
            in_function = in_function or (scope.is_function and position >= scope.body)
            scope = scope.parent
        return None


def value_at(local: LocalBinding, position: int) -> Expr | None:
    """Return what a local may hold at a byte: its latest value, and earlier ones if that sat in a branch."""
    if position < local.sure_until:
        return local.value
    values = [local.value]
    while local.previous is not None and position >= local.sure_until and len(values) < MAX_BRANCH_VALUES:
        local = local.previous
        if position < local.expires:
            values.append(local.value)
    return any_of(reversed(values))
