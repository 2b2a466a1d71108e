"""Lists the paths of a repository without reading its files.

Git gives the list where it can, submodules included. Otherwise the folder is walked, obeying .gitignore.
A path can then leave the list in two ways:

- It is *skipped*, and shown to the user with a reason. That is for what the user keeps back, and for
  installed packages and other repositories.
- It is *dropped* without a trace. That is for our own output and what other tools build, since even naming
  it would make a second build differ from the first.
"""

import importlib
import logging
import operator
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.exclusion import EXCLUDED, Exclusion, gitignore_spec, read_patterns
from mkdocs_repoplan.repo.git import (
    Blob,
    GitError,
    find_work_tree,
    list_commit,
    list_index,
    list_untracked,
    path_prefix,
    read_index_file,
    run_git,
)
from mkdocs_repoplan.repo.model import Scope, Skipped, folders_above
from mkdocs_repoplan.repo.output_folder import EXPORT, SITE, Output, listed_files
from mkdocs_repoplan.repo.text import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

log = logging.getLogger(__name__)

MAP_NAME = ".pi-map.md"
MAX_FOLDERS = 100

# What building, or running the code, leaves behind. Even naming it would make the next build differ.
_TRACES = frozenset(
    {".git", ".hg", ".svn", ".repoplan", MAP_NAME, "graphify-out", "_readthedocs", "__pycache__"}
)
_UNTRACKED_TRACES = re.compile(
    r"(?:^|/)(?:(?:\.cache|\.\w+_cache|\.hypothesis|[^/]+\.egg-info)/|\.repoplan-\w+\.tmp$)"
)
_SITEMAP = "sitemap.xml.gz"
# Files that show an untracked folder to be a site built by MkDocs or Sphinx, or a cache.
_OUTPUT_MARKS = frozenset({_SITEMAP, ".buildinfo", "environment.pickle", "CACHEDIR.TAG"})
_INSTALL_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_INSTALL_FOLDERS = frozenset({"node_modules", "bower_components", "site-packages", ".tox", ".nox"})
_INSTALLED = "installed packages"


@dataclass
class Listing:
    """The paths below a root, before any is opened."""

    tracked: set[str] = field(default_factory=set)
    untracked: set[str] = field(default_factory=set)
    skipped: list[Skipped] = field(default_factory=list)
    work_tree: Path | None = None
    """The top of the git repository that gave the list, if one did."""
    blobs: dict[str, Blob] = field(default_factory=dict)
    """In the scope `COMMITTED`, the committed version of each file."""
    exclusions: list[Exclusion] = field(default_factory=list)
    """Every rule that was applied."""
    notes: list[str] = field(default_factory=list)
    """What a command should tell the user. A watcher, which lists again and again, says nothing."""

    @property
    def paths(self) -> list[str]:
        """The files to read, sorted."""
        return sorted(self.tracked | self.untracked)

    def drop(self, unwanted: Callable[[str], object], reason: str | None = None) -> None:
        """Take paths out, listing them with the reason or, without one, leaving no trace."""
        dropped = self._take_out(unwanted)
        if reason:
            self.skipped += (Skipped(path, reason) for path in dropped)
        else:
            self.skipped = [skipped for skipped in self.skipped if not unwanted(skipped.path)]

    def keep_back(self, exclusion: Exclusion, *, untracked: bool = False) -> None:
        """Take out the paths that the user has not released."""
        dropped = self._take_out(exclusion.matches, exclusion.within)
        self.skipped += (
            Skipped(path, exclusion.reason, kept_back=True, untracked=untracked) for path in dropped
        )
        self.exclusions.append(exclusion)

    def _take_out(self, unwanted: Callable[[str], object], within: str = "") -> set[str]:
        """Remove the unwanted paths from both sets, and return them."""
        paths = (*self.tracked, *self.untracked)
        dropped = {path for path in paths if path.startswith(within) and unwanted(path)}
        self.tracked -= dropped
        self.untracked -= dropped
        return dropped


