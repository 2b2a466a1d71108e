"""Which of a model's claims reach a page."""

import shutil

import pytest

from mkdocs_repoplan.errors import BadReply

GOOD = "A cart adds up what it holds."


def repeats_itself(request):
    """A model that finds no fault in a claim, and mends none."""
    if request.name == "mended":
        return {
            "claims": [{"claim": id, "text": text, "evidence": ["E1"]} for id, text in request.claims.items()]
        }
    return request.prose("")


@pytest.mark.parametrize(
    "bad",
    [
        "It uses `Ledger`.",
        "It uses `Cart.charge`.",
        "It uses apply_discount first.",
        "It asks the PriceEngine.",
        "It calls refund() at once.",
        "It lives in shop/basket.py now.",
        "It lives in `basket.py` now.",
        "The sum is on line 8.",
        "See cart.py:8 for it.",
        "So: graph TD A --> B",
        "<think>Hm.</think> It adds.",
        "As E2 shows, it adds.",
        "See [[refunds]].",
        "...",
    ],
)
def test_a_bad_claim_is_mended_once_then_dropped_and_counted(shop, bad):
    shop.writes(("", [GOOD, bad]))
    shop.server.answer = repeats_itself
    work = shop.run(only="cart").work
    assert (shop.calls, work.kept, work.dropped) == (["page", "verdicts", "mended"], 1, 1)
    assert list(shop.server.requests[2].claims.values()) == [bad]
    assert shop.texts() == [GOOD]


def test_names_from_anywhere_in_the_repository_pass(shop):
    good = [
        "It keeps `Cart.items`, e.g. for `total(tax_rate=0)`, and returns `None`.",
        "It is in shop/cart.py and/or `shop.cart`, for input/output.",
        "PayFast and JavaScript call it on https://example.com:8080/a/b.html too.",
        "It reads `.shoprc`, and the `Receipt` header, as [[pay]] says:",
        "Up to 5 KiB of `tax_` rates go to `/carts?user=alice` on `api.example.org`.",
        "カートは`Cart`で合計を計算します。",
    ]
    shop.writes(("", good))
    shop.run(only="cart")
    assert (shop.calls, shop.texts()) == (["page", "verdicts"], good)
    assert shop.run(model=False).stale == []


def test_a_claim_about_a_method_may_not_cite_that_of_another_class(make_shop):
    bodies = "".join(f"\n    def step_{n}(self):\n        return {n}\n" for n in range(9))
    classes = [
        f"class {name}:\n{bodies}\n    def send(self):\n        return '{name[0]}'\n"
        for name in ("Van", "Ship")
    ]
    shop = make_shop({"shop/cart.py": "\n\n".join(classes)})
    shop.writes(("", [("`Van.send` returns S.", "`Ship.send`"), ("`Ship.send` returns S.", "`Ship.send`")]))
    shop.server.replies += [repeats_itself, {"claims": [{"claim": "C1", "text": ""}]}]
    shop.run(only="cart")
    mending = shop.server.requests[2]
    assert "names Van.send, but cites no evidence that holds" in mending.prompt
    assert "method `Van.send` in shop/cart.py" in mending.evidence.values()
    assert shop.texts() == ["`Ship.send` returns S."]


def test_one_call_judges_the_page_and_a_mended_claim_keeps_its_place(shop):
    shop.writes(
        ("", ["One is so.", "Nothing is taxed.", "Three is so."]), ("Next", ["Four is not.", "Five is so."])
    )

    def judge(request):
        if request.name == "mended":
            assert "The fault of C1: It multiplies." in request.prompt
            texts = [("C2", "Four is not yet."), ("C1", "Two is so."), ("C1", "Its tax is so.")]
            return {"claims": [{"claim": id, "text": text, "evidence": ["E1"]} for id, text in texts]}
        holds = {id: text.endswith("is so.") for id, text in request.claims.items()}
        return {"doubts": [{"claim": "C2", "reason": "It multiplies."}], "holds": holds}

    shop.server.answer = judge
    work = shop.run(only="cart").work
    assert shop.calls == ["page", "verdicts", "mended", "verdicts"]
    assert shop.texts() == ["One is so.", "Two is so.", "Its tax is so.", "Three is so.", "Five is so."]
    assert (work.kept, work.dropped) == (5, 1)


def test_nothing_is_shown_that_has_no_verdict(shop):
    shop.writes(("", [GOOD, "It is taxed."]))
    shop.server.answer = {"doubts": [], "holds": {"C1": True}}
    work = shop.run(only="cart").work
    assert [type(failure) for failure in work.failures] == [BadReply]
    assert (shop.files(), shop.prose()) == ({}, [])


def test_claims_that_do_not_fit_one_call_are_all_judged_in_several(shop):
    texts = [f"Claim {'abcdefghij'[n]} is long{', and so on' * 25}." for n in range(10)]
    shop.writes(("", texts))
    shop.run(only="cart", max_input_tokens=900)
    judged = [text for request in shop.server.requests[1:] for text in request.claims.values()]
    assert judged == texts == shop.texts()
    assert len(shop.calls) > 2
    assert all("tax_rate)" in request.prompt for request in shop.server.requests)


def test_the_second_pass_can_be_turned_off(shop):
    shop.run(only="cart", verify=False)
    assert shop.calls == ["page"]


def test_a_heading_that_names_invented_code_is_left_out(shop):
    shop.writes(("How `Cart` adds for [[pay]]", [GOOD]), ("The `Ledger`", ["It is taxed."]))
    shop.run(only="cart")
    headings = [section.heading and section.heading.text for section in shop.pages["cart"].sections]
    assert headings == ["How Cart adds for Pay", None, "Reference"]


def test_a_fruitless_page_is_not_paid_for_again_until_its_code_changes(shop):
    shop.server.answer = lambda request: request.prose("It uses `Ledger`.")
    assert (shop.run(only="cart").work.dropped, shop.prose()) == (1, [])
    shutil.rmtree(shop.root / ".repoplan/cache")
    assert (shop.run(only="cart").stale, shop.calls) == ([], [])
    shop.edit()
    assert shop.run(only="cart").work.pages == 1
