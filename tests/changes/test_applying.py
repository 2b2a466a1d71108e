"""`repoplan apply` from end to end: real git, real oracles, and the benchmark's scripted model over HTTP."""

import json
import os
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.changes.edit_loop.journal import load_journal, save_journal
from mkdocs_repoplan.changes.fix_plan import FixPlan, PlanStep, render
from mkdocs_repoplan.changes.oracles import runner
from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.errors import RepoplanError

benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "applying.py")
CASES, PYTHON, reply, block_of = (benchmark[name] for name in ("CASES", "PYTHON", "reply", "block_of"))
TASK = benchmark["TASK"].format("show_price")
PYTHON_PROGRAM = shlex.quote(sys.executable)
# Runs the one test without the time that pytest takes to start.
QUICK = f"{PYTHON_PROGRAM} -c 'from tests.test_mail import *; test_letter()'"
WITH_CURRENCY = PYTHON["shop/money.py"].replace("cents: int", "cents: int, currency: str")
SMALL = {
    "calc.py": "def double(n):\n    return n * 2\n\n\ndef quadruple(n):\n    return double(double(n))\n",
    "tests/test_calc.py": "from calc import quadruple\n\n\ndef test_four():\n    assert quadruple(1) == 4\n",
}
SMALL_ORACLE = f"{PYTHON_PROGRAM} -c 'from tests.test_calc import *; test_four()'"
DOUBLE = PlanStep("Rewrite it.", "calc.py", 1, 2, "calc.py::double")


