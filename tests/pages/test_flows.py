"""Which calls a flow shows, in what order and under which conditions, and how a page tells it."""

import json
from textwrap import dedent
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.analysis.flows.entry_ranking import core_entry_points
from mkdocs_repoplan.analysis.flows.export import flow_record
from mkdocs_repoplan.analysis.flows.model import StepOutcome
from mkdocs_repoplan.analysis.flows.starts import start_named
from mkdocs_repoplan.analysis.flows.tracer import trace_one
from mkdocs_repoplan.cli.group import group
from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.flows.sentences import outcomes
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project
from mkdocs_repoplan.system.model import Cited, Effect, EffectKind, EntryKind, EntryPoint, Place
from tests.pages.visible_text import words

SHOP = {
    "README.md": "# Shop\n\nSells things.\n",
    "shop/__init__.py": "",
    "shop/models.py": """
        from django.db import models
        class Order(models.Model):
            total = models.IntegerField()
    """,
    "shop/urls.py": """
        from django.urls import path
        from shop import carts, views
        urlpatterns = [path("orders", views.create), path("carts/order", carts.check_out)]
    """,
    "shop/views.py": """
        from django.contrib.auth.decorators import login_required
        from django.views.decorators.http import require_POST
        from shop.orders import place
        @login_required
        @require_POST
        def create(request):
            # The cart is in the form.
            place(request.POST["unusual_marker"])
    """,
    "shop/carts.py": """
        import requests
        from shop.orders import place
        def check_out(request):
            requests.get("https://stock.example.org/")
            requests.get("https://prices.example.org/")
            place(request.cart)
    """,
    "shop/orders.py": '''
        from celery import shared_task
        from django.core.mail import send_mail
        from shop.models import Order
        class Empty(Exception): ...
        @shared_task
        def send_receipt():
            send_mail("Thanks", "", None, [])
        def place(total):
            """Store an order."""
            if total < 0:
                raise Empty()
            Order.objects.create(total=total)
            if total > 100:
                send_receipt.delay()
    ''',
}
PAGES = [
    {"slug": "orders", "files": ["shop/views.py", "shop/orders.py", "shop/models.py"]},
    {"slug": "carts", "files": ["shop/carts.py"]},
]


@pytest.fixture
def repo_of(make_repo):
    return lambda files: make_repo({path: dedent(text) for path, text in files.items()}, commit=False)


@pytest.fixture
def steps_of(repo_of):
    """Return the name, condition and effect of each step."""

    def trace(files, name):
        analysis = Run(open_project(repo_of(files), Settings())).analysis
        flow = trace_one(analysis, start_named(name, analysis))
        return [(step["name"], step["condition"], step["effect"]) for step in flow_record(flow)["steps"]]

    return trace


def python(source):
    """A module whose functions `a` to `d` each run a program."""
    helpers = "".join(f"def {name}(*_):\n    subprocess.run(['{name}'])\n" for name in "abcd")
    return {"tool.py": f"import subprocess\n{helpers}{dedent(source)}"}


def own(steps):
    return [(name, condition) for name, condition, _ in steps if name in ("a", "b", "c", "d")]


def test_a_request_goes_from_its_guard_to_its_write_and_on_into_the_job_that_it_queues(steps_of):
    steps = steps_of(SHOP, "POST /orders")
    assert steps[0][0] == "login_required"
    assert steps[-6:] == [
        ("create", None, None),
        ("place", None, None),
        ("Order.objects.create", None, "write Order"),
        ("send_receipt.delay", "if total > 100", "queue send_receipt"),
        ("send_receipt", "if total > 100; later, as a job", None),
        ("send_mail", "if total > 100; later, as a job", "mail"),
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a(b(), c())", [("b", None), ("c", None), ("a", None)]),
        ("a() if b() else c()", [("b", None), ("a", "if b()"), ("c", "unless b()")]),
        ("a() or b()", [("a", None), ("b", "unless a()")]),
        ("[a(x) for x in b()]", [("b", None), ("a", "for x in b()")]),
        ("a()\n if x: return\n b()", [("a", None), ("b", "unless it has returned on x")]),
        ("if x: raise KeyError\n a()", [("a", None)]),
        ("if x: return a()\n else: b()", [("a", "if x"), ("b", "unless x")]),
    ],
)
def test_steps_stand_in_the_order_in_which_they_run_each_with_its_condition(steps_of, body, expected):
    assert own(steps_of(python(f"def work(x):\n {body}\n"), "work")) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("pick('fast')", [("a", None), ("d", None)]),
        ("pick('slow', dry=True)", [("b", None)]),
        ("pick('fast', **x)", [("a", None), ("d", "unless it has returned on dry")]),
    ],
)
def test_a_branch_that_the_callers_arguments_rule_out_is_left_out(steps_of, call, expected):
    source = f"""
        def pick(mode, dry=False):
            if mode == 'fast': a()
            else: b()
            if dry: return
            d()
        def work(x): {call}
    """
    assert own(steps_of(python(source), "work")) == expected


