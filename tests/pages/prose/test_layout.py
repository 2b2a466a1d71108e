"""A model's page as a reader sees it."""

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group

OPTIONS = {"pages": [{"slug": s, "title": s.title(), "files": [f"shop/{s}.py"]} for s in ("cart", "pay")]}
ROUTES = """import flask
from shop.cart import Cart

app = flask.Flask(__name__)


def charge(card, amount):
    return card.debit(amount)


@app.post("/pay")
def check_out(card, cart: Cart):
    return charge(card, cart.total(0.2))
"""


@pytest.fixture
def shop(make_shop):
    return make_shop({"shop/pay.py": ROUTES})


def test_a_page_has_the_models_sections_with_our_figures_and_arrows(shop, build_site):
    shop.writes(
        ("", [("Paying takes a `Cart`, as [[cart]] explains.", "`check_out`")]),
        (
            "Checking out",
            {
                "kind": "steps",
                "claims": [("It adds up.", "`check_out`"), ("It debits.", "`charge`")],
                "show": ["F1"],
            },
            {
                "kind": "table",
                "columns": ["Name", "Work"],
                "claims": [("`charge` | Debits, `card | amount` or not", "`charge`")],
                "diagram": ["check_out", "charge", "Cart.total", "Nothing"],
            },
        ),
    )
    shop.run(only="pay")
    assert '[F1] The figure "Ways in"' in shop.server.requests[0].prompt
    page = build_site(shop.root, OPTIONS).wiki()["pay"]
    assert [heading.text for heading in page.select("h2")] == ["Checking out", "Reference"]
    assert page.select_one(".repoplan-model a[href*=cart]:not(.repoplan-cite)").text == "Cart"
    steps = page.select(".repoplan-model ol .repoplan-evidence a")
    assert [(each.text, each["data-symbol"]) for each in steps] == [("1", "check_out"), ("2", "charge")]
    assert page.select(".repoplan-model td")[1].text.startswith("Debits, card | amount or not")
    (routes,) = [table for table in page.select("table") if "POST /pay" in table.text]
    assert not routes.find_parent("details") and not routes.find_parent(class_="repoplan-model")
    (diagram,) = [each for each in page.select(".repoplan-diagram") if not each.find_parent("details")]
    assert "total" in diagram.text and "Nothing" not in diagram.text
    assert [mark.text for mark in page.select(".repoplan-model-mark")] == ["Written by a model"]
    assert len(page.select(".repoplan-sources")) == 3


def test_what_the_model_does_not_place_is_folded_away(shop, build_site):
    shop.run(only="pay")
    page = build_site(shop.root, OPTIONS).wiki()["pay"]
    (routes,) = [table for table in page.select("table") if "POST /pay" in table.text]
    assert routes.find_parent("details").summary.text == "Ways in"


def test_placed_code_is_todays_and_stays_out_of_a_site_without_source(shop, build_site):
    shop.writes(("", {"claims": ["It adds."], "show": ["E1"]}))
    shop.run(only="cart")
    shop.edit()
    assert "2 + tax_rate" in build_site(shop.root, OPTIONS).wiki()["cart"].select_one("pre").text
    assert (
        "tax_rate)"
        not in build_site(shop.root, OPTIONS | {"publish_source": False})
        .wiki()["cart"]
        .select_one(".repoplan-model")
        .find_next_sibling()
        .text
    )


def test_a_placed_section_of_a_guide_shows_its_example(make_shop, build_site):
    shop = make_shop(
        {"README.md": "# Shop\n\n## The cart\n\nAdd it up so:\n\n```python\nCart().total(0)\n```\n"}
    )
    shop.server.replies = [
        lambda request: {
            "sections": [
                {"blocks": [{"claims": [{"text": "Use it so.", "evidence": [id]}], "show": [id]}]}
                for id, title in request.evidence.items()
                if "The cart" in title
            ]
        }
    ]
    shop.run(only="cart")
    after = build_site(shop.root, OPTIONS).wiki()["cart"].select_one(".repoplan-model").find_next_sibling()
    assert after.text.strip() == "Cart().total(0)"


def test_a_link_to_a_hidden_page_does_not_name_it(shop):
    shop.writes(("", ["See [[pay]]."]))
    shop.run(only="cart")
    shop.run(model=False, hide=["pay"])
    assert shop.prose()[0].blocks[0].line[0].line == ("See ", "another page", ".")


def test_model_text_stays_text_and_stale_prose_fails_no_build(shop, build_site, monkeypatch):
    text = "A `Cart` is <script>no</script> {{ 1 + 1 }} [link](x) & *more*."
    heading = "<b>so</b> {{ 2 }} [a](b)"
    shop.writes((heading, [text]))
    shop.run(only="cart")
    page = build_site(shop.root, OPTIONS).wiki()["cart"]
    assert page.select_one("h2").text == heading
    assert text.replace("`", "") in page.select_one(".repoplan-model").text
    assert page.select_one(".repoplan-statement > .repoplan-cite")["data-symbol"] == "Cart"

    monkeypatch.chdir(shop.root)
    CliRunner().invoke(group, ["export", "wiki"], catch_exceptions=False)
    (exported,) = [
        file.read_text() for file in (shop.root / "wiki").glob("*.md") if "Written by" in file.read_text()
    ]
    assert "<script>" not in exported and "[link](x)" not in exported and "<b>" not in exported

    shop.edit()
    assert "Stale" in build_site(shop.root, OPTIONS).wiki()["cart"].select_one(".repoplan-stale").text
