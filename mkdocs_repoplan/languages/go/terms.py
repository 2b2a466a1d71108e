"""Go's calls, assignments and literals."""

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Module
from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    JoinedTerm,
    ListTerm,
    LoopTerm,
    MapTerm,
    NameTerm,
    PartTerm,
    SiteKind,
    Term,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_SEQUENCES = ("slice_type", "array_type", "implicit_length_array_type")


def _call(lowerer: Lowerer, node: Node) -> Term | None:
    """`f(...)`. The result of `append` is a joined list, and that of `new(T)` has only its type."""
    function, arguments = child(node, "function"), children(child(node, "arguments"))
    if function is None or text(function) in ("new", "make"):
        return None
    if text(function) == "append" and arguments:
        items, *added = map(lowerer.term, arguments)
        return JoinedTerm(*lowerer.origin(node), (items, ListTerm(span_of(node), None, tuple(added))))
    types = children(child(node, "type_arguments"))
    return lowerer.call(
        node, lowerer.term(function), [(None, each) for each in arguments], SiteKind.CALL, types
    )


def _conversion(lowerer: Lowerer, node: Node) -> Term | None:
    """The grammar reads `handlers[i](x)` as a conversion to a generic type. As a statement, it is a call."""
    written, operand = child(node, "type"), child(node, "operand")
    is_statement = node.parent is not None and node.parent.type == "expression_statement"
    if not (is_statement and written and operand and written.type == "generic_type"):
        lowerer.visit_children(node)
        return None
    item = lowerer.call(written, lowerer.unknown(child(written, "type") or written), (), SiteKind.ITEM)
    return lowerer.call(node, item, [(None, operand)])


def _composite(lowerer: Lowerer, node: Node) -> Term | None:
    written, braces = child(node, "type"), child(node, "body")
    return _braces(lowerer, node, braces, written) if written and braces else None


def _braces(lowerer: Lowerer, node: Node, braces: Node, written: Node) -> Term:
    """Lower the braces of a literal of the type `written`. That of a struct is a site."""
    while written.type == "pointer_type":
        written = children(written)[0]
    elements = children(braces)
    if written.type in _SEQUENCES:
        items = [
            _element(lowerer, child(each, "value") or each, child(written, "element")) for each in elements
        ]
        return ListTerm(*lowerer.origin(node), tuple(items))
    if written.type == "map_type":
        pairs = []
        for each in elements:
            value = _element(lowerer, child(each, "value") or each, child(written, "value"))
            pairs.append((lowerer.optional(child(each, "key")), value))
        return MapTerm(*lowerer.origin(node), tuple(pairs))
    if written.type == "struct_type":
        return _unnamed_struct(lowerer, node, elements, written)
    callee = NameTerm(*lowerer.origin(written), text(child(written, "name") or written))
    arguments = [(text(child(each, "key")) or None, child(each, "value") or each) for each in elements]
    return lowerer.call(node, callee, arguments, SiteKind.NEW)


def _unnamed_struct(lowerer: Lowerer, node: Node, elements: list[Node], written: Node) -> Term:
    """Lower the literal of a struct without a name, such as a table's row, as a map of its fields."""
    names = [name for field in children(child(written, 0)) for name in field.children_by_field_name("name")]
    pairs: list[tuple[Term | None, Term]] = []
    for element, name in zip(elements, filter(lambda each: each.is_named, names), strict=False):
        key = child(element, "key") or name
        value = _element(lowerer, child(element, "value") or element, None)
        pairs.append((lowerer.literal(key, text(key)), value))
    return MapTerm(*lowerer.origin(node), tuple(pairs))


def _element(lowerer: Lowerer, node: Node, written: Node | None) -> Term:
    """Lower an element of a slice or map, whose own literal may leave its type out."""
    inner = child(node, 0)
    if inner is not None and inner.type == "literal_value" and written is not None:
        return _braces(lowerer, inner, inner, written)
    return lowerer.term(node)


def _values(lowerer: Lowerer, source: Node | None, count: int) -> list[Term | None]:
    """Return the value of each of `count` targets."""
    values = [lowerer.term(each) for each in children(source)]
    if len(values) == 1 and count > 1:
        return [PartTerm(values[0].span, None, values[0], position) for position in range(count)]
    return [*values, *[None] * count][:count]


def _specification(lowerer: Lowerer, node: Node) -> None:
    """`var a, b T = x, y`, or the same with `const`."""
    names = [each for each in node.children_by_field_name("name") if each.is_named]
    for name, value in zip(names, _values(lowerer, child(node, "value"), len(names)), strict=True):
        lowerer.declare(node, name, value, lowerer.written_type(child(node, "type")))
    if (written := child(node, "type")) and written.type == "struct_type":
        with lowerer.variables.block():
            lowerer.visit(written)


