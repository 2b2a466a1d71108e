"""What a site's build takes from the last one, or from another core, is what it would have made itself."""

import dataclasses
import functools
import itertools
import os
import shutil
import typing

import pytest
from click.testing import CliRunner
from markdown import Markdown

from mkdocs_repoplan import markup
from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.cli import site_folder
from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.graph import workers
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.model import (
    Arrow,
    Box,
    CallSequence,
    Citation,
    Diagram,
    Folded,
    Inline,
    Page,
    Sample,
    Section,
)
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site import assets, build
from mkdocs_repoplan.site.diagrams import layers
from mkdocs_repoplan.site.export import html
from mkdocs_repoplan.site.fingerprint import fingerprint
from mkdocs_repoplan.site.links import Links, Site, preview_url, source_url
from mkdocs_repoplan.site.render_cache import open_renderer
from mkdocs_repoplan.state import State

CART = (
    'class Cart:\n    """Holds `items`. See [why](https://example.com/why)."""\n\n    def _weigh(self): ...\n'
)
FILES = {
    "README.md": "# The Shop\n\nSells [it](https://example.com/it) to people.\n\n```python\npay()\n```\n",
    "shop/__init__.py": '"""Sells things."""\n',
    "shop/cart.py": CART,
    "shop/till.py": 'from shop.cart import Cart\n\n\ndef pay():\n    """Takes money."""\n    return Cart()\n',
}
forks = pytest.mark.skipif(not workers.can_share_memory(), reason="the system does not fork")


