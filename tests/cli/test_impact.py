"""`repoplan impact` on real git histories."""

import json
import shutil

import pytest

PRICES = "def price(item):\n    return item\n"
FILES = {
    "shop/prices.py": PRICES,
    "shop/till.py": "from shop.prices import price\n\ndef bill():\n    price(1)\n\ndef day():\n    bill()\n",
    "tests/test_till.py": "from shop.till import bill\n\ndef test_bill():\n    bill()\n",
}


@pytest.fixture
def ask(repoplan):
    def call(root, *arguments):
        result = repoplan(root, "impact", "--json", *arguments)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return call


def changes(answer):
    return {(change["kind"], change["id"]) for change in answer["changes"]}


def test_a_symbol_gets_blocks_chains_tests_and_the_same_pages_however_they_are_found(shop, ask, repoplan):
    root = shop(FILES)
    answer = ask(root, "price")
    bill = next(each for each in answer["impacted"] if each["id"] == "shop/till.py::bill")
    edge = {"source": bill["id"], "target": "shop/prices.py::price", "relation": "calls", "line": 4}
    assert bill == {
        "id": bill["id"],
        "path": "shop/till.py",
        "start": 3,
        "end": 4,
        "line": 4,
        "level": "direct",
        "reason": "calls price",
        "change": 0,
        "chain": [edge | {"certain": True}],
        "continues": None,
    }
    assert [test["pytest"] for test in answer["tests"]] == ["tests/test_till.py::test_bill"]
    assert not (root / ".repoplan/plan.json").exists()
    assert ask(root / "shop", "./prices.py::price") == answer
    assert ask(root, "shop.prices.price") == ask(root / "shop", "prices.py:2") == answer
    assert "has no line 9" in repoplan(root, "impact", "shop/prices.py:9").output

    pages = json.loads(repoplan(root, "plan", "--json").stdout)["pages"]
    assert (
        answer["pages"]
        == [p["slug"] for p in pages if {*FILES} - {"tests/test_till.py"} & {*p["files"]}]
        != []
    )
    shutil.rmtree(root / ".repoplan/cache")
    assert ask(root, "price") == answer
    assert {each["level"] for each in ask(root, "price", "--depth", 1)["impacted"]} == {"direct"}


def test_a_diff_has_commits_edits_untracked_files_and_pictures(shop, ask, git):
    root = shop(FILES | {"logo.png": b"\0one", "same.png": b"\0", "old/gone.py": "x = 1\n"})
    (root / "shop/prices.py").unlink()
    git(root, "commit", "-am", "Drop prices")
    (root / "shop/né.py").write_text("def fresh():\n    pass\n", encoding="utf-8")
    (root / "logo.png").write_bytes(b"\0two")
    (root / "link").symlink_to("README.md")
    shutil.rmtree(root / "old")
    (root / "mkdocs.yml").write_text(
        "site_name: S\nplugins:\n  - repoplan:\n      exclude: [old/, mkdocs.yml]\n"
    )
    answer = ask(root, "--diff", "HEAD~1")
    assert changes(answer) == {
        *(("deleted", "shop/prices.py"), ("deleted", "shop/prices.py::price"), ("unparsed", "logo.png")),
        *(("unparsed", "link"), ("added", "shop/né.py"), ("added", "shop/né.py::fresh")),
    }
    assert {(e["path"], e["line"]) for e in answer["impacted"] if e["level"] == "direct"} == {
        ("shop/till.py", 1),
        ("shop/till.py", 4),
    }


def test_a_moved_file_and_a_dropped_export_reach_files_that_did_not_change(shop, ask, git):
    use = "import shop\n\ndef use():\n    shop.Cart()\n"
    root = shop(FILES | {"shop/__init__.py": "from shop.cart import Cart\n", "shop/use.py": use})
    git(root, "mv", "shop/prices.py", "shop/costs.py")
    (root / "shop/__init__.py").write_text("")
    answer = ask(root, "--diff", "HEAD")
    assert changes(answer) == {("renamed", "shop/costs.py"), ("import", "shop/__init__.py")}
    direct = {each["id"] for each in answer["impacted"] if each["level"] == "direct"}
    assert direct == {"shop/till.py", "shop/till.py::bill", "shop/use.py::use"}


