import json
import logging
import shutil
from functools import partial

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.config import LlmSettings, PageSetting
from mkdocs_repoplan.llm import count_tokens
from mkdocs_repoplan.planning.document import plan_document

CODE = "def run():\n    return 1\n"
MANDATORY = ["overview", "installation", "architecture"]


def page(slug, *files, **fields):
    return {"slug": slug, "title": slug.title(), "purpose": "Why.", "files": files, "parent": ""} | fields


def answer(*pages):
    return {"pages": [*map(page, MANDATORY), *pages]}


GOOD = answer(page("money", "billing/"), page("shelves", "stock/shelf.py"), page("orders", "stock/order.py"))


@pytest.fixture
def ask(plan, model_server):
    """Plan with a model that gives these replies."""

    def run(root, *replies, llm=(), **options):
        model_server.replies += replies
        return plan(root, llm=LlmSettings(**model_server.options | dict(llm)), **options)

    return run


def stored(root):
    return root / ".repoplan/plan.json"


def components(outcome):
    return {page.slug: page.files for page in outcome.plan.pages if page.is_component}


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def test_a_models_plan_is_stored_and_reused_without_a_call(shop, ask, plan, model_server):
    first = ask(shop, GOOD)
    assert [page.slug for page in first.plan.pages] == [*MANDATORY, "money", "shelves", "orders"]
    assert components(first)["money"] == ("billing/invoice.py", "billing/tax.py")
    assert first.plan.pages[0].files[0] == "README.md"
    assert json.loads(stored(shop).read_text())["planner"] == "model"
    for again in (ask(shop), plan(shop)):
        assert (again.plan, again.reused, again.current) == (first.plan, True, True)
    assert len(model_server.requests) == 1


def test_a_models_plan_of_version_1_is_not_paid_for_again(shop, ask, model_server):
    first = ask(shop, GOOD).plan
    stored(shop).write_text(written := json.dumps(plan_document(first) | {"fingerprint": "of other files"}))
    shutil.rmtree(shop / ".repoplan/cache")
    assert (ask(shop).plan, stored(shop).read_text()) == (first, written)
    (shop / "billing/refund.py").write_text(CODE)
    assert [page.title for page in ask(shop).plan.pages] == [page.title for page in first.pages]
    assert (json.loads(stored(shop).read_text())["version"], len(model_server.requests)) == (3, 1)


def test_the_prompt_has_the_rules_the_repository_and_the_settings(shop, ask):
    (shop / "README.md").write_text("".join(f"# Topic {n}.\n" for n in range(50)))
    (shop / "CHANGELOG.md").write_text("# 1.0\n")
    (shop / "stock/order.py").write_text("import stock.shelf\nclass Order:\n    pass\n")
    llm = {"language": "Welsh", "audience": "new staff", "instructions": "Be brief."}
    mine = (PageSetting("pay", "Paying", files=("billing/",)),)
    request = ask(shop, llm=llm, pages=mine, dry_run=True).request
    assert all(value in request.system for value in llm.values())
    for part in (
        "- README.md: Topic 0.; Topic 1.;",
        "- pay: Paying",
        "- stock/order.py: Order\n",
        "- Order (stock/order.py)",
        "Most imported files:\n- stock/shelf.py",
        "What is public, and what is deprecated?",
        "slugs: overview, installation, architecture, changelog\n",
    ):
        assert part in request.prompt
    assert "Topic 39.; 10 more\n" in request.prompt
    assert not stored(shop).exists()


@pytest.mark.parametrize("pattern", ["app/p{0}/q{1}/m{2}.py", "app/p{0}/m{2}.py"])
def test_a_large_repository_is_summarised_within_the_budget(make_repo, ask, pattern):
    files = {pattern.format(n % 8, n % 5, n): "x = 1\n" for n in range(400)}
    root = make_repo(files | {"zoo/a.py": CODE, "zoo/b.py": CODE}, commit=False)
    request = ask(root, llm={"max_input_tokens": 1200}, dry_run=True).request
    assert 800 < count_tokens(request.system + request.prompt) <= 1200
    assert all(f"- {folder}/ (" in request.prompt for folder in ["zoo", *(f"app/p{n}" for n in range(8))])


