"""A file as tokens and statements, in which comments and layout do not show."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.facts import Facts
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.language import Language
from mkdocs_repoplan.languages.lowering.terms import CodeFacts, VariableTerm
from mkdocs_repoplan.languages.syntax import children, first_line, last_code_line
from mkdocs_repoplan.languages.tokens import (
    Token,
    tokens_by_line,
    with_relative_depths,
    words_outside_grammar,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT = re.compile(r"import|use_declaration|using_directive|preproc_include|extern_crate")


_Part = TypeVar("_Part", Token, tuple[Token, ...])


class TopLevelStatement(NamedTuple):
    """The lines of a statement at the top of a file."""

    start: int
    end: int
    is_import: bool


def lines_of(symbol: Symbol) -> list[int]:
    """Return the lines of a definition, with its overloads and accessors."""
    spans = ((symbol.start, symbol.end), *symbol.also)
    return list(dict.fromkeys(line for start, end in spans for line in range(start, end + 1)))


def sort_unordered_runs(parts: Iterable[tuple[bool, _Part]]) -> list[_Part]:
    """Return the parts in a form that can be compared: each run of parts flagged True is sorted.

    The flag marks those whose order means nothing, such as imports and function definitions.
    """
    runs = ((is_free, [part for _, part in run]) for is_free, run in groupby(parts, lambda each: each[0]))
    return [part for is_free, run in runs for part in (sorted(run) if is_free else run)]


class FileSyntax:
    """The syntax of one file. Without a language, its tokens are its words."""

    def __init__(self, text: str, language: Language | None, symbols: Sequence[Symbol]) -> None:
        self._text = text
        if language and language.extract:
            text, language = language.extract(text)
        self.lines, self._language, self._symbols = text.split("\n"), language, symbols

    def tokens(self, lines: Iterable[int]) -> tuple[Token, ...]:
        """Return the tokens that start on these lines, with depths that count from the first one's."""
        return with_relative_depths([token for line in lines for token in self._tokens.get(line, ())])

    def outline(self, kept: Container[str]) -> dict[TopLevelStatement, tuple[Token, ...]]:
        """Return the tokens of each top-level statement, without the insides of definitions.

        A definition whose name is in `kept` becomes a single token, so that its place can be compared. Any
        other is left out, as it is reported as added or deleted.
        """
        placeholders = {
            start: (symbol.kind is not Kind.VARIABLE, Token(symbol.qualname, self._depth_at(start)))
            for symbol in reversed(self._symbols)
            if symbol.qualname in kept and symbol.parent == symbol.path
            for start, _ in ((symbol.start, symbol.end), *symbol.also)
        }
        found = {}
        for statement in self.statements:
            parts = []
            for line in range(statement.start, statement.end + 1):
                if line in placeholders:
                    parts.append(placeholders[line])
                elif line in self._module_level:
                    parts += ((False, token) for token in self._tokens.get(line, ()))
            if not all(is_hoisted for is_hoisted, _ in parts):
                found[statement] = tuple(sort_unordered_runs(parts))
        return found

    @property
    def surroundings(self) -> list[str]:
        """The words that count though the grammar skips them: a Vue component's template, Go's directives."""
        return words_outside_grammar(self._text, self.lines)

    def mentions(self, name: str, lines: Iterable[int]) -> list[int]:
        """Return those of the lines on which a name stands as code."""
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        texts = self.lines
        return [n for n in lines if n <= len(texts) and name in texts[n - 1] and self._is_mentioned(word, n)]

    def statement_at(self, line: int) -> TopLevelStatement | None:
        """Return the statement around a line that is outside any definition."""
        return next((each for each in self.statements if each.start <= line <= each.end), None)

    def imports_at(self, line: int) -> bool:
        """Say whether a line is part of an import, at any depth."""
        text = self.lines[line - 1]
        point = line - 1, len(text) - len(text.lstrip())
        root = self._tree_at(line)
        node = root and root.descendant_for_point_range(point, (point[0], point[1] + 1))
        while node and not _is_import(node):
            node = node.parent
        return node is not None

    def facts(self) -> Facts | None:
        """Read what the file imports and exports."""
        from mkdocs_repoplan.languages.parser import read_facts

        return read_facts("\n".join(self.lines), self._language) if self._language else None

    def is_local(self, name: str, line: int) -> bool:
        """Say whether a function around a line has a parameter or a variable of this name."""
        for body in self.lowered.bodies:
            rows = range(body.span[0], body.span[2] + 1)
            if line - 1 not in rows:
                continue
            targets = (each.target for each in self.lowered.assignments if each.span[0] in rows)
            variables = [target.name for target in targets if type(target) is VariableTerm]
            if name in variables or any(parameter.name == name for parameter in body.parameters):
                return True
        return False

    @cached_property
    def lowered(self) -> CodeFacts:
        """Its functions, assignments and calls. They are empty for a language that is not lowered."""
        from mkdocs_repoplan.languages.parser import read_facts

        facts = read_facts("\n".join(self.lines), self._language, lower=True) if self._language else None
        return facts.code if facts and facts.code else CodeFacts()

    @property
    def is_broken(self) -> bool:
        """Whether the parser met an error."""
        return self._root is not None and self._root.has_error

    @cached_property
    def module_level_lines(self) -> list[int]:
        """The lines outside any definition."""
        spans = [span for symbol in self._symbols for span in ((symbol.start, symbol.end), *symbol.also)]
        lines: list[int] = []
        after_last, free = len(self.lines) + 1, 1
        for start, end in sorted(spans):
            if start > free:
                lines += range(free, min(start, after_last))
            if end >= free:
                free = end + 1
        return [*lines, *range(free, after_last)]

    @cached_property
    def statements(self) -> list[TopLevelStatement]:
        """The statements that are more than a definition."""
        return [
            TopLevelStatement(first_line(node), last_code_line(node), _is_import(node))
            for node in children(self._skeleton)
        ]

    @cached_property
    def _root(self) -> Node | None:
        return self._parse(self.lines)

    @cached_property
    def _skeleton(self) -> Node | None:
        """The syntax tree with top-level classes and functions blanked out.

        It is much quicker to parse than the whole file, and hundreds of files may import what has changed.
        """
        lines = list(self.lines)
        for symbol in self._symbols:
            if symbol.kind in CLASSES | CALLABLES and self.lines[symbol.start - 1][:1].strip():
                lines[symbol.start - 1 : symbol.end] = [""] * (symbol.end - symbol.start + 1)
        root = self._parse(lines)
        return self._root if root and root.has_error else root

    def _parse(self, lines: list[str]) -> Node | None:
        from mkdocs_repoplan.languages.parser import parse

        source = "\n".join(lines).encode(errors="replace")
        return parse(source, self._language) if self._language else None

    def _depth_at(self, line: int) -> int:
        return next((token.depth for token in self._tokens.get(line, ())), 0)

    def _tree_at(self, line: int) -> Node | None:
        """Return the cheapest syntax tree that has this line."""
        return self._skeleton if line in self._module_level else self._root

    def _is_mentioned(self, word: re.Pattern[str], line: int) -> bool:
        """True if a word is a whole token on a line, and not part of a comment or of a longer string."""
        text = self.lines[line - 1]
        for found in word.finditer(text):
            root = self._tree_at(line)
            column = len(text[: found.start()].encode(errors="replace"))
            node = root and root.descendant_for_point_range((line - 1, column), (line - 1, column + 1))
            # A string that is just the name counts, as in `__all__` or a quoted type.
            if node and (node.text or b"").decode(errors="replace").strip("\"'$@:") == found[0]:
                return True
        return False

    @cached_property
    def _module_level(self) -> set[int]:
        return set(self.module_level_lines)

    @cached_property
    def _tokens(self) -> dict[int, list[Token]]:
        if self._root is None:
            return {n: [Token(word, 0) for word in line.split()] for n, line in enumerate(self.lines, 1)}
        return tokens_by_line(self._root)


def _is_import(node: Node) -> bool:
    """True for an import, and for JavaScript's `export ... from`."""
    is_reexport = node.type == "export_statement" and node.child_by_field_name("source") is not None
    return is_reexport or bool(_IMPORT.search(node.type))
