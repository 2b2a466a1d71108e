"""`repoplan impact` tells a change in the system's terms: routes, entities, settings, screens and tests."""

import json
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from mkdocs_repoplan.changes.impact.system_changes import compare_systems
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Guard, Place, System

API = """\
from fastapi import Depends, FastAPI
from sqlalchemy.orm import Session

from shop.models import Audit, Order
from shop.prices import price

app = FastAPI()

def signed_in():
    return True

@app.post("/orders", dependencies=[Depends(signed_in)])
def create_order(session: Session):
    session.add(Order(total=price(1)))
    session.commit()

@app.get("/orders/{id}")
def show_order(id: int):
    return id
"""
MODELS = """\
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

class Base(DeclarativeBase):
    pass

class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    total: Mapped[int]

class Audit(Base):
    __tablename__ = "audits"
    id: Mapped[int] = mapped_column(primary_key=True)
"""
SHOP = {
    "shop/api.py": API,
    "shop/models.py": MODELS,
    "shop/prices.py": 'import os\n\nRATE = os.getenv("RATE", "1")\n\ndef price(item):\n    return item\n',
    "compose.yaml": "services:\n  db:\n    image: postgres:16\n",
    "web/client.ts": 'export function order() {\n  return fetch("/orders", {method: "POST"})\n}\n',
    "web/Cart.tsx": 'import { order } from "./client"\n'
    "export function Cart() {\n  return <a onClick={order} />\n}\n",
    "tests/test_api.py": """\
ORDERS = "/orders"

def place(client):
    return client.post(ORDERS, json={"url": "/orders/7"})

def test_create(client):
    place(client)

def test_show(client):
    client.get(f"{ORDERS}/7")
""",
}


@pytest.fixture
def impact(make_repo, repoplan):
    """Commit files, edit them, and return the report. An edit is a text, None, or pairs of old and new."""

    def call(files, *arguments, edits=None):
        root = call.root = make_repo(files)
        for path, how in (edits or {}).items():
            text = how
            if isinstance(how, list):
                text = files[path]
                for old, new in how:
                    assert old in text
                    text = text.replace(old, new)
            (root / path).unlink() if text is None else (root / path).write_text(text)
        result = repoplan(root, "impact", "--json", *(arguments or ("--diff", "HEAD")))
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return call


def system_changes(report):
    return {
        (each["kind"], each["change"], each["name"]): [tuple(detail.values()) for detail in each["details"]]
        for each in report["system_changes"]
    }


def entry_points(report):
    return [
        f"{each['method']} {each['name']}" + "?" * (not each["certain"]) for each in report["entry_points"]
    ]


def test_a_diff_opens_with_what_changed_in_the_system(impact, repoplan):
    edits = {
        "shop/api.py": [
            (", dependencies=[Depends(signed_in)]", ""),
            ("    session.commit()", "    session.add(Audit())\n    session.commit()"),
            ("app.get", "app.delete"),
        ],
        "shop/models.py": [("total: Mapped[int]", "total: Mapped[float]\n    note: Mapped[str]")],
        "shop/prices.py": [('"1")', '"2")\nKEY = os.environ["TILL_URL"]')],
        "compose.yaml": [("16", "17")],
    }
    report = impact(SHOP, edits=edits)
    assert system_changes(report) == {
        ("route", "changed", "POST /orders"): [("guard", "signed_in", None), ("write", None, "Audit")],
        ("setting", "added", "TILL_URL"): [("required", None, "TILL_URL")],
        ("route", "added", "DELETE /orders/{id}"): [],
        ("route", "removed", "GET /orders/{id}"): [],
        ("field", "added", "Order.note"): [],
        ("field", "changed", "Order.total"): [("type", "int", "float")],
        ("setting", "changed", "RATE"): [("default", "1", "2")],
        ("process", "changed", "db"): [("image", "postgres:16", "postgres:17")],
    }
    assert repoplan(impact.root, "impact", "--diff", "HEAD").stdout.startswith(
        "Changes to the system:\n"
        "! shop/api.py:12  route changed  POST /orders: guard signed_in dropped; now writes Audit\n"
        "! shop/prices.py:4  setting added  TILL_URL: must now be set\n"
    )


