"""Writes what pages refer to: source text and pictures, as static files that no theme has to build."""

import base64
import json
import logging
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec

from mkdocs_repoplan.graph import workers
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.repo.output_folder import content_digest
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.site.links import (
    PREVIEWS,
    SCRIPT,
    SOURCES,
    STYLESHEET,
    WITHHELD,
    Links,
    Site,
    image_url,
    preview_url,
    source_url,
)
from mkdocs_repoplan.site.page_size import escaped_source
from mkdocs_repoplan.site.render import Renderer
from mkdocs_repoplan.site.templates import environment

log = logging.getLogger(__name__)

Digests = Mapping[str, str]
"""The digest of each of some files of a site, by URL."""

_PREVIEW_LINES = 200
"""The most lines of one citation that its preview shows."""
_PARALLEL_BYTES = 3_000_000
"""Less source than this is published faster than workers start."""


def bundles(site: Site, *, is_searched: bool) -> dict[str, tuple[str, ...]]:
    """Return the site's one stylesheet and one script, each with the files in templates/ that make it up."""
    previews = ("highlight.js", "preview.js") if site.publish_source else ()
    search = ("search.js", "search_ranking.js", "search_results.js") if is_searched else ()
    scripts = ("navigation.js", "scheme.js", *previews, *search, "diagram.js")
    return {STYLESHEET: ("repoplan.css", "diagram.css"), SCRIPT: scripts}


def write_assets(site: Site, renderer: Renderer, folder: Path, present: Digests) -> Digests:
    """Write what the site's links lead to, once all are made. Return its source pages and previews.

    `present` are files that exist already, in `folder` or in a site that it will be merged into. A source
    page or preview that is still right is not written. One that no link leads to is removed from `folder`.
    """
    for path, content in pictures(site):
        _write(folder, image_url(path), content)
    if site.sources and not site.publish_source:
        _write(
            folder, WITHHELD, _source_page(Links(site, WITHHELD), renderer, path="").encode(errors="replace")
        )
    published = write_sources(site, renderer, folder, present)
    for url in present.keys() - published.keys():
        if url.startswith((SOURCES, PREVIEWS)):
            (folder / url).unlink(missing_ok=True)
    return published


def write_sources(site: Site, renderer: Renderer, folder: Path, present: Digests) -> Digests:
    """Write the source pages and previews that are not `present`, and return all that the site needs.

    The cache keeps only their digests, as they weigh three times as much as the source itself.
    """
    cache, files = site.inventory.cache, site.inventory.files
    by_script: dict[str, list[str]] = defaultdict(list)
    for path in sorted(site.sources | site.cited.keys()) if site.publish_source else ():
        by_script[preview_url(path)].append(path)
    published: dict[str, str] = {}
    missing = []
    for paths in by_script.values():
        known = cache.get(_key(site, renderer, paths), dict[str, str])
        if known and known.items() <= present.items():
            published |= known
        else:
            missing.append(paths)
    size = sum(files[path].size for paths in missing for path in paths if path in files)
    heavy = workers.can_share_memory() and size > _PARALLEL_BYTES
    publish = partial(_write_group, site, renderer, folder)
    for written in workers.each(publish, missing, "Publishing sources", cache, heavy=heavy):
        published |= written
    return published


def link_sources(last: Path, folder: Path) -> Digests:
    """Give a new site the source pages and previews of the last, as hard links, and return them."""
    digests = {}
    for inner in SOURCES, PREVIEWS:
        with suppress(OSError):
            files = list((last / inner).iterdir())
            (folder / inner).mkdir(parents=True)
            for file in files:
                digest = content_digest(file.read_bytes())
                (folder / inner / file.name).hardlink_to(file)
                digests[inner + file.name] = digest
    return digests


def remove_sources(folder: Path) -> None:
    """Remove all source pages and previews."""
    for url in SOURCES, PREVIEWS:
        shutil.rmtree(folder / url, ignore_errors=True)


def _key(site: Site, renderer: Renderer, paths: list[str]) -> object:
    """Return all that the source pages and previews of these files depend on."""
    key: list[object] = ["sources", renderer.version]
    for path in paths:
        file = site.inventory.files.get(path)
        key += path, file and file.digest, path in site.sources, sorted(site.cited.get(path, ()))
    return key


