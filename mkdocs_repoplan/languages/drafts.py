"""Definitions while their file is being read, and how those of one name become one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.msgpack import encode
from msgspec.structs import replace

from mkdocs_repoplan.languages.expressions import LITERAL, Expr, any_of
from mkdocs_repoplan.languages.facts import Declaration, Definition, Overload
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.languages.syntax import comment_text, comments_above, first_line, last_code_line, text

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SIGNATURE = 300
MAX_OPTIONS = 6


@dataclass(slots=True)
class DefinitionDraft:
    """A definition that is still being filled in."""

    qualname: str
    name: str
    kind: Kind
    start: int
    end: int
    signature: str = ""
    doc: str = ""
    decorators: tuple[str, ...] = ()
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
    inferred: list[Expr] = field(default_factory=list)
    """What is assigned to it, or returned by it."""
    parameters: list[Expr | None] = field(default_factory=list)
    bases: list[Expr] = field(default_factory=list)
    type_parameters: list[str] = field(default_factory=list)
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
    while (parent := outer.parent) is not None and parent.type in language.wrappers:
        if sum(child.type == outer.type for child in parent.children) > 1:
            break
        outer = parent
    marks = _decorators(language, node, outer) if language.decorators else []
    return DefinitionDraft(
        qualname,
        qualname.rpartition(".")[2],
        kind,
        first_line(marks[0] if marks and marks[0].start_byte < outer.start_byte else outer),
        last_code_line(outer),
        _signature(node, body, marks),
        language.doc(node) if language.doc else comment_text(comments_above(outer, language.decorators)),
        tuple(" ".join(text(mark).split())[:MAX_SIGNATURE] for mark in marks),
    )


def _decorators(language: DefinitionRules, node: Node, outer: Node) -> list[Node]:
    """Grammars put decorators before a definition, in its wrapper, inside it, or among its modifiers."""
    inside = outer.children if outer is node else [*outer.children, *node.children]
    inside += [mark for child in inside if child.type == "modifiers" for mark in child.children]
    marks = [child for child in inside if child.type in language.decorators]
    before = outer.prev_named_sibling if language.decorators_precede else None
    while before is not None and (before.is_extra or before.type in language.decorators):
        if not before.is_extra:
            marks.insert(0, before)
        before = before.prev_named_sibling
    return marks


def _signature(node: Node, body: Node | None, marks: list[Node]) -> str:
    offset = node.start_byte
    end = (body.start_byte if body else node.end_byte) - offset
    start = max((mark.end_byte - offset for mark in marks if mark.end_byte - offset < end), default=0)
    source = (node.text or b"")[max(start, 0) : end]
    if body is None and len(source) > MAX_SIGNATURE:
        source = source.partition(b"\n")[0] + b" ..."
    elif b"\n" in source:
        source = _without_comments(node, source, offset + max(start, 0))
    line = " ".join(source[: 4 * MAX_SIGNATURE].decode(errors="ignore").split())
    line = line.replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(":;= ").removesuffix(" =>")
    return line if len(line) <= MAX_SIGNATURE else line[:MAX_SIGNATURE] + " ..."


def _without_comments(node: Node, source: bytes, offset: int) -> bytes:
    """A line comment would swallow the rest of a signature once that stands on one line."""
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
    """Of several drafts with one name, the greatest gives the symbol its lines."""
    holds_code = draft.kind not in (Kind.FIELD, Kind.VARIABLE, Kind.TYPE, Kind.MODULE)
    size = draft.end - draft.start if holds_code and draft.kind is not Kind.PROPERTY else 0
    return not draft.local, not draft.assigned, holds_code, not draft.stub, size, -draft.start


def _joined(name: str, drafts: Iterable[DefinitionDraft]) -> Expr | None:
    drafts = list(drafts)
    implemented = [draft for draft in drafts if not draft.stub]
    declared = any_of(d.declared for d in implemented) or any_of(d.declared for d in drafts)
    return declared or _guessed(name, [value for draft in drafts for value in draft.inferred])


def _guessed(name: str, values: list[Expr]) -> Expr | None:
    """Join values, without those like `self.x = self.x.copy()`: a cycle would cost all that is known."""
    if len(values) > 1:
        mention = encode(name)
        plain = [value for value in values if mention not in encode(value)]
        values = plain if any(value != LITERAL for value in plain) else values
    return any_of(list(dict.fromkeys(values))[:MAX_OPTIONS])


def merge_drafts(drafts: list[DefinitionDraft], published: bool) -> tuple[Definition, Declaration]:
    """Merge the overloads, accessors and assignments of one name."""
    main = drafts[0]
    parameters, bases, doc = main.parameters, main.bases, main.doc
    also: tuple[tuple[int, int], ...] = ()
    if len(drafts) == 1:
        result = main.declared or (_guessed(main.name, main.inferred) if main.inferred else None)
        value, returns = (result, None) if main.kind in _HOLDERS else (None, result)
        public = main.public
    else:
        main = max(drafts, key=_rank)
        value = _joined(main.name, (d for d in drafts if d.kind in _HOLDERS))
        returns = _joined(main.name, (d for d in drafts if d.kind not in _HOLDERS))
        parameters = [
            any_of(options[:MAX_OPTIONS]) for options in zip_longest(*(d.parameters for d in drafts))
        ]
        bases = [base for draft in drafts for base in draft.bases]
        doc = main.doc or next((draft.doc for draft in drafts if draft.doc), "")
        also = tuple((d.start, d.end) for d in drafts if d is not main and not d.assigned)
        public = any(draft.public for draft in drafts)
    public = (public or published) and not main.local
    has_types = main.kind in CALLABLES or returns is not None
    return (
        Definition(
            main.qualname, main.kind, main.start, main.end, doc, main.signature, public, main.decorators, also
        ),
        Declaration(
            main.qualname,
            main.kind,
            public,
            main.local,
            main.stub,
            value,
            returns,
            tuple(parameters) if has_types and any(parameters) else (),
            tuple(bases),
            tuple(main.type_parameters),
            main.contract,
            tuple(replace(d.overload, returns=_joined(d.name, [d])) for d in drafts if d.overload),
        ),
    )


_HOLDERS = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.PROPERTY, Kind.TYPE})