@pytest.fixture
def apply(model_server, monkeypatch, tmp_path):
    """Call the command with the scripted model, and return its JSON with the exit status and the log."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("REPOPLAN_LLM_BASE_URL", model_server.url)
    # Without bytecode, no oracle here needs an edit to fall in a later second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(runner, "_outlast_second", lambda _: None)
    model_server.answer = lambda request: benchmark["scripted_model"](request.prompt)

    def call(root, *arguments):
        monkeypatch.chdir(root)
        done = CliRunner().invoke(group, ["apply", "--json", *map(str, arguments)], catch_exceptions=False)
        return json.loads(done.stdout or "{}") | {"exit": done.exit_code, "log": done.stderr}

    return call


@pytest.fixture
def plan(tmp_path):
    """Save a plan of these steps, and return the arguments that apply it."""

    def save(*steps):
        (tmp_path / "plan.md").write_text(render(FixPlan(summary="Mend the sums", will_do=steps)))
        return "--plan", tmp_path / "plan.md"

    return save


def doubling(body, **fields):
    return reply("replace", "As asked.", code=f"def double(n):\n    {body}", **fields)


def edited(result):
    return [step["id"].partition("::")[2] for step in result["steps"] if step["outcome"] == "edited"]


@pytest.mark.parametrize("name", ["oracle-round", "never-converges", "go"])
def test_the_benchmark_ends_as_it_must(name, apply, model_server, tmp_path, monkeypatch):
    if name == "go" and not shutil.which("go"):
        pytest.skip("go is not installed")
    # With an empty cache, Go would compile its own library first.
    monkeypatch.setenv("GOCACHE", str(Path.home() / ".cache" / "go-build"))
    assert benchmark["measure"](name, tmp_path, model_server.url)


def test_a_signature_travels_up_the_callers_with_a_commit_each(apply, make_repo, git, model_server):
    root = make_repo(PYTHON)
    (root / "notes.txt").write_text("mine")
    index = (root / ".git/index").read_bytes()
    result = apply(root, TASK, "--oracle", QUICK)
    assert (result["status"], result["exit"], result["open"]) == ("success", 0, [])
    assert edited(result) == ["show_price", "show_line", "Cart.describe", "invoice", "letter", "test_letter"]
    assert git(root, "rev-list", "--count", f"HEAD..{result['branch']}") == "6"
    assert (root / ".git/index").read_bytes() == index
    assert git(root, "status", "--porcelain", "--ignored") == "?? notes.txt"
    assert len(git(root, "worktree", "list").splitlines()) == 1
    assert "After step 1: It calls `show_price`, and the signature of" in result["report"]
    assert f"git merge {result['branch']}" in result["report"]

    asked = [each.prompt for each in model_server.requests if "def describe" in block_of(each.prompt)][-1]
    chain, _, spatial = asked.partition("# Earlier edits")[2].partition("# The imports")
    assert chain.index("def show_price(cents: int)") < chain.index("def show_line(name: str, cents: int, cur")
    assert all(part in spatial for part in ("from shop import lines", "class Cart", "def invoice"))


@pytest.mark.parametrize("limit", [100, 1])
def test_a_renamed_parameter_concerns_only_those_who_spell_it(limit, apply, make_repo, git):
    root, task = make_repo(CASES["rename"].files), CASES["rename"].task.format("show_price")
    apply(root, task, "--max-steps", limit)
    result = apply(root, task)
    assert (edited(result), result["calls"]) == (["show_price", "show_line", "refund"], 3)
    assert git(root, "log", "--reverse", "--format=%s", f"HEAD..{result['branch']}").splitlines() == [
        "Rename the parameter cents of show_price to amount",
        "Use amount instead of cents in show_line",
        "Use amount instead of cents in refund",
    ]


@pytest.mark.parametrize(
    ("edit", "asked"),
    [
        ("def cut(whole, n):\n    return whole[:n]\n", ["by_name", "spread"]),
        ("def cut(n, text):\n    return text[:n]\n", ["by_name", "by_place", "spread"]),
        ("def cut(whole, n):\n    return whole[n:]\n", ["by_name", "by_place", "spread"]),
    ],
)
def test_callers_by_position_are_spared_only_by_a_bare_rename(edit, asked, apply, make_repo):
    cut = "def cut(text, n):\n    return text[:n]\n"
    callers = "def by_name(): cut(text='a', n=1)\ndef by_place(): cut('a', 1)\ndef spread(o): cut(**o)\n"
    root = make_repo({"cut.py": cut + callers})
    (root / "cut.py").write_text(edit + callers)
    assert [item["id"] for item in apply(root, "--diff", "HEAD", "--dry-run")["open"]] == [
        f"cut.py::{name}" for name in asked
    ]


def test_a_new_name_in_a_string_is_a_change_that_callers_see(apply, make_repo, model_server):
    code = "def cut(text): ...\ndef wrap():\n    return {'text': cut(text='a')}\ndef outer(): wrap()\n"
    model_server.answer = lambda asked: reply(
        "replace", code=block_of(asked.prompt).replace("text", "whole"), affects_callers=True
    )
    assert apply(make_repo({"cut.py": code}), "Mend `cut`")["steps"][-1]["id"] == "cut.py::outer"


@pytest.mark.parametrize(
    ("task", "first"),
    [
        ("Rename the parameter `invoice` of `letter`", ["shop/mail.py::letter"]),
        ("Rename cents in show_price to amount", ["shop/money.py::show_price"]),
        ("Rename `cents` in `show_price`", ["shop/money.py::show_price"]),
        ("Double `cents` of `Cart`.", ["shop/cart.py::Cart.cents"]),
        ("Shorten `greeting` in other.py", ["other.py::greeting"]),
        ("Shorten letter() and Cart.describe.", ["shop/cart.py::Cart.describe", "shop/mail.py::letter"]),
    ],
)
def test_a_task_starts_at_the_definitions_that_it_names(task, first, apply, make_repo):
    root = make_repo(PYTHON | {"other.py": "def greeting(): ...\n"})
    assert sorted(item["id"] for item in apply(root, task, "--dry-run")["open"]) == first


def test_a_url_in_a_task_leads_to_its_handler_on_the_branch(apply, make_repo, model_server):
    route = 'from flask import Flask\napp = Flask(__name__)\n@app.post("{}")\ndef handle(): ...\n'
    root = make_repo({"web.py": route.format("/loans/<id>"), "notes.py": "def loans(): ...\n"})
    (root / "uncommitted.py").write_text(route.format("/fees"))
    model_server.answer = reply()
    first = apply(root, "Refuse POST /loans/7 as POST /fees does")["steps"][0]
    assert first["id"] == "web.py::handle"
    assert "which is declared at `web.py:3`" in model_server.requests[0].prompt


def test_a_definition_that_is_named_in_passing_does_not_end_the_search(apply, make_repo, model_server):
    model_server.answer = reply()
    steps = apply(make_repo(PYTHON), "Say hello in the greeting as politely as `show_price`")["steps"]
    asked = [step["id"] for step in steps]
    assert asked[0] == "shop/money.py::show_price" and "shop/mail.py::greeting" in asked
    assert len(set(asked)) == len(asked)


@pytest.mark.parametrize(
    ("code", "summary", "subject"),
    [
        ("def double(n, m=2):\n    return n * m", "", "Add the parameter m to double"),
        ("def twice(n):\n    return n * 2", "Improve it", "Rename double to twice"),
        (
            "def double(n):\n    return n + n",
            "Add instead of\nmultiplying, fixes #1.",
            "Add instead of multiplying, fixes 1",
        ),
        ("def double(n: int):\n    return n * 2", "", "Change the signature of double"),
    ],
)
def test_a_commit_subject_says_what_changed(
    code, summary, subject, apply, make_repo, model_server, plan, git
):
    root = make_repo(SMALL)
    model_server.replies, model_server.answer = [reply("replace", code=code, summary=summary)], reply()
    assert git(root, "log", "-1", "--format=%s", apply(root, *plan(DOUBLE))["branch"]) == subject


def test_a_diff_is_finished_against_the_failures_of_its_revision(apply, make_repo, git):
    root = make_repo(PYTHON)
    (root / "shop/money.py").write_text(WITH_CURRENCY)
    result = apply(root, "--diff", "HEAD", "--oracle", QUICK)
    assert (result["status"], edited(result)[0], result["old_failures"]) == ("success", "show_line", [])
    assert [step["id"] for step in result["by_hand"]] == ["shop/money.py::show_price"]
    assert git(root, "status", "--porcelain") == "M shop/money.py"


def test_what_the_users_own_edit_broke_is_no_old_failure(apply, make_repo, model_server):
    root = make_repo(PYTHON)
    (root / "shop/money.py").write_text(WITH_CURRENCY)
    model_server.answer = reply()
    result = apply(root, "--diff", "HEAD", "--oracle", QUICK)
    assert (result["status"], result["exit"], result["old_failures"]) == ("incomplete", 1, [])
    assert result["open"][0]["path"] == "shop/lines.py"


def test_a_dry_run_lists_obligations_and_starts_nothing(apply, make_repo, git, model_server):
    root = make_repo(PYTHON)
    (root / "shop/money.py").write_text(WITH_CURRENCY)
    result = apply(root, "--diff", "HEAD", "--dry-run", "--oracle", "touch ran", "--setup", "touch ran")
    assert (result["exit"], result["branch"], result["steps"]) == (0, None, [])
    assert [item["id"] for item in result["open"]] == ["shop/lines.py::show_line"]
    assert apply(root, TASK, "--dry-run")["open"][0]["id"] == "shop/money.py::show_price"
    assert (git(root, "branch"), model_server.requests, (root / "ran").exists()) == ("* main", [], False)


@pytest.mark.parametrize(("line", "reached"), [("log.debug('x')", []), ("n += 1", ["calc.py::quadruple"])])
def test_a_body_change_spreads_only_if_it_can_escape(line, reached, apply, make_repo):
    root = make_repo(SMALL)
    (root / "calc.py").write_text(SMALL["calc.py"].replace("    return n", f"    {line}\n    return n"))
    assert [item["id"] for item in apply(root, "--diff", "HEAD", "--dry-run")["open"]] == reached


@pytest.mark.parametrize("limit", [("--max-steps", 2), ("--max-tokens", 3000), ("--llm-max-calls", 2)])
def test_a_raised_limit_goes_on_without_paying_twice(limit, apply, make_repo, model_server):
    root = make_repo(PYTHON)
    stopped = apply(root, TASK, *limit)
    assert (stopped["status"], stopped["exit"]) == ("incomplete", 1)
    assert stopped["steps"] and stopped["open"] and limit[0].rpartition("-")[2] in stopped["stopped"]
    result = apply(root, TASK)
    assert (result["status"], result["exit"], result["branch"]) == ("unverified", 1, stopped["branch"])
    assert len(model_server.requests) == len(result["steps"]) == result["calls"]


def test_an_interrupt_just_after_a_commit_makes_it_once(apply, make_repo, model_server, git, monkeypatch):
    root, commit = make_repo(PYTHON), Worktree.commit

    def interrupted(*arguments):
        commit(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Worktree, "commit", interrupted)
        assert "interrupted" in apply(root, TASK)["stopped"]
    result = apply(root, TASK)
    assert git(root, "rev-list", "--count", f"HEAD..{result['branch']}") == "6"
    assert (len(model_server.requests), result["by_hand"]) == (len(result["steps"]), [])


def test_a_killed_run_goes_on(apply, make_repo, model_server):
    root, killed = make_repo(PYTHON), threading.Event()

    def kill(_):
        killed.wait(30)
        process.kill()
        return model_server.raw(0, b"")

    model_server.replies = [model_server.answer, model_server.answer, kill]
    with subprocess.Popen([sys.executable, "-m", "mkdocs_repoplan", "apply", TASK], cwd=root) as process:
        killed.set()
    result = apply(root, TASK, "--oracle", QUICK)
    assert (result["status"], len(model_server.requests)) == ("success", len(result["steps"]) + 1)


def test_commits_made_by_hand_on_the_branch_are_followed(apply, make_repo, model_server, git):
    root = make_repo(PYTHON)
    scripted, model_server.answer = model_server.answer, reply()
    stopped = apply(root, TASK)
    assert stopped["open"][0]["reason"] == "The model has changed nothing."
    model_server.answer = scripted
    git(root, "switch", stopped["branch"])
    (root / "shop/money.py").write_text(WITH_CURRENCY)
    git(root, "commit", "-am", "Mine")
    git(root, "switch", "main")
    assert edited(apply(root, TASK))[-1] == "test_letter"


def test_a_failing_test_cannot_be_skipped_but_can_point_at_the_source(apply, make_repo, model_server, plan):
    skipped = "@pytest.mark.skip\ndef test_four():\n    assert quadruple(1) == 4"
    model_server.replies = [
        doubling("return n + 2"),
        reply(),
        reply("replace", code=skipped),
        reply(edit_next="calc.py::double"),
        doubling("return n + n"),
    ]
    result = apply(make_repo(SMALL), *plan(DOUBLE), "--oracle", SMALL_ORACLE)
    assert (result["status"], result["rounds"], edited(result)) == ("success", 2, ["double", "double"])
    assert "skips a test" in model_server.requests[3].prompt
    assert "calc.py::double" in model_server.requests[2].schema["properties"]["edit_next"]["enum"]
    assert "AssertionError" in model_server.requests[4].prompt


@pytest.mark.parametrize(
    "answer",
    [
        reply("delete"),
        reply("replace", code="def test_four():\n    assert True"),
        reply("replace", code="def test_four():\n    pass  # gone\n    # assert quadruple(1) == 4"),
        reply("replace", code="def test_four():\n    return\n    assert quadruple(1) == 4"),
    ],
)
def test_a_run_is_not_won_by_blunting_a_test(answer, apply, make_repo, model_server, plan):
    model_server.replies, model_server.answer = [doubling("return n + 2"), reply()], answer
    result = apply(make_repo(SMALL), *plan(DOUBLE), "--oracle", SMALL_ORACLE)
    assert (result["status"], edited(result)) == ("incomplete", ["double"])


def test_a_test_that_the_plan_removes_is_pointed_out(apply, make_repo, model_server, plan):
    model_server.answer = reply("delete", "Fixes #1, says @maya.")
    result = apply(make_repo(SMALL), *plan(PlanStep("Drop it.", "tests/test_calc.py", 4, 5)))
    assert result["cautions"] == ["Step 1 removes a test: `tests/test_calc.py::test_four`."]
    assert "Fixes `#1`, says `@maya`." in result["report"]


@pytest.mark.parametrize(("text", "status"), [("Mend it.", "incomplete"), ("Remove it.", "unverified")])
def test_tests_go_with_their_code_only_if_the_task_removes_it(
    text, status, apply, make_repo, model_server, plan
):
    model_server.answer = reply("delete")
    assert apply(make_repo(SMALL), *plan(PlanStep(text, "calc.py", 5, 6)))["status"] == status


def test_undoing_the_change_itself_is_refused(apply, make_repo, model_server, plan):
    model_server.replies = [doubling("return n + 2"), reply(edit_next="double")]
    model_server.answer = doubling("return n * 2")
    result = apply(make_repo(SMALL), *plan(DOUBLE))
    assert result["status"] == "incomplete" and "undoes edit 1" in result["open"][0]["reason"]


def test_blocks_that_point_at_each_other_come_to_an_end(apply, make_repo, model_server, plan):
    model_server.answer = lambda asked: reply(
        edit_next="double" if "quad" in block_of(asked.prompt) else "quadruple"
    )
    assert len(apply(make_repo(SMALL), *plan(DOUBLE))["steps"]) == 2


def test_a_plan_adds_imports_definitions_and_files(apply, make_repo, model_server, plan, git):
    root = make_repo(SMALL)
    model_server.replies = [
        doubling(
            "return add(n, n)", imports="from operator import add", new_file_path="a.md", new_file_code="A"
        ),
        reply(
            "replace", code="def quadruple(n):\n    return double(double(n))\n\n\ndef same(n):\n    return n"
        ),
        reply("replace", code="def test_same():\n    assert same(1) == 1", imports="from calc import same"),
    ]
    steps = DOUBLE, PlanStep("Add `same`.", "calc.py", 5, 6), PlanStep("Test it.", "tests/test_same.py")
    oracle = f"{PYTHON_PROGRAM} -c 'import made, tests.test_calc as t; t.test_four()'"
    result = apply(root, *plan(*steps), "--setup", "echo > made.py", "--oracle", oracle)
    assert result["status"] == "success"
    assert git(root, "diff", "--name-only", "HEAD", result["branch"]).split() == [
        "a.md",
        "calc.py",
        "tests/test_same.py",
    ]
    assert git(root, "show", f"{result['branch']}:tests/test_same.py").startswith("from calc import same\n")


def test_a_step_on_a_new_file_survives_its_early_creation(apply, make_repo, model_server, plan):
    model_server.replies = [doubling("return n + n", new_file_path="more.py", new_file_code="A = 1")]
    apply(make_repo(SMALL), *plan(DOUBLE, PlanStep("Write it.", "more.py")))
    assert block_of(model_server.requests[1].prompt) == "A = 1"


def test_an_edit_may_be_undone_once_but_not_made_again(apply, make_repo, model_server, plan):
    def quadrupling(body):
        return reply("replace", code=f"def quadruple(n):\n    return {body}", edit_next="double")

    back = reply(edit_next="quadruple")
    model_server.replies = [doubling("return n + n"), quadrupling("4 * n"), back]
    model_server.replies += [quadrupling("double(double(n))"), back]
    model_server.answer = quadrupling("4 * n")
    result = apply(make_repo(SMALL), *plan(DOUBLE))
    assert edited(result) == ["double", "quadruple", "quadruple"] and "a loop" in result["open"][0]["reason"]


def test_statements_are_found_again_after_their_lines_move(apply, make_repo, model_server, plan, git):
    root = make_repo({"run.py": "print(1)\nprint(2)\nprint(3)\n"})
    model_server.answer = lambda asked: reply("replace", code=f"pass\n{block_of(asked.prompt)}  # seen")
    result = apply(root, *plan(PlanStep("One.", "run.py", 1, 1), PlanStep("Three.", "run.py", 3, 3)))
    assert (
        git(root, "show", f"{result['branch']}:run.py")
        == "pass\nprint(1)  # seen\nprint(2)\npass\nprint(3)  # seen"
    )


def test_a_block_too_long_for_the_model_is_edited_through_a_window(apply, make_repo, model_server, plan, git):
    root = make_repo({"long.py": "def long():\n" + "".join(f"    step({n})\n" for n in range(3000))})
    model_server.answer = lambda asked: reply("replace", code=block_of(asked.prompt).replace("(2900)", "(0)"))
    result = apply(root, *plan(PlanStep("Mend it.", "long.py", 2902, 2902)))
    assert git(root, "diff", "--numstat", "HEAD", result["branch"]) == "1\t1\tlong.py"


def test_another_model_gets_a_try_at_what_was_refused(apply, make_repo, model_server, plan):
    root, model_server.answer = make_repo(SMALL), doubling("return (")
    assert "No usable edit" in apply(root, *plan(DOUBLE))["open"][0]["reason"]
    model_server.replies, model_server.answer = [doubling("return n + n")], reply()
    assert apply(root, *plan(DOUBLE), "--llm-model", "better")["status"] == "unverified"


def test_an_oracle_that_is_always_too_slow_is_not_blamed_on_the_change(apply, make_repo, model_server, plan):
    model_server.replies = [doubling("return n + n"), reply()]
    result = apply(make_repo(SMALL), *plan(DOUBLE), "--oracle", "sleep 30", "--oracle-timeout", 1)
    assert (result["status"], len(result["steps"])) == ("incomplete", 2)
    assert "--oracle-timeout" in result["open"][0]["reason"]
    assert result["log"].index("Warning: Before the change") < result["log"].index("Step 1")


def test_a_copy_that_the_setup_installs_is_not_left_stale(apply, make_repo, model_server, plan):
    model_server.replies, model_server.answer = [doubling("return n + 2")], reply()
    oracle = f"cd site && {PYTHON_PROGRAM} -c 'import calc; assert calc.double(1) == 2'"
    result = apply(
        make_repo(SMALL), *plan(DOUBLE), "--setup", "mkdir site && cp *.py site", "--oracle", oracle
    )
    assert result["status"] == "incomplete" and "AssertionError" in result["open"][0]["reason"]


@pytest.mark.parametrize(("said", "status"), [("calc.py:2: no", "success"), ("no network", "incomplete")])
def test_a_setup_that_fails_later_is_mended_if_it_names_a_place(
    said, status, apply, make_repo, model_server, plan
):
    model_server.replies, model_server.answer = [doubling("return BAD"), reply()], doubling("return n + n")
    setup = f"if grep -q BAD calc.py; then echo {said}; exit 1; fi"
    result = apply(make_repo(SMALL), *plan(DOUBLE), "--setup", setup, "--oracle", "true")
    assert result["status"] == status and (status == "success" or said in result["stopped"])


def test_an_oracles_own_fix_wins_no_run(apply, make_repo, model_server, plan):
    model_server.replies, model_server.answer = [doubling("return n + n", imports="import os")], reply()
    oracle = f"{PYTHON_PROGRAM} -m ruff check --isolated --select F401 --fix calc.py"
    result = apply(make_repo(SMALL), *plan(DOUBLE), "--oracle", oracle)
    assert result["status"] == "incomplete" and "rewrites `import os`" in result["open"][0]["reason"]


@pytest.mark.parametrize("path", ["local.py", "module/a.py", "../a.py", "a\0.py"])
def test_a_file_that_git_would_not_commit_is_refused(path, apply, make_repo, model_server, plan, git):
    root = make_repo(SMALL | {".gitignore": "local.py"})
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    git(root, "commit", "-m", "Add a submodule")
    model_server.answer = doubling("return n + n", new_file_path=path, new_file_code="A = 1")
    assert "cannot commit it here" in apply(root, *plan(DOUBLE))["open"][0]["reason"]


@pytest.mark.parametrize("idle", [reply(), doubling("\n    return n * 2  ")])
def test_a_task_is_not_done_by_doing_nothing(idle, apply, make_repo, model_server, plan):
    root, model_server.replies, model_server.answer = make_repo(SMALL), [idle], reply()
    result = apply(root, *plan(DOUBLE), "--oracle", "true")
    assert result["exit"] == 1 and "**Incomplete.** The model has changed nothing." in result["report"]
    model_server.replies += [doubling("return n + n")]
    assert apply(root, *plan(DOUBLE), "--oracle", "true", "--llm-model", "better")["status"] == "success"


def test_a_further_edit_of_any_tracked_file_is_a_new_diff(apply, make_repo, model_server):
    root, model_server.answer = make_repo(SMALL | {"rate.yml": "a: 1"}), reply()
    for rate, status in (("a: 2", "success"), ("a: 0", "incomplete")):
        (root / "rate.yml").write_text(rate)
        assert apply(root, "--diff", "HEAD", "--oracle", "! grep 0 rate.yml")["status"] == status


def test_a_mistyped_oracle_costs_nothing_with_a_diff_either(apply, make_repo, model_server):
    root = make_repo(PYTHON)
    (root / "shop/money.py").write_text(WITH_CURRENCY)
    assert "cannot run" in apply(root, "--diff", "HEAD", "--oracle", "pytets")["log"]
    assert not model_server.requests


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_an_oracle_ends_with_the_run(sent, apply, make_repo, plan, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    command = [sys.executable, "-m", "mkdocs_repoplan", "apply", *plan(DOUBLE), "--oracle"]
    # The oracle sends the signal. The pipe is at its end once no process of the oracle's holds it.
    command.append(f"exec > {tmp_path}/pipe; sleep 0.3; kill -{sent:d} $PPID; sleep 20; echo late")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        done = subprocess.run(command, cwd=make_repo(SMALL), stdout=subprocess.PIPE, timeout=120)
        os.set_blocking(pipe.fileno(), True)
        assert pipe.read() == b""
    assert b"interrupted" in done.stdout if sent == signal.SIGTERM else done.returncode == -sent


def test_an_issues_plan_is_applied_only_once_approved(apply, make_repo, model_server, github):
    from mkdocs_repoplan.changes.github import open_issue
    from mkdocs_repoplan.repo.inventory import take_inventory

    root = make_repo(SMALL, remote="https://github.com/acme/shop")
    github.issue(7, "Sums", "They are wrong.")
    open_issue("7", take_inventory(root)).post(render(FixPlan(summary="Sums", issue=7, will_do=(DOUBLE,))))
    assert "not approved" in apply(root, "--issue", 7)["log"] and not model_server.requests
    github.comment(7, "lgtm", by="maya")
    model_server.replies = [doubling("return n + n")]
    result = apply(root, "--issue", 7)
    assert edited(result) == ["double"] and result["branch"].startswith("repoplan/issue-7-")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 2, "exactly one"),
        (["double", "--diff", "HEAD"], 2, "exactly one"),
        (["double", "--oracle", " "], 2, "empty"),
        (["--diff", "nowhere"], 1, "names no commit"),
        (["--diff", "HEAD"], 1, "Nothing has changed"),
        (["zzzqqq"], 1, "No code fits"),
        (["`double`", "--oracle", "no-such-program"], 1, "cannot run"),
        (["`double`", "--oracle", "true", "--setup", "exit 3"], 1, "exited with 3"),
    ],
)
def test_a_wrong_call_costs_nothing_and_leaves_no_branch(
    arguments, status, said, apply, make_repo, git, model_server
):
    root = make_repo(SMALL)
    result = apply(root, *arguments)
    assert result["exit"] == status and said in result["log"]
    assert (git(root, "branch"), model_server.requests) == ("* main", [])


def test_a_stored_journal_is_read_and_a_later_version_is_refused(tmp_path):
    sample, copy = Path(__file__).parents[1] / "formats/journal_v1.json", tmp_path / "journal.json"
    journal = load_journal(sample, "b")
    assert journal.queue and journal.rounds[0].failures and journal.steps[0].is_edit
    journal.version = 2
    save_journal(copy, journal)
    with pytest.raises(RepoplanError, match=r"version 2.*git branch -D b"):
        load_journal(copy, "b")


def test_a_failed_call_leaves_its_block_for_the_next_start(make_repo, apply, plan, model_server):
    root = make_repo(SMALL)
    steps = plan(DOUBLE, PlanStep("Rewrite it too.", "calc.py", 5, 6, "calc.py::quadruple"))
    model_server.replies = [
        model_server.error(400, "Flagged", "content_filter"),
        reply("replace", code="def quadruple(n):\n    return 4 * n", edit_next="none"),
    ]
    model_server.answer = reply()
    result = apply(root, *steps, "--oracle", SMALL_ORACLE)
    assert (result["status"], edited(result)) == ("incomplete", ["quadruple"])
    assert [item["id"] for item in result["open"]] == ["calc.py::double"]
    assert "" not in model_server.requests[0].schema["properties"]["edit_next"]["enum"]

    model_server.replies = [doubling("return n + n")]
    result = apply(root, *steps, "--oracle", SMALL_ORACLE)
    assert (result["status"], edited(result)) == ("success", ["quadruple", "double"])
