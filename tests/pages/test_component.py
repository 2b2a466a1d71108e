"""What the page of a part of the code says."""

import pytest

from mkdocs_repoplan.check import check
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.model import Diagram
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project
from tests.pages.visible_text import words

LICENCE = '"""Copyright 2020 The Shop Authors. All rights reserved."""\n'


def payment(name, body="return amount"):
    return (
        f"{LICENCE}import os\n\nfrom shop.errors import Declined\nfrom shop.pay.base import Payment\n\n\n"
        f'class {name}(Payment):\n    """Pays by {name.lower()}."""\n\n'
        f"    def charge(self, amount):\n        {body}\n"
    )


SHOP = {
    "shop/__init__.py": "",
    "shop/errors.py": "class Declined(Exception):\n    pass\n\n\nclass LateError(Exception):\n    pass\n",
    "shop/till.py": "from shop.pay.base import Payment\n\n\nclass Till:\n"
    '    """Rings things up."""\n\n    def ring(self, payment: Payment):\n        payment.charge(1)\n',
    "shop/pay/__init__.py": '"""Ways to take money.\n\nFor instance:\n\nArgs:\n    x: nothing\n"""\n',
    "shop/pay/base.py": 'class Payment:\n    """Moves money. It never rounds."""\n\n'
    '    def charge(self, amount: int) -> int:\n        """Take an amount. Or fail."""\n\n'
    "    def refund(self):\n        pass\n\n    def _log(self):\n        pass\n",
    "shop/pay/card.py": payment("Card", 'if os.environ.get("SHOP_OFFLINE"):\n            raise Declined()'),
    "shop/pay/cash.py": payment("Cash"),
    "shop/pay/cheque.py": "from shop.errors import LateError\n"
    + payment("Cheque", "try:\n            return 1\n        except LateError:\n            return 0"),
    "tests/test_card.py": "from shop.pay.card import Card\n\n\ndef test_card():\n    Card().charge(1)\n",
    "tests/fakes.py": "from shop.pay.base import Payment\n\n\nclass Fake(Payment):\n    pass\n",
}
PAGES = [
    {"slug": "pay", "title": "Pay", "files": ["shop/pay/"]},
    {"slug": "till", "title": "Tills", "files": ["shop/till.py"]},
    {"slug": "errors", "title": "Errors", "files": ["shop/errors.py"]},
]


@pytest.fixture
def page_of(make_repo, build_site):
    def build(files, *paths):
        return build_site(make_repo(files), {"pages": [{"slug": "part", "files": paths}]}).wiki()["part"]

    return build


def test_a_page_explains_its_definitions_and_folds_the_lists_away(make_repo, build_site):
    wiki = build_site(make_repo(SHOP), {"pages": PAGES}).wiki()
    folded = wiki["pay"].select("details")[-1].extract()
    said = words(wiki["pay"])
    assert "Ways to take money." in said and "Moves money. It never rounds." in said
    assert "charge(amount: int) -> int: Take an amount. Or fail." in said and "_log" not in said
    assert "Pays by cash." in said and "Copyright" not in said + words(folded)
    assert "SHOP_OFFLINE" in said
    assert [words(each) for each in folded.select("p")] == [
        "Builds on Errors.",
        "Used by Tills.",
        "Tested in tests/test_card.py.",
    ]
    assert folded.find("a", string="Tills")["href"].endswith("/till/")
    assert {cite["data-path"] for cite in folded.select("table .repoplan-cite")} == {
        path for path in SHOP if path.startswith("shop/pay/")
    }


def test_a_central_docstring_is_whole_and_a_getter_is_no_key_method(page_of):
    later = "\n\n".join(
        f"    Rule {n} of carts is that {'nothing is lost and ' * 9}so on." for n in range(20)
    )
    code = (
        f'class Cart:\n    """Holds things.\n\n{later}\n    """\n\n'
        '    limit = 9\n    """The most that it takes."""\n\n'
        '    def get_size(self):\n        """Return the size."""\n        return self.size\n\n'
        '    def add(self, thing):\n        """Put a thing in."""\n\n'
        '    def check_out(self):\n        """Pay for all."""\n'
    )
    page = page_of({"shop/cart.py": code}, "shop/")
    said = words(page)
    assert said.count("Rule 0 of") == said.count("Rule 19 of") == 1
    assert "add(thing): Put a thing in." in said and "get_size" not in said
    assert "limit The most that it takes." in said


