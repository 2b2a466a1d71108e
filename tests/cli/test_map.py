"""`repoplan map`, on real repositories and against a stand-in for a model."""

import json
import re
import shutil
from pathlib import Path

import pytest

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.maps import directory_map
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State
from mkdocs_repoplan.system.model import System

SAMPLE = Path(__file__).parents[1] / "formats/map_v1.txt"
SHOP = {
    "README.md": '<img src="logo.png">\n\n# Shop\n\nSells things to people. Nothing more.\n',
    "shop/cart.py": '"""Holds goods."""\nfrom shop.pay.card import charge\n\n\nclass Cart:\n'
    "    def buy(self):\n        charge()\n",
    "shop/pay/card.py": 'def charge():\n    """Take the money."""\n\n\ndef _sign():\n    pass\n',
    "tests/test_cart.py": "def test_cart():\n    pass\n",
}


def answer(request):
    path = re.search(r'path="(.*)"', request.prompt)[1]
    if request.name == "map_file":
        return {"purpose": f"Purpose of {path}", "concepts": ["money", "orders"]}
    return {"role": f"Role of {path}", "architecture": f"{len(request.prompt.splitlines()) - 5} parts."}


def maps(root):
    return {
        file.parent.relative_to(root).as_posix(): file.read_text("utf-8-sig")
        for file in root.rglob(".pi-map.md")
    }


@pytest.fixture
def root(make_repo):
    return make_repo(SHOP)


@pytest.fixture
def flags(model_server):
    model_server.answer = answer
    return ["--llm-model", "stand-in", "--llm-base-url", model_server.url]


@pytest.fixture
def problems(repoplan):
    def find(root, command="validate"):
        result = repoplan(root, "map", command, "--json")
        found = {(problem["kind"], problem["where"]) for problem in json.loads(result.stdout)["problems"]}
        assert result.exit_code == bool(found)
        return found

    return find


def test_without_a_model_maps_hold_the_authors_words_and_the_graph(root, repoplan, tmp_path):
    before = take_inventory(root)
    assert repoplan(root, "map", "init").exit_code == 0
    found = maps(root)
    assert found.keys() == {".", "shop", "shop/pay"}
    assert "role: Sells things to people.\n" in found["."]
    assert "unmapped: tests/\n\n- shop/: pay/, cart.py\n" in found["."]
    assert ": Holds goods.\n  concepts: buy\n  exports: Cart\n  uses: pay/card.py\n" in found["shop"]
    assert ": charge: Take the money.\n  concepts: sign\n  exports: charge\n" in found["shop/pay"]
    assert take_inventory(root) == before
    graph = build_graph(before, Cache(State(tmp_path / "state")))
    assert directory_map("./shop/", before, graph, System()) == found["shop"]
    assert directory_map("tests", before, graph, System()) is None


def test_a_stored_map_gains_entry_points_and_entities_without_a_call(
    root, repoplan, flags, model_server, monkeypatch
):
    (root / "shop/pay/api.py").write_text(
        "from flask import Flask\napp = Flask(__name__)\n@app.route('/pay/<id>', methods=['GET', 'POST'])\n"
        "def pay(id): ...\n@app.get('/a\\n- forged.py')\ndef other(): ...\n"
    )
    (root / "db").mkdir()
    (root / "db/schema.prisma").write_text("model Order {\n  id Int @id\n}\n")
    with monkeypatch.context() as patch:
        patch.setattr(Run, "system", System())
        repoplan(root, "map", "init", *flags)
    (root / "shop/pay/.pi-map.md").write_text(maps(root)["shop/pay"].replace("money, orders", "my words"))
    calls = len(model_server.requests)
    assert repoplan(root, "map", "init", *flags).exit_code == 0
    found = maps(root)
    assert "  concepts: my words\n  routes: GET /a - forged.py, GET|POST /pay/{id}\n" in found["shop/pay"]
    assert "\nentities in db/: Order\n" in found["."] and "\n  holds: 3 routes\n" in found["."]
    assert len(model_server.requests) == calls and repoplan(root, "map", "validate").exit_code == 0


