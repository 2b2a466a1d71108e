"""Turns an issue's words into weighted terms, by which texts are ranked.

A *term* is the stem of a word. A name of several words also gives a term for the whole, so that
`merge_rows` fits `mergeRows` better than it fits a text that has both words apart.
"""

import functools
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from mkdocs_repoplan.analysis import bm25
from mkdocs_repoplan.changes.localization.issue import ParsedIssue
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.graph.words import lower_words, stem

_Key = TypeVar("_Key")

_TOKEN = re.compile(r"\w{2,80}")
_ADDRESS = re.compile(r"https?://\S++")
_STOP_WORDS = frozenset(
    """a about after also am an and any are as at be because been but by can could did do does doesn don fix
    fixed fixes for from had has have here how however i if in into is isn it its just like ll me more my no
    not now of on one only or other our out please see seems should so some such than thanks that the their
    them then there these they think this to too us ve very was we were what when where which while why will
    with would you your""".split()  # noqa: SIM905
)


@functools.lru_cache(maxsize=200_000)
def terms_of(token: str) -> tuple[str, ...]:
    """Return the stems of a name's words and, if it has several, the whole name."""
    words = lower_words(token)
    stems = [stem(word) for word in words if len(word) > 1 and word not in _STOP_WORDS]
    terms = (*stems, stem("".join(words))) if len(words) > 1 else stems
    return tuple(term for term in terms if not term.isdigit())


def whole_terms(text: str) -> list[str]:
    """Return one term for each different word or name of a text."""
    return list(dict.fromkeys(term for token in _TOKEN.findall(text) for term in terms_of(token)[-1:]))


def count_terms(text: str) -> Counter[str]:
    """Count a text's terms."""
    counts: Counter[str] = Counter()
    for token, count in Counter(_TOKEN.findall(text)).items():
        for term in terms_of(token):
            counts[term] = counts.get(term, 0) + count
    return counts


@dataclass(frozen=True)
class Query:
    """An issue's terms, each weighted by its use in the issue and its rarity in the repository."""

    weights: Mapping[str, float]
    holders: Counter[str]
    """How many files have each term."""
    files: int
    spellings: Mapping[str, str]
    """For each term, a word of the issue that has it."""

    def scores(self, texts: Mapping[_Key, Counter[str]]) -> dict[_Key, float]:
        """Return how well each text fits, as a share of the best fit, or of a good one if none is good."""
        scores = bm25.scores(self.weights, texts)
        best = max([LocalizationWeights.GOOD_FIT, *scores.values()])
        return {key: score / best for key, score in scores.items() if score}

    def scores_with_paths(self, files: Mapping[str, Counter[str]]) -> dict[str, float]:
        """Return the `scores` of files, each with the fit of its path added on the same scale."""
        scores = bm25.scores(self.weights, files)
        of_paths = bm25.scores(self.weights, {path: count_terms(path.rpartition(".")[0]) for path in files})
        best = max([LocalizationWeights.GOOD_FIT, *scores.values()])
        return {
            path: (score + LocalizationWeights.PATH_FIT * of_paths[path]) / best
            for path, score in scores.items()
            if score
        }

    def share_of(self, counts: Counter[str]) -> float:
        """Return the share of the query's weight that a text's terms have, or 1 if it has no weight."""
        total = math.fsum(self.weights.values())
        return math.fsum(self.weights.get(term, 0) for term in counts) / total if total else 1

    def rarity(self, name: str) -> float:
        """Return the rarity of a whole name. One that two files have is rare even if there are only three."""
        held = self.holders["".join(terms_of(name)[-1:])]
        return bm25.rarity(held, max(self.files, LocalizationWeights.FEW_FILES)) if held else 0

    def shared(self, counts: Counter[str]) -> list[str]:
        """Return the issue's words that a text has, the most telling first."""
        terms = sorted(self.weights.keys() & counts.keys(), key=lambda term: (-self.weights[term], term))
        return list(dict.fromkeys(self.spellings[term] for term in terms))


def query_of(issue: ParsedIssue, files: Mapping[_Key, Counter[str]]) -> Query:
    """Weigh an issue's terms against those of the files."""
    text = _ADDRESS.sub("", issue.text)
    title, counts = count_terms(issue.title), count_terms(text)
    holders = Counter(term for each in files.values() for term in counts.keys() & each.keys())
    rarities = {term: bm25.rarity(held, len(files)) for term, held in holders.items()}
    weights = {}
    for term, rarity in rarities.items():
        emphasis = 1 + math.log(counts[term])
        if term in title:
            emphasis += LocalizationWeights.TITLE
        weights[term] = emphasis * rarity
    # The shortest word comes last, and so is the one that is kept for a term.
    tokens = sorted(dict.fromkeys(_TOKEN.findall(text)), key=len, reverse=True)
    return Query(weights, holders, len(files), {term: token for token in tokens for term in terms_of(token)})
