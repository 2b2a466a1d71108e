"""Makes a command run on the worktree's code, with the tools that are installed in the user's checkout.

A worktree has only tracked files, while the user's environment points at the checkout. So paths of tracked
files in the command and its variables are rewritten, Python gets the import hook in `startup/`, and ignored
things such as `node_modules` are linked or copied in.
"""

import os
import re
import shlex
import shutil
from pathlib import Path, PurePosixPath

from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.repo.git import list_index, run_git

_STARTUP = Path(__file__).with_name("startup")
_BUILT_MODULES = (".py", ".so", ".pyd")
_CACHES = (".cache", ".tmp", ".vite", ".vitest", ".vite-temp")
_WORD = r"""[^\s'":;&|<>()]"""


def redirect(
    command: str, environment: dict[str, str], worktree: Worktree, borrow: bool
) -> tuple[str, dict[str, str]]:
    """Return the command and environment to run. `borrow` supplies tools that only the checkout has."""
    original, top = worktree.original, worktree.top
    tracked = list_index(top)[0]
    tracked_paths = tracked | {str(folder) for path in tracked for folder in PurePosixPath(path).parents}
    root = original / worktree.folder.relative_to(top)
    # A shell's folder may be spelt through a link.
    spellings = {str(original)} | {
        str(folder) for folder in _with_parents(environment.get("PWD", "")) if folder.resolve() == original
    }
    checkout_path = re.compile(
        rf"(?<![\w./-])(?:{'|'.join(map(re.escape, spellings))})(/{_WORD}*)?(?!{_WORD})"
    )

    def in_worktree(found: re.Match[str], place: str) -> str:
        rest = found[1] or ""
        path = PurePosixPath(re.sub(r"[^/]*[*?].*", "", rest).strip("/"))
        return place + rest if str(path) in tracked_paths else found[0]

    def in_original(found: re.Match[str]) -> str:
        elsewhere = not (worktree.folder / found[0]).exists() and (root / found[0]).exists()
        return _shell_quoted(root, found) + "/" + found[0] if elsewhere else found[0]

    line = checkout_path.sub(lambda found: in_worktree(found, _shell_quoted(top, found)), command)
    line = re.sub(
        r"\bPYTHONPATH=", lambda found: found[0] + _shell_quoted(_STARTUP, found) + os.pathsep, line
    )
    environment = {
        name: checkout_path.sub(lambda found: in_worktree(found, str(top)), value)
        for name, value in environment.items()
    }
    if borrow:
        # As in `.venv/bin/pytest`.
        line = re.sub(rf"(?<!{_WORD})[\w.-][\w./-]*/(?:bin|Scripts)/[\w.-]+", in_original, line)
        _borrow_ignored(worktree, tracked_paths)
    return line, environment | {
        "PYTHONPATH": os.pathsep.join(filter(None, (str(_STARTUP), environment.get("PYTHONPATH")))),
        "REPOPLAN_ORIGINAL": str(original),
        "REPOPLAN_WORKTREE": str(top),
    }


def _with_parents(folder: str) -> tuple[Path, ...]:
    """Return an absolute path and all folders above it, and nothing for a relative one."""
    return (Path(folder), *Path(folder).parents) if Path(folder).is_absolute() else ()


def _shell_quoted(path: Path, place: re.Match[str]) -> str:
    """Quote a path for the shell, unless the place is inside quotes already."""
    try:
        shlex.split(place.string[: place.start()])
    except ValueError:
        return str(path)
    return shlex.quote(str(path)) if os.name == "posix" else str(path)


def _borrow_ignored(worktree: Worktree, tracked_paths: set[str]) -> None:
    """Supply the installed Node packages, and the Python modules that a build put beside the source."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    for path in run_git(worktree.original, *listing).split("\0")[:-1]:
        source, copy = worktree.original / path, worktree.top / path
        if str(PurePosixPath(path).parent) not in tracked_paths:
            continue
        if source.name == "node_modules" and source.is_dir():
            if copy.is_symlink() and copy.resolve() == source.resolve():
                copy.unlink()
            if not os.path.lexists(copy):
                _link_packages(source, copy, worktree, tracked_paths)
        elif path.endswith(_BUILT_MODULES) and source.is_file() and not os.path.lexists(copy):
            shutil.copy(source, copy)


def _link_packages(source: Path, copy: Path, worktree: Worktree, tracked_paths: set[str]) -> None:
    """Link each package. One that is a link into the repository, as in a workspace, leads to our copy."""
    copy.mkdir()
    for entry in source.iterdir():
        target = entry.resolve()
        if entry.is_dir() and (entry.name.startswith("@") or entry.name == ".bin"):
            _link_packages(entry, copy / entry.name, worktree, tracked_paths)
        elif entry.name not in _CACHES:
            inside = target.as_posix().removeprefix(f"{worktree.original.as_posix()}/")
            (copy / entry.name).symlink_to(worktree.top / inside if inside in tracked_paths else target)
