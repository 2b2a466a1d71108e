"""What the wiki's own search index holds, and what is left to the host's."""

import json

import pytest

from mkdocs_repoplan.site.search import names

SHOP = {
    ".gitignore": "site/\n",
    "README.md": "# Shop\n\nSells zucchini.\n",
    "shop/cart.py": 'class Cart:\n    """Holds goods."""\n\n    def total(self):\n        cents = 1\n'
    '        return cents\n\n    def _round(self):\n        """Keeps the half cents."""\n',
    "shop/web.py": "import os\n\nfrom flask import Flask\n\nfrom shop.cart import Cart\n\n"
    "app = Flask(__name__)\n"
    'CURRENCY = os.environ.get("SHOP_CURRENCY", "EUR")\n\n\n'
    '@app.get("/carts/<id>")\ndef show(id):\n    """Show what it costs."""\n    return Cart().total()\n\n\n'
    '@app.delete("/carts/<id>")\ndef drop(id):\n    """Empty it."""\n',
    "shop/margin.py": "def secret_margin(): ...\n",
    "docs/guide.md": "# Guide\n\nPay at the till.\n",
}
PAGES = [{"slug": "cart", "files": ["shop/cart.py"]}, {"slug": "web", "files": ["shop/web.py"]}]
OPTIONS = {"pages": PAGES, "exclude": ["margin.py"]}


def host_entries(site):
    return json.loads((site.folder / "search/search_index.json").read_bytes())["docs"]


def test_a_name_leads_to_the_passage_about_it_or_else_to_its_code(make_repo, build_site):
    site = build_site(make_repo(SHOP), OPTIONS)
    places = site.search_places()
    assert places["shop/cart.py::"][0] == places["shop/cart.py::Cart"][0] == "wiki/cart/"
    assert "Show what it costs" in places["shop/web.py::GET /carts/{id}"][1]
    assert "Empty it" in places["shop/web.py::DELETE /carts/{id}"][1]
    assert "SHOP_CURRENCY" in places["shop/web.py::SHOP_CURRENCY"][1]
    source, _, line = places["shop/cart.py::Cart._round"].partition("#")
    assert "def _round" in site.page(source).find(id=line).text
    assert not [name for name in places if "cents" in name or "margin" in name]


def test_without_source_no_private_name_is_found_and_every_hit_stays_in_the_wiki(make_repo, build_site):
    site = build_site(make_repo(SHOP), OPTIONS | {"publish_source": False, "hide": ["web"]})
    index = site.search_index()
    assert "shop/cart.py::Cart.total" in site.search_places() and not index["urls"]
    assert "_round" not in str(index) and "half cents" not in str(index)
    assert "wiki/web/" not in [page["url"] for page in index["pages"]]


def test_the_index_of_a_very_large_repository_keeps_the_public_names(make_repo, build_site, monkeypatch):
    monkeypatch.setattr(names, "_MAX_DEFINITIONS", 3)
    places = build_site(make_repo(SHOP), OPTIONS).search_places()
    assert "shop/cart.py::Cart.total" in places and "shop/cart.py::Cart._round" not in places


@pytest.mark.parametrize("theme", ["mkdocs", "material"])
def test_the_host_indexes_the_users_text_and_only_the_titles_of_our_pages(make_repo, build_site, theme):
    notes = {
        "docs/wiki/cart.md": "Mind the wheels.\n",
        "docs/wiki/web.md": "---\nsearch: {exclude: true}\n---\nNot for the index.\n",
    }
    site = build_site(make_repo(SHOP | notes), OPTIONS, theme=theme)
    text = " ".join(entry["text"] for entry in host_entries(site))
    assert "Pay at the till" in text and "Mind the wheels" in text and "zucchini" not in text
    assert "wiki/" in [entry["location"] for entry in host_entries(site)]
    pages = {page["url"]: page for page in site.search_index()["pages"]}
    assert "Sells zucchini." in pages["wiki/"]["passages"] and "wiki/web/" not in pages
    assert [url for url, page in pages.items() if page["hasOwnText"]] == ["wiki/cart/"]


def test_a_theme_with_a_search_of_its_own_gets_our_pages_whole(make_repo, build_site):
    site = build_site(make_repo(SHOP), OPTIONS, theme={"name": "mkdocs", "search_index_only": True})
    assert any("zucchini" in entry["text"] for entry in host_entries(site))


def test_settings_keep_the_wiki_out_of_search_and_llms_txt_out_of_the_site(make_repo, build_site):
    site = build_site(make_repo(SHOP), OPTIONS | {"search": False, "llms_txt": False})
    assert {entry["location"] for entry in host_entries(site)} == {"guide/", "guide/#guide"}
    assert not [
        *site.folder.rglob("search-index.js"),
        *site.folder.rglob("llms.txt"),
        *site.folder.rglob("*.md"),
    ]
    assert "search-index.js" not in (site.folder / "assets/repoplan/repoplan.js").read_text("utf-8")
