"""The handler of each capture name. These names are all that the queries of different languages share.

Each pattern of a query has one main capture, a key of `HANDLERS`, and others for its parts:

    (assignment left: (_) @name right: (_) @value) @binding

A handler gets the reader, the node of the main capture, and all captures of the match. Those that open a
scope are in `scope_captures.py`. Four captures have no handler:

- `@reference` is an expression to read for the references in it.
- `@at` moves a match to the position of another node, where the order of the text would mislead.
- `@expand` is a node whose matches `Language.expand` computes.
- `@embedded` holds code that is parsed again, such as the arguments of a Rust macro.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from mkdocs_repoplan.languages import scope_captures
from mkdocs_repoplan.languages.drafts import DefinitionDraft, start_draft
from mkdocs_repoplan.languages.expressions import (
    Element,
    Expr,
    Form,
    Instance,
    Member,
    Parameter,
    Subscript,
    This,
    TypeParameter,
    any_of,
    holding,
    last_name,
)
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Captures, Reader, is_small
from mkdocs_repoplan.languages.scope_captures import add_draft, captured, show_in_class_body
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import children, text

if TYPE_CHECKING:
    from tree_sitter import Node

Handler: TypeAlias = "Callable[[Reader, Node, Captures], object]"


def binding(reader: Reader, node: Node, captures: Captures) -> None:
    """`@binding` gives each `@name` a `@type`, a `@value`, or an element of `@iterable`.

    Outside functions, that defines a variable or a field. Inside one, in a loop or with `@local`, it
    only binds a local name.
    """
    if node.id in reader.claimed:
        return
    names = captures["name"]
    source = captured(captures, "value") or captured(captures, "iterable")
    start, end = node.start_byte, names[-1].end_byte
    hidden = range(start, max(source.end_byte, end) if source else end)
    is_local = reader.scope.holds is Holds.LOCALS or "iterable" in captures or "local" in captures
    drafts = {} if is_local else _define_variables(reader, node, names, hidden)

    declared = reader.instance_of(captures["type"][0]) if "type" in captures else None
    is_declared = declared is not None
    value = declared or reader.read(source)
    if value is not None and not is_declared and "iterable" in captures:
        value = Element(value)
    if is_declared and source is not None:
        reader.expected[source.id] = declared
    for name in names:
        for target, part in reader.targets(name, value):
            if drafts and target.id in drafts:
                _assign(drafts[target.id], part, declared=is_declared)
            elif target.type in reader.language.names:
                variable = text(target)
                reader.hoisting.note_variable(variable, reader.scope, start)
                reader.bind(variable, part, hidden, declared=is_declared)
            else:
                _assign_field(reader, target, node, part, declared=is_declared)


def _define_variables(
    reader: Reader, node: Node, names: list[Node], hidden: range
) -> dict[int, DefinitionDraft]:
    """Start a draft for each name that a binding defines, and return them by the id of the name's node.

    If there is just one, open its scope, so that the references in the value belong to it.
    """
    drafts = {}
    for name in names:
        for target, _ in reader.targets(name, None):
            # To get past a syntax error, the parser may make up a name that has no text.
            if target.type in reader.language.names and target.end_byte > target.start_byte:
                drafts[target.id] = _variable(reader, target, node, hidden)
    reader.declared_by.update(drafts)
    if len(drafts) == 1:
        scope = reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)
        scope.draft = reader.defined[node.id] = next(iter(drafts.values()))
        scope.prefix = scope.owner = scope.draft.qualname
    return drafts


def assignment(reader: Reader, node: Node, captures: Captures) -> None:
    """`@assignment` sets `@name` to `@value` without declaring it; only `this.x` is of interest."""
    if node.id not in reader.claimed:
        _assign_field(reader, captures["name"][0], node, reader.read(captures["value"][0]), declared=False)


def narrowing(reader: Reader, node: Node, captures: Captures) -> None:
    """Inside `@narrowed`, the variable `@name` is known to be of `@type`."""
    reader.narrow(
        text(captures["name"][0]), reader.instance_of(captures["type"][0]), node.start_byte, node.end_byte
    )


def parameter(reader: Reader, node: Node, captures: Captures) -> None:
    """`@parameter`, with `@name` and perhaps `@type`, binds a name and adds to the function's parameters.

    With `@variadic` (`*args: T`) or `@keywords` (`**options: T`), the type is that of one argument. With
    `@rest` (`...items: T[]`), it is that of the whole list.
    """
    scope = reader.scope
    draft = scope.draft
    declared = reader.instance_of(captures["type"][0]) if "type" in captures else None
    if draft is None or scope.holds is Holds.VARIABLES:
        return
    for name in captures.get("name", [None]):
        value = declared
        if draft.receiver is not None:
            # The first parameter is the receiver, such as Python's `self`, and takes no argument.
            value = draft.receiver
            draft.receiver = None
            draft.self_type = _unwrapped(declared)
        else:
            if value is None and scope.expected is not None:
                value = Parameter(scope.expected, len(draft.parameters))
            draft.parameters.append(value and Element(value) if "rest" in captures else value)
        if "variadic" in captures:
            value = holding(Form.SEQUENCE, value)
        elif "keywords" in captures:
            value = holding(Form.MAPPING, None, value)
        for target, part in reader.targets(name, value) if name else ():
            reader.bind(text(target), part, range(node.start_byte, scope.body), declared=declared is not None)


def type_parameter(reader: Reader, node: Node, captures: Captures) -> None:
    """`@type_parameter`, with `@name` and perhaps the `@type` that bounds it."""
    name = text(captures["name"][0])
    reader.mark_read(captures["name"][0])
    reader.bind(name, TypeParameter(name))
    if bound := any_of(reader.read_type(option) for option in captures.get("type", ())):
        reader.bind(name, TypeParameter(name, bound))
    draft = reader.scope.draft
    if draft is not None and name not in draft.type_parameters:
        draft.type_parameters.append(name)


def base(reader: Reader, node: Node, captures: Captures) -> None:
    """`@base` is a type that the enclosing class or extension inherits from."""
    base, scope = reader.read_type(node), reader.scope
    if base is not None and scope.draft is not None:
        scope.draft.bases.append(base)


def result(reader: Reader, node: Node, captures: Captures) -> None:
    """`@result` is the enclosing function's declared result type, or what a type alias stands for."""
    draft = reader.scope.draft
    if draft is not None:
        written = reader.read_type(node)
        if written is not None and written == draft.self_type:
            draft.declared = reader.this()  # def copy(self: T) -> T
        else:
            draft.declared = written if draft.kind is Kind.TYPE else written and Instance(written)


