import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import BadReply, BudgetSpent
from mkdocs_repoplan.pages.citations import citations_in, verify_pages
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Code, Explanation
from mkdocs_repoplan.pages.prose import explain
from mkdocs_repoplan.pages.writers import write_pages
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

CART = '''class Cart:
    """Holds what a customer wants."""

    def __init__(self):
        self.items = []

    def total(self, tax_rate):
        return sum(self.items) * (1 + tax_rate)
'''
PAY = "def charge(card, amount):\n    return card.debit(amount)\n"
FILES = {"README.md": "# Shop\n\nA shop on PayFast.\n", "shop/cart.py": CART, "shop/pay.py": PAY}
PAGES = {"cart": "shop/cart.py", "pay": "shop/pay.py"}
GOOD = "A cart adds up what it holds."


def reply(*texts, evidence=("E1",)):
    return {"paragraphs": [{"text": text, "evidence": list(evidence)} for text in texts]}


def cite_everything(request):
    ids, names = zip(*re.findall(r"^\[(E\d+)\] \w+ `(.+?)`", request.prompt, re.M), strict=True)
    return reply(f"All of it turns on `{names[0]}`.", evidence=ids)


class Shop:
    """A repository with two components, whose prose is written by the stand-in."""

    def __init__(self, root, server):
        self.root, self.server = root, server
        self.stored = root / ".repoplan/prose"
        server.answer = cite_everything

    def run(self, *, model=True, dry_run=False, pages=PAGES, only=None, **llm):
        planned = [{"slug": slug, "title": slug.title(), "files": [path]} for slug, path in pages.items()]
        run = Run(open_project(self.root, msgspec.convert({"pages": planned}, Settings)))
        context = PageContext(run.planned.plan, run.analysis)
        written = [page for page in write_pages(context) if only in (None, page.slug)]
        client = self.server.client(run.project.state, **llm) if model else None
        self.server.requests.clear()
        result = explain(written, context, run.project.state, client, dry_run=dry_run)
        assert verify_pages(result.pages, run.inventory) == []
        return result

    @property
    def calls(self):
        return len(self.server.requests)

    def files(self):
        return {file: file.read_bytes() for file in self.stored.rglob("*.json")}

    def texts(self, name="cart/opening"):
        return [p["text"] for p in json.loads((self.stored / f"{name}.json").read_text())["paragraphs"]]

    def edit(self, old="1 + tax_rate", new="2 + tax_rate"):
        file = self.root / "shop/cart.py"
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def shop(make_repo, model_server):
    return Shop(make_repo(FILES), model_server)


def prose(result, slug="cart"):
    page = next(page for page in result.pages if page.slug == slug)
    return next((b for s in page.sections for b in s.blocks if isinstance(b, Explanation)), None)


def test_components_come_first_and_the_overview_is_written_from_them(shop):
    result = shop.run(language="French", audience="testers", instructions="Be brief.")
    first, last = shop.server.requests[0], shop.server.requests[-1]
    assert result.sections == result.kept == shop.calls
    assert "All of it turns on" not in first.prompt
    assert "All of it turns on `Cart`." in last.prompt
    assert all(word in first.system for word in ("French", "testers", "Be brief."))
    paragraph = last.schema["properties"]["paragraphs"]["items"]
    assert paragraph["properties"]["evidence"]["items"]["enum"] == ["E1", "E2"]
    assert (paragraph["required"], paragraph["additionalProperties"]) == (["text", "evidence"], False)


def test_stored_prose_needs_no_cache_no_key_and_no_particular_model(shop, caplog):
    first, files = shop.run(), shop.files()
    shutil.rmtree(shop.root / ".repoplan/cache")
    shop.server.options["model"] = "another"
    assert shop.run().pages == first.pages
    assert shop.calls == 0
    assert shop.run(model=False).pages == first.pages
    assert shop.files() == files
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_when_two_pages_become_one_it_shows_the_prose_of_both(shop):
    shop.run()
    merged = [shop.run(pages={"cart": "shop/"}, model=False).pages for _ in range(2)]
    (page,) = [page for page in merged[0] if page.slug == "cart"]
    shown = [block for section in page.sections for block in section.blocks if isinstance(block, Explanation)]
    assert [each.statements[0].sources[0].path for each in shown] == ["shop/cart.py", "shop/pay.py"]
    assert merged[0] == merged[1]


