"""What the walk from a handler finds, apart from any one framework's rules."""

import pytest

from mkdocs_repoplan.system.effects import entry_points, walk
from mkdocs_repoplan.system.model import EffectKind

SCHEMA = "CREATE TABLE boats (id int);\nCREATE TABLE docks (id int);\n"
MODELS = """\
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy
app = Flask(__name__)
db = SQLAlchemy(app)
class Dock(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    boats = db.relationship("Boat")
class Boat(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    dock_id = db.Column(db.ForeignKey("dock.id"))
"""


def writes(system):
    return {entry.label: entry.targets(EffectKind.WRITE) for entry in system.entry_points}


@pytest.fixture
def flask_system(system_of):
    return lambda source: system_of({"app.py": MODELS + source})


def test_a_shared_helper_writes_what_each_caller_gives_it(flask_system):
    system = flask_system("""
def store(row): db.session.add(row)
def keep(row): store(row)
@app.post("/boats")
def boats(): keep(Boat())
@app.post("/docks")
def docks(): keep(Dock())
""")
    assert writes(system) == {"POST /boats": ["Boat"], "POST /docks": ["Dock"]}
    assert [step.name for step in system.entry_points[1].effects[0].chain] == [
        "app.py::keep",
        "app.py::store",
    ]


@pytest.mark.parametrize(
    ("handler", "written"),
    [("Exception: page()", []), ("Exception: store()", ["Boat"]), ("NoResultFound: page()", ["Boat"])],
)
def test_after_a_failure_only_the_handlers_own_write_counts(flask_system, handler, written):
    system = flask_system(f"""
def store(): db.session.add(Boat())
def page(): store()
@app.get("/boats")
def boats():
    try: Dock.query.one()
    except {handler}
""")
    assert writes(system) == {"GET /boats": written}


def test_a_branch_for_another_http_method_is_left_out(flask_system):
    system = flask_system("""
@app.route("/boats", methods=["GET", "POST", "DELETE"])
def boats():
    if request.method == "POST" and request.form:
        db.session.add(Boat())
    elif request.method not in ("GET", "POST"):
        db.session.delete(Dock.query.first())
""")
    assert writes(system) == {"GET /boats": [], "POST /boats": ["Boat"], "DELETE /boats": ["Dock"]}


def test_each_part_of_an_unpacked_result_has_its_own_entity(flask_system):
    system = flask_system("""
def both(): return Dock.query.first(), Boat.query.first()
@app.delete("/boats")
def boats():
    dock, boat = both()
    db.session.delete(boat)
""")
    assert writes(system) == {"DELETE /boats": ["Boat"]}


def test_new_rows_in_a_relation_are_written_only_with_a_commit(flask_system):
    system = flask_system("""
def fill():
    dock = Dock.query.first()
    dock.boats = [Boat() for _ in range(2)]
@app.get("/draft")
def draft(): fill()
@app.put("/docks")
def docks():
    fill()
    db.session.commit()
""")
    assert writes(system) == {"GET /draft": [], "PUT /docks": ["Boat", "Dock"]}


def test_a_runner_of_closures_and_a_wrapper_of_sql_keep_their_callers_apart(system_of):
    source = """\
import express from "express";
import { Pool } from "pg";
const pool = new Pool();
function raw(sql) { console.log(sql); return pool.query(sql.replace("?", "$1")); }
function pick(ways) { return ways["sql"](); }
const app = express();
app.post("/boats", () => pick({ sql: () => raw("INSERT INTO boats VALUES (?)") }));
app.post("/docks", () => pick({ sql: () => raw("INSERT INTO docks VALUES (?)") }));
app.get("/log", () => console.log("DELETE FROM boats"));
"""
    system = system_of({"schema.sql": SCHEMA, "app.js": source})
    assert writes(system) == {"POST /boats": ["boats"], "POST /docks": ["docks"], "GET /log": []}


