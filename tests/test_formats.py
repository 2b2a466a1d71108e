"""Every later release must open the samples in formats/. Add one for a new version, and never edit one."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from mkdocs_repoplan.changes.edit_loop.journal import load_journal
from mkdocs_repoplan.changes.fix_plan import read_plan, render
from mkdocs_repoplan.changes.worktree import open_worktree
from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.maps import document
from mkdocs_repoplan.pages.prose.store import ProseStore
from mkdocs_repoplan.planning.document import decode_plan
from mkdocs_repoplan.repo.output_folder import SITE, unchanged_files
from mkdocs_repoplan.site.export.copies import remove_copies
from mkdocs_repoplan.site.export.folder import exported
from mkdocs_repoplan.state import State, write_atomically

SAMPLES = {file.name: file.read_text("utf-8") for file in Path(__file__).with_name("formats").iterdir()}
APPLY = "apply 'Mend `pay`'"
# Where each is kept, and a command that reads it and would write over it.
PLACES = {
    "accepted_v1.json": (".repoplan/accepted.json", "check --accept"),
    "accepted_v2.json": (".repoplan/accepted.json", "check --accept"),
    "accepted_v2_scattered.json": (".repoplan/accepted.json", "check --accept"),
    "copies_v1.json": ("site/assets/repoplan/copies-v1.json", None),
    "export_v1.json": ("wiki/.repoplan-export.json", "export wiki"),
    "fix_plan_v1.json": ("plan.json", "apply --plan plan.json"),
    "fix_plan_v1.md": ("plan.md", "apply --plan plan.md"),
    "journal_v1.json": (".git/repoplan/*/journal.json", APPLY),
    "map_v1.txt": ("shop/.pi-map.md", "map reinit"),
    "plan_v1.json": (".repoplan/plan.json", "plan"),
    "plan_v2.json": (".repoplan/plan.json", "plan"),
    "plan_v3.json": (".repoplan/plan.json", "plan"),
    "prose_v1_tokens.json": (".repoplan/prose/overview/opening.json", "write"),
    "prose_v1.json": (".repoplan/prose/overview/opening.json", "write"),
    "prose_v2.json": (".repoplan/prose/overview/page.json", "write"),
    "rules_v1.yml": ("rules.yml", None),
    "site_marker.txt": ("public/.repoplan-site", None),
    "site_v1.json": ("public/.repoplan-site", "build -d public"),
    "worktree_v1.json": (".git/repoplan/*.json", APPLY),
}


@pytest.fixture
def root(make_repo, monkeypatch):
    files = {"README.md": "# Shop\n\nSells things.\n", "docs/index.md": "[Pay](code:pay)\n"}
    files |= {"mkdocs.yml": "site_name: Shop\n", "shop/till.py": "def pay(sum):\n    return sum\n"}
    monkeypatch.chdir(root := make_repo(files))
    return root


@pytest.fixture
def stored(root):
    """Put a sample in its place, and return its file."""

    def store(name, text=None):
        place = PLACES[name][0]
        (file,) = root.glob(place) if "*" in place else [root / place]
        write_atomically(file, (text or SAMPLES[name]).encode())
        return file

    return store


def repoplan(line):
    return CliRunner().invoke(group, line, catch_exceptions=False)


def lost(sample, read, place=""):
    """Return the places of a JSON sample whose values a reader has not kept. It may add fields."""
    if isinstance(sample, dict):
        return [each for key in sample for each in lost(sample[key], read.get(key), f"{place}.{key}")]
    if isinstance(sample, list):
        return [each for pair in zip(sample, read, strict=True) for each in lost(*pair, f"{place}[]")]
    return [] if sample == read else [place]


def test_every_sample_has_its_place():
    assert SAMPLES.keys() == PLACES.keys()


@pytest.mark.parametrize("name", ["plan_v1.json", "plan_v2.json", "plan_v3.json"])
def test_a_plan_opens_whole_and_does_not_pass_for_edited(name):
    sample, plan = json.loads(SAMPLES[name]), decode_plan(SAMPLES[name].encode())
    assert (plan.planner, plan.fingerprint, plan.edited) == ("model", sample.get("fingerprint", ""), False)
    assert not lost(sample["pages"], plan.entries)


def test_prose_a_journal_and_a_fix_plan_open_whole(root, stored, tmp_path):
    stored("prose_v2.json")
    (tmp_path / "journal.json").write_text(SAMPLES["journal_v1.json"], "utf-8")
    read = {
        "prose_v2.json": ProseStore(State(root / ".repoplan")).entries["prose/overview/page.json"],
        "journal_v1.json": load_journal(tmp_path / "journal.json", "branch"),
        "fix_plan_v1.json": read_plan(SAMPLES["fix_plan_v1.json"], "plan.json"),
    }
    for name, record in read.items():
        assert not lost(json.loads(SAMPLES[name]), msgspec.to_builtins(record)), name
    assert render(read_plan(SAMPLES["fix_plan_v1.md"], "plan.md")) == render(read["fix_plan_v1.json"])


@pytest.mark.parametrize("name", ["prose_v1.json", "prose_v1_tokens.json"])
def test_prose_of_version_1_is_migrated_whole(root, stored, name):
    stored(name)
    sample = json.loads(SAMPLES[name])
    entry = ProseStore(State(root / ".repoplan")).entries["prose/overview/opening.json"]
    kept = [sample["page"], sample["paragraphs"], [sample["subject"]], sample.get("read", [])]
    assert not lost(kept, msgspec.to_builtins([entry.page, entry.claims, entry.subjects, entry.read]))


def test_a_rule_file_still_finds_its_routes_and_jobs(root, stored):
    stored("rules_v1.yml")
    (root / "mkdocs.yml").write_text("site_name: Shop\nplugins: [repoplan: {rules: [rules.yml]}]\n")
    code = (
        "import acme.web, acme.jobs\napp = acme.web.App()\n@app.on('/pay/:id', verb='PUT')\ndef pay(): ...\n"
    )
    (root / "shop/till.py").write_text(code + "@acme.jobs.every('0 * * * *')\ndef count(): ...\n")
    found = json.loads(repoplan("system --json").stdout)["entry_points"]
    assert [(each["method"], each["name"]) for each in found] == [(None, "count"), ("PUT", "/pay/{id}")]


@pytest.mark.parametrize("prose", ["prose_v1_tokens.json", "prose_v2.json"])
def test_stored_token_hashes_still_outlive_a_comment(root, stored, prose):
    stored("accepted_v2.json")
    stored(prose)
    (root / "shop/till.py").write_text("def pay(sum):\n    # Gross.\n    return sum\n")
    assert repoplan("check").exit_code == 0
    (root / "shop/till.py").write_text("def pay(sum):\n    return 0\n")
    assert "[stale]" in repoplan("check").stdout


@pytest.mark.parametrize("name", ["accepted_v1.json", "accepted_v2.json", "accepted_v2_scattered.json"])
def test_accepted_code_is_still_watched(root, stored, name):
    stored(name)
    assert repoplan("check").exit_code == 0
    (root / "shop/till.py").write_text("def pay(sum):\n    return 0\n")
    assert "[drift]" in repoplan("check").stdout


def test_a_map_keeps_all_words_of_the_model(root, stored):
    stored("map_v1.txt")
    found = document.read(root, "shop")
    words = [
        (w.content_hash, w.summary, w.detail) for w in (found.description, found.file_descriptions["cart.py"])
    ]
    assert words[0] == ("998b91db", "Role of shop", "2 parts.")
    assert words[1] == ("ccae0692", "Purpose of shop/cart.py", "money, orders")


def test_an_export_and_a_site_know_their_own_files(root, stored):
    stored("export_v1.json")
    stored("copies_v1.json")
    texts = {"wiki/cart.md": "old", "wiki/overview.md": "new", "site/llms.txt": "new"}
    for path, text in (texts | {"site/wiki/cart.html.md": "edited"}).items():
        write_atomically(root / path, f"{text}\n".encode())
    assert exported(root / "wiki") == {"cart.md", "overview.md"}
    remove_copies(root / "site")
    assert not (root / "site/llms.txt").exists() and (root / "site/wiki/cart.html.md").exists()


def test_a_built_site_knows_its_own_files(root, stored):
    texts = {"wiki/cart.html": "old", "index.html": "new", "CNAME": "new", "assets/repoplan/lines/1a.js": ""}
    for path, text in texts.items():
        write_atomically(root / "public" / path, f"{text}\n".encode())
    stored("site_v1.json")
    assert unchanged_files(SITE, root / "public").keys() == {"wiki/cart.html", "index.html"}
    stored("site_marker.txt")
    assert unchanged_files(SITE, root / "public").keys() == {"assets/repoplan/lines/1a.js"}


def test_copies_that_a_later_version_has_recorded_are_kept(root, stored):
    record = stored("copies_v1.json")
    record = record.rename(record.with_name("copies-v2.json"))
    (root / "site/llms.txt").write_bytes(b"new\n")
    remove_copies(root / "site")
    assert record.exists() and (root / "site/llms.txt").exists()


def test_a_run_goes_on_with_the_branch_of_its_record(root, stored, git):
    sample = json.loads(SAMPLES["worktree_v1.json"])
    with open_worktree(root, "any"):
        stored("worktree_v1.json")
    git(root, "branch", sample["branch"])
    with open_worktree(root, "any") as tree:
        assert (tree.resumed, tree.branch, tree.base) == (True, sample["branch"], sample["base"])


@pytest.mark.parametrize("name", [name for name, (_, line) in PLACES.items() if line])
def test_a_later_version_is_refused_and_left_as_it_is(stored, model_server, monkeypatch, name):
    monkeypatch.setenv("REPOPLAN_LLM_BASE_URL", model_server.url)
    model_server.answer = lambda request: request.prose("It sells things.") | {"action": "keep"}
    if (line := PLACES[name][1]) == APPLY:
        repoplan(line)
    later = re.sub(r'(version"?:? ?|map v)\d\b', r"\g<1>9", SAMPLES[name], count=1)
    file = stored(name, later)
    result = repoplan(line)
    assert re.search(r"version 9|newer", result.output), result.output
    assert file.read_text("utf-8") == later
    # Without the stored plan, there is still one to show.
    assert result.exit_code == 1 or name.startswith("plan_")