def test_another_language_is_written_anew(shop):
    sections = shop.run().sections
    assert shop.run(language="German").sections == sections


def test_a_dry_run_counts_but_neither_calls_nor_writes(shop):
    planned = shop.run(dry_run=True)
    assert (shop.calls, shop.files()) == (0, {})
    assert planned.sections == len(planned.requests) == shop.run().sections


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
        "...",
    ],
)
def test_a_bad_paragraph_is_retried_once_then_dropped_and_counted(shop, bad):
    shop.server.answer = reply(GOOD, bad)
    result = shop.run(only="cart")
    assert (shop.calls, result.kept, result.dropped) == (2, 1, 1)
    assert "Paragraph 2" in shop.server.requests[1].prompt
    assert shop.texts() == [GOOD]


@pytest.mark.parametrize(
    "good",
    [
        "It keeps `Cart.items`, e.g. for `total(tax_rate=0)`, and returns `None`.",
        "It is in shop/cart.py and/or `shop.cart`, for input/output.",
        "PayFast and JavaScript call `charge()` on https://example.com:8080/a/b.html too.",
        "カートは`Cart`で合計を計算します。",
    ],
)
def test_names_that_exist_pass(shop, good):
    shop.server.answer = reply(good)
    shop.run(only="cart")
    assert (shop.calls, shop.texts()) == (1, [good])
    assert shop.run(model=False).stale == []


def test_the_good_paragraphs_of_both_attempts_are_kept(shop):
    other = "Tax comes last, through `tax_rate`."
    shop.server.replies = [reply(GOOD, "It uses `Ledger`."), reply(other, f"**{GOOD}** [E1]")]
    result = shop.run(only="cart")
    assert (shop.texts(), result.dropped) == ([GOOD, other], 0)
    # The name came from evidence that the model did not cite.
    assert "Cart.total" in [source.symbol for source in prose(result).statements[1].sources]
    assert Code("tax_rate") in prose(result).statements[1].line


def test_a_paragraph_rests_on_the_evidence_that_it_names_even_if_the_model_miscounts(shop):
    shop.server.answer = reply("The sum comes from `total`.")
    shop.run(only="cart")
    shop.edit()
    assert prose(shop.run(model=False)).stale


def test_a_fruitless_section_is_not_paid_for_again_until_its_code_changes(shop):
    shop.server.answer = reply(GOOD, evidence=["E99"])
    result = shop.run(only="cart")
    assert (result.dropped, prose(result)) == (1, None)
    shutil.rmtree(shop.root / ".repoplan/cache")
    assert (shop.run(only="cart").stale, shop.calls) == ([], 0)
    shop.edit()
    assert shop.run(only="cart").sections == 1


def test_the_second_pass_drops_what_the_evidence_does_not_support(shop):
    shop.server.replies = [reply(GOOD, "Nothing is ever taxed.")]
    shop.server.answer = lambda request: {"reason": "", "supported": GOOD in request.prompt}
    result = shop.run(only="cart", verify=True)
    assert (shop.texts(), result.dropped, shop.calls) == ([GOOD], 1, 3)


def test_moved_code_keeps_its_prose_under_a_new_slug_without_a_call(shop, git):
    shop.run()
    shutil.rmtree(shop.root / ".repoplan/cache")
    (shop.root / "shop/cart.py").unlink()
    (shop.root / "shop/basket.py").write_text(f"import os\n\n\n{CART}")
    git(shop.root, "add", "shop")
    result = shop.run(pages={"basket": "shop/basket.py", "pay": "shop/pay.py"})
    assert (shop.calls, result.stale) == (0, [])
    assert "shop/basket.py:L10-L11" in [cited.place for cited in citations_in(prose(result, "basket"))]


def test_prose_follows_code_when_pages_swap(shop):
    before = shop.run()
    after = shop.run(pages={"cart": "shop/pay.py", "pay": "shop/cart.py"})
    assert (shop.calls, prose(after, "pay")) == (0, prose(before, "cart"))


