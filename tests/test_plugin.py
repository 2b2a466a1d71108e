"""The wiki as a part of a real MkDocs site."""

import json
from urllib.parse import urlsplit

import pytest

SHOP = {
    ".gitignore": "site/\n",
    "README.md": "# Shop\n\nSells things to people who want to buy them quickly.\n",
    "CHANGELOG.md": "# Changes\n\n## 1.0\n\n- First release.\n",
    "shop/cart.py": 'class Cart:\n    """Holds items."""\n\n    def total(self):\n        return 0\n',
    "shop/tax.py": 'def rate():\n    """The tax rate."""\n    return 1\n',
}
PAGES = [
    {"slug": "cart", "title": "Carts", "files": ["shop/cart.py"]},
    {"slug": "tax", "title": "Taxes", "files": ["shop/tax.py"], "parent": "cart"},
]


def outline(site, name="."):
    """Return Material's navigation as one path of titles per page."""
    paths = []
    for link in site.page(name).select(".md-nav--primary a.md-nav__link:not([href^='#'])"):
        above = [
            item.select_one("label").text.strip() for item in link.find_parents(class_="md-nav__item--nested")
        ]
        paths.append(" > ".join([*reversed(above), link.text.strip()]))
    return paths


@pytest.mark.parametrize("theme", ["material", "mkdocs", "readthedocs"])
@pytest.mark.parametrize("directories", [True, False])
def test_every_link_leads_somewhere(make_repo, build_site, theme, directories):
    root = make_repo(SHOP)
    site = build_site(root, theme=theme, use_directory_urls=directories, site_url="https://x.test/en/latest/")
    plan = json.loads((root / ".repoplan/plan.json").read_text())
    assert set(site.wiki()) == {page["slug"] for page in plan["pages"]}
    for file in site.folder.glob("wiki/**/*.html"):
        page = site.page(file)
        assert site.follow(file, page.select_one("link[href$='repoplan.css']")["href"]).is_file()
        for link in page.select(".repoplan-page a, [role=main] li a"):
            target = site.follow(file, link["href"]) if urlsplit(link["href"]).path else file
            fragment = urlsplit(link["href"]).fragment
            assert target.is_file() and (not fragment or site.page(target).find(id=fragment))
    assert not list((root / "docs").iterdir())
    assert site.log.count("Wiki: ") == 1


def test_the_wiki_joins_an_automatic_navigation(make_repo, build_site):
    root = make_repo(SHOP | {"docs/guide.md": "# Guide\n"})
    titles = outline(build_site(root, {"pages": PAGES, "section": "Code"}, theme="material"))
    assert titles[:3] == ["Home", "Guide", "Code > Overview"]
    assert {"Code > Carts > Carts", "Code > Carts > Taxes"} <= set(titles)


def test_an_explicit_navigation_is_kept_and_may_place_a_page(make_repo, build_site):
    root = make_repo(SHOP | {"docs/index.md": "# Mine\n"})
    site = build_site(root, {"pages": PAGES}, theme="material", nav=[{"Start": "index.md"}, "wiki/tax.md"])
    titles = outline(site)
    assert titles[:3] == ["Start", "Taxes", "Wiki > Overview"]
    assert sum("Taxes" in title for title in titles) == 1
    assert site.page(".").h1.text == "Mine"
    assert site.page("wiki/tax").select_one("link[rel=next]")["href"] == "../"


def test_a_page_named_index_does_not_replace_the_overview(make_repo, build_site):
    site = build_site(make_repo(SHOP), {"pages": [{"slug": "index", "files": ["shop/tax.py"]}]})
    assert {"index", "overview"} <= set(site.wiki())


def test_headings_reach_the_contents_and_text_reaches_search(make_repo, build_site):
    root = make_repo(SHOP | {"docs/guide.md": "[One](wiki/changelog.md#10)\n"})
    extensions = [{"toc": {"permalink": True}}]
    site = build_site(root, theme="material", markdown_extensions=extensions, validation={"anchors": "warn"})
    page = site.page("wiki/changelog")
    entry = page.select_one(".md-nav--secondary a")
    assert (entry.text.strip(), entry["href"]) == ("1.0", "#10")
    assert page.select_one("h2[id='10'] a")["href"] == "#10"
    passages = {each["url"]: each["passages"] for each in site.search_index()["pages"]}["wiki/changelog/"]
    assert passages[passages.index(["1.0"]) + 1] == "First release."


def test_only_hand_written_pages_have_an_edit_button(make_repo, build_site):
    root = make_repo(SHOP | {"docs/guide.md": "# Guide\n"})
    theme = {"name": "material", "features": ["content.action.edit"]}
    site = build_site(root, theme=theme, repo_url="https://github.com/example/shop")
    buttons = {name: len(site.page(name).select("a[href*='/edit/']")) for name in ("guide", "wiki", ".")}
    assert buttons == {"guide": 1, "wiki": 0, ".": 0}


def test_a_warning_of_any_stage_fails_a_strict_build(make_repo, build_site):
    options = {"pages": [{"slug": "gone", "files": ["missing.py"]}]}
    site = build_site(make_repo(SHOP), options, fails=True)
    assert site.log.count("missing.py") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [({"repo": "nowhere"}, "`repo: nowhere` names no folder"), ({"sektion": "x"}, "Did you mean `section`?")],
)
def test_a_wrong_setting_is_a_message(make_repo, build_site, options, message):
    assert message in build_site(make_repo(SHOP), options, fails=True).log


def test_the_folders_name_changes_nothing(make_repo, build_site):
    def built(name):
        root = make_repo(SHOP, name=name)
        site = build_site(root, theme="material")
        files = [root / ".repoplan/plan.json", *site.folder.rglob("*.html")]
        return {file.relative_to(root): file.read_bytes() for file in files}

    assert built("one") == built("Another name")


def test_a_repository_without_files_builds(make_repo, build_site):
    assert list(build_site(make_repo({})).wiki()) == ["overview"]


@pytest.mark.parametrize(("use_directory_urls", "url"), [(True, "wiki/"), (False, "wiki/index.html")])
def test_a_site_with_only_the_wiki_opens_on_the_overview(make_repo, build_site, use_directory_urls, url):
    site = build_site(make_repo({"shop.py": "def sell(): ...\n"}), use_directory_urls=use_directory_urls)
    assert site.page(".").select_one("meta[http-equiv=refresh]")["content"] == f"0; url={url}"
    assert site.page("wiki").select_one(".repoplan-page")["data-slug"] == "overview"


def test_a_home_template_keeps_its_page(make_repo, build_site):
    files = {"shop.py": "def sell(): ...\n", "mine/home.md.jinja": "# Welcome\n\n{{ contents }}\n"}
    assert build_site(make_repo(files), {"templates": "mine"}).page(".").h1.text == "Welcome"
