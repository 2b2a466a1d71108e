"""Tells a rename or a move from a deletion and an unrelated addition.

Each symbol whose id is gone is matched with at most one new symbol, its successor. Files are matched first,
then top-level definitions, then their members, so that the members of a renamed class simply follow it. The
rest are compared by the share of adjacent token pairs that they have in common (the Dice coefficient), and
the best pairs are taken first.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from mkdocs_repoplan.changes.impact.file_syntax import lines_of
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind

_MIN_SIMILARITY = 0.7
"""Under a new name, the code is the only evidence, so most of it must stay."""
_MIN_SIMILARITY_SAME_NAME = 0.5
"""A symbol that moves and keeps its name may be edited more."""
_MIN_TOKENS = 20
"""Less code than this resembles other code by chance, so it must stay exactly as it was."""
_MAX_CANDIDATES = 50
"""For each way of finding candidates. It keeps a mass rename from taking quadratic time."""


def parent_id(symbol: Symbol) -> str:
    """Return a symbol's id without its last name: the id of its class or file, and "" for a file."""
    if symbol.kind is Kind.FILE:
        return ""
    return symbol.id.rpartition(".")[0] if "." in symbol.qualname else symbol.path


def carried_id(symbol: Symbol, successors: dict[str, str], after: Version) -> str:
    """Return the id that a symbol would have if only its class or file had been renamed."""
    parent = parent_id(symbol)
    if parent in successors:
        return successors[parent] + symbol.id.removeprefix(parent)
    # A method may be written apart from its type.
    moved = successors.get(symbol.path, symbol.path) + symbol.id.removeprefix(symbol.path)
    return moved if parent and moved in after.graph.symbols else symbol.id


def find_successors(
    gone: Sequence[Symbol], new: Sequence[Symbol], before: Version, after: Version
) -> dict[str, str]:
    """Return the new id of each vanished symbol that has one, settling outer symbols first."""
    successors: dict[str, str] = {}
    unmatched = {symbol.id: symbol for symbol in new}
    for _, level in groupby(sorted(gone, key=_depth), _depth):
        lost = []
        for old in level:
            if (id := carried_id(old, successors, after)) in unmatched:
                successors[old.id] = unmatched.pop(id).id
            else:
                lost.append(old)
        for *_, old_id, id in sorted(_matches(lost, list(unmatched.values()), successors, before, after)):
            if old_id not in successors and id in unmatched:
                successors[old_id] = unmatched.pop(id).id
    return successors


def _matches(
    lost: list[Symbol], new: list[Symbol], successors: dict[str, str], before: Version, after: Version
) -> Iterator[tuple[float, bool, str, str]]:
    """Yield the pairs of old and new ids that are similar enough, behind a key that sorts the best first.

    A candidate is of the same kind, and has the same name, the same parent or the same tokens.
    """
    kinds = {_broad_kind(symbol) for symbol in lost}
    words = {symbol.id: _words(after, symbol) for symbol in new if _broad_kind(symbol) in kinds}
    pairs = {id: Counter(pairwise(each)) for id, each in words.items()}
    index: dict[object, list[Symbol]] = defaultdict(list)
    for symbol in new:
        if symbol.id in words:
            for key in (symbol.name, (parent_id(symbol),), words[symbol.id]):
                index[_broad_kind(symbol), key].append(symbol)

    for old in lost:
        old_words = _words(before, old)
        old_pairs = Counter(pairwise(old_words))
        parent = successors.get(parent_id(old), parent_id(old))
        candidates = {}
        for key in (old.name, (parent,), old_words):
            for symbol in index[_broad_kind(old), key][:_MAX_CANDIDATES]:
                candidates[symbol.id] = symbol
        for symbol in candidates.values():
            similarity = 1.0
            if old_words != words[symbol.id]:
                shared = (old_pairs & pairs[symbol.id]).total()
                similarity = 2 * shared / (len(old_words) + len(words[symbol.id]))
            has_same_name = symbol.name == old.name
            if len(old_words) >= _MIN_TOKENS:
                is_match = similarity >= (_MIN_SIMILARITY_SAME_NAME if has_same_name else _MIN_SIMILARITY)
            else:
                is_renamed_in_place = parent_id(symbol) == parent and bool(old_words)
                is_moved_top_level = has_same_name and _depth(old) < 2
                is_match = similarity == 1 and (is_renamed_in_place or is_moved_top_level)
            if is_match:
                yield -similarity, not has_same_name, old.id, symbol.id


def _words(version: Version, symbol: Symbol) -> tuple[str, ...]:
    """Return the texts of a symbol's tokens, with its own name blanked out."""
    tokens = version.code(symbol.path).tokens(lines_of(symbol))
    return tuple("" if token.text == symbol.name else token.text for token in tokens)


def _broad_kind(symbol: Symbol) -> Kind:
    """Return a symbol's kind, with functions and methods as one, since either may become the other."""
    return Kind.FUNCTION if symbol.kind in CALLABLES else symbol.kind


def _depth(symbol: Symbol) -> int:
    """Return 0 for a file, 1 for a top-level definition, 2 for its members, and so on."""
    return 0 if symbol.kind is Kind.FILE else 1 + symbol.qualname.count(".")
