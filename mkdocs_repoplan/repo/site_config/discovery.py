"""Finds the configurations of a repository's sites, wherever it keeps them."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.git import find_root, find_work_tree
from mkdocs_repoplan.repo.listing import find_files
from mkdocs_repoplan.repo.site_config.mkdocs_file import CONFIG_NAMES, MkDocsFile, read_mkdocs_file
from mkdocs_repoplan.repo.site_config.sphinx_file import CONFIG_NAME, SphinxFile, read_sphinx_file

SiteConfig = MkDocsFile | SphinxFile

_USUAL_NAMES = (*CONFIG_NAMES, CONFIG_NAME)
# Also variants such as mkdocs.public.yml, which their owners name with -f.
_ANY_NAME = ("mkdocs*.yml", "mkdocs*.yaml", "properdocs.yml", "properdocs.yaml", CONFIG_NAME)
_MANUAL_FOLDERS = ("doc", "docs")
# Also in UTF-16, since a file that cannot be read is not decoded.
_NAMES_US = re.compile(rb"repoplan|r\0e\0p\0o\0p\0l\0a\0n")
_SEARCHED_BYTES = 1_000_000


def read_config(path: Path, within: Path | None = None) -> SiteConfig:
    """Read a mkdocs.yml or a conf.py. With `within`, what it inherits must lie in that folder."""
    return read_sphinx_file(path) if path.suffix == ".py" else read_mkdocs_file(path, within)


def documented_root(config: SiteConfig) -> Path:
    """Return the folder that a site's own build documents."""
    repo = config.repo()
    return (config.path.parent / repo).resolve() if repo else find_root(config.path.parent)


def configs_around(folder: Path, preload: Sequence[str] = ()) -> list[SiteConfig]:
    """Return every configuration in the repository that `folder` belongs to, shallowest first.

    One that cannot be read is passed over, as it may be a template or a test's sample, unless it
    names us or is the manual's: then it may keep something back. `preload` is for `find_files`.
    """
    top = find_work_tree(folder)
    configs = []
    for path in sorted(set(_candidates(folder, top, preload)), key=lambda path: (len(path.parts), path)):
        within = top or (folder if path.is_relative_to(folder) else path.parents[1])
        if not (os.path.isfile(path) and path.resolve().is_relative_to(within)):  # noqa: PTH113
            continue
        try:
            configs.append(read_config(path, within))
        except (SettingsError, OSError):
            if _names_us(path) or _is_manual(path, top or folder):
                raise
    return configs


def own_site(configs: list[SiteConfig], top: Path) -> SiteConfig | None:
    """Choose the configuration of the repository's own site, as opposed to an example's or a package's."""
    inside = [config for config in configs if config.path.is_relative_to(top)]
    usual = [config for config in inside if config.path.name in _USUAL_NAMES]
    ours = [config for config in usual if config.has_plugin and documented_root(config) == top]
    # Where both hosts have our plugin, MkDocs' settings count.
    ours = [config for config in ours if isinstance(config, MkDocsFile)] or ours
    found = ours or [config for config in usual if not config.has_plugin and _is_manual(config.path, top)]
    if len(found) > 1 and len(found[0].path.parts) == len(found[1].path.parts):
        raise SettingsError(
            f"Both {found[0].path} and {found[1].path} document this repository. Name one with -f."
        )
    return next(iter(found), None)


def _candidates(folder: Path, top: Path | None, preload: Sequence[str]) -> Iterator[Path]:
    """Yield the paths where a configuration may be. Some do not exist, and some come twice.

    `top` is the git work tree around `folder`, if there is one.
    """
    start = top or folder
    yield from (start / path for path in find_files(start, _ANY_NAME, preload))
    # Git may ignore a configuration. Without git, the folder may be part of a larger project.
    places = [start] if top else [folder, *folder.parents[:-1]]
    for above in places:
        for name in _USUAL_NAMES:
            yield from (above / inner / name for inner in ("", *_MANUAL_FOLDERS))
    for name in CONFIG_NAMES:
        yield from start.glob(f"*/{name}")


def _is_manual(path: Path, top: Path) -> bool:
    """True for a mkdocs.yml in `doc/` or `docs/` at the top of the repository."""
    folder = path.parent
    return path.name in CONFIG_NAMES and folder.parent == top and folder.name.lower() in _MANUAL_FOLDERS


def _names_us(path: Path) -> bool:
    """True if the word `repoplan` stands anywhere in a file."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_NAMES_US.search(file.read(_SEARCHED_BYTES)))
    return False
