"""What a user keeps back stays out of every wiki, however the command is called."""

import json
import os
import subprocess
import sys

import pytest

PRIVATE = "the-hidden-formula"
INTERNAL = {"shop/internal/prices.py": f'def margin():\n    """Is {PRIVATE}."""\n'}
SOURCE = {"shop/till.py": f"def ring():\n    return '{PRIVATE}'\n"}
GUIDE = f"# Installation\n\nAsk for {PRIVATE} first.\n\n```sh\npip install shop\n```\n"
EXTENSION = 'extensions = ["mkdocs_repoplan.sphinx"]\n'


def mkdocs_yml(options="", more=""):
    return f"site_name: Shop\n{more}\nplugins:\n  - repoplan: {{{options}}}\n"


def holds(folder, text=PRIVATE):
    assert any(folder.iterdir())
    return any(file.is_file() and text.encode() in file.read_bytes() for file in folder.rglob("*"))


@pytest.fixture
def publishes(repoplan, tmp_path):
    """Run a command that writes a wiki, and say whether that holds the private text."""
    folders = (tmp_path / f"out-{number}" for number in range(100))

    def run(root, command, *arguments):
        out = next(folders)
        result = repoplan(root, command, *arguments, *(["-d", out] if command == "build" else [out]))
        assert result.exit_code == 0, result.stderr
        assert holds(out, "Cart")
        return holds(out)

    return run


def run_host(root, *command):
    return subprocess.run([sys.executable, "-m", *command], cwd=root, capture_output=True, text=True)


def test_with_no_setting_all_of_it_is_published(publishes, shop):
    for number, files in enumerate([INTERNAL, SOURCE, {"docs/installation.md": GUIDE}]):
        root = shop(files, name=f"repo-{number}")
        assert publishes(root, "build") and publishes(root, "export")


@pytest.mark.parametrize(
    ("config", "page"),
    [
        ("exclude_docs: installation.md", GUIDE),
        ("draft_docs: |\n  # Not yet\n  /install*.md", GUIDE),
        ("exclude_docs: !ENV [UNSET_IN_TESTS, '*.md']", GUIDE),
    ],
)
def test_a_page_that_mkdocs_leaves_out_is_no_wiki_page(publishes, repoplan, shop, config, page):
    root = shop({"mkdocs.yml": mkdocs_yml(more=config), "docs/installation.md": page})
    assert not publishes(root, "build") and not publishes(root, "export")
    assert "docs/installation.md (not in the wiki: " in repoplan(root, "scan").stdout
    assert run_host(root, "mkdocs", "build", "--strict").returncode == 0
    assert not holds(root / "site/wiki") and not holds(root / "site/assets")
    assert repoplan(root, "plan", "--check").exit_code == 0


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "exclude_docs: installation.md"},
        {"mkdocs.yml": "plugins: [{exclude: {glob: ['inst*']}}]"},
        {"docs/conf.py": "exclude_patterns = ['install*']"},
        {"docs/conf.py": "include_patterns = ['index.rst']"},
        {"conf.py": "exclude_patterns = ['docs', 'shop']"},
    ],
)
def test_a_site_without_our_plugin_keeps_its_pages_back_too(publishes, shop, files):
    assert not publishes(shop(files | {"docs/installation.md": GUIDE}), "build")


def test_a_draft_is_kept_back_only_where_a_blog_leaves_it_out(publishes, shop):
    draft = f"---\r\ndraft: true\r\n---\r\n{GUIDE}"
    root = shop({"mkdocs.yml": "plugins: [search]", "docs/posts/installation.md": draft})
    assert publishes(root, "build")
    (root / "mkdocs.yml").write_text("plugins: [{blog: {blog_dir: .}}]")
    assert not publishes(root, "build")


def test_sphinx_keeps_an_excluded_page_out_of_the_wiki(repoplan, shop):
    conf = EXTENSION + "exclude_patterns = ['drafts']\n"
    root = shop({"docs/conf.py": conf, "docs/index.rst": "Shop\n====\n", "docs/drafts/install.md": GUIDE})
    assert run_host(root, "sphinx", "-W", "docs", "../out").returncode == 0
    assert holds(root.parent / "out", "Cart") and not holds(root.parent / "out")
    assert repoplan(root, "plan", "--check").exit_code == 0


