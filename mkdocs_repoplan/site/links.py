"""The one place where slugs and paths become URLs.

Asking for a link also records, in the `Site`, what it leads to. At the end of a build, `assets` publishes
just those files and lines. So a file that no page refers to never reaches the site.
"""

import bisect
import hashlib
import posixpath
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import quote

from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.forge import Forge
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.page_size import source_page_starts
from mkdocs_repoplan.state import portable

ASSETS = "assets/repoplan"
STYLESHEET = f"{ASSETS}/repoplan.css"
SCRIPT = f"{ASSETS}/repoplan.js"
WORKER = f"{ASSETS}/worker.js"
SEARCH_INDEX = f"{ASSETS}/search-index.js"
SOURCES, PREVIEWS = f"{ASSETS}/source/", f"{ASSETS}/lines/"
WITHHELD = f"{ASSETS}/withheld.html"
"""Where citations lead in a site that publishes no source and has no forge."""

CodeAddress = str | tuple[int, ...]
"""A link to lines of a file at the forge or, failing that, the first line of each of its source pages."""


@dataclass(frozen=True)
class Site:
    """Where things are in a built site. URLs here start at its root, without a slash."""

    inventory: Inventory
    forge: Forge | None
    pages: Mapping[str, str]
    """The URL of each wiki page, by slug."""
    documents: Mapping[str, str] = field(default_factory=dict)
    """The URL of the page that shows a document of the repository, by its path."""
    publish_source: bool = True
    """Whether the site may hold the text of files."""
    cited: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    """The first and last line of each citation, by path. Grows as links are made."""
    sources: set[str] = field(default_factory=set)
    """The files whose source page some link leads to. Grows in the same way."""
    images: set[str] = field(default_factory=set)
    """The pictures that some page shows. Grows in the same way."""
    _first_lines: dict[str, Sequence[int]] = field(default_factory=dict)
    _addresses: dict[str, CodeAddress] = field(default_factory=dict)

    def first_lines(self, path: str) -> Sequence[int]:
        """Return the number of the line at which each of a file's source pages starts."""
        if path not in self._first_lines:
            self._first_lines[path] = source_page_starts(self.inventory, path)
        return self._first_lines[path]

    def address(self, path: str) -> CodeAddress:
        """Return all that decides where the citations of a file lead, beside their own lines."""
        if path not in self._addresses:
            at_forge = self.forge and self.forge.link(path, 1, 2)
            self._addresses[path] = at_forge or tuple(self.first_lines(path) if self.publish_source else ())
        return self._addresses[path]

    def cite_again(self, path: str, ranges: Collection[tuple[int, int]]) -> None:
        """Record what `Links.citation` would for each range or, with none, `Links.definition`."""
        if ranges:
            self.cited.setdefault(path, set()).update(ranges)
        if not isinstance(self.address(path), str):
            self.sources.add(path)


@dataclass(frozen=True)
class Links:
    """URLs as seen from one page. They are relative, so the site works under any path and from disk."""

    site: Site
    here: str
    """The URL of the page that the links stand on."""

    def to(self, url: str) -> str:
        """Make a URL of the site relative: from `wiki/cart/`, `assets/a.css` is `../../assets/a.css`."""
        depth = self.here.removeprefix("./").count("/")
        return ("../" * depth + url.removeprefix("./")) or "./"

    def page(self, slug: str) -> str:
        return self.to(self.site.pages[slug])

    def citation(self, citation: Citation) -> str:
        """Lead to the forge where it shows these very lines, else to the source inside the site."""
        self.site.cited.setdefault(citation.path, set()).add((citation.start, citation.end))
        forge = self.site.forge
        at_forge = forge and forge.link(citation.path, citation.start, citation.end)
        return at_forge or self._source(citation.path, f"#L{citation.start}-L{citation.end}", citation.start)

    def definition(self, citation: Citation) -> str:
        """Lead to a definition as `citation` does, but publish no preview and mark only its first line."""
        forge = self.site.forge
        at_forge = forge and forge.link(citation.path, citation.start, citation.end)
        return at_forge or self._source(citation.path, f"#L{citation.start}", citation.start)

    def file(self, path: str, fragment: str = "") -> str | None:
        """Lead to the page that shows a file, else to the forge, else to its source, if it is known."""
        anchor = f"#{quote(fragment)}" if fragment else ""
        if path in self.site.documents:
            return self.to(self.site.documents[path]) + anchor
        if path not in self.site.inventory.files:
            return None
        if at_forge := self.site.forge and self.site.forge.link(path):
            return at_forge + anchor
        line = re.match(r"#L(\d{1,9})", anchor)
        return self._source(path, line[0], int(line[1])) if line else self._source(path)

    def folder(self, path: str) -> str | None:
        """Lead to a folder's README, else to the folder at the forge. The root is the empty path."""
        prefix = f"{path}/" if path else ""
        inside = [name.removeprefix(prefix) for name in self.site.inventory.files if name.startswith(prefix)]
        for name in inside:
            if re.fullmatch(r"readme(\.\w+)?", name, re.IGNORECASE):
                return self.file(prefix + name)
        # Forges redirect from the address that a folder would have as a file.
        for name in inside:
            if url := self.site.forge and self.site.forge.link(prefix + name):
                return url.removesuffix(quote(name))
        return None

    def image(self, path: str) -> str | None:
        """Return the address of one of the repository's pictures."""
        if path not in self.site.inventory.images:
            return None
        self.site.images.add(path)
        return self.to(image_url(path))

    def _source(self, path: str, fragment: str = "", line: int = 1) -> str:
        """Lead to the source page that holds `line` of a file."""
        self.site.sources.add(path)
        if not self.site.publish_source:
            return self.to(WITHHELD)
        part = bisect.bisect(self.site.first_lines(path), line)
        return self.to(source_url(path, part) + fragment)


def page_path(slug: str) -> str:
    """Return a page's place in the site, without a suffix."""
    # The overview is the folder's front page, so a page that is really called `index` must give way.
    return "wiki/" + {"overview": "index", "index": "index_"}.get(slug, portable(slug))


def source_url(path: str, part: int = 1) -> str:
    """Return where the site keeps a file's text. A long file has several parts."""
    return f"{SOURCES}{_plain_name(path)}{f'-{part}' if part > 1 else ''}.html"


def preview_url(path: str) -> str:
    """Return the script that holds a file's cited lines. preview.js computes the same name.

    The name is a short checksum, so several files may share one script.
    """
    return f"{PREVIEWS}{zlib.adler32(path.encode(errors='replace')):x}.js"


def image_url(path: str) -> str:
    """Return where the site keeps a picture."""
    return f"{ASSETS}/images/{_plain_name(path)}{posixpath.splitext(path)[1].lower()}"


@lru_cache(maxsize=4096)
def _plain_name(path: str) -> str:
    """Return a file name that is unique to a path, such as `cart-py-1a2b3c4d5e6f`.

    Servers, URLs and file systems each mangle other names, over dots, `#`, letter case or length.
    """
    name = re.sub(r"[^a-z0-9]+", "-", posixpath.basename(path).lower()).strip("-")[:40] or "file"
    return f"{name}-{hashlib.sha256(path.encode(errors='surrogatepass')).hexdigest()[:12]}"
