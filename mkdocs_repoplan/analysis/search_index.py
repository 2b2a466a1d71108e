"""A full-text index of names, paths, documents and code, for a process that answers many queries.

Each definition is one passage, and the lines outside any definition are cut into further ones. Passages are
ranked by BM25, and the best are ranked again by what the graph knows of them.
Building the index reads every file, and an update only the changed ones. To rank texts for a single query,
`bm25.scores` is cheaper.
"""

import functools
import heapq
import itertools
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from mkdocs_repoplan.analysis import bm25
from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import lower_words, stem
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import File, Inventory, Role


class SearchWeights:
    """The tuned numbers of the search. All but `PARTS` act on the BM25 score as factors."""

    PARTS = (8, 2, 2, 1)
    """A word in a passage's name, id, docstring and body. Most queries are for a name."""
    BY_ROLE: Mapping[Role, float] = {
        Role.SOURCE: 1.0,
        Role.DOC: 0.7,
        Role.EXAMPLE: 0.6,
        Role.MANIFEST: 0.6,
        Role.TEST: 0.5,
    }
    """Tests and documents repeat the words of the code, and would crowd it out."""
    OTHER_ROLE = 0.4
    """Any other file is seldom what a question about the code is after."""
    NAMED_FILE = 3
    """The start of a file whose path ends in the query."""
    NAMED_SYMBOL = 1
    """The bonus for a definition whose name is the query."""
    PARTLY_NAMED = 1 / 3
    """The bonus if the query has all the words of the name, and in proportion for fewer."""
    USERS = 1 / 20
    """The bonus for the logarithm of a definition's users. It is small, so that it mostly breaks ties."""
    VALUE = 0.7
    """A field or variable is so short that BM25 overrates it."""


_PASSAGE_LINES = 40
_CANDIDATES = 200
# Scoring costs time for each passage that holds a word, and the commonest words tell the least.
_MAX_WORDS, _MAX_SCORED = 64, 25_000
_STOP_WORD = re.compile("an?|and|are|be|by|do|does|for|how|i|in|is|it|of|on|or|that|the|this|to|we|what|with")
_TOKEN = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Hit:
    """A definition, or a passage outside any, that fits a query."""

    path: str
    start: int
    end: int
    symbol: Symbol | None
    score: float


@dataclass(frozen=True, slots=True)
class _Passage:
    """A definition, or lines outside any, as the index keeps it."""

    path: str
    start: int
    end: int
    id: str
    """The definition's, or empty."""
    weight: float
    length: int
    """How many words it has."""
    terms: tuple[str, ...]


class _PassageText(NamedTuple):
    """A passage as it is read from a file."""

    start: int
    end: int
    id: str
    weight: float
    parts: tuple[str, str, str, str]
    """Its name, id, docstring and body, which `SearchWeights.PARTS` weighs."""


