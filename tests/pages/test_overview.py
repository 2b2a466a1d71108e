"""The overview's ideas, example and reading order, and the examples that other pages show."""

import re

import pytest

from mkdocs_repoplan.analysis.examples import example_for
from mkdocs_repoplan.analysis.key_concepts import find_key_concepts
from mkdocs_repoplan.pages.descriptions import describe
from mkdocs_repoplan.pages.introduction import introduction
from mkdocs_repoplan.pages.model import Bullets, Citation, Prose, Table
from mkdocs_repoplan.pages.writers import overview
from tests.pages.visible_text import rows

USE = "from shop import Till\ntill = Till()\ntill.ring(3)"
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.till:Till"\n',
    "shop/__init__.py": "from .till import Till, AsyncTill\n",
    "shop/till.py": 'from .cart import Cart\n\nclass Till:\n    """Takes the money."""\n\n'
    "    def ring(self, price):\n        return Cart()\n\nclass AsyncTill:\n    def ring(self): ...\n",
    "shop/cart.py": "class Cart:\n    def add(self): ...\n\nclass CartError(Exception): ...\n",
    "shop/utils.py": "def to_text(): ...\n",
}
README = (
    "# Shop\n\nSells things to people in a great hurry, all day.\n\n## Features\n\n- Never closes\n\n"
    f"## Get it\n\n```sh\npip install shop\n```\n\n## Use\n\n```python\n{USE}\n```\n"
)


def test_the_page_goes_from_the_authors_words_to_a_reading_order(make_repo, build_site):
    pages = [{"slug": name, "files": [f"shop/{name}.py"]} for name in ("cart", "till")]
    page = build_site(make_repo(SHOP | {"README.md": README}), {"pages": pages}).wiki()["overview"]
    assert page.ul.text.strip() == "Never closes"
    assert page.pre.text.strip() == USE
    assert rows(page.table) == [["Till", "Takes the money.", "ring", "Till"]]
    assert "In the code, begin with Cart (" in page.text
    assert not page.select(".repoplan-diagram")


def test_a_monorepo_lists_its_published_packages(make_repo, build_site):
    files = {"package.json": '{"name": "all", "private": true}'}
    for name in ("oven", "sink"):
        files[f"packages/{name}/package.json"] = f'{{"name": "@home/{name}", "description": "The {name}."}}'
        files[f"packages/{name}/index.js"] = f"export class {name.title()} {{}}\n"
    table = build_site(make_repo(files)).wiki()["overview"].select("table")[-1]
    assert [row[:2] for row in rows(table)] == [["@home/oven", "The oven."], ["@home/sink", "The sink."]]


def test_twins_share_a_row_and_errors_and_helpers_get_none(context_of):
    docs = {"README.md": "A `Till` or an `AsyncTill` raises `CartError`. Use `Till`, `AsyncTill`.\n"}
    ideas = find_key_concepts(context_of(SHOP | docs).analysis)
    assert [(i.symbol.name, [s.name for s in i.relatives]) for i in ideas] == [
        ("Till", ["AsyncTill"]),
        ("Cart", []),
    ]


def test_a_large_project_keeps_to_ten_ideas_and_thirty_symbols(context_of):
    body = "".join(f"    def act{n}(self): ...\n" for n in range(5))
    ideas = find_key_concepts(
        context_of({f"p/m{n}.py": f"class Thing{n}:\n{body}" for n in range(40)}).analysis
    )
    assert len(ideas) == 10
    assert sum(1 + len(idea.relatives) + len(idea.members) for idea in ideas) == 30


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("README.md", README, USE),
        ("README.md", "\ufeff" + README.replace("\n", "\r\n"), USE),
        ("docs/quickstart.rst", "Try::\n\n    " + USE.replace("\n", "\n    ") + "\n\nDone.\n", USE),
        ("examples/demo.py", USE + "\n", USE),
    ],
)
def test_the_first_example_is_a_real_use_with_what_it_calls(context_of, path, text, code):
    example = context_of(SHOP | {path: text.encode()}).analysis.first_example
    assert (example.snippet.path, example.snippet.code) == (path, code)
    assert [symbol.qualname for symbol in example.symbols] == ["Till", "Till.ring"]


def test_a_tool_is_shown_by_its_command_line(context_of):
    readme = "# Shop\n\n```\npip install shop\n```\n\n```\n$ shop sell hats\n```\n"
    assert context_of(SHOP | {"README.md": readme}).analysis.first_example.snippet.code == "$ shop sell hats"


