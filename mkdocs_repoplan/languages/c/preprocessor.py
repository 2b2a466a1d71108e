"""What stands in for the preprocessor: finding included files, and hiding macros that only annotate."""

import posixpath
import re
from collections import defaultdict

from tree_sitter import Node

from mkdocs_repoplan.languages.expressions import Module
from mkdocs_repoplan.languages.facts import INCLUDED, Usage
from mkdocs_repoplan.languages.language import Modules, Space
from mkdocs_repoplan.languages.reader import Reader
from mkdocs_repoplan.languages.syntax import text
from mkdocs_repoplan.repo.model import Inventory

_MACRO = r"_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\b"
_COMMENT_OR_STRING = r"""//.* | /\*(?s:.*?)(?:\*/|\Z) | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])' """
_ARGUMENTS = r"(?:\((?:[^()\n]|\([^()\n]*\))*\))?"
_ANNOTATION = re.compile(
    rf"""
    (?P<kept> {_COMMENT_OR_STRING} | \#(?:.*\\\r?\n)*.* )
    | (?P<before> \b(?:class|struct)[ ]+ ) [A-Z_]{{3,}}\b{_ARGUMENTS}  # class API Cart {{
      (?= \s+(?!final)\w+ \s*(?:[:{{]|final) )
    | (?P<head> \)\s+(?:const\s+)? ) {_MACRO}{_ARGUMENTS} (?= \s*\{{ )  # int f() NO_THROW {{
    | ^ (?=\w*(?:BEGIN|END)(?:_|\b)) {_MACRO} (?=[ \r]*(?:$|//))  # BEGIN_DECLS
    | \b (?:{_MACRO}|[A-Z]*API\b|EXPORT\b)  # API int f();
      (?= \s+ (?:~|(?!const[\s*&]+\w+\s*[;=,)]) [A-Za-z_][\w:]*[\s*&<]+[A-Za-z_~]) )
    | \b (?=[A-Z_]*(?:GUARDED_BY|LOCKS?_(?:REQ|EXC|FUN|RET)|_NOEXCEPT|_OVERRIDE\b|_PRAGMA))
      {_MACRO}{_ARGUMENTS}
    | ,\s* {_MACRO} \([^;{{}}\#]{{,400}}?\) (?= >[ \r]*$ )  # template <class T, ENABLE_IF(...)>
    | (?<=\bif[ ]) {_MACRO} (?=[ ]\()  # if CONSTEXPR (...)
    | \b (?:Q_OBJECT|WINAPI|APIENTRY|NTAPI) \b
    """,
    re.MULTILINE | re.VERBOSE,
)
_NOT_CODE = re.compile(_COMMENT_OR_STRING, re.VERBOSE)
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*", re.MULTILINE)
_IF_DEFINED = re.compile(r"[ \t#]*if(?:def| +defined)\b")
_DIRECTIVE = re.compile(r"#(?:.*\\\r?\n)*.*")
_OPEN_END = re.compile(r"(?:[,(=&|]|\)\s*:|\belse)\Z")
_LONG_MACRO = re.compile(r"#[ \t]*define(?:.*\\\r?\n)+.*")
_BLOCK_COMMENT = re.compile(r"/\*(?:(?!/\*).)*?\*/", re.DOTALL)
_DOXYGEN = re.compile(r"(?<=/[*/])!")
_LOOK_BEHIND = 400
"""The characters before an `#if` that are searched for an unfinished statement."""


def preprocessed(source: str) -> str:
    """Drop what the grammars cannot follow, such as the `API` of `API int f();`. The lines stay."""
    source = _DOXYGEN.sub(lambda mark: mark.string[mark.start() - 1], source)
    source = _LONG_MACRO.sub(lambda macro: _BLOCK_COMMENT.sub(_continuations, macro[0]), source)
    source = _ANNOTATION.sub(_remainder, source)
    return _without_partial_conditionals(source)


