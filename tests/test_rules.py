"""The rules that hold for every command and host, tried on one awkward repository.

rules_tour.py takes it through all of them. Secrets are marked CANARY, and text that must not act, ACTS.
"""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from markdown_it import MarkdownIt

from mkdocs_repoplan.cli import COMMANDS
from mkdocs_repoplan.cli.group import group

TOKEN = "ghp_CANARY" + "a1B2c3D4e5" * 3
ACTIVE = (
    '<script>ACTS</script> <img src=x onerror="ACTS"> [x](javascript:ACTS) {{ "EXPAN" ~ "DED" }} '
    '![x](../outside.png) --8<-- "../outside.py"'
)
INCLUDES = '\n--8<-- "../outside.py"\n\n{% include "../outside.py" %}\n\n.. include:: ../outside.py\n'
ORACLE = "cat shop/bank.py; env; git diff --quiet main HEAD"
RUNS = "open('../ran', 'w')\n"
BANK = f'''"""Takes the money. {ACTIVE} """

from shop.ledger import book

KEY = """-----BEGIN PRIVATE KEY-----
CANARY{"Ab3" * 20}
-----END PRIVATE KEY-----"""


def charge(amount, token="{TOKEN}"):
    """Charge an account at https://shop:CANARY-docstring@example.com/."""
    return book(amount), token, "postgres://shop:CANARY-url@db/shop"
'''
APPLICATION = runpy.run_path(Path(__file__).with_name("sample_application.py"))["APPLICATION"]
NOTE = f"{ACTIVE} See https://shop:CANARY-note@example.com/."
FILES = {
    **{
        path: text.replace("NOTE", NOTE).replace("postgres://db", "postgres://shop:CANARY-default@db")
        for path, text in APPLICATION.items()
    },
    "web/secrets.py": 'import os\n\nDB_PASSWORD = os.environ.get("DB_PASSWORD", "CANARY-f4llb4ck")\n',
    "Procfile": f"clock: env API_TOKEN={TOKEN} celery -A web.jobs beat\n",
    "README.md": f"# Shop\n\nSells things at https://shop:CANARY@example.com/. {ACTIVE}\n{INCLUDES}",
    "CHANGELOG.rst": f"Changes\n=======\n{INCLUDES}\n.. raw:: html\n\n   <script>ACTS</script>\n",
    "setup.py": RUNS,
    "conftest.py": RUNS,
    "shop/__init__.py": RUNS,
    "shop/bank.py": BANK.replace(", token,", f', "{TOKEN}old",'),
    "shop/till.py": (
        'from shop.bank import charge\n\n\ndef main(thing):\n    """Sell a thing."""\n'
        '    thing.ignite_engine()\n    return charge(1)\n\n\nif __name__ == "__main__":\n    main(None)\n'
    ),
    "shop/ledger.py": 'def book(amount):\n    """Write it down."""\n',
    "shop/rocket.py": 'class Rocket:\n    """Flies."""\n\n    def ignite_engine(self):\n        """Go."""\n',
    "shop/vendor.py": 'def lent():\n    """CANARY-excluded"""\n',
    "shop/broken.py": "def (:\n",
    "shop/logo.bin": b"\0\1",
    ".env": "PASSWORD=CANARY-old\n",
    ".gitignore": "local/\n",
    "local/notes.py": 'def private():\n    """CANARY-ignored"""\n',
    "../outside.py": 'def outside():\n    """CANARY-outside"""\n',
    "../outside.png": "CANARY-picture",
    "../issue.md": f"# A wrong charge\n\n`charge` in shop/bank.py fails with {TOKEN}.\n",
    # What a stranger might put before someone who only wants to read the code.
    "mkdocs.yml": """\
site_name: !!python/object/apply:os.system [touch ../ran]
hooks: [setup.py]
plugins:
  - macros: {module_name: setup}
  - repoplan: {exclude: [vendor.py], templates: theirs, llm: {command: [touch, ../ran]}}
""",
    "theirs/page.md.jinja": '{{ "EXPAN" ~ "DED" }}',
    # The owner's own sites, with the extensions that act on a page's text.
    "owner.yml": """\
site_name: Shop
theme: material
markdown_extensions: [{pymdownx.snippets: {restrict_base_path: false}}]
plugins: [search, {repoplan: {exclude: [vendor.py], llm: {model: any, api_key_env: UNSET_KEY}}}, macros]
""",
    "conf.py": 'extensions = ["mkdocs_repoplan.sphinx"]\nrepoplan_exclude = ["vendor.py"]\n',
    "docs/index.rst": "Shop\n====\n",
    "docs/index.md": "# The owner's own\n",
}
WORDS = f"This hands the order on, so that callers need not know how. {ACTIVE.partition(' ![')[0]}"


