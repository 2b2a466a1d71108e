"""The calls, assignments and literals of JavaScript and TypeScript."""

from tree_sitter import Node

from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    EXPORTED,
    AttributeTerm,
    ChoiceTerm,
    JoinedTerm,
    ListTerm,
    LoopTerm,
    MapTerm,
    NameTerm,
    PartTerm,
    ResultTerm,
    SiteKind,
    Term,
    VariableTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text
from mkdocs_repoplan.languages.typescript.imports import is_export
from mkdocs_repoplan.languages.typescript.shapes import loaded

_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_ENVIRONMENTS = frozenset({"environment", "environ", "envs", "envVars", "processEnv", "ENV"})
"""Other usual names for `process.env`."""


def _property(lowerer: Lowerer, node: Node, holder: Term, name: str) -> Term:
    """Return `holder.name`. That of an `env` counts as `holder["name"]`, so that each read is a site."""
    held_by = holder.name if isinstance(holder, AttributeTerm | NameTerm | VariableTerm) else ""
    if held_by == "env" or (held_by in _ENVIRONMENTS and name.isupper()):
        result = lowerer.call(node, holder, kind=SiteKind.ITEM)
        lowerer.facts.sites[result.site].arguments = (lowerer.literal(node, name),)
        return result
    return AttributeTerm(*lowerer.origin(node), holder, name)


def _member(lowerer: Lowerer, node: Node) -> Term | None:
    holder = lowerer.optional(child(node, "object"))
    return holder and _property(lowerer, node, holder, text(child(node, "property")))


def _call(lowerer: Lowerer, node: Node) -> Term | None:
    """`f(...)`, `new F(...)`, or a tagged template, whose one argument is the joined text."""
    if module := loaded(node):
        return NameTerm(span_of(node), lowerer.index_of(module), "require")
    function, given = child(node, "function") or child(node, "constructor"), child(node, "arguments")
    if function is None:
        return None
    if function.type == "await_expression":  # The parser reads `await f<T>()` as `(await f)<T>()`.
        function = children(function)[0]
    if function.type == "member_expression" and (holder := lowerer.optional(child(function, "object"))):
        callee: Term = AttributeTerm(*lowerer.origin(function), holder, text(child(function, "property")))
    else:
        callee = lowerer.term(function)
    arguments = [given] if given and given.type == "template_string" else children(given)
    kind = SiteKind.NEW if node.type == "new_expression" else SiteKind.CALL
    result = lowerer.call(
        node, callee, [(None, each) for each in arguments], kind, children(child(node, "type_arguments"))
    )
    if type(callee) is AttributeTerm and callee.name == "push" and (variable := child(function, "object")):
        added = ListTerm(result.span, None, lowerer.facts.sites[result.site].arguments)
        rules.grow_list(lowerer, node, variable, added)
    return result


def _key(lowerer: Lowerer, node: Node) -> Term:
    """The key of a property: a name, a string, or an expression in brackets."""
    return lowerer.literal(node, text(node)) if "property_identifier" in node.type else lowerer.term(node)


def _object(lowerer: Lowerer, node: Node) -> Term:
    pairs: list[tuple[Term | None, Term]] = []
    for member in children(node):
        if member.type == "spread_element":
            pairs.append((None, lowerer.term(member)))
        else:
            key = _key(lowerer, child(member, "key") or child(member, "name") or member)
            pairs.append((key, lowerer.term(child(member, "value") or member)))
    return MapTerm(*lowerer.origin(node), tuple(pairs))


def _bind(
    lowerer: Lowerer, node: Node, target: Node, value: Term | None, annotation: Term | None = None
) -> None:
    """Declare the names of a pattern, each with its part of the value."""
    if target.type in _NAMES:
        lowerer.declare(node, target, value, annotation)
    elif target.type == "array_pattern":
        for position, part in enumerate(children(target)):
            _bind(lowerer, node, part, value and PartTerm(span_of(part), None, value, position))
    elif target.type == "object_pattern":
        for part in children(target):
            key = text(child(part, "key") or child(part, "left") or part).strip("'\"")
            is_named = value is not None and part.type != "rest_pattern"
            selected = _property(lowerer, part, value, key) if value and is_named else None
            _bind(lowerer, node, child(part, "value") or part, selected)
    elif inner := child(target, "left") or child(target, 0):  # With a default, or `...rest`.
        options = [each for each in (value, lowerer.optional(child(target, "right"))) if each]
        _bind(lowerer, node, inner, rules.first_of(lowerer, target, options))


def _declarator(lowerer: Lowerer, node: Node) -> None:
    value = lowerer.optional(child(node, "value"))
    if target := child(node, "name"):
        _bind(lowerer, node, target, value, lowerer.written_type(child(node, "type")))


def _field(lowerer: Lowerer, node: Node) -> None:
    """A class's field, an interface's property, or an enum's member."""
    for decorator in node.children_by_field_name("decorator"):
        lowerer.visit(decorator)
    value = lowerer.optional(child(node, "value"))
    if label := child(node, "name"):
        lowerer.declare(node, label, value, lowerer.written_type(child(node, "type")))


def _export_value(lowerer: Lowerer, node: Node, value: Term | None, *names: str) -> None:
    """Record the value of an export, under these names and that of the variable that it defines, if any."""
    index = lowerer.assign(node, NameTerm(span_of(node), None, "exports"), value)
    draft = lowerer.reader.defined.get(node.id)
    for name in (*names, draft.qualname) if draft else names:
        lowerer.facts.variables[name] = (index,)


