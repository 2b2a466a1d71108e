"""The state of reading one file, and what handlers, shapes and statements can ask of it.

A file is read once, from top to bottom. Local variables never reach the facts: a mention of one is
replaced by its value at that point, so `x = A(); x.run()` is recorded as a call of `A().run`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec.msgpack import Encoder

from mkdocs_repoplan.languages.drafts import DefinitionDraft, DefinitionRules, merge_drafts
from mkdocs_repoplan.languages.expressions import LITERAL, Expr, Fallback, Instance, Member, This, Within
from mkdocs_repoplan.languages.facts import (
    WILDCARD,
    Alias,
    Extension,
    Facts,
    Interface,
    Outline,
    Reference,
    Usage,
)
from mkdocs_repoplan.languages.hoisting import Hoisting
from mkdocs_repoplan.languages.scopes import Holds, LexicalScope, LocalBinding, value_at
from mkdocs_repoplan.languages.syntax import children

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

MAX_DEPTH = 60
"""Of a chain such as `a.b().c()`. Further links start from an unknown value."""
MAX_VALUE_BYTES = 700
"""Of a variable's value. Without a bound, replacing variables by their values could grow exponentially."""
NOWHERE = range(0)
_encode = Encoder().encode


Shape: TypeAlias = "Callable[[Reader, Node], Expr | None]"
"""Turns one type of syntax node into an expression."""
Pattern: TypeAlias = "Callable[[Reader, Node, Expr | None], Iterable[tuple[Node, Expr | None]]]"
"""Splits the target of an assignment into smaller targets, each with its part of the value."""


Captures: TypeAlias = "dict[str, list[Node]]"
"""The nodes of one match, by capture name."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadingRules(DefinitionRules):
    """The part of a `Language` that says how to read one file. Its functions call back into the `Reader`."""

    grammar: Callable[[], object]
    """The `language` function of a tree-sitter grammar's package."""
    queries: tuple[Path, ...]
    """The `.scm` files that, joined, make up the query."""
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    """By node type. A node of any other type is an unknown value."""
    patterns: Mapping[str, Pattern] = field(default_factory=dict)
    """By node type, for targets such as `a, b` or `{ a, b }`."""
    names: frozenset[str] = frozenset({"identifier"})
    """The node types that are a plain name in the target of an assignment or in a parameter."""
    statements: Mapping[str, Callable[[Reader, Node], None]] = field(default_factory=dict)
    """By node type, the functions that read a node captured as `@statement`, chiefly imports."""
    expand: Callable[[Node], Iterable[Captures]] | None = None
    """Returns the matches that a node captured as `@expand` stands for, where no query can state them."""
    spelling: Callable[[Node], str] | None = None
    """Returns the name, with dots, that a definition's `@name` or `@owner` spells."""
    implicit_this: bool = False
    """Whether a bare name inside a class can mean one of its members."""
    class_body_scope: bool = False
    """Whether the statements of a class body, but not its methods, see its members by their bare names."""
    hoists_variables: bool = False
    """Whether a local variable hides an outer name even above the line that binds it."""
    implicit_fields: bool = False
    """Whether assigning to `this.x` defines a field."""
    infers_results: bool = False
    """Whether a function without a declared result type returns what its `@return`s say."""


