"""The cache of facts, by content hash, and of each file's edges.

A snapshot of a large repository takes tens of megabytes, so it is stored as two files: a *base*, which is a
whole snapshot of some earlier time, and the *changes* since. An edit rewrites only the second.
"""

import zlib

import msgspec

from mkdocs_repoplan.cache import Cache, packed_digest
from mkdocs_repoplan.graph.model import Edge, Relation
from mkdocs_repoplan.graph.resolution.linker import FileLinks
from mkdocs_repoplan.languages.facts import Facts, Interface, Outline, Reference
from mkdocs_repoplan.languages.lowering.terms import CodeFacts

_BASE, _CHANGES = "graph", "graph-changes"
_MAX_CHANGED_SHARE = 0.1
"""Once the changes are larger than this share of the base, a new base is written."""

_outline = msgspec.msgpack.Decoder(Outline)
_interface = msgspec.msgpack.Decoder(Interface)
_references = msgspec.msgpack.Decoder(tuple[Reference, ...])
_code: msgspec.msgpack.Decoder[CodeFacts | None] = msgspec.msgpack.Decoder(CodeFacts | None)


class PackedFacts(msgspec.Struct, frozen=True, array_like=True):
    """A file's facts in parts, as most commands decode only the first."""

    packed_outline: bytes
    packed_interface: bytes
    packed_references: bytes
    """Compressed, as they are the largest part, and are read only to link the file."""
    packed_code: bytes

    def outline(self) -> Outline:
        return _outline.decode(self.packed_outline)

    def interface(self) -> Interface:
        return _interface.decode(self.packed_interface)

    def references(self) -> tuple[Reference, ...]:
        return _references.decode(zlib.decompress(self.packed_references))

    def code(self) -> CodeFacts | None:
        return _code.decode(self.packed_code)

    def links_like(self, other: "PackedFacts") -> bool:
        """Say whether these facts differ from others at most in their call sites, which linking ignores."""
        return msgspec.structs.replace(self, packed_code=other.packed_code) == other


def pack(facts: Facts) -> PackedFacts:
    """Encode a file's facts."""
    encode = msgspec.msgpack.encode
    references = zlib.compress(encode(facts.references), zlib.Z_BEST_SPEED)
    return PackedFacts(encode(facts.outline), encode(facts.interface), references, encode(facts.code))


class _PackedLinks(msgspec.Struct, array_like=True):
    """`FileLinks` with a list for each field of its edges. Their ends are positions in `ids`.

    So a file's edges share one string for each symbol, which is stored, decoded and hashed once.
    """

    ids: list[str]
    sources: list[int]
    targets: list[int]
    relations: list[Relation]
    lines: list[int]
    certain: list[bool]
    parents: dict[str, str]
    exports: dict[str, str]
    prototypes: dict[str, str]
    names: bytes


_links = msgspec.msgpack.Decoder(_PackedLinks)


def pack_links(links: FileLinks) -> bytes:
    """Encode a file's links."""
    positions: dict[str, int] = {}
    sources = [positions.setdefault(edge.source, len(positions)) for edge in links.edges]
    targets = [positions.setdefault(edge.target, len(positions)) for edge in links.edges]
    packed = _PackedLinks(
        ids=list(positions),
        sources=sources,
        targets=targets,
        relations=[edge.relation for edge in links.edges],
        lines=[edge.line for edge in links.edges],
        certain=[edge.certain for edge in links.edges],
        parents=links.parents,
        exports=links.exports,
        prototypes=links.prototypes,
        names=links.names,
    )
    return msgspec.msgpack.encode(packed)


def unpack_links(packed: bytes) -> FileLinks:
    """Decode a file's links."""
    stored = _links.decode(packed)
    sources = map(stored.ids.__getitem__, stored.sources)
    targets = map(stored.ids.__getitem__, stored.targets)
    edges = list(map(Edge, sources, targets, stored.relations, stored.lines, stored.certain))
    return FileLinks(edges, stored.parents, stored.exports, stored.prototypes, stored.names)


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


class StoredSnapshot:
    """The snapshot in the cache, which is empty if there is none."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        # The base needs no key, as it names the content that it is of. Changes hold only for their own base.
        self._base = cache.load(_BASE, Snapshot) or Snapshot()
        self._base_digest = packed_digest((self._base.layouts, self._base.keys)).hex()
        changes = cache.load(_CHANGES, Snapshot, self._base_digest)
        self.snapshot = _with_changes(self._base, changes) if changes else self._base

    def replace(self, snapshot: Snapshot) -> None:
        """Cache another snapshot in its place."""
        if snapshot == self.snapshot:
            return
        changes = _changes(self._base, snapshot)
        # A file that is gone may now be excluded, and then nothing of it may stay behind.
        has_lost_files = not self._base.keys.keys() <= snapshot.keys.keys()
        if has_lost_files or _size(changes) > _MAX_CHANGED_SHARE * _size(self._base):
            self._cache.save(_BASE, snapshot)
            self._cache.save(_CHANGES, Snapshot())  # With no key, this only wipes out the earlier ones.
        else:
            self._cache.save(_CHANGES, changes, self._base_digest)


def load(cache: Cache) -> Snapshot:
    """Return the cached snapshot, or an empty one."""
    return StoredSnapshot(cache).snapshot


def _changes(base: Snapshot, snapshot: Snapshot) -> Snapshot:
    """Return a snapshot without the entries that the base has too."""
    return Snapshot(
        layouts=snapshot.layouts,
        keys={path: key for path, key in snapshot.keys.items() if base.keys.get(path) != key},
        facts={key: facts for key, facts in snapshot.facts.items() if key not in base.facts},
        links={path: links for path, links in snapshot.links.items() if base.links.get(path) != links},
        implicit=snapshot.implicit,
    )


def _with_changes(base: Snapshot, changes: Snapshot) -> Snapshot:
    """Return the snapshot that `_changes` was given."""
    keys, known = base.keys | changes.keys, base.facts | changes.facts
    facts = {key: known[key] for key in keys.values()}
    return Snapshot(changes.layouts, keys, facts, base.links | changes.links, changes.implicit)


def _size(snapshot: Snapshot) -> int:
    """Return about how many bytes a snapshot takes."""
    parts = [part for facts in snapshot.facts.values() for part in msgspec.structs.astuple(facts)]
    return sum(map(len, parts)) + sum(map(len, snapshot.links.values()))
