"""Citations on a phone, where nothing can be hovered."""

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
PREVIEW = ".repoplan-preview"
TOTAL = "[data-symbol='Cart.total']"


@pytest.mark.parametrize(
    ("theme", "path"),
    [("material", "guide.html"), ("instant", "guide/"), ("mkdocs", "guide.html"), ("furo", "index.html")],
)
def test_a_tap_shows_the_lines_and_their_link_leads_on(site, open_page, theme, path):
    url = f"{site(theme).url}/{path}"
    page = open_page(url, **PHONE)
    page.tap(TOTAL)
    expect(page.locator(PREVIEW)).to_contain_text("def total")
    page.tap(f"{PREVIEW} pre")
    assert page.url == url
    page.tap(f"{PREVIEW} a")
    page.wait_for_url("**/source/*#L7-L8")


def test_a_second_tap_follows_the_citation(site, open_page):
    page = open_page(f"{site().url}/guide.html", **PHONE)
    page.tap(TOTAL)
    page.wait_for_selector(PREVIEW)
    page.tap(TOTAL)
    page.wait_for_url("**/source/*#L7-L8")


def test_a_tap_elsewhere_changes_or_closes_the_preview(site, open_page):
    page = open_page(f"{site().url}/guide.html", **PHONE)
    page.tap(TOTAL)
    page.wait_for_selector(PREVIEW)
    page.tap("[data-symbol=odd]")
    expect(page.locator(PREVIEW)).to_contain_text("def odd")
    page.tap("h1")
    page.wait_for_selector(PREVIEW, state="detached")


@pytest.mark.parametrize(("theme", "path"), [("material", "storage.html"), ("instant", "storage/")])
def test_a_tap_in_an_enlarged_diagram_shows_the_lines(site, open_page, theme, path):
    page = open_page(f"{site(theme).url}/wiki/{path}", **PHONE)
    page.locator(".repoplan-enlarge").first.tap()
    page.tap("dialog [data-symbol=MemoryStore]")
    expect(page.locator(PREVIEW)).to_contain_text("class MemoryStore")
    page.tap(f"{PREVIEW} a")
    page.wait_for_url("**/source/base-py-*#L11-L12")


def test_a_tap_follows_the_citation_if_its_lines_cannot_be_had(site, open_page):
    page = open_page(f"{site().url}/guide.html", **PHONE)
    page.route("**/lines/*", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.tap(TOTAL)
    page.wait_for_url("**/source/*#L7-L8")
