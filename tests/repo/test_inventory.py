"""Which files are used, which are skipped, and what git says about them."""

import logging
import os
import subprocess
import sys

import pytest

from mkdocs_repoplan.errors import RepositoryError, SettingsError
from mkdocs_repoplan.repo.file_reader import MAX_BYTES
from mkdocs_repoplan.repo.git import find_root
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.listing import take_listing
from mkdocs_repoplan.repo.model import DocumentKind

with_and_without_git = pytest.mark.parametrize("commit", [True, False], ids=["git", "plain"])


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def reasons(inventory):
    return {entry.path: entry.reason for entry in inventory.skipped}


def committed(root):
    return {path: file.committed for path, file in take_inventory(root).files.items()}


@with_and_without_git
def test_ignored_files_are_neither_read_nor_named(make_repo, commit):
    ignores = {".gitignore": "*.log\nlocal/\n!\n", "a/.gitignore": "!keep.log\n/b.py\n"}
    others = dict.fromkeys(["x.log", "local/n.py", "a/keep.log", "a/b.py", "a/c/b.py"], "1\n")
    root = make_repo(ignores | others, commit=commit)
    inventory = take_inventory(root)
    assert list(inventory.files) == take_listing(root).paths == [*ignores, "a/c/b.py", "a/keep.log"]
    assert inventory.skipped == ()


@with_and_without_git
def test_installed_packages_are_one_line_each(make_repo, commit):
    root = make_repo({"env/settings.py": ""}, commit=commit)
    write(root, dict.fromkeys(["py/pyvenv.cfg", "py/lib/site-packages/a.py", "web/node_modules/a/b.js"], ""))
    inventory = take_inventory(root)
    assert list(inventory.files) == ["env/settings.py"]
    assert reasons(inventory) == dict.fromkeys(["py/", "web/node_modules/"], "installed packages")


@with_and_without_git
def test_output_leaves_no_trace(make_repo, commit):
    root = make_repo({"a.py": "", "sitemap/b.py": ""}, commit=commit)
    before = take_inventory(root, outputs=[root / "site", root, root.parent])
    ours = [".repoplan/plan.json", "x/.pi-map.md", "graphify-out/a", "_readthedocs/a", "__pycache__/a.pyc"]
    write(root, dict.fromkeys([*ours, "site/a.js", "old/.repoplan-site", "old/sitemap.xml"], ""))
    assert take_inventory(root, outputs=[root / "site"]) == before
    assert list(before.files) == ["a.py", "sitemap/b.py"]


def test_exclusions_are_listed_and_a_bad_one_is_explained(make_repo):
    root = make_repo({"gen/a.py": "", "gen/b.py": "", "c.py": ""})
    inventory = take_inventory(root, ["gen/", "!gen/b.py", "./c.py"])
    assert reasons(inventory) == dict.fromkeys(["c.py", "gen/a.py"], "excluded in the settings")
    with pytest.raises(SettingsError, match="exclude"):
        take_inventory(root, ["!"])
    with pytest.raises(RepositoryError, match="not a folder"):
        take_inventory(root / "missing")


def test_what_cannot_be_used_is_skipped_with_the_reason(make_repo):
    expected = {
        "blob.py": (b"\0\1", "binary"),
        "huge.py": ("#" * (MAX_BYTES + 1), "larger than 2 MB"),
        "bundle.js": ("a=1;" * 2000, "minified"),
        "a.min.css": ("a{}", "minified"),
        "logo.PNG": ("", "image"),
        "model.bin": ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ".env.production": ("A=1", "may hold secrets"),
        "gone.py": ("", "deleted, or outside the sparse checkout"),
        "pipe.py": ("", "not a readable regular file"),
    }
    root = make_repo({path: content for path, (content, _) in expected.items()})
    (root / "gone.py").unlink()
    (root / "pipe.py").unlink()
    os.mkfifo(root / "pipe.py")
    inventory = take_inventory(root)
    assert reasons(inventory) == {path: reason for path, (_, reason) in expected.items()}
    assert (inventory.files, inventory.images) == ({}, {"logo.PNG"})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@with_and_without_git
def test_odd_names_are_used_or_printable(make_repo, commit):
    root = make_repo(dict.fromkeys(['支付/é "x".py', "caf\udce9.py", "a\nb.py"], ""), commit=commit)
    inventory = take_inventory(root)
    assert list(inventory.files) == ['支付/é "x".py']
    assert list(reasons(inventory)) == ["a\\x0ab.py", "caf\\xe9.py"]


