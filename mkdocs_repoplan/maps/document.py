"""The `.pi-map.md` format: its records, and how they are written and read back.

    <!-- repoplan map v1: the authors' words, unless marked -->
    # shop/
    role: Sells things.

    - cart.py #ccae0692 (model): Holds what is about to be bought
      concepts: money, orders
      routes: GET|POST /cart
      entities: Cart
      exports: Cart
      uses: money.py

The map is the only store of a model's descriptions. The hash after `#` tells whether one still fits its file.
All other lines come from the code and are never read back, so a new kind of them needs no new version.
"""

import functools
import hashlib
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote, unquote

from jinja2 import Template

from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.site.templates import environment

VERSION = 1

_OPENING = "<!-- repoplan map v"
_HEADER = re.compile(rf"{_OPENING}(\d{{1,9}})\b", re.M)
_CONFLICT = re.compile(r"^(<{7}|>{7})", re.M)
_TITLE = re.compile(r"^# (\S+)/$", re.M)
_ENTRY = re.compile(r"^- ([^\s:]+).*(?:\n  .*)*", re.M)
_FILE_DESCRIPTION = re.compile(r"^- (\S+) #(\w+) \(model\): (.+)(?:\n  concepts: (.+))?", re.M)
_FOLDER_DESCRIPTION = re.compile(r"^role \(model #(\w+).*?\): (.+)\narchitecture \(model\): (.+)", re.M)


class Origin(StrEnum):
    """Who wrote a description."""

    MODEL = "model"
    AUTHORS = "authors"


@dataclass(frozen=True)
class Description:
    """A file's purpose and concepts, or a folder's role and architecture."""

    summary: str = ""
    detail: str = ""
    origin: Origin = Origin.AUTHORS
    content_hash: str = ""
    """The `digest` of the file's text or the folder's outline that is described."""


@dataclass(frozen=True)
class MapEntry:
    """A file, or a subfolder, whose name ends in a slash."""

    name: str
    description: Description = Description()
    exports: str = ""
    uses: str = ""
    skip_reason: str = ""
    """Why a file is not described."""
    declarations: tuple[tuple[str, str], ...] = ()
    """Its entry points and entities, each list after its label. For a subfolder, their numbers."""


@dataclass(frozen=True)
class DirectoryMap:
    """The content of one folder's map. The root's path is empty."""

    folder: str
    description: Description
    is_outdated: bool
    """Whether the folder has changed since a model described it."""
    entries: tuple[MapEntry, ...]
    unmapped: str
    """The subfolders without a map, such as those of tests."""
    declarations: tuple[tuple[str, str], ...]
    """The entry points and entities of the files that have no entry."""


class MapFault(StrEnum):
    """What is wrong with a map or an entry."""

    MISSING = "missing"
    STALE = "stale"
    ORPHANED = "orphaned"
    FOREIGN = "foreign"
    """Something that we did not write has the map's name."""
    NEWER = "newer"
    """The map is in a later version of the format."""
    CONFLICTED = "conflicted"


@dataclass(frozen=True)
class StoredMap:
    """A map as found on disk."""

    text: str = ""
    obstacle: MapFault | None = None
    """Why the file must be left as it is."""
    folder: str | None = None
    """The folder that its title names."""
    description: Description | None = None
    """A model's description of the folder."""
    file_descriptions: Mapping[str, Description] = field(default_factory=dict)
    """A model's descriptions by file name. The authors' are not read back, as the code has them."""


def render(content: DirectoryMap) -> str:
    """Return a map's text."""
    return _template().render(map=content, version=VERSION, escape_name=escape_name)


def read(root: Path, folder: str) -> StoredMap:
    """Return a folder's stored map. Its text is empty where there is none."""
    file = root / folder / MAP_NAME
    if file.is_symlink() or file.parent.resolve() != file.parent or (file.exists() and not file.is_file()):
        return StoredMap(obstacle=MapFault.FOREIGN)
    if not file.exists():
        return StoredMap()
    saved = decode(file.read_bytes())
    lines = saved.strip().splitlines()
    text = "".join(f"{line.rstrip()}\n" for line in lines)
    if _OPENING.startswith(text.strip()):
        return StoredMap()  # Emptied, or cut short within its header, so nothing in it can be lost.
    whole_lines = _without_cut_sentence(text, saved)
    role = _FOLDER_DESCRIPTION.search(whole_lines)
    description = Description(role[2], role[3], Origin.MODEL, role[1]) if role else None
    if _CONFLICT.search(text):
        # The parent's outline quotes the role. Without it, the parent would need a new call.
        return StoredMap(obstacle=MapFault.CONFLICTED, description=description)
    if not (header := _HEADER.match(text)):
        return StoredMap(obstacle=MapFault.FOREIGN)
    if int(header[1]) > VERSION:
        return StoredMap(obstacle=MapFault.NEWER)
    title = _TITLE.search(text)
    return StoredMap(
        text,
        folder=("" if title[1] == "." else unquote(title[1])) if title else None,
        description=description,
        file_descriptions={
            unquote(name): Description(purpose, concepts, Origin.MODEL, content_hash)
            for name, content_hash, purpose, concepts in _FILE_DESCRIPTION.findall(whole_lines)
        },
    )


def _without_cut_sentence(text: str, saved: str) -> str:
    """Drop the last line if the file breaks off in a model's sentence, which is then asked for again.

    An editor may remove the final line break too, but then the sentence still has its full stop.
    """
    rest, _, last_line = text.rstrip().rpartition("\n")
    is_cut = "(model): " in last_line and not saved.endswith(("\n", "\r", ".", "!", "?", "…", "。"))
    return f"{rest}\n" if is_cut else text


def entries_of(text: str) -> dict[str, str]:
    """Return the text of each entry of a map, by name."""
    return {unquote(found[1]): found[0] for found in _ENTRY.finditer(text)}


def digest(text: str) -> str:
    """Return the short hash by which a change is noticed."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def escape_name(name: str) -> str:
    """Percent-encode whatever in a name could be taken for the format's own punctuation."""
    return re.sub(r"[^\w./@$+=\[\]-]", lambda found: quote(found[0], safe=""), name)


def one_line(text: str, width: int) -> str:
    """Make any text one printable line of at most `width` characters, so that it cannot forge an entry."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: width * 4]).split())
    short = textwrap.shorten(text, width, placeholder="…")
    return text[:width].rstrip() if short == "…" else short  # Some scripts have no spaces.


@functools.cache
def _template() -> Template:
    return environment(None).get_template("maps/map.md.jinja")