def test_moves_and_renames_are_no_change_to_the_system(impact):
    renamed = API.replace("signed_in", "has_account").replace("show_order", "read_order")
    renamed = renamed.replace("{id}", "{number}").replace(
        "id: int):\n    return id", "number):\n    return 1"
    )
    edits = {
        "shop/api.py": None,
        "shop/views.py": renamed.replace("Order", "Purchase").replace("session", "db"),
        "shop/models.py": [("class Order", "class Purchase")],
    }
    report = impact(SHOP, edits=edits)
    assert (report["system_changes"], report["unresolved"]) == ([], [])


def test_a_job_that_moves_is_the_same_job_but_its_schedule_counts(impact):
    tasks = "from huey import RedisHuey, crontab\n\nhuey = RedisHuey()\n\n"
    tasks += '@huey.periodic_task(crontab(hour="1"))\ndef sweep():\n    print("sweeping", 1, 2, 3)\n'
    edits = {"shop/tasks.py": None, "shop/jobs.py": tasks.replace("sweep(", "tidy(").replace('"1"', '"2"')}
    changes = system_changes(impact({"shop/tasks.py": tasks}, edits=edits))
    assert [(kind, change, details[0][0]) for (kind, change, _), details in changes.items()] == [
        ("job", "changed", "schedule")
    ]


def test_a_call_to_another_host_is_a_change_also_where_a_constant_names_it(impact):
    api = (
        API.replace("    return id", "    httpx.get(BANK)") + 'import httpx\nBANK = "https://a.example/pay"\n'
    )
    report = impact(SHOP | {"shop/api.py": api}, edits={"shop/api.py": [("a.example", "b.example")]})
    assert list(system_changes(report).values()) == [
        [("call_out", "http a.example", None), ("call_out", None, "http b.example")]
    ]


def test_a_guard_that_all_routes_share_is_told_once(impact, repoplan):
    files = {"app.py": API.replace("FastAPI()", "FastAPI(dependencies=[Depends(limit)])")}
    files["app.py"] = "from lib import limit, throttle\n" + files["app.py"]
    assert len(impact(files, edits={"app.py": [("(limit)", "(throttle)")]})["system_changes"]) == 2
    text = repoplan(impact.root, "impact", "--diff", "HEAD").stdout
    assert text.count("route changed") == 1
    assert "POST /orders, GET /orders/{id}: guard limit dropped; new guard throttle\n" in text


def test_of_a_guard_that_is_attached_twice_the_right_one_is_dropped(make_repo):
    inventory, place = take_inventory(make_repo({"app.py": ""})), Place("app.py", 1, 1)

    def guarded_by(*names):
        guards = tuple(Guard(name, place) for name in names)
        return System((EntryPoint(EntryKind.ROUTE, "/", place, "GET", guards=guards),))

    before, after = guarded_by("can(edit)", "can(view)"), guarded_by("can(view)")
    (change,) = compare_systems(before, after, [], inventory, inventory)
    assert [(each.before, each.after) for each in change.details] == [("can(edit)", None)]


def test_a_process_is_not_taken_for_the_command_of_its_name(impact):
    cli = 'import click\n\n@click.command("db")\ndef db():\n    pass\n'
    files = {"cli.py": cli, "compose.yaml": SHOP["compose.yaml"]}
    report = impact(files, edits={"compose.yaml": [("16", "17")]})
    assert (list(system_changes(report)), report["entry_points"]) == ([("process", "changed", "db")], [])


def test_a_name_that_has_lost_its_import_may_be_bound_otherwise(impact):
    uses = "def due(date):\n    return date\n\ndef late():\n    time = 1\n    return time\n\n"
    uses += "class Row:\n    date: str\n\ndef row():\n    return dict(time=1)\n\n"
    uses += "def now():\n    return datetime.now()\n"
    till = "import java.util.List;\nclass Till {\n  List<String> all() { return List.of(); }\n}\n"
    files = {"dates.py": f"from datetime import date, datetime, time\n\n{uses}", "Till.java": till}
    report = impact(files, edits={"dates.py": uses, "Till.java": [("util.List", "util.*")]})
    assert [each["name"] for each in report["unresolved"]] == ["datetime"]


