"""PHP's imports, traits and modifiers, and the statements that give a property or variable its type."""

import posixpath
import re
from collections.abc import Callable

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft, start_draft
from mkdocs_repoplan.languages.expressions import Element, Member, Module, This
from mkdocs_repoplan.languages.facts import Usage
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.languages.php.shapes import in_namespace
from mkdocs_repoplan.languages.reader import Reader, is_small
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_PATH = re.compile(
    r"""\(?\s*(?:(__DIR__|dirname\(__FILE__\)|dirname\(__DIR__\))\s*\.\s*)?(['"])([^'"$]+)\2\s*\)?"""
)


class PhpModules(Modules):
    """A specifier is a namespace, or the path of a required file if it starts with a dot."""

    def locate(self, specifier: str, importer: str) -> Space | None:
        if not specifier.startswith("."):
            return Space(specifier)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
        return Space(path, path) if path in self.inventory.files else None


def spelling(node: Node) -> str:
    """Return a name with dots between its namespaces."""
    return text(node).replace("\\", ".")


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Hide private members."""
    draft.public = not any(n.type == "visibility_modifier" and text(n) == "private" for n in node.children)


def _use(reader: Reader, node: Node) -> None:
    """`use A\\B as C;` and `use A\\{B, C};`."""
    group = child(node, "body")
    prefix = text(child(node, 0)).split("\\") if group else []
    for clause in children(group or node):
        target = in_namespace(prefix + text(child(clause, 0)).split("\\"))
        reader.add_reference(target, clause, Usage.IMPORT)
        reader.bind(text(child(clause, "alias")) or target.name, target, alias=True)


def _require(reader: Reader, node: Node) -> None:
    """`require` or `include` of a path that is written out, perhaps after `__DIR__`."""
    if found := _PATH.fullmatch(text(child(node, 0))):
        folder = ".." if found[1] == "dirname(__DIR__)" else "."
        reader.add_reference(Module(f"{folder}/{found[3]}"), node, Usage.IMPORT)


def _traits(reader: Reader, node: Node) -> None:
    """A trait's methods come before those of the parent class."""
    if reader.scope.draft is not None:
        reader.scope.draft.bases[:0] = filter(None, map(reader.read_type, children(node)))


def _promoted(reader: Reader, node: Node) -> None:
    """`__construct(private T $x)` declares a property."""
    if reader.scope.this is not None:
        qualname = f"{reader.scope.this}.{text(child(node, 'name')).lstrip('&')}"
        draft = start_draft(reader.language, qualname, Kind.FIELD, node, None)
        draft.declared = reader.instance_of(child(node, "type"))
        refine(draft, node)
        reader.drafts[qualname].append(draft)


def _set_property(reader: Reader, node: Node) -> None:
    """A property without a type holds what its class assigns to it."""
    target, value = reader.read_field(node, "left"), reader.read_field(node, "right")
    if type(target) is Member and type(target.of) is This and value is not None and is_small(value):
        for draft in reader.drafts.get(f"{target.of.scope}.{target.name}", ()):
            draft.inferred.append(value)


def _foreach(reader: Reader, node: Node) -> None:
    source, target = children(node)[:2]
    items, hidden = reader.read(source), range(node.start_byte, source.end_byte)
    for name, value in reader.targets(target, items and Element(items)):
        reader.bind(text(name), value, hidden)


def _instanceof(reader: Reader, node: Node) -> None:
    """In the body of `if ($x instanceof T && ...)`, `$x` is a `T`."""
    value, test = reader.instance_of(child(node, "right")), node
    while test.parent and text(child(test.parent, "operator")) == "&&":
        test = test.parent
    statement = test.parent and test.parent.parent
    body = statement and statement.type in ("if_statement", "else_if_clause") and child(statement, "body")
    reader.narrow(text(child(node, "left")), value, node.end_byte, (body or test).end_byte)


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "namespace_use_declaration": _use,
    "use_declaration": _traits,
    "property_promotion_parameter": _promoted,
    "assignment_expression": _set_property,
    "foreach_statement": _foreach,
    "binary_expression": _instanceof,
    **{f"{word}{once}_expression": _require for word in ("require", "include") for once in ("", "_once")},
}
