"""The Sphinx extension, through real builds."""

import json
import re
import subprocess
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

CONF = 'project = "Shop"\nversion = copyright = "1"\nextensions = ["mkdocs_repoplan.sphinx"]\n'
SHOP = {
    "README.md": "# Shop\n\nSells zucchini. See [the changes](CHANGES.md#first).\n",
    "CHANGES.md": (
        "# Changes\n\n## First\n\n<script>alert(1)</script> {{ 6 * 7 }} [below](#second)\n\n"
        ".. include:: ../.env\n\n## Second\n\nMore.\n\n## `<img src=x onerror=alert(2)>`\n\nLast.\n"
    ),
    ".env": "KEY=CANARY\n",
    "shop/__init__.py": "",
    "shop/till.py": "from shop.cart import Cart\n\n\ndef pay():\n    return Cart().total()\n",
    "shop/cart.py": (
        'from shop.tax import rate\n\n\nclass Cart:\n    """Holds goods."""\n\n'
        "    def total(self):\n        return rate()\n"
    ),
    "shop/tax.py": 'def rate():\n    """Follow the law of the land."""\n    return 1\n',
    "docs/conf.py": CONF
    + 'repoplan_pages = [{"slug": "cart", "files": ["shop/cart.py"]},\n'
    + '    {"slug": "tax", "files": ["shop/tax.py"], "parent": "cart"}]\n',
    "docs/index.rst": "Shop\n====\n\n.. toctree::\n\n   guide\n",
    "docs/guide.rst": "Guide\n=====\n\nSee :repoplan:`Cart.total` and :repoplan:`the rate <rate>`.\n",
}


def arguments(root, builder):
    """Return what `make html` passes, with warnings as errors."""
    docs = root / "docs"
    folders = [docs / "_build/doctrees", docs, docs / "_build" / builder]
    return ["-W", "--keep-going", "-N", "-b", builder, "-d", *map(str, folders)]


def sphinx(root, builder="html", *, fails=False):
    """Build, and return the output folder and the log."""
    with redirect_stdout(StringIO()) as log, redirect_stderr(log):
        status = build_main(arguments(root, builder))
    assert bool(status) == fails and "Traceback" not in log.getvalue(), log.getvalue()
    return root / "docs/_build" / builder, log.getvalue()


def read(file):
    return BeautifulSoup(file.read_bytes(), "html.parser")


def dead_links(site):
    pages = {file: read(file) for file in site.rglob("*.html")}
    for file, page in pages.items():
        for tag in page.select(
            ".repoplan-page a[href], .repoplan-cite, link[href*=repoplan], [src*=repoplan]"
        ):
            url = urlsplit(tag.get("href") or tag["src"])
            target = (file.parent / unquote(url.path)).resolve() if url.path else file
            target = target / "index.html" if target.is_dir() else target
            if not url.scheme and not (
                target.is_file() and (not url.fragment or pages[target].find(id=unquote(url.fragment)))
            ):
                yield file.name, url.geturl()


def test_one_line_adds_the_wiki_beside_autodoc_and_myst(make_repo, git):
    conf = SHOP["docs/conf.py"] + (
        'import os, sys; sys.path.insert(0, os.path.abspath("..")); sys.dont_write_bytecode = True\n'
        'extensions += ["myst_parser", "sphinx.ext.autodoc"]\nhtml_theme = "furo"\n'
        'html_theme_options = {"source_repository": "https://github.com/a/b", "source_branch": "main"}\n'
        'repoplan_section = "Inside"\nrepoplan_templates = "../look"\n'
        "def setup(app):\n    from jinja2 import Template\n"
        "    expand = lambda app, name, text: text.append(Template(text.pop()).render())\n"
        '    app.connect("source-read", expand)\n'
    )
    files = {
        "docs/conf.py": conf,
        "docs/index.rst": SHOP["docs/index.rst"] + "   notes\n\n.. autoclass:: shop.cart.Cart\n",
        "docs/notes.md": "# Notes\n\n{repoplan}`a cart <Cart>` and [a *file*](code:shop/tax.py)\n",
        "look/page.md.jinja": (
            '{% extends "repoplan/page.md.jinja" %}'
            "{% block footer %}\n## Ask us\n\n[here](code:rate){% endblock %}"
        ),
    }
    root = make_repo(SHOP | files)
    # A process of its own, since this build forks and imports the project.
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-j2", *arguments(root, "html")], check=True)
    site = root / "docs/_build/html"

    assert git(root, "status", "--short").split() == ["??", ".repoplan/", "??", "docs/_build/"]
    command = [sys.executable, "-m", "mkdocs_repoplan", "plan", "--check", "--json"]
    planned = json.loads(subprocess.run(command, cwd=root, check=True, capture_output=True).stdout)["pages"]
    pages = [read(file).select_one(".repoplan-page") for file in site.glob("wiki/*.html")]
    assert {page["data-slug"] for page in pages} == {page["slug"] for page in planned}
    assert any(page.select(".repoplan-diagram svg") for page in pages)
    assert list(dead_links(site)) == []

    home, changes = read(site / "index.html"), read(site / "wiki/changelog.html")
    assert [a.text for a in home.select(".sidebar-tree .toctree-l1 > a")] == ["Guide", "Notes", "Inside"]
    assert home.select_one('.toctree-l2 > [href="wiki/cart.html"] ~ ul [href="wiki/tax.html"]')
    assert home.find(id="shop.cart.Cart") and home.select(".edit-this-page")
    assert {"#first", "#second", "#ask-us"} <= {a["href"] for a in changes.select(".toc-tree a")}
    assert changes.select_one("#ask-us .repoplan-cite")["data-symbol"] == "rate"
    assert not changes.select(".edit-this-page, .view-this-page") and not (site / "_sources/wiki").exists()
    index = (site / "searchindex.js").read_text()
    assert "zucchini" in index and "<img" not in index

    assert "{{ 6 * 7 }}" in changes.text and not changes.select(".repoplan-page script, [onerror]")
    assert not [file for file in site.rglob("*.*") if b"CANARY" in file.read_bytes()]

    cites = [a for name in ("guide", "notes") for a in read(site / f"{name}.html").select(".repoplan-cite")]
    assert [(a.text, a["data-path"], a["data-start"]) for a in cites] == [
        ("Cart.total", "shop/cart.py", "7"),
        ("the rate", "shop/tax.py", "1"),
        ("a cart", "shop/cart.py", "4"),
        ("a file", "shop/tax.py", "1"),
    ]


