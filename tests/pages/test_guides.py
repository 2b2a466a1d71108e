"""Where the sections of the authors' guides are shown, and how a page opens."""

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.model import Prose
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

MORE = "It is told here at some length, so that there is enough to be worth the reading."
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "README.md": "# Shop\n\nSells things to people who walk in from the street.\n",
    "shop/__init__.py": "",
    "shop/orders.py": "class Order:\n    def pay(self):\n        pass\n\n\ndef place_order():\n    pass\n",
    "shop/stock.py": 'import os\n\n\nclass Shelf:\n    size = os.environ.get("SHOP_SHELF")\n',
}
PAGES = [
    {"slug": "orders", "title": "Orders", "files": ["shop/orders.py"]},
    {"slug": "stock", "title": "Stock", "files": ["shop/stock.py"]},
]


@pytest.fixture
def wiki_of(make_repo):
    def write(files, pages=PAGES, hosted=()):
        project = open_project(make_repo(SHOP | files), Settings(pages=pages), has_config=False)
        return {page.slug: page for page in Run(project, use_model=False).explained(hosted).pages}

    return write


def quoted(page):
    return [section.heading.text for section in page.sections if section.key.startswith("guide:")]


def pages_with(words, wiki):
    return [
        slug
        for slug, page in wiki.items()
        for section in page.sections
        for block in section.blocks
        if isinstance(block, Prose) and words in block.html
    ]


def opening(page):
    return next((repr(section.blocks) for section in page.sections if section.key == "about"), "")


def test_a_section_goes_to_the_page_of_its_heading_or_of_the_code_that_it_names(wiki_of):
    guide = (
        f"# Guide\n\n## Taking money\n\nCall `place_order()` and then `Order.pay`. {MORE}\n\n"
        f"## Working with stock\n\n{MORE}\n\n### Counting\n\nOnce a year.\n\n## Our history\n\n{MORE}\n\n"
        f"## Environment variables\n\nSet `SHOP_SHELF` first. {MORE}\n"
    )
    wiki = wiki_of({"docs/guide.md": guide})
    assert {slug: quoted(page) for slug, page in wiki.items() if quoted(page)} == {
        "orders": ["Taking money"],
        "stock": ["Working with stock"],
        "configuration": ["Environment variables"],
    }
    assert pages_with("Once a year", wiki) == ["stock"]


@pytest.mark.parametrize(
    "gone", ["Order.cancel()", "shop/basket.py", "shop.refund_order", "empty_basket()", "SHOP_TILL_COUNT"]
)
def test_a_section_that_names_code_which_is_gone_is_left_out(wiki_of, gone):
    assert not pages_with(MORE, wiki_of({"docs/guide.md": f"# Guide\n\n## Orders\n\nSee `{gone}`. {MORE}\n"}))


def test_a_guide_opens_the_page_on_its_subject_and_is_not_told_twice(wiki_of):
    wiki = wiki_of({"docs/orders.md": f"# Orders\n\nAn order is a promise to pay.\n\n{MORE}\n"})
    assert "a promise" in opening(wiki["orders"])
    assert pages_with("a promise", wiki) == pages_with(MORE, wiki) == ["orders"]


def test_a_heading_within_another_guide_opens_no_page(wiki_of):
    wiki = wiki_of({"docs/panel.md": f"# Panel\n\n## Orders\n\nOrders are listed on the left. {MORE}\n"})
    assert not opening(wiki["orders"]) and quoted(wiki["orders"]) == ["Panel: Orders"]


def test_the_doc_of_one_subpackage_opens_no_page(wiki_of):
    files = {"shop/back/mail/__init__.py": '"""Sends mail to the customers."""\n'}
    files |= {f"shop/back/{name}/run.py": "def run():\n    pass\n" for name in ("mail", "tax", "audit")}
    assert not opening(wiki_of(files, [{"slug": "back", "files": ["shop/back/"]}])["back"])


def test_a_page_links_to_what_it_has_no_room_for_and_to_what_the_site_has(wiki_of):
    steps = "".join(f"## Way {n}\n\nCall `place_order()` on an `Order`. {MORE}\n\n" for n in range(7))
    files = {"docs/steps.md": f"# Steps\n\n{steps}", "docs/stock.md": f"# Counting stock\n\n{MORE}\n"}
    wiki = wiki_of(files, hosted={"docs/stock.md"})
    links = {slug: repr(s.blocks) for slug, page in wiki.items() for s in page.sections if s.key == "guides"}
    assert len(quoted(wiki["orders"])) == 5 and "Way 6" in links["orders"]
    assert not quoted(wiki["stock"]) and "docs/stock.md" in links["stock"]