def _write_group(site: Site, renderer: Renderer, folder: Path, paths: list[str]) -> Digests:
    """Write the source pages and the previews of the files that share a script."""
    texts: dict[str, str] = {}
    previews = {}
    for path in paths:
        lines = source_lines(site.inventory, path)
        if path in site.sources:
            texts.update(_source_pages(site, renderer, path, lines))
        if path in site.cited:
            previews[path] = _previewed(lines, site.cited[path])
    if previews:
        # A script, because a page that is opened from disk may not fetch data.
        texts[preview_url(paths[0])] = f"repoplanLines({_ascii_json(previews)});\n"
    digests = {}
    for url, text in texts.items():
        content = text.encode(errors="replace")
        _write(folder, url, content)
        digests[url] = content_digest(content)
    return site.inventory.cache.put(_key(site, renderer, paths), digests)


def _ascii_json(value: object) -> str:
    """Return JSON that reads the same in any encoding. Most source is ASCII, and takes the quick way."""
    with suppress(UnicodeError):
        return msgspec.json.encode(value).decode("ascii")
    return json.dumps(value, separators=(",", ":"))


def pictures(site: Site) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content to publish of each picture that a page shows."""
    for path in sorted(site.images):
        try:
            content = (site.inventory.root / path).read_bytes()
        except FileNotFoundError:
            log.info("The picture %s vanished while the wiki was made.", path)
        else:
            yield path, _without_scripts(content) if path.lower().endswith(".svg") else content


def _without_scripts(svg: bytes) -> bytes:
    """Wrap an SVG as an image inside one of ours. Opened by itself, it would run its scripts."""
    from bs4 import BeautifulSoup, XMLParsedAsHTMLWarning

    # Only the root's size is read, and HTML's parser forgives a broken picture.
    with warnings.catch_warnings(action="ignore", category=XMLParsedAsHTMLWarning):
        root = BeautifulSoup(decode(svg), "html.parser").svg
    template = environment(None).get_template("export/picture.svg.jinja")
    return template.render(root=root.attrs if root else {}, data=base64.b64encode(svg).decode()).encode()


def _previewed(lines: list[str], ranges: Iterable[tuple[int, int]]) -> dict[int, str]:
    """Return the lines that previews show, by number: the start of a long range, and nothing uncited."""
    shown: set[int] = set()
    for start, end in ranges:
        shown.update(range(start, end + 1)[:_PREVIEW_LINES])
    return {number: lines[number - 1] for number in sorted(shown) if 1 <= number <= len(lines)}


def _source_pages(site: Site, renderer: Renderer, path: str, lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the URL and the HTML of each part of a file."""
    bounds = pairwise([*site.first_lines(path), len(lines) + 1])
    # The numbers of the lines on each source page, by its URL.
    parts = {source_url(path, number): range(*bound) for number, bound in enumerate(bounds, 1)}
    escaped = escaped_source(lines).split("\n")
    for url, own in parts.items():
        links = Links(site, url)
        page = _source_page(
            links,
            renderer,
            path=path,
            escaped_lines=list(zip(own, escaped[own.start - 1 :], strict=False)),
            ranges=sorted(cited for cited in site.cited.get(path, ()) if cited[0] in own),
            own=own,
            parts={links.to(other): numbers for other, numbers in parts.items()},
        )
        yield url, page


def _source_page(links: Links, renderer: Renderer, **values: object) -> str:
    """Render source.html.jinja for the URL that `links` stand on."""
    urls = {"home": links.to("index.html"), "style": links.to(STYLESHEET), "script": links.to(SCRIPT)}
    return renderer.asset("source.html.jinja", **urls, **values)


def _write(folder: Path, url: str, content: bytes) -> None:
    """Write a new file, as one that is in its place may be a hard link into the last site."""
    file = folder / url
    try:
        stream = file.open("xb")
    except (FileNotFoundError, FileExistsError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        stream = file.open("xb")
    with stream:
        stream.write(content)
