"""Makes the files of an export in memory: the pages, and the pictures and source text that they link to."""

import hashlib
import html
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment
from markupsafe import Markup

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pages.model import CallSequence, Diagram, Page
from mkdocs_repoplan.repo.forge import Forge
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.site.assets import pictures
from mkdocs_repoplan.site.diagrams import lay_out
from mkdocs_repoplan.site.export.markdown import MarkdownWriter
from mkdocs_repoplan.site.export.syntax import without_controls
from mkdocs_repoplan.site.links import Links, Site, image_url, source_url
from mkdocs_repoplan.site.redaction import without_source
from mkdocs_repoplan.site.templates import environment
from mkdocs_repoplan.state import portable

# Hosts take a file of such a name for the folder's front page.
_FRONT_PAGES = ("index", "readme", "home")


class Export:
    """A wiki as Markdown files that stand side by side, with the folders images/ and source/."""

    def __init__(
        self,
        pages: Sequence[Page],
        inventory: Inventory,
        forge: Forge | None,
        *,
        publish_source: bool = True,
        github_wiki: bool = False,
    ) -> None:
        self._pages = {page.slug: page for page in pages}
        self._github_wiki = github_wiki
        suffix = "" if github_wiki else ".md"
        self._site = flat_site(pages, inventory, forge, publish_source=publish_source, suffix=suffix)
        self._links = FlatLinks(self._site, "")
        self._templates = environment(None)
        self._diagrams: dict[str, str] = {}

    def markdown(self, slug: str) -> str:
        """Return one page, once its citations are verified."""
        page = self._pages[slug]
        if not self._site.publish_source:
            page = without_source(page, self._site.inventory)
        require_citations(page, self._site.inventory)
        writer = _IllustratedWriter(self._links, self._templates, slug)
        text = writer.page(page)
        self._diagrams |= writer.images
        return text

    def files(self, title: str) -> dict[str, bytes]:
        """Return the whole export by path. `title` heads its front page."""
        texts = {f"{_stem(slug)}.md": self.markdown(slug) for slug in self._pages}
        if self._github_wiki:
            texts |= {"Home.md": self._contents(title), "_Sidebar.md": self._contents()}
        else:
            texts["README.md"] = self._contents(title)
        # Writing the pages has shown which diagrams, sources and pictures are needed.
        texts |= self._diagrams
        for path in self._site.sources:
            lines = source_lines(self._site.inventory, path)
            texts[_source_name(path)] = "".join(f"{line}\n" for line in lines)
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        return files | {_image_name(path): content for path, content in pictures(self._site)}

    def _contents(self, title: str = "") -> str:
        return MarkdownWriter(self._links, self._templates).contents(list(self._pages.values()), title)


@dataclass(frozen=True)
class FlatLinks(Links):
    """The links of an export, where all pages lie in one folder and source files are plain text."""

    def image(self, path: str) -> str | None:
        return _image_name(path) if super().image(path) else None

    def _source(self, path: str, fragment: str = "", line: int = 1) -> str:
        if not self.site.publish_source:
            return ""
        self.site.sources.add(path)
        return _source_name(path) + fragment


def flat_site(
    pages: Sequence[Page],
    inventory: Inventory,
    forge: Forge | None,
    *,
    publish_source: bool = True,
    suffix: str = ".md",
) -> Site:
    """Return where the pages of an export are. `suffix` ends each link to a page."""
    urls = {page.slug: _stem(page.slug) + suffix for page in pages}
    documents = {page.document: urls[page.slug] for page in pages if page.document}
    return Site(inventory, forge, urls, documents, publish_source)


def require_citations(page: Page, inventory: Inventory) -> None:
    """Raise an error if one of the page's citations does not hold."""
    if problems := verify_pages([page], inventory):
        raise RepositoryError(f"{problems[0]} If a file was changing, try again.")


class _IllustratedWriter(MarkdownWriter):
    """Writes a page, and draws each of its diagrams as an SVG file."""

    def __init__(self, links: Links, templates: Environment, slug: str) -> None:
        super().__init__(links, templates)
        self._svg_template = templates.get_template("export/diagram.svg.jinja")
        self._slug = slug
        self.images: dict[str, str] = {}
        """The text of each SVG file, by its path in the export."""

    def diagram_image(self, diagram: Diagram | CallSequence) -> str:
        svg = self._svg_template.render(node=diagram, drawing=lay_out(diagram), xml_text=_xml_text)
        svg = without_controls(svg)
        name = f"images/{self._slug}-{hashlib.sha256(svg.encode()).hexdigest()[:8]}.svg"
        self.images[name] = svg
        return name


def _xml_text(text: str) -> Markup:
    """Escape the text of an element, in which quotes may stay as they are."""
    return Markup(html.escape(text, quote=False))


def _stem(slug: str) -> str:
    return portable(f"{slug}_" if slug in _FRONT_PAGES else slug)


def _source_name(path: str) -> str:
    # No host runs or converts a text file, and forges give it line anchors.
    return f"source/{posixpath.basename(source_url(path)).removesuffix('.html')}.txt"


def _image_name(path: str) -> str:
    return f"images/{posixpath.basename(image_url(path))}"