def test_a_parameter_that_is_assigned_again_settles_nothing(steps_of):
    source = """
        def pick(again):
            while True:
                if again: a()
                again = True
        def work(): pick(False)
    """
    assert own(steps_of(python(source), "work")) == [("a", "while True; if again")]


def test_a_call_goes_past_a_stub_into_the_override_and_out_to_the_dependency(steps_of):
    files = {
        "pyproject.toml": '[project]\nname = "wire"\ndependencies = ["fast-socket"]\n',
        "wire.py": """
            import fast_socket
            class Adapter:
                def send(self): raise NotImplementedError
            class Socket(Adapter):
                def send(self): return fast_socket.push()
            def get(adapter: Adapter): return adapter.send()
        """,
    }
    assert steps_of(files, "wire.get") == [
        ("get", None, None),
        ("Socket.send", None, None),
        ("fast_socket.push", None, "dependency fast-socket"),
    ]


def test_a_library_flow_ends_in_the_function_that_its_user_gave(steps_of):
    source = """
        class Command:
            def __init__(self, callback): self.callback = callback
            def __call__(self): return self.invoke(self.callback)
            def invoke(self, function): return function()
    """
    assert steps_of({"cli.py": source}, "Command.__call__")[-1] == ("function", None, "user_code")


def names(steps):
    return [name for name, _, _ in steps]


def test_a_cpp_flow_goes_from_an_abstract_method_into_its_only_implementation(steps_of):
    header = """
        #pragma once
        class Store { public: virtual void Put(int key) = 0; };
        class Journal { public: void Append(int key); void Flush(); };
    """
    source = """
        #include "store.h"
        #include <cstdio>
        void Journal::Append(int key) { for (int i = 0; i < key; i++) { Flush(); } }
        void Journal::Flush() { fflush(stdout); }
        class Disk : public Store {
          public:
            void Put(int key) override {
                if (key > 0) {
                    journal_->Append(key);
                }
            }
            Journal* journal_;
        };
    """
    steps = steps_of({"store.h": header, "store.cc": source}, "Store.Put")
    assert steps[:2] == [("Disk.Put", None, None), ("Journal.Append", "if key > 0", None)]


def test_a_loop_over_a_list_of_functions_runs_each_in_turn(steps_of):
    files = python("STAGES = [b, a]\ndef main():\n    for stage in STAGES:\n        stage()\n")
    assert own(steps_of(files, "main")) == [("b", None), ("a", None)]


def test_a_method_that_an_object_queues_for_itself_is_followed(steps_of):
    source = """
        class Machine:
            def plan(self, action): self.actions.append(action)
            def finish(self): a()
            def start(self): self.plan(self.finish)
    """
    assert names(steps_of(python(source), "Machine.start"))[:3] == ["Machine.start", "Machine.finish", "a"]


def test_a_function_is_followed_through_its_call_method(steps_of):
    source = (
        "function send(hook) { return hook() }\nexport function start(hook) { return send.call(this, hook) }"
    )
    assert names(steps_of({"a.js": source}, "start")) == ["start", "send", "hook"]


def test_a_go_server_ends_in_its_chain_of_handlers_and_not_in_its_error_page(steps_of):
    source = """
        package web
        type Handler func(*Request)
        type Request struct { chain []Handler; at int }
        func (r *Request) Next() { r.chain[r.at](r) }
        func serveError(r *Request) { r.Next() }
        func Serve(r *Request, found bool) {
            if found {
                r.Next()
                return
            }
            serveError(r)
        }
    """
    steps = steps_of({"go.mod": "module web\n", "web.go": source}, "Serve")
    assert names(steps) == ["Serve", "Request.Next", "r.chain[r.at]"] and steps[-1][2] == "user_code"


def test_of_overloads_the_one_that_does_the_work_is_followed(steps_of):
    source = """
        public class Codec {
            public void write(int number, Runnable done) {
                done.run();
                send();
            }
            public void write(int number) { write(number, null); }
            void send() throws Exception { new ProcessBuilder("send").start(); }
        }
    """
    assert names(steps_of({"Codec.java": source}, "Codec.write"))[:2] == ["Codec.write", "Codec.send"]