class Reader:
    """Collects a file's facts while its captures are visited from the first byte to the last."""

    def __init__(self, language: ReadingRules, end: int, early_reads: Container[int] = ()) -> None:
        """`early_reads` are the bytes at which an earlier pass found a variable read above its binding."""
        self.language = language
        self.hoisting = Hoisting()
        self._early_reads = early_reads
        self.scope = self._file_scope = LexicalScope(None, end + 1, Holds.VARIABLES)
        self.position = 0
        """The byte at which the current match starts."""
        self.branch_ends = [end + 1]
        """The byte at which each open `@branch` ends, the innermost last."""
        self.in_type = False
        """Whether the node being read stands where a type is expected."""
        self.package = ""
        self.exports: list[str] | None = None
        """The names that a wildcard import takes, if the file lists them."""
        self.made_public: set[str] = set()
        """Top-level names that a later statement makes public."""
        self.drafts: dict[str, list[DefinitionDraft]] = defaultdict(list)
        """By qualified name."""
        self.extensions: list[tuple[str, Expr, list[Expr]]] = []
        """The scope, target and bases of each `Extension`. Later matches may add to the bases."""
        self.fragments: list[Tree] = []
        """The trees of code in strings and macros, kept alive because a freed node's id can come up again."""
        self.embedded: dict[int, Node] = {}
        """For lowering: what the tokens of an `@embedded` node parse as, by that node's id."""
        self.claimed: set[int] = set()
        """The nodes that became a definition or function, which no weaker pattern may take again."""
        self.expected: dict[int, Expr | None] = {}
        """The function type that a node is passed, assigned or returned as."""
        self.definition_starts: list[int] = []
        """The first byte of every definition in the file, in order. It is known before the pass starts."""
        self.defined: dict[int, DefinitionDraft] = {}
        """For lowering: the definition that a node is, by the node's id."""
        self.declared_by: dict[int, DefinitionDraft] = {}
        """For lowering: the variable or field that a name declares, by the id of the name's node."""
        self._aliases: list[Alias] = []
        self._references: tuple[dict[Expr, dict[str, int]], ...] = tuple({} for _ in Usage)
        self.expressions: dict[int, Expr | None] = {}
        """What each node that was read turned out to be, by its id."""
        self._shapes = language.shapes
        self._depth = 0

    def read(self, node: Node | None) -> Expr | None:
        """Return the expression that a node stands for, or None if it is unknown.

        This runs the node's shape, which records the references in it. The result is remembered, so a
        node that several matches cover counts once.
        """
        if node is None:
            return None
        key = node.id
        if key in self.expressions:
            return self.expressions[key]
        shape = self._shapes.get(node.type)
        if shape is None or self._depth > MAX_DEPTH:
            return None
        self._depth += 1
        expr = self.expressions[key] = shape(self, node)
        self._depth -= 1
        return expr

    def read_field(self, node: Node, name: str) -> Expr | None:
        """Read a node's child by its field name."""
        return self.read(node.child_by_field_name(name))

    def read_type(self, node: Node | None) -> Expr | None:
        """Read a node that stands for a type."""
        outer, self.in_type = self.in_type, True
        expr = self.read(node)
        self.in_type = outer
        return expr

    def instance_of(self, node: Node | None) -> Expr | None:
        """Return a value of the type that a node names, such as an annotation."""
        expr = self.read_type(node)
        return expr and Instance(expr)

    def mark_read(self, node: Node, expr: Expr | None = None) -> None:
        """Set what `read` returns for a node, so that its shape does not run and it is no reference."""
        self.expressions[node.id] = expr

    def look_up(self, name: str, node: Node) -> Expr | None:
        """Return what a name means here, and record a reference unless it is a local variable."""
        scope = self.scope
        local = scope.find(name, self.position)
        is_outer = local is None or local is self._file_scope.names.get(name)
        if is_outer and self.language.hoists_variables and not self.in_type:
            if node.start_byte in self._early_reads:
                return None
            self.hoisting.note_outer_read(name, scope, node.start_byte)
        if local is None:
            while self.position < scope.body and scope.parent is not None and not scope.is_function:
                scope = scope.parent  # A class's bases are looked up outside it.
            expr: Expr | None = name if scope.within is None else Within(scope.within, name)
        else:
            expr = local.value if local.previous is None else value_at(local, self.position)
            if not local.alias:
                return expr
        self.add_reference(expr, node)
        return expr

    def this(self) -> This | None:
        """Return the receiver of the method being read."""
        return None if self.scope.this is None else This(self.scope.this)

    def add_reference(self, target: Expr | None, node: Node, usage: Usage = Usage.USE) -> None:
        """Record that the current definition mentions `target`. Only its first line to do so is kept."""
        if target is None:
            return
        lines = self._references[usage].get(target)
        if lines is None:
            self._references[usage][target] = {self.scope.owner: node.start_point[0] + 1}
        elif self.scope.owner not in lines:
            lines[self.scope.owner] = node.start_point[0] + 1

    def add_alias(self, name: str, target: Expr, *, public: bool = False) -> None:
        """Give a name to something imported or exported. The name `*` takes all of its names."""
        scope = self.scope
        if name == WILDCARD:
            self._aliases.append(Alias(scope.within or "", name, _without_wildcards(target), public))
        elif scope.holds is Holds.LOCALS:
            self.bind(name, target, alias=True)
        else:
            self._aliases.append(Alias(scope.prefix, name, target, public))

    def bind(
        self,
        name: str,
        value: Expr | None,
        hidden: range = NOWHERE,
        *,
        declared: bool = False,
        alias: bool = False,
    ) -> LocalBinding:
        """Give a local name a value from here on.

        Within the bytes `hidden`, the name keeps its earlier value, as on the right of `x = x.next`. With
        `declared`, the value comes from a written type, on which later assignments fall back. With
        `alias`, the name is an import or a nested definition, so mentioning it is a reference.
        """
        previous = self.scope.names.get(name)
        typed = value if declared else previous.declared if previous else None
        if typed and not declared:
            value = Fallback(value, typed) if value else typed
        if value is not None and value is not LITERAL and not is_small(value):
            value = None
        local = self.scope.names[name] = LocalBinding(
            value, hidden, self.branch_ends[-1], previous, typed, alias
        )
        return local

    def narrow(self, name: str, value: Expr | None, start: int, end: int | None) -> None:
        """Say what a variable is known to be from the byte `start` to `end`, or to the end of its branch."""
        if value is not None:
            local = self.bind(name, value, range(self.position, start))
            local.expires = end or local.sure_until

    def targets(self, node: Node, value: Expr | None) -> Iterable[tuple[Node, Expr | None]]:
        """Return each name in the target of an assignment, with its part of the value."""
        if node.type in self.language.names:
            self.expressions[node.id] = None
            return ((node, value),)
        return self._unpacked(node, value)

    def _unpacked(self, node: Node, value: Expr | None) -> Iterator[tuple[Node, Expr | None]]:
        """Split a target such as `a, (b, c)` by the language's patterns, from left to right."""
        pending = [(node, value)]
        while pending:
            node, value = pending.pop()
            if node.type in self.language.names:
                self.mark_read(node)
                yield node, value
            elif pattern := self.language.patterns.get(node.type):
                pending += reversed(list(pattern(self, node, value)))
            elif node.type in self.language.shapes:
                yield node, value
            else:
                pending += [(child, None) for child in reversed(children(node))]

    def imports(self) -> Iterator[tuple[Expr, int]]:
        """Yield what the file imports, each with its first line."""
        for target, lines in self._references[Usage.IMPORT].items():
            yield target, min(lines.values())

    def mistaken_reads(self) -> set[int]:
        """Return the bytes at which a local variable was taken for a definition or an import."""
        outer_names = self.drafts.keys() | {alias.name for alias in self._aliases}
        return {byte for byte, name in self.hoisting.early_reads.items() if name in outer_names}

    def facts(self, doc: str) -> Facts:
        """Return everything that was read. `doc` is the file's own documentation."""
        # To get past a syntax error, the parser may make up a definition that has no name.
        named = {name: drafts for name, drafts in self.drafts.items() if name}
        merged = [merge_drafts(drafts, name in self.made_public) for name, drafts in named.items()]
        merged.sort(key=lambda pair: (pair[0].start, -pair[0].end))
        aliases = []
        for alias in self._aliases:
            is_made_public = not alias.scope and alias.name in self.made_public
            aliases.append(Alias(alias.scope, alias.name, alias.target, alias.public or is_made_public))
        extensions = [Extension(scope, target, tuple(bases)) for scope, target, bases in self.extensions]
        interface = Interface(
            declarations=tuple(declaration for _, declaration in merged),
            aliases=tuple(dict.fromkeys(aliases)),
            extensions=tuple(dict.fromkeys(extensions)),
            exports=None if self.exports is None else tuple(self.exports),
        )
        outline = Outline(doc, self.package, tuple(definition for definition, _ in merged))
        return Facts(outline, interface, tuple(self._worth_resolving()))

    def _worth_resolving(self) -> Iterator[Reference]:
        """Yield the references, without the uses that could add nothing to the graph."""
        use, calls = Usage.USE, self._references[Usage.CALL]
        for target, lines in self._references[use].items():
            called = calls.get(target)  # Resolving the call finds the use too.
            if lines == called or (type(target) is Member and target.of is None):
                continue
            if called:
                lines = {owner: line for owner, line in lines.items() if owner not in called}
            if lines:
                yield Reference(target, use, lines)
        for usage in (Usage.CALL, Usage.IMPORT):
            for target, lines in self._references[usage].items():
                yield Reference(target, usage, lines)


def is_small(value: Expr) -> bool:
    """Say whether a value is small enough to keep. See `MAX_VALUE_BYTES`."""
    return len(_encode(value)) <= MAX_VALUE_BYTES


def _without_wildcards(target: Expr) -> Expr:
    """Mark a wildcard import's target as not to be looked up through wildcard imports, such as itself."""
    match target:
        case str():
            return Within("", target, wildcards=False)
        case Within():
            return Within(target.scope, target.name, wildcards=False)
        case Member() if target.of is not None:
            return Member(_without_wildcards(target.of), target.name)
    return target
