"""The captures that open a scope: definitions, extensions, unnamed functions and blocks."""

from __future__ import annotations

import bisect
from typing import TYPE_CHECKING

from mkdocs_repoplan.languages.drafts import DefinitionDraft, placeholder_draft, start_draft
from mkdocs_repoplan.languages.expressions import (
    Member,
    Own,
    last_name,
)
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.reader import Captures, Reader
from mkdocs_repoplan.languages.scopes import Holds, LexicalScope
from mkdocs_repoplan.languages.syntax import text

if TYPE_CHECKING:
    from tree_sitter import Node

KINDS = {f"definition.{kind}": kind for kind in Kind}


def captured(captures: Captures, name: str) -> Node | None:
    """Return the first node of a match that has this capture name."""
    return captures[name][0] if name in captures else None


def definition(reader: Reader, node: Node, captures: Captures) -> None:
    """`@definition.KIND` with `@name` starts a draft, and opens its scope.

    `@body` ends the signature. `@function` is the function in `const f = () => {}`, and `@type` its
    declared type. `@owner` is the type of a method that stands outside it, as in Go. `@stub` marks
    a declaration whose implementation is elsewhere.
    """
    name_node = captures["name"][0]
    if node.id in reader.claimed or name_node.is_missing:
        return
    kind = KINDS[next(filter(KINDS.__contains__, captures))]
    function = captured(captures, "function") or node
    body = captured(captures, "body") or function.child_by_field_name("body")
    reader.mark_read(name_node)
    name = (reader.language.spelling or text)(name_node).strip("'\"`")
    # A symbol's name is what follows the last dot. A quoted or broken name may leave nothing there.
    if not name.rpartition(".")[2]:
        unnamed_function(reader, function, captures)
        return
    if "owner" in captures:
        extension(reader, node, captures)
    outer = reader.scope
    if kind is Kind.METHOD and outer.holds is not Holds.FIELDS and not _opens_variable(outer):
        unnamed_function(reader, function, captures)  # It belongs to an object or class that has no name.
        return
    if kind is Kind.FUNCTION and outer.holds is Holds.FIELDS:
        kind = Kind.METHOD
    reader.claimed.update((node.id, function.id))
    draft = add_draft(reader, outer.qualify(name), kind, node, body, stub="stub" in captures)
    if outer.holds is Holds.LOCALS and kind is not Kind.METHOD:
        reader.bind(name, Own(draft.qualname), alias=True)
    elif outer.holds is Holds.FIELDS:
        show_in_class_body(reader, name, range(node.start_byte, node.end_byte))
    reader.defined[node.id] = reader.defined[function.id] = draft
    if function is not node:
        reader.mark_read(function, Own(draft.qualname))

    scope = _open_scope(reader, draft, kind, node, body)
    if scope.is_function:
        scope.expected = reader.expected.get(function.id) or reader.instance_of(captured(captures, "type"))
        if _has_definitions(reader, node):
            scope.within = draft.qualname
        if kind is Kind.METHOD and outer.holds is not Holds.FIELDS:
            scope.this = outer.prefix  # The variable that holds the object with this method.


def _open_scope(
    reader: Reader, draft: DefinitionDraft, kind: Kind, node: Node, body: Node | None
) -> LexicalScope:
    """Make the inside of a definition the current scope. `kind` is as captured, before any `refine`."""
    if kind is Kind.MODULE:
        holds = Holds.VARIABLES
    elif kind in CLASSES or kind is Kind.TYPE:
        holds = Holds.FIELDS
    else:
        holds = Holds.LOCALS
    scope = reader.scope = reader.scope.inner(node.end_byte, holds)
    scope.prefix = scope.owner = draft.qualname
    scope.draft = draft
    scope.body = body.start_byte if body else 0
    scope.is_function = kind in CALLABLES
    if kind is Kind.MODULE:
        scope.within = draft.qualname
    elif not scope.is_function:
        scope.this = draft.qualname
        if reader.language.implicit_this:
            scope.within = draft.qualname
    return scope


def extension(reader: Reader, node: Node, captures: Captures) -> None:
    """`@extension` adds the members inside it to the type `@owner`."""
    owner = captures["owner"][0]
    target = reader.read_type(owner)
    name = last_name(target) or "".join(filter(str.isidentifier, text(owner))) or "_"
    if reader.language.spelling:
        name = reader.language.spelling(owner)
    scope = reader.scope = reader.scope.inner(node.end_byte, Holds.FIELDS)
    scope.prefix = scope.this = scope.qualify(name)
    scope.draft = DefinitionDraft(scope.prefix, name, Kind.CLASS, 0, 0)
    if reader.language.implicit_this:
        scope.within, scope.body = scope.prefix, owner.end_byte
    if target is not None:
        reader.extensions.append((scope.prefix, target, scope.draft.bases))


def unnamed_function(reader: Reader, node: Node, captures: Captures) -> None:
    """`@scope.function` is a function without a name. With `@unbound`, it has a `this` of its own."""
    if node.id in reader.claimed:
        return
    reader.claimed.add(node.id)
    scope = reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)
    scope.is_function, scope.expected = True, reader.expected.get(node.id)
    scope.draft = placeholder_draft(Kind.FUNCTION)
    if "unbound" in captures:
        scope.this = None
    if scope.within is None and _has_definitions(reader, node):
        scope.within = scope.prefix


def block(reader: Reader, node: Node, captures: Captures) -> None:
    """`@scope` is a block whose local names end with it."""
    reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)


def branch(reader: Reader, node: Node, captures: Captures) -> None:
    """`@branch` may not run, so after it a name assigned inside may still have its old value."""
    reader.branch_ends.append(node.end_byte)


def add_draft(
    reader: Reader, qualname: str, kind: Kind, node: Node, body: Node | None, *, stub: bool = False
) -> DefinitionDraft:
    """Start a definition in the current scope."""
    scope = reader.scope
    draft = start_draft(reader.language, qualname, kind, node, body)
    draft.stub = stub
    in_local = scope.draft is not None and scope.draft.local
    draft.local = in_local or (scope.holds is Holds.LOCALS and not _opens_variable(scope))
    if reader.language.refine:
        reader.language.refine(draft, node)
    reader.drafts[qualname].append(draft)
    return draft


def show_in_class_body(reader: Reader, name: str, hidden: range) -> None:
    """Let the rest of a class's body see a member by its bare name, where the language does."""
    if reader.language.class_body_scope:
        member = Member(Own(reader.scope.prefix), name)
        reader.bind(name, member, hidden, alias=True).class_level = True


def _has_definitions(reader: Reader, node: Node) -> bool:
    """Say whether another definition starts inside a node."""
    following = bisect.bisect_right(reader.definition_starts, node.start_byte)
    return following < len(reader.definition_starts) and reader.definition_starts[following] < node.end_byte


def _opens_variable(scope: LexicalScope) -> bool:
    """Say whether a scope is the value of a variable or field, as in `const api = { get() {} }`."""
    return scope.draft is not None and scope.draft.kind in (Kind.VARIABLE, Kind.FIELD)
