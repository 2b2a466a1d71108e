"""A MkDocs site that we configure ourselves: its name, its build and its server."""

import contextlib
import html
import logging
import re
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote

from mkdocs_repoplan.cli.site_folder import replacing_site
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.model import DocumentKind, Inventory

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

    from mkdocs_repoplan.plugin import RepoplanPlugin

STARTER = Path(__file__).with_name("starter.yml")
"""All of a configuration but its name. It has no `repo_url`, with which Material calls the forge's API."""
_ENGLISH_SEARCH = {"lang": "en", "separator": r"[\s\-]+", "pipeline": ["stopWordFilter"]}
"""Material's defaults, which it would compile two templates to look up."""
_ROLE_NAMES = ("api", "app", "backend", "cli", "client", "core", "framework", "panel", "server", "web")
"""A package with such a name is known only together with its owner's."""


def site_name(inventory: Inventory, default: str = "Wiki") -> str:
    """Return what the project calls itself, escaped, because themes write the name as it is."""
    names = (manifest.name for manifest in inventory.manifests if "/" not in manifest.path)
    # A Go module is named by its address, which may end in its major version.
    # The root of a workspace takes a suffix, which leaves the plain name to its main package.
    name = next(filter(None, names), "")
    *owners, name = re.sub(r"(/v\d+|-parent|-root|-monorepo)$", "", name).split("/")
    if owners and name in _ROLE_NAMES:
        name = f"{owners[-1].lstrip('@')} {name}"
    if not name and (readme := inventory.documents.get(DocumentKind.README)):
        from mkdocs_repoplan.markup import read_document

        parts = read_document(readme, inventory.text(readme)).parts
        name = next((part.title for part in parts[:2] if part.level), "")
        name = re.sub(r"^(?:What is|About|Welcome to) (.+?)[?!]?$", r"\1", name)
    return html.escape(name or unquote((inventory.remote or "").rpartition("/")[2]) or default)


def build_site(project: Project, folder: Path, *, strict: bool) -> None:
    """Build the wiki alone into a claimed folder. If that fails, the last site stays."""
    with replacing_site(folder, project) as new:
        from mkdocs.commands.build import build

        no_docs = new.folder.with_name("docs")  # MkDocs insists on a folder of pages.
        no_docs.mkdir()
        config = _configure(project, new.folder, str(no_docs), strict=strict)
        plugin = _plugin(config)
        plugin.last_site = new.last_files()
        try:
            build(config)
        finally:
            plugin.on_shutdown()
        new.digests = plugin.source_files


def serve_site(open_project: Callable[[], Project], host: str, port: int) -> None:
    """Serve the wiki alone until the user stops it. The project is opened anew for each build."""
    from mkdocs.commands.build import build
    from mkdocs.livereload import LiveReloadServer

    def rebuild() -> None:
        _plugin(config).project = open_project()
        build(config, serve_url=server.url)

    # SIGTERM acts like Ctrl-C, so that the temporary site is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory() as no_docs,
        tempfile.TemporaryDirectory(prefix="repoplan-") as scratch,
    ):
        folder = Path(scratch, "site")
        server = LiveReloadServer(rebuild, host, port, str(folder))
        config = _configure(open_project(), folder, no_docs)
        config.plugins.on_startup(command="serve", dirty=False)
        try:
            build(config, serve_url=server.url)
            # The server makes pages reload only if it watches something itself.
            server.watch(no_docs)
            config.plugins.on_serve(server, config=config, builder=rebuild)
            # Show the server's line with the address, but not the one that names our temporary folder.
            logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
            logging.getLogger("mkdocs.livereload").addFilter(lambda line: "Watching paths" not in line.msg)
            server.serve()  # type: ignore[no-untyped-call]
        finally:
            server.shutdown()
            config.plugins.on_shutdown()


def _configure(project: Project, folder: Path, no_docs: str, *, strict: bool = False) -> "MkDocsConfig":
    """Return MkDocs' configuration for the wiki alone, built into `folder`. `no_docs` is an empty folder."""
    from mkdocs.config import load_config

    config = load_config(
        str(STARTER),
        site_name="Wiki",
        docs_dir=no_docs,
        site_dir=str(folder),
        strict=strict,
        # Links then work from disk as well as from a server.
        use_directory_urls=False,
        plugins=[{"search": _ENGLISH_SEARCH}, "repoplan"],
    )
    plugin = _plugin(config)
    plugin.project = project
    config.plugins.events["pre_build"].append(
        lambda config: config.update(site_name=site_name(plugin.run.inventory))
    )
    return config


def _plugin(config: "MkDocsConfig") -> "RepoplanPlugin":
    return cast("RepoplanPlugin", config.plugins["repoplan"])
