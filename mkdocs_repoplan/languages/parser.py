"""Parses a file and runs its language's query over it, within limits on the time that one file can take."""

import functools
from collections.abc import Iterable, Iterator

import msgspec
import tree_sitter

from mkdocs_repoplan.languages.facts import Facts, Outline
from mkdocs_repoplan.languages.language import Language
from mkdocs_repoplan.languages.lowering.lowerer import Lowerer
from mkdocs_repoplan.languages.reader import Captures, Reader, ReadingRules
from mkdocs_repoplan.languages.recovery import without_broken_definitions
from mkdocs_repoplan.languages.syntax import file_comment
from mkdocs_repoplan.languages.visitor import MatchVisitor

MAX_NESTING = 200
"""Of brackets. It is checked on the text, before the parser runs."""
MAX_NODES = 500_000
MAX_TREE_DEPTH = 12_000
"""A query takes time by the square of this. Each link of a chain such as `a + b + c` is a level."""
MAX_OPEN_COMMENTS = 2000
"""For each one, the parser reads on to the end of the file."""
_AS_PARENTHESES = bytes.maketrans(b"[]{}", b"()()")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


def read_facts(text: str, language: Language, *, lower: bool = False) -> Facts:
    """Return what a file defines and mentions, and with `lower` its call sites too.

    For a file past a limit, `outline.unparsed` says why not.
    """
    if language.extract:
        text, language = language.extract(text)
    if language.prepare:
        text = language.prepare(text)
    source = text.encode(errors="replace")
    parser = _parser_and_query(language)[0]
    if _nests_too_deeply(source):
        return Facts(Outline(unparsed=f"brackets nest more than {MAX_NESTING} deep"))
    if source.count(b"/*", source.rfind(b"*/") + 1) > MAX_OPEN_COMMENTS and _parses(parser, b"/**/"):
        return Facts(Outline(unparsed=f"more than {MAX_OPEN_COMMENTS:,} `/*` are never closed"))
    root = parser.parse(source).root_node
    if root.descendant_count > MAX_NODES:
        return Facts(Outline(unparsed=f"its syntax tree has more than {MAX_NODES:,} nodes"))
    if _is_too_deep(root):
        return Facts(Outline(unparsed=f"its syntax tree is more than {MAX_TREE_DEPTH:,} deep"))
    facts = _read(root, source, language, lower)
    if root.has_error and (
        repaired := without_broken_definitions(source, functools.partial(_parses, parser))
    ):
        # The parser's own recovery often does well, and then it keeps the broken definition too.
        other = _read(parser.parse(repaired).root_node, repaired, language, lower)
        if _starts(other) - _starts(facts):
            return other
    return facts


def parse(source: bytes, language: Language) -> tree_sitter.Node:
    """Return the root of a syntax tree. Unlike reading facts, this compiles no query."""
    return tree_sitter.Parser(tree_sitter.Language(language.grammar())).parse(source).root_node


def _read(root: tree_sitter.Node, source: bytes, language: Language, lower: bool) -> Facts:
    """Read a tree's facts, in a second pass too if the first misread a variable (see `hoisting.py`)."""
    reader = Reader(language, root.end_byte)
    MatchVisitor(reader, _matches(reader, root, source + b";")).run()
    if mistaken := reader.mistaken_reads():
        reader = Reader(language, root.end_byte, mistaken)
        MatchVisitor(reader, _matches(reader, root, source + b";")).run()
    facts = reader.facts((language.doc or file_comment)(root))
    if not (lower and language.lowering):
        return facts
    return msgspec.structs.replace(facts, code=Lowerer(reader, language).lower_file(root))


def _matches(reader: Reader, root: tree_sitter.Node, source: bytes) -> list[tuple[int, Captures]]:
    """Run the query, also inside each `@embedded` node: brackets around tokens that may be code."""
    query = _parser_and_query(reader.language)[1]
    matches = tree_sitter.QueryCursor(query).matches(root)
    names = map(query.capture_name, range(query.capture_count))
    return list(_with_embedded(reader, matches, source)) if "embedded" in names else matches


def _with_embedded(
    reader: Reader, matches: Iterable[tuple[int, Captures]], source: bytes
) -> Iterator[tuple[int, Captures]]:
    """Replace each `@embedded` by the matches inside it."""
    parser = _parser_and_query(reader.language)[0]
    for pattern, captures in matches:
        if "embedded" not in captures:
            yield pattern, captures
            continue
        # Parsed in place, so that lines and scopes fit, and ended by the `;` at the end of `source`.
        node = captures["embedded"][0]
        first, last = node.children[1], node.children[-2]
        if node.children[0].type != "{":
            first = last = node
        ranges = [
            tree_sitter.Range(first.start_point, last.end_point, first.start_byte, last.end_byte),
            tree_sitter.Range(last.end_point, last.end_point, len(source) - 1, len(source)),
        ]
        inner = tree_sitter.Parser(parser.language, included_ranges=ranges).parse(source)
        if not inner.root_node.has_error:
            reader.fragments.append(inner)
            reader.embedded[node.id] = inner.root_node
            yield from _matches(reader, inner.root_node, source)


def _parses(parser: tree_sitter.Parser, source: bytes) -> bool:
    return not parser.parse(source).root_node.has_error


def _starts(facts: Facts) -> set[tuple[str, int]]:
    """Return the name and first line of each definition."""
    return {(definition.qualname, definition.start) for definition in facts.outline.definitions}


def parse_fragment(reader: Reader, code: str, place: tree_sitter.Node) -> tree_sitter.Node:
    """Parse code that a string or macro at `place` holds, as if it stood on the same line."""
    tree = _parser_and_query(reader.language)[0].parse(b"\n" * place.start_point[0] + code.encode())
    reader.fragments.append(tree)
    return tree.root_node


@functools.cache
def _parser_and_query(language: ReadingRules) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    """Return a language's parser and compiled query, which is too slow to compile for each file."""
    grammar = tree_sitter.Language(language.grammar())
    query = "\n".join(file.read_text(encoding="utf-8") for file in language.queries)
    return tree_sitter.Parser(grammar), tree_sitter.Query(grammar, query)


def _is_too_deep(root: tree_sitter.Node) -> bool:
    level = [root]
    for left in range(MAX_TREE_DEPTH, 0, -1):
        # Only a node with that many below it can reach so deep, which rules out most files at once.
        level = [child for node in level if node.descendant_count > left for child in node.children]
        if not level:
            return False
    return True


def _nests_too_deeply(source: bytes) -> bool:
    """Say whether brackets nest past the limit. Each round removes the innermost pairs."""
    brackets = source.translate(_AS_PARENTHESES, _NOT_BRACKETS)
    for _ in range(MAX_NESTING):
        if b"()" not in brackets:
            return b"(" * 10 * MAX_NESTING in brackets
        brackets = brackets.replace(b"()", b"")
    return True
