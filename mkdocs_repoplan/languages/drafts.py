"""Definitions while their file is being read, and how those of one name become one.

A name can be defined several times: by overloads, by a getter and a setter, in two branches of an `if`,
or by each `self.x = ...`. Each time makes a draft. The graph has one symbol for the name, so
`merge_drafts` takes its lines from the main draft and its possible values from all of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.msgpack import encode
from msgspec.structs import replace

from mkdocs_repoplan.languages.expressions import LITERAL, Expr, any_of
from mkdocs_repoplan.languages.facts import Declaration, Definition, Overload
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.syntax import (
    comment_after,
    comment_text,
    comments_above,
    first_line,
    last_code_line,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SIGNATURE = 300
"""The characters that are kept of a signature or a decorator."""
MAX_OPTIONS = 6
"""The possible values that are kept for one name. The resolver follows each of them."""
_VALUE_KINDS = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.PROPERTY, Kind.TYPE})
"""The kinds of definition that have a value, rather than a result."""
_COMMENTED_AFTER = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.PROPERTY})
"""The kinds of definition that a comment at the end of the line may describe."""


class DefinitionDraft(Struct, gc=False):
    """A definition that is still being filled in. `facts.Declaration` explains the fields that it shares."""

    qualname: str
    name: str
    kind: Kind
    start: int
    end: int
    signature: str = ""
    doc: str = ""
    decorators: tuple[str, ...] = ()
    decorator_nodes: tuple[int, ...] = ()
    """The ids of the syntax nodes of `decorators`."""
    public: bool = True
    local: bool = False
    stub: bool = False
    assigned: bool = False
    """Known only from an assignment inside a method."""
    receiver: Expr | None = None
    """The value of the first parameter, where the language passes the receiver there."""
    self_type: Expr | None = None
    """The type with which that parameter is annotated."""
    declared: Expr | None = None
    """A value of its declared type or result type."""
    inferred: list[Expr] = []
    """What is assigned to it, or returned by it."""
    parameters: list[Expr | None] = []
    bases: list[Expr] = []
    type_parameters: list[str] = []
    contract: str = ""
    overload: Overload | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class DefinitionRules:
    """The part of a `Language` that says where a definition's decorators and documentation stand."""

    wrappers: frozenset[str] = frozenset()
    """Node types that belong to the one definition inside them, such as `export ...`."""
    decorators: frozenset[str] = frozenset()
    """The node types of decorators, annotations and attributes."""
    decorators_precede: bool = False
    """Whether the grammar puts decorators beside a definition, rather than inside it or its wrapper."""
    doc: Callable[[Node], str] | None = None
    """Returns the documentation of a definition or of the root. By default it is the comment above."""
    refine: Callable[[DefinitionDraft, Node], None] | None = None
    """Corrects a new draft: whether it is public, a property, a stub."""


def placeholder_draft(kind: Kind, *, local: bool = False) -> DefinitionDraft:
    """Return a draft that becomes no definition, for a scope such as a lambda's.

    It takes the parameters and results inside that scope, which would otherwise go to the definition
    around it.
    """
    return DefinitionDraft("", "", kind, 0, 0, local=local)


def start_draft(
    language: DefinitionRules, qualname: str, kind: Kind, node: Node, body: Node | None
) -> DefinitionDraft:
    """Start a draft with what can be seen of `node`: its lines, signature, decorators and documentation."""
    outer = node
    while language.wrappers and (parent := outer.parent) is not None and parent.type in language.wrappers:
        if sum(child.type == outer.type for child in parent.children) > 1:
            break  # It holds several definitions, as in `const a = 1, b = 2`.
        outer = parent
    decorators = _decorators(language, node, outer) if language.decorators else []
    first = decorators[0] if decorators and decorators[0].start_byte < outer.start_byte else outer
    doc = language.doc(node) if language.doc else comment_text(comments_above(outer, language.decorators))
    if not doc and kind in _COMMENTED_AFTER and (after := comment_after(outer)):
        # Sphinx's comments start with `#:`.
        doc = comment_text(after).removeprefix(": ")
    name, signature = qualname.rpartition(".")[2], _signature(node, body, decorators)
    draft = DefinitionDraft(qualname, name, kind, first_line(first), last_code_line(outer), signature, doc)
    if decorators:
        draft.decorators = tuple(" ".join(text(each).split())[:MAX_SIGNATURE] for each in decorators)
        draft.decorator_nodes = tuple(each.id for each in decorators)
    return draft


def _decorators(language: DefinitionRules, node: Node, outer: Node) -> list[Node]:
    """Return a definition's decorators: before it, in its wrapper `outer`, inside it or in its modifiers."""
    marks, among_modifiers = [], []
    for child in outer.children if outer is node else [*outer.children, *node.children]:
        kind = child.type
        if kind in language.decorators:
            marks.append(child)
        elif kind == "modifiers":
            among_modifiers += [mark for mark in child.children if mark.type in language.decorators]
    before = outer.prev_named_sibling if language.decorators_precede else None
    while before is not None and (before.is_extra or before.type in language.decorators):
        if not before.is_extra:
            marks.insert(0, before)
        before = before.prev_named_sibling
    return marks + among_modifiers


