"""A git worktree and branch of our own, so that a change never touches the user's files.

The folder is in the user's cache, as tools that search upward from inside the repository would find the
original's settings and packages. It is made anew at each start: the work is in the branch.
"""

import hashlib
import itertools
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.git import GitError, find_work_tree, require_readable, run_git
from mkdocs_repoplan.repo.partial_clone import fetch_missing
from mkdocs_repoplan.repo.secrets import is_secret_file
from mkdocs_repoplan.state import STATE_FOLDER, write_atomically

_VERSION = 1
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "commit.gpgSign=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "submodule.recurse=false",
)
_IDENTITY = ("-c", "user.name=repoplan", "-c", "user.email=repoplan@localhost")
_BY_PRODUCTS = frozenset({STATE_FOLDER, "__pycache__", "node_modules", ".venv", "site-packages"})


class _BranchRecord(msgspec.Struct, frozen=True):
    """Marks a branch as made by repoplan, so that a branch of the user's is never resumed. It is stored."""

    branch: str
    base: str
    version: int = _VERSION


@dataclass(frozen=True)
class Worktree:
    """An open worktree. No other run can open it until it is closed."""

    original: Path
    """The top of the user's work tree."""
    top: Path
    """The top of this worktree."""
    folder: Path
    """The counterpart of the project's root."""
    branch: str
    base: str
    """The commit at which the branch was made."""
    store: Path
    """A folder for this branch's records, inside the git directory."""
    resumed: bool

    @property
    def head(self) -> str:
        """The commit that is checked out."""
        return _git(self.top, "rev-parse", "HEAD")

    def diff(self, commit: str, *options: str) -> str:
        """Compare a commit with the one that is checked out, within the project's folder."""
        return _git(self.folder, "diff-tree", "-r", "--relative", *options, commit, "HEAD", "--")

    def take_changes(self) -> None:
        """Copy the user's uncommitted edits in, as one commit."""
        # Unlike `git diff`, this can be kept from refreshing the user's index.
        status = _git(self.original, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
        paths = sorted(
            {entry[3:] for entry in status.split("\0") if entry and not _is_left_behind(entry[:2], entry[3:])}
        )
        for path in paths:
            if (self.top / path).is_symlink() or (self.top / path).is_file():
                (self.top / path).unlink()
        for path in paths:
            source, copy = self.original / path, self.top / path
            if (source.is_symlink() or source.is_file()) and source.parent.resolve() == source.parent:
                if copy.is_dir():
                    shutil.rmtree(copy)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, copy, follow_symlinks=False)
        # Nothing else is in a new worktree, and the user may have staged a file that git ignores.
        _git(self.top, "add", "--all", "--force")
        self.commit("Take the edits that were not committed")

    def can_hold(self, path: str) -> bool:
        """Say whether a file of the project can be committed: it is neither ignored nor in a submodule."""
        try:
            return "\0" not in path and not run_git(self.folder, "check-ignore", "--", f"./{path}")
        except GitError as error:
            # For a path that is not ignored, the command fails in silence.
            return not str(error)

    def commit(self, message: str, paths: Sequence[str] = ()) -> None:
        """Commit these files of the project, and so nothing that a command left behind."""
        _git(self.folder, "update-index", "--add", "--", *paths)
        if _git(self.top, "diff", "--cached", "--name-only"):
            known = all(_git_or_empty(self.top, "config", f"user.{key}") for key in ("name", "email"))
            message = message.replace("\0", "").strip()
            _git(self.top, *(() if known else _IDENTITY), "commit", "--cleanup=whitespace", "-m", message)

    def reset(self, commit: str) -> dict[Path, bytes]:
        """Put the branch and its files back to a commit, and return what the files that differed held."""
        listing = "diff", "--name-only", "-z", "--no-renames", "--diff-filter=a", "--ignore-submodules"
        files = [self.top / path for path in _git(self.top, *listing, commit, "--").split("\0") if path]
        dropped = {file: file.read_bytes() if file.is_file() else b"" for file in files}
        _git(self.top, "reset", "--hard", commit, "--")
        if dropped:
            _fill_lfs_files(self.top)
        return dropped

    def clean(self) -> None:
        """Delete all that commands have added."""
        _git(self.top, "clean", "-dffx")

    @contextmanager
    def at(self, commit: str) -> Iterator[None]:
        """Check out a commit, detached, for the length of a `with` block, and then the branch again."""
        fetch_missing(self.top, commit)
        try:
            _git(self.top, "checkout", "--force", "--detach", commit, "--")
            _fill_lfs_files(self.top)
            yield
        finally:
            _git(self.top, "checkout", "--force", self.branch, "--")
            _fill_lfs_files(self.top)