@pytest.mark.parametrize("wrap", ["```json\n{}\n```", "Here is the plan: {} Enjoy!"])
def test_a_bare_list_is_read_from_a_fence_or_from_chatter(shop, ask, wrap):
    assert "money" in components(ask(shop, wrap.format(json.dumps(GOOD["pages"]))))


def test_the_answer_is_validated_and_forgotten_files_get_a_page(shop, ask, caplog):
    pages = [page("../evil", "stock/"), 7, page("money", "billing/tax.py", "../x", parent="nowhere")]
    outcome = ask(
        shop, answer(*pages, page("money", "stock/"), page("lost", "no.py"), page("none", files=None))
    )
    assert components(outcome) == {
        "money": ("billing/tax.py", "billing/invoice.py"),
        "lost": ("README.md",),
        "none": (),
        "other-code": ("stock/order.py", "stock/shelf.py"),
    }
    assert not warnings(caplog)
    assert ask(shop).current


def test_two_pages_do_not_get_one_title(shop, ask):
    outcome = ask(
        shop, answer(page("money", "billing", title="Core"), page("shelves", "stock", title="core"))
    )
    assert [page.title for page in outcome.plan.pages if page.is_component] == ["Core", "Shelves"]


def test_a_file_is_on_the_pages_that_name_it_most_closely(shop, ask):
    pages = [page("all", "."), page("money", "billing"), page("tax", "billing/tax.py", parent="money")]
    outcome = ask(shop, answer(*pages, page("stock", "stock/"), page("vat", "billing/tax.py")))
    assert list(components(outcome)) == ["money", "tax", "stock", "vat"]
    assert components(outcome)["money"] == ("billing/invoice.py",)
    assert components(outcome)["tax"] == components(outcome)["vat"] == ("billing/tax.py",)


def test_the_users_pages_win_over_the_models(shop, ask):
    outcome = ask(shop, GOOD, pages=(PageSetting("pay", files=("billing/",)),))
    assert list(components(outcome)) == ["pay", "shelves", "orders"]


def test_a_page_taken_out_of_the_settings_leaves_no_trace(shop, ask, plan, model_server):
    first = ask(shop, GOOD)
    mine = (PageSetting("pay", "Paying", files=("billing/",)), PageSetting("orders", "Mine"))
    claimed = ask(shop, pages=mine)
    assert [page.title for page in claimed.plan.pages if page.is_component] == ["Paying", "Shelves", "Mine"]
    assert plan(shop, pages=mine).plan == claimed.plan
    assert plan(shop).plan.pages == ask(shop).plan.pages == first.plan.pages
    assert len(model_server.requests) == 1


def test_files_that_the_settings_give_up_are_asked_about(shop, ask):
    ask(shop, answer(page("store", "stock/")), pages=(PageSetting("pay", "Paying", files=("billing/",)),))
    assert set(components(ask(shop, {"pages": [page("money", "billing/")]}))) == {"store", "money"}


def test_a_renamed_file_keeps_its_page_with_or_without_a_model(shop, ask, plan, model_server):
    ask(shop, GOOD)
    (shop / "stock/order.py").rename(shop / "stock/purchase.py")
    assert components(plan(shop))["orders"] == components(ask(shop))["orders"] == ("stock/purchase.py",)
    assert len(model_server.requests) == 1


def test_no_model_is_asked_where_no_file_needs_a_page(make_repo, ask, model_server):
    assert (ask(make_repo({"README.md": "# Words\n"})).plan.planner, model_server.requests) == (
        "heuristic",
        [],
    )


BAD = ["No.", {"pages": 3}, {"pages": []}, answer(), {"pages": [page("overview"), page("money", "billing/")]}]


@pytest.mark.parametrize("bad", BAD)
def test_two_bad_answers_give_the_heuristic_plan_that_is_not_taken_for_a_models(
    shop, ask, model_server, caplog, bad
):
    assert ask(shop, bad, bad).plan.planner == "heuristic"
    assert json.loads(stored(shop).read_text())["planner"] == "heuristic"
    assert (len(model_server.requests), len(warnings(caplog))) == (2, 1)
    outcome = ask(shop, GOOD, llm={"model": "better"})
    assert (outcome.plan.planner, outcome.reused) == ("model", False)
    assert [p.title for p in outcome.plan.pages if p.slug == "component-billing"] == ["Money"]


