"""Gives the Markdown of pages, and the content of the files that it refers to. Nothing here writes."""

import hashlib
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from bs4 import Tag
from jinja2 import Environment
from markupsafe import Markup

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pages.filenames import portable
from mkdocs_repoplan.pages.model import CallSequence, Citation, Diagram, Page, Sample
from mkdocs_repoplan.repo.forge import Forge
from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.site.assets import pictures
from mkdocs_repoplan.site.export.markdown import parse, to_markdown
from mkdocs_repoplan.site.links import Links, Site, image_url, source_url
from mkdocs_repoplan.site.render import Draft
from mkdocs_repoplan.site.templates import environment
from mkdocs_repoplan.site.withholding import without_source

# Hosts take a file of such a name for the folder's front page.
_FRONT_PAGES = ("index", "readme", "home")


@dataclass(frozen=True)
class _FlatLinks(Links):
    def image(self, path: str) -> str | None:
        if path not in self.site.inventory.images:
            return None
        self.site.images.add(path)
        return _image_name(path)

    def _source(self, path: str, fragment: str = "", line: int = 1) -> str:
        if not self.site.publish_source:
            return ""
        self.site.sources.add(path)
        return _source_name(path) + fragment


class _PlainDraft(Draft):
    def html(self, value: object) -> Markup:
        # Citations are most of a page, and what previews need of them is slow to write and to parse.
        if isinstance(value, Citation):
            link = '<a href="{}"><code>{}</code></a>' if value.label else '<a href="{}">{}</a>'
            return Markup(link).format(self.links.citation(value), value.label or value.place)
        return super().html(value)

    def sample(self, sample: Sample) -> Markup:
        return Markup('<div data-language="{}"><pre>{}</pre></div>').format(sample.language, sample.code)


def plain_html(page: Page, links: Links, templates: Environment) -> str:
    """Return a page as HTML that needs no file beside it. Diagrams are lists, and are not laid out."""

    class Undrawn(_PlainDraft):
        def html(self, value: object) -> Markup:
            if not isinstance(value, Diagram | CallSequence):
                return super().html(value)
            values = {"node": value, "draft": self, "is_sequence": isinstance(value, CallSequence)}
            return Markup(templates.get_template("export/undrawn.html.jinja").render(values))

    draft = Undrawn(templates.get_template("blocks.html.jinja").module, links, page)
    return templates.get_template("export/page.html.jinja").render(page=page, draft=draft)


class Export:
    """A wiki as Markdown files that stand side by side."""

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
        urls = {slug: _stem(slug) + ("" if github_wiki else ".md") for slug in self._pages}
        documents = {page.document: urls[page.slug] for page in pages if page.document}
        self._links = _FlatLinks(Site(inventory, forge, urls, documents, publish_source), "")
        self._template = environment(None).get_template
        self._diagrams: dict[str, str] = {}

    def markdown(self, slug: str) -> str:
        """Return one page, once its citations are verified."""
        page, site = self._pages[slug], self._links.site
        if not site.publish_source:
            page = without_source(page, site.inventory)
        if problems := verify_pages([page], site.inventory):
            raise RepositoryError(f"{problems[0]} If a file was changing, try again.")
        draft = _PlainDraft(self._template("blocks.html.jinja").module, self._links, page)
        soup = parse(self._template("export/page.html.jinja").render(page=page, draft=draft))
        for figure in soup.select("figure.repoplan-diagram"):
            figure.replace_with(parse(self._diagram(figure, slug)))
        return to_markdown(soup)

    def contents(self, title: str = "") -> str:
        """Return the nested list of pages. With a title it is a page itself, and tells their purposes."""
        template = self._template("export/contents.html.jinja")
        return to_markdown(parse(template.render(title=title, pages=self._pages.values(), links=self._links)))

    def files(self, title: str) -> dict[str, bytes]:
        """Return the whole export by path."""
        site = self._links.site
        texts = {f"{_stem(slug)}.md": self.markdown(slug) for slug in self._pages}
        if self._github_wiki:
            texts |= {"Home.md": self.contents(title), "_Sidebar.md": self.contents()}
        else:
            texts["README.md"] = self.contents(title)
        texts |= self._diagrams
        for path in site.sources:
            texts[_source_name(path)] = "".join(f"{line}\n" for line in source_lines(site.inventory, path))
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        return files | {_image_name(path): content for path, content in pictures(site)}

    def _diagram(self, figure: Tag, slug: str) -> str:
        """Keep a figure's drawing as a file, and return the HTML that stands in for the figure."""
        [drawing], [text], [caption] = map(
            figure.select, ("svg", "details > :is(ul, ol)", "figcaption > span")
        )
        for link in drawing.select("a"):
            link.unwrap()
        svg = self._template("export/diagram.svg.jinja").render(figure=figure, drawing=drawing)
        name = f"images/{slug}-{hashlib.sha256(svg.encode()).hexdigest()[:8]}.svg"
        self._diagrams[name] = svg
        template = self._template("export/figure.html.jinja")
        return template.render(name=name, title=drawing["aria-label"], caption=str(caption), text=str(text))


def _stem(slug: str) -> str:
    return portable(slug + "_" * (slug in _FRONT_PAGES))


def _source_name(path: str) -> str:
    # No host runs or converts a text file, and forges give it line anchors.
    return f"source/{posixpath.basename(source_url(path)).removesuffix('.html')}.txt"


def _image_name(path: str) -> str:
    return f"images/{posixpath.basename(image_url(path))}"
