"""Finds the files that name most members of a family: registries, settings, guides and translations.

Names are compared without case or separators, so `RssAgent` is found as `rss_agent` too. A name of one word
may be any word of a text. It counts in a large family, where chance cannot explain so many; in a small one,
only the graph's edges do.
"""

import hashlib
import re
import string
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from mkdocs_repoplan.analysis.extension.model import FamilyMention, SiblingFamily
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.source_text import unmasked_lines
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.model import File, Inventory, Role
from mkdocs_repoplan.repo.text import searchable
from mkdocs_repoplan.system.model import Place

_MIN_NAMED = 3
_LARGE_FAMILY = 12
_EVERYDAY_SHARE = 0.1
_MIN_EVERYDAY_FILES = 40
"""A name that is in this share of the files, and in so many, says nothing about any of them."""
_MAX_BYTES = 300_000
_ROLES = (Role.SOURCE, Role.DOC, Role.MANIFEST, Role.OTHER)
_ABOUT_THE_PAST = re.compile(r"change(log|s)|history|releases?\b|news|migrat|/\d{4}|\.lock$|-lock\.", re.I)
_JOINERS = b"_-"
_AS_WORDS = bytes(
    ord(character.lower() if character in string.ascii_letters + string.digits else " ")
    for character in map(chr, range(256))
)

_Reference = tuple[str, Symbol, int]
"""The id of a member, the definition or file that uses it, and the line."""


class Mentions:
    """An index of the names of all these families' members, made in one pass over the files."""

    def __init__(self, families: Sequence[SiblingFamily], inputs: AnalysisInputs) -> None:
        self._inputs = inputs
        self._paths = {file.path for file in inputs.inventory.with_role(*_ROLES) if _is_searched(file)}
        symbols = inputs.graph.symbols.values()
        self._class_names = Counter(
            each.name for each in symbols if each.kind in CLASSES and each.path in self._paths
        )
        wanted = {key for family in families for key in _keys(family).values()}
        self._files_with: dict[bytes, list[str]] = defaultdict(list)
        for path, keys in _keys_by_file(inputs.inventory, self._paths, wanted):
            for key in keys:
                self._files_with[key].append(path)

    def of(self, family: SiblingFamily) -> tuple[FamilyMention, ...]:
        """Return the registries, and then the other files, that name two thirds of the members."""
        references = list(self._references(family))
        registries = list(self._registries(family, references))
        named: dict[str, set[str]] = defaultdict(set)
        lines: dict[str, int] = {}
        for member_id, user, line in references:
            named[user.path].add(member_id)
            lines[user.path] = max(line, lines.get(user.path, 0))
        keys = _keys(family)
        for member_id, key in keys.items():
            if family.base and self._class_names[self._inputs.graph.symbols[member_id].name] > 1:
                continue  # The text may mean its namesake. Only the graph's edges tell them apart.
            paths = self._files_with.get(key, ())
            is_everyday_word = len(paths) > max(_MIN_EVERYDAY_FILES, _EVERYDAY_SHARE * len(self._paths))
            for path in () if is_everyday_word else paths:
                named[path].add(member_id)
        told = {path for member in family.members for path in member.paths}
        told.update(each.place.path for each in registries)
        mentions = []
        for path in sorted(named.keys() & self._paths - told, key=lambda path: (-len(named[path]), path)):
            count = len(named[path])
            if _are_most(count, family):
                line = lines.get(path) or self._last_line(path, keys[min(named[path])])
                mentions.append(FamilyMention(Place(path, line, line), count))
        return (*registries, *mentions)

    def _registries(self, family: SiblingFamily, references: Sequence[_Reference]) -> Iterator[FamilyMention]:
        """Yield the variables and fields whose values hold most members, even in a member's own file."""
        held: dict[Symbol, set[str]] = defaultdict(set)
        for member_id, user, _ in references:
            if user.kind in (Kind.VARIABLE, Kind.FIELD) and user.path in self._paths:
                held[user].add(member_id)
        for user, members in held.items():
            if _are_most(len(members), family):
                yield FamilyMention(Place(user.path, user.start, user.end), len(members), user.id)

    def _references(self, family: SiblingFamily) -> Iterator[_Reference]:
        graph = self._inputs.graph
        for member in family.members:
            ids = [member.id]
            if not family.base:
                ids += [symbol.id for path in member.paths for symbol in graph.members(path)]
            for id in ids:
                for edge in graph.incoming(id, Relation.CALLS, Relation.USES, Relation.IMPORTS):
                    yield member.id, graph.symbols[edge.source], edge.line

    def _last_line(self, path: str, key: bytes) -> int:
        """Return the last line that has a name. The first is often only an import or a table of contents."""
        lines = unmasked_lines(self._inputs.inventory, path)
        numbers = range(len(lines), 0, -1)
        return next((number for number in numbers if key in _tokens(lines[number - 1].encode())), 1)


def _keys_by_file(
    inventory: Inventory, paths: Iterable[str], wanted: set[bytes]
) -> Iterator[tuple[str, list[bytes]]]:
    """Yield each file with the wanted keys that it has. While those stay the same, only edits are read."""

    keys = sorted(wanted)
    keys_digest = hashlib.sha256(b" ".join(keys)).digest()

    def search(path: str) -> list[int]:
        # Positions, since a name would stay in the cache after its file is excluded.
        found = wanted.intersection(_tokens(searchable(inventory.content(path))))
        return sorted(bisect_left(keys, key) for key in found)

    for path in sorted(paths) if wanted else ():
        inputs = keys_digest + inventory.files[path].digest.encode()
        positions = inventory.cache.for_file("mentions", path, inputs, list[int], partial(search, path))
        yield path, [keys[position] for position in positions]


def _are_most(count: int, family: SiblingFamily) -> bool:
    return count >= _MIN_NAMED and count * 3 >= len(family.members) * 2


def _is_searched(file: File) -> bool:
    # Of gettext's catalogues, which may be thousands, the English ones stand for all.
    is_translation = file.path.endswith(".po") and not re.search(r"\ben(\b|_)", file.path)
    return 0 < file.size <= _MAX_BYTES and not is_translation and not _ABOUT_THE_PAST.search(file.path)


def _keys(family: SiblingFamily) -> dict[str, bytes]:
    """Return by a member's id the token by which a text names it. A name that several share names none."""
    keys = {}
    counts = Counter(member.name for member in family.members)
    for member in family.members:
        words = lower_words(member.name)
        if counts[member.name] == 1 and (len(words) > 1 or len(family.members) >= _LARGE_FAMILY):
            keys[member.id] = "".join(words).encode()
    return keys


def _tokens(text: bytes) -> list[bytes]:
    """Return the words of a text in lower case. `a_b` gives `a`, `b` and `ab`."""
    return text.translate(_AS_WORDS).split() + text.translate(_AS_WORDS, _JOINERS).split()