def test_three_dots_leave_out_what_happened_on_the_other_branch(shop, ask, git, repoplan):
    root = shop(FILES)
    git(root, "branch", "topic")
    (root / "shop/cart.py").write_text("class Cart(dict):\n    pass\n")
    git(root, "commit", "-am", "Change the cart")
    git(root, "checkout", "topic")
    (root / "shop/prices.py").write_text(PRICES.replace("(item)", "(item, tax)"))
    own = ("signature", "shop/prices.py::price")
    assert changes(ask(root, "--diff", "main...")) == {own}
    assert changes(ask(root, "--diff", "main..topic")) == {own, ("declaration", "shop/cart.py::Cart")}
    assert "Check out main first" in repoplan(root, "impact", "--diff", "topic..main").stderr


def test_a_diff_runs_no_filter_and_leaves_the_cache_alone(shop, ask, git):
    root = shop(FILES | {".gitattributes": "*.py filter=spy diff=spy\n"})
    for setting in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv"):
        git(root, "config", setting, "touch ran; cat")
    (root / "shop/prices.py").write_text(PRICES.replace("return item", "return 0"))
    (root / "shop/till.py").write_bytes(FILES["shop/till.py"].replace("\n", "\r\n").encode())
    ask(root, "price")
    cached = {file: file.read_bytes() for file in root.glob(".repoplan/cache/work-graph*")}
    assert changes(ask(root, "--diff", "HEAD")) == {("body", "shop/prices.py::price")}
    assert not (root / "ran").exists()
    assert cached and all(file.read_bytes() == content for file, content in cached.items())


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "either a SYMBOL"),
        (["price", "--diff", "HEAD"], 2, "either a SYMBOL"),
        (["price", "--json", "--markdown"], 2, "only one"),
        (["prise"], 1, "Did you mean shop/prices.py::price"),
        (["--diff", "nope"], 1, "'nope' names no commit"),
        (["--diff=--all"], 1, "'--all' names no commit"),
        (["--diff", "HEAD:README.md"], 1, "names no commit"),
    ],
)
def test_a_wrong_call_is_explained(shop, repoplan, arguments, status, words):
    result = repoplan(shop(FILES), "impact", *arguments)
    assert (result.exit_code, words in result.stderr) == (status, True), result.output


def test_only_a_diff_needs_a_commit(shop, repoplan, git):
    root = shop(FILES, commit=False)
    assert "bill calls price" in repoplan(root, "impact", "price").stdout
    assert "Commit first" in repoplan(root, "impact", "--diff", "HEAD").stderr
    git(root, "init")
    assert "Commit first" in repoplan(root, "impact", "--diff", "HEAD").stderr


def test_the_tree_nests_and_counts_what_it_leaves_out(shop, repoplan):
    many = "from shop.till import day\n" + "".join(f"def f{n}():\n    day()\n" for n in range(200))
    root = shop(FILES | {"shop/many.py": many})
    tree = repoplan(root, "impact", "price").stdout
    assert (
        "└─ direct  shop/till.py:4  bill calls price\n   └─ indirect  shop/till.py:7  day calls bill" in tree
    )
    assert "Not shown: 154 blocks in 2 files" in tree
    assert "f199 calls day" in repoplan(root, "impact", "price", "--all").stdout


def test_markdown_keeps_names_as_code(shop, repoplan):
    root = shop(FILES | {"shop/@team`.py": "from shop.prices import price\nprice(1)\n"})
    (root / "shop/prices.py").write_text(PRICES.replace("(item)", "(item, tax)"))
    text = repoplan(root, "impact", "--diff", "HEAD", "--markdown").stdout
    assert "- **Signature** `shop/prices.py::price`, line 1\n" in text
    assert "    - direct: calls `price` at `` shop/@team`.py:2 ``\n" in text
    assert "- `tests/test_till.py::test_bill`\n" in text


