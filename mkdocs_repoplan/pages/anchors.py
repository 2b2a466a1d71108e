"""Ties a text to the code that it is about, and tells later whether that code has changed.

Line numbers shift with every edit, so an `Anchor` records the content instead: a definition, a whole file,
or a passage (some lines that are neither). `anchor_of` makes one, and `locate` finds it in today's files,
even if the code has moved to another file. Stored prose and the code links in hand-written pages use this.

An anchor has two hashes, and its code is unchanged if either matches. The hash of the text ignores only
indentation and trailing spaces, and is tried first, as it needs no parser. The hash of the tokens
(token_hashes.py) also survives edits to comments and layout. Anchors are committed to users' repositories, so
neither hash may change between releases.
"""

import hashlib
import textwrap
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec import Struct, structs

from mkdocs_repoplan.graph.model import Graph, Symbol
from mkdocs_repoplan.pages.citations import cite_file, cite_symbol
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.token_hashes import TokenizedFile, may_hold, text_to_hash, tokenized
from mkdocs_repoplan.repo.model import File, Inventory

_MARK_LENGTH = 4


class Anchor(Struct, frozen=True, order=True, omit_defaults=True):
    """A definition, a file or a passage, as it was when something was written about it."""

    id: str
    """A symbol's id, or a file's path."""
    hash: str
    lines: int = 0
    """The length of a passage; 0 for a definition or a whole file."""
    token_hash: str = ""
    """Empty where the text is no code that we can parse, or holds only comments."""
    tokens: int = 0
    """The number of tokens in a passage."""

    @property
    def path(self) -> str:
        """The file that held the code."""
        return self.id.partition("::")[0]


class AnchorStatus(StrEnum):
    """What has become of anchored code."""

    SAME = "same"
    """It reads as it did, though perhaps at other lines or in another file."""
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True, slots=True)
class AnchorMatch:
    """What has become of anchored code and, unless it is gone, where it is today."""

    status: AnchorStatus
    citation: Citation | None = None


def anchor_id(cited: Citation) -> str:
    """Return the id of the cited symbol, or else the path of the cited file."""
    return f"{cited.path}::{cited.symbol}" if cited.symbol else cited.path


def anchor_of(cited: Symbol | Citation, graph: Graph, inventory: Inventory) -> Anchor:
    """Anchor a symbol or a citation. One that names a symbol must cover just that symbol's lines."""
    cited = cite_symbol(cited) if isinstance(cited, Symbol) else cited
    anchor = Anchor(anchor_id(cited), _text_hash_at(cited, inventory))
    if cited.symbol or _is_whole_file(cited, inventory):
        return structs.replace(anchor, token_hash=_token_hash_at(cited, graph, inventory))
    anchor = structs.replace(anchor, lines=cited.end - cited.start + 1)
    if code := _tokenized(cited.path, graph, inventory):
        token_hash, tokens = code.hash_lines(cited.start, cited.end), code.count(cited.start, cited.end)
        return structs.replace(anchor, token_hash=token_hash, tokens=tokens)
    return anchor


def locate(anchor: Anchor, graph: Graph, inventory: Inventory) -> AnchorMatch:
    """Find anchored code in today's files.

    Code that still has its id is looked for only there. Otherwise any definition of that name, or any file of
    that type, counts if its content matches. If none does, the code is changed where a single place still has
    its full name, and else gone. `anchor_of` the returned citation gives today's anchor.
    """
    if anchor.lines:
        return _locate_passage(anchor, graph, inventory)
    if (file := inventory.files.get(anchor.id)) and file.lines:
        places = same_name = [cite_file(file)]
    elif not file and (symbol := graph.symbols.get(anchor.id)):
        places = same_name = [cite_symbol(symbol)]
    else:
        places, same_name = _moved_candidates(anchor.id, graph, inventory)
    for place in places:
        if _text_hash_at(place, inventory) == anchor.hash:
            return AnchorMatch(AnchorStatus.SAME, place)
    for place in places:
        is_candidate = may_hold(inventory.content(place.path), anchor.token_hash)
        if is_candidate and _token_hash_at(place, graph, inventory) == anchor.token_hash:
            return AnchorMatch(AnchorStatus.SAME, place)
    return (
        AnchorMatch(AnchorStatus.CHANGED, same_name[0])
        if len(same_name) == 1
        else AnchorMatch(AnchorStatus.GONE)
    )


