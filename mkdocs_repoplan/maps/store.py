"""Compares the maps on disk with what they should say, and brings them up to date."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from posixpath import basename, dirname, join

from mkdocs_repoplan.maps.builder import MapBuilder
from mkdocs_repoplan.maps.document import MapFault, entries_of, render
from mkdocs_repoplan.repo.git import was_tracked
from mkdocs_repoplan.repo.listing import MAP_NAME, folders_with_maps
from mkdocs_repoplan.repo.model import folders_above
from mkdocs_repoplan.state import write_atomically

_OBSTACLES = {
    MapFault.FOREIGN: "repoplan did not write this, and leaves it. Move it away to get a map here.",
    MapFault.NEWER: "A newer repoplan wrote this. Upgrade, or delete the file.",
    MapFault.CONFLICTED: "This has merge conflicts. Keep either side, then run `repoplan map init`.",
}


@dataclass(frozen=True)
class MapProblem:
    """A map, or the entry of a file or folder, that is not as it should be."""

    kind: MapFault
    where: str
    message: str


@dataclass(frozen=True)
class MapChanges:
    """What separates the stored maps from current ones. Paths are those of the maps."""

    texts: Mapping[str, str]
    """The new text of each map that has to be written."""
    orphans: list[str]
    """The maps to delete."""
    problems: list[MapProblem]

    @property
    def obstacles(self) -> list[MapProblem]:
        """The problems that only the user can mend."""
        return [problem for problem in self.problems if problem.kind in _OBSTACLES]


def follow_moves(builder: MapBuilder) -> None:
    """Let a moved file keep the model's description, which its old map has under the same hash."""
    of_missing_files = {
        description.content_hash: description
        for folder in [*builder.files, *_orphans(builder)]
        for name, description in builder.stored(folder).file_descriptions.items()
        if join(folder, name) not in builder.inventory.files
    }
    for path in chain.from_iterable(builder.files.values()):
        description = of_missing_files.get(builder.plain_entry(path).description.content_hash)
        if description and not builder.stored_description(path):
            builder.new_descriptions[path] = description


def unknown_paths(builder: MapBuilder, paths: Iterable[str]) -> list[str]:
    """Return the paths that are not on the disk, and that neither a stored map nor git knows as deleted."""
    root = builder.inventory.root

    def is_mapped(path: str) -> bool:
        return any(
            name.rstrip("/") == basename(path) for name in entries_of(builder.stored(dirname(path)).text)
        )

    def is_known(path: str) -> bool:
        # A folder that was deleted has taken its map along.
        highest_missing = next(p for p in (path, *folders_above(path)) if (root / dirname(p)).is_dir())
        return is_mapped(highest_missing) or was_tracked(root, path)

    return sorted(path for path in paths if not os.path.lexists(root / path) and not is_known(path))


def compare(builder: MapBuilder) -> MapChanges:
    """Find every difference, without writing."""
    texts, problems = {}, []
    for folder in sorted(builder.files):
        stored, path = builder.stored(folder), join(folder, MAP_NAME)
        if stored.obstacle:
            problems.append(MapProblem(stored.obstacle, path, _OBSTACLES[stored.obstacle]))
        elif (text := render(builder.map_of(folder))) != stored.text:
            texts[path] = text
            if not stored.text:
                problems.append(MapProblem(MapFault.MISSING, path, "The folder has no map."))
            else:
                outdated = MapProblem(MapFault.STALE, path, "What it says of the folder is out of date.")
                problems += list(_differences(folder, stored.text, text)) or [outdated]
    orphans = [join(folder, MAP_NAME) for folder in _orphans(builder)]
    problems += (MapProblem(MapFault.ORPHANED, path, "The folder has no source left.") for path in orphans)
    return MapChanges(texts, orphans, problems)


def write_changes(builder: MapBuilder, changes: MapChanges, drafts: Path | None) -> None:
    """Write the maps that differ, and remove the orphans."""
    for path, text in changes.texts.items():
        write_atomically(builder.inventory.root / path, text.encode(), drafts)
    for path in changes.orphans:
        (builder.inventory.root / path).unlink(missing_ok=True)


def _differences(folder: str, stored: str, current: str) -> Iterator[MapProblem]:
    """Yield a problem for each entry that differs between a map's stored and current text."""
    old, new = entries_of(stored), entries_of(current)
    for name in sorted(old.keys() | new.keys()):
        if name not in old:
            yield MapProblem(MapFault.MISSING, join(folder, name), "It has no entry.")
        elif name not in new:
            yield MapProblem(
                MapFault.ORPHANED, join(folder, name), "It has an entry, but is gone or is no source."
            )
        elif old[name] != new[name]:
            yield MapProblem(MapFault.STALE, join(folder, name), "Its entry is out of date.")


def _orphans(builder: MapBuilder) -> list[str]:
    """Return the folders that have a map of ours, but no source any more.

    Git does not list a map that it ignores, so the search also follows the subfolders that each map names.
    """
    queue = list({*builder.files, *folders_with_maps(builder.inventory.root)})
    seen = set(queue)
    for folder in queue:
        for name in entries_of(builder.stored(folder).text):
            step = name.removesuffix("/")
            is_subfolder = step != name and "/" not in step and step.isprintable() and step.strip(".")
            if is_subfolder and (inner := join(folder, step)) not in seen:
                seen.add(inner)
                queue.append(inner)
    # A map that is titled otherwise belongs to a project inside this one.
    return sorted(folder for folder in seen - builder.files.keys() if builder.stored(folder).folder == folder)