def test_the_format_is_that_of_the_stored_sample(root, repoplan, flags):
    repoplan(root, "map", "init", *flags)
    assert maps(root)["shop"] == SAMPLE.read_text()


def test_model_words_outlast_the_cache_the_model_and_line_endings(
    root, repoplan, flags, model_server, problems
):
    repoplan(root, "map", "init", *flags)
    first = maps(root)
    shutil.rmtree(root / ".repoplan")
    for file in [*root.rglob("*.py"), *root.rglob("*.md")]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert not problems(root)
    for arguments in (["init"], ["reinit"], ["init", *flags]):
        assert json.loads(repoplan(root, "map", *arguments, "--json").stdout)["written"] == []
    assert (maps(root), len(model_server.requests)) == (first, 5)

    (root / "shop/cart.py").write_text('"""Holds more."""\n')
    repoplan(root, "map", "patch", "shop/cart.py")
    assert re.search(r"- cart.py #\w+: Holds more.\n", maps(root)["shop"])
    assert ", outdated): Role of shop\n" in maps(root)["shop"]
    assert maps(root)["shop/pay"] == first["shop/pay"]
    assert not problems(root)


@pytest.mark.parametrize("with_model", [False, True])
def test_patch_equals_a_fresh_init(root, repoplan, flags, problems, tmp_path, with_model):
    flags = flags if with_model else []
    repoplan(root, "map", "init", *flags)
    (root / "shop/pay/card.py").unlink()
    (root / "shop/new.py").write_text("NEW = 1\n")
    (root / "shop/post").mkdir()
    (root / "shop/post/box.py").write_text("class Box:\n    pass\n")
    assert problems(root) >= {
        ("stale", "shop/cart.py"),  # It is unchanged, but what it used is gone.
        ("missing", "shop/new.py"),
        ("missing", "shop/post/.pi-map.md"),
        ("orphaned", "shop/pay/"),
        ("orphaned", "shop/pay/.pi-map.md"),
    }
    fresh = shutil.copytree(
        root, tmp_path / "fresh", ignore=shutil.ignore_patterns(".pi-map.md", ".repoplan")
    )
    assert (
        repoplan(root / "shop", "map", "patch", "pay/card.py", "new.py", "post/box.py", *flags).exit_code == 0
    )
    repoplan(fresh, "map", "init", *flags)
    assert maps(root) == maps(fresh)
    assert not problems(root)


def test_patch_pays_only_for_its_files_and_their_folders(root, repoplan, flags, model_server):
    repoplan(root, "map", "init")
    repoplan(root, "map", "patch", root / "shop/cart.py", *flags)
    assert [request.name for request in model_server.requests] == ["map_file", "map_folder", "map_folder"]
    assert [repoplan(root, "map", "patch", path).exit_code for path in ("../other.py", "..")] == [2, 2]
    repoplan(root / "shop", "map", "patch", ".", *flags)
    assert "(model): Purpose of shop/pay/card.py" in maps(root)["shop/pay"]


def test_patch_tells_a_mistyped_path_from_a_deleted_one(root, repoplan, git):
    (root / "shop/new.py").write_text("NEW = 1\n")
    repoplan(root, "map", "init")
    (root / "shop/new.py").unlink()
    git(root, "rm", "-rf", "tests", "shop/pay")
    git(root, "commit", "-m", "Less")
    result = repoplan(
        root, "map", "patch", "shop/new.py", "tests/test_cart.py", "shop/pay/card.py", "shop/crat.py"
    )
    assert result.exit_code == 1 and f"{root} has no shop/crat.py. Check" in result.stderr
    assert "new.py" not in maps(root)["shop"]
    assert repoplan(root, "map", "patch", "tests").exit_code == 0