def test_a_rebuild_follows_the_code_and_touches_nothing_else(make_repo):
    root = make_repo(SHOP)
    site, _ = sphinx(root)
    assert "0 added, 0 changed, 0 removed" in sphinx(root)[1]
    assert list(dead_links(site)) == []

    untouched = (site / "wiki/changelog.html").stat().st_mtime_ns
    (root / "shop/tax.py").write_text("\n\n" + SHOP["shop/tax.py"])
    sphinx(root)
    assert read(site / "guide.html").select_one("[data-symbol=rate]")["data-start"] == "3"
    assert read(site / "wiki/tax.html").select_one("[data-symbol=rate]")["data-start"] == "3"
    assert (site / "wiki/changelog.html").stat().st_mtime_ns == untouched

    (root / "CHANGES.md").unlink()
    (root / "shop/cart.py").write_text(SHOP["shop/cart.py"].replace("total", "totals"))
    _, log = sphinx(root, fails=True)
    (warning,) = re.findall(".*WARNING.*", log)
    assert "guide.rst:4" in warning and "Cart.totals" in warning
    assert not list(site.rglob("change*")) and "wiki/changelog" not in (site / "searchindex.js").read_text()
    assert not [file for file in site.rglob("*.html") if "changelog.html" in file.read_text()]


def test_pages_stay_where_the_user_has_placed_them(make_repo):
    conf = SHOP["docs/conf.py"] + (
        'html_theme = "sphinx_rtd_theme"\nhtml_theme_options = {"collapse_navigation": False}\n'
        'html_context = {"display_github": True}\n'
    )
    files = {
        "docs/conf.py": conf,
        "docs/index.rst": SHOP["docs/index.rst"] + "   wiki/tax\n   zoo\n",
        "docs/zoo.rst": "Zoo\n===\n\n.. toctree::\n\n   wiki/index\n",
    }
    site, _ = sphinx(make_repo(SHOP | files), "dirhtml")
    menu = read(site / "index.html").select_one(".wy-menu")
    places = {
        url: [a.parent["class"][0] for a in menu.select(f'[href="{url}"]')] for url in ("wiki/", "wiki/tax/")
    }
    assert places == {"wiki/": ["toctree-l2"], "wiki/tax/": ["toctree-l1"]}
    assert read(site / "zoo/index.html").select(".wy-breadcrumbs-aside a")
    assert not read(site / "wiki/index.html").select(".wy-breadcrumbs-aside a")
    assert list(dead_links(site)) == []


def test_the_users_own_text_joins_the_generated_page(make_repo):
    files = {
        "docs/wiki/tax.rst": ".. _duty:\n\nDuty\n====\n\nAsk :repoplan:`Cart`.\n\nWhy\n---\n\nLaw.\n",
        "docs/wiki/changelog.rst": "Untitled words on :ref:`duty`.\n",
    }
    root = make_repo(SHOP | files)
    site, _ = sphinx(root)
    tax, changes = (read(site / f"wiki/{n}.html").select_one(".repoplan-page") for n in ("tax", "changelog"))
    assert [h.contents[0] for h in tax.select("h1")] == ["Duty"] and tax.find(id="duty")
    assert (
        tax.select("#why") and tax.select("[data-symbol=Cart]") and "Follow the law of the land" in tax.text
    )
    assert changes.text.index("Untitled words on Duty") < changes.text.index("More.")
    assert "0 added, 0 changed, 0 removed" in sphinx(root)[1]

    (root / "shop/tax.py").write_text(SHOP["shop/tax.py"].replace("Follow", "Obey"))
    (root / "docs/wiki/changelog.rst").unlink()
    sphinx(root)
    assert "Obey the law of the land" in read(site / "wiki/tax.html").text
    assert "Untitled" not in read(site / "wiki/changelog.html").text
    assert list(dead_links(site)) == []
    text = (sphinx(root, "text")[0] / "wiki/tax.txt").read_text()
    assert "Law." in text and "Obey the law of the land" in text


