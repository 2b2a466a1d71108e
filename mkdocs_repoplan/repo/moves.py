"""Finds out whether a file that is missing from its path lives on under another that is kept back.

Git's renames are followed as far as they go. They end at a file that git took for deleted, as it does when
the new path is untracked or ignored, or the move is not committed. Its last content is then compared with the
kept-back files on disk. Nothing is fetched, so a shallow or partial clone may know neither.

This runs on each build while stored state has a missing path. It then reads the kept-back files of that type.
"""

import posixpath
from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from mkdocs_repoplan.repo.file_reader import MAX_BYTES
from mkdocs_repoplan.repo.git import GitError, git_bytes, list_blobs, run_git
from mkdocs_repoplan.repo.listing import files_on_disk, is_ignored
from mkdocs_repoplan.repo.model import Inventory, matches_exclusion
from mkdocs_repoplan.repo.text import decode

DOCUMENT = "document"
_DOCUMENT_SUFFIXES = frozenset({"", ".adoc", ".asciidoc", ".markdown", ".md", ".mdx", ".rst", ".txt"})
_LAYOUT = str.maketrans("", "", " \t\r\"',;")
"""Deletes what a formatter adds to a line, or takes from it."""
_DIFF = (
    *("diff-tree", "-r", "-m", "-z", "--relative", "--no-commit-id", "--no-abbrev"),
    *("--find-renames", "--diff-filter=DR", "--no-ext-diff", "--no-textconv"),
)


class Trace(Struct, frozen=True):
    """What is known of a missing file that is, or may be, kept back."""

    kept_back_as: str = ""
    """Its path today. Empty if it has not been found."""
    last_text: str | None = None
    """Of a file that has not been found, what it held in the end, if git has that."""


class _Removal(Struct, frozen=True):
    """How a file left its path."""

    blob: str
    new_path: str = ""


def trace_missing(inventory: Inventory, *paths: str) -> dict[str, Trace]:
    """Return the trace of each missing path, but for those whose files cannot be among the kept-back ones."""
    tracer = _Tracer(inventory)
    return {path: trace for path in paths if (trace := tracer.trace(path))}


def deleted_unstaged(inventory: Inventory) -> dict[str, str]:
    """Return the blob of each tracked file that was taken off the disk. A sparse checkout takes none off."""
    try:
        entries = run_git(inventory.root, "ls-files", "-z", "--stage", "--deleted").split("\0")[:-1]
    except GitError:
        return {}
    return {entry.partition("\t")[2]: entry.split()[1] for entry in entries}


def kept_back_files(inventory: Inventory) -> dict[str, list[str]]:
    """Return by `file_type` the files on disk that are excluded, untracked or ignored."""
    released = inventory.files.keys() | {each.path for each in inventory.skipped if not each.kept_back}
    found = defaultdict(list)
    for path in sorted(files_on_disk(inventory.root)):
        if path not in released:
            found[file_type(path)].append(path)
    return dict(found)


def file_type(path: str) -> str:
    """Return what a move leaves as it is: the extension, or just that the file is a document."""
    suffix = posixpath.splitext(path)[1].lower()
    return DOCUMENT if suffix in _DOCUMENT_SUFFIXES else suffix


def text_on_disk(inventory: Inventory, path: str) -> str:
    """Return the unmasked text of a file that the inventory lacks, and nothing if it cannot be read."""
    root = inventory.root
    # The path may come from stored state, which may be a stranger's and lead anywhere.
    try:
        file = (root / path).resolve()
        if not (file.is_relative_to(root.resolve()) and file.is_file()):
            return ""
        with file.open("rb") as stream:
            return decode(stream.read(MAX_BYTES))
    except (OSError, ValueError, RuntimeError):
        return ""


