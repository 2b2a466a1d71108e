"""The files under `.repoplan/prose/`, one to a section, and which section each belongs to today.

A file is named after the page and section that it was written for, such as `prose/cart/opening.json`. The
plan may later rename the page or move the code, so files are matched to topics by what they hold. The fields
of these records are a stored format, and keep their names.
"""

import itertools
import logging
import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from mkdocs_repoplan.console import count
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.pages.anchors import Anchor, anchor_id, locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.prose.checks import find_fault
from mkdocs_repoplan.pages.prose.topics import ProseTopic, TopicKind, choose_topics
from mkdocs_repoplan.repo.kept_back import PrivateWords, kept_back_among
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json
from mkdocs_repoplan.state import STATE_FOLDER, State, portable

log = logging.getLogger(__name__)

VERSION = 1
FROM_OPENINGS = (TopicKind.LAYERS, TopicKind.OVERVIEW)
"""The sections that are written from the prose of the components' openings."""


class StoredParagraph(Struct, frozen=True):
    """A paragraph, and the code that it rests on."""

    text: str
    cites: tuple[Anchor, ...]


class StoredSection(Struct, frozen=True, omit_defaults=True):
    """What was written about one section."""

    version: int
    page: str
    section: str
    subject: Anchor
    style: str
    """A digest of the language, audience and instructions."""
    paragraphs: tuple[StoredParagraph, ...]
    fruitless: tuple[Anchor, ...] = ()
    """The evidence of the last call, if none of its paragraphs was kept."""
    read: tuple[str, ...] = ()
    """The files that the model was shown, whether or not it cited them."""

    @property
    def paths(self) -> set[str]:
        """Every file that the prose may have come from."""
        cited = [anchor for paragraph in self.paragraphs for anchor in paragraph.cites]
        return {anchor.path for anchor in (self.subject, *cited, *self.fruitless)} | set(self.read)


class _ProseVersion(Struct):
    version: int


class ProseStore:
    """The stored prose. `entries` and `faults` go by the path of each file within the state folder."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.entries: dict[str, StoredSection] = {}
        self.faults: dict[str, Problem] = {}
        for file in sorted(state.folder.glob("prose/*/*.json")):
            name = file.relative_to(state.folder).as_posix()
            try:
                self.entries[name] = _parse(state.read(name) or b"")
            except (ValueError, msgspec.ValidationError) as error:
                self.faults[name] = Problem("prose", f"{STATE_FOLDER}/{name}", _unreadable_message(error))

    def save(self, name: str, entry: StoredSection) -> bool:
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
        if any(self.entries[name].section == TopicKind.OPENING for name in withdrawn):
            withdrawn |= {name for name, entry in self.entries.items() if entry.section in FROM_OPENINGS}
        for name in withdrawn:
            del self.entries[name]
            if not dry_run and self._state.writable:
                self._state.write_cache(f"withdrawn/{name}", self._state.read(name) or b"")
                self._state.remove(name)
        if withdrawn:
            log.info(
                "Left out %s of prose, written from files that are kept back.",
                count(len(withdrawn), "section"),
            )

    def follow_page(self, name: str, topic: ProseTopic, slugs: Iterable[str]) -> None:
        """Move a file out of the folder of a slug that is gone, as a slug may name code that is kept back."""
        folder = name.split("/")[1]
        if folder != _file_stem(topic.page.slug) and folder not in map(_file_stem, slugs):
            new_name = _unused_name(topic, self.entries.keys() | self.faults.keys())
            if self.save(new_name, self.entries[name]):
                self._state.remove(name)

    def assign(self, pages: Sequence[Page], context: PageContext) -> list[tuple[ProseTopic, str]]:
        """Return each topic of these pages with the name of its file, a new one if nothing is stored for it.

        A topic whose file cannot be read is left out, so that the file is not written over. A file that no
        topic takes, as when two pages have become one, gets a topic of its own, so that no paid text is lost.
        """
        topics = choose_topics(pages, context)
        names = self._match(topics, context)
        taken = set(self.entries)
        assigned = []
        for index, topic in enumerate(topics):
            name = names.get(index) or _unused_name(topic, taken)
            taken.add(name)
            if name not in self.faults:
                assigned.append((topic, name))
        by_slug = {page.slug: page for page in pages}
        for name in sorted(self.entries.keys() - names.values()):
            if left_over := _left_over_topic(self.entries[name], by_slug, context):
                assigned.append((left_over, name))
        return assigned

    def _match(self, topics: Sequence[ProseTopic], context: PageContext) -> dict[int, str]:
        """Return the stored file of each topic that has one, by the topic's index. None is used twice."""
        subject_page = {}
        unmatched: dict[str, list[str]] = {}
        # Of two files for one section, the one without a number is its own.
        for name in sorted(self.entries, key=lambda name: (len(name), name)):
            entry = self.entries[name]
            subject = _todays_subject(entry, context)
            page = context.homes.of_symbol(subject.id) if subject else None
            subject_page[name] = page.slug if page else None
            unmatched.setdefault(entry.section, []).append(name)

        # Best is the page that it was written for if its subject is still there, then the page that has
        # its subject today, and last the page that it was written for.
        rules: list[Callable[[str, str], bool]] = [
            lambda name, slug: self.entries[name].page == slug == subject_page[name],
            lambda name, slug: subject_page[name] == slug,
            lambda name, slug: self.entries[name].page == slug,
        ]
        found: dict[int, str] = {}
        for fits in rules:
            for index, topic in enumerate(topics):
                if index in found:
                    continue
                candidates = unmatched.get(topic.name, [])
                if fitting := [name for name in candidates if fits(name, topic.page.slug)]:
                    found[index] = fitting[0]
                    candidates.remove(fitting[0])
        return found


