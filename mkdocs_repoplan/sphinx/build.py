"""Fits a `WikiBuild` into Sphinx: its documents, its builders and their output folder."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.environment import BuildEnvironment

from mkdocs_repoplan.pages.hosted import SitePage
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.site.build import WikiBuild, remove_assets_and_copies
from mkdocs_repoplan.site.links import SCRIPT, STYLESHEET, page_path
from mkdocs_repoplan.site.redirects import report_orphaned_notes
from mkdocs_repoplan.site.render import PageDraft
from mkdocs_repoplan.sphinx.doctree import (
    OWN_TEXT,
    PagePart,
    nest_sections,
    plain_nodes,
    raw_nodes,
    split_at_headings,
    take_own_text,
)
from mkdocs_repoplan.sphinx.project import reported
from mkdocs_repoplan.sphinx.stubs import SUFFIX, add_stubs, own_documents
from mkdocs_repoplan.state import write_atomically

log = logging.getLogger(__name__)

# What themes and Sphinx go by when they link to a page's source.
_NO_SOURCE = {
    **dict.fromkeys(("sourcename", "page_source_suffix"), ""),
    **dict.fromkeys(("show_source", "display_vcs_links", "theme_use_edit_page_button"), False),
    "theme_top_of_page_buttons": (),
}


@dataclass(frozen=True)
class _RenderedPage:
    """The HTML of a page: its parts, between the two halves of the element that frames it."""

    opening: str
    parts: list[PagePart]
    closing: str


class SphinxBuild:
    """Renders the wiki when it is made, and hands a page to Sphinx when that reads its stub."""

    def __init__(self, app: Sphinx, project: Project) -> None:
        builder = app.builder
        self._app = app
        self.run = Run(project)
        is_html = isinstance(builder, StandaloneHTMLBuilder) and not builder.embedded
        self.is_website = is_html and builder.name not in ("json", "pickle")
        """False for formats such as LaTeX and EPUB, which get plain nodes and no assets."""
        self._is_one_page = isinstance(builder, SingleFileHTMLBuilder)
        self.run.begin_site()
        own_files = own_documents(app)
        self.wiki = self._start_wiki(own_files)
        self._rendered = {page_path(page.slug): self._render(page) for page in self.wiki.pages}
        self.wiki.verify()
        self._add_documents(own_files)
        for slug, successor in self.wiki.successors.items():
            if page_path(slug) in own_files and slug not in project.settings.hide:
                report_orphaned_notes(page_path(slug), successor)

    def _start_wiki(self, own_files: Mapping[str, Path]) -> WikiBuild:
        """Settle the pages and their URLs. A document that is named like one of them holds notes for it."""
        slugs = {page_path(page.slug): page.slug for page in self.run.planned.plan.pages}
        ordinary, notes = [], {}
        for name, file in own_files.items():
            site_page = SitePage(self._url(name), file, read_text(file))
            if name in slugs:
                notes[slugs[name]] = [site_page]
            else:
                ordinary.append(site_page)
        wiki = WikiBuild(self.run.build_inputs(), ordinary, notes)
        wiki.set_urls({page.slug: self._url(page_path(page.slug)) for page in wiki.pages}, wiki.hosted)
        return wiki

    def _add_documents(self, own_files: Mapping[str, Path]) -> None:
        """Give each page a stub, unless the user has a document for it. Digests tell what has changed."""
        is_searched = self.run.project.settings.search
        digests = {
            name: sha256(ascii((page, is_searched)).encode()).hexdigest()
            for name, page in self._rendered.items()
        }
        self._digests_with_notes = {name: digest for name, digest in digests.items() if name in own_files}
        stubs = {name: digest for name, digest in digests.items() if name not in own_files}
        vanished = add_stubs(self._app, stubs)
        if self.is_website:
            self._prepare_output(vanished)

    def blank(self, docname: str) -> PageDraft:
        """Return what shows citations on one of the user's pages."""
        return self.wiki.blank(self._base_url(docname))

    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: object) -> set[str]:
        """Return the user's documents whose generated part has changed. They have no stub to tell."""
        before = vars(env).get("repoplan_annotated", {})
        vars(env)["repoplan_annotated"] = self._digests_with_notes
        return {name for name, _ in before.items() ^ self._digests_with_notes.items()}

    def fill(self, app: Sphinx, doctree: nodes.document) -> None:
        """Put one of our pages into its document: an empty stub, or the user's own text for it."""
        page = self._rendered.get(app.env.docname)
        if page is None:
            return
        own = take_own_text(doctree)
        if not self.run.project.settings.search and app.env.docname not in self._digests_with_notes:
            app.env.metadata[app.env.docname]["nosearch"] = ""
        # An id that the user's text has taken stays theirs.
        parts = [replace(part, id=f"{part.id}-1") if part.id in doctree.ids else part for part in page.parts]
        if self.is_website:
            doctree.extend(
                [*raw_nodes(page.opening), nest_sections(parts, raw_nodes, own), *raw_nodes(page.closing)]
            )
        else:
            doctree.append(nest_sections(parts, partial(plain_nodes, docnames=app.env.found_docs), own))

    def hide_source_links(
        self, app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any
    ) -> None:
        """Keep themes from offering to show or edit a file that the repository lacks."""
        if context.get("page_source_suffix") == SUFFIX:
            context.update(_NO_SOURCE)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        """Write the pages' Markdown copies, and the files that citations lead to."""
        if error:
            return
        with reported():
            if self.is_website:
                self.wiki.write_copies(Path(app.outdir), app.config.project, app.config.html_baseurl)
                self._write_search_index()
                self.wiki.write_assets(Path(app.outdir))
                self._write_redirects()
                self.run.cache.save_results()
            log.info("%s", self.wiki.summary())

    @property
    def _has_search(self) -> bool:
        return bool(getattr(self._app.builder, "search", False)) and not self._is_one_page

    def _write_search_index(self) -> None:
        """Write the wiki's own index, without the pages whose notes ask to be left out of the search."""
        metadata = self._app.env.metadata
        slugs = (page.slug for page in self.wiki.pages)
        without = {
            slug for slug in slugs if {"nosearch", "no-search"} & metadata.get(page_path(slug), {}).keys()
        }
        if self._has_search:
            self.wiki.write_search_index(Path(self._app.outdir), without)

    def _write_redirects(self) -> None:
        """Lead from each removed page to its successor. Being no document, that is in no menu or search."""
        builder = self._app.builder
        assert isinstance(builder, StandaloneHTMLBuilder)
        for slug, successor in self.wiki.successors.items():
            name = page_path(slug)
            is_free = name not in self._app.env.found_docs and not self._is_one_page
            if is_free and page_path(successor) in self._rendered:
                html = self.wiki.render_redirect(slug, self._url(name))
                write_atomically(Path(builder.get_outfilename(name)), html.encode(errors="replace"))

    def _url(self, docname: str) -> str:
        """Return what a link to a document leads to. Outside a website, that is the document's name."""
        if self._is_one_page:
            suffix = self._app.config.html_file_suffix or ".html"
            return f"{self._app.config.root_doc}{suffix}#document-{docname}"
        return self._app.builder.get_target_uri(docname) if self.is_website else docname

    def _base_url(self, docname: str) -> str:
        """Return the URL to which the links in a document are relative."""
        return self._url(docname).partition("#")[0] if self.is_website else ""

    def _render(self, page: Page) -> _RenderedPage:
        name = page_path(page.slug)
        draft = self.wiki.render(page, self._base_url(name), OWN_TEXT)
        parts = split_at_headings(
            draft, page.title, lambda html: self.wiki.cite_code_links(html, name, draft)
        )
        if self._is_one_page:
            parts = [_on_one_page(part, page.slug) for part in parts]
        opening, _, closing = draft.finish("\0").partition("\0")
        return _RenderedPage(opening, parts, closing)

    def _prepare_output(self, vanished: set[str]) -> None:
        """Remove what the wiki has dropped, since Sphinx removes nothing, and add our styles and script."""
        out = Path(self._app.outdir)
        remove_assets_and_copies(out)
        assert isinstance(self._app.builder, StandaloneHTMLBuilder)
        for name in vanished:
            Path(self._app.builder.get_outfilename(name)).unlink(missing_ok=True)
        for url, text in self.wiki.bundles(
            {STYLESHEET: ("sphinx/themes.css",)}, has_search=self._has_search
        ).items():
            write_atomically(out / url, text.encode())
        # Sphinx looks for these in _static/.
        self._app.add_css_file(f"../{STYLESHEET}")
        self._app.add_js_file(f"../{SCRIPT}", loading_method="defer")


def _on_one_page(part: PagePart, slug: str) -> PagePart:
    """Keep the ids of different pages apart. A link to another page's heading leads to that page."""
    html = re.sub(r'(<a [^<>]*?href="#)', lambda link: f"{link[1]}{slug}--", part.html)
    html = re.sub(r'(<a [^<>]*?href="[^"#]*#document-[^"#]*)#[^"]*', r"\1", html)
    html = re.sub(r'(<\w+ (?:[^<>]*? )?id=")', lambda tag: f"{tag[1]}{slug}--", html)
    return replace(part, id=f"{slug}--{part.id}", html=html)
