"""What becomes of the slugs of a plan that is made again."""

import json
from io import StringIO

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from mkdocs_repoplan.config import PageSetting
from mkdocs_repoplan.planning.document import encode_plan
from mkdocs_repoplan.planning.model import PageKind, PlannedPage, Planner

EARLIER = [
    PlannedPage("overview", "Overview", kind=PageKind.OVERVIEW),
    PlannedPage("component-money", "Money", files=("billing/invoice.py", "billing/tax.py")),
    PlannedPage("component-stock", "Stock", files=("stock/order.py",)),
    PlannedPage("component-shelf", "Shelf", files=("stock/shelf.py",)),
]


def store_version_2(root, planner):
    document = json.loads(encode_plan(planner, EARLIER, {})) | {"version": 2}
    for page in document["pages"]:
        del page["symbols"]
    (root / ".repoplan").mkdir(exist_ok=True)
    (root / ".repoplan/plan.json").write_text(json.dumps(document))


@pytest.fixture
def upgraded(shop):
    """A repository whose heuristic plan has a page `component-shelf` that today's planner does not make."""
    store_version_2(shop, Planner.HEURISTIC)
    return shop


def target_of(file):
    return BeautifulSoup(file.read_bytes(), "html.parser").select_one("[http-equiv=refresh]")["content"]


def test_an_older_heuristic_plan_is_made_again_and_its_slugs_last(upgraded, plan):
    for is_current in (False, True):
        outcome = plan(upgraded)
        slugs = [page.slug for page in outcome.plan.pages if page.is_component]
        assert (slugs, outcome.current) == (["component-money", "component-stock"], is_current)
        assert outcome.plan.redirects == (("component-shelf", "component-stock"),)
    assert plan(upgraded, force=True).plan.redirects == outcome.plan.redirects


def test_an_older_plan_of_a_models_is_kept(shop, pages):
    store_version_2(shop, Planner.MODEL)
    assert "component-shelf" in pages(shop)


@pytest.mark.parametrize(
    "settings", [{"hide": ("component-shelf",)}, {"pages": (PageSetting("component-shelf", "Racks"),)}]
)
def test_a_page_that_the_settings_name_outlasts_a_regrouping(upgraded, plan, settings):
    for force in (False, False, True):
        outcome = plan(upgraded, force=force, **settings)
        homes = [p.title for p in outcome.plan.pages if p.is_component and "stock/shelf.py" in p.files]
        assert (homes, outcome.problems) == ([] if "hide" in settings else ["Racks"], ())


@pytest.mark.parametrize(
    "settings", [{"hide": ("component-shelf",)}, {"pages": (PageSetting("component-shelf", "Racks"),)}]
)
def test_a_setting_with_a_former_slug_is_told_the_successor(upgraded, plan, settings):
    plan(upgraded)
    outcome = plan(upgraded, **settings)
    assert ["is now on 'component-stock'" in problem.message for problem in outcome.problems] == [True]
    assert "Racks" not in [page.title for page in outcome.plan.pages]


def test_a_parent_with_a_former_slug_is_its_successor(upgraded, pages):
    mine = PageSetting("tax", files=("billing/tax.py",), parent="component-shelf")
    assert pages(upgraded, pages=(mine,))["tax"].parent == "component-stock"


def test_nothing_leads_to_a_hidden_page(upgraded, plan):
    assert plan(upgraded, hide=("component-stock",)).plan.redirects == ()


def test_a_former_slug_that_is_no_slug_is_left_out(shop, plan):
    (shop / ".repoplan").mkdir()
    page = {"slug": "all", "files": ["."], "former_slugs": ["../../evil", 3, "old", "all"]}
    (shop / ".repoplan/plan.json").write_text(json.dumps([page]))
    assert plan(shop).plan.redirects == (("old", "all"),)


@pytest.mark.parametrize(
    ("directory_urls", "name", "url"),
    [
        (True, "component-shelf/index.html", "../../wiki/component-stock/"),
        (False, "component-shelf.html", "../wiki/component-stock.html"),
    ],
)
def test_mkdocs_redirects_outside_search_and_navigation(upgraded, build_site, directory_urls, name, url):
    site = build_site(upgraded, use_directory_urls=directory_urls, site_url="https://example.org/").folder
    assert target_of(site / "wiki" / name) == f"0; url={url}"
    for listing in ("index.html", "search/search_index.json", "sitemap.xml", "llms.txt"):
        assert "component-shelf" not in (site / listing).read_text("utf-8")


def test_mkdocs_names_the_successor_for_notes_and_navigation(upgraded, build_site):
    (upgraded / "docs/wiki").mkdir(parents=True)
    (upgraded / "docs/wiki/component-shelf.md").write_text("Mind the top shelf.\n")
    site = build_site(upgraded, fails=True, nav=["wiki/component-shelf.md"])
    assert "component-shelf.md adds to a page that is now part of wiki/component-stock" in site.log
    assert "`nav` names wiki/component-shelf, which is now part of wiki/component-stock" in site.log
    assert "Mind the top shelf" in site.page("wiki/component-shelf").text


def test_sphinx_redirects_until_the_successor_is_hidden(upgraded):
    docs, out = upgraded / "docs", upgraded / "docs/_build"
    docs.mkdir()
    (docs / "index.rst").write_text("Shop\n====\n")

    def build(settings=""):
        (docs / "conf.py").write_text(f'extensions = ["mkdocs_repoplan.sphinx"]\n{settings}')
        with docutils_namespace():
            Sphinx(docs, docs, out, out / ".doctrees", "html", status=StringIO(), warning=StringIO()).build()

    build()
    assert target_of(out / "wiki/component-shelf.html") == "0; url=../wiki/component-stock.html"
    assert "component-shelf" not in (out / "searchindex.js").read_text("utf-8")
    build('repoplan_hide = ["component-stock"]')
    assert not (out / "wiki/component-shelf.html").exists()