def _todays_subject(entry: StoredSection, context: PageContext) -> Symbol | None:
    """Return the definition that prose was written about, wherever it has moved."""
    cited = locate(entry.subject, context.graph, context.inventory).citation
    if cited is None or cited.path not in context.graph.symbols:
        return None
    return context.graph.symbols.get(anchor_id(cited)) or context.graph.symbols[cited.path]


def _left_over_topic(
    entry: StoredSection, pages: Mapping[str, Page], context: PageContext
) -> ProseTopic | None:
    """Place stored prose on its subject's page or, if it is about the whole project, where it was written."""
    subject = _todays_subject(entry, context)
    if subject is None:
        return None
    kind = TopicKind(entry.section) if entry.section in set(TopicKind) else TopicKind.FLOW
    home = context.homes.of_symbol(subject.id)
    is_about_whole = kind in (*FROM_OPENINGS, TopicKind.FLOW)
    page = pages.get(entry.page if is_about_whole or home is None else home.slug)
    return ProseTopic(page, entry.section, kind, subject, ()) if page else None


def _unused_name(topic: ProseTopic, taken: Container[str]) -> str:
    """Return a name for a topic's file, numbered if the plain one is taken."""
    stem = f"prose/{_file_stem(topic.page.slug)}/{_file_stem(topic.name)}"
    candidates = (f"{stem}-{n}.json" if n > 1 else f"{stem}.json" for n in itertools.count(1))
    return next(name for name in candidates if name not in taken)


def _file_stem(name: str) -> str:
    """Reduce a slug or a section key to a name that every file system can hold."""
    return portable(re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:100] or "section")


def _parse(content: bytes) -> StoredSection:
    """Read a stored file, or raise an error that says why not. People may edit these, so it is checked."""
    if has_merge_conflicts(content):
        raise ValueError("it holds a merge conflict, of which either side may be kept")
    document = parse_json(content)
    if (version := msgspec.convert(document, _ProseVersion).version) != VERSION:
        raise ValueError(f"its format is version {version}, which needs another release of repoplan")
    entry = msgspec.convert(document, StoredSection)
    for number, paragraph in enumerate(entry.paragraphs, 1):
        if fault := find_fault(paragraph.text) if paragraph.cites else "cites nothing":
            raise ValueError(f"paragraph {number} {fault}")
    return entry


def _unreadable_message(error: Exception) -> str:
    return f"Left as it is and not shown: {error}. Mend the file, or delete it to have it rewritten."
