"""From an issue's text to the places that it is about."""

import re
from textwrap import dedent

import pytest

from mkdocs_repoplan.changes.localization import Confidence, locate
from mkdocs_repoplan.changes.localization.issue import MAX_CHARACTERS, parse_issue
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.build import build_system
from mkdocs_repoplan.system.model import DataEntity, Place, System
from mkdocs_repoplan.system.reader import CodeReader

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "README.md": "# Shop\n\nWe recieve orders by pigeon.\n",
    "src/shop/__init__.py": "from shop.cart import Cart\n",
    "src/shop/base.py": """\
        class Container:
            def merge_with(self, other):
                return other
        """,
    "src/shop/cart.py": """\
        from shop.base import Container
        from shop.money import round_half


        class Cart(Container):
            def total(self):
                return round_half(sum(self.prices))

            def remove(self, item):
                raise KeyError(f"Cannot take {item!r} out of a basket that never held it")
        """,
    "src/shop/money.py": """\
        def round_half(amount):
            cents = amount * 100
            return int(cents + 0.5) / 100


        def parse(text):
            raise ValueError("Price %s has too many decimal digits" % text)
        """,
    "src/shop/utils.py": "def parse(text):\n    return text.split()\n\n\ndef get(key):\n    return key\n",
    "src/shop/shipping.py": '''\
        def estimate(parcel):
            """Return the days that a courier needs for a delivery abroad."""
            return 3
        ''',
    "tests/test_shipping.py": '''\
        def test_courier_delivery_abroad():
            """A courier's delivery abroad takes days, and courier days abroad are long."""
        ''',
    "vendor/post.py": "def courier_delivery_abroad_days():\n    pass\n",
}
TRACEBACK = """\
It crashes

Traceback (most recent call last):
  File "/home/kim/app/main.py", line 3, in <module>
    cart.total()
  File "{folder}cart.py", line 70, in total
    return round_half(sum(self.prices))
  File "{folder}money.py", line 41, in round_half
    return int(cents + 0.5) / 100
OverflowError: cannot convert float infinity to integer
"""
INSTALLED = TRACEBACK.format(folder="/usr/lib/python3.12/site-packages/shop/")


@pytest.fixture
def finder(make_repo):
    """Return a function that locates issues in `{path: text}`, and checks every line that it cites."""

    def make(files, name="repo"):
        inventory = take_inventory(
            make_repo({p: dedent(t) for p, t in files.items()}, name=name, commit=False)
        )
        graph = build_graph(inventory, inventory.cache)
        system = build_system(CodeReader(inventory, graph))

        def find(text):
            found = locate(text, inventory, graph, system)
            for place in found.places:
                assert 1 <= place.start <= place.end <= inventory.files[place.path].lines
                assert place.evidence
                for path, line in re.findall(r"`([^`]+):(\d+)`", " ".join(place.evidence)):
                    assert 1 <= int(line) <= inventory.files[path].lines
            return found

        return find

    return make


@pytest.fixture
def find(finder):
    return finder(SHOP)


@pytest.mark.parametrize(
    "folder",
    [
        "/usr/lib/python3.12/site-packages/shop/",
        "C:\\Program Files\\Python312\\Lib\\site-packages\\Shop\\",
        "/home/kim/checkout/src/shop/",
        "./shop/",
    ],
)
def test_a_traceback_of_another_version_leads_to_todays_lines(find, folder):
    found = find(TRACEBACK.format(folder=folder))
    assert [place.symbol for place in found.places[:2]] == [
        "src/shop/money.py::round_half",
        "src/shop/cart.py::Cart.total",
    ]
    assert found.places[0].evidence[0] == "The traceback ends in `src/shop/money.py:3`."


def test_a_frame_whose_line_is_gone_cites_only_its_function(find):
    found = find(INSTALLED.replace("int(cents + 0.5) / 100", "floor(amount)"))
    assert found.places[0].evidence[0] == "The traceback ends in `round_half`."


@pytest.mark.parametrize(
    "path",
    [
        "/venv/lib/python3.12/site-packages/requests/utils.py",
        "/home/kim/shop/venv/lib/python3.12/site-packages/other/shop/utils.py",
        "/usr/lib/python3.12/email/utils.py",
        "/home/kim/app/utils.py",
    ],
)
def test_a_file_of_the_same_name_in_another_package_is_not_ours(find, path):
    found = find(f'Boom\n\n  File "{path}", line 6, in get\n    boom()\n')
    assert "traceback" not in " ".join(line for place in found.places for line in place.evidence)
    assert found.confidence is Confidence.LOW


