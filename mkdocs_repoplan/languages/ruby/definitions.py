"""Ruby's definitions, and the calls that act as declarations: `require`, `include`, `attr_reader`."""

import functools
from collections.abc import Callable, Iterator

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft, start_draft
from mkdocs_repoplan.languages.expressions import Expr, Member, Module, Own, This, Within, dotted
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Captures, Reader
from mkdocs_repoplan.languages.ruby.shapes import changes_self
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import (
    children,
    comment_after,
    comment_text,
    comments_above,
    file_comment,
    text,
)

_MIXES = ("include", "extend", "prepend")
_VISIBILITIES = ("public", "protected", "private")


def expand(node: Node) -> Iterator[Captures]:
    """Yield the matches for a method or a `return`, a module, or a block."""
    if node.type in ("method", "singleton_method", "return"):
        # A method returns its last statement. What `return a, b` gives is not followed.
        body = child(node, 0 if node.type == "return" else "body")
        values = children(body) if body and body.type in ("body_statement", "argument_list") else [body]
        if values and values[-1] and (node.type != "return" or len(values) == 1):
            yield {"return": [values[-1]]}
    elif node.type == "module":
        if name := child(node, "name"):
            yield {"definition.interface" if _is_mixin(node) else "definition.module": [node], "name": [name]}
    elif changes_self(node):
        yield {"scope.function": [node], "unbound": [node]}
    else:
        yield {"scope.function": [node]}


def _is_mixin(module: Node) -> bool:
    """True for a module with instance methods, as opposed to a mere namespace."""
    return any(
        item.type == "method" or text(child(item, "method")).startswith((*_MIXES, "attr_", "private"))
        for item in children(child(module, "body"))
    )


def spelling(node: Node) -> str:
    """Return `A.B` for `A::B`."""
    return text(node).strip(":").replace("::", ".")


def doc(node: Node) -> str:
    """Return the comment above a definition. That of a body's first statement stands outside the body."""
    if node.parent is None:
        return file_comment(node)
    while node.parent and node.parent.type in ("argument_list", "call"):
        node = node.parent
    trailing = comment_after(node) if node.type == "call" else []
    if node.parent and node.parent.type == "body_statement" and node.prev_sibling is None:
        node = node.parent
    return comment_text(comments_above(node) or trailing)


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Apply `private` and `protected`, whether they stand above a method or in front of it."""
    around = node.parent
    if around is None or draft.kind not in (Kind.METHOD, Kind.FUNCTION):
        return
    if around.type == "argument_list" and around.parent:
        draft.public = not text(child(around.parent, "method")).startswith(_VISIBILITIES[1:])
    elif node.type != "singleton_method":
        words = [word for start, word in _visibilities(around) if start < node.start_byte]
        draft.public = words[-1:] in ([], ["public"])


@functools.lru_cache(maxsize=4)
def _visibilities(body: Node) -> list[tuple[int, str]]:
    """Return each bare `public`, `protected` and `private` in a class's body, with its first byte."""
    words = ((item.start_byte, text(item)) for item in body.children if item.type == "identifier")
    return [(start, word) for start, word in words if word in _VISIBILITIES]


def _declaring_call(reader: Reader, node: Node) -> None:
    """`include A`, `attr_reader :a`, `private :a` or `require "a"`."""
    name, arguments, scope = text(child(node, "method")), children(child(node, "arguments")), reader.scope
    symbols = [item for item in arguments if item.type == "simple_symbol"]
    if name in _MIXES:
        for argument in reversed(arguments) if scope.holds is Holds.FIELDS else ():
            _inherit(reader, argument)
    elif name.startswith("attr_"):
        for symbol in symbols if scope.holds is Holds.FIELDS else ():
            draft = start_draft(reader.language, scope.qualify(spelling(symbol)), Kind.METHOD, node, None)
            draft.inferred.append(Member(This(scope.prefix), f"@{draft.name}"))
            refine(draft, node)
            reader.drafts[draft.qualname].append(draft)
    elif name.startswith("private"):
        for symbol in symbols:
            for draft in reader.drafts.get(scope.qualify(spelling(symbol)), ()):
                draft.public = False
    elif arguments and arguments[-1].type == "string" and arguments[-1].named_child_count == 1:
        feature = text(child(arguments[-1], 0))
        reader.add_reference(
            Module(f"./{feature}" if name == "require_relative" else feature), node, Usage.IMPORT
        )


def _inherit(reader: Reader, node: Node) -> None:
    """Add a base, in front of the earlier ones. Finding it must not depend on the class's ancestors."""
    scope = reader.scope
    if node.type == "element_reference":  # A base with a version, such as `Migration[7.1]`.
        node = child(node, "object") or node
    if scope.draft is None or node.type not in ("constant", "scope_resolution"):
        return
    first, *rest = text(node).split("::")
    outer = scope.prefix.rpartition(".")[0]
    root: Expr = Module("") if not first else Within(outer, first) if outer else first
    if node.parent and node.parent.type != "superclass" and scope.qualify(first) in reader.drafts:
        root = Own(scope.qualify(first))
    elif (local := scope.find(first, reader.position)) and local.value:
        root = local.value
    scope.draft.bases.insert(0, dotted(root, rest))


def _bind_names(reader: Reader, node: Node) -> None:
    """Parameters and patterns hide methods of the same name."""
    pending = children(node)[:1] if node.type == "in_clause" else children(node)
    while pending:
        item = pending.pop()
        if item.type in ("identifier", "hash_key_symbol"):
            reader.mark_read(item)
            reader.bind(text(item), None)
        elif item.type in ("optional_parameter", "keyword_parameter"):
            pending += children(item)[:1]  # The rest is its default value.
        else:
            pending += children(item)


def _alias(reader: Reader, node: Node) -> None:
    """`alias a b` and `undef a` name methods without calling them."""
    for name in children(node):
        reader.mark_read(name)


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "call": _declaring_call,
    "superclass": lambda reader, node: _inherit(reader, child(node, 0) or node),
    **dict.fromkeys(("alias", "undef"), _alias),
    **dict.fromkeys(("method_parameters", "block_parameters", "lambda_parameters"), _bind_names),
    **dict.fromkeys(("exception_variable", "in_clause"), _bind_names),
}