def test_a_transaction_stores_the_rows_that_it_changed(system_of):
    source = """\
import jakarta.persistence.*;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.*;
@Entity class Boat { @Id Long id; String name; void rename(String name) { this.name = name; } }
interface Boats extends JpaRepository<Boat, Long> {}
@RestController @Transactional class Api {
    Boats boats;
    @PutMapping("/boats") void put() { boats.findById(1L).ifPresent(boat -> boat.rename("a")); }
    @GetMapping("/boats") @Transactional(readOnly = true) void get() { boats.findById(1L).get().rename("a"); }
    @PostMapping("/boats") void post() { boats.findById(1L).map(boats::save); }
}
"""
    found = writes(system_of({"src/Api.java": source}))
    assert found == {"PUT /boats": ["Boat"], "GET /boats": [], "POST /boats": ["Boat"]}


def test_the_signed_in_user_leads_to_related_rows_and_their_join_entity(system_of):
    files = {
        "Gemfile": 'gem "rails"\n',
        "config/routes.rb": "Rails.application.routes.draw { resources :boats, only: :destroy }\n",
        "app/models/user.rb": "class User < ActiveRecord::Base\n"
        "  has_many :shares\n  has_many :boats, through: :shares\nend\n",
        "app/models/share.rb": "class Share < ActiveRecord::Base\n"
        "  belongs_to :user\n  belongs_to :boat\nend\n",
        "app/models/boat.rb": "class Boat < ActiveRecord::Base\n  has_many :shares\nend\n",
        "app/controllers/boats_controller.rb": "class BoatsController < ActionController::Base\n"
        "  def destroy\n    current_user.boats.delete(1)\n  end\nend\n",
    }
    assert writes(system_of(files)) == {"DELETE /boats/{id}": ["Share"]}


def test_calls_that_double_at_each_level_are_all_followed(flask_system):
    levels = "".join(f"def f{n}(row): f{n + 1}(row); f{n + 1}(row)\n" for n in range(30))
    system = flask_system(f"""{levels}
def f30(row): db.session.add(row)
@app.post("/boats")
def boats(): f0(Boat())
""")
    assert (writes(system), system.gaps) == ({"POST /boats": ["Boat"]}, ())


def test_objects_that_make_each_other_without_end_are_evaluated(flask_system):
    system = flask_system("""
class Options:
    def __init__(self): self.parts = None
    def merge(self):
        self.parts = Options().parts.merge() or Options().parts
        return Options()
@app.post("/boats")
def boats():
    Options().parts.merge()
    db.session.add(Boat())
""")
    assert writes(system) == {"POST /boats": ["Boat"]}


@pytest.mark.parametrize(("bound", "reason"), [("MAX_CHAIN", "too deeply"), ("MAX_WORK", "too many")])
def test_a_walk_that_a_bound_cuts_short_leaves_a_gap(flask_system, monkeypatch, bound, reason):
    monkeypatch.setattr(walk if bound == "MAX_CHAIN" else entry_points, bound, -1)
    system = flask_system("""
def store(row): db.session.add(row)
@app.post("/boats")
def boats(): store(Boat())
""")
    assert writes(system) == {"POST /boats": []}
    assert [(gap.about, reason in gap.reason) for gap in system.gaps] == [("effect", True)]


