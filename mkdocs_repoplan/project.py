"""A project: the repository to document, its settings, and where its state and cache lie."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_repoplan.cache import Cache, Memo
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, language_of
from mkdocs_repoplan.repo.git import GitError, find_root, run_git
from mkdocs_repoplan.repo.model import Scope
from mkdocs_repoplan.state import STATE_FOLDER, State

if TYPE_CHECKING:
    from mkdocs_repoplan.config import Settings
    from mkdocs_repoplan.repo.exclusion import Exclusion
    from mkdocs_repoplan.repo.site_config.discovery import SiteConfig

_CI_VARIABLES = ("CI", "TF_BUILD")
"""Nearly every CI service sets the first; Azure Pipelines sets the second."""


@dataclass(frozen=True)
class Project:
    """What to document, and with which settings. Every path is absolute."""

    root: Path
    settings: Settings
    state: State
    repo_url: str | None = None
    outputs: tuple[Path, ...] = ()
    """Folders that builds write, which are never read as part of the repository."""
    templates: Path | None = None
    docs: Path | None = None
    """The folder of the site's hand-written pages."""
    rules: tuple[Path, ...] = ()
    """The user's rule files for the system model."""
    scope: Scope = Scope.TRACKED
    exclusions: tuple[Exclusion, ...] = ()
    """What the `exclude` settings of the repository's other configurations leave out of every command."""
    unpublished: tuple[Exclusion, ...] = ()
    """The pages that the site leaves out, which the wiki must leave out too."""
    configs: tuple[SiteConfig, ...] = ()
    """For a command, the files that it took settings from, as it read them. The main one is first."""

    def in_progress(self) -> Project:
        """Return the project as the tools for work in progress see it: the whole working tree."""
        return replace(self, scope=Scope.WORKING_TREE, unpublished=())

    def in_progress_code(self) -> Project:
        """Return the working tree without those of the site's unpublished files that are no code.

        Often that is just what the wiki is made from, whose system and plan are then found in the cache.
        """
        return replace(self.in_progress(), unpublished=tuple(map(_sparing_code, self.unpublished)))

    def open_cache(self, memo: Memo | None = None) -> Cache:
        """Return the cache for one run. A server passes the `memo` that it keeps between its runs."""
        checkout = find_root(self.state.folder.parent)
        return Cache(
            self.state,
            memo,
            checkout=checkout,
            was_restored=partial(was_restored_in_ci, self.state),
            in_progress=self.scope is Scope.WORKING_TREE,
        )


def _sparing_code(rule: Exclusion) -> Exclusion:
    def matches(path: str) -> bool:
        try:
            is_unpublished = rule.matches(path)
        except SettingsError:
            return False  # Only a command that makes a wiki stops where it cannot tell.
        name = path.rpartition("/")[2]
        return is_unpublished and "." in name and language_of(name, b"") not in PROGRAM_LANGUAGES

    return replace(rule, matches=matches)


def open_project(
    base: Path,
    settings: Settings,
    *,
    has_config: bool = True,
    repo_url: str | None = None,
    outputs: Iterable[Path] = (),
    docs: Path | None = None,
) -> Project:
    """Resolve the settings against `base`: the folder of mkdocs.yml or, with none, where the user is."""
    base = base.resolve()
    root = _folder(base, "repo", settings.repo) if settings.repo else find_root(base)
    state = State((base if has_config else root) / STATE_FOLDER, writable=settings.write_state)
    templates = _folder(base, "templates", settings.templates) if settings.templates else None
    written = tuple(folder.resolve() for folder in (*outputs, state.folder))
    rules = tuple(_rule_file(base, each) for each in settings.rules)
    return Project(root, settings, state, repo_url, written, templates, docs, rules)


def _rule_file(base: Path, value: str) -> Path:
    file = (base / value).resolve()
    if not file.is_file():
        raise SettingsError(
            f"`rules: {value}` names no file. List each file, by its path relative to {base}."
        )
    return file


def _folder(base: Path, setting: str, value: str) -> Path:
    folder = (base / value).resolve()
    if not folder.is_dir():
        raise SettingsError(f"`{setting}: {value}` names no folder. Give a path relative to {base}.")
    return folder


def was_restored_in_ci(state: State) -> bool:
    """True if only the CI job can have put the cache's files there. `cache.py` says why that matters."""
    flags = (os.environ[name] for name in _CI_VARIABLES if name in os.environ)
    if next(flags, "").lower() in ("", "0", "false"):
        return False
    cache = (state.folder / "cache").resolve()
    # Starting at the cache itself also finds a submodule that is checked out in its place.
    top = next((folder for folder in (cache, *cache.parents) if os.path.lexists(folder / ".git")), None)
    if top is None:
        return False
    try:
        # An archive on which someone ran `git init` has no remote.
        if not run_git(top, "remote"):
            return False
        tracked = run_git(top, "ls-files", "-z").split("\0")[:-1]
        folders = {top / folder for folder in {path.rpartition("/")[0] for path in tracked}}
        # The file system compares the folders, as it may ignore case or know a folder by a short name.
        if any(folder.exists() and folder.samefile(cache) for folder in folders):
            return False
    except (GitError, OSError):
        return False
    # Git tracks nothing of an archive that was unpacked inside another checkout.
    return state.folder.parent.resolve() in folders
