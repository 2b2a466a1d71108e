"""The wiki beside other MkDocs plugins, in the user's own navigation, and with the user's own text."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SHOP = {
    ".gitignore": "site/\n",
    "README.md": "# Shop\n\nSells {{ 6 * 7 }} things {% broken\n",
    "CHANGELOG.md": '# Changes\n\n## 1.0\n\n--8<-- "private.txt"\n\n```\n--8<-- "private.txt"\n```\n',
    "private.txt": "Not for the site.\n",
    "src/shop/__init__.py": 'from shop._cart import Cart\n\n__all__ = ["Cart"]\n',
    "src/shop/_cart.py": 'class Cart:\n    """Holds."""\n\n    def total(self):\n        """Adds up."""\n',
    "src/shop/tax.py": 'def rate():\n    """Is {{ 6 * 7 }}."""\n',
    "examples/shop/_cart.py": "class Cart:\n    pass\n",
    "docs/guide.md": "# Guide\n",
}
OPTIONS = {
    "section": "Code",
    "hide": ["architecture"],
    "pages": [
        {"slug": "cart", "title": "Carts", "files": ["src/shop/_cart.py", "src/shop/__init__.py"]},
        {"slug": "tax", "title": "Taxes {{ 6 * 7 }}", "files": ["src/shop/tax.py"], "parent": "cart"},
    ],
}
TAXES = "Taxes {{ 6 * 7 }}"
NEIGHBOURS = {
    "mkdocstrings": {"handlers": {"python": {"paths": ["src"]}}},
    "macros": {"on_error_fail": True},
    "literate-nav": {},
    "awesome-nav": {},
    "git-revision-date-localized": {"enable_creation_date": True, "enable_parallel_processing": False},
}
WRITTEN = {
    "docs/api.md": "# API\n\n::: shop.Cart\n",
    "docs/guide.md": "# Guide\n\n[Sum](code:Cart.total), [rate](code:rate), "
    "[copy](code:examples/shop/_cart.py::Cart)\n",
    "docs/wiki/cart.md": "Mind {{ 2 * 4 }} [things](../guide.md).\n",
}


def configure(root, names, *, first=False):
    plugins = [{name: NEIGHBOURS[name]} for name in names]
    plugins.insert(0 if first else len(plugins), {"repoplan": OPTIONS})
    return {
        "plugins": ["search", *plugins],
        "theme": {"name": "material", "features": ["content.action.edit"]},
        "repo_url": "https://github.com/example/shop",
        "markdown_extensions": [{"pymdownx.snippets": {"base_path": [str(root)]}}],
        "validation": {"omitted_files": "warn", "anchors": "warn"},
    }


def outline(site):
    """Return the navigation as one path of titles per page."""
    return [
        " > ".join(
            (item.label or item).text.strip()
            for item in [*reversed(link.find_parents(class_="md-nav__item--nested")), link]
        )
        for link in site.page("404.html").select(".md-nav--primary a.md-nav__link")
    ]


def edit_link(site, name):
    link = site.page(name).select_one("a[rel=edit]")
    return link and link["href"].partition("/docs/")[2]


@pytest.mark.parametrize(("navigation", "first"), [("literate-nav", False), ("awesome-nav", True)])
def test_all_neighbours_together(make_repo, build_site, navigation, first):
    root = make_repo(SHOP | WRITTEN)
    names = ["mkdocstrings", "macros", navigation, "git-revision-date-localized"]
    site = build_site(root, **configure(root, names, first=first))

    titles = outline(site)
    assert titles[:4] == ["Home", "API", "Guide", "Code > Overview"]
    assert {"Code > Carts > Carts", f"Code > Carts > {TAXES}"} <= set(titles)
    assert len(titles) == len(site.wiki()) + 3

    wiki = site.wiki()
    assert "Is {{ 6 * 7 }}." in wiki["tax"].text and "Sells {{ 6 * 7 }}" in wiki["overview"].text
    # The line that would include a file is left out, and the listing is shown as typed.
    assert wiki["changelog"].text.count("8<") == 1 and "8<" in wiki["changelog"].find("pre").text
    assert not any("Not for the site" in page.text for page in wiki.values())
    assert "Mind 8 things." in wiki["cart"].text

    links = {
        (link.find_previous_sibling()["data-symbol"], link["href"])
        for link in wiki["cart"].select("a.repoplan-cite + a.repoplan-api")
    }
    assert ("Cart", "../../api/#shop.Cart") in links
    assert not wiki["tax"].select(".repoplan-api") and not wiki["cart"].select("svg .repoplan-api")
    assert [link["href"] for link in site.page("guide").select(".repoplan-api")] == [
        "../api/#shop.Cart.total"
    ]
    assert site.page("api").find(id="shop.Cart.total")

    pages = ("guide", "wiki/cart", "wiki/tax", ".")
    assert [name for name in pages if site.page(name).select(".md-source-file__fact")] == ["guide"]
    assert [edit_link(site, name) for name in pages] == ["guide.md", "wiki/cart.md", None, None]


def test_properdocs_builds_the_same_wiki(make_repo):
    root = make_repo(SHOP | WRITTEN)
    config = {"site_name": "Shop"} | configure(root, ["mkdocstrings", "macros", "awesome-nav"])
    (root / "properdocs.yml").write_text(json.dumps(config))
    done = subprocess.run(
        [sys.executable, "-m", "properdocs", "build", "--strict"], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    page = (root / "site/wiki/cart/index.html").read_text()
    assert "Mind 8" in page and 'href="../../api/#shop.Cart"' in page


@pytest.mark.parametrize(
    ("plugins", "files", "nav"),
    [
        ([], {}, [{"Inside": "wiki/"}, {"Levy": "wiki/tax.md"}, "guide.md"]),
        (
            ["literate-nav"],
            {"docs/SUMMARY.md": "- [Inside](wiki/)\n- [Levy](wiki/tax.md)\n- guide*.md\n"},
            None,
        ),
        (["awesome-nav"], {"docs/.nav.yml": "nav:\n- Inside: wiki\n- Levy: wiki/tax.md\n- guide.md\n"}, None),
        (
            ["awesome-nav"],
            {"docs/.nav.yml": "nav: [wiki, {Levy: wiki/tax.md}, '*']", "docs/wiki/.nav.yml": "title: Inside"},
            None,
        ),
        ([], {}, [{"Inside": ["wiki/index.md"]}, {"Levy": "wiki/tax.md"}, "guide.md"]),
    ],
)
def test_the_wiki_and_a_page_go_where_the_user_puts_them(make_repo, build_site, plugins, files, nav):
    root = make_repo(SHOP | files)
    site = build_site(root, **configure(root, plugins), nav=nav)
    titles = [title for title in outline(site) if title != "Home"]
    assert titles[0] == "Inside > Overview" and titles[-2:] == ["Levy", "Guide"]
    assert "Inside > Carts" in titles
    assert len(titles) == len(site.wiki()) + 1
    assert not list(site.folder.glob("wiki/repoplan*"))


@pytest.mark.parametrize("name", ["README.md", "overview.md"])
def test_own_text_joins_the_generated_page(make_repo, build_site, name):
    text = "\ufeff---\r\nhide: [toc]\r\n---\r\n# Start *here*\r\n\r\nRead [this](code:rate).\r\n"
    root = make_repo(SHOP | {f"docs/wiki/{name}": text, "docs/wiki/Cart.md": "## Files\n\nMine.\n"})
    site = build_site(root, **configure(root, []))
    overview, cart = site.wiki()["overview"], site.wiki()["cart"]
    assert [title.text for title in overview.select("h1")] == ["Start here"]
    assert overview.text.index("Read this.") < overview.text.index("Sells")
    assert overview.find("a", string="this")["data-symbol"] == "rate"
    assert site.page("wiki").select_one(".md-sidebar--secondary").has_attr("hidden")
    assert [title for title in outline(site) if "Start" in title] == ["Code > Start here"]
    assert edit_link(site, "wiki") == f"wiki/{name}"
    ids = [heading["id"] for heading in cart.select("h2")]
    assert cart.h1.text == "Carts" and ids[0] == "files" and len(set(ids)) == len(ids) > 1


def test_own_text_outlives_a_template_and_replaces_a_hidden_page(make_repo, build_site):
    own = {"docs/wiki/cart.md": "Mine.\n", "docs/wiki/tax.md": "# Levy\n", "look/page.md.jinja": "# Bare\n"}
    site = build_site(make_repo(SHOP | own), OPTIONS | {"hide": "tax", "templates": "look"})
    assert site.wiki()["cart"].text.split() == ["Bare", "Mine."]
    assert "tax" not in site.wiki() and site.page("wiki/tax").h1.text == "Levy"


def test_own_text_that_is_not_utf8_is_a_message(make_repo, build_site):
    site = build_site(make_repo(SHOP | {"docs/wiki/cart.md": b"caf\xe9"}), OPTIONS, fails=True)
    assert "Cannot read wiki/cart.md" in site.log


def test_a_hook_can_open_the_source_of_every_file(make_repo, build_site):
    hook = """