@with_and_without_git
def test_links_are_never_followed(make_repo, tmp_path, commit):
    root = make_repo({".gitignore": "local.py\n", "local.py": "1", "pkg/README.md": "# A\n"}, commit=commit)
    write(tmp_path, {"outside.py": "1"})
    links = {
        "out.py": "../outside.py",
        "loop": "loop",
        "here": ".",
        "a.py": "local.py",
        "README.md": "pkg/README.md",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    inventory = take_inventory(root)
    assert list(inventory.files) == [".gitignore", "pkg/README.md"]
    assert set(reasons(inventory)) == set(links)
    assert "local.py" not in repr(inventory.skipped) and "outside.py" not in repr(inventory.skipped)
    assert inventory.documents == {DocumentKind.README: "pkg/README.md"}


def test_a_tracked_folder_that_became_a_link_is_not_read(make_repo, tmp_path):
    root = make_repo({"pkg/a.py": "1"})
    (root / "pkg").rename(tmp_path / "elsewhere")
    (root / "pkg").symlink_to(tmp_path / "elsewhere")
    assert reasons(take_inventory(root))["pkg/a.py"] == "behind a symbolic link"


def test_committed_means_the_same_lines_as_in_the_commit(make_repo, git):
    root = make_repo(dict.fromkeys(["same", "crlf", "edited", "staged"], "a\n"))
    write(root, {"crlf": "a\r\n", "edited": "b\n", "staged": "b\n", "new": "a\n"})
    git(root, "add", "staged")
    assert committed(root) == {"same": True, "crlf": True, "edited": False, "staged": False, "new": False}


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_before_and_after_the_first_commit(make_repo, git, object_format):
    root = make_repo({"a.py": "1\n"}, commit=False)
    git(root, "init", f"--object-format={object_format}")
    git(root, "add", "a.py")
    assert (take_inventory(root).commit, committed(root)) == (None, {"a.py": False})
    git(root, "commit", "-m", "Start")
    assert (take_inventory(root).commit, committed(root)) == (git(root, "rev-parse", "HEAD"), {"a.py": True})


def test_a_subfolder_belongs_to_its_repository_unless_that_ignores_it(make_repo):
    root = make_repo(
        {".gitignore": "tmp/\n", "app/a.py": "1", "tmp/x/b.py": "1"}, remote="git@github.com:o/r"
    )
    inside, ignored = take_inventory(root / "app"), take_inventory(root / "tmp/x")
    assert (inside.prefix, committed(root / "app")) == ("app/", {"a.py": True})
    assert (list(ignored.files), ignored.commit, ignored.remote) == (["b.py"], None, None)
    assert (find_root(root / "app"), find_root(root / "tmp/x")) == (root, root / "tmp/x")


def test_submodules_and_linked_worktrees(make_repo, git, tmp_path):
    root, library = make_repo({"a.py": "1"}), make_repo({"b.py": "1"}, name="library")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    git(root, "commit", "-m", "Add")
    git(root, "worktree", "add", "second")
    assert committed(root) == {".gitmodules": True, "a.py": True, "lib/b.py": False}
    assert reasons(take_inventory(root)) == {"second/": "another git repository"}
    assert committed(root / "second") == {".gitmodules": True, "a.py": True}
    assert reasons(take_inventory(root / "second")) == {"lib/": "submodule that is not checked out"}


def test_a_hooks_variables_do_not_redirect_git(make_repo, monkeypatch):
    root, other = make_repo({"a.py": "1"}), make_repo({"b.py": "1"}, name="other")
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    assert committed(root) == {"a.py": True}
    assert os.environ["GIT_DIR"] == str(other / ".git")


def test_the_repositorys_configuration_runs_nothing(make_repo, git, tmp_path):
    root = make_repo({".gitattributes": "* filter=x\n", "a.py": "1"})
    for key in ("core.fsmonitor", "filter.x.clean"):
        git(root, "config", key, f"touch {tmp_path}/ran #")
    write(root, {"a.py": "2"})
    assert "a.py" in take_inventory(root).files
    assert not (tmp_path / "ran").exists()
    git(root, "status")
    assert (tmp_path / "ran").exists()


def test_a_folder_that_git_refuses_is_read_as_a_plain_one(make_repo, monkeypatch, caplog):
    root = make_repo({".gitignore": "/app/local.py\n", "app/a.py": "1", "app/local.py": "1"})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with caplog.at_level(logging.INFO):
        assert committed(root / "app") == {"a.py": False}
    assert "safe.directory" in caplog.text


def test_no_git_program_is_needed(make_repo):
    root = make_repo({"a.py": "1"})
    code = (
        "import pathlib, mkdocs_repoplan.repo.inventory as i; print(*i.take_inventory(pathlib.Path()).files)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=root, env={"PATH": ""}, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("a.py\n", "")


@pytest.mark.parametrize(
    ("topic", "best", "worse"),
    [
        (DocumentKind.README, "Readme.rst", [".github/README.md", "README.zh.md", "pkg/README.md"]),
        (DocumentKind.CHANGELOG, "docs/Release-Notes.md", ["changes.py", "docs/api/history.md"]),
        (DocumentKind.CHANGELOG, "NEWS", ["docs/changelog.rst"]),
        (DocumentKind.SECURITY, ".github/SECURITY.md", ["docs/topics/security.txt"]),
        (DocumentKind.CONTRIBUTING, "doc/dev/contributing/index.rst", ["vendor/a/CONTRIBUTING.md"]),
        (DocumentKind.INSTALLATION, "docs/source/install.rst", ["install.sh"]),
    ],
)
def test_usual_documents_are_found(make_repo, topic, best, worse):
    root = make_repo(dict.fromkeys([best, *worse], "Text\n"), commit=False)
    assert take_inventory(root).documents == {topic: best}


def test_exported_files_are_left_out_but_not_their_neighbours(make_repo):
    manifests = {"docs/.repoplan-export.json": '{"files": {"a.md": ""}}', ".repoplan-export.json": "<<<<<<<"}
    root = make_repo(manifests | {"docs/a.md": "# A\n", "docs/mine.md": "# Mine\n", "a.md": "# A\n"})
    assert list(take_inventory(root).files) == ["a.md", "docs/mine.md"]
