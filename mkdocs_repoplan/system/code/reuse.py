"""Keeps what a reading of the code has found, for as long as all that it read stays the same.

A *finder* is a plain function `find(code, item, *given)`, such as one that traces a flow or lists a file's
refusals. Each call gets a new `SourceCode`, which starts with nothing evaluated and is the finder's only way
to the repository. So its result can depend on four things, and each is checked before it is used again:

1. Its arguments.
2. The layout: which files there are, their roles, and the manifests. Any change there ends all reuse.
3. The answers to the questions that it asked (`shared.py`), such as the version of each file it opened.
4. The meaning of each name that the resolver looked up for it. The resolver is shared, as none of its answers
   depends on what was asked before. It records names just as it does for a file's links (`graph/build.py`).

An edit therefore repeats only the calls that looked at it. A finder must not be a closure or keep state, and
its result must be a record that msgspec can pack. tests/system/test_reuse.py checks warm against clean.
"""

import functools
from collections.abc import Callable, Iterable
from types import TracebackType
from typing import Concatenate, Generic, ParamSpec, Self, TypeVar

import msgspec
from msgspec import Struct

from mkdocs_repoplan.cache import packed_digest, return_type
from mkdocs_repoplan.graph.build import bulk_work
from mkdocs_repoplan.graph.resolution.answers import BITS, name_bit
from mkdocs_repoplan.languages.facts import WILDCARD
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.shared import Asked, SharedCode
from mkdocs_repoplan.system.code.watched import file_version

_Item = TypeVar("_Item")
_Found = TypeVar("_Found")
_Given = ParamSpec("_Given")


class _Finding(Struct, array_like=True, gc=False):
    """The result of one call, with what it depends on."""

    packed: bytes
    names: bytes
    """The resolver's set of the names that it looked up."""
    questions: list[int]
    """Positions in `_Findings.questions`."""


class _Findings(Struct):
    """All results of a finder in the last run that had to call it."""

    by_item: dict[bytes, _Finding] = {}
    questions: list[Asked] = []
    answers: list[bytes] = []
    meanings: list[int] = []


class Reuse(Generic[_Item, _Found]):
    """Calls a finder for one item after another. On leaving its `with`, it stores what it has returned."""

    def __init__(
        self,
        shared: SharedCode,
        name: str,
        find: Callable[Concatenate[SourceCode, _Item, _Given], _Found],
        *given: _Given.args,
        **options: _Given.kwargs,
    ) -> None:
        """`name` is its place in the cache, which no other use may share."""
        self._shared, self._name = shared, f"{name}-readings"
        self._find: Callable[[SourceCode, _Item], _Found] = lambda code, item: find(
            code, item, *given, **options
        )
        self._decoder = msgspec.msgpack.Decoder(return_type(find))
        self._key = shared.layout, packed_digest((given, options))
        stored = shared.inventory.cache.load(self._name, _Findings, self._key)
        self._stored = stored or _Findings()
        self._questions = {asked: position for position, asked in enumerate(self._stored.questions)}
        self._used: dict[bytes, _Finding] = {}
        self._has_news = stored is None
        """Even with no item, what was found in other files must go, as those may now be kept back."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._has_news and error is None and self._shared.inventory.cache.can_save():
            self._save()

    def __call__(self, item: _Item) -> _Found:
        key = packed_digest(item)
        if key not in self._used:
            stored = self._stored.by_item.get(key)
            self._used[key] = stored if stored and self._holds(stored) else self._read(item)
        found: _Found = self._decoder.decode(self._used[key].packed)
        return found

    def _holds(self, finding: _Finding) -> bool:
        is_name_changed = int.from_bytes(finding.names) & self._changed_names
        return not is_name_changed and all(map(self._is_answered_as_before, finding.questions))

    def _is_answered_as_before(self, position: int) -> bool:
        return self._shared.digest(self._stored.questions[position]) == self._stored.answers[position]

    @functools.cached_property
    def _changed_names(self) -> int:
        pairs = zip(self._stored.meanings, self._shared.meanings, strict=True)
        return sum(1 << position for position, (before, now) in enumerate(pairs) if before != now)

    def _read(self, item: _Item) -> _Finding:
        """Call the finder. This may happen inside another reading, whose record of names is put aside."""
        self._has_news = True
        resolver = self._shared.resolver
        outer = resolver.answers.looked_up, resolver.recent
        # Any outside name may come from a file's wildcard imports, which are not looked up by name.
        resolver.answers.looked_up, resolver.recent = name_bit(WILDCARD), {}
        with SourceCode(self._shared) as code:
            packed = msgspec.msgpack.encode(self._find(code, item))
        names = resolver.answers.looked_up.to_bytes(BITS // 8)
        resolver.answers.looked_up, resolver.recent = outer
        # Files come first, as they are the quickest to ask about, and the most likely to have changed.
        in_order = sorted(code.asked, key=lambda asked: (asked[0] != file_version.__name__, asked))
        positions = [self._questions.setdefault(asked, len(self._questions)) for asked in in_order]
        return _Finding(packed, names, positions)

    def _save(self) -> None:
        """Store the findings of this run, with only the questions that they asked."""
        known, kept = list(self._questions), dict[int, int]()
        for finding in self._used.values():
            finding.questions = [kept.setdefault(position, len(kept)) for position in finding.questions]
        questions = [known[position] for position in kept]
        answers = list(map(self._shared.digest, questions))
        findings = _Findings(self._used, questions, answers, self._shared.meanings)
        self._shared.inventory.cache.save(self._name, findings, self._key)


def find_each(
    shared: SharedCode,
    name: str,
    find: Callable[Concatenate[SourceCode, _Item, _Given], _Found],
    items: Iterable[_Item],
    *given: _Given.args,
    **options: _Given.kwargs,
) -> list[_Found]:
    """Return `find(code, item, *given)` for each item."""
    with bulk_work(), Reuse(shared, name, find, *given, **options) as reuse:
        return [reuse(item) for item in items]


def find_once(
    shared: SharedCode,
    name: str,
    find: Callable[Concatenate[SourceCode, _Item, _Given], _Found],
    item: _Item,
    *given: _Given.args,
    **options: _Given.kwargs,
) -> _Found:
    """Return `find(code, item, *given)`."""
    return find_each(shared, name, find, [item], *given, **options)[0]
