"""Renders a page as Markdown with placeholders, and fills those in once the host has made it HTML.

Markdown extensions and macro plugins act on all that they see, code fences too, so the repository's text
must not pass through them. Yet the template's own text must, and headings must reach the host's table of
contents. So each value that a page template prints is *held* back, and a token stands in its place:

    template    # {{ page.title }}
    Markdown    # repoplan1f0c…x                                 (`PageDraft.markdown`)
    host        <h1 id="repoplan1f0c…x">repoplan1f0c…x</h1>
    finished    <h1 id="the-cart">The cart</h1>                  (`PageDraft.fill`)

The HTML of each value comes from the macros in templates/blocks.html.jinja.
"""

import hashlib
import html
import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jinja2 import Undefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape
from msgspec import Struct

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages import model
from mkdocs_repoplan.pages.model import (
    Block,
    Bullets,
    CallSequence,
    Citation,
    Diagram,
    Heading,
    Page,
    PageLink,
    Prose,
    Sample,
)
from mkdocs_repoplan.pages.page_entry import page_entry
from mkdocs_repoplan.site.compiled_templates import CompiledTemplates
from mkdocs_repoplan.site.handwritten import headings_in, split_title
from mkdocs_repoplan.site.links import Links
from mkdocs_repoplan.site.templates import Overrides, environment, template_errors

if TYPE_CHECKING:
    from mkdocs_repoplan.site.diagrams.geometry import Drawing

_TOKEN = "repoplan[0-9a-f]{20}x"
_PLACEHOLDER = re.compile(
    rf"<p>(?P<alone>{_TOKEN})</p>"
    # Python-Markdown makes a heading's id from its text, and numbers the repeats.
    rf'|(?P<attribute>\bid="|href="#)(?P<id>[^"\s]*?{_TOKEN}[^"]*)'
    rf"|(?P<inline>{_TOKEN})"
)


class HeldValue(Struct, frozen=True, array_like=True, gc=False):
    """What a placeholder stands for."""

    html: str
    is_block: bool
    """True if the HTML must not stand inside a paragraph."""
    anchor: str
    """What takes the placeholder's place in the id of a heading."""


class PageDraft:
    """One page between Markdown and HTML. The macros get it as `draft`, and call back into it."""

    def __init__(
        self, macros: Any, links: Links, page: Page | None = None, taken: Sequence[str] = ()
    ) -> None:
        """`taken` has the text of headings that are not the page's own, whose ids must not be used again."""
        self.links = links
        self.markdown = ""
        self.page = page
        self._macros = macros
        self.held: dict[str, HeldValue] = {}
        """What each token stands for."""
        self._anchors = Counter(map(_heading_id, taken))

    @cached_property
    def _headings(self) -> set[str]:
        return heading_anchors(self.page) if self.page else set()

    def html(self, value: object) -> Markup:
        """Show any part of a page, with the macro of blocks.html.jinja that is named after its type."""
        if isinstance(value, tuple):
            return Markup().join(map(self.html, value))
        if type(value).__module__ == model.__name__:
            return Markup(getattr(self._macros, type(value).__name__.lower())(value, self))
        return escape(value)

    def cite(self, citation: Citation, text: str) -> str:
        """Show a citation around the HTML of a hand-written link."""
        return str(self._macros.citation(citation, self, Markup(text)))

    def reference(self, symbol: str, url: str) -> str:
        """Show the link from a cited symbol to its entry in the site's API reference."""
        return str(self._macros.reference(symbol, self.links.to(url)))

    def page_url(self, link: PageLink) -> str:
        """Return where a link to a page leads."""
        return page_url(link, self.links)

    def prose(self, prose: Prose) -> Markup:
        """Return the authors' words, their links leading to where things are in this site."""
        return Markup(relink(prose, self.links, self._headings))

    def sample(self, sample: Sample) -> Markup:
        """Return highlighted code."""
        from mkdocs_repoplan.markup import highlight

        return Markup(self.links.site.inventory.cache.stored(highlight, sample.code, sample.language))

    def lay_out(self, node: Diagram | CallSequence) -> "Drawing":
        """Return where a diagram's boxes and arrows go."""
        from mkdocs_repoplan.site import diagrams

        return diagrams.lay_out(node, self.links.site.inventory.cache)

    def hold(self, value: object) -> Markup:
        """Return the Markdown that stands for a value until `fill`."""
        if isinstance(value, Heading):
            anchor = _heading_id(value.text)
            repeats = self._anchors[anchor]
            self._anchors[anchor] += 1
            held = HeldValue(str(escape(value.text)), False, f"{anchor}-{repeats}" if repeats else anchor)
            return Markup(f"{'#' * min(value.level, 6)} {self._token(held)}")
        anchor = _heading_id(value) if isinstance(value, str) else ""
        return Markup(self._token(HeldValue(str(self.html(value)), isinstance(value, Block), anchor)))

    def finish(self, converted: str) -> str:
        """Return the page's content, given the HTML that was made from `markdown`."""
        content = self.fill(converted)
        return str(self._macros.frame(self.page, Markup(content))) if self.page else content

    def fill(self, converted: str) -> str:
        """Put the held text in place of its placeholders, in one pass so that it stays text."""

        def replace(match: re.Match[str]) -> str:
            if match["attribute"]:
                return match["attribute"] + html.escape(self.anchor(match["id"]))
            held = self.held.get(match["alone"] or match["inline"])
            if held is None:
                return match[0]
            return f"<p>{held.html}</p>" if match["alone"] and not held.is_block else held.html

        return _PLACEHOLDER.sub(replace, converted)

    def anchor(self, converted: str) -> str:
        """Return the id that a heading has once it is filled."""
        return re.sub(_TOKEN, lambda m: self.held[m[0]].anchor if m[0] in self.held else m[0], converted)

    def alias(self, content: str, id: str, alias: str) -> str:
        """Give a heading of the finished content a second id."""
        opening = rf'<h\d id="{re.escape(id)}">'
        return re.sub(opening, lambda found: found[0] + str(self._macros.anchor(alias)), content, count=1)

    def _token(self, held: HeldValue) -> str:
        """Register a value. Its token is a hash, so no text can hold its own, and every build agrees."""
        digest = hashlib.sha256(repr(held).encode()).hexdigest()
        token = f"repoplan{digest[:20]}x"
        self.held[token] = held
        return token


