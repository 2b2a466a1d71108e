"""Adds the wiki to a site's navigation, automatic or explicit, and takes nothing from it."""

import html
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise

from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page as MkDocsPage

from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.plugin.stand_in import FOLDER, STAND_IN


def name_pages(files: Files, titles: Mapping[str, str]) -> None:
    """Give generated pages their titles, unless the navigation has named them."""
    for name, title in titles.items():
        file = files.get_file_from_path(name)
        if file and file.page and file.generated_by and file.page.title is None:
            file.page.title = _as_text(title)


def add_to_navigation(
    nav: Navigation, title: str, pages: Sequence[Page], files: Mapping[str, File], home: File | None
) -> None:
    """Add those `pages` that the user has not placed, as the planned tree.

    They go where the navigation names the wiki's folder, else into the user's section for the wiki, else
    into a new last section called `title`. `files` has their files by slug. `home` is a generated home page.
    """
    placed = {page.file.src_uri for page in nav.pages}
    if home and home.page and home.src_uri not in placed:
        nav.items.insert(0, home.page)
        nav.homepage = home.page
    wiki = _wiki_items(pages, files, placed)
    if STAND_IN in placed:
        nav.items = _replace_stand_ins(nav.items, wiki, _as_text(title), None)
    elif section := _wiki_section(nav, title):
        section.children += wiki
    elif wiki:
        nav.items.append(Section(_as_text(title), wiki))
    nav.pages = list(_set_parents(nav.items, None))
    for before, after in pairwise(nav.pages):
        before.next_page = after
        after.previous_page = before


def restore_items(nav: Navigation, items: Sequence[StructureItem]) -> None:
    """Put back those of our top-level items that another plugin has dropped."""
    present = {id(item) for item in nav.items}
    for item in items:
        if id(item) not in present:
            nav.items.insert(0 if item is nav.homepage else len(nav.items), item)


def _wiki_items(
    pages: Sequence[Page], files: Mapping[str, File], placed: Container[str]
) -> list[StructureItem]:
    """Return the tree of pages whose paths are not in `placed`. A page with children opens a section."""
    children: dict[str | None, list[Page]] = defaultdict(list)
    for page in pages:
        children[page.parent].append(page)

    def items_under(parent: str | None) -> list[StructureItem]:
        items: list[StructureItem] = []
        for page in children[parent]:
            file = files[page.slug]
            own: list[StructureItem] = [file.page] if file.page and file.src_uri not in placed else []
            if below := items_under(page.slug):
                items.append(Section(_as_text(page.title), own + below))
            else:
                items += own
        return items

    return items_under(None)


def _replace_stand_ins(
    items: Sequence[StructureItem], wiki: list[StructureItem], title: str, parent: Section | None
) -> list[StructureItem]:
    """Return `items` with the wiki in place of the first stand-in, and without the other stand-ins.

    `wiki` is emptied once it is placed. Sections that are left empty are dropped.
    """
    kept: list[StructureItem] = []
    for item in items:
        if isinstance(item, Section):
            item.children = _replace_stand_ins(item.children, wiki, title, item)
            if item.children:
                kept.append(item)
        elif not (isinstance(item, MkDocsPage) and item.file.src_uri == STAND_IN):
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
    for section in sections:
        if section.title == title:
            return section
    for section in sections:
        first = section.children[0] if section.children else None
        if isinstance(first, MkDocsPage) and first.file.dest_uri == f"{FOLDER}/index.html":
            return section
    return None


def _set_parents(items: Sequence[StructureItem], parent: Section | None) -> Iterator[MkDocsPage]:
    """Set each item's parent, and yield the pages in reading order."""
    for item in items:
        item.parent = parent
        if isinstance(item, MkDocsPage):
            yield item
        if isinstance(item, Section):
            yield from _set_parents(item.children, item)


def _as_text(title: str) -> str:
    """Escape a title, since themes print it as HTML and the macros plugin runs it as a template."""
    # Material unescapes it again for <title>, where an invisible word joiner keeps `<` from opening a tag.
    return html.escape(title.replace("<", "<\N{WORD JOINER}")).replace("{", "&#123;")
