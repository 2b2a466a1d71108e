"""What a server takes for a change, and what not."""

import sys
import threading

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.plugin.watcher import Watcher
from mkdocs_repoplan.project import open_project

FILES = {
    ".gitignore": "*.log\nlook/\nlocal/\n",
    "shop/cart.py": "",
    "look/page.md.jinja": "",
    "docs/a.md": "",
}


def watch(root):
    settings = Settings(templates="look", exclude=("vendor/",))
    return Watcher(open_project(root, settings, outputs=[root / "site"]), [root / "docs"])


def write(root, path, text="changed = 1\n"):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)


@pytest.mark.parametrize("commit", [True, False], ids=["git", "plain folder"])
def test_each_change_to_what_a_build_reads_is_seen_once(make_repo, commit):
    root = make_repo(FILES, commit=commit)
    watcher = watch(root)
    changes = {
        "edit": lambda: write(root, "shop/cart.py"),
        "addition": lambda: write(root, "shop/new/deep/till.py"),
        "rename": lambda: (root / "shop/cart.py").rename(root / "shop/basket.py"),
        "deletion": lambda: (root / "shop/basket.py").unlink(),
        "template that git ignores": lambda: write(root, "look/page.md.jinja"),
        "new template": lambda: write(root, "look/pages/overview.md.jinja"),
        "new plan": lambda: write(root, ".repoplan/plan.json"),
        "edited plan": lambda: write(root, ".repoplan/plan.json", "[]"),
        "prose": lambda: write(root, ".repoplan/prose/overview.json"),
    }
    for name, change in changes.items():
        change()
        assert watcher.has_changed(), name
        assert not watcher.has_changed(), name

    (root / "empty").mkdir()
    assert not any(watcher.has_changed() for _ in range(3))
    write(root, "empty/first.py")
    assert watcher.has_changed()


def test_a_commit_or_a_switch_is_seen_though_no_file_changes(make_repo, git):
    root = make_repo(FILES)
    watcher = watch(root)
    git(root, "switch", "-qc", "other")
    git(root, "commit", "-qm", "Nothing", "--allow-empty")
    assert watcher.has_changed()
    git(root, "status")
    assert not any(watcher.has_changed() for _ in range(2))
    git(root, "switch", "-q", "main")
    assert watcher.has_changed()


def test_what_no_build_reads_is_no_change(make_repo):
    root = make_repo(FILES)
    watcher = watch(root)
    for path in (
        ".repoplan/cache/graph.msgpack",
        ".repoplan/site/index.html",
        "site/index.html",
        "shop/run.log",
        "local/notes.py",
        "vendor/lent.py",
        "shop/__pycache__/cart.pyc",
        "docs/a.md",
    ):
        write(root, path)
        assert not watcher.has_changed(), path


def test_a_build_that_writes_to_the_cache_leads_to_no_new_listing(make_repo, monkeypatch):
    root = make_repo(FILES)
    write(root, ".repoplan/cache/graph.msgpack")
    watcher, listings = watch(root), []
    monkeypatch.setattr(watcher, "_relist", lambda: listings.append(1))
    watcher._next_listing = float("inf")
    write(root, ".repoplan/cache/system.msgpack")
    assert not watcher.has_changed() and not listings


def test_a_new_folder_amid_empty_ones_and_a_file_no_longer_ignored_are_seen(make_repo):
    root = make_repo(FILES | {"src/main/java/com/x/A.java": "", "local/b.py": ""})
    watcher = watch(root)
    assert not any(watcher.has_changed() for _ in range(2))
    write(root, "src/main/java/com/y/B.java")
    assert watcher.has_changed()
    assert not any(watcher.has_changed() for _ in range(3))
    write(root, ".gitignore", "look/\n")
    assert watcher.has_changed()
    write(root, "local/b.py")
    assert watcher.has_changed()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports changes")
def test_a_save_ends_the_pause_between_two_looks(make_repo, monkeypatch):
    for name, value in ("_SHORTEST_PAUSE", 3600), ("_LONGEST_PAUSE", 3600), ("_RECENT_FILES", 0):
        monkeypatch.setattr(f"mkdocs_repoplan.plugin.watcher.{name}", value)
    root, changed = make_repo(FILES), threading.Event()
    watcher = watch(root)
    watcher.start(changed.set, lambda: False)
    try:
        write(root, "shop/cart.py")
        assert changed.wait(60)
    finally:
        watcher.stop()