@contextmanager
def open_worktree(root: Path, name: str) -> Iterator[Worktree]:
    """Check out the branch of an earlier run of this name, or else a new one at HEAD.

    The folder is removed at the end of the `with` block. The branch and its `store` remain.
    """
    root = root.resolve()
    require_readable(root)
    original = find_work_tree(root)
    if not original or not (head := _git_or_empty(original, "rev-parse", "--verify", "HEAD^{commit}")):
        step = "Commit the files" if original else "Run `git init` and commit the files"
        raise RepositoryError(f"A change needs a git commit to start from, and {root} has none. {step}.")
    slug = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:60].strip("-") or "change"
    key = f"{slug}-{_digest(f'{root}/{name}')}"
    records = (original / _git(original, "rev-parse", "--git-common-dir")).resolve() / "repoplan"
    cache = user_cache_path("repoplan", appauthor=False).resolve()
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(records / f"{key}.lock", timeout=0))
            record, resumed = _find_or_name_branch(original, records / f"{key}.json", slug, head)
            place = _digest(f"{records}/{key}/{record.branch}")
            top = cache / "worktrees" / place / original.name
            store, folder = records / place, top / root.relative_to(original)
            # We hold the lock, so these are from a run that was killed.
            _remove_worktree(original, top)
            (records.parent / f"refs/heads/{record.branch}.lock").unlink(missing_ok=True)
            stack.callback(_remove_worktree, original, top)
            top.mkdir(parents=True)
            if not resumed:
                # The branch comes last, so that no kill leaves it without its record or with an old journal.
                shutil.rmtree(store, ignore_errors=True)
                write_atomically(records / f"{key}.json", msgspec.json.encode(record))
                _git(original, "branch", "--no-track", record.branch, head)
            store.mkdir(exist_ok=True)
            _git(original, "worktree", "add", str(top), record.branch)
            _fill_lfs_files(top)
            folder.mkdir(parents=True, exist_ok=True)
        except Timeout:
            raise RepositoryError(f"Another run is working on `{slug}`. Wait for it, or stop it.") from None
        except OSError as error:
            raise RepositoryError(f"Cannot make a worktree: {error}. Make that folder writable.") from None
        yield Worktree(original, top, folder, record.branch, record.base, store, resumed)


def _find_or_name_branch(original: Path, file: Path, slug: str, head: str) -> tuple[_BranchRecord, bool]:
    """Return the branch recorded in `file` if it still exists, else a free name, and whether it exists."""
    taken = _git(original, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").lower().split()
    with suppress(FileNotFoundError, msgspec.DecodeError):
        stored = msgspec.json.decode(file.read_bytes(), type=dict)
        if stored.get("version", _VERSION) != _VERSION:
            raise RepositoryError(f"{file} is from a newer repoplan. Upgrade, or delete it to start anew.")
        record = msgspec.convert(stored, _BranchRecord)
        if record.branch in taken:
            return record, True
    # Git cannot keep a branch `a/b` beside a branch `a`.
    stem = f"repoplan{'-' if 'repoplan' in taken else '/'}{slug}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    branch = next(name for name in names if not any(f"{other}/".startswith(f"{name}/") for other in taken))
    return _BranchRecord(branch, head), False


def _fill_lfs_files(top: Path) -> None:
    """Replace Git LFS pointers by the contents that this clone has downloaded. The others stay pointers."""
    if _git_or_empty(top, "ls-files", "--", ":(attr:filter=lfs)"):
        _git_or_empty(top, "lfs", "checkout")


def _remove_worktree(original: Path, top: Path) -> None:
    """Delete a worktree's folder and git's record of it, as far as that is possible."""
    shutil.rmtree(top, ignore_errors=True)
    with suppress(OSError):
        # What a container wrote as root cannot be deleted, and must not stand in the way of the next start.
        top.rename(top.with_name(f"left-{uuid.uuid4().hex}"))
    # `git worktree prune` would also forget the user's own worktrees on a disk that is not mounted.
    _git_or_empty(original, "worktree", "remove", "--force", "--force", str(top))
    with suppress(OSError):
        top.parent.rmdir()


def _is_left_behind(status: str, path: str) -> bool:
    """True for an untracked file that is kept off the branch: a secret, a cache or an installed package."""
    return status == "??" and (is_secret_file(path) or not _BY_PRODUCTS.isdisjoint(path.split("/")))


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:10]


def _git(folder: Path, *arguments: str) -> str:
    """Run git without hooks, signing or housekeeping."""
    try:
        return run_git(folder, *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments)
    except GitError as error:
        raise RepositoryError(f"Git failed in {folder}: {error}. Mend that, and run again.") from None


def _git_or_empty(folder: Path, *arguments: str) -> str:
    """Run git, and return "" if it fails."""
    with suppress(RepositoryError):
        return _git(folder, *arguments)
    return ""
