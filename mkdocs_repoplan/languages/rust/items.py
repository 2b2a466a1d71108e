"""Rust's items: their documentation, visibility, type parameters and `impl` blocks."""

from collections import defaultdict
from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft, placeholder_draft, start_draft
from mkdocs_repoplan.languages.expressions import (
    Builtin,
    Form,
    Instance,
    Member,
    Own,
    Subscript,
    TypeParameter,
    any_of,
    last_name,
)
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.rust.imports import visibility
from mkdocs_repoplan.languages.rust.library import GENERICS
from mkdocs_repoplan.languages.rust.paths import item_named
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import children, comment_text, comments_above, is_comment, text


def doc_comment(node: Node) -> str:
    """Return the `///` comment above an item, or the `//!` comment inside a file or module."""
    above = comments_above(node, ("attribute_item",))
    comments = [comment for comment in above if comment.child_by_field_name("outer")] or above
    if node.type in ("source_file", "mod_item"):
        inside = (node.child_by_field_name("body") or node).children
        comments += [child for child in inside if is_comment(child) and child.child_by_field_name("inner")]
    return comment_text(comments)


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Public is what is `pub`, an exported macro, or part of a trait or an enum."""
    holder = node.parent.parent if node.parent else None
    is_open = holder is not None and (
        holder.type in ("trait_item", "enum_item", "enum_variant")
        or (holder.type == "impl_item" and holder.child_by_field_name("trait") is not None)
    )
    is_exported = any(mark.startswith("#[macro_export") for mark in draft.decorators)
    draft.public = is_open or is_exported or visibility(node) == "pub"


def _generics(reader: Reader, node: Node) -> None:
    """Bind an item's type parameters, with the bounds of its `where` clause, which comes much later."""
    listed = [p for p in children(node.child_by_field_name("type_parameters")) if p.type == "type_parameter"]
    bounds: dict[str, list[Node | None]] = defaultdict(list)
    for parameter in listed:
        name = text(parameter.child_by_field_name("name"))
        reader.bind(name, TypeParameter(name))
        bounds[name].append(parameter.child_by_field_name("bounds"))
        if reader.scope.draft is not None:
            reader.scope.draft.type_parameters.append(name)
    for clause in (child for child in node.children if child.type == "where_clause"):
        for predicate in children(clause):
            bounds[text(predicate.child_by_field_name("left"))].append(
                predicate.child_by_field_name("bounds")
            )
    # In `<F: Fn(T), T: Trait>`, the bound of F needs that of T.
    for name, written in sorted(bounds.items(), key=lambda pair: any("(" in text(each) for each in pair[1])):
        local = reader.scope.find(name, reader.position)
        if local is not None and isinstance(local.value, TypeParameter):
            reader.bind(
                name, TypeParameter(name, any_of([local.value.bound, *map(reader.read_type, written)]))
            )


def _trait(reader: Reader, node: Node) -> None:
    """Inside a trait, bind `self` and the type parameters."""
    reader.bind("self", reader.this())
    _generics(reader, node)


def _impl(reader: Reader, node: Node) -> None:
    """Open an extension whose `self` has the bounds of this `impl`, as a struct seldom states any."""
    scope = reader.scope = reader.scope.inner(node.end_byte, Holds.FIELDS)
    scope.draft = placeholder_draft(
        Kind.CLASS, local=scope.parent is not None and scope.parent.holds is Holds.LOCALS
    )
    _generics(reader, node)
    written = node.child_by_field_name("type")
    target = reader.read_type(written)
    named = target.of if isinstance(target, Subscript) else target
    name = last_name(named) or "".join(filter(str.isalnum, text(written))) or "_"
    if isinstance(named, Member) and (module := last_name(named.of)):
        name = f"{module}.{name}"  # `io::Error` is not this file's `Error`.
    scope.prefix = scope.this = scope.qualify(name)
    reader.bind("Self", target, alias=True)
    reader.bind("self", target and Instance(target))
    trait = reader.read_type(node.child_by_field_name("trait"))
    is_wrapper = isinstance(target, Subscript) and GENERICS.get(last_name(target)) is Form.SAME
    if named is not None and not is_wrapper:
        is_implemented = trait is not None and all(child.type != "!" for child in node.children)
        reader.extensions.append((scope.prefix, named, [trait] if trait and is_implemented else []))


def _variant(reader: Reader, node: Node) -> None:
    """A variant is a value of its enum, or a function that makes one."""
    body, scope = node.child_by_field_name("body"), reader.scope
    if scope.this is None or (body is not None and body.type == "field_declaration_list"):
        return
    enum = Own(scope.this)
    fields = tuple(map(reader.read_type, body.children_by_field_name("type"))) if body else ()
    name = node.child_by_field_name("name") or node
    reader.mark_read(name)
    variant = start_draft(reader.language, scope.qualify(text(name)), Kind.FIELD, node, None)
    variant.declared = Instance(Builtin(Form.FUNCTION, (*fields, enum)) if body else enum)
    reader.drafts[variant.qualname].append(variant)


def _macro(reader: Reader, node: Node) -> None:
    """Macros have names of their own: `write!` never means a function `write`."""
    scope = reader.scope
    if scope.draft is not None and scope.parent is not None:
        reader.scope = scope.parent
        if macro := item_named(reader, scope.draft.name):
            reader.add_alias(f"{scope.draft.name}!", macro)
        reader.scope = scope


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    **dict.fromkeys(
        ("function_item", "function_signature_item", "struct_item", "enum_item", "type_item"), _generics
    ),
    "trait_item": _trait,
    "impl_item": _impl,
    "enum_variant": _variant,
    "macro_definition": _macro,
}
