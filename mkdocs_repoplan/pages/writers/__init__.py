"""Gives each planned page its content.

There is a module for each kind of page, with a function `write(page, context)` that returns its sections. To
add a kind, write such a module, enter it in `_WRITERS`, and put its words into templates/wording.yml.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mkdocs_repoplan.graph.workers import shared_out
from mkdocs_repoplan.pages.citations import citations_in, cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.guides.placement import GuidePlacement
from mkdocs_repoplan.pages.guides.sections import with_guides
from mkdocs_repoplan.pages.mermaid import with_mermaid_drawn
from mkdocs_repoplan.pages.model import Page, Section
from mkdocs_repoplan.pages.sections import file_list, insert_before_files, page_list
from mkdocs_repoplan.pages.writers import (
    architecture,
    commands,
    component,
    configuration,
    data_model,
    decisions,
    development,
    document,
    installation,
    jobs,
    overview,
    routes,
    system,
)
from mkdocs_repoplan.planning.model import SHARED_SLUGS, PageKind, PlannedPage
from mkdocs_repoplan.repo.model import Role

_WRITERS: dict[PageKind, Callable[[PlannedPage, PageContext], list[Section]]] = {
    PageKind.OVERVIEW: overview.write,
    PageKind.INSTALLATION: installation.write,
    PageKind.SYSTEM: system.write,
    PageKind.ARCHITECTURE: architecture.write,
    PageKind.DATA_MODEL: data_model.write,
    PageKind.FEATURE: component.write,
    PageKind.COMPONENT: component.write,
    PageKind.REMAINDER: component.write,
    PageKind.COMMANDS: commands.write,
    PageKind.CONFIGURATION: configuration.write,
    PageKind.ROUTES: routes.write,
    PageKind.JOBS: jobs.write,
    PageKind.DECISIONS: decisions.write,
    PageKind.DEVELOPMENT: development.write,
    PageKind.CHANGELOG: document.write,
    PageKind.CONTRIBUTING: document.write,
    PageKind.SECURITY: document.write,
}


def write_pages(context: PageContext) -> tuple[Page, ...]:
    """Return the pages of the plan, in its order. For a large repository, another core writes some."""
    _ = context.flows  # Most kinds of page link to them.
    pages = context.plan.pages
    tasks: list[Callable[[], Any]] = [GuidePlacement(context).excerpts]
    tasks += [partial(_write, page, context) for page in pages]
    excerpts, *written = shared_out(tasks, "Writing pages", context.inventory)
    by_slug = {page.slug: own for page, own in zip(pages, written, strict=True)}
    sections = with_guides(by_slug, excerpts, context)
    return tuple(_finish(page, sections[page.slug], context) for page in pages)


def _write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Run a page's writer."""
    sections = _WRITERS[page.kind](page, context)
    if page.is_component and page.slug in SHARED_SLUGS:
        insert_before_files(sections, _WRITERS[PageKind(page.slug)](page, context))
    return sections


def _finish(page: PlannedPage, sections: list[Section], context: PageContext) -> Page:
    """Add what every page has: links to its children, and citations of its files."""
    # Only now is it known whether the passages of the guides show how the code is used.
    sections = component.with_example(sections, page, context)
    if not any(section.key == "pages" for section in sections):
        sections += page_list(context.children(page.slug), context)

    sections += _missing_citations(page, sections, context)
    sections = [with_mermaid_drawn(section, context) for section in sections]
    shown = document.path_for(page, context)
    purpose = component.shown_purpose(page)
    return Page(page.slug, page.title, purpose, page.parent, tuple(_uniquely_keyed(sections)), shown)


def _missing_citations(page: PlannedPage, sections: list[Section], context: PageContext) -> list[Section]:
    """Return what a page still needs so that it cites something, and no source file goes uncited."""
    files = context.citable(page.files)
    cited = {citation.path for citation in citations_in(tuple(sections))}
    if not cited and not files:
        fallback = context.citable([*context.inventory.documents.values(), *context.inventory.files])
        return [Section("anchor", None, (), tuple(map(cite_file, fallback[:1])))]
    if any(section.key == "files" for section in sections):
        return []
    sources = [file.path for file in files if file.role is Role.SOURCE]
    has_orphans = any(path not in cited and path not in context.homes.by_file for path in sources)
    return file_list(files, context) if page.is_component or has_orphans or not cited else []


def _uniquely_keyed(sections: list[Section]) -> Iterator[Section]:
    """Number the repeats of a key, such as come from a heading that a document has twice."""
    seen = Counter[str]()
    for section in sections:
        seen[section.key] += 1
        if seen[section.key] == 1:
            yield section
        else:
            yield replace(section, key=f"{section.key}#{seen[section.key]}")
