"""One view of calls, literals and names in every grammar, so that a recogniser need know none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import tree_sitter

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.languages.syntax import children, first_line, last_line, text
from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.repo.text import searchable
from mkdocs_repoplan.surfaces.model import Place

SCRIPTS = ("javascript", "typescript", "tsx")
_CALL = re.compile(r"call|(call|new|invocation)_expression|method_invocation|composite_literal")
_BINDING = re.compile(r"assignment\w*|(variable|short_var|let)_declarat\w+|(var|const)_spec|const_item")
_FUNCTION = re.compile(r"(function|method)_(definition|declaration|item|expression)|arrow_function|func_lit")
_STRING = re.compile(r"""[rRuUfF]?#*("{3}|'{3}|["'`])(.*)\1#*""", re.S)
_NAME = re.compile(r"[&*]?[\w$]+((\.|::)[\w$]+)*")
_MAX_STEPS = 8
_Bindings = dict["CodeNode | None", list[tuple[int, "CodeNode"]]]
"""For each function, or None for the file: from which byte on a name has which value."""


@dataclass(eq=False)
class Codebase:
    """A repository's source files, each parsed when a recogniser first needs it."""

    inventory: Inventory
    graph: Graph

    @cached_property
    def sources(self) -> dict[str, Source]:
        files = self.inventory.with_role(Role.SOURCE)
        return {f.path: Source(self, f.path, f.language) for f in files if f.path not in self.graph.unparsed}

    def mentioning(self, languages: tuple[str, ...], *words: str) -> list[Source]:
        """Return the files of these languages that hold any of these words."""
        sources = (source for source in self.sources.values() if source.language in languages)
        return [source for source in sources if source.mentions(*words)]


@dataclass(eq=False)
class Source:
    """A source file."""

    codebase: Codebase
    path: str
    language: str
    _bindings: dict[str, _Bindings] = field(default_factory=dict)

    def mentions(self, *words: str) -> bool:
        return any(word.encode() in self._unmasked for word in words)

    @cached_property
    def _unmasked(self) -> bytes:
        """Only ever searched: masking every file would cost more than all the rest."""
        return searchable(self.codebase.inventory.content(self.path))

    @cached_property
    def _parsed(self) -> tuple[bytes, tree_sitter.Node]:
        language = language_named(self.language)
        assert language
        content = self.codebase.inventory.text(self.path).encode(errors="replace")
        parser = tree_sitter.Parser(tree_sitter.Language(language.grammar()))
        memo = self.codebase.inventory.cache.memo
        return content, memo.get(("tree", self.language, content), lambda: parser.parse(content)).root_node

    @cached_property
    def lines(self) -> list[str]:
        return self._parsed[0].decode().split("\n")

    def find(self, pattern: str) -> Iterator[tuple[re.Match[bytes], CodeNode]]:
        """Yield the matches that start in code, not in a comment, string or inline test, with that token."""
        content, root = self._parsed
        for match in re.finditer(pattern.encode(), content):
            node = root.descendant_for_byte_range(match.start(), match.start() + 1)
            if node and node.start_byte == match.start() and not re.search("comment|string", node.type):
                token = CodeNode(self, node)
                if self.language != "rust" or not token.is_in_test:
                    yield match, token

    @property
    def default_export(self) -> CodeNode | None:
        found = (token for _, token in self.find(r"export default\b|module\.exports\s*=[^=]"))
        values = (outer.part("value", "right") for token in found for outer in token.ancestors())
        return next(filter(None, values), None)

    def bindings(self, name: str) -> _Bindings:
        """Return the assignments to a name, and the parameters that have it."""
        if name not in self._bindings:
            found = self._bindings[name] = {}
            for match, token in self.find(rf"{re.escape(name)}\b"):
                binding = next((e for e in token.ancestors() if e.node.end_byte > match.end()), token)
                value, target = None, binding.part("left", "name", "pattern")
                if "parameter" in binding.node.type:
                    value = binding if binding.node.type.endswith(("parameter", "declaration")) else token
                elif _BINDING.fullmatch(binding.node.type) and target and target.text == name:
                    value = binding.part("right", "value")
                if value:
                    found.setdefault(next(token.functions, None), []).append((binding.node.end_byte, value))
        return self._bindings[name]

    def token_at(self, offset: int) -> CodeNode | None:
        node = self._parsed[1].descendant_for_byte_range(offset, offset + 1)
        return CodeNode(self, node) if node else None

    def calls(self, names: str) -> Iterator[CodeNode]:
        """Yield the calls of whatever has a name that fits the pattern."""
        for _, token in self.find(rf"(?:{names})(?=\s*[(<{{])"):
            call = next((outer for outer in token.ancestors() if outer.is_call), None)
            if call and call.callee.node.end_byte == token.node.end_byte:
                yield call