class _Tracer:
    """Traces several paths. One commit tells of all the files that it removed, so git is asked seldom."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._skipped = {each.path: each for each in inventory.skipped}
        self._history: dict[str, _Removal] = {}
        self._lines_on_disk: dict[str, set[str]] = {}
        self._public_lines: dict[str, set[str]] = {}

    def trace(self, path: str) -> Trace | None:
        inventory = self._inventory
        if not path.isprintable() or not {"", ".."}.isdisjoint(path.split("/")):
            return None
        if inventory.is_absent(path) and path not in self._deleted_unstaged:
            return None
        path, removal = self._follow_renames(path)
        if path in inventory.files:
            return None
        skipped = self._skipped.get(path)
        if matches_exclusion(inventory, path) or (
            skipped.kept_back if skipped else is_ignored(inventory.root, path)
        ):
            return Trace(path)
        if (skipped and not removal) or file_type(path) not in self._kept_back:
            return None
        content = self._git_output("cat-file", "blob", removal.blob) if removal else None
        if content is None:
            return Trace()
        text = decode(content[:MAX_BYTES])
        destination = self._holder_of(text, path)
        return Trace(destination) if destination else Trace(last_text=text)

    def _follow_renames(self, path: str) -> tuple[str, _Removal | None]:
        """Return the last path that git knows a file by, and its deletion if git has recorded that."""
        seen = set()
        while path not in seen and path not in self._inventory.files:
            seen.add(path)
            removal = self._removal(path)
            if not (removal and removal.new_path):
                return path, removal
            path = removal.new_path
        return path, None

    def _removal(self, path: str) -> _Removal | None:
        """Return how a file last left a path: in the working tree, in the index or in a commit."""
        if path in self._skipped:
            blob = self._deleted_unstaged.get(path)
            return _Removal(blob) if blob else None
        if path in self._committed:
            return _Removal(self._committed[path])
        if path not in self._history and self._inventory.commit:
            last = self._git_output("--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", path)
            if last:
                self._history |= _removals(self._git_output(*_DIFF, last.decode()) or b"")
        return self._history.get(path)

    def _holder_of(self, text: str, old_path: str) -> str:
        """Return the kept-back file that has most of a text, going by the lines that no public file has."""
        lines = _lines_of(text)
        type = file_type(old_path)
        sharing = [path for path in self._kept_back[type] if not lines.isdisjoint(self._lines_in(path))]
        if not sharing:
            return ""
        own_lines = lines - self._public_lines_of(type)

        def shared_length(path: str) -> int:
            return sum(map(len, own_lines & self._lines_in(path)))

        for path in sorted(sharing, key=shared_length, reverse=True):
            is_most = 2 * shared_length(path) > sum(map(len, own_lines))
            if is_most and not is_built_copy(self._inventory, path, old_path):
                return path
        return ""

    def _lines_in(self, path: str) -> set[str]:
        if path not in self._lines_on_disk:
            self._lines_on_disk[path] = _lines_of(text_on_disk(self._inventory, path))
        return self._lines_on_disk[path]

    def _public_lines_of(self, type: str) -> set[str]:
        if type not in self._public_lines:
            paths = (path for path in self._inventory.files if file_type(path) == type)
            texts = (decode(self._inventory.content(path)) for path in paths)
            self._public_lines[type] = {line for text in texts for line in _lines_of(text)}
        return self._public_lines[type]

    @cached_property
    def _kept_back(self) -> dict[str, list[str]]:
        return kept_back_files(self._inventory)

    @cached_property
    def _committed(self) -> dict[str, str]:
        commit = self._inventory.commit
        return list_blobs(self._inventory.root, commit) if commit else {}

    @cached_property
    def _deleted_unstaged(self) -> dict[str, str]:
        return deleted_unstaged(self._inventory)

    def _git_output(self, *arguments: str) -> bytes | None:
        try:
            return git_bytes(self._inventory.root, *arguments)
        except GitError:
            return None


def is_built_copy(inventory: Inventory, path: str, original: str) -> bool:
    """True if an ignored file lies in a copy of the folder of `original`, as in `build/lib/` or a worktree.

    Such a copy outlives a deletion, and keeps nothing back. It shows by a neighbour that was copied too.
    """
    folder, old_folder = posixpath.dirname(path), posixpath.dirname(original)
    if folder == old_folder or any(each.path == path for each in inventory.skipped):
        return False
    for neighbour, file in inventory.files.items():
        neighbours_folder, name = posixpath.split(neighbour)
        if neighbours_folder != old_folder or not file.lines:
            continue
        if text_on_disk(inventory, posixpath.join(folder, name)) == decode(inventory.content(neighbour)):
            return True
    return False


def _removals(diff: bytes) -> dict[str, _Removal]:
    """Read git's raw format, in which one path follows a deletion's description, and two a rename's."""
    removals = {}
    fields = iter(diff.decode(errors="replace").split("\0")[:-1])
    for description in fields:
        _, _, blob, _, status = description.split()
        path = next(fields)
        removals[path] = _Removal(blob, next(fields) if status.startswith("R") else "")
    return removals


def _lines_of(text: str) -> set[str]:
    return set(text.translate(_LAYOUT).split("\n")) - {""}
