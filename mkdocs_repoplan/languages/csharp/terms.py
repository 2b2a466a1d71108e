"""C#'s calls, attributes, assignments and literals."""

from itertools import pairwise
from textwrap import dedent

from tree_sitter import Node

from mkdocs_repoplan.languages.csharp.modules import ATTRIBUTE_SUFFIX
from mkdocs_repoplan.languages.csharp.shapes import condition_before, label_of
from mkdocs_repoplan.languages.expressions import AS_TYPE, Expr, Instance, Module, Within, dotted
from mkdocs_repoplan.languages.lowering import class_rules, rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    ChoiceTerm,
    ListTerm,
    MapTerm,
    NameTerm,
    SiteKind,
    Term,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text


def _of_type(node: Node | None, *types: str) -> list[Node]:
    return [each for each in children(node) if each.type in types]


def _initial_value(node: Node) -> Node | None:
    """Return the `x` of a declaration that ends in `= x`."""
    parts = [each for each in node.children if not each.is_extra]
    return next((value for sign, value in pairwise(parts) if sign.type == "="), None)


# Calls.


def _arguments(holder: Node | None) -> list[tuple[str | None, Node]]:
    """Return the arguments in a pair of brackets, each with its name or None."""
    return [(text(child(each, "name")) or None, each.children[-1]) for each in children(holder)]


def _name(lowerer: Lowerer, node: Node) -> Term:
    """`x`. As an argument, it may name a method as well as a value."""
    term, meaning = lowerer.name(node), lowerer.reader.expressions.get(node.id)
    if type(term) is NameTerm and type(meaning) is Within and node.parent and node.parent.type == "argument":
        return NameTerm(term.span, lowerer.index_of(Within(meaning.scope, meaning.name)), term.name)
    return term


def _type_arguments(name: Node) -> list[Node]:
    """Return the `A` and `B` of `F<A, B>` or of `x.F<A, B>`."""
    last = child(name, "name") or name
    return children(child(last, -1)) if last.type == "generic_name" else []


def _receiver(lowerer: Lowerer, node: Node) -> Term:
    """Lower the `a` of `a.b`, `a[b]`, `a?.b` or `a?[b]`."""
    holder = condition_before(node) if node.type.endswith("_binding_expression") else node.child(0)
    return lowerer.optional(holder) or lowerer.unknown(node)


def _member(lowerer: Lowerer, node: Node) -> Term:
    label = label_of(child(node, "name") or node)
    return class_rules.member(lowerer, node, _receiver(lowerer, node), label)


def _item(lowerer: Lowerer, node: Node) -> Term:
    keys = _arguments(child(node, "subscript") or node)
    return lowerer.call(node, _receiver(lowerer, node), keys, SiteKind.ITEM)


def _call(lowerer: Lowerer, node: Node) -> Term:
    """`f(...)`. `nameof(a.B)` is the text "B", and a task's `ConfigureAwait` stands for the task."""
    function, arguments = child(node, "function") or node.children[0], _arguments(child(node, "arguments"))
    if text(function) == "nameof" and arguments:
        return lowerer.literal(node, class_rules.simple_name(arguments[0][1]))
    if text(child(function, "name")) == "ConfigureAwait":
        return _receiver(lowerer, function)
    return lowerer.call(node, lowerer.term(function), arguments, SiteKind.CALL, _type_arguments(function))


def _attribute(lowerer: Lowerer, node: Node) -> Term:
    """`[Name(...)]` names the class `NameAttribute`. An outside one is known without that suffix."""
    written = child(node, "name") or node
    *qualifiers, name = text(written).removeprefix("global::").partition("<")[0].split(".")
    name = name.removesuffix(ATTRIBUTE_SUFFIX)
    meaning: Expr | None = Within(lowerer.around.owner, name + ATTRIBUTE_SUFFIX, arity=AS_TYPE)
    if qualifiers:
        meaning = dotted(Module(""), [*qualifiers, name])
    callee = NameTerm(span_of(written), lowerer.index_of(meaning), name)
    arguments = [each for brackets in children(node)[1:] for each in _arguments(brackets)]
    result = lowerer.call(node, callee, arguments, type_arguments=_type_arguments(written))
    return lowerer.decorator(node.parent or node, result)


