"""Java's calls, annotations, assignments and literals."""

from textwrap import dedent

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Own
from mkdocs_repoplan.languages.lowering import class_rules, rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import ChoiceTerm, ListTerm, NameTerm, SiteKind, Term, span_of
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_TEXT_BLOCK = '"""'


def _arguments(node: Node) -> list[tuple[str | None, Node]]:
    """Return the arguments of a call or an annotation, each with its keyword or None."""
    return [
        (text(child(each, "key")), child(each, -1) or each)
        if each.type == "element_value_pair"
        else (None, each)
        for each in children(child(node, "arguments"))
    ]


def _field_access(lowerer: Lowerer, node: Node) -> Term | None:
    holder, label = lowerer.optional(child(node, "object")), child(node, "field")
    if holder is None or label is None or label.type == "this":
        return None
    return class_rules.member(lowerer, node, holder, label)


def _call(lowerer: Lowerer, node: Node) -> Term:
    """`f(...)` or `a.f(...)`. No variable hides a method."""
    label, receiver = child(node, "name") or node, child(node, "object")
    if receiver is None:
        callee: Term = NameTerm(*lowerer.origin(label), text(label))
    else:
        callee = class_rules.member(lowerer, node, lowerer.term(receiver), label)
    types = children(child(node, "type_arguments"))
    return lowerer.call(node, callee, _arguments(node), SiteKind.CALL, types)


def _new(lowerer: Lowerer, node: Node) -> Term:
    """`new T(...)`, which may have the body of an anonymous class."""
    written = child(node, "type") or node
    types = children(child(written, -1)) if written.type == "generic_type" else []
    callee = class_rules.type_as_value(lowerer, written, written)
    result = lowerer.call(node, callee, _arguments(node), SiteKind.NEW, types)
    if (body := child(node, -1)) and body.type == "class_body":
        rules.block(lowerer, body)
    return result


def _annotation(lowerer: Lowerer, node: Node) -> Term:
    written = child(node, "name") or node
    callee = class_rules.type_as_value(lowerer, written, written)
    return lowerer.decorator(node, lowerer.call(node, callee, _arguments(node)))


def _delegation(lowerer: Lowerer, node: Node) -> None:
    """`super(...)` or `this(...)`."""
    if text(child(node, "constructor")) == "super":
        class_rules.base_constructor(lowerer, node, _arguments(node))
    else:
        lowerer.visit_children(node)


def _method_reference(lowerer: Lowerer, node: Node) -> Term:
    """`a::f`. `T::new` is the class."""
    holder, label = children(node)[0], node.children[-1]
    if label.type == "new":
        return class_rules.type_as_value(lowerer, node, holder)
    return class_rules.member(lowerer, node, lowerer.term(holder), label)


_quoted = rules.string(("string_fragment", "escape_sequence"))


def _string(lowerer: Lowerer, node: Node) -> Term | None:
    written = text(node)
    if not written.startswith(_TEXT_BLOCK):
        return _quoted(lowerer, node)
    lines = written.removesuffix(_TEXT_BLOCK).replace("\r\n", "\n").partition("\n")[2]
    return lowerer.literal(node, rules.unescaped(dedent(lines)))


