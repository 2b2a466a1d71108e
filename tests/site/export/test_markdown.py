"""Exported Markdown, read back by a CommonMark parser and by Python-Markdown with and without extensions."""

from html import escape

import jinja2
import markdown
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mkdocs_repoplan.pages.model import (
    Bullets,
    Code,
    Folded,
    Heading,
    Page,
    PageLink,
    Paragraph,
    Prose,
    Sample,
    Section,
    Table,
)
from mkdocs_repoplan.site.export.html import HtmlConverter
from mkdocs_repoplan.site.export.markdown import MarkdownWriter
from mkdocs_repoplan.site.export.syntax import MarkdownFile
from mkdocs_repoplan.site.links import Links, Site
from mkdocs_repoplan.site.templates import environment

PLAIN = ["tables", "fenced_code"]
PYMDOWNX = "arithmatex betterem caret details emoji inlinehilite keys mark snippets superfences tilde"
RICH = ["tables", "attr_list", "admonition", "def_list", *(f"pymdownx.{name}" for name in PYMDOWNX.split())]
READERS = {
    "commonmark": MarkdownIt().enable(["table", "strikethrough"]).render,
    "plain": markdown.Markdown(extensions=PLAIN).convert,
    "rich": markdown.Markdown(extensions=RICH).convert,
}
TEXTS = [
    "<script>alert(1)</script> &lt; <!-- <b",
    "a\n\n<img src=x onerror=alert(1)>\n\nb",
    "[go](javascript:alert(1)) ![x](y) !",
    "[a]: b",
    "{: onclick=alert(1) }",
    "{{ 6 * 7 }} {% endraw %} {# x",
    '--8<-- "pyproject.toml"',
    "a\n````\n<i>\n```\n`",
    "a | b \\| c \\",
    "__init__ *args **kw a_b ~~x~~ ^y^ ==z== ++k++ $1 $2 :smile:",
    *("# a #", "- a", "1. a", "> a", "!!! note", "---", ": a"),
]
PLACES = [
    "<p>{0}</p>",
    "<h2>{0}</h2>",
    "<p><code>{0}</code><code>{0}</code>{0}</p>",
    '<p>{0}<a href="https://example.org/a(b">{0}</a>{0}</p>',
    '<p><a href="a.md"><code>{0}</code></a></p>',
    "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>{0} <code>{0}</code></td></tr></tbody></table>",
    "<pre>{0}</pre>",
    "<ul><li><p>{0}</p><pre>{0}</pre></li></ul>",
    "<blockquote><pre>{0}</pre></blockquote>",
]


def parse(html):
    return BeautifulSoup(html, "html.parser")


def to_markdown(html):
    file = MarkdownFile()
    return file.finish(HtmlConverter(file).blocks(html))


def read_markdown(text, reader):
    return parse(READERS[reader](jinja2.Template(text).render()))


def read(html, reader):
    return read_markdown(to_markdown(html), reader)


def outline(soup):
    names = [tag.name for tag in soup.find_all() if tag.name not in ("p", "div", "span", "pre", "code")]
    return names, "".join(soup.text.split())


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("place", PLACES)
def test_text_stays_text(place, reader):
    for text in TEXTS:
        html = place.format(escape(text))
        shown = read(html, reader)
        assert not shown.select("script, img, i, [onclick], [href^=javascript]")
        # Without superfences, a fence in a list or quote loses its layout.
        if not (reader == "plain" and "</pre></" in place):
            assert outline(shown) == outline(parse(html)), to_markdown(html)


def records_and_their_html(text):
    shown, link = escape(text), PageLink("a", text)
    yield Heading(text), f"<h2>{shown}</h2>"
    yield Paragraph(tuple(text)), shown
    yield Paragraph((Code(""), text, Code(text), Code(text))), shown * 3
    yield Paragraph((text, link, text)), f"{shown}<a>{shown}</a>{shown}"
    yield Paragraph((Prose(f"{shown}<br>", "a.md"), text)), f"{shown}<br>{shown}"
    yield Bullets(((text,), (link,))), f"<ul><li>{shown}</li><li><a>{shown}</a></li></ul>"
    yield Sample(text), shown
    yield Folded("a", (Paragraph((text,)),)), f"<strong>a</strong>{shown}"
    head, body = f"<thead><tr><th>{shown}</th></tr></thead>", f"<tbody><tr><td>{shown * 2}</td></tr></tbody>"
    yield Table((text,), (((text, Code(text)),),)), f"<table>{head}{body}</table>"


@pytest.mark.parametrize("reader", READERS)
def test_the_text_of_records_stays_text(reader):
    links, templates = Links(Site(None, None, {"a": "a.md"}), ""), environment(None)
    for text in TEXTS:
        for block, html in records_and_their_html(text):
            page = Page("a", "A", "", None, (Section("about", None, (block,), ()),))
            written = MarkdownWriter(links, templates).page(page)
            assert outline(read_markdown(written, reader)) == outline(parse(f"<h1>A</h1>{html}")), written


@pytest.mark.parametrize("reader", READERS)
def test_lists_keep_their_nesting(reader):
    html = "<ol><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li><p>d</p><p>e</p></li><li>f</li></ol>"
    assert outline(read(html, reader)) == outline(parse(html))


def test_ordinary_text_is_readable_raw():
    html = '<p>Call <a href="https://a.org/b"><code>send_all</code></a>: a_b (C).</p>'
    html += '<div data-language="md"><pre>```</pre></div>'
    assert to_markdown(html) == (
        "Call [`send_all`][1]: a_b (C).\n\n````md\n```\n````\n\n[1]: https://a.org/b\n"
    )


def test_code_that_touches_a_bare_address_is_no_span():
    assert to_markdown("<p>www.a.org/<code>&lt;b></code></p>") == "www.a.org/<code>&lt;b></code>\n"
