"""`repoplan scan`."""

from pathlib import Path

import click

from mkdocs_repoplan.cli.output import count, json_option, print_json, print_table
from mkdocs_repoplan.cli.project import config_option, own_project
from mkdocs_repoplan.pipeline import Run


@click.command("scan")
@config_option
@json_option
def command(config_file: Path | None, as_json: bool) -> None:
    """List each file with its role and language, or with the reason why it is skipped."""
    inventory = Run(own_project(config_file)).inventory
    files, skipped = inventory.files.values(), inventory.skipped
    if as_json:
        print_json(
            {
                "files": [{"path": f.path, "language": f.language, "role": f.role} for f in files],
                "skipped": [{"path": s.path, "reason": s.reason} for s in skipped],
            }
        )
        return
    print_table(
        [(file.role, file.language, file.path) for file in files]
        + [("skipped", "", f"{file.path} ({file.reason})") for file in skipped]
    )
    click.echo(f"{count(len(files), 'file')} used, {len(skipped)} skipped.", err=True)