@pytest.mark.parametrize(
    ("files", "proof"),
    [
        (
            {
                "schema.sql": "CREATE TABLE docks (id int);\n"
                "CREATE TABLE boats (dock int REFERENCES docks ON DELETE CASCADE);\n"
                "CREATE TABLE logs (dock int REFERENCES docks ON DELETE SET NULL);\n",
                "app.js": 'require("express")().delete("/", () => db.query("DELETE FROM docks"));',
            },
            ("schema.sql", 2),
        ),
        (
            {
                "package.json": '{"dependencies": {"@prisma/client": "6"}}',
                "schema.prisma": "model Dock {\n id Int\n}\nmodel Boat {\n"
                " dock Dock @relation(fields: [at], references: [id], onDelete: Cascade)\n}\n",
                "app.js": 'require("express")().delete("/", () => prisma.dock.delete({}));',
            },
            ("schema.prisma", 5),
        ),
        (
            {
                "app.py": MODELS.replace('"Boat")', '"Boat", cascade="all, delete-orphan")')
                + '@app.delete("/")\ndef close(): db.session.delete(Dock.query.first())\n'
            },
            ("app.py", 7),
        ),
        (
            {
                "Gemfile": 'gem "rails"',
                "config/routes.rb": 'Rails.application.routes.draw { delete "/", to: "docks#destroy" }',
                "app/models/dock.rb": "class Dock < ApplicationRecord\n"
                " has_many :boats, dependent: :destroy\nend",
                "app/models/boat.rb": "class Boat < ApplicationRecord\nend",
                "app/controllers/docks_controller.rb": "class DocksController < ActionController::Base\n"
                " def destroy\n  Dock.find(1).destroy\n end\nend",
            },
            ("app/models/dock.rb", 2),
        ),
        (
            {
                "Port.java": """\
                    import jakarta.persistence.*;
                    import org.springframework.web.bind.annotation.*;
                    @Entity class Dock {
                        @OneToMany(cascade = CascadeType.ALL) java.util.List<Boat> boats;
                    }
                    @Entity class Boat {}
                    @RestController class Docks {
                        EntityManager store;
                        @DeleteMapping("/") void close(Dock dock) { store.remove(dock); }
                    }
                    """
            },
            ("Port.java", 4),
        ),
    ],
    ids=["SQL", "Prisma", "SQLAlchemy", "Active Record", "JPA"],
)
def test_a_delete_that_cascades_is_proved_by_the_relation(system_of, files, proof):
    (route,) = system_of(files).entry_points
    boats, docks = (each for each in route.effects if each.kind is EffectKind.WRITE)
    assert (boats.place.path, boats.place.start) == proof
    assert docks.target in ("Dock", "docks")


def test_a_branch_that_the_arguments_rule_out_is_left_out(system_of):
    code = """
        const app = require("express")();
        function parse(request, options) {
          if (!options?.quiet && request.body) db.query("INSERT INTO boats VALUES (1)");
        }
        app.post("/quiet", (request) => parse(request, { quiet: true }));
        app.post("/loud", (request) => parse(request, { quiet: false }));
        app.post("/either", (request) => parse(request, { quiet: true, ...request.query }));
        """
    system = system_of({"schema.sql": SCHEMA, "app.js": code})
    assert writes(system) == {"POST /quiet": [], "POST /loud": ["boats"], "POST /either": ["boats"]}


def test_a_function_that_runs_callbacks_may_run_inside_itself(system_of):
    code = """
        function run(queries) { return queries["sql"](); }
        function dock() { return run({ sql: () => db.query("DELETE FROM docks") }); }
        require("express")().post("/", () => run({ sql: () => dock() }));
        """
    assert writes(system_of({"schema.sql": SCHEMA, "app.js": code})) == {"POST /": ["docks"]}


def test_a_class_method_is_not_overridden_by_a_sibling_class(flask_system):
    system = flask_system("""
class Schema:
    @classmethod
    def store(cls): db.session.add(Dock())
class Plain(Schema): pass
class Special(Schema):
    @classmethod
    def store(cls): db.session.add(Boat())
@app.post("/")
def plain(): Plain.store()
""")
    assert writes(system) == {"POST /": ["Dock"]}


def test_a_form_that_is_saved_without_a_commit_writes_nothing(system_of):
    code = """
        from django import forms
        from django.db import models
        from django.urls import path
        class Boat(models.Model):
            name = models.TextField()
        class BoatForm(forms.ModelForm):
            class Meta:
                model = Boat
        def preview(request): BoatForm(request.POST).save(commit=False)
        def create(request): BoatForm(request.POST).save()
        def edit(request):
            boat = BoatForm(request.POST).save(commit=False)
            boat.save()
        urlpatterns = [path("preview", preview), path("create", create), path("edit", edit)]
        """
    system = system_of({"settings.py": "ROOT_URLCONF = 'urls'", "urls.py": code})
    assert writes(system) == {"ANY /preview": [], "ANY /create": ["Boat"], "ANY /edit": ["Boat"]}