def _field(lowerer: Lowerer, node: Node) -> None:
    """A struct's field. Its tag is a decorator called `tag`, whose argument is the tag's text."""
    tag, reader = child(node, "tag"), lowerer.reader
    for name in node.children_by_field_name("name"):
        lowerer.declare(node, name, None, lowerer.written_type(child(node, "type")))
        if tag is not None:
            result = lowerer.call(tag, NameTerm(span_of(tag), None, "tag"), [(None, tag)], SiteKind.DECORATOR)
            if draft := reader.declared_by.get(name.id):  # A struct without a name has no defined fields.
                lowerer.facts.sites[result.site].decorates = draft.qualname, draft.start
    lowerer.visit(child(node, "type"))


def _assignment(lowerer: Lowerer, node: Node) -> None:
    targets = children(child(node, "left"))
    for target, value in zip(targets, _values(lowerer, child(node, "right"), len(targets)), strict=True):
        if node.type == "short_var_declaration":
            lowerer.declare(node, target, value)
        elif target.type != "identifier":
            lowerer.assign(node, lowerer.term(target), value)
        elif value is not None and text(child(node, "operator")) == "+=":
            lowerer.reassign(node, target, JoinedTerm(span_of(node), None, (lowerer.name(target), value)))
        else:
            lowerer.reassign(node, target, value)


def _range(lowerer: Lowerer, node: Node) -> None:
    if items := lowerer.optional(child(node, "right")):
        pair = LoopTerm(span_of(node), None, items, with_keys=True)
        for position, target in enumerate(children(child(node, "left"))):
            lowerer.declare(node, target, PartTerm(span_of(target), None, pair, position))


def _for(lowerer: Lowerer, node: Node) -> None:
    """Any loop. One that ranges over a ticker's channel goes through no collection."""
    head = children(node)[0]
    items = text(child(head, "right")) if head.type == "range_clause" else ""
    is_ticking = items.endswith(".C") or items.startswith("time.Tick(")
    if is_ticking or head.type not in ("for_clause", "range_clause"):
        rules.note_loop(lowerer, node, is_endless=is_ticking or head.type == "block")
    rules.block(lowerer, node)


def _go(lowerer: Lowerer, node: Node) -> None:
    """`go f()` counts as a call of an outside function `go`, whose argument is the call `f()`."""
    callee = NameTerm(span_of(node.children[0]), lowerer.index_of(Module("go")), "go")
    lowerer.call(node, callee, [(None, each) for each in children(node)])


_conditional = rules.conditional()


def _if(lowerer: Lowerer, node: Node) -> None:
    with lowerer.variables.block():
        lowerer.visit(child(node, "initializer"))
        _conditional(lowerer, node)


def _switch(lowerer: Lowerer, node: Node) -> None:
    with lowerer.variables.block():
        lowerer.visit(child(node, "initializer"))
        subject = lowerer.optional(child(node, "value"))
        for case in children(node):
            if not case.type.endswith("_case"):
                continue
            written = child(case, "value")
            label = lowerer.optional(written)
            test = (subject or label) if label else None
            with lowerer.branch(test, label=subject and label), lowerer.variables.block():
                for statement in children(case)[1 if written else 0 :]:
                    lowerer.visit(statement)


def _function(lowerer: Lowerer, node: Node) -> Term:
    with lowerer.function(node) as function:
        for declaration in children(child(node, "parameters")):
            written = lowerer.written_type(child(declaration, "type"))
            is_variadic = declaration.type == "variadic_parameter_declaration"
            for name in [text(each) for each in declaration.children_by_field_name("name")] or [""]:
                lowerer.parameter(declaration, name, written, is_variadic=is_variadic)
        lowerer.visit(child(node, "body"))
    return function


def _unary(lowerer: Lowerer, node: Node) -> Term | None:
    """`&x` and `*x` stand for `x`."""
    operand = lowerer.visit(child(node, "operand"))
    return operand if text(child(node, "operator")) in ("&", "*") else None


def _expressions(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.term(children(node)[0]) if len(children(node)) == 1 else rules.sequence(lowerer, node)


RULES: dict[str, LoweringRule] = {
    "identifier": rules.name,
    "selector_expression": rules.attribute("operand", "field"),
    "index_expression": rules.item("operand", "index"),
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "composite_literal": _composite,
    "interpreted_string_literal": rules.string(("interpreted_string_literal_content", "escape_sequence")),
    "raw_string_literal": rules.string(("raw_string_literal_content",), raw=True),
    "int_literal": rules.number,
    "float_literal": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "nil": rules.constant(None),
    "binary_expression": rules.binary(choices=()),
    "unary_expression": _unary,
    "expression_list": _expressions,
    "variadic_argument": rules.spread,
    **dict.fromkeys(("parenthesized_expression", "literal_element"), rules.same_as()),
    "var_spec": _specification,
    "const_spec": _specification,
    "field_declaration": _field,
    "short_var_declaration": _assignment,
    "assignment_statement": _assignment,
    "range_clause": _range,
    "block": rules.block,
    "for_statement": _for,
    "go_statement": _go,
    "if_statement": _if,
    "expression_switch_statement": _switch,
    **dict.fromkeys(("type_case", "default_case", "communication_case"), rules.may_not_run),
    "return_statement": rules.returned,
    **dict.fromkeys(("function_declaration", "method_declaration", "func_literal"), _function),
    "import_declaration": rules.skip,
}
