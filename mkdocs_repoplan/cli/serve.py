"""`repoplan serve`."""

import os
import socket
from collections.abc import Callable
from dataclasses import replace

import click
from msgspec import structs

from mkdocs_repoplan.cli.build import wiki_options
from mkdocs_repoplan.cli.site import serve_site
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.project import Project


def _address(context: click.Context, option: click.Parameter, text: str) -> tuple[str, int]:
    """Parse the value of `--dev-addr` into host and port. A pasted URL will do too."""
    host, _, port = text.strip().lower().removeprefix("http://").rstrip("/").rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise click.BadParameter(f"{text!r} has no port from 0 to 65535. Write it like 127.0.0.1:8000.")
    return host.strip("[]") or "127.0.0.1", int(port)


@click.command("serve")
@click.option(
    "-a",
    "--dev-addr",
    "address",
    metavar="HOST:PORT",
    default="127.0.0.1:8000",
    show_default=True,
    callback=_address,
    help="Listen here. Port 0 takes a free one.",
)
@click.option("--llm-on-serve", is_flag=True, help="Call the model at the start and after each save.")
@wiki_options
def command(open_project: Callable[[], Project], address: tuple[str, int], llm_on_serve: bool) -> None:
    """Serve a wiki of REPO, a folder or a git URL, and reload the browser whenever its files change.

    No hook, plugin, template or code of the repository is run, and only the cache is written.
    """

    def current_project() -> Project:
        project = open_project()
        llm = structs.replace(project.settings.llm, on_serve=llm_on_serve)
        return replace(project, settings=structs.replace(project.settings, llm=llm))

    serve_site(current_project, address[0], _free_port(*address))


def _free_port(host: str, port: int) -> int:
    """Return the port to listen on, which the system picks for 0. A busy one fails before the first build."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise SettingsError(f"Cannot listen on {host}:{port} ({cause}). Name another with -a.") from None
