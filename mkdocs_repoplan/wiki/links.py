"""The one place where slugs and paths become URLs."""

import base64
import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mkdocs_repoplan.repo.forge import Forge
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.wiki.model import Citation

ASSETS = "assets/repoplan"
STYLESHEET = f"{ASSETS}/repoplan.css"
_MAX_SVG_BYTES = 200_000


@dataclass(frozen=True)
class Site:
    """Where things are in a built site. URLs here start at its root, without a slash."""

    inventory: Inventory
    forge: Forge | None
    pages: Mapping[str, str]
    """The URL of each wiki page, by slug."""
    documents: Mapping[str, str] = field(default_factory=dict)
    """The URL of the page that shows a document of the repository, by its path."""
    sources: set[str] = field(default_factory=set)
    """The files whose text some link needs inside the site. Grows as links are made."""
    images: set[str] = field(default_factory=set)
    """Likewise the pictures."""


@dataclass(frozen=True)
class Links:
    """URLs as seen from one page. They are relative, so the site works under any path and from disk."""

    site: Site
    here: str

    def to(self, url: str) -> str:
        """Return the way to a URL of the site."""
        return ("../" * self.here.removeprefix("./").count("/") + url.removeprefix("./")) or "./"

    def page(self, slug: str) -> str:
        return self.to(self.site.pages[slug])

    def citation(self, citation: Citation) -> str:
        """Lead to the forge where it shows these very lines, else to the source inside the site."""
        forge = self.site.forge
        at_forge = forge and forge.link(citation.path, citation.start, citation.end)
        return at_forge or f"{self._source(citation.path)}#L{citation.start}"

    def file(self, path: str) -> str | None:
        """Lead to where a file is best read, if it may be read at all."""
        if path in self.site.documents:
            return self.to(self.site.documents[path])
        if path not in self.site.inventory.files:
            return None
        return (self.site.forge and self.site.forge.link(path)) or self._source(path)

    def image(self, path: str) -> str | None:
        """Return the address of one of the repository's pictures."""
        if path not in self.site.inventory.images:
            return None
        if not path.lower().endswith(".svg"):
            self.site.images.add(path)
            return self.to(image_url(path))
        # As a file of the site, an SVG could be opened by itself, and would then run its scripts.
        file = self.site.inventory.root / path
        if file.stat().st_size > _MAX_SVG_BYTES:
            return None
        return f"data:image/svg+xml;base64,{base64.b64encode(file.read_bytes()).decode()}"

    def _source(self, path: str) -> str:
        self.site.sources.add(path)
        return self.to(source_url(path))


def page_path(slug: str) -> str:
    """Return a page's place in the site, without a suffix."""
    return "wiki/" + {"overview": "index", "index": "index_"}.get(slug, slug)


def source_url(path: str) -> str:
    """Return where the site keeps a file's text."""
    return f"{ASSETS}/source/{_plain_name(path)}.html"


def image_url(path: str) -> str:
    """Return where the site keeps a picture."""
    return f"{ASSETS}/images/{_plain_name(path)}{posixpath.splitext(path)[1].lower()}"


def _plain_name(path: str) -> str:
    # Servers, URLs and file systems each mangle other names: dots, `#`, letter case, length.
    name = re.sub(r"[^a-z0-9]+", "-", posixpath.basename(path).lower()).strip("-")[:40] or "file"
    return f"{name}-{hashlib.sha256(path.encode(errors='surrogatepass')).hexdigest()[:12]}"
