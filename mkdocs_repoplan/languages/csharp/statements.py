"""C#'s `using`, parameter lists, modifiers and XML documentation."""

import html
import re
from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import Own, Subscript
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

_DETAILS = re.compile(r"<(param|typeparam|returns|exception|example)\b.*?</\1>", re.DOTALL)
_MENTION = re.compile(r'<(?:see|paramref|typeparamref)\s+\w+="(?:\w:)?([^"]*)"\s*/>|<c>([^<]*)</c>')
_TAG = re.compile(r"</?(?:summary|remarks|para|value|inheritdoc|see|seealso|code)\b[^<>]*>")


def _using(reader: Reader, node: Node) -> None:
    path = shapes.child(node, -1)
    overloads.import_path(
        reader,
        node,
        text(path).removeprefix("global::").partition("<")[0],
        text(shapes.child(node, "name")) or WILDCARD,
    )


def _modifiers(node: Node | None) -> set[str]:
    return {text(part) for part in children(node) if part.type == "modifier"}


def _parameters(reader: Reader, node: Node) -> None:
    """Record a method's parameter types. A `this` parameter makes it an extension method of that type."""
    parameters = [part for part in children(node) if part.type == "parameter"]
    rest = shapes.child(node, "type")  # The grammar gives `params T[] name` no node of its own.
    types = [text(shapes.child(parameter, "type")) for parameter in parameters]
    if rest:
        types.append(text(rest))
    optional = sum(any(part.type == "=" for part in parameter.children) for parameter in parameters)
    if parameters and "this" in _modifiers(parameters[0]):
        optional += 1  # As the receiver, it is no argument.
        if extended := reader.read_type(shapes.child(parameters[0], "type")):
            reader.extensions.append((reader.scope.prefix, extended, []))
    virtual = not _modifiers(node.parent) & {"static", "private", "new"}
    overloads.declare_parameters(reader, types, optional=optional, variadic=rest is not None, virtual=virtual)


def _delegation(reader: Reader, node: Node) -> None:
    """`: this(...)` and `: base(...)` call a class, as `new` does."""
    holder = reader.scope.parent and reader.scope.parent.draft
    if holder and any(part.type == "this" for part in node.children):
        reader.add_reference(Own(holder.qualname), node, Usage.CALL)
    elif holder and holder.bases:
        base = holder.bases[0]
        reader.add_reference(base.of if isinstance(base, Subscript) else base, node, Usage.CALL)


def _type(reader: Reader, node: Node) -> None:
    """Read a name that the query knows to be a type."""
    reader.read_type(node)


def _is_public(node: Node) -> bool:
    """Say whether other assemblies can reach a declaration and all the types around it."""
    while (parent := node.parent) is not None:
        if node.type.endswith("_declaration") and not re.search("namespace|variable|enum_member", node.type):
            words = _modifiers(node)
            in_interface = parent.parent is not None and parent.parent.type == "interface_declaration"
            if words & {"private", "internal"} or not (words & {"public", "protected"} or in_interface):
                return False
        node = parent
    return True


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Apply the modifiers, and reduce XML documentation to its prose."""
    draft.public = _is_public(node)
    if "<" in draft.doc:
        prose = _TAG.sub("", _MENTION.sub(r"`\1\2`", _DETAILS.sub("", draft.doc)))
        draft.doc = html.unescape("\n".join(line.strip() for line in prose.splitlines())).strip()


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "using_directive": _using,
    "parameter_list": _parameters,
    "constructor_initializer": _delegation,
    "identifier": _type,
}
