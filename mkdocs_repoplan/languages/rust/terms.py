"""Rust's calls, assignments and literals.

`Option`, `Result` and the smart pointers are seen through: `Ok(x)`, `Arc::new(x)`, `x?` and `x.unwrap()`
all stand for `x`. A method such as `unwrap` still has its site.
"""

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Member
from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    ChoiceTerm,
    FunctionTerm,
    JoinedTerm,
    ListTerm,
    LoopTerm,
    NameTerm,
    PartTerm,
    ResultTerm,
    SiteKind,
    Term,
    span_of,
)
from mkdocs_repoplan.languages.rust import macros
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_WRAPPERS = frozenset({"Ok", "Some", "Box::new", "Box::pin", "Arc::new", "Rc::new"})
_UNWRAPPING = frozenset(
    {"unwrap", "expect", "clone", "ok", "map_err", "context", "with_context", "as_ref", "iter", "into_iter"}
)
_FALLING_BACK = ("unwrap_or", "unwrap_or_else")


def _path(lowerer: Lowerer, node: Node) -> Term:
    """`a::b::c`, in which the resolver reads all of `a::b`."""
    prefix, name = child(node, "path"), text(child(node, "name") or node)
    expr = lowerer.reader.expressions.get(node.id)
    if prefix is None or type(expr) is not Member:
        return NameTerm(*lowerer.origin(node), name)
    holder = NameTerm(span_of(prefix), lowerer.index_of(expr.of), text(child(prefix, "name") or prefix))
    return AttributeTerm(*lowerer.origin(node), holder, name)


def _call(lowerer: Lowerer, node: Node) -> Term | None:
    function = child(node, "function") or node
    arguments = [each for each in children(child(node, "arguments")) if each.type != "attribute_item"]
    types = children(child(function, "type_arguments"))
    if function.type == "generic_function":
        function = child(function, "function") or function
    if function.type != "field_expression" and text(function) in _WRAPPERS and len(arguments) == 1:
        return lowerer.term(arguments[0])
    if text(function) == "Vec::new":
        return ListTerm(*lowerer.origin(node), ())
    callee = lowerer.term(function)
    result = lowerer.call(node, callee, [(None, each) for each in arguments], SiteKind.CALL, types)
    if function.type != "field_expression" or type(callee) is not AttributeTerm:
        return result
    if callee.name in ("push", "append", "extend") and len(arguments) == 1:
        given = lowerer.facts.sites[result.site].arguments
        added = ListTerm(result.span, None, given) if callee.name == "push" else given[0]
        rules.grow_list(lowerer, node, child(function, "value") or function, added)
    if callee.name in _FALLING_BACK and arguments:
        fallback = lowerer.facts.sites[result.site].arguments[0]
        if type(fallback) is FunctionTerm:
            fallback = next(iter(lowerer.facts.bodies[fallback.body].results), fallback)
        return rules.first_of(lowerer, node, [_content(lowerer, node, callee.of), fallback])
    return _content(lowerer, node, callee.of) if callee.name in _UNWRAPPING else result


def _content(lowerer: Lowerer, node: Node, wrapped: Term) -> Term:
    """Return what `node` takes out of an `Option` or a `Result`: the same value, with the type of `node`."""
    if type(wrapped) is ResultTerm:
        return ResultTerm(*lowerer.origin(node), wrapped.site)
    return wrapped


def _try(lowerer: Lowerer, node: Node) -> Term:
    return _content(lowerer, node, lowerer.term(children(node)[0]))


def _struct(lowerer: Lowerer, node: Node) -> Term:
    """`Name { a, b: c, ..rest }`."""
    written = child(node, "name") or node
    arguments: list[tuple[str | None, Node]] = []
    for field in children(child(node, "body")):
        if field.type == "field_initializer":
            arguments.append((text(child(field, "field")), child(field, "value") or field))
        elif inner := child(field, -1):
            arguments.append((text(inner) if field.type == "shorthand_field_initializer" else None, inner))
    callee = NameTerm(*lowerer.origin(written), text(child(written, "name") or written))
    return lowerer.call(node, callee, arguments, SiteKind.NEW)


def _bind(
    lowerer: Lowerer, node: Node, pattern: Node | None, value: Term | None, written_type: Term | None = None
) -> None:
    """Declare the names in a pattern, each with its part of the value."""
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_field_identifier"):
        if not text(pattern)[:1].isupper():  # A capitalised name, such as `None`, is compared.
            lowerer.declare(node, pattern, value, written_type)
        return
    skipped = (child(pattern, "type"), child(pattern, "condition"))
    parts = [each for each in pattern.children if (each.is_named or each.type == "_") and each not in skipped]
    for position, part in enumerate(parts):
        given = value
        if value is not None and pattern.type in ("tuple_pattern", "slice_pattern"):
            given = PartTerm(span_of(part), None, value, position)
        elif value is not None and part.type == "field_pattern":
            given = AttributeTerm(span_of(part), None, value, text(child(part, "name")))
        elif pattern.type == "tuple_struct_pattern" and text(skipped[0]) not in _WRAPPERS:
            given = None
        if part.type != "scoped_identifier":
            _bind(lowerer, node, part, given)


def _let(lowerer: Lowerer, node: Node) -> None:
    """`let pattern: Type = value else { ... }`, also as the condition of an `if` or a `while`."""
    value = lowerer.optional(child(node, "value"))
    if otherwise := child(node, "alternative"):
        rules.may_not_run(lowerer, otherwise)
    _bind(lowerer, node, child(node, "pattern"), value, lowerer.written_type(child(node, "type")))


def _item(lowerer: Lowerer, node: Node) -> None:
    """A constant, a static or a struct's field."""
    value = lowerer.optional(child(node, "value"))
    lowerer.declare(node, child(node, "name") or node, value, lowerer.written_type(child(node, "type")))