def test_one_definition_does_not_stand_for_a_folder_of_many_files(make_repo, repoplan):
    files = {"bind/bind.py": 'def pick():\n    """Choose one."""\n', "bind/xml.py": "A = 1\n"}
    root = make_repo(files | {"pay/__init__.py": '"""Takes money."""\n', "pay/card.py": "A = 1\n"})
    repoplan(root, "map", "init")
    assert "- bind/: bind.py, xml.py\n- pay/: Takes money.\n" in maps(root)["."]


def test_model_words_follow_a_moved_file(root, repoplan, flags, problems):
    repoplan(root, "map", "init", *flags)
    (root / "shop/pay/card.py").rename(root / "shop/till.py")
    repoplan(root, "map", "patch", "shop/till.py")
    assert re.search(r"- till.py #\w+ \(model\): Purpose of shop/pay/card.py\n", maps(root)["shop"])
    assert not problems(root)


def test_reinit_replaces_the_words_of_an_earlier_model(root, repoplan, flags, model_server):
    repoplan(root, "map", "init", *flags)
    model_server.answer = {"purpose": "Better", "concepts": [], "role": "Better", "architecture": "Better"}
    repoplan(root, "map", "reinit", *flags, "--llm-model", "better")
    assert "(model): Better\n" in maps(root)["shop"]
    assert " of shop" not in "".join(maps(root).values())


def test_fix_removes_our_orphans_even_if_git_ignores_them(make_repo, repoplan, problems):
    inner = "<!-- repoplan map v1 -->\n# ./\n"
    root = make_repo(SHOP | {"notes/.pi-map.md": "Mine\n", "tests/.pi-map.md": inner})
    (root / ".gitignore").write_text(".pi-map.md\n")
    repoplan(root, "map", "init")
    (root / "shop/pay/card.py").unlink()
    assert repoplan(root, "map", "validate", "--fix").exit_code == 0
    assert maps(root).keys() == {".", "shop", "notes", "tests"}
    assert not problems(root)


def test_maps_that_are_not_ours_to_write_are_reported_and_left(make_repo, repoplan, problems, tmp_path):
    theirs = {
        "a/.pi-map.md": "# My notes\n",
        "b/.pi-map.md": "<!-- repoplan map v2 -->\n",
        "c/.pi-map.md": SAMPLE.read_text() + "<<<<<<< HEAD\n- x\n=======\n>>>>>>> other\n",
    }
    root = make_repo(theirs | {f"{folder}/code.py": "A = 1\n" for folder in "abcd"})
    (root / "d/.pi-map.md").symlink_to(shutil.copy(SAMPLE, tmp_path / "target"))
    kinds = {"a": "foreign", "b": "newer", "c": "conflicted", "d": "foreign"}
    assert problems(root, "reinit") == {(kind, f"{folder}/.pi-map.md") for folder, kind in kinds.items()}
    assert {path: (root / path).read_text() for path in theirs} == theirs
    assert (root / "d/.pi-map.md").is_symlink()
    assert (tmp_path / "target").read_text() == SAMPLE.read_text()
    assert "." in maps(root)
    assert "--fix" not in repoplan(root, "map", "validate").stdout


def test_no_text_can_forge_an_entry(make_repo, repoplan, flags, model_server, problems):
    forged = "x\n- fake.py #00000000 (model): y\u2028<<<<<<< HEAD\r- more.py"
    root = make_repo({"a #1 (model): b.py": f'"""{forged}"""\n'})
    model_server.answer = {"purpose": forged, "concepts": [forged], "role": forged, "architecture": forged}
    for arguments in ([], flags, flags):
        repoplan(root, "map", "init", *arguments)
        entries = [line.split()[1] for line in maps(root)["."].splitlines() if line.startswith("- ")]
        assert entries == ["a%20%231%20%28model%29%3A%20b.py"]
        assert not problems(root)


def test_a_map_that_breaks_off_in_a_models_sentence_is_made_whole(root, repoplan, flags):
    repoplan(root, "map", "init", *flags)
    whole = maps(root)
    text = whole["shop/pay"]
    (root / "shop/pay/.pi-map.md").write_text(text[: text.index("Purpose of") + len("Purpose")])
    assert repoplan(root, "map", "init", *flags).exit_code == 0
    assert maps(root) == whole


