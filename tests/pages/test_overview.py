"""The overview's ideas, example and reading order, and the examples that other pages show."""

import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.describing import describe
from mkdocs_repoplan.pages.evidence import Evidence
from mkdocs_repoplan.pages.examples import example_for, first_example
from mkdocs_repoplan.pages.ideas import central_ideas
from mkdocs_repoplan.pages.writers import overview
from mkdocs_repoplan.pipeline import Run, open_project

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


@pytest.fixture
def evidence_of(make_repo):
    def gather(files):
        run = Run(open_project(make_repo(files), Settings()))
        return Evidence(run.planned.plan, run.inventory, run.graph)

    return gather


def test_the_page_goes_from_the_authors_words_to_a_reading_order(make_repo, build_site):
    pages = [{"slug": name, "files": [f"shop/{name}.py"]} for name in ("cart", "till")]
    page = build_site(make_repo(SHOP | {"README.md": README}), {"pages": pages}).wiki()["overview"]
    assert page.ul.text.strip() == "Never closes"
    assert page.pre.text.strip() == USE
    rows = [
        [" ".join(cell.text.split()) for cell in row.select("td")] for row in page.table.select("tbody tr")
    ]
    assert rows == [
        ["Till", "Takes the money. Key method: ring.", "Till"],
        ["Cart", "Used by Till. Key method: add.", "Cart"],
    ]
    steps = [step.text for step in page.select("ol")[-1].select("li") if "meet" in step.text]
    assert steps == [
        "Till: meet Till. The first example starts here.",
        "Cart: meet Cart. Till builds on this part.",
    ]


def test_a_monorepo_lists_its_published_packages(make_repo, build_site):
    files = {"package.json": '{"name": "all", "private": true}'}
    for name in ("oven", "sink"):
        files[f"packages/{name}/package.json"] = f'{{"name": "@home/{name}", "description": "The {name}."}}'
        files[f"packages/{name}/index.js"] = f"export class {name.title()} {{}}\n"
    table = build_site(make_repo(files)).wiki()["overview"].select("table")[-1]
    rows = [[cell.text for cell in row.select("td")[:2]] for row in table.select("tbody tr")]
    assert rows == [["@home/oven", "The oven."], ["@home/sink", "The sink."]]


def test_twins_share_a_row_and_errors_and_helpers_get_none(evidence_of):
    docs = {"README.md": "A `Till` or an `AsyncTill` raises `CartError`. Use `Till`, `AsyncTill`.\n"}
    ideas, further = central_ideas(evidence_of(SHOP | docs))
    assert [(i.symbol.name, [s.name for s in i.kin]) for i in ideas] == [
        ("Till", ["AsyncTill"]),
        ("Cart", []),
    ]
    assert not further


def test_a_large_project_keeps_to_ten_ideas_and_thirty_symbols(evidence_of):
    body = "".join(f"    def act{n}(self): ...\n" for n in range(5))
    ideas, further = central_ideas(evidence_of({f"p/m{n}.py": f"class Thing{n}:\n{body}" for n in range(40)}))
    assert len(ideas) == 10
    assert len(further) + sum(1 + len(idea.kin) + len(idea.members) for idea in ideas) == 30


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("README.md", README, USE),
        ("README.md", "\ufeff" + README.replace("\n", "\r\n"), USE),
        ("docs/quickstart.rst", "Try::\n\n    " + USE.replace("\n", "\n    ") + "\n\nDone.\n", USE),
        ("examples/demo.py", USE + "\n", USE),
    ],
)
def test_the_first_example_is_a_real_use_with_what_it_calls(evidence_of, path, text, code):
    example = first_example(evidence_of(SHOP | {path: text.encode()}))
    assert (example.source.path, example.sample.code) == (path, code)
    assert [symbol.qualname for symbol in example.symbols] == ["Till", "Till.ring"]


def test_a_tool_is_shown_by_its_command_line(evidence_of):
    readme = "# Shop\n\n```\npip install shop\n```\n\n```\n$ shop sell hats\n```\n"
    assert first_example(evidence_of(SHOP | {"README.md": readme})).sample.code == "$ shop sell hats"


def test_a_name_of_another_library_makes_no_example(evidence_of):
    assert first_example(evidence_of(SHOP | {"README.md": "```python\nother.Cart().add()\n```\n"})) is None


def test_a_docstring_is_preferred_to_a_test_and_cited_at_its_lines(evidence_of):
    test = "from shop.cart import Cart\nclass TestCart:\n    def test_add(self):\n        Cart().add()\n"
    doc = 'class Cart:\n    """Holds.\n\n    >>> cart = Cart()\n    >>> cart.add()\n    """\n'
    evidence = evidence_of(SHOP | {"tests/test_cart.py": test, "shop/cart.py": doc})
    assert example_for([evidence.graph.find("Cart")], evidence).source.place == "shop/cart.py:L4-L5"
    assert example_for([evidence.graph.find("to_text")], evidence) is None


def test_a_test_without_a_name_is_cut_to_its_own_block(evidence_of):
    case = "it('bakes', () => {\n  const oven = new Oven()\n  oven.bake()\n})"
    nested = "".join(f"  {line}\n" for line in case.split("\n"))
    test = "import { Oven } from './oven'\n" + "\n" * 30 + f"describe('oven', () => {{\n{nested}}})\n"
    evidence = evidence_of({"oven.js": "export class Oven { bake() {} }\n", "oven.test.js": test})
    assert example_for([evidence.graph.find("Oven")], evidence).sample.code == case


def test_a_helper_of_the_tests_is_no_example(evidence_of):
    test = (
        "from shop.cart import Cart\ndef filled():\n    return Cart()\ndef test_it():\n    assert filled()\n"
    )
    evidence = evidence_of(SHOP | {"tests/test_cart.py": test})
    assert example_for([evidence.graph.find("Cart")], evidence) is None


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
def test_the_first_example_is_the_first_block_that_does_something(evidence_of, readme, code):
    assert first_example(evidence_of(SHOP | {"README.md": f"# Shop\n{readme}\n"})).sample.code == code


def test_the_introduction_says_what_the_project_is_and_drops_pointers(evidence_of):
    readme = (
        "# Shop\n\nSee the website for more.\n\nQueues are long, and nobody likes to wait in them today.\n\n"
        "## The name\n\nShop is a short word.\n\n## What is it?\n\nShop is a till for the hurried.\n"
    )
    evidence = evidence_of(SHOP | {"README.md": readme})
    about = overview.write(evidence.plan.pages[0], evidence)[0]
    assert [block.html.split()[-1] for block in about.blocks] == ["today.</p>", "hurried.</p>"]


def test_a_scripts_own_variables_are_no_ideas(evidence_of):
    files = {"README.md": "Set `data`, `data` and `data`.\n", "run.py": "data = 1\nprint(data)\n"}
    assert "data" not in [idea.symbol.name for idea in central_ideas(evidence_of(SHOP | files))[0]]


def test_an_undocumented_class_is_described_by_the_file_that_bears_its_name(evidence_of):
    evidence = evidence_of(SHOP | {"shop/cart.py": '"""Holds the goods."""\nclass Cart: ...\n'})
    assert [said.html for said in describe(evidence.graph.find("Cart"), evidence)] == ["Holds the goods."]


def test_a_class_in_a_namespace_leads_its_file(evidence_of):
    evidence = evidence_of({"lib/site.rb": "module Press\n  class Site\n    def build; end\n  end\nend\n"})
    assert [s.name for s in evidence.main_symbols(evidence.citable(["lib/site.rb"]), 3)] == ["Site"]
