"""Ranks texts by BM25.

An index costs more to build than one query costs to answer, so `scores` reads each text's counted terms.
`search_index`, which answers many queries, applies the same two formulas to its index.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

_Key = TypeVar("_Key")

_SATURATION = 1.2
"""BM25's usual `k1`: how often a term must occur in a text to get half of its weight."""
_LENGTH_SHARE = 0.5
"""BM25's `b`: how far a long text's counts are discounted, from 0 to 1."""


def scores(weights: Mapping[str, float], texts: Mapping[_Key, Counter[str]]) -> dict[_Key, float]:
    """Return how well each text, given as its counted terms, fits the query whose terms have `weights`."""
    lengths = {key: counts.total() for key, counts in texts.items()}
    average = max(sum(lengths.values()), 1) / max(len(texts), 1)
    found = {}
    for key, counts in texts.items():
        length = lengths[key] / average
        shared = weights.keys() & counts.keys()
        found[key] = math.fsum(weights[term] * saturated(counts[term], length) for term in shared)
    return found


def saturated(count: int, length: float) -> float:
    """Return the share of a term's weight that a text earns. `length` is 1 for a text of average length."""
    return count / (count + _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * length))


def rarity(holders: int, texts: int) -> float:
    """Return the inverse document frequency: 1 for a term that one text has, nearly 0 if all have it."""
    return math.log((texts + 1) / holders, texts + 1)
