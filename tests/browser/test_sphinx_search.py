"""The wiki in a site that Sphinx built."""

import pytest


@pytest.mark.parametrize("theme", ["alabaster", "furo"])
def test_search_highlights_every_word_on_a_page_with_a_diagram(site, open_page, theme):
    page = open_page(f"{site(theme).url}/wiki/storage.html?highlight=memorystore+disk")
    page.locator("span.highlighted:text-is('Disk')").first.wait_for(state="attached")
    assert page.locator(".repoplan-diagram svg [data-symbol=MemoryStore]").count()
    assert not page.locator("svg .highlighted").count()


def test_search_leads_to_a_symbol_and_lists_no_page_of_the_wiki_twice(site, open_page):
    page = open_page(f"{site('furo').url}/search.html?q=MemoryStore")
    page.wait_for_selector(".search-summary:has-text('Search finished') + ul a[href*='#find:']")
    assert not page.locator("ul.search a[href*='wiki/']:not([href*='#find:'])").count()
    page.click("ul.search li:first-child a")
    page.wait_for_selector(".repoplan-page [data-symbol=MemoryStore]:focus")
