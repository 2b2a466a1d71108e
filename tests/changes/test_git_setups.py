"""`impact` and `apply` in unusual checkouts: links, conversions, LFS, submodules, partial clones."""

import json
import os
import shutil

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.changes.worktree import open_worktree
from mkdocs_repoplan.cli.group import group

PRICE = "def price(item):\n    return item\n"
EDITED = PRICE.replace("return item", "return 0")
BODY = {("body", "price.py::price")}
needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")


@pytest.fixture
def repoplan(monkeypatch):
    def call(root, *arguments):
        monkeypatch.chdir(root)
        return CliRunner().invoke(group, arguments, catch_exceptions=False)

    return call


@pytest.fixture
def changes(repoplan):
    def call(root, rev="HEAD"):
        result = repoplan(root, "impact", "--json", "--diff", rev)
        assert result.exit_code == 0, result.output
        return {(change["kind"], change["id"]) for change in json.loads(result.stdout)["changes"]}

    return call


@pytest.fixture
def check_out(git):
    """Commit everything, and have git write all files anew, as it does in a clone."""

    def call(root):
        git(root, "add", "--all")
        git(root, "commit", "--allow-empty", "-m", "More")
        for path in git(root, "ls-files").splitlines():
            (root / path).unlink()
        git(root, "checkout", "--", ".")
        assert not git(root, "status", "--porcelain")

    return call


@pytest.mark.parametrize("target", ["lib/", "./lib", "lib//a.py", "lib/.", "nowhere/"])
@pytest.mark.parametrize("symlinks", ["true", "false"])
def test_a_link_is_compared_by_its_exact_target(make_repo, git, check_out, changes, target, symlinks):
    root = make_repo({"lib/a.py": PRICE})
    (root / "link").symlink_to(target)
    git(root, "add", "link")
    git(root, "config", "core.symlinks", symlinks)
    check_out(root)
    assert not changes(root)
    (root / "link").unlink()
    (root / "link").symlink_to("other")
    assert changes(root) == {("unparsed", "link")}


ROT13 = "tr a-z n-za-m"
CONVERSIONS = {
    "autocrlf": ("", {"core.autocrlf": "true"}),
    "eol": ("* text eol=crlf", {}),
    "ident": ("* ident", {}),
    "encoding": ("*.txt working-tree-encoding=IBM037", {}),
    "filter": ("* filter=x", {"filter.x.clean": ROT13, "filter.x.smudge": ROT13}),
}


@pytest.mark.parametrize("name", CONVERSIONS)
def test_what_a_checkout_converts_is_no_change(make_repo, git, changes, name):
    text = 'ID = "$Id$"\nname = 1\n'
    paths = "a.py", "notes.txt", "logo.svg", "app.min.js", "deploy.pem"
    root = make_repo(dict.fromkeys(paths, text))
    attributes, settings = CONVERSIONS[name]
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/attributes").write_text(attributes)
    for setting in settings.items():
        git(root, "config", *setting)
    for path in paths:
        (root / path).unlink()
    git(root, "checkout", "--", ".")
    assert not git(root, "status", "--porcelain")
    assert any((root / path).read_bytes() != text.encode() for path in paths)
    assert not changes(root)
    (root / "logo.svg").write_bytes((root / "logo.svg").read_bytes() + b" ")
    assert changes(root) == {("unparsed", "logo.svg")}


def test_modes_and_files_that_git_overlooks_are_no_change(make_repo, git, changes):
    root = make_repo(dict.fromkeys(["price.py", "local.py", "gone.py", "far/a.py"], PRICE))
    git(root, "config", "core.fileMode", "false")
    (root / "price.py").chmod(0o755)
    git(root, "sparse-checkout", "set", "near")
    git(root, "update-index", "--assume-unchanged", "local.py", "gone.py")
    (root / "local.py").write_text(EDITED)
    (root / "gone.py").unlink()
    assert not git(root, "status", "--porcelain") and not changes(root)


