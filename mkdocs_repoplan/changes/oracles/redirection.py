"""Points a command at the worktree's code, while it keeps the tools that are installed in the original."""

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
    """Return the command and its environment. `borrow` adds what is installed in the original only."""
    original, top = worktree.original, worktree.top
    tracked = list_index(top)[0]
    ours = tracked | {str(folder) for path in tracked for folder in PurePosixPath(path).parents}
    root = original / worktree.folder.relative_to(top)
    # A shell's folder may be spelt through a link.
    spellings = {str(original)} | {
        str(folder) for folder in _lineage(environment.get("PWD", "")) if folder.resolve() == original
    }
    named = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, spellings))})(/{_WORD}*)?(?!{_WORD})")

    def moved(found: re.Match[str], place: str) -> str:
        rest = found[1] or ""
        path = PurePosixPath(re.sub(r"[^/]*[*?].*", "", rest).strip("/"))
        return place + rest if str(path) in ours else found[0]

    def installed(found: re.Match[str]) -> str:
        elsewhere = not (worktree.folder / found[0]).exists() and (root / found[0]).exists()
        return _spelt(root, found) + "/" + found[0] if elsewhere else found[0]

    line = named.sub(lambda found: moved(found, _spelt(top, found)), command)
    line = re.sub(r"\bPYTHONPATH=", lambda found: found[0] + _spelt(_STARTUP, found) + os.pathsep, line)
    environment = {
        name: named.sub(lambda found: moved(found, str(top)), value) for name, value in environment.items()
    }
    if borrow:
        # As in `.venv/bin/pytest`.
        line = re.sub(rf"(?<!{_WORD})[\w.-][\w./-]*/(?:bin|Scripts)/[\w.-]+", installed, line)
        _borrow_ignored(worktree, ours)
    return line, environment | {
        "PYTHONPATH": os.pathsep.join(filter(None, (str(_STARTUP), environment.get("PYTHONPATH")))),
        "REPOPLAN_ORIGINAL": str(original),
        "REPOPLAN_WORKTREE": str(top),
    }


def _lineage(folder: str) -> tuple[Path, ...]:
    return (Path(folder), *Path(folder).parents) if Path(folder).is_absolute() else ()


def _spelt(path: Path, place: re.Match[str]) -> str:
    """Quote a path for the shell, unless the place is inside quotes already."""
    try:
        shlex.split(place.string[: place.start()])
    except ValueError:
        return str(path)
    return shlex.quote(str(path)) if os.name == "posix" else str(path)


def _borrow_ignored(worktree: Worktree, ours: set[str]) -> None:
    """Supply the installed Node packages, and the Python modules that a build put beside the source."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    for path in run_git(worktree.original, *listing).split("\0")[:-1]:
        source, copy = worktree.original / path, worktree.top / path
        if str(PurePosixPath(path).parent) not in ours:
            continue
        if source.name == "node_modules" and source.is_dir():
            if copy.is_symlink() and copy.resolve() == source.resolve():
                copy.unlink()
            if not os.path.lexists(copy):
                _mirror(source, copy, worktree, ours)
        elif path.endswith(_BUILT_MODULES) and source.is_file() and not os.path.lexists(copy):
            shutil.copy(source, copy)


def _mirror(source: Path, copy: Path, worktree: Worktree, ours: set[str]) -> None:
    """Link each package. One that is a link into the repository, as in a workspace, leads to our copy."""
    copy.mkdir()
    for entry in source.iterdir():
        target = entry.resolve()
        if entry.is_dir() and (entry.name.startswith("@") or entry.name == ".bin"):
            _mirror(entry, copy / entry.name, worktree, ours)
        elif entry.name not in _CACHES:
            inside = target.as_posix().removeprefix(f"{worktree.original.as_posix()}/")
            (copy / entry.name).symlink_to(worktree.top / inside if inside in ours else target)