def _export(lowerer: Lowerer, node: Node) -> None:
    if value := child(node, "value"):
        _export_value(lowerer, node, lowerer.term(value))
    else:
        lowerer.visit_children(node)


def _assignment(lowerer: Lowerer, node: Node) -> Term | None:
    target, value = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is None or value is None:
        return None
    if operator := text(child(node, "operator")):
        options = (lowerer.term(target), value)
        value = (JoinedTerm if operator == "+=" else ChoiceTerm)(span_of(node), None, options)
        if target.type != "identifier":
            lowerer.assign(node, options[0], value)
            return value
    if target.type == "identifier":
        lowerer.reassign(node, target, value)
    elif exported := is_export(node):
        _export_value(lowerer, node, value, *(() if exported[1] else (EXPORTED,)))
    else:
        lowerer.assign(node, lowerer.term(target), value)
    return value


def _counting_loop(lowerer: Lowerer, node: Node) -> None:
    """`for (start; test; step)`, which is endless without its test."""
    if not text(child(node, "condition")).strip("; "):
        rules.note_loop(lowerer, node, is_endless=True)
    rules.block(lowerer, node)


def _for_of(lowerer: Lowerer, node: Node) -> None:
    target, items = child(node, "left"), lowerer.optional(child(node, "right"))
    with lowerer.variables.block():
        if target is not None and items is not None:
            is_over_items = text(child(node, "operator")) == "of"
            _bind(lowerer, target, target, LoopTerm(span_of(target), None, items) if is_over_items else None)
        lowerer.visit(child(node, "body"))


def _switch(lowerer: Lowerer, node: Node) -> None:
    subject = lowerer.optional(child(node, "value"))
    for case in children(child(node, "body")):
        label = lowerer.optional(child(case, "value"))
        with lowerer.branch(subject if label else None, label=label):
            for statement in case.children_by_field_name("body"):
                lowerer.visit(statement)


_operator = rules.binary()


def _binary(lowerer: Lowerer, node: Node) -> Term | None:
    """In `a && b`, `a` is the condition of `b`."""
    if text(child(node, "operator")) != "&&":
        return _operator(lowerer, node)
    guard = lowerer.optional(child(node, "left"))
    with lowerer.branch(guard):
        return ChoiceTerm(*lowerer.origin(node), (lowerer.term(children(node)[-1]),), guard=guard)


def _parameter(lowerer: Lowerer, node: Node) -> None:
    pattern = child(node, "pattern") or node
    if pattern.type == "this":
        return
    is_rest = pattern.type == "rest_pattern"
    label = children(pattern)[0] if is_rest else pattern
    annotation = lowerer.written_type(child(node, "type"))
    value = lowerer.parameter(
        node,
        text(label) if label.type == "identifier" else "",
        annotation,
        lowerer.optional(child(node, "value")),
        decorators=node.children_by_field_name("decorator"),
        is_variadic=is_rest,
    )
    if label.type != "identifier":
        _bind(lowerer, node, label, value)


def _function(lowerer: Lowerer, node: Node) -> Term:
    single, body = child(node, "parameter"), child(node, "body")
    with lowerer.function(node) as function:
        for parameter in [single] if single else children(child(node, "parameters")):
            _parameter(lowerer, parameter)
        if body is not None and body.type != "statement_block":
            lowerer.add_result(lowerer.term(body))
        else:
            lowerer.visit(body)
    return function


def _cast(lowerer: Lowerer, node: Node) -> Term | None:
    """`x as T` is `x`, or of the type `T` where `x` is unknown."""
    value = lowerer.term(children(node)[0])
    return value if type(value) is ResultTerm else ChoiceTerm(*lowerer.origin(node), (value,))


_STRING = rules.string(("string_fragment", "escape_sequence"), ("template_substitution",))
RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "shorthand_property_identifier": rules.name,
    "this": rules.this,
    "meta_property": lambda lowerer, node: NameTerm(span_of(node), lowerer.index_of(text(node)), text(node)),
    "member_expression": _member,
    "subscript_expression": rules.item("object", "index"),
    "call_expression": _call,
    "new_expression": _call,
    "decorator": lambda lowerer, node: lowerer.decorator(node, lowerer.term(children(node)[0])),
    "string": _STRING,
    "template_string": _STRING,
    "number": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "null": rules.constant(None),
    "undefined": rules.constant(None),
    "array": rules.sequence,
    "object": _object,
    "spread_element": rules.spread,
    "binary_expression": _binary,
    "ternary_expression": rules.conditional(),
    "as_expression": _cast,
    **dict.fromkeys(
        ("parenthesized_expression", "await_expression", "non_null_expression", "satisfies_expression"),
        rules.same_as(),
    ),
    "computed_property_name": rules.same_as(),
    "variable_declarator": _declarator,
    **dict.fromkeys(("public_field_definition", "property_signature", "enum_assignment"), _field),
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
    "export_statement": _export,
    "statement_block": rules.block,
    "for_statement": _counting_loop,
    "for_in_statement": _for_of,
    "while_statement": rules.while_loop,
    "if_statement": rules.conditional(),
    "switch_statement": _switch,
    "catch_clause": rules.may_not_run,
    "return_statement": rules.returned,
    **dict.fromkeys(
        ("function_declaration", "function_expression", "arrow_function", "method_definition"), _function
    ),
    **dict.fromkeys(("generator_function", "generator_function_declaration"), _function),
    **dict.fromkeys(("import_statement", "type_annotation", "type_arguments"), rules.skip),
}
