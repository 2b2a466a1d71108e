"""`mkdocs serve`, seen from a browser."""


def test_an_open_page_follows_a_save_and_cites_the_local_lines(make_repo, serve, open_page):
    cart = 'class Cart:\n    """Holds items."""\n'
    files = {
        "shop/cart.py": cart,
        "docs/index.md": "# Shop\n",
        "mkdocs.yml": "site_name: Shop\ntheme: {name: material, font: false}\n"
        "plugins: [search, {repoplan: {pages: [{slug: carts, files: [shop/]}]}}]\n",
    }
    root = make_repo(files, remote="https://github.com/example/shop.git")
    site = serve(root, "mkdocs", "--livereload")
    page = open_page(f"{site.url}wiki/carts/")
    page.set_default_timeout(60_000)
    cited = page.locator('.repoplan-cite[data-symbol="Cart"]').first
    assert cited.get_attribute("href").startswith("https://github.com/example/shop/blob/")

    (root / "shop/cart.py").write_text("# Not committed.\n" + cart.replace("Holds items", "Carries parcels"))
    page.get_by_text("Carries parcels").first.wait_for()
    page.goto(cited.evaluate("link => link.href"))
    assert page.url.endswith("#L2-L3")
    assert "Carries parcels" in page.locator("#L3").inner_text()