def test_a_deferred_call_comes_last(steps_of):
    source = """
        package tool
        import "os/exec"
        func a() { exec.Command("a") }
        func b() { exec.Command("b") }
        func Work() {
            defer a()
            b()
        }
    """
    assert own(steps_of({"go.mod": "module tool\n", "tool.go": source}, "Work")) == [("b", None), ("a", None)]


def test_a_goroutine_is_a_condition(steps_of):
    source = 'package tool\nimport "os/exec"\nfunc a() { exec.Command("a") }\nfunc Work() { go a() }\n'
    assert own(steps_of({"go.mod": "module tool\n", "tool.go": source}, "Work")) == [("a", "in a goroutine")]


def go(source):
    """A package whose function `a` runs a program."""
    head = 'package tool\nimport ("fmt"; "net/http"; "os/exec")\nfunc a() { exec.Command("a") }\n'
    return {"go.mod": "module tool\n", "tool.go": head + dedent(source)}


def test_a_function_that_both_arms_call_is_shown_in_both(steps_of):
    source = "func Work(later bool) {\n if later {\n go func() { a() }()\n } else {\n a()\n }\n}\n"
    assert own(steps_of(go(source), "Work")) == [("a", "if later; in a goroutine"), ("a", "unless later")]


def test_a_function_that_makes_an_error_is_not_its_class(repo_of):
    source = """
        type Full struct{}
        func Work(n int) {
            if n == 0 { panic(fmt.Errorf("none")) }
            if _, err := fmt.Scan(&n); err != nil { panic(err) }
            if n > 9 { panic(Full{}) }
        }
    """
    analysis = Run(open_project(repo_of(go(source)), Settings())).analysis
    flow = trace_one(analysis, start_named("Work", analysis))
    assert [each.name for each in flow.steps[0].raises] == ["Full"]


def test_a_go_client_ends_where_it_sends_the_request(steps_of):
    source = """
        type Client struct { inner *http.Client }
        func (c *Client) send(r *http.Request) { c.inner.Do(r) }
        func retry(operation func()) { operation() }
        func (c *Client) Work(r *http.Request) { retry(func() { c.send(r) }) }
    """
    steps = steps_of(go(source), "Client.Work")
    assert steps[-2:] == [("Client.send", None, None), ("c.inner.Do", None, "http")]


@pytest.mark.parametrize(("method", "expected"), [("GET", "a"), ("POST", "b")])
def test_a_shared_handler_is_followed_only_for_the_requests_method(steps_of, method, expected):
    source = """
        from flask import Flask, request
        app = Flask(__name__)
        @app.route("/work", methods=["GET", "POST"])
        def work():
            if request.method == "GET":
                return a()
            b()
    """
    assert own(steps_of(python(source), f"{method} /work")) == [(expected, None)]


def test_an_earlier_call_of_the_same_function_is_a_step_too(steps_of):
    assert own(steps_of(python("def work():\n a()\n b()\n a()\n"), "work")) == [
        (each, None) for each in "aba"
    ]


def test_a_function_that_is_only_tested_or_stored_is_not_called(steps_of):
    source = "def work(hooks):\n isinstance(a, type)\n hooks.append(b)\n sorted(hooks, key=c)\n"
    assert own(steps_of(python(source), "work")) == [("c", "inside sorted")]


def test_a_method_that_many_classes_override_is_one_step(steps_of):
    agents = "".join(f"class {name.upper()}(Agent):\n def check(self): {name}()\n" for name in "abcd")
    source = f"class Agent:\n def check(self): pass\n{agents}def work(agent: Agent): agent.check()\n"
    assert names(steps_of(python(source), "work")) == ["work", "check"]


def test_the_parents_constructor_in_php_is_the_only_one_that_runs(steps_of):
    source = """<?php
        class Base { function __construct() { exec('a'); } }
        class App extends Base { function __construct() { parent::__construct(); } }
    """
    assert steps_of({"App.php": source}, "App.__construct")[1][:2] == ("Base.__construct", None)


@pytest.mark.parametrize(("options", "is_run"), [("skip: true", False), ("skip: true, ...more", True)])
def test_an_option_that_the_caller_spells_out_rules_out_a_branch(steps_of, options, is_run):
    source = f"""
        import {{ exec }} from "child_process";
        function a() {{ exec("a"); }}
        function parse(error, options?: Options) {{ if (!options?.skip && !error) {{ a(); }} }}
        export function work(error, more) {{ parse(error, {{ {options} }}); }}
    """
    assert bool(own(steps_of({"tool.ts": source}, "work"))) == is_run


