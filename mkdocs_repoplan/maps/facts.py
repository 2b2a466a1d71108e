"""What the graph and the authors say of a file.

Names are ranked by what the file itself shows, so that an edit elsewhere seldom changes its entry.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.graph.words import split_words, squashed
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.maps.document import escape_name, one_line
from mkdocs_repoplan.markup.docstrings import plain_summary

SENTENCE_WIDTH = 110
"""The most characters of a purpose or a role."""
CONCEPTS = 5
"""How many search terms a small file gets."""
_NAMES_PER_EXTRA_CONCEPT = 20


class _Weight:
    """What multiplies a definition's lines, to rank the definitions of a file."""

    NAMED_LIKE_FILE = 10.0
    """`Cart` in cart.py is what the file is about."""
    PUBLIC = 1.0
    PRIVATE = 0.2
    """A helper leads only if it is far longer than all that is public."""
    DATA = 0.3
    """A long table says less about a file than a function of the same length."""


_DEPENDENCIES = tuple(relation for relation in Relation if relation is not Relation.CONTAINS)
_FILLER = re.compile(
    "add|all|and|create|default|for|from|get|has|init|into|must|name|new|not|repr|set|should|str|the|with"
)


def exports(graph: Graph, path: str) -> list[str]:
    """Return the names that a file offers: its own, the main ones first, then those that it re-exports."""
    own = [
        symbol.name
        for symbol in _top_level_symbols(graph, path)
        if symbol.public and symbol.name != "__all__"
    ]
    # Python passes on whatever a module imports, but only a package or a bare facade means to.
    is_incidental = own and path.endswith(".py") and not path.endswith("__init__.py")
    return list(dict.fromkeys(own if is_incidental else own + sorted(graph.exports.get(path, ()))))


def dependencies(graph: Graph, path: str) -> list[str]:
    """Return the files that a file depends on, the most used first."""
    ids = [path, *(symbol.id for symbol in without_tests(graph, path))]
    used = Counter(graph.symbols[e.target].path for id in ids for e in graph.outgoing(id, *_DEPENDENCIES))
    del used[path]
    return by_count(used)


def purpose(graph: Graph, path: str, language: str) -> str:
    """Return the first sentence of a file's documentation, or else that of one of its main definitions."""
    for symbol in filter(None, [graph.symbols.get(path), *_top_level_symbols(graph, path)[:3]]):
        if symbol.doc and (said := plain_summary(symbol.doc, language)):
            is_named = symbol.kind is Kind.FILE or symbol.name in said
            return one_line(said if is_named else f"{symbol.name}: {said}", SENTENCE_WIDTH)
    return ""


def concepts(graph: Graph, path: str, shown: str) -> str:
    """Return the words that recur in the names of a file's definitions, beyond what is `shown` already."""
    names = {symbol.name for symbol in without_tests(graph, path)}
    counts = Counter(word.lower() for name in names for word in split_words(name) if len(word) > 2)
    has_few_names = len(names) < CONCEPTS
    chosen = []
    for word in by_count(counts):
        if (counts[word] > 1 or has_few_names) and not _FILLER.fullmatch(word) and word not in shown.lower():
            chosen.append(word)
    # A large file needs more words to be found by.
    return ", ".join(chosen[: CONCEPTS + len(names) // _NAMES_PER_EXTRA_CONCEPT])


def by_count(counts: Counter[str]) -> list[str]:
    """Return the most frequent first, and ties by name."""
    return sorted(counts, key=lambda name: (-counts[name], name))


def listed(names: Sequence[str], width: int) -> str:
    """Join the names of files or symbols, escaped."""
    return joined([escape_name(name) for name in names], width)


def joined(names: Sequence[str], width: int) -> str:
    """Join names as in `a, b +3`. The first is always shown; the others must fit into `width` characters."""
    shown: list[str] = []
    for name in names:
        if shown:
            width -= len(", ") + len(name)
            if width < 0:
                return f"{', '.join(shown)} +{len(names) - len(shown)}"
        shown.append(name)
    return ", ".join(shown)


def relative_to(folder: str, paths: Iterable[str]) -> list[str]:
    """Return paths relative to a folder."""
    return [posixpath.relpath(f"/{path}", f"/{folder}") for path in paths]


def _top_level_symbols(graph: Graph, path: str) -> list[Symbol]:
    """Return a file's top-level definitions, and those of its public modules, the main ones first."""
    symbols = without_tests(graph, path)
    holders = {path} | {s.id for s in symbols if s.kind is Kind.MODULE and s.public}
    stem = squashed(posixpath.basename(path).partition(".")[0])

    def weight(symbol: Symbol) -> float:
        # In some languages, methods stand outside their type's lines.
        outside = [m for m in graph.members(symbol.id) if m.path == path and m.start > symbol.end]
        lines = sum(s.end - s.start + 1 for s in (symbol, *outside))
        if symbol.name.lower() == stem:
            score = lines * _Weight.NAMED_LIKE_FILE
        else:
            score = lines * (_Weight.PUBLIC if symbol.public else _Weight.PRIVATE)
        is_data = symbol.kind not in CALLABLES and symbol.kind is not Kind.CLASS
        return score * _Weight.DATA if is_data else score

    found = (s for s in symbols if s.parent in holders and s.kind is not Kind.MODULE)
    return sorted(found, key=lambda symbol: (-weight(symbol), symbol.name))
