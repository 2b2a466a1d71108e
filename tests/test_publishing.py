"""What of a repository reaches the site, and what is kept out."""

import json
import subprocess
import sys

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.wiki.model import Citation, Folded, Page, Sample, Section
from mkdocs_repoplan.wiki.withholding import without_source

SHOP = {
    ".gitignore": "site/\n",
    "README.md": "# Shop\n\nSells things.\n\n```python\nCart().total()\n```\n",
    "shop/cart.py": "class Cart:\n    def total(self):\n        return 'trade-formula'\n"
    "\n    def _round(self): ...\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_total():\n"
    "    cart = Cart()\n    assert cart.total() == 'trade-formula'\n",
}


def holding(folder, text):
    return [file for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def test_one_setting_keeps_source_text_out(make_repo, build_site):
    root = make_repo(SHOP)
    site = build_site(root)
    assert holding(site.folder, "trade-formula")
    assert f"{len(list(site.folder.glob('assets/repoplan/source/*')))} source files published" in site.log
    site = build_site(root, {"publish_source": False})
    assert not holding(site.folder, "trade-formula")
    assert "0 source files published" in site.log
    link = site.page("wiki").select_one(".repoplan-cite")["href"]
    assert site.page(site.follow("wiki/index.html", link)).h1.text == "Source not published"


def test_the_flag_keeps_source_text_out(make_repo, tmp_path):
    command = [sys.executable, "-m", "mkdocs_repoplan", "build", "--no-source", "-d", tmp_path / "out"]
    subprocess.run(command, cwd=make_repo(SHOP), check=True)
    assert holding(tmp_path / "out", "shop/cart.py") and not holding(tmp_path / "out", "trade-formula")


def test_only_samples_from_documents_outlast_the_setting(make_repo):
    blocks = (Sample("Cart().total()"), Folded("More", (Sample("return 'trade-formula'"),)))
    section = Section("example", None, blocks, (Citation("README.md", 5, 7), Citation("shop/cart.py", 3, 3)))
    page = without_source(Page("cart", "Cart", "", None, (section,)), take_inventory(make_repo(SHOP)))
    assert page.sections[0].blocks == blocks[:1]


def test_a_deployment_holds_nothing_of_untracked_files(make_repo, build_site, git, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    root = make_repo(SHOP, remote=str(tmp_path / "remote.git"))
    git(root, "push", "-q", "origin", "main")
    git(root, "config", "user.name", "Test")
    git(root, "config", "user.email", "test@example.com")
    (root / "shop/[unreleased] *.py").write_text('def unreleased():\n    """An unreleased idea."""\n')
    assert holding(build_site(root, repo_url="https://github.com/acme/shop").folder, "unreleased")
    plan = (root / ".repoplan/plan.json").read_text()
    subprocess.run([sys.executable, "-m", "mkdocs", "gh-deploy", "--strict"], cwd=root, check=True)
    git(tmp_path, "clone", "-qb", "gh-pages", "remote.git", "deployed")
    assert holding(tmp_path / "deployed", "trade-formula")
    assert not holding(tmp_path / "deployed", "unreleased")
    pinned = f"https://github.com/acme/shop/blob/{git(root, 'rev-parse', 'main')}/shop/cart.py#L1"
    assert holding(tmp_path / "deployed/wiki", pinned)
    assert (root / ".repoplan/plan.json").read_text() == plan


def test_search_has_one_entry_for_a_class_and_its_public_members(make_repo, build_site):
    index = json.loads((build_site(make_repo(SHOP)).folder / "search/search_index.json").read_text())
    entries = [(doc["title"], doc["text"]) for doc in index["docs"] if "#code:" in doc["location"]]
    assert entries == [("Cart", "shop/cart.py · total · Cart.total")]