def _remainder(found: re.Match[str]) -> str:
    """Return what stays of a match of `_ANNOTATION`: all but the macro, with as many lines."""
    kept = found["kept"] or found["before"] or found["head"] or ""
    return kept + "\n" * (found[0].count("\n") - kept.count("\n"))


def _continuations(comment: re.Match[str]) -> str:
    """Replace a comment inside a macro by its line breaks, as the grammars would end the macro there."""
    return "\\\n" * comment[0].count("\n")


def _without_partial_conditionals(source: str) -> str:
    """Keep just one branch of each `#if` that holds a mere part of a statement."""
    code = _NOT_CODE.sub(lambda found: " " * len(found[0]), source)
    open_conditionals: list[list[re.Match[str]]] = []
    result = list(source)
    for directive in _CONDITIONAL.finditer(code):
        if directive[1].startswith("if"):
            open_conditionals.append([])
        if not open_conditionals:
            continue
        open_conditionals[-1].append(directive)
        if directive[1] == "endif":
            for start, end in _spans_to_blank(code, open_conditionals.pop()):
                result[start:end] = re.sub(".", " ", source[start:end])
    return "".join(result)


def _spans_to_blank(code: str, directives: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Return what to drop of one conditional, given its directives from `#if` to `#endif`.

    That is nothing if the grammar can follow it, and otherwise all but one branch, usually the first.
    """
    first, second, last = directives[0], directives[1], directives[-1]
    before = _DIRECTIVE.sub("", code[max(first.start() - _LOOK_BEHIND, 0) : first.start()]).rstrip()
    branch = _DIRECTIVE.sub("", code[first.end() : second.start()]).rstrip()
    ends_whole = not _left_open(branch) and not _OPEN_END.search(branch[-5:])
    starts_inside_statement = branch and _OPEN_END.search(before[-5:])
    if ends_whole and not starts_inside_statement:
        return []
    otherwise = code[second.end() : last.start()]
    if len(directives) == 3 and _IF_DEFINED.match(first[0]) and _renames(otherwise, branch):
        return [(first.start(), second.end()), last.span()]  # The `#else` has the usual name.
    return [first.span(), (second.start(), last.end())]


def _renames(branch: str, other: str) -> bool:
    """Say whether two branches open the body that follows under different names, as `main` and `wmain`."""
    names, others = (set(re.findall(r"\b\w+(?=\()", code)) for code in (branch, other))
    return 0 < _left_open(branch) == _left_open(other) and bool(names - others)


def _left_open(code: str) -> int:
    """Return how many more braces the code opens than it closes."""
    return code.count("{") - code.count("}")


def include(reader: Reader, node: Node) -> None:
    """`#include "a.h"` and `#include <a.h>`. The specifier keeps its marks."""
    module = Module(text(node.child_by_field_name("path")).strip())
    reader.add_reference(module, node, Usage.IMPORT)
    reader.add_alias(INCLUDED, module)


class Headers(Modules):
    """Finds an included file without the build's search path: by the end of its path, nearest first."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__(inventory)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in inventory.files:
            self._by_name[posixpath.basename(path)].append(path)

    def locate(self, specifier: str, importer: str) -> Space | None:
        if not specifier:
            return Space("")
        name, is_quoted = specifier[1:-1].replace("\\", "/"), specifier.startswith('"')
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
        if is_quoted and beside in self.inventory.files:
            return Space(beside, beside)
        ranks = {}
        for path in self._by_name.get(posixpath.basename(name), ()):
            if path != importer and f"/{path}".endswith(f"/{name}"):
                folder = path.removesuffix(name)
                is_searched = not folder or f"/{folder}".endswith(("/include/", "/inc/"))
                # Elsewhere, a file that is named like `<time.h>` is more likely a namesake.
                if is_quoted or is_searched or f"/{folder}".endswith("/src/"):
                    ranks[path] = (len(posixpath.commonpath([folder, importer])), is_searched)
        top = max(ranks.values(), default=None)
        best = [path for path, rank in ranks.items() if rank == top]
        return Space(best[0], best[0]) if len(best) == 1 else None