def test_a_submodule_changes_by_its_edits_and_its_commit(make_repo, git, changes):
    library = make_repo({"price.py": PRICE, "logo.png": b"\0"}, name="library")
    root = make_repo({"a.py": "a = 1\n"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "part")
    git(root, "commit", "-m", "Add a submodule")
    assert not changes(root)
    (root / "part/price.py").write_text(EDITED)
    assert changes(root) == {("body", "part/price.py::price")}
    git(root / "part", "commit", "-am", "Edit")
    assert changes(root) == {("unparsed", "part")}
    git(root, "submodule", "deinit", "--force", "part")
    assert not changes(root)


@pytest.fixture
def in_lfs(make_repo, git, check_out):
    root = make_repo({"price.py": PRICE})
    git(root, "lfs", "install", "--local", "--skip-repo")
    (root / ".gitattributes").write_text("*.png filter=lfs -text\n*.csv filter=lfs -text\n")
    (root / "logo.png").write_bytes(b"\0one")
    (root / "rates.csv").write_text("a,1\n")
    check_out(root)
    return root


@needs_lfs
def test_a_file_in_lfs_is_compared_by_its_content(in_lfs, changes):
    assert not changes(in_lfs)
    for path in ("logo.png", "rates.csv"):
        os.utime(in_lfs / path, (1, 1))
    assert not changes(in_lfs)
    (in_lfs / "logo.png").write_bytes(b"\0two")
    (in_lfs / "rates.csv").write_text("a,2\n")
    assert changes(in_lfs) == {("unparsed", "logo.png"), ("unparsed", "rates.csv")}


@needs_lfs
def test_a_worktree_has_the_lfs_files_that_were_downloaded_and_needs_no_others(in_lfs, git):
    for file in (in_lfs / ".git/lfs/objects").rglob("*"):
        if file.is_file() and file.read_bytes() == b"\0one":
            file.unlink()
    with open_worktree(in_lfs, "x") as tree:
        assert (tree.top / "logo.png").read_text().startswith("version https://git-lfs")
        assert (tree.top / "rates.csv").read_text() == "a,1\n"
        with tree.at(git(in_lfs, "rev-parse", "HEAD~")):
            assert not (tree.top / "rates.csv").exists()
        (tree.top / "rates.csv").write_text("spoilt")
        assert list(tree.reset(tree.head)) == [tree.top / "rates.csv"]
        assert (tree.top / "rates.csv").read_text() == "a,1\n"
        assert not git(tree.top, "status", "--porcelain", "--ignored")


@pytest.fixture
def partial_clone(make_repo, git, tmp_path):
    """Clone a repository of two commits, leaving the first one's objects on the remote."""

    def clone(*options):
        origin = make_repo({"price.py": PRICE, "far/a.py": "a = 1\n"}, name="origin")
        (origin / "price.py").write_text(EDITED)
        git(origin, "commit", "-am", "Edit")
        git(origin, "config", "uploadpack.allowFilter", "true")
        git(tmp_path, "clone", *options, origin.as_uri(), "clone")
        return tmp_path / "clone"

    return clone


@pytest.mark.parametrize("options", ["--filter=blob:none", "--filter=tree:0", "--filter=blob:none --sparse"])
def test_a_partial_clone_fetches_the_old_files(partial_clone, changes, options):
    root = partial_clone(*options.split())
    assert not changes(root)
    assert changes(root, "HEAD~") == BODY


def test_a_worktree_of_a_partial_clone_can_show_an_earlier_commit(partial_clone, git):
    root = partial_clone("--filter=blob:none")
    with open_worktree(root, "x") as tree, tree.at(git(root, "rev-parse", "HEAD~")):
        assert (tree.top / "price.py").read_text() == PRICE


def test_no_fetch_runs_a_program_of_the_clones_own_and_the_advice_works(
    partial_clone, git, repoplan, changes
):
    root = partial_clone("--filter=blob:none")
    git(root, "config", "remote.origin.uploadpack", f"touch '{root}/.git/ran'; git-upload-pack")
    refusal = repoplan(root, "impact", "--diff", "HEAD~").stderr
    assert "uploadpack" in refusal and not (root / ".git/ran").exists()
    git(root, *refusal.partition("Run `git ")[2].partition("`")[0].split())
    assert changes(root, "HEAD~") == BODY


@pytest.mark.parametrize("command", ["impact --diff HEAD", "apply --diff HEAD", "apply price", "fix-plan 7"])
def test_a_repository_that_git_refuses_gets_gits_advice(
    make_repo, repoplan, monkeypatch, model_server, command
):
    root = make_repo({"price.py": PRICE}, remote="https://github.com/acme/shop")
    monkeypatch.setenv("REPOPLAN_LLM_BASE_URL", model_server.url)
    monkeypatch.setenv("GITHUB_API_URL", model_server.url)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    result = repoplan(root, *command.split())
    error = result.stderr.rpartition("Error:")[2]
    assert result.exit_code == 1 and f"--add safe.directory {root}" in error