def returned(reader: Reader, node: Node, captures: Captures) -> None:
    """`@return` and `@yield` are values that the enclosing function hands out."""
    draft = reader.scope.draft
    if draft is None:
        return
    reader.expected[node.id] = draft.declared
    if draft.declared is None and reader.language.infers_results:
        value = reader.read(node)
        _assign(draft, holding(Form.SEQUENCE, value) if "yield" in captures else value)


def callback(reader: Reader, node: Node, captures: Captures) -> None:
    """`@callback` is a function passed to `@callee`, whose parameter types it takes over."""
    callee = reader.read(captures["callee"][0])
    if callee is not None and is_small(callee):
        reader.expected[node.id] = Parameter(callee, children(node.parent).index(node))


def statement(reader: Reader, node: Node, captures: Captures) -> None:
    """`@statement` is read by the language's own function for that type of node."""
    reader.language.statements[node.type](reader, node)


def package(reader: Reader, node: Node, captures: Captures) -> None:
    """`@package` names the namespace that the whole file belongs to."""
    reader.package = "".join(text(node).split()).replace("\\", ".")


def call(reader: Reader, node: Node, captures: Captures) -> None:
    """`@call` is called without the syntax of a call: a decorator, a component, a raised class."""
    reader.add_reference(reader.read(node), node, Usage.CALL)


def ignore(reader: Reader, node: Node, captures: Captures) -> None:
    """`@ignore` looks like a reference but is none."""
    reader.mark_read(node)


def _variable(reader: Reader, target: Node, node: Node, hidden: range) -> DefinitionDraft:
    """Start the draft of a variable, or inside a class of a field."""
    scope, name = reader.scope, text(target)
    kind = Kind.FIELD if scope.holds is Holds.FIELDS else Kind.VARIABLE
    if kind is Kind.FIELD:
        show_in_class_body(reader, name, hidden)
    return add_draft(reader, scope.qualify(name), kind, node, None)


def _assign_field(reader: Reader, target: Node, node: Node, value: Expr | None, *, declared: bool) -> None:
    """Record `this.x = value`, in a language where that defines a field. Other targets are only read."""
    member = reader.read(target)
    if reader.language.implicit_fields and isinstance(member, Member) and isinstance(member.of, This):
        qualname = f"{member.of.scope}.{member.name}"
        drafts = reader.drafts[qualname]
        if not drafts:
            drafts.append(start_draft(reader.language, qualname, Kind.FIELD, node, None))
            drafts[0].public = not member.name.startswith(("_", "#", "@"))
        elif not drafts[-1].assigned:
            drafts.append(DefinitionDraft(qualname, member.name, Kind.FIELD, 0, 0, public=False))
        drafts[-1].assigned = True
        _assign(drafts[-1], value, declared=declared)


def _unwrapped(declared: Expr | None) -> Expr | None:
    """Return the `T` of a value of type `T` or `type[T]`."""
    written = declared.of if isinstance(declared, Instance) else None
    is_class = isinstance(written, Subscript) and last_name(written).lower() == "type"
    return (
        written.arguments[0] if isinstance(written, Subscript) and is_class and written.arguments else written
    )


def _assign(draft: DefinitionDraft, value: Expr | None, *, declared: bool = False) -> None:
    """Give a draft its declared type, or one more value that it may have."""
    if declared:
        draft.declared = value
    elif value is not None and value not in draft.inferred and is_small(value):
        draft.inferred.append(value)


HANDLERS: dict[str, Handler] = {
    # Where two captures span the same text, the earlier one here is visited first.
    "ignore": ignore,
    "return": returned,
    "yield": returned,
    "callback": callback,
    **dict.fromkeys(scope_captures.KINDS, scope_captures.definition),
    "extension": scope_captures.extension,
    "scope.function": scope_captures.unnamed_function,
    "scope": scope_captures.block,
    "branch": scope_captures.branch,
    "package": package,
    "statement": statement,
    "type_parameter": type_parameter,
    "parameter": parameter,
    "narrowed": narrowing,
    "binding": binding,
    "assignment": assignment,
    "base": base,
    "result": result,
    "call": call,
}
