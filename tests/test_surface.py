"""What users' files and scripts may rely on is listed in surface.txt, and named in the manual."""

import asyncio
import json
import re
import tomllib
from pathlib import Path
from typing import get_args, get_type_hints
from unittest.mock import Mock

import click
import pytest
import yaml
from click.testing import CliRunner
from jinja2 import meta, nodes

import mkdocs_repoplan
from mkdocs_repoplan import sphinx
from mkdocs_repoplan.changes.edit_loop.journal import Outcome
from mkdocs_repoplan.changes.edit_loop.report import Status
from mkdocs_repoplan.changes.impact.model import ChangeKind, Level
from mkdocs_repoplan.changes.localization import Confidence
from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.config import LlmSettings, PageSetting, Settings
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.llm import with_environment
from mkdocs_repoplan.maps.document import MapFault
from mkdocs_repoplan.mcp.server import make_server
from mkdocs_repoplan.planning.model import PageKind, Planner
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.site.templates import environment

ROOT = Path(__file__).parents[1]
CODE = "def pay(sum):\n    return sum\n\n\ndef buy():\n    return pay(1)\n"
# Enough that every list in every result has an entry.
FILES = {
    "mkdocs.yml": "site_name: Shop\ndraft_docs: draft.md\n",
    "docs/draft.md": "# Not yet\n",
    "docs/index.md": "[Gone](code:gone)\n",
    "shop.py": CODE,
    "test_shop.py": "from shop import buy\n\n\ndef test_buy():\n    assert buy()\n",
    "huge.py": "x = " + "(" * 5000 + ")" * 5000,
    "logo.bin": b"\0",
    "issue.md": "# `pay` takes too much\n",
}
CALLS = (
    "scan",
    "graph",
    "plan",
    "check",
    "impact --diff HEAD",
    "fix-plan issue.md",
    "map validate",
    "map init",
    "write --dry-run --llm-model any",
    "apply --diff HEAD --max-steps 1 --llm-base-url {url}",
)
CHOICES = {
    "scan role": Role,
    "graph kind": Kind,
    "graph relation": Relation,
    "plan planner": Planner,
    "plan pages kind": PageKind,
    "impact level": Level,
    "impact kind": ChangeKind,
    "fix-plan confidence": Confidence,
    "apply status": Status,
    "apply outcome": Outcome,
    "map kind": MapFault,
}


def found_in(pattern, *globs):
    texts = (file.read_text("utf-8") for glob in globs for file in ROOT.glob(glob))
    return {name for text in texts for name in re.findall(pattern, text)}


def packaging():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    yield "Python", mkdocs_repoplan.__all__
    yield "extras", project["optional-dependencies"].keys() - {"dev"}
    yield "MkDocs plugin", project["entry-points"]["mkdocs.plugins"]
    yield "pre-commit hooks", [hook["id"] for hook in hooks]


def commands(command=group, words="repoplan"):
    for parameter in command.params:
        yield (
            words,
            parameter.opts if isinstance(parameter, click.Option) else [parameter.human_readable_name],
        )
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, name), f"{words} {name}")


def settings():
    for subject, record in (
        ("settings", Settings),
        ("settings llm", LlmSettings),
        ("settings pages", PageSetting),
    ):
        yield subject, record.__struct_fields__
    yield "settings llm.provider", get_args(get_args(get_type_hints(LlmSettings)["provider"])[0])
    yield ".pi-project-map.json", found_in(r'"(llm[a-z]+)": "', "mkdocs_repoplan/maps/settings.py")
    sphinx.setup(app := Mock())
    yield "Sphinx settings", [call.args[0] for call in app.add_config_value.call_args_list]
    yield "Sphinx roles", [call.args[0] for call in app.add_role.call_args_list]


def variables():
    for field in LlmSettings.__struct_fields__:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(name := f"REPOPLAN_LLM_{field.upper()}", "pi")
            is_read = with_environment(LlmSettings()) != LlmSettings()
        yield "environment", [name] * is_read
    readers = "mkdocs_repoplan/llm/*.py", "mkdocs_repoplan/changes/github/*.py"
    yield "environment", found_in(r'"(\w+_API_KEY|(?:GH|GITHUB)_\w+)"', *readers)
    yield "workflow", found_in(r"\b(?:vars|secrets)\.[A-Z_]+", "templates/hosting/*")


def pages():
    templates = environment(None)
    for name in ("page.md.jinja", "home.md.jinja"):
        tree = templates.parse(templates.loader.get_source(templates, name)[0])
        used = {f"{node.node.name}.{node.attr}" for node in tree.find_all(nodes.Getattr)} - {"loop.last"}
        yield f"{name} variables", used | meta.find_undeclared_variables(tree)
        yield f"{name} blocks", [block.name for block in tree.find_all(nodes.Block)]
    # The other classes and attributes are for our own styles and scripts.
    marks = r"\b(?:repoplan|data)-[a-z-]*[a-z]"
    yield "HTML", set(found_in(marks, "templates/*.jinja")) & set(found_in(marks, "docs/*.md"))


def tools():
    for tool in asyncio.run(make_server(None).list_tools()):
        yield f"MCP {tool.name}", tool.input_schema["properties"]
    yield "Pi tools", found_in(r'"(project_map_\w+)"', "integrations/pi/src/*.ts")


def fields(value, place):
    if isinstance(value, dict):
        yield place, value
        for key, inner in value.items():
            yield from fields(inner, f"{place} {key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, place)


def results(url):
    for call in CALLS:
        result = CliRunner().invoke(group, f"{call.format(url=url)} --json", catch_exceptions=False)
        yield from fields(json.loads(result.stdout), "JSON of " + re.match(r"map \w+|\S+", call)[0])
    for name, kind in CHOICES.items():
        yield f"values of {name}", [member.value for member in kind]


def listed():
    for line in Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            subject, names = line.split(": ")
            yield subject, names.split(", ")


def spelt(*parts):
    return {f"{subject}: {name}" for part in parts for subject, names in part for name in names}


def test_nothing_public_goes_and_nothing_comes_by_accident(make_repo, model_server, monkeypatch):
    monkeypatch.chdir(root := make_repo(FILES))
    (root / "shop.py").write_text(CODE.replace("pay(sum)", "pay(sum, tax)"))
    model_server.answer = {"action": "replace", "code": "def buy(tax):\n    return pay(1, tax)"}
    found = spelt(
        packaging(), commands(), settings(), variables(), pages(), tools(), results(model_server.url)
    )
    gone, new = ("\n".join(sorted(lines)) for lines in (spelt(listed()) - found, found - spelt(listed())))
    assert not gone, f"Users may rely on these. Put them back:\n{gone}"
    assert not new, f"Name these in the manual, and add them to surface.txt:\n{new}"


def test_the_manual_names_all_that_is_public():
    manual = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")).lower()
    missing = []
    for subject, names in listed():
        for name in names:
            # The manual gives the prefixes of Sphinx's settings and of a workflow's variables once.
            word = re.sub(r"^(repoplan_(?=[a-z])|vars\.|secrets\.)", "", name).lower()
            if not re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", manual):
                missing.append(f"{subject}: {name}")
    assert not missing
