"""The wiki beside mkdocs-static-i18n, which builds the site once for each language."""

import pytest

from mkdocs_repoplan.site.links import preview_url

SHOP = {
    "README.md": "# Shop\n\nSells things.\n",
    "shop/__init__.py": "",
    "shop/cart.py": 'class Cart:\n    """Holds goods."""\n',
    "data/english.toml": "colour = 1\n",
    "data/french.toml": "couleur = 1\n",
}
OPTIONS = {"pages": [{"slug": "cart", "files": ["shop/cart.py"]}]}
NAMES = {"suffix": "docs/{name}.{language}.md", "folder": "docs/{language}/{name}.md"}


def pages(structure, language, texts):
    return {NAMES[structure].format(name=name, language=language): text for name, text in texts.items()}


def build(build_site, root, *, first=False, nav=None, **i18n):
    languages = [
        {"locale": "en", "name": "English", "default": True},
        {"locale": "fr", "name": "Français", "nav_translations": {"Wiki": "Le code"}},
    ]
    plugins = [{"repoplan": OPTIONS}, {"i18n": {"languages": languages, **i18n}}]
    plugins = ["search", *(reversed(plugins) if first else plugins)]
    return build_site(root, plugins=plugins, theme={"name": "material"}, nav=nav)


def menu(site, name):
    return [item.text.strip() for item in site.page(name).select(".md-nav--primary .md-nav__link")]


@pytest.mark.parametrize(
    ("structure", "first", "fallback"),
    [("suffix", False, True), ("suffix", True, False), ("folder", True, True), ("folder", False, False)],
)
def test_each_language_has_the_wiki(make_repo, build_site, structure, first, fallback):
    english = {"index": "# Home\n\n[It](code:data/english.toml)\n", "wiki/cart": "Mind the cart.\n"}
    french = {"index": "# Accueil\n\n[Le](code:data/french.toml)\n", "wiki/cart": "Gare au panier.\n"}
    root = make_repo(SHOP | pages(structure, "en", english) | pages(structure, "fr", french))
    site = build(build_site, root, first=first, docs_structure=structure, fallback_to_default=fallback)

    for folder, own_text in (("", "Mind the cart."), ("fr/", "Gare au panier.")):
        cart = site.page(f"{folder}wiki/cart").select_one(".repoplan-page")
        assert own_text in cart.text and "Holds goods." in cart.text
        for name in (f"{folder}{page}index.html" for page in ("", "wiki/", "wiki/cart/")):
            links = site.page(name).select("article a[href], link[href*=repoplan]")
            assert [link for link in links if not site.follow(name, link["href"]).is_file()] == []
    overview = "fr/wiki/index.html"
    targets = {site.follow(overview, link["href"]) for link in site.page(overview).select("article a[href]")}
    assert site.folder / "wiki/cart/index.html" not in targets
    assert site.page("fr").h1.text == "Accueil"
    assert "Wiki" in menu(site, ".") and "Overview" in menu(site, "fr")
    switch = site.page("wiki/cart").select_one("a[hreflang=fr]")
    assert site.follow("wiki/cart/index.html", switch["href"]) == site.folder / "fr/wiki/cart/index.html"

    assert all((site.folder / preview_url(f"data/{name}.toml")).is_file() for name in ("english", "french"))
    assert "fr/" not in (site.folder / "llms.txt").read_text()
    assert (site.folder / "wiki/cart/index.html.md").is_file()
    assert site.search_index()["languages"] == ["", "fr/"]
    assert site.search_places()["shop/cart.py::Cart"][0] == "wiki/cart/"
    assert site.log.count("Wiki: ") == 1


def test_text_in_one_language_stays_in_it_and_a_home_page_is_made(make_repo, build_site):
    site = build(build_site, make_repo(SHOP | {"docs/wiki/cart.fr.md": "Gare au panier.\n"}))
    assert "panier" in site.page("fr/wiki/cart").text and "panier" not in site.page("wiki/cart").text
    assert site.page(".").h1.text == site.page("fr").h1.text == "Shop"


def test_the_wiki_is_placed_and_its_title_translated(make_repo, build_site):
    root = make_repo(SHOP | {"docs/index.md": "# Home\n", "docs/guide.md": "# Guide\n"})
    site = build(build_site, root, nav=["index.md", "wiki/", "guide.md"])
    titles = menu(site, "fr/wiki")
    assert titles.index("Le code") < titles.index("Overview") < titles.index("Guide")