def test_a_ruby_class_includes_a_module_and_extends_a_class(wiki_of):
    files = {
        "lib/item.rb": "class Item\nend\n",
        "lib/priced.rb": "module Priced\n  def price; end\nend\n",
        "lib/loaf.rb": "# typed: true\n\nclass Loaf < Item\n  include Priced\nend\n",
    }
    said = repr(wiki_of(files, [{"slug": "loaf", "title": "Loaf", "files": ["lib/"]}])["loaf"])
    assert "label='extends'" in said and "label='includes'" in said
    assert "typed" not in said and "mplements" not in said


@pytest.mark.parametrize(
    "guide",
    [
        f"# Guide\n\n## Migrating to 2.x\n\n### Orders\n\n{MORE}\n",
        f"# Guide\n\n## Orders\n\nAs shown above, it is paid. {MORE}\n",
        f"# Guide\n\n## Orders\n\nSet `MAX_LINES`. {MORE}\n",
    ],
)
def test_a_section_that_is_past_or_not_whole_is_not_quoted(wiki_of, guide):
    assert not pages_with(MORE, wiki_of({"docs/guide.md": guide, "shop/__init__.py": "_MAX_LINES = 3\n"}))


def test_a_section_that_copies_a_docstring_is_not_quoted(wiki_of):
    code = f'class Order:\n    """An order is a promise to pay.\n\n    {MORE}\n    """\n'
    wiki = wiki_of({"shop/orders.py": code, "docs/guide.md": f"# Guide\n\n## Order\n\nNote: {MORE}\n"})
    assert pages_with(MORE, wiki) == ["orders"]
    assert "a promise" in opening(wiki["orders"]) and not pages_with("a promise", wiki)


def test_a_heading_that_ends_with_the_name_of_a_module_goes_to_its_page(wiki_of):
    pages = [PAGES[0], {"slug": "stock", "title": "Stock", "files": ["shop/stock.py", "shop/hooks.py"]}]
    files = {
        "shop/hooks.py": "def run():\n    pass\n",
        "docs/guide.md": f"# Guide\n\n## Event hooks\n\n{MORE}\n",
    }
    assert pages_with(MORE, wiki_of(files, pages)) == ["stock"]


def test_a_section_that_defines_the_subject_opens_its_page(wiki_of):
    guide = "# Guide\n\n## Orders\n\nOrders are promises to pay.\n"
    assert "promises to pay" in opening(wiki_of({"docs/guide.md": guide})["orders"])


def test_a_method_keeps_the_paragraph_after_its_summary_line_once(wiki_of):
    method = '    def {}(self):\n        """Add a {}\n\n        The last one runs first.\n        """\n'
    code = "class Order:\n" + method.format("add", "line") + method.format("attach", "note")
    page = repr(wiki_of({"shop/orders.py": code})["orders"])
    assert "Add a note." in page and page.count("The last one runs first.") == 1


def test_a_long_comment_at_the_top_of_the_file_of_a_class_is_told_whole(wiki_of):
    code = f"# Takes calls.\n#\n# {MORE * 8}\n#\n# Check the secret.\n\nclass WebHook\nend\n"
    pages = [
        {"slug": "orders", "title": "Orders", "files": ["shop/orders.py", "shop/stock.py", "web_hook.rb"]}
    ]
    assert pages_with("Check the secret", wiki_of({"web_hook.rb": code}, pages)) == ["orders"]


def test_the_changelog_has_the_latest_changes_and_the_upgrade_guide(wiki_of):
    releases = (f"## 1.{n}\n\n- Fix {n}.\n- Bump rye from 1.{n} to 2.{n}\n" for n in range(99, 0, -1))
    files = {
        "CHANGELOG.md": "# Changes\n\n" + "\n".join(releases),
        "UPGRADING.md": "# Upgrade\n\nUse `pay`.\n",
    }
    page = repr(wiki_of(files)["changelog"])
    assert "Fix 99." in page and "Use <code>pay" in page and "The rest is in" in page
    assert "Fix 1." not in page and "Bump" not in page
    assert "Folded(summary='1.97'" in page and "Folded(summary='1.98'" not in page
    assert "Upgrade guide" in page


