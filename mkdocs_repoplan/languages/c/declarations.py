"""What a declaration of C or C++ declares.

Declarators nest without limit, as in `int *(*table[4])(void)`, so no query can find the name in one. The
query captures each whole declaration as `@expand`, and the functions here return the matches that a query
would have: `@definition.function`, `@binding` and so on.
"""

import functools
import re
from collections.abc import Iterator

from tree_sitter import Node

from mkdocs_repoplan.languages.c.shapes import RECORDS
from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.languages.reader import Captures
from mkdocs_repoplan.languages.shapes import child
from mkdocs_repoplan.languages.syntax import children, text

_FILE_LEVEL = ("translation_unit", "declaration_list")
_LEVELS = (*_FILE_LEVEL, "field_declaration_list", "compound_statement")
_TEMPLATE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)


def expand(node: Node) -> Iterator[Captures]:
    """Yield the definitions and bindings that a node makes."""
    if node.type in RECORDS:
        return _record(node)
    if node.type.startswith("preproc") or node.type == "enumerator":
        return _constant(node)
    if node.type == "function_definition":
        return _implementation(node)
    return _typedef(node) if node.type == "type_definition" else _declaration(node)


def _match(role: str, node: Node, **parts: Node | None) -> Captures:
    """Return a match with `role` as its main capture, and those of the other captures that have a node."""
    return {role: [node]} | {name: [part] for name, part in parts.items() if part}