def test_an_untracked_file_is_left_out_until_it_is_staged(publishes, repoplan, shop, git, model_server):
    root = shop()
    (root / "shop/scratch.py").write_text(f'def scratch():\n    """Is {PRIVATE}."""\n')
    assert not publishes(root, "build") and not publishes(root, "export")
    assert "leaves out 1 file that git does not track" in repoplan(root, "build").stderr
    repoplan(root, "write", "--llm-base-url", model_server.url, "--llm-model", "any")
    assert model_server.requests and "scratch" not in json.dumps([r.body for r in model_server.requests])
    assert not holds(root / ".repoplan/site", "scratch.py")
    assert "scratch" not in (root / ".repoplan/plan.json").read_text()
    assert "scratch" in repoplan(root, "impact", "--diff", "HEAD").stdout
    git(root, "add", "shop/scratch.py")
    assert publishes(root, "build")


def test_untracked_files_stay_out_where_git_refuses_the_folder(publishes, shop, monkeypatch):
    root = shop()
    (root / "shop/scratch.py").write_text(f'"""Is {PRIVATE}."""\n')
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert not publishes(root, "build")


def test_a_damaged_index_stops_the_build(repoplan, shop):
    root = shop()
    (root / ".git/index").write_bytes(b"DIRC" + b"?" * 50)
    result = repoplan(root, "build")
    assert (result.exit_code, "Cannot tell which files" in result.stderr) == (1, True)


def test_a_folder_of_which_git_knows_nothing_is_built_whole(publishes, shop, git):
    root = shop(INTERNAL, commit=False)
    assert publishes(root, "build")
    git(root, "init", "-q")
    assert publishes(root, "build")


@pytest.mark.parametrize("commit", [True, False], ids=["git", "plain"])
def test_building_a_subfolder_obeys_the_settings_above_it(publishes, shop, commit):
    config = mkdocs_yml("exclude: [shop/internal/, /docs/], publish_source: false")
    root = shop(INTERNAL | SOURCE | {"mkdocs.yml": config}, commit=commit)
    assert not publishes(root, "build", "shop")
    assert not publishes(root / "shop", "build", ".")


@pytest.mark.parametrize("pattern", ["shop/internal/", "/internal/"])
def test_a_named_file_is_obeyed_for_a_subfolder(publishes, shop, pattern):
    root = shop(INTERNAL | {"site.yml": mkdocs_yml(f"exclude: [{pattern}]")})
    assert not publishes(root, "build", "shop", "-f", "site.yml")


def test_an_excluded_folder_is_not_built_unless_it_has_settings_of_its_own(repoplan, shop):
    root = shop(INTERNAL | {"mkdocs.yml": mkdocs_yml("exclude: [shop/internal/]")})
    result = repoplan(root, "build", "shop/internal")
    assert (result.exit_code, "excludes all of" in result.stderr) == (1, True)
    (root / "shop/internal/mkdocs.yml").write_text(mkdocs_yml("repo: ."))
    assert repoplan(root, "build", "shop/internal").exit_code == 0


BOTH = "exclude: [shop/internal/], publish_source: false"
BOTH_IN_PYTHON = 'repoplan_exclude = ["shop/internal/"]\nrepoplan_publish_source = False\n'


