"""`repoplan build`."""

from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs

from mkdocs_repoplan.cli.model import ModelFlags, model_options, with_model, without_own_model
from mkdocs_repoplan.cli.project import config_option, untrusted_project
from mkdocs_repoplan.cli.site import build_site, claim_default_folder, claim_folder

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command("build")
@click.argument("repo", required=False, type=_FOLDER)
@click.option(
    "-d",
    "--site-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the site here instead of .repoplan/site.",
)
@click.option("--strict", is_flag=True, help="Fail on a warning.")
@click.option("--templates", type=_FOLDER, help="A folder of templates that override ours.")
@click.option("--no-source", is_flag=True, help="Keep the text of source files out of the site.")
@model_options
@config_option
def command(
    repo: Path | None,
    site_dir: Path | None,
    strict: bool,
    templates: Path | None,
    no_source: bool,
    llm: ModelFlags,
    config_file: Path | None,
) -> None:
    """Build a wiki of the folder REPO, or of the repository around you, and print the path of its first page.

    No hook, plugin, template or code of the repository is run, and no model that it names is called.
    """
    project = with_model(without_own_model(untrusted_project(repo, config_file)), llm)
    folder = claim_folder(site_dir, project) if site_dir else claim_default_folder(project)
    project = replace(project, outputs=(*project.outputs, folder), templates=templates)
    if no_source:
        project = replace(project, settings=structs.replace(project.settings, publish_source=False))
    build_site(project, folder, strict=strict)
    click.echo(folder / "index.html")
