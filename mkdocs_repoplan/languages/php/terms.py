"""PHP's calls, assignments and literals.

A property keeps its `$`, `X::class` is the class itself, and `require` counts as a call of that name.
"""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Within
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
    SiteKind,
    Term,
    UnknownTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_VAR_COMMENT = re.compile(r"@var\s+\??([A-Z]\w*)(?:\|null)?\s+(\$\w+)")
_INCLUDES = tuple(f"{word}{once}_expression" for word in ("require", "include") for once in ("", "_once"))


# Literals and names.


def _string(lowerer: Lowerer, node: Node) -> Term:
    """A string or a heredoc. The parser leaves the ends of a heredoc's lines out of its parts."""
    parts = [lowerer.literal(node, "")]
    row = None
    for part in children(child(node, "value") if node.type in ("heredoc", "nowdoc") else node):
        if row is not None and part.start_point[0] > row:
            parts.append(lowerer.literal(part, "\n"))
        row = part.end_point[0]
        if part.type in ("string_content", "nowdoc_string"):
            parts.append(lowerer.literal(part, text(part)))
        elif part.type == "escape_sequence":
            parts.append(lowerer.literal(part, rules.unescaped(text(part))))
        else:
            parts.append(lowerer.term(part))
    return rules.joined(lowerer, node, parts)


def _array(lowerer: Lowerer, node: Node) -> Term:
    """A list, or a map if any item has a key. There, the items without one are numbered."""
    items = [[lowerer.term(part) for part in children(item)] for item in children(node)]
    if all(len(item) == 1 for item in items):
        return ListTerm(*lowerer.origin(node), tuple(item[0] for item in items))
    pairs: list[tuple[Term | None, Term]] = []
    number = 0
    for written, (*keys, value) in zip(children(node), items, strict=True):
        if keys or text(written).startswith("..."):
            pairs.append((keys[0] if keys else None, value))
        else:
            pairs.append((lowerer.literal(written, number), value))
            number += 1
    return MapTerm(*lowerer.origin(node), tuple(pairs))


def _variable(lowerer: Lowerer, node: Node) -> Term:
    return rules.this(lowerer, node) if text(node) == "$this" else rules.name(lowerer, node)


def _qualified(lowerer: Lowerer, node: Node) -> Term:
    return NameTerm(*lowerer.origin(node), text(node).rpartition("\\")[2])


def _constant(lowerer: Lowerer, node: Node) -> Term:
    """`A::B`, or `A::class`."""
    holder, name = lowerer.term(children(node)[0]), text(child(node, 1))
    return holder if name == "class" else AttributeTerm(*lowerer.origin(node), holder, name)


def _property(lowerer: Lowerer, node: Node) -> Term | None:
    """`$a->b`. The `value` of an enum's case is what the case is declared with."""
    of, label = children(node)[0], children(node)[-1]
    holder = lowerer.term(of)
    if label.type != "name":
        return None
    if text(label) == "value" and of.type == "class_constant_access_expression":
        return holder
    return AttributeTerm(*lowerer.origin(node), holder, f"${text(label)}")


# Calls.


def _arguments(node: Node) -> list[tuple[str | None, Node]]:
    """Return the arguments of a call, a `new` or an attribute."""
    brackets = next((each for each in children(node) if each.type == "arguments"), None)
    given = [each for each in children(brackets) if each.type == "argument"]
    return [(text(child(each, "name")) or None, children(each)[-1]) for each in given]