def test_a_block_that_a_ruby_method_yields_to_is_followed(steps_of):
    source = """
        class Tool
          def a; File.write("a", ""); end
          def locked; @mutex.synchronize { yield }; end
          def work; locked { a() }; end
        end
    """
    assert ("Tool.a", "inside locked") in [step[:2] for step in steps_of({"tool.rb": source}, "Tool.work")]


def test_the_core_request_and_the_scheduled_work_come_before_other_resources_and_accounts():
    place = Place("app.py", 1, 1)
    chain = tuple(Cited(name, place) for name in "abcd")

    def entry(name, *effects, **more):
        kind, method = (EntryKind.ROUTE, "POST") if name.startswith("/") else (EntryKind.JOB, None)
        done = tuple(
            Effect(EffectKind(each), target, place, chain * (each != "queue")) for each, target in effects
        )
        return EntryPoint(kind, name, place, method, handler=name, effects=done, **more)

    entries = [
        entry("/admin/users", ("write", "User")),
        entry("/tags", ("write", "Tag")),
        entry("/recipes", ("write", "Recipe")),
        entry("/recipes/from-url", ("write", "Recipe"), ("http", "")),
        entry("refresh", ("write", "Recipe")),
        entry("nightly", ("queue", "refresh"), schedule="daily"),
    ]
    names = [each.name for each in core_entry_points(entries, 4)]
    assert names == ["/recipes", "/recipes/from-url", "nightly", "/tags", "/admin/users"]


def test_a_page_tells_each_step_and_links_to_those_that_another_page_has(repo_of, build_site):
    wiki = build_site(repo_of(SHOP), {"pages": PAGES}).wiki()
    steps = wiki["orders"].select_one(".repoplan-flow").select("li")
    (placing,) = [step for step in steps if "create calls place" in words(step)]
    assert "Store an order. It raises Empty if total < 0. The cart is in the form." in words(placing)
    assert "unusual_marker" in placing.select_one("details").text
    # The handler has no step of its own, so its first call cites it.
    assert [each.text for each in placing.select(".repoplan-cite")][:2] == ["create", "place"]
    assert words(placing.find_next_sibling("li")).startswith(
        "place calls Order.objects.create, which writes Order."
    )

    other = words(wiki["carts"].select_one(".repoplan-flow"))
    assert "place (its steps), which writes Order" in other
    assert "Order.objects.create" not in other


def test_what_a_wrapper_does_for_one_handler_is_not_told_of_another(repo_of, build_site):
    handler = """
        from shop.models import Order
        from shop.orders import wrapped
        def {}(request):
            wrapped(lambda: (Order.objects.get(), Order.objects.{}()))
    """
    files = SHOP | {
        "shop/orders.py": "def wrapped(work):\n    work()\n",
        "shop/views.py": handler.format("create", "create"),
        "shop/carts.py": handler.format("check_out", "update"),
    }
    flow = words(build_site(repo_of(files), {"pages": PAGES}).wiki()["carts"].select_one(".repoplan-flow"))
    assert "wrapped runs the function that it was given, which calls Order.objects.update" in flow


def test_a_page_says_where_a_branch_returns_and_names_the_calls_between_its_steps(repo_of, build_site):
    carts = """
        import requests
        from django.core.mail import send_mail
        from shop.models import Order
        def tidy(cart):
            cart.c = 0
            cart.d = 0
            cart.e = 0
            cart.f = 0
        def check_out(request):
            if request.broken:
                return
            if request.old:
                Order.objects.update(total=0)
                return
            send_mail("Hello", "", None, [])
            requests.get("https://stock.example.org/")
            if request.untidy:
                if request.large:
                    tidy(request)
            Order.objects.create(total=1)
    """
    wiki = build_site(repo_of(SHOP | {"shop/carts.py": carts}), {"pages": PAGES}).wiki()
    flow = words(wiki["carts"].select_one(".repoplan-flow"))
    assert "check_out then returns." in flow and "request.broken" not in flow
    assert "(perhaps after tidy)" in flow


def test_a_page_tells_commented_refusals_events_and_the_condition_inside_a_thin_callee(repo_of, build_site):
    carts = """
        import blinker, requests
        from shop.models import Order
        from shop.orders import send_receipt
        def thank(user):
            if user.wants_mail:
                send_receipt.delay()
        def announce(kind):
            requests.post("https://hooks.example.org/")
        def check_out(request):
            # Bot check
            if request.is_bot:
                return
            announce(kind=blinker.EventTypes.ordered)
            Order.objects.create(total=1)
            thank(request.user)
        """ + "".join(f"    requests.get('https://{name}.example.org/')\n        " for name in "abcdefg")
    wiki = build_site(repo_of(SHOP | {"shop/carts.py": carts}), {"pages": PAGES}).wiki()
    flow = words(wiki["carts"].select_one(".repoplan-flow"))
    assert "If request.is_bot: check_out returns early. Bot check" in flow
    assert "The event is blinker.EventTypes.ordered." in flow
    assert "which queues send_receipt if user.wants_mail." in flow


