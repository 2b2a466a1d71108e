"""Lowers Rust's macro calls and attributes, whose arguments the grammar leaves as loose tokens.

    sqlx::query!("SELECT 1")         a call of `sqlx.query`
    #[get("/boats", rank = 2)]       a decorator with one argument and the keyword `rank`
    #[arg(long, short('n'))]         a decorator with the keywords `long` (true) and `short`

A macro that no `use` names, such as one from `#[macro_use] extern crate`, keeps its bare name.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Expr, Module, dotted, last_name
from mkdocs_repoplan.languages.lowering import rules
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer
from mkdocs_repoplan.languages.lowering.terms import (
    ListTerm,
    LiteralTerm,
    NameTerm,
    ResultTerm,
    SiteFact,
    Span,
    Term,
    UnknownTerm,
    VariableTerm,
    span_of,
)
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_ARGUMENT_LISTS = ("tuple_expression", "parenthesized_expression", "array_expression")
_CAPTURED = re.compile(r"\{([A-Za-z_]\w*)[:}]")
_PATH = re.compile(r"\w+(?:::\w+)*")


def macro_call(lowerer: Lowerer, node: Node) -> Term:
    """`name!(...)`. `vec!` is a list, and `concat!` a joined text."""
    path, tokens = child(node, "macro") or node, node.children[-1]
    arguments = _parsed_arguments(lowerer, tokens)
    if arguments is not None and text(path) == "vec":
        return ListTerm(*lowerer.origin(node), tuple(map(lowerer.term, arguments)))
    if arguments is not None and text(path) == "concat":
        return rules.joined(lowerer, node, map(lowerer.term, arguments))
    index = len(lowerer.facts.sites)
    with lowerer.site(node, _macro_name(lowerer, path)) as site:
        if arguments is None:
            site.arguments = tuple(_value(lowerer, each) for each in _split(tokens))
            lowerer.visit(lowerer.reader.embedded.get(tokens.id))
        else:
            _add_arguments(lowerer, site, arguments)
        if text(path) == "format":
            _add_captured_names(lowerer, site)
    return ResultTerm(*lowerer.origin(node), index)


def _parsed_arguments(lowerer: Lowerer, tokens: Node) -> list[Node] | None:
    """Return a macro's arguments, if the `Reader` could parse them as expressions."""
    parsed = lowerer.reader.embedded.get(tokens.id)
    statement = parsed and child(parsed, 0)
    inside = statement and child(statement, 0)
    is_list = inside is not None and inside.type in _ARGUMENT_LISTS and inside.start_byte == tokens.start_byte
    return children(inside) if is_list else None


def _add_arguments(lowerer: Lowerer, site: SiteFact, arguments: list[Node]) -> None:
    positional = []
    for argument in arguments:
        if argument.type == "assignment_expression":
            site.keywords[text(child(argument, "left"))] = lowerer.term(child(argument, "right") or argument)
        else:
            positional.append(lowerer.term(argument))
    site.arguments = tuple(positional)


def _add_captured_names(lowerer: Lowerer, site: SiteFact) -> None:
    """Add the `base` of `format!("{base}/boats")` as a keyword."""
    template = site.arguments[0] if site.arguments else None
    if type(template) is not LiteralTerm:
        return
    for name in _CAPTURED.findall(str(template.value)):
        captured: Term = NameTerm(template.span, lowerer.index_of(name), name)
        if variable := lowerer.variables.find(name):
            reaching = lowerer.variables.reaching(variable, lowerer.around.branch)
            captured = VariableTerm(template.span, None, name, reaching)
        site.keywords.setdefault(name, captured)


def attribute(lowerer: Lowerer, node: Node) -> Term | None:
    """`#[name(...)]`. A bare word in it is a keyword that is true, except for the traits of `derive`."""
    inside = child(node, 0)
    path = inside and child(inside, 0)
    if inside is None or path is None:
        return None
    index = len(lowerer.facts.sites)
    with lowerer.site(node, _macro_name(lowerer, path)) as site:
        positional = [lowerer.term(value)] if (value := child(inside, "value")) else []
        for first, *rest in _split(child(inside, "arguments")):
            if text(path) == "derive" or not text(first).isidentifier():
                positional.append(_value(lowerer, [first, *rest]))
            elif not rest:
                site.keywords[text(first)] = lowerer.literal(first, True)
            elif rest[0].type == "=" and len(rest) > 1:
                site.keywords[text(first)] = _value(lowerer, rest[1:])
            elif rest[0].type == "token_tree":
                site.keywords[text(first)] = _value(lowerer, rest[0].children[1:-1] or rest)
            else:
                positional.append(_value(lowerer, [first, *rest]))
        site.arguments = tuple(positional)
    return lowerer.decorator(node, ResultTerm(span_of(node), None, index))


def _split(tokens: Node | None) -> list[list[Node]]:
    """Return the tokens between brackets, in the groups that commas make."""
    groups: list[list[Node]] = [[]]
    for token in tokens.children[1:-1] if tokens else ():
        if token.type == ",":
            groups.append([])
        elif not token.is_extra:
            groups[-1].append(token)
    return [group for group in groups if group]


def _value(lowerer: Lowerer, tokens: Sequence[Node]) -> Term:
    """Lower some tokens, if they are a literal, a path or a list of such."""
    first = tokens[0]
    span: Span = (*first.start_point, *tokens[-1].end_point)
    if len(tokens) == 1 and first.type.endswith("_literal"):
        return lowerer.term(first)
    if len(tokens) == 1 and first.type == "token_tree" and first.children[0].type == "[":
        return ListTerm(span, None, tuple(_value(lowerer, each) for each in _split(first)))
    written = "".join(map(text, tokens))
    if _PATH.fullmatch(written):
        return NameTerm(span, lowerer.index_of(_path(written)), text(tokens[-1]))
    return UnknownTerm(span, None)


def _path(written: str) -> Expr:
    first, *rest = written.removeprefix("::").split("::")
    return dotted(Module(first) if first in ("crate", "self", "super") else first, rest)


def _macro_name(lowerer: Lowerer, path: Node) -> Term:
    """Return the name of a macro or attribute, which never means a function that is called the same."""
    written = "".join(text(path).split())
    expr = _path(written)
    if "::" not in written:
        imported = (target for target, _ in lowerer.reader.imports() if last_name(target) == written)
        expr = next(imported, f"{written}!")
    return NameTerm(span_of(path), lowerer.index_of(expr), written.rpartition("::")[2])
