"""Fits a `WikiBuild` into MkDocs: its files, its Markdown converter, and other plugins."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink

from mkdocs_repoplan.console import track
from mkdocs_repoplan.pages.hosted import SitePage
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.plugin.conversions import converter_key, reuse_conversion
from mkdocs_repoplan.plugin.generated import GeneratedFiles
from mkdocs_repoplan.plugin.instant_navigation import with_xlink_hrefs
from mkdocs_repoplan.plugin.notes import exported_copies, find_notes
from mkdocs_repoplan.plugin.reference import ApiReference
from mkdocs_repoplan.plugin.search import (
    host_index,
    is_excluded_from_search,
    searches_from_disk,
    spare_host_index,
)
from mkdocs_repoplan.plugin.translations import Translations
from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.site.assets import Digests
from mkdocs_repoplan.site.build import WikiBuild
from mkdocs_repoplan.site.links import WORKER, page_path
from mkdocs_repoplan.site.redirects import report_mentions, report_orphaned_notes
from mkdocs_repoplan.site.render import PageDraft

log = logging.getLogger(__name__)

_PAGE_DATE = re.compile(r"git_(revision|creation)_date_localized")


class MkDocsBuild:
    """The wiki in one language of a site.

    It works in three steps, because other plugins act in between:

    1. When this is made, it reserves an empty file for each page, so that navigation plugins see them.
    2. Once other plugins have settled their addresses (`set_urls`), `write_pages` fills them with Markdown.
    3. `finish_page` completes the HTML that MkDocs has made of that Markdown.

    A file's *place* is its destination in a site with one language; see `translations`.
    """

    def __init__(self, run: Run, files: Files, config: MkDocsConfig, generated: GeneratedFiles) -> None:
        self._run = run
        self._config = config
        self._site_files = files
        self._generated = generated
        self._translations = Translations(config)
        self._drafts: dict[str, PageDraft] = {}
        self.titles: dict[str, str] = {}
        """The title of each page that the user has not given one, by path."""

        self._drop_directory_maps()
        self._notes = find_notes((page.slug for page in run.planned.plan.pages), files, config)
        self.wiki = self._start_wiki()
        self._drop_notes()
        self._drop_export()
        self._user_files = self._translations.by_place(file for file in files if not _is_excluded(file))
        self.files = {page.slug: self._reserve_page(page) for page in self.wiki.pages}
        """The file of each page, by slug."""
        has_home = "index.html" in self._user_files
        self.opens_on_wiki = not has_home and self._holds_only_wiki()
        """Whether the site's root leads to the wiki's first page."""
        self.home = None if has_home or self.opens_on_wiki else self._reserve("index.md")
        """The home page that we add to any other site that has none."""

    def set_urls(self, files: Files, first: "MkDocsBuild") -> None:
        """Take the pages' final places. `first` is the wiki in the language that was built first, or this."""
        self._site_files = files
        placed = self._translations.by_place(files)
        self.files = {slug: self._successor(reserved, placed) for slug, reserved in self.files.items()}
        hosted = {path: placed[place].url for path, place in self.wiki.hosted.items() if place in placed}
        self.wiki.set_urls({slug: file.url for slug, file in self.files.items()}, hosted)
        if first is not self:
            self.wiki.share_assets(first.wiki)

    def work_ahead(self, present: Digests) -> None:
        """Begin on another core with what is written after the pages; see `WikiBuild.work_ahead`."""
        config = self._config
        if not self._translations.is_active:
            has_search = host_index(config) is not None
            self.wiki.work_ahead(
                Path(config.site_dir), present, self._site_name, config.site_url or "", has_search=has_search
            )

    def write_pages(self, *, is_first_language: bool) -> None:
        """Fill the reserved pages."""
        placed = self._translations.by_place(self._site_files)
        for page in track(self.wiki.pages, "Rendering pages"):
            self._write_page(page, self.files[page.slug])
        self._add_redirects(placed, reports=is_first_language)
        if self.home:
            self.home = self._successor(self.home, placed)
            self._write_home(self.home)
        elif self.opens_on_wiki:
            self._add(self._generated.create("index.html", self.wiki.render_entrance()))
        worker = {WORKER: ("worker.js",)} if searches_from_disk(self._config) else {}
        for url, text in self.wiki.bundles(worker, has_search=host_index(self._config) is not None).items():
            if url not in self._user_files:
                self._add(self._generated.create(url, text))

    @property
    def generated(self) -> Collection[str]:
        """The paths of the pages that we wrote."""
        return self._drafts.keys()

    def reuse_conversion(self, markdown: str, page: MkDocsPage) -> None:
        """Take a page's HTML from the cache, if all its Markdown is of our making."""
        draft = self._drafts.get(page.file.src_uri)
        if not (self._converter and draft and draft.page) or self._run.project.templates:
            return
        # MkDocs strips blank lines, and other plugins may have added anything.
        if markdown.strip() == draft.markdown.strip() and not self.wiki.has_own_text(draft.page.slug):
            reuse_conversion(page, self._converter, self._run.cache)

    @cached_property
    def _converter(self) -> str | None:
        return converter_key(self._config)

    def finish_page(self, html: str, page: MkDocsPage) -> str:
        """Make any page's `code:` links citations, and fill in the placeholders of our own pages."""
        name = page.file.src_uri
        draft = self._drafts.get(name) or self.wiki.blank(page.file.url)
        html = self.wiki.cite_code_links(html, name, draft)
        if name not in self._drafts:
            return html
        self._hide_from_date_plugins(page)
        content = with_xlink_hrefs(draft.finish(html), self._config)
        return self._fill_headings(content, page, draft)

    def finish_output(self, html: str, page: MkDocsPage) -> str:
        """Make citations of the `code:` links that a theme has added, such as those in a blog's excerpts."""
        draft = self.wiki.blank(page.file.url)
        return self.wiki.cite_code_links(html, page.file.src_uri, draft, is_second_pass=True)

    def spare_search_plugin(self) -> None:
        """Keep the search plugin from reading the pages that only we have written."""
        ours = {file.src_uri for slug, file in self.files.items() if not self.wiki.has_own_text(slug)}
        if self.home and not self.wiki.has_home_template:
            ours.add(self.home.src_uri)
        is_searched = self._run.project.settings.search
        spare_host_index(self._config, ours & self._drafts.keys(), is_searched=is_searched)

    def write_search_index(self) -> None:
        """Write the wiki's own index, if the site has a search."""
        if host_index(self._config) is None:
            return
        without = {
            slug for slug, file in self.files.items() if file.page and is_excluded_from_search(file.page)
        }
        # In a translated site, the pages lie in their language's folder.
        language = next((file.url.rpartition("wiki/")[0] for file in self.files.values()), "")
        self.wiki.write_search_index(Path(self._config.site_dir), without, language)

    def link_reference(self) -> None:
        """Lead from cited symbols to their mkdocstrings entries, once all pages are converted."""
        reference = ApiReference(self._config, self._run.inventory)
        if not reference.urls:
            return
        for file in self._site_files:
            if file.page and file.page.content:
                draft = self.wiki.blank(file.url)
                file.page.content = reference.add_links(file.page.content, draft.reference)

    def write_copies(self) -> None:
        """Write llms.txt and the Markdown of our pages."""
        self.wiki.write_copies(Path(self._config.site_dir), self._site_name, self._config.site_url or "")

    @property
    def _site_name(self) -> str:
        # To themes, the site's name is HTML.
        return unescape(self._config.site_name)

    def _hide_from_date_plugins(self, page: MkDocsPage) -> None:
        """Keep a generated page from looking new at each build, as git knows no date for it."""
        # The revision-date plugin gives such a page the time of the build.
        page.meta = {key: value for key, value in page.meta.items() if not _PAGE_DATE.match(key)}
        if any(name.partition(" #")[0] == "rss" for name in self._config.plugins):
            # That plugin would announce it again and again. It passes over drafts.
            page.meta["draft"] = True

    def _fill_headings(self, content: str, page: MkDocsPage, draft: PageDraft) -> str:
        """Replace the placeholders in what MkDocs has noted of the page's headings. Return the content."""
        for entry in _toc_entries(page.toc):
            entry.title = draft.fill(entry.title)
            entry.id = draft.anchor(entry.id)
            # This theme's script uses an entry's id as a CSS selector, and fails on a version number.
            if self._config.theme.name == "mkdocs" and entry.id[:1].isdigit():
                content = draft.alias(content, entry.id, f"_{entry.id}")
                entry.id = f"_{entry.id}"
        # MkDocs checks links to anchors against these two.
        page.present_anchor_ids = {draft.anchor(id) for id in page.present_anchor_ids or ()}
        page.links_to_anchors = {
            file: {draft.anchor(id): link for id, link in links.items()}
            for file, links in (page.links_to_anchors or {}).items()
        }
        return content

    def _start_wiki(self) -> WikiBuild:
        note_files = {file.src_uri for notes in self._notes.values() for file in notes.versions}
        ordinary = [file for file in self._site_files.documentation_pages() if file.src_uri not in note_files]
        notes = {slug: self._site_pages(own.versions) for slug, own in self._notes.items() if own.markdown}
        return WikiBuild(self._run.build_inputs(), self._site_pages(ordinary), notes)

    def _holds_only_wiki(self) -> bool:
        """True if the user has no pages, and has asked for a home page neither by a template nor in `nav`."""
        has_pages = any(file.is_documentation_page() for file in self._user_files.values())
        is_in_nav = bool(re.search(r"'(\./)?index\.md'", str(self._config.nav)))
        wants_home = self.wiki.has_home_template or is_in_nav or self._translations.is_active
        return bool(self.wiki.pages) and not (has_pages or wants_home)

    def _drop_directory_maps(self) -> None:
        """MkDocs leaves hidden files out, but `exclude_docs` can let them in."""
        for file in list(self._site_files):
            if Path(file.src_uri).name == MAP_NAME:
                self._site_files.remove(file)

    def _drop_notes(self) -> None:
        """Remove the files whose text goes into our pages. Notes for a page that we lack stay a page."""
        for page in self.wiki.pages:
            if notes := self._notes.get(page.slug):
                for file in notes.versions:
                    self._site_files.remove(file)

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
        """Read hand-written pages. Their URLs are not final yet, so each has its place instead."""
        for file in files:
            # MkDocs itself reports a page that cannot be read.
            if file.abs_src_path and Path(file.abs_src_path).is_file():
                source = Path(file.abs_src_path)
                yield SitePage(self._translations.place(file), source, read_text(source))

    def _reserve_page(self, page: Page) -> File:
        """Reserve the file of a wiki page. Its "edit" link leads to the user's notes, if there are any."""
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
        if theirs := self._user_files.get(self._place_of(name)):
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
        if self._translations.place(file) in self._user_files:
            log.info("The site has its own %s, which stands in for the page %r.", file.src_uri, page.slug)
            return
        notes = self._notes.get(page.slug)
        if not (notes and notes.has_title):
            self.titles[file.src_uri] = page.title
        draft = self.wiki.render(page, file.url, notes.markdown if notes else "")
        self._drafts[file.src_uri] = draft
        self._generated.write(file, (notes.front_matter if notes else "") + draft.markdown)

    def _add_redirects(self, placed: Mapping[str, File], *, reports: bool) -> None:
        """Lead from each removed page to its successor. Being no page, that is in no menu and no search."""
        if reports:
            report_mentions("The setting `nav`", str(self._config.nav), self.wiki.successors)
        for slug, successor in self.wiki.successors.items():
            former = File(f"{page_path(slug)}.md", None, "", self._config.use_directory_urls)
            if theirs := placed.get(former.dest_uri):
                is_replacement = slug in (each.strip().lower() for each in self._run.project.settings.hide)
                if reports and theirs.is_documentation_page() and not is_replacement:
                    report_orphaned_notes(theirs.src_uri, successor)
            elif successor in self.files:
                # In a translated site, the pages lie in their language's folder.
                language = self.files[successor].dest_uri.rpartition("wiki/")[0]
                html = self.wiki.render_redirect(slug, language + former.url)
                self._add(self._generated.create(language + former.dest_uri, html))

    def _write_home(self, file: File) -> None:
        draft = self.wiki.render_home(self._site_name, file.url)
        self.titles[file.src_uri] = "Home"
        self._drafts[file.src_uri] = draft
        self._generated.write(file, draft.markdown)

    def _add(self, file: File) -> None:
        """Add a file to the site, in place of one of the same name that `exclude_docs` leaves out."""
        if excluded := self._site_files.src_uris.get(file.src_uri):
            self._site_files.remove(excluded)
        self._site_files.append(file)


def _is_excluded(file: File) -> bool:
    return bool(file.inclusion.is_excluded())  # type: ignore[no-untyped-call]


def _toc_entries(contents: Iterable[AnchorLink]) -> Iterator[AnchorLink]:
    for entry in contents:
        yield entry
        yield from _toc_entries(entry.children)