def test_a_syntax_error_removes_no_route(impact):
    report = impact(SHOP, edits={"shop/api.py": [("(id: int):", "(id: int")]})
    assert report["system_changes"] == []
    assert "has a syntax error" in report["changes"][0]["description"]


def test_the_earlier_system_is_not_built_for_tests_documents_and_comments(impact):
    edits = {
        "tests/test_api.py": [("/7", "/8")],
        "README.md": [("Shop", "Store")],
        "shop/api.py": [("app = ", "# The application.\napp = ")],
    }
    assert impact(SHOP | {"README.md": "# Shop\n"}, edits=edits)["system_changes"] == []
    assert not list(impact.root.glob(".repoplan/cache/earlier-system*"))


def test_a_symbol_gets_its_routes_their_screens_and_the_tests_that_request_them(impact):
    report = impact(SHOP, "price")
    assert entry_points(report) == ["POST /orders"]
    assert report["entry_points"][0]["through"] == ["shop/api.py::create_order", "shop/prices.py::price"]
    assert report["screens"] == [
        {"id": "web/Cart.tsx::Cart", "path": "web/Cart.tsx", "line": 3, "routes": ["POST /orders"]}
    ]
    assert [(test["pytest"], test["routes"]) for test in report["tests"]] == [
        ("tests/test_api.py::test_create", ["POST /orders"])
    ]
    assert report["test_commands"] == ["python -m pytest tests/test_api.py::test_create"]


def test_calls_of_a_symbol_or_a_route_that_is_gone_are_reported(impact):
    edits = {"shop/prices.py": [("def price", "def cost")], "shop/api.py": [('"/orders",', '"/purchases",')]}
    assert {
        (each["path"], each["line"], each["name"]) for each in impact(SHOP, edits=edits)["unresolved"]
    } >= {
        ("shop/api.py", 14, "price"),
        ("web/client.ts", 2, "POST /orders"),
    }


def test_a_handler_that_has_not_followed_a_rename_is_reached(impact):
    report = impact(SHOP, edits={"shop/prices.py": [("def price", "def cost")]})
    assert entry_points(report) == ["POST /orders"]


def test_a_mistyped_call_is_reported_but_not_one_that_a_library_or_the_language_answers(impact):
    files = {
        "prices.py": "def price():\n    pass\n",
        "text.py": "def slug():\n    pass\n\ndef sum():\n    pass\n\ndef both():\n    slug()\n    sum()\n",
        "till.py": "import prices\nimport lib\n\nclass Till:\n    def bill(self, row):\n        pass\n",
    }
    edits = {
        "text.py": "from lib import slug\n\ndef both():\n    slug()\n    sum()\n",
        "till.py": [("pass", "prices.prise(), self.bil(), totl(), lib.other(), row.save(), len(row)")],
    }
    assert [each["name"] for each in impact(files, edits=edits)["unresolved"]] == ["prise", "bil", "totl"]


EXPRESS = {
    "package.json": '{"dependencies": {"express": "4"}, "devDependencies": {"jest": "29"}}',
    "prices.js": "export function price() {\n  return 1\n}\n",
    "app.js": """\
import express from "express"
import { price } from "./prices.js"
export const app = express()
app.get("/a", (request, response) => {
  response.json(price())
})
app.get("/b", (request, response) => {
  response.json(2)
})
app.get("/c", (request, response) => {
  response.json(price() + 1)
})
""",
    "b.test.js": 'import request from "supertest"\ntest("b", () => request("http://localhost").get("/b"))\n',
}


def test_each_handler_without_a_name_is_reached_by_itself(impact):
    assert entry_points(impact(EXPRESS, "price")) == ["GET /a", "GET /c"]


def test_an_edit_to_a_handler_without_a_name_leads_to_its_test(impact):
    report = impact(EXPRESS, edits={"app.js": [("json(2)", "json(3)")]})
    assert (entry_points(report), report["system_changes"]) == (["GET /b"], [])
    assert report["test_commands"] == ["npx jest --runTestsByPath b.test.js"]


