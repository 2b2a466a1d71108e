"""`repoplan init` starts a site, or changes as little as it can."""

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

BOTH = "plugins:\n  - search\n  - repoplan\n"


def test_a_new_site_builds_from_a_fresh_clone(repoplan, shop, git, tmp_path):
    root = shop()
    assert repoplan(root / "shop", "init").exit_code == 0
    git(root, "add", "-A")
    git(root, "commit", "-m", "Add docs")
    git(tmp_path, "clone", str(root), "clone")
    config = load_config(str(tmp_path / "clone/mkdocs.yml"), strict=True)
    build(config)
    assert config.site_name == "The Shop"
    assert "Cart" in (tmp_path / "clone/site/assets/repoplan/search-index.js").read_text()


def test_a_new_site_is_not_built_over_the_projects_own_folders(repoplan, shop):
    theirs = {"site/guide.md": "# Guide\n", "_site/index.html": "<p>Ours</p>\n"}
    root = shop(theirs)
    assert "__site/" in repoplan(root, "init").stdout
    build(load_config(str(root / "mkdocs.yml"), strict=True))
    assert (root / "__site/wiki/index.html").is_file()
    assert {path: (root / path).read_text() for path in theirs} == theirs


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("site_name: !ENV [N, x]  # why\n", "site_name: !ENV [N, x]  # why\n" + BOTH),
        ("\ufeffa: é\nb: 1", "\ufeffa: é\nb: 1\n" + BOTH),
        ("---\na: !!python/name:x.y\n...\n", "---\na: !!python/name:x.y\n" + BOTH + "...\n"),
        ("plugins:\n\n# Look\ntheme: x\n", BOTH + "\n# Look\ntheme: x\n"),
        ("plugins: null\n", "plugins: \n  - search\n  - repoplan\n"),
        ("plugins:\n- a:\n    b: 1  # c\n\nx: 1\n", "plugins:\n- a:\n    b: 1  # c\n- repoplan\n\nx: 1\n"),
        ("plugins:\n    - a\n    # - b\n", "plugins:\n    - a\n    - repoplan\n    # - b\n"),
        ("plugins:\n  search: {}", "plugins:\n  search: {}\n  repoplan: {}\n"),
        ("plugins: [search, ]  # c\n", "plugins: [search, repoplan, ]  # c\n"),
        ("plugins: {search: {}}\n", "plugins: {search: {}, repoplan: {}}\n"),
        ("plugins: []\n", "plugins: [repoplan]\n"),
        ("INHERIT: base.yml\n", "INHERIT: base.yml\nplugins:\n  repoplan: {}\n"),
        ("a: |\n  text\n", "a: |\n  text\n" + BOTH),
        ("a: 1\nb: |\n  text", "a: 1\n" + BOTH + "b: |\n  text"),
        ("\ufeffb: >\n  text", "\ufeff" + BOTH + "b: >\n  text"),
        ("plugins:\n- a\n- b:\n    c: |\n      d", "plugins:\n- a\n- repoplan\n- b:\n    c: |\n      d"),
        ("plugins:\n- b: |+\n    # d\n\nx: 1\n", "plugins:\n- b: |+\n    # d\n\n- repoplan\nx: 1\n"),
        ("plugins: &p\n  - search\nx: *p\n", "plugins: &p\n  - search\n  - repoplan\nx: *p\n"),
        ("plugins: &p\n  search: {}\n", "plugins: &p\n  search: {}\n  repoplan: {}\n"),
        ("plugins: !!seq\n- a\n", "plugins: !!seq\n- a\n- repoplan\n"),
        ("x: &s search\nplugins: [*s]\n", "x: &s search\nplugins: [*s, repoplan]\n"),
        ("x: &s a\nplugins:\n- *s\n", "x: &s a\nplugins:\n- *s\n- repoplan\n"),
        ("plugins:\n- search:\nx: 1\n", "plugins:\n- search:\n- repoplan\nx: 1\n"),
        ("  a: 1\n  b: 2\n", "  a: 1\n  b: 2\n  plugins:\n    - search\n    - repoplan\n"),
        ("  plugins:\n  b: 2\n", "  plugins:\n    - search\n    - repoplan\n  b: 2\n"),
        ('{"a": 1}\n', '{"a": 1, "plugins": ["search", "repoplan"]}\n'),
    ],
)
def test_the_plugin_is_added_once_and_all_else_stays(repoplan, make_repo, before, after, newline):
    files = {"mkdocs.yml": before.replace("\n", newline), "base.yml": ""}
    if "INHERIT" in before:
        files["base.yml"] = "plugins: {search: {}}\n"
    root = make_repo(files, commit=False)
    for _ in range(2):
        assert repoplan(root, "init").exit_code == 0
        assert (root / "mkdocs.yml").read_bytes().decode() == after.replace("\n", newline)


@pytest.mark.parametrize("base", ["", "# Nothing yet\n", "site_name: Shop\n"])
def test_a_lone_inherit_line_stays(repoplan, make_repo, base):
    root = make_repo({"mkdocs.yml": "INHERIT: base.yml\n", "base.yml": base})
    assert repoplan(root, "init").exit_code == 0
    assert (root / "mkdocs.yml").read_text() == "INHERIT: base.yml\n" + BOTH


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_file_keeps_its_encoding(repoplan, make_repo, encoding):
    root = make_repo({"a.py": ""})
    (root / "mkdocs.yml").write_text("\ufeffsite_name: é\n", encoding)
    assert repoplan(root, "init").exit_code == 0
    assert (root / "mkdocs.yml").read_text(encoding) == "\ufeffsite_name: é\n" + BOTH


@pytest.mark.parametrize("text", ["INHERIT: base.yml\n", "x: &p [a]\nplugins: *p\n", "plugins: !ENV P\n"])
def test_a_file_that_cannot_be_edited_safely_is_left_alone(repoplan, make_repo, text):
    root = make_repo({"mkdocs.yml": text, "base.yml": "plugins: [macros]\n"})
    result = repoplan(root, "init")
    assert result.exit_code == 1
    assert "Add `repoplan` to its `plugins` yourself" in result.stderr
    assert (root / "mkdocs.yml").read_text() == text


def test_the_configured_docs_folder_is_created(repoplan, make_repo):
    root = make_repo({"mkdocs.yaml": "site_name: x\ndocs_dir: manual\n"})
    repoplan(root, "init")
    assert sorted(entry.name for entry in root.iterdir()) == [".git", "manual", "mkdocs.yaml"]