def test_a_model_without_fields_is_told_by_what_it_includes(page_of):
    files = {
        "app/models/order.rb": "# typed: true\n\nclass Order < ApplicationRecord\n  include Payable\nend\n",
        "app/models/payable.rb": "module Payable\n  def pay; end\nend\n",
    }
    assert "Data Order: Includes Payable." in words(page_of(files, "app/"))


DJANGO = {
    "shop/__init__.py": "",
    "shop/models.py": "from django.db import models\n\n\nclass Boat(models.Model):\n"
    "    name = models.CharField()\n\n\nclass Order(models.Model):\n    total = models.IntegerField()\n"
    "    boat = models.ForeignKey(Boat, on_delete=models.CASCADE)\n",
    "shop/views.py": "import os\nfrom shop.models import Boat, Order\n\n\ndef order(request):\n"
    "    Order.objects.create(total=os.getenv('ORDER_FEE', '2'))\n\n\n"
    "def launch(request):\n    Boat.objects.create()\n",
    "shop/urls.py": "from django.urls import path\nfrom shop import views\n\n"
    "urlpatterns = [path('orders/', views.order), path('boats/', views.launch)]\n",
}


def test_a_route_is_not_said_to_do_what_a_shared_or_cached_helper_may_do(page_of):
    views = (
        "from functools import cache\nfrom shop.models import Boat, Order\n\n\n"
        "@cache\ndef settings():\n    return open('key').read()\n\n\n"
        "def find(query):\n    return Boat.objects.get() if query.boat else Order.objects.get()\n\n\n"
        "def search(query):\n    return find(query)\n\n\n"
        "def order(request):\n    return settings(), search(request)\n\n\ndef launch(request): ...\n"
    )
    row = (
        page_of(DJANGO | {"shop/views.py": views}, "shop/").find("code", string="/orders/").find_parent("tr")
    )
    assert (
        "Reads Order, and may read more." in words(row) and "Boat" not in row.text and "file" not in row.text
    )


def test_one_file_serves_several_pages_and_the_system_follows_its_code(make_repo, build_site):
    pages = [{"slug": "orders", "symbols": ["Order", "order"]}, {"slug": "boats", "files": ["shop/"]}]
    wiki = build_site(make_repo(DJANGO), {"pages": pages}).wiki()
    orders, boats = words(wiki["orders"]), words(wiki["boats"])
    assert "Order: Holds total." in orders and "Holds name" not in orders
    assert "/orders/" in orders and "Writes Order." in orders and "ORDER_FEE" in orders
    assert "Boat: Holds name." in boats and "/boats/" in boats
    assert "/boats/" not in orders and "/orders/" not in boats and "ORDER_FEE" not in boats


def test_every_arrow_is_proved_by_its_line_and_no_test_is_drawn(make_repo):
    root = make_repo(SHOP)
    project = open_project(root, Settings())
    blocks = (
        b for page in Run(project).pages() for s in page.sections if s.key == "symbols" for b in s.blocks
    )
    diagram = next(block for block in blocks if isinstance(block, Diagram))
    labels = {box.key: box.label for box in diagram.boxes}
    drawn = {(labels[a.source], a.label, labels[a.target]): a.proof for a in diagram.arrows}
    assert "Fake" not in labels.values()
    for arrow, line in {
        ("Cash", "extends", "Payment"): "class Cash(Payment):",
        ("Till", "calls charge", "Payment"): "payment.charge(1)",
    }.items():
        assert SHOP[drawn[arrow].path].split("\n")[drawn[arrow].start - 1].strip() == line
    assert check(project) == []


def test_one_module_among_many_does_not_speak_for_the_page(page_of):
    files = {
        f"lib/{n}.py": f'"""All about the {n}."""\n\n\ndef {n}():\n    pass\n' for n in ("ant", "bee", "cow")
    }
    assert "All about" not in words(page_of(files, "lib/")).partition("Reference")[0]