def take_listing(
    root: Path,
    exclude: Sequence[str] = (),
    outputs: Sequence[Path] = (),
    *,
    exclusions: Sequence[Exclusion] = (),
    scope: Scope = Scope.WORKING_TREE,
) -> Listing:
    """List a resolved folder through git where that works, else by walking it.

    `exclude` is the setting, and `exclusions` are further rules. `outputs` are folders that we write,
    which leave no trace. Some of the listed paths may be missing from the disk.
    """
    if not root.is_dir():
        raise RepositoryError(f"{root} is not a folder. Name the folder that holds the repository.")
    listing = Listing()
    _add_folder(listing, root, "", scope)
    _drop_traces(listing, root, outputs)
    listing.drop(lambda path: path.count("/") > MAX_FOLDERS, f"more than {MAX_FOLDERS} folders deep")
    # A folder of which git knows nothing was not chosen file by file, so all of it is meant.
    drops_untracked = scope is not Scope.WORKING_TREE and bool(listing.tracked)
    uncommitted = set(listing.untracked)
    if exclude:
        known = [*listing.paths, *(skipped.path for skipped in listing.skipped)]
        patterns = read_patterns(exclude, known, root)
        listing.notes += patterns.notes
        listing.keep_back(Exclusion(EXCLUDED, patterns.matcher()))
    for exclusion in exclusions:
        listing.keep_back(exclusion)
    if scope is Scope.COMMITTED and uncommitted != listing.untracked:
        # The settings on disk keep back a file that the commit lacks. It may have it under an earlier name.
        listing.keep_back(Exclusion("moved or deleted", lambda path: not os.path.lexists(root / path)))
    if drops_untracked and listing.untracked:
        _keep_back_untracked(listing, scope)
    return listing


def find_files(root: Path, names: Sequence[str], preload: Sequence[str] = ()) -> list[str]:
    """Return the project's own files whose names fit a glob pattern. It is quicker than a whole listing.

    Git walks every folder for this. `preload` names modules to import meanwhile, which the caller needs next.
    """
    paths = None
    if find_work_tree(root):
        command = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--")
        with suppress(GitError), ThreadPoolExecutor() as threads:
            asked = threads.submit(run_git, root, *command, *(f":(glob)**/{name}" for name in names))
            for module in preload:
                importlib.import_module(module)
            paths = asked.result().split("\0")[:-1]
    if paths is None:
        walked = _walk(root, "", [])
        paths = [path for path in walked if any(fnmatchcase(path.rpartition("/")[2], n) for n in names)]
    return [path for path in paths if (_INSTALL_FOLDERS | _TRACES).isdisjoint(path.split("/"))]


def files_on_disk(root: Path) -> Iterator[str]:
    """Yield the files below a resolved root, ignored ones too, but none that tools built or installed."""
    marks = _OUTPUT_MARKS | _INSTALL_MARKS | {SITE.manifest_name, EXPORT.manifest_name}
    for folder, folders, names in os.walk(root):
        prefix = path_prefix(Path(folder), root)
        if prefix.count("/") > MAX_FOLDERS or (prefix and not marks.isdisjoint([*folders, *names])):
            folders.clear()
            continue
        folders[:] = set(folders) - _TRACES - _INSTALL_FOLDERS
        for name in names:
            if name not in _TRACES and not _UNTRACKED_TRACES.search(prefix + name):
                yield prefix + name


def is_ignored(root: Path, path: str) -> bool:
    """True if the ignore files at and below a root match a path, whether or not it exists."""
    rules: _Rules = []
    for folder in folders_above(path):
        make_relative = operator.methodcaller("removeprefix", f"{folder}/")
        rules.append((make_relative, _read_rules(root / folder / ".gitignore")))
    return _is_ignored(path, rules)


def folders_with_maps(root: Path) -> set[str]:
    """Return the folders below a resolved root in which a directory map is listed."""
    listing = Listing()
    _add_folder(listing, root, "", Scope.WORKING_TREE)
    return {folder for folder, _, name in (p.rpartition("/") for p in listing.paths) if name == MAP_NAME}


