"""What Python's docstrings, decorators and underscores say about a definition."""

import inspect
import re

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import This, TypeOf
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.syntax import comment_text, comments_above, text

_PROPERTY = re.compile(r"@[\w.]*(?:property|Property|\.setter|\.getter|\.deleter|reify)$")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_ESCAPE = re.compile(r"\\([\\'\"])|\\\n")


def docstring(node: Node) -> str:
    """Return the docstring of a module, class or function, or the one that Sphinx reads for a variable."""
    if node.type == "assignment":
        statement = node.parent or node
        above = [comment for comment in comments_above(statement) if text(comment).startswith("#:")]
        return re.sub(r"(?m)^: ?", "", comment_text(above)) if above else _string(statement.next_sibling)
    body = node if node.type == "module" else node.child_by_field_name("body")
    first = body.child(0) if body and body.child_count else None
    while first is not None and first.is_extra:
        first = first.next_sibling
    return _string(first)


def _string(statement: Node | None) -> str:
    """Return the cleaned text of a statement that is only a string, or else nothing."""
    string = statement.child(0) if statement and statement.type == "expression_statement" else None
    if string is None or string.type != "string":
        return ""
    opening, *_, closing = map(text, string.children)
    content = text(string)[len(opening) : -len(closing) or None]
    if "\\" in content and "r" not in opening.lower():
        content = _ESCAPE.sub(r"\1", content)
    return inspect.cleandoc(content).strip()


def refine(draft: DefinitionDraft, node: Node) -> None:
    """Apply the conventions for private names, and the decorators that change what a function is."""
    draft.public = not draft.name.startswith("_") or draft.name.endswith("__")
    marks = [mark.rpartition(".")[2].lstrip("@") for mark in draft.decorators]
    draft.stub = "overload" in marks
    if draft.kind is not Kind.METHOD:
        return
    if any(_PROPERTY.match(mark) for mark in draft.decorators):
        draft.kind = Kind.PROPERTY
    receiver = This(draft.qualname.rpartition(".")[0])
    if any(mark.startswith("class") for mark in marks) or draft.name in _IMPLICIT_CLASS_METHODS:
        draft.receiver = TypeOf(receiver)
    elif "staticmethod" not in marks:
        draft.receiver = receiver