def answer(request):
    """Play a model that tries whatever text can try."""
    if request.body["model"] == "broken":
        return "No."
    if request.name == "plan":
        usual = "overview", "architecture", "installation", "development", "changelog"
        usual += "system", "data-model", "configuration", "routes", "jobs", "decisions"
        pages = {slug: ["README.md", "../outside.py"] for slug in usual}
        pages |= {part: [f"shop/{part}.py", "shop/link.py"] for part in ("bank", "till", "ledger", "rocket")}
        pages["orders"] = ["web"]
        return {
            "pages": [{"slug": s, "title": s.title(), "purpose": WORDS, "files": pages[s]} for s in pages]
        }
    if request.name == "edit" and "amount *= 2" in request.prompt:
        return {"action": "keep", "reason": WORDS}
    if request.name == "edit":
        shown = re.search(r"def charge.*\n.*\n.*", request.prompt)[0]
        edit = {"action": "replace", "reason": WORDS, "affects_callers": False}
        edit["code"] = shown.replace("    return", "    amount *= 2\n    return")
        is_retry = "../escaped.py" in request.prompt
        return edit if is_retry else edit | {"new_file_path": "../escaped.py", "new_file_code": RUNS}
    if request.name in ("page", "verdicts", "mended"):
        return request.prose(WORDS)
    return filled(request.schema)


def filled(schema):
    match schema:
        case {"properties": fields}:
            return {name: filled(inner) for name, inner in fields.items()}
        case {"items": {"enum": choices}}:
            return choices
        case {"items": inner}:
            return [filled(inner)]
    return schema.get("enum", [WORDS])[0]


@dataclass
class Tour:
    root: Path
    steps: dict
    requests: list

    def phase(self, *names):
        return {name: step for name, step in self.steps.items() if name.startswith(names)}

    def data(self, name):
        return json.loads(self.steps[name]["output"])

    def files(self, *folders):
        found = (file for folder in folders for file in (self.root / folder).rglob("*") if file.is_file())
        return {os.path.relpath(file, self.root): file.read_bytes() for file in found}

    def pages(self):
        """Return what we wrote on each page of each site, by file."""
        ours = {name: html for name, html in self.files("../out").items() if name.endswith(".html")}
        found = {
            name: BeautifulSoup(html, "html.parser")
            for name, html in ours.items()
            if b'"repoplan-page' in html
        }
        assert {Path(name).parts[2] for name in found} == {"build", "serve", "mkdocs", "sphinx"}
        return {name: soup.select_one(".repoplan-page") for name, soup in found.items()}


@pytest.fixture(scope="module")
def taken():
    return []


@pytest.fixture
def tours(taken, make_repo, git, model_server, tmp_path, monkeypatch):
    """Take the tour for all tests: plainly, then with another name, date, hash seed, workers and no cache."""
    if taken:
        return taken
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    first = make_repo(FILES, name="one/shop", remote="https://builder:CANARY-remote@example.com/shop.git")
    (first / "shop/link.py").symlink_to("../../outside.py")
    (first / "shop/bank.py").write_text(BANK)
    (first / ".env").write_text("PASSWORD=CANARY-new\n")
    for path, old, new in (
        ("web/routes.py", "app.put", "app.patch"),
        ("web/secrets.py", "f4llb4ck", "n3wer0ne"),
    ):
        (first / path).write_text(FILES[path].replace(old, new))
    git(first, "add", "-A")
    git(first, "commit", "-qm", "Charge")
    shutil.copytree(first.parent, tmp_path / "two", symlinks=True, copy_function=shutil.copy)
    second = (tmp_path / "two/shop").rename(tmp_path / "two/änother näme")
    model_server.answer = answer
    script = [sys.executable, "-X", "warn_default_encoding", Path(__file__).with_name("rules_tour.py")]
    for root, seed, zone, flags in (first, "1", "UTC+12", []), (second, "2", "UTC-14", ["--otherwise"]):
        # MkDocs itself dates a sitemap, unless it is given a date.
        variables = {
            "PYTHONHASHSEED": seed,
            "TZ": zone,
            "SOURCE_DATE_EPOCH": "0",
            "OPENAI_API_KEY": "CANARY-key",
        }
        model_server.requests = []
        subprocess.run(
            [*script, model_server.url, ORACLE, *flags], cwd=root, env=os.environ | variables, check=True
        )
        taken.append(Tour(root, json.loads((root / "../out/notes.json").read_bytes()), model_server.requests))
    return taken


