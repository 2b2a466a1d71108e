"""The Sphinx extension: adds the wiki's pages to a project, and never writes to its source folder.

`build` renders the pages when the builder starts. Sphinx reads an empty document for each (`stubs`),
into which `doctree` puts the page. `toctrees` adds them to the navigation, and `citations` handles the
citations in the user's own documents. `project` reads the settings.
"""

from importlib.metadata import version

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.sphinx.build import SphinxBuild
from mkdocs_repoplan.sphinx.citations import CitationRole, CitationTracker
from mkdocs_repoplan.sphinx.project import declare_settings, open_sphinx_project, reported
from mkdocs_repoplan.sphinx.stubs import SUFFIX, StubParser
from mkdocs_repoplan.sphinx.toctrees import Toctrees

__all__ = ["setup"]

_BEFORE_SPHINX, _AFTER_OTHERS = 400, 800
"""Priorities of event handlers. Lower ones run first, and the default is 500."""


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the extension. Sphinx calls this."""
    app.require_sphinx((7, 4))
    declare_settings(app)
    app.add_source_suffix(SUFFIX, StubParser.supported[0])
    app.add_source_parser(StubParser)
    app.add_role("repoplan", CitationRole())
    app.connect("config-inited", _leave_out_maps)
    # Others, such as autosummary, make source files at this event.
    app.connect("builder-inited", _start, _AFTER_OTHERS)
    return {"version": version("mkdocs-repoplan"), "env_version": 2, "parallel_read_safe": True}


def _leave_out_maps(app: Sphinx, config: Config) -> None:
    """Keep the directory maps, which are Markdown files, from becoming pages."""
    config.exclude_patterns = [*config.exclude_patterns, MAP_NAME, f"**/{MAP_NAME}"]


def _start(app: Sphinx) -> None:
    """Render the wiki, and connect the handlers that need it."""
    with reported():
        build = SphinxBuild(app, open_sphinx_project(app))
    toctrees, citations = Toctrees(app, build), CitationTracker(build)
    # Sphinx collects titles and toctrees at this event, so ours must be there by then.
    for handler in (toctrees.note, citations.note, build.fill, toctrees.join):
        app.connect("doctree-read", handler, _BEFORE_SPHINX)
    app.connect("env-get-outdated", build.outdated)
    app.connect("env-merge-info", toctrees.merge)
    app.connect("env-merge-info", citations.merge)
    app.connect("env-updated", toctrees.update, _BEFORE_SPHINX)
    app.connect("env-updated", citations.update)
    app.connect("doctree-resolved", citations.show)
    app.connect("html-page-context", build.hide_source_links, _AFTER_OTHERS)
    app.connect("build-finished", build.finish)
