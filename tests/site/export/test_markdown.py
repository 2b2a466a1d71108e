"""Exported Markdown, read back by a CommonMark parser and by Python-Markdown with and without extensions."""

from html import escape

import jinja2
import markdown
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mkdocs_repoplan.site.export.markdown import parse, to_markdown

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


def read(html, reader):
    return BeautifulSoup(READERS[reader](jinja2.Template(to_markdown(parse(html))).render()), "html.parser")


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
            assert outline(shown) == outline(parse(html)), to_markdown(parse(html))


@pytest.mark.parametrize("reader", READERS)
def test_lists_keep_their_nesting(reader):
    html = "<ol><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li><p>d</p><p>e</p></li><li>f</li></ol>"
    assert outline(read(html, reader)) == outline(parse(html))


def test_ordinary_text_is_readable_raw():
    html = '<p>Call <a href="https://a.org/b"><code>send_all</code></a>: a_b (C).</p>'
    html += '<div data-language="md"><pre>```</pre></div>'
    assert to_markdown(parse(html)) == (
        "Call [`send_all`][1]: a_b (C).\n\n````md\n```\n````\n\n[1]: https://a.org/b\n"
    )


def test_code_that_touches_a_bare_address_is_no_span():
    assert to_markdown(parse("<p>www.a.org/<code>&lt;b></code></p>")) == "www.a.org/<code>&lt;b></code>\n"