def _moved_candidates(id: str, graph: Graph, inventory: Inventory) -> tuple[list[Citation], list[Citation]]:
    """Return where a symbol or file whose id is gone may have moved, likeliest first.

    The second list has those of them that kept the qualified name, or the name of the file.
    """
    path, _, qualname = id.partition("::")
    if qualname:
        named = graph.matching(qualname.rpartition(".")[2])
        places = [cite_symbol(symbol) for symbol in named if symbol.id != symbol.path]
        same_name = [place for place in places if place.symbol == qualname]
    else:
        places = [cite_file(file) for file in _files_of_same_type(path, inventory)]
        same_name = [place for place in places if place.path.rpartition("/")[2] == path.rpartition("/")[2]]
    return same_name + places, same_name


def _locate_passage(anchor: Anchor, graph: Graph, inventory: Inventory) -> AnchorMatch:
    """Search for a passage in its own file first, and then in the others of that type.

    A changed passage has no name to find it by. It is placed where its first line still stands if that is
    unique, and else at the whole file.
    """
    own_file = inventory.files.get(anchor.id)
    same_first_line = []
    for file in _files_of_same_type(anchor.id, inventory):
        for index in _line_indexes_by_mark(inventory.content(file.path)).get(anchor.hash[:_MARK_LENGTH], ()):
            place = Citation(file.path, index + 1, min(index + anchor.lines, file.lines))
            if _text_hash_at(place, inventory) == anchor.hash:
                return AnchorMatch(AnchorStatus.SAME, place)
            if file is own_file:
                same_first_line.append(place)
        if reformatted := _find_tokens(anchor, file.path, graph, inventory):
            return AnchorMatch(AnchorStatus.SAME, reformatted)
    if not own_file or not own_file.lines:
        return AnchorMatch(AnchorStatus.GONE)
    return AnchorMatch(
        AnchorStatus.CHANGED, same_first_line[0] if len(same_first_line) == 1 else cite_file(own_file)
    )


def _find_tokens(anchor: Anchor, path: str, graph: Graph, inventory: Inventory) -> Citation | None:
    """Find a passage in one file, whatever has become of its comments and line breaks."""
    if not may_hold(inventory.content(path), anchor.token_hash):
        return None
    code = _tokenized(path, graph, inventory)
    lines = code.find(anchor.token_hash, anchor.tokens) if code else None
    return Citation(path, *lines) if lines else None


def _files_of_same_type(path: str, inventory: Inventory) -> Iterator[File]:
    """Yield the file at `path`, and then the others of its type."""
    if path in inventory.files and inventory.files[path].lines:
        yield inventory.files[path]
    suffix = PurePosixPath(path).suffix
    for other, file in inventory.files.items():
        if other.endswith(suffix) and other != path and file.lines and PurePosixPath(other).suffix == suffix:
            yield file


def _is_whole_file(cited: Citation, inventory: Inventory) -> bool:
    return not cited.symbol and cited.start <= 1 and cited.end >= inventory.files[cited.path].lines


def _tokenized(path: str, graph: Graph, inventory: Inventory) -> TokenizedFile | None:
    """Return a file's tokens, or None if it is not code that we could parse."""
    if path not in graph.symbols or path in graph.unparsed:
        return None
    return tokenized(inventory.content(path), inventory.files[path].language)


def _token_hash_at(cited: Citation, graph: Graph, inventory: Inventory) -> str:
    code = _tokenized(cited.path, graph, inventory)
    if not code:
        return ""
    return code.hash_file() if _is_whole_file(cited, inventory) else code.hash_lines(cited.start, cited.end)


def _text_hash_at(cited: Citation, inventory: Inventory) -> str:
    return _text_hash(inventory.content(cited.path), cited.start, cited.end)


@lru_cache(maxsize=20_000)
def _text_hash(content: bytes, start: int, end: int) -> str:
    """Hash these lines without their common indentation.

    The hash starts with the mark of the first line, so that a search need only hash the places that start
    with such a line.
    """
    lines = _normalised_lines(content)[start - 1 : end] or [""]
    return _line_mark(lines[0]) + hashlib.sha256(textwrap.dedent("\n".join(lines)).encode()).hexdigest()[:12]


def _line_mark(line: str) -> str:
    """Return a short checksum of a line, whatever its indentation."""
    return f"{zlib.crc32(line.lstrip().encode()) & 0xFFFF:04x}"


@lru_cache(maxsize=1024)
def _line_indexes_by_mark(content: bytes) -> dict[str, list[int]]:
    """Return the lines of a file that have each mark, counting from 0."""
    marked: dict[str, list[int]] = {}
    for index, line in enumerate(_normalised_lines(content)):
        marked.setdefault(_line_mark(line), []).append(index)
    return marked


@lru_cache(maxsize=256)
def _normalised_lines(content: bytes) -> Sequence[str]:
    return [line.rstrip() for line in text_to_hash(content).removesuffix("\n").split("\n")]
