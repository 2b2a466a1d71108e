"""`repoplan mcp`, asked by the SDK's own client over stdio."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.llm import count_tokens

SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
FILES = {
    "README.md": "# Shop\n\nSells things.\n\nA refund takes five days.\n",
    "shop/__init__.py": "",
    "shop/cart.py": '''\
"""What a customer is about to buy."""
from shop.prices import add_tax


class Cart:
    def total(self):
        """Sum up the basket."""
        return add_tax(10)
''',
    "shop/prices.py": f'''\
"""Works out prices."""


def add_tax(amount):
    token = "{SECRET}"
    return amount * 1.2


def total():
    return 0
''',
    "shop/ledger.py": "class Ledger:\n"
    + "".join(f"    def entry_{n}(self):\n        return {n}\n" for n in range(80)),
    "tests/test_prices.py": "from shop.prices import add_tax\n\n\ndef test_tax():\n    assert add_tax(1)\n",
    ".env": "PASSWORD=swordfish\n",
}


@contextmanager
def connected(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    server = StdioServerParameters(command=sys.executable, args=["-m", "mkdocs_repoplan", "mcp", str(root)])
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def ask(tool, *, fails=False, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            assert bool(result.is_error) == fails, result.content
            return result.content[0].text

        ask.tools, ask.root = portal.call(client.list_tools).tools, root
        yield ask


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with connected(tmp_path_factory.mktemp("shop"), FILES) as ask:
        yield ask


def test_tools_are_described_and_only_read(ask):
    assert ask.tools and all(tool.description and tool.annotations.read_only_hint for tool in ask.tools)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("addTax", "shop/prices.py:L4-L6 function add_tax\n  4: def add_tax(amount):"),
        ("where is the basket summed?", "shop/cart.py:L6-L8 method Cart.total\n  7: "),
        ("prices.py", "shop/prices.py:L1-L1\n"),
        ('"refund* NEAR(', "README.md:L1-L5\n  5: A refund takes five days."),
    ],
)
def test_search_cites_the_best_place_first(ask, query, first):
    assert ask("search", query=query).startswith(first)


def test_search_can_be_narrowed_and_says_what_it_cut(ask):
    assert "shop/" not in ask("search", query="tax", path="./tests/")
    assert "cut" in ask("search", query="entry", limit=2).splitlines()[4]
    assert ask("search", query="?!").startswith("Nothing matches")


@pytest.mark.parametrize("name", ["Cart.total", "shop/cart.py::Cart.total", "shop.cart.Cart.total()"])
def test_a_symbol_comes_with_its_numbered_source(ask, name):
    answer = ask("symbol", name=name).splitlines()
    assert (answer[0], answer[-1]) == (
        "shop/cart.py:L6-L8 method Cart.total",
        "8:         return add_tax(10)",
    )


def test_a_citation_or_a_document_can_be_read(ask):
    assert ask("symbol", name="README.md:L5-L9") == "README.md:L5-L5\n5: A refund takes five days."
    assert ask("symbol", name="README.md").startswith("README.md:L1-L5\n1: # Shop")
    assert "The file has 5" in ask("symbol", name="README.md:L6", fails=True)


@pytest.mark.parametrize("name", ["cart.py:8", "shop/cart.py#L7-L8", "shop/cart.py:L6-L8 method Cart.total"])
def test_a_citation_stands_for_the_definition_around_it(ask, name):
    assert ask("calls", name=name).startswith("shop/cart.py:L6-L8 method Cart.total\n")
    assert ask("symbol", name=name).endswith("8:         return add_tax(10)")


def test_a_name_as_imported_is_the_function_and_not_a_method(ask):
    assert ask("symbol", name="shop.total").startswith("shop/prices.py:L9-L10 function total")


def test_an_unclear_name_gets_candidates(ask):
    answer = ask("symbol", name="total", fails=True)
    assert "shop/cart.py::Cart.total" in answer and "shop/prices.py::total" in answer
    assert "shop/prices.py::add_tax" in ask("calls", name="add_taks", fails=True)
    assert "Did you mean shop/cart.py" in ask("symbol", name="shop/crat.py:3", fails=True)
    assert "holds no code" in ask("calls", name="README.md", fails=True)
    assert "Give a name" in ask("symbol", name=" ", fails=True)
    assert "Did you mean shop" in ask("directory_map", path="shpo", fails=True)
    assert "Did you mean overview" in ask("wiki", page="overveiw", fails=True)


def test_a_cut_answer_can_be_read_to_its_end(ask):
    read, offset = [], 0
    while True:
        answer = ask("symbol", name="Ledger", max_tokens=300, offset=offset)
        assert count_tokens(answer) <= 300
        if not (more := re.search(r"\n\[\d+ more lines cut; go on with offset=(\d+)]$", answer)):
            break
        read, offset = [*read, answer[: more.start()]], int(more[1])
    assert read[0].splitlines()[1] == "Members:"
    assert "\n".join([*read, answer]) == ask("symbol", name="Ledger", max_tokens=20_000)
    assert "smaller offset" in ask("symbol", name="Ledger", offset=9999, fails=True)


def test_calls_are_cited_in_both_directions(ask):
    callers = ask("calls", name="add_tax", direction="callers")
    assert "Callers (2):\n  shop/cart.py:L8-L8 Cart.total\n  tests/test_prices.py:L5-L5 test_tax" in callers
    callees = ask("calls", name="Cart.total", direction="callees")
    assert callees.endswith("Callees (1):\n  shop/cart.py:L8-L8 -> shop/prices.py:L4-L6 function add_tax")


def test_every_page_of_the_outline_cites_paths_and_not_files_of_an_export(ask):
    slugs = re.findall(r"(?m)^ *([\w-]+): ", ask("wiki"))
    pages = "\n".join(ask("wiki", page=slug) for slug in slugs)
    assert "overview" in slugs and "shop/cart.py:L5-L8" in pages
    assert "](source/" not in pages and "](images/" not in pages


def test_a_directory_has_a_map(ask):
    assert "Works out prices" in ask("directory_map", path=f"{ask.root}/shop/")
    assert "shop" in ask("directory_map")


@pytest.mark.parametrize("budget", [200, 500, 4000])
def test_context_begins_with_the_best_code_and_keeps_to_its_budget(ask, budget):
    answer = ask("task_context", task="add tax to each ledger entry", max_tokens=budget)
    assert "shop/prices.py:L4-L6 function add_tax" in answer
    assert count_tokens(answer) <= budget
    assert "cut" in answer if budget == 200 else "6:     return amount * 1.2" in answer


def test_impact_of_a_symbol_lists_its_users_and_tests(ask):
    direct, _, rest = ask("impact", name="shop.prices.add_tax").partition("Test files (1):")
    assert "shop/cart.py:L8-L8 Cart.total calls add_tax" in direct
    assert rest.startswith("\n  tests/test_prices.py (1 test)\nWiki pages (") and "\n  component-" in rest
    assert "either" in ask("impact", fails=True)
    assert "either" in ask("impact", name="add_tax", diff="HEAD", fails=True)
    assert "no git repository" in ask("impact", diff="HEAD", fails=True)


def test_impact_of_an_edit_finds_the_callers_of_what_is_gone(make_repo):
    with connected(root := make_repo(FILES), {}) as ask:
        assert ask("impact", diff="HEAD") == "No code has changed since HEAD."
        (root / "shop/prices.py").write_text("def total():\n    return 0\n")
        changes, _, direct = ask("impact", diff="main").partition("Direct")
        assert "add_tax" in changes and "shop/cart.py:L8-L8 Cart.total" in direct
        assert "names no commit" in ask("impact", diff="--all", fails=True)


def test_a_fix_plan_cites_the_likely_place_and_fetches_nothing(ask):
    lines = ask("fix_plan", issue=f"Wrong tax\n\n`add_tax` is too high with {SECRET}").splitlines()
    assert lines[0].startswith("Confidence: ") and lines[1].startswith("`add_tax` in shop/prices.py:L4-L6: ")
    rest = "\n".join(lines[2:])
    assert "tests/test_prices.py::test_tax" in rest and "shop/cart.py:L8-L8" in rest and SECRET not in rest
    assert "fetches nothing" in ask("fix_plan", issue="#7", fails=True)
    assert "is empty" in ask("fix_plan", issue=" ", fails=True)


def test_secrets_stay_out_and_only_the_cache_is_written(ask):
    answers = [ask("symbol", name="add_tax"), ask("search", query="token password swordfish"), ask("wiki")]
    assert "token =" in answers[0] and not re.search(f"{SECRET}|swordfish", "".join(answers))
    ask("symbol", name=".env", fails=True)
    ask("directory_map", path="..", fails=True)
    written = {file.relative_to(ask.root).as_posix() for file in ask.root.rglob("*") if file.is_file()}
    assert {path for path in written if not path.startswith(".repoplan/cache/")} == set(FILES)


def test_answers_follow_edits_additions_deletions_and_settings(make_repo):
    root = make_repo(FILES | {"shop/a/b/c/d/deep.py": ""})
    with connected(root, {}) as ask:
        assert ask("search", query="voucher").startswith("Nothing")
        (root / "shop/prices.py").write_text("def add_tax(voucher):\n    return voucher\n")
        assert ask("search", query="voucher").startswith("shop/prices.py:L1-L2 function add_tax")
        (root / "shop/a/b/gifts").mkdir()
        (root / "shop/a/b/gifts/wrap.py").write_text(
            "from shop.prices import add_tax\ndef wrap(): add_tax(1)\n"
        )
        assert "shop/a/b/gifts/wrap.py:L2-L2 wrap" in ask("calls", name="add_tax")
        (root / "shop/cart.py").unlink()
        assert "cart.py" not in ask("calls", name="add_tax") + ask("search", query="basket cart")
        (root / "mkdocs.yml").write_text("site_name: [")
        assert "mkdocs.yml" in ask("search", query="wrap", fails=True)
        (root / "mkdocs.yml").write_text("site_name: S\nplugins:\n- repoplan:\n    exclude: [gifts/]\n")
        assert ask("search", query="wrap").startswith("Nothing")


APPLICATION = {
    "models.py": "from sqlalchemy.orm import DeclarativeBase, Mapped\nclass Base(DeclarativeBase): ...\n"
    "class Order(Base):\n    __tablename__ = 'orders'\n    note: Mapped[str]\n",
    "store.py": "import os\nfrom sqlalchemy.orm import Session\nfrom models import Order\n"
    f"KEY = os.getenv('API_TOKEN', '{SECRET}')\nLIMIT = os.environ['CART_LIMIT']\n"
    "def keep(session: Session):\n    session.add(Order())\n    session.commit()\n",
    "api.py": "from fastapi import Depends, FastAPI\nfrom store import keep\napp = FastAPI()\n"
    "def signed_in(): ...\n@app.post('/carts/{id}/buy', dependencies=[Depends(signed_in)])\n"
    "def finish(id, session):\n    keep(session)\n@app.get('/carts/{id}/buy')\ndef ask(id): ...\n",
}


@pytest.fixture(scope="module")
def ask_app(tmp_path_factory):
    with connected(tmp_path_factory.mktemp("app"), APPLICATION) as ask:
        yield ask


def test_the_system_goes_from_an_overview_to_rows_to_details(ask_app, ask):
    overview = ask_app("system")
    assert "Routes (2): /carts (2)\nEntities (1): Order\nRequired settings (1): CART_LIMIT\n" in overview
    assert [line.split()[2] for line in ask_app("system", query="buy", kind="route").splitlines()] == [
        "GET",
        "POST",
    ]
    assert "  note: str\n  Written by: POST /carts/{id}/buy" in ask_app("system", query="orders")
    assert "  store.py:L7-L7 write Order through keep" in ask_app("system", query="post /carts/7/buy?x=1")
    assert SECRET not in ask_app("system", query="API_TOKEN")
    assert "Did you mean Order?" in ask_app("system", query="Ordr")
    assert ask("system").startswith("No process")


def test_a_flow_starts_at_a_url_a_function_or_a_citation(ask_app):
    steps = ask_app("flow", name="POST http://localhost:8000/carts/7/buy")
    assert steps.index("guard signed_in") < steps.index("  api.py:L7-L7 keep") < steps.rindex("write Order")
    assert ask_app("flow", name="store.py:L6-L8 function keep") == ask_app("flow", name="keep")
    assert "fits 2 entry points" in ask_app("flow", name="/carts/7/buy", fails=True)
    assert "Did you mean POST /carts/{id}/buy" in ask_app("flow", name="POST /cart/{id}/by", fails=True)


def test_a_url_or_a_setting_in_a_task_leads_to_its_code(ask_app):
    context = ask_app("task_context", task="Nothing happens on POST /carts/7/buy.")
    assert "\nFlow of POST /carts/{id}/buy:\n" in context
    assert context.split("\n\n")[1].startswith("api.py:L5-L7 function finish\nHandles: POST")
    assert "Reached from: POST /carts/{id}/buy" in ask_app("task_context", task="keep")
    assert ask_app("task_context", task="Raise CART_LIMIT").startswith("store.py:L5-L5 setting CART_LIMIT")
    assert count_tokens(ask_app("task_context", task="/carts/7/buy CART_LIMIT", max_tokens=200)) <= 200


def test_impact_opens_with_the_changes_to_the_system(make_repo):
    with connected(root := make_repo(APPLICATION), {}) as ask:
        (root / "api.py").write_text(APPLICATION["api.py"].replace("Depends(signed_in)", ""))
        assert ask("impact", diff="HEAD").splitlines()[:2] == [
            "Changes to the system (1):",
            "  api.py:L5-L5 route changed POST /carts/{id}/buy: guard signed_in dropped",
        ]
        assert "reach it (1):\n  api.py:L5-L5 POST /carts/{id}/buy" in ask("impact", name="keep")
        guarded = APPLICATION["api.py"].replace("FastAPI()", "FastAPI(dependencies=[Depends(limit)])")
        (root / "api.py").write_text(guarded)
        assert ask("impact", diff="HEAD").count("new guard limit") == 1


def test_a_home_folder_is_not_taken_for_the_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(group, ["mcp"], env={"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)})
    assert result.exit_code == 1 and "Name the repository" in result.output


def test_a_missing_extra_is_named(tmp_path):
    start = "import sys; sys.modules['mcp'] = None; from mkdocs_repoplan.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", start, "mcp"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "the extra `mcp`" in done.stderr and "Traceback" not in done.stderr