def _function_call(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.call(node, lowerer.term(children(node)[0]), _arguments(node))


def _method_call(lowerer: Lowerer, node: Node) -> Term:
    """`$a->b(...)` or `A::b(...)`."""
    holder, label = lowerer.term(children(node)[0]), child(node, "name")
    is_named = label is not None and label.type == "name"
    callee = rules.method(lowerer, node, holder, label) if label and is_named else lowerer.unknown(node)
    return lowerer.call(node, callee, _arguments(node))


def _new(lowerer: Lowerer, node: Node) -> Term | None:
    made = children(node)[0]
    if made.type == "anonymous_class":
        return lowerer.visit(made)
    return lowerer.call(node, lowerer.term(made), _arguments(node), SiteKind.NEW)


def _attribute(lowerer: Lowerer, node: Node) -> Term:
    """One attribute in `#[A(...), B]`. A definition knows only the whole list of them."""
    whole_list = (node.parent and node.parent.parent) or node
    return lowerer.decorator(whole_list, _function_call(lowerer, node))


def _include(lowerer: Lowerer, node: Node) -> Term:
    callee = NameTerm(span_of(node), lowerer.index_of("require"), "require")
    return lowerer.call(node, callee, [(None, each) for each in children(node)])


_conditional = rules.conditional(then="body")


def _ternary(lowerer: Lowerer, node: Node) -> Term | None:
    """`a ? b : c`, or `a ?: c`."""
    if child(node, "body"):
        return _conditional(lowerer, node)
    return rules.first_of(lowerer, node, [lowerer.term(each) for each in children(node)])


# Statements.


def _bind(lowerer: Lowerer, node: Node, target: Node, value: Term | None) -> None:
    """Give a value to the target of an assignment or a loop."""
    if target.type == "variable_name":
        lowerer.declare(node, target, value, _commented_type(lowerer, node, target))
    elif target.type == "list_literal":
        is_by_position = "=>" not in text(target)
        for position, part in enumerate(children(target)):
            taken = PartTerm(span_of(part), None, value, position) if value and is_by_position else None
            _bind(lowerer, node, part, taken)
    elif target.type == "subscript_expression" and len(children(target)) == 1 and value is not None:
        rules.grow_list(lowerer, node, children(target)[0], ListTerm(value.span, None, (value,)))
    else:
        lowerer.assign(node, lowerer.term(target), value)


def _commented_type(lowerer: Lowerer, node: Node, variable: Node) -> Term | None:
    """Return the class that `/** @var Route $route */` states, above the assignment of that variable."""
    comment = node.parent and node.parent.prev_named_sibling
    stated = _VAR_COMMENT.search(text(comment)) if comment and comment.type == "comment" else None
    if comment is None or stated is None or stated[2] != text(variable):
        return None
    return UnknownTerm(span_of(comment), lowerer.index_of(Within(lowerer.around.owner, stated[1])))


def _assignment(lowerer: Lowerer, node: Node) -> Term | None:
    """`$a = b`, `$a .= b` or `$a ??= b`."""
    target, value = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is None or value is None:
        return None
    operator = text(child(node, "operator"))
    if operator in (".=", "??=") and target.type == "variable_name":
        both = (lowerer.name(target), value)
        value = (JoinedTerm if operator == ".=" else ChoiceTerm)(span_of(node), None, both)
    elif operator not in ("", "??="):
        value = lowerer.unknown(node)
    _bind(lowerer, node, target, value)
    return value


def _foreach(lowerer: Lowerer, node: Node) -> None:
    source, target, *body = children(node)
    with_keys = target.type == "pair"
    item = LoopTerm(span_of(target), None, lowerer.term(source), with_keys)
    if with_keys:
        for position, part in enumerate(children(target)):
            _bind(lowerer, part, part, PartTerm(span_of(part), None, item, position))
    else:
        _bind(lowerer, target, target, item)
    for statement in body:
        lowerer.visit(statement)


def _if(lowerer: Lowerer, node: Node, alternatives: list[Node] | None = None) -> None:
    if alternatives is None:
        alternatives = node.children_by_field_name("alternative")
    test = lowerer.optional(child(node, "condition"))
    with lowerer.branch(test):
        lowerer.visit(child(node, "body"))
    if alternatives:
        with lowerer.branch(test, holds=False):
            if alternatives[0].type == "else_if_clause":
                _if(lowerer, alternatives[0], alternatives[1:])
            else:
                lowerer.visit(alternatives[0])


def _switch(lowerer: Lowerer, node: Node) -> Term:
    """`switch`, or `match`, whose value is that of any arm."""
    subject = lowerer.optional(child(node, "condition"))
    options = []
    for arm in children(child(node, "body")):
        written = child(arm, "value") or child(arm, "conditional_expressions")
        label = lowerer.optional(written)
        with lowerer.branch(label and subject, label=label):
            options += [lowerer.visit(part) for part in children(arm) if part != written]
    return ChoiceTerm(*lowerer.origin(node), tuple(filter(None, options)))


def _return(lowerer: Lowerer, node: Node) -> None:
    """Outside a function, `return` gives what the file exports, as files of settings do."""
    value = lowerer.optional(child(node, 0))
    if lowerer.around.body is not None:
        lowerer.add_result(value)
    elif value is not None:
        index = lowerer.assign(node, NameTerm(span_of(node), None, EXPORTED), value)
        lowerer.facts.variables[EXPORTED] = (index,)


# Definitions.


def _members(lowerer: Lowerer, node: Node) -> None:
    """The properties or constants of one declaration."""
    lowerer.visit(child(node, "attributes"))
    written_type = lowerer.written_type(child(node, "type"))
    for element in children(node):
        if element.type in ("property_element", "const_element"):
            lowerer.declare(node, children(element)[0], lowerer.optional(child(element, 1)), written_type)


def _enum_case(lowerer: Lowerer, node: Node) -> None:
    lowerer.declare(node, child(node, "name") or node, lowerer.optional(child(node, "value")))


def _parameter(lowerer: Lowerer, node: Node) -> None:
    """A parameter. With a visibility, that of a constructor is a property too."""
    name, written_type = text(child(node, "name")).lstrip("&"), lowerer.written_type(child(node, "type"))
    value = lowerer.parameter(
        node,
        name,
        written_type,
        lowerer.optional(child(node, "default_value")),
        decorators=[each for group in children(child(node, "attributes")) for each in children(group)],
        is_variadic=node.type == "variadic_parameter",
    )
    # A named argument leaves the `$` out.
    lowerer.facts.bodies[lowerer.around.body or 0].parameters[-1].name = name.lstrip("$")
    if node.type == "property_promotion_parameter":
        index = lowerer.assign(node, NameTerm(span_of(node), None, name), value, written_type)
        lowerer.facts.variables[f"{lowerer.around.owner.rpartition('.')[0]}.{name}"] = (index,)


def _function(lowerer: Lowerer, node: Node) -> Term:
    lowerer.visit(child(node, "attributes"))
    with lowerer.function(node) as function:
        for parameter in children(child(node, "parameters")):
            _parameter(lowerer, parameter)
        value = lowerer.visit(child(node, "body"))
        if node.type == "arrow_function":
            lowerer.add_result(value)
    return function


RULES: dict[str, LoweringRule] = {
    **dict.fromkeys(("name", "relative_scope"), rules.name),
    "variable_name": _variable,
    **dict.fromkeys(("qualified_name", "relative_name"), _qualified),
    "class_constant_access_expression": _constant,
    **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), _property),
    "scoped_property_access_expression": rules.attribute("scope", "name"),
    "subscript_expression": rules.item(0, 1),
    "function_call_expression": _function_call,
    **dict.fromkeys(
        ("member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression"), _method_call
    ),
    "object_creation_expression": _new,
    "anonymous_class": rules.block,
    "attribute": _attribute,
    **dict.fromkeys(_INCLUDES, _include),
    **dict.fromkeys(("string", "encapsed_string", "heredoc", "nowdoc"), _string),
    "integer": rules.number,
    "float": rules.number,
    "boolean": lambda lowerer, node: lowerer.literal(node, text(node).lower() == "true"),
    "null": rules.constant(None),
    "array_creation_expression": _array,
    "variadic_unpacking": rules.spread,
    "binary_expression": rules.binary(joins=(".",), choices=("??",)),
    "conditional_expression": _ternary,
    **dict.fromkeys(("parenthesized_expression", "clone_expression", "by_ref"), rules.same_as()),
    "cast_expression": rules.same_as("value"),
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    "foreach_statement": _foreach,
    "if_statement": _if,
    **dict.fromkeys(("switch_statement", "match_expression"), _switch),
    "catch_clause": rules.may_not_run,
    "return_statement": _return,
    **dict.fromkeys(("property_declaration", "const_declaration"), _members),
    "enum_case": _enum_case,
    **dict.fromkeys(
        ("function_definition", "method_declaration", "anonymous_function", "arrow_function"), _function
    ),
    **dict.fromkeys(("namespace_use_declaration", "use_declaration"), rules.skip),
}
