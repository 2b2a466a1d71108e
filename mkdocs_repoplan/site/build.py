"""The steps of a site's build that are the same in MkDocs and Sphinx.

A host's adapter takes a `WikiBuild` through them in this order:

1. Make it from the site's hand-written pages. That settles which pages the wiki has.
2. `set_urls`, once the host knows where those pages go. From here on, another core can `work_ahead`.
3. `render` each page. The host converts the Markdown of each draft to HTML, which goes through
   `cite_code_links`, as that of hand-written pages does.
4. `write_copies` and `write_search_index`, and then `write_assets`, which publishes whatever the links
   made so far lead to.
5. `verify` the citations, and give a `summary`.
"""

import logging
import shutil
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.console import count
from mkdocs_repoplan.graph import workers
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.graph.workers import Background
from mkdocs_repoplan.llm import Client
from mkdocs_repoplan.pages.citations import Problem, citations_in, placed_citations, verify
from mkdocs_repoplan.pages.hosted import SitePage, hosted_documents, included_documents, without_self_link
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.prose import ProseResult
from mkdocs_repoplan.pages.usage import report_prose, report_unsaved, spent
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.planning.model import PlanOutcome
from mkdocs_repoplan.repo.forge import find_forge
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.assets import Digests, bundles, remove_sources, write_assets, write_sources
from mkdocs_repoplan.site.export.copies import copy_texts, remove_copies, write_copies
from mkdocs_repoplan.site.handwritten import cite_code_links
from mkdocs_repoplan.site.links import ASSETS, SEARCH_INDEX, Links, Site
from mkdocs_repoplan.site.page_size import split_heavy_pages
from mkdocs_repoplan.site.redaction import without_source
from mkdocs_repoplan.site.redirects import remove_redirects, report_mentions
from mkdocs_repoplan.site.render import PageDraft
from mkdocs_repoplan.site.render_cache import open_renderer
from mkdocs_repoplan.site.search.index import SearchedPages, search_index
from mkdocs_repoplan.site.templates import report_idle_templates
from mkdocs_repoplan.state import State, write_atomically

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BuildInputs:
    """What a build needs from the earlier stages. `Run.build_inputs` provides it."""

    settings: Settings
    state: State
    templates: Path | None
    """The folder of the user's templates."""
    wording: Wording
    repo_url: str | None
    inventory: Inventory
    graph: Callable[[], Graph]
    """Gives the graph, which an unchanged wiki needs only for a `code:` link."""
    planned: PlanOutcome
    client: Client | None
    write_pages: Callable[[Collection[str]], ProseResult]
    """Writes the planned pages. They link to the given documents, and do not print them."""


