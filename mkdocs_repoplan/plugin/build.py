"""The wiki's part in one MkDocs build."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink

from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.plugin.instant import fit_diagrams
from mkdocs_repoplan.plugin.notes import Notes, find_notes
from mkdocs_repoplan.plugin.reference import Reference
from mkdocs_repoplan.plugin.search import add_symbols, searches_from_disk
from mkdocs_repoplan.progress import track
from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.wiki.assets import bundles, write_assets
from mkdocs_repoplan.wiki.citations import Problem, citations_in, verify_pages
from mkdocs_repoplan.wiki.export.copies import remove_copies, write_copies
from mkdocs_repoplan.wiki.handwritten import cite_code_links
from mkdocs_repoplan.wiki.hosted import SitePage, hosted_documents
from mkdocs_repoplan.wiki.links import WORKER, Links, page_path
from mkdocs_repoplan.wiki.model import Page
from mkdocs_repoplan.wiki.plural import count
from mkdocs_repoplan.wiki.render import Draft
from mkdocs_repoplan.wiki.reuse import open_renderer
from mkdocs_repoplan.wiki.spending import report_unsaved, spent

log = logging.getLogger(__name__)

_PAGE_DATE = re.compile(r"git_(revision|creation)_date_localized")


class WikiBuild:
    """Adds the wiki's files to a site when it is made, and finishes their HTML later."""

    def __init__(self, run: Run, files: Files, config: MkDocsConfig) -> None:
        self._run, self._config, self._site_files = run, config, files
        self._renderer = open_renderer(run.project.templates)
        remove_copies(Path(config.site_dir))
        # MkDocs leaves hidden files out, but `exclude_docs` can let them in.
        for file in [file for file in files if Path(file.src_uri).name == MAP_NAME]:
            files.remove(file)
        notes = find_notes((page.slug for page in run.planned.plan.pages), files, config)
        for own in notes.values():
            files.remove(own.file)
        self._taken = {file.dest_uri: file for file in files if not _left_out(file)}
        self._drafts: dict[str, Draft] = {}
        self._written: dict[str, Page] = {}

        hosted = hosted_documents(_site_pages(files), run.inventory)
        self.pages = run.published(hosted)
        self.files = {page.slug: self._page_file(page, notes.get(page.slug)) for page in self.pages}
        for slug in sorted(notes.keys() - self.files.keys()):
            # The wiki has left this page out, so the user's is an ordinary one.
            files.append(notes[slug].file)
        self.titles = {
            self.files[page.slug].src_uri: page.title
            for page in self.pages
            if not (page.slug in notes and notes[page.slug].has_title)
        }
        """The title of each page that the user has not given one, by path."""
        urls = {slug: file.url for slug, file in self.files.items()}
        self._site = run.site(self.pages, urls, hosted)

        for page in track(self.pages, "Rendering pages"):
            file = self.files[page.slug]
            if file.dest_uri in self._taken:
                log.info("The site has its own %s, which stands in for the page %r.", file.src_uri, page.slug)
            else:
                self._written[file.src_uri] = page
                front, text = (
                    (notes[page.slug].front_matter, notes[page.slug].markdown)
                    if page.slug in notes
                    else ("", "")
                )
                self._add_page(file, self._renderer.page(page, Links(self._site, file.url), text), front)
        _warn(verify_pages(self._written.values(), run.inventory))

        self.home = None if "index.html" in self._taken else self._claim("index.md")
        if self.home:
            self.titles[self.home.src_uri] = "Home"
            links = Links(self._site, self.home.url)
            # To themes, the site's name is HTML.
            self._add_page(self.home, self._renderer.home(unescape(config.site_name), self.pages, links))
        worker = {WORKER: ("worker.js",)} if searches_from_disk(config) else {}
        for url, parts in (bundles(self._site) | worker).items():
            if url not in self._taken:
                self._add(self._claim(url), self._renderer.bundle(parts))

    @property
    def generated(self) -> Collection[str]:
        """The paths of the pages that we wrote."""
        return self._drafts.keys()

    def finish_page(self, html: str, page: MkDocsPage) -> str:
        """Make any page's `code:` links citations, and fill in what our pages held back."""
        name = page.file.src_uri
        draft = self._drafts.get(name) or self._renderer.blank(Links(self._site, page.file.url))
        html, problems = cite_code_links(html, name, self._run.inventory, self._run.graph, draft.cite)
        _warn(problems)
        if name not in self._drafts:
            return html
        # The revision-date plugin gives a page that git does not know the time of the build.
        page.meta = {key: value for key, value in page.meta.items() if not _PAGE_DATE.match(key)}
        content = fit_diagrams(draft.finish(html), self._config)
        for entry in _entries(page.toc):
            entry.title, entry.id = draft.fill(entry.title), draft.anchor(entry.id)
            # This theme's script uses an entry's id as a CSS selector, and fails on a version number.
            if self._config.theme.name == "mkdocs" and entry.id[:1].isdigit():
                content = draft.alias(content, entry.id, f"_{entry.id}")
                entry.id = f"_{entry.id}"
        page.present_anchor_ids = {draft.anchor(id) for id in page.present_anchor_ids or ()}
        page.links_to_anchors = {
            file: {draft.anchor(id): link for id, link in links.items()}
            for file, links in (page.links_to_anchors or {}).items()
        }
        return content

    def link_reference(self) -> None:
        """Lead from cited symbols to their mkdocstrings entries, once all pages are converted."""
        reference = Reference(self._config, self._run.inventory)
        for file in self._site_files if reference.urls else ():
            if file.page and file.page.content:
                draft = self._renderer.blank(Links(self._site, file.url))
                file.page.content = reference.add_links(file.page.content, draft.reference)

    def copy_pages(self, folder: Path) -> None:
        """Write llms.txt and the Markdown of our pages."""
        name, url = unescape(self._config.site_name), self._config.site_url or ""
        write_copies(list(self._written.values()), self._site, folder, name=name, site_url=url)

    def finish_site(self, folder: Path) -> str:
        """Write the files that citations lead to, and return one line about the build."""
        published = write_assets(self._site, self._renderer, folder)
        add_symbols(self._config, self._run, self.pages, self._site.pages)
        inventory, planned = self._run.inventory, self._run.planned
        client = self._run.client
        report_unsaved(client, self._run.project.state)
        citations = sum(1 for _ in citations_in(tuple(self._written.values())))
        return (
            f"Wiki: {count(len(self._written), 'page')} and {count(citations, 'citation')} "
            f"from {count(len(inventory.files), 'file')} "
            f"({len(inventory.skipped)} skipped, {count(published, 'source file')} published); "
            f"{planned.plan.planner} plan{', reused' if planned.reused else ''}"
            f"{f'; {spent(client)}' if client else ''}."
        )

    def _page_file(self, page: Page, notes: Notes | None) -> File:
        file = self._claim(f"{page_path(page.slug)}.md")
        if notes:
            if notes.file.dest_uri == file.dest_uri:
                # Links to and from the user's file go by its name, which may be README.md.
                file = self._claim(notes.file.src_uri)
            file.edit_uri = notes.file.edit_uri
        return file

    def _claim(self, name: str) -> File:
        """Return a new file of this name, or the user's own that is built to the same place."""
        file = File.generated(self._config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        return self._taken.get(file.dest_uri, file)

    def _add_page(self, file: File, draft: Draft, front_matter: str = "") -> None:
        self._drafts[file.src_uri] = draft
        self._add(file, front_matter + draft.markdown)

    def _add(self, file: File, content: str) -> None:
        if excluded := self._site_files.get_file_from_path(file.src_uri):
            self._site_files.remove(excluded)
        file.content_string = content
        self._site_files.append(file)


def _left_out(file: File) -> bool:
    return bool(file.inclusion.is_excluded())  # type: ignore[no-untyped-call]


def _site_pages(files: Files) -> Iterator[SitePage]:
    for file in files.documentation_pages():
        # MkDocs itself reports a page that cannot be read.
        if file.abs_src_path and Path(file.abs_src_path).is_file():
            yield SitePage(file.url, Path(file.abs_src_path), read_text(Path(file.abs_src_path)))


def _entries(contents: Iterable[AnchorLink]) -> Iterator[AnchorLink]:
    for entry in contents:
        yield entry
        yield from _entries(entry.children)


def _warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        log.warning("%s", problem)
