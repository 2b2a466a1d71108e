"""Notices when something that a build reads has changed.

It polls, which also works on shared and mounted folders and needs no watch on what git ignores.

A check is cheap: it compares the *stamp* (times and size) of each known file and folder with the last one.
Asking git for the list of files is costly, so that is done only when a folder or a .gitignore has changed,
and now and then in any case. Pauses grow with the time that this takes, so a large repository is polled
less often. The files that were changed last are the likeliest to change next, so those few are looked at all
through each pause. A pause also ends when the system reports that a file was written (`folder_events`).
"""

import contextlib
import heapq
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.plugin.folder_events import FolderEvents
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.git import GitError, run_git
from mkdocs_repoplan.repo.listing import take_listing

# A pause is this many times as long as the work before it, which bounds the share of a core.
_PAUSE_PER_CHECK, _PAUSE_PER_LISTING, _PAUSE_PER_FALSE_ALARM = 120, 400, 30
_SHORTEST_PAUSE, _LONGEST_PAUSE, _SHORTEST_LISTING_PAUSE = 0.2, 15, 10
# After a change, wait until a check finds no more, for at most this many checks. All times are in seconds.
_SETTLING_PAUSE, _SETTLING_CHECKS = 0.05, 20
# Where the system reports changes, it is enough that it has reported none for this long.
_QUIET_PAUSE, _LONGEST_SETTLING = 0.015, 1
_RECENT_FILES, _RECENT_PAUSE = 100, 0.1
_BUILT = frozenset({"cache", "site"})
"""The folders of the state that builds write themselves."""

_Stamps = dict[str, tuple[int, ...] | None]
"""The stamp of each path, or None if it does not exist."""


