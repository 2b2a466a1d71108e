"""What pages say of states, dispatch tables, refusals and access checks."""

import pytest

from tests.pages.visible_text import rows

SHOP = {
    "shop/__init__.py": "",
    "shop/orders.py": '''
from enum import Enum

class Status(Enum):
    PLACED = "placed"  # Not paid yet.
    PAID = "paid"
    LOST = "lost"

class Colour(Enum):
    RED = 1
    BLUE = 2

class ShopError(Exception):
    """Anything that the shop refuses."""

class Empty(ShopError): ...
class Late(ShopError): ...

class Order:
    def place(self, lines):
        if not isinstance(lines, list):
            raise ValueError("Lines must be a list")
        if not lines:
            raise Empty(f"Order {self.id} has no lines")
        self.status = Status.PLACED

    def on_payment(self, event):
        if event.kind == "succeeded":
            self.status = Status.PAID

    def find_lost(self, rows):
        return rows.filter(status=Status.LOST)

def by_post(order):
    """Hand it to the post."""

def by_courier(order): ...

SHIPPERS = {"post": by_post, "courier": by_courier}
PRINTERS = {}

def ship(order):
    SHIPPERS[order.way](order)

def register(kind):
    def add(function):
        PRINTERS[kind] = function
    return add

@register("pdf")
def print_pdf(order): ...

@register("text")
def print_text(order): ...
''',
    "shop/api.py": '''
from fastapi import Depends, FastAPI, HTTPException

app = FastAPI()

def admin(user):
    """Lets in those who run the shop."""
    if not user.is_admin:
        raise HTTPException(403, "Only for admins")

def maybe_admin(user):
    try:
        admin(user)
    except HTTPException:
        return None

def timing(): ...

def can_edit(user, order):
    if user.is_admin:
        return True
    return order.owner == user.id

def check_permission(user, name):
    if name not in user.permissions:
        raise HTTPException(status_code=403)

@app.get("/admin/stock", dependencies=[Depends(admin), Depends(timing)])
def stock(): ...

@app.get("/admin/sales", dependencies=[Depends(admin)])
def sales(): ...

@app.get("/orders", dependencies=[Depends(maybe_admin)])
def orders(): ...

@app.put("/orders/{id}")
def edit(user, order):
    check_permission(user, "orders-edit")
    if not can_edit(user, order):
        raise HTTPException(403)
''',
}
PAGES = [{"slug": "orders", "files": ["shop/orders.py"]}]


def table_lines(page):
    return [" | ".join(row).strip(" |") for row in rows(page)]


@pytest.fixture
def behaviour_of(analysis_of):
    return lambda files: analysis_of(files).behaviour


def test_a_page_tells_its_states_tables_refusals_and_errors(make_repo, build_site):
    wiki = build_site(make_repo(SHOP), {"pages": PAGES}).wiki()
    said = table_lines(wiki["orders"])
    assert {
        "PLACED | Not paid yet. | Order.place",
        'PAID |  | Order.on_payment if event.kind == "succeeded"',
        "LOST |  |  | Order.find_lost",
        '"post" | by_post | Hand it to the post.',
        "Order.place | if not lines | Empty: Order … has no lines",
        "Empty | ShopError |  | Order.place, for example if not lines",
    } <= set(said)
    assert '"pdf" → print_pdf' in wiki["orders"].text
    assert not any("RED" in row or "must be a list" in row for row in said)

    said = table_lines(wiki["routes"])
    assert {
        "admin | Lets in those who run the shop. "
        "Refuses if not user.is_admin, with 403 Forbidden: Only for admins. | /admin/*",
        "can_edit | Can return true if user.is_admin; otherwise order.owner == user.id. | PUT /orders/{id}",
        "check_permission | Refuses if name not in user.permissions, with 403 Forbidden. "
        "| With orders-edit: PUT /orders/{id}",
    } <= set(said)
    assert not any(row.startswith(("timing", "maybe_admin")) for row in said)


def test_a_site_without_source_shows_no_condition_key_or_message(make_repo, build_site):
    wiki = build_site(make_repo(SHOP), {"pages": PAGES, "publish_source": False}).wiki()
    said = wiki["orders"].text + wiki["routes"].text
    assert "Order.on_payment" in said
    for code in ("succeeded", "has no lines", '"courier"', "user.is_admin", "orders-edit"):
        assert code not in said


STATES = {
    "go": (
        "job.go",
        "package job\ntype State int\nconst (\n Idle State = iota\n Busy\n)\ntype Job struct{ state State }\n"
        "func (j *Job) Start() { j.state = Busy }\nfunc (j *Job) Stop() { j.state = Idle }\n",
    ),
    "typescript": (
        "job.ts",
        "type State = 'Idle' | 'Busy';\nexport class Job {\n state: State;\n"
        " Start() { this.state = 'Busy'; }\n Stop() { this.state = 'Idle'; }\n}\n",
    ),
    "java": (
        "Job.java",
        "enum State { Idle, Busy }\nclass Job {\n void setState(State s) {}\n"
        " void Start() { setState(State.Busy); }\n void Stop() { setState(State.Idle); }\n}\n",
    ),
    "rails": (
        "app/models/job.rb",
        "class Job < ActiveRecord::Base\n enum :state, { Idle: 0, Busy: 1 }\n"
        " def Start\n  self.Busy!\n end\n def Stop\n  update(state: :Idle)\n end\nend\n",
    ),
}


