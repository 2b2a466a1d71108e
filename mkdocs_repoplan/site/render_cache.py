"""Renders again only those pages that a change affects.

A page's text depends on its records, and also on where its links lead, which may change with any other
page or with the commit. So the cache keeps, beside the text, each call that rendering made to `Links`
and the URL that it got. The text is reused if the same calls still give the same URLs. Making those calls
also tells the `Site` which sources to publish, just as rendering would.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from jinja2 import FileSystemLoader
from msgspec import Struct

from mkdocs_repoplan.cache import Memo
from mkdocs_repoplan.pages.model import Citation, Page
from mkdocs_repoplan.site.links import Links
from mkdocs_repoplan.site.render import HeldValue, PageDraft, Renderer

_Result = TypeVar("_Result")
_CachedDraft = tuple[str, dict[str, HeldValue]]


class _LinkCall(Struct, frozen=True, array_like=True, gc=False):
    """A call of a method of `Links`, with its result."""

    method: str
    arguments: tuple[Citation | str, ...]
    url: str | None


def open_renderer(overrides: Path | None, memo: Memo) -> Renderer:
    """Return the templates of a build. A server keeps them until one is edited."""
    names = FileSystemLoader(overrides, followlinks=True).list_templates() if overrides else []
    files = {name: Path(overrides or "", name) for name in names}
    template_texts = tuple((name, file.read_bytes()) for name, file in files.items() if file.is_file())
    return memo.get(
        (Renderer, overrides, template_texts), lambda: _CachingRenderer(overrides, template_texts)
    )


class _CachingRenderer(Renderer):
    """Takes drafts from the cache. The text of the user's templates is a part of the key."""

    def __init__(self, overrides: Path | None, template_texts: object) -> None:
        super().__init__(overrides)
        self._template_texts = template_texts

    def page(self, page: Page, links: Links, notes: str = "") -> PageDraft:
        def render(recording: Links) -> _CachedDraft:
            made = Renderer.page(self, page, recording, notes)
            return made.markdown, made.held

        draft = PageDraft(self._macros, links, page)
        draft.markdown, draft.held = cached_render(
            ("draft", page, notes, self._template_texts), links, _CachedDraft, render
        )
        return draft


def cached_render(key: object, links: Links, kind: Any, render: Callable[[Links], _Result]) -> _Result:
    """Return `render(links)`, from the cache if possible. `kind` is the type of its result."""
    key = key, links.here, links.site.documents, links.site.publish_source
    cache = links.site.inventory.cache
    cached = cache.get(key, tuple[kind, list[_LinkCall]])
    if cached:
        result, calls = cached
        if _lead_to_same_urls(calls, links):
            return cast(_Result, result)
    recording = _RecordingLinks(links)
    result = render(cast(Links, recording))
    cache.put(key, (result, list(recording.calls)))
    return result


def _lead_to_same_urls(calls: list[_LinkCall], links: Links) -> bool:
    return all(getattr(links, call.method)(*call.arguments) == call.url for call in calls)


class _RecordingLinks:
    """Stands in for `Links`, and records each distinct call in order."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self.site = links.site
        self.here = links.here
        self.calls: dict[_LinkCall, None] = {}

    def __getattr__(self, method: str) -> Callable[..., Any]:
        ask = getattr(self._links, method)

        def record(*arguments: Citation | str) -> object:
            url = ask(*arguments)
            self.calls[_LinkCall(method, arguments, url)] = None
            return url

        return record
