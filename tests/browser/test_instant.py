"""Material's instant navigation, which swaps pages without loading them."""

import pytest
from playwright.sync_api import expect

PREVIEW = ".repoplan-preview"
BOX = ".repoplan-diagram svg [data-symbol=MemoryStore]"


@pytest.fixture
def start_at(site, open_page):
    """Open a page of the site. The test fails if the browser loads another instead of swapping it."""
    pages = []

    def start(path, **options):
        page = open_page(f"{site('instant').url}/{path}", **options)
        # Until Material has the sitemap, links load as usual.
        page.wait_for_load_state("networkidle")
        page.evaluate("window.isFirstLoad = true")
        pages.append(page)
        return page

    yield start
    assert all(page.evaluate("window.isFirstLoad") for page in pages)


def go_to(page, slug):
    page.locator(f".md-nav--primary a[href$='/wiki/{slug}/']").first.dispatch_event("click")
    page.wait_for_selector(f".repoplan-page[data-slug={slug}]")


@pytest.mark.parametrize("first", ["guide/", "wiki/storage/"])
def test_the_site_goes_on_after_a_page_with_a_diagram(start_at, first):
    page = start_at(first)
    go_to(page, "carts")
    go_to(page, "storage")
    go_to(page, "carts")
    page.go_back()
    page.wait_for_selector(BOX)


def test_a_swapped_diagram_enlarges_and_previews(start_at):
    page = start_at("guide/")
    go_to(page, "storage")
    page.locator(".repoplan-enlarge").first.click()
    page.hover("dialog [data-symbol=MemoryStore]")
    expect(page.locator(f"{PREVIEW} pre")).to_contain_text("class MemoryStore(Store):")
    page.get_by_role("button", name="Close").click()
    go_to(page, "carts")


def test_a_link_of_a_swapped_diagram_leads_to_the_source(site, open_page):
    page = open_page(f"{site('instant').url}/guide/")
    page.wait_for_load_state("networkidle")
    go_to(page, "storage")
    page.locator(BOX).first.click()
    expect(page.locator("#L11")).to_contain_text("class MemoryStore")


def test_a_preview_goes_with_its_page(start_at):
    page = start_at("guide/")
    go_to(page, "carts")
    page.locator("p [data-symbol=Cart], td [data-symbol=Cart]").first.focus()
    page.wait_for_selector(PREVIEW)
    page.go_back()
    page.wait_for_selector(PREVIEW, state="detached")
    page.hover("[data-symbol='Cart.total']")
    expect(page.locator(PREVIEW)).to_contain_text("def total")


@pytest.mark.parametrize("width", [1280, 375])
def test_search_shows_a_symbol_on_another_page_and_on_the_same(start_at, width):
    page = start_at("guide/", viewport={"width": width, "height": 400}, has_touch=True)
    for name in ("MemoryStore", "Disk"):
        if width == 375:
            page.tap(".md-header__button[for=__search]")
        page.fill(".md-search__input", "")
        page.type(".md-search__input", name)
        page.locator(f".md-search-result a[href$=':{name}']").tap()
        page.wait_for_selector("[data-md-scrolllock]", state="detached")
        found = page.locator(f".repoplan-page [data-symbol={name}]:focus")
        expect(found).to_be_in_viewport()
        expect(page.locator(PREVIEW)).to_contain_text(f"class {name}")
        # Material closes its search 125 ms after each change of address, which would hide the next results.
        expect(page.locator("#__search")).not_to_be_checked()
        page.wait_for_timeout(400)
