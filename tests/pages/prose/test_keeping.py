"""What stored prose costs as the code, the plan and the release change."""

import json
import shutil
from pathlib import Path

import pytest

from mkdocs_repoplan.errors import BadReply, BudgetSpent
from mkdocs_repoplan.pages.citations import citations_in

VERSION_1 = (Path(__file__).parents[2] / "formats/prose_v1.json").read_bytes()
PAGES = {"cart": "shop/cart.py", "pay": "shop/pay.py"}


def places(shop, slug="cart"):
    return list(dict.fromkeys(cited.place for cited in citations_in(tuple(shop.prose(slug)))))


def test_stored_prose_needs_no_cache_no_key_and_no_particular_model(shop, caplog):
    first, files = shop.run(), shop.files()
    shutil.rmtree(shop.root / ".repoplan/cache")
    shop.server.options["model"] = "another"
    assert (shop.run().pages, shop.calls) == (first.pages, [])
    assert shop.run(model=False).pages == first.pages
    assert shop.files() == files
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_a_dry_run_counts_but_neither_calls_nor_writes(shop):
    planned = shop.run(dry_run=True).work
    assert (shop.calls, shop.files()) == ([], {})
    assert planned.pages == shop.run().work.pages == 4
    assert len(planned.requests) == len(shop.calls)


def test_another_language_rewrites_all_pages_and_another_question_one(shop):
    shop.run()
    assert shop.run(language="German").work.pages == 4
    asking = PAGES | {"pay": {"files": ["shop/pay.py"], "questions": ["Who pays?"]}}
    assert shop.run(language="German", pages=asking).work.pages == 1


def test_a_page_whose_code_has_outgrown_it_is_rewritten(shop):
    shop.run(only="pay")
    for count, rewritten in ((20, 0), (80, 1)):
        more = "".join(f"def pay_{count}_{n}():\n    return {n}\n\n" for n in range(count))
        shop.edit("def charge", f"{more}def charge", "shop/pay.py")
        assert shop.run(only="pay").work.pages == rewritten


def test_an_edit_is_marked_without_a_model_and_mends_only_the_claims_that_cite_it(shop):
    shop.writes(
        ("", [("It checks out.", "`check_out`")]),
        ("Cards", [("It debits.", "`charge`"), ("It asks.", "`check_out`")]),
    )
    shop.run(only="pay")
    shop.edit("card.debit", "card.credit", "shop/pay.py")
    (problem,) = shop.run(model=False).stale
    assert (problem.where, "shop/pay.py::charge is changed" in problem.message) == ("page pay, Cards", True)
    assert [block.stale for block in shop.prose("pay")] == [False, True]

    shop.server.answer = lambda request: request.prose("It credits.")
    result = shop.run(only="pay")
    assert (shop.calls, result.stale, result.work.mended) == (["mended", "verdicts"], [], 1)
    assert list(shop.server.requests[0].evidence.values()) == ["function `charge` in shop/pay.py"]
    assert "card.credit" in shop.server.requests[0].prompt
    assert shop.texts("pay") == ["It checks out.", "It credits.", "It asks."]


def test_a_claim_whose_code_is_deleted_goes_without_a_call(shop):
    shop.writes(("", [("It debits.", "`charge`"), ("It checks out.", "`check_out`")]))
    shop.run(only="pay")
    shop.edit("def charge(card, amount):\n    return card.debit(amount)\n", "", "shop/pay.py")
    assert (shop.run(only="pay").stale, shop.calls, shop.texts("pay")) == ([], [], ["It checks out."])
    assert "It debits." in (shop.root / ".repoplan/cache/replaced/prose/pay/page.json").read_text()


def test_a_claim_is_not_tied_to_a_namesake_while_its_code_is_away(make_shop):
    shop = make_shop({"shop/fees.py": "def charge(fee):\n    return fee * 2\n"})
    shop.writes(("", [("It debits.", "`charge` in shop/pay.py")]))
    shop.run(only="pay")
    shop.edit("def charge", "def bill", "shop/pay.py")
    assert shop.run(model=False).stale
    assert "shop/fees.py" in json.loads((shop.stored / "pay/page.json").read_text())["read"]
    shop.edit("def bill", "def charge", "shop/pay.py")
    assert (shop.run(model=False).stale, places(shop, "pay")) == ([], ["shop/pay.py:L4-L5"])


def test_prose_that_cannot_be_moved_to_its_new_folder_is_shown_once(shop):
    shop.run(only="cart")
    (shop.stored / "basket").write_text("A file is in the way.")
    shop.run(model=False, pages={"basket": "shop/cart.py", "pay": "shop/pay.py"})
    assert len(shop.prose("basket")) == 1


def test_the_files_behind_a_figure_or_a_heading_count_as_read(make_shop):
    others = {"shop/birds.py": "class Falcon:\n    pass\n"}
    others["shop/urls.py"] = (
        "from django.urls import path\nfrom shop.pay import check_out\n\n"
        "urlpatterns = [path('launch/', check_out)]\n"
    )
    shop = make_shop(others)
    shop.writes(("Paying for a `Falcon`", ["It pays."]))
    shop.run(only="pay", pages=PAGES | {"birds": "shop/birds.py", "urls": "shop/urls.py"})
    assert "/launch" in shop.server.requests[0].prompt
    assert set(others) <= set(json.loads((shop.stored / "pay/page.json").read_text())["read"])


