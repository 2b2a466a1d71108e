"""Adds import statements where each language keeps them, leaving out the names that a file has already."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from tree_sitter import Node

from mkdocs_repoplan.changes.edit_loop.syntax import parse
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.repo.secrets import MASK

_IMPORT = re.compile(
    r"""(?:import|(?:pub\S*\ )?use|(?:global\ )?using|extern\ crate|\#\s*include|require(?:_relative|_once)?)
        [\s{"'<(] | from\s+\S+\s+import\b | (?:const|let|var)\s[^=]+=\s*require\(""",
    re.VERBOSE,
)
# What must stay above the imports. A bare string is a docstring, or a directive such as "use client".
_HEADER = re.compile(
    r"""package\s | namespace\s[^{]*; | <\?php | declare\s*\( | \#! | //! | /\*! | ///\s*<reference | @file:
      | \#\s*(?:pragma|define\s+\w+\s*$) | \#.*(?:coding[:=]|frozen_string_literal) | [rRuU]?["']""",
    re.VERBOSE,
)
_NAMES = re.compile(r"(from \S+ import |import (?=[\w. ]+,[\w., ]+$))\(?([^()]*)\)?()|(.*\{)([^{}]*)(\}.*)")
_GO_SPEC = re.compile(r'(?:(?<!\w)(?!import\b)([\w.]+) +)?("[^"\n]+")')


def add_imports(lines: list[str], imports: Sequence[str], language: str, ending: str) -> list[str]:
    """Return a file's lines, each with its ending, with the imports that it lacks."""
    for statement in filter(None, map(str.strip, imports)):
        if not (root := parse("".join(lines), language)):
            raise BadReply("Imports cannot be added to this kind of file. Leave that list empty.")
        if language == "go":
            if not (specs := [found[0] for found in _GO_SPEC.finditer(statement)]):
                raise BadReply(f'`{statement}` is not an import. Write it as in `import "fmt"`.')
            for spec in specs:
                lines = _add_to_go(lines, spec, ending)
            continue
        opening = "<?php " if language == "php" else ""
        given = parse(opening + statement + "\n", "typescript" if language in ("vue", "svelte") else language)
        nodes = _statements(given) if given else []
        for node in nodes[1:] if opening else nodes:
            if not _IMPORT.match(_text(node)) or MASK in statement:
                raise BadReply(f"`{statement}` is not an import. Give whole import statements only.")
            lines = _add_import(
                lines, _text(node), _top_level_nodes(parse("".join(lines), language) or root), ending
            )
    return lines


def _add_import(lines: list[str], statement: str, nodes: list[Node], ending: str) -> list[str]:
    """Add an import statement, less the names that the file's top-level `nodes` already import."""
    imported = {name for node in nodes if _is_import(node) for name in _bindings(_text(node))}
    if _bindings(statement) <= imported:
        return lines
    if _bindings(statement) & imported and (parts := _split_names(statement)):
        before, names, after = parts
        statement = (
            before + ", ".join(n for n in names if not _bindings(before + n + after) <= imported) + after
        )
    return _insert_import(lines, statement, nodes, ending)


def _insert_import(lines: list[str], statement: str, nodes: list[Node], ending: str) -> list[str]:
    """Insert an import after the file's first run of imports, else below its header, else at its top."""
    leading = list(takewhile(lambda node: _is_comment(node) or _HEADER.match(_text(node)), nodes))
    header = [node for node in leading if _HEADER.match(_text(node))]
    rest = dropwhile(lambda node: not _is_import(node), (node for node in nodes if not _is_comment(node)))
    run = [] if "__future__" in statement else list(takewhile(_is_import, rest))
    new = [line + ending for line in statement.splitlines()]
    # An import below the first definition is there for a reason, and may come too late for ours.
    if run and not any(node.child_by_field_name("body") for node in nodes[: nodes.index(run[0])]):
        return _inserted(lines, _below(run[-1]), new)
    # A comment that stands apart, such as a licence, is the file's. Any other is the first definition's.
    apart = [n for n in leading if not "".join(lines[_below(n) : _below(n) + 1]).strip()]
    if above := header[-1:] + apart[:1]:
        return _inserted(lines, max(map(_below, above)), [ending, *new], ending)
    return _inserted(lines, nodes[0].start_point[0] if nodes else 0, new, ending)


def _add_to_go(lines: list[str], spec: str, ending: str) -> list[str]:
    """Add one package, such as `"fmt"`, to a Go file's last import group, or in a statement of its own."""
    root = parse("".join(lines), "go")
    nodes = [
        n for n in (_statements(root) if root else []) if n.type in ("package_clause", "import_declaration")
    ]
    if not nodes or any(found[0] == spec for node in nodes for found in _GO_SPEC.finditer(_text(node))):
        return lines
    last = nodes[-1]
    rows = [row for row in range(last.start_point[0] + 1, last.end_point[0]) if '"' in lines[row]]
    if not rows:
        gap = [ending] if last.type == "package_clause" else []
        return _inserted(lines, _below(last), [*gap, f"import {spec}{ending}"])
    # Sorted as gofmt would, among the standard packages or among the others.
    paths = {row: lines[row].split('"')[1] for row in rows}
    path = spec.split('"')[1]
    alike = [row for row in rows if _is_go_standard(paths[row]) == _is_go_standard(path)] or rows
    row = next((row for row in alike if paths[row] > path), alike[-1] + 1)
    return _inserted(lines, row, [f"\t{spec}{ending}"])


def _is_go_standard(path: str) -> bool:
    """True for a package of Go's standard library, whose path does not start with a host."""
    return "." not in path.split("/")[0]


def _inserted(lines: list[str], row: int, new: list[str], gap: str = "") -> list[str]:
    """Return the lines with `new` inserted at an index. `gap` follows, unless a blank line does."""
    needs_gap = gap and "".join(lines[row : row + 1]).strip()
    return [*lines[:row], *new, *([gap] if needs_gap else []), *lines[row:]]


def _split_names(statement: str) -> tuple[str, list[str], str] | None:
    """Split an import around its list of names: `from a import b, c` has the names `b` and `c`."""
    found = _NAMES.fullmatch(" ".join(re.sub(r"(?m)\s(?:#|//).*", "", statement).split()))
    if not found:
        return None
    before, names, after = (part for part in found.groups() if part is not None)
    return before, [name.strip() for name in names.split(",") if name.strip()], after


def _bindings(statement: str) -> set[str]:
    """Return one key for each name that a statement imports, however it is spelt."""
    if found := re.fullmatch(r"import (\w+), *(\{.*\})(.*)", statement, re.DOTALL):
        return _bindings(f"import {found[1]}{found[3]}") | _bindings(f"import {found[2]}{found[3]}")
    if not (parts := _split_names(statement)):
        return {re.sub(r"""\btype\b|^pub\b|[\s"';]""", "", statement)}
    before, names, after = parts
    if not after:
        return {f"{before}{name}".replace(" ", "") for name in names}
    return {key for name in names for key in _bindings(f"{before[:-1]} {name} {after[1:]}")}


def _top_level_nodes(root: Node) -> list[Node]:
    """Return the top-level nodes, or those inside a C header's guard."""
    code = _statements(root)
    return code[0].named_children[1:] if [n.type for n in code] == ["preproc_ifdef"] else root.named_children


def _statements(root: Node) -> list[Node]:
    """Return the top-level nodes that are not comments."""
    return [node for node in root.named_children if not _is_comment(node)]


def _is_comment(node: Node) -> bool:
    return "comment" in node.type


def _is_import(node: Node) -> bool:
    return bool(_IMPORT.match(_text(node)))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace").strip()


def _below(node: Node) -> int:
    """Return the index of the line after a node, which may or may not hold its line's ending."""
    row, column = node.end_point
    return row + 1 if column else row
