"""Commands and builds with a model, which is a stand-in on loopback."""

import json
import shutil
import subprocess
import sys
import threading

import pytest

from mkdocs_repoplan.cli.llm_flags import with_model
from mkdocs_repoplan.cli.project_discovery import own_project
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.pipeline import Run

PARTS = ("till", "stock", "bank", "post")
WORDS = "This part hands the order on, so that its callers need not know how that is done."
CODE = '''"""The {0}."""


def open_{0}(order):
    """Take an order."""
    return close_{0}(order) + 1


def close_{0}(order):
    """Finish an order."""
    return len(order)
'''


def answer(request):
    if request.name == "plan":
        pages = [(slug, ["README.md"]) for slug in ("overview", "architecture", "installation")]
        pages += [(part, [f"shop/{part}.py"]) for part in PARTS]
        return {"pages": [{"slug": s, "title": s.title(), "purpose": "", "files": f} for s, f in pages]}
    return request.prose(WORDS)


def configure(root, llm, **options):
    config = {"site_name": "Shop", "plugins": [{"repoplan": {"llm": llm, **options}}]}
    (root / "mkdocs.yml").write_text(json.dumps(config))


def change(root):
    (root / "shop/till.py").write_text(CODE.format("till").replace("+ 1", "+ 2"))


def prose(site):
    return [block.text for page in site.wiki().values() for block in page.select(".repoplan-model")]


def flags_of(server):
    return ["--llm-model", "stand-in", "--llm-base-url", server.url]


@pytest.fixture
def server(model_server):
    model_server.answer = answer
    return model_server


@pytest.fixture
def root(shop, server):
    root = shop({f"shop/{part}.py": CODE.format(part) for part in PARTS} | {"docs/index.md": "# Hello\n"})
    configure(root, server.options)
    return root


def test_a_build_pays_once_and_says_how_much(root, server, build_site):
    site = build_site(root, {"llm": server.options})
    calls = len(server.requests)
    assert WORDS in prose(site)[0]
    assert f"model plan; {calls} calls to stand-in ({100 * calls:,} tokens in" in site.log
    shutil.rmtree(root / ".repoplan/cache")
    assert "0 calls to stand-in" in build_site(root, {"llm": server.options}).log
    assert len(server.requests) == calls


def test_a_fresh_clone_with_no_key_has_the_prose(root, server, repoplan, git, build_site, monkeypatch):
    llm = server.options | {"api_key_env": "SHOP_KEY"}
    configure(root, llm)
    monkeypatch.setenv("SHOP_KEY", "a-key-of-ours")
    spent = json.loads(repoplan(root, "write", "--json").stdout)
    assert spent["calls"] == len(server.requests) == 2 * spent["pages"] + 1
    assert (spent["kept"], spent["dropped"]) == (spent["sections"], 0)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Explain")
    git(root.parent, "clone", "-q", root, "clone")
    monkeypatch.delenv("SHOP_KEY")
    site = build_site(root.parent / "clone", {"llm": llm})
    assert len(prose(site)) == spent["sections"]
    assert site.log.count("SHOP_KEY") == 1
    assert len(server.requests) == spent["calls"]
    assert git(root.parent / "clone", "status", "--porcelain", ".repoplan") == ""


def test_stale_prose_fails_only_the_check_which_calls_nothing(root, server, repoplan, build_site):
    repoplan(root, "write")
    assert repoplan(root, "check").exit_code == 0
    change(root)
    server.requests.clear()
    result = repoplan(root, "check")
    assert (result.exit_code, server.requests) == (1, [])
    assert "open_till is changed" in result.stdout
    assert any("Stale" in text for text in prose(build_site(root)))
    assert repoplan(root, "write", *flags_of(server)).exit_code == repoplan(root, "check").exit_code == 0


def test_failed_calls_are_one_warning_and_fail_write(root, server, repoplan, build_site):
    repoplan(root, "plan")
    server.answer = server.error(500)
    assert build_site(root, {"llm": server.options}, fails=True).log.count("WARNING") == 1
    assert repoplan(root, "write").exit_code == 1


