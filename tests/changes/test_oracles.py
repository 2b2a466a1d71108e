"""Oracles run on the worktree's code, within limits, and only a like failure counts as old."""

import os
import shlex
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

import msgspec
import pytest

from mkdocs_repoplan.changes.oracles import OracleRun, new_failures, old_failures, prepare, run_oracle, runner
from mkdocs_repoplan.changes.worktree import open_worktree
from mkdocs_repoplan.errors import SettingsError

PYTHON = shlex.quote(sys.executable)
FILES = {
    "src/shop/__init__.py": "",
    "src/shop/cart.py": "N = 1\n",
    ".gitignore": ".venv\nnode_modules\n_v.py",
}


@pytest.fixture
def tree(make_repo, tmp_path, monkeypatch, request):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
    if "same_second" not in request.node.name:
        monkeypatch.setattr(runner, "_outlast_second", lambda _: None)
    with open_worktree(make_repo(FILES), "x") as opened:
        (opened.folder / "src/shop/cart.py").write_text("N = 2\n")
        opened.commit("Edit", ["src/shop/cart.py"])
        yield opened


def test_keys_are_withheld_and_secrets_masked(tree, monkeypatch):
    for name in ("OPENAI_API_KEY", "GITHUB_TOKEN", "GH_TOKEN", "REPOPLAN_LLM_API_KEY", "MINE", "DB_PASSWORD"):
        monkeypatch.setenv(name, "not-for-output")
    names = run_oracle("cat; env | cut -d= -f1", tree, 20, hide=["MINE"]).output.split()
    assert "DB_PASSWORD" in names
    assert not {"OPENAI_API_KEY", "GITHUB_TOKEN", "GH_TOKEN", "REPOPLAN_LLM_API_KEY", "MINE"} & set(names)
    verdict = run_oracle(f"echo src/shop/cart.py:1: $DB_PASSWORD ghp_{'a' * 36}; exit 1", tree, 20)
    assert verdict.failures[0].message == "REDACTED REDACTED"
    assert msgspec.json.decode(msgspec.json.encode(verdict), type=OracleRun) == verdict