def test_a_name_of_another_library_makes_no_example(context_of):
    assert (
        context_of(SHOP | {"README.md": "```python\nother.Cart().add()\n```\n"}).analysis.first_example
        is None
    )


def test_a_docstrings_example_is_cited_at_its_lines(context_of):
    doc = 'class Cart:\n    """Holds.\n\n    >>> cart = Cart()\n    >>> cart.add()\n    """\n'
    context = context_of(SHOP | {"shop/cart.py": doc})
    snippet = example_for([context.graph.find("Cart")], context.analysis.examples).snippet
    assert (snippet.path, snippet.start, snippet.end) == ("shop/cart.py", 4, 5)
    assert example_for([context.graph.find("to_text")], context.analysis.examples) is None


def test_a_test_is_no_example(context_of):
    test = "from shop.cart import Cart\ndef test_add():\n    cart = Cart()\n    cart.add()\n"
    context = context_of(SHOP | {"tests/test_cart.py": test})
    assert example_for([context.graph.find("Cart")], context.analysis.examples) is None


@pytest.mark.parametrize(
    "fence",
    ["```{note}\nUse Cart() with care.\n```", "```python\ndef fill(cart: Cart):\n    print(cart)\n```"],
)
def test_prose_or_a_mere_annotation_is_no_example(context_of, fence):
    context = context_of(SHOP | {"docs/guide.md": f"# Guide\n\n{fence}\n"})
    assert example_for([context.graph.find("Cart")], context.analysis.examples) is None


@pytest.mark.parametrize(
    ("readme", "code"),
    [
        (f"## Install\n### With pip\n```python\nshop.Till()\n```\n## Use\n```python\n{USE}\n```", USE),
        ("```\nshop --version\n```\n```\nls | shop > sold\n```", "ls | shop > sold"),
        ("```sh\nuv run shop sell\n```", "uv run shop sell"),
        ("```sh\npython shop/cart.py\n```", "python shop/cart.py"),
        ("```markdown\nA Till rings.\n```\n```\nshop sell\n```", "shop sell"),
    ],
)
def test_the_first_example_is_the_first_block_that_does_something(context_of, readme, code):
    assert context_of(SHOP | {"README.md": f"# Shop\n{readme}\n"}).analysis.first_example.snippet.code == code


def test_the_introduction_says_what_the_project_is_and_drops_pointers(context_of):
    readme = (
        "# Shop\n\nSee the website for more.\n\nQueues are long, and nobody likes to wait in them today.\n\n"
        "## The name\n\nShop is a short word.\n\n## What is it?\n\nShop is a till for the hurried.\n"
    )
    context = context_of(SHOP | {"README.md": readme})
    about = overview.write(context.plan.pages[0], context)[0]
    assert [block.html.split()[-1] for block in about.blocks] == ["today.</p>", "hurried.</p>"]


def test_a_heading_that_the_readme_has_twice_is_quoted_once(context_of):
    readme = "# Shop\n\nShop is a till.\n\n## Features\n\n- Fast\n\n## Plugins\n\n### Features\n\n- Small\n"
    sections = introduction(context_of({"README.md": readme, "shop.py": "def ring(): ...\n"}))
    assert [section.key for section in sections] == ["about", "quote:Features"]


def test_a_scripts_own_variables_are_no_ideas(context_of):
    files = {"README.md": "Set `data`, `data` and `data`.\n", "run.py": "data = 1\nprint(data)\n"}
    assert "data" not in [idea.symbol.name for idea in find_key_concepts(context_of(SHOP | files).analysis)]


def test_an_undocumented_class_is_described_by_the_file_that_bears_its_name(context_of):
    context = context_of(SHOP | {"shop/cart.py": '"""Holds the goods."""\nclass Cart: ...\n'})
    assert [said.html for said in describe(context.graph.find("Cart"), context)] == ["Holds the goods."]


