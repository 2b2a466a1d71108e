"""Adds the wiki to a site's navigation, automatic or explicit, and takes nothing from it."""

import html
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mkdocs.structure import StructureItem
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page as SitePage

from mkdocs_repoplan.wiki.model import Page


def add_to_navigation(
    nav: Navigation, title: str, pages: Sequence[Page], files: Mapping[str, File], home: File | None
) -> None:
    """Append a section with those `pages` that the user has not placed. `files` has theirs by slug."""
    placed = {page.file.src_uri for page in nav.pages}
    children: dict[str | None, list[Page]] = defaultdict(list)
    for page in pages:
        children[page.parent].append(page)
        file = files[page.slug]
        if file.page and file.generated_by and file.page.title is None:
            file.page.title = _as_text(page.title)

    def items(parent: str | None) -> Iterator[StructureItem]:
        for page in children[parent]:
            file = files[page.slug]
            own: list[StructureItem] = [file.page] if file.page and file.src_uri not in placed else []
            below = list(items(page.slug))
            yield from [Section(_as_text(page.title), own + below)] if below else own

    if home and home.page and home.src_uri not in placed:
        home.page.title = "Home"
        nav.items.insert(0, home.page)
        nav.homepage = home.page
    if wiki := list(items(None)):
        section = next(
            (item for item in nav.items if isinstance(item, Section) and item.title == title), None
        )
        if section:
            section.children += wiki
        else:
            nav.items.append(Section(_as_text(title), wiki))
    nav.pages = list(_adopt(nav.items, None))
    for before, after in pairwise(nav.pages):
        before.next_page, after.previous_page = after, before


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