def test_the_time_limit_ends_every_process_and_is_never_an_old_failure(tree, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MAX_READ", 100_000)
    verdict = run_oracle(f"(sleep 0.5; touch {tmp_path}/late) & yes", tree, 0.2)
    time.sleep(0.5)
    assert verdict.timed_out and len(verdict.output) <= runner.MAX_KEPT and not (tmp_path / "late").exists()
    assert "did not end within 0.2 seconds" in new_failures(verdict, verdict)[0].message


def test_a_process_left_in_the_background_does_not_hold_the_run(tree):
    assert run_oracle("sleep 60 & echo done", tree, 20).output == "done\n"


@pytest.mark.parametrize(
    "command",
    ["no-such-tool", "./.gitignore", f"{PYTHON} -m no_such_tool", "echo 'open", "no-such-tool | cat"],
)
def test_a_command_that_cannot_start_is_an_error(tree, command):
    with pytest.raises(SettingsError, match="--setup"):
        run_oracle(command, tree, 20)


@pytest.mark.parametrize("then", ["true", "git add .", "git -c user.name=a -c user.email=a@b commit -qam a"])
def test_what_an_oracle_fixes_is_undone_and_counts_as_a_failure(tree, then):
    head, command = tree.head, f"echo N = $$ > src/shop/cart.py; {then}"
    verdict = run_oracle(command, tree, 20)
    [failure] = new_failures(OracleRun(command, passed=True), verdict)
    assert (failure.path, failure.line) == ("src/shop/cart.py", 1) and "-N = 2\n+N = " in failure.detail
    assert not new_failures(verdict, run_oracle(command, tree, 20))
    assert (tree.head, (tree.folder / "src/shop/cart.py").read_text()) == (head, "N = 2\n")


def test_a_failed_setup_is_an_error(tree):
    with pytest.raises(SettingsError, match=r"(?s)exited with 3.*no network"):
        prepare("echo no network; exit 3", tree, 20)


@pytest.mark.parametrize(
    ("before", "after", "is_old"),
    [
        ("echo cart.py:1: 0x7f00aa11 in 0.2s; exit 1", "echo cart.py:1: 0x7f00bb22 in 1.5s; exit 1", True),
        ("echo no database; exit 1", "echo no database; exit 1", False),
        ("echo got 1; exit 1", "echo got 2; exit 1", False),
        ("exit 1", "exit 1", False),
        (*["echo cart.py:1: bad; echo '!!! Interrupted: 1 error during collection !!!'; exit 2"] * 2, False),
        ("echo no tests ran; exit 5", "echo no tests ran; exit 5", False),
        ("echo cart.py:1: bad; exit 1", "echo cart.py:9: bad; exit 1", True),
        ("echo cart.py:1: bad; exit 1", "echo cart.py:1: bad; exit 2", False),
        ("echo cart.py:1: bad; exit 1", "echo cart.py:1: bad; kill -SEGV $$", False),
        (*[f"echo cart.py:1: bad; echo {n} failed, 5 passed in 1s; exit 1" for n in (1, 2)], False),
    ],
)
def test_only_the_same_failure_is_old(tree, before, after, is_old):
    (tree.folder / "check").write_text(before)
    first = run_oracle("sh check", tree, 20)
    (tree.folder / "check").write_text(after)
    second = run_oracle("sh check", tree, 20)
    assert bool(new_failures(first, second)) != is_old
    assert old_failures(first, second) or not is_old


HOOK = """
import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("install", ["path", "hook", "links"])
def test_an_editable_install_leads_to_the_worktree(tree, install):
    source = tree.original / "src"
    (source / "shop/_v.py").write_text("")
    venv.create(tree.original / ".venv", symlinks=True)
    (site,) = tree.original.glob(".venv/lib/*/site-packages")
    (site / "hook.py").write_text(HOOK.format(str(source / "shop/__init__.py")))
    (site / "shop.pth").write_text({"path": str(source), "hook": "import hook", "links": ""}[install])
    if install == "links":
        (site / "shop").mkdir()
        for file in (source / "shop").iterdir():
            (site / "shop" / file.name).symlink_to(file)
    command = "PYTHONPATH=. .venv/bin/python -c 'import shop.cart, shop._v; print(shop.cart.N)'"
    assert subprocess.check_output(command, shell=True, cwd=tree.original) == b"1\n"
    assert run_oracle(command, tree, 20).output == "2\n"


def test_a_copy_installed_from_the_checkout_leads_to_the_worktree(tree):
    venv.create(tree.original / ".venv", symlinks=True)
    (site,) = tree.original.glob(".venv/lib/*/site-packages")
    shutil.copytree(tree.original / "src/shop", site / "shop")
    (site / "shop/built.py").write_text("")
    command = ".venv/bin/python -c 'import shop.cart, shop.built; print(shop.cart.N)'"
    assert run_oracle(command, tree, 20).output == "1\n"  # Some other package of that name.
    (site / "shop-1.dist-info").mkdir()
    source = {"url": tree.original.as_uri(), "dir_info": {}}
    (site / "shop-1.dist-info/direct_url.json").write_bytes(msgspec.json.encode(source))
    assert run_oracle(command, tree, 20).output == "2\n"


def test_commands_and_variables_that_name_the_original_get_the_worktree(tree, monkeypatch):
    root = tree.original
    monkeypatch.setenv("CODE", f"/none{os.pathsep}{root}/src")
    Path(f"{root}-data").write_text("apart\n")
    command = f'cd {root} && cat src/shop/cart.py "{root}/src/shop/cart.py" {root}/src/*/c*.py {root}-data'
    assert (
        run_oracle(f'{command} "${{CODE#*:}}/shop/cart.py"', tree, 20).output
        == "N = 2\n" * 3 + "apart\nN = 2\n"
    )


def test_node_packages_are_borrowed_and_workspace_links_turned(tree):
    modules = tree.original / "node_modules"
    (modules / "@shop").mkdir(parents=True)
    (modules / "@shop/core").symlink_to("../../src/shop")
    (modules / "tool.js").write_text("installed\n")
    command = "cat node_modules/tool.js node_modules/@shop/core/cart.py"
    assert run_oracle(command, tree, 20).output == "installed\nN = 2\n"
    prepare(f"test ! -e node_modules && ln -s {modules} .", tree, 20)
    assert run_oracle(command, tree, 20).output == "installed\nN = 2\n"


def test_an_edit_of_the_same_size_is_not_taken_for_that_of_the_same_second(tree, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    for value in "34":
        (tree.folder / "src/shop/cart.py").write_text(f"N = {value}\n")
        tree.commit("Edit", ["src/shop/cart.py"])
        command = f"cd src/shop && {PYTHON} -S -c 'import cart; print(cart.N)'"
        assert run_oracle(command, tree, 20).output == f"{value}\n"
