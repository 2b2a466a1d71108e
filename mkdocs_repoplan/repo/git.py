"""Asks git about a folder, in ways that run no program named by the repository's own configuration."""

import errno
import hashlib
import os
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.remote import Remote, parse_address, web_address

# No command here compares file contents, so no filter runs. That leaves the file system monitor and
# the fetch that a partial clone starts for a missing object. To old git, `false` would name a program.
_OPTIONS = ("-c", "core.fsmonitor=")
_OFFLINE = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    # Git LFS has its own way to the network, and may have no credentials for it.
    "GIT_LFS_SKIP_SMUDGE": "1",
}
# Git sets these for its hooks. They would point every command at the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_ENVIRONMENT_LOCK = threading.Lock()
if sys.platform != "win32":
    # A worker that was forked while a server's thread held it would wait for ever.
    _release = _ENVIRONMENT_LOCK.release
    os.register_at_fork(before=_ENVIRONMENT_LOCK.acquire, after_in_parent=_release, after_in_child=_release)
_MAKES_COMMIT = re.compile(
    r"^\w+ (?:commit|cherry-pick|revert|am)\b|: Merge made by| \((?:pick|reword|squash|fixup)\): "
)
_SUBMODULE_MODE = "160000"
_LINK_MODE = "120000"


class GitError(Exception):
    """Git is missing, or it refused a command."""


@dataclass(frozen=True)
class Head:
    """The commit that is checked out, as seen from one folder."""

    commit: str | None = None
    prefix: str = ""
    """The folder's place in its repository: empty, or ending in a slash."""
    remote: str | None = None
    """The https address of the first remote."""
    remotes: tuple[Remote, ...] = ()


@dataclass(frozen=True)
class Blob:
    """A file as a commit holds it."""

    folder: Path
    """Where to ask git for it, which differs for the files of a submodule."""
    id: str
    size: int
    is_link: bool


def git_program() -> str:
    """Return the name by which to start git without GitPython, or raise `FileNotFoundError`."""
    if sys.platform == "win32":
        # Given a bare name, Windows looks in the current folder first, which may be a stranger's.
        places = (Path(folder, "git.exe") for folder in os.get_exec_path())
        if found := next((file for file in places if file.is_absolute() and file.is_file()), None):
            return str(found)
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), "git")
    return "git"


def run_git(folder: Path, *arguments: str) -> str:
    """Return what a git command prints. As with the system's own paths, no byte is lost."""
    return git_bytes(folder, *arguments).decode(sys.getfilesystemencoding(), "surrogateescape")


def git_bytes(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
    """Return what a git command prints, less one final newline, or raise `GitError`."""
    with _without_hook_variables():
        try:
            # GitPython fails on import where there is no git.
            from git import Git, GitCommandNotFound
        except ImportError:
            raise GitError("the git program was not found") from None
        try:
            status, output, message = Git(folder).execute(
                ["git", *_OPTIONS, *arguments],
                env={**_OFFLINE, **(environment or {})},
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
            )
        except (GitCommandNotFound, OSError):
            raise GitError("the git program could not be started") from None
    if status:
        raise GitError(" ".join(message.split()).removeprefix("fatal: "))
    return output


@contextmanager
def _without_hook_variables() -> Iterator[None]:
    """Take them out of the environment, to which GitPython can only add. In a hook, threads take turns."""
    with _ENVIRONMENT_LOCK:
        if removed := {name: os.environ.pop(name) for name in _HOOK_VARIABLES if name in os.environ}:
            try:
                yield
            finally:
                os.environ.update(removed)
            return
    yield


def blob_id(content: bytes, algorithm: str) -> str:
    """Return the name that git gives to this content."""
    digest = hashlib.new(algorithm, b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def is_blob(blob: str | None, content: bytes, sha1: str) -> bool:
    """True if content, whose blob id is `sha1`, equals a committed blob, apart from CRLF line ends.

    The ids are computed here, since asking git would run the repository's own filters.
    """
    if blob is None:
        return False
    if blob == sha1:
        return True
    algorithm = "sha1" if len(blob) == len(sha1) else "sha256"
    return any(blob_id(form, algorithm) == blob for form in (content, content.replace(b"\r\n", b"\n")))


def read_blob(folder: Path, id: str, size: int) -> bytes:
    """Return a committed file's bytes as they are stored, with no filter applied."""
    # `git_bytes` drops a final newline; where there was none, the size leaves this one out.
    return (git_bytes(folder, "cat-file", "blob", id) + b"\n")[:size]


def find_root(folder: Path) -> Path:
    """Return the root of the git repository that `folder` belongs to, else the folder itself."""
    folder = folder.resolve()
    return find_work_tree(folder) or folder


def find_work_tree(folder: Path) -> Path | None:
    """Return the top of the work tree around a resolved folder.

    A repository that ignores the folder does not count, such as a home folder that is kept in git.
    """
    top = next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)
    if (
        top
        and top != folder
        and _try_git(top, "check-ignore", "--", f"./{folder.relative_to(top).as_posix()}")
    ):
        return None
    return top


def path_prefix(folder: Path, top: Path) -> str:
    """Return what turns a path below `folder` into one below `top`: `a/b/`, or nothing if they are one."""
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def require_readable(folder: Path) -> None:
    """Stop with git's own reason if it refuses the repository around a folder, as it does another user's."""
    if not find_work_tree(folder):
        return
    try:
        run_git(folder, "rev-parse", "--git-dir")
    except GitError as error:
        step = "" if "safe.directory" in str(error) else ". Mend that, and run again."
        raise RepositoryError(f"Git cannot read the repository of {folder}: {error}{step}") from None


def list_index(folder: Path) -> tuple[set[str], set[str]]:
    """Return the tracked files and the submodules below a folder."""
    files: set[str] = set()
    submodules: set[str] = set()
    for entry in run_git(folder, "ls-files", "-z", "--stage").split("\0")[:-1]:
        (submodules if entry.startswith(_SUBMODULE_MODE) else files).add(entry.partition("\t")[2])
    return files, submodules


def read_index_file(folder: Path, top: Path) -> set[str]:
    """Return the tracked files below a folder without running git, which may be missing or may refuse."""
    from dulwich.repo import Repo

    try:
        with Repo(top) as repository:
            paths = [os.fsdecode(path) for path in repository.open_index()]
    except Exception as error:  # Dulwich has no common base for the ways in which a repository is damaged.
        raise GitError(f"its index cannot be read ({error})") from None
    prefix = path_prefix(folder, top)
    return {path.removeprefix(prefix) for path in paths if path.startswith(prefix)}


def list_commit(folder: Path) -> tuple[dict[str, Blob], set[str]] | None:
    """Return the files and the submodules that the checked-out commit has below a folder, if there is one."""
    if not _try_git(folder, "rev-parse", "--verify", "HEAD"):
        return None
    files, submodules = {}, set()
    for entry in run_git(folder, "ls-tree", "-rlz", "HEAD").split("\0")[:-1]:
        about, _, path = entry.partition("\t")
        mode, _, id, size = about.split()
        if mode == _SUBMODULE_MODE:
            submodules.add(path)
        else:
            # A partial clone does not know the size of a file that it has not fetched.
            files[path] = Blob(folder, id, int(size) if size.isdigit() else 0, mode == _LINK_MODE)
    return files, submodules


def list_untracked(folder: Path) -> list[str]:
    """Return the untracked files that git does not ignore. A nested repository ends in a slash."""
    return run_git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]


