"""One real build of a repository with what commonly makes content vanish from a wiki, or garbles it."""

import re
import runpy
from pathlib import Path

FILES = {
    "README.md": "# Shop\n\nSells things.\n\n## Install\n\n~~~~\npip install shop\n```\n<b>a</b>\n~~~~\n",
    "shop/__init__.py": "",
    "shop/build/steps.py": "def assemble(): ...\n",
    "shop/password_reset.py": "def reset(): ...\n",
    "shop/größe 'a' #1.py": "NOTE = '日本語 💳'; SIZE = 1\ndef measure(): ...\n",
    "shop/price.py": "# 商品の価格を計算して返します。\ndef price(): ...\n".encode("shift_jis"),
    "shop/a/util.py": "def get(): ...\n",
    "shop/b/util.py": "def get(): ...\ndef log(): ...\n",
    "shop/cart.py": "def fill(stock):\n"
    "    from shop.a.util import get\n    stock.log(stock.get())\n    return get()\n",
}


def test_names_are_whole_and_joined_only_by_scope(graph_of):
    found = graph_of(FILES)
    assert (found.lines("SIZE"), found.lines("measure"), found.lines("price")) == ((1, 1), (2, 2), (2, 2))
    assert found.ids("fill") | found.ids("fill", certain=False) == {"shop/a/util.py::get"}


def test_every_file_is_cited_by_a_sound_link_and_backticks_close_no_fence(make_repo, build_site):
    pages = build_site(make_repo(FILES)).wiki().values()
    citations = [link for page in pages for link in page.select("a.repoplan-cite")]
    assert {link["data-path"] for link in citations} >= {path for path in FILES if FILES[path]}
    assert not any(re.search(r"\\|%5C| ", link["href"]) for link in citations)
    assert any("shop\n```\n<b>a</b>" in code.text for page in pages for code in page.select("code"))


def test_an_applications_pages_keep_awkward_names_whole(make_repo, build_site):
    application = runpy.run_path(Path(__file__).with_name("sample_application.py"))["APPLICATION"]
    names = {
        "/orders": "/größe|`a`<b>",
        "customers": "a|b <i>",
        "postgres://db/shop": "A|*B*",
        "worker:": "日本語.1:",
    }
    names["NOTE"] = "<img src=x onerror=ACTS> at https://shop:CANARY@example.com/"
    files = {}
    for path, text in application.items():
        for plain, awkward in names.items():
            text = text.replace(plain, awkward)
        files[path.replace("001_", "größe 'a' #1 ")] = text
    pages = build_site(make_repo(files)).wiki()
    assert "/größe|`a`<b>/{id}" in pages["routes"].text and "a|b <i>" in pages["data-model"].text
    assert "A|*B*" in pages["configuration"].text and "日本語.1" in pages["system"].text
    assert not [slug for slug, page in pages.items() if page.select("[onerror]") or "CANARY" in str(page)]
    links = [link for page in pages.values() for link in page.select("a.repoplan-cite")]
    assert "migrations/größe 'a' #1 payments.sql" in {link["data-path"] for link in links}
    assert not any(re.search(r"\\|%5C| ", link["href"]) for link in links)
