"""The wiki as a reader meets it in Chromium."""

import pytest
from playwright.sync_api import expect

THEMES = ["material", "mkdocs", "readthedocs"]
PREVIEW = ".repoplan-preview"
TOTAL = "    def total(self):\n        return Disk().read()  # in cents\n"


@pytest.mark.parametrize("theme", THEMES)
def test_hovering_shows_the_cited_lines_highlighted(site, open_page, theme):
    page = open_page(f"{site(theme).url}/guide.html")
    assert not page.locator("script[src*='/lines/']").count()
    link = page.locator("[data-symbol='Cart.total']")
    assert link.get_attribute("href").startswith("https:") == (theme == "readthedocs")
    link.hover()
    assert page.text_content(f"{PREVIEW} pre") == TOTAL
    assert page.locator(f"{PREVIEW} .repoplan-keyword").all_text_contents() == ["def", "self", "return"]
    page.mouse.move(1, 1)
    page.wait_for_selector(PREVIEW, state="detached")


def test_the_keyboard_opens_scrolls_closes_and_follows_a_preview_from_disk(site, open_page):
    page = open_page((site().folder / "guide.html").as_uri())
    page.focus("[data-symbol='Cart.total']")
    page.keyboard.press("Tab")
    page.wait_for_selector(f"{PREVIEW}:has-text('L10-L260 (the first 200 lines')")
    page.keyboard.press("PageDown")
    assert page.eval_on_selector(f"{PREVIEW} pre", "code => code.scrollTop") > 0
    page.keyboard.press("Escape")
    assert not page.locator(PREVIEW).count()
    page.keyboard.press("Enter")
    page.wait_for_url("**/source/*#L10-L260")


def test_without_javascript_a_citation_leads_to_its_marked_range(site, open_page):
    page = open_page(f"{site().url}/guide.html", java_script_enabled=False)
    page.click("[data-symbol='Cart.total']")
    page.wait_for_url("**/source/*")
    mark, first, after = (page.locator(part).bounding_box() for part in (":target", "#L7", "#L9"))
    assert (mark["y"], mark["y"] + mark["height"]) == (first["y"], after["y"])


def test_a_diagram_previews_and_links(site, open_page):
    page = open_page(f"{site().url}/wiki/storage.html")
    box = page.locator(".repoplan-diagram svg [data-symbol=MemoryStore]").first
    box.hover()
    assert page.text_content(f"{PREVIEW} pre").startswith("class MemoryStore(Store):")
    box.click()
    page.wait_for_url("**/source/base-py-*#L11-L12")


def test_an_enlarged_diagram_has_previews_and_esc_closes_one_thing_at_a_time(site, open_page):
    page = open_page(f"{site().url}/wiki/storage.html")
    page.locator(".repoplan-enlarge").first.press("Enter")
    page.focus("dialog [data-symbol=MemoryStore]")
    page.wait_for_selector(f"dialog {PREVIEW}")
    page.keyboard.press("Escape")
    assert (page.locator(PREVIEW).count(), page.locator("dialog[open]").count()) == (0, 1)
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="detached")


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_search_leads_from_what_is_typed_to_that_very_thing(site, open_page, scheme):
    page = open_page(f"{site().url if scheme == 'http' else site().folder.as_uri()}/guide.html")
    first = page.locator(".md-search-result__item h1").first
    for typed, title in [
        ("$basket->apply_coupon(code)", "Cart.apply_coupon"),
        ("storage/base", "shop/storage/base.py"),
        ("shop.storage.base.Disk.read", "Disk.read"),
        ("what keeps a thing?", "Store"),
        # The guide has this word, and so comes before `Cart.total`.
        ("total", "Guide"),
        ("onerror.py", "shop/<img src=x onerror=window.ran=1>é.py"),
        ("memorystore", "MemoryStore"),
    ]:
        page.fill(".md-search__input", typed)
        page.keyboard.press("End")
        expect(first).to_have_text(title, timeout=15_000)
    assert page.evaluate("window.ran") is None
    page.keyboard.press("Enter")
    page.wait_for_selector(".repoplan-page[data-slug=storage] [data-symbol=MemoryStore]:focus")


def test_the_search_of_mkdocs_own_themes_leads_to_a_passage(site, open_page):
    page = open_page(f"{site('readthedocs').url}/search.html?q=selling+to+people")
    page.click("#mkdocs-search-results article:first-child a[href*='#find:']")
    expect(page.locator(".repoplan-found")).to_have_text("Sells things to people.")


@pytest.mark.parametrize("theme", THEMES)
def test_every_page_fits_a_phone_and_runs_nothing_of_the_repository(site, open_page, theme):
    page = open_page(f"{site(theme).url}/guide.html", viewport={"width": 375, "height": 700})
    page.hover("[data-symbol=odd]")
    assert "</script><script>window.ran=1" in page.text_content(PREVIEW)
    assert page.locator(PREVIEW).bounding_box()["width"] <= 375
    assert page.evaluate("window.ran") is None
    for url in site(theme).pages():
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("[document.documentElement.scrollWidth, window.ran]") == [375, None], url
        assert not page.locator("[href^='javascript:'], [onerror], [onload]").count(), url
