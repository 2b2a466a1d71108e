"""Decides which folders have a map, and what each should say now."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename, dirname, join

from mkdocs_repoplan.graph.conventions import is_entry_file
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.maps import facts
from mkdocs_repoplan.maps.document import Entry, Map, Stored, Voice, Words, digest, one_line, read
from mkdocs_repoplan.markup import plain_summary, read_document
from mkdocs_repoplan.repo.model import Inventory, Role, folders_above

_LARGE = 50_000
_READMES = ("readme", "readme.md", "readme.rst", "readme.txt", "readme.adoc")
_SIDELINES = (Role.TEST, Role.EXAMPLE, Role.VENDORED, Role.DOC)


class Atlas:
    """The maps of one repository. Each part is worked out when it is first asked for."""

    def __init__(self, inventory: Inventory, graph: Graph) -> None:
        self.inventory, self.graph = inventory, graph
        self.files: dict[str, list[str]] = {"": []}
        """For each folder that has a map, the files that it describes."""
        self.new_words: dict[str, Words] = {}
        """A model's words that are not yet stored in their place, by the path of a file or folder."""
        self.stored = functools.cache(self._stored)
        self.facts_of = functools.cache(self._facts_of)
        for file in inventory.with_role(Role.SOURCE, Role.GENERATED):
            if file.role is Role.SOURCE or file.path in graph.symbols:
                for folder in folders_above(file.path):
                    self.files.setdefault(folder, [])
                self.files[dirname(file.path)].append(file.path)
        self._subfolders: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(filter(None, self.files)):
            self._subfolders[dirname(folder)].append(folder)

    def map_of(self, folder: str) -> Map:
        """Return a folder's map, with the best words at hand."""
        words = self._model_role(folder) or Words(self._role(folder), self._architecture(folder))
        is_outdated = words.voice is Voice.MODEL and words.about != digest(self.outline(folder))
        entries = (*self._entries(folder), *self._unread(folder))
        return Map(folder, words, is_outdated, entries, facts.listed(sorted(self._unmapped[folder]), 300))

    def outline(self, folder: str) -> str:
        """Return all that a model is shown of a folder."""
        lines = [
            f"{entry.name}: {entry.words.summary} [{entry.exports}] [{entry.uses}]"
            for entry in self._entries(folder)
        ]
        return "\n".join([f"{folder or '.'}/: {self._stated_role(folder)}", *lines])

    def kept_words(self, path: str) -> Words | None:
        """Return a model's stored words for a file, if that is unchanged."""
        words = self.stored(dirname(path)).file_words.get(basename(path))
        return words if words and words.about == self.facts_of(path).words.about else None

    def _stored(self, folder: str) -> Stored:
        return read(self.inventory.root, folder)

    def _facts_of(self, path: str) -> Entry:
        file, text, name = self.inventory.files[path], self.inventory.text(path), basename(path)
        # Unlike the size on disk, this one is the same in a checkout with other line endings.
        size = len(text.encode(errors="replace"))
        exports = facts.listed(facts.exports(self.graph, path), min(max(size // 50, 70), 400))
        used = facts.seen_from(dirname(path), facts.dependencies(self.graph, path))
        uses = facts.listed(used, min(max(size // 150, 45), 150))
        if file.role is Role.GENERATED and size > _LARGE:
            return Entry(name, Words(about=digest(text)), exports, uses, mark="generated")
        purpose = facts.purpose(self.graph, path, file.language)
        concepts = facts.concepts(self.graph, path, f"{name} {purpose} {exports}")
        return Entry(name, Words(purpose, concepts, about=digest(text)), exports, uses)

    def _entry(self, path: str) -> Entry:
        entry = self.facts_of(path)
        return replace(entry, words=self.new_words.get(path) or self.kept_words(path) or entry.words)

    def _entries(self, folder: str) -> Iterator[Entry]:
        for inner in self._subfolders[folder]:
            if words := self._model_role(inner):
                yield Entry(f"{basename(inner)}/", Words(words.summary, voice=Voice.MODEL))
            else:
                yield Entry(f"{basename(inner)}/", Words(self._role(inner) or self._contents(inner)))
        yield from map(self._entry, self.files[folder])

    def _model_role(self, folder: str) -> Words | None:
        return self.new_words.get(folder) or self.stored(folder).words

    def _role(self, folder: str) -> str:
        """Return what the authors say of a folder, or else of the file that stands for it."""
        paths = self.files[folder]
        alone = len(paths) == 1 and not self._subfolders[folder]
        doors = (
            p for p in paths if alone or is_entry_file(p) or basename(p).partition(".")[0] == basename(folder)
        )
        # One definition among many files says less than their names do.
        telling = (p for p in doors if alone or (p in self.graph.symbols and self.graph.symbols[p].doc))
        purposes = (self.facts_of(path).words.summary for path in telling)
        return self._stated_role(folder) or next(filter(None, purposes), "")

    def _stated_role(self, folder: str) -> str:
        said = [m.description for m in self.inventory.manifests if dirname(m.path) == folder]
        if (readme := self._readmes.get(folder)) and not any(said):
            opening = read_document(readme, self.inventory.text(readme)).introduction()
            said += (plain_summary(block.text, "") for block in opening)
        return one_line(next(filter(None, said), ""), facts.SENTENCE)

    def _contents(self, folder: str) -> str:
        names = [f"{basename(inner)}/" for inner in self._subfolders[folder]]
        return facts.listed(names + [basename(path) for path in self.files[folder]], 400)

    def _architecture(self, folder: str) -> str:
        """Name the files that the others here depend on most."""
        paths = self.files[folder]
        users = Counter(u for p in paths for u in facts.dependencies(self.graph, p) if dirname(u) == folder)
        hubs = facts.by_count(users)[:3]
        return ", ".join(f"{facts.listed([basename(hub)], 0)} used by {users[hub]}" for hub in hubs)

    def _unread(self, folder: str) -> Iterator[Entry]:
        for skipped in self.inventory.skipped:
            if dirname(skipped.path) == folder and not skipped.path.endswith("/"):
                file, reason = self.inventory.root / skipped.path, skipped.reason
                is_binary = reason in ("binary", "image") and file.is_file() and not file.is_symlink()
                is_large = is_binary and file.stat().st_size > _LARGE
                if is_large or reason.startswith(("minified", "larger than")):
                    yield Entry(file.name, mark=reason)

    @functools.cached_property
    def _readmes(self) -> dict[str, str]:
        return {dirname(p): p for p in self.inventory.files if basename(p).lower() in _READMES}

    @functools.cached_property
    def _unmapped(self) -> dict[str, set[str]]:
        """For each map, the folders of tests, examples, vendored code and documents beside it."""
        found: dict[str, set[str]] = defaultdict(set)
        for file in self.inventory.with_role(*_SIDELINES):
            folder = next(above for above in folders_above(file.path) if above in self.files)
            name, slash, _ = file.path.removeprefix(join(folder, "")).partition("/")
            if slash:
                found[folder].add(name + slash)
        return found
