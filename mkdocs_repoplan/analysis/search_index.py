"""A full-text index of names, paths, documents and code, for a process that answers many queries.

Each definition is one row of an SQLite FTS5 table, and so is each passage of the lines outside any
definition. SQLite ranks the rows by BM25, and the best are ranked again by what the graph knows of them.
Building the index reads every file, and an update only the changed ones. To rank texts for a single query,
`bm25` is cheaper.
"""

import math
import re
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mkdocs_repoplan.graph.model import Graph, Relation, Symbol
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import lower_words, split_words
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.repo.model import File, Inventory, Role


class SearchWeights:
    """The tuned numbers of the search. All but `COLUMNS` act on the BM25 score as factors."""

    COLUMNS = (8, 2, 2, 1)
    """A word in a row's name, id, docstring and body. Most queries are for a name."""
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
_SCHEMA = """
CREATE VIRTUAL TABLE words USING fts5(name, place, doc, body, tokenize='porter unicode61');
CREATE TABLE passages(number INTEGER PRIMARY KEY, path, first, last, id, weight);
CREATE INDEX by_path ON passages(path);
"""
_BEST = f"""
SELECT path, first, last, id, -bm25(words, {", ".join(map(str, SearchWeights.COLUMNS))}) * weight AS score
FROM words CROSS JOIN passages ON number = words.rowid
WHERE words MATCH :words AND substr(path || '/', 1, length(:under)) = :under
ORDER BY score DESC, path, first LIMIT :limit
"""


@dataclass(frozen=True, slots=True)
class Hit:
    """A definition, or a passage outside any, that fits a query."""

    path: str
    start: int
    end: int
    symbol: Symbol | None
    score: float


class SearchIndex:
    """A full-text index in memory. It may be used from any thread, but from one at a time."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._files: dict[str, tuple[str, Role]] = {}

    def update(self, inventory: Inventory, graph: Graph) -> None:
        """Take in the repository as it is now. Only changed files are read."""
        files = {path: (file.digest, file.role) for path, file in inventory.files.items()}
        with self._database as database:
            for path, _ in self._files.items() - files.items():
                database.execute(
                    "DELETE FROM words WHERE rowid IN (SELECT number FROM passages WHERE path = ?)", [path]
                )
                database.execute("DELETE FROM passages WHERE path = ?", [path])
            for path, _ in sorted(files.items() - self._files.items()):
                for place, texts in _passages(inventory.files[path], inventory, graph):
                    added = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", place)
                    database.execute(
                        "INSERT INTO words(rowid, name, place, doc, body) VALUES (?, ?, ?, ?, ?)",
                        [added.lastrowid, *(" ".join(split_words(text)) for text in texts)],
                    )
        self._files, self._graph = files, graph

    def search(self, query: str, under: str = "") -> list[Hit]:
        """Return up to 200 hits as of the last update, best first. `under` is a folder or a file."""
        words = lower_words(query)
        wanted = [word for word in words if not _STOP_WORD.fullmatch(word)] or words
        if not (terms := self._rarest(wanted)):
            return []
        values = {"words": " OR ".join(terms), "under": under and f"{under}/", "limit": _CANDIDATES}
        hits = [
            Hit(path, first, last, self._graph.symbols.get(id), score)
            for path, first, last, id, score in self._database.execute(_BEST, values)
        ]
        hits = [replace(hit, score=hit.score * self._boost(hit, words)) for hit in hits]
        return sorted(hits, key=lambda hit: -hit.score)

    def _rarest(self, words: list[str]) -> list[str]:
        """Return the rarest words, quoted so that none is taken for an operator."""
        terms = [f'"{word}"' for word in dict.fromkeys(words)][:_MAX_WORDS]
        count = "SELECT count(*) FROM words WHERE words MATCH ?"
        kept: list[str] = []
        scored = 0
        for passages, term in sorted((self._database.execute(count, [t]).fetchone()[0], t) for t in terms):
            if scored and scored + passages > _MAX_SCORED:
                break
            scored += passages
            kept.append(term)
        return kept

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


def _passages(
    file: File, inventory: Inventory, graph: Graph
) -> Iterator[tuple[tuple[str, int, int, str, float], tuple[str, ...]]]:
    """Yield a file's rows. Each line belongs to the innermost definition around it, or else to a passage."""
    path, weight = file.path, SearchWeights.BY_ROLE.get(file.role, SearchWeights.OTHER_ROLE)
    lines = [] if file.role in (Role.VENDORED, Role.GENERATED) else inventory.text(path).split("\n")
    for symbol in sorted(graph.defined_in(path), key=lambda symbol: symbol.end - symbol.start):
        own = lines[symbol.start - 1 : symbol.end]
        lines[symbol.start - 1 : symbol.end] = [""] * len(own)
        own_weight = SearchWeights.BY_ROLE[Role.TEST] if is_test_code(graph, inventory, symbol) else weight
        names = f"{symbol.name} {''.join(lower_words(symbol.name))}"
        yield (
            (path, symbol.start, symbol.end, symbol.id, own_weight),
            (names, symbol.id, symbol.doc, "\n".join(own)),
        )
    for first in range(0, max(len(lines), 1), _PASSAGE_LINES):
        filled = [n for n, line in enumerate(lines[first : first + _PASSAGE_LINES], first + 1) if line]
        if filled or not first:
            start, end = (filled[0], filled[-1]) if filled else (1, 1)
            name = "" if first else path.rpartition("/")[2]
            yield (path, start, end, "", weight), (name, path, "", "\n".join(lines[start - 1 : end]))
