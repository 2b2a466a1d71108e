"""Python's calls, assignments and literals."""

from tree_sitter import Node

from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    JoinedTerm,
    ListTerm,
    LiteralTerm,
    LoopTerm,
    MapTerm,
    PartTerm,
    SiteKind,
    Term,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_SPLATS = frozenset({"list_splat_pattern", "dictionary_splat_pattern"})


def _string(lowerer: Lowerer, node: Node) -> Term:
    opening, *inside, _ = node.children
    prefix = text(opening).lower()
    if len(inside) == 1 and inside[0].type == "string_content":  # Most strings, which need no joining.
        return lowerer.literal(node, _content(inside[0], prefix))
    parts = [lowerer.literal(node, "")]
    for part in inside:
        if part.type == "string_content":
            parts.append(lowerer.literal(part, _content(part, prefix)))
        elif part.type == "interpolation":
            parts.append(lowerer.term(child(part, 0) or part))
    return rules.joined(lowerer, node, parts)


def _content(part: Node, prefix: str) -> str:
    """Return the text that a part of a string stands for, given the letters before the string's quote."""
    content = text(part) if "r" in prefix else rules.unescaped(text(part))
    return content.replace("{{", "{").replace("}}", "}") if "f" in prefix else content


def _statement(lowerer: Lowerer, node: Node) -> None:
    """An expression on its own. A docstring is passed over."""
    for part in node.named_children:
        if part.type != "string":
            lowerer.visit(part)


def _arguments(node: Node | None) -> list[tuple[str | None, Node]]:
    """Return the arguments in brackets. The keyword of `**options` is `**`."""
    if node is not None and node.type == "generator_expression":
        return [(None, node)]
    found: list[tuple[str | None, Node]] = []
    for argument in children(node):
        kind = argument.type
        if kind == "keyword_argument":
            found.append((text(child(argument, "name")), child(argument, "value") or argument))
        elif kind == "dictionary_splat":
            found.append(("**", child(argument, 0) or argument))
        else:
            found.append((None, argument))
    return found


def _call(lowerer: Lowerer, node: Node) -> Term | None:
    function = child(node, "function")
    if function is None:
        return None
    callee = lowerer.term(function)
    result = lowerer.call(node, callee, _arguments(child(node, "arguments")))
    if type(callee) is AttributeTerm and callee.name in ("append", "insert", "extend"):
        given, holder = lowerer.facts.sites[result.site].arguments[-1:], child(function, "object")
        if given and holder is not None:
            added = given[0] if callee.name == "extend" else ListTerm(result.span, None, given)
            rules.grow_list(lowerer, node, holder, added)
    return result


def _subscript(lowerer: Lowerer, node: Node) -> Term:
    """`x[i]`, or a type such as `Annotated[User, Depends(login)]`."""
    of, *keys = children(node)
    if node.type == "generic_type":
        keys = children(keys[0])
    return lowerer.call(node, lowerer.term(of), [(None, key) for key in keys], SiteKind.ITEM)


_sum = rules.binary()


def _operator(lowerer: Lowerer, node: Node) -> Term | None:
    """`a + b`. Formatting with `%` counts as a call of the text's method `__mod__`."""
    left, right = child(node, "left"), child(node, "right")
    if text(child(node, "operator")) == "%" and left and right and left.type.endswith("string"):
        return lowerer.call(
            node, AttributeTerm(span_of(left), None, lowerer.term(left), "__mod__"), [(None, right)]
        )
    return _sum(lowerer, node)


def _comparison(lowerer: Lowerer, node: Node) -> Term | None:
    """`a == b`. `name in environ` counts as a call of `__contains__`, so that each read is a site."""
    operands = children(node)
    is_membership = len(operands) == 2 and text(child(node, "operators")).endswith("in")
    if is_membership and text(operands[1]).endswith("environ"):
        left, right = operands
        callee = AttributeTerm(span_of(node), None, lowerer.term(right), "__contains__")
        return lowerer.call(node, callee, [(None, left)])
    return rules.comparison(lowerer, node)


def _negative(lowerer: Lowerer, node: Node) -> Term | None:
    operand = lowerer.visit(child(node, "argument"))
    if text(node).startswith("-") and type(operand) is LiteralTerm and isinstance(operand.value, int | float):
        return lowerer.literal(node, -operand.value)
    return None


def _dictionary(lowerer: Lowerer, node: Node) -> Term:
    pairs: list[tuple[Term | None, Term]] = []
    for pair in children(node):
        pairs.append((lowerer.optional(child(pair, "key")), lowerer.term(child(pair, "value") or pair)))
    return MapTerm(*lowerer.origin(node), tuple(pairs))


def _bind(
    lowerer: Lowerer, node: Node, target: Node, value: Term | None, annotation: Term | None = None
) -> None:
    """Give a value to the target of an assignment, a loop or a `with`."""
    if target.type == "identifier":
        lowerer.declare(node, target, value, annotation)
    elif target.type in _UNPACKING:
        for position, part in enumerate(children(target)):
            _bind(lowerer, node, part, value and PartTerm(span_of(part), None, value, position))
    else:
        lowerer.assign(node, lowerer.term(target), value, annotation)


def _assignment(lowerer: Lowerer, node: Node) -> Term | None:
    annotation = lowerer.optional(child(node, "type"))
    value = lowerer.optional(child(node, "right") or child(node, "value"))
    if target := child(node, "left") or child(node, "name"):
        _bind(lowerer, node, target, value, annotation)
    return value


def _annotation(lowerer: Lowerer, node: Node) -> Term | None:
    """A type. In quotes it is no text, and the resolver has read it."""
    inner = child(node, 0)
    return None if inner is None or inner.type == "string" else lowerer.visit(inner)


