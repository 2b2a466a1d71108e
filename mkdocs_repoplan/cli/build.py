"""`repoplan build`, and the arguments that `repoplan serve` shares with it."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from mkdocs_repoplan.cli.clone import local_copy, parse_remote
from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, with_model, without_own_model
from mkdocs_repoplan.cli.project_discovery import config_option, untrusted_project
from mkdocs_repoplan.cli.site import build_site
from mkdocs_repoplan.cli.site_folder import claim_default_folder, claim_folder
from mkdocs_repoplan.project import Project

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def wiki_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command REPO and the flags about its wiki, which reach it as a function that opens it.

    It is a function because `serve` opens the project anew for each build, to follow changed settings.
    """

    @click.argument("repo", required=False, type=click.Path(readable=False))
    @click.option("--templates", type=_FOLDER, help="A folder of templates that override ours.")
    @click.option("--no-source", is_flag=True, help="Keep the text of source files out of the site.")
    @model_options
    @config_option
    @functools.wraps(command)
    def gathered(
        repo: str | None,
        templates: Path | None,
        no_source: bool,
        llm: ModelFlags,
        config_file: Path | None,
        **others: Any,
    ) -> None:
        folder = None if repo is None else _folder_of(repo)

        def open_project() -> Project:
            project = untrusted_project(folder, config_file, preload=["mkdocs.commands.build"])
            project = with_model(without_own_model(project), llm)
            settings = project.settings
            settings = structs.replace(settings, publish_source=settings.publish_source and not no_source)
            return replace(project, settings=settings, templates=templates)

        command(open_project, **others)

    return gathered


def _folder_of(repo: str) -> Path:
    """Return the folder that the argument REPO names, cloning it first if it is a URL."""
    remote = parse_remote(repo)
    # `host:path` may also be the name of a folder, which then comes first.
    if remote and (remote.login or "://" in repo or not Path(repo).exists()):
        return local_copy(remote)
    if ":" in repo and not Path(repo).exists():
        raise click.BadParameter(
            f"{re.sub(r'.*@', '', repo)!r} is no folder, and no git URL such as "
            "https://host/owner/name, git@host:owner/name or file:///path.",
            param_hint="REPO",
        )
    return Path(str(_FOLDER.convert(repo, None, None)))


@click.command("build")
@click.option(
    "-d",
    "--site-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the site here instead of .repoplan/site.",
)
@click.option("--strict", is_flag=True, help="Fail on a warning.")
@wiki_options
def command(open_project: Callable[[], Project], site_dir: Path | None, strict: bool) -> None:
    """Build a wiki of REPO, a folder or a git URL, and print the path of its first page.

    The default is the repository around you. No hook, plugin, template or code of the repository is run,
    and no model that it names is called.
    """
    project = open_project()
    folder = claim_folder(site_dir, project) if site_dir else claim_default_folder(project)
    build_site(project, folder, strict=strict)
    click.echo(folder / "index.html")