def test_a_guard_without_a_name_may_move_but_the_texts_given_to_a_guard_count(impact):
    start = "export const app = express()\n"
    guards = 'app.use((request, response, next) => { next() })\napp.use("/b", allow("admin"))\n'
    allow = "function allow(role) {\n  return (request, response, next) => next()\n}\n"
    files = EXPRESS | {"app.js": EXPRESS["app.js"].replace(start, start + allow + guards)}
    report = impact(files, edits={"app.js": [(start, f"{start}\n\n"), ('"admin"', '"guest"')]})
    assert system_changes(report) == {
        ("route", "changed", "GET /b"): [("guard", 'allow("admin")', 'allow("guest")')]
    }


def test_a_framework_runs_hooks_and_a_test_may_name_its_route(impact, repoplan):
    files = {
        "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
        "shop/settings.py": 'ROOT_URLCONF = "shop.urls"\n',
        "shop/urls.py": "from django.urls import path\nfrom shop import views\n\nurlpatterns = [\n"
        '    path("cart/", views.cart, name="cart"),\n    path("list/", views.Orders.as_view()),\n]\n',
        "shop/views.py": """\
from django import forms
from django.views.generic import ListView

class CartForm(forms.Form):
    def clean(self):
        return {}

def cart(request):
    return CartForm(request.POST)

class Orders(ListView):
    def get_queryset(self):
        return []
""",
        "shop/tests.py": "from django.test import TestCase\nfrom django.urls import reverse\n\n"
        "class CartTest(TestCase):\n    def test_cart(self):\n"
        '        self.client.get(reverse("shop:cart") + "?a")\n',
    }
    report = impact(files, "CartForm.clean")
    assert entry_points(report) == ["ANY /cart/?"]
    assert report["test_commands"] == ["python manage.py test shop.tests.CartTest.test_cart"]
    listed = json.loads(repoplan(impact.root, "impact", "get_queryset", "--json").stdout)
    assert entry_points(listed) == ["GET /list/"]


def test_the_function_that_declares_routes_does_not_run_their_handlers(impact):
    files = {
        "go.mod": "module shop\n",
        "routes.go": """\
package shop

import "net/http"

func price() int { return 1 }

func cart(w http.ResponseWriter, r *http.Request) { price() }

func routes() {
	http.HandleFunc("GET /cart", cart)
	http.HandleFunc("GET /ping", func(w http.ResponseWriter, r *http.Request) {})
}
""",
        "cart_test.go": """\
package shop

import ("net/http"; "testing")

func send(method, path string) { routes(); http.NewRequest(method, "http://localhost/"+path, nil) }

func TestCart(t *testing.T) { send(http.MethodGet, "cart") }

func TestPing(t *testing.T) { send("GET", "ping") }

func TestAny(t *testing.T) { send("GET", "ping"); send("GET", t.Name()) }
""",
    }
    report = impact(files, "price")
    assert entry_points(report) == ["GET /cart"]
    assert report["test_commands"] == ["go test . -run '^(TestCart|TestAny)$'"]


def test_markdown_shows_the_repositorys_words_only_as_code(impact, repoplan):
    hostile = "@team ``` <img src=x> [a](b) #1"
    edits = {
        "shop/api.py": [("/orders/{id}", f"/{hostile}")],
        "shop/prices.py": [('"1"', '""')],
        "compose.yaml": [("postgres:16", f'"{hostile}"')],
        "tests/test_@team```.py": "from shop.prices import price\n\ndef test_it():\n    price(1)\n",
    }
    impact(SHOP, edits=edits)
    text = repoplan(impact.root, "impact", "--diff", "HEAD", "--markdown").stdout
    parts = [part for block in MarkdownIt().parse(text) for part in block.children or [block]]
    assert {part.type for part in parts if "@team" in part.content} == {"code_inline", "fence"}
    assert not [part for part in parts if part.type.startswith(("html", "link", "image"))]


