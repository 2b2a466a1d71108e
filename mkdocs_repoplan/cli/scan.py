"""`repoplan scan`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import count, json_option, print_json, print_table
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.listing import take_listing


@click.command("scan")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """List each file with its role and language, or with the reason why it is skipped."""
    project = own_project(config_file)
    inventory = Run(project.in_progress()).inventory
    kept_back = _kept_from_the_wiki(project)
    files, skipped = inventory.files.values(), inventory.skipped
    if as_json:
        print_json(
            {
                "files": [{"path": f.path, "language": f.language, "role": f.role} for f in files],
                "kept_back": [
                    {"path": f.path, "reason": kept_back[f.path]} for f in files if f.path in kept_back
                ],
                "skipped": [{"path": s.path, "reason": s.reason} for s in skipped],
            }
        )
        return
    rows = []
    for file in files:
        note = f" (not in the wiki: {kept_back[file.path]})" if file.path in kept_back else ""
        rows.append((str(file.role), file.language, file.path + note))
    print_table(rows + [("skipped", "", f"{file.path} ({file.reason})") for file in skipped])
    click.echo(f"{count(len(files), 'file')} used, {len(skipped)} skipped.", err=True)


def _kept_from_the_wiki(project: Project) -> dict[str, str]:
    """Return the reason for each file that only the tools for work in progress may read."""
    listing = take_listing(
        project.root, outputs=project.outputs, exclusions=project.unpublished, scope=project.scope
    )
    return {skipped.path: skipped.reason for skipped in listing.skipped if skipped.kept_back}
