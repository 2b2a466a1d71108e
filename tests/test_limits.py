"""Past each limit of docs/languages.md, input is skipped or refused with the reason."""

import logging
import runpy
from pathlib import Path

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.markup import read_document
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.planning.document import why_corrupt
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.planning.validation import arrange, validate_pages
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.site_config.mkdocs_file import read_mkdocs_file
from mkdocs_repoplan.system.routes.paths import PathSyntax, plain_path
from mkdocs_repoplan.system.rule_files import read_rule_file

APPLICATION = runpy.run_path(Path(__file__).with_name("sample_application.py"))["APPLICATION"]
ALIASES = "a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a" + ".b" * 13_000, "its syntax tree is more than 12,000 deep"),
        ("[" + "1," * 260_000 + "]", "its syntax tree has more than 500,000 nodes"),
        ("/* " * 2001, "more than 2,000 `/*` are never closed"),
    ],
    ids=["depth", "nodes", "comments"],
)
def test_source_is_listed_as_unparsed(graph_of, text, reason):
    globs = "a = 'b/*'\n" * 2001
    assert graph_of({"a.ts": text, "b.py": globs}).graph.unparsed == {"a.ts": reason}


@pytest.mark.parametrize(
    ("text", "reason"),
    [(ALIASES, "more than 200,000 values"), ("a: " + "[\n" * 200, "more than 100 deep")],
    ids=["aliases", "depth"],
)
def test_settings_are_refused(tmp_path, text, reason):
    (tmp_path / "mkdocs.yml").write_text(text)
    with pytest.raises(SettingsError, match=reason):
        read_mkdocs_file(tmp_path / "mkdocs.yml")
    with pytest.raises(SettingsError, match=reason):
        read_rule_file(tmp_path / "mkdocs.yml")


def test_manifests_and_attributes_are_passed_over(make_repo, caplog):
    files = {
        "package.json": '{"name": "a"}' + " " * 300_000,
        "Cargo.toml": "a." * 200 + "a = 1",
        ".gitattributes": "*a" * 40 + "b linguist-vendored\n",
        "a" * 100: "",
    }
    with caplog.at_level(logging.INFO):
        assert take_inventory(make_repo(files, commit=False)).manifests == ()
    assert all(reason in caplog.text for reason in ("than 300 KB", "than 100 parts", "over 6 wildcards"))


def test_a_plan_is_cut_to_size(make_repo):
    inventory = take_inventory(make_repo({}, commit=False))
    valid = validate_pages([{"slug": f"p{n}"} for n in range(600)], inventory)
    assert (len(valid.pages), len(valid.problems)) == (500, 1)
    chain = [PlannedPage(f"p{n}", "", "", (), f"p{n - 1}" if n else None) for n in range(30)]
    pages = arrange(chain).pages
    assert [page.slug for page in pages if not page.parent] == ["p0", "p20"]
    assert "larger than 20 MB" in why_corrupt(b" " * 20_000_001)


def test_a_long_document_is_read_up_to_a_whole_line(caplog):
    with caplog.at_level(logging.INFO):
        parts = read_document("a.md", f"# First\n{'a' * 300_000}\n# Second\n").parts
    assert [(part.title, part.end) for part in parts] == [("First", 1)]
    assert "first 300,000 characters of a.md" in caplog.text
    with caplog.at_level(logging.INFO):
        assert len(read_document("b.md", "# A\n" * 2001).parts) == 2000
    assert "first 2,000 headings and blocks of b.md" in caplog.text


def test_a_file_in_very_deep_folders_is_skipped(make_repo):
    (skipped,) = take_inventory(make_repo({"d/" * 101 + "a.py": ""})).skipped
    assert skipped.reason == "more than 100 folders deep"


def test_an_application_is_read_beside_files_that_are_past_a_limit(make_repo):
    files = {
        "aliases/compose.yml": ALIASES,
        "large/Procfile": "large: run\n" + "#\n" * 150_001,
        "Procfile": f"long: python {'a/' * 30_000}b.py\n",
        "crontab": f"@daily sweep{' ' * 100_000}all\n",
        "spaced/compose.yml": f"name: ${{WIDE:-a{' ' * 100_000}b}}\n",
    }
    system = Run(open_project(make_repo(APPLICATION | files, commit=False), Settings())).system
    assert [process.name for process in system.processes] == ["web", "worker", "db", "long"]
    assert [gap.place.path for gap in system.gaps] == ["aliases/compose.yml"]
    assert "@daily" in {entry.schedule for entry in system.entry_points}
    assert [setting.default for setting in system.settings if setting.name == "WIDE"] == [None]


def test_a_very_long_route_stays_as_it_is_written():
    assert plain_path("/:a(" * 5000, PathSyntax.COLONS) == "/:a(" * 5000