def test_other_builders_get_the_same_content(make_repo):
    root = make_repo(SHOP)
    site, _ = sphinx(root, "singlehtml")
    ids = [tag["id"] for tag in read(site / "index.html").select(".repoplan-page [id]")]
    assert "changelog--second" in ids and len(ids) == len(set(ids))
    assert list(dead_links(site)) == []

    folder, _ = sphinx(root, "text")
    assert "the rate (shop/tax.py:L1-L3)" in " ".join((folder / "guide.txt").read_text().split())
    texts = [" ".join(file.read_text() for file in folder.glob("wiki/*.txt"))]
    texts += [
        (sphinx(root, builder)[0] / name).read_text()
        for builder, name in (("latex", "shop.tex"), ("man", "shop.1"))
    ]
    with zipfile.ZipFile(sphinx(root, "epub")[0] / "Shop.epub") as book:
        chapters = [ElementTree.fromstring(book.read(n)) for n in book.namelist() if n.startswith("wiki/")]
    texts.append(" ".join(text for chapter in chapters for text in chapter.itertext()))
    for text in texts:
        assert (
            "Sells zucchini" in text
            and "Holds goods" in text
            and "Sources: shop/tax.py" in re.sub(r"\\[%&]", "", text)
        )
        assert "<svg" not in text and "repoplan-" not in text


def test_a_models_prose_is_stored_and_shown_without_it(make_repo, model_server):
    words = "This part hands the order on, so that its callers need not know how that is done."

    model_server.answer = lambda request: request.prose(words)
    plan = json.dumps([{"slug": "shop", "title": "Shop", "files": ["shop/cart.py", "shop/tax.py"]}])
    conf = f"{CONF}repoplan_llm = {model_server.options}"
    root = make_repo(SHOP | {"docs/conf.py": conf, ".repoplan/plan.json": plan})
    assert "to stand-in" in sphinx(root, "dummy")[1]
    calls = len(model_server.requests)
    (root / "docs/conf.py").write_text(CONF)
    assert words in read(sphinx(root)[0] / "wiki/shop.html").select_one(".repoplan-model").text
    assert len(model_server.requests) == calls


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('repoplan_exlude = ["x"]', "Did you mean `exclude`?"),
        ("repoplan_hide = {1: 2}", "conf.py: `repoplan_hide[0]`"),
    ],
)
def test_a_wrong_setting_is_named(make_repo, line, message):
    with pytest.raises(SystemExit, match=re.escape(message)):
        sphinx(make_repo(SHOP | {"docs/conf.py": CONF + line}))


def test_markdown_copies_follow_the_wiki_and_give_way_to_the_users_files(make_repo):
    conf = 'extensions += ["myst_parser"]\nhtml_baseurl = "https://example.com/"\nhtml_extra_path = ["x"]\n'
    maps = dict.fromkeys(("docs/.pi-map.md", "docs/x/.pi-map.md"), "# Mapped\n")
    root = make_repo(SHOP | maps | {"docs/conf.py": SHOP["docs/conf.py"] + conf})
    site, _ = sphinx(root)
    assert "](https://example.com/wiki/tax.html.md)" in (site / "llms.txt").read_text()
    assert "Follow the law of the land." in (site / "wiki/tax.html.md").read_text()
    assert not list(site.rglob("*pi-map*"))
    (root / "docs/conf.py").write_text(CONF + conf)
    sphinx(root)
    assert not (site / "wiki/tax.html.md").exists() and "wiki/tax." not in (site / "llms.txt").read_text()
    (root / "docs/x/llms.txt").write_text("# Mine\n")
    sphinx(root)
    assert (site / "llms.txt").read_text() == "# Mine\n"


def test_own_text_that_is_a_document_is_printed_once(make_repo):
    site, _ = sphinx(make_repo(SHOP | {"docs/wiki/installation.rst": "Unpack the crate.\n"}))
    text = read(site / "wiki/installation.html").select_one(".repoplan-page").text
    assert text.count("Unpack the crate.") == 1 and "its own page" not in text


def test_settings_take_the_wiki_out_of_search_and_llms_txt_out_of_the_site(make_repo):
    root = make_repo(SHOP)
    site, _ = sphinx(root)
    ours = [site / "assets/repoplan/search-index.js", site / "llms.txt", site / "wiki/tax.html.md"]
    assert all(file.is_file() for file in ours)
    settings = "repoplan_search = False\nrepoplan_llms_txt = False\n"
    (root / "docs/conf.py").write_text(SHOP["docs/conf.py"] + settings)
    sphinx(root)
    assert not any(file.exists() for file in ours)
    index = json.loads((site / "searchindex.js").read_text().removeprefix("Search.setIndex(")[:-1])
    assert not index["terms"].get("zucchini") and "Guide" in index["titles"]
