"""Citations: where they lead, and that a wrong one is found."""

import pytest

from mkdocs_repoplan.check import check
from mkdocs_repoplan.cli.project_discovery import own_project
from mkdocs_repoplan.pages.citations import verify
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.repo.inventory import take_inventory

CART = "import os\n\n\nclass Cart:\n    def total(self):\n        return 0\n"


@pytest.mark.parametrize(
    ("citation", "fault"),
    [
        (Citation("cart.py", 5, 6, "Cart.total"), None),
        (Citation("cart.py", 1, 4, "Cart.total"), "does not hold `total`"),
        (Citation("cart.py", 1, 7), "ends at line 6"),
        (Citation("cart.py", 0, 1), "outside the file"),
        (Citation("cart.py", 3, 2), "outside the file"),
        (Citation("empty.py", 1, 1), "missing, empty or left out"),
        (Citation("../repo/cart.py", 1, 1), "missing, empty or left out"),
    ],
)
def test_a_citation_is_held_against_the_file(make_repo, citation, fault):
    problems = verify([("here", citation)], take_inventory(make_repo({"cart.py": CART, "empty.py": ""})))
    assert [fault in problem.message for problem in problems] == ([True] if fault else [])


def test_a_citation_that_does_not_hold_fails_the_build(make_repo, build_site):
    hook = (
        "def on_pre_build(config):\n    read = config.plugins['repoplan'].run.inventory\n"
        "    read.contents[read.files['cart.py'].digest] = b''\n"
    )
    site = build_site(make_repo({"cart.py": CART, "hook.py": hook}), hooks=["hook.py"], fails=True)
    assert "cart.py:L4-L6 names a file that is missing, empty" in site.log


def test_only_lines_that_the_forge_shows_lead_there(make_repo, build_site, git):
    root = make_repo({"cart.py": CART, "tax.py": "A = 1\n"}, remote="git@github.com:example/shop.git")
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    (root / "tax.py").write_text("A = 2\n")
    wiki = build_site(root).wiki().values()
    links = {a["href"] for page in wiki for a in page.select("[data-symbol=Cart]")}
    assert links == {f"https://github.com/example/shop/blob/{git(root, 'rev-parse', 'HEAD')}/cart.py#L4-L6"}
    assert [file.name[:6] for file in (root / "site/assets/repoplan/source").glob("[ct]*")] == ["tax-py"]


@pytest.mark.parametrize("path", ["支付/café (v2) #1%20.py", "web/[id]/Index.py"])
def test_source_inside_the_site_is_masked_text_with_line_anchors(make_repo, build_site, path):
    text = '# one\x0c two\n\ndef connect():\n    return "<script>", "postgres://shop:hunter2secret@db/shop"\n'
    site = build_site(make_repo({path: text}))
    slug, page = next((slug, page) for slug, page in site.wiki().items() if slug.startswith("component"))
    link = page.select_one("[data-symbol=connect]")
    assert (link["data-path"], link["href"].rpartition("#")[2]) == (path, "L3-L4")
    source = site.page(site.follow(f"wiki/{slug}/index.html", link["href"]))
    assert (source.h1.text, source.find(id="L3").text) == (path, "def connect():\n")
    assert "<script>" in source.text and not source.pre.script and "hunter2secret" not in source.text


def test_a_hand_written_page_cites_a_symbol_or_a_file(make_repo, build_site):
    guide = "[the *sum*](code:Cart.total), [this][ref], `[x](code:Nothing)`\n\n[ref]: code:a%20b.toml\n"
    root = make_repo({"cart.py": CART, "a b.toml": "a = 1\n", "docs/deep/guide.md": guide})
    site = build_site(root)
    symbol, file = site.page("deep/guide").select(".repoplan-cite")
    assert [symbol[f"data-{key}"] for key in ("path", "start", "end", "symbol")] == [
        "cart.py",
        "5",
        "6",
        "Cart.total",
    ]
    assert (symbol.em.text, file["data-path"]) == ("sum", "a b.toml")
    assert site.follow("deep/guide/index.html", symbol["href"]).is_file()
    assert check(own_project(root / "mkdocs.yml")) == []


def test_a_missing_symbol_is_reported_with_suggestions(make_repo, build_site):
    root = make_repo({"cart.py": CART, "docs/guide.md": "!!! note\n\n    See\n    [it](code:Cart.totl).\n"})
    (root / "mkdocs.yml").write_text("markdown_extensions: [admonition]\n")
    (problem,) = check(own_project(root / "mkdocs.yml"))
    assert (problem.kind, problem.where) == ("code-link", "docs/guide.md:4")
    assert "Did you mean cart.py::Cart.total?" in problem.message
    assert not (root / ".repoplan/plan.json").exists()
    site = build_site(root, markdown_extensions=["admonition"], fails=True)
    assert f"guide.md: {problem.message}" in site.log
