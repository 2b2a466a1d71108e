"""Tells what was renamed or moved from what was deleted and added."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from mkdocs_repoplan.changes.impact.file_syntax import lines_of
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind

_ALIKE, _ALIKE_BY_NAME = 0.7, 0.5
"""The share of pairs of tokens that must stay under a new name, and under the same one."""
_TELLING_TOKENS = 20
"""Less code than this resembles other code by chance, so under a new name it must be the same."""
_MAX_RIVALS = 50


def parent_id(symbol: Symbol) -> str:
    """Return the id that a symbol's own continues: nothing for a file."""
    if symbol.kind is Kind.FILE:
        return ""
    return symbol.id.rpartition(".")[0] if "." in symbol.qualname else symbol.path


def carried_id(symbol: Symbol, successors: dict[str, str], after: Version) -> str:
    """Return the id that a symbol has if it just went along with what holds it."""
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
    free = {symbol.id: symbol for symbol in new}
    for _, level in groupby(sorted(gone, key=_depth), _depth):
        lost = []
        for old in level:
            if (id := carried_id(old, successors, after)) in free:
                successors[old.id] = free.pop(id).id
            else:
                lost.append(old)
        for *_, old_id, id in sorted(_matches(lost, list(free.values()), successors, before, after)):
            if old_id not in successors and id in free:
                successors[old_id] = free.pop(id).id
    return successors


def _matches(
    lost: list[Symbol], new: list[Symbol], successors: dict[str, str], before: Version, after: Version
) -> Iterator[tuple[float, bool, str, str]]:
    """Yield the pairs that are alike enough, in a form that sorts the best first."""
    kinds = {_sort(symbol) for symbol in lost}
    words = {symbol.id: _words(after, symbol) for symbol in new if _sort(symbol) in kinds}
    rivals: dict[object, list[Symbol]] = defaultdict(list)
    for symbol in new:
        if symbol.id in words:
            for key in (symbol.name, (parent_id(symbol),), words[symbol.id]):
                rivals[_sort(symbol), key].append(symbol)
    pairs = {id: Counter(pairwise(each)) for id, each in words.items()}
    for old in lost:
        own, parent = _words(before, old), successors.get(parent_id(old), parent_id(old))
        own_pairs = Counter(pairwise(own))
        groups = (rivals[_sort(old), key][:_MAX_RIVALS] for key in (old.name, (parent,), own))
        for symbol in {symbol.id: symbol for group in groups for symbol in group}.values():
            total = len(own) + len(words[symbol.id])
            share = 1 if own == words[symbol.id] else 2 * (own_pairs & pairs[symbol.id]).total() / total
            if len(own) >= _TELLING_TOKENS:
                fits = share >= (_ALIKE_BY_NAME if symbol.name == old.name else _ALIKE)
            else:
                is_near = parent_id(symbol) == parent and bool(own)
                fits = share == 1 and (is_near or (symbol.name == old.name and _depth(old) < 2))
            if fits:
                yield -share, symbol.name != old.name, old.id, symbol.id


def _words(version: Version, symbol: Symbol) -> tuple[str, ...]:
    tokens = version.code(symbol.path).tokens(lines_of(symbol))
    return tuple("" if token.text == symbol.name else token.text for token in tokens)


def _sort(symbol: Symbol) -> Kind:
    return Kind.FUNCTION if symbol.kind in CALLABLES else symbol.kind


def _depth(symbol: Symbol) -> int:
    return 0 if symbol.kind is Kind.FILE else 1 + symbol.qualname.count(".")