def test_the_pytest_command_runs_just_the_affected_tests_whatever_their_files_are_called(impact):
    tests = "from prices import price\n\ndef test_it():\n    price()\n\ndef test_it_not():\n    assert 0\n"
    files = {"a b/pytest.ini": "[pytest]\n", "a b/prices.py": "def price():\n    return 1\n"}
    files |= {f"a b/{name}": tests for name in ("-x/test_a.py", "tests/test_$(touch ran)'.py")}
    (command,) = impact(files, "price")["test_commands"]
    if sys.platform != "win32":
        command = command.replace("python", f"'{sys.executable}'", 1)
        done = subprocess.run(["sh", "-c", command], cwd=impact.root, capture_output=True, text=True)
        assert (done.returncode, " 2 passed in" in done.stdout) == (0, True), done.stdout
    assert not list(impact.root.rglob("ran"))


JAVA = {
    "core/src/main/java/shop/Prices.java": "package shop;\npublic class Prices { static void price() {} }\n",
    "core/src/test/java/shop/PricesTest.java": "package shop;\nclass PricesTest {\n"
    "  @Test void adds() { Prices.price(); }\n  @Test void other() {}\n}\n",
}
ONE_MODULE = {path.removeprefix("core/"): text for path, text in JAVA.items()}
COMMANDS = {
    "python -m pytest test_till.py::test_adds": {
        "manage.py": "import django\n",
        "till.py": "def price():\n    pass\n",
        "test_till.py": "from till import price\n\ndef test_adds():\n    price()\n",
    },
    "mvn test '-Dtest=shop.PricesTest#adds'": ONE_MODULE | {"pom.xml": "<project/>"},
    "gradle test --tests shop.PricesTest.adds": ONE_MODULE | {"build.gradle": "plugins {}\n"},
    "mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=shop.PricesTest#adds'": JAVA
    | {"pom.xml": "<project/>", "core/pom.xml": "<project/>"},
    "./gradlew -p core test --tests shop.PricesTest.adds": JAVA
    | {"gradlew": "#!/bin/sh\n", "core/build.gradle": "plugins {}\n"},
    "cargo test --lib -- --exact till::tests::adds": {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "mod till;\n",
        "src/till.rs": "fn price() {}\n#[cfg(test)]\nmod tests {\n    use super::*;\n"
        "    #[test]\n    fn adds() { price(); }\n    #[test]\n    fn adds_not() {}\n}\n",
    },
    "go test . -run '^TestTill$/^(TestAdds)$'": {
        "go.mod": "module shop\n",
        "till.go": "package shop\n\nfunc price() {}\n",
        "till_test.go": "package shop\n\ntype Till struct{ suite.Suite }\n\n"
        "func TestTill(t *testing.T) { suite.Run(t, new(Till)) }\n\n"
        "func (s *Till) TestAdds() { price() }\n\nfunc (s *Till) TestOther() {}\n",
    },
    "(cd web && npx vitest run --exclude=old/till.test.ts till.test.ts)": {
        "web/package.json": '{"devDependencies": {"vitest": "3"}}',
        "web/till.ts": "export function price() {}\n",
        "web/till.test.ts": 'import { price } from "./till"\ntest("adds", () => price())\n',
        "web/old/till.test.ts": 'test("other", () => {})\n',
    },
    "bundle exec rspec spec/requests/edit_spec.rb spec/controllers/orders_controller_spec.rb": {
        "Gemfile": 'gem "rails"\n',
        "config/routes.rb": "Rails.application.routes.draw do\n"
        "  resources :orders, only: [:index, :edit]\nend\n",
        "app/controllers/orders_controller.rb": "class OrdersController < ActionController::Base\n"
        "  def index\n  end\n\n  def edit\n    price\n  end\n\n  def price\n  end\nend\n",
        "spec/requests/edit_spec.rb": 'describe "it" do\n  it("edits") { get edit_order_path(1) }\nend\n',
        "spec/requests/list_spec.rb": 'describe "it" do\n  it("lists") { get orders_path }\nend\n',
        "spec/controllers/orders_controller_spec.rb": 'describe "it" do\n  it("edits") { get :edit }\nend\n',
    },
}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_runner_gets_its_command(impact, command):
    (printed,) = impact(COMMANDS[command], "price")["test_commands"]
    assert sorted(printed.split()) == sorted(command.split())