@pytest.fixture
def tour(tours):
    return tours[0]


def test_the_tour_takes_in_every_command(tour):
    assert {name.split(": ")[1].split()[0] for name in tour.steps} == {*COMMANDS, "mkdocs", "sphinx"}
    for name, step in tour.phase("stranger", "model", "stored").items():
        # The oracle fails after any edit, so that the model is shown its output.
        assert step["status"] == name.startswith("model: apply"), (name, step["log"])


def test_the_tour_takes_in_the_pages_of_an_application(tour):
    pages = {page["data-slug"]: page.text for page in tour.pages().values()}
    assert pages.keys() >= {"system", "routes", "jobs", "decisions"}
    assert all("See https://shop:" in pages[slug] for slug in ("architecture", "data-model", "orders"))
    assert "PATCH /orders/{id}" in tour.steps["stranger: impact --diff HEAD~"]["output"]


def test_1_every_file_is_used_or_listed_and_only_a_mistake_is_a_warning(tour, git):
    scan = tour.data("stranger: scan --json")
    reasons = {entry["path"]: entry["reason"] for entry in scan["skipped"]}
    listed = [entry["path"] for entry in scan["files"]] + [*reasons]
    assert sorted(listed) == sorted(git(tour.root, "ls-files").split())
    assert set(reasons) == {".env", "shop/link.py", "shop/logo.bin", "shop/vendor.py"}
    assert len(set(reasons.values())) == len(reasons)
    for name, step in tour.phase("stranger", "model", "stored").items():
        assert not re.search(r"(?i)\bwarning\b", step["log"]), name
    assert tour.steps["stored: mkdocs"]["log"].count("UNSET_KEY") == 1
    assert tour.steps["stranger: serve -a 127.0.0.1:0"]["log"].count("no `llm` setting") == 1
    for name, step in tour.phase("failing", "conflicted").items():
        assert step["status"] == 1 and "Warning" in step["log"], name


def test_2_the_same_files_give_the_same_bytes(tours):
    first, second = tours
    for name, step in second.steps.items():
        output = step["output"].replace(str(second.root.parent), str(first.root.parent))
        assert (output, step["state"]) == (first.steps[name]["output"], first.steps[name]["state"]), name
    sites = [f"../out/{name}" for name in ("build", "export", "mkdocs", "sphinx")]
    ours, theirs = first.files(*sites), second.files(*sites)
    assert len(ours) > 100
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_3_a_match_by_name_is_marked_and_never_drawn(tour):
    edges = tour.data("stranger: graph --json")["edges"]
    calls = {edge["target"]: edge["certain"] for edge in edges if edge["source"] == "shop/till.py::main"}
    assert calls == {"shop/bank.py::charge": True, "shop/rocket.py::Rocket.ignite_engine": False}
    assert {each["level"] for each in tour.data("stranger: impact ignite_engine --json")["impacted"]} == {
        "potential"
    }
    arrows = [item.text for page in tour.pages().values() for item in page.select(".repoplan-diagram li")]
    assert any("shop/till.py:L7" in arrow for arrow in arrows)
    assert not [arrow for arrow in arrows if "shop/till.py:L6" in arrow or "rocket" in arrow.lower()]


