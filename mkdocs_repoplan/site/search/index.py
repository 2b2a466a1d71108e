"""Packs the wiki's passages and names into the script that templates/search_ranking.js reads."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.planning.model import PageKind, Plan, PlannedPage
from mkdocs_repoplan.site.fingerprint import fingerprint
from mkdocs_repoplan.site.links import Links, Site
from mkdocs_repoplan.site.render_cache import cached_render
from mkdocs_repoplan.site.search.names import NameFinder, PlacedPassage, SearchName
from mkdocs_repoplan.site.search.passages import passages_by_section


@dataclass(frozen=True)
class SearchedPages:
    """What a host wants searched."""

    pages: Sequence[Page]
    with_own_text: Collection[str]
    """The slugs of those to which the user has added, whose hits in the host's own search are kept."""
    languages: Sequence[str]
    """The folder of each language of the site, such as `fr/`. The last is that of these pages."""


def search_index(searched: SearchedPages, site: Site, plan: Plan, graph: Callable[[], Graph]) -> str:
    """Return the script. Call this before `write_assets`, since a hit may lead to a source page."""
    inventory = site.inventory
    # Without source, a name is listed only if the forge shows it.
    at_forge = [
        path
        for path in inventory.files
        if not site.publish_source and site.forge and site.forge.link(path, 1)
    ]
    records = [fingerprint(page, inventory.cache) for page in searched.pages]
    pages = records, sorted(searched.with_own_text), searched.languages, site.pages
    key = "search", pages, plan.pages, inventory.digest, at_forge
    return cached_render(key, Links(site, ""), str, lambda links: _script(searched, links, plan, graph()))


def _script(searched: SearchedPages, links: Links, plan: Plan, graph: Graph) -> str:
    site = links.site
    planned = {page.slug: page for page in plan.pages}
    passages: list[PlacedPassage] = []
    homes: dict[str, PlannedPage] = {}
    paths: set[str] = set()
    pages = []
    for page in searched.pages:
        # A page that continues a heavy one is not in the plan.
        own = planned.get(page.slug) or planned.get(page.parent or "") or PlannedPage(page.slug, page.title)
        placed = [PlacedPassage(passage, own, section) for section, passage in passages_by_section(page)]
        passages += placed
        if own.is_component:
            homes = dict.fromkeys(own.files, own) | homes
        paths.update(cited.path for section in page.sections for cited in section.sources)
        paths.update(mention.citation.path for each in placed for mention in each.passage.mentions)
        pages.append(
            {
                "url": site.pages[page.slug].removeprefix(searched.languages[-1]),
                "hasOwnText": page.slug in searched.with_own_text,
                "isLog": own.kind is PageKind.CHANGELOG,
                # A heading is a list of one, to tell it from the others.
                "passages": [[each.text] if each.is_heading else each.text for each, _, _ in placed],
            }
        )

    listed = sorted((paths | homes.keys()) & site.inventory.files.keys())
    finder = NameFinder(passages, homes)
    symbols = list(finder.symbols(listed, site.inventory, graph, publish_source=site.publish_source))
    names = [*finder.files(listed, site.inventory), *symbols, *finder.labels(symbols)]
    index = {"languages": searched.languages, "pages": pages, **_packed(names, links)}
    return f"repoplanSearchIndex({json.dumps(index, separators=(',', ':'), ensure_ascii=False)});\n"


def _packed(names: Sequence[SearchName], links: Links) -> dict[str, object]:
    """Return the names by file, and the addresses that those without a passage share.

    A name is `[name, kind, line, place, is subject, mentions, summary]`, without the empty values at its end.
    Its place is the number of a passage, or `[number of an address, fragment]`.
    """
    urls: dict[str, int] = {}
    by_file: dict[str, list[list[object]]] = {}
    file_rows = {each.name: each.passage for each in names if each.kind == Kind.FILE}
    for each in names:
        cited = each.citation
        place: object = each.passage
        if place is None:
            if url := _code_url(each, links):
                address, mark, fragment = url.partition("#")
                place = [urls.setdefault(address, len(urls)), mark + fragment]
            # Where the code is nowhere to be read, its file's row is the nearest thing.
            elif (place := file_rows.get(cited.path)) is None:
                continue
        details = [int(each.is_subject), each.mentions, each.summary]
        while details and not details[-1]:
            details.pop()
        name = "" if each.kind == Kind.FILE else each.name
        by_file.setdefault(cited.path, []).append([name, each.kind, cited.start, place, *details])
    return {"urls": list(urls), "files": list(by_file.items())}


def _code_url(name: SearchName, links: Links) -> str | None:
    """Return where a file or definition can be read, if anywhere."""
    site, cited = links.site, name.citation
    if not site.publish_source and not (site.forge and site.forge.link(cited.path, cited.start)):
        return None
    return links.file(cited.path) if name.kind == Kind.FILE else links.definition(cited)