def _attributes(node: Node) -> list[Node]:
    return [each for brackets in _of_type(node, "attribute_list") for each in _of_type(brackets, "attribute")]


def _visit_attributes(lowerer: Lowerer, node: Node) -> None:
    for attribute in _attributes(node):
        lowerer.visit(attribute)


def _delegation(lowerer: Lowerer, node: Node) -> None:
    """`: base(...)`, `: this(...)`, or the base class of a primary constructor with its arguments."""
    for part in children(node):
        if part.type == "argument_list" and not any(each.type == "this" for each in node.children):
            class_rules.base_constructor(lowerer, part, _arguments(part))
        else:
            lowerer.visit(part)


def _set_property(node: Node) -> str:
    """Return the `A` of the part `A = x` of an object initialiser, or nothing for any other part."""
    target = child(node, "left") if node.type == "assignment_expression" else None
    return text(target) if target is not None and target.type == "identifier" else ""


def _new(lowerer: Lowerer, node: Node) -> Term:
    """`new T(...) { ... }`. The properties that it sets are keywords. With items, it is a list or a map."""
    written = child(node, "type")
    if written is not None:
        callee = class_rules.type_as_value(lowerer, written, written)
    else:
        made = lowerer.reader.expressions.get(node.id)
        callee = NameTerm(span_of(node), lowerer.index_of(made.of if type(made) is Instance else None), "new")
    arguments = [each for brackets in _of_type(node, "argument_list") for each in _arguments(brackets)]
    braces = next(iter(_of_type(node, "initializer_expression")), None)
    properties = [
        (_set_property(each), each.children[-1]) for each in children(braces) if _set_property(each)
    ]
    types = _type_arguments(written) if written else []
    result = lowerer.call(node, callee, [*arguments, *properties], SiteKind.NEW, types)
    return _initializer(lowerer, braces) if braces and children(braces) and not properties else result


def _initializer(lowerer: Lowerer, node: Node) -> Term:
    """`{ a, b }` is a list. `{ A = x }`, `{ [k] = x }` and `{ { k, x } }` are maps."""
    items, pairs = [], []
    for part in children(node):
        if name := _set_property(part):
            pairs.append((lowerer.literal(part, name), lowerer.term(part.children[-1])))
        elif part.type == "assignment_expression" and (keys := _arguments(child(part, "left"))):
            pairs.append((lowerer.term(keys[0][1]), lowerer.term(part.children[-1])))
        elif part.type == "initializer_expression" and len(children(part)) == 2:
            pairs.append((lowerer.term(children(part)[0]), lowerer.term(children(part)[1])))
        else:
            items.append(lowerer.term(part))
    if pairs:
        return MapTerm(*lowerer.origin(node), tuple(pairs))
    return ListTerm(*lowerer.origin(node), tuple(items))


def _anonymous_object(lowerer: Lowerer, node: Node) -> Term:
    """`new { a = x, y.b }` is a map with the keys "a" and "b"."""
    pairs, key = [], None
    for part in children(node):
        if part.next_sibling is not None and part.next_sibling.type == "=":
            key = part
        else:
            name = class_rules.simple_name(key or part)
            pairs.append((lowerer.literal(key or part, name), lowerer.term(part)))
            key = None
    return MapTerm(*lowerer.origin(node), tuple(pairs))


# Texts.


