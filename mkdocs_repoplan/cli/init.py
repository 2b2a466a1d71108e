"""`repoplan init`."""

import json
import os
import re
from pathlib import Path

import click
import yaml

from mkdocs_repoplan.cli.hosting import add_hosting
from mkdocs_repoplan.cli.plugin_entry import has_keys, with_plugin
from mkdocs_repoplan.cli.project_discovery import nearest_config, own_project
from mkdocs_repoplan.cli.site import STARTER, site_name
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.site_config.mkdocs_file import MkDocsFile, read_mkdocs_file
from mkdocs_repoplan.state import write_atomically

_CANONICAL_URL = "site_url: !ENV READTHEDOCS_CANONICAL_URL"


@click.command("init")
@click.option(
    "-f",
    "--config-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write or extend this file instead of the nearest mkdocs.yml.",
)
@click.option("--readthedocs", is_flag=True, help="Also write .readthedocs.yaml.")
@click.option("--github-pages", is_flag=True, help="Also write a workflow that publishes to GitHub Pages.")
@click.option("--continue-issue", is_flag=True, help="Also write a workflow that applies approved fix plans.")
@click.option("--pull-requests", is_flag=True, help="Also write a workflow that reports each one's impact.")
def command(config_file: Path | None, readthedocs: bool, **workflows: bool) -> None:
    """Write mkdocs.yml and docs/, or add the plugin to your mkdocs.yml and leave the rest as it is."""
    path = config_file or nearest_config()
    if path is None or _is_blank(path):
        path = _start_site(path, readthedocs=readthedocs)
    elif "repoplan" in (file := read_mkdocs_file(path)).plugins():
        click.echo(f"{path} already has the plugin.")
    else:
        _add_plugin(file)
        click.echo(f"Added the plugin to {path}.")
    file = read_mkdocs_file(path)
    docs = file.folder("docs_dir", "docs")
    if not docs.exists():
        # MkDocs stops without this folder, and git keeps no empty one.
        write_atomically(docs / ".gitkeep", b"")
        click.echo(f"Created {docs} for your own pages.")
    if readthedocs or any(workflows.values()):
        add_hosting(path, readthedocs=readthedocs, **workflows)
    if readthedocs and "site_url" not in file.values:
        click.echo(f"For the sitemap and the 404 page, add this line to {path}: {_CANONICAL_URL}")
    click.echo("Next, run `mkdocs serve` or `mkdocs build` beside it.", err=True)


def _start_site(path: Path | None, *, readthedocs: bool) -> Path:
    """Write a new configuration, by default at the repository's root, and return its path."""
    project = own_project(None)
    path = path or project.root / "mkdocs.yml"
    name = json.dumps(site_name(Run(project).inventory, project.root.name or "Wiki"), ensure_ascii=False)
    # A file without values may still hold comments.
    head = re.findall(r"#[^\r\n]*", _read_text(path)[0]) if path.exists() else []
    head.append(f"site_name: {name}")
    if readthedocs:
        head.append(_CANONICAL_URL)
    # MkDocs empties its output folder, so that must not be one that exists.
    site = "site"
    while os.path.lexists(path.parent / site):
        site = f"_{site}"
    if site != "site":
        head.append(f"site_dir: {site}  # `mkdocs build` empties this folder, and site/ is in use.")
    text = "\n".join([*head, "", STARTER.read_text("utf-8")])
    write_atomically(path.resolve(), text.encode(errors="replace"))
    click.echo(f"Wrote {path}. `mkdocs build` will write to {site}/, which git should ignore.")
    return path


def _add_plugin(file: MkDocsFile) -> None:
    """Add our entry to a configuration, keeping the file's layout, encoding and permissions."""
    text, encoding = _read_text(file.path)
    edited = with_plugin(text, file.values.get("plugins"))
    if edited is None:
        raise SettingsError(
            f"{file.path} cannot be edited safely. Add `repoplan` to its `plugins` yourself, or to the list "
            "that they come from through `INHERIT`, an alias or a tag."
        )
    target = file.path.resolve()
    mode = target.stat().st_mode
    write_atomically(target, edited.encode(encoding))
    target.chmod(mode)


def _is_blank(path: Path) -> bool:
    """True if a configuration is missing, or holds nothing but comments."""
    return not path.exists() or not (read_mkdocs_file(path).values or has_keys(_read_text(path)[0]))


def _read_text(path: Path) -> tuple[str, str]:
    """Return a valid YAML file's text as MkDocs reads it, with any byte order mark, and its encoding."""
    content = path.read_bytes()
    encoding = yaml.reader.Reader(content).encoding or "utf-8"
    return content.decode(encoding), encoding
