"""Notices when something that a build reads has changed.

It polls, which also works on shared and mounted folders and needs no watch on what git ignores.
"""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.git import GitError, run_git
from mkdocs_repoplan.repo.listing import take_listing

# A pause is this many times as long as the work before it, which bounds the share of a core.
_PAUSE_PER_GLANCE, _PAUSE_PER_LISTING = 120, 400
_SHORTEST_PAUSE, _LONGEST_PAUSE, _SHORTEST_LISTING_PAUSE = 0.2, 15, 10
_SETTLING_PAUSE, _SETTLING_LOOKS = 0.05, 20

_Stamps = dict[str, tuple[int, ...] | None]


class Watcher:
    """Glances at the times of known files and folders, and asks git only when a folder has changed."""

    def __init__(self, project: Project, ignored: Sequence[Path] = ()) -> None:
        """`ignored` are files and folders that someone else watches."""
        self.project = project
        self._ignored = tuple(f"{path.resolve()}{os.sep}" for path in ignored)
        self._stopped = threading.Event()
        self._files: _Stamps = {}
        self._folders: _Stamps = {}
        self._head, self._next_listing = "", 0.0
        # Twice, as the first finds the folders, whose times must be taken before they are listed.
        self._list()
        self._list()

    def start(self, on_change: Callable[[], None], other_change: Callable[[], bool]) -> None:
        """Report each change since this was made, from a thread that also polls `other_change`."""
        arguments = on_change, other_change
        threading.Thread(target=self._poll, args=arguments, name="repoplan-watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def has_changed(self) -> bool:
        """Say whether anything differs from the last look."""
        before = self._files, self._head
        rules = {file: stamp for file, stamp in self._files.items() if file.endswith(".gitignore")}
        lists = self._folders | rules
        # Now and then in any case: a push, or a file deep in empty folders, shows in none of the times.
        if _stamps(lists) != lists or time.monotonic() > self._next_listing:
            # A folder may vanish while it is read. What lasts, the next build reports.
            with contextlib.suppress(RepoplanError, OSError):
                self._list()
        else:
            self._files = _stamps(self._files)
        return (self._files, self._head) != before

    def _poll(self, on_change: Callable[[], None], other_change: Callable[[], bool]) -> None:
        pause, usual = _SHORTEST_PAUSE, 0.0
        while not self._stopped.wait(min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)):
            started = time.thread_time()
            if other_change() or self.has_changed():
                # A save or a switch of branch takes several steps, which deserve one build.
                for _ in range(_SETTLING_LOOKS):
                    if self._stopped.wait(_SETTLING_PAUSE) or not self.has_changed():
                        break
                on_change()
            else:
                usual += (time.thread_time() - started - usual) / 4
            pause = usual * _PAUSE_PER_GLANCE

    def _list(self) -> None:
        project, started = self.project, time.monotonic()
        known = _stamps(self._folders)
        exclude = project.settings.exclude
        paths = take_listing(project.root, exclude, project.outputs, exclusions=project.exclusions).paths
        files = [f"{project.root}{os.sep}{path.replace('/', os.sep)}" for path in paths]
        files = [file for file in files if not f"{file}{os.sep}".startswith(self._ignored)]
        folders = {str(project.root), *(file.rpartition(os.sep)[0] for file in files)}
        for folder in list(folders):
            while folder != str(project.root) and (folder := str(Path(folder).parent)) not in folders:
                folders.add(folder)
        for top in filter(None, (project.state.folder, project.templates)):
            for folder, inner, names in os.walk(top):
                if folder == str(project.state.folder):
                    inner[:] = set(inner) - {"cache", "site"}
                folders.add(folder)
                files += (f"{folder}{os.sep}{name}" for name in names if not name.startswith("."))
        # A folder with nothing to read in it may get a file next.
        folders.update(*map(_subfolders, list(folders)))
        try:
            # Git makes a lock file in its own folder for each commit and switch.
            asked = run_git(project.root, "rev-parse", "--absolute-git-dir", "HEAD", "--remotes")
            git_folder, _, self._head = asked.partition("\n")
            folders.add(git_folder)
        except GitError:
            self._head = ""
        folders.add(str(project.state.folder))
        # A new folder gets a stamp that none has, so it is listed once more: it may still be filling.
        self._folders = {folder: known.get(folder, ()) for folder in folders}
        self._files = _stamps(files)
        now = time.monotonic()
        self._next_listing = now + max((now - started) * _PAUSE_PER_LISTING, _SHORTEST_LISTING_PAUSE)


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def _stamps(paths: Iterable[str]) -> _Stamps:
    stamps: _Stamps = {}
    for path in paths:
        try:
            status = os.lstat(path)
            stamps[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
        except OSError:
            stamps[path] = None
    return stamps
