"""What all readings of the code have in common, and the questions by which they learn of it.

A *question* is a function of `SharedCode` and some texts, such as "which edges reach this symbol?". A reading
notes each one that it asks. While all give the same answers, reading again would find the same (`reuse.py`).
"""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeAlias, TypeVar, cast

import msgspec

from mkdocs_repoplan.cache import packed_digest
from mkdocs_repoplan.graph.build import layout_digests, name_meanings
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.graph.resolution.answers import BITS, name_bit
from mkdocs_repoplan.graph.resolution.index import Index
from mkdocs_repoplan.graph.resolution.resolver import Resolver
from mkdocs_repoplan.graph.store import PackedFacts
from mkdocs_repoplan.languages.facts import Interface
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.files import FactTables
from mkdocs_repoplan.system.code.patterns import Names

_Answer = TypeVar("_Answer")
_Question = TypeVar("_Question", bound=Callable[..., object])

Asked: TypeAlias = tuple[str, ...]
"""The name of a question, and its arguments."""

_QUESTIONS: dict[str, Callable[..., object]] = {}
_DIGEST_BYTES = 16


def question(function: _Question) -> _Question:
    """Let readings ask this. Its answer must be a record that msgspec can pack, in a fixed order."""
    assert function.__name__ not in _QUESTIONS
    _QUESTIONS[function.__name__] = function
    return function


class SharedCode:
    """A repository's files, graph and facts, for one run. Rules reach them only through a `SourceCode`."""

    def __init__(
        self, inventory: Inventory, graph: Graph, facts: Mapping[str, PackedFacts], outside: Names = ()
    ) -> None:
        """The files whose paths fit `outside` are left out, so that what they define has an outside name."""
        self.inventory, self.graph = inventory, graph
        if outside:
            kept = {
                path: file for path, file in inventory.files.items() if not patterns.matches([path], outside)
            }
            inventory = replace(inventory, files=kept)
            facts = {path: packed for path, packed in facts.items() if path in kept}
        self._facts, self._memo = facts, inventory.cache.memo
        self._outlines = {path: self._memo.call(PackedFacts.outline, each) for path, each in facts.items()}
        self.index = Index(inventory, self._outlines, self._interface)
        self.resolver = Resolver(self.index, names_outside=True)
        self.units = {
            path: unit
            for path, unit in self.index.units.items()
            if unit.is_product and not unit.outline.unparsed
        }
        """The files of the product, without its tests and examples."""
        self._made: dict[object, Any] = {}
        self._digests: dict[Asked, bytes] = {}

    def _interface(self, path: str) -> Interface:
        return self._memo.call(PackedFacts.interface, self._facts[path])

    def paths_of(self, family: str) -> list[str]:
        """Return the product's files in a family of languages."""
        return [path for path, unit in self.units.items() if unit.family == family]

    def tables(self, path: str) -> FactTables:
        """Return the facts of one of the product's files."""
        return self._memo.call(FactTables, self._facts[path])

    def once(self, function: Callable[..., _Answer], *arguments: str) -> _Answer:
        """Return `function(self, *arguments)`, which is called once in a run. Do not change the result."""
        key = function, arguments
        if key not in self._made:
            self._made[key] = function(self, *arguments)
        return cast(_Answer, self._made[key])

    def digest(self, asked: Asked) -> bytes:
        """Return a digest of the answer to a question."""
        if asked not in self._digests:
            name, *arguments = asked
            if name not in _QUESTIONS:
                return b""  # Its module is not imported yet. Reading again will see to that.
            self._digests[asked] = packed_digest(_QUESTIONS[name](self, *arguments))[:_DIGEST_BYTES]
        return self._digests[asked]

    @cached_property
    def layout(self) -> str:
        """A digest of what a reading may know without asking: which files there are, and the manifests."""
        inventory = self.inventory
        files = [(file.path, file.language, file.role) for file in inventory.files.values()]
        import_rules = layout_digests(self.index.inventory, self._outlines)
        known = files, list(self.units), import_rules, inventory.manifests, inventory.remote
        return packed_digest(known).hex()

    @cached_property
    def meanings(self) -> list[int]:
        """For each bit of the resolver's sets of names, a checksum of what is declared under its names."""
        checksums, cache = [0] * BITS, self.inventory.cache
        for path in self._facts:
            file = self.inventory.files[path]
            key, find = f"{file.language} {file.digest}".encode(), partial(self._meanings_in, path)
            for position, checksum in cache.for_file("meanings", path, key, dict[int, int], find).items():
                checksums[position] += checksum
        cache.save_file_values()
        return checksums

    def _meanings_in(self, path: str) -> dict[int, int]:
        found: dict[int, int] = {}
        start = zlib.crc32(path.encode())
        for name, meaning in name_meanings(self._facts[path].interface()).items():
            position = name_bit(name).bit_length() - 1
            found[position] = zlib.crc32(msgspec.msgpack.encode(meaning), found.get(position, start))
        return found
