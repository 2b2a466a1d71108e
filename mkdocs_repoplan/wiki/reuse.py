"""Lets a server render again only those pages that a change affects."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from mkdocs_repoplan.memo import is_remembering, recall
from mkdocs_repoplan.wiki.links import Links
from mkdocs_repoplan.wiki.model import Page
from mkdocs_repoplan.wiki.render import Draft, Renderer

_Answers = dict[tuple[str, tuple[object, ...]], object]


def open_renderer(overrides: Path | None) -> Renderer:
    """Return the templates of a build. A server keeps them, with their pages, until one is edited."""
    if not is_remembering():
        return Renderer(overrides)
    files = sorted(overrides.rglob("*")) if overrides else []
    texts = tuple((file, file.read_bytes()) for file in files if file.is_file())
    return recall((Renderer, overrides, texts), lambda: _ReusingRenderer(overrides))


class _ReusingRenderer(Renderer):
    """A draft holds as long as its page is equal and each link that it asked for leads where it did."""

    def __init__(self, overrides: Path | None) -> None:
        super().__init__(overrides)
        self._drafts: dict[str, tuple[object, _Answers, Draft]] = {}

    def page(self, page: Page, links: Links, notes: str = "") -> Draft:
        inputs = page, notes, links.here, links.site.documents, links.site.publish_source
        kept = self._drafts.get(page.slug)
        if not (kept and kept[0] == inputs and _still_hold(kept[1], links)):
            noting = _NotingLinks(links)
            draft = super().page(page, cast(Links, noting), notes)
            # Its links would keep this build's inventory alive.
            del draft.links
            kept = self._drafts[page.slug] = inputs, noting.answers, draft
        draft = copy.copy(kept[2])
        draft.links = links
        return draft


def _still_hold(answers: _Answers, links: Links) -> bool:
    """Ask for each link again, which also tells the site what it has to publish."""
    return all(getattr(links, name)(*values) == answer for (name, values), answer in answers.items())


class _NotingLinks:
    def __init__(self, links: Links) -> None:
        self._links, self.site, self.here = links, links.site, links.here
        self.answers: _Answers = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        ask = getattr(self._links, name)

        def noted(*values: object) -> object:
            self.answers[name, values] = answer = ask(*values)
            return answer

        return noted
