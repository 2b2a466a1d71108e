"""The folder of an export, which may hold the user's files too."""

from collections.abc import Mapping
from pathlib import Path

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.output_folder import EXPORT, unchanged_files, update_folder


def store(files: Mapping[str, bytes], folder: Path, drafts: Path | None = None) -> None:
    """Bring a folder up to date. If that would lose anything, change nothing."""
    folder = folder.resolve()
    if ".git" in folder.parts:
        raise SettingsError(f"{folder} is kept for git. Name another folder.")
    update_folder(EXPORT, folder, files, drafts)


def exported(folder: Path) -> set[str]:
    """Return the paths in a folder that are still as an export wrote them."""
    return set(unchanged_files(EXPORT, folder))
