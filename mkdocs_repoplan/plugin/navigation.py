"""Adds the wiki to a site's navigation, automatic or explicit, and takes nothing from it."""

import html
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page as SitePage

from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.plugin.placing import FOLDER, STAND_IN


def name_pages(files: Files, titles: Mapping[str, str]) -> None:
    """Give generated pages their titles, unless the navigation has named them."""
    for name, title in titles.items():
        file = files.get_file_from_path(name)
        if file and file.page and file.generated_by and file.page.title is None:
            file.page.title = _as_text(title)


def add_to_navigation(
    nav: Navigation, title: str, pages: Sequence[Page], files: Mapping[str, File], home: File | None
) -> None:
    """Add those `pages` that the user has not placed, as the planned tree. `files` has theirs by slug."""
    placed = {page.file.src_uri for page in nav.pages}
    children: dict[str | None, list[Page]] = defaultdict(list)
    for page in pages:
        children[page.parent].append(page)

    def items(parent: str | None) -> Iterator[StructureItem]:
        for page in children[parent]:
            file = files[page.slug]
            own: list[StructureItem] = [file.page] if file.page and file.src_uri not in placed else []
            below = list(items(page.slug))
            yield from [Section(_as_text(page.title), own + below)] if below else own

    if home and home.page and home.src_uri not in placed:
        nav.items.insert(0, home.page)
        nav.homepage = home.page
    wiki = list(items(None))
    if STAND_IN in placed:
        nav.items = _in_place(nav.items, wiki, _as_text(title), None)
    elif section := _wiki_section(nav, title):
        section.children += wiki
    elif wiki:
        nav.items.append(Section(_as_text(title), wiki))
    nav.pages = list(_adopt(nav.items, None))
    for before, after in pairwise(nav.pages):
        before.next_page, after.previous_page = after, before


def restore_items(nav: Navigation, items: Sequence[StructureItem]) -> None:
    """Put back those of our top-level items that another plugin has dropped."""
    present = {id(item) for item in nav.items}
    for item in items:
        if id(item) not in present:
            nav.items.insert(0 if item is nav.homepage else len(nav.items), item)


def _in_place(
    items: Sequence[StructureItem], wiki: list[StructureItem], title: str, parent: Section | None
) -> list[StructureItem]:
    """Move the contents of `wiki` to where the first stand-in is, and drop the other stand-ins."""
    kept: list[StructureItem] = []
    for item in items:
        if isinstance(item, Section):
            item.children = _in_place(item.children, wiki, title, item)
            kept += [item] if item.children else []
        elif not (isinstance(item, SitePage) and item.file.src_uri == STAND_IN):
            kept.append(item)
        elif wiki:
            kept += wiki if parent else [Section(title, wiki.copy())]
            wiki.clear()
            # Navigation plugins name a section after its folder.
            if parent and parent.title == FOLDER.capitalize():
                parent.title = title
    return kept


def _wiki_section(nav: Navigation, title: str) -> Section | None:
    """Return the top section that has the wiki's title, else one that its overview opens."""
    sections = [item for item in nav.items if isinstance(item, Section)]
    opened = (
        section
        for section in sections
        for first in section.children[:1]
        if isinstance(first, SitePage) and first.file.dest_uri == f"{FOLDER}/index.html"
    )
    return next((section for section in sections if section.title == title), None) or next(opened, None)


def _adopt(items: Sequence[StructureItem], parent: Section | None) -> Iterator[SitePage]:
    """Set each item's parent, and yield the pages in reading order."""
    for item in items:
        item.parent = parent
        if isinstance(item, SitePage):
            yield item
        if isinstance(item, Section):
            yield from _adopt(item.children, item)


def _as_text(title: str) -> str:
    # Themes print a title as HTML, and the macros plugin runs it as a template. Material unescapes it
    # again for <title>, where an invisible word joiner keeps `<` from opening a tag.
    return html.escape(title.replace("<", "<\N{WORD JOINER}")).replace("{", "&#123;")
