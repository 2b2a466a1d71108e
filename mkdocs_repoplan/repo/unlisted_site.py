"""Recognises our files in a site whose `.repoplan-site` is a plain marker and lists none.

Such a folder may hold the user's files as well as pages about source that has since been excluded, so it
can be neither emptied nor left alone. A file is ours if it has a name that only the build gives, or a
common name and our content. The next build writes a manifest, so these rules describe one fixed layout
and do not follow changes to the site.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

_COPIES = "assets/repoplan/copies-v1.json"
_PLACES = ("*", "wiki/*", "search/*", "assets/**/*")
_OUR_NAME = re.compile(
    r"""
    assets/repoplan/(repoplan\.css|repoplan\.js|worker\.js|withheld\.html|copies-v1\.json)
    | assets/repoplan/lines/[0-9a-f]+\.js
    | assets/repoplan/(source|images)/[a-z0-9-]+-[0-9a-f]{12}(-\d+)?\.\w+
    | assets/stylesheets/(main|palette)\.[0-9a-f]{8}\.min\.css(\.map)?
    | assets/javascripts/(bundle|workers/search)\.[0-9a-f]{8}\.min\.js(\.map)?
    | assets/javascripts/lunr/(tinyseg|wordcut|min/lunr\.[a-z.]+\.min)\.js
    | search/search_index\.(js|json)
    | sitemap\.xml\.gz
    """,
    re.VERBOSE,
)
_MATERIALS_ICON = "023854c43fc4b25b795ee4951c8019e3de0593ffeb6f918b5d1f2a9b47a57cfe"
_PAGE_NAME = re.compile(r"wiki/([\w-]+)\.html")
_SLUG = re.compile(rb'<div class="repoplan-page" data-slug="([^"]+)"')


def is_plain_marker(text: str) -> bool:
    """True for the text of a `.repoplan-site` that lists no files."""
    return text.strip() in ("", "Written by `repoplan build`, which empties this folder.")


def recognise_files(folder: Path) -> Iterator[str]:
    """Yield the paths in a site's folder that the build wrote."""
    copies = _recorded_copies(folder)
    for place in _PLACES:
        for file in sorted(folder.glob(place)):
            name = file.relative_to(folder).as_posix()
            is_readable = file.is_file() and not file.is_symlink() and os.access(file, os.R_OK)
            if is_readable and _is_ours(name, file, copies):
                yield name


def _is_ours(name: str, file: Path, copies: dict[str, str]) -> bool:
    if _OUR_NAME.fullmatch(name):
        return True
    if name in copies:
        return _sha256(file.read_bytes().replace(b"\r\n", b"\n")) == copies[name]
    if name == "assets/images/favicon.png":
        return _sha256(file.read_bytes()) == _MATERIALS_ICON
    if name == "sitemap.xml":
        # The site has no address, so its sitemap is empty.
        return b"<loc>" not in file.read_bytes()
    if name in ("index.html", "404.html"):
        return b"assets/repoplan/repoplan.js" in file.read_bytes()
    if page := _PAGE_NAME.fullmatch(name):
        return _is_page_named(page[1], file)
    return False


def _is_page_named(stem: str, file: Path) -> bool:
    """True for a generated page under its own name. A copy under another name is the user's."""
    found = _SLUG.search(file.read_bytes())
    if not found:
        return False
    slug = found[1].decode(errors="replace")
    return stem in (slug, f"{slug}_") or (stem, slug) == ("index", "overview")


def _recorded_copies(folder: Path) -> dict[str, str]:
    """Return the digests of llms.txt and of the pages' Markdown copies, by path."""
    try:
        return msgspec.json.decode((folder / _COPIES).read_bytes(), type=dict[str, str])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