def test_a_package_opens_with_its_readme_and_its_parent_introduces_it(make_repo, build_site):
    files = {
        "packages/a/README.md": "# A\n\nAdds numbers up without ever losing one of them.\n",
        "packages/a/src/add.ts": "export function add() {}\n",
        "packages/b/package.json": '{"name": "b", "description": "Sums whole lists."}',
        "packages/b/src/sum.ts": "import { add } from '../../a/src/add'\nexport function sum() { add() }\n",
    }
    pages = [{"slug": "all"}, *({"slug": n, "parent": "all", "files": [f"packages/{n}/src/"]} for n in "ab")]
    wiki = build_site(make_repo(files), {"pages": pages}).wiki()
    assert "Adds numbers up" in wiki["a"].text and "Sums whole lists." in wiki["b"].text
    assert "losing one of them. B: Sums whole lists." in words(wiki["all"])


def test_inline_tests_are_not_among_the_definitions(page_of):
    code = "pub struct Cart;\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n    struct Dummy;\n"
    code += "    #[test]\n    fn builds() {\n        let _c: Cart = Cart;\n    }\n}\n"
    said = words(page_of({"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": code}, "src/"))
    assert "src/lib.rs Cart" in said and "Dummy" not in said


def test_a_long_signature_loses_whole_parameters_and_keeps_its_result(page_of):
    parameters = ", ".join(f"option_{n}: dict[str, int]" for n in range(9))
    code = f'def go({parameters}) -> bool:\n    """Go. Then stop."""\n'
    said = words(page_of({"shop/run.py": code}, "shop/"))
    assert "go(option_0: dict[str, int], option_1: dict[str, int], …) -> bool" in said


def test_the_planners_stock_sentence_gives_way_to_the_authors(make_repo):
    pages = Run(
        open_project(make_repo({"shop/cart.py": '"""Holds what people buy."""\nN = 1\n'}), Settings())
    ).pages()
    assert [page.purpose for page in pages if page.slug.startswith("component")] == [""]


def test_a_definition_repeated_for_each_platform_is_listed_once(page_of):
    code = "package disk\n\n// Sync flushes the disk.\nfunc Sync() {}\n"
    page = page_of({"go.mod": "module shop\n", "disk/a_linux.go": code, "disk/a_windows.go": code}, "disk/")
    assert [row.select("td")[1].text for row in page.select("table")[-1].select("tbody tr")] == ["Sync", ""]


def test_names_are_those_that_a_reader_would_use(page_of):
    ruby = "module Shop\nclass Cart\nattr_reader :a, :b\ndef initialize; end\ndef add; end\nend\nend\n"
    files = {
        "lib/cart.rb": ruby,
        "lib/shelf.ts": "// Shelf\nexport class Shelf { size = 1 }\n",
        "lib/more.rb": "module Shop\n  class Cart\n  end\nend\n",
        "lib/till.js": "/** Rings up. */\nexport default { ring() {} };\n",
        "lib/report.py": "total = 1\n\n\nclass Report:\n    help = 'Prints the sales.'\n",
    }
    page = page_of(files, "lib/")
    listed = [cite.text for cite in page.select("table")[-1].select("td + td .repoplan-cite")]
    assert sorted(listed) == ["Cart", "Report", "Shelf", "till.js"]


def test_a_comment_that_only_pads_the_name_is_left_out(page_of):
    code = (
        "package mode\n\n// IsDev returns true if the current mode is dev mode.\nfunc IsDev() {}\n"
        "// IsTest returns true if no mail is sent.\nfunc IsTest() {}\n"
    )
    said = words(page_of({"go.mod": "module shop\n", "mode/mode.go": code}, "mode/"))
    assert "no mail is sent" in said and "current mode" not in said


def test_attributes_that_are_described_alike_share_a_row(page_of):
    members = "".join(f"/** Fetch with the method `{name}`. */\n{name}: Send;\n" for name in ("put", "patch"))
    said = words(page_of({"lib/client.ts": f"export class Client {{\n{members}}}\n"}, "lib/"))
    assert said.count("Fetch with the method") == 1 and "Likewise patch." in said