@pytest.mark.parametrize(
    "files",
    [
        {"web/site/en/mkdocs.yml": mkdocs_yml(BOTH)},
        {"web/site/mkdocs.yml": mkdocs_yml(BOTH), "mkdocs.yml": "site_name: Another\n"},
        {"mkdocs.public.yml": mkdocs_yml(BOTH)},
        {"shop/mkdocs.yml": mkdocs_yml("repo: ., exclude: [/internal/], publish_source: false")},
        {"mkdocs.yml": mkdocs_yml("exclude: !ENV [NO_A, [shop/internal/]], publish_source: !ENV [NO_B, no]")},
        {"docs/source/conf.py": EXTENSION + BOTH_IN_PYTHON},
        {"docs/conf.py": EXTENSION + BOTH_IN_PYTHON, "mkdocs.yml": mkdocs_yml()},
        {
            "docs/conf.py": f"import os\n{EXTENSION}FOLDER = 'shop/' + 'internal/'\n"
            "repoplan_exclude: list = ['a/']\nrepoplan_publish_source = True\n"
            "if os.environ.get('CI'):\n    repoplan_exclude.append(FOLDER)\n"
            "    repoplan_publish_source = False\nraise SystemExit('was run')\n"
        },
    ],
)
def test_settings_bind_wherever_and_however_they_are_written(publishes, shop, files):
    root = shop(INTERNAL | SOURCE | files)
    assert not publishes(root, "build") and not publishes(root, "export")


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("mkdocs.yml", mkdocs_yml("exclude: !ENV UNSET_IN_TESTS"), "UNSET_IN_TESTS, which is unset"),
        ("mkdocs.yml", mkdocs_yml("publish_source: !ENV [EMPTY, false]"), "EMPTY, which is unset or empty"),
        ("mkdocs.yml", mkdocs_yml("exclude: !!python/name:a.b ''"), "does not evaluate"),
        ("a/b/mkdocs.yml", "plugins: [repoplan\n", "not valid YAML"),
        ("docs/conf.py", EXTENSION + "repoplan_exclude = load()\n", "conf.py:2: `repoplan_exclude` depends"),
        ("docs/conf.py", EXTENSION + "repoplan_exclude = []\nrepoplan_exclude.extend(f())", "conf.py:3"),
        ("docs/conf.py", EXTENSION + "from shop.cart import *\n", "conf.py:2"),
        ("docs/conf.py", EXTENSION + "exclude_patterns = load()\n", "`exclude_patterns` depends"),
        ("docs/conf.py", EXTENSION + "a = ['x']\n" + "a = a + a\n" * 99 + "repoplan_exclude = a", "depends"),
        ("docs/conf.py", EXTENSION + "def (", "conf.py:2: this is not valid Python"),
        ("mkdocs.yml", mkdocs_yml("exclude: [shop/interal/]"), "but 'shop/internal/' does"),
    ],
)
def test_a_command_stops_where_it_cannot_tell_what_is_kept_back(
    repoplan, shop, monkeypatch, path, text, message
):
    monkeypatch.setenv("EMPTY", "")
    root = shop(INTERNAL | {path: text, "docs/index.md": "# Shop\n"})
    result = repoplan(root, "export", root.parent / "out")
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr
    assert not (root.parent / "out").exists()


def test_mkdocs_stops_for_a_variable_that_is_not_set(shop):
    root = shop({"mkdocs.yml": mkdocs_yml("exclude: [!ENV UNSET_IN_TESTS]"), "docs/index.md": "# Shop\n"})
    done = run_host(root, "mkdocs", "build")
    assert (done.returncode, "UNSET_IN_TESTS, which is unset" in done.stderr) == (1, True)


def test_a_strangers_file_cannot_have_a_variable_printed(publishes, repoplan, shop, monkeypatch):
    monkeypatch.setenv("LEFT_OUT", "shop/internal/")
    root = shop(INTERNAL | {"mkdocs.yml": mkdocs_yml("exclude: !ENV LEFT_OUT")})
    result = repoplan(root, "build")
    assert (result.exit_code, "-f" in result.stderr, "internal" in result.stderr) == (1, True, False)
    assert not publishes(root, "build", "-f", "mkdocs.yml") and not publishes(root, "export")


@pytest.mark.parametrize(
    "pattern",
    [
        "shop/Internal/",
        "tools/, shop/internal/",
        "tools/ SHOP/internal",
        "[tools/, 'shop/internal/']",
        "shop/{internal,tools}/",
        " shop/internal/  # ours",
        "shop\\internal\\",
        "../shop/internal/",
        "repo/shop/internal/",
        "ROOT/shop/internal/",
        "internal/prices.py",
        "shop/internal/prices.py/",
        "shop.internal",
        "shop/internal/prices",
        "^shop/internal/.*\\.py$",
    ],
)
def test_a_pattern_with_a_slip_is_read_as_it_was_meant(repoplan, shop, tmp_path, pattern):
    pattern = pattern.replace("ROOT", (tmp_path / "repo").as_posix())
    root = shop(INTERNAL | {"mkdocs.yml": mkdocs_yml(f"exclude: [{json.dumps(pattern)}]")})
    scanned = json.loads(repoplan(root, "scan", "--json").stdout)
    assert [skipped["path"] for skipped in scanned["skipped"]] == list(INTERNAL)


def test_a_pattern_that_matches_as_typed_is_not_widened(repoplan, shop):
    root = shop({"a/Build.py": "", "b/build.py": "", "mkdocs.yml": mkdocs_yml("exclude: [Build.py, dist/]")})
    scanned = json.loads(repoplan(root, "scan", "--json").stdout)
    assert [skipped["path"] for skipped in scanned["skipped"]] == ["a/Build.py"]
