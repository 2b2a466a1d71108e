"""Templates, and repository text staying text."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mkdocs_repoplan.pages.model import Folded, Heading, Page, Sample, Section
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.links import Links, Site
from mkdocs_repoplan.site.render import Renderer

SHOP = {"README.md": "# Shop\n\nSells things.\n", "cart.py": "class Cart:\n    pass\n"}
ODD = '</title><b onclick=x>*a*</b> {{ 6 * 7 }} {: #x} --8<-- "README.md"'


@pytest.mark.parametrize("theme", ["material", "mkdocs", "readthedocs"])
def test_foreign_text_reaches_no_extension_or_plugin(make_repo, build_site, theme):
    # The hook sees what a macro plugin would expand.
    hook = "def on_page_markdown(markdown, page, **_):\n    assert '{' not in markdown + page.title\n"
    code = 'def pay():\n    """Renders {{ 6 * 7 }}. <script>x</script>\n\n--8<-- "README.md"\n    """\n'
    changes = "# Changes\n\n## `<b onclick=x>` {{ 1 }}\n\nText.\n"
    root = make_repo(SHOP | {"hook.py": hook, "pay.py": code, "CHANGES.md": changes})
    pages = [{"slug": "pay", "title": ODD, "purpose": ODD, "files": ["pay.py"]}]
    extensions = ["attr_list", "md_in_html", {"pymdownx.snippets": {"base_path": [str(root)]}}]
    site = build_site(root, {"pages": pages}, theme=theme, hooks=["hook.py"], markdown_extensions=extensions)
    page = site.wiki()["pay"]
    assert (page.h1.text, page.p.text) == (ODD, ODD)
    assert "Renders {{ 6 * 7 }}" in page.text and "Sells things" not in page.text and not page.script
    for name in (".", "wiki/pay", "wiki/changelog"):
        assert not site.page(name).select("b[onclick]")
    for file in [*site.folder.rglob("*.html"), site.folder / "search/search_index.json"]:
        assert not re.search("repoplan[0-9a-f]{20}", file.read_text())


def test_one_block_can_be_overridden_for_all_pages_or_one(make_repo, build_site):
    templates = {
        "mine/page.md.jinja": '\ufeff{% extends "repoplan/page.md.jinja" %}'
        "{% block footer %}\r\n## On {{ page.title }}\r\n{% endblock %}",
        "mine/pages/overview.md.jinja": '{% extends "page.md.jinja" %}'
        "{% block title %}{{ super() }}\nSee [it](code:Cart).{% endblock %}",
    }
    wiki = build_site(make_repo(SHOP | templates), {"templates": "mine"}).wiki()
    assert all(page.select("h2")[-1].text == f"On {page.h1.text}" for page in wiki.values())
    assert wiki["overview"].select("h2")[-1]["id"] == "on-overview"
    assert [slug for slug, page in wiki.items() if "See it." in page.text] == ["overview"]
    assert wiki["overview"].p.a["data-symbol"] == "Cart"


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("\n{% block %}", "page.md.jinja:2: TemplateSyntaxError"),
        ("\n\n{{ page.titel }}", "page.md.jinja:3: UndefinedError"),
        ("{{ page.__class__.__init__ }}", "SecurityError"),
        ('{% include "../README.md" %}', "TemplateNotFound"),
        ('{% extends "page.md.jinja" %}', "extends itself"),
    ],
)
def test_a_faulty_template_is_a_message(make_repo, build_site, template, message):
    site = build_site(make_repo(SHOP | {"mine/page.md.jinja": template}), {"templates": "mine"}, fails=True)
    assert message in site.log


def test_a_page_is_drafted_without_any_host():
    blocks = (Folded("More", (Heading("Inside"), Sample("if a < b: ...", "python"))),)
    page = Page("a", "A", "", None, (Section("example", None, blocks, ()),))
    draft = Renderer(None).page(page, Links(Site(Inventory(Path(), {}), None, {}), "wiki/a/"))
    shown = BeautifulSoup(draft.finish(MarkdownIt().render(draft.markdown)), "html.parser")
    assert shown.select_one(".repoplan-page > details > .highlight").text == "if a < b: ..."
    assert shown.select_one("details .k").text == "if"
    assert shown.details.strong.text == "Inside"
