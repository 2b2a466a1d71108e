"""What Python's docstrings, decorators and underscores say about a definition."""

import inspect
import re

from tree_sitter import Node

from mkdocs_repoplan.languages.drafts import DefinitionDraft
from mkdocs_repoplan.languages.expressions import This, TypeOf
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.syntax import (
    comment_text,
    comments_above,
    first_line,
    is_comment,
    last_line,
    text,
)

_PROPERTY = re.compile(r"@[\w.]*(?:property|Property|\.setter|\.getter|\.deleter|reify)$")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_SENTENCE = re.compile(r"(?!TODO|FIXME)(?:[\w`'(),./-]+ ){3}[\w`'(]")
"""Four words, unlike a label such as `Foreign keys`, a rule, or code that is commented out."""
_ESCAPE = re.compile(r"\\([\\'\"])|\\\n")


def docstring(node: Node) -> str:
    """Return the docstring of a module, class or function, or what describes a variable."""
    if node.type == "assignment":
        return _of_variable(node.parent or node)
    body = node if node.type == "module" else node.child_by_field_name("body")
    first = body.child(0) if body and body.child_count else None
    while first is not None and first.is_extra:
        first = first.next_sibling
    return _string(first)


def _of_variable(statement: Node) -> str:
    """Return the `#:` comments above an assignment or the string below it, which Sphinx reads.

    In a class, a plain comment counts too, if it is a sentence and heads no group of attributes.
    """
    block = statement.parent
    # The comments above a block's first statement stand outside the block.
    is_first = block is not None and block.type == "block" and statement.prev_sibling is None
    above = comments_above(block if block and is_first else statement)
    if marked := [comment for comment in above if text(comment).startswith("#:")]:
        return re.sub(r"(?m)^: ?", "", comment_text(marked))
    following = statement.next_sibling
    if following and is_comment(following) and first_line(following) == last_line(statement):
        following = following.next_sibling
    if below := _string(following):
        return below
    if not above or not (block and block.parent and block.parent.type == "class_definition"):
        return ""
    heads_group = (
        following and not is_comment(following) and first_line(following) == last_line(statement) + 1
    )
    plain = comment_text(above)
    return plain if not heads_group and _SENTENCE.match(plain) else ""


def _string(statement: Node | None) -> str:
    """Return the cleaned text of a statement that is only a string, or else nothing."""
    string = statement.child(0) if statement and statement.type == "expression_statement" else None
    if string is None or string.type != "string":
        return ""
    opening, closing = text(string.children[0]), text(string.children[-1])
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
    if any(map(_PROPERTY.match, draft.decorators)):
        draft.kind = Kind.PROPERTY
    receiver = This(draft.qualname.rpartition(".")[0])
    if (marks and any(mark.startswith("class") for mark in marks)) or draft.name in _IMPLICIT_CLASS_METHODS:
        draft.receiver = TypeOf(receiver)
    elif "staticmethod" not in marks:
        draft.receiver = receiver
