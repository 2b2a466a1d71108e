"""Adds `repoplan` to the text of a mkdocs.yml, and leaves every other character where it is.

A YAML writer would lay the file out anew. So the parser only says where things are, the entry is inserted
as text, and the result is parsed again to prove that the entry is all that has changed.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

_NAME = "repoplan"
_CORE_TAG = "tag:yaml.org,2002:"
_ALIAS_TAG = "alias"
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class _AsWritten(yaml.SafeLoader):
    """Makes an alias a node at its own place in the text, where PyYAML would give its anchor's node."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode(_ALIAS_TAG, alias.anchor, alias.start_mark, alias.end_mark)


def has_keys(text: str) -> bool:
    """True if the file itself sets anything, even if only `INHERIT`."""
    root = yaml.compose(text, _AsWritten)
    return isinstance(root, MappingNode) and bool(root.value)


def with_plugin(text: str, effective: object) -> str | None:
    """Return the text with our entry added, or None if there is no safe place for it.

    `effective` is the value that `plugins` has once `INHERIT` is followed.
    """
    root = yaml.compose(text, _AsWritten)
    if not isinstance(root, MappingNode):
        return None
    for edited in _edits(text, root, effective):
        if _adds_only_our_entry(root, edited):
            return edited
    return None


def _edits(text: str, root: MappingNode, effective: object) -> Iterator[str]:
    """Yield the ways to add the entry, best first."""
    plugins = _value_of(root, "plugins")
    if plugins is None:
        yield from _add_key(text, root, effective)
    elif plugins.tag == f"{_CORE_TAG}null":
        yield _replace_null(text, root, plugins)
    elif isinstance(plugins, CollectionNode) and plugins.tag.startswith(_CORE_TAG):
        entry = f"{_NAME}: {{}}" if isinstance(plugins, MappingNode) else _NAME
        if plugins.flow_style:
            yield _add_to_flow(text, plugins, entry)
        else:
            line = entry if isinstance(plugins, MappingNode) else f"- {entry}"
            yield from _add_to_block(text, plugins, [line], _next_line(text, _content_end(plugins)))


def _add_key(text: str, root: MappingNode, effective: object) -> Iterator[str]:
    """Yield the ways to add `plugins` itself, to a file that lacks the key."""
    if effective is None:
        # Naming any plugin turns the implicit search off, so it is listed too.
        lines, inline = ["  - search", f"  - {_NAME}"], f'["search", "{_NAME}"]'
    elif isinstance(effective, dict) and _value_of(root, "<<") is None:
        lines, inline = [f"  {_NAME}: {{}}"], f'{{"{_NAME}": {{}}}}'
    else:
        # MkDocs merges only an inherited mapping with ours. Anything else would be replaced.
        return
    if root.flow_style:
        yield _add_to_flow(text, root, f'"plugins": {inline}')
    else:
        yield from _add_to_block(text, root, ["plugins:", *lines], root.end_mark.index)


def _replace_null(text: str, root: MappingNode, null: Node) -> str:
    """Give an empty `plugins:` the list of search and our plugin."""
    start, end = null.start_mark.index, null.end_mark.index
    if root.flow_style:
        return f'{text[:start]} ["search", "{_NAME}"]{text[end:]}'
    _, column = _last_entry(text, root)
    edited = _insert_lines(text, _next_line(text, end), column, ["  - search", f"  - {_NAME}"])
    return edited[:start] + edited[end:]


def _add_to_flow(text: str, collection: CollectionNode, entry: str) -> str:
    """Append an entry to a list or mapping that is written in brackets."""
    if collection.value:
        index, addition = _last_child(collection).end_mark.index, f", {entry}"
    else:
        index, addition = collection.end_mark.index - 1, entry
    return text[:index] + addition + text[index:]


