"""The cache of facts, by content hash, and of each file's edges."""

import functools
import hashlib
import importlib.util
import zlib
from pathlib import Path

import msgspec

from mkdocs_repoplan.graph.model import Edge
from mkdocs_repoplan.graph.resolution.linker import FileLinks
from mkdocs_repoplan.languages.facts import Facts, Interface, Outline, Reference
from mkdocs_repoplan.memo import recall, remembered
from mkdocs_repoplan.state import State

CACHE_FILE = "graph.msgpack"

_outline = msgspec.msgpack.Decoder(Outline)
_interface = msgspec.msgpack.Decoder(Interface)
_references = msgspec.msgpack.Decoder(tuple[Reference, ...])
_links = msgspec.msgpack.Decoder(FileLinks)


class PackedFacts(msgspec.Struct, frozen=True, array_like=True):
    """A file's facts in three parts, as most commands decode only the first."""

    packed_outline: bytes
    packed_interface: bytes
    packed_references: bytes

    def outline(self) -> Outline:
        return recall((Outline, self.packed_outline), lambda: _outline.decode(self.packed_outline))

    def interface(self) -> Interface:
        return _interface.decode(self.packed_interface)

    def references(self) -> tuple[Reference, ...]:
        return _references.decode(self.packed_references)


def pack(facts: Facts) -> PackedFacts:
    """Encode a file's facts."""
    return PackedFacts(*map(msgspec.msgpack.encode, (facts.outline, facts.interface, facts.references)))


@remembered
def unpack_links(packed: bytes) -> FileLinks:
    """Decode a file's links."""
    return _links.decode(packed)


class Snapshot(msgspec.Struct, frozen=True):
    """What an earlier run knew."""

    layout: str = ""
    """A digest of all that the import rules read. While it stays, `links` can be kept."""
    keys: dict[str, str] = {}
    """The key of each path in `facts`."""
    facts: dict[str, PackedFacts] = {}
    links: dict[str, bytes] = {}
    implicit: list[Edge] = []
    """The edges that belong to no one file: types that implement an interface without saying so."""


def load(state: State) -> Snapshot:
    """Return the cached snapshot; an empty one if it is missing, damaged or from other code."""
    content = memoryview(state.read_cache(CACHE_FILE) or b"")
    header, body = content[:36], content[36:]
    return msgspec.msgpack.decode(body, type=Snapshot) if header == _header(body) else Snapshot()


def save(state: State, snapshot: Snapshot) -> None:
    """Cache a snapshot."""
    body = msgspec.msgpack.encode(snapshot)
    state.write_cache(CACHE_FILE, _header(body) + body)


def _header(body: bytes | memoryview) -> bytes:
    return code_version("repo", "languages", "graph") + zlib.crc32(body).to_bytes(4)


@functools.cache
def code_version(*layers: str) -> bytes:
    """A cache's version is a digest of the code and the installed grammars, so it cannot be forgotten."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for layer in layers:
        for file in sorted((package / layer).rglob("*")):
            if file.suffix in (".py", ".scm"):
                digest.update(file.read_bytes())
    spec = importlib.util.find_spec("tree_sitter")
    installed = Path(spec.origin).parent.parent.glob("tree_sitter*") if spec and spec.origin else ()
    for folder in sorted(installed):
        digest.update(f"{folder.name} {folder.stat().st_mtime_ns}".encode())
    return digest.digest()