def test_the_schema_requires_the_mandatory_pages_and_limits_the_rest(shop, ask, model_server):
    outcome = ask(shop, {"mandatory": dict.fromkeys(MANDATORY, "Mine."), "pages": [page("all", ".")]})
    assert (outcome.plan.pages[0].title, outcome.plan.pages[0].purpose) == ("Overview", "Mine.")
    fields = model_server.requests[0].schema["properties"]
    assert (fields["mandatory"]["required"], fields["pages"]["maxItems"]) == (MANDATORY, 8)


def test_the_retry_names_the_missing_page(shop, ask, model_server, caplog):
    assert ask(shop, BAD[-1], GOOD).plan.planner == "model"
    assert "missing: installation, architecture" in model_server.requests[1].prompt
    assert not warnings(caplog)


@pytest.mark.parametrize("force", [False, True])
def test_a_failure_leaves_the_last_model_plan_as_it_is(shop, ask, caplog, force):
    ask(shop, GOOD)
    before = stored(shop).read_bytes()
    (shop / "stock/new.py").write_text(CODE)
    outcome = ask(shop, "No.", "No.", force=force)
    assert (outcome.plan.planner, outcome.current, len(warnings(caplog))) == ("model", False, 1)
    assert any("stock/new.py" in files for files in components(outcome).values())
    assert stored(shop).read_bytes() == before


@pytest.mark.parametrize("status", [401, 500])
def test_a_failed_call_is_one_warning_and_the_next_run_asks_again(shop, ask, model_server, caplog, status):
    model_server.answer = model_server.error(status)
    assert (ask(shop).plan.planner, len(warnings(caplog))) == ("heuristic", 1)
    assert ask(shop, GOOD).plan.planner == "model"


def test_a_cap_on_calls_is_no_warning(shop, ask, caplog):
    assert (ask(shop, llm={"max_calls": 0}).plan.planner, warnings(caplog)) == ("heuristic", [])


def test_small_changes_amend_the_plan_without_a_call(shop, ask, plan, model_server):
    ask(shop, GOOD)
    (shop / "billing/tax.py").write_text(CODE + "def levy():\n    pass\n")
    (shop / "billing/refund.py").write_text(CODE)
    (shop / "stock/order.py").unlink()
    (shop / "stock").rename(shop / "depot")
    (shop / "CHANGELOG.md").write_text("# 1.0\n")
    keyless, outcome = plan(shop), ask(shop)
    assert components(keyless) == components(outcome)
    assert components(outcome) == {
        "money": ("billing/invoice.py", "billing/tax.py", "billing/refund.py"),
        "shelves": ("depot/shelf.py",),
    }
    assert (outcome.plan.pages[-1].slug, len(model_server.requests)) == ("changelog", 1)
    assert ask(shop).current
    assert not list(shop.glob(".repoplan/*.bak"))


def test_new_code_costs_one_small_call_that_moves_nothing_else(shop, ask, model_server):
    before = components(ask(shop, GOOD))
    (shop / "stock/purchase.py").write_text(CODE)
    (shop / "mail.py").write_text(CODE)
    more = [page("orders", "stock/", title="Renamed"), page("mail", "mail.py", "billing/tax.py")]
    outcome = ask(shop, {"pages": more})
    orders = ("stock/order.py", "stock/purchase.py")
    assert components(outcome) == before | {"orders": orders, "mail": ("mail.py",)}
    assert "Renamed" not in stored(shop).read_text()
    assert "2 new source files" in model_server.requests[1].prompt
    assert (ask(shop).current, len(model_server.requests)) == (True, 2)


def test_force_asks_afresh_and_keeps_slugs(shop, ask):
    ask(shop, GOOD)
    outcome = ask(shop, answer(page("cash", "billing/"), page("depot", "stock/")), force=True)
    assert [page.title for page in outcome.plan.pages if page.slug == "money"] == ["Cash"]


