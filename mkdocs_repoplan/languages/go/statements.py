"""Go's imports, embedded fields, parameters and type switches."""

from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import start_draft
from mkdocs_repoplan.languages.expressions import Form, Instance, Module, holding, last_name
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.go.modules import FOLDER
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text


def _import(reader: Reader, node: Node) -> None:
    path, name = text(node.child_by_field_name("path")).strip('"`'), text(node.child_by_field_name("name"))
    reader.add_reference(Module(path), node, Usage.IMPORT)
    if not name:
        # Only the package itself says what it is called here; its path may end in `v2` or `go-yaml`.
        reader.add_alias(WILDCARD, Module(FOLDER + path))
    elif name != "_":
        reader.add_alias(WILDCARD if name == "." else name, Module(path))


def _embedded(reader: Reader, node: Node) -> None:
    """An embedded type gives the struct its members, as a base does, and is a field named after it."""
    written, scope = reader.read_type(node.child_by_field_name("type")), reader.scope
    if written is not None and scope.draft is not None and (name := last_name(written)):
        scope.draft.bases.append(written)
        field = start_draft(reader.language, scope.qualify(name), Kind.FIELD, node, None)
        field.declared, field.public, field.local = Instance(written), name[0].isupper(), scope.draft.local
        reader.drafts[field.qualname].append(field)


def _parameters(reader: Reader, node: Node) -> None:
    """Receivers, parameters and named results. Only the body sees them, as in `f(url url.URL) url.URL`."""
    function = node.parent or node
    body = function.child_by_field_name("body")
    hidden = range(node.start_byte, body.start_byte if body else function.end_byte)
    for declaration in children(node):
        written = declaration.child_by_field_name("type")
        if node == function.child_by_field_name("receiver"):
            value = reader.this()
            for name in declaration.children_by_field_name("name"):
                reader.bind(text(name), value, hidden)
            continue
        declared = reader.instance_of(written)
        if declaration.type == "variadic_parameter_declaration":
            declared = holding(Form.SEQUENCE, declared)
        for name in declaration.children_by_field_name("name"):
            reader.bind(text(name), declared, hidden)


def _case(reader: Reader, node: Node) -> None:
    """In `switch v := x.(type)`, a case of one type gives `v` that type; any other leaves it that of `x`."""
    switch = node.parent or node
    if name := text(switch.child_by_field_name("alias")):
        types = [each for each in node.children_by_field_name("type") if each.is_named]
        values = [reader.instance_of(each) for each in types]
        reader.bind(name, values[0] if len(values) == 1 else reader.read_field(switch, "value"))


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "import_spec": _import,
    "field_declaration": _embedded,
    "parameter_list": _parameters,
    "type_case": _case,
    "default_case": _case,
}