@pytest.mark.parametrize(
    ("path", "code", "trace"),
    [
        (
            "src/price.ts",
            "export function other() {}\nexport function charge() {\n  return 1\n}\n",
            "    at Module.charge (file:///C:/app/node_modules/shop/dist/price.js:90:11)",
        ),
        (
            "price.go",
            "package shop\nfunc other() {}\nfunc (t *Till) charge() {\n}\ntype Till struct{}\n",
            "example.com/shop.(*Till).charge(0xc0001, {0x1, 0x2})\n"
            "\t/go/pkg/mod/example.com/shop@v1.2.0/price.go:90 +0x1d",
        ),
        (
            "till.go",
            "package main\nfunc other() {}\nfunc charge() {\n}\n",
            "main.charge(...)\n\t/build/till.go:4",
        ),
        (
            "src/main/java/org/till/Price.java",
            "package org.till;\nclass Price {\n  void other() {}\n  void charge() {}\n}\n",
            "\tat app//org.till.Price.charge(Price.java:90)",
        ),
        (
            "src/price.rs",
            "fn other() {}\nfn charge() {\n}\n",
            "   3: shop::price::charge::{{closure}}\n"
            "             at /home/kim/.cargo/registry/src/index/shop-1.2.0/src/price.rs:90:5",
        ),
        (
            "lib/till/price.rb",
            "def other\nend\ndef charge\nend\n",
            "\tfrom /gems/shop-1.2.0/lib/till/price.rb:90:in 'block in Till#charge'",
        ),
        (
            "src/Till/Price.cs",
            "class Price {\n  void other() {}\n  void charge() {}\n}\n",
            "   at Till.Price.charge(Int32 n) in D:\\a\\src\\Till\\Price.cs:line 90",
        ),
    ],
)
def test_the_traces_of_other_languages_lead_to_the_function(finder, path, code, trace):
    place = finder({"package.json": '{"name": "shop"}', path: code})(f"Boom\n\n{trace}\n").places[0]
    assert (place.path, place.symbol[-6:]) == (path, "charge")
    assert place.evidence[0].startswith("The traceback ends in")


def test_a_frames_function_decides_between_files_of_one_name(finder):
    files = {"src/a/till.ts": "export function open() {}\n", "src/b/till.ts": "export function shut() {}\n"}
    find = finder({"package.json": '{"name": "shop"}', **files})
    assert find("Boom\n\n  at shut (/app/node_modules/shop/dist/till.js:9:1)").candidates == (
        "src/b/till.ts",
    )
    assert not find("Boom\n\n  at shut (/app/node_modules/other/b/till.js:9:1)").places


@pytest.mark.parametrize(
    ("trace", "frames"),
    [
        ("at a (x/a.js:1:2)\nat x/b.js:3:4", [("x/a.js", 1, "a"), ("x/b.js", 3, "")]),
        ("x/a.py:1: in a\n  b()\nx/b.py:3: in b\n  c()", [("x/b.py", 3, "b"), ("x/a.py", 1, "a")]),
        ("~/x/a.py in a(self)\n----> 1 b()", [("~/x/a.py", None, "a")]),
        ("#0 /x/A.php(7): B->c()", [("/x/A.php", 7, "")]),
        ("thread 'main' panicked at src/a.rs:7:5:", [("src/a.rs", 7, "")]),
        ('> File "x/a.py", line 1, in a\n' * 3, [("x/a.py", 1, "a")] * 2),
        ("at 10:30:15 it stopped\nat home in bed", []),
    ],
)
def test_frames_are_read_from_the_innermost(trace, frames):
    assert [(f.path, f.line, f.name) for f in parse_issue(f"Boom\n{trace}").frames] == frames


@pytest.mark.parametrize(
    "pointer",
    [
        "https://github.com/acme/shop/blob/v1.2/src/shop/money.py#L7",
        "[here](https://gitlab.com/acme/shop/-/blob/main/src/shop/money.py#L7-9)",
        "`src\\shop\\money.py:7`",
        "money.py, line 7.",
    ],
)
def test_a_path_or_link_leads_to_the_definition_at_its_line(find, pointer):
    place = find(f"This is wrong\n\nSee {pointer}").places[0]
    assert place.symbol == "src/shop/money.py::parse"
    assert place.evidence[0] == "The issue points at `src/shop/money.py:7`."


