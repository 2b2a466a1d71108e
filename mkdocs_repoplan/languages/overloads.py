"""Shapes for Java, Kotlin and C#, where one name can be a type, a value and several methods at once.

Each expression made here carries an `arity`, by which the resolver chooses among them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.drafts import start_draft
from mkdocs_repoplan.languages.expressions import (
    AS_TYPE,
    AS_VALUE,
    Expr,
    Member,
    Module,
    TypeParameter,
    Within,
    dotted,
)
from mkdocs_repoplan.languages.facts import Overload, Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import text

if TYPE_CHECKING:
    from tree_sitter import Node

    from mkdocs_repoplan.languages.reader import Reader

_MAX_ARGUMENTS = 255
_ERASED = re.compile(r"<.*>|@\w+|\b\w+\.|[\s?]", re.DOTALL)
_ANONYMOUS = re.compile(r"\b(?:new|object)\b(?: ?:? ?\w+)?")


def name(reader: Reader, node: Node) -> Expr | None:
    """`x`, as a type or as a value."""
    return bare_name(reader, node, AS_TYPE if reader.in_type else AS_VALUE)


def bare_name(reader: Reader, node: Node, arity: int) -> Expr | None:
    """Return the expression for a name without a dot: a local variable, else a reference for the resolver.

    `arity` is the number of arguments if the name is called. Otherwise it is `AS_VALUE`, `AS_TYPE` or
    `AS_METHOD`. The resolver chooses among definitions of the same name by it.
    """
    if reader.scope.find(text(node), reader.position):
        return reader.look_up(text(node), node)
    return nonlocal_name(reader, node, arity)


def nonlocal_name(reader: Reader, node: Node, arity: int) -> Expr:
    """Return what a name means if no local variable can hide it, and note the reference."""
    scope = reader.scope
    if scope.holds is Holds.FIELDS and reader.position < scope.body and arity == AS_TYPE:
        scope = scope.parent or scope  # A class's bases are looked up outside it.
    return _referenced(reader, Within(scope.within or "", text(node), arity=arity), node)


def access(reader: Reader, of: Expr | None, label: Node, arity: int | None = None) -> Expr:
    """Return the member of `of` that a node names, and note the reference."""
    if type(of) is Member and of.of is None:
        of = None
    if arity is None:
        arity = AS_TYPE if reader.in_type else AS_VALUE
    return _referenced(reader, Member(of, text(label), arity), label)


def _referenced(reader: Reader, expr: Expr, node: Node) -> Expr:
    """Record that a node refers to `expr`, and return that."""
    reader.mark_read(node, expr)
    reader.add_reference(expr, node)
    return expr


def import_path(reader: Reader, node: Node, path: str, renamed: str = "") -> None:
    """Import what a dotted path names, or with the new name `*`, all that is in it."""
    names = "".join(path.split()).split(".")
    target = dotted(Module(""), names)
    reader.add_reference(target, node, Usage.IMPORT)
    reader.add_alias(renamed or names[-1], target)


def declare_parameters(
    reader: Reader, types: Sequence[str], *, optional: int = 0, variadic: bool = False, virtual: bool = True
) -> None:
    """Give the function being read its parameter list."""
    if reader.scope.draft is not None:
        erased = tuple(_erased(reader, written) for written in types)
        most = _MAX_ARGUMENTS if variadic else len(types)
        reader.scope.draft.overload = Overload(erased, len(types) - optional - variadic, most, virtual)


def _erased(reader: Reader, written: str) -> str:
    """Return a type's simple name without type arguments, or nothing for a type parameter.

    It is in lower case, as `int` and `Int` or `string` and `String` are one type.
    """
    simple = _ERASED.sub("", written)
    local = reader.scope.find(simple.rstrip("[]"), reader.position)
    return "" if local and type(local.value) is TypeParameter else simple.lower()


def anonymous_class(reader: Reader, body: Node, bases: Sequence[Expr | None]) -> None:
    """Open a class that has no name. It is named by its first words, which no identifier can clash with."""
    node = body.parent or body
    words = _ANONYMOUS.search(text(node))
    qualname = reader.scope.qualify(words[0] if words else "object")
    draft = start_draft(reader.language, qualname, Kind.CLASS, node, body)
    draft.local, draft.bases = True, [base for base in bases if base]
    reader.drafts[qualname].append(draft)
    scope = reader.scope = reader.scope.inner(body.end_byte, Holds.FIELDS)
    scope.prefix = scope.owner = scope.this = scope.within = qualname
    scope.draft = draft
