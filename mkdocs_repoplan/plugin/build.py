"""The wiki's part in one MkDocs build."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink

from mkdocs_repoplan.pages.citations import Problem, citations_in, verify_pages
from mkdocs_repoplan.pages.hosted import SitePage, hosted_documents, included_documents, without_self_link
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.plural import count
from mkdocs_repoplan.pages.spending import report_unsaved, spent
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.plugin.generated import GeneratedFiles
from mkdocs_repoplan.plugin.instant import fit_diagrams
from mkdocs_repoplan.plugin.notes import exported_copies, find_notes
from mkdocs_repoplan.plugin.reference import Reference
from mkdocs_repoplan.plugin.search import add_symbols, searches_from_disk
from mkdocs_repoplan.plugin.translations import Translations
from mkdocs_repoplan.progress import track
from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.site.assets import bundles, write_assets
from mkdocs_repoplan.site.export.copies import write_copies
from mkdocs_repoplan.site.handwritten import cite_code_links
from mkdocs_repoplan.site.links import WORKER, Links, page_path
from mkdocs_repoplan.site.render import Draft
from mkdocs_repoplan.site.reuse import open_renderer

log = logging.getLogger(__name__)

_PAGE_DATE = re.compile(r"git_(revision|creation)_date_localized")


class WikiBuild:
    """The wiki in one language of a site.

    Its pages are reserved when this is made, so that navigation plugins see them. They are written once
    other plugins have settled their addresses, and their HTML is finished after MkDocs has converted them.
    """

    def __init__(self, run: Run, files: Files, config: MkDocsConfig, generated: GeneratedFiles) -> None:
        self._run, self._config, self._site_files, self._generated = run, config, files, generated
        self._renderer = open_renderer(run.project.templates)
        self._translations = Translations(config)
        self._drafts: dict[str, Draft] = {}
        self._written: dict[str, Page] = {}
        self._reported: set[str] = set()
        self.titles: dict[str, str] = {}
        """The title of each page that the user has not given one, by path."""

        # MkDocs leaves hidden files out, but `exclude_docs` can let them in.
        for file in [file for file in files if Path(file.src_uri).name == MAP_NAME]:
            files.remove(file)
        self._notes = find_notes((page.slug for page in run.planned.plan.pages), files, config)
        self._choose_pages()
        self._drop_export()
        self._taken = self._translations.by_place(file for file in files if not _left_out(file))
        self.files = {page.slug: self._reserve_page(page) for page in self.pages}
        self.home = None if "index.html" in self._taken else self._reserve("index.md")

    def write_pages(self, files: Files, first: "WikiBuild") -> None:
        """Fill the reserved pages. `first` is the wiki in the language that was built first, or this one."""
        self._site_files = files
        placed = self._translations.by_place(files)
        urls = {}
        for slug, reserved in self.files.items():
            self.files[slug] = self._successor(reserved, placed)
            urls[slug] = self.files[slug].url
        hosted = {path: placed[place].url for path, place in self._hosted.items() if place in placed}
        self._site = self._run.site(self.pages, urls, hosted)
        if first is not self:
            # All languages share one set of source pages and previews, which must serve them all.
            shared = first._site
            self._site = replace(self._site, cited=shared.cited, sources=shared.sources, images=shared.images)

        for page in track(self.pages, "Rendering pages"):
            self._write_page(page, self.files[page.slug])
        _warn(verify_pages(self._written.values(), self._run.inventory))
        if self.home:
            self.home = self._successor(self.home, placed)
            self._write_home(self.home)
        worker = {WORKER: ("worker.js",)} if searches_from_disk(self._config) else {}
        for url, parts in (bundles(self._site) | worker).items():
            if url not in self._taken:
                self._add(self._generated.create(url, self._renderer.bundle(parts)))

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
        self._reported.update(problem.message for problem in problems)
        if name not in self._drafts:
            return html
        # The revision-date plugin gives a page that git does not know the time of the build.
        page.meta = {key: value for key, value in page.meta.items() if not _PAGE_DATE.match(key)}
        if any(name.partition(" #")[0] == "rss" for name in self._config.plugins):
            # That plugin would announce every page as new at each build. It passes over drafts.
            page.meta["draft"] = True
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

    def finish_output(self, html: str, page: MkDocsPage) -> str:
        """Make citations of the `code:` links that a theme has added, such as those in a blog's excerpts."""
        draft = self._renderer.blank(Links(self._site, page.file.url))
        html, problems = cite_code_links(
            html, page.file.src_uri, self._run.inventory, self._run.graph, draft.cite
        )
        _warn(problem for problem in problems if problem.message not in self._reported)
        return html

    def index_symbols(self) -> None:
        """Add the public symbols to the index that a search plugin has written."""
        add_symbols(self._config, self._run, self.pages, self._site.pages)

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

    def _choose_pages(self) -> None:
        """Settle the wiki's pages, which print no document that the site or the user's notes already show."""
        files, inventory = self._site_files, self._run.inventory
        note_files = {file.src_uri for notes in self._notes.values() for file in notes.versions}
        ordinary = [file for file in files.documentation_pages() if file.src_uri not in note_files]
        # The addresses are not final yet, so these lead to places.
        self._hosted = hosted_documents(self._site_pages(ordinary), inventory)
        in_notes = {}
        for slug, notes in self._notes.items():
            shown = self._site_pages(notes.versions if notes.markdown else ())
            in_notes[slug] = included_documents(shown, inventory)
            self._hosted = in_notes[slug] | self._hosted
        pages = self._run.published(self._hosted)
        self.pages = tuple(without_self_link(page, in_notes.get(page.slug, ())) for page in pages)
        # The notes for a page that the wiki has left out stay an ordinary page.
        for page in self.pages:
            for file in self._notes[page.slug].versions if page.slug in self._notes else ():
                files.remove(file)

    def _drop_export(self) -> None:
        """Leave out the rest of an export in docs/wiki, which may show code that is now kept back."""
        copies = exported_copies(self._config)
        for file in [file for file in self._site_files if file.src_uri in copies]:
            if file.src_uri == "wiki/overview.md" and "wiki/README.md" in copies:
                # The overview takes the README's place, but the user's pages may link to either.
                self._generated.write(file, "# Overview\n\nSee the [first page](README.md) of the wiki.\n")
            else:
                self._site_files.remove(file)

    def _site_pages(self, files: Iterable[File]) -> Iterator[SitePage]:
        for file in files:
            # MkDocs itself reports a page that cannot be read.
            if file.abs_src_path and Path(file.abs_src_path).is_file():
                source = Path(file.abs_src_path)
                yield SitePage(self._translations.place(file), source, read_text(source))

    def _reserve_page(self, page: Page) -> File:
        name = f"{page_path(page.slug)}.md"
        notes = self._notes.get(page.slug)
        if notes and self._translations.place(notes.file) == self._place_of(name):
            # Links to and from the user's file go by its name, which may be README.md.
            name = self._translations.original_name(notes.file)
        file = self._reserve(name)
        if notes:
            file.edit_uri = notes.file.edit_uri
        return file

    def _reserve(self, name: str) -> File:
        """Add an empty page and return it, or return the user's own file that is built to the same place."""
        if theirs := self._taken.get(self._place_of(name)):
            return theirs
        files = [self._generated.create(each) for each in (name, *self._translations.extra_names(name))]
        for file in files:
            if self._translations.is_active:
                # mkdocs-static-i18n drops a page from any other folder. It does not open the file.
                file.abs_src_path = str(Path(self._config.docs_dir, file.src_uri))
            self._add(file)
        return files[0]

    def _place_of(self, name: str) -> str:
        return File(name, None, "", self._config.use_directory_urls).dest_uri

    def _successor(self, reserved: File, placed: Mapping[str, File]) -> File:
        """Return the file that other plugins have left at the place of one that we reserved."""
        file = placed.get(self._translations.place(reserved), reserved)
        file.generated_by, file.edit_uri = reserved.generated_by, reserved.edit_uri
        return file

    def _write_page(self, page: Page, file: File) -> None:
        if self._translations.place(file) in self._taken:
            log.info("The site has its own %s, which stands in for the page %r.", file.src_uri, page.slug)
            return
        notes = self._notes.get(page.slug)
        if not (notes and notes.has_title):
            self.titles[file.src_uri] = page.title
        draft = self._renderer.page(page, Links(self._site, file.url), notes.markdown if notes else "")
        self._written[file.src_uri] = page
        self._drafts[file.src_uri] = draft
        self._generated.write(file, (notes.front_matter if notes else "") + draft.markdown)

    def _write_home(self, file: File) -> None:
        # To themes, the site's name is HTML.
        draft = self._renderer.home(unescape(self._config.site_name), self.pages, Links(self._site, file.url))
        self.titles[file.src_uri] = "Home"
        self._drafts[file.src_uri] = draft
        self._generated.write(file, draft.markdown)

    def _add(self, file: File) -> None:
        if excluded := self._site_files.src_uris.get(file.src_uri):
            self._site_files.remove(excluded)
        self._site_files.append(file)


def _left_out(file: File) -> bool:
    return bool(file.inclusion.is_excluded())  # type: ignore[no-untyped-call]


def _entries(contents: Iterable[AnchorLink]) -> Iterator[AnchorLink]:
    for entry in contents:
        yield entry
        yield from _entries(entry.children)


def _warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        log.warning("%s", problem)
