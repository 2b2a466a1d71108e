"""Works out which project a command acts on."""

import logging
from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs

from mkdocs_repoplan.cli.mkdocs_file import MkDocsFile, find_mkdocs_file, read_mkdocs_file
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.pipeline import Project, open_project
from mkdocs_repoplan.repo.git import find_root

log = logging.getLogger(__name__)

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the settings from this file instead of the nearest mkdocs.yml.",
)


def nearest_config() -> Path | None:
    """Return the mkdocs.yml around the current folder, within its repository."""
    return find_mkdocs_file(Path.cwd(), find_root(Path.cwd()))


def own_project(config_file: Path | None) -> Project:
    """Open the project around the current folder as `mkdocs build` would see it."""
    path = config_file or nearest_config()
    if path is None:
        return open_project(Path.cwd(), Settings(), has_config=False)
    file = read_mkdocs_file(path.absolute())
    return replace(_open(file, file.settings()), docs=file.folder("docs_dir", "docs"))


def untrusted_project(repo: Path | None, config_file: Path | None) -> Project:
    """Open what may be a stranger's repository: its settings supply no template and cannot lead out of it."""
    repo = repo and repo.resolve()
    path = config_file or (find_mkdocs_file(repo, repo) if repo else nearest_config())
    if path is None:
        return open_project(repo or Path.cwd(), Settings(repo="." if repo else None), has_config=False)
    base = path.parent.resolve()
    top = repo or find_root(base) or base
    if not config_file and not path.resolve().is_relative_to(top):
        raise SettingsError(f"{path} is a link that leaves {top}. To use it, name it with -f.")
    file = read_mkdocs_file(base / path.name, within=top)
    settings = file.settings()
    root = (base / settings.repo).resolve() if settings.repo else top
    if not root.is_relative_to(top):
        raise SettingsError(
            f"{path}: `repo: {settings.repo}` leads outside {top}. "
            "If you mean to publish that folder, give it as REPO and this file with -f."
        )
    if settings.templates:
        log.info("%s: `templates` is not used by this command. To use them, pass --templates.", path)
    return _open(file, structs.replace(settings, repo=settings.repo or str(top), templates=None))


def _open(file: MkDocsFile, settings: Settings) -> Project:
    site = file.folder("site_dir", "site")
    return open_project(file.path.parent, settings, repo_url=file.text("repo_url"), outputs=[site])