class SearchIndex:
    """A full-text index in memory. It may be used from any thread, but from one at a time."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[str, Role]] = {}
        self._next_number = itertools.count()
        self._passages: dict[int, _Passage] = {}
        self._numbers: dict[str, list[int]] = defaultdict(list)
        """Each file's passages."""
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        """For each term, its weighted count in each passage that has it."""
        self._total_length = 0

    def update(self, inventory: Inventory, graph: Graph) -> None:
        """Take in the repository as it is now. Only changed files are read."""
        files = {path: (file.digest, file.role) for path, file in inventory.files.items()}
        for path, _ in self._files.items() - files.items():
            self._remove(path)
        for path, _ in sorted(files.items() - self._files.items()):
            for text in _passages(inventory.files[path], inventory, graph):
                self._add(path, text)
        self._files, self._graph = files, graph

    def _add(self, path: str, text: _PassageText) -> None:
        terms: list[str] = []
        length = 0
        for part, weight in zip(text.parts, SearchWeights.PARTS, strict=True):
            stems = _stems(part)
            terms += stems * weight
            length += len(stems)
        counts, number = Counter(terms), next(self._next_number)
        for term, count in counts.items():
            self._counts[term][number] = count
        self._passages[number] = _Passage(
            path, text.start, text.end, text.id, text.weight, length, tuple(counts)
        )
        self._numbers[path].append(number)
        self._total_length += length

    def _remove(self, path: str) -> None:
        for number in self._numbers.pop(path):
            passage = self._passages.pop(number)
            self._total_length -= passage.length
            for term in passage.terms:
                del self._counts[term][number]

    def search(self, query: str, under: str = "") -> list[Hit]:
        """Return up to 200 hits as of the last update, best first. `under` is a folder or a file."""
        words = lower_words(query)
        wanted = [word for word in words if not _STOP_WORD.fullmatch(word)] or words
        ranked = []
        for number, score in self._scores(self._rarest(wanted)).items():
            passage = self._passages[number]
            if not under or f"{passage.path}/".startswith(f"{under}/"):
                ranked.append((-score * passage.weight, passage.path, passage.start, passage.end, passage.id))
        hits = [
            Hit(path, start, end, self._graph.symbols.get(id), -negated)
            for negated, path, start, end, id in heapq.nsmallest(_CANDIDATES, ranked)
        ]
        hits = [replace(hit, score=hit.score * self._boost(hit, words)) for hit in hits]
        return sorted(hits, key=lambda hit: -hit.score)

    def _rarest(self, words: list[str]) -> list[str]:
        """Return the rarest terms of the words. Each is in some passage."""
        terms = list(dict.fromkeys(_stems(" ".join(words))))[:_MAX_WORDS]
        kept: list[str] = []
        scored = 0
        for passages, term in sorted((len(self._counts[t]), t) for t in terms if self._counts.get(t)):
            if scored and scored + passages > _MAX_SCORED:
                break
            scored += passages
            kept.append(term)
        return kept

    def _scores(self, terms: list[str]) -> dict[int, float]:
        """Return the BM25 score of each passage that has one of the terms."""
        scores: dict[int, float] = defaultdict(float)
        for term in terms:
            average = self._total_length / len(self._passages)
            rarity = bm25.rarity(len(self._counts[term]), len(self._passages))
            for number, count in self._counts[term].items():
                scores[number] += rarity * bm25.saturated(count, self._passages[number].length / average)
        return scores

    def _boost(self, hit: Hit, words: list[str]) -> float:
        """Return a factor that favours what the query names, and what much else depends on."""
        weights, symbol = SearchWeights, hit.symbol
        if symbol is None:
            names_file = lower_words(hit.path)[-max(len(words), 2) :] == words
            return weights.NAMED_FILE if names_file and hit.start <= _PASSAGE_LINES else 1
        name = lower_words(symbol.name)
        boost = 1.0
        if "".join(words) in ("".join(name), "".join(lower_words(symbol.qualname))):
            boost += weights.NAMED_SYMBOL
        boost += weights.PARTLY_NAMED * sum(word in words for word in name) / max(len(name), 2)
        users = len(self._graph.incoming(symbol.id, Relation.CALLS, Relation.USES, Relation.INHERITS))
        boost *= 1 + weights.USERS * math.log1p(users)
        return boost * weights.VALUE if symbol.kind in (Kind.FIELD, Kind.VARIABLE) else boost


def _stems(text: str) -> list[str]:
    """Return the stem of each word of a text."""
    return list(itertools.chain.from_iterable(map(_stems_of_name, _TOKEN.findall(text))))


@functools.lru_cache(maxsize=200_000)
def _stems_of_name(name: str) -> tuple[str, ...]:
    return tuple(sys.intern(stem(word)) for word in lower_words(name))


def _passages(file: File, inventory: Inventory, graph: Graph) -> Iterator[_PassageText]:
    """Yield a file's passages. A line belongs to the innermost definition around it, if it has one."""
    path, weight = file.path, SearchWeights.BY_ROLE.get(file.role, SearchWeights.OTHER_ROLE)
    lines = [] if file.role in (Role.VENDORED, Role.GENERATED) else inventory.text(path).split("\n")
    for symbol in sorted(graph.defined_in(path), key=lambda symbol: symbol.end - symbol.start):
        own = lines[symbol.start - 1 : symbol.end]
        lines[symbol.start - 1 : symbol.end] = [""] * len(own)
        own_weight = SearchWeights.BY_ROLE[Role.TEST] if is_test_code(graph, inventory, symbol) else weight
        names = f"{symbol.name} {''.join(lower_words(symbol.name))}"
        parts = names, symbol.id, symbol.doc, "\n".join(own)
        yield _PassageText(symbol.start, symbol.end, symbol.id, own_weight, parts)
    for first in range(0, max(len(lines), 1), _PASSAGE_LINES):
        filled = [n for n, line in enumerate(lines[first : first + _PASSAGE_LINES], first + 1) if line]
        if filled or not first:
            start, end = (filled[0], filled[-1]) if filled else (1, 1)
            name = "" if first else path.rpartition("/")[2]
            yield _PassageText(start, end, "", weight, (name, path, "", "\n".join(lines[start - 1 : end])))
