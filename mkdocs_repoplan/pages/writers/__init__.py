"""Gives each planned page its content. There is a module for each kind of page."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from mkdocs_repoplan.console import track
from mkdocs_repoplan.pages.citations import citations_in, cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Page, Section
from mkdocs_repoplan.pages.sections import file_list, page_list
from mkdocs_repoplan.pages.writers import (
    architecture,
    commands,
    component,
    configuration,
    development,
    document,
    installation,
    overview,
    routes,
)
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import Role

_WRITERS: dict[PageKind, Callable[[PlannedPage, PageContext], list[Section]]] = {
    PageKind.OVERVIEW: overview.write,
    PageKind.INSTALLATION: installation.write,
    PageKind.ARCHITECTURE: architecture.write,
    PageKind.COMPONENT: component.write,
    PageKind.REMAINDER: component.write,
    PageKind.COMMANDS: commands.write,
    PageKind.CONFIGURATION: configuration.write,
    PageKind.ROUTES: routes.write,
    PageKind.DEVELOPMENT: development.write,
    PageKind.CHANGELOG: document.write,
    PageKind.CONTRIBUTING: document.write,
    PageKind.SECURITY: document.write,
}


def write_pages(context: PageContext) -> tuple[Page, ...]:
    """Return the pages of the plan, in its order."""
    return tuple(_write(page, context) for page in track(context.plan.pages, "Writing pages"))


def _write(page: PlannedPage, context: PageContext) -> Page:
    sections = _WRITERS[page.kind](page, context)
    if not any(section.key == "pages" for section in sections):
        sections += page_list(context.children(page.slug), context)

    # Whatever its kind, a page cites the source files that have no other, and something in any case.
    files = context.citable(page.files)
    cited = {citation.path for citation in citations_in(tuple(sections))}
    uncited = any(
        f.role is Role.SOURCE and f.path not in cited and f.path not in context.page_by_file for f in files
    )
    listed = any(section.key == "files" for section in sections)
    if not listed and (page.is_component or uncited or not cited):
        sections += file_list(files, context)
    if not (cited or files):
        anchors = context.citable([*context.inventory.documents.values(), *context.inventory.files])
        sections.append(Section("anchor", None, (), tuple(map(cite_file, anchors[:1]))))

    shown = document.path_for(page, context)
    purpose = component.shown_purpose(page, sections)
    return Page(page.slug, page.title, purpose, page.parent, tuple(_uniquely_keyed(sections)), shown)


def _uniquely_keyed(sections: list[Section]) -> Iterator[Section]:
    """Number the repeats of a key, such as come from a heading that a document has twice."""
    seen = Counter[str]()
    for section in sections:
        seen[section.key] += 1
        yield (
            section if seen[section.key] == 1 else replace(section, key=f"{section.key}#{seen[section.key]}")
        )