def _new_array(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.optional(child(node, "value")) or ListTerm(*lowerer.origin(node), ())


def _modifiers(node: Node) -> Node | None:
    first = child(node, 0)
    return first if first is not None and first.type == "modifiers" else None


def _variables(lowerer: Lowerer, node: Node) -> None:
    """`T a = x, b = y`, as fields or as local variables."""
    lowerer.visit(_modifiers(node))
    written = lowerer.written_type(child(node, "type"))
    for declarator in node.children_by_field_name("declarator") or [node]:
        value = lowerer.optional(child(declarator, "value"))
        if label := child(declarator, "name"):
            lowerer.declare(node, label, value, written)


def _enum_constant(lowerer: Lowerer, node: Node) -> None:
    """`NAME(...)` constructs its enum."""
    lowerer.visit(_modifiers(node))
    value = None
    if child(node, "arguments"):
        enum = lowerer.around.owner.rpartition(".")[0]
        callee = NameTerm(span_of(node), lowerer.index_of(Own(enum)), enum.rpartition(".")[2])
        value = lowerer.call(node, callee, _arguments(node), SiteKind.NEW)
    lowerer.declare(node, child(node, "name") or node, value)
    lowerer.visit(child(node, "body"))


def _parameter(lowerer: Lowerer, node: Node) -> Term:
    is_variadic = node.type == "spread_parameter"
    label = child(children(node)[-1] if is_variadic else node, "name") or node
    written = lowerer.written_type(child(node, -2 if is_variadic else "type"))
    annotations = children(_modifiers(node))
    return lowerer.parameter(node, text(label), written, decorators=annotations, is_variadic=is_variadic)


def _function(lowerer: Lowerer, node: Node) -> Term:
    """A method, constructor or lambda. The default of an annotation's element counts as its result."""
    lowerer.visit(_modifiers(node))
    parameters, body = child(node, "parameters"), child(node, "body") or child(node, "value")
    with lowerer.function(node) as function:
        is_single = parameters is not None and parameters.type == "identifier"
        for parameter in [parameters] if parameters and is_single else children(parameters):
            if parameter.type != "receiver_parameter":
                _parameter(lowerer, parameter)
        if body is None or body.type in ("block", "constructor_body"):
            lowerer.visit(body)
        else:
            lowerer.add_result(lowerer.term(body))
    return function


def _record(lowerer: Lowerer, node: Node) -> None:
    """A record's components are the parameters of its constructor, and its fields."""
    lowerer.visit(_modifiers(node))
    with lowerer.function(node):
        for component in children(child(node, "parameters")):
            value = _parameter(lowerer, component)
            written = lowerer.written_type(child(component, "type"))
            class_rules.declare_property(lowerer, component, value, written)
    lowerer.visit(child(node, "body"))


def _switch(lowerer: Lowerer, node: Node) -> Term:
    subject = lowerer.optional(child(node, "condition"))
    options = []
    for case in children(child(node, "body")):
        head, *statements = children(case)
        label = lowerer.optional(child(head, 0))
        with lowerer.branch(subject if label else None, label=label), lowerer.variables.block():
            options += [value for value in map(lowerer.visit, statements) if value]
    return ChoiceTerm(*lowerer.origin(node), tuple(options))


_FUNCTIONS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
    "lambda_expression",
)
_VARIABLES = ("field_declaration", "constant_declaration", "local_variable_declaration", "resource")
RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "this": rules.this,
    "super": class_rules.base_object,
    "field_access": _field_access,
    "array_access": rules.item("array", "index"),
    "method_invocation": _call,
    "object_creation_expression": _new,
    "explicit_constructor_invocation": _delegation,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "method_reference": _method_reference,
    "class_literal": lambda lowerer, node: class_rules.type_as_value(lowerer, node, children(node)[0]),
    "string_literal": _string,
    "character_literal": lambda lowerer, node: lowerer.literal(node, rules.unescaped(text(node)[1:-1])),
    "decimal_integer_literal": rules.number,
    "decimal_floating_point_literal": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "null_literal": rules.constant(None),
    "array_creation_expression": _new_array,
    "array_initializer": rules.sequence,
    "element_value_array_initializer": rules.sequence,
    "binary_expression": rules.binary(choices=()),
    "ternary_expression": rules.conditional(),
    "cast_expression": class_rules.cast("value"),
    "parenthesized_expression": rules.same_as(),
    "expression_statement": rules.same_as(),
    **dict.fromkeys(_VARIABLES, _variables),
    "enum_constant": _enum_constant,
    "record_declaration": _record,
    "assignment_expression": class_rules.assignment,
    **dict.fromkeys(("block", "for_statement", "try_with_resources_statement"), rules.block),
    "enhanced_for_statement": class_rules.for_each("name", "value"),
    "if_statement": rules.conditional(),
    "switch_expression": _switch,
    "catch_clause": rules.may_not_run,
    "return_statement": rules.returned,
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys(("import_declaration", "package_declaration"), rules.skip),
}