@pytest.mark.parametrize(
    "edit", [(b'"Money"', b'"Mine"'), (b'"model"', b'"manual"'), (b"{", b"<<<<<<< a\n{")]
)
def test_a_persons_plan_is_replaced_only_by_force(shop, ask, model_server, edit):
    ask(shop, GOOD)
    stored(shop).write_bytes(mine := stored(shop).read_bytes().replace(*edit, 1))
    (shop / "mail.py").write_text(CODE)
    ask(shop)
    assert (stored(shop).read_bytes(), len(model_server.requests)) == (mine, 1)
    ask(shop, "No.", "No.", force=True)
    assert stored(shop).read_bytes() == mine
    assert ask(shop, GOOD, force=True).plan.planner == "model"
    assert [file.read_bytes() for file in shop.glob(".repoplan/*.bak")] == [mine]


def test_no_secret_reaches_the_request(make_repo, ask, model_server):
    files = {".env": "KEY=CANARY\n", ".gitignore": "CANARY*\n", "CANARY.py": "class CANARY:\n    pass\n"}
    files |= {"README.md": "# Use https://me:CANARY@example.com/\n", "a.py": CODE, "b.py": CODE}
    ask(make_repo(files), answer(page("code", "a.py")))
    assert "example.com" in model_server.requests[0].prompt
    assert "CANARY" not in model_server.requests[0].prompt


def test_a_models_words_stay_text_in_the_site(shop, model_server, build_site):
    words = "<script>go()</script> {{ 7 * 7 }} [a](b.md)"
    model_server.answer = answer(page("money", "billing/", title=words, purpose=words))
    site = build_site(shop, {"llm": model_server.options | {"max_calls": 1}})
    assert site.wiki()["money"].get_text().count(words) >= 1
    assert not [file for file in site.folder.rglob("*.html") if "<script>go()" in file.read_text()]


def test_dry_run_shows_the_prompt_and_neither_it_nor_check_calls(shop, model_server, monkeypatch):
    monkeypatch.chdir(shop)
    variables = {f"REPOPLAN_LLM_{name.upper()}": value for name, value in model_server.options.items()}
    repoplan = partial(CliRunner(env=variables).invoke, group, catch_exceptions=False)
    shown = repoplan("plan --dry-run")
    assert "Mandatory slugs: overview" in shown.stdout
    assert "1 call with about" in shown.stderr
    assert json.loads(repoplan("plan --dry-run --json").stdout)["planner"] == "heuristic"
    assert (repoplan("plan --check").exit_code, model_server.requests, stored(shop).exists()) == (
        1,
        [],
        False,
    )
    model_server.answer = GOOD
    assert json.loads(repoplan("plan --json").stdout)["planner"] == "model"
    assert "No call is needed" in repoplan("plan --dry-run").stderr
    assert repoplan("plan --check").exit_code == 0


WEB = {
    "README.md": "# Shop\n",
    "docs/paying.md": "# Paying\n\nBy card.\n\n## Refunds\n\nIn a week.\n\n## Migrating to 2.0\n\nSoon.\n",
    "Procfile": "web: gunicorn shop.views:app\n",
    "shop/models.py": "from django.db import models\nclass Order(models.Model):\n"
    "    buyer = models.ForeignKey('auth.User', on_delete=models.CASCADE)\n",
    "shop/views.py": "import os\nfrom flask import Flask\napp = Flask(__name__)\n"
    "TTL = os.environ['ORDER_TTL']\n"
    "@app.post('/pay')\ndef pay():\n    return Till().refund()\n"
    "class Till:\n    def __init__(self): ...\n    def refund(self): ...\n    def _count(self): ...\n",
}
REFUND = "shop/views.py::Till.refund"


def by_slug(outcome):
    return {page.slug: page for page in outcome.plan.pages}


def test_the_prompt_shows_the_system_the_guides_and_the_methods(make_repo, ask):
    prompt = ask(make_repo(WEB), dry_run=True).request.prompt
    for line in (
        "- docs/paying.md: Paying; Refunds",
        "- web: gunicorn shop.views:app",
        "- routes in shop/views.py: POST /pay -> pay",
        "- shop/models.py::Order: User",
        "- shop/views.py: ORDER_TTL",
        "- shop/views.py: pay, Till(refund, _count)",
    ):
        assert line in prompt.splitlines()
    assert "Groups that static analysis found" in prompt


