"""What Go's comments, capital letters and method signatures say about a definition."""

import re

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.syntax import (
    children,
    comment_text,
    comments_above,
    first_line,
    is_comment,
    last_line,
    text,
)

_KEYWORDS = {"type_spec": "type", "type_alias": "type", "var_spec": "var", "const_spec": "const"}
_SYNONYMS = {"interface{}": "any", "uint8": "byte", "int32": "rune"}


def doc_comment(node: Node) -> str:
    """Return the comment above a definition or its keyword, else the one after it on its line."""
    if node.type == "source_file":
        clause = next((child for child in node.children if child.type == "package_clause"), None)
        found = comment_text(comments_above(clause)) if clause else ""
        return "" if re.match(r"(?i)\W*(copyright|licen[cs]e|spdx-|code generated)", found) else found
    if node.type in _KEYWORDS and node.parent and not node.prev_named_sibling and not comments_above(node):
        node = node.parent if len(children(node.parent)) == 1 else node
    after = node.next_sibling
    trailing = [after] if after and is_comment(after) and first_line(after) == last_line(node) else []
    return comment_text(comments_above(node) or trailing)


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Note whether a name is exported, and what a method must look like to satisfy an interface."""
    draft.public = draft.name[:1].isupper()
    if node.type in _KEYWORDS:
        draft.signature = f"{_KEYWORDS[node.type]} {draft.signature}"
    if draft.kind is Kind.METHOD:
        draft.contract = _contract(node)


def listed_types(node: Node | None) -> list[Node]:
    """Return the type of each parameter or result, so twice for `a, b T`."""
    if node is None or node.type != "parameter_list":
        return [node] if node else []
    return [
        written
        for declaration in children(node)
        if (written := declaration.child_by_field_name("type"))
        for _ in declaration.children_by_field_name("name") or [declaration]
    ]


def _contract(function: Node) -> str:
    """Return a function's parameter and result types as text, such as `([]byte)(int,error)`."""
    lists = (listed_types(function.child_by_field_name(field)) for field in ("parameters", "result"))
    return "".join(f"({','.join(map(_listed, types))})" for types in lists)


def _listed(node: Node) -> str:
    """Spell a type in a list of parameters, with the dots of a variadic one."""
    is_variadic = node.parent is not None and node.parent.type == "variadic_parameter_declaration"
    return f"...{_spelling(node)}" if is_variadic else _spelling(node)


def _spelling(node: Node) -> str:
    """Spell a type in the same way in every package: without its package's name, spaces or synonyms."""
    if node.type == "function_type":
        return f"func{_contract(node)}"
    if node.type == "qualified_type":
        return text(node.child_by_field_name("name"))
    spelled = "".join(_spelling(child) for child in node.children if not child.is_extra) or text(node)
    return _SYNONYMS.get(spelled, spelled)