class Watcher:
    """Watches the files of a project, its state, its templates, and the commits that links name."""

    def __init__(self, project: Project, ignored: Sequence[Path] = ()) -> None:
        """`ignored` are files and folders that someone else watches."""
        self.project = project
        self._ignored = tuple(f"{path.resolve()}{os.sep}" for path in ignored)
        self._stopped = threading.Event()
        self._files: _Stamps = {}
        self._folders: _Stamps = {}
        self._commits = ""
        """Those of HEAD and of the remote branches, which decide where links to the forge lead."""
        self._next_listing = 0.0
        self._events = FolderEvents()
        # Twice, as the first finds the folders, whose times must be taken before they are listed.
        self._relist()
        self._relist()

    def start(self, on_change: Callable[[], None], other_change: Callable[[], bool]) -> None:
        """Report each change since this was made, from a thread that also polls `other_change`."""
        arguments = on_change, other_change
        threading.Thread(target=self._poll, args=arguments, name="repoplan-watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def has_changed(self) -> bool:
        """Say whether anything differs from the last look."""
        before = self._files, self._commits
        ignore_files = {file: stamp for file, stamp in self._files.items() if file.endswith(".gitignore")}
        decide_listing = self._folders | ignore_files
        # Now and then in any case: a push, or a file deep in empty folders, shows in none of the times.
        if _stamps(decide_listing) != decide_listing or time.monotonic() > self._next_listing:
            # A folder may vanish while it is read. What lasts, the next build reports.
            with contextlib.suppress(RepoplanError, OSError):
                self._relist()
        else:
            self._files = _stamps(self._files)
        return (self._files, self._commits) != before

    def _poll(self, on_change: Callable[[], None], other_change: Callable[[], bool]) -> None:
        usual_cost = 0.0  # A running average of the processor time that a check takes.
        deaf = 0.0
        while True:
            pause = min(max(usual_cost * _PAUSE_PER_CHECK, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            is_reported = self._wait(pause, deaf)
            if self._stopped.is_set():
                return
            started = time.thread_time()
            if other_change() or self.has_changed():
                # A save or a switch of branch takes several steps, which deserve one build.
                if not is_reported or self._events.wait(0):
                    self._settle()
                on_change()
                deaf = 0
            else:
                cost = time.thread_time() - started
                usual_cost += (cost - usual_cost) / 4
                # A file that no build reads, such as a log, may be written all the time.
                deaf = cost * _PAUSE_PER_FALSE_ALARM if is_reported else 0

    def _wait(self, pause: float, deaf: float) -> bool:
        """Wait until the pause is over or a file seems changed. Say whether the system has reported that.

        Its reports are left in their queue for the first `deaf` seconds.
        """
        recent = dict(heapq.nlargest(_RECENT_FILES, self._files.items(), key=lambda each: each[1] or ()))
        started = time.monotonic()
        while not self._stopped.is_set() and (waited := time.monotonic() - started) < pause:
            if waited < deaf:
                self._stopped.wait(_RECENT_PAUSE)
            elif self._events.wait(_RECENT_PAUSE):
                end = time.monotonic() + _LONGEST_SETTLING
                while self._events.wait(_QUIET_PAUSE) and time.monotonic() < end:
                    pass
                return True
            if _stamps(recent) != recent:
                break
        return False

    def _settle(self) -> None:
        """Wait until a check finds no more changes."""
        for _ in range(_SETTLING_CHECKS):
            if self._stopped.wait(_SETTLING_PAUSE) or not self.has_changed():
                break
        self._events.wait(0)  # What was reported meanwhile has been seen.

    def _relist(self) -> None:
        """Find out afresh which files and folders to watch, and take the stamps of the files."""
        project = self.project
        started = time.monotonic()
        # Taken first, so that a file which is added during the listing shows in the next check.
        known = _stamps(self._folders)
        files = self._repository_files()
        folders = _folders_above(files, str(project.root))
        self._events.watch(_likeliest_folders(files))
        files += map(str, project.rules)
        for folder, names in _state_and_templates(project):
            folders.add(folder)
            files += (f"{folder}{os.sep}{name}" for name in names if not name.startswith("."))
        # A folder with nothing to read in it may get a file next.
        folders.update(*map(_subfolders, list(folders)))
        folders -= {str(project.state.folder / name) for name in _BUILT}
        try:
            # Git makes a lock file in its own folder for each commit and switch.
            answer = run_git(project.root, "rev-parse", "--absolute-git-dir", "HEAD", "--remotes")
            git_folder, _, self._commits = answer.partition("\n")
            folders.add(git_folder)
        except GitError:
            self._commits = ""
        folders.add(str(project.state.folder))
        # A new folder gets a stamp that none has, so it is listed once more: it may still be filling.
        self._folders = {folder: known.get(folder, ()) for folder in folders}
        self._files = _stamps(files)
        now = time.monotonic()
        self._next_listing = now + max((now - started) * _PAUSE_PER_LISTING, _SHORTEST_LISTING_PAUSE)

    def _repository_files(self) -> list[str]:
        """Return the absolute path of each file that a build may read and that nobody else watches."""
        project = self.project
        exclude = project.settings.exclude
        paths = take_listing(project.root, exclude, project.outputs, exclusions=project.exclusions).paths
        files = [f"{project.root}{os.sep}{path.replace('/', os.sep)}" for path in paths]
        return [file for file in files if not f"{file}{os.sep}".startswith(self._ignored)]


def _folders_above(files: Iterable[str], root: str) -> set[str]:
    """Return the root, and every folder between it and one of the files."""
    folders = {root}
    for file in files:
        folder = file.rpartition(os.sep)[0]
        while folder not in folders:
            folders.add(folder)
            folder = str(Path(folder).parent)
    return folders


def _likeliest_folders(files: Iterable[str]) -> list[str]:
    """Return the folders that hold these files, the fullest first."""
    return [folder for folder, _ in Counter(file.rpartition(os.sep)[0] for file in files).most_common()]


def _state_and_templates(project: Project) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder of the state and of the user's templates, with the names of its files."""
    for top in filter(None, (project.state.folder, project.templates)):
        for folder, inner, names in os.walk(top):
            if folder == str(project.state.folder):
                inner[:] = set(inner) - _BUILT
            yield folder, names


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
