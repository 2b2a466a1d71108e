"""Rust's `use`, `mod name;` and `extern crate`."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Expr, Module, dotted
from mkdocs_repoplan.languages.facts import WILDCARD, Usage
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.rust.modules import FILE
from mkdocs_repoplan.languages.rust.paths import KEYWORDS, inline_modules, item_named, relative
from mkdocs_repoplan.languages.scopes import Holds
from mkdocs_repoplan.languages.syntax import children, text

_PATH_ATTRIBUTE = re.compile(r'#\[\s*(?:cfg_attr\(.*,\s*)?path\s*=\s*r?"([^"]+)"', re.DOTALL)


def visibility(node: Node) -> str:
    """Return `pub`, `pub(crate)` and the like, or an empty string."""
    first = node.child(0) if node.child_count else None
    return text(first) if first and first.type == "visibility_modifier" else ""


def _segments(reader: Reader, node: Node | None) -> list[str]:
    """Return the names in a path such as `a::b::c`, and keep them from being read as references."""
    names: list[str] = []
    while node is not None:
        reader.mark_read(node)
        names.insert(0, text(node.child_by_field_name("name") or node))
        node = node.child_by_field_name("path")
    return names


def _leaves(reader: Reader, node: Node, prefix: list[str]) -> Iterator[tuple[Node, list[str], str]]:
    """Yield each path in a use tree, with the name that it gets."""
    if node.type in ("use_list", "scoped_use_list"):
        prefix = prefix + _segments(reader, node.child_by_field_name("path"))
        for item in children(node.child_by_field_name("list") or node):
            yield from _leaves(reader, item, prefix)
    elif node.type == "use_wildcard":
        yield node, prefix + _segments(reader, next(iter(children(node)), None)), WILDCARD
    else:
        renamed = node.child_by_field_name("alias")
        names = prefix + _segments(reader, node.child_by_field_name("path") if renamed else node)
        if len(names) > 1 and names[-1] == "self":
            names.pop()
        yield node, names, text(renamed) or names[-1]


def _target(reader: Reader, names: list[str], bound: str) -> Expr | None:
    """Return what the path `names` means in a `use` that binds the name `bound`."""
    if bound in names[:-1] or names == [bound]:
        # In `use parse::parse`, looking the module up by name would run into this very import.
        end = names.index(bound) + 1
        if not inline_modules(reader) or names[0] not in ("self", "super"):
            return dotted(Module("::".join(names[:end])), names[end:])
    keywords = list(takewhile(KEYWORDS.__contains__, names))
    root = relative(reader, keywords) if keywords else item_named(reader, names[0])
    return root and dotted(root, names[len(keywords) or 1 :])


def _use(reader: Reader, node: Node) -> None:
    """`use a::{b, c as d, e::*};`."""
    scope, shown = reader.scope, visibility(node)
    for leaf, names, bound in _leaves(reader, node.child_by_field_name("argument") or node, []):
        target = _target(reader, names, bound) if names else None
        if target is None:
            continue
        reader.add_reference(target, leaf, Usage.IMPORT)
        if bound == WILDCARD and scope.holds is Holds.LOCALS and scope.prefix:
            scope.within = scope.prefix  # Other functions must not see these names.
        if bound != "_":
            reader.add_alias(bound, target, public=bool(shown) if bound == WILDCARD else shown == "pub")


def _module(reader: Reader, node: Node) -> None:
    """`mod name;` imports the file of that name, or the files that its `#[path]` attributes give."""
    if node.child_by_field_name("body"):
        return
    name = text(node.child_by_field_name("name"))
    around = [qualname.rpartition(".")[2] for qualname in inline_modules(reader)]
    files: list[str] = []
    before = node.prev_named_sibling
    while before is not None and (before.is_extra or before.type == "attribute_item"):
        files += [] if before.is_extra else _PATH_ATTRIBUTE.findall(text(before))
        before = before.prev_named_sibling
    specifiers = [FILE + posixpath.join(*around, file) for file in files]
    for specifier in specifiers or ["::".join(["self", *around, name.removeprefix("r#")])]:
        reader.add_reference(Module(specifier), node, Usage.IMPORT)
        reader.add_alias(name, Module(specifier), public=visibility(node) == "pub")


def _extern_crate(reader: Reader, node: Node) -> None:
    name = text(node.child_by_field_name("name"))
    crate = Module("crate" if name == "self" else name)
    reader.add_reference(crate, node, Usage.IMPORT)
    reader.add_alias(text(node.child_by_field_name("alias")) or name, crate, public=visibility(node) == "pub")


STATEMENTS: dict[str, Callable[[Reader, Node], None]] = {
    "use_declaration": _use,
    "mod_item": _module,
    "extern_crate_declaration": _extern_crate,
}
