"""What can be shown of Windows on any system: its file names, its line endings and its drives.

CI also runs `mypy --platform win32`, and test_rules.py watches for text in the system's own encoding.
"""

import json
import re
from pathlib import PureWindowsPath

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.cli.clone import parse_remote
from mkdocs_repoplan.cli.group import group

CODE = '"""Part {0}."""\n\n\ndef open_{0}(order):\n    """Take an order."""\n    return len(order) + 1\n'
SLUGS = ("aux", "con", "com1", "home")
PAGES = [{"slug": slug, "files": [f"shop/part_{slug}.py"]} for slug in SLUGS]
FILES = {
    "README.md": "# Shop\n\nSells things to people who want to have them.\n",
    "docs/index.md": "# Hello\n\nSee [this](code:open_aux).\n",
    "mkdocs.yml": json.dumps({"site_name": "Shop", "plugins": [{"repoplan": {"pages": PAGES}}]}),
    **{f"shop/part_{slug}.py": CODE.format(slug) for slug in SLUGS},
}
WORDS = "This part hands the order on, so that its callers need not know how that is done."


def answer(request):
    if request.name.startswith("map_"):
        return {"purpose": WORDS, "concepts": ["orders"], "role": WORDS, "architecture": WORDS}
    return request.prose(WORDS)


@pytest.fixture
def repoplan(monkeypatch):
    def call(folder, *lines):
        monkeypatch.chdir(folder)
        for line in lines:
            result = CliRunner().invoke(group, line, catch_exceptions=False)
            assert result.exit_code == 0, (line, result.output)

    return call


@pytest.fixture
def root(make_repo, repoplan, model_server, monkeypatch):
    """A repository with all the state that is made to be committed."""
    root = make_repo(FILES, remote="https://github.com/acme/shop")
    model_server.answer = answer
    (root / ".repoplan").mkdir()
    (root / ".repoplan/plan.json").write_text(json.dumps([{"slug": "overview", "files": ["README.md"]}]))
    model = f"--llm-base-url {model_server.url}"
    repoplan(root, f"write {model}", f"map init {model}", "check --accept", "export wiki --github-wiki")
    return root


def test_every_file_that_we_write_can_be_stored_on_windows(root, repoplan):
    repoplan(root, "build --strict -d site")
    names = [file.relative_to(root).as_posix() for file in root.rglob("*") if ".git" not in file.parts]
    assert all(any(f"{place}/aux" in name for name in names) for place in ("prose", "wiki", "site/wiki"))
    # The pattern is of the characters and endings that Windows refuses, and of its devices.
    refused = re.compile(r'(?i)[<>:"\\|?*]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)')
    assert not [name for name in names if refused.search(name)]
    assert len(set(map(PureWindowsPath, names))) == len(names)


def test_a_checkout_with_windows_line_endings_finds_its_state_current(root, repoplan, git, model_server):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Explain")
    git(root.parent, "clone", "-q", "-c", "core.autocrlf=true", root, "clone")
    clone = root.parent / "clone"
    git(clone, "remote", "set-url", "origin", "https://github.com/acme/shop")
    assert all(b"\r\n" in (clone / name).read_bytes() for name in ("shop/part_aux.py", "shop/.pi-map.md"))
    model_server.requests.clear()
    model = f"--llm-base-url {model_server.url}"
    repoplan(clone, "check", "plan --check", "map validate", f"write {model}", f"map init {model}")
    assert (model_server.requests, git(clone, "status", "--porcelain")) == ([], "")
    repoplan(clone, "export wiki --github-wiki")
    assert "github.com/acme/shop/blob/" in (clone / "wiki/aux_.md").read_text("utf-8")


@pytest.mark.parametrize("path", [r"C:\code\shop", "C:/code/shop", "c:shop", r"\\server\share\shop"])
def test_a_drive_is_not_taken_for_a_host(path):
    assert parse_remote(path) is None