def _verbatim(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.literal(node, text(node)[2:-1].replace('""', '"').replace("\r\n", "\n"))


def _raw(lowerer: Lowerer, node: Node) -> Term:
    content = "".join(map(text, _of_type(node, "raw_string_content")))
    return lowerer.literal(node, dedent(content.replace("\r\n", "\n")).strip("\n"))


def _interpolated(lowerer: Lowerer, node: Node) -> Term:
    is_verbatim = "@" in text(child(node, 0))
    parts = [lowerer.literal(node, "")]
    for part in children(node):
        if part.type == "interpolation":
            parts.append(lowerer.term(child(part, 1) or part))
        elif part.type in ("string_content", "escape_sequence"):
            content = text(part).replace("{{", "{").replace("}}", "}")
            content = content.replace('""', '"') if is_verbatim else rules.unescaped(content)
            parts.append(lowerer.literal(part, content))
    return rules.joined(lowerer, node, parts)


# Declarations.


def _variables(lowerer: Lowerer, node: Node) -> None:
    """`T a = x, b = y`, as fields or as local variables."""
    written = lowerer.written_type(child(node, "type"))
    for declarator in _of_type(node, "variable_declarator"):
        value = lowerer.optional(_initial_value(declarator))
        if label := child(declarator, "name"):
            lowerer.declare(node, label, value, written)


def _enum_member(lowerer: Lowerer, node: Node) -> None:
    _visit_attributes(lowerer, node)
    lowerer.declare(node, child(node, "name") or node, lowerer.optional(child(node, "value")))


def _body(lowerer: Lowerer, body: Node | None) -> None:
    """Lower a block, or the one expression that a function returns."""
    if body is None or body.type == "block":
        lowerer.visit(body)
    else:
        lowerer.add_result(lowerer.term(body))


def _property(lowerer: Lowerer, node: Node) -> None:
    """A property has a type, and may have a first value. Its getter is its function."""
    _visit_attributes(lowerer, node)
    getter = next(iter(_of_type(node, "arrow_expression_clause")), None)
    for accessor in _of_type(child(node, "accessors"), "accessor_declaration"):
        if any(part.type == "get" for part in accessor.children):
            getter = child(accessor, "body")
        elif child(accessor, "body"):
            _function(lowerer, accessor)
    if getter is not None:
        with lowerer.function(node):
            _body(lowerer, getter)
    value = lowerer.optional(_initial_value(node))
    class_rules.declare_property(lowerer, node, value, lowerer.written_type(child(node, "type")))


def _parameter(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.parameter(
        node,
        text(child(node, "name") or node),
        lowerer.written_type(child(node, "type")),
        lowerer.optional(_initial_value(node)),
        decorators=_attributes(node),
        is_receiver="this" in map(text, _of_type(node, "modifier")),
    )


def _function(lowerer: Lowerer, node: Node) -> Term:
    _visit_attributes(lowerer, node)
    parameters = child(node, "parameters")
    with lowerer.function(node) as function:
        for parameter in _of_type(node, "implicit_parameter") + _of_type(parameters, "parameter"):
            _parameter(lowerer, parameter)
        # The grammar gives `params T[] name` no node of its own.
        if parameters is not None and (rest := child(parameters, "name")):
            written = lowerer.written_type(child(parameters, "type"))
            lowerer.parameter(rest, text(rest), written, is_variadic=True)
        for delegation in _of_type(node, "constructor_initializer"):
            lowerer.visit(delegation)
        _body(lowerer, child(node, "body") or next(iter(_of_type(node, "block")), None))
    return function


def _class(lowerer: Lowerer, node: Node) -> None:
    """A primary constructor is the class's own function. All members see its parameters."""
    _visit_attributes(lowerer, node)
    for parameters in _of_type(node, "parameter_list"):
        captured = []
        with lowerer.function(node):
            for parameter in _of_type(parameters, "parameter"):
                value = _parameter(lowerer, parameter)
                if parameter.id in lowerer.reader.defined:  # Of a record, whose property it is.
                    written = lowerer.written_type(child(parameter, "type"))
                    class_rules.declare_property(lowerer, parameter, value, written)
                else:
                    captured.append((parameter, value))
            for bases in _of_type(node, "base_list"):
                lowerer.visit(bases)
        for parameter, value in captured:
            lowerer.declare(parameter, child(parameter, "name") or parameter, value)
    lowerer.visit(child(node, "body"))


def _switch(lowerer: Lowerer, node: Node) -> Term:
    """A `switch`, as a statement or as an expression."""
    subject = lowerer.optional(child(node, 0))
    options = []
    for case in children(child(node, "body")) or _of_type(node, "switch_expression_arm"):
        patterns = _of_type(case, "constant_pattern")
        label = lowerer.term(patterns[0]) if patterns else None
        with lowerer.branch(subject if label else None, label=label):
            values = [lowerer.visit(each) for each in children(case) if each not in patterns]
            options += [value for value in values[-1:] if value]
    return ChoiceTerm(*lowerer.origin(node), tuple(options))


_FUNCTIONS = (
    "method_declaration",
    "constructor_declaration",
    "local_function_statement",
    "operator_declaration",
    "conversion_operator_declaration",
    "accessor_declaration",
    "lambda_expression",
    "anonymous_method_expression",
)
_TRANSPARENT = (
    "parenthesized_expression",
    "await_expression",
    "postfix_unary_expression",
    "arrow_expression_clause",
    "collection_element",
    "expression_element",
    "constant_pattern",
)
RULES: dict[str, LoweringRule] = {
    "identifier": _name,
    "generic_name": lambda lowerer, node: NameTerm(*lowerer.origin(node), text(label_of(node))),
    "predefined_type": lambda lowerer, node: NameTerm(
        span_of(node), lowerer.index_of(text(node)), text(node)
    ),
    "this": rules.this,
    "base": class_rules.base_object,
    **dict.fromkeys(("member_access_expression", "member_binding_expression"), _member),
    **dict.fromkeys(("element_access_expression", "element_binding_expression"), _item),
    "conditional_access_expression": rules.same_as(-1),
    "invocation_expression": _call,
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _new),
    **dict.fromkeys(("constructor_initializer", "base_list", "primary_constructor_base_type"), _delegation),
    "attribute": _attribute,
    "typeof_expression": lambda lowerer, node: class_rules.type_as_value(lowerer, node, children(node)[0]),
    "string_literal": rules.string(("string_literal_content", "escape_sequence")),
    "character_literal": rules.string(("character_literal_content", "escape_sequence")),
    "verbatim_string_literal": _verbatim,
    "raw_string_literal": _raw,
    "interpolated_string_expression": _interpolated,
    "integer_literal": rules.number,
    "real_literal": rules.number,
    "boolean_literal": lambda lowerer, node: lowerer.literal(node, text(node) == "true"),
    "null_literal": rules.constant(None),
    "initializer_expression": _initializer,
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), rules.same_as(-1)),
    "collection_expression": rules.sequence,
    "spread_element": rules.spread,
    "anonymous_object_creation_expression": _anonymous_object,
    "binary_expression": rules.binary(choices=("??",)),
    "conditional_expression": rules.conditional(),
    "cast_expression": class_rules.cast("value"),
    "as_expression": class_rules.cast("left"),
    **dict.fromkeys(_TRANSPARENT, rules.same_as()),
    "variable_declaration": _variables,
    "property_declaration": _property,
    "enum_member_declaration": _enum_member,
    **dict.fromkeys(("class_declaration", "struct_declaration", "record_declaration"), _class),
    "assignment_expression": class_rules.assignment,
    **dict.fromkeys(("block", "for_statement", "using_statement"), rules.block),
    **dict.fromkeys(("while_statement", "do_statement"), rules.while_loop),
    "foreach_statement": class_rules.for_each("left", "right"),
    "if_statement": rules.conditional(),
    **dict.fromkeys(("switch_statement", "switch_expression"), _switch),
    "catch_clause": rules.may_not_run,
    "return_statement": rules.returned,
    **dict.fromkeys(_FUNCTIONS, _function),
    "using_directive": rules.skip,
}