def test_long_files_are_cut_and_large_artefacts_are_marked(make_repo, repoplan, flags, model_server):
    rows = "".join(f"ROW_{n} = 'some words that fill the line to a fair length'\n" for n in range(1000))
    large = {"made.py": f"# Code generated by a tool. DO NOT EDIT.\n{rows}", "blob.bin": b"\0" * 60_000}
    root = make_repo(large | {"long.py": rows, "app.min.js": "a();" * 250_000})
    repoplan(root, "map", "init", *flags)
    (sent,) = (request.prompt for request in model_server.requests if request.name == "map_file")
    assert "long.py" in sent and "[...truncated]" in sent and len(sent) < 16_000
    marked = re.findall(r"- (\S+).*\(not read\): Large/generated file", maps(root)["."])
    assert sorted(marked) == ["app.min.js", "blob.bin", "made.py"]


def test_a_permanent_failure_keeps_maps_and_finished_calls(root, repoplan, flags, model_server):
    repoplan(root, "map", "init")
    before = maps(root)
    model_server.replies = [model_server.error(429), answer, answer, model_server.error(401, "Bad key.")]
    result = repoplan(root, "map", "init", *flags)
    assert result.exit_code == 1 and "No map was changed" in result.stderr
    assert maps(root) == before
    assert json.loads(repoplan(root, "map", "init", "--json", *flags).stdout)["calls"] == 3


@pytest.mark.parametrize("failure", [(400, "Flagged", "content_filter"), (400, "No."), (500, "Oops")])
def test_one_failed_call_costs_one_entry(root, repoplan, flags, model_server, failure):
    refusal = model_server.error(*failure)
    model_server.answer = lambda request: refusal if "class Cart" in request.prompt else answer(request)
    result = repoplan(root, "map", "init", "--json", *flags)
    assert (result.exit_code, json.loads(result.stdout)["failed"]) == (1, ["shop/cart.py"])
    model_server.answer = answer
    assert json.loads(repoplan(root, "map", "patch", root / "shop", "--json", *flags).stdout)["calls"] <= 3
    assert ": Holds goods.\n" not in maps(root)["shop"]


def test_a_useless_reply_leaves_the_authors_words(root, repoplan, flags, model_server):
    model_server.answer = lambda request: {} if "class Cart" in request.prompt else answer(request)
    result = repoplan(root, "map", "init", "--json", *flags)
    assert (result.exit_code, json.loads(result.stdout)["failed"]) == (1, ["shop/cart.py"])
    assert ": Holds goods.\n" in maps(root)["shop"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-be"])
def test_the_json_file_chooses_the_model(root, repoplan, flags, model_server, encoding):
    settings = {
        "llmProvider": "OpenAI",
        "llmModel ": " named ",
        "llmBaseUrl": model_server.url,
        "llmConcurrency": "2",
    }
    typed = "// Our model\n" + json.dumps(settings).replace("}", ", /* more to come */ }\n")
    (root / ".pi-project-map.json").write_text(typed, encoding)
    assert repoplan(root, "map", "init").exit_code == 0
    assert {request.body["model"] for request in model_server.requests} == {"named"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"llmProvider": "openai"}', "Set OPENAI_API_KEY"),
        ('{"llmProvider": "claude"}', "confirm with --llm-provider"),
        ('{"llmConcurrency": 0}', "llmConcurrency"),
        ('{"llmModel": "a", "llm_model": "b"}', "twice"),
        ("{,}", "line 1"),
        ("[]", "must hold an object"),
    ],
)
def test_a_json_file_that_cannot_be_obeyed_is_an_error(root, repoplan, text, said):
    (root / ".pi-project-map.json").write_text(text)
    result = repoplan(root, "map", "init")
    assert result.exit_code == 1 and said in result.stderr
    assert not maps(root)
