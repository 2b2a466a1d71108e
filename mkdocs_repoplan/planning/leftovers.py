"""Finds pages for the source files that a model's plan leaves out.

A model sees only part of a large repository, and forgets files of a small one. Pages for their folders would
bury its topics, so each such file joins one of the model's pages, by the first of these rules that applies:

1. The page that has the most of its symbols.
2. If other files of its folder have pages, the page that it has the most dependencies with. Those pages count
   double, and failing any dependency, the one with the most of the folder wins.
3. Together with the rest of its folder, the page that they have the most dependencies with.
4. The page that has the most of the nearest folder above it, short of the repository's root.

Whatever is still left shares one page.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import dirname

from mkdocs_repoplan.planning.model import PageKind, PlannedPage, path_of
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.planning.titles import unused_slug
from mkdocs_repoplan.repo.model import folders_above


def with_leftover_files(
    pages: Sequence[PlannedPage], files: Sequence[str], survey: Survey
) -> list[PlannedPage]:
    """Return the pages with all of `files`, which are on none of them yet."""
    placement = _Placement([page for page in pages if page.is_component], survey)
    added: dict[str | None, list[str]] = defaultdict(list)
    by_folder = defaultdict(list)
    for path in files:
        if slug := placement.page_of_file(path):
            added[slug].append(path)
        else:
            by_folder[dirname(path)].append(path)
    for paths in by_folder.values():
        added[placement.page_of_folder(paths)] += paths

    homeless = added.pop(None, [])
    result = [replace(page, files=(*page.files, *added[page.slug])) for page in pages]
    return _with_remainder(result, homeless) if homeless else result


class _Placement:
    """Where a plan has put files and symbols, and so where others belong."""

    def __init__(self, pages: Sequence[PlannedPage], survey: Survey) -> None:
        self._homes = {path: page.slug for page in reversed(pages) for path in page.files}
        self._pages_with_symbols: dict[str, Counter[str]] = defaultdict(Counter)
        for page in pages:
            for id in page.symbols:
                self._pages_with_symbols[path_of(id)][page.slug] += 1
        self._pages_in: dict[str, Counter[str]] = defaultdict(Counter)
        self._pages_below: dict[str, Counter[str]] = defaultdict(Counter)
        for path, slug in self._homes.items():
            self._pages_in[dirname(path)][slug] += 1
            for folder in filter(None, folders_above(path)):
                self._pages_below[folder][slug] += 1
        self._linked_files: dict[str, list[str]] = defaultdict(list)
        for path, source in survey.sources.items():
            for needed in source.needs:
                self._linked_files[path].append(needed)
                self._linked_files[needed].append(path)

    def page_of_file(self, path: str) -> str | None:
        """Return the slug of the page that a file's symbols, or the other files of its folder, point to."""
        if slug := _commonest(self._pages_with_symbols[path]):
            return slug
        neighbours = self._pages_in[dirname(path)]
        if not neighbours:
            return None
        links = self._links([path])
        for slug in neighbours:
            links[slug] *= 2
        return min(links, key=lambda slug: (-links[slug], -neighbours[slug], slug))

    def page_of_folder(self, paths: Sequence[str]) -> str | None:
        """Return the slug of the page for these files of a folder of which no page has any."""
        candidates = [self._links(paths), *(self._pages_below[each] for each in folders_above(paths[0]))]
        return next(filter(None, map(_commonest, candidates)), None)

    def _links(self, paths: Iterable[str]) -> Counter[str]:
        """Count by slug the dependencies between these files and a page's, in either direction."""
        linked = (other for path in paths for other in self._linked_files[path])
        return Counter(self._homes[other] for other in linked if other in self._homes)


def _commonest(counts: Counter[str]) -> str | None:
    return min(counts, key=lambda slug: (-counts[slug], slug), default=None)


def _with_remainder(pages: list[PlannedPage], files: Sequence[str]) -> list[PlannedPage]:
    """Add files to the last remainder page, or else to a new one after the last page of code."""
    for place, page in reversed(list(enumerate(pages))):
        if page.kind is PageKind.REMAINDER:
            return [*pages[:place], replace(page, files=(*page.files, *files)), *pages[place + 1 :]]
    remainder = PlannedPage(
        slug=unused_slug("other-code", {page.slug for page in pages}),
        title="Other code",
        purpose="The code that belongs to no other page.",
        files=tuple(files),
        kind=PageKind.REMAINDER,
        has_stock_purpose=True,
    )
    end = max((end for end, page in enumerate(pages, 1) if page.is_component), default=len(pages))
    return [*pages[:end], remainder, *pages[end:]]