def declared_name(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """Return the name in a declarator, and its parameters' declarator if it names a function."""
    function = None
    while declarator is not None and declarator.type.endswith("declarator"):
        if declarator.type == "structured_binding_declarator":
            break
        if declarator.type != "parenthesized_declarator":
            function = declarator if declarator.type == "function_declarator" else None
        is_abstract = declarator.type.startswith("abstract")
        last = 0 if declarator.type == "attributed_declarator" else -1
        declarator = None if is_abstract else child(declarator, "declarator") or child(declarator, last)
    return declarator, function


def _level(node: Node) -> Node:
    """Return the file, namespace, class body or block that a node stands in."""
    while (parent := node.parent) is not None:
        node = parent
        if node.type in _LEVELS:
            break
    return node


def _definition(kind: Kind, node: Node, name: Node, **parts: Node | None) -> Captures:
    """`A::B::name` belongs to the owner `A::B`, which the whole qualified name stands for."""
    owner = name if name.type == "qualified_identifier" and child(name, "scope") else None
    while name.type in ("qualified_identifier", "template_type", "template_function"):
        name = child(name, "name") or name.children[-1]
    return _match(f"definition.{kind}", node, name=name, owner=owner, **parts)


def _record(node: Node) -> Iterator[Captures]:
    """A struct, union, class or enum that has a body."""
    name, body = child(node, "name"), child(node, "body")
    if name and body:
        yield _definition(Kind.ENUM if node.type == "enum_specifier" else Kind.CLASS, node, name)
    elif body and node.type != "enum_specifier" and node.parent:
        is_merged = node.parent.type == "field_declaration" and not child(node.parent, "declarator")
        if node.parent.type != "type_definition" and not is_merged:
            yield _match("scope", node)  # Its fields are no variables of the scope around it.


def _constant(node: Node) -> Iterator[Captures]:
    """An enum's constant, or a `#define` outside functions that is no include guard."""
    name = child(node, "name")
    if name is None:
        return
    if node.type == "enumerator":
        enum = node.parent and node.parent.parent
        if enum and enum.child_count > 1 and enum.children[1].type not in ("class", "struct"):
            # It belongs to the scope around its enum, so it is visited after that has ended.
            yield _match("ignore", name)
            yield _match("binding", node, name=name, at=_following(enum))
        else:
            yield _match("binding", node, name=name)
    elif _level(node).type not in _FILE_LEVEL or _is_guard(node, name):
        yield _match("ignore", name)
    else:
        kind = Kind.FUNCTION if node.type == "preproc_function_def" else Kind.VARIABLE
        yield _match(
            f"definition.{kind}",
            node,
            name=name,
            body=child(node, "value") if kind is Kind.FUNCTION else None,
        )


def _following(node: Node) -> Node:
    """Return the last token of the declaration that holds a node."""
    around = node.parent
    if around is not None and around.type == "type_definition":
        node = around
    return node.next_sibling or node


def _is_guard(macro: Node, name: Node) -> bool:
    """True for the `#define X` of `#ifndef X`."""
    around = macro.parent
    tested = around and (child(around, "name") or child(around, "condition"))
    return tested is not None and text(name) in text(tested) and text(child(macro, "value")).strip() == ""


def _typedef(node: Node) -> Iterator[Captures]:
    """A `typedef`. It names a struct that has no tag, or else defines an alias."""
    type_ = child(node, "type")
    tag = child(type_, "name") if type_ and type_.type in RECORDS else None
    body = child(type_, "body") if type_ else None
    for number, declarator in enumerate(node.children_by_field_name("declarator")):
        name = declared_name(declarator)[0]
        if name is None or type_ is None:
            continue
        if body and text(tag) == text(name):
            yield _match("ignore", name)
        elif body and not tag:
            kind = Kind.ENUM if type_.type == "enum_specifier" else Kind.CLASS
            yield _match("ignore", name) if number else _definition(kind, node, name, body=body)
        else:
            stub = node if text(tag) == text(name) else None
            yield _definition(
                Kind.TYPE, declarator if number else node, name, at=declarator, stub=stub, body=body
            )
            if not stub and not text(declarator).endswith(")"):
                yield _match("result", type_, at=declarator)


def _implementation(node: Node) -> Iterator[Captures]:
    """What the grammar takes for a function with a body, which may also be a macro's."""
    name, function = declared_name(child(node, "declarator"))
    type_, body = child(node, "type"), child(node, "body")
    if _level(node).type == "compound_statement":
        yield _match("scope", node)  # A macro that opens a loop.
    elif name and function and (type_ or name.type != "identifier" or _level(node).type not in _FILE_LEVEL):
        yield from _function(node, name, function, None)
    elif body and re.match(rb"[A-Z_]+ ?\(", node.text or b""):
        yield _match("definition.function", node, name=node)  # Made by a macro, as in `TEST(Cart, Adds) {`.
    else:
        yield _match("scope.function", node)


def _function(node: Node, name: Node, declarator: Node, stub: Node | None) -> Iterator[Captures]:
    """A function's definition and its result type. `stub` is its node if it is only a prototype."""
    yield _definition(Kind.FUNCTION, node, name, stub=stub)
    trailing = [child(part, 0) for part in children(declarator) if part.type == "trailing_return_type"]
    if result := (trailing[0] if trailing else child(node, "type")):
        yield _match("result", result)


def _declaration(node: Node) -> Iterator[Captures]:
    """A declaration of a parameter, or of any number of variables, fields and prototypes."""
    if node.type.endswith("parameter_declaration"):
        yield from _parameter(node)
        return
    type_, level = child(node, "type"), _level(node).type
    in_function = level == "compound_statement"
    is_friend = node.parent is not None and node.parent.type == "friend_declaration"
    variables = []
    for declarator in node.children_by_field_name("declarator"):
        name, function = declared_name(declarator)
        if name is None:
            continue
        is_macro_call = type_ is None and level in _FILE_LEVEL and name.type == "identifier"
        if is_friend or is_macro_call:
            yield _match("scope", node)
        elif function and not in_function:
            yield from _function(node, name, function, node)
        elif function and type_ and type_.type == "primitive_type":
            yield _match("ignore", name)  # A prototype inside a function.
        elif type_ and type_.type == "placeholder_type_specifier":  # `auto`
            value = child(declarator, "value") or child(node, "value")
            iterable = child(node, "right")
            yield _match("binding", node, name=name, value=value, iterable=iterable, at=declarator)
        elif name.type != "qualified_identifier":
            variables.append(name)
        if type_ and in_function and _constructs(declarator):
            yield _match("call", type_)
    if variables:
        # A pointer to a function is no value of that function's result type.
        is_typed = not any(name.parent and text(name.parent.parent).startswith("(*") for name in variables)
        at = variables[0] if type_ and child(type_, "body") else None
        yield _match("binding", node, type=type_ if is_typed else None, at=at) | {"name": variables}


def _parameter(node: Node) -> Iterator[Captures]:
    """Yield the captures that make a parameter's name a local variable, if it has a name.

    In a function pointer's type, such as `int (*compare)(int a)`, the name gets a scope of its own, so that
    it hides nothing. Elsewhere it is only marked as being no reference to another definition.
    """
    name, _ = declared_name(child(node, "declarator"))
    if name:
        yield _match("scope", node) if _is_of_pointer(node) else _match("ignore", name)
        yield _match("binding", node, name=name, type=child(node, "type"), local=node)


def _is_of_pointer(parameter: Node) -> bool:
    """Say whether a parameter is part of a function pointer's type, so that its name means nothing."""
    declarator = parameter.parent and parameter.parent.parent
    inner = declarator and child(declarator, "declarator")
    return inner is not None and inner.type.endswith("parenthesized_declarator")


def _constructs(declarator: Node) -> bool:
    """`Cart cart(1);`, which can also read as a function's declaration."""
    value = child(declarator, "value")
    return declarator.type == "function_declarator" or (value is not None and value.type == "argument_list")


def spelling(node: Node) -> str:
    """Return a name as written; of a qualified name, the owner's part."""
    if node.type == "function_definition":
        return text(node).partition("{")[0].partition("\n")[0].partition(".")[0].strip()
    if node.type == "qualified_identifier":
        scopes = []
        while node.type == "qualified_identifier":
            scopes.append(_TEMPLATE_ARGUMENTS.sub("", text(child(node, "scope"))))
            node = child(node, "name") or node.children[-1]
        return ".".join(filter(None, scopes))
    return text(node).replace("::", ".")


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Hide what is `static`, in a namespace without a name, a macro, or a private member."""
    marks = {text(mark) for mark in node.children if mark.type == "storage_class_specifier"}
    level = _level(node)
    draft.stub = draft.stub or ("extern" in marks and draft.kind is Kind.VARIABLE)
    if level.type == "field_declaration_list":
        labels = [is_public for start, is_public in _access(level) if start <= node.start_byte]
        draft.public = labels[-1]
        return
    is_hidden = "static" in marks and draft.kind not in CLASSES
    while level.parent is not None:
        is_hidden = is_hidden or (level.type == "namespace_definition" and not child(level, "name"))
        level = level.parent
    draft.public = not is_hidden and not (node.type.startswith("preproc") and not _is_header(level))


@functools.lru_cache(maxsize=4)
def _access(body: Node) -> list[tuple[int, bool]]:
    """Return the byte at which each section of a class starts, and whether it is other than private."""
    labels = [(n.start_byte, text(n) != "private") for n in body.children if n.type == "access_specifier"]
    return [(0, body.parent is None or body.parent.type != "class_specifier"), *labels]


@functools.lru_cache(maxsize=1)
def _is_header(root: Node) -> bool:
    """Facts do not depend on a file's name, so a header is known by its guard."""
    return (
        re.search(rb"#\s*pragma\s+once|#\s*ifndef\s+(\w+)\s+#\s*define\s+\1\s*\n", root.text or b"")
        is not None
    )
