"""What of a repository reaches the site, and what is kept out."""

import re
import subprocess
import sys
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mkdocs_repoplan.pages.model import Citation, Folded, Page, Sample, Section
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import Scope
from mkdocs_repoplan.site.redaction import without_source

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


def test_a_deployment_holds_only_what_is_committed(make_repo, build_site, git, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    root = make_repo(SHOP, remote=str(tmp_path / "remote.git"))
    git(root, "push", "-q", "origin", "main")
    git(root, "config", "user.name", "Test")
    git(root, "config", "user.email", "test@example.com")
    (root / "shop/[unreleased] *.py").write_text('def unreleased():\n    """An unreleased idea."""\n')
    git(root, "add", "shop")
    assert holding(build_site(root, repo_url="https://github.com/acme/shop").folder, "unreleased")
    (root / "shop/scratch.py").write_text("unreleased = 1\n")
    (root / "shop/cart.py").write_text("class Unreleased: ...  # unreleased\n")
    (root / "README.md").unlink()
    plan = (root / ".repoplan/plan.json").read_text()
    subprocess.run([sys.executable, "-m", "mkdocs", "gh-deploy", "--strict"], cwd=root, check=True)
    git(tmp_path, "clone", "-qb", "gh-pages", "remote.git", "deployed")
    assert holding(tmp_path / "deployed", "trade-formula")
    assert holding(tmp_path / "deployed", "Sells things.")
    assert not holding(tmp_path / "deployed", "unreleased")
    assert (tmp_path / "deployed/llms.txt").is_file()
    pinned = f"https://github.com/acme/shop/blob/{git(root, 'rev-parse', 'main')}/shop/cart.py#L1"
    assert holding(tmp_path / "deployed/wiki", pinned)
    assert (root / ".repoplan/plan.json").read_text() == plan


def test_a_deployment_keeps_back_a_folder_whose_new_name_is_not_committed(make_repo):
    root = make_repo(SHOP | {"shop/internal/margin.py": "margin = 1\n"})
    (root / "shop/internal").rename(root / "shop/private")
    files = take_inventory(root, ["shop/private/"], scope=Scope.COMMITTED).files
    assert "shop/cart.py" in files and not [path for path in files if "margin" in path]


def links_in(file):
    return BeautifulSoup(MarkdownIt().render(file.read_text()), "html.parser").select("a")


@pytest.mark.parametrize("site_url", [None, "https://example.com/shop"])
def test_llms_txt_leads_to_a_copy_of_each_page_whose_links_work(make_repo, build_site, site_url):
    title = "A [cart](x) <b>"
    pages = [{"slug": "cart", "title": title, "purpose": "Holds\n## goods.", "files": ["shop/cart.py"]}]
    till = {"shop/till.py": "from shop.cart import Cart\n\n\ndef pay():\n    return Cart().total()\n"}
    site = build_site(
        make_repo(SHOP | till), {"pages": pages}, site_url=site_url, use_directory_urls=bool(site_url)
    )
    index = site.folder / "llms.txt"
    assert re.fullmatch(
        r"# Shop\n\n> .+\n\n.+\n\n## Wiki\n\n(- \[[^]]+\]\([^)]+\)(: .+)?\n)+", index.read_text()
    )
    assert title in [link.text for link in links_in(index)]

    def targets(file):
        here = f"https://example.com/shop/{file.relative_to(site.folder).as_posix()}"
        for link in links_in(file):
            assert link["href"].startswith("https://") == bool(site_url)
            yield site.folder / urlsplit(urljoin(here, link["href"])).path.removeprefix("/shop/")

    copies = list(targets(index))
    assert len(copies) == len(site.wiki()) and all(copy.with_suffix("").is_file() for copy in copies)
    linked = {target for copy in copies for target in targets(copy)}
    assert linked & set(copies) and all(target.is_file() for target in linked)
    assert any(re.search(r"^(-|1\.) +\[.+ (uses|calls) \[", copy.read_text(), re.M) for copy in copies)


def test_the_sites_own_llms_txt_is_kept_and_maps_stay_out(make_repo, build_site):
    maps = dict.fromkeys(("docs/.pi-map.md", "docs/more/.pi-map.md", "shop/.pi-map.md"), "# Mapped\n")
    site = build_site(make_repo(SHOP | maps | {"docs/llms.txt": "# Mine\n"}), exclude_docs="!.*")
    assert (site.folder / "llms.txt").read_text() == "# Mine\n"
    assert not holding(site.folder, "Mapped")


def test_a_secret_that_is_added_after_a_build_is_masked(make_repo, build_site):
    root = make_repo(SHOP)
    build_site(root)
    (root / "shop/cart.py").write_text(SHOP["shop/cart.py"] + "\n\nSECRET_KEY = 'made-up-Xk7Pw'\n")
    for _ in range(2):
        site = build_site(root)
        assert holding(site.folder, "SECRET_KEY") and not holding(site.folder, "Xk7Pw")
