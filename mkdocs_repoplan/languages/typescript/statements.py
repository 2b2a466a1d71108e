"""The scopes, assignments and patterns of JavaScript, and what makes a definition public."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from mkdocs_repoplan.languages import shapes
from mkdocs_repoplan.languages.drafts import DefinitionDraft, placeholder_draft, start_draft
from mkdocs_repoplan.languages.expressions import Expr, Instance, Member, Module, Own, Pick, TypeOf, any_of
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Pattern, Reader
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import children, text
from mkdocs_repoplan.languages.typescript import dynamic_imports, imports
from mkdocs_repoplan.languages.typescript.shapes import FUNCTIONS, aliased_type

WRAPPERS = frozenset(
    {"export_statement", "lexical_declaration", "variable_declaration"}
    | {"ambient_declaration", "expression_statement"}
)
_Targets = Iterator[tuple[Node, Expr | None]]


def refine(draft: DefinitionDraft, node: Node) -> None:
    """A top-level definition is public if it is exported, and a member unless it is marked otherwise."""
    if draft.kind in (Kind.METHOD, Kind.FIELD):
        marks = {part.type: part for part in node.children}
        is_open = text(marks.get("accessibility_modifier")) in ("", "public")
        draft.public = is_open and not draft.name.startswith(("#", "_"))
        if "get" in marks or "set" in marks:
            draft.kind = Kind.PROPERTY
        return
    outer = node
    while outer.type != "export_statement" and outer.parent is not None and outer.parent.type in WRAPPERS:
        outer = outer.parent
    is_commonjs = node.type in ("assignment_expression", "pair", "method_definition")
    draft.public = is_commonjs or outer.type in ("export_statement", "ambient_declaration")


def _block(reader: Reader, node: Node) -> None:
    """`{ ... }` is a scope and may not run, unless it is the body of a namespace."""
    draft = reader.scope.draft
    if draft is None or draft.kind is not Kind.MODULE or reader.scope.body != node.start_byte:
        reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)
        reader.branch_ends.append(node.end_byte)


def _open_placeholder(reader: Reader, node: Node) -> None:
    """Keep the members, parameters and result inside a node from the definition around it."""
    reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)
    reader.scope.draft = placeholder_draft(Kind.FUNCTION)


def _object_type(reader: Reader, node: Node) -> None:
    """The members of `{ a: T }` are definitions only where a type alias names it."""
    if not aliased_type(node):
        _open_placeholder(reader, node)


def _returned_object(reader: Reader, node: Node) -> None:
    """The methods of the object that a factory returns are named after the factory."""
    factory = reader.scope.draft
    if factory is not None and factory.qualname:
        reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)
        reader.scope.draft = placeholder_draft(Kind.VARIABLE, local=factory.local)


def _arrow(reader: Reader, node: Node) -> None:
    """An arrow function keeps the `this` from around the object that holds it."""
    reader.scope.this = (reader.scope.parent or reader.scope).this


def _call_signature(reader: Reader, node: Node) -> None:
    """An interface is called as its first signature says."""
    draft = reader.scope.draft
    if draft is None or draft.kind is not Kind.INTERFACE or draft.parameters or draft.declared:
        _open_placeholder(reader, node)
    else:
        reader.scope = reader.scope.inner(node.end_byte, Holds.LOCALS)


def _parameters(reader: Reader, node: Node) -> None:
    """A function with a capital is a constructor, and `constructor(private x: T)` declares a field."""
    scope, function = reader.scope, node.parent or node
    if scope.draft is None:
        return
    if function.type == "function_expression" and (label := function.child_by_field_name("name")):
        reader.bind(text(label), Own(scope.draft.qualname) if scope.draft.qualname else None, alias=True)
    if scope.draft.kind is Kind.FUNCTION and function.type in ("function_declaration", "function_expression"):
        scope.this = scope.prefix if scope.draft.name[:1].isupper() else None
    if scope.draft.name != "constructor":
        return
    for parameter in children(node):
        if any(part.type in ("accessibility_modifier", "readonly") for part in parameter.children):
            qualname = f"{scope.this}.{text(parameter.child_by_field_name('pattern'))}"
            field = start_draft(reader.language, qualname, Kind.FIELD, parameter, None)
            refine(field, parameter)
            written, value = (parameter.child_by_field_name(part) for part in ("type", "value"))
            field.declared, field.local = reader.instance_of(written) or reader.read(value), scope.draft.local
            reader.drafts[qualname].append(field)


def _assignment(reader: Reader, node: Node) -> None:
    """Any `a = b`: a variable's new value, a CommonJS export, a method or a prototype."""
    left, right = children(node)[0], children(node)[-1]
    if left.type == "identifier":
        _reassign(reader, text(left), node, right)
    elif left.type == "member_expression":
        holder = text(left.child_by_field_name("object"))
        if exported := imports.is_export(node):
            imports.commonjs_export(reader, node, exported[1])
        elif right.type in FUNCTIONS or right.type == "assignment_expression":
            _add_method(reader, holder, left, right)
        elif text(left.child_by_field_name("property")) == "prototype" and right.type != "object":
            parent = reader.read(right)  # A.prototype = Object.create(B.prototype)
            for draft in reader.drafts.get(holder, ()):
                draft.bases += [TypeOf(parent)] if parent else []


