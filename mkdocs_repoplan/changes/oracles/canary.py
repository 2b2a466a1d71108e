"""Finds out whether an oracle runs the worktree's Python code, by breaking that code on purpose.

An editable install leads imports to the user's checkout. Our import hook turns them to the worktree, but it
is not loaded under `python -I` or `-E`, or by a script that replaces `PYTHONPATH`. Nor is it loaded under tox
or in a container, which do run the worktree's code. Only a trial tells the two apart. It costs one more run
of the oracle, so it is made only where the hook was missed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from mkdocs_repoplan.changes.worktree import Worktree

_CANARY = b'\nraise ImportError("repoplan tests whether this file is loaded")\n'


@contextmanager
def broken_imports(worktree: Worktree, paths: Iterable[str]) -> Iterator[None]:
    """Check out a commit, on no branch, in which importing these modules or their packages fails."""
    candidates = set(paths)
    for path in list(candidates):
        candidates.update(str(folder / "__init__.py") for folder in PurePosixPath(path).parents)
    with worktree.at(worktree.head):
        broken = []
        for path in sorted(candidates):
            file = worktree.folder / path
            if file.is_file() and not file.is_symlink() and worktree.can_hold(path):
                file.write_bytes(file.read_bytes() + _CANARY)
                broken.append(path)
        worktree.commit("Break imports for a trial", broken)
        yield