def _drop_traces(listing: Listing, root: Path, outputs: Sequence[Path]) -> None:
    """Drop our state, the `outputs` folders, and every site or export that a command of ours wrote."""
    folders = ((root / output).resolve() for output in outputs)
    ours = tuple(f"{folder.relative_to(root).as_posix()}/" for folder in folders if root in folder.parents)
    listing.drop(lambda path: f"{path}/".startswith(ours) or not _TRACES.isdisjoint(path.split("/")))
    for prefix in _folders_with(listing, {EXPORT.manifest_name}):
        _drop_output(listing, root, prefix, EXPORT)
    # A site may be in git without its hidden manifest, so its sitemap leads to the folder too.
    for prefix in _folders_with(listing, {SITE.manifest_name, _SITEMAP}):
        _drop_output(listing, root, prefix, SITE)


def _folders_with(listing: Listing, names: set[str]) -> list[str]:
    """Return the folders that hold a file with one of these names, as prefixes of their paths."""
    prefixes, endings = set(), tuple(names)
    for path in (*listing.tracked, *listing.untracked):
        if path.endswith(endings) and (name := path.rpartition("/")[2]) in names:
            prefixes.add(path.removesuffix(name))
    return sorted(prefixes)


def _drop_output(listing: Listing, root: Path, prefix: str, output: Output) -> None:
    """Take out what a command of ours wrote into a folder. The user's files beside it stay."""
    if not (root / prefix / output.manifest_name).is_file():
        return
    ours = {prefix + name for name in listed_files(output, root / prefix)}
    listing.drop(ours.__contains__)
    if prefix:
        # Git goes on listing the files that the last run removed, until that is committed.
        listing.drop(lambda path: path.startswith(prefix) and not os.path.lexists(root / path))


def _keep_back_untracked(listing: Listing, scope: Scope) -> None:
    """Skip the files that lie outside the scope, and note how many they are."""
    number = len(listing.untracked)
    files = "1 file" if number == 1 else f"{number} files"
    if scope is Scope.COMMITTED:
        listing.notes.append(f"The wiki is made from the last commit, which leaves out {files}.")
    else:
        listing.notes.append(f"The wiki leaves out {files} that git does not track. `git add` lets one in.")
    listing.keep_back(
        Exclusion("not added to git", frozenset(listing.untracked).__contains__), untracked=True
    )


def _add_folder(listing: Listing, folder: Path, prefix: str, scope: Scope) -> None:
    """Add the files of the root, or of the submodule at `prefix`, and then those of its submodules."""
    top = find_work_tree(folder)
    tracked: set[str] = set()
    submodules: set[str] = set()
    try:
        if top:
            with ThreadPoolExecutor() as threads:
                asked = threads.submit(list_untracked, folder)
                tracked, submodules = list_index(folder)
        untracked = asked.result() if top else list(_walk(folder, "", []))
        if top and scope is Scope.COMMITTED and (commit := list_commit(folder)):
            blobs, submodules = commit
            untracked = [path for path in (*tracked, *untracked) if path not in blobs]
            tracked = set(blobs)
            listing.blobs.update((prefix + path, blob) for path, blob in blobs.items())
    except GitError as error:
        log.info("Reading %s as a plain folder, without links to its forge. Git: %s", folder, error)
        found = set(_walk(folder, "", _inherited_rules(folder, top or folder)))
        tracked = _tracked_without_git(folder, top or folder, scope, error)
        untracked, top = sorted(found - tracked), None
    if not prefix:
        listing.work_tree = top
    listing.tracked.update(prefix + path for path in tracked)
    _add_untracked(listing, untracked, {path.rpartition("/")[0] for path in tracked}, prefix)
    for path in sorted(submodules):
        inner = folder / path
        if folder in inner.parents and os.path.realpath(inner) == str(inner) and (inner / ".git").exists():
            _add_folder(listing, inner, f"{prefix}{path}/", scope)
        else:
            listing.skipped.append(
                Skipped(f"{prefix}{path}/", "submodule that is not checked out", absent=True)
            )


def _tracked_without_git(folder: Path, top: Path, scope: Scope, refusal: GitError) -> set[str]:
    """Return what a repository tracks where git will not say, or stop if the scope cannot be kept."""
    if scope is Scope.WORKING_TREE:
        return set()
    if scope is Scope.TRACKED:
        with suppress(GitError):
            return read_index_file(folder, top)
    raise RepositoryError(
        f"Cannot tell which files of {folder} are {scope}, and no others may be published. "
        f"Mend the repository until `git status` works there. Git: {refusal}"
    )


