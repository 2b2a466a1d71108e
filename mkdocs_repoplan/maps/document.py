"""The `.pi-map.md` format: its records, and the way to and from its text."""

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
_FILE_WORDS = re.compile(r"^- (\S+) #(\w+) \(model\): (.+)(?:\n  concepts: (.+))?", re.M)
_FOLDER_WORDS = re.compile(r"^role \(model #(\w+).*?\): (.+)\narchitecture \(model\): (.+)", re.M)


class Voice(StrEnum):
    """Whose words a text is."""

    MODEL = "model"
    AUTHORS = "authors"


@dataclass(frozen=True)
class Words:
    """A file's purpose and concepts, or a folder's role and architecture."""

    summary: str = ""
    detail: str = ""
    voice: Voice = Voice.AUTHORS
    about: str = ""
    """The hash of what they describe."""


@dataclass(frozen=True)
class Entry:
    """A file, or a subfolder, whose name ends in a slash."""

    name: str
    words: Words = Words()
    exports: str = ""
    uses: str = ""
    mark: str = ""
    """Why a file is not described."""


@dataclass(frozen=True)
class Map:
    """All that is said of one folder. The root's path is empty."""

    folder: str
    words: Words
    is_outdated: bool
    entries: tuple[Entry, ...]
    unmapped: str


class Fault(StrEnum):
    """What is wrong with a map or an entry."""

    MISSING = "missing"
    STALE = "stale"
    ORPHANED = "orphaned"
    FOREIGN = "foreign"
    NEWER = "newer"
    CONFLICTED = "conflicted"


@dataclass(frozen=True)
class Stored:
    """A map as found on disk."""

    text: str = ""
    obstacle: Fault | None = None
    """Why the file must be left as it is."""
    folder: str | None = None
    words: Words | None = None
    file_words: Mapping[str, Words] = field(default_factory=dict)
    """Like `words`, only a model's: the authors' can be had again."""


def render(content: Map) -> str:
    """Return a map's text."""
    return _template().render(map=content, version=VERSION, spell=spell)


def read(root: Path, folder: str) -> Stored:
    """Return a folder's stored map. Its text is empty where there is none."""
    file = root / folder / MAP_NAME
    if file.is_symlink() or file.parent.resolve() != file.parent or (file.exists() and not file.is_file()):
        return Stored(obstacle=Fault.FOREIGN)
    if not file.exists():
        return Stored()
    saved = decode(file.read_bytes())
    lines = saved.strip().splitlines()
    text = "".join(f"{line.rstrip()}\n" for line in lines)
    if _OPENING.startswith(text.strip()):
        return Stored()  # Emptied or cut short, it holds nobody's words.
    whole_lines = _without_cut_sentence(text, saved)
    role = _FOLDER_WORDS.search(whole_lines)
    words = Words(role[2], role[3], Voice.MODEL, role[1]) if role else None
    if _CONFLICT.search(text):
        # The map above quotes the role, and would be paid for again without it.
        return Stored(obstacle=Fault.CONFLICTED, words=words)
    if not (header := _HEADER.match(text)):
        return Stored(obstacle=Fault.FOREIGN)
    if int(header[1]) > VERSION:
        return Stored(obstacle=Fault.NEWER)
    title = _TITLE.search(text)
    return Stored(
        text,
        folder=("" if title[1] == "." else unquote(title[1])) if title else None,
        words=words,
        file_words={
            unquote(name): Words(purpose, concepts, Voice.MODEL, about)
            for name, about, purpose, concepts in _FILE_WORDS.findall(whole_lines)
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


def spell(name: str) -> str:
    """Percent-encode whatever in a name could be taken for the format's own punctuation."""
    return re.sub(r"[^\w./@$+=\[\]-]", lambda found: quote(found[0], safe=""), name)


def one_line(text: str, width: int) -> str:
    """Fit anyone's text into a part of one line, from where it can begin no entry."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: width * 4]).split())
    short = textwrap.shorten(text, width, placeholder="…")
    return text[:width].rstrip() if short == "…" else short  # Some scripts have no spaces.


@functools.cache
def _template() -> Template:
    return environment(None).get_template("maps/map.md.jinja")
