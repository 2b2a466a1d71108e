"""Works out which project a command acts on, and what its owner keeps back.

A command takes its settings from one configuration: the one named with -f, else the nearest mkdocs.yml,
else the repository's own site wherever that is. Unless -f chose it, the repository's other configurations
may keep back more. That is what protects `repoplan build SUBFOLDER`, whose folder has no settings of its own.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.project import Project, open_project
from mkdocs_repoplan.repo.exclusion import Exclusion, read_patterns, relocated
from mkdocs_repoplan.repo.git import find_root, find_work_tree
from mkdocs_repoplan.repo.listing import take_listing
from mkdocs_repoplan.repo.site_config.discovery import (
    SiteConfig,
    configs_around,
    documented_root,
    own_site,
    read_config,
)
from mkdocs_repoplan.repo.site_config.mkdocs_file import MkDocsFile, find_mkdocs_file
from mkdocs_repoplan.repo.site_config.sphinx_file import SphinxFile, keeps_state_beside

log = logging.getLogger(__name__)

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the settings from this mkdocs.yml or conf.py, and from no other.",
)


def nearest_config() -> Path | None:
    """Return the mkdocs.yml around the current folder, else the one that its repository keeps aside."""
    top = find_root(Path.cwd())
    if nearest := find_mkdocs_file(Path.cwd(), top):
        return nearest
    site = own_site([config for config in configs_around(top) if isinstance(config, MkDocsFile)], top)
    return site.path if site else None


def own_project(config_file: Path | None, preload: Sequence[str] = ()) -> Project:
    """Open the project around the current folder as its site's own build would see it.

    `preload` names modules that the command needs next. They are imported while git looks for configurations.
    """
    if config_file:
        config = read_config(config_file.absolute())
        return _open(config, config.settings())
    top = find_root(Path.cwd())
    around = configs_around(top, preload)
    found = _find_config(Path.cwd(), top, around, within=None)
    if found is None:
        project = open_project(Path.cwd(), Settings(), has_config=False)
    else:
        project = _open(found, found.settings())
    if not project.root.is_relative_to(top):
        # A site may be kept apart from its code, but the user must see what a command reads and writes.
        log.info("Working on %s, which the setting `repo` names.", project.root)
    return _restricted_by(project, _other_sites(project, found, around))


def untrusted_project(repo: Path | None, config_file: Path | None, preload: Sequence[str] = ()) -> Project:
    """Open what may be a stranger's repository: its settings supply no template and cannot lead out of it."""
    repo = repo and repo.resolve()
    if config_file:
        base = config_file.parent.resolve()
        top = repo or find_root(base)
        return _open_untrusted(read_config(base / config_file.name, within=top), top)
    top = repo or find_root(Path.cwd())
    around = configs_around(top, preload)
    found = _find_config(repo or Path.cwd(), top, around, within=top)
    if found:
        _refuse_variables(found)
        project = _open_untrusted(found, top)
    else:
        project = open_project(top, Settings(repo="."), has_config=False)
    others = _other_sites(project, found, around)
    for config in others:
        _refuse_variables(config)
    return _restricted_by(project, others)


def _find_config(start: Path, top: Path, around: list[SiteConfig], within: Path | None) -> SiteConfig | None:
    """Return the nearest mkdocs.yml from `start` up to `top`, else the repository's own site among `around`.

    With `within`, neither a link nor `INHERIT` may lead out of that folder.
    """
    if nearest := find_mkdocs_file(start, top):
        if within and not nearest.resolve().is_relative_to(within):
            raise SettingsError(f"{nearest} is a link that leaves {within}. To use it, name it with -f.")
        return read_config(nearest, within)
    if site := own_site(around, top):
        log.info("Using the settings of %s.", site.path.relative_to(top).as_posix())
    return site


def _refuse_variables(config: SiteConfig) -> None:
    """Stop if a file reads the environment into a setting that messages quote, which could print a secret."""
    if isinstance(config, MkDocsFile) and (quoted := config.quoted_variables()):
        raise SettingsError(
            f"{config.path} takes what it keeps back from the variable {quoted[0]}. This command lets no "
            "repository read your environment unasked. If you trust the file, name it with -f."
        )


