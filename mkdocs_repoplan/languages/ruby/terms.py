"""Ruby's calls, assignments and literals.

Whatever follows a dot is a call, so an outside name reads `Rails.application().routes().draw`. In a class,
a call without a receiver goes to `self`: `has_many` in a model is `ActiveRecord.Base.has_many`. A symbol
counts as a text, and `X.new` as a construction of `X`.
"""

from collections.abc import Sequence
from itertools import zip_longest

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Call, Expr, Instance, Member, This, TypeOf
from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer, LoweringRule
from mkdocs_repoplan.languages.lowering.terms import (
    AttributeTerm,
    ChoiceTerm,
    JoinedTerm,
    ListTerm,
    LoopTerm,
    MapTerm,
    NameTerm,
    PartTerm,
    ResultTerm,
    SiteFact,
    SiteKind,
    Term,
    ThisTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_UNCHANGED = frozenset({"freeze", "dup", "clone", "with_indifferent_access"})
_LOOPS = frozenset({"each", "each_pair", "each_with_index", "map", "flat_map"})
_SYMBOLS = frozenset({"hash_key_symbol", "simple_symbol"})
_UNPACKING = frozenset({"left_assignment_list", "destructured_left_assignment", "destructured_parameter"})


# Literals.


def _string(lowerer: Lowerer, node: Node, content: Node | None = None) -> Term:
    """A string, a quoted symbol or a regular expression. A heredoc has its `content` elsewhere."""
    parts = [lowerer.literal(node, "")]
    for part in (content or node).named_children:
        if part.type == "interpolation":
            parts.append(_statements(lowerer, part) or lowerer.unknown(part))
        elif part.type == "escape_sequence" and node.type != "regex":
            parts.append(lowerer.literal(part, rules.unescaped(text(part))))
        elif part.type != "heredoc_end":
            parts.append(lowerer.literal(part, text(part)))
    return rules.joined(lowerer, node, parts)


def _heredoc(lowerer: Lowerer, node: Node) -> Term | None:
    """`<<~SQL`. Its text starts on the next line, or after that of an earlier heredoc of the same line."""
    root, label = node, text(node).strip("<~-'\"`")
    while root.parent is not None:
        root = root.parent
    body = _heredoc_below(root, node)
    while body is not None and text(body.children[-1]).strip() != label:
        body = _heredoc_below(root, body)
    return body and _string(lowerer, node, body)


def _heredoc_below(root: Node, above: Node) -> Node | None:
    row = above.end_point[0] + 1
    node = root.descendant_for_point_range((row, 0), (row, 1))
    while node is not None and node.type != "heredoc_body":
        node = node.parent
    return node if node is not None and node.end_byte > above.end_byte else None


def _symbol(lowerer: Lowerer, node: Node) -> Term:
    return lowerer.literal(node, text(node).strip(":"))


def _pair(lowerer: Lowerer, node: Node) -> tuple[Term | None, Term]:
    """`key => value`, `key: value`, `key:` for a variable of that name, or `**others`."""
    key, value = child(node, "key"), child(node, "value")
    if key is None:
        return None, lowerer.term(node)
    return lowerer.term(key), lowerer.term(value) if value else lowerer.name(key)


def _hash(lowerer: Lowerer, node: Node) -> Term:
    return MapTerm(*lowerer.origin(node), tuple(_pair(lowerer, pair) for pair in children(node)))


# Calls.


def _self(lowerer: Lowerer, node: Node, expr: Expr | None) -> Term:
    """Return `self`, which is the class except inside an instance method."""
    if type(expr) is This and not lowerer.variables.find("self"):
        expr = TypeOf(expr)
    start = node.start_point
    return ThisTerm(span_of(node) if node.type == "self" else (*start, *start), lowerer.index_of(expr))


def _bare_callee(lowerer: Lowerer, call: Node, label: Node) -> Term:
    """Return what a call without a receiver calls: a method of `self`, or at the top of a file a name."""
    expr = lowerer.reader.expressions.get(call.id)
    if type(expr) is Instance:
        return _self(lowerer, label, expr.of)  # `new`
    called = expr.of if type(expr) is Call else None
    if type(called) is Member and label.type == "super":
        return ThisTerm(span_of(label), lowerer.index_of(called.of))
    if type(called) is Member:
        return rules.method(lowerer, call, _self(lowerer, label, called.of), label)
    return NameTerm(span_of(label), lowerer.index_of(called), text(label))


def _identifier(lowerer: Lowerer, node: Node) -> Term:
    """A local variable, or else a call without arguments."""
    expr = lowerer.reader.expressions.get(node.id)
    if lowerer.variables.find(text(node)) or not isinstance(expr, Call | Instance):
        return lowerer.name(node)
    kind = SiteKind.NEW if type(expr) is Instance else SiteKind.CALL
    return lowerer.call(node, _bare_callee(lowerer, node, node), kind=kind)


def _call(lowerer: Lowerer, node: Node) -> Term | None:
    written, label = child(node, "receiver"), child(node, "method")
    receiver, name = lowerer.optional(written), text(label)
    if receiver is not None and name in _UNCHANGED:
        return receiver
    if receiver is not None and name == "class":
        return ThisTerm(*lowerer.origin(node)) if type(receiver) is ThisTerm else None
    block = child(node, "block")
    if receiver is None and block is not None and name in ("lambda", "proc"):
        return lowerer.term(block)
    if receiver is None:
        callee = _bare_callee(lowerer, node, label or node)
    elif label is None or name == "new":
        callee = receiver
    else:
        callee = rules.method(lowerer, node, receiver, label)
    result = ResultTerm(*lowerer.origin(node), len(lowerer.facts.sites))
    with lowerer.site(node, callee, SiteKind.NEW if name == "new" else SiteKind.CALL) as site:
        _add_arguments(lowerer, node, site)
        if block is not None:
            site.arguments += (_function(lowerer, block, _loop_values(block, receiver, name)),)
    if written is not None and name in ("push", "append"):
        rules.grow_list(lowerer, node, written, ListTerm(result.span, None, site.arguments))
    return result


def _loop_values(block: Node, receiver: Term | None, method: str) -> list[Term]:
    """Return the values of a block's parameters in `each { |key, value| }` and `each_with_index`."""
    parameters = children(child(block, "parameters"))
    if receiver is None or len(parameters) < 2 or method not in _LOOPS:
        return []
    item = LoopTerm(span_of(parameters[0]), None, receiver)
    if method == "each_with_index":
        return [item]
    return [PartTerm(span_of(each), None, item, position) for position, each in enumerate(parameters)]


def _add_arguments(lowerer: Lowerer, call: Node, site: SiteFact) -> None:
    """Pairs whose key is a symbol are keywords. Other pairs make one hash, and `&block` comes last."""
    positional, pairs, blocks = [], [], []
    for argument in children(child(call, "arguments")):
        key = child(argument, "key")
        if argument.type == "block_argument":
            blocks.append(child(argument, 0))
        elif argument.type == "hash_splat_argument":
            site.keywords["**"] = lowerer.term(child(argument, 0) or argument)
        elif argument.type != "pair":
            positional.append(lowerer.term(argument))
        elif key is not None and key.type in _SYMBOLS:
            site.keywords[text(key).strip(":")] = _pair(lowerer, argument)[1]
        else:
            pairs.append(_pair(lowerer, argument))
    if pairs:
        positional.append(MapTerm(span_of(child(call, "arguments") or call), None, tuple(pairs)))
    site.arguments = (*positional, *(lowerer.term(block) for block in blocks if block))


def _scoped(lowerer: Lowerer, node: Node) -> Term:
    """`A::B`, or `::B`."""
    holder, name = lowerer.optional(child(node, "scope")), text(child(node, "name"))
    return (
        AttributeTerm(*lowerer.origin(node), holder, name)
        if holder
        else NameTerm(*lowerer.origin(node), name)
    )


def _instance_variable(lowerer: Lowerer, node: Node) -> Term:
    expr = lowerer.reader.expressions.get(node.id)
    holder = _self(lowerer, node, expr.of if type(expr) is Member else None)
    return AttributeTerm(*lowerer.origin(node), holder, text(node))


_operator = rules.binary()


def _binary(lowerer: Lowerer, node: Node) -> Term | None:
    """An operator, of which `<<` adds to a list."""
    left, right = child(node, "left"), child(node, "right")
    if left and right and left.type == "identifier" and text(child(node, "operator")) == "<<":
        lowerer.visit(left)
        rules.grow_list(lowerer, node, left, ListTerm(span_of(right), None, (lowerer.term(right),)))
        return None
    return _operator(lowerer, node)


# Statements.


def _statements(lowerer: Lowerer, node: Node) -> Term | None:
    """Statements, whose value is that of the last."""
    value = None
    for statement in children(node):
        lowered = lowerer.visit(statement)
        if statement.type not in ("rescue", "ensure"):
            value = lowered
    return value


def _bind(lowerer: Lowerer, node: Node, target: Node, value: Term | None) -> None:
    """Give a value to the target of an assignment or a loop. A block shares the variables around it."""
    holder = child(target, "receiver")
    if target.type == "identifier" and lowerer.variables.find(text(target)):
        lowerer.reassign(node, target, value)
    elif target.type in ("identifier", "constant"):
        lowerer.declare(node, target, value)
    elif target.type in _UNPACKING:
        for position, part in enumerate(children(target)):
            _bind(lowerer, node, part, value and PartTerm(span_of(part), None, value, position))
    elif holder is not None:
        name = text(child(target, "method"))
        lowerer.assign(node, AttributeTerm(span_of(target), None, lowerer.term(holder), name), value)
    else:
        lowerer.assign(node, lowerer.term(target), value)


def _assignment(lowerer: Lowerer, node: Node) -> Term | None:
    """`a = b`, `a += b` or `a ||= b`."""
    target, value = child(node, "left"), lowerer.optional(child(node, "right"))
    if target is None or value is None:
        return None
    operator = text(child(node, "operator"))
    if operator and target.type == "identifier" and lowerer.variables.find(text(target)):
        both = (lowerer.name(target), value)
        value = (JoinedTerm if operator == "+=" else ChoiceTerm)(span_of(node), None, both)
    elif operator not in ("", "||="):
        value = lowerer.unknown(node)
    _bind(lowerer, node, target, value)
    return value


def _for(lowerer: Lowerer, node: Node) -> None:
    target, items = child(node, "pattern"), lowerer.optional(child(node, "value"))
    if target is not None and items is not None:
        _bind(lowerer, target, target, LoopTerm(span_of(target), None, items))
    lowerer.visit(child(node, "body"))


def _case(lowerer: Lowerer, node: Node) -> Term:
    subject = lowerer.optional(child(node, "value"))
    options = []
    for arm in children(node)[1 if subject else 0 :]:
        labels = [lowerer.term(pattern) for pattern in arm.children_by_field_name("pattern")]
        label = labels[0] if len(labels) == 1 else None
        # Without a subject, the label is itself the test.
        with lowerer.branch(label and (subject or label), label=subject and label):
            options.append(lowerer.optional(arm if arm.type == "else" else child(arm, "body")))
    return ChoiceTerm(*lowerer.origin(node), tuple(filter(None, options)))


def _return(lowerer: Lowerer, node: Node) -> None:
    values = [lowerer.term(each) for each in children(child(node, 0))]
    if values:
        lowerer.add_result(values[0] if len(values) == 1 else ListTerm(span_of(node), None, tuple(values)))


# Definitions.


def _function(lowerer: Lowerer, node: Node, given: Sequence[Term] = ()) -> Term:
    """A method, a block or a lambda. `given` are the values of its first parameters, where they are known.

    An instance method declares `self`, by which `_self` knows it.
    """
    body = child(node, "body")
    if node.type == "lambda" and body is not None:
        body = child(body, "body")
    with lowerer.function(node) as function:
        if node.type == "method" and not _is_in_singleton_class(node):
            lowerer.variables.declare("self", None)
        for parameter, known in zip_longest(children(child(node, "parameters")), given):
            name = text(parameter if parameter.type == "identifier" else child(parameter, "name"))
            default = lowerer.optional(child(parameter, "value"))
            value = lowerer.parameter(parameter, name, None, default, is_variadic="splat" in parameter.type)
            if known or parameter.type in _UNPACKING:
                _bind(lowerer, parameter, parameter, known or value)
        lowerer.add_result(lowerer.visit(body))
    return function


def _is_in_singleton_class(method: Node) -> bool:
    holder = method.parent and method.parent.parent
    return holder is not None and holder.type == "singleton_class"


def _class(lowerer: Lowerer, node: Node) -> None:
    lowerer.visit(child(node, "superclass"))
    lowerer.visit(child(node, "body"))


RULES: dict[str, LoweringRule] = {
    **dict.fromkeys(("identifier", "super"), _identifier),
    "constant": rules.name,
    "scope_resolution": _scoped,
    "self": lambda lowerer, node: _self(lowerer, node, lowerer.reader.expressions.get(node.id)),
    "instance_variable": _instance_variable,
    "call": _call,
    "element_reference": rules.item("object", 1),
    **dict.fromkeys(("string", "bare_string", "bare_symbol", "delimited_symbol", "regex"), _string),
    "chained_string": lambda lowerer, node: rules.joined(lowerer, node, map(lowerer.term, children(node))),
    "heredoc_beginning": _heredoc,
    **dict.fromkeys(_SYMBOLS, _symbol),
    "integer": rules.number,
    "float": rules.number,
    "true": rules.constant(True),
    "false": rules.constant(False),
    "nil": rules.constant(None),
    **dict.fromkeys(("array", "string_array", "symbol_array", "right_assignment_list"), rules.sequence),
    "hash": _hash,
    "splat_argument": rules.spread,
    "hash_splat_argument": rules.spread,
    "binary": _binary,
    **dict.fromkeys(("body_statement", "block_body", "begin", "then", "else"), _statements),
    **dict.fromkeys(("parenthesized_statements", "pattern", "in"), _statements),
    "assignment": _assignment,
    "operator_assignment": _assignment,
    **dict.fromkeys(("if", "elsif", "conditional"), rules.conditional()),
    "unless": rules.conditional(negated=True),
    "if_modifier": rules.conditional(then="body"),
    "unless_modifier": rules.conditional(then="body", negated=True),
    "case": _case,
    "for": _for,
    "rescue": rules.may_not_run,
    "return": _return,
    **dict.fromkeys(("method", "singleton_method", "block", "do_block", "lambda"), _function),
    **dict.fromkeys(("class", "module"), _class),
    **dict.fromkeys(("heredoc_body", "alias", "undef"), rules.skip),
}
