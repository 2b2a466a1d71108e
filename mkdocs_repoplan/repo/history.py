"""Reads the recent commits. They show what else an addition has to change, and where faults gather.

Only trees are compared, so git needs no file's content and runs no filter. A shallow or partial clone counts
as having no history: its answer would depend on how it was made, and nothing may be fetched.
"""

import posixpath
import re

from msgspec import Struct

from mkdocs_repoplan.repo.git import GitError, git_bytes, run_git
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.partial_clone import is_partial
from mkdocs_repoplan.repo.secrets import mask

MAX_COMMITS = 2000
MAX_FILES = 60
"""A commit that changes more does several things at once."""
_CACHE_NAME = "history"
_START = b"\x01"
_LOG = (
    *("log", f"--max-count={MAX_COMMITS}", "--no-merges", "--root", "--relative", "--name-status", "-z"),
    *("--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--no-show-signature"),
    *("--no-notes", "--no-color", "--encoding=UTF-8", "--format=%x01%H %s"),
)
_PERSON = re.compile(r"\s*\(?(\b(by|from|thanks( to)?) )?(<?[\w.+-]+@[\w-]+\.[\w.-]+>?|\B@[\w-]+)\)?", re.I)
_LONGEST_SUBJECT = 120


class Commit(Struct, frozen=True):
    """A commit. Its paths may be gone or kept back: ask the inventory about each."""

    id: str
    subject: str
    """Plain text, without secrets, addresses or user names."""
    added: tuple[str, ...]
    modified: tuple[str, ...]


def read_history(inventory: Inventory) -> list[Commit]:
    """Return the commits that added a file, newest first."""
    return [commit for commit in read_commits(inventory) if commit.added]


def read_commits(inventory: Inventory) -> list[Commit]:
    """Return the commits that added or modified a file, newest first."""
    if inventory.commit is None:
        return []
    try:
        # Asked on every run, as a clone can be deepened while it stays at one commit.
        is_shallow = run_git(inventory.root, "rev-parse", "--is-shallow-repository") != "false"
        if is_shallow or is_partial(inventory.root):
            return []
        key = inventory.commit, inventory.prefix
        commits = inventory.cache.load(_CACHE_NAME, list[Commit], key)
        is_cached = commits is not None
        if commits is None:
            commits = _parse(git_bytes(inventory.root, *_LOG, inventory.commit, "--"))
        if _names_excluded_file(commits, inventory):
            # Such a history is read anew on each run, and takes the place of any that was stored earlier.
            inventory.cache.save(_CACHE_NAME, [])
        elif not is_cached:
            inventory.cache.save(_CACHE_NAME, commits, key)
    except GitError:
        return []
    return commits


def _names_excluded_file(commits: list[Commit], inventory: Inventory) -> bool:
    paths = {path for commit in commits for path in (*commit.added, *commit.modified)}
    return any(map(inventory.is_excluded, paths.difference(inventory.files)))


def _parse(log: bytes) -> list[Commit]:
    commits = []
    for entry in (b"\0" + log).split(b"\0" + _START)[1:]:
        header, *fields = entry.decode(errors="replace").rstrip("\0").split("\0")
        if len(fields) > 2 * MAX_FILES:
            continue
        paths: dict[str, list[str]] = {"A": [], "M": [], "D": []}
        for status, path in zip(fields[::2], fields[1::2], strict=False):
            paths.get(status.strip(), []).append(path)
        # Git was not asked to detect renames. A file that keeps its name or its folder was moved.
        moved = {part for path in paths["D"] for part in posixpath.split(path)}
        added = [path for path in paths["A"] if moved.isdisjoint(posixpath.split(path))]
        # So was a module that became a package, as `_mail.py` may become `mail/__init__.py`.
        modules = {posixpath.splitext(posixpath.basename(path))[0].strip("_") for path in paths["D"]}
        added = [path for path in added if posixpath.basename(posixpath.dirname(path)) not in modules - {""}]
        if added or paths["M"]:
            id, _, subject = header.partition(" ")
            commits.append(Commit(id, _tidied(subject), tuple(added), tuple(paths["M"])))
    return commits


def _tidied(subject: str) -> str:
    text = "".join(filter(str.isprintable, _PERSON.sub("", mask(subject)))).strip()
    return text if len(text) <= _LONGEST_SUBJECT else f"{text[:_LONGEST_SUBJECT]}…"