def read_head(folder: Path, top: Path) -> Head:
    """Describe the checked-out commit. A repository with no commit has only a remote."""
    prefix = path_prefix(folder, top)
    urls = _remote_urls(folder)
    remote = web_address(next(iter(urls.values()), ""))
    names = _try_git(folder, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--").split()
    if not names:
        return Head(prefix=prefix, remote=remote)
    commit, branch = names[:2]
    having = _remotes_with_commit(folder, list(urls), commit, is_detached=branch == "HEAD")
    remotes = tuple(Remote(parse_address(url), name in having) for name, url in urls.items())
    return Head(commit, prefix, remote, remotes)


def list_blobs(folder: Path, commit: str) -> dict[str, str]:
    """Return the object id of each file that a commit has below a folder, and none if git cannot tell."""
    blobs = {}
    for entry in _try_git(folder, "ls-tree", "-rz", commit).split("\0")[:-1]:
        mode_type_and_id, _, path = entry.partition("\t")
        blobs[path] = mode_type_and_id.rpartition(" ")[2]
    return blobs


def was_tracked(folder: Path, path: str) -> bool:
    """Say whether the index or the history has a file or folder at this path."""
    questions = ("ls-files",), ("rev-list", "--max-count=1", "HEAD")
    return any(_try_git(folder, "--literal-pathspecs", *question, "--", path) for question in questions)


def default_branch(folder: Path) -> str:
    """Return the remote's main branch where git knows it, else the current one, else nothing."""
    remote = _try_git(folder, "symbolic-ref", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    return remote or _try_git(folder, "branch", "--show-current")


def _remote_urls(folder: Path) -> dict[str, str]:
    """Return each remote's URL by its name, with `origin` first."""
    urls = {}
    for line in _try_git(folder, "remote", "--verbose").splitlines():
        name, _, rest = line.partition("\t")
        url, is_fetch, _ = rest.partition(" (fetch)")
        if is_fetch:
            urls[name] = url
    return {name: urls[name] for name in sorted(urls, key=lambda name: name != "origin")}


def _remotes_with_commit(folder: Path, names: list[str], commit: str, *, is_detached: bool) -> list[str]:
    """Return the remotes that have a commit on one of their branches.

    CI fetches a tag, a pull request or a bare commit, often with no branch around it. Such a checkout came
    from the first remote, unless the commit was made here.
    """
    outside = ("rev-list", "--max-count=1", commit, "--not")
    having = [name for name in names if not _try_git(folder, *outside, f"--remotes={name}/*", "--")]
    if having or not names:
        return having
    knows_no_branch = not _try_git(folder, "for-each-ref", "--count=1", "refs/remotes")
    if knows_no_branch or (is_detached and not _was_made_here(folder, commit)):
        return names[:1]
    return []


def _was_made_here(folder: Path, commit: str) -> bool:
    """Say whether the reflog shows a commit, merge or the like that resulted in this commit."""
    entries = _try_git(
        folder, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"
    )
    return any(entry.startswith(commit) and _MAKES_COMMIT.search(entry) for entry in entries.splitlines())


def _try_git(folder: Path, *arguments: str) -> str:
    """Return what a git command prints, or an empty string if it fails, as many do with no commit yet."""
    try:
        return run_git(folder, *arguments)
    except GitError:
        return ""
