"""The wiki in a site that Sphinx built."""

import pytest


@pytest.mark.parametrize("theme", ["alabaster", "furo"])
def test_search_highlights_every_word_on_a_page_with_a_diagram(site, open_page, theme):
    page = open_page(f"{site(theme).url}/wiki/storage.html?highlight=memorystore+disk")
    page.locator("span.highlighted:text-is('Disk')").first.wait_for(state="attached")
    assert page.locator(".repoplan-diagram svg [data-symbol=MemoryStore]").count()
    assert not page.locator("svg .highlighted").count()