@pytest.fixture
def overview_of(context_of):
    """Return the overview's sections by key, as plain text."""

    def text(node):
        match node:
            case str():
                return node
            case tuple():
                return "".join(map(text, node))
            case Citation():
                return node.label
            case Prose():
                return re.sub(r"<[^>]*>", "", node.html)
            case Bullets():
                return "\n".join(map(text, node.items))
            case Table():
                return "\n".join(" | ".join(map(text, row)) for row in node.rows)
        return text(getattr(node, "line", None) or getattr(node, "text", None) or getattr(node, "code", ""))

    def write(files):
        context = context_of(files)
        return {
            each.key: text(each.blocks).strip() for each in overview.write(context.plan.pages[0], context)
        }

    return write


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\nname = "shop"\ndescription = "Shop is a till."\n'},
        {"docs/index.md": "# Shop\n\nShop is a till.\n"},
        {"shop/__init__.py": '"""Shop is a till."""\n'},
        {"README.md": "# Shop\n\nSee the slides.\n\n## Run it\n\nShop is a till. Plug it in.\n"},
        {"README.md": "# Shop\n\nSpecial thanks to Acme, who make the best anvils.\n\n> Shop is a till.\n"},
    ],
)
def test_the_page_says_what_the_project_is_wherever_the_authors_do(overview_of, files):
    assert overview_of(SHOP | files)["about"] == "Shop is a till."


def test_a_library_is_built_on_the_dependencies_that_it_imports(overview_of):
    files = {
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["PyYAML", "unused"]\n',
        "shop/prices.py": "import yaml\n",
    }
    assert overview_of(SHOP | files)["stack"].endswith("The packages that its code uses most: PyYAML.")


def test_an_application_is_shown_by_its_frameworks_and_processes_and_by_no_example(overview_of):
    files = {
        "README.md": "# Shop\n\nSells.\n\n```python\nfrom app import Order\nOrder()\n```\n",
        "requirements.txt": "flask\nsqlalchemy\npsycopg2\n",
        "config.py": "URL = 'sqlite:///shop.db'\n",
        "compose.yml": "services:\n  db:\n    image: postgres\n",
        "app.py": "from flask import Flask\nfrom flask_sqlalchemy import SQLAlchemy\n"
        "app = Flask(__name__)\ndb = SQLAlchemy(app)\n"
        "class Order(db.Model):\n    id = db.Column(db.Integer, primary_key=True)\n"
        "@app.post('/orders')\ndef place():\n    db.session.add(Order())\n",
    }
    sections = overview_of(files)
    assert sections["stack"].split("\n")[1:4] == [
        "Flask, for the HTTP routes.",
        "SQLAlchemy, for the data model.",
        "PostgreSQL and SQLite, for which it has database drivers.",
    ]
    assert sections["running"].startswith("db, in compose.yml: The image postgres.")
    assert "background" not in sections["running"]
    assert "example" not in sections


def test_a_getter_is_no_key_method(context_of):
    cart = "class Cart:\n    def get_total(self): ...\n    def is_empty(self): ...\n    def add(self): ...\n"
    [idea] = find_key_concepts(context_of({"cart.py": cart}).analysis)
    assert [member.name for member in idea.members] == ["add"]


@pytest.mark.parametrize(
    "before",
    [
        "```\n@misc{shop, title={Till(3)}}\n```",
        "```bibtex\ntitle = {Till}\n```",
        "```\nAuthorization: Till\n```",
        "```python\ntill = Mock(Till)\n```",
        "## Tuning\n\n```python\nTill().ring(0)\n```",
    ],
)
def test_the_first_example_may_stand_in_a_list_and_after_what_is_no_use(context_of, before):
    listed = "".join(f"   {line}\n" for line in f"```python\n{USE}\n```".split("\n"))
    readme = f"# Shop\n\n{before}\n\n## Example\n\n1. Ring it up\n\n{listed}"
    assert context_of(SHOP | {"README.md": readme}).analysis.first_example.snippet.code == USE


def test_a_deprecated_definition_is_no_idea(context_of):
    cart = 'class Cart:\n    """Holds.\n\n    .. deprecated:: 2.0\n    """\n'
    ideas = find_key_concepts(context_of(SHOP | {"shop/cart.py": cart}).analysis)
    assert [idea.symbol.name for idea in ideas] == ["Till"]


def test_an_undocumented_class_is_described_by_a_documented_method(overview_of):
    cart = 'class Cart:\n    def add(self):\n        """Puts goods aside."""\n'
    assert "Cart | Its add: Puts goods aside." in overview_of(SHOP | {"shop/cart.py": cart})["ideas"]


@pytest.mark.parametrize(
    ("line", "is_said"),
    [("", True), ('dynamic = ["dependencies"]\n', False), ("dynamic = ['dependencies']\n", False)],
)
def test_a_library_that_needs_no_other_package_says_so(overview_of, line, is_said):
    stack = overview_of(SHOP | {"pyproject.toml": f'[project]\nname = "shop"\n{line}'})["stack"]
    assert ("pyproject.toml declares no dependencies" in stack) is is_said
