"""`repoplan mcp`."""

from importlib.util import find_spec
from pathlib import Path

import click

from mkdocs_repoplan.cli.project_discovery import config_option, untrusted_project
from mkdocs_repoplan.errors import RepoplanError


@click.command("mcp")
@click.argument("repo", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@config_option
def command(repo: Path | None, config_file: Path | None) -> None:
    """Answer a coding agent's questions about REPO, or the repository around you, over stdio.

    The agent starts this command. It calls no model, and writes nothing but the cache.
    """
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise RepoplanError(
            "This command needs version 2 of the MCP SDK, which is the extra `mcp`. "
            "Install it beside repoplan: pip install 'mcp>=2.4,<3'"
        )
    if not (repo or config_file) and Path.cwd() in (Path.home(), Path(Path.cwd().anchor)):
        raise RepoplanError(f"The agent started this in {Path.cwd()}. Name the repository: repoplan mcp REPO")
    from mkdocs_repoplan.mcp.server import make_server
    from mkdocs_repoplan.mcp.workspace import Workspace
    from mkdocs_repoplan.plugin.watcher import Watcher

    workspace = Workspace(
        lambda: untrusted_project(repo, config_file), lambda project: Watcher(project).has_changed
    )
    make_server(workspace).run()
