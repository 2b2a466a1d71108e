"""Java's imports, parameter lists and modifiers, and the definitions that its syntax only implies."""

import re
from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import Instance, Own, Subscript
from mkdocs_repoplan.languages.facts import WILDCARD, Overload, Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

_INLINE_TAG = re.compile(r"\{@(?:code|link|linkplain|literal)\s+#?([^{}]*)\}")
_PARAGRAPH = re.compile(r"</?p>")
_OPEN_BODIES = ("interface_body", "annotation_type_body", "enum_body", "formal_parameters")


def _import(reader: Reader, node: Node) -> None:
    parts = children(node)
    overloads.import_path(reader, node, text(parts[0]), WILDCARD if parts[-1].type == "asterisk" else "")


def _modifiers(node: Node | None) -> set[str]:
    first = node.child(0) if node and node.child_count else None
    return {word.type for word in first.children} if first and first.type == "modifiers" else set()


def _parameters(reader: Reader, node: Node) -> None:
    """Record a method's parameter types, by which its overloads are told apart."""
    parameters = [each for each in children(node) if each.type != "receiver_parameter"]
    types = [
        text(shapes.child(each, -2)) + "[]"
        if each.type == "spread_parameter"
        else text(shapes.child(each, "type")) + text(shapes.child(each, "dimensions"))
        for each in parameters
    ]
    variadic = any(each.type == "spread_parameter" for each in parameters)
    is_method = node.parent is not None and node.parent.type == "method_declaration"
    virtual = is_method and not _modifiers(node.parent) & {"static", "private"}
    overloads.declare_parameters(reader, types, variadic=variadic, virtual=virtual)


def _component(reader: Reader, node: Node) -> None:
    """A record's component is both a field and the method that returns it."""
    if draft := reader.scope.draft:
        draft.declared = reader.instance_of(shapes.child(node, "type"))
        reader.drafts[draft.qualname].append(replace(draft, kind=Kind.FIELD))
        overloads.declare_parameters(reader, ())


def _anonymous_class(reader: Reader, body: Node) -> None:
    overloads.anonymous_class(reader, body, [reader.read_type(shapes.child(body.parent or body, "type"))])


def _delegation(reader: Reader, node: Node) -> None:
    """`this(...)` and `super(...)` call a class, as `new` does."""
    if text(shapes.child(node, "constructor")) == "this":
        reader.add_reference(Own(reader.scope.this or ""), node, Usage.CALL)
        return
    around: Node | None = node
    while around is not None and around.type != "class_declaration":
        around = around.parent
    if superclass := around and shapes.child(around, "superclass"):
        base = reader.read_type(shapes.child(superclass, -1))
        reader.add_reference(base.of if isinstance(base, Subscript) else base, node, Usage.CALL)


def _is_public(node: Node) -> bool:
    """Say whether other packages can reach a declaration and all the types around it."""
    while (parent := node.parent) is not None:
        if node.type.endswith("_declaration"):
            words = _modifiers(node)
            if "private" in words or not (words & {"public", "protected"} or parent.type in _OPEN_BODIES):
                return False
        node = parent
    return True


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Apply the modifiers, and take the markup out of the documentation."""
    draft.public = _is_public(node)
    draft.doc = _INLINE_TAG.sub(r"`\1`", _PARAGRAPH.sub("", draft.doc)).strip()
    if node.type == "enum_constant":
        join_enum(draft)
    elif node.type == "annotation_type_element_declaration":
        draft.overload = Overload((), 0, 0, virtual=False)


def join_enum(constant: DefinitionDraft) -> None:
    """Make a constant a value of its enum, or a subclass if it has a body."""
    enum = Own(constant.qualname.rpartition(".")[0])
    if constant.kind is Kind.CLASS:
        constant.bases.append(enum)
    else:
        constant.declared = Instance(enum)


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "import_declaration": _import,
    "formal_parameters": _parameters,
    "formal_parameter": _component,
    "class_body": _anonymous_class,
    "explicit_constructor_invocation": _delegation,
}
