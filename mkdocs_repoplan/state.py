"""The `.repoplan/` folder: state that is made to be committed, and a cache that may be deleted."""

import errno
import hashlib
import logging
import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger(__name__)

STATE_FOLDER = ".repoplan"
PLAN_FILE = "plan.json"
IGNORE_ALL = b"*\n"
"""The .gitignore by which a folder hides itself."""
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_IGNORE_FILE = "cache/.gitignore"


def write_atomically(file: Path, content: bytes | bytearray, drafts: Path | None = None) -> None:
    """Replace `file` whole or not at all, by writing a draft and renaming it.

    A kill may leave the draft behind: in the folder `drafts` if that is given, else beside the file.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or file.parent) / f".repoplan-{uuid.uuid4().hex}.tmp"
    try:
        draft.write_bytes(content)
        draft.replace(file)
    except OSError as error:
        if not drafts:
            raise OSError(error.errno, error.strerror, str(file)) from error
        # That folder may be on another disk, or read-only.
        write_atomically(file, content)
    finally:
        with suppress(OSError):
            draft.unlink()


def takes_files(folder: Path) -> bool:
    """Try out whether a folder can be written, and its disk has room."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(buffering=0, dir=folder) as probe:
            return bool(probe.write(b"\n"))
    except OSError:
        return False


@contextmanager
def locked(file: Path, guarded: Path) -> Iterator[None]:
    """Hold a lock file, after waiting for any other process that has it. `guarded` is named in the log.

    Where the lock file cannot be made, the work goes on without it.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            try:
                held.enter_context(FileLock(file, timeout=0))
            except Timeout:
                log.info("Waiting for another run that writes to %s.", guarded)
                held.enter_context(FileLock(file))
        yield


@dataclass
class State:
    """Reads and writes below one state folder. A folder that cannot be written fails no build."""

    folder: Path
    writable: bool = True
    """False leaves everything but the cache as it is."""
    lost: bool = False
    """Whether a file of the committed state was to be stored, and is not."""
    _warned: bool = False

    def read(self, name: str) -> bytes | None:
        """Return a stored file's content, or None where there is none."""
        try:
            return self._locate(name).read_bytes()
        except OSError:
            return None

    def write(self, name: str, content: bytes) -> bool:
        """Store a file of the committed state, and say whether that was done."""
        stored = self.writable and self._store(name, content)
        if not stored:
            self.lost = True
        return stored

    def remove(self, name: str) -> None:
        """Delete a file of the committed state, and its folder if that is left empty."""
        if self.writable:
            with suppress(OSError):
                file = self._locate(name)
                file.unlink()
                file.parent.rmdir()

    def can_write(self) -> bool:
        """Try out whether the folder takes a file."""
        return not self.folder.is_symlink() and takes_files(self.folder)

    def drafts(self) -> Path | None:
        """Return the folder for `write_atomically`'s drafts, which git does not see."""
        return self.folder / "cache" if self.open_cache() else None

    def locked(self, guarded: Path) -> AbstractContextManager[None]:
        """Keep this project's other runs from writing to a place. The lock ends with its process."""
        name = f"repoplan-{hashlib.sha256(os.fsencode(guarded)).hexdigest()[:16]}.lock"
        if not ((folder := self.drafts()) and os.access(folder, os.W_OK)):
            folder = Path(tempfile.gettempdir())
        return locked(folder / name, guarded)

    def read_cache(self, name: str) -> bytes | None:
        """Return a cached file's content, or None where there is none."""
        return self.read(f"cache/{name}")

    def write_cache(self, name: str, content: bytes | bytearray) -> None:
        """Store a file in the cache, which hides itself from git."""
        if self.open_cache():
            self._store(f"cache/{name}", content)

    def open_cache(self) -> bool:
        """Make the cache's folder if there is none, and say whether there is one now."""
        return self.read_cache(".gitignore") == IGNORE_ALL or self._store(_IGNORE_FILE, IGNORE_ALL)

    def _locate(self, name: str) -> Path:
        """Return the path of a stored file. Raises OSError if a symbolic link is on the way to it."""
        # A stranger's repository could hold a link here that leads to the user's own files.
        file = self.folder / name
        if file.resolve() != self.folder.parent.resolve() / self.folder.name / name:
            raise OSError(f"{name} is behind a symbolic link")
        return file

    def _store(self, name: str, content: bytes | bytearray) -> bool:
        """Write a file atomically, and say whether that worked. Only the first failure is logged."""
        try:
            file = self._locate(name)
            if file.exists() and not os.access(file, os.R_OK):
                # `read` has taken it for missing, but it may be someone's work.
                raise PermissionError(errno.EACCES, f"{name} cannot be read")
            write_atomically(file, content, None if name == _IGNORE_FILE else self.drafts())
        except OSError as error:
            if not self._warned:
                log.info("Cannot write to %s (%s); going on without.", self.folder, error.strerror or error)
            self._warned = True
            return False
        return True


def portable(stem: str) -> str:
    """Return a name for a file or folder that every system can store: Windows reserves `con` and the like."""
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem
