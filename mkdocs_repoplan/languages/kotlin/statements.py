"""Kotlin's imports, parameter lists and modifiers, and the names that its lambdas bind."""

from collections.abc import Callable

from msgspec.structs import replace
from tree_sitter import Node

from mkdocs_repoplan.languages import overloads, shapes
from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import Form, Member, Parameter, holding, last_name
from mkdocs_repoplan.languages.facts import WILDCARD
from mkdocs_repoplan.languages.java.statements import join_enum
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import children, text

_PASS_RECEIVER = ("let", "also", "takeIf", "takeUnless", "use")
_CHANGE_THIS = ("apply", "run", "with")


def _import(reader: Reader, node: Node) -> None:
    if parts := children(node):  # The keyword is a node of the same type.
        is_wildcard = any(part.type == "*" for part in node.children)
        overloads.import_path(
            reader, node, text(parts[0]), WILDCARD if is_wildcard else text(shapes.child(node, 1))
        )


def _modifiers(node: Node | None) -> set[str]:
    first = node and shapes.child(node, 0)
    return set(map(text, first.children)) if first and first.type == "modifiers" else set()


def _parameters(reader: Reader, node: Node) -> None:
    """Record a function's parameter types, by which its overloads are told apart."""
    parts, function = node.children, node.parent or node
    overloads.declare_parameters(
        reader,
        [text(shapes.child(part, -1)) for part in parts if part.type == "parameter"],
        optional=sum(part.type == "=" for part in parts),
        variadic=any(part.type == "parameter_modifiers" and "vararg" in text(part) for part in parts),
        virtual=bool(_modifiers(function) & {"override", "open", "abstract"}) or _in_interface(function),
    )
    draft = reader.scope.draft
    if draft and draft.overload and "override" in _modifiers(function):
        # An override takes over default values without repeating them.
        draft.overload = replace(draft.overload, fewest=0)


def _in_interface(function: Node) -> bool:
    holder = function.parent and function.parent.parent
    return holder is not None and any(part.type == "interface" for part in holder.children)


def _class_parameter(reader: Reader, node: Node) -> None:
    """A parameter that is no property is seen only by initialisers."""
    if not any(part.type in ("val", "var") for part in node.children):
        name, written, *_ = (part for part in children(node) if part.type != "modifiers")
        reader.bind(text(name), reader.instance_of(written)).class_level = True


def _lambda(reader: Reader, node: Node) -> None:
    """Give a trailing lambda's parameters, or its `it`, their types."""
    call = node.parent.parent if node.parent and node.parent.type == "annotated_lambda" else None
    first = call and shapes.child(call, 0)
    has_arguments = first is not None and first.type == "call_expression"
    callee = reader.read(shapes.child(first, 0) if first and has_arguments else first)
    scope = reader.scope
    if last_name(callee) in _CHANGE_THIS:
        scope.this = None
    elif type(callee) is Member and callee.name in _PASS_RECEIVER:
        scope.expected = holding(Form.FUNCTION, callee.of, None)
    elif callee is not None and not has_arguments:
        scope.expected = Parameter(callee, 0)
    if not any(part.type == "lambda_parameters" for part in node.children):
        reader.bind("it", scope.expected and Parameter(scope.expected, 0))


def _object(reader: Reader, body: Node) -> None:
    """The body of `object : Base { ... }`."""
    overloads.anonymous_class(
        reader, body, [reader.read_type(base) for base in _bases(body.prev_named_sibling)]
    )


def _bases(specifiers: Node | None) -> list[Node | None]:
    """Return the types in a list of supertypes, without their constructors' arguments."""
    written = (children(specifier)[0] for specifier in children(specifiers))
    return [each if each.type == "user_type" else shapes.child(each, 0) for each in written]


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Apply the modifiers of a definition and of those around it, and give an enum's entry its type."""
    if node.type == "enum_entry":
        join_enum(draft)
    around: Node | None = node
    while around is not None and draft.public:
        draft.public = not _modifiers(around) & {"private", "internal"}
        around = around.parent


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "import": _import,
    "function_value_parameters": _parameters,
    "class_parameter": _class_parameter,
    "lambda_literal": _lambda,
    "class_body": _object,
}