from pathlib import Path

def on_nav(nav, config, files):
    for file in files:
        assert Path(file.abs_src_path).read_bytes() == file.content_bytes

def on_page_content(html, page, **_):
    return html + f"<p id='source'>{page.file.abs_src_path}</p>"
"""
    root = make_repo(SHOP | {"hook.py": hook})
    site = build_site(root, hooks=["hook.py"], nav=["guide.md", "wiki/"])
    source = Path(site.page("wiki").find(id="source").text)
    assert source.name == "index.md" and not source.exists()


@pytest.mark.parametrize(
    "files",
    [
        {"docs/wiki/installation.md": "Unpack the crate.\n"},
        {"INSTALL.md": "Unpack the crate.\n", "docs/wiki/installation.md": '--8<-- "INSTALL.md"\n'},
        {"INSTALL.md": "Unpack the crate.\n", "docs/wiki/installation.md": "Other words.\n"},
    ],
)
def test_own_text_that_is_a_document_is_printed_once(make_repo, build_site, files):
    root = make_repo(SHOP | files)
    text = build_site(root, **configure(root, [])).wiki()["installation"].text
    assert text.count("Unpack the crate.") == 1 and "its own page" not in text


POST = "---\ndate: 2024-05-0{}\ncategories: [News]\n---\n# Post\n\n{}\n"
BLOG = {"docs/blog/index.md": "# Blog\n", "docs/blog/posts/a.md": POST.format(1, "See [it](code:rate).")}


def test_a_blogs_excerpts_have_citations(make_repo, build_site):
    site = build_site(make_repo(SHOP | BLOG), plugins=["blog", "repoplan"], theme={"name": "material"})
    for folder in ("blog", "blog/archive/2024", "blog/category/news"):
        link = site.page(folder).find("a", string="it")
        assert link["data-symbol"] == "rate"
        assert site.follow(f"{folder}/index.html", link["href"]).is_file()


def test_a_dirty_build_follows_the_cited_code(make_repo, build_site):
    own = {
        "docs/guide.md": "See [it](code:rate).\n",
        "docs/early.md": "See [it](code:refund).\n",
        "docs/plain.md": "Cites nothing.\n",
        "docs/blog/posts/b.md": POST.format(2, "Cites nothing."),
    }
    root = make_repo(SHOP | BLOG | own)
    site = build_site(root, plugins=["blog", "repoplan"], theme={"name": "material"}, strict=False)
    plain = site.folder / "plain/index.html"
    written = plain.stat().st_mtime_ns

    (root / "src/shop/tax.py").write_text("def refund(): ...\n\n\ndef rate(): ...\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--dirty"], cwd=root, check=True)
    starts = [site.page(name).find("a", string="it")["data-start"] for name in ("guide", "blog", "early")]
    assert starts == ["4", "4", "1"]
    assert "Cites nothing." in site.page("blog").text
    assert plain.stat().st_mtime_ns == written


def test_a_dirty_build_removes_what_is_newly_kept_back(make_repo, build_site):
    root = make_repo(SHOP | {"docs/wiki/mine.md": "# Mine\n"})
    site = build_site(root, OPTIONS, strict=False)

    def showing_tax():
        return [file for file in site.folder.rglob("*.*") if b"Is {{ 6 * 7 }}" in file.read_bytes()]

    assert showing_tax()
    config = {"site_name": "Shop", "plugins": ["search", {"repoplan": {"exclude": ["tax.py"]}}]}
    (root / "mkdocs.yml").write_text(json.dumps(config))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--dirty"], cwd=root, check=True)
    assert showing_tax() == []
    assert site.page("wiki/mine").h1.text == "Mine" and "overview" in site.wiki()


@pytest.mark.parametrize("later", [{"slug": "bids", "title": "Falcon"}, {"slug": "falcon", "title": "Bids"}])
def test_a_dirty_build_renews_the_navigation_of_unchanged_pages(make_repo, build_site, later):
    root = make_repo(SHOP)
    page = {"slug": "falcon", "title": "Falcon", "files": ["src/shop/tax.py"]}
    site = build_site(root, {"pages": [page]}, strict=False)
    config = {"site_name": "Shop", "plugins": ["search", {"repoplan": {"pages": [page | later]}}]}
    (root / "mkdocs.yml").write_text(json.dumps(config))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--dirty"], cwd=root, check=True)
    links = {(link.get("href"), link.text.strip()) for link in site.page("guide").find_all("a")}
    assert (f"../wiki/{later['slug']}/", later["title"]) in links


def test_the_wiki_stays_out_of_a_feed(make_repo):
    config = "site_name: Shop\nsite_url: https://example.com/\nplugins: [rss, repoplan]\n"
    root = make_repo(SHOP | {"mkdocs.yml": config})
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=root, check=True)
    feed = (root / "site/feed_rss_created.xml").read_text()
    assert (root / "site/wiki/index.html").is_file()
    assert "https://example.com/guide/" in feed and "/wiki/" not in feed