def _open_untrusted(config: SiteConfig, top: Path) -> Project:
    """Open the project that a stranger's configuration describes, without its templates and within `top`."""
    settings = config.settings()
    root = (config.path.parent / settings.repo).resolve() if settings.repo else top
    if not root.is_relative_to(top):
        raise SettingsError(
            f"{config.path}: `repo: {settings.repo}` leads outside {top}. "
            "If you mean to publish that folder, give it as REPO and this file with -f."
        )
    for name in settings.rules:
        if not (config.path.parent / name).resolve().is_relative_to(top):
            raise SettingsError(
                f"{config.path}: `rules: {name}` leads outside {top}. If you trust the file, name it with -f."
            )
    if settings.templates:
        log.info(
            "%s: `templates` is not used here. `build` and `serve` take them as --templates.", config.path
        )
    settings = structs.replace(settings, repo=str(root), templates=None)
    usual_root = documented_root(config)
    if usual_root == root or usual_root != find_work_tree(root):
        return _open(config, settings)
    # The file's patterns start at the top of the repository, or were written for the folder that is built.
    exclusions = tuple(_exclusions_of(config, settings, [usual_root, root], root))
    return replace(_open(config, structs.replace(settings, exclude=())), exclusions=exclusions)


def _open(config: SiteConfig, settings: Settings) -> Project:
    """Open the project of one configuration, with its site's folders and unpublished pages."""
    base = config.path.parent
    if isinstance(config, SphinxFile):
        project = open_project(base, settings, has_config=keeps_state_beside(base))
    else:
        site, docs = config.folder("site_dir", "site"), config.folder("docs_dir", "docs")
        project = open_project(base, settings, repo_url=config.text("repo_url"), outputs=[site], docs=docs)
    return replace(project, configs=(config,), unpublished=tuple(config.unpublished(project.root)))


def _other_sites(project: Project, own: SiteConfig | None, around: list[SiteConfig]) -> list[SiteConfig]:
    """Return the further configurations that say what to keep back of this project."""
    root = project.root
    others = [config for config in around if not (own and config.path == own.path)]
    if own and own.has_plugin:
        # The wiki must equal the one in that site. So only another site of the very same folder counts too,
        # such as a conf.py beside a mkdocs.yml.
        is_nearest = own.path == find_mkdocs_file(Path.cwd(), root) or own.path.parent == root
        if is_nearest and isinstance(own, MkDocsFile):
            others = [config for config in others if isinstance(config, SphinxFile)]
        return [config for config in others if config.has_plugin and documented_root(config) == root]
    return [config for config in others if not config.has_plugin or _overlap(documented_root(config), root)]


def _overlap(one: Path, other: Path) -> bool:
    """True if one folder is the other, or lies inside it."""
    return one.is_relative_to(other) or other.is_relative_to(one)


def _restricted_by(project: Project, others: list[SiteConfig]) -> Project:
    """Add what other configurations keep back: files, source text and unpublished pages."""
    for config in others:
        project = replace(project, unpublished=(*project.unpublished, *config.unpublished(project.root)))
        if not config.has_plugin:
            continue
        theirs = config.settings()
        exclusions = _exclusions_of(config, theirs, [documented_root(config)], project.root)
        publish_source = project.settings.publish_source and theirs.publish_source
        if theirs.exclude or not theirs.publish_source:
            log.info("Keeping back what %s does.", config.path)
        project = replace(
            project,
            settings=structs.replace(project.settings, publish_source=publish_source),
            exclusions=(*project.exclusions, *exclusions),
            configs=(*project.configs, config),
        )
    return project


def _exclusions_of(
    config: SiteConfig, settings: Settings, bases: list[Path], root: Path
) -> Iterator[Exclusion]:
    """Yield the setting `exclude` as rules for paths below `root`. Its patterns start at one of `bases`."""
    bases = [base for base in bases if base.is_dir()]
    if not (settings.exclude and bases):
        return
    paths = []
    for base in bases:
        paths += take_listing(base).paths
    matches = read_patterns(settings.exclude, paths, bases[0]).matcher()
    for base in bases:
        if base in root.parents and matches(f"{root.relative_to(base).as_posix()}/"):
            raise SettingsError(
                f"{config.path} excludes all of {root}. To build it all the same, give it a mkdocs.yml of "
                "its own with the plugin, or name other settings with -f."
            )
        yield Exclusion(f"excluded in {config.path.name}", relocated(matches, base, root))
