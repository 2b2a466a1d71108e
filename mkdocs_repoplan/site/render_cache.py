"""Renders again only those pages that a change affects."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from jinja2 import FileSystemLoader
from msgspec import Struct

from mkdocs_repoplan.cache import Memo
from mkdocs_repoplan.pages.model import Citation, Page
from mkdocs_repoplan.site.links import Links
from mkdocs_repoplan.site.render import HeldValue, PageDraft, Renderer

_Text = TypeVar("_Text")
_KeptDraft = tuple[str, dict[str, HeldValue]]


class _Answer(Struct, frozen=True, array_like=True, gc=False):
    method: str
    arguments: tuple[Citation | str, ...]
    url: str | None


def open_renderer(overrides: Path | None, memo: Memo) -> Renderer:
    """Return the templates of a build. A server keeps them until one is edited."""
    names = FileSystemLoader(overrides, followlinks=True).list_templates() if overrides else []
    files = {name: Path(overrides or "", name) for name in names}
    texts = tuple((name, file.read_bytes()) for name, file in files.items() if file.is_file())
    return memo.get((Renderer, overrides, texts), lambda: _ReusingRenderer(overrides, texts))


class _ReusingRenderer(Renderer):
    def __init__(self, overrides: Path | None, texts: object) -> None:
        super().__init__(overrides)
        self._texts = texts

    def page(self, page: Page, links: Links, notes: str = "") -> PageDraft:
        def render(noting: Links) -> _KeptDraft:
            made = Renderer.page(self, page, noting, notes)
            return made.markdown, made.held

        draft = PageDraft(self._macros, links, page)
        draft.markdown, draft.held = rendered(("draft", page, notes, self._texts), links, _KeptDraft, render)
        return draft


def rendered(key: object, links: Links, kind: Any, render: Callable[[Links], _Text]) -> _Text:
    """Return what `render` gave for this key, if each link that it asked for leads where it did."""
    key = key, links.here, links.site.documents, links.site.publish_source
    cache = links.site.inventory.cache
    kept = cache.get(key, tuple[kind, list[_Answer]])
    if not (kept and _still_hold(kept[1], links)):
        noting = _NotingLinks(links)
        kept = cache.put(key, (render(cast(Links, noting)), list(noting.answers)))
    return cast(_Text, kept[0])


def _still_hold(answers: list[_Answer], links: Links) -> bool:
    """Ask for each link again, which also tells the site what it has to publish."""
    return all(getattr(links, answer.method)(*answer.arguments) == answer.url for answer in answers)


class _NotingLinks:
    def __init__(self, links: Links) -> None:
        self._links, self.site, self.here = links, links.site, links.here
        self.answers: dict[_Answer, None] = {}

    def __getattr__(self, method: str) -> Callable[..., Any]:
        ask = getattr(self._links, method)

        def noted(*arguments: Citation | str) -> object:
            url = ask(*arguments)
            self.answers[_Answer(method, arguments, url)] = None
            return url

        return noted
