"""Writes what pages refer to: source text and pictures, as static files that no theme has to build."""

import logging
import shutil
from pathlib import Path

from mkdocs_repoplan.progress import track
from mkdocs_repoplan.wiki.citations import source_lines
from mkdocs_repoplan.wiki.links import STYLESHEET, Links, Site, image_url, source_url
from mkdocs_repoplan.wiki.render import Renderer

log = logging.getLogger(__name__)


def write_assets(site: Site, renderer: Renderer, folder: Path) -> None:
    """Write the files that links of the site lead to. Call it after the last page is rendered."""
    for path in track(sorted(site.sources), "Publishing sources"):
        links = Links(site, source_url(path))
        lines = list(enumerate(source_lines(site.inventory, path), 1))
        text = renderer.asset(
            "source.html.jinja",
            path=path,
            lines=lines,
            home=links.to("index.html"),
            style=links.to(STYLESHEET),
        )
        _place(folder, links.here).write_bytes(text.encode(errors="replace"))
    for path in sorted(site.images):
        try:
            shutil.copyfile(site.inventory.root / path, _place(folder, image_url(path)))
        except FileNotFoundError:
            log.info("The picture %s vanished during the build.", path)


def _place(folder: Path, url: str) -> Path:
    file = folder / url
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