class WikiBuild:
    """The wiki of one site, or of one language of a translated site."""

    site: Site
    """Where things are, from `set_urls` on."""

    def __init__(
        self, inputs: BuildInputs, site_pages: Iterable[SitePage], notes: Mapping[str, Iterable[SitePage]]
    ) -> None:
        """Write the wiki's pages, which print no document that the site already shows.

        `site_pages` are the hand-written pages. `notes` has, by slug, the files with the user's own text
        for a page of the wiki.
        """
        self._inputs = inputs
        self._renderer = open_renderer(inputs.templates, inputs.inventory.cache)
        self._rendered: list[Page] = []
        self._citations = 0
        self._ahead: Background[Digests] | None = None
        self._proof: Background[tuple[int, list[Problem]]] | None = None
        self._annotated = notes.keys()
        self._reported: set[str] = set()
        self._published_sources = 0
        self._languages: list[str] = []
        """The folder of each language whose search index has been written."""

        self.successors = dict(inputs.planned.plan.redirects)
        """For each slug that a replan has removed, that of the page which has taken over."""
        site_pages = list(site_pages)
        for site_page in site_pages:
            report_mentions(site_page.file.name, site_page.text, self.successors)

        self.hosted = hosted_documents(site_pages, inputs.inventory)
        """The `SitePage.url` of the page that shows a document of the repository, by the document's path."""
        in_notes = {slug: included_documents(files, inputs.inventory) for slug, files in notes.items()}
        for documents in in_notes.values():
            self.hosted = documents | self.hosted
        pages = self._publishable_pages()
        self.pages = tuple(without_self_link(page, in_notes.get(page.slug, ())) for page in pages)

    def set_urls(self, urls: Mapping[str, str], hosted: Mapping[str, str]) -> None:
        """Take the final URLs of our pages, by slug, and of the documents in `self.hosted`, by path."""
        inputs = self._inputs
        documents = {page.document: urls[page.slug] for page in self.pages if page.document} | dict(hosted)
        forge = find_forge(inputs.inventory, inputs.repo_url, inputs.settings)
        self.site = Site(inputs.inventory, forge, urls, documents, inputs.settings.publish_source)

    def share_assets(self, other: "WikiBuild") -> None:
        """Publish one set of source pages, previews and pictures for both builds. Call before rendering."""
        shared, self._languages = other.site, other._languages
        self.site = replace(self.site, cited=shared.cited, sources=shared.sources, images=shared.images)

    def work_ahead(
        self, folder: Path, present: Digests, site_name: str, site_url: str, *, has_search: bool
    ) -> None:
        """Have another core do step 4 while this one renders, if there is enough to do.

        It takes for granted that every page is shown and searched. The copies and the index only go into the
        cache, where step 4 finds them or makes others. The source pages go into `folder`, and `write_assets`
        replaces or removes those that prove wrong. `present` is as for that.
        """
        settings, inventory = self._inputs.settings, self._inputs.inventory
        key = "has a site", inventory.digest
        is_done = bool(present) and inventory.cache.get(key, bool)
        inventory.cache.put(key, True)

        def work() -> Digests:
            if settings.llms_txt:
                copy_texts(self.pages, self.site, name=site_name, site_url=site_url)
            else:
                for citation in citations_in(self.pages):
                    Links(self.site, "").citation(citation)
            if settings.search and has_search:
                self._search_index(self.pages, [""])
            return write_sources(self.site, self._renderer, folder, present)

        if self._is_large and not is_done:
            self._ahead = Background(work, inventory.cache)

    def catch_up(self, folder: Path) -> Digests:
        """Wait for `work_ahead`, before step 4. Return the source pages and previews that it has seen to."""
        if not self._ahead:
            return {}
        self._citations, _ = self._proved  # This core would be idle.
        written = self._ahead.result()
        if written is None:
            remove_sources(folder)  # It has failed, and there is no telling what it has left.
        return written or {}

    def close(self) -> None:
        """End what other cores still do for a build that has failed."""
        for background in self._ahead, self._proof:
            if background:
                background.close()

    @cached_property
    def _is_large(self) -> bool:
        """Whether there is enough source for a second process to pay."""
        return workers.is_large(self._inputs.inventory)

    def render(self, page: Page, url: str, notes: str = "") -> PageDraft:
        """Draft the page that is built to `url`. `notes` is the user's own Markdown for it."""
        self._rendered.append(page)
        return self._renderer.page(page, Links(self.site, url), notes)

    def render_home(self, site_name: str, url: str) -> PageDraft:
        """Draft a home page for a site that has none."""
        return self._renderer.home(site_name, self.pages, Links(self.site, url))

    def render_redirect(self, slug: str, url: str) -> str:
        """Return the HTML that leads from a removed page's `url` to its successor, which must be a page."""
        successor = next(page for page in self.pages if page.slug == self.successors[slug])
        target = Links(self.site, url).page(successor.slug)
        return self._renderer.asset("redirect.html.jinja", url=target, title=successor.title, is_root=False)

    def render_entrance(self) -> str:
        """Return the HTML that leads from the site's root to the wiki's first page."""
        first = self.pages[0]
        target = Links(self.site, "").page(first.slug)
        return self._renderer.asset("redirect.html.jinja", url=target, title=first.title, is_root=True)

    @property
    def has_home_template(self) -> bool:
        """Whether the user has written a template for the home page."""
        templates = self._inputs.templates
        return bool(templates and (templates / "home.md.jinja").is_file())

    def has_own_text(self, slug: str) -> bool:
        """True if the user has added to a page, by notes or by a template for it."""
        templates = self._inputs.templates
        return slug in self._annotated or bool(templates and (templates / f"pages/{slug}.md.jinja").is_file())

    def blank(self, url: str) -> PageDraft:
        """Return an empty draft, which can show citations on the hand-written page at `url`."""
        return self._renderer.blank(Links(self.site, url))

    def verify_ahead(self) -> None:
        """Have another core begin with `verify`, unless it is busy. Call this once all pages are rendered."""
        if self._is_large and not self._ahead:
            self._proof = Background(self._prove, self._inputs.inventory.cache)

    def verify(self) -> None:
        """Warn of each citation on the rendered pages that does not hold."""
        self._citations, problems = self._proved
        for problem in problems:
            log.warning("%s", problem)

    @cached_property
    def _proved(self) -> tuple[int, list[Problem]]:
        """The number of citations, and the problems with them."""
        return (self._proof and self._proof.result()) or self._prove()

    def _prove(self) -> tuple[int, list[Problem]]:
        placed = placed_citations(self._rendered)
        return len(placed), verify(placed, self._inputs.inventory)

    def cite_code_links(
        self, html: str, where: str, draft: PageDraft, *, is_second_pass: bool = False
    ) -> str:
        """Turn the `code:` links in a page's HTML into citations, and warn of those that fail.

        A second pass is over text that may be copied from other pages. It repeats no earlier warning.
        """
        html, problems = cite_code_links(html, where, self._inputs.inventory, self._inputs.graph, draft.cite)
        for problem in problems:
            if not is_second_pass:
                self._reported.add(problem.message)
            elif problem.message in self._reported:
                continue
            log.warning("%s", problem)
        return html

    def bundles(self, extra: Mapping[str, tuple[str, ...]], *, has_search: bool = True) -> dict[str, str]:
        """Return the text of each stylesheet and script by URL. `extra` adds a host's own templates."""
        parts = bundles(self.site, is_searched=has_search and self._inputs.settings.search)
        for url, names in extra.items():
            parts[url] = parts.get(url, ()) + names
        return {url: self._renderer.bundle(names) for url, names in parts.items()}

    def write_copies(self, folder: Path, site_name: str, site_url: str) -> None:
        """Write llms.txt, and a Markdown copy of each rendered page, unless the settings say not to."""
        if self._inputs.settings.llms_txt:
            write_copies(copy_texts(self._rendered, self.site, name=site_name, site_url=site_url), folder)

    def write_search_index(self, folder: Path, without: Container[str], language: str = "") -> None:
        """Index the rendered pages, but not the slugs in `without`. `language` is a translation's folder.

        All languages of a site share the index that is written last.
        """
        if self._inputs.settings.search:
            self._languages.append(language)
            script = self._search_index(
                [page for page in self._rendered if page.slug not in without], self._languages
            )
            write_atomically(folder / SEARCH_INDEX, script.encode(errors="replace"))

    def _search_index(self, pages: Sequence[Page], languages: Sequence[str]) -> str:
        with_own_text = {page.slug for page in pages if self.has_own_text(page.slug)}
        searched = SearchedPages(pages, with_own_text, languages)
        return search_index(searched, self.site, self._inputs.planned.plan, self._inputs.graph)

    def write_assets(self, folder: Path, present: Digests | None = None) -> Digests:
        """Write the source pages, previews and pictures that links lead to, as `assets.write_assets` does."""
        site = self.site
        self._published_sources = len(site.sources | site.cited.keys()) if site.publish_source else 0
        published = write_assets(site, self._renderer, folder, present or {})
        self._renderer.save_compiled()
        return published

    def summary(self) -> str:
        """Return one line about the build. If a model's work was paid for and not stored, log that too."""
        inventory, planned, client = self._inputs.inventory, self._inputs.planned, self._inputs.client
        report_unsaved(client, self._inputs.state)
        clauses = [
            f"Wiki: {count(len(self._rendered), 'page')} and {count(self._citations, 'citation')} "
            f"from {count(len(inventory.files), 'file')} "
            f"({len(inventory.skipped)} skipped, {count(self._published_sources, 'source file')} published)",
            f"{planned.plan.planner} plan{', reused' if planned.reused else ''}",
        ]
        if client:
            clauses.append(spent(client))
        return "; ".join(clauses) + "."

    def _publishable_pages(self) -> Iterable[Page]:
        """Return the pages without source that is kept back, and cut where they are too heavy."""
        inputs = self._inputs
        if inputs.templates:
            report_idle_templates(inputs.templates, [page.slug for page in inputs.planned.plan.pages])
        written = inputs.write_pages(self.hosted)
        report_prose(written)
        pages = written.pages
        if not inputs.settings.publish_source:
            pages = tuple(without_source(page, inputs.inventory) for page in pages)
        return split_heavy_pages(pages, inputs.wording, inputs.inventory.cache)


def remove_assets_and_copies(folder: Path) -> None:
    """Remove what the last build added beside the pages, so that nothing which is dropped stays public.

    This is for a build that does not empty its folder first: any of Sphinx's, or MkDocs' with `--dirty`.
    """
    remove_copies(folder)
    remove_redirects(folder)
    shutil.rmtree(folder / ASSETS, ignore_errors=True)
