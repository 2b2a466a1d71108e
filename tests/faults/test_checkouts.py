"""Every command works in every kind of checkout, and while its files come and go."""

import os
import shutil

import pytest

from mkdocs_repoplan.graph import build as graph_build
from mkdocs_repoplan.pages import writers
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.repo import inventory
from mkdocs_repoplan.site.build import WikiBuild


@pytest.mark.parametrize("kind", ["no git program", "no commit", "submodules", "shallow", "linked worktree"])
def test_a_checkout(lab, some, git, make_repo, tmp_path, kind):
    def check_out():
        root = lab.copy()
        other = root.with_name(f"{root.name}-other")
        if kind == "no commit":
            shutil.rmtree(root / ".git")
            git(root, "init")
        elif kind == "submodules":
            for name in ("present", "absent"):
                git(root, "-c", "protocol.file.allow=always", "submodule", "add", library, name)
            git(root, "commit", "-m", "Add submodules")
            git(root, "submodule", "deinit", "absent")
        elif kind == "shallow":
            git(root, "commit", "--allow-empty", "-m", "Second")
            git(root, "clone", "--depth=1", root.as_uri(), other)
        elif kind == "linked worktree":
            git(root, "worktree", "add", other)
        return other if other.exists() else root

    def hinder():
        if kind == "no git program":
            os.environ["PATH"] = str(tmp_path / "nothing")

    library = make_repo({"library.py": "def lend():\n    pass\n"}, name="library")
    for name in some(lab.commands, 0) or some(["plan", "graph", "impact"], 1):
        root, clean = check_out(), lab.clean(name)
        before = lab.shown(root)
        lacks_git = name in ("apply", "diff") and kind in ("no git program", "no commit")
        lacks_base = name == "diff" and kind == "shallow"
        ended = lab.run(root, name, hinder=hinder, status=(1 if lacks_git or lacks_base else clean.status,))
        if lacks_base:
            assert "Error: " in ended.log and "HEAD~" in ended.log
        elif lacks_git:
            assert "Error: " in ended.log and kind.split()[1] in ended.log
        elif kind != "submodules":
            lab.assert_as_clean(root, name, ended)
            assert lab.shown(root) - before == lab.shown(clean.root)
        elif name == "graph":
            assert "present/library.py::lend" in ended.out


STAGES = {
    "inventory": (inventory, "_manifests"),
    "graph": (graph_build, "update_graph"),
    "system": (Run.system, "func"),
    "pages": (writers, "write_pages"),
    "rendering": (WikiBuild, "set_urls"),
    "sources": (WikiBuild, "write_assets"),
}
EDITS = {
    "vanishes": lambda file: file.unlink(),
    "changes": lambda file: file.write_text("def other():\n    pass\n"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_run_shows_the_files_as_they_were_when_it_read_them(lab, some, edit):
    cases = [(name, stage) for name in lab.commands if name != "apply" for stage in list(STAGES)[:2]]
    cases += [(name, stage) for name in ("write", "export") for stage in list(STAGES)[2:4]]
    cases += [("build", stage) for stage in list(STAGES)[2:]]
    for name, stage in some(cases, 0) or [("export" if edit == "vanishes" else "write", "inventory")]:
        root = lab.copy()
        files = {file: file.read_bytes() for file in [*root.rglob("*.py"), root / "README.md"]}

        def hinder(place=STAGES[stage], files=files):
            work = getattr(*place)

            def edit_first(*given, **named):
                for file in filter(os.path.exists, files):
                    EDITS[edit](file)
                return work(*given, **named)

            setattr(*place, edit_first)

        ended = lab.run(root, name, hinder=hinder)
        for file, content in files.items():
            file.write_bytes(content)
        lab.assert_as_clean(root, name, ended)
        # Nor has the cache got the new text under the old one's name.
        assert lab.run(root, "graph").out == lab.clean("graph").out


def test_pictures_that_vanish_are_left_out(lab, some):
    for name in some(["build", "mkdocs", "export", "mcp"], 0) or ["export"]:
        root = lab.copy()

        def hinder(root=root, read=inventory._manifests):
            pictures = root / "logo.png", root / "map.svg"
            inventory._manifests = lambda taken: [file.unlink() for file in pictures] and read(taken)

        ended = lab.run(root, name, hinder=hinder)
        assert name == "mcp" or "logo.png vanished" in ended.log


def test_a_file_that_vanishes_between_the_listing_and_the_reading_is_skipped(make_repo, monkeypatch):
    root, take = make_repo({"a.py": "", "b.py": ""}), inventory.take_listing

    def list_and_delete(*given, **named):
        listing = take(*given, **named)
        (root / "b.py").unlink()
        return listing

    monkeypatch.setattr(inventory, "take_listing", list_and_delete)
    taken = inventory.take_inventory(root)
    assert (list(taken.files), [skipped.path for skipped in taken.skipped]) == (["a.py"], ["b.py"])
