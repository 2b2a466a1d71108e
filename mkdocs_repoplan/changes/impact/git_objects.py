"""Lists the files of a commit, with those of its submodules, and reads them from git's objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.repo.git import git_bytes, run_git

SUBMODULE, LINK = "160000", "120000"
_BATCH = 200
"""Paths in one command line."""


@dataclass(frozen=True)
class TreeEntry:
    """A file, link or submodule in a commit."""

    mode: str
    blob: str
    commit: str
    folder: str
    """The submodule whose commit it is, with a final slash, or empty for the project's own."""
    name: str
    """The path below that folder."""

    @property
    def path(self) -> str:
        return self.folder + self.name


def list_tree(root: Path, commit: str, folder: str = "") -> Iterator[TreeEntry]:
    """Yield what a commit holds below the root.

    A submodule that is checked out at the recorded commit is replaced by its files, so that edits in it show.
    """
    for row in run_git(root / folder, "ls-tree", "-rz", commit).split("\0")[:-1]:
        about, _, name = row.partition("\t")
        mode, _, blob = about.split()
        entry = TreeEntry(mode, blob, commit, folder, name)
        if mode == SUBMODULE and submodule_head(root / entry.path) == blob:
            yield from list_tree(root, blob, f"{entry.path}/")
        else:
            yield entry


def submodule_head(folder: Path) -> str | None:
    """Return the commit at which a submodule is checked out, if it is."""
    if folder.is_symlink() or not (folder / ".git").exists():
        return None
    return run_git(folder, "rev-parse", "HEAD")


def in_batches(root: Path, entries: Iterable[TreeEntry]) -> Iterator[tuple[Path, list[TreeEntry]]]:
    """Group entries so that one git command, run in the given folder, can take each group."""
    by_folder = defaultdict(list)
    for entry in entries:
        by_folder[entry.folder].append(entry)
    for folder, group in by_folder.items():
        for first in range(0, len(group), _BATCH):
            yield root / folder, group[first : first + _BATCH]


def read_blobs(root: Path, entries: Iterable[TreeEntry], max_bytes: int) -> dict[str, bytes]:
    """Return, by path, the contents of those entries that are no larger than `max_bytes`."""
    contents = {}
    for folder, batch in in_batches(root, entries):
        # Sizes are asked of these files only, since a partial clone may lack the others.
        names = [entry.name for entry in batch]
        rows = run_git(folder, "--literal-pathspecs", "ls-tree", "-rlz", batch[0].commit, "--", *names)
        sizes = {}
        for row in rows.split("\0")[:-1]:
            _, _, blob, size = row.partition("\t")[0].split()
            sizes[blob] = int(size) if size.isdigit() else 0
        small = [entry for entry in batch if sizes[entry.blob] <= max_bytes]
        if not small:
            continue
        # `git_bytes` drops a final newline; where there was none, the sizes leave this one out.
        joined = git_bytes(folder, "show", "--no-textconv", *(entry.blob for entry in small), "--") + b"\n"
        start = 0
        for entry in small:
            end = start + sizes[entry.blob]
            contents[entry.path], start = joined[start:end], end
    return contents
