"""Renders again only those pages that a change affects.

A page's text depends on its records, and also on where its links lead, which may change with any other
page or with the commit. So the cache keeps, beside the text, what rendering asked of `Links` and the answers.
The text is reused if the answers are still the same. Asking again also tells the `Site` which sources to
publish, just as rendering would. Nearly all links are citations, and those are checked file by file.

A page that has changed still finds its highlighted code and the layouts of its diagrams in the cache.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import Citation, Page
from mkdocs_repoplan.site.fingerprint import fingerprint
from mkdocs_repoplan.site.links import CodeAddress, Links
from mkdocs_repoplan.site.render import HeldValue, PageDraft, Renderer
from mkdocs_repoplan.site.templates import Overrides

_Result = TypeVar("_Result")
_CachedDraft = tuple[str, dict[str, HeldValue]]


class _LinkCall(Struct, frozen=True, array_like=True, gc=False):
    """A call of a method of `Links`, with its result."""

    method: str
    arguments: tuple[str, ...]
    url: str | None


class _CitedFile(Struct, array_like=True, gc=False):
    """The links to the lines of one file."""

    address: CodeAddress
    ranges: list[tuple[int, int]]


class _LinkUses(Struct, array_like=True):
    """What a rendering has used, beside its key."""

    calls: list[_LinkCall]
    files: dict[str, _CitedFile]
    results: list[bytes]
    """The digests of its parts in the cache."""


def open_renderer(folder: Path | None, cache: Cache) -> Renderer:
    """Return a build's templates, with the user's in `folder`. A server keeps them until one is edited."""
    overrides = Overrides.read(folder) if folder else None
    version = cache.fingerprint(repr(overrides and overrides.contents).encode())
    return cache.memo.get((Renderer, folder, version), lambda: _CachingRenderer(overrides, version, cache))


class _CachingRenderer(Renderer):
    """Takes drafts from the cache."""

    def page(self, page: Page, links: Links, notes: str = "") -> PageDraft:
        def render(recording: Links) -> _CachedDraft:
            made = Renderer.page(self, page, recording, notes)
            return made.markdown, made.held

        draft = PageDraft(self._macros, links, page)
        key = "draft", fingerprint(page, links.site.inventory.cache), notes, self.version
        draft.markdown, draft.held = cached_render(key, links, _CachedDraft, render)
        return draft


def cached_render(key: object, links: Links, kind: Any, render: Callable[[Links], _Result]) -> _Result:
    """Return `render(links)`, from the cache if possible. `kind` is the type of its result."""
    key = key, links.here, links.to(""), links.site.documents, links.site.publish_source
    cache = links.site.inventory.cache
    if cached := cache.get(key, tuple[kind, _LinkUses]):
        result, uses = cached
        if _replay(uses, links):
            cache.keep(uses.results)
            return cast(_Result, result)
    recording = _RecordingLinks(links)
    with cache.collecting() as parts:
        result = render(cast(Links, recording))
    cache.put(key, (result, _LinkUses(list(recording.calls), recording.files(), sorted(parts.results))))
    return result


def _replay(uses: _LinkUses, links: Links) -> bool:
    """Make the same links again, and say whether all lead to where they did."""
    site = links.site
    if any(site.address(path) != file.address for path, file in uses.files.items()):
        return False
    for path, file in uses.files.items():
        site.cite_again(path, file.ranges)
    return all(getattr(links, call.method)(*call.arguments) == call.url for call in uses.calls)


class _RecordingLinks:
    """Stands in for `Links`, and records each distinct call in order."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self.site = links.site
        self.here = links.here
        self.calls: dict[_LinkCall, None] = {}
        self._ranges: dict[str, set[tuple[int, int]]] = {}

    def files(self) -> dict[str, _CitedFile]:
        """Return the links to code, by path."""
        return {path: _CitedFile(self.site.address(path), sorted(own)) for path, own in self._ranges.items()}

    def citation(self, citation: Citation) -> str:
        self._ranges.setdefault(citation.path, set()).add((citation.start, citation.end))
        return self._links.citation(citation)

    def definition(self, citation: Citation) -> str:
        self._ranges.setdefault(citation.path, set())
        return self._links.definition(citation)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        ask = getattr(self._links, method)

        def record(*arguments: str) -> object:
            url = ask(*arguments)
            self.calls[_LinkCall(method, arguments, url)] = None
            return url

        return record