def _variant(lowerer: Lowerer, node: Node) -> None:
    """An enum's variant. That of the form `Name(T)` is a field of the type `T`."""
    body, name = child(node, "body"), child(node, "name") or node
    if body is None or body.type != "ordered_field_declaration_list":
        lowerer.visit(body)
        return
    target = NameTerm(span_of(name), None, text(name))
    index = lowerer.assign(node, target, None, lowerer.written_type(child(body, "type")))
    lowerer.facts.variables[f"{lowerer.around.owner}.{text(name)}"] = (index,)


def _assignment(lowerer: Lowerer, node: Node) -> None:
    target, value = child(node, "left") or node, lowerer.optional(child(node, "right"))
    if target.type != "identifier":
        lowerer.assign(node, lowerer.term(target), value)
    elif value is not None and text(child(node, "operator")) == "+=":
        lowerer.reassign(node, target, JoinedTerm(span_of(node), None, (lowerer.name(target), value)))
    else:
        lowerer.reassign(node, target, value)


def _block(lowerer: Lowerer, node: Node) -> Term | None:
    """`{ ... }`, whose value is that of a last expression without a semicolon."""
    value = None
    with lowerer.variables.block():
        for statement in children(node):
            value = lowerer.visit(statement)
    return value


def _statement(lowerer: Lowerer, node: Node) -> Term | None:
    """An expression as a statement. The grammar makes one of a block's last `if` or `match`, too."""
    value = lowerer.visit(child(node, 0))
    return None if node.children[-1].type == ";" else value


_conditional = rules.conditional()


def _if(lowerer: Lowerer, node: Node) -> Term | None:
    with lowerer.variables.block():
        return _conditional(lowerer, node)


def _match(lowerer: Lowerer, node: Node) -> Term:
    subject, options = lowerer.optional(child(node, "value")), []
    for arm in children(child(node, "body")):
        pattern, value = child(arm, "pattern"), child(arm, "value")
        if pattern is None or value is None:
            continue
        label = None if text(pattern) == "_" else lowerer.unknown(pattern)
        with lowerer.branch(label and subject, label=label), lowerer.variables.block():
            _bind(lowerer, pattern, pattern, subject)
            lowerer.visit(child(pattern, "condition"))
            options.append(lowerer.term(value))
    return ChoiceTerm(*lowerer.origin(node), tuple(options))


def _for(lowerer: Lowerer, node: Node) -> None:
    items = lowerer.optional(child(node, "value"))
    with lowerer.variables.block():
        _bind(lowerer, node, child(node, "pattern"), items and LoopTerm(span_of(node), None, items))
        lowerer.visit(child(node, "body"))


def _while(lowerer: Lowerer, node: Node) -> None:
    with lowerer.variables.block():
        rules.while_loop(lowerer, node)


def _function(lowerer: Lowerer, node: Node) -> Term:
    with lowerer.function(node) as function:
        for parameter in children(child(node, "parameters")):
            pattern = child(parameter, "pattern") if parameter.type == "parameter" else parameter
            if pattern is None or pattern.type in ("self", "self_parameter", "attribute_item"):
                continue
            written = lowerer.written_type(child(parameter, "type"))
            name = text(pattern) if pattern.type == "identifier" else ""
            value = lowerer.parameter(parameter, name, written)
            if not name:
                _bind(lowerer, parameter, pattern, value)
        lowerer.add_result(lowerer.visit(child(node, "body")))
    return function


def _unary(lowerer: Lowerer, node: Node) -> Term | None:
    """`*x` stands for `x`."""
    operand = lowerer.visit(child(node, 0))
    return operand if node.children[0].type == "*" else None


def _character(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.literal(node, rules.unescaped(text(node).removeprefix("b")[1:-1]))


RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "self": rules.this,
    "scoped_identifier": _path,
    "field_expression": rules.attribute("value", "field"),
    "index_expression": rules.item(0, 1),
    "call_expression": _call,
    "try_expression": _try,
    "struct_expression": _struct,
    "macro_invocation": macros.macro_call,
    "attribute_item": macros.attribute,
    "string_literal": rules.string(("string_content", "escape_sequence")),
    "raw_string_literal": rules.string(("string_content",), raw=True),
    "char_literal": _character,
    "integer_literal": rules.number,
    "float_literal": rules.number,
    "boolean_literal": lambda lowerer, node: lowerer.literal(node, text(node) == "true"),
    "binary_expression": rules.binary(choices=()),
    "unary_expression": _unary,
    **dict.fromkeys(("array_expression", "tuple_expression"), rules.sequence),
    **dict.fromkeys(("reference_expression", "type_cast_expression"), rules.same_as("value")),
    "generic_function": rules.same_as("function"),
    **dict.fromkeys(
        ("parenthesized_expression", "await_expression", "else_clause", "async_block", "unsafe_block"),
        rules.same_as(),
    ),
    **dict.fromkeys(("let_declaration", "let_condition"), _let),
    **dict.fromkeys(("const_item", "static_item", "field_declaration"), _item),
    "enum_variant": _variant,
    **dict.fromkeys(("assignment_expression", "compound_assignment_expr"), _assignment),
    "block": _block,
    "expression_statement": _statement,
    "if_expression": _if,
    "match_expression": _match,
    "for_expression": _for,
    **dict.fromkeys(("while_expression", "loop_expression"), _while),
    "impl_item": rules.block,
    "return_expression": rules.returned,
    **dict.fromkeys(("function_item", "function_signature_item", "closure_expression"), _function),
    **dict.fromkeys(("use_declaration", "macro_definition", "inner_attribute_item"), rules.skip),
}