@dataclass(frozen=True)
class CodeNode:
    """A syntax node with its file, which answers the same questions in every grammar."""

    source: Source = field(repr=False)
    node: tree_sitter.Node

    @property
    def text(self) -> str:
        return text(self.node)

    @property
    def place(self) -> Place:
        """Its lines; for a link in a chain of calls, from its own name on."""
        start = last_line(self.callee.node) if self.is_call else first_line(self.node)
        return Place(self.source.path, start, last_line(self.node))

    @property
    def parts(self) -> list[CodeNode]:
        return [CodeNode(self.source, child) for child in children(self.node)]

    def part(self, *fields: str) -> CodeNode | None:
        """Return the first of these fields that it has, without the wrappers that mean nothing here."""
        node = next(filter(None, map(self.node.child_by_field_name, fields)), None)
        return CodeNode(self.source, node).bare if node else None

    @property
    def bare(self) -> CodeNode:
        wrappers = ("expression_list", "literal_element", "unary_expression", "parenthesized_expression")
        wraps = self.node.type in wrappers and self.parts and not self.text.startswith(("-", "!"))
        return self.parts[0].bare if wraps else self

    def ancestors(self) -> Iterator[CodeNode]:
        node = self.node
        while node.parent:
            node = node.parent
            yield CodeNode(self.source, node)

    @property
    def is_call(self) -> bool:
        return bool(_CALL.fullmatch(self.node.type))

    @property
    def callee(self) -> CodeNode:
        return self.part("function", "constructor", "type", "name") or self

    @property
    def name(self) -> str:
        """The last name in it, or in what it calls."""
        return re.split(r"[.:\s&*]", (self.callee if self.is_call else self).text[-100:])[-1]

    @property
    def receiver(self) -> CodeNode | None:
        """What stands before the last dot."""
        return (self.callee if self.is_call else self).part("object", "operand", "value")

    @property
    def arguments(self) -> list[CodeNode]:
        """A call's positional arguments."""
        return [part.bare for part in self._given if part.node.type != "keyword_argument"]

    @property
    def _given(self) -> list[CodeNode]:
        given = self.part("arguments", "body") if self.is_call else None
        return given.parts if given else []

    def argument(self, position: int | None, *keywords: str) -> CodeNode | None:
        """Return what a call is given under one of these keywords, or else at this position."""
        for part in self._given:
            if part.node.type in ("keyword_argument", "keyed_element") and part.parts[0].text in keywords:
                return part.parts[-1].bare
        return next(iter(self.arguments[position:]), None) if position is not None else None

    def string_argument(self, position: int | None, *keywords: str) -> str:
        argument = self.argument(position, *keywords)
        return (argument and argument.string) or ""

    @property
    def string(self) -> str | None:
        """The text that it stands for, if the code spells that out."""
        value = self.origin
        if value.node.type == "concatenated_string":
            return "".join(part.string or "" for part in value.parts)
        if value.is_call and value.name in ("_", "gettext", "gettext_lazy"):
            return value.string_argument(0)
        literal = _STRING.fullmatch(value.text) if "string" in value.node.type else None
        if not literal or any(p.node.type in ("interpolation", "template_substitution") for p in value.parts):
            return None
        return re.sub(r"\\\n\s*|\\(['\"])", r"\1", literal[2])

    @property
    def origin(self) -> CodeNode:
        """The value, parameter or definition that a name leads to; for anything else, itself."""
        current = self
        for _ in range(_MAX_STEPS):
            found = _NAME.fullmatch(current.text) and (current._bound() or current._imported())
            found = found or current._default_export()
            if not found or "parameter" in found.node.type:
                return found or current
            current = found
        return current

    def _bound(self) -> CodeNode | None:
        """Return what was last assigned to the name in the nearest scope of this file."""
        scopes = [*self.functions, None]
        for scope in scopes:
            for end, value in reversed(self.source.bindings(self.text).get(scope, ())):
                # A function runs after the whole of its file has been read.
                if end <= self.node.start_byte or (scope is None and scopes[0]):
                    return value
        return None

    @property
    def functions(self) -> Iterator[CodeNode]:
        """The functions around it, from the inside out."""
        return (outer for outer in self.ancestors() if _FUNCTION.match(outer.node.type))

    def _imported(self) -> CodeNode | None:
        symbol = self.symbol
        if not symbol or not (source := self.source.codebase.sources.get(symbol.path)):
            return None
        for _, token in source.find(rf"{re.escape(symbol.name)}\b"):
            if symbol.start <= token.place.start <= symbol.end:
                definition = next(token.ancestors())
                if (name := definition.part("left", "name", "pattern")) and name.text == symbol.name:
                    return definition.part("right", "value") or definition
        return None

    def _default_export(self) -> CodeNode | None:
        """Return what `require(file)` or the name of a default import stands for."""
        if self.source.language not in SCRIPTS:
            return None
        if self.is_call and self.name == "require":
            lines = [self.place.start]
        elif self.node.type == "identifier":
            lines = [token.place.start for _, token in self.source.find(rf"import {re.escape(self.text)}\b")]
        else:
            return None
        codebase = self.source.codebase
        for edge in codebase.graph.outgoing(self.source.path, Relation.IMPORTS):
            if edge.line in lines and (source := codebase.sources.get(edge.target)):
                return source.default_export
        return None

    @property
    def holders(self) -> list[Symbol]:
        """The definitions around it from the inside out, and then its file."""
        graph, line = self.source.codebase.graph, first_line(self.node)
        around = graph.definitions_around(self.source.path, line)
        return [*sorted(around, key=lambda s: (s.end - s.start, -len(s.id))), graph.symbols[self.source.path]]

    @property
    def is_in_test(self) -> bool:
        codebase = self.source.codebase
        return any(is_test_code(codebase.graph, codebase.inventory, holder) for holder in self.holders)

    @property
    def symbol(self) -> Symbol | None:
        """The definition that it names or calls, by the graph's certain edges."""
        graph, name = self.source.codebase.graph, self.name
        edges = [e for s in self.holders for e in graph.outgoing(s.id, Relation.USES, Relation.CALLS)]
        named = [edge for edge in edges if graph.symbols[edge.target].name == name]
        # An edge keeps only its first line, which must spell the name in the same way.
        spelled = (self.callee if self.is_call else self).text
        targets = {edge.target for edge in named if spelled in self.source.lines[edge.line - 1]}
        if len(targets) > 1 and self.receiver:
            home = self.receiver.origin.source.path
            targets = {target for target in targets if graph.symbols[target].path == home}
        return graph.symbols[targets.pop()] if len(targets) == 1 else None

    @property
    def handler(self) -> str | None:
        """The id of the function or class that it names, also inside `wrap(it)` or `it.as_view()`."""
        if self.is_call:
            inner = self.receiver if self.name == "as_view" else self.argument(-1)
            return inner.handler if inner else None
        symbol = self.symbol if _NAME.fullmatch(self.text) else None
        runs = symbol and (symbol.kind in CALLABLES | CLASSES or self.source.language in SCRIPTS)
        return symbol.id if symbol and runs else None

    @property
    def decorated(self) -> CodeNode | None:
        """The Python definition that it decorates."""
        parent = next(self.ancestors())
        return next(parent.ancestors()).part("definition") if parent.node.type == "decorator" else None
