"""Rust's paths, such as `super::a::B`."""

from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.expressions import Expr, Module, Own, TypeParameter, Within
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.scopes import LexicalScope
from mkdocs_repoplan.languages.syntax import text

KEYWORDS = ("crate", "self", "super")


def inline_modules(reader: Reader) -> list[str]:
    """Return the qualified names of the `mod name { ... }` blocks around this place, outermost first."""
    found: dict[str, None] = {}
    scope: LexicalScope | None = reader.scope
    while scope is not None:
        if scope.draft is not None and scope.draft.kind is Kind.MODULE:
            found[scope.draft.qualname] = None
        scope = scope.parent
    return list(reversed(found))


def relative(reader: Reader, keywords: list[str]) -> Expr:
    """Return the module that `crate`, `self` or a row of `super`s means here."""
    if keywords[0] == "crate":
        return Module("crate")
    around, up = inline_modules(reader), keywords.count("super")
    if up < len(around):
        return Own(around[-1 - up])
    return Module("::".join(["self", *["super"] * (up - len(around))]))


def item_named(reader: Reader, name: str) -> Expr | None:
    """Return the type or module of this name. A variable does not hide one, as in `path::Path`."""
    local = reader.scope.find(name, reader.position)
    while local is not None and not local.alias and not isinstance(local.value, TypeParameter):
        local = local.previous
    if local is not None:
        return local.value
    return name if reader.scope.within is None else Within(reader.scope.within, name)


def type_name(reader: Reader, node: Node) -> Expr | None:
    """`Name`, as a type or at the start of a path."""
    name = text(node)
    if name == "Self" and reader.scope.find(name, reader.position) is None:
        return shapes.this_type(reader, node)
    expr = item_named(reader, name)
    if not isinstance(expr, TypeParameter):
        reader.add_reference(expr, node)
    return expr


def path(reader: Reader, node: Node) -> Expr | None:
    """`prefix::name`."""
    prefix, name = node.child_by_field_name("path"), node.child_by_field_name("name")
    if prefix is None:
        return name and type_name(reader, name)
    if name is not None and name.type == "super":
        return relative(reader, text(node).split("::"))
    if prefix.type in KEYWORDS:
        of: Expr | None = relative(reader, [prefix.type])
    else:
        of = type_name(reader, prefix) if prefix.type == "identifier" else reader.read_type(prefix)
    return of and shapes.access(reader, of, name)