def test_a_form_that_is_not_committed_and_a_page_shown_after_a_failure_write_nothing(steps_of):
    carts = """
        from django import forms
        from shop.models import Order
        from shop.orders import place
        class OrderForm(forms.ModelForm):
            class Meta:
                model = Order
        def start_page(): place(0)
        def check_out(request):
            try:
                Order.objects.get()
                OrderForm(request.POST).save(commit=False)
            except Exception:
                start_page()
    """
    steps = steps_of(SHOP | {"shop/carts.py": carts}, "/carts/order")
    assert [effect for _, _, effect in steps if effect] == ["read Order"]


def test_a_site_without_source_has_the_steps_but_no_code_comment_or_condition(repo_of, build_site):
    wiki = build_site(repo_of(SHOP), {"pages": PAGES, "publish_source": False}).wiki()
    flow = words(wiki["orders"].select_one(".repoplan-flow"))
    assert "create calls place" in flow
    assert not [text for text in ("unusual_marker", "total > 100", "The cart is in") if text in flow]


def test_a_warm_run_has_the_same_flows_without_reading_the_code(repo_of):
    root = repo_of(SHOP)
    cold, warm = (Run(open_project(root, Settings())) for _ in range(2))
    assert cold.analysis.main_flows == warm.analysis.main_flows != []
    assert "shared" in vars(cold.reader) and "shared" not in vars(warm.reader)


def test_the_command_prints_a_flow(repo_of, monkeypatch):
    monkeypatch.chdir(repo_of(SHOP))
    steps = json.loads(CliRunner().invoke(group, ["flow", "place", "--json"]).stdout)["steps"]
    assert [(step["id"], step["depth"]) for step in steps[:2]] == [("shop/orders.py::place", 0), (None, 1)]


@pytest.mark.parametrize(
    ("name", "hint"),
    [("POST /order", "Did you mean POST /orders"), ("plase", "shop/orders.py::place"), ("Empty", "no code")],
)
def test_the_command_says_what_a_wrong_name_may_mean(repo_of, monkeypatch, name, hint):
    monkeypatch.chdir(repo_of(SHOP))
    wrong = CliRunner().invoke(group, ["flow", name])
    assert wrong.exit_code and hint in wrong.output


def test_a_step_that_only_passes_the_call_on_is_joined_with_the_next(repo_of, build_site):
    carts = """
        import requests
        from django.core.mail import send_mail
        from shop.models import Order
        def store(cart):
            Order.objects.create(total=1)
        def order(cart):
            cart.a = 0
            cart.b = 0
            cart.c = 0
            store(cart)
        def check_out(request):
            requests.get("https://stock.example.org/")
            order(request)
            send_mail("Hello", "", None, [])
    """
    wiki = build_site(repo_of(SHOP | {"shop/carts.py": carts}), {"pages": PAGES}).wiki()
    assert "check_out calls order, which calls store" in words(wiki["carts"].select_one(".repoplan-flow"))


def test_calls_of_which_only_the_name_is_known_share_a_sentence(repo_of, build_site):
    carts = """
        from shop.models import Order
        def weigh(cart):
            if cart.items:
                cart.weight = sum(each.weight for each in cart.items)
            cart.is_heavy = cart.weight > 9
            cart.is_light = cart.weight < 2
            return cart
        def check_out(request):
            weigh(request.cart)
            # Create the order.
            Order.objects.create()
    """
    wiki = build_site(repo_of(SHOP | {"shop/carts.py": carts}), {"pages": PAGES}).wiki()
    (step,) = wiki["carts"].select(".repoplan-flow li")
    step.details.extract()
    assert words(step) == "check_out calls weigh, then Order.objects.create, which writes Order."


def test_every_kind_of_outcome_has_its_sentences():
    context = SimpleNamespace(wording=Wording())
    for kind in EffectKind:
        for target in ("", "Order"):
            assert outcomes([StepOutcome(kind, target)], context)
            is_told = bool(outcomes([StepOutcome(kind, target, is_certain=False)], context))
            assert is_told == (kind is not EffectKind.READ)