def _add_untracked(listing: Listing, paths: list[str], tracked_folders: set[str], prefix: str) -> None:
    """Add untracked files, except for what tools have built or installed."""
    foreign: dict[str, str] = {}  # The reason for skipping each folder of others' code.
    for path in paths:
        if installation := _installation_around(path):
            foreign[installation] = _INSTALLED
        elif not path.rpartition("/")[2]:  # Git names only the folder of a nested repository.
            foreign[path] = "another git repository"
    left_out = (*_built_folders(paths, tracked_folders), *foreign)
    listing.untracked.update(
        prefix + path
        for path in paths
        if not path.startswith(left_out) and not _UNTRACKED_TRACES.search(path)
    )
    listing.skipped += (
        Skipped(prefix + path, reason)
        for path, reason in foreign.items()
        if not path[:-1].startswith(left_out)
    )


def _built_folders(untracked: list[str], tracked_folders: set[str]) -> set[str]:
    """Return the folders, each ending in a slash, that hold a built site or a cache and no tracked file."""
    # A site of ours may hold the user's files too, and its manifest tells them apart.
    our_sites = {path.rpartition("/")[0] for path in untracked if path.endswith(f"/{SITE.manifest_name}")}
    not_built = {"", *tracked_folders, *our_sites}
    built = set()
    for path in untracked:
        folder, _, name = path.rpartition("/")
        if name in _OUTPUT_MARKS and folder not in not_built:
            built.add(f"{folder}/")
    return built


def _installation_around(path: str) -> str | None:
    """Return the folder of installed packages that a path gives away, such as `node_modules/` or `.venv/`."""
    parts = path.split("/")
    for depth, part in enumerate(parts):
        if part in _INSTALL_FOLDERS:
            return "/".join(parts[: depth + 1]) + "/"
        if part in _INSTALL_MARKS and depth > 0:
            return "/".join(parts[:depth]) + "/"
    return None


# Ignore files, nearest first. Each is a function that makes a path relative to that file, and its patterns.
_Rules = list[tuple[Callable[[str], str], "GitIgnoreSpec"]]


def _walk(folder: Path, prefix: str, rules: _Rules) -> Iterator[str]:
    """Yield what `git ls-files --others` would, for a folder where git cannot be asked.

    Installed packages are not entered. One path stands for them, which `_installation_around` recognises.
    """
    rules = [(lambda path: path.removeprefix(prefix), _read_rules(folder / ".gitignore")), *rules]
    try:
        entries = list(os.scandir(folder))
    except OSError:
        yield prefix.removesuffix("/")  # Opening it will fail too, and give the reason.
        return
    if prefix and (marks := _INSTALL_MARKS.intersection(entry.name for entry in entries)):
        yield prefix + min(marks)
        return
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        path = f"{prefix}{entry.name}/" if is_folder else prefix + entry.name
        if _is_ignored(path, rules) or (is_folder and entry.name in _TRACES):
            continue
        if is_folder and path.count("/") > MAX_FOLDERS:
            yield f"{path}*"  # With a slash at its end, it would pass for another repository.
        elif is_folder and entry.name not in _INSTALL_FOLDERS:
            yield from _walk(folder / entry.name, path, rules)
        else:
            yield path


def _is_ignored(path: str, rules: _Rules) -> bool:
    """True if git would ignore a path. The nearest ignore file that has a pattern for it decides."""
    for make_relative, spec in rules:
        verdict = spec.check_file(make_relative(path)).include
        if verdict is not None:
            return verdict
    return False


def _inherited_rules(folder: Path, top: Path) -> _Rules:
    """Return the ignore rules that reach a folder from the repository around it, nearest first."""
    files = [(above, ".gitignore") for above in folder.parents if above.is_relative_to(top)]
    rules: _Rules = []
    for base, name in [*files, (top, ".git/info/exclude")]:
        add_prefix = partial(operator.add, path_prefix(folder, base))
        rules.append((add_prefix, _read_rules(base / name)))
    return rules


def _read_rules(file: Path) -> "GitIgnoreSpec":
    """Return the patterns of an ignore file, and none if it is missing or unreadable."""
    try:
        lines = decode(file.read_bytes()).splitlines() if file.is_file() else []
    except OSError:
        lines = []
    return gitignore_spec(lines)
