"""Divides a file into excerpts: the units that a model is shown, and that its claims cite.

An excerpt is whole wherever it can be: a function, a small class, a constant, a section of a document. A
large class is its methods and the lines between them. All other lines form passages, which are cut where
the code is least indented. A claim goes stale when its excerpt changes, so excerpts do not overlap.
"""

import re
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.pages.citations import cite_symbol
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.model import source_lines

_SMALL_CLASS_LINES = 30
_LONG_FUNCTION_LINES = 200
"""A longer function that defines others is a module in all but name, and is divided like a class."""
_PASSAGE_LINES = 60
_COMMENT = re.compile(r"\s*(#(?!include|define|if|endif)|//|/\*|\*( |/|$)|--)")
_KEEPS_BACK_BY_NAME = re.compile(r"(^|/)((mkdocs|properdocs)[^/]*\.ya?ml|\.\w*ignore)$", re.I)
_SITE_SETTING = re.compile(r"repoplan|exclude_docs|draft_docs|(ex|in)clude_patterns")
_ONLY_CLOSES = re.compile(r"[\s})\];,]*(end|private|protected)?\s*")


class Excerpts:
    """The excerpts of every file, each worked out when it is first asked for."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._graph = analysis.graph
        self._by_path: dict[str, list[Citation]] = {}

    def of_file(self, path: str) -> list[Citation]:
        """Return a file's excerpts in the order of their lines."""
        if path not in self._by_path:
            self._by_path[path] = sorted(self._divide(path), key=lambda excerpt: excerpt.start)
        return self._by_path[path]

    def overlapping(self, path: str, start: int, end: int) -> list[Citation]:
        """Return the excerpts that hold any of these lines."""
        return [each for each in self.of_file(path) if each.start <= end and start <= each.end]

    def of_symbol(self, symbol: Symbol) -> list[Citation]:
        """Return the excerpt that holds a definition or, if it is divided, its start. A file has none."""
        return (
            [] if symbol.kind is Kind.FILE else self.overlapping(symbol.path, symbol.start, symbol.start)[:1]
        )

    def titled_in(self, text: str) -> list[Citation]:
        """Return the sections of the guides whose heading, of several words, stands in a text."""
        found = []
        for passage in self._analysis.passages.of_kind():
            if (
                " " in passage.title
                and passage.title.casefold() in text.casefold()
                and not passage.is_history
            ):
                found += self.overlapping(passage.path, passage.start, passage.end)
        return found

    def _divide(self, path: str) -> Iterator[Citation]:
        lines = source_lines(self._analysis.inventory, path)
        if _may_name_what_is_kept_back(path, lines):
            return
        for passage in self._analysis.passages.by_document.get(path, ()):
            end = min(passage.end, len(lines))
            # Past the heading and its underline, some sections hold nothing.
            if passage.word_count or any(map(str.strip, lines[passage.start + 1 : end])):
                yield from _passages(path, lines, passage.start, end)
        if path not in self._analysis.passages.by_document:
            yield from self._within(path, lines, self._graph.members(path), 1, len(lines))

    def _within(
        self, path: str, lines: Sequence[str], members: Sequence[Symbol], start: int, end: int
    ) -> Iterator[Citation]:
        """Yield the excerpts of some lines: those of the definitions in them, and the passages in between."""
        next_line = start
        for symbol in sorted(members, key=lambda symbol: (symbol.start, -symbol.end)):
            # A field stays with its class. Some languages define a class's methods outside it.
            if symbol.kind is Kind.FIELD or symbol.path != path or not next_line <= symbol.start <= end:
                continue
            # So does a variable with the `if` or `try` around it, without which it would mislead.
            if (
                symbol.kind is Kind.VARIABLE
                and symbol.parent == path
                and lines[symbol.start - 1][:1].isspace()
            ):
                continue
            comment_start = max(symbol.start - len(comment_above(lines, symbol.start)), next_line)
            yield from self._between(path, lines, next_line, comment_start - 1)
            if self._is_divided(symbol):
                yield from self._within(path, lines, self._graph.members(symbol.id), symbol.start, symbol.end)
            else:
                yield cite_symbol(symbol)
            next_line = symbol.end + 1
        yield from self._between(path, lines, next_line, end)

    def _between(self, path: str, lines: Sequence[str], start: int, end: int) -> Iterator[Citation]:
        """Yield the passages of some lines, and any function in them whose class stands elsewhere."""
        for symbol in self._graph.defined_in(path):
            if symbol.kind in CALLABLES and start <= symbol.start and symbol.end <= end:
                yield from _passages(
                    path, lines, start, symbol.start - len(comment_above(lines, symbol.start)) - 1
                )
                yield cite_symbol(symbol)
                start = symbol.end + 1
        yield from _passages(path, lines, start, end)

    def _is_divided(self, symbol: Symbol) -> bool:
        if symbol.kind is Kind.MODULE:
            return True
        inner = (each for each in self._graph.members(symbol.id) if each.path == symbol.path)
        has_parts = any(
            each.kind is not Kind.FIELD and symbol.start < each.start <= symbol.end for each in inner
        )
        longest = _SMALL_CLASS_LINES if symbol.kind in CLASSES else _LONG_FUNCTION_LINES
        return has_parts and symbol.end - symbol.start >= longest


def _may_name_what_is_kept_back(path: str, lines: Sequence[str]) -> bool:
    """True for a site's settings and for a list of files to ignore. Cited, it would be published."""
    if _KEEPS_BACK_BY_NAME.search(path):
        return True
    return path.endswith((".yml", ".yaml", "conf.py")) and any(map(_SITE_SETTING.search, lines))


def comment_above(lines: Sequence[str], line: int) -> Sequence[str]:
    """Return the lines of the comment that ends just above a line."""
    first = line
    while first > 1 and _COMMENT.match(lines[first - 2]):
        first -= 1
    return lines[first - 1 : line - 1]


def lines_around(lines: Sequence[str], line: int) -> list[str]:
    """Return the lines that open the blocks around a line, outermost first, as its indentation shows them."""
    depth = _indentation(lines[line - 1])
    found = []
    for text in reversed(lines[: line - 1]):
        if not depth:
            break
        if re.search(r"\w", text) and not _COMMENT.match(text) and _indentation(text) < depth:
            depth = _indentation(text)
            found.append(text.strip())
    return found[::-1]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _passages(path: str, lines: Sequence[str], start: int, end: int) -> Iterator[Citation]:
    """Yield some lines without the blank ones around them, in parts if they are many."""
    filled = [number for number in range(start, end + 1) if lines[number - 1].strip()]
    if all(_ONLY_CLOSES.fullmatch(lines[number - 1]) for number in filled):
        return

    def cost_of_cut(number: int) -> tuple[bool, int, int]:
        """A cut is best after a blank line, least indented, and late."""
        return bool(lines[number - 2].strip()), _indentation(lines[number - 1]), -number

    while len(filled) > _PASSAGE_LINES:
        cut = filled.index(min(filled[_PASSAGE_LINES // 6 : _PASSAGE_LINES], key=cost_of_cut))
        yield Citation(path, filled[0], filled[cut - 1])
        filled = filled[cut:]
    yield Citation(path, filled[0], filled[-1])
