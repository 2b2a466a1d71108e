"""What all commands share: help, exit codes and awkward terminals."""

import os
from importlib.metadata import version

import pytest

from mkdocs_repoplan.cli import COMMANDS


def test_help_lists_every_command_without_importing_one(spawn, tmp_path):
    done = spawn(tmp_path, "--help", PYTHONPROFILEIMPORTTIME="1")
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "mkdocs_repoplan.cli" in imported
    assert not imported & {"click", "mkdocs", "yaml", "msgspec", "jinja2", "mkdocs_repoplan.pipeline"}


def test_an_unchanged_build_imports_no_stage(spawn, repoplan, shop):
    root = shop({"pyproject.toml": '[project]\nname = "shop"\n'})
    repoplan(root, "build")
    done = spawn(root, "build", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "mkdocs_repoplan.site.build" in imported
    stages = "repo.roles", "repo.secrets.finders", "graph.build", "system.reader", "analysis", "markup"
    assert not imported & {"markdown_it", *(f"mkdocs_repoplan.{name}" for name in stages)}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(repoplan, tmp_path, name):
    assert "--config-file" in repoplan(tmp_path, name, "-h").stdout


def test_version_is_the_installed_one(repoplan, tmp_path):
    assert version("mkdocs-repoplan") in repoplan(tmp_path, "--version").stdout


@pytest.mark.parametrize(
    "call", ["nope", "scan --nope", "scan -f no.yml", "build no", "plan --check --force"]
)
def test_a_wrong_call_exits_2(repoplan, tmp_path, call):
    result = repoplan(tmp_path, *call.split())
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_mistyped_command_gets_a_suggestion(repoplan, tmp_path):
    assert "Did you mean 'build'?" in repoplan(tmp_path, "buld").stderr


def test_a_failure_of_the_system_is_a_message(repoplan, shop):
    result = repoplan(shop(), "build", "-d", "README.md/site")
    assert result.exit_code == 1
    assert "README.md" in result.stderr


def test_ctrl_c_ends_without_a_traceback(repoplan, shop, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("mkdocs_repoplan.repo.inventory.take_inventory", interrupt)
    result = repoplan(shop(), "scan")
    assert (result.exit_code, result.stderr.strip()) == (1, "Aborted!")


def test_a_closed_pipe_ends_quietly(spawn, shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = spawn(shop(), "scan", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


def test_names_that_the_terminal_cannot_show_are_escaped(spawn, shop):
    done = spawn(shop({"shop/店.py": "x = 1\n"}), "scan", PYTHONIOENCODING="cp1252")
    assert "shop/\\u5e97.py" in done.stdout


def test_modules_of_the_current_folder_are_not_imported(spawn, shop):
    root = shop({f"{name}.py": "raise SystemExit('imported')\n" for name in ("click", "yaml", "git")})
    assert spawn(root, "scan").returncode == 0