def _add_method(reader: Reader, holder: str, left: Node, right: Node) -> None:
    """A variable that is given methods is an object with those, whatever else it holds."""
    variables = [draft for draft in reader.drafts.get(holder, ()) if draft.kind is Kind.VARIABLE]
    here, itself = reader.scope, Instance(Own(holder))
    if not variables or (here.parent is not None and here.prefix.rpartition(".")[0] != holder):
        return
    variables[0].declared = variables[0].declared or any_of((itself, *variables[0].inferred))
    if original := reader.read_field(right, "left"):  # res.set = res.header = function () {}
        reader.scope = replace(here, holds=Holds.VARIABLES, prefix=holder)
        reader.add_alias(text(left.child_by_field_name("property")), original, public=True)
        reader.scope = here


def _reassign(reader: Reader, name: str, node: Node, value: Node) -> None:
    """Change a variable in the scope that declares it. One with a declared type keeps that."""
    here = home = reader.scope
    while name not in home.names and home.parent is not None:
        home = home.parent
    local = home.names.get(name)
    if local is None:
        for draft in reader.drafts.get(name, ()):
            if draft.kind is Kind.VARIABLE and not draft.inferred and (assigned := reader.read(value)):
                draft.inferred.append(assigned)
    elif local.declared is None and not local.alias:
        assigned = reader.read(value)
        reader.scope = home
        reader.bind(name, assigned, range(node.start_byte, node.end_byte))
        reader.scope = here


def _object_pattern(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`{ a, b: c, ...rest } = value`."""
    for part in children(node):
        key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
        target = part.child_by_field_name("value") or key
        if type(value) is Module and part.type != "rest_pattern":
            # Taking a name out of a loaded module is its use, as later mentions are of a local variable.
            reader.add_reference(Member(value, text(key)), key)
        yield target, value if part.type == "rest_pattern" else value and Member(value, text(key))


def _array_pattern(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`[a, , b, ...rest] = value`."""
    index = 0  # Commas are counted, since `[, b]` leaves a hole.
    for part in node.children:
        if part.type == ",":
            index += 1
        elif part.is_named and not part.is_extra:
            yield part, value if part.type == "rest_pattern" else value and Pick(value, index)


def _declarator(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`const pattern = value`, unless it is a `require`. Each result of `Promise.all` keeps its own value."""
    pattern, source = children(node)[0], node.child_by_field_name("value")
    promises = dynamic_imports.awaited_together(source) if pattern.type == "array_pattern" else []
    if promises and len(promises) == len(children(pattern)) and not node.child_by_field_name("type"):
        for target, promise in zip(children(pattern), promises, strict=True):
            yield target, reader.read(promise) if value and target.type != "rest_pattern" else None
    elif not imports.required(source):
        yield pattern, value


def _default_export(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`export default value` defines a variable named `default`, unless the value has a name."""
    if children(node)[-1].type != "identifier":
        yield from ((part, value) for part in node.children if part.type == "default")


def _commonjs_export(reader: Reader, node: Node, value: Expr | None) -> _Targets:
    """`exports.name = value` at the top of a file defines the variable `name`."""
    at_top = node.parent and node.parent.parent and node.parent.parent.type == "program"
    if at_top and imports.defines_variable(node):
        yield children(children(node)[0])[-1], value


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "import_statement": imports.import_statement,
    "export_statement": imports.export_statement,
    "variable_declarator": imports.declarator,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
    "statement_block": _block,
    "object_type": _object_type,
    "object": _returned_object,
    "arrow_function": _arrow,
    "call_signature": _call_signature,
    "formal_parameters": _parameters,
}
PATTERNS: dict[str, Pattern] = {
    "object_pattern": _object_pattern,
    "array_pattern": _array_pattern,
    "assignment_pattern": shapes.whole_value("left"),
    "rest_pattern": shapes.whole_value(),
    "variable_declarator": _declarator,
    "export_statement": _default_export,
    "assignment_expression": _commonjs_export,
}
