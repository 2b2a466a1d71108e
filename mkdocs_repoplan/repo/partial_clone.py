"""Fetches the earlier files that a partial clone (`git clone --filter`) has left on its remote."""

import logging
import os
import re
from pathlib import Path

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.repo.git import GitError, git_bytes, run_git

log = logging.getLogger(__name__)

_PROMISOR = re.compile(r"remote\..*\.promisor|extensions\.partialclone")
# Settings by which a repository can make a fetch run a program.
_PROGRAM = re.compile(
    r"core\.(?:sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(?:.*\.)?helper"
    r"|remote\..*\.(?:uploadpack|vcs)"
)
_ONLINE = {"GIT_NO_LAZY_FETCH": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}


def is_partial(folder: Path) -> bool:
    """Say whether a clone has left some of its objects on its remote."""
    return any(_PROMISOR.fullmatch(name) for _, name in _settings(folder))


def fetch_missing(folder: Path, commit: str) -> None:
    """Make sure that git has the files in which a commit differs from HEAD. A full clone has them all."""
    if not is_partial(folder):
        return
    # The comparison is run offline first, to learn whether anything is missing, and then online.
    # To count changed lines, git needs both versions, and it asks for all that it lacks at once.
    comparison = "diff-tree", "-r", "--shortstat", "--no-textconv", "--no-ext-diff", commit, "HEAD", "--"
    try:
        git_bytes(folder, *comparison)
    except GitError:
        log.info("Fetching the files of %s that this partial clone lacks.", commit[:12])
    else:
        return
    programs = [
        name
        for scope, name in _settings(folder)
        if scope in ("local", "worktree") and _PROGRAM.fullmatch(name)
    ]
    if programs:
        reason = f"fetching them would run the program that its own `{programs[0]}` names"
    else:
        try:
            git_bytes(folder, "-c", f"core.hooksPath={os.devnull}", *comparison, environment=_ONLINE)
        except GitError as error:
            reason = f"they could not be fetched ({error})"
        else:
            return
    raise RepositoryError(
        f"This partial clone lacks files of {commit[:12]}, and {reason}. "
        f"Run `git diff --stat {commit[:12]} HEAD`, which fetches them, and try again."
    )


def _settings(folder: Path) -> list[tuple[str, str]]:
    """Return the scope and the name of each setting of git's."""
    fields = run_git(folder, "config", "--list", "--show-scope", "--name-only", "-z").split("\0")[:-1]
    return list(zip(fields[::2], fields[1::2], strict=True))
