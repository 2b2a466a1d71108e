"""What each capture name means. These names are all that the queries of different languages share."""

from __future__ import annotations

import bisect
import sys
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages.drafts import Draft, sketch
from mkdocs_repoplan.languages.expressions import (
    Element,
    Expr,
    Form,
    Instance,
    Member,
    Own,
    Parameter,
    Subscript,
    This,
    TypeParameter,
    any_of,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.language import Language, Parts
from mkdocs_repoplan.languages.reader import Reader, is_small
from mkdocs_repoplan.languages.scopes import Holds, Scope
from mkdocs_repoplan.languages.syntax import children, text

if TYPE_CHECKING:
    from tree_sitter import Node

Handler: TypeAlias = "Callable[[Visit, Node, Parts], object]"


def _part(parts: Parts, name: str) -> Node | None:
    return parts[name][0] if name in parts else None


def _expanded(language: Language, matches: Iterable[tuple[int, Parts]]) -> Iterator[tuple[int, Parts]]:
    """Replace each `@expand` by its matches, which get a pattern number from their main capture."""
    for pattern, parts in matches:
        if language.expand and "expand" in parts:
            for each in language.expand(parts["expand"][0]):
                yield ~next(_ORDER[name] for name in each if name in HANDLERS), each
        else:
            yield pattern, parts


class Visit:
    """One pass over a file's matches, in the order of the text."""

    def __init__(self, reader: Reader, matches: Iterable[tuple[int, Parts]]) -> None:
        self.reader = reader
        self.language = reader.language
        self._claimed: set[int] = set()
        self._expected: dict[int, Expr | None] = {}
        self._events: list[tuple[int, int, int, int, int, Handler, Node, Parts]] = []
        self._definition_starts: list[int] = []
        self._references: list[Node] = []
        roles: dict[int, tuple[str, int, Handler]] = {}
        for number, (pattern, parts) in enumerate(
            _expanded(self.language, matches) if self.language.expand else matches
        ):
            if "reference" in parts:  # Two matches in three, so they take a shorter way.
                self._references += parts["reference"]
                continue
            role = roles.get(pattern)
            if role is None:
                name = next(name for name in parts if name in HANDLERS)
                role = roles[pattern] = (name, _ORDER[name], HANDLERS[name])
            name, order, handler = role
            node = parts[name][0]
            start, end = (parts["at"][0] if "at" in parts else node).byte_range
            if handler is Visit.definition:
                self._definition_starts.append(node.start_byte)
            self._events.append((start, -end, order, pattern, number, handler, node, parts))
        self._events.sort()
        self._references.sort(key=attrgetter("start_byte"))
        self._references.reverse()
        self._definition_starts.sort()

    def run(self) -> None:
        """Hand every match to its capture's handler. A `@reference` is read after all else that starts there."""
        for position, _, _, _, _, handler, node, parts in self._events:
            if self._references and self._references[-1].start_byte < position:
                self._read_references(position)
            self._move_to(position)
            handler(self, node, parts)
        self._read_references(sys.maxsize)

    def _read_references(self, before: int) -> None:
        pending, reader, known = self._references, self.reader, self.reader.known
        while pending and (position := pending[-1].start_byte) < before:
            node = pending.pop()
            if node.id not in known:
                if position >= reader.scope.end or position >= reader.branch_ends[-1]:
                    self._move_to(position)
                reader.position = position
                reader.read(node)

    def _move_to(self, position: int) -> None:
        reader = self.reader
        reader.position = position
        while reader.scope.end <= position and reader.scope.parent is not None:
            reader.scope = reader.scope.parent
        while reader.branch_ends[-1] <= position:
            reader.branch_ends.pop()

    def definition(self, node: Node, parts: Parts) -> None:
        """`@definition.KIND` with `@name`, and perhaps `@body`, `@function`, `@owner`, `@type`, `@stub`."""
        if node.id in self._claimed or parts["name"][0].is_missing:
            return
        reader = self.reader
        kind = next(_KINDS[name] for name in parts if name in _KINDS)
        name_node, function = parts["name"][0], _part(parts, "function") or node
        body = _part(parts, "body") or function.child_by_field_name("body")
        reader.settle(name_node)
        if "owner" in parts:
            self.extension(node, parts)
        outer = reader.scope
        if kind is Kind.METHOD and outer.holds is not Holds.FIELDS and not self._opens_variable(outer):
            self.function(function, parts)  # It belongs to an object or class that has no name.
            return
        if kind is Kind.FUNCTION and outer.holds is Holds.FIELDS:
            kind = Kind.METHOD
        self._claimed.update((node.id, function.id))
        name = (self.language.spelling or text)(name_node).strip("'\"`")
        draft = self._draft(outer.qualify(name), kind, node, body, stub="stub" in parts)
        if outer.holds is Holds.LOCALS and kind is not Kind.METHOD:
            reader.bind(name, Own(draft.qualname), alias=True)
        elif outer.holds is Holds.FIELDS:
            self._show_in_class_body(name, range(node.start_byte, node.end_byte))
        if function is not node:
            reader.settle(function, Own(draft.qualname))

        holds = Holds.FIELDS if kind in CLASSES or kind is Kind.TYPE else Holds.LOCALS
        scope = reader.scope = outer.inner(node.end_byte, Holds.VARIABLES if kind is Kind.MODULE else holds)
        scope.prefix = scope.owner = draft.qualname
        scope.draft, scope.body = draft, body.start_byte if body else 0
        scope.is_function = kind in CALLABLES
        if scope.is_function:
            scope.expected = self._expected.get(function.id) or reader.instance(_part(parts, "type"))
            if self._has_definitions(node):
                scope.within = draft.qualname
            if kind is Kind.METHOD and outer.holds is not Holds.FIELDS:
                scope.this = outer.prefix
        elif kind is Kind.MODULE:
            scope.within = draft.qualname
        else:
            scope.this = draft.qualname
            if self.language.implicit_this:
                scope.within = draft.qualname

    def extension(self, node: Node, parts: Parts) -> None:
        """`@extension` adds the members inside it to the type `@owner`."""
        reader, owner = self.reader, parts["owner"][0]
        target = reader.type(owner)
        name = last_name(target) or "".join(filter(str.isidentifier, text(owner))) or "_"
        if self.language.spelling:
            name = self.language.spelling(owner)
        scope = reader.scope = reader.scope.inner(node.end_byte, Holds.FIELDS)
        scope.prefix = scope.this = scope.qualify(name)
        scope.draft = Draft(scope.prefix, name, Kind.CLASS, 0, 0)
        if self.language.implicit_this:
            scope.within, scope.body = scope.prefix, owner.end_byte
        if target is not None:
            reader.extensions.append((scope.prefix, target, scope.draft.bases))

    def function(self, node: Node, parts: Parts) -> None:
        """`@scope.function` is a function without a name. With `@unbound`, it has a `this` of its own."""
        if node.id in self._claimed:
            return
        self._claimed.add(node.id)
        scope = self.reader.scope = self.reader.scope.inner(node.end_byte, Holds.LOCALS)
        scope.is_function, scope.expected = True, self._expected.get(node.id)
        scope.draft = Draft("", "", Kind.FUNCTION, 0, 0)
        if "unbound" in parts:
            scope.this = None
        if scope.within is None and self._has_definitions(node):
            scope.within = scope.prefix

    def block(self, node: Node, parts: Parts) -> None:
        """`@scope` holds names of its own."""
        self.reader.scope = self.reader.scope.inner(node.end_byte, Holds.LOCALS)

    def branch(self, node: Node, parts: Parts) -> None:
        """`@branch` may not run, so after it a name assigned inside may still have its old value."""
        self.reader.branch_ends.append(node.end_byte)

    def binding(self, node: Node, parts: Parts) -> None:
        """`@binding` gives each `@name` a `@type`, a `@value`, or an element of `@iterable`."""
        if node.id in self._claimed:
            return
        reader, outer = self.reader, self.reader.scope
        names = parts["name"]
        source = _part(parts, "value") or _part(parts, "iterable")
        hidden = range(node.start_byte, max((source or names[-1]).end_byte, names[-1].end_byte))
        defines = outer.holds is not Holds.LOCALS and "iterable" not in parts and "local" not in parts
        drafts = {}
        if defines:
            for target, _ in (pair for name in names for pair in reader.targets(name, None)):
                if target.type in self.language.names:
                    drafts[target.id] = self._variable(target, node, hidden)
        if len(drafts) == 1:
            scope = reader.scope = outer.inner(node.end_byte, Holds.LOCALS)
            scope.draft = next(iter(drafts.values()))
            scope.prefix = scope.owner = scope.draft.qualname

        declared = reader.instance(_part(parts, "type"))
        value = declared or reader.read(source)
        if value is not None and declared is None and "iterable" in parts:
            value = Element(value)
        if declared is not None and source is not None:
            self._expected[source.id] = declared
        for target, part in (pair for name in names for pair in reader.targets(name, value)):
            if target.id in drafts:
                _assign(drafts[target.id], part, declared=declared is not None)
            elif target.type in self.language.names:
                reader.bind(text(target), part, hidden, declared=declared is not None)
            else:
                self._field(target, node, part, declared=declared is not None)

    def assignment(self, node: Node, parts: Parts) -> None:
        """`@assignment` sets `@name` to `@value` without declaring it; only `this.x` is of interest."""
        if node.id not in self._claimed:
            self._field(parts["name"][0], node, self.reader.read(parts["value"][0]), declared=False)

    def narrowing(self, node: Node, parts: Parts) -> None:
        """Inside `@narrowed`, the variable `@name` is known to be of `@type`."""
        reader = self.reader
        reader.narrow(
            text(parts["name"][0]), reader.instance(parts["type"][0]), node.start_byte, node.end_byte
        )

    def parameter(self, node: Node, parts: Parts) -> None:
        """`@parameter` with `@name` and perhaps `@type`. `@variadic`, `@keywords` and `@rest` take many."""
        reader, scope = self.reader, self.reader.scope
        draft, declared = scope.draft, reader.instance(_part(parts, "type"))
        if draft is None or scope.holds is Holds.VARIABLES:
            return
        for name in parts.get("name", [None]):
            value = declared
            if draft.receiver is not None:
                value, draft.receiver, draft.self_type = draft.receiver, None, _unwrapped(declared)
            else:
                if value is None and scope.expected is not None:
                    value = Parameter(scope.expected, len(draft.parameters))
                draft.parameters.append(value and Element(value) if "rest" in parts else value)
            if "variadic" in parts or "keywords" in parts:
                value = (
                    holding(Form.SEQUENCE, value)
                    if "variadic" in parts
                    else holding(Form.MAPPING, None, value)
                )
            for target, part in reader.targets(name, value) if name else ():
                reader.bind(
                    text(target), part, range(node.start_byte, scope.body), declared=declared is not None
                )

    def type_parameter(self, node: Node, parts: Parts) -> None:
        """`@type_parameter`, with `@name` and perhaps the `@type` that bounds it."""
        reader, name = self.reader, text(parts["name"][0])
        reader.settle(parts["name"][0])
        reader.bind(name, TypeParameter(name))
        if bound := any_of(reader.type(option) for option in parts.get("type", ())):
            reader.bind(name, TypeParameter(name, bound))
        draft = reader.scope.draft
        if draft is not None and name not in draft.type_parameters:
            draft.type_parameters.append(name)

    def base(self, node: Node, parts: Parts) -> None:
        """`@base` is a type that the enclosing class or extension inherits from."""
        base, scope = self.reader.type(node), self.reader.scope
        if base is not None and scope.draft is not None:
            scope.draft.bases.append(base)

    def result(self, node: Node, parts: Parts) -> None:
        """`@result` is the enclosing function's declared result type, or what a type alias stands for."""
        draft = self.reader.scope.draft
        if draft is not None:
            written = self.reader.type(node)
            if written is not None and written == draft.self_type:
                draft.declared = self.reader.this()  # def copy(self: T) -> T
            else:
                draft.declared = written if draft.kind is Kind.TYPE else written and Instance(written)

    def returned(self, node: Node, parts: Parts) -> None:
        """`@return` and `@yield` are values that the enclosing function hands out."""
        draft = self.reader.scope.draft
        if draft is None:
            return
        self._expected[node.id] = draft.declared
        if draft.declared is None and self.language.infers_results:
            value = self.reader.read(node)
            _assign(draft, holding(Form.SEQUENCE, value) if "yield" in parts else value)

    def callback(self, node: Node, parts: Parts) -> None:
        """`@callback` is a function passed to `@callee`, whose parameter types it takes over."""
        callee = self.reader.read(parts["callee"][0])
        if callee is not None and is_small(callee):
            self._expected[node.id] = Parameter(callee, children(node.parent).index(node))

    def statement(self, node: Node, parts: Parts) -> None:
        """`@statement` is read by the language's own function for that type of node."""
        self.language.statements[node.type](self.reader, node)

    def package(self, node: Node, parts: Parts) -> None:
        """`@package` names the namespace that the whole file belongs to."""
        self.reader.package = "".join(text(node).split()).replace("\\", ".")

    def call(self, node: Node, parts: Parts) -> None:
        """`@call` is called without the syntax of a call: a decorator, a component, a raised class."""
        self.reader.refer(self.reader.read(node), node, Usage.CALL)

    def ignore(self, node: Node, parts: Parts) -> None:
        """`@ignore` looks like a reference but is none."""
        self.reader.settle(node)

    def _draft(
        self, qualname: str, kind: Kind, node: Node, body: Node | None, *, stub: bool = False
    ) -> Draft:
        scope = self.reader.scope
        draft = sketch(self.language, qualname, kind, node, body)
        draft.stub = stub
        in_local = scope.draft is not None and scope.draft.local
        draft.local = in_local or (scope.holds is Holds.LOCALS and not self._opens_variable(scope))
        if self.language.refine:
            self.language.refine(draft, node)
        self.reader.drafts[qualname].append(draft)
        return draft

    def _variable(self, target: Node, node: Node, hidden: range) -> Draft:
        scope, name = self.reader.scope, text(target)
        kind = Kind.FIELD if scope.holds is Holds.FIELDS else Kind.VARIABLE
        if kind is Kind.FIELD:
            self._show_in_class_body(name, hidden)
        return self._draft(scope.qualify(name), kind, node, None)

    def _field(self, target: Node, node: Node, value: Expr | None, *, declared: bool) -> None:
        member = self.reader.read(target)
        if self.language.implicit_fields and isinstance(member, Member) and isinstance(member.of, This):
            qualname = f"{member.of.scope}.{member.name}"
            drafts = self.reader.drafts[qualname]
            if not drafts:
                drafts.append(sketch(self.language, qualname, Kind.FIELD, node, None))
                drafts[0].public = not member.name.startswith(("_", "#", "@"))
            elif not drafts[-1].assigned:
                drafts.append(Draft(qualname, member.name, Kind.FIELD, 0, 0, public=False))
            drafts[-1].assigned = True
            _assign(drafts[-1], value, declared=declared)

    def _show_in_class_body(self, name: str, hidden: range) -> None:
        if self.language.class_body_scope:
            member = Member(Own(self.reader.scope.prefix), name)
            self.reader.bind(name, member, hidden, alias=True).class_level = True

    def _has_definitions(self, node: Node) -> bool:
        following = bisect.bisect_right(self._definition_starts, node.start_byte)
        return following < len(self._definition_starts) and self._definition_starts[following] < node.end_byte

    @staticmethod
    def _opens_variable(scope: Scope) -> bool:
        return scope.draft is not None and scope.draft.kind in (Kind.VARIABLE, Kind.FIELD)


def _unwrapped(declared: Expr | None) -> Expr | None:
    """Return the `T` of a value of type `T` or `type[T]`."""
    written = declared.of if isinstance(declared, Instance) else None
    is_class = isinstance(written, Subscript) and last_name(written).lower() == "type"
    return (
        written.arguments[0] if isinstance(written, Subscript) and is_class and written.arguments else written
    )


def _assign(draft: Draft, value: Expr | None, *, declared: bool = False) -> None:
    if declared:
        draft.declared = value
    elif value is not None and value not in draft.inferred and is_small(value):
        draft.inferred.append(value)


_KINDS = {f"definition.{kind}": kind for kind in Kind}
HANDLERS: dict[str, Handler] = {
    # Where two captures span the same text, the earlier one here is visited first.
    "ignore": Visit.ignore,
    "return": Visit.returned,
    "yield": Visit.returned,
    "callback": Visit.callback,
    **dict.fromkeys(_KINDS, Visit.definition),
    "extension": Visit.extension,
    "scope.function": Visit.function,
    "scope": Visit.block,
    "branch": Visit.branch,
    "package": Visit.package,
    "statement": Visit.statement,
    "type_parameter": Visit.type_parameter,
    "parameter": Visit.parameter,
    "narrowed": Visit.narrowing,
    "binding": Visit.binding,
    "assignment": Visit.assignment,
    "base": Visit.base,
    "result": Visit.result,
    "call": Visit.call,
}
_ORDER = {name: number for number, name in enumerate(HANDLERS)}