class Renderer:
    """The templates of one build."""

    def __init__(self, overrides: Overrides | None, version: bytes = b"", cache: Cache | None = None) -> None:
        self.version = version
        """Changes with the text of the user's templates."""
        self._overrides = overrides.folder if overrides else None
        self._markdown = environment(overrides, _hold)
        self._plain = environment(overrides)
        self._compiled = []
        for name, env in ("page-templates", self._markdown), ("templates", self._plain):
            env.bytecode_cache = compiled = CompiledTemplates(name, env, cache or Cache())
            self._compiled.append(compiled)
        with template_errors(self._overrides):
            self._macros = self._plain.get_template("blocks.html.jinja").module

    def blank(self, links: Links) -> PageDraft:
        """Start a page that has no Markdown of ours."""
        return PageDraft(self._macros, links)

    def page(self, page: Page, links: Links, notes: str = "") -> PageDraft:
        """Draft a page of the wiki. `notes` is the user's own Markdown for it, which is not held back."""
        templates = [f"pages/{page.slug}.md.jinja", "page.md.jinja"]
        title, text = split_title(notes) if notes else ("", "")
        taken = headings_in(notes) if notes else []
        if not title:
            taken.append(page.title)
        draft = PageDraft(self._macros, links, page, taken)
        self._write(draft, templates, page=page, own_title=Markup(title), notes=Markup(text))
        if text not in draft.markdown:
            # The user's template has no place for it.
            draft.markdown += f"\n\n{text}"
        return draft

    def home(self, name: str, pages: Sequence[Page], links: Links) -> PageDraft:
        """Draft a home page for a site that has none."""
        entries = tuple(page_entry(page) for page in pages if page.parent is None)
        return self._write(self.blank(links), ["home.md.jinja"], site_name=name, contents=Bullets(entries))

    def asset(self, template: str, **values: object) -> str:
        """Render a file that no host converts."""
        with template_errors(self._overrides):
            return self._plain.get_template(template).render(values)

    def bundle(self, names: Sequence[str]) -> str:
        """Join stylesheets or scripts. They are taken as they stand: their braces are not Jinja's."""
        assert self._plain.loader
        with template_errors(self._overrides):
            return "\n".join(self._plain.loader.get_source(self._plain, name)[0] for name in names)

    def save_compiled(self) -> None:
        """Keep the templates that were compiled for the next build."""
        for compiled in self._compiled:
            compiled.save()

    def _write(self, draft: PageDraft, templates: list[str], **values: object) -> PageDraft:
        """Give a draft the Markdown of the first of these templates that exists."""
        with template_errors(self._overrides):
            draft.markdown = self._markdown.select_template(templates).render(values, _draft=draft)
        return draft


def heading_anchors(page: Page) -> set[str]:
    """Return the ids that the headings of a page's sections get."""
    parts = (part for section in page.sections for part in (section.heading, *section.blocks))
    return {_heading_id(part.text) for part in parts if isinstance(part, Heading)}


def page_url(link: PageLink, links: Links) -> str:
    """Return the URL of a page, or of one of its headings."""
    return links.page(link.slug) + (f"#{_heading_id(link.heading)}" if link.heading else "")


def relink(prose: Prose, links: Links, anchors: Container[str]) -> str:
    """Return the authors' HTML with links that work in this site. `anchors` are those of the current page."""
    from mkdocs_repoplan.markup import repair_links

    def locate(path: str, fragment: str, is_image: bool) -> str | None:
        if is_image:
            return links.image(path)
        if path == prose.path and fragment and _heading_id(fragment) in anchors:
            return f"#{_heading_id(fragment)}"
        if path in links.site.documents:
            return links.file(path, _heading_id(fragment) if fragment else "")
        return links.file(path, fragment) or links.folder(path)

    return repair_links(prose.html, prose.path, locate)


@pass_context
def _hold(context: Context, value: object) -> object:
    """Swap a value that a template prints for its placeholder. This is Jinja's `finalize` hook."""
    # Markup is the template's own text, such as what `super()` gives.
    return value if isinstance(value, Markup | Undefined) else context["_draft"].hold(value)


def _heading_id(text: str) -> str:
    """Return the id of a heading with this text, much as forges make it: `the-cart` for "The cart!"."""
    return re.sub(r"[^\w-]", "", "-".join(text.lower().split())) or "section"