def test_long_chains_share_their_beginning_and_can_be_put_together_again(make_repo, ask):
    steps = "".join(f"def step{n}(): step{n - 1}()\n" for n in range(1, 100))
    answer = ask(make_repo({"steps.py": "def step0(): ...\n" + steps}), "step0")

    def whole(record):
        before = [] if record["continues"] is None else whole(answer["chains"][record["continues"]])
        return before + [edge["source"] for edge in record["chain"]]

    assert [whole(block) for block in answer["impacted"]] == [
        [f"steps.py::step{n}" for n in range(1, last + 1)] for last in range(1, 100)
    ]
    assert [len(part["chain"]) for part in answer["chains"]] == [30, 30, 30]


HIDING_SITE = {
    "docs/conf.py": "exclude_patterns = ['_theme']\n",
    "docs/_theme/site.css": "a { color: red }\n",
    "docs/_theme/notes.md": "# Notes\n",
}


def test_the_builds_system_and_plan_serve_though_the_site_hides_files(shop, ask, repoplan, monkeypatch):
    root = shop(FILES | HIDING_SITE)
    clean = ask(root, "price")
    shutil.rmtree(root / ".repoplan")
    repoplan(root, "build")
    monkeypatch.delattr("mkdocs_repoplan.system.build.build_system")
    monkeypatch.delattr("mkdocs_repoplan.planning.store.current_plan")
    assert ask(root, "price") == clean


def test_what_the_site_hides_still_has_changes_and_users(shop, ask):
    root = shop(FILES | HIDING_SITE | {"docs/_theme/hook.py": "from shop.prices import price\nprice(1)\n"})
    assert "docs/_theme/hook.py" in {each["id"] for each in ask(root, "price")["impacted"]}
    assert not changes(ask(root, "--diff", "HEAD"))
    (root / "docs/_theme/site.css").write_text("a { color: blue }\n")
    (root / "docs/_theme/notes.md").unlink()
    (root / "docs/_theme/new.md").write_text("# New\n")
    changed = {f"docs/_theme/{name}" for name in ("site.css", "notes.md", "new.md")}
    assert {id for _, id in changes(ask(root, "--diff", "HEAD"))} == changed


def test_the_requests_of_tests_are_found_after_a_question_that_needed_none(shop, ask):
    app = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('/bill')\ndef show():\n    return 1\n"
    test = "from shop.web import app\n\ndef test_show():\n    app.test_client().get('/bill')\n"
    root = shop(FILES | {"shop/web.py": app, "tests/test_web.py": test})
    assert not ask(root, "price")["entry_points"]
    assert [each["routes"] for each in ask(root, "show")["tests"]] == [["GET /bill"]]


def test_the_earlier_system_builds_on_the_cache_and_displaces_none_of_it(shop, ask, repoplan):
    app = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('/bill')\ndef show():\n    return 1\n"
    root = shop(FILES | {"shop/web.py": app})
    (root / "shop/web.py").write_text(app.replace("/bill", "/sum"))
    clean = ask(root, "--diff", "HEAD")
    assert {each["name"] for each in clean["system_changes"]} == {"GET /bill", "GET /sum"}
    shutil.rmtree(root / ".repoplan")
    repoplan(root, "build")
    assert ask(root, "--diff", "HEAD") == clean
    assert not list((root / ".repoplan/cache").glob("work-*-readings*"))


def test_the_system_of_a_built_commit_outlasts_an_edit_but_stands_for_no_other(
    shop, ask, repoplan, git, monkeypatch
):
    app = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('/{}')\ndef show():\n    return 1\n"
    root = shop(FILES | {"shop/web.py": app.format("first")})
    (root / "shop/web.py").write_text(app.format("second"))
    git(root, "commit", "-qam", "Move the route")
    repoplan(root, "build")
    (root / "shop/web.py").write_text(app.format("third"))
    repoplan(root, "build")

    def routes(rev):
        return {each["name"] for each in ask(root, "--diff", rev)["system_changes"]}

    assert routes("HEAD~1") == {"GET /first", "GET /third"}
    monkeypatch.delattr("mkdocs_repoplan.system.build.build_system")
    assert routes("HEAD") == {"GET /second", "GET /third"}