@pytest.fixture(autouse=True)
def fixed_date(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")


@pytest.fixture
def calls(monkeypatch):
    """Return a list that gets the arguments of each call of a function in this process."""

    def spy_on(owner, name):
        made, function = [], getattr(owner, name)
        spy = functools.wraps(function)(lambda *given: made.append(given) or function(*given))
        monkeypatch.setattr(owner, name, spy)
        return made

    return spy_on


@pytest.fixture
def second_core(monkeypatch):
    def start():
        monkeypatch.setattr(workers, "PARALLEL_BYTES", 0)
        monkeypatch.setattr(workers, "_cores", lambda: 2)
        monkeypatch.setattr(site_folder, "_LARGE_MANIFEST_BYTES", 0)

    return start


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def built(root, folder, *flags):
    result = CliRunner().invoke(group, ["build", str(root), "-d", str(folder), *map(str, flags)])
    assert result.exit_code == 0, result.output
    return contents(folder)


def clean(root, folder, *flags):
    shutil.rmtree(root / ".repoplan/cache")
    shutil.rmtree(folder, ignore_errors=True)
    return built(root, folder, *flags)


@pytest.mark.parametrize("cores", [1, pytest.param(2, marks=forks)])
def test_the_site_follows_each_kind_of_edit(make_repo, git, tmp_path, second_core, cores):
    root, site, look = make_repo(FILES), tmp_path / "site", tmp_path / "look"
    look.mkdir()
    (look / "source.html.jinja").write_text("The text of {{ path }}")
    if cores > 1:
        second_core()
    steps = [
        # No page changes, and a file that is not written again is missing.
        ({"shop/till.py": FILES["shop/till.py"].replace("Cart()", "Cart()  # New.")}, []),
        # The site's name, a page's headings, and the numbers of its web addresses.
        ({"README.md": "# The Store\n\n[Sells](https://example.com/s) it all.\n\n## Usage\n\nPay.\n"}, []),
        # The navigation.
        ({"CHANGELOG.md": "# Changes\n\nA new look.\n"}, []),
        ({}, ["--templates", look]),
        ({}, ["--no-source"]),
    ]
    last = built(root, site)
    (site / preview_url("shop/cart.py")).unlink()
    for files, flags in steps if cores == 1 else steps[:1]:
        for path, text in files.items():
            (root / path).write_text(text)
            git(root, "add", path)
        again = built(root, site, *flags)
        assert last != again == clean(root, tmp_path / "clean", *flags)
        last = again


def test_the_work_follows_the_edit(make_repo, tmp_path, calls):
    root, site = make_repo(FILES), tmp_path / "site"
    written, converted = calls(assets, "_write"), calls(Markdown, "convert")
    parsed = calls(html, "_parse")
    first = built(root, site)
    assert written and converted and parsed
    for made in written, converted, parsed:
        made.clear()
    assert built(root, site) == first
    assert not written and not converted

    (root / "shop/cart.py").write_text("\n" + CART)
    assert built(root, site)["wiki/index.html"] != first["wiki/index.html"]
    assert {url for _, url, _ in written} == {source_url("shop/cart.py"), preview_url("shop/cart.py")}
    assert not parsed


def test_a_changed_page_is_not_highlighted_or_laid_out_again(tmp_path, calls):
    def render(line):
        cited = Citation("cart.py", line, line)
        diagram = Diagram(
            "Parts", (Box("a", "A", cited), Box("b", "B", cited)), (Arrow("a", "b", "", cited),)
        )
        page = Page("a", "A", "", None, (Section("a", None, (Sample("pay()", "python"), diagram), ()),))
        cache = Cache(State(tmp_path))
        site = Site(Inventory(tmp_path, {}, cache=cache), None, {})
        draft = open_renderer(None, cache).page(page, Links(site, ""))
        cache.save_results()
        return draft.fill(draft.markdown)

    highlighted, placed = calls(markup, "highlight"), calls(layers, "place")
    first = render(1)
    counts = len(highlighted), len(placed)
    assert render(1) == first
    assert render(2) == first.replace("L1", "L2").replace('start="1" data-end="1"', 'start="2" data-end="2"')
    assert all(counts) and (len(highlighted), len(placed)) == counts


def test_an_edited_source_page_is_not_lost(make_repo, tmp_path):
    root, site = make_repo(FILES), tmp_path / "site"
    built(root, site)
    (site / source_url("shop/cart.py")).write_text("Mine")
    result = CliRunner().invoke(group, ["build", str(root), "-d", str(site)])
    assert result.exit_code == 1 and "would be lost" in result.output
    assert (site / source_url("shop/cart.py")).read_text() == "Mine"


@forks
def test_another_core_publishes_nothing_more_even_if_it_fails(
    make_repo, build_site, second_core, monkeypatch
):
    root = make_repo(FILES | {"docs/index.md": "# Shop\n", "own/page.md.jinja": "# {{ page.title }}\n"})
    # These pages cite nothing, which the other core does not foresee.
    options = {"templates": "own", "exclude": ["own/"], "llms_txt": False, "search": False}
    alone = contents(build_site(root, options).folder)
    assert source_url("shop/cart.py") not in alone
    second_core()
    assert contents(build_site(root, options).folder) == alone

    write = build.write_sources
    monkeypatch.setattr(build, "write_sources", lambda *given: write(*given) and os._exit(1))
    assert contents(build_site(root, options).folder) == alone


@forks
def test_another_core_proves_the_citations_of_an_unchanged_site(
    make_repo, tmp_path, second_core, monkeypatch
):
    root, site, here = make_repo(FILES), tmp_path / "site", os.getpid()
    built(root, site)
    second_core()
    fault = [Problem("citation", "page overview", "It does not hold.")]
    monkeypatch.setattr(build, "verify", lambda *_: [] if os.getpid() == here else fault)
    result = CliRunner().invoke(group, ["build", str(root), "-d", str(site), "--strict"])
    assert result.exit_code == 1 and "It does not hold." in result.output


def test_markdown_is_converted_again_if_anything_else_may_act_on_it(make_repo, build_site, calls):
    root = make_repo(FILES | {"docs/index.md": "# Shop\n", "end.md": "Ask us.\n"})
    converted = calls(Markdown, "convert")
    build_site(root)
    converted.clear()
    build_site(root)
    assert [text for _, text in converted] == ["# Shop\n"]

    assert (
        build_site(root, markdown_extensions=[{"toc": {"permalink": True}}])
        .page("wiki")
        .select(".headerlink")
    )
    appending = [{"pymdownx.snippets": {"base_path": [str(root)], "auto_append": ["end.md"]}}]
    build_site(root, markdown_extensions=appending)
    (root / "end.md").write_text("Write to us.\n")
    assert "Write to us." in build_site(root, markdown_extensions=appending).wiki()["overview"].text


def test_a_fingerprint_tells_all_kinds_of_records_apart():
    def page(kind):
        return Page("a", "A", "", None, (Section("a", None, (Folded("", (kind("", (), ()),)),), ()),))

    cache = Cache()
    assert fingerprint(page(Diagram), cache) == fingerprint(page(Diagram), cache)
    assert fingerprint(page(Diagram), cache) != fingerprint(page(CallSequence), cache)
    parts = [kind for kind in typing.get_args(Inline) if kind is not str]
    for one, other in itertools.combinations(parts, 2):
        assert [f.name for f in dataclasses.fields(one)] != [f.name for f in dataclasses.fields(other)]