@pytest.mark.parametrize("language", STATES)
def test_who_sets_each_state(behaviour_of, language):
    path, text = STATES[language]
    schema = 'ActiveRecord::Schema.define do\n create_table "jobs" do |t|\n  t.integer "state"\n end\nend\n'
    (states,) = behaviour_of({path: text, "Gemfile": "gem 'rails'\n", "db/schema.rb": schema}).states
    setters = {
        member.name: [use.owner.rpartition(".")[2] for use in member.setters] for member in states.members
    }
    assert setters == {"Idle": ["Stop"], "Busy": ["Start"]}


def test_a_case_that_falls_through_shares_the_next_implementation(behaviour_of):
    text = (
        "function a() {}\nfunction b() {}\nfunction c() {}\nexport function pick(kind) {\n switch (kind) {\n"
        "  case 1:\n  case 2: return a();\n  case 3: return b();\n  case 4: return c();\n }\n}\n"
    )
    (table,) = behaviour_of({"pick.js": text}).tables
    assert [(entry.keys, entry.target[-1]) for entry in table.entries] == [
        (("1", "2"), "a"),
        (("3",), "b"),
        (("4",), "c"),
    ]


def test_a_helper_that_only_refuses_takes_its_callers_condition(behaviour_of):
    text = (
        'package api\nimport ("errors"; "net/http")\n'
        'func deny(w http.ResponseWriter) {\n http.Error(w, "not yours", http.StatusForbidden)\n}\n'
        "func Edit(w http.ResponseWriter, mine bool) {\n if !mine {\n  deny(w)\n }\n}\n"
        'func Parse(s string) (int, error) {\n if s == "" {\n  return 0, errors.New("no text")\n }\n'
        " return 1, nil\n}\n"
    )
    refusals = behaviour_of({"api.go": text, "go.mod": "module api\n"}).refusals
    found = [(r.conditions[0].text, r.status, r.message) for r in refusals if r.conditions]
    assert found == [("!mine", 403, "not yours"), ('s == ""', None, "no text")]


def test_a_message_with_a_secret_is_left_out(behaviour_of):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    (refusal,) = behaviour_of(
        {"a.py": f'def f(x):\n    if x:\n        raise OSError("Try the key {token}")\n'}
    ).refusals
    assert (refusal.error, refusal.message) == ("OSError", "")


def test_access_rules_of_the_whole_application(behaviour_of):
    access = behaviour_of(
        {
            "site/settings.py": 'import django\nROOT_URLCONF = "urls"\nAUTHENTICATION_BACKENDS = ["a.Ldap"]\n'
            'MIDDLEWARE = ["django.middleware.gzip.GZipMiddleware"]\n',
            "Api.java": "import org.springframework.web.bind.annotation.*;\n@RestController class Api {\n"
            ' @GetMapping("/a") void a() {}\n void chain(Object http) {\n'
            '  http.requestMatchers("/open/**").permitAll().anyRequest().hasRole("CREW");\n }\n}\n',
        }
    ).access
    assert [(each.name, each.classes[0].name) for each in access.settings] == [
        ("AUTHENTICATION_BACKENDS", "a.Ldap")
    ]
    rules = [(rule.paths, rule.decision) for rule in access.path_rules]
    assert rules == [("/open/**", "permitAll()"), ("", 'hasRole("CREW")')]


def test_a_condition_says_what_its_variables_stand_for_and_roles_are_listed(make_repo, build_site):
    api = """
from fastapi import Depends, FastAPI, HTTPException
app = FastAPI()
ROLE_PERMISSIONS = {"clerk": ["sell", "refund"], "guest": []}
def may_read(user, order):
    is_shared = order.shared and user.is_active
    if not is_shared:
        raise HTTPException(403)
@app.get("/order", dependencies=[Depends(may_read)])
def show(order):
    if order is None:
        raise HTTPException(404, "No such order")
"""
    wiki = build_site(make_repo({"api.py": api}), {"pages": [{"slug": "api", "files": ["api.py"]}]}).wiki()
    assert {"clerk | sell, refund", "guest | None"} <= set(table_lines(wiki["routes"]))
    assert any(
        "Here is_shared is order.shared and user.is_active." in row for row in table_lines(wiki["routes"])
    )
    assert not any("No such order" in row for row in table_lines(wiki["api"]))


@pytest.mark.parametrize(
    ("path", "choice"),
    [
        (
            "a.py",
            "def pick(k):\n if k == 1: return a()\n elif k == 2: return b()\n"
            " elif k == 3: return c()\n return own(k)",
        ),
        (
            "a.py",
            "def pick(k):\n if k == 1: a()\n elif k == 2: b()\n elif k == 3: c()\n else: own(k)\n return 1",
        ),
        (
            "a.js",
            "function pick(k) { switch (k) {\ncase 1: return a();\ncase 2: return b();\n"
            "case 3: return c();\ndefault: return own(k);\n} }",
        ),
    ],
)
def test_a_switch_keeps_its_default(behaviour_of, path, choice):
    function = "def {}(): ...\n" if path == "a.py" else "function {}() {{}}\n"
    (table,) = behaviour_of({path: "".join(map(function.format, "abc")) + choice + "\n"}).tables
    assert table.default.name == "own(k)"


def test_a_raise_also_depends_on_the_returns_before_it(behaviour_of):
    code = """
def look_up(name, known, strict):
    if not name:
        raise ValueError("A name is needed")
    if name in known:
        return name
    if strict:
        raise KeyError("No such name")
"""
    refusals = behaviour_of({"names.py": code}).refusals
    assert [[test.text for test in each.conditions] for each in refusals] == [
        ["not name"],
        ["name in known", "strict"],
    ]
