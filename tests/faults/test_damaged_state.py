"""A damaged cache changes no result. Damaged state is named, and nothing in it is lost."""

import os
import shutil

import pytest

DAMAGES = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "conflicted": lambda content: b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> other\n" % (content, content),
}
# The command that writes each kind of file, and those that read it.
STATE = {
    ".repoplan/plan.json": ("write", "check build mkdocs export plan write impact fix-plan mcp"),
    ".repoplan/prose/overview/*.json": ("write", "check build mkdocs export write mcp"),
    ".repoplan/accepted.json": ("check", "check"),
    ".repoplan/site/.repoplan-site": ("build", "build"),
    "shop/.pi-map.md": ("map", "map mcp"),
    "wiki/.repoplan-export.json": ("export", "export graph"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_every_file_of_the_cache(lab, some, damage):
    quick = {"empty": "diff", "truncated": "write", "conflicted": "flow"}
    for name in some(sorted({*lab.commands} - {"apply"}), 0) or [quick[damage]]:
        root = lab.copy(lab.clean(name).root)
        # MkDocs' site is a cache too, with its record of copies. In ours, a changed file stops the build.
        for folder in (".repoplan/cache", "site"):
            for file in filter(lambda file: file.is_file(), (root / folder).rglob("*")):
                file.write_bytes(DAMAGES[damage](file.read_bytes()))
        lab.assert_as_clean(root, name)
        assert lab.shown(root) == lab.shown(lab.clean(name).root)
        assert not lab.server.requests


@pytest.mark.parametrize("origin", ["other files", "another name"])
def test_a_cache_whose_files_are_whole_but_belong_elsewhere(lab, some, origin):
    for name in some(["build", "export", "system", "flow", "diff", "mcp"], 0) or [
        "export" if origin == "other files" else "diff"
    ]:
        root = lab.copy(lab.clean(name).root)
        cache = root / ".repoplan/cache"
        if origin == "other files":
            other = lab.copy(root)
            (other / "web/models.py").write_text("")
            lab.run(other, name)
            shutil.copytree(other / ".repoplan/cache", cache, dirs_exist_ok=True)
        else:
            files = sorted(cache.glob("*.msgpack"))
            contents = [file.read_bytes() for file in files]
            for file, content in zip(files, contents[1:] + contents[:1], strict=True):
                file.write_bytes(content)
        lab.assert_as_clean(root, name)


@pytest.mark.skipif(not os.environ.get("REPOPLAN_ALL_FAULTS"), reason="scripts/try-faults runs this")
@pytest.mark.parametrize("pattern", ["*.json", "*/*.json"])
def test_the_records_of_apply(lab, git, pattern):
    for damage in DAMAGES.values():
        lab.run(root := lab.copy(), "apply", status=(1,))
        branches, [file] = git(root, "for-each-ref"), (root / ".git/repoplan").glob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        ended = lab.run(root, "apply", status=(1,))
        assert set(branches.splitlines()) <= set(git(root, "for-each-ref").splitlines())
        assert "Error: " not in ended.log or file.name in ended.log


@pytest.mark.parametrize("pattern", STATE)
def test_each_kind_of_state(lab, some, pattern):
    writer, readers = STATE[pattern][0], STATE[pattern][1].split()
    cases = [(damage, name) for damage in DAMAGES for name in readers]
    for damage, name in some(cases, 0) or [(damage, readers[0]) for damage in some(DAMAGES, 1)]:
        root = lab.copy(lab.clean(writer).root)
        file = min(root.glob(pattern))
        file.write_bytes(damaged := DAMAGES[damage](file.read_bytes()))
        ended, case = lab.run(root, name, status=(0, 1)), (damage, name)
        if file.name == ".pi-map.md" and name == "map" and damage != "conflicted":
            lab.assert_as_clean(root, name, ended)
            assert not [request.prompt for request in lab.server.requests]
        elif damaged:
            # It is left as it is, or set aside.
            assert damaged in lab.files(root).values(), case
            assert name in ("impact", "fix-plan", "mcp") or file.name in ended.out + ended.log, (case, ended)
        assert not ended.status or name in ("check", "write", "map", "export", writer), (case, ended)