@pytest.mark.parametrize("tokens", [500, 4400, 4600])
def test_the_prompt_fits_whatever_there_is_to_tell(make_repo, ask, tokens):
    routes = "".join(f"@app.post('/pay/{n}')\ndef pay_in_way_{n}(): ...\n" for n in range(12))
    files = {f"shop/part_{n}/views.py": f"from shop.views import app\n{routes}" for n in range(40)}
    request = ask(make_repo(WEB | files), llm={"max_input_tokens": tokens}, dry_run=True).request
    assert count_tokens(request.system + request.prompt) <= tokens * 0.9
    assert "- shop/" in request.prompt.partition("42 source files")[2]


@pytest.mark.parametrize("name", [REFUND, "Till.refund()", "shop/views.py::refund"])
def test_symbols_and_questions_are_stored_and_a_page_needs_no_files(make_repo, ask, plan, name):
    root = make_repo(WEB)
    refunds = page(
        "refunds", symbols=[name, "nothing", "shop/views.py", 7], questions=["When?\n", "", "When?"]
    )
    reply = {
        "mandatory": dict.fromkeys(MANDATORY, "Mine."),
        "questions": {"overview": ["What for?"], "architecture": "Which parts?"},
        "pages": [page("shop", "shop/"), refunds],
    }
    first, again = ask(root, reply), plan(root)
    assert (again.plan, again.current, again.protected) == (first.plan, True, False)
    pages = by_slug(again)
    assert (pages["refunds"].files, pages["refunds"].symbols) == ((), (REFUND,))
    questions = {slug: page.questions for slug, page in pages.items() if page.questions}
    assert questions == {"overview": ("What for?",), "architecture": ("Which parts?",), "refunds": ("When?",)}


def test_a_page_goes_with_its_last_symbol_and_costs_no_call(make_repo, ask, model_server):
    root = make_repo(WEB)
    ask(root, answer(page("shop", "shop/"), page("refunds", symbols=[REFUND])))
    (root / "shop/views.py").write_text(WEB["shop/views.py"].replace("refund", "repay"))
    assert list(components(ask(root))) == ["shop"]
    assert (ask(root).current, len(model_server.requests)) == (True, 1)


def test_the_settings_replace_a_pages_questions(shop, ask):
    reply = answer(
        page("money", "billing/", questions=["Why?"]), page("store", "stock/", questions=["Where?"])
    )
    mine = (PageSetting("money", questions=("How much?",)), PageSetting("store", "Depot"))
    pages = by_slug(ask(shop, reply, pages=mine))
    assert (pages["money"].questions, pages["store"].questions) == (("How much?",), ("Where?",))


def test_an_edited_question_makes_the_plan_the_users(shop, ask, plan):
    ask(shop, answer(page("all", ".", questions=["Whence?"])))
    stored(shop).write_text(stored(shop).read_text().replace("Whence?", "Whither?"))
    outcome = plan(shop)
    assert (outcome.protected, by_slug(outcome)["all"].questions) == (True, ("Whither?",))


def test_an_amendment_keeps_questions_and_moves_only_new_symbols(shop, ask):
    ask(shop, answer(page("money", "billing/", questions=["Why?"]), page("store", "stock/")))
    (shop / "mail.py").write_text(CODE + "def bill():\n    pass\n")
    more = [
        page("mail", "mail.py", symbols=["billing/tax.py::run"], questions=["To whom?"]),
        page("money", symbols=["mail.py::bill"], questions=["Other?"]),
    ]
    pages = by_slug(ask(shop, {"pages": more}))
    assert (pages["mail"].questions, pages["mail"].symbols) == (("To whom?",), ())
    assert (pages["money"].questions, pages["money"].symbols) == (("Why?",), ("mail.py::bill",))


def test_questions_that_may_give_a_kept_back_file_away_are_withdrawn(shop, ask, plan):
    (shop / "billing/falcon.py").write_text(CODE)
    reply = answer(
        page("money", "billing/", questions=["What does the bird cost?"]),
        page("store", "stock/", questions=["What does Falcon take?", "What is on a shelf?"]),
    )
    reply["pages"][0]["questions"] = ["Which bird is it for?"]
    ask(shop, reply)
    (shop / ".gitignore").write_text("falcon.py\n")
    assert [question for page in plan(shop).plan.pages for question in page.questions] == [
        "What is on a shelf?"
    ]
    assert not {"bird", "Falcon"} & set(stored(shop).read_text().split())