def test_the_introduction_goes_on_past_sponsors_and_badges(wiki_of):
    readme = (
        "This work is supported by the community and by the bakers of our street.\n\n> Shop is a till.\n\n"
        "[![CI](https://example.org/badge.svg)](https://example.org)\n\nIt has no dependencies.\n"
    )
    assert "no dependencies" in opening(wiki_of({"README.md": readme})["overview"])


def test_the_system_page_has_each_compose_file_of_the_installation_guides_and_the_backups(wiki_of):
    compose = "services:\n  shop:\n    image: shop\n"
    guide = f"\n\n{MORE * 4}\n\n```yaml\n{compose}```\n"
    files = {f"docs/install/{name}.md": f"# With {name}{guide}" for name in ("MySQL", "SQLite")}
    files["docs/backups.md"] = (
        "# Backups\n\nCopy the folder of data each night, and keep the copies somewhere else.\n"
    )
    files["shop/web.py"] = (
        'import flask\n\napp = flask.Flask("a")\n\n\n@app.get("/")\ndef home():\n    pass\n'
    )
    wiki = wiki_of(files | {"compose.yml": "services:\n  shop:\n    build: .\n"}, pages=[])
    assert {"With MySQL", "With SQLite", "Backups"} <= set(quoted(wiki["system"]))


WEB = {
    "shop/web.py": 'import flask\nimport requests\n\napp = flask.Flask("a")\n\n\n'
    '@app.get("/api/orders")\ndef home():\n    requests.post("https://bank.example/pay")\n'
}


@pytest.mark.parametrize(
    "opening_lines", ["> This API is deprecated.", "Call `/api/login`, `/api/logout` or `GET /api/tills`."]
)
def test_an_old_document_is_only_linked(wiki_of, opening_lines):
    wiki = wiki_of(WEB | {"docs/guide.md": f"# Guide\n\n{opening_lines}\n\n## Orders\n\n{MORE}\n"})
    assert not pages_with(MORE, wiki) and "may be out of date" in repr(wiki["orders"])


@pytest.mark.parametrize(
    ("name", "is_quoted"),
    [
        ("/api/orders", True),
        ("/var/shop", True),
        ("/api/tills", False),
        ("--data-folder", True),
        ("--data-dir", False),
    ],
)
def test_a_section_that_names_a_route_or_flag_which_is_gone_is_left_out(wiki_of, name, is_quoted):
    cli = 'import click\n\n\n@click.command()\n@click.option("--data-folder")\n@click.option("--fast")\n'
    files = {
        "shop/cli.py": f"{cli}def run(data_folder, fast):\n    pass\n",
        "docs/guide.md": f"# Guide\n\n## Orders\n\nUse `{name}` or `--fast`. {MORE}\n",
    }
    assert bool(pages_with(MORE, wiki_of(WEB | files))) is is_quoted


def test_an_applications_unused_function_is_left_to_the_reference(wiki_of):
    code = (
        'def remind():\n    """Mail each debtor at night."""\n\n\n'
        'def bill():\n    """Charge the card on file."""\n\n\nbill()\n# remind()\n'
    )
    files = WEB | {"shop/orders.py": code, "shop/night.py": "from shop.orders import remind\n"}
    told = repr([each for each in wiki_of(files)["orders"].sections if each.key != "files"])
    assert "Charge the card" in told and "each debtor" not in told


def test_what_no_page_takes_of_a_librarys_long_guide_is_folded(wiki_of):
    guide = "".join(f"## Case {n}\n\nCase {n} is rare. {MORE}\n\n" for n in range(8))
    code = 'class Order:\n    """A promise to pay."""\n'
    wiki = wiki_of({"docs/guide.md": f"# Guide\n\n{guide}", "shop/orders.py": code})
    assert repr(wiki["orders"]).count("Folded(summary='Case") == 8


def test_a_field_that_is_commented_out_describes_no_other(wiki_of):
    code = (
        "package till\n\ntype Till struct {\n\t// Old *big.Int\n\tCash int\n"
        "\t// Who sits there today.\n\tClerk string\n}\n"
    )
    page = repr(wiki_of({"till.go": code}, [{"slug": "till", "files": ["till.go"]}])["till"])
    assert "Who sits there" in page and "big.Int" not in page
