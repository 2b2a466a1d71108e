"""The files under `.repoplan/prose/`, one to a section, and which section each belongs to today."""

import logging
import re
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import count

import msgspec
from msgspec import Struct

from mkdocs_repoplan.pages import plural
from mkdocs_repoplan.pages.anchors import Anchor, locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.filenames import portable
from mkdocs_repoplan.pages.prose.checking import fault_in
from mkdocs_repoplan.pages.prose.topics import Angle, Topic
from mkdocs_repoplan.repo.kept_back import PrivateWords, kept_back_among
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json
from mkdocs_repoplan.state import STATE_FOLDER, State

log = logging.getLogger(__name__)

VERSION = 1
FROM_OPENINGS = (Angle.LAYERS, Angle.OVERVIEW)
"""The sections that are written from the prose of the components' openings."""


class Claim(Struct, frozen=True):
    """A paragraph, and the code that it rests on."""

    text: str
    cites: tuple[Anchor, ...]


class Entry(Struct, frozen=True, omit_defaults=True):
    """What was written about one section."""

    version: int
    page: str
    section: str
    subject: Anchor
    style: str
    """A digest of the language, audience and instructions."""
    paragraphs: tuple[Claim, ...]
    fruitless: tuple[Anchor, ...] = ()
    """The evidence of the last call, if none of its paragraphs was kept."""
    read: tuple[str, ...] = ()
    """The files that the model was shown, whether or not it cited them."""

    @property
    def paths(self) -> set[str]:
        """Every file that the prose may have come from."""
        cited = [anchor for claim in self.paragraphs for anchor in claim.cites]
        return {anchor.path for anchor in (self.subject, *cited, *self.fruitless)} | set(self.read)


class _Versioned(Struct):
    version: int


class Store:
    """The stored prose, by the name of each file."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.entries: dict[str, Entry] = {}
        self.faults: dict[str, Problem] = {}
        for file in sorted(state.folder.glob("prose/*/*.json")):
            name = file.relative_to(state.folder).as_posix()
            try:
                self.entries[name] = _parse(state.read(name) or b"")
            except (ValueError, msgspec.ValidationError) as error:
                self.faults[name] = Problem("prose", f"{STATE_FOLDER}/{name}", _advice(error))

    def save(self, name: str, entry: Entry) -> bool:
        """Replace one file whole, and say whether it could be written."""
        self.entries[name] = entry
        return self._state.write(name, msgspec.json.format(msgspec.json.encode(entry), indent=2) + b"\n")

    def withdraw_kept_back(self, context: PageContext, *, dry_run: bool) -> None:
        """Drop the sections that were written from a kept-back file, or that name what only such files had.

        Their files go to the cache.
        """
        paths = {path for entry in self.entries.values() for path in entry.paths}
        kept_back = kept_back_among(paths, context.inventory) | context.plan.kept_back
        if not kept_back:
            return
        private_words = PrivateWords(kept_back, context.inventory)
        withdrawn = set()
        for name, entry in self.entries.items():
            if entry.paths & kept_back or any(private_words.occur_in(each.text) for each in entry.paragraphs):
                withdrawn.add(name)
        if any(self.entries[name].section == Angle.OPENING for name in withdrawn):
            withdrawn |= {name for name, entry in self.entries.items() if entry.section in FROM_OPENINGS}
        for name in withdrawn:
            del self.entries[name]
            if not dry_run and self._state.writable:
                self._state.write_cache(f"withdrawn/{name}", self._state.read(name) or b"")
                self._state.remove(name)
        if withdrawn:
            log.info(
                "Left out %s of prose, written from files that are kept back.",
                plural.count(len(withdrawn), "section"),
            )

    def follow_page(self, name: str, topic: Topic, slugs: Iterable[str]) -> None:
        """Move a file out of the folder of a slug that is gone, as a slug may name code that is kept back."""
        folder = name.split("/")[1]
        if folder != _safe(topic.page.slug) and folder not in map(_safe, slugs):
            new_name = _unused_name(topic, self.entries.keys() | self.faults.keys())
            if self.save(new_name, self.entries[name]):
                self._state.remove(name)

    def assign(self, topics: Sequence[Topic], context: PageContext) -> list[tuple[Topic, str]]:
        """Give each topic the name of its file. One whose file cannot be read is left out."""
        homes = {}
        for name, entry in self.entries.items():
            place = locate(entry.subject, context.graph, context.inventory).citation
            home = context.page_by_file.get(place.path) if place else None
            homes[name] = home.slug if home else None

        # Prose stays where both its page and its subject are, else follows its subject, else stays put.
        rules: list[Callable[[str, str], bool]] = [
            lambda name, slug: self.entries[name].page == slug == homes[name],
            lambda name, slug: homes[name] == slug,
            lambda name, slug: self.entries[name].page == slug,
        ]
        free: dict[str, list[str]] = {}
        for name, entry in self.entries.items():
            free.setdefault(entry.section, []).append(name)
        found: dict[int, str] = {}
        for rule in rules:
            for index, topic in enumerate(topics):
                names = free.get(topic.name, [])
                if index not in found and (fitting := [n for n in names if rule(n, topic.page.slug)]):
                    found[index] = fitting[0]
                    names.remove(fitting[0])

        taken = set(self.entries)
        for index, topic in enumerate(topics):
            if index not in found:
                found[index] = _unused_name(topic, taken)
                taken.add(found[index])
        return [(topic, found[n]) for n, topic in enumerate(topics) if found[n] not in self.faults]


def _unused_name(topic: Topic, taken: Container[str]) -> str:
    stem = f"prose/{_safe(topic.page.slug)}/{_safe(topic.name)}"
    candidates = (f"{stem}-{n}.json" if n > 1 else f"{stem}.json" for n in count(1))
    return next(name for name in candidates if name not in taken)


def _safe(name: str) -> str:
    return portable(re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:100] or "section")


def _parse(content: bytes) -> Entry:
    if has_merge_conflicts(content):
        raise ValueError("it holds a merge conflict, of which either side may be kept")
    document = parse_json(content)
    if (version := msgspec.convert(document, _Versioned).version) != VERSION:
        raise ValueError(f"its format is version {version}, which needs another release of repoplan")
    entry = msgspec.convert(document, Entry)
    for number, claim in enumerate(entry.paragraphs, 1):
        if fault := fault_in(claim.text) if claim.cites else "cites nothing":
            raise ValueError(f"paragraph {number} {fault}")
    return entry


def _advice(error: Exception) -> str:
    return f"Left as it is and not shown: {error}. Mend the file, or delete it to have it rewritten."