def test_a_line_past_the_end_is_not_cited(find):
    place = find("This is wrong\n\nSee shop/money.py:700").places[0]
    assert place.evidence[0] == "The issue names the file `src/shop/money.py`."


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("Cart.total() is off", "cart.py::Cart.total"),
        ("Cart#merge_with loses items", "base.py::Container.merge_with"),
        ("--round-half is ignored", "money.py::round_half"),
        ("shop.utils.parse fails", "utils.py::parse"),
        ("shop::money::parse fails", "money.py::parse"),
        ("It fails\n\n```python\nfrom shop.utils import parse\nparse('1')\n```", "utils.py::parse"),
        ("It fails\n\n```python\nfrom shop.money import parse\nparse('1')\n```", "money.py::parse"),
    ],
)
def test_a_name_leads_to_the_definition_that_its_qualifiers_mean(find, text, symbol):
    place = find(text).places[0]
    assert place.symbol == f"src/shop/{symbol}"
    assert f"names `{symbol.partition('::')[2]}`" in place.evidence[0]


def test_what_a_named_definition_calls_comes_next(find):
    place = next(place for place in find("Cart.total() is off").places if place.path.endswith("money.py"))
    assert place.evidence == ("`Cart.total` calls `round_half` at `src/shop/cart.py:7`.",)


@pytest.mark.parametrize(
    ("quote", "evidence"),
    [
        ("ValueError: Price 1.234 has too many\ndecimal digits", "message at `src/shop/money.py:7`"),
        ("Cannot take 'tea' out of a basket that never held it", "message at `src/shop/cart.py:10`"),
        ("-    return round_half(sum(self.prices))", "line at `src/shop/cart.py:7`"),
    ],
)
def test_a_quotation_leads_to_its_line(find, quote, evidence):
    assert f"The issue quotes the {evidence}." in find(f"Odd error\n\n{quote}").places[0].evidence


def test_words_alone_find_the_product_and_not_its_tests_or_vendored_code(find):
    found = find("Couriers take more days for deliveries abroad")
    assert found.places[0].symbol == "src/shop/shipping.py::estimate"
    assert found.candidates == ("src/shop/shipping.py", "src/shop/cart.py")
    assert found.confidence is not Confidence.HIGH


def test_tests_inside_a_source_file_are_no_place(finder):
    code = "fn ship() {\n    // by courier\n}\n#[test]\nfn courier_is_late() {\n    // late courier\n}\n"
    found = finder({"src/lib.rs": code})("courier_is_late")
    assert [place.symbol for place in found.places] == ["src/lib.rs::ship"]
    assert found.confidence is Confidence.LOW


def test_a_comment_belongs_to_the_definition_below_it(finder):
    code = "package shop\n\n// Send hands a parcel to the courier.\nfunc Send() {}\n"
    assert [place.symbol for place in finder({"post.go": code})("No courier").places] == ["post.go::Send"]


def test_a_named_file_with_none_of_the_words_is_a_place_as_a_whole(finder):
    (place,) = finder({"a.py": "x = 1\n", "conf/rates.ini": "[vat]\nde = 19\n"})("See conf/rates.ini").places
    assert (place.path, place.start, place.end, place.symbol) == ("conf/rates.ini", 1, 2, None)


@pytest.mark.parametrize(
    ("title", "path"),
    [("Typo: recieve", "README.md"), ("test_courier_delivery_abroad is flaky", "tests/test_shipping.py")],
)
def test_other_files_are_searched_when_the_title_speaks_of_their_kind(find, title, path):
    assert find(title).places[0].path == path


def test_evidence_of_several_kinds_for_one_file_is_high(find):
    found = find("shop.money.parse rejects prices\n\nValueError: Price 1.234 has too many decimal digits")
    assert (found.confidence, found.places[0].symbol) == (Confidence.HIGH, "src/shop/money.py::parse")


def test_the_file_that_raised_is_not_high_while_its_caller_may_be_at_fault(find):
    caller = re.search(r'  File "[^"]+cart.py".*\n.*\n', INSTALLED)[0]
    assert find(INSTALLED).confidence is Confidence.MEDIUM
    assert find(INSTALLED.replace(caller, "")).confidence is Confidence.HIGH
    assert find(INSTALLED.replace("It crashes", "`round_half` crashes")).confidence is Confidence.HIGH


