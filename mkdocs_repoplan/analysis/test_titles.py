"""Reads the names of a file's tests as text: those of functions, and the strings of `it` and `t.Run`.

The call sites of tests are not recorded, as that would double the cost of a build. So blocks are found by
their first line, and end where the indentation returns.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.graph.queries import is_test_case
from mkdocs_repoplan.graph.words import split_words
from mkdocs_repoplan.system.model import Place

_BLOCK = re.compile(
    r"(?P<indent>\s*)(?:RSpec\.|test\.(?=describe))?"
    r"(?P<call>x?(?:describe|context|it|test|scenario)|[ts]\.Run)"
    r"(?P<modifiers>(?:\.\w+)*)[ (]\s*"
    r"(?:(?P<quote>['\"`])(?P<title>(?:\\.|[^\\])*?)(?P=quote)\s*(?:[,){]|do\b|$)"
    r"|(?P<constant>[A-Z][\w:]*))"
)
_HAS_BLOCKS = re.compile(r"\.([cm]?[jt]sx?|rb|go|php|kt)$")
_GROUPS = ("describe", "context")
_NOT_RUN = re.compile(r"^x|\.(skip|todo|failing|fails|fixme)\b")
_NOT_RUN_MARK = re.compile(r"\b(skip|Skip|xfail|expectedFailure|Disabled|Ignore|ignore)\b")
_PLACEHOLDER = re.compile(r"[$#]\{|%[sdpijo#]|\$\w")
_NUMBER_AFTER_WORD = re.compile(r"(?<=[a-z]{4})(?=\d)")
_CONTRACTION = re.compile(r"^(doesn|don|isn|can|won|shouldn)t$", re.I)
_PREFIX = re.compile(r"^([tT]est|it)(?![a-z])_*")


@dataclass(frozen=True)
class TitledTest:
    """A test that runs."""

    sentence: str
    place: Place
    id: str = ""
    """Its function. A block has none."""
    group: str = ""
    """The titles of the blocks around it."""
    doc: str = ""


def titled_tests(graph: Graph, path: str, lines: Sequence[str]) -> list[TitledTest]:
    """Return a file's tests, except those that are skipped or expected to fail."""
    tests = []
    for symbol in filter(is_test_case, graph.defined_in(path)):
        marks = (*symbol.decorators, *graph.symbols[symbol.parent or path].decorators)
        is_other_kind = symbol.name.startswith(("Benchmark", "Example", "Fuzz"))
        if not is_other_kind and not any(map(_NOT_RUN_MARK.search, marks)):
            place = Place(path, symbol.start, symbol.end)
            tests.append(TitledTest(_sentence(symbol), place, symbol.id, doc=symbol.doc))
    return tests + list(_blocks(path, lines)) if _HAS_BLOCKS.search(path) else tests


def _sentence(function: Symbol) -> str:
    written = split_words(_NUMBER_AFTER_WORD.sub("_", _PREFIX.sub("", function.name)))
    words = [_CONTRACTION.sub(r"\1't", word) for word in written]
    if sum(map(str.isupper, words)) * 2 > len(words):
        return " ".join(words).lower()  # Not abbreviations, but a name in capitals.
    return " ".join(word if word[:2].isupper() and word[1:] else word.lower() for word in words)


def _blocks(path: str, lines: Sequence[str]) -> Iterator[TitledTest]:
    around: list[tuple[re.Match[str], int]] = []
    for number, line in enumerate(lines, 1):
        block = _BLOCK.match(line)
        if block is None:
            continue
        around = [(outer, end) for outer, end in around if number <= end]
        end = _end(lines, number, len(block["indent"]))
        chain = [*(outer for outer, _ in around), block]
        if block["call"].endswith(_GROUPS):
            around.append((block, end))
        elif block["title"] and not any(_NOT_RUN.search(each["call"] + each["modifiers"]) for each in chain):
            *groups, title = (re.sub(r"\\(.)", r"\1", each["title"] or "") for each in chain)
            group = " ".join(filter(None, groups))
            if not _PLACEHOLDER.search(f"{group} {title}"):
                yield TitledTest(title, Place(path, number, end), group=group)


def _end(lines: Sequence[str], start: int, indent: int) -> int:
    """Return the last line of the block that starts at a line."""
    last = start
    for number in range(start + 1, len(lines) + 1):
        code = lines[number - 1].lstrip()
        if code and len(lines[number - 1]) - len(code) <= indent:
            return number if code.startswith(("}", ")", "end")) else last
        last = number if code else last
    return last