def test_changed_code_is_marked_without_a_model_and_rewritten_alone_with_one(shop):
    shop.run()
    shop.edit()
    result = shop.run(model=False)
    assert [problem.where for problem in result.stale] == ["page cart, opening"]
    assert "shop/cart.py::Cart.total is changed" in result.stale[0].message
    assert (prose(result).stale, prose(result, "pay").stale) == (True, False)
    shop.server.answer = reply(GOOD)
    assert (shop.run().stale, shop.calls, shop.texts()) == ([], 1, [GOOD])


@pytest.mark.parametrize("answer", ["No JSON.", reply("It uses `Ledger`."), reply()])
def test_a_failure_never_replaces_stored_prose(shop, answer):
    shop.run()
    before = shop.texts()
    shop.edit()
    shop.server.answer = answer
    result = shop.run()
    assert (shop.texts(), prose(result).stale) == (before, True)
    assert [type(failure) for failure in result.failures] == [BadReply] * isinstance(answer, str)


def test_a_run_that_is_cut_short_resumes(shop):
    first = shop.run(max_calls=1)
    assert len(shop.files()) == 1
    assert {type(failure) for failure in first.failures} == {BudgetSpent}
    shutil.rmtree(shop.root / ".repoplan/cache")
    assert shop.run().sections == shop.calls == len(first.failures)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> other\n", "merge conflict"),
        (lambda text: text[:40], "line 4"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 2"),
        (lambda text: text.replace("All of it", "Line 3"), "line number"),
    ],
)
def test_a_spoilt_file_is_left_alone_with_a_warning(shop, caplog, spoil, cause):
    shop.run()
    file = shop.stored / "cart/opening.json"
    file.write_text(spoil(file.read_text()))
    files = shop.files()
    result = shop.run()
    assert (shop.calls, shop.files(), prose(result)) == (0, files, None)
    assert cause in result.unreadable[0].message
    assert ".repoplan/prose/cart/opening.json" in caplog.text


def test_an_invented_name_in_a_stored_file_is_not_shown(shop):
    shop.run()
    file = shop.stored / "cart/opening.json"
    file.write_text(file.read_text().replace("`Cart`", "`Ledger`"))
    result = shop.run(model=False)
    assert prose(result) is None
    assert "Ledger" in result.stale[0].message


def test_the_prose_of_an_absent_page_is_kept(shop):
    shop.run()
    files = shop.files()
    shop.run(only="pay")
    assert shop.files() == files


@pytest.mark.parametrize("saved", [bytes, lambda sample: b"\xef\xbb\xbf" + sample.replace(b"\n", b"\r\n")])
def test_version_1_is_read(shop, saved):
    (shop.stored / "cart").mkdir(parents=True)
    sample = (Path(__file__).parents[2] / "formats/prose_v1.json").read_bytes()
    (shop.stored / "cart/opening.json").write_bytes(saved(sample))
    result = shop.run(only="cart")
    assert (shop.calls, result.stale) == (0, [])
    assert [cited.place for cited in prose(result).statements[0].sources] == [
        "shop/cart.py:L1-L2",
        "shop/cart.py:L4-L5",
        "shop/cart.py:L7-L8",
    ]
    # That run has added the hashes of the tokens.
    shop.edit("        return", "        # With tax.\n        return")
    assert (shop.run(only="cart").stale, shop.calls) == ([], 0)


def test_a_site_shows_model_text_as_marked_text_and_stale_prose_fails_no_build(shop, build_site):
    text = "A `Cart` is <script>no</script> {{ 1 + 1 }} [link](x) & *more*."
    shop.server.answer = reply(text, evidence=["E1", "E2", "E3"])
    shop.run(only="cart")
    options = {"pages": [{"slug": "cart", "title": "Cart", "files": ["shop/cart.py"]}]}
    shown = build_site(shop.root, options).wiki()["cart"].select_one(".repoplan-model")
    assert text.replace("`", "") in shown.text
    assert shown.select_one(".repoplan-model-mark").text == "Written by a model"
    assert shown.select_one(".repoplan-statement > .repoplan-cite")["data-symbol"] == "Cart"
    assert len(shown.select(".repoplan-evidence .repoplan-cite")) == 3
    shop.edit()
    assert "Stale" in build_site(shop.root, options).wiki()["cart"].select_one(".repoplan-stale").text