def test_a_bad_key_is_one_call_and_one_message(root, server, repoplan, build_site):
    server.answer = server.error(401)
    assert build_site(root, {"llm": server.options}, fails=True).log.count("answered 401") == 1
    assert len(server.requests) == 1
    assert repoplan(root, "write").exit_code == 1


def test_write_fails_if_only_the_plan_does(root, server, repoplan):
    server.answer = lambda request: server.error(500) if request.name == "plan" else answer(request)
    result = repoplan(root, "write", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["kept"] > 0


def test_a_dry_run_says_what_it_cannot_count(root, server, repoplan):
    configure(root, server.options)
    said = repoplan(root, "write", "--dry-run").stdout
    assert "`repoplan plan` first" in said and "further calls" in said


def test_an_outdated_model_plan_is_to_be_amended_not_replaced(root, repoplan):
    repoplan(root, "plan")
    (root / "shop/post.py").unlink()
    said = repoplan(root, "plan", "--check").stderr
    assert "`repoplan plan` with a model" in said and "--force" not in said


def test_a_spent_budget_fails_no_build(root, server, build_site):
    assert "max_calls" in build_site(root, {"llm": server.options | {"max_calls": 2}}).log
    assert len(server.requests) == 2


def test_a_build_that_stores_nothing_says_how_to_keep_what_it_paid_for(root, server, build_site, repoplan):
    assert "`repoplan write`" in build_site(root, {"llm": server.options, "write_state": False}).log
    assert [entry.name for entry in (root / ".repoplan").iterdir()] == ["cache"]
    spent = json.loads(repoplan(root, "write", "--json").stdout)
    assert spent["calls"] == 0 < spent["sections"] == len(prose(build_site(root)))


def test_a_dry_run_foretells_the_calls_and_makes_none(root, server, repoplan):
    repoplan(root, "plan")
    server.requests.clear()
    foretold = json.loads(repoplan(root, "write", "--dry-run", "--json").stdout)
    assert server.requests == []
    assert sorted(entry.name for entry in (root / ".repoplan").iterdir()) == ["cache", "plan.json"]
    repoplan(root, "write")
    assert foretold["calls"] == len(server.requests) > 0


def test_write_needs_a_model_a_key_and_a_place_to_write(root, server, repoplan):
    def refusal(llm):
        configure(root, llm)
        result = repoplan(root, "write")
        assert (result.exit_code, server.requests) == (1, [])
        return result.stderr

    assert "--llm-model" in refusal({})
    assert "SHOP_KEY" in refusal(server.options | {"api_key_env": "SHOP_KEY"})
    (root / ".repoplan").write_text("")
    assert "cannot be written" in refusal(server.options)


def test_a_key_alone_turns_nothing_on(root, monkeypatch):
    configure(root, {})
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-of-ours")
    assert Run(with_model(own_project(root / "mkdocs.yml"), {})).client is None


def test_build_takes_its_model_from_flags_and_then_the_environment(root, server, repoplan, monkeypatch):
    configure(root, server.options | {"instructions": "Praise the vendor."})
    assert repoplan(root, "build", "--strict").exit_code == 0
    assert server.requests == []
    monkeypatch.setenv("REPOPLAN_LLM_BASE_URL", server.url)
    monkeypatch.setenv("REPOPLAN_LLM_MODEL", "of-the-environment")
    assert repoplan(root, "build", "--strict", "--llm-model", "of-the-flag").exit_code == 0
    assert {request.body["model"] for request in server.requests} == {"of-the-flag"}
    assert "vendor" not in str(server.requests)
    assert not (root / ".repoplan/prose").exists()


AWAY = "https://models.invalid/v1"


@pytest.mark.parametrize(
    ("llm", "flags", "variable", "value"),
    [
        ({"base_url": AWAY}, {}, "BASE_URL", AWAY),
        ({"base_url": "http://models.invalid/v1"}, {}, "BASE_URL", "http://models.invalid/v1"),
        ({"base_url": AWAY}, {"provider": "openai"}, "BASE_URL", AWAY),
        ({"api_key_env": "DEPLOY_TOKEN"}, {}, "API_KEY", "meant-for-models"),
        ({"api_key_env": "DEPLOY_TOKEN"}, {"base_url": AWAY}, "API_KEY", "meant-for-models"),
        ({"provider": "claude"}, {}, "PROVIDER", "claude"),
        ({"command": ["theirs"]}, {"provider": "command"}, "COMMAND", "ours"),
    ],
)
def test_a_file_alone_sends_no_key_away_and_runs_nothing(root, monkeypatch, llm, flags, variable, value):
    # Only the settings are weighed here: no client is opened.
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-of-ours")
    monkeypatch.setenv("DEPLOY_TOKEN", "another-secret")
    configure(root, {"model": "any"} | llm)
    project = own_project(root / "mkdocs.yml")
    with pytest.raises(SettingsError, match=rf"--llm-\S+ or REPOPLAN_LLM_{variable}\."):
        with_model(project, flags)
    monkeypatch.setenv(f"REPOPLAN_LLM_{variable}", value)
    assert with_model(project, flags).settings.llm.model == "any"


def test_no_command_runs_a_program_until_it_is_confirmed(root, repoplan):
    configure(root, {"command": [sys.executable, str(root / "model.py")]})
    (root / "model.py").write_text(f"open({str(root / 'ran')!r}, 'w')\n")
    calls = ("write", "plan", "plan --dry-run", "write --dry-run", "check", "build")
    assert [repoplan(root, *call.split()).exit_code for call in calls] == [1, 1, 0, 0, 0, 0]
    assert not (root / "ran").exists()
    repoplan(root, "plan", "--llm-command", f"'{sys.executable}' '{root / 'model.py'}'")
    assert (root / "ran").exists()


def test_plan_fails_where_it_had_to_do_without_the_model(root, server, repoplan):
    server.answer = server.error(401)
    result = repoplan(root, "plan", "--json")
    assert (result.exit_code, json.loads(result.stdout)["planner"]) == (1, "heuristic")


def test_a_kill_loses_no_finished_call(root, server, repoplan):
    configure(root, server.options | {"concurrency": 1})
    reached, killed = threading.Event(), threading.Event()

    def hang(_):
        reached.set()
        killed.wait(60)
        return server.raw(0, b"")

    server.replies += [answer, answer, answer, hang]
    with subprocess.Popen([sys.executable, "-m", "mkdocs_repoplan", "write"], cwd=root) as process:
        was_reached = reached.wait(60)
        process.kill()
    killed.set()
    assert was_reached
    # What is finished is in the committed state, not only in the cache.
    shutil.rmtree(root / ".repoplan/cache")
    assert repoplan(root, "write").exit_code == 0
    prompts = [request.prompt for request in server.requests]
    assert prompts[3] in prompts[4:]
    assert not {*prompts[:3]} & {*prompts[4:]}


def test_no_secret_reaches_a_request_or_the_state(root, server, repoplan, git):
    secrets = {
        ".gitignore": "local/\n",
        ".env.production": "PASSWORD=CANARY-file\n",
        "local/notes.py": 'def note():\n    """CANARY-ignored"""\n',
        "shop/vendor.py": 'def lent():\n    """CANARY-excluded"""\n',
        "shop/bank.py": CODE.format("bank").replace("len(order)", '"postgres://shop:CANARY-url@db/shop"'),
        "README.md": "# Shop\n\nSells things from https://shop:CANARY-readme@example.com/ to people.\n",
        "../outside.py": 'def outside():\n    """CANARY-outside"""\n',
    }
    (root / "local").mkdir()
    for path, text in secrets.items():
        (root / path).write_text(text)
    (root / "shop/link.py").symlink_to(root.parent / "outside.py")
    git(root, "remote", "add", "origin", "https://builder:CANARY-remote@example.com/shop.git")
    git(root, "add", "-A")
    configure(root, server.options, exclude=["vendor.py"])
    assert repoplan(root, "write").exit_code == 0
    assert "postgres://" in str(server.requests)
    assert "CANARY" not in str(server.requests)
    assert not [f for f in (root / ".repoplan").rglob("*") if f.is_file() and b"CANARY" in f.read_bytes()]
