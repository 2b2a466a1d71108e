"""A source file's own page, which has no theme."""

import pytest
from playwright.sync_api import expect

TOTAL = "[data-symbol='Cart.total']"


@pytest.mark.parametrize(
    ("theme", "path", "toggle"),
    [
        ("material", "guide.html", "[title='Go dark']"),
        ("furo", "index.html", ".theme-toggle-content button"),
    ],
)
def test_the_viewer_follows_the_dark_toggle(site, open_page, theme, path, toggle):
    page = open_page(f"{site(theme).url}/{path}", color_scheme="light")
    viewer = page.context.new_page()
    viewer.goto(page.locator(TOTAL).evaluate("link => link.href"))
    expect(viewer.locator("html")).to_have_css("color-scheme", "light")
    page.click(toggle)
    expect(viewer.locator("html")).to_have_css("color-scheme", "dark")
    page.click(TOTAL)
    expect(page.locator(".repoplan-source pre")).to_have_css("color", "rgb(255, 255, 255)")


def test_the_viewer_of_a_light_site_is_light_on_a_dark_system(site, open_page):
    page = open_page((site().folder / "guide.html").as_uri(), color_scheme="dark")
    page.click(TOTAL)
    expect(page.locator(".repoplan-source pre")).to_have_css("color", "rgb(0, 0, 0)")


@pytest.mark.parametrize("fragment", ["L7-L8", "L7"])
def test_the_highlight_reaches_the_end_of_the_longest_line(site, open_page, fragment):
    [url] = [url for url in site().pages() if "/source/cart-py-" in url]
    page = open_page(f"{url}#{fragment}", viewport={"width": 280, "height": 600})
    comment = page.locator("#L8 .repoplan-comment").first
    assert comment.bounding_box()["x"] > 280
    comment.scroll_into_view_if_needed()
    mark, end = page.locator(":target").bounding_box(), comment.bounding_box()
    assert mark["x"] < 0 < end["x"] + end["width"] <= mark["x"] + mark["width"]
