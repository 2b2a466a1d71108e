"""Decides which folders have a map, and works out what each map should say."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from posixpath import basename, dirname, join

from mkdocs_repoplan.graph.conventions import is_entry_file
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.maps import facts
from mkdocs_repoplan.maps.declarations import Declarations
from mkdocs_repoplan.maps.document import (
    Description,
    DirectoryMap,
    MapEntry,
    Origin,
    StoredMap,
    digest,
    escape_name,
    one_line,
    read,
)
from mkdocs_repoplan.markup import plain_summary, read_document
from mkdocs_repoplan.repo.model import Inventory, Role, Unreadable, folders_above
from mkdocs_repoplan.system.model import System

_LARGE = 50_000
"""A generated or binary file of more bytes is marked, to warn an agent off opening it."""
_READMES = ("readme", "readme.md", "readme.rst", "readme.txt", "readme.adoc")
_UNMAPPED_ROLES = (Role.TEST, Role.EXAMPLE, Role.VENDORED, Role.DOC)


@dataclass(frozen=True)
class _ListWidth:
    """How many characters a list of names gets in a file's entry. A larger file earns a longer one."""

    bytes_per_character: int
    least: int
    most: int

    def for_size(self, size: int) -> int:
        return min(max(size // self.bytes_per_character, self.least), self.most)


# A map is only worth reading if it is far smaller than its files. Agents search by exports, so they get more.
_EXPORTS_WIDTH = _ListWidth(bytes_per_character=50, least=70, most=400)
_USES_WIDTH = _ListWidth(bytes_per_character=150, least=45, most=150)
_UNMAPPED_WIDTH = 300
_CONTENTS_WIDTH = 400


class MapBuilder:
    """Builds the maps of one repository. Folders are paths from the root, which is the empty string."""

    def __init__(self, inventory: Inventory, graph: Graph, system: System) -> None:
        self.inventory, self.graph = inventory, graph
        self.files: dict[str, list[str]] = {"": []}
        """For each folder that has a map, the files that it describes."""
        self.new_descriptions: dict[str, Description] = {}
        """A model's descriptions that are not yet in a stored map, by the path of a file or folder."""
        self.stored = functools.cache(self._stored)
        self.plain_entry = functools.cache(self._plain_entry)
        for file in inventory.with_role(Role.SOURCE, Role.GENERATED):
            if file.role is Role.SOURCE or file.path in graph.symbols:
                for folder in folders_above(file.path):
                    self.files.setdefault(folder, [])
                self.files[dirname(file.path)].append(file.path)
        self._subfolders: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(filter(None, self.files)):
            self._subfolders[dirname(folder)].append(folder)
        described = {path for paths in self.files.values() for path in paths}
        self._declarations = Declarations(system, graph, described, self.files)

    def map_of(self, folder: str) -> DirectoryMap:
        """Return a folder's map. A model's description is preferred to the authors', even an outdated one."""
        description = self._model_role(folder) or Description(self._role(folder), self._architecture(folder))
        is_outdated = description.origin is Origin.MODEL and description.content_hash != digest(
            self.outline(folder)
        )
        entries = (*self._entries(folder), *self._unread(folder))
        unmapped = facts.listed(sorted(self._unmapped[folder]), _UNMAPPED_WIDTH)
        return DirectoryMap(
            folder, description, is_outdated, entries, unmapped, self._declarations.outside_entries(folder)
        )

    def outline(self, folder: str) -> str:
        """Return what a model is shown to describe a folder: its stated role, and a line for each entry."""
        lines = [
            f"{entry.name}: {entry.description.summary} [{entry.exports}] [{entry.uses}]"
            for entry in self._entries(folder)
        ]
        return "\n".join([f"{folder or '.'}/: {self._stated_role(folder)}", *lines])

    def stored_description(self, path: str) -> Description | None:
        """Return the model's description of a file from the stored map, unless the file has changed."""
        description = self.stored(dirname(path)).file_descriptions.get(basename(path))
        return (
            description
            if description and description.content_hash == self.plain_entry(path).description.content_hash
            else None
        )

    def _stored(self, folder: str) -> StoredMap:
        return read(self.inventory.root, folder)

    def _plain_entry(self, path: str) -> MapEntry:
        """Return a file's entry as the graph and the authors' comments give it, with no model."""
        file, text, name = self.inventory.files[path], self.inventory.text(path), basename(path)
        # Unlike the size on disk, this one is the same in a checkout with other line endings.
        size = len(text.encode(errors="replace"))
        exports = facts.listed(facts.exports(self.graph, path), _EXPORTS_WIDTH.for_size(size))
        used = facts.relative_to(dirname(path), facts.dependencies(self.graph, path))
        uses = facts.listed(used, _USES_WIDTH.for_size(size))
        if file.role is Role.GENERATED and size > _LARGE:
            return MapEntry(
                name, Description(content_hash=digest(text)), exports, uses, skip_reason="generated"
            )
        purpose = facts.purpose(self.graph, path, file.language)
        concepts = facts.concepts(self.graph, path, f"{name} {purpose} {exports}")
        return MapEntry(name, Description(purpose, concepts, content_hash=digest(text)), exports, uses)

    def _entry(self, path: str) -> MapEntry:
        """Return a file's entry, with a model's description if there is one."""
        entry = self.plain_entry(path)
        return replace(
            entry,
            description=self.new_descriptions.get(path) or self.stored_description(path) or entry.description,
            declarations=self._declarations.of_file(path),
        )

    def _entries(self, folder: str) -> Iterator[MapEntry]:
        """Yield the entries of a folder's subfolders, and then of its source files."""
        for inner in self._subfolders[folder]:
            if role := self._model_role(inner):
                description = Description(role.summary, origin=Origin.MODEL)
            else:
                description = Description(self._role(inner) or self._contents(inner))
            yield MapEntry(
                f"{basename(inner)}/", description, declarations=self._declarations.of_subfolder(inner)
            )
        yield from map(self._entry, self.files[folder])

    def _model_role(self, folder: str) -> Description | None:
        """Return the model's description of a folder, new or stored."""
        return self.new_descriptions.get(folder) or self.stored(folder).description

    def _role(self, folder: str) -> str:
        """Return what the authors say of a folder, or else of its only file, index file or namesake."""
        if stated := self._stated_role(folder):
            return stated
        paths = self.files[folder]
        if len(paths) == 1 and not self._subfolders[folder]:
            return self.plain_entry(paths[0]).description.summary
        for path in paths:
            stands_for_folder = is_entry_file(path) or basename(path).partition(".")[0] == basename(folder)
            # Without a comment on the whole file, its summary is about one definition, which says too little.
            has_comment = path in self.graph.symbols and self.graph.symbols[path].doc
            if stands_for_folder and has_comment and (summary := self.plain_entry(path).description.summary):
                return summary
        return ""

    def _stated_role(self, folder: str) -> str:
        """Return the description in a folder's manifest, or else the opening of its README."""
        said = [m.description for m in self.inventory.manifests if dirname(m.path) == folder]
        if (readme := self._readmes.get(folder)) and not any(said):
            opening = read_document(readme, self.inventory.text(readme)).introduction()
            said += (plain_summary(block.text, "") for block in opening)
        return one_line(next(filter(None, said), ""), facts.SENTENCE_WIDTH)

    def _contents(self, folder: str) -> str:
        """List what a folder holds, for one that nobody has described."""
        names = [f"{basename(inner)}/" for inner in self._subfolders[folder]]
        return facts.listed(names + [basename(path) for path in self.files[folder]], _CONTENTS_WIDTH)

    def _architecture(self, folder: str) -> str:
        """Name the files that the others here depend on most."""
        paths = self.files[folder]
        users: Counter[str] = Counter()
        for path in paths:
            users.update(used for used in facts.dependencies(self.graph, path) if dirname(used) == folder)
        hubs = facts.by_count(users)[:3]
        return ", ".join(f"{escape_name(basename(hub))} used by {users[hub]}" for hub in hubs)

    def _unread(self, folder: str) -> Iterator[MapEntry]:
        """Yield an entry for each large or minified file that was skipped, so that an agent avoids it."""
        for skipped in self.inventory.skipped:
            if not skipped.unreadable or dirname(skipped.path) != folder:
                continue
            file = self.inventory.root / skipped.path
            if skipped.unreadable is not Unreadable.BINARY or _is_large_file(file):
                yield MapEntry(file.name, skip_reason=skipped.reason)

    @functools.cached_property
    def _readmes(self) -> dict[str, str]:
        """The path of the README in each folder that has one."""
        return {dirname(p): p for p in self.inventory.files if basename(p).lower() in _READMES}

    @functools.cached_property
    def _unmapped(self) -> dict[str, set[str]]:
        """For each map, the folders of tests, examples, vendored code and documents beside it."""
        found: dict[str, set[str]] = defaultdict(set)
        for file in self.inventory.with_role(*_UNMAPPED_ROLES):
            folder = next(above for above in folders_above(file.path) if above in self.files)
            name, slash, _ = file.path.removeprefix(join(folder, "")).partition("/")
            if slash:
                found[folder].add(name + slash)
        return found


def _is_large_file(file: Path) -> bool:
    return file.is_file() and not file.is_symlink() and file.stat().st_size > _LARGE
