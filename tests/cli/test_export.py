"""`repoplan export`, and a Zensical site built from it."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.output_folder import EXPORT
from mkdocs_repoplan.site.export.folder import store

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><script>alert(1)</script></svg>'
FILES = {
    "CONTRIBUTING.md": "# Contributing\n\nSee ![a plan](plan.png) and ![a logo](logo.svg) first.\n\n"
    'Write {{ 6 * 7 }} here.\n\n```\n--8<-- ".env"\n{{ 6 * 7 }}\n```\n',
    "plan.png": b"\x89PNG\r\n",
    "logo.svg": SVG,
    ".env": "KEY=CANARY\n",
    "docs/index.md": "# My own page\n",
    "shop/till.py": "from shop.cart import Cart\n\n\nclass Trolley(Cart):\n    pass\n\n\n"
    'class Basket(Cart):\n    url = "postgres://shop:CANARY@db/shop"\n',
}
ZENSICAL = """site_name: Shop
plugins: [search, macros]
markdown_extensions: [attr_list, pymdownx.snippets, pymdownx.superfences]
"""


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_zensical_builds_the_export(shop, repoplan):
    root = shop(FILES | {"mkdocs.yml": ZENSICAL})
    assert repoplan(root, "export", "docs/wiki").exit_code == 0
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=root, check=True)

    wiki = root / "site/wiki"
    pages = {file: BeautifulSoup(file.read_bytes(), "html.parser").article for file in wiki.rglob("*.html")}
    targets = {
        (file.parent / (tag.get("href") or tag["src"]).partition("#")[0]).resolve()
        for file, page in pages.items()
        for tag in page.select("a[href], img")
    }
    assert all(target.exists() for target in targets)
    assert {target.suffix for target in targets} == {"", ".txt", ".png", ".svg"}
    assert pages[wiki / "contributing/index.html"].text.count("{{ 6 * 7 }}") == 2
    assert not any(b"CANARY" in content or b"alert(1)" in content for content in contents(wiki).values())
    drawn = {
        text.text for file in wiki.rglob("*.svg") for text in ElementTree.parse(file).iterfind(".//{*}text")
    }
    assert {"Cart", "Trolley"} <= drawn


@pytest.mark.parametrize("folder", ["docs", "docs/wiki"])
def test_an_export_is_no_part_of_the_repository(shop, repoplan, git, folder):
    root = shop(FILES)
    scanned = repoplan(root, "scan", "--json").stdout
    repoplan(root, "export", folder)
    first = contents(root / folder)
    assert "overview.md" in first
    assert repoplan(root, "scan", "--json").stdout == scanned
    git(root, "add", "-A")
    assert repoplan(root, "export", folder).exit_code == 0
    assert contents(root / folder) == first


def test_a_github_wiki_links_to_pages_by_name_and_to_the_forge(shop, repoplan, git, tmp_path):
    root = shop(remote="https://github.com/example/shop.git")
    repoplan(root, "export", tmp_path / "wiki", "--github-wiki")
    files = contents(tmp_path / "wiki")
    assert b"- [Overview](overview)" in files["_Sidebar.md"]
    assert files["Home.md"].startswith(b"# The Shop\n")
    commit = git(root, "rev-parse", "HEAD").strip()
    assert f"]: https://github.com/example/shop/blob/{commit}/README.md".encode() in files["overview.md"]


def test_source_can_be_withheld(shop, repoplan, tmp_path):
    root = shop(FILES | {"mkdocs.yml": "site_name: Shop\nplugins: [repoplan: {publish_source: false}]\n"})
    repoplan(root, "export", tmp_path / "wiki")
    exported = b"".join(contents(tmp_path / "wiki").values())
    assert b"shop/till.py:L" in exported
    assert b"source/" not in exported
    assert b"postgres" not in exported


def test_only_its_own_files_are_removed(tmp_path):
    store({"a.md": b"a\n", "b.md": b"b\n", "images/c.svg": b"c"}, tmp_path)
    (tmp_path / "mine.md").write_text("mine")
    (tmp_path / "b.md").write_bytes(b"b\r\n")
    store({"a.md": b"new"}, tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"a.md", "mine.md", EXPORT.manifest_name}
    assert (tmp_path / "a.md").read_text() == "new"


@pytest.mark.parametrize(
    ("name", "why"), [("a.md", "changed"), ("old.md", "changed"), ("b.md", "not written")]
)
def test_a_file_in_the_way_stops_everything(tmp_path, name, why):
    store({"a.md": b"a", "old.md": b"old"}, tmp_path)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(SettingsError, match=rf"{name} \({why}"):
        store({"a.md": b"new", "b.md": b"b"}, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["../outside/a.md", "images/a.md", ".git/config"])
def test_a_manifest_cannot_lead_outside(tmp_path, name):
    store({"a.md": b"a"}, tmp_path / "outside")
    manifest = json.loads((tmp_path / "outside" / EXPORT.manifest_name).read_text())
    (tmp_path / "wiki").mkdir()
    (tmp_path / "wiki/images").symlink_to(tmp_path / "outside")
    (tmp_path / "wiki" / EXPORT.manifest_name).write_text(json.dumps(manifest).replace("a.md", name))
    with pytest.raises(SettingsError, match=name):
        store({}, tmp_path / "wiki")
    assert (tmp_path / "outside/a.md").exists()


@pytest.mark.parametrize("manifest", ['{"version": 2, "files": {}}', "<<<<<<< HEAD"])
def test_an_unreadable_manifest_is_named(tmp_path, manifest):
    (tmp_path / EXPORT.manifest_name).write_text(manifest)
    with pytest.raises(SettingsError, match="damaged or from a newer version"):
        store({"a.md": b"a"}, tmp_path)


def test_the_authors_fences_keep_their_language(shop, repoplan):
    guide = (
        "# Contributing\n\nRun this first.\n\n```sh\nmake all\n```\n\n- Then:\n\n  ```toml\n  a = 1\n  ```\n"
    )
    root = shop({"CONTRIBUTING.md": guide})
    repoplan(root, "export", "out")
    page = (root / "out/contributing.md").read_text()
    assert "```sh\nmake all\n" in page and "```toml\n" in page


def test_the_plugin_does_not_take_an_export_for_the_users_text(shop, repoplan, build_site):
    root = shop(FILES | {"mkdocs.yml": "site_name: Shop\nplugins: [repoplan]\n"})
    repoplan(root, "export", "docs/wiki")
    build_site(root)
    assert (root / "site/wiki/contributing/index.html").read_text().count("Write {{ 6 * 7 }} here") == 1


def test_the_plugin_publishes_nothing_of_an_outdated_export(shop, repoplan, build_site):
    links = "[Pages](wiki/README.md) and [overview](wiki/overview.md)\n"
    root = shop(FILES | {"docs/index.md": links, "docs/wiki/mine.md": "# Mine\n"})
    repoplan(root, "export", "docs/wiki")
    assert b"Trolley" in b"".join(contents(root / "docs/wiki").values())
    build_site(root, {"exclude": ["shop/till.py"]})
    site = contents(root / "site")
    assert not [name for name, content in site.items() if b"Trolley" in content]
    assert {"wiki/mine/index.html", "wiki/overview/index.html"} <= site.keys()