def test_a_name_is_telling_in_a_small_repository_though_its_caller_has_it_too(find):
    found = find("Odd results\n\n`round_half` is off.")
    assert (found.confidence, found.places[0].symbol) == (Confidence.MEDIUM, "src/shop/money.py::round_half")


def test_a_name_that_two_files_define_is_not_high(find):
    assert find("parse() fails").confidence is not Confidence.HIGH


@pytest.mark.parametrize(
    "text", ["", " \n", "???", "登录失败", "My printer is out of toner\n\nI waited for days to get some."]
)
def test_an_issue_about_nothing_here_is_low(find, text):
    assert find(text).confidence is Confidence.LOW


def test_the_way_that_a_text_was_saved_changes_nothing(find):
    template = "<!-- Name the function,\nsuch as shop.utils.parse -->\n"
    coloured = INSTALLED.replace("  File", "\x1b[31m  File")
    saved = "\ufeff\n" + (template + coloured).replace("\n", "\r\n\r\n")
    assert find(saved) == find(INSTALLED)


def test_a_reference_to_another_issue_says_nothing_of_the_code():
    assert parse_issue("Close the file. Closes #12").title.strip() == "Close the file."


def test_the_end_of_a_huge_log_is_read(find):
    title, _, trace = INSTALLED.partition("\n")
    found = find(title + "\nwaiting" * MAX_CHARACTERS + trace)
    assert found.places[0].symbol == "src/shop/money.py::round_half"


@pytest.mark.parametrize("unit", ["a", "a.", "a/", "A", "<!--", "at a (", 'File "', "from a import ", "1"])
def test_one_endless_line_is_read(find, unit):
    assert find("Cart.total() is off\n" + unit * MAX_CHARACTERS).places[0].path == "src/shop/cart.py"


def test_a_server_gets_the_same_answers_and_sees_edits(find, finder):
    alone = find(INSTALLED)
    assert find(INSTALLED) == find(INSTALLED) == alone
    edit = {"src/shop/shipping.py": "def estimate(parcel):\n    # zeppelin\n    pass\n"}
    assert finder(SHOP | edit, "edited")("No zeppelin").candidates[0] == "src/shop/shipping.py"


LIBRARY = {
    "requirements.txt": "flask\nflask-sqlalchemy\n",
    "app/__init__.py": "",
    "app/main.py": """\
        from flask import Flask, render_template

        from app.store import Loan, db
        from app.tariff import amount

        app = Flask(__name__)


        @app.post("/api/members/<int:id>/renewals")
        def prolong(id):
            db.session.add(Loan())
            return amount()


        @app.get("/desk")
        def front():
            return render_template("pages/counter.html")


        @app.cli.command("sweep")
        def tidy():
            pass
        """,
    "app/store.py": """\
        from flask_sqlalchemy import SQLAlchemy

        db = SQLAlchemy()


        class Loan(db.Model):
            id = db.Column(db.Integer, primary_key=True)


        class LateFee(db.Model):
            id = db.Column(db.Integer, primary_key=True)
        """,
    "app/options.py": 'import os\n\nPATIENCE = os.environ.get("GRACE_DAYS", "3")\n',
    "app/tariff.py": "from app.options import PATIENCE\n\n\ndef amount():\n    return PATIENCE\n",
    "app/templates/pages/counter.html": '<h1>Take Home</h1>\n<a>{{ t("nav.out") }}</a>\n',
    "app/templates/pages/stock.html": "<h1>{{ t('.heading') }}</h1>\n",
    "app/templates/pages/staff.html": "<h1>{{ t('.heading') }}</h1>\n",
    "app/locales/en.yml": """\
        en:
          nav:
            out: Leave the building
          stock:
            heading: "Everything we own"
        """,
    "app/locales/de.json": '{\n  "nav": {\n    "out": "Geb\u00e4ude verlassen"\n  }\n}\n',
    "app/static/site.css": ".banner {\n  overflow: hidden;\n}\n",
    "app/queries/report.sql": "SELECT count(*) AS borrowers FROM visits;\n",
    "scripts/nightly.sh": "rm -r thumbnails\n",
    "deploy/proxy.conf": "client_max_body_size 1m;\n",
    ".github/ISSUE_TEMPLATE/bug.yml": "label: Banner overflow, borrowers, visits or body size\n",
}


