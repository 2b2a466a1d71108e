"""A user's rule files, and frameworks that have no rules."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.system.rule_files import read_rule_file
from mkdocs_repoplan.system.rules import bundled_frameworks
from mkdocs_repoplan.system.unsupported import unsupported_frameworks

MANUAL = (Path(__file__).parents[2] / "docs/rules.md").read_text("utf-8")
CONFIG, RULES = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[:2]
CODE = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[0]
HEAD = "name: Acme\nlanguage: python\n"


@pytest.fixture
def run(make_repo, monkeypatch):
    def run(files, line="system --json"):
        monkeypatch.chdir(make_repo({"mkdocs.yml": "site_name: Shop\n" + CONFIG, "shop.py": CODE} | files))
        return CliRunner().invoke(group, line, catch_exceptions=False)

    return run


def entry_points(result):
    found = json.loads(result.stdout)["entry_points"]
    return [(each["method"], each["name"], each["handler"], each["schedule"]) for each in found]


EXPECTED = [
    (None, "expire_orders", "shop.py::expire_orders", "0 * * * *"),
    ("POST", "/orders/{id}/pay", "shop.py::pay", None),
]


@pytest.mark.parametrize("text", [RULES, "\ufeff" + RULES.replace("\n", "\r\n").replace("python", "Python")])
def test_the_manuals_rule_file_finds_what_the_manual_says(run, text):
    assert entry_points(run({"rules/acme.yml": text})) == EXPECTED


def test_a_framework_inside_the_repository_is_seen_as_a_library(run):
    files = {
        "rules/acme.yml": RULES + "implemented_in: acme/*\n",
        "acme/__init__.py": "",
        "acme/web.py": "class App: ...\nclass Section:\n    def route(self, x): ...\n",
        "acme/jobs.py": "def every(when): ...\n",
    }
    assert entry_points(run(files)) == EXPECTED


def test_an_edited_rule_file_counts_at_once(run):
    run({"rules/acme.yml": RULES, ".gitignore": "rules/\n"})
    Path("rules/acme.yml").write_text(RULES.replace("acme.jobs.every", "acme.jobs.never"))
    assert entry_points(CliRunner().invoke(group, "system --json")) == EXPECTED[1:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rules"),
        ("name: [", "cannot be read as rules"),
        ("name: Acme\n", ":1: It needs `language`"),
        ("name: Acme\nlanguage: pyton\n", ":2: Rules cannot be applied to `pyton`. Did you mean `python`?"),
        (HEAD + "version: 2\n", ":3: This release reads version 1"),
        (HEAD + "hooks: [os.system]\n", ":3: Your own rules cannot have `hooks`"),
        (HEAD + "Routes: []\n", ":3: There is no key `Routes` here. Did you mean `routes`?"),
        (HEAD + "routes:\n- call: a\n- call: b\n  path: {argumnet: 0}\n", ":6: There is no key `argumnet`"),
        (HEAD + "routes:\n- call: a\n- call: b\n  path: 0\n", ":6: `routes[1].path`: Expected a mapping"),
        (HEAD + "routes:\n- call: on\n", ":4: `routes[0].call`: Expected a name or a list of names"),
        (HEAD + "routers:\n- {new: a, root: yes}\n", ":4: `root` cannot be `yes`. Choose from: always"),
        (HEAD + f"imports: '{'{a,b}' * 40}'\n", ":3: The braces here stand for more than 1,000 names"),
        (HEAD + "imports: !!python/name:os.system\n", "cannot be read as rules"),
        (HEAD + "#" * 300_000, "more than 200,000 bytes"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "acme.yml").write_text(text)
    with pytest.raises(SettingsError, match=re.escape(message)):
        read_rule_file(tmp_path / "acme.yml")


def test_a_missing_rule_file_is_an_error(run):
    result = run({})
    assert result.exit_code and "`rules: rules/acme.yml` names no file" in result.output


def test_a_strangers_rule_file_must_be_in_the_repository(run):
    config = "site_name: Shop\nplugins: [repoplan: {rules: ../acme.yml}]\n"
    result = run({"mkdocs.yml": config, "../acme.yml": RULES}, "build")
    assert result.exit_code and "leads outside" in result.output


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"app.py": "import os\nfrom sanic import Sanic\n"}, "Sanic"),
        ({"app.js": "\nconst mongoose = require('mongoose')\n"}, "Mongoose"),
        ({"app.go": 'package main\nimport "github.com/kataras/iris/v12"\n'}, "Iris"),
        ({"App.java": "package shop;\nimport io.javalin.Javalin;\nclass App {}\n"}, "Javalin"),
        ({"App.cs": "\nusing ServiceStack;\nclass App {}\n"}, "ServiceStack"),
        ({"app.rb": "\nrequire 'sinatra/base'\n"}, "Sinatra"),
        ({"app.php": "<?php\nuse Slim\\Factory\\AppFactory;\n"}, "Slim"),
        ({"src/main.rs": "\nuse warp::Filter;\n"}, "warp"),
    ],
)
def test_a_known_framework_without_rules_is_named(system_of, files, name):
    (gap,) = system_of(files).gaps
    assert f"no rules for {name}," in gap.reason and gap.place.start == 2


def test_a_framework_is_no_gap_in_its_own_repository_or_in_tests(system_of):
    files = {"sanic/__init__.py": "", "sanic/app.py": "from sanic import log\n"}
    files |= {
        "tests/test_a.py": "import bottle\n",
        "io/javalin/Job.java": "package io.javalin;\nclass Job {}",
    }
    files |= {"io/javalin/a/B.java": "package io.javalin.a;\nimport io.javalin.Job;\nclass B {}"}
    assert not system_of(files).gaps


def test_no_framework_with_rules_is_listed_as_without():
    with_rules = {framework.name.lower() for framework in bundled_frameworks()}
    listed = {each.name.lower() for family in unsupported_frameworks().values() for each in family}
    assert not listed & with_rules


def test_own_rules_can_say_where_a_call_has_its_entity_or_description_and_who_is_signed_in(run):
    rules = """
queries:
  writes: touch
  calls: [{call: acme.store.put, does: write, entity: {argument: 1}}]
  current_user: {written: request.member, entity: Sailor}
entities: [{extends: acme.store.Model, typed_fields: true, table_naming: order_lines, defines_schema: true}]
settings:
  reads: [{call: acme.setting, description: {keyword: about}}]
"""
    code = """
import acme, acme.store
from acme.jobs import every

class Boat(acme.store.Model):
    name: str
class Sailor(acme.store.Model):
    name: str

@every("0 * * * *")
def launch(request):
    acme.store.put(acme.setting("DOCK", about="Where boats moor"), Boat())
    request.member.touch()
"""
    found = json.loads(run({"rules/acme.yml": RULES + rules, "shop.py": code}).stdout)
    [job], [setting] = found["entry_points"], found["settings"]
    assert [(each["kind"], each["target"]) for each in job["effects"]] == [
        ("write", "Boat"),
        ("write", "Sailor"),
    ]
    assert setting["description"] == "Where boats moor"