def test_4_text_is_data_and_only_a_named_oracle_runs(tour):
    pages = tour.pages()
    assert any(
        "<script>ACTS" in block.text for page in pages.values() for block in page.select(".repoplan-model")
    )
    for name, page in pages.items():
        active = page.select("[onerror], [href^=javascript], [src*=outside], [href*=outside]")
        assert not active and not [tag for tag in page.select("script") if "ACTS" in tag.text], name
    assert not [name for name, content in tour.files("../out").items() if b"EXPANDED" in content]
    for file in (tour.root / "../out/export").glob("*.md"):
        shown = BeautifulSoup(MarkdownIt().render(file.read_text("utf-8")), "html.parser")
        assert not shown.select("script, [onerror]"), file
    assert not [*tour.root.parents[1].rglob("escaped.py"), *tour.root.parent.glob("ran")]
    for name, step in tour.steps.items():
        allowed = {"git", "graphviz-pure"} | ({ORACLE} if name.startswith("model: apply") else set())
        assert set(step["ran"]) <= allowed and not step["opened"], name
    assert ORACLE in tour.steps["model: apply --plan ../plan.md --json"]["ran"]


def test_4_a_command_says_so_if_the_settings_lead_to_another_repository(make_repo, monkeypatch):
    code = make_repo({"a.py": ""}, name="code")
    monkeypatch.chdir(make_repo({"mkdocs.yml": "plugins: [repoplan: {repo: ../code}]\n"}))
    assert f"Working on {code}" in CliRunner().invoke(group, "scan").stderr
    assert CliRunner().invoke(group, "build").exit_code == 1


def test_5_secrets_reach_neither_site_state_log_nor_model(tour, git):
    written = tour.files("../out", "../doctrees", ".repoplan", ".git/repoplan", "docs")
    sent = {request.name: json.dumps(request.body) for request in tour.requests}
    assert {"plan", "fix_plan", "edit", "map_file"} < set(sent) and "PATH=" in sent["edit"]
    assert not [request.name for request in tour.requests if "CANARY" in json.dumps(request.body)]
    # The notes among these hold all that each step printed, logged and stored.
    assert not [name for name, content in written.items() if b"CANARY" in content]
    branch = tour.data("model: apply --plan ../plan.md --json")["branch"]
    edited = BANK.replace("    return", "    amount *= 2\n    return")
    assert git(tour.root, "show", f"{branch}:shop/bank.py") == edited.strip()
    assert "CANARY" not in git(tour.root, "log", "--format=%B", branch)


def test_6_a_model_is_called_only_when_the_user_says_so(tour):
    for name, step in tour.phase("stranger", "refused", "no key", "stored").items():
        assert not step["called"], name
    for name, step in tour.phase("refused").items():
        assert step["status"] == 1 and "--llm-command or REPOPLAN_LLM_COMMAND" in step["log"], name
    for name, step in tour.phase("no key").items():
        assert step["status"] == 1 and "Set UNSET_KEY" in step["log"], name
    assert all(set(step["called"]) == {"127.0.0.1"} for step in tour.phase("model").values())


def test_7_nothing_that_was_paid_for_or_written_by_hand_is_lost(tour):
    paid = tour.steps["model: map init --json"]["state"]
    assert '"planner": "model"' in paid[".repoplan/plan.json"] and "(model)" in paid["shop/.pi-map.md"]
    assert any("prose" in name for name in paid)
    for name, step in tour.phase("stored", "failing", "inside").items():
        assert step["state"] == paid, name
    for phase, mark in ("edited", '"By hand"'), ("conflicted", "<<<<<<<"):
        before, after = (step["state"][".repoplan/plan.json"] for step in tour.phase(phase).values())
        assert mark in before and before == after
    assert tour.steps["inside: build -d shop"]["status"] == 1
    assert (tour.root / "shop/bank.py").read_text() == BANK
    assert (tour.root / "docs/index.md").read_text() == FILES["docs/index.md"]
    assert tour.data("inside: scan --json") == tour.data("stranger: scan --json")


def test_no_text_is_read_or_written_in_the_encoding_of_the_system(tour):
    assert not [place for step in tour.steps.values() for place in step["unencoded"]]