@pytest.fixture
def find_in_library(finder):
    return finder(LIBRARY)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("staff.html is garbled", "app/templates/pages/staff.html"),
        ("The banner's overflow is cut off", "app/static/site.css"),
        ("Borrowers are counted for each visit", "app/queries/report.sql"),
        ("The max body size is too low", "deploy/proxy.conf"),
        ("Thumbnails vanish", "scripts/nightly.sh"),
    ],
)
def test_templates_styles_sql_and_configuration_are_searched(find_in_library, text, path):
    found = find_in_library(text)
    assert found.places[0].path == path
    assert not [path for path in found.candidates if path.startswith(".github/")]


def evidence_by_place(found):
    return {place.symbol or place.path: " ".join(place.evidence) for place in found.places}


@pytest.mark.parametrize(
    "url",
    [
        "POST /api/members/7/renewals",
        "https://books.example.org/api/members/7/renewals?x=1",
        "localhost:5000/api/members/7/renewals.",
        "`/members/:id/renewals`",
    ],
)
def test_a_url_leads_to_its_handler_and_what_that_calls(find_in_library, url):
    found = find_in_library(f"Error 500 from {url}")
    assert found.places[0].symbol == "app/main.py::prolong"
    assert "names `POST /api/members/{id}/renewals`" in found.places[0].evidence[0]
    assert "`prolong` calls `amount`" in evidence_by_place(found)["app/tariff.py::amount"]


@pytest.mark.parametrize("text", ["DELETE /desk fails", "See /home/kim/desk", "I sweep the loan away"])
def test_another_method_another_path_and_plain_english_name_nothing_of_the_system(find_in_library, text):
    assert "declared at" not in " ".join(evidence_by_place(find_in_library(text)).values())


@pytest.mark.parametrize(
    ("text", "place", "evidence"),
    [
        ("/desk is blank", "app/templates/pages/counter.html", "`front` names this template"),
        ("The sweep command hangs", "app/main.py::tidy", "sweep`, which is declared"),
        ("GRACE_DAYS is ignored", "app/options.py::PATIENCE", "the setting `GRACE_DAYS`"),
        ("GRACE_DAYS is ignored", "app/tariff.py::amount", "`GRACE_DAYS` is used at `app/tariff.py:5`"),
        ("no such column: late_fee.id", "app/store.py::LateFee", "the table `late_fee`"),
        ("The loan table has duplicates", "app/main.py::prolong", "`loan` is written at `app/main.py:11`"),
        ('"Take Home" is cut off', "app/main.py::front", "counter.html` is named at `app/main.py:17`"),
    ],
)
def test_what_users_see_leads_to_the_code_behind_it(find_in_library, text, place, evidence):
    assert evidence in evidence_by_place(find_in_library(text))[place]


@pytest.mark.parametrize(
    ("text", "template", "line"),
    [
        ('"Take Home" is cut off', "counter.html", 1),
        ("Clicking leave the building does nothing", "counter.html", 2),
        ("\u201eGeb\u00e4ude verlassen\u201c geht nicht", "counter.html", 2),
        ("**Everything we own** is blank", "stock.html", 1),
    ],
)
def test_a_label_leads_to_the_template_that_shows_it(find_in_library, text, template, line):
    place = find_in_library(text).places[0]
    assert place.evidence[0].startswith("The issue quotes")
    assert place.evidence[0].endswith(f"at `app/templates/pages/{template}:{line}`.")


def test_an_earlier_commit_on_the_subject_leads_to_its_file_and_a_later_one_does_not(make_repo, git):
    root = make_repo({"a.py": "def one():\n    pass\n", "b.py": "def two():\n    pass\n"})
    for path in ("a.py", "b.py"):
        (root / path).write_text((root / path).read_text() + "# Changed\n")
        git(root, "commit", "-qam", "Stop the avatar from flickering")
    git(root, "checkout", "-q", "HEAD^")
    inventory = take_inventory(root)
    found = locate("Avatars flicker", inventory, build_graph(inventory, inventory.cache))
    assert (found.candidates, found.confidence) == (("a.py",), Confidence.LOW)
    assert found.places[0].evidence[0].startswith(f"Commit `{git(root, 'rev-parse', 'HEAD')[:7]}`")


def test_an_entity_whose_table_is_unknown_is_never_named(make_repo):
    inventory = take_inventory(make_repo({"store.py": "class Loan: ...\n"}, commit=False))
    system = System(entities=(DataEntity("Loan", Place("store.py", 1, 1)),))
    graph = build_graph(inventory, inventory.cache)
    assert not locate("Wait...the table is blank", inventory, graph, system).places
