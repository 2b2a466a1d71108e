"""The folder that `repoplan build` fills: which it may be, and how a new site takes the last one's place."""

import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mkdocs_repoplan.errors import RepoplanError, SettingsError
from mkdocs_repoplan.graph.workers import Background
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.output_folder import SITE, read_manifest, unchanged_files, update_folder
from mkdocs_repoplan.state import IGNORE_ALL, write_atomically

log = logging.getLogger(__name__)

_STAGING = ".repoplan-unfinished"
_LARGE_MANIFEST_BYTES = 60_000
"""That of about 500 files."""


def claim_default_folder(project: Project) -> Path:
    """Return a site folder that git does not see: in the state folder or, failing that, a temporary one."""
    folder = project.state.folder / "site"
    try:
        if folder.resolve() != folder or (folder.is_dir() and _holds_link(folder)):
            raise OSError("it is behind a symbolic link, or holds one")
        _refuse_unless_ours(folder, project)
        write_atomically(folder / ".gitignore", IGNORE_ALL, project.state.drafts())
        return claim_folder(folder, project)
    except OSError as error:
        log.info("Cannot write to %s (%s); using a temporary folder.", folder, error.strerror or error)
        return claim_folder(Path(tempfile.mkdtemp(prefix="repoplan-")), project)


def claim_folder(folder: Path, project: Project) -> Path:
    """Return a folder for the site, resolved and created, or stop before any work if it will not do."""
    folder = folder.resolve()
    _refuse_unless_ours(folder, project)
    read_manifest(SITE, folder)  # This raises for a damaged one.
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@dataclass
class NewSite:
    """A site that is being built."""

    folder: Path
    """Where its files are written. It is empty at first."""
    last_files: Callable[[], Mapping[str, str]]
    """Gives the digest of each of the last site's files that is intact, by path."""
    digests: Mapping[str, str] = field(default_factory=dict)
    """Those that the build knows of the new site. A file that is among `last_files` need not be written."""


@contextmanager
def replacing_site(folder: Path, project: Project) -> Iterator[NewSite]:
    """Yield a site whose content replaces our files in `folder`, unless the enclosed work fails."""
    # Inside, as the site's folder may be a mount, and files can only be renamed within one disk.
    staging = folder / _STAGING
    new = staging / "new"
    with project.state.locked(folder):
        _clear(staging)
        try:
            staging.mkdir()
            write_atomically(staging / ".gitignore", IGNORE_ALL, project.state.drafts())
            new.mkdir()
            with _reading_ahead(folder) as last_files:
                yield (site := NewSite(new, last_files))
            update_folder(SITE, folder, dict(_files_below(new)), project.state.drafts(), site.digests)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
            raise RepoplanError(f"The site in {folder} could not be replaced. {cause}.") from error
        finally:
            _clear(staging)


@contextmanager
def _reading_ahead(folder: Path) -> Iterator[Callable[[], Mapping[str, str]]]:
    """Yield what gives the intact files of a site. Another core reads a large one, while MkDocs is loaded."""
    read = partial(unchanged_files, SITE, folder)
    manifest = folder / SITE.manifest_name
    if manifest.is_file() and manifest.stat().st_size > _LARGE_MANIFEST_BYTES:
        with closing(Background(read)) as background:
            yield lambda: background.result() or read()
    else:
        yield read


def _files_below(folder: Path, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield the relative and the full path of each file. `rglob` would ask the disk about each one again."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _files_below(folder / entry.name, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry.path


def _holds_link(folder: Path | str) -> bool:
    with suppress(PermissionError), os.scandir(folder) as entries:
        return any(entry.is_symlink() or (entry.is_dir() and _holds_link(entry.path)) for entry in entries)
    return False


def _clear(staging: Path) -> None:
    """Remove the staging folder. Its .gitignore goes last, so that git sees nothing if we are killed."""
    if not staging.is_symlink():
        for folder in (staging / "new", staging):
            shutil.rmtree(folder, ignore_errors=True)


def _refuse_unless_ours(folder: Path, project: Project) -> None:
    """Stop unless a folder is new, empty or an earlier site of ours, and has no other job."""
    if project.root.is_relative_to(folder):
        raise SettingsError(f"{folder} holds the repository itself. Name a new or empty folder with -d.")
    if ".git" in folder.parts or folder == project.state.folder or folder == project.docs:
        raise SettingsError(f"{folder} is kept for git, the plan or your own pages. Name another with -d.")
    if folder.exists() and _has_visible_files(folder) and not (folder / SITE.manifest_name).is_file():
        raise SettingsError(
            f"{folder} holds files that `repoplan build` did not write. Name a new or empty folder with -d."
        )


def _has_visible_files(folder: Path) -> bool:
    return any(not entry.name.startswith(".") for entry in folder.iterdir())
