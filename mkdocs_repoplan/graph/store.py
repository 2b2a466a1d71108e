"""The cache of facts, by content hash, and of each file's edges."""

import msgspec

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.model import Edge
from mkdocs_repoplan.graph.resolution.linker import FileLinks
from mkdocs_repoplan.languages.facts import Facts, Interface, Outline, Reference
from mkdocs_repoplan.languages.lowering.terms import CodeFacts

_CACHE_NAME = "graph"

_outline = msgspec.msgpack.Decoder(Outline)
_interface = msgspec.msgpack.Decoder(Interface)
_references = msgspec.msgpack.Decoder(tuple[Reference, ...])
_code: msgspec.msgpack.Decoder[CodeFacts | None] = msgspec.msgpack.Decoder(CodeFacts | None)
_links = msgspec.msgpack.Decoder(FileLinks)


class PackedFacts(msgspec.Struct, frozen=True, array_like=True):
    """A file's facts in parts, as most commands decode only the first."""

    packed_outline: bytes
    packed_interface: bytes
    packed_references: bytes
    packed_code: bytes

    def outline(self) -> Outline:
        return _outline.decode(self.packed_outline)

    def interface(self) -> Interface:
        return _interface.decode(self.packed_interface)

    def references(self) -> tuple[Reference, ...]:
        return _references.decode(self.packed_references)

    def code(self) -> CodeFacts | None:
        return _code.decode(self.packed_code)


def pack(facts: Facts) -> PackedFacts:
    """Encode a file's facts."""
    parts = (facts.outline, facts.interface, facts.references, facts.code)
    return PackedFacts(*map(msgspec.msgpack.encode, parts))


def unpack_links(packed: bytes) -> FileLinks:
    """Decode a file's links."""
    return _links.decode(packed)


class Snapshot(msgspec.Struct, frozen=True):
    """What an earlier run knew."""

    layouts: dict[str, str] = {}
    """By language, a digest of all that its import rules read. While that stays, its `links` can be kept."""
    keys: dict[str, str] = {}
    """The key of each path in `facts`."""
    facts: dict[str, PackedFacts] = {}
    links: dict[str, bytes] = {}
    implicit: list[Edge] = []
    """The edges that belong to no one file: types that implement an interface without saying so."""


def load(cache: Cache) -> Snapshot:
    """Return the cached snapshot, or an empty one. It needs no key, as it names the content that it is of."""
    return cache.load(_CACHE_NAME, Snapshot) or Snapshot()


def save(cache: Cache, snapshot: Snapshot) -> None:
    """Cache a snapshot."""
    cache.save(_CACHE_NAME, snapshot)