def test_the_functions_in_a_list_that_a_job_runs_are_jobs(flask_system):
    system = flask_system("""
from apscheduler.schedulers.background import BackgroundScheduler
DAILY = []
OTHERS = []
def register(tasks, *given):
    for task in given:
        tasks.append(task)
def purge(): db.session.delete(Boat.query.first())
def other(): pass
def attempt(task): task()
def run_daily():
    for task in DAILY:
        attempt(task)
register(DAILY, purge)
register(OTHERS, other)
BackgroundScheduler().add_job(run_daily, "interval", days=1)
""")
    assert writes(system) == {"purge": ["Boat"], "run_daily": []}
    assert len({job.schedule for job in system.entry_points}) == 1


def test_a_command_that_starts_a_server_does_not_have_the_effects_of_its_routes(system_of):
    source = """\
package main
import ("database/sql"; "flag"; "net/http")
var db *sql.DB
func moor(w http.ResponseWriter, r *http.Request) { db.Exec("INSERT INTO boats (id) VALUES (1)") }
func main() {
    flag.Bool("quiet", false, "Say less")
    flag.Parse()
    db.Exec("DELETE FROM docks")
    http.HandleFunc("POST /boats", moor)
    http.HandleFunc("DELETE /boats", func(w http.ResponseWriter, r *http.Request) {
        db.Exec("DELETE FROM boats")
    })
}
"""
    system = system_of({"schema.sql": SCHEMA, "go.mod": "module harbour\n", "main.go": source})
    assert writes(system) == {"harbour": ["docks"], "POST /boats": ["boats"], "DELETE /boats": ["boats"]}


def test_a_costly_route_leaves_the_others_their_share_of_the_work(flask_system, monkeypatch):
    monkeypatch.setattr(entry_points, "MAX_WORK", 200)
    steps = "\n".join(f"def step{n}(row): db.session.add(row); step{n + 1}(row)" for n in range(30))
    system = flask_system(f"""{steps}
@app.post("/costly")
def costly(): step0(Boat())
@app.post("/docks")
def docks(): db.session.add(Dock())
""")
    assert writes(system) == {"POST /costly": ["Boat"], "POST /docks": ["Dock"]}
    assert ["too many" in gap.reason for gap in system.gaps] == [True]


@pytest.mark.parametrize("declaration", ["const method = req.method", "const { method } = req"])
def test_a_variable_that_holds_the_http_method_tells_branches_apart(system_of, declaration):
    handler = """
        import { writeFileSync } from "fs";
        export default function boats(req, res) {
          DECLARATION;
          if (method === "PUT") fetch("https://tides.example.org");
          switch (method) {
            case "GET": res.end(); break;
            case "POST": writeFileSync("boats"); break;
          }
        }
        """
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "pages/api/boats.js": handler.replace("DECLARATION", declaration),
    }
    kinds = {each.method: [effect.kind for effect in each.effects] for each in system_of(files).entry_points}
    assert kinds == {"GET": [], "POST": ["file"], "PUT": ["http"]}


def test_a_guard_that_writes_only_now_and_then_makes_no_get_write(flask_system):
    system = flask_system("""
def known(view):
    def wrapper():
        db.session.add(Dock())
        if request.args: db.session.add(Boat())
        return view()
    return wrapper
@app.route("/boats", methods=["GET", "POST"])
@known
def boats(): pass
""")
    assert writes(system) == {"GET /boats": ["Dock"], "POST /boats": ["Boat", "Dock"]}


def test_an_argument_that_javascript_leaves_out_rules_out_its_branch(system_of):
    source = """
const app = require("express")();
function load(query, id) {
  if (id) fetch("https://boats.example.org/");
  if (id !== null) fetch("https://docks.example.org/");
}
app.get("/all", (req, res) => load(req.query));
app.get("/one", (req, res) => load(req.query, req.query.id));
"""
    system = system_of({"app.js": source, "package.json": '{"dependencies": {"express": "5"}}'})
    assert [entry.targets(EffectKind.HTTP) for entry in system.entry_points] == [
        ["docks.example.org"],
        ["boats.example.org", "docks.example.org"],
    ]
