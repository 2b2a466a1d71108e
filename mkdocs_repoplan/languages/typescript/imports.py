"""Imports and exports, of ES modules and of CommonJS.

Each becomes an alias. An export is a public alias of the file, and `module.exports = x` is one with the
special name `WHOLE`, which is what `require` asks for.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Expr, Member, Module
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text
from mkdocs_repoplan.languages.typescript.modules import ITSELF, WHOLE
from mkdocs_repoplan.languages.typescript.shapes import FUNCTIONS, loaded, properties, string

_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_DEFINITIONS = FUNCTIONS | {"class"}


def _specifiers(reader: Reader, clause: Node) -> Iterator[tuple[str, str]]:
    """Yield the old and the new name of each entry in `{ a, b as c }`."""
    for specifier in children(clause):
        if name := specifier.child_by_field_name("name"):
            renamed = specifier.child_by_field_name("alias") or name
            reader.mark_read(name)
            reader.mark_read(renamed)
            yield text(name).strip("'\""), text(renamed).strip("'\"")


def _import_as(reader: Reader, node: Node, name: str, target: Expr, *, public: bool = False) -> None:
    """Record an import of `target`, and give it a name in this file."""
    reader.add_reference(target, node, Usage.IMPORT)
    reader.add_alias(name, target, public=public)


def import_statement(reader: Reader, node: Node) -> None:
    """`import a, { b as c } from "x"`, `import * as a from "x"` and `import a = require("x")`."""
    clause = children(node)[0]
    source = node.child_by_field_name("source") or clause.child_by_field_name("source")
    if (specifier := string(source)) is None:
        return
    module = Module(specifier)
    reader.add_reference(module, node, Usage.IMPORT)
    for part in children(clause):
        if part.type == "named_imports":
            for name, renamed in _specifiers(reader, part):
                _import_as(reader, node, renamed, Member(module, name))
                # The file may export something else under this name.
                reader.bind(renamed, Member(module, name), alias=True)
        elif part.type == "identifier":
            reader.mark_read(part)
            _import_as(
                reader,
                node,
                text(part),
                Member(module, "default" if clause.type == "import_clause" else WHOLE),
            )
        elif part.type == "namespace_import":
            reader.mark_read(children(part)[0])
            reader.add_alias(text(children(part)[0]), module)


def export_statement(reader: Reader, node: Node) -> None:
    """Every `export` that gives something another name, or passes it on."""
    specifier = string(node.child_by_field_name("source"))
    parts = {part.type: part for part in node.children}
    pairs = list(_specifiers(reader, parts["export_clause"])) if "export_clause" in parts else []
    for name, renamed in pairs:
        if specifier is None:
            _export(reader, renamed, name)
        else:
            _import_as(reader, node, renamed, Member(Module(specifier), name), public=True)
    if specifier is not None and not pairs:
        label = child(parts["namespace_export"], 0) if "namespace_export" in parts else None
        _import_as(reader, node, text(label) or WILDCARD, Module(specifier), public=True)
    elif "default" in parts:
        declaration = node.child_by_field_name("declaration")
        name_node = declaration.child_by_field_name("name") if declaration else parts.get("identifier")
        if name_node is not None:
            _export(reader, "default", text(name_node))
    elif "=" in parts and (value := reader.read(child(node, -1))):
        _export_whole(reader, value)


def _export(reader: Reader, name: str, target: Expr) -> None:
    """Export `target` under a name. A target that is one of the file's own names becomes public."""
    scope = reader.scope  # CommonJS exports from anywhere, even from inside a function.
    while reader.scope.holds is not Holds.VARIABLES and reader.scope.parent is not None:
        reader.scope = reader.scope.parent
    if isinstance(target, str):
        reader.made_public.add(reader.scope.qualify(target))
    if target != name:
        reader.add_alias(name, target, public=True)
    reader.scope = scope


def _export_whole(reader: Reader, target: Expr) -> None:
    """`module.exports = target`: it is the default export too, and its members are exported."""
    _export(reader, WHOLE, target)
    _export(reader, "default", target)
    reader.add_alias(WILDCARD, target, public=True)


def required(node: Node | None) -> Expr | None:
    """Return what `require("x")` or `require("x").y` names."""
    if node is not None and node.type == "member_expression":
        module = required(node.child_by_field_name("object"))
        return module and Member(module, text(node.child_by_field_name("property")))
    module = loaded(node)
    return module if isinstance(module, Member) else None


def declarator(reader: Reader, node: Node) -> None:
    """`const a = require("x")` is an import, not a variable."""
    if module := required(node.child_by_field_name("value")):
        for name, target in reader.targets(children(node)[0], module):
            _import_as(reader, node, text(name), target or module)
            # `exports.a = ...` defines another `a`, which the file itself does not mean by that name.
            if reader.scope.parent is None and f"exports.{text(name)}" in text(
                node.parent and node.parent.parent
            ):
                reader.bind(text(name), target, alias=True)


def is_export(assignment: Node) -> re.Match[str] | None:
    """Match the left side of `module.exports = ...`, or of `exports.name = ...` with the name as group 1."""
    return _EXPORT.fullmatch(text(assignment.child_by_field_name("left")))


def defines_variable(assignment: Node) -> bool:
    """Say whether an export's value has no name but the one that it is exported by."""
    value, exported = children(assignment)[-1], is_export(assignment)
    if not exported or value.type in ("identifier", "assignment_expression") or required(value):
        return False
    is_statement = assignment.parent is not None and assignment.parent.type == "expression_statement"
    return is_statement and bool(exported[1] or value.type != "object")


def commonjs_export(reader: Reader, node: Node, name: str | None) -> None:
    """`exports.name = value`, or without a name `module.exports = value`."""
    value, around = children(node)[-1], node.parent
    while around is not None and around.type == "assignment_expression":
        around = around.parent
    if name is None and value.type == "object" and around and around.type != "variable_declarator":
        _export_properties(reader, value)
        return
    target = _exported_value(reader, node, name, around)
    if target is None:
        return
    if name is None:
        _export_whole(reader, target)
        return
    _export(reader, name, target)
    # What `require` returns has this name too, even if `module.exports` is a function.
    _export(reader, WHOLE, Module(ITSELF))


def _export_properties(reader: Reader, literal: Node) -> None:
    """`module.exports = { a, b: c, ...d }`."""
    for key, value in properties(literal):
        if target := reader.read(value):
            _export(reader, key, target)
    for spread in children(literal):
        if spread.type == "spread_element" and (target := reader.read(child(spread, 0))):
            reader.add_alias(WILDCARD, target, public=True)
            _export(reader, WHOLE, Module(ITSELF))  # Or the spread module would stand for this one.


def _exported_value(reader: Reader, assignment: Node, name: str | None, around: Node | None) -> Expr | None:
    """Return what a CommonJS export stands for. `around` holds the whole chain of `a = b = value`."""
    value = children(assignment)[-1]
    if value.type in _DEFINITIONS:
        return name or text(value.child_by_field_name("name")) or "exports"
    if defines_variable(assignment) and reader.scope.holds is Holds.VARIABLES:
        return name or "exports"
    if around is not None and around.type == "variable_declarator":
        return text(around.child_by_field_name("name"))  # var app = module.exports = {}
    if value.type == "assignment_expression" and (inner := is_export(value)):
        return inner[1] or Member(Module(ITSELF), WHOLE)
    return reader.read(value)
