"""Finds the code blocks of documents and doc comments, and the definitions that they name."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.analysis.symbols import members_of
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.repo.model import Inventory, Role

_BLOCK = re.compile(
    r"^ *(?P<fence>```+|~~~(?!~)) *(?P<info>[\w+#-]*)[^`\n]*\n(?P<fenced>(?:.*\n)*?) *(?P=fence) *$"
    r"|^(?P<lead> *)(?:\.\. +(?:code|code-block|sourcecode):: *(?P<lexer>\S*)(?:\n +:.*)*|(?![ .]).*::)\n\n+"
    r"(?P<literal>(?:(?P=lead) +\S.*\n+)+)"
    r"|(?P<session>^ *>>> .*\n(?: *[^\s\"'].*\n)*)",
    re.M,
)
_PROSE_DIRECTIVE = re.compile(r" *[`~]+ *\{(?!code|sourcecode|\.)")
"""A MyST fence such as `{note}`."""
_COMMENT_MARK = re.compile(r"^\s*(?://[/!]?|\*(?!/)) ?")
_NO_CODE = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|(?:^|\s)(?://|# ).*", re.M)
_NAME = re.compile(r"(?:\b(\w+)|[)\]]\s*)?(\.|::|->)\b(?=(\w+)(\(?))|(?<![\w.>])(?<!::)(?=(\w+)(\(?))")
_IMPORT = re.compile(r"^[> \t]*(?:from|import|use|using|#include)\b.*|^.*\brequire\b.*", re.M)
_DEFINED = re.compile(r"\b(?:def|class|func|fn|function|struct|interface) +(\w+)")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"[a-z][A-Z_]")


@dataclass(frozen=True, slots=True)
class Snippet:
    """A block of code, with its lines and the language that its author gave."""

    code: str
    language: str
    path: str
    start: int
    end: int


def snippets_in(text: str, path: str, first_line: int = 1) -> Iterator[Snippet]:
    """Yield fenced blocks, literal blocks and interpreter sessions. Parsing a whole manual is too slow."""
    line, counted = first_line, 0
    for match in _BLOCK.finditer(text + "\n"):
        group = next(name for name in ("fenced", "literal", "session") if match[name] is not None)
        line, counted = line + text.count("\n", counted, match.start(group)), match.start(group)
        code = textwrap.dedent(match[group]).rstrip()
        # MyST's `eval-rst` fences hold directives, which are no code.
        if code and not code.startswith(".. ") and not _PROSE_DIRECTIVE.match(match[0]):
            language = (match["info"] or match["lexer"] or "").lower()
            yield Snippet(code, language, path, line, line + code.count("\n"))


def snippets_about(symbol: Symbol, lines: Sequence[str]) -> Iterator[Snippet]:
    """Yield the blocks of a definition's documentation, which stands above it or at its head."""
    length = symbol.doc.count("\n") + 1
    first = max(1, symbol.start - length - 3)
    around = [_COMMENT_MARK.sub("", line) for line in lines[first - 1 : symbol.start + length + 30]]
    bare = [line.strip() for line in around]
    for snippet in snippets_in(symbol.doc, symbol.path):
        wanted = [line.strip() for line in snippet.code.split("\n")]
        starts = (n for n in range(len(bare)) if bare[n : n + len(wanted)] == wanted)
        if (start := next(starts, None)) is not None:
            start += first
            yield Snippet(snippet.code, snippet.language, symbol.path, start, start + len(wanted) - 1)


class SnippetResolver:
    """Says which of the repository's definitions a snippet means, where only one can be meant."""

    def __init__(self, graph: Graph, inventory: Inventory) -> None:
        self._graph = graph
        self._project = project_names(inventory)
        self._outer: dict[str, list[Symbol]] = defaultdict(list)
        for file in inventory.with_role(Role.SOURCE):
            for symbol in without_tests(graph, file.path):
                holder = graph.symbols[symbol.parent or symbol.path]
                if symbol.public and holder.kind in (Kind.FILE, Kind.MODULE) and symbol.kind != Kind.MODULE:
                    self._outer[symbol.name].append(symbol)

    def used_by(self, code: str) -> tuple[Symbol, ...]:
        """Return the definitions that the code calls or names, in the order of its text."""
        imports = " ".join(_IMPORT.findall(code))
        imported = set(_WORD.findall(imports))
        body = _NO_CODE.sub(" ", _IMPORT.sub("", code))
        own = set(_DEFINED.findall(body))
        uses = [
            (before, bool(dot), member or name, bool(called or bare_call))
            for before, dot, member, called, name, bare_call in _NAME.findall(body)
        ]
        outer = [
            None if name in own and not dotted else self._definition(name, before, dotted, called, imported)
            for before, dotted, name, called in uses
        ]
        members = self._members(filter(None, outer))
        found = (
            symbol or (members.get(name) if dotted and called else None)
            for symbol, (_, dotted, name, called) in zip(outer, uses, strict=True)
        )
        return tuple(dict.fromkeys(filter(None, found)))

    def imports_project(self, code: str) -> bool:
        """Say whether the code imports the project and then does something, whatever it calls."""
        imported = _WORD.findall(" ".join(_IMPORT.findall(code)).lower())
        return not self._project.isdisjoint(imported) and bool(
            _NO_CODE.sub("", _IMPORT.sub("", code)).strip()
        )

    def _definition(
        self, name: str, before: str, dotted: bool, called: bool, imported: set[str]
    ) -> Symbol | None:
        fits = self._outer.get(name, [])
        if dotted:
            inside = [s for s in fits if before in _WORD.findall(s.path)[:-1]]
            fits = inside or (fits if before.lower() in self._project else [])
        elif name not in imported:
            # A plain word may as well be a variable, or belong to the language.
            fits = [s for s in fits if (s.kind in CLASSES and name[0].isupper()) or _COMPOUND.search(name)]
            fits = [s for s in fits if called or s.kind in CLASSES]

        def nearness(symbol: Symbol) -> tuple[int, int, int]:
            words = set(_WORD.findall(symbol.path)[:-1])
            return -len(words & imported - {name}), symbol.path.count("/"), len(words)

        fits = sorted(fits, key=nearness)
        return fits[0] if fits and (len(fits) == 1 or nearness(fits[0]) < nearness(fits[1])) else None

    def _members(self, named: Iterable[Symbol]) -> dict[str, Symbol]:
        """Return the methods of the named classes, and of those that the named functions return."""
        classes: list[Symbol] = []
        for symbol in named:
            returned = _WORD.findall(symbol.signature.rpartition(")")[2]) if symbol.kind in CALLABLES else ()
            classes += [
                symbol,
                *(fits[0] for word in returned if len(fits := self._outer.get(word, [])) == 1),
            ]
        offers: dict[str, set[Symbol]] = defaultdict(set)
        for cls in classes:
            for name, member in members_of(self._graph, cls).items() if cls.kind in CLASSES else ():
                offers[name].add(member)
        return {name: members.pop() for name, members in offers.items() if len(members) == 1}
