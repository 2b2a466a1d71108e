"""`repoplan build -d` shares its folder with the user's files."""

import hashlib
import json

import pytest

from mkdocs_repoplan.state import write_atomically

SECRET = {"vault/plans.py": 'def hidden_plans():\n    """Buy the rival."""\n'}
EXCLUDING = "plugins: [repoplan: {exclude: [vault/]}]\n"
OWN = {
    "CNAME": "shop.example\n",
    "notes.md": "# Notes\n\nMy own page.\n",
    "wiki/mine.html": "<p>Mine</p>\n",
    "assets/javascripts/mine.js": "function mine() {}\n",
}
PLAIN_MARKER = "Written by `repoplan build`, which empties this folder.\n"
VAULT_PAGE = '<div class="repoplan-page" data-slug="vault">hidden_plans</div>'
UNLISTED_SITE = {
    ".repoplan-site": PLAIN_MARKER,
    "index.html": '<script src="assets/repoplan/repoplan.js"></script>hidden_plans',
    "wiki/index.html": '<div class="repoplan-page" data-slug="overview">hidden_plans</div>',
    "wiki/vault.html": VAULT_PAGE,
    "wiki/vault.html.md": "hidden_plans",
    "search/search_index.json": "hidden_plans",
    "assets/repoplan/lines/29ba0587.js": "hidden_plans",
    "assets/repoplan/source/plans-py-ff37b52a3b99.html": "hidden_plans",
    "assets/javascripts/bundle.0123abcd.min.js": "hidden_plans",
    "assets/repoplan/copies-v1.json": json.dumps(
        {"wiki/vault.html.md": hashlib.sha256(b"hidden_plans").hexdigest()}
    ),
}


def write(folder, files):
    for name, text in files.items():
        write_atomically(folder / name, text.encode())


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def build(repoplan, root, folder):
    result = repoplan(root, "build", "-d", folder)
    assert result.exit_code == 0, result.stderr


def assert_only_own_files_stay(folder):
    assert {name: (folder / name).read_text() for name in OWN} == OWN
    assert not [name for name, content in contents(folder).items() if b"hidden_plans" in content]
    assert b"Cart" in (folder / "assets/repoplan/search-index.js").read_bytes()


@pytest.mark.parametrize("folder", ["public", "docs/wiki"])
def test_a_rebuild_keeps_the_users_files_and_drops_excluded_pages(repoplan, shop, folder):
    root = shop(SECRET)
    build(repoplan, root, folder)
    assert b"hidden_plans" in b"".join(contents(root / folder).values())
    write(root / folder, OWN)
    (root / "mkdocs.yml").write_text(EXCLUDING)
    build(repoplan, root, folder)
    assert_only_own_files_stay(root / folder)


def test_a_site_without_a_manifest_is_rebuilt_likewise(repoplan, shop):
    root = shop(SECRET | {"mkdocs.yml": EXCLUDING})
    copy = VAULT_PAGE.replace("hidden_plans", "A page of mine, started from a copy")
    write(root / "public", UNLISTED_SITE | OWN | {"wiki/copy.html": copy})
    build(repoplan, root, "public")
    assert_only_own_files_stay(root / "public")
    assert (root / "public/wiki/copy.html").read_text() == copy


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("name", ["index.html", "assets/images/favicon.png"])
def test_a_file_of_the_users_in_the_way_stops_the_build(repoplan, shop, name, has_manifest):
    root = shop()
    if has_manifest:
        build(repoplan, root, "public")
    else:
        write(root / "public", UNLISTED_SITE)
    write(root / "public", {name: "Mine"})
    before = contents(root / "public")
    result = repoplan(root, "build", "-d", "public")
    assert result.exit_code == 1 and f"would be lost: {name} (" in result.stderr
    assert contents(root / "public") == before


@pytest.mark.parametrize("has_manifest", [True, False])
def test_only_the_users_files_in_the_folder_are_in_the_inventory(repoplan, shop, git, has_manifest):
    def scanned():
        report = json.loads(repoplan(root, "scan", "--json").stdout)
        paths = [entry["path"] for entry in report["files"] + report["skipped"]]
        return {path.removeprefix("public/") for path in paths if path.startswith("public/")}

    root = shop(SECRET)
    if has_manifest:
        build(repoplan, root, "public")
    else:
        write(root / "public", UNLISTED_SITE)
    write(root / "public", OWN)
    assert scanned() == OWN.keys()
    git(root, "add", "public")
    assert scanned() == OWN.keys()
    # Git still lists the pages that this build removes.
    (root / "mkdocs.yml").write_text(EXCLUDING)
    build(repoplan, root, "public")
    assert scanned() == OWN.keys()


@pytest.mark.parametrize("name", ["../README.md", ".git/config", "link/README.md"])
def test_a_manifest_cannot_lead_outside(repoplan, shop, name):
    root = shop()
    digest = hashlib.sha256((root / "README.md").read_bytes()).hexdigest()
    write(root / "public", {".repoplan-site": json.dumps({"version": 1, "files": {name: digest}})})
    (root / "public/link").symlink_to(root)
    result = repoplan(root, "build", "-d", "public")
    assert result.exit_code == 1 and name in result.stderr
    assert (root / "README.md").exists()