def _augmented(lowerer: Lowerer, node: Node) -> None:
    target, value = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is None or value is None:
        return
    before = lowerer.term(target)
    is_sum = text(child(node, "operator")) == "+="
    after = JoinedTerm(span_of(node), None, (before, value)) if is_sum else lowerer.unknown(node)
    if target.type == "identifier":
        lowerer.reassign(node, target, after)
    else:
        lowerer.assign(node, before, after)


def _bind_loop(lowerer: Lowerer, node: Node) -> None:
    target, items = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is not None and items is not None:
        _bind(lowerer, target, target, LoopTerm(span_of(target), None, items))


def _for(lowerer: Lowerer, node: Node) -> None:
    _bind_loop(lowerer, node)
    lowerer.visit(child(node, "body"))
    lowerer.visit(child(node, "alternative"))


def _comprehension(lowerer: Lowerer, node: Node) -> Term:
    """`[f(x) for x in xs]` is a list whose one item depends on the loop."""
    body, *clauses = children(node)
    with lowerer.variables.block():
        for clause in clauses:
            lowerer.visit(clause)
        return ListTerm(*lowerer.origin(node), (lowerer.term(body),))


def _as_pattern(lowerer: Lowerer, node: Node) -> None:
    """`with x as name` takes `name` for `x` itself. The name of a caught exception is left unknown."""
    source, target = children(node)[0], children(node)[-1]
    value = lowerer.term(source)
    is_with = node.parent is not None and node.parent.type == "with_item"
    _bind(lowerer, node, child(target, 0) or target, value if is_with else None)


def _if(lowerer: Lowerer, node: Node, alternatives: list[Node] | None = None) -> None:
    if alternatives is None:
        alternatives = node.children_by_field_name("alternative")
    test = lowerer.optional(child(node, "condition"))
    with lowerer.branch(test):
        lowerer.visit(child(node, "consequence"))
    if alternatives:
        with lowerer.branch(test, holds=False):
            if alternatives[0].type == "elif_clause":
                _if(lowerer, alternatives[0], alternatives[1:])
            else:
                lowerer.visit(alternatives[0])


def _match(lowerer: Lowerer, node: Node) -> None:
    subject = lowerer.optional(child(node, "subject"))
    for case in children(child(node, "body")):
        with lowerer.branch(subject, label=lowerer.written_type(child(case, 0))):
            lowerer.visit(child(case, "consequence"))


def _function(lowerer: Lowerer, node: Node) -> Term:
    parameters = [each for each in children(child(node, "parameters")) if not each.type.endswith("separator")]
    draft = lowerer.reader.defined.get(node.id)
    if draft is not None and len(parameters) > len(draft.parameters):
        parameters = parameters[1:]  # The receiver, which takes no argument.
    # Annotations and defaults are evaluated outside the function.
    written = [(lowerer.optional(child(p, "type")), lowerer.optional(child(p, "value"))) for p in parameters]
    with lowerer.function(node) as function:
        for parameter, (annotation, default) in zip(parameters, written, strict=True):
            label = parameter if parameter.type in ("identifier", *_SPLATS) else child(parameter, 0)
            name = text(label)
            lowerer.parameter(parameter, name.lstrip("*"), annotation, default, is_variadic=name[:1] == "*")
        value = lowerer.visit(child(node, "body"))
        if node.type == "lambda":
            lowerer.add_result(value)
    return function


def _class(lowerer: Lowerer, node: Node) -> None:
    header, draft = child(node, "superclasses"), lowerer.reader.defined.get(node.id)
    if header is not None and draft is not None:
        result = lowerer.call(header, lowerer.unknown(header), _arguments(header), SiteKind.HEADER)
        lowerer.facts.sites[result.site].decorates = draft.qualname, draft.start
    lowerer.visit(child(node, "body"))


RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "attribute": rules.attribute("object", "attribute"),
    "call": _call,
    "subscript": _subscript,
    "generic_type": _subscript,
    "type": _annotation,
    "decorator": lambda lowerer, node: lowerer.decorator(node, lowerer.term(children(node)[0])),
    "string": _string,
    "concatenated_string": lambda lowerer, node: rules.joined(
        lowerer, node, map(lowerer.term, children(node))
    ),
    "integer": rules.number,
    "float": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "none": rules.constant(None),
    "unary_operator": _negative,
    "binary_operator": _operator,
    "boolean_operator": rules.binary(),
    "comparison_operator": _comparison,
    "conditional_expression": rules.conditional(1, 0, 2),
    "dictionary": _dictionary,
    "list_splat": rules.spread,
    "dictionary_splat": rules.spread,
    **dict.fromkeys(("list", "tuple", "set", "expression_list"), rules.sequence),
    **dict.fromkeys(
        ("list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension"),
        _comprehension,
    ),
    **dict.fromkeys(("parenthesized_expression", "await"), rules.same_as()),
    "expression_statement": _statement,
    "assignment": _assignment,
    "named_expression": _assignment,
    "augmented_assignment": _augmented,
    "as_pattern": _as_pattern,
    "for_statement": _for,
    "while_statement": rules.while_loop,
    "for_in_clause": _bind_loop,
    "if_statement": _if,
    "match_statement": _match,
    "except_clause": rules.may_not_run,
    "return_statement": rules.returned,
    "yield": rules.returned,
    "function_definition": _function,
    "lambda": _function,
    "class_definition": _class,
    **dict.fromkeys(("import_statement", "import_from_statement", "future_import_statement"), rules.skip),
}
