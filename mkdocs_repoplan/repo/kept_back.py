"""Tells which of the paths in stored state the user has kept back since, rather than deleted."""

from collections.abc import Iterable
from pathlib import Path

from mkdocs_repoplan.repo.model import Inventory


def kept_back_among(paths: Iterable[str], inventory: Inventory) -> set[str]:
    """Return the paths that a setting excludes, or that git does not track or ignores."""
    missing = set(paths) - inventory.files.keys()
    if not missing:
        return set()
    skipped = {entry.path: entry for entry in inventory.skipped}
    kept_back = set()
    for path in missing:
        entry = skipped.get(path)
        # The inventory lists no file that git ignores, so only the disk can tell one from a deleted file.
        if inventory.is_excluded(path) or (entry.kept_back if entry else _is_on_disk(inventory.root / path)):
            kept_back.add(path)
    return kept_back


def _is_on_disk(file: Path) -> bool:
    """The folder's listing is asked too, as some disks also find a renamed file by its old letter case."""
    try:
        return file.is_file() and any(other.name == file.name for other in file.parent.iterdir())
    except OSError:
        return False