def _add_to_block(text: str, collection: CollectionNode, lines: list[str], end: int) -> Iterator[str]:
    """Yield the text with lines added to an indented list or mapping: at `end`, or before its last entry."""
    last_entry_line, column = _last_entry(text, collection)
    yield _insert_lines(text, end, column, lines)
    # A block scalar that ends the file without a line break would gain one from any line after it.
    yield _insert_lines(text, last_entry_line, column, lines)


def _last_entry(text: str, collection: CollectionNode) -> tuple[int, int]:
    """Return where the line of a block's last entry starts, and the column of its key or dash.

    Tokens tell this, as a node's own start is that of its anchor or tag.
    """
    kind = yaml.KeyToken if isinstance(collection, MappingNode) else yaml.BlockEntryToken
    inside = range(collection.start_mark.index, collection.end_mark.index)
    marks = [token.start_mark for token in yaml.scan(text, _AsWritten) if isinstance(token, kind)]
    marks = [mark for mark in marks if mark.index in inside]
    column = marks[0].column
    last = [mark for mark in marks if mark.column == column][-1]
    return last.index - column, column


def _insert_lines(text: str, index: int, column: int, lines: list[str]) -> str:
    """Insert lines at an offset, indented to a column and with the line breaks that the file uses."""
    first_break = _LINE_BREAK.search(text)
    newline = first_break[0] if first_break else "\n"
    addition = "".join(" " * column + line + newline for line in lines)
    if not _starts_line(text, index):
        addition = newline + addition
    return text[:index] + addition + text[index:]


def _starts_line(text: str, index: int) -> bool:
    return index == 0 or text[index - 1] in "\r\n\ufeff"


def _next_line(text: str, index: int) -> int:
    """Return the first start of a line at or after `index`, or else the end of the text."""
    if _starts_line(text, index):
        return index
    line_break = _LINE_BREAK.search(text, index)
    return line_break.end() if line_break else len(text)


def _content_end(node: Node) -> int:
    """Return where a node's last value ends. A block's own end lies after the next key's comments."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = _last_child(node)
    return int(node.end_mark.index)


def _last_child(collection: CollectionNode) -> Node:
    last: Node = collection.value[-1][1] if isinstance(collection, MappingNode) else collection.value[-1]
    return last


def _value_of(mapping: MappingNode, name: str) -> Node | None:
    """Return a key's value. Of two equal keys, the later one counts."""
    return next((value for key, value in reversed(mapping.value) if key.value == name), None)


def _adds_only_our_entry(before: MappingNode, edited: str) -> bool:
    """True if the edited text parses as before, but for our entry and perhaps `search` in `plugins`."""
    try:
        after = yaml.compose(edited, _AsWritten)
    except yaml.YAMLError:
        return False
    if not isinstance(after, MappingNode) or _other_settings(before) != _other_settings(after):
        return False
    old, new = _plugin_entries(before), _plugin_entries(after)
    added = [name for name, entry in new if (name, entry) not in old]
    return all(entry in new for entry in old) and added in ([_NAME], ["search", _NAME])


def _other_settings(root: MappingNode) -> list[object]:
    """Return the outline of everything but `plugins`."""
    return [(_outline(key), _outline(value)) for key, value in root.value if key.value != "plugins"]


def _plugin_entries(root: MappingNode) -> list[tuple[object, object]]:
    """Return each entry of `plugins` as its plain name, if it has one, and its outline."""
    plugins = _value_of(root, "plugins")
    if isinstance(plugins, MappingNode):
        return [(key.value, _outline(value)) for key, value in plugins.value]
    if isinstance(plugins, SequenceNode):
        return [
            (item.value if isinstance(item, ScalarNode) else None, _outline(item)) for item in plugins.value
        ]
    return []


def _outline(node: Node) -> object:
    """Return a node's tags and values without their positions, for comparing."""
    if isinstance(node, MappingNode):
        return node.tag, [(_outline(key), _outline(value)) for key, value in node.value]
    if isinstance(node, SequenceNode):
        return node.tag, [_outline(item) for item in node.value]
    return node.tag, node.value
