"""`repoplan build` needs no set-up, trusts no repository and destroys nothing."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup


def home_page(result):
    """Return the page on which the printed file opens."""
    assert result.exit_code == 0, result.stderr
    file = Path(result.stdout.strip())
    page = BeautifulSoup(file.read_text(), "html.parser")
    if page.select_one("html.repoplan-redirect"):
        page = BeautifulSoup((file.parent / page.a["href"]).read_text(), "html.parser")
    return page


def site_text(folder):
    return "".join(page.read_text() for page in folder.rglob("*.html"))


def test_the_default_site_is_hidden_from_git_and_loads_nothing_remote(repoplan, shop, git):
    root = shop({"site/index.html": "mine"}, remote="https://github.com/acme/shop")
    page = home_page(repoplan(root / "shop", "build", "--strict"))
    assert git(root, "status", "--porcelain", "-uall") == "?? .repoplan/plan.json"
    assert 'data-path="shop/cart.py"' in site_text(root / ".repoplan/site")
    assert not page.select("link[href*='//'], [src*='//'], [data-md-component=source]")
    assert len(page.select("input[name=__palette]")) == 2
    assert page.select("[data-md-component=search]")


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({}, "The Shop"),
        ({"pyproject.toml": "[project]\nname = 'till'\n"}, "till"),
        ({"go.mod": "module example.com/acme/till/v2\n"}, "till"),
        ({"build.gradle": "", "settings.gradle": "rootProject.name = 'till-root'\n"}, "till"),
        ({"package.json": '{"name": "till-monorepo"}'}, "till"),
        ({"package.json": '{"name": "<b>till"}'}, "<b>till"),
        ({"README.md": "# What is Till?\n"}, "Till"),
        ({"README.md": "No heading.\n"}, "Wiki"),
    ],
)
def test_the_site_is_named_as_the_project_names_itself(repoplan, shop, files, name):
    page = home_page(repoplan(shop(files), "build"))
    assert page.select_one(".md-header__topic").get_text(strip=True) == name


@pytest.mark.parametrize("commit", [True, False])
def test_an_earlier_site_is_replaced_and_never_read(repoplan, shop, commit):
    root = shop(commit=commit)
    before = json.loads(repoplan(root, "scan", "--json").stdout)
    home_page(repoplan(root, "build", "-d", "public"))
    home_page(repoplan(root, "build", "-d", "public"))
    assert json.loads(repoplan(root, "scan", "--json").stdout) == before


@pytest.mark.parametrize("folder", ["shop", ".", ".."])
def test_a_folder_that_we_did_not_write_is_not_emptied(repoplan, shop, git, folder):
    root = shop()
    result = repoplan(root, "build", "-d", folder)
    assert result.exit_code == 1
    assert "Name a new or empty folder with -d" in result.stderr
    assert git(root, "status", "--porcelain") == ""


@pytest.mark.parametrize("link", [".repoplan/site", ".repoplan/site/wiki"])
def test_nothing_is_written_through_a_link(repoplan, shop, tmp_path, monkeypatch, link):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    root, outside = shop(), tmp_path / "outside"
    outside.mkdir()
    (root / link).parent.mkdir(parents=True)
    (root / link).with_name(".repoplan-site").touch()
    (root / link).symlink_to(outside)
    home_page(repoplan(root, "build"))
    assert not list(outside.iterdir())


def test_a_named_folder_is_all_that_is_published(repoplan, shop, tmp_path):
    root = shop({"private/notes.py": "def hidden_plans(): ...\n"})
    home_page(repoplan(tmp_path, "build", root / "shop", "-d", "out"))
    assert "Cart" in site_text(tmp_path / "out")
    assert "notes.py" not in site_text(tmp_path / "out")


def test_templates_come_from_the_flag_only_and_no_hook_runs(repoplan, shop):
    config = "hooks: [hook.py]\nplugins: [absent, repoplan: {templates: theirs, section: Insides}]\n"
    root = shop(
        {"mkdocs.yml": config, "hook.py": "raise SystemExit(9)\n", "theirs/page.md.jinja": "{{ 111 * 777 }}"}
    )
    result = repoplan(root, "build", "--strict")
    assert "Insides" in home_page(result).get_text()
    assert "take them as --templates" in result.stderr
    assert "86247" not in site_text(root / ".repoplan/site")
    home_page(repoplan(root, "build", "--templates", "theirs"))
    assert "86247" in site_text(root / ".repoplan/site")


@pytest.mark.parametrize("config", ["plugins: [repoplan: {repo: ..}]\n", "INHERIT: ../base.yml\n"])
def test_settings_cannot_lead_out_of_the_repository(repoplan, shop, tmp_path, config):
    (tmp_path / "base.yml").touch()
    result = repoplan(tmp_path, "build", shop({"mkdocs.yml": config}), "-d", "out")
    assert result.exit_code == 1
    assert "mkdocs.yml: `" in result.stderr
    assert not (tmp_path / "out").exists()


def test_only_strict_fails_on_a_warning(repoplan, shop):
    root = shop({"mkdocs.yml": "plugins: [repoplan: {pages: {slug: a, files: [shop/cart.py, gone.py]}}]\n"})
    result = repoplan(root, "build")
    assert (result.exit_code, result.stderr.count("gone.py")) == (0, 1)
    assert repoplan(root, "build", "--strict").exit_code == 1