@pytest.mark.parametrize(
    ("name", "guide"),
    [
        ("docs/next.md", "# Falcon\n\nSoon.\n"),
        ("docs/next.md", "\ufeff---\r\ntitle: Falcon\r\n---\r\nSoon.\r\n"),
        ("docs/next.rst", "Falcon\r\n======\r\n\r\nSoon.\r\n"),
    ],
)
def test_words_from_the_headings_of_a_guide_that_is_kept_back_are_withdrawn(shop, ask, plan, name, guide):
    (shop / "docs").mkdir()
    (shop / name).write_bytes(guide.encode())
    questions = ["What does Falcon take?", "What is on a shelf?"]
    ask(shop, answer(page("falcon", "billing/"), page("store", "stock/", questions=questions)))
    (shop / "stock/bin.py").write_text(CODE)
    assert "falcon" in components(ask(shop))

    (shop / ".gitignore").write_text("docs/\n")
    assert not plan(shop, dry_run=True).current
    pages = by_slug(plan(shop))
    assert (pages["component-billing"].title, pages["store"].title) == ("Billing", "Store")
    assert pages["store"].questions == ("What is on a shelf?",)
    assert not any(word in stored(shop).read_text().lower() for word in ("falcon", "next"))
    assert ask(shop).current


def test_a_guide_that_the_model_never_saw_or_that_is_deleted_withdraws_nothing(shop, ask, plan, git):
    (shop / ".gitignore").write_text("notes.md\n")
    (shop / "notes.md").write_text("# Money\n")
    (shop / "storage.md").write_text("# Shelves\n")
    git(shop, "add", "storage.md")
    first = ask(shop, GOOD)
    (shop / "storage.md").unlink()
    assert (plan(shop).plan.pages, plan(shop).current) == (first.plan.pages, True)


@pytest.mark.parametrize("path", ["shop/handlers.py", "web/views.py"])
def test_symbols_follow_a_renamed_file_at_no_call(make_repo, ask, plan, model_server, path):
    root = make_repo(WEB)
    data = page("data", "shop/models.py", symbols=["shop/views.py::pay"])
    ask(root, answer(page("web", "shop/views.py"), data, page("refunds", symbols=[REFUND])))
    (root / path).parent.mkdir(exist_ok=True)
    (root / "shop/views.py").rename(root / path)
    for outcome in (plan(root), ask(root), plan(root)):
        assert {page.slug: page.files + page.symbols for page in outcome.plan.pages if page.is_component} == {
            "web": (path,),
            "data": ("shop/models.py", f"{path}::pay"),
            "refunds": (f"{path}::Till.refund",),
        }
    assert (outcome.current, len(model_server.requests)) == (True, 1)


def test_forgotten_files_join_the_pages_that_they_belong_with(make_repo, ask):
    names = ["app/cart", "app/views", "app/pay/card", "app/pay/old/cheque", "lib/fees", "lib/rates", "tool"]
    files = {f"{name}.py": CODE for name in names}
    files["app/bank.py"] = "import app.iban\nimport lib.fees\n"
    files["app/iban.py"] = CODE
    pages = [
        page("basket", "app/cart.py", symbols=["app/views.py::run"]),
        page("paying", "app/bank.py"),
        page("cards", "app/pay/card.py"),
    ]
    assert components(ask(make_repo(files), {"pages": [page("overview"), page("architecture"), *pages]})) == {
        "basket": ("app/cart.py", "app/views.py"),
        "paying": ("app/bank.py", "app/iban.py", "lib/fees.py", "lib/rates.py"),
        "cards": ("app/pay/card.py", "app/pay/old/cheque.py"),
        "other-code": ("tool.py",),
    }


def test_a_topic_does_not_take_the_address_of_a_folder_that_it_shares(shop, ask, plan):
    plan(shop)
    pages = [page("selling", "billing/", "stock/order.py"), page("storing", "stock/shelf.py")]
    outcome = ask(shop, answer(*pages))
    assert list(components(outcome)) == ["selling", "storing"]
    assert ("component-billing", "selling") in outcome.plan.redirects