def test_a_changed_passage_is_found_by_the_claims_words(make_shop):
    guide = "# Cart\n\nA cart adds.\n\n## Cart limits\n\nA cart holds ten things.\n\n"
    guide += "## Cart colours\n\nRed.\n\n## Else\n\nNo.\n"
    shop = make_shop({"docs/cart.md": guide})
    shop.writes(("", [("A cart holds ten things.", "Cart limits")]))
    shop.run(only="cart")
    shop.edit("## Cart limits\n\nA cart holds ten", "## Sizes\n\nA cart holds nine", "docs/cart.md")
    shop.run(only="cart")
    assert "holds nine things" in shop.server.requests[0].prompt
    assert "Else" not in shop.server.requests[0].prompt


def test_a_failure_never_replaces_stored_prose(shop):
    shop.run()
    before = shop.files()
    shop.edit()
    shop.server.answer = "No JSON."
    failures = shop.run().work.failures
    assert (shop.files(), shop.prose()[0].stale) == (before, True)
    assert {type(failure) for failure in failures} == {BadReply}


def test_a_run_that_is_cut_short_resumes(shop):
    first = shop.run(max_calls=3, concurrency=1).work
    assert len(shop.files()) == 1
    assert {type(failure) for failure in first.failures} == {BudgetSpent}
    assert (shop.run().work.pages, len(shop.calls)) == (3, 5)


def test_moved_code_keeps_its_prose_under_a_new_slug_without_a_call(shop, git):
    shop.run(only="cart")
    shutil.rmtree(shop.root / ".repoplan/cache")
    git(shop.root, "mv", "shop/cart.py", "shop/basket.py")
    shop.edit("class Cart", "import os\n\n\nclass Cart", "shop/basket.py")
    result = shop.run(pages={"basket": "shop/basket.py", "pay": "shop/pay.py"}, only="basket")
    assert (shop.calls, result.stale) == ([], [])
    assert "shop/basket.py:L4-L11" in places(shop, "basket")
    assert [file.parent.name for file in shop.files()] == ["basket"]


def test_prose_follows_code_when_pages_swap(shop):
    shop.run()
    before = shop.prose("cart")
    shop.run(pages={"cart": "shop/pay.py", "pay": "shop/cart.py"})
    assert (shop.calls, shop.prose("pay")) == ([], before)


def test_when_two_pages_become_one_it_shows_the_prose_of_both(shop):
    shop.run()
    merged = [shop.run(pages={"cart": "shop/"}).pages for _ in range(2)]
    assert (len(shop.prose()), shop.calls) == (2, [])
    assert merged[0] == merged[1]


def test_the_prose_of_a_hidden_page_is_kept(shop):
    shop.run()
    files = shop.files()
    shop.run(hide=["cart"], model=False)
    assert shop.files() == files


def test_an_emptied_file_keeps_the_computed_page(shop):
    computed = shop.run(model=False, only="cart").pages
    shop.run(only="cart")
    file = shop.stored / "cart/page.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"sections": []}))
    assert (shop.run(only="cart", language="German").pages, shop.calls) == (computed, [])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> other\n", "merge conflict"),
        (lambda text: text[:40], "line 4"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3"),
        (lambda text: text.replace("It does", "Line 3"), "line number"),
        (lambda text: text.replace('"hash"', '"lines": -3, "hash"'), "negative length"),
    ],
)
def test_a_spoilt_file_is_left_alone_with_a_warning(shop, caplog, spoil, cause):
    shop.run(only="cart")
    file = shop.stored / "cart/page.json"
    file.write_text(spoil(file.read_text()))
    files = shop.files()
    result = shop.run(only="cart")
    assert (shop.calls, shop.files(), shop.prose()) == ([], files, [])
    assert cause in result.unreadable[0].message
    assert ".repoplan/prose/cart/page.json" in caplog.text


def test_an_invented_name_in_a_stored_file_is_not_shown(shop):
    shop.run(only="cart")
    file = shop.stored / "cart/page.json"
    file.write_text(file.read_text().replace("its work", "`Ledger`"))
    result = shop.run(model=False)
    assert shop.prose() == []
    assert "Ledger" in result.stale[0].message


@pytest.mark.parametrize("saved", [bytes, lambda sample: b"\xef\xbb\xbf" + sample.replace(b"\n", b"\r\n")])
def test_every_paragraph_of_version_1_is_shown_until_its_page_is_rewritten(shop, saved):
    (shop.stored / "cart").mkdir(parents=True)
    sections = ["calls", "changing", "flow:shop/cart.py::Cart.total", "opening", "pieces"]
    for number, section in enumerate(sections):
        text = VERSION_1.replace(b'"opening"', f'"{section}"'.encode()).replace(b"All", b"Part %d" % number)
        (shop.stored / f"cart/{section[:4]}.json").write_bytes(saved(text))

    def shown():
        return [block.blocks[0].line[0].line[0][:6] for block in shop.prose()]

    assert shop.run(model=False).stale == []
    assert (shown()[0], sorted(shown())) == ("Part 3", [f"Part {n}" for n in range(5)])
    assert places(shop) == [
        "shop/cart.py:L1-L8",
        "shop/cart.py:L1-L2",
        "shop/cart.py:L4-L5",
        "shop/cart.py:L7-L8",
    ]
    # That run has added the hashes of the tokens.
    shop.edit("        return", "        # With tax.\n        return")
    assert shop.run(model=False).stale == []

    shop.run(only="cart", max_calls=1)
    assert len(shown()) == 5
    shop.run(only="cart")
    assert ([file.name for file in shop.files()], shown()) == (["page.json"], ["It doe"])
    assert len(list((shop.root / ".repoplan/cache/replaced").rglob("*.json"))) == 5
