"""The wiki's part in one Sphinx build."""

import logging
import re
import shutil
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.environment import BuildEnvironment

from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pages.hosted import SitePage, hosted_documents, included_documents, without_self_link
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pages.plural import count
from mkdocs_repoplan.pages.spending import report_unsaved, spent
from mkdocs_repoplan.pipeline import Project, Run
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.results import Results
from mkdocs_repoplan.site.assets import bundles, write_assets
from mkdocs_repoplan.site.export.copies import remove_copies, write_copies
from mkdocs_repoplan.site.handwritten import cite_code_links
from mkdocs_repoplan.site.links import ASSETS, SCRIPT, STYLESHEET, Links, page_path
from mkdocs_repoplan.site.render import Draft
from mkdocs_repoplan.site.reuse import open_renderer
from mkdocs_repoplan.sphinx.doctree import OWN_TEXT, Part, nest, plain, raw, split, take_own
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


class WikiBuild:
    """Renders the wiki when it is made, and hands a page to Sphinx when that reads its stub."""

    def __init__(self, app: Sphinx, project: Project) -> None:
        self._app, builder = app, app.builder
        self.run = run = Run(project)
        is_html = isinstance(builder, StandaloneHTMLBuilder) and not builder.embedded
        self.is_website = is_html and builder.name not in ("json", "pickle")
        self._is_one_page = isinstance(builder, SingleFileHTMLBuilder)
        self._renderer = open_renderer(project.templates)
        self._results = Results(project.state, run.inventory.commit)
        with self._results.in_use():
            self._add_pages(app, run)

    def _add_pages(self, app: Sphinx, run: Run) -> None:
        files = own_documents(app)
        planned = {page_path(page.slug) for page in run.planned.plan.pages}
        theirs = (
            SitePage(self._url(n), file, read_text(file)) for n, file in files.items() if n not in planned
        )
        hosted = hosted_documents(theirs, run.inventory)
        in_own_text = {}
        for name in sorted(planned & files.keys()):
            own = SitePage(self._url(name), files[name], read_text(files[name]))
            in_own_text[name] = included_documents([own], run.inventory)
            hosted = in_own_text[name] | hosted
        self.pages = tuple(
            without_self_link(page, in_own_text.get(page_path(page.slug), ()))
            for page in run.published(hosted)
        )
        names = {page.slug: page_path(page.slug) for page in self.pages}
        self.site = run.site(self.pages, {slug: self._url(name) for slug, name in names.items()}, hosted)

        self._written = {names[page.slug]: self._render(page, names[page.slug]) for page in self.pages}
        digests = {name: sha256(ascii(page).encode()).hexdigest() for name, page in self._written.items()}
        self._annotated = {name: digest for name, digest in digests.items() if name in files}
        vanished = add_stubs(app, {name: digest for name, digest in digests.items() if name not in files})
        if self.is_website:
            self._prepare_site(vanished)

    def blank(self, docname: str) -> Draft:
        """Return what shows citations on one of the user's pages."""
        return self._renderer.blank(self._links(docname))

    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: object) -> set[str]:
        """Return the user's documents whose generated part has changed. They have no stub to tell."""
        before, vars(env)["repoplan_annotated"] = vars(env).get("repoplan_annotated", {}), self._annotated
        return {name for name, _ in before.items() ^ self._annotated.items()}

    def fill(self, app: Sphinx, doctree: nodes.document) -> None:
        """Put one of our pages into its document: an empty stub, or the user's own text for it."""
        if app.env.docname not in self._written:
            return
        opening, parts, closing = self._written[app.env.docname]
        own = take_own(doctree)
        parts = [replace(part, id=f"{part.id}-1") if part.id in doctree.ids else part for part in parts]
        if self.is_website:
            doctree.extend([*raw(opening), nest(parts, raw, own), *raw(closing)])
        else:
            doctree.append(nest(parts, partial(plain, docnames=app.env.found_docs), own))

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
        with reported(), self._results.in_use():
            if self.is_website:
                name, url = app.config.project, app.config.html_baseurl
                write_copies(self.pages, self.site, Path(app.outdir), name=name, site_url=url)
                write_assets(self.site, self._renderer, Path(app.outdir))
                self._results.save()
            client, plan = self.run.client, self.run.planned.plan
            report_unsaved(client, self.run.project.state)
            pages, files = count(len(self._written), "page"), count(len(self.run.inventory.files), "file")
            log.info(
                "%s from %s; %s plan%s.", pages, files, plan.planner, f"; {spent(client)}" if client else ""
            )

    def _url(self, docname: str) -> str:
        if self._is_one_page:
            suffix = self._app.config.html_file_suffix or ".html"
            return f"{self._app.config.root_doc}{suffix}#document-{docname}"
        return self._app.builder.get_target_uri(docname) if self.is_website else docname

    def _links(self, docname: str) -> Links:
        return Links(self.site, self._url(docname).partition("#")[0] if self.is_website else "")

    def _render(self, page: Page, name: str) -> tuple[str, list[Part], str]:
        """Return a page's parts, between the two halves of its frame."""
        draft = self._renderer.page(page, self._links(name), OWN_TEXT)
        problems = verify_pages([page], self.run.inventory)

        def cite(html: str) -> str:
            html, broken = cite_code_links(html, name, self.run.inventory, self.run.graph, draft.cite)
            problems.extend(broken)
            return html

        parts = split(draft, page.title, cite)
        for problem in problems:
            log.warning("%s", problem)
        opening, _, closing = draft.finish("\0").partition("\0")
        return (
            opening,
            [_on_one_page(part, page.slug) for part in parts] if self._is_one_page else parts,
            closing,
        )

    def _prepare_site(self, vanished: set[str]) -> None:
        out = Path(self._app.outdir)
        # Sphinx removes nothing, but what the wiki has dropped must not stay public.
        remove_copies(out)
        shutil.rmtree(out / ASSETS, ignore_errors=True)
        assert isinstance(self._app.builder, StandaloneHTMLBuilder)
        for name in vanished:
            Path(self._app.builder.get_outfilename(name)).unlink(missing_ok=True)
        for url, names in bundles(self.site).items():
            themes = ("sphinx/themes.css",) if url == STYLESHEET else ()
            write_atomically(out / url, self._renderer.bundle(names + themes).encode())
        # Sphinx looks for these in _static/.
        self._app.add_css_file(f"../{STYLESHEET}")
        self._app.add_js_file(f"../{SCRIPT}", loading_method="defer")


def _on_one_page(part: Part, slug: str) -> Part:
    """Keep the ids of different pages apart. A link to another page's heading leads to that page."""
    html = re.sub(r'(<a [^<>]*?href="#)', lambda link: f"{link[1]}{slug}--", part.html)
    html = re.sub(r'(<a [^<>]*?href="[^"#]*#document-[^"#]*)#[^"]*', r"\1", html)
    html = re.sub(r'(<\w+ (?:[^<>]*? )?id=")', lambda tag: f"{tag[1]}{slug}--", html)
    return replace(part, id=f"{slug}--{part.id}", html=html)
