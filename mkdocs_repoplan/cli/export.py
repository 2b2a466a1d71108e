"""`repoplan export`."""

from html import unescape
from pathlib import Path

import click

from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.cli.site import site_name
from mkdocs_repoplan.pages.usage import report_prose
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.forge import find_forge
from mkdocs_repoplan.site.export.folder import store
from mkdocs_repoplan.site.export.pages import Export


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--github-wiki", is_flag=True, help="Write Home, _Sidebar, and links without `.md`.")
@click.option("--no-source", is_flag=True, help="Keep the text of source files out of the export.")
@config_option
def command(folder: Path, github_wiki: bool, no_source: bool, config_file: Path | None) -> None:
    """Write the wiki into DIR as portable Markdown with its images. No model is called.

    Only files that an earlier export wrote, and that are unchanged since, are replaced or removed.
    """
    project = own_project(config_file)
    run = Run(project, dry_run=True, use_model=False)
    wiki = run.explained()
    report_prose(wiki)
    export = Export(
        wiki.pages,
        run.inventory,
        find_forge(run.inventory, project.repo_url, project.settings),
        publish_source=project.settings.publish_source and not no_source,
        github_wiki=github_wiki,
    )
    files = export.files(unescape(site_name(run.inventory)))
    with project.state.locked(folder.resolve()):
        store(files, folder, project.state.drafts())
    click.echo(folder.resolve())