def _signature(node: Node, body: Node | None, marks: list[Node]) -> str:
    """Return the text between a definition's decorators and its body, on one line and cut to length."""
    offset = start = node.start_byte
    end = body.start_byte if body else node.end_byte
    for mark in marks:
        if start < mark.end_byte < end:
            start = mark.end_byte
    source = (node.text or b"")[start - offset : end - offset]
    if body is None and len(source) > MAX_SIGNATURE:
        source = source.partition(b"\n")[0] + b" ..."
    elif b"\n" in source:
        source = _without_comments(node, source, start)
    line = " ".join(source[: 4 * MAX_SIGNATURE].decode(errors="ignore").split())
    line = line.replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(":;= ").removesuffix(" =>")
    return line if len(line) <= MAX_SIGNATURE else line[:MAX_SIGNATURE] + " ..."


def _without_comments(node: Node, source: bytes, offset: int) -> bytes:
    """Drop the comment at the end of each line, which would swallow the rest once the lines are joined."""
    if b"#" not in source and b"//" not in source:
        return source
    lines = []
    for line in source.split(b"\n"):
        end = offset + len(line)
        last = node.descendant_for_byte_range(end - 1, end) if line else None
        lines.append(line[: max(last.start_byte - offset, 0)] if last and last.is_extra else line)
        offset = end + 1
    return b"\n".join(lines)


def _rank(draft: DefinitionDraft) -> tuple[object, ...]:
    """Return the key by which the main draft of a name is the greatest. That one gives the symbol its lines.

    In this order, it prefers one outside functions, a declaration to an assignment, a function or class
    to a variable, an implementation to a stub, the longer, and the earlier.
    """
    holds_code = draft.kind not in (Kind.FIELD, Kind.VARIABLE, Kind.TYPE, Kind.MODULE)
    size = draft.end - draft.start if holds_code and draft.kind is not Kind.PROPERTY else 0
    return not draft.local, not draft.assigned, holds_code, not draft.stub, size, -draft.start


def _merged_value(name: str, drafts: Iterable[DefinitionDraft]) -> Expr | None:
    """Return the value or result of several drafts: by their declared types if any, else as inferred."""
    drafts = list(drafts)
    implemented = [draft for draft in drafts if not draft.stub]
    declared = any_of(d.declared for d in implemented) or any_of(d.declared for d in drafts)
    return declared or _inferred_value(name, [value for draft in drafts for value in draft.inferred])


def _inferred_value(name: str, values: list[Expr]) -> Expr | None:
    """Join the values that are assigned to `name`, or returned by it.

    Those that mention the name itself, as in `self.x = self.x.copy()`, are left out where others say
    something: the resolver would meet a cycle, and lose the other values too.
    """
    if len(values) > 1:
        mention = encode(name)
        plain = [value for value in values if mention not in encode(value)]
        values = plain if any(value != LITERAL for value in plain) else values
    return any_of(list(dict.fromkeys(values))[:MAX_OPTIONS])


def merge_drafts(drafts: list[DefinitionDraft], made_public: bool) -> tuple[Definition, Declaration]:
    """Merge the drafts of one name. `made_public` says that a statement such as `__all__` exports it."""
    main = drafts[0]
    also: tuple[tuple[int, int], ...] = ()
    if len(drafts) == 1:  # Nearly every name, so it takes a shorter way to the same result.
        result = main.declared or (_inferred_value(main.name, main.inferred) if main.inferred else None)
        value, returns = (result, None) if main.kind in _VALUE_KINDS else (None, result)
        parameters = main.parameters
        bases = main.bases
        doc = main.doc
        public = main.public
    else:
        main = max(drafts, key=_rank)
        value = _merged_value(main.name, (d for d in drafts if d.kind in _VALUE_KINDS))
        returns = _merged_value(main.name, (d for d in drafts if d.kind not in _VALUE_KINDS))
        by_position = zip_longest(*(draft.parameters for draft in drafts))
        parameters = [any_of(options[:MAX_OPTIONS]) for options in by_position]
        bases = [base for draft in drafts for base in draft.bases]
        doc = main.doc or next((draft.doc for draft in drafts if draft.doc), "")
        also = tuple((d.start, d.end) for d in drafts if d is not main and not d.assigned)
        public = any(draft.public for draft in drafts)
    public = (public or made_public) and not main.local
    is_callable = main.kind in CALLABLES or returns is not None
    definition = Definition(
        main.qualname, main.kind, main.start, main.end, doc, main.signature, public, main.decorators, also
    )
    overloads = [replace(d.overload, returns=_merged_value(d.name, [d])) for d in drafts if d.overload]
    declaration = Declaration(
        qualname=main.qualname,
        kind=main.kind,
        public=public,
        local=main.local,
        stub=main.stub,
        value=value,
        returns=returns,
        parameters=tuple(parameters) if is_callable and any(parameters) else (),
        bases=tuple(bases),
        type_parameters=tuple(main.type_parameters),
        contract=main.contract,
        overloads=tuple(overloads),
    )
    return definition, declaration
